"""The uses of a word, their vectors at each layer, and the cosines between them."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from nnviz.core.formula import Explanation, Id, Row, math, total
from nnviz.core.frame import Frame, Notice
from nnviz.core.words.vectors import Vectors
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _, subscript
from nnviz.model.arrays import Array
from nnviz.model.words.embedding_space import Space, similarity_matrix
from nnviz.model.words.uses import spans_of, spread
from nnviz.panels.context.scene.reading import Reading, Results, known_reading
from nnviz.panels.context.scene.settings import ContextSettings

_PIECE = N_("The model computed it for this token, at this layer. Alone it means nothing.")
_MEAN = N_("A word’s vector is the mean of its tokens’ vectors, at this layer.")
_LONGEST = 24  # characters of a word in a name


class Use(NamedTuple):
    sentence: int
    reading: Reading
    pieces: tuple[int, ...]


class Paths(NamedTuple):
    """The first stage is the static vector, and layer l is stage l + 1."""

    vectors: Array  # (stages, uses, D)
    cosines: Array  # (stages, uses, uses)
    places: Array  # (stages, uses): along the direction in which they differ most


@lru_cache(maxsize=1)
def _paths(uses: tuple[Use, ...]) -> Paths:
    means = []
    for _sentence, reading, pieces in uses:
        stages = np.concatenate([reading.static[None, pieces], reading.hidden[:, pieces]])
        means.append(stages.mean(axis=1, dtype=np.float64))
    vectors = np.stack(means, axis=1)
    return Paths(vectors, np.array([similarity_matrix(stage) for stage in vectors]), spread(vectors))


class ContextFrame(Frame[ContextSettings]):
    """A sentence that the model has yet to read has no reading, and so no uses."""

    def __init__(self, settings: ContextSettings, position: float, data: Results | None = None) -> None:
        super().__init__(settings, position, data)
        self.banner: Notice | None = None
        self.readings = [known_reading(settings.model, text, data) for text in settings.sentences]
        self.held = Results(settings.model, tuple(filter(None, self.readings)))
        self.all_read = all(self.readings)
        self.layers = next((reading.layers for reading in self.held.readings), max(settings.layer, 12))
        if settings.layer > self.layers:
            raise InputError(_("This model’s layers go from 0 to {last}.").format(last=self.layers))
        if any(settings.head > reading.heads for reading in self.held.readings):
            raise InputError(_("There is no head {number} to show.").format(number=settings.head))
        self.uses = tuple(
            Use(sentence, reading, tuple(pieces))
            for sentence, reading in enumerate(self.readings)
            if reading
            for span in spans_of(settings.word, reading.text)
            if (pieces := reading.pieces_in(span))
        )
        self.reference = min(settings.use, len(self.uses)) - 1
        word = settings.word.strip()[:_LONGEST] or "s"
        self.names = [word + subscript(number) for number in range(1, len(self.uses) + 1)]

    @property
    def paths(self) -> Paths:
        return _paths(self.uses)

    @property
    def cosines(self) -> Array:
        return np.asarray(self.paths.cosines[self.settings.layer + 1] if self.uses else [])

    @cached_property
    def vectors(self) -> Vectors:
        """Each use at the chosen layer, and before them the pieces of which they are the means."""
        layer = self.settings.layer
        parts = [
            {
                f"{use.reading.labels[k][:_LONGEST]}, {number}.{k + 1}": use.reading.hidden[layer, k]
                for k in use.pieces
            }
            for number, use in enumerate(self.uses, 1)
        ]
        pieces = {name: vector for part in parts for name, vector in part.items()}
        vectors = Vectors(Space(tuple(pieces), np.array(list(pieces.values()))), _PIECE)
        vectors.keep(list(range(len(pieces))))
        for name, part, values in zip(self.names, parts, self.paths.vectors[layer + 1], strict=True):

            def mean(*index: int, part: dict[str, Array] = part) -> Row:
                terms = total(vectors.components[piece][index] for piece in part)
                return math(r"\frac{#}{#}", terms, str(len(part)))

            vectors.derive(name, values, *((_MEAN, mean) if len(part) > 1 else (_PIECE,)))
        return vectors

    def explain(self, id: Id) -> Explanation | None:
        return self.vectors.explain(id) if self.uses else None

    def notice(self) -> Notice | None:
        return self.banner

    def numbers(self) -> dict[str, object]:
        self._require_results()
        return {"tokens": [reading.tokens for reading in self.held.readings], "cosines": self.cosines}

    def results(self) -> Iterable[Sequence[str | float]]:
        self._require_results()
        rows: list[Sequence[str | float]] = [("use", "sentence", *self.names)]
        for name, use, cosines in zip(self.names, self.uses, self.cosines.tolist(), strict=True):
            rows.append((name, use.reading.text, *cosines))
        return rows

    def _require_results(self) -> None:
        if not self.all_read:
            raise InputError(self.banner.text if self.banner else _("The model is reading the sentences…"))
