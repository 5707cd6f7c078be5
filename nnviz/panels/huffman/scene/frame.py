"""The frame of `huffman`: a tally, its tree, and one mode's steps."""

import math
import unicodedata
from copy import copy
from functools import lru_cache

from nnviz.core.formula import Explanation, Id
from nnviz.core.frame import Frame, Notice
from nnviz.core.words.tally import Tallies, Tally
from nnviz.formats.counts import Counts, Unit, count_text
from nnviz.formats.errors import InputError
from nnviz.i18n import _, integer
from nnviz.panels.huffman.scene.building import Building
from nnviz.panels.huffman.scene.code import Code
from nnviz.panels.huffman.scene.messages import Decoding, Encoding
from nnviz.panels.huffman.scene.mode_steps import ModeSteps
from nnviz.panels.huffman.scene.settings import HuffmanSettings
from nnviz.panels.huffman.scene.softmax import Softmax

_WALKS: dict[str, type[ModeSteps]] = {
    "build": Building,
    "encode": Encoding,
    "decode": Decoding,
    "softmax": Softmax,
}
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


class HuffmanFrame(Frame[HuffmanSettings]):
    def __init__(self, settings: HuffmanSettings, position: float, data: Tallies | None = None) -> None:
        super().__init__(settings, position, data)
        self.tally = _tally(settings, data)
        self.tree = self.tally.tree
        self.code, self.balanced = Code(self.tally), Code(self.tally, balanced=True)
        self.mode_steps = _WALKS[settings.mode](settings, self.tally)
        self.end = self.mode_steps.end

    def at(self, position: float) -> "HuffmanFrame":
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

    def search_after(self, leaf: int) -> str:
        """A click on a symbol searches for it, and a second click ends the search."""
        symbol = self.tally.symbols[leaf]
        return "" if symbol == self.settings.search else symbol

    def progress(self) -> str:
        mode_steps = self.mode_steps
        if isinstance(mode_steps, Building) and mode_steps.new_node(self.step) is not None:
            done = integer(mode_steps.merges_done(self.step))
            return _("Merge {done} of {all}").format(done=done, all=integer(mode_steps.merges))
        return super().progress()

    def explanation(self) -> Explanation | None:
        return self.mode_steps.explanation(self.step) if self.step else None

    def explain(self, id: Id) -> Explanation | None:
        of_balanced = isinstance(id, tuple) and id[-1] is True
        return self.mode_steps.explain(id) or (self.balanced if of_balanced else self.code).explain(id)

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        return self.mode_steps.hidden_with(asked)

    def notice(self) -> Notice | None:
        return self.mode_steps.notice()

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
            **self.mode_steps.numbers(self.step),
        }
