"""The steps that encode a message, a symbol at a time, and that decode bits, one at a time."""

import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Naming, Num, Word, math, total
from nnviz.core.frame import Carried, Notice
from nnviz.core.settings import Changes
from nnviz.core.words.tally import Tallies, Tally
from nnviz.formats.words.counts import Unit, symbols
from nnviz.i18n import _, ngettext
from nnviz.panels.huffman.scene.frame import HuffmanFrame, not_found, written_bits
from nnviz.panels.huffman.scene.settings import LONGEST_MESSAGE, MOST_BITS, HuffmanSettings

_LONGEST_PHRASE = 6  # words of a message that are tried as one symbol


class Piece(NamedTuple):
    """Some of the bits, and the symbol that they stand for, if that is known yet."""

    start: int
    stop: int
    leaf: int | None


def spelt(tally: Tally, leaves: list[int]) -> str:
    if tally.by_character:
        return "".join(tally.symbols[leaf] for leaf in leaves)
    return " ".join(tally.names[leaf] for leaf in leaves)


def _split(tally: Tally, message: str) -> Iterator[str]:
    """By character if the symbols are characters. Else by word, or by phrase, as the symbols spell them."""
    message = unicodedata.normalize("NFC", message)
    unit: Unit = "character" if tally.by_character else "word"
    parts, start = list(message) if tally.by_character else message.split(), 0
    longest = 1 if tally.by_character else min(tally.longest_phrase, _LONGEST_PHRASE)
    while start < len(parts):
        for stop in range(min(start + longest, len(parts)), start, -1):
            if tally.find(phrase := " ".join(parts[start:stop])) is not None:
                yield phrase
                break
        else:
            yield from symbols(phrase, unit)
        start = stop


@lru_cache(maxsize=2)
def _leaves_of(tally: Tally, message: str) -> tuple[list[int], list[str]]:
    """The leaves of a message's symbols, and the parts of it that have none."""
    found = [(part, tally.find(part)) for part in _split(tally, message)]
    return [row for _part, row in found if row is not None], [part for part, row in found if row is None]


class MessageFrame(HuffmanFrame):
    bits: list[int]

    def __init__(self, settings: HuffmanSettings, position: float, data: Tallies | None = None) -> None:
        super().__init__(settings, position, data)
        leaves, self.unknown = _leaves_of(self.tally, settings.message)
        self.leaves = [] if self.unknown else leaves
        if not (leaves or self.unknown):
            frequent = self.tally.ranking[:5].tolist()
            self.leaves = [frequent[0], *frequent[:0:-2], frequent[0]]

    def pieces(self) -> list[Piece]:
        raise NotImplementedError

    def exercise(self, seed: int) -> Changes:
        leaves = np.random.default_rng(seed).choice(self.frequent, 5).tolist()
        return {"message": spelt(self.tally, leaves)[:LONGEST_MESSAGE], "bits": ""}

    def notice(self) -> Notice | None:
        if self.tree.leaf_count == 1:
            return Notice(_("A lone symbol needs no bits."), alarm=False)
        if self.unknown:
            return Notice(not_found(self.unknown[0]), _("Use a sample message"), {"message": ""})
        return super().notice()


class EncodingFrame(MessageFrame):
    def __init__(self, settings: HuffmanSettings, position: float, data: Tallies | None = None) -> None:
        super().__init__(settings, position, data)
        self.bits = self.tree.encode(self.leaves)
        self.end = len(self.leaves) + 1 if self.leaves else 0
        self.size = Num(len(self.bits), "B", Id("message bits"), given=True)
        self.fixed_size = Num(len(self.leaves) * self.tree.fixed_length, "B_F", Id("fixed bits"), given=True)

    def pieces(self) -> list[Piece]:
        pieces, start = [], 0
        for leaf in self.leaves:
            pieces.append(Piece(start, start := start + int(self.tree.depths[leaf]), leaf))
        return pieces

    @property
    def lit(self) -> int | None:
        return self.leaves[self.step - 1] if 0 < self.step < self.end else None

    def known(self, id: Id) -> bool:
        return id not in (self.size.id, self.fixed_size.id) or self.step in (0, self.end)

    def explanation(self) -> Explanation | None:
        if self.lit is not None:
            return self._encoding(self.lit)
        return self._totals() if self.step else None

    def carried(self) -> Iterator[Carried]:
        """The symbol goes to its leaf, and the bits on the way there go into the message."""
        if (leaf := self.lit) is not None:
            index = self.step - 1
            yield Carried(Word(self.code.entry(leaf)[0]), Id("symbol", (index,)), Id("in tree", (leaf,)))
            for place, node in enumerate(self.tree.ancestry(leaf)[1:], self.pieces()[index].start):
                yield Carried(Word(str(self.bits[place])), Id("branch", (node,)), Id("bit", (place,)), True)

    def _encoding(self, leaf: int) -> Explanation:
        return Explanation(
            _("Encode “{symbol}”.").format(symbol=self.tally.names[leaf][:40]),
            _("Write down the bits on the way from the root to its leaf."),
            [self.code.length_equation(leaf)],
            " → ".join(self.code.entry(leaf)),
        )

    def _totals(self) -> Explanation:
        count = Num(len(self.leaves), "n", given=True)
        equations = [
            Equation(self.size, total(map(self.code.length, self.leaves), most=6), math("Σ ℓ")),
            Equation(self.fixed_size, math("# × #", count, self.code.fixed)),
        ]
        text = _("These are the bits of the Huffman code, and those of a code of fixed length F.")
        return Explanation(_("The whole message."), text, equations)

    def questions(self) -> list[Explanation] | None:
        return [*map(self._encoding, dict.fromkeys(self.leaves)), self._totals()] if self.leaves else None

    def explain(self, id: Id) -> Explanation | None:
        is_total = self.end and id in (self.size.id, self.fixed_size.id)
        return self._totals() if is_total else super().explain(id)

    def numbers(self) -> dict[str, object]:
        return super().numbers() | {
            "message": [self.tally.symbols[leaf] for leaf in self.leaves],
            "unknown_symbols": self.unknown,
            "bits": None if self.unknown else "".join(map(str, self.bits)),
        }


