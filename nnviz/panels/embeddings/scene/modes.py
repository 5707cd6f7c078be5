"""The ways of exploring the vectors, with a frame for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Explanation, Id, Row, math
from nnviz.core.settings import Changes
from nnviz.formats.words.bundled import bundled_corpus
from nnviz.i18n import N_, _, integer, ngettext
from nnviz.model.arrays import Array, unit
from nnviz.model.projection import Projection, analogy_plane, pair_axes
from nnviz.model.tsne import MOST_POINTS
from nnviz.model.words.senses import occurrences, sense_groups, telling_words
from nnviz.panels.embeddings.scene.frame import RANKED, ExploringFrame

_MOST_FITTED = 500  # words that fix the map's plane
_HIDDEN_SHARE, _MOST_HIDDEN = 20, 100  # the commonest twentieth of a vocabulary is mostly grammar
_MOST_AVERAGED = 1_700_000  # numbers in the contexts of the occurrences that are plotted
_QUOTED = 12  # words of a sentence, on each side of an occurrence
_RUNNERS_UP = 4  # answers drawn beside the parallelogram


class Chart(NamedTuple):
    """Words on a plane."""

    rows: list[int]  # in the vocabulary
    words: list[str]
    points: Array  # (n, 2)
    framed: Array  # (m, 2): the points that the whole map must hold


def _chart(frame: ExploringFrame, plane: Projection, rows: list[int], framed: list[int]) -> Chart:
    places = {row: index for index, row in enumerate(dict.fromkeys(rows + framed))}
    words, points = [frame.space.words[row] for row in places], plane(frame.directions(list(places)))
    return Chart(list(places), words, points, points[[places[row] for row in framed]])


class MapFrame(ExploringFrame):
    axes: Sequence[list[str]] = ()  # the words of each axis, in pairs

    def explore(self) -> None:
        if self.settings.projection == "tsne":
            self._place_by_tsne()
        else:
            self._place(None, [])

    @property
    def chart(self) -> Chart:
        if self.tsne is None:
            return self._chart
        points = self.tsne.points  # which move as it unfolds
        return self._chart._replace(points=points, framed=points)

    @property
    def hidden(self) -> int:
        """How many of the commonest words are passed over."""
        size, count = len(self.space.words), self.settings.hide_commonest
        if count is None:
            # A short file of vectors is seldom in order of frequency.
            is_ranked = self.training or size > self.settings.map_words
            count = min(size // _HIDDEN_SHARE, _MOST_HIDDEN) if is_ranked else 0
        return min(count, size - 2)

    def _choose(self) -> tuple[list[int], list[int]]:
        """The rows of the frequent words, and of the coloured ones."""
        self.groups, self.unknown = self.words.groups(self.settings.groups)
        frequent = range(self.hidden, min(self.hidden + self.settings.map_words, len(self.space.words)))
        return list(frequent), [row for group in self.groups for row in group.rows]

    def _place(self, plane: Projection | None, ends: list[int]) -> None:
        frequent, grouped = self._choose()
        self.fits_groups = len(grouped) > 3
        fitted = grouped if self.fits_groups else frequent
        plane = plane or self.fit_plane(self.directions(fitted[:_MOST_FITTED]))
        near = self.rank()
        self._chart = _chart(self, plane, frequent + near, fitted + grouped + near[:1] + ends)

    def _place_by_tsne(self) -> None:
        """Neighbours are sought among the words on the map, since one word more would move them all."""
        (frequent, grouped), [query] = self._choose(), self.rows("query")
        wanted = list(dict.fromkeys([*grouped, *frequent, query]))
        rows = wanted[:MOST_POINTS]
        # In the vocabulary's order, so that colouring a word that is on the map does not change the map.
        rows = sorted(rows if query in rows else [*rows[:-1], query])
        tsne = self.fit_tsne(self.directions(rows), len(wanted))
        tsne.hold_steady(self._previous_tsne)
        near = [rows[index] for index in tsne.neighbours(rows.index(query))]
        self.asked, *self.ranked = self.vectors.keep([query, *near])
        self._chart = Chart(rows, [self.space.words[row] for row in rows], tsne.points, tsne.points)

    def suited(self, name: str) -> float | None:
        return self.hidden if name == "hide_commonest" else super().suited(name)

    def left_out(self) -> list[str]:
        count = self.hidden
        message = ngettext(
            "The map hides the most common word.", "The map hides the {count} most common words.", count
        )
        return super().left_out() + ([message.format(count=integer(count))] if count else [])

    def findings(self) -> dict[str, object]:
        chart = self.chart
        return {"map": dict(zip(chart.words, chart.points, strict=True))}


class AxesFrame(MapFrame):
    def explore(self) -> None:
        across, up = self.rows("across"), self.rows("up")
        self.axes = [self.vectors.keep(across), self.vectors.keep(up)]
        self._place(pair_axes(self.directions(across), self.directions(up)), across + up)

    def findings(self) -> dict[str, object]:
        found = super().findings()
        return found | {"coordinates": found["map"]}


class NeighborsFrame(ExploringFrame):
    def explore(self) -> None:
        query, nearest, *_others = self.rank()
        [other] = self.rows("other") if self.settings.other.strip() else [nearest]
        self.pair = self.vectors.keep([query, other])
        self.picked = self.pair[1]

    def choosing(self, word: str) -> Changes:
        return {"other": word}

    def findings(self) -> dict[str, object]:
        cosine, angle = self.vectors.cosine(*self.pair), self.vectors.angle(*self.pair)
        return {"pair": self.pair, "cosine": cosine.value, "angle": angle.value}


class MatrixFrame(ExploringFrame):
    def explore(self) -> None:
        rows = self.rows("compared")
        self.compared = self.vectors.keep(rows)
        self.chart = _chart(self, self.fit_plane(self.directions(rows)), rows, rows)

    def findings(self) -> dict[str, object]:
        return {"compared": self.compared, "similarities": self.vectors.similarities(self.compared).values}


class AnalogyFrame(ExploringFrame):
    """The chart has the three terms and then the best answers. `landing` is where the sum falls on it."""

    def explore(self) -> None:
        a, minus, plus = rows = self.rows("analogy")
        answers = [row for row, _cosine in self.space.analogy(a, minus, plus, RANKED)]
        self.terms, self.ranked = self.vectors.keep(rows), self.vectors.keep(answers)
        self.asked, self.picked = "{} − {} + {}".format(*self.terms), next(iter(self.ranked), None)
        meaning = N_("Each word is first scaled to length 1, so that none outweighs the others.")
        self.vectors.derive(self.asked, self.space.analogy_vector(a, minus, plus), meaning, self._sum)
        drawn = rows + answers[:_RUNNERS_UP]
        plane = analogy_plane(*self.directions(rows))
        points = plane(np.vstack((self.directions(drawn), self.vectors[self.asked])))
        self.chart = Chart(drawn, [self.space.words[row] for row in drawn], points[:-1], points)
        self.landing = points[-1]

    def _sum(self, *index: int) -> Row:
        vectors = self.vectors
        scaled = (
            math(r"\frac{#}{#}", vectors.components[term][index], vectors.length(term))
            if unit(vectors[term]).any()
            else math("0")
            for term in self.terms
        )
        return math("# − # + #", *scaled)

    def choosing(self, word: str) -> Changes:
        return {"query": word, "mode": "map"}

    def findings(self) -> dict[str, object]:
        answers = [(word, self.vectors.cosine(self.asked, word).value) for word in self.ranked]
        return {"analogy": self.terms, "answers": answers}


class Sense(NamedTuple):
    name: str  # of its mean vector, among the frame's
    size: int
    words: list[str]  # that tell it from the other
    example: int  # its most typical occurrence
    centre: Array  # (2,)


class SensesFrame(ExploringFrame):
    """Of the word's `total` occurrences, n are at `positions` in the corpus and at `points` on the plane.

    `groups`, (n,), has indices into `senses`, which is empty if the word never occurs beside another.
    """

    def explore(self) -> None:
        [self.asked] = self.vectors.keep(self.rows("ambiguous"))
        # Published vectors come without sentences, so they borrow those of a text.
        opened = self.data and self.data.corpus
        self.corpus = corpus = self.words.corpus or opened or bundled_corpus(i18n.language())
        window = self.settings.window
        affordable = _MOST_AVERAGED // ((2 * window + 1) * self.space.vectors.shape[1])
        found = occurrences(corpus, self.space, self.asked.casefold(), window, min(max(affordable, 100), 500))
        self.positions, self.total = found.positions, found.total
        self.senses: list[Sense] = []
        if not len(self.positions):
            return
        directions = unit(found.means)
        plane = self.fit_plane(directions)
        self.groups = sense_groups(corpus, self.space, self.asked, found.means)
        for group in range(self.groups.max() + 1):
            name, within = self.asked + i18n.subscript(group + 1), self.groups == group
            mean = directions[within].mean(axis=0)
            meaning = N_("It is the mean of this group’s context vectors, each scaled to length 1.")
            self.vectors.derive(name, mean, meaning)
            telling = [self.space.words[row] for row in telling_words(found.contexts, within, 10)]
            telling = [word for word in telling if len(word) > 3][:5] or telling  # shorter ones are grammar
            example = int(np.flatnonzero(within)[np.argmax(directions[within] @ mean)])
            self.senses.append(Sense(name, int(within.sum()), telling, example, plane(mean)))
        self.points, self.static = plane(directions), plane(unit(self.vectors[self.asked]))

    def sentence(self, index: int) -> str:
        corpus, position = self.corpus, int(self.positions[index])
        first, last = map(int, corpus.sentence_bounds(corpus.sentence_of(position)))
        start, stop = max(first, position - _QUOTED), min(last, position + _QUOTED + 1)
        words = [corpus.words[token] for token in corpus.tokens[start:stop].tolist()]
        return " ".join(["…"] * (start > first) + words + ["…"] * (stop < last))

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("occurrence", (index,)) if index < len(self.positions):
                note = _(
                    "This point is the mean vector of the words around the occurrence, within the window."
                )
                return Explanation(_("Sentence:"), self.sentence(index), note=note)
        return super().explain(id)

    def findings(self) -> dict[str, object]:
        senses = [
            {"occurrences": size, "words": words, "cosine": self.vectors.cosine(self.asked, name).value}
            for name, size, words, *_place in self.senses
        ]
        return {"senses": senses}


FRAMES: dict[str, type[ExploringFrame]] = {
    "map": MapFrame,
    "neighbors": NeighborsFrame,
    "matrix": MatrixFrame,
    "analogy": AnalogyFrame,
    "axes": AxesFrame,
    "senses": SensesFrame,
}
