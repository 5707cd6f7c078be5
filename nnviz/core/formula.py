r"""Formulas with live numbers. One formula is shown twice, in symbols and with the values filled in.

    math("# × # + #", w, x, b)        each # takes a Num, a Matrix, a Word, a formula, or more markup

The markup is Unicode with `_` and `^` (one character, or a group in braces), `\frac{}{}`, `\sqrt{}`,
`\hat{}`, `\bold{}` and `\text{}`. A lone letter is a variable, in italics; several letters in a row are
a name such as `tanh`. Spaces are kept as typed. Users' text goes in only as a `Word`, never as markup.
A fraction is always stacked, as `½` is too. Only an exponent or a subscript has a slash.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from nnviz import i18n
from nnviz.model.arrays import Array

Role = Literal["plain", "signed", "gradient"]  # picks its colour; "signed" is blue or orange


class Id(NamedTuple):
    """Names one thing wherever it is shown: `Id("w", (layer, j, i))`."""

    name: str
    place: tuple[int, ...] = ()

    def wholes(self) -> Iterator["Id"]:
        """Itself, and then all that it is a part of: the neuron's weights, the layer's, all weights."""
        yield self
        for length in range(len(self.place) - 1, -1, -1):
            yield Id(self.name, self.place[:length])


@dataclass(slots=True, unsafe_hash=True)
class Num:
    """A number that the model computed, or that the user gave.

    Never change one, since it is shared. Freezing would make it four times as slow to build.
    """

    value: float
    symbol: "str | Row" = ""  # markup
    id: Id | None = None
    role: Role = "plain"
    given: bool = False  # typed in or counted, so shown without trailing zeros
    decimals: int | None = None  # by default the panel's

    def text(self, decimals: int) -> str:
        if self.given and abs(self.value) < 1e15 and self.value == int(self.value):
            return i18n.integer(int(self.value))
        places = decimals if self.decimals is None else self.decimals
        if self.given and round(self.value, max(places, 4)) == self.value:
            places = next(k for k in count(1) if round(self.value, k) == self.value)  # all that were typed
        return i18n.number(self.value, places)


@dataclass(frozen=True, slots=True)
class Matrix:
    rows: Sequence[tuple[Num, ...]]
    symbol: "str | Row" = ""
    id: Id | None = None  # with one, it is lit as a whole, and its entries need not be made

    @property
    def values(self) -> Array:
        return np.array([[number.value for number in row] for row in self.rows], float)

    @property
    def role(self) -> Role:
        return self.rows[0][0].role

    def __getitem__(self, index: tuple[int, ...]) -> Num:
        return self.rows[index[0]][index[1]]

    def places(self, ids: Collection[Id]) -> list[tuple[int, ...]]:
        return [(j, i) for j, row in enumerate(self.rows) for i, number in enumerate(row) if number.id in ids]


@dataclass(frozen=True, slots=True)
class Word:
    """Text, drawn exactly as it is."""

    text: str


@dataclass(frozen=True, slots=True)
class Command:
    """`frac`, `sqrt`, `hat`, `bold` or `text`; `_` and `^`, which attach to what stands before them; or
    `elided`, which counts in the arithmetic but is drawn as dots."""

    name: str
    parts: tuple["Row", ...]


Node: TypeAlias = "str | Num | Matrix | Word | Command | Row"


@dataclass(frozen=True, slots=True)
class Row:
    """A formula. A `str` in it is one token: a name, a literal number, a sign or a space."""

    items: tuple[Node, ...]


_TOKEN = re.compile(r"\\[a-z]+|[A-Za-zÀ-ÖØ-öø-ÿ]+|\d+(?:\.\d+)?|.")
_PARTS = {"_": 1, "^": 1, r"\frac": 2, r"\sqrt": 1, r"\hat": 1, r"\bold": 1, r"\text": 1}


def math(template: str, *values: Node) -> Row:
    return _row(iter(_tokens(template)), iter(values)) if values else _markup(template)


_tokens = lru_cache(maxsize=4096)(_TOKEN.findall)


@lru_cache(maxsize=4096)
def _markup(template: str) -> Row:
    return _row(iter(_tokens(template)), iter(()))


def _row(tokens: Iterator[str], values: Iterator[Node]) -> Row:
    items: list[Node] = []
    for token in tokens:
        if token == "}":
            break
        item = _node(token, tokens, values)
        items.extend(item.items if token == "#" and isinstance(item, Row) else (item,))
    return Row(tuple(items))


def _node(token: str, tokens: Iterator[str], values: Iterator[Node]) -> Node:
    if token == "#":
        value = next(values)
        return _markup(value) if isinstance(value, str) else value
    if token == "{":
        return _row(tokens, values)
    if token in _PARTS:
        parts = (_node(next(tokens), tokens, values) for _part in range(_PARTS[token]))
        return Command(token.lstrip("\\"), tuple(p if isinstance(p, Row) else Row((p,)) for p in parts))
    return Command("hat", (Row(("y",)),)) if token == "ŷ" else token


def total(terms: Iterable[Node], sign: str = "+", most: int = 5) -> Row:
    """The terms with `sign` between them. Beyond `most` terms, the middle ones are drawn as dots."""
    shown = list(terms)
    if len(shown) > most:
        middle = shown[most - 2 : -1]
        shown[most - 2 : -1] = [Command("elided", (total(middle, sign, len(middle)),))]
    return math(f" {sign} ".join("#" * len(shown)), *shown)


def column(entries: Iterable[Num], symbol: str | Row = "") -> Matrix:
    return Matrix(tuple((entry,) for entry in entries), symbol)


def matrix(rows: Iterable[Iterable[Num]], symbol: str | Row = "") -> Matrix:
    return Matrix(tuple(map(tuple, rows)), symbol)


def transposed(entries: Matrix, symbol: str | Row) -> Matrix:
    return Matrix(tuple(zip(*entries.rows, strict=True)), symbol)


def terms_in(node: "Node | None") -> Iterator[Num | Matrix]:
    match node:
        case Num() | Matrix():
            yield node
        case Row(parts) | Command(_, parts):
            for part in parts:
                yield from terms_in(part)


def numbers_in(node: "Node | None") -> Iterator[Num]:
    for term in terms_in(node):
        yield from chain(*term.rows) if isinstance(term, Matrix) else (term,)


def ids_of(numbers: Iterable[Num]) -> frozenset[Id]:
    return frozenset(number.id for number in numbers if number.id is not None)


def ids_in(*nodes: "Node | None") -> set[Id]:
    """Of their numbers. A matrix that has an id of its own gives just that."""
    terms = (term for node in nodes for term in terms_in(node))
    return {id for term in terms for id in ([term.id] if term.id else ids_of(numbers_in(term)))}


@dataclass(frozen=True)
class Equation:
    """Shown as `result's symbol = formula in symbols = formula in numbers = result`.

    `formula` is real arithmetic (see `arithmetic.evaluate`): the tests work it out, and it must give
    `result`. `symbols` replaces its symbolic form, to write a Σ for instance. An equation with only
    `symbols` states a rule.
    """

    result: Num | Matrix | None = None
    formula: Row | None = None
    symbols: Row | None = None
    brief: bool = False  # in symbols only, as when a picture shows its numbers

    def updates(self) -> list[tuple[Num, Num]]:
        """Each old number with its new one, if this is an update such as w′ = w − η × ∂L/∂w."""
        match self.formula:
            case Row((Num() | Matrix(id=None) as before, " ", "−" | "+", *rest)) if any(
                term.symbol == "η" for term in terms_in(Row(tuple(rest)))
            ):
                return list(zip(numbers_in(before), numbers_in(self.result), strict=False))
        return []


@dataclass(frozen=True, kw_only=True)
class Naming(Equation):
    """A worksheet's question whose answer is a word. `symbols` says which word."""

    word: str
    choices: Sequence[str]  # it is one of these


@dataclass(frozen=True)
class Explanation:
    """What the card under the picture says. The texts are already translated."""

    title: str
    text: str = ""
    equations: Sequence[Equation] = ()
    note: str = ""  # under the formulas; hidden while the class is being asked for the result
    uses: Sequence[Id] = ()  # lit in the pictures, besides the numbers of the equations

    def results(self) -> list[Num]:
        return [result for equation in self.equations for result in numbers_in(equation.result)]

    def lit(self) -> set[Id]:
        sides = (side for equation in self.equations for side in (equation.formula, equation.result))
        return ids_in(*sides).union(self.uses)