class DecodingFrame(MessageFrame):
    def __init__(self, settings: HuffmanSettings, position: float, data: Tallies | None = None) -> None:
        super().__init__(settings, position, data)
        typed = [int(bit) for bit in "".join(settings.bits.split())]
        if typed:
            self.unknown = []
        self.bits = (typed or self.tree.encode(self.leaves))[: MOST_BITS if self.tree.leaf_count > 1 else 0]
        self.end = len(self.bits)

    @cached_property
    def _nodes(self) -> list[int]:
        """Where each bit leads."""
        return list(self.tree.decode(self.bits))

    def pieces(self) -> list[Piece]:
        """The symbols that are read by this step, or at step 0 by the end, and then the other bits."""
        pieces, start = [], 0
        for stop, node in enumerate(self._nodes[: self.step or len(self.bits)], 1):
            if node < self.tree.leaf_count:
                pieces.append(Piece(start, start := stop, node))
        return pieces + ([Piece(start, len(self.bits), None)] if start < self.end else [])

    def flipped(self, index: int) -> str:
        return "".join(str(bit ^ (place == index)) for place, bit in enumerate(self.bits))

    @property
    def lit(self) -> int | None:
        return self._nodes[self.step - 1] if self.step else None

    def explanation(self) -> Explanation | None:
        if (node := self.lit) is None:
            return None
        title = _("Bit 1: go right.") if self.bits[self.step - 1] else _("Bit 0: go left.")
        text, symbol = _("This is an inner node, so the code goes on."), "…"
        if node < self.tree.leaf_count:
            text = _("This is a leaf: write its symbol, and start again at the root.")
            symbol = self.tally.names[node][:40]
        bits = written_bits(self.tree.code(node), 40)
        return Explanation(title, text, [Equation(symbols=math("# → #", Word(bits), Word(symbol)))])

    def carried(self) -> Iterator[Carried]:
        """The bit goes to its branch, and a leaf's symbol goes into the message."""
        if (node := self.lit) is not None:
            place = self.step - 1
            yield Carried(Word(str(self.bits[place])), Id("bit", (place,)), Id("branch", (node,)))
            if node < self.tree.leaf_count:
                index = sum(piece.stop < self.step for piece in self.pieces())
                symbol = Word(self.code.entry(node)[0])
                yield Carried(symbol, Id("in tree", (node,)), Id("symbol", (index,)), late=True)

    def notice(self) -> Notice | None:
        if left := self._left_over(len(self.bits)):
            text = ngettext(
                "The last bit ends within a code, so it gives no symbol.",
                "The last {count} bits end within a code, so they give no symbol.",
                left,
            )
            return Notice(text.format(count=left), alarm=False)
        return super().notice()

    def questions(self) -> list[Explanation] | None:
        read = [node for node in self._nodes if node < self.tree.leaf_count]
        names = self.tally.names
        blanks = [
            Naming(symbols=math(f"w_{{{place}}}"), word=names[leaf], choices=names)
            for place, leaf in enumerate(read, 1)
        ]
        title = _("Decode the bits, and write down each symbol.")
        return [Explanation(title, "", blanks)] if read else None

    def _left_over(self, read: int) -> int:
        """How many of the first `read` bits come after the last whole code."""
        node = self._nodes[read - 1] if read else 0
        return 0 if node < self.tree.leaf_count else int(self.tree.depths[node])

    def numbers(self) -> dict[str, object]:
        return super().numbers() | {
            "bits": "".join(map(str, self.bits)),
            "unknown_symbols": self.unknown,
            "decoded": [self.tally.symbols[p.leaf] for p in self.pieces() if p.leaf is not None],
            "bits_left_over": self._left_over(self.step or len(self.bits)),
        }
