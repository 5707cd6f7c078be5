"""The settings of `huffman`."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from nnviz.core.settings import (
    COSMETIC,
    DATA,
    EXAMPLE,
    VIEW,
    Changes,
    Control,
    Decimals,
    Name,
    Number,
    Settings,
    padded,
)
from nnviz.formats.errors import InputError
from nnviz.formats.table.table import brief
from nnviz.formats.words.counts import Unit
from nnviz.i18n import C_, N_, _, number

MOST_DIMENSIONS, MOST_VECTORS, MOST_ZOOM = 6, 1000, 6
LONGEST_MESSAGE, MOST_BITS = 1000, 20_000
_PADDING = 0.1  # the value of a component that is added to a vector

_MODES = {
    "build": N_("building the tree"),
    "encode": N_("encoding"),
    "decode": N_("decoding"),
    "softmax": N_("hierarchical softmax"),
}
_SOURCES = {"table": N_("a table"), "text": N_("typed text"), "file": N_("a file")}
_UNITS = {"word": C_("unit", "words"), "character": C_("unit", "characters")}

Count = Annotated[float, Meta(ge=-1e308, le=1e308)]
Vector = Annotated[tuple[Number, ...], Meta(max_length=MOST_DIMENSIONS)]
Share = Annotated[float, Meta(ge=0, le=1)]


def _in_mode(*modes: str) -> Callable[["HuffmanSettings"], bool]:
    return lambda settings: settings.mode in modes


class HuffmanSettings(Settings, frozen=True):
    mode: Annotated[
        Literal["build", "encode", "decode", "softmax"], Control(C_("tree", "Show"), EXAMPLE, _MODES)
    ] = "build"
    message: Annotated[
        str,
        Meta(max_length=LONGEST_MESSAGE),
        Control(N_("Message"), EXAMPLE, empty=N_("a sample"), when=_in_mode("encode", "decode")),
    ] = ""
    bits: Annotated[
        str,
        Meta(max_length=MOST_BITS),
        Control(N_("Bits"), EXAMPLE, empty=N_("those of the message"), when=_in_mode("decode")),
    ] = ""
    compare: Annotated[bool, Control(N_("Beside a balanced tree"), EXAMPLE, when=_in_mode("build"))] = False
    target_word: Annotated[
        Name, Control(N_("True word"), EXAMPLE, empty=N_("the most frequent"), when=_in_mode("softmax"))
    ] = ""
    input_word: Name = ""  # whose vector h is; it only names it
    dimensions: Annotated[
        int, Meta(ge=1, le=MOST_DIMENSIONS), Control(N_("Dimensions"), EXAMPLE, when=_in_mode("softmax"))
    ] = 3
    input_vector: Vector = (0.4, 0.1, -0.2)
    # From n₀ on. The nodes after these have seeded vectors.
    node_vectors: Annotated[tuple[Vector, ...], Meta(max_length=MOST_VECTORS)] = ()
    learning_rate: Annotated[
        float,
        Meta(ge=0, le=1000),
        Control(N_("Learning rate η"), EXAMPLE, slider=(0.01, 10), log=True, when=_in_mode("softmax")),
    ] = 0.1

    counts_from: Annotated[Literal["table", "text", "file"], Control(N_("Counts from"), DATA, _SOURCES)] = (
        "table"
    )
    counts: Annotated[
        dict[Name, Count],
        Meta(max_length=200_000),
        Control(N_("Counts"), DATA, when=lambda settings: settings.counts_from == "table"),
    ] = msgspec.field(default_factory=lambda: {"a": 4.0, "b": 2.0, "c": 1.0})
    text: Annotated[
        str,
        Meta(max_length=200_000),
        Control(N_("Text"), DATA, lines=5, when=lambda settings: settings.counts_from == "text"),
    ] = "o gato corre, o cachorro late, o gato preto dorme"
    unit: Annotated[
        Unit,
        Control(C_("verb", "Count"), DATA, _UNITS, when=lambda settings: settings.counts_from != "table"),
    ] = "word"

    search: Annotated[Name, Control(N_("Find a symbol"), VIEW, when=_in_mode("build"))] = ""
    zoom: Annotated[
        float, Meta(ge=1, le=MOST_ZOOM), Control(N_("Zoom"), VIEW, slider=(1, MOST_ZOOM), log=True)
    ] = 1
    pan: Annotated[tuple[Share, Share], COSMETIC] = (0.5, 0)  # how far it is scrolled, across and down
    first_row: Annotated[int, Meta(ge=0, le=1_000_000), COSMETIC] = 0  # of the table of codes
    decimals: Decimals = 3

    def __post_init__(self) -> None:
        if not self.counts:
            raise InputError(_("The table needs at least one symbol."))
        if "" in self.counts:
            raise InputError(_("A symbol cannot be empty."))
        if (least := min(self.counts.values())) <= 0:
            symbol = next(symbol for symbol, count in self.counts.items() if count == least)
            message = _("The count of “{symbol}” is {count}. Counts must be above zero.")
            raise InputError(message.format(symbol=brief(symbol), count=number(least)))
        if set("".join(self.bits.split())) - set("01"):
            raise InputError(_("Bits are written with 0 and 1 only."))
        if any(len(vector) != self.dimensions for vector in (self.input_vector, *self.node_vectors)):
            raise InputError(_("The input vector and the nodes’ vectors must all have the same length."))

    def implied(self, changes: Changes) -> Changes:
        following: dict[str, Any] = {}
        if "counts" in changes or "text" in changes:
            following["counts_from"] = "table" if "counts" in changes else "text"
        if self.mode == "build":
            for name, mode in (("message", "encode"), ("bits", "decode"), ("target_word", "softmax")):
                following |= {"mode": mode} if changes.get(name) else {}
        if changes.get("message", self.message) != self.message:
            following["bits"] = ""
        if changes.get("search", self.search) != self.search:
            following["zoom"] = 1
        if {"counts_from", "text", "unit"} & set(changes):
            following["first_row"] = 0
        given = filter(None, (changes.get("input_vector"), *changes.get("node_vectors", ())))
        size = changes.get("dimensions", len(next(given, self.input_vector)))
        if size != self.dimensions:
            first, *others = (padded(v, size, _PADDING) for v in (self.input_vector, *self.node_vectors))
            following |= {"dimensions": size, "input_vector": first, "node_vectors": others}
        return following
