"""What the frames of all four modes share: a tally, and its tree's weights, codes and lengths."""

import unicodedata
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil
from typing import Self

from nnviz.core.formula import Equation, Explanation, Id, Num, Row, Word, math, total
from nnviz.core.frame import Frame, Notice
from nnviz.core.words.notices import text_notice
from nnviz.core.words.tally import Tallies, Tally
from nnviz.core.words.tree_softmax import MOST_TERMS, of_node
from nnviz.formats.errors import InputError
from nnviz.formats.words.counts import Counts, Unit, count_text
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.words.huffman import Tree
from nnviz.panels.huffman.scene.settings import HuffmanSettings

_BY_HAND = 8  # symbols in an exercise, at most
_MOVING = 0.6  # the share of a step in which its nodes glide
_LONGEST = 1e7  # count that a picture writes in full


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


def written_bits(bits: list[int], most: int = 24) -> str:
    text = "".join(map(str, bits))
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


@dataclass(frozen=True)
class Code:
    """Huffman's tree of a tally or, for comparison, its balanced tree. Both have the same leaves."""

    tally: Tally
    balanced: bool = False

    @property
    def tree(self) -> Tree:
        return self.tally.balanced_tree if self.balanced else self.tally.tree

    def _id(self, name: str, *place: int) -> Id:
        return Id(f"balanced {name}" if self.balanced else name, place)

    def node_id(self, node: int, name: str = "node") -> Id:
        """A leaf is the same thing in both trees."""
        return Id(name, (node,)) if node < self.tree.leaf_count else self._id(name, node)

    def entry(self, leaf: int) -> tuple[str, str]:
        """A symbol and its code, short enough for a formula."""
        return self.tally.names[leaf][:20], written_bits(self.tree.code(leaf)) or "—"

    def weight(self, node: int) -> Num:
        tree = self.tree
        k = node - tree.leaf_count
        symbol = of_node("c(#)", self.tally.names[node] if k < 0 else k)
        return Num(float(tree.weights[node]), symbol, self.node_id(node, "weight"), given=True)

    def short_weight(self, node: int) -> Num:
        """As a picture has room for: a power of ten if it is huge. Formulas write it in full."""
        weight = self.weight(node)
        return weight if weight.value < _LONGEST else replace(weight, given=False, decimals=2)

    def length(self, leaf: int) -> Num:
        symbol = of_node("ℓ(#)", self.tally.names[leaf])
        return Num(int(self.tree.depths[leaf]), symbol, self._id("length", leaf), given=True)

    @property
    def occurrences(self) -> Num:
        return replace(self.weight(self.tree.root), symbol="N")

    @property
    def mean(self) -> Num:
        return Num(self.tree.mean_length, "L", self._id("mean"))

    @property
    def entropy(self) -> Num:
        return Num(self.tree.entropy, "H", Id("entropy"))

    @property
    def fixed(self) -> Num:
        return Num(self.tree.fixed_length, "F", Id("fixed"), given=True)

    def merge_equation(self, node: int) -> Equation:
        left, right = self.tree.children[node - self.tree.leaf_count].tolist()
        return Equation(self.weight(node), math("# + #", self.weight(left), self.weight(right)))

    def length_equation(self, leaf: int) -> Equation:
        branches = Num(self.length(leaf).value, given=True)
        return Equation(self.length(leaf), math("#", branches), math("#", Word(_("bits in its code"))))

    def mean_equation(self) -> Equation:
        size, rule = self.tree.leaf_count, math(r"\frac{Σ c × ℓ}{N}")
        if size <= MOST_TERMS:
            bits: Row | Num = total(math("# × #", self.weight(i), self.length(i)) for i in range(size))
        else:
            bits = Num(float(self.tree.weights[size:].sum(dtype=float)), given=True)
        return Equation(self.mean, math(r"\frac{#}{#}", bits, self.occurrences), rule)

    def entropy_equation(self) -> Equation:
        rule = math(r"Σ \frac{c}{N} log_2(\frac{N}{c})")
        if self.tree.leaf_count > MOST_TERMS:
            return Equation(self.entropy, None, rule)
        everything = self.occurrences
        terms = (
            math(r"\frac{#}{#} log_2(\frac{#}{#})", count, everything, everything, count)
            for count in map(self.weight, range(self.tree.leaf_count))
        )
        return Equation(self.entropy, total(terms, most=3), rule)

    def explain(self, id: Id) -> Explanation | None:
        size, name = self.tree.leaf_count, id.name.removeprefix("balanced ")
        if id != self._id(name, *id.place):
            return None
        match Id(name, id.place):
            case Id("node" | "length", (leaf,)) if 0 <= leaf < size:
                code = self.tree.code(leaf)
                text = _("Its code is the bits on the way from the root: {bits}.")
                return Explanation(
                    _("“{symbol}”.").format(symbol=self.tally.names[leaf][:40]),
                    text.format(bits=written_bits(code, 64)) if code else _("A lone symbol needs no bits."),
                    [Equation(self.length(leaf))],
                    uses=[self.node_id(leaf)],
                )
            case Id("node" | "weight", (node,)) if size <= node < 2 * size - 1:
                text = _("It weighs as much as its two children together.")
                return Explanation(_("An inner node."), text, [self.merge_equation(node)])
            case Id("mean"):
                text = _("Each code’s length ℓ counts as often as its symbol occurs.")
                return Explanation(_("Mean code length."), text, [self.mean_equation()])
            case Id("entropy"):
                text = _("No code for these counts has a shorter mean length.")
                return Explanation(_("Entropy."), text, [self.entropy_equation()])
            case Id("fixed"):
                text = _("This many bits are needed if all V symbols get codes of the same length.")
                bits = math("⌈log_2(#)⌉", Num(size, "V", given=True))
                return Explanation(_("Fixed length."), text, [Equation(self.fixed, bits)])
        return None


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
        return ceil(self.position - 1e-6)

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

    def notice(self) -> Notice | None:
        source = self.settings.counts_from
        if source == "table":
            return None
        return text_notice(self.tally.symbols, source == "file" and self.data.trimmed)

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
