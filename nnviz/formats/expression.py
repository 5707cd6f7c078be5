"""Reads a formula in x and y, or in θ, as people type it: `2x^2 + 0,5|y|`.

The text is checked piece by piece, so that a mistake has a place, and is written out again from a fixed
vocabulary. simpleeval then reads it, once, into calls on NumPy's floats, where no operation can take long.
"""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import simpleeval

from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.model.arrays import Array

LONGEST, MOST_PIECES = 1000, 300  # characters; numbers, names and signs

FUNCTIONS: dict[str, np.ufunc] = {
    **{"sin": np.sin, "cos": np.cos, "tan": np.tan, "sinh": np.sinh, "cosh": np.cosh, "tanh": np.tanh},
    **{"arcsin": np.arcsin, "arccos": np.arccos, "arctan": np.arctan, "exp": np.exp, "sqrt": np.sqrt},
    **{"ln": np.log, "log2": np.log2, "log10": np.log10, "abs": np.abs, "sign": np.sign},
    **{"floor": np.floor, "ceil": np.ceil, "max": np.maximum, "min": np.minimum, "pow": np.float_power},
}
_CONSTANTS = {"e": np.e, "π": np.pi}
_VARIABLES = ("x", "y", "θ")
_SPELLINGS = {
    **{"sen": "sin", "senh": "sinh", "tg": "tan", "raiz": "sqrt", "√": "sqrt", "log": "ln", "pi": "π"},
    **{"asin": "arcsin", "acos": "arccos", "atan": "arctan", "theta": "θ", "teta": "θ"},
    **{"^": "**", "×": "*", "·": "*", "⋅": "*", "÷": "/", "−": "-", "–": "-", ";": ","},
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.float_power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_NAMES = sorted(filter(str.isalnum, {*FUNCTIONS, *_CONSTANTS, *_VARIABLES, *_SPELLINGS}), key=len)[::-1]
_NAME = re.compile("|".join(_NAMES))
_PIECE = re.compile(
    r"(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+−]?[0-9]+)?)|(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<word>[a-zà-öø-ÿα-ω_]+((?<=log)(10|2))?)|\*\*|\S"
)
_HEADING = re.compile(r"\s*(z|[fgjl]\s*(\([^()]*\))?)\s*=")  # f(x, y) =
_COMMAS = re.compile(
    r"(?P<opening>(?P<pair>(max|min|pow)\s*)?[(\[{])|(?P<closing>[)\]}])"
    r"|(?<![0-9.])[0-9]+(?P<tight>,)(?=[0-9]+(?![0-9.]))|[,;]"
)


class FormulaError(InputError):
    """`start` and `end` bound the mistake in the text."""

    def __init__(self, cause: str, text: str, start: int, end: int) -> None:
        self.cause, self.start, self.end = cause, start, end
        before = "…" * (start > 20) + text[max(0, start - 20) : start]
        after = text[start : start + 20] + "…" * (len(text) > start + 20)
        excerpt = "".join(c if c.isprintable() else " " for c in f"{before}▸{after}")
        message = _("{cause} See character {place}: {excerpt}")
        super().__init__(message.format(cause=cause, place=start + 1, excerpt=excerpt))


_Part = Callable[[tuple[Array, ...]], Array]  # of a formula: its value, given those of the variables


class Expression:
    """Call it with one array for each of its `variables`. Where it is undefined it gives NaN."""

    def __init__(self, source: str) -> None:
        self.tree = ast.parse(source, mode="eval").body
        self.variables = ("θ",) if "θ" in source else ("x", "y")
        operators = {sign: _deferred(function) for sign, function in _OPERATORS.items()}
        functions = {name: _deferred(function) for name, function in FUNCTIONS.items()}
        names = _CONSTANTS | {name: itemgetter(place) for place, name in enumerate(self.variables)}
        reader = simpleeval.SimpleEval(operators, functions, names, allowed_attrs={})
        self._work_out = _as_part(reader.eval("", self.tree))

    def __call__(self, *values: Array) -> Array:
        with np.errstate(all="ignore"):
            result: Array = self._work_out(values) + np.zeros(np.shape(values[0]))
        return result


def _as_part(operand: _Part | float) -> _Part:
    if callable(operand):
        return operand
    number = np.array(operand, float)
    return lambda values: number


def _deferred(function: Callable[..., Array]) -> Callable[..., _Part]:
    """Builds the call in place of making it: walking the tree takes longer than a race's arithmetic does."""

    def build(*operands: _Part | float) -> _Part:
        first, *others = map(_as_part, operands)
        if not others:
            return lambda values: function(first(values))
        [second] = others
        return lambda values: function(first(values), second(values))

    return build


class _Piece(NamedTuple):
    kind: str  # "number", "power", "name" or "sign"
    text: str
    start: int
    end: int


@dataclass
class _Bracket:
    opening: _Piece
    function: _Piece | None
    arguments: int = 1


@dataclass
class _Commas:
    """Those directly inside one pair of brackets."""

    pair: bool = False  # the brackets hold a function's two arguments
    separated: bool = False
    tight: list[int] = field(default_factory=list)  # the places of those between digits


@lru_cache(maxsize=64)
def read_expression(text: str) -> Expression:
    """Raises `FormulaError`."""
    return Expression(_Reader(text).source())


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.written: list[str] = []
        self.brackets: list[_Bracket] = []
        self.complete = False  # whether what has been read ends in a value
        self.function: _Piece | None = None  # waiting for its bracket

    def mistake(self, cause: str, piece: _Piece) -> FormulaError:
        typed = self.text[piece.start : piece.end][:20]
        shown = typed if typed.isprintable() else ascii(typed)[1:-1]
        return FormulaError(cause.format(piece=shown), self.text, piece.start, piece.end)

    def source(self) -> str:
        """The same formula in Python's notation."""
        end = _Piece("sign", "", len(self.text), len(self.text))
        too_long = _("The formula is too long.")
        if len(self.text) > LONGEST:
            raise self.mistake(too_long, end._replace(start=LONGEST))
        variables = set()
        for count, piece in enumerate(self.pieces()):
            if count == MOST_PIECES:
                raise self.mistake(too_long, piece)
            variables |= {piece.text} & set(_VARIABLES)
            if "θ" in variables and len(variables) > 1:
                raise self.mistake(_("Use x and y, or θ alone."), piece)
            self.take(piece)
        self.expect_no_function()
        if not self.complete:
            raise self.mistake(_("A number or a variable is missing."), end)
        if self.brackets:
            raise self.mistake(_("“{piece}” is never closed."), self.brackets[-1].opening)
        return " ".join(self.written)

    def pieces(self) -> Iterator[_Piece]:
        text = self.with_decimal_points("".join(letter.lower()[0] for letter in self.text))
        heading = _HEADING.match(text)
        for found in _PIECE.finditer(text, heading.end() if heading else 0):
            piece = _Piece(found.lastgroup or "sign", _SPELLINGS.get(found[0], found[0]), *found.span())
            if piece.kind != "word":
                yield piece._replace(kind="name") if piece.text == "sqrt" else piece
                continue
            names = list(_NAME.finditer(text, *found.span()))  # xy is x times y
            if "".join(name[0] for name in names) != found[0]:
                raise self.mistake(_("“{piece}” is not x, y or a known function."), piece)
            yield from (_Piece("name", _SPELLINGS.get(name[0], name[0]), *name.span()) for name in names)

    def with_decimal_points(self, text: str) -> str:
        """A comma between digits is a decimal mark, unless nothing else parts two arguments: max(0,1-x)."""
        nested, groups = [outermost := _Commas()], [outermost]
        for found in _COMMAS.finditer(text):
            if found["opening"]:
                nested.append(_Commas(pair=bool(found["pair"])))
                groups.append(nested[-1])
            elif found["closing"]:
                nested = nested[:-1] or nested
            elif found["tight"]:
                nested[-1].tight.append(found.start("tight"))
            else:
                nested[-1].separated = True
        marks = set()
        for group in groups:
            if group.separated or not group.pair:
                marks |= set(group.tight)
            elif len(group.tight) > 1:
                cause = _("These commas can be read in two ways: put “;” between the arguments.")
                raise self.mistake(cause, _Piece("sign", ",", group.tight[0], group.tight[-1] + 1))
        return "".join("." if place in marks else letter for place, letter in enumerate(text))

    def expect_no_function(self) -> None:
        if self.function:
            raise self.mistake(_("“{piece}” needs brackets after it."), self.function)

    def take(self, piece: _Piece) -> None:
        text = piece.text
        closing_bar = (
            text == "|" and self.complete and self.brackets and self.brackets[-1].opening.text == "|"
        )
        if text in _CLOSERS and not closing_bar:
            self.open(piece)
            return
        self.expect_no_function()
        if piece.kind in ("number", "name"):
            self.operand(piece)
        elif piece.kind == "sign" and text not in ("+", "-", "*", "/", "**", ",", *_CLOSERS.values()):
            raise self.mistake(_("“{piece}” has no meaning in a formula."), piece)
        elif not self.complete and text not in ("+", "-"):
            raise self.mistake(_("A number or a variable is missing."), piece)
        elif piece.kind == "power":
            self.written += ["**", text.translate(_RAISED) + ".0"]
        elif text in _CLOSERS.values():
            self.close(piece)
        else:
            if text == ",":
                self.next_argument(piece)
            self.written.append(text)
            self.complete = False

    def operand(self, piece: _Piece) -> None:
        text = piece.text
        if piece.kind == "number":
            if self.complete:  # x2 may be a product, a power or a subscript
                raise self.mistake(_("A sign such as * or ^ is missing before “{piece}”."), piece)
            if not np.isfinite(value := float(text.replace("−", "-"))):
                raise self.mistake(_("“{piece}” is too large a number."), piece)
            text = repr(value)
        self.written += ["*"] * self.complete + [text]
        self.function = piece if text in FUNCTIONS else None
        self.complete = not self.function

    def open(self, piece: _Piece) -> None:
        if piece.text == "|":
            self.expect_no_function()
        self.written += ["*"] * self.complete + ["abs(" if piece.text == "|" else "("]
        self.brackets.append(_Bracket(piece, self.function))
        self.function, self.complete = None, False

    def next_argument(self, comma: _Piece) -> None:
        if not (self.brackets and self.brackets[-1].function):
            raise self.mistake(_("“{piece}” is neither a decimal mark nor between two arguments."), comma)
        self.brackets[-1].arguments += 1

    def close(self, piece: _Piece) -> None:
        if not self.brackets or _CLOSERS[self.brackets[-1].opening.text] != piece.text:
            raise self.mistake(_("“{piece}” matches no opening bracket."), piece)
        bracket = self.brackets.pop()
        if bracket.function and bracket.arguments != (needed := FUNCTIONS[bracket.function.text].nin):
            cause = _("“{piece}” takes one argument.") if needed == 1 else _("“{piece}” takes two arguments.")
            raise self.mistake(cause, bracket.function)
        self.written.append(")")
