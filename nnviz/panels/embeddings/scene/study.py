"""What one mode finds in the vectors. It copies what it needs, since training goes on changing them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from nnviz.i18n import subscript
from nnviz.model.arrays import Array
from nnviz.model.projection import PrincipalPlane, Projection, analogy_plane, pair_axes, pca
from nnviz.model.words.corpus import Corpus
from nnviz.model.words.embedding_space import Space, unit
from nnviz.model.words.senses import occurrences, sense_groups, telling_words
from nnviz.panels.embeddings.scene.settings import EmbeddingsSettings
from nnviz.panels.embeddings.scene.words import WordGroup, Words

RANKED = 10
_MOST_FITTED = 500  # words that fix the map's plane
_MOST_AVERAGED = 1_700_000  # numbers in the contexts of the occurrences that are plotted
_QUOTED = 12  # words of a sentence, on each side of an occurrence
_RUNNERS_UP = 4  # answers drawn beside the parallelogram


@dataclass(frozen=True)
class Chart:
    """Words on a plane."""

    words: list[str]
    points: Array  # (n, 2)
    framed: Array  # (m, 2): the points that the whole map must hold
    groups: list[WordGroup] = field(default_factory=list)  # their rows are indices into `words`


class Sense(NamedTuple):
    name: str  # of its mean vector, among the study's
    size: int
    words: list[str]  # that tell it from the other
    example: int  # its most typical occurrence
    centre: Array  # (2,)


@dataclass(frozen=True)
class Senses:
    corpus: Corpus
    positions: Array  # (n,) in the corpus
    points: Array  # (n, 2)
    groups: Array  # (n,): indices into `senses`
    senses: list[Sense]
    static: Array  # (2,): where the word's own vector falls
    total: int  # the word's occurrences, of which these n may be a sample

    def sentence(self, index: int) -> str:
        corpus, position = self.corpus, int(self.positions[index])
        first, last = map(int, corpus.sentence_bounds(corpus.sentence_of(position)))
        start, stop = max(first, position - _QUOTED), min(last, position + _QUOTED + 1)
        words = [corpus.words[token] for token in corpus.tokens[start:stop].tolist()]
        return " ".join(["…"] * (start > first) + words + ["…"] * (stop < last))


class Study:
    """`corpus` has the sentences for `senses`. `previous` is the plane to hold the map steady against."""

    def __init__(
        self,
        settings: EmbeddingsSettings,
        space: Space,
        words: Words,
        corpus: Corpus | None,
        previous: PrincipalPlane | None,
    ) -> None:
        self.settings, self.space, self.words = settings, space, words
        self._corpus, self._previous = corpus, previous
        self.vectors: dict[str, Array] = {}  # of every word, sum or mean that has a number on the stage
        self.asked = ""  # what `ranked` is nearest to
        self.ranked: list[str] = []
        self.chosen: list[str] = []  # the pair, the matrix's words, or the analogy's a, b and c
        self.axes: list[list[str]] = []  # the words of each axis, in pairs
        self.chart: Chart | None = None
        self.senses: Senses | None = None
        self.plane: PrincipalPlane | None = None
        self.variance = 0.0  # of the vectors that fixed the plane
        self.fits_groups = False  # those vectors are the coloured words'
        self.unknown: list[str] = []  # among the groups
        getattr(self, f"_{settings.mode}")()

    def neighbours(self) -> list[tuple[str, float]]:
        """Those of `query`, in any mode."""
        found = self.space.neighbours(self._rows("query")[0], RANKED)
        return [(self.space.words[row], cosine) for row, cosine in found]

    def _rows(self, setting: str) -> list[int]:
        return self.words.chosen(setting, self.settings)

    def _keep(self, rows: list[int]) -> list[str]:
        names = [self.space.words[row] for row in rows]
        self.vectors.update(zip(names, self.space.vectors[rows].astype(float), strict=True))
        return names

    def _directions(self, rows: list[int]) -> Array:
        """Cosines ignore length, and so do the maps."""
        return unit(self.space.vectors[rows])

    def _rank(self) -> list[int]:
        [query] = self._rows("query")
        rows = [query, *(row for row, _cosine in self.space.neighbours(query, RANKED))]
        self.asked, *self.ranked = self._keep(rows)
        return rows

    def _fit(self, vectors: Array) -> PrincipalPlane:
        self.plane = pca(vectors, self._previous)
        self.variance = float(vectors.var(axis=0, dtype=float).sum())
        return self.plane

    def _place(self, plane: Projection, rows: list[int], framed: list[int], groups: list[WordGroup]) -> None:
        places = {row: index for index, row in enumerate(dict.fromkeys(rows + framed))}
        points = plane(self._directions(list(places)))
        self.chart = Chart(
            [self.space.words[row] for row in places],
            points,
            points[[places[row] for row in framed]],
            [WordGroup(name, [places[row] for row in members]) for name, members in groups],
        )

    def _map(self, plane: Projection | None = None, ends: list[int] | None = None) -> None:
        frequent = list(range(min(self.settings.map_words, len(self.space.words))))
        groups, self.unknown = self.words.groups(self.settings.groups)
        grouped = [row for group in groups for row in group.rows]
        self.fits_groups = len(grouped) > 3
        fitted = grouped if self.fits_groups else frequent
        plane = plane or self._fit(self._directions(fitted[:_MOST_FITTED]))
        near = self._rank()
        self._place(plane, frequent + near, fitted + grouped + near[:1] + (ends or []), groups)

    def _axes(self) -> None:
        across, up = self._rows("across"), self._rows("up")
        self.axes = [self._keep(across), self._keep(up)]
        self._map(pair_axes(self._directions(across), self._directions(up)), across + up)

    def _neighbors(self) -> None:
        rows = self._rank()
        other = self._rows("other") if self.settings.other.strip() else rows[1:2]
        self.chosen = self._keep(rows[:1] + other)

    def _matrix(self) -> None:
        rows = self._rows("compared")
        self.chosen = self._keep(rows)
        self._place(self._fit(self._directions(rows)), rows, rows, [])

    def _analogy(self) -> None:
        rows = self._rows("analogy")
        a, minus, plus = rows
        answers = [row for row, _cosine in self.space.analogy(a, minus, plus, RANKED)]
        self.chosen, self.ranked = self._keep(rows), self._keep(answers)
        self.asked = "{} − {} + {}".format(*self.chosen)
        self.vectors[self.asked] = self.space.analogy_vector(a, minus, plus).astype(float)
        drawn = self._directions(rows + answers[:_RUNNERS_UP])
        points = analogy_plane(*drawn[:3])(np.vstack((drawn, self.vectors[self.asked])))
        self.chart = Chart([*self.chosen, *self.ranked[:_RUNNERS_UP], self.asked], points, points)

    def _senses(self) -> None:
        [self.asked] = self._keep(self._rows("ambiguous"))
        if self._corpus is None:
            return
        window = self.settings.window
        affordable = _MOST_AVERAGED // ((2 * window + 1) * self.space.vectors.shape[1])
        most = min(max(affordable, 100), 500)
        found = occurrences(self._corpus, self.space, self.asked.casefold(), window, most)
        if not len(found.positions):
            return
        directions = unit(found.means)
        plane, senses = self._fit(directions), []
        groups = sense_groups(self._corpus, self.space, self.asked, found.means)
        for group in range(groups.max() + 1):
            name, within = self.asked + subscript(group + 1), groups == group
            self.vectors[name] = mean = directions[within].mean(axis=0)
            telling = [self.space.words[row] for row in telling_words(found.contexts, within, 10)]
            telling = [word for word in telling if len(word) > 3][:5] or telling  # shorter ones are grammar
            example = int(np.flatnonzero(within)[np.argmax(directions[within] @ mean)])
            senses.append(Sense(name, int(within.sum()), telling, example, plane(mean)))
        static = plane(unit(self.vectors[self.asked]))
        points = plane(directions)
        self.senses = Senses(self._corpus, found.positions, points, groups, senses, static, found.total)
