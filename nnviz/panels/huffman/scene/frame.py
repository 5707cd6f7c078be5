"""What the frames of all four modes share: a tally and its tree."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import Self

from nnviz.core.formula import Explanation, Id
from nnviz.core.frame import Frame
from nnviz.core.words.tally import Tallies, Tally
from nnviz.formats.counts import Counts, Unit, count_text
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.huffman.scene.code import Code
from nnviz.panels.huffman.scene.settings import HuffmanSettings

_BY_HAND = 8  # symbols in an exercise, at most
_MOVING = 0.6  # the share of a step in which its nodes glide


@lru_cache(maxsize=2)
def _of_table(rows: tuple[tuple[str, float], ...]) -> Tally:
    counts: Counts = {}
    for symbol, count in rows:  # an accent can be stored in two ways
        same = unicodedata.normalize("NFC", symbol)
        counts[same] = counts.get(same, 0) + count
    return Tally.of(counts)


@lru_cache(maxsize=2)
def _of_text(text: str, unit: Unit) -> Tally:
    return Tally.of(count_text(text, unit))


def _tally(settings: HuffmanSettings, data: Tallies | None) -> Tally:
    if settings.counts_from == "table":
        return _of_table(tuple(settings.counts.items()))
    if settings.counts_from == "text":
        return _of_text(settings.text, settings.unit)
    if data is None:
        raise InputError(_("Open a text or a table of counts first."))
    if not data.by(settings.unit).symbols:
        raise InputError(_("The text has no words."))
    return data.by(settings.unit)


def not_found(symbol: str) -> str:
    return _("“{symbol}” is not in the tree.").format(symbol=symbol[:40])


class HuffmanFrame(Frame[HuffmanSettings]):
    def __init__(self, settings: HuffmanSettings, position: float, data: Tallies | None = None) -> None:
        super().__init__(settings, position, data)
        self.tally = _tally(settings, data)
        self.tree = self.tally.tree
        self.code, self.balanced = Code(self.tally), Code(self.tally, balanced=True)

    def at(self, position: float) -> Self:
        """The same work at another position, with all that was computed for it."""
        frame = copy(self)
        frame._position = position
        return frame

    @property
    def step(self) -> int:
        """A step is on show from the moment that the position leaves the one before."""
        return math.ceil(self.position - 1e-6)

    @property
    def arrived(self) -> float:
        """How far this step's nodes have glided, from 0 to 1, slowly at both ends."""
        share = min(1, (self.position - self.step + 1) / _MOVING)
        return share * share * (3 - 2 * share)

    @property
    def lit(self) -> int | None:
        """The node to which the way is lit."""
        raise NotImplementedError

    @property
    def frequent(self) -> Array:
        """The leaves that an exercise may use."""
        return self.tally.ranking[:_BY_HAND]

    def questions(self) -> list[Explanation] | None:
        """Those of a worksheet, whose picture is step 1. Their notes go into its key."""
        raise NotImplementedError

    def explain(self, id: Id) -> Explanation | None:
        return self.code.explain(id) or self.balanced.explain(id)

    def results(self) -> Iterator[Sequence[str | float]]:
        """Set apart, the bits stay text in a spreadsheet, which would read 011 as eleven."""
        yield "symbol", "count", "code", "length"
        rows = zip(self.tally.symbols, self.tally.counts.tolist(), self.tree.written_codes(), strict=True)
        yield from ((symbol, count, " ".join(code), len(code)) for symbol, count, code in rows)

    def numbers(self) -> dict[str, object]:
        tree, size = self.tree, self.tree.leaf_count
        return {
            "counts": self.tally.as_counts(),
            "codes": dict(zip(self.tally.symbols, tree.written_codes(), strict=True)),
            "code_lengths": tree.depths[:size],
            "paths": [
                row[:depth] for row, depth in zip(tree.padded.paths, tree.depths.tolist(), strict=False)
            ],
            "merges": tree.weights[tree.merges],
            "merge_nodes": tree.merges[:, 2] - size,
            "mean_code_length": tree.mean_length,
            "entropy_bits": tree.entropy,
            "fixed_code_length": tree.fixed_length,
            "balanced_mean_length": self.balanced.mean.value,
        }
