"""Works out a formula just as it is written on screen, as a student with a calculator would.

It knows + − × · / and `⊙`, juxtaposition, brackets, `|x|`, powers, `e^x`, fractions, roots, matrices, a
trailing `%` or `°`, and the functions below, whose arguments are separated by commas.
"""

import ast
import operator
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nnviz.core.formula import Command, Matrix, Node, Num, Row
from nnviz.model.activations import activate, softmax
from nnviz.model.arrays import Array

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ln": np.log,
    "log2": np.log2,  # written log_2
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sign": np.sign,
    "sin": np.sin,
    "cos": np.cos,
    "arccos": lambda cosine: np.arccos(np.clip(cosine, -1, 1)),
    "max": lambda *values: np.maximum.reduce(np.broadcast_arrays(*values)),
    "min": lambda *values: np.minimum.reduce(np.broadcast_arrays(*values)),
    "ceil": np.ceil,
    # Of a column, or of each row.
    "softmax": lambda z: softmax(z) if z.shape[1] == 1 else softmax(z.swapaxes(0, 1)).swapaxes(0, 1),
    "tanh": np.tanh,
    "σ": partial(activate, "sigmoid"),
    "ReLU": partial(activate, "relu"),
    "H": partial(activate, "step"),  # Heaviside's step
}
_SIGNS = {"+": "+", "−": "-", "×": "*", "·": "*", "/": "/", "⊙": "%", ",": ","}
_OPENING = {"(": "(", "[": "(", "⌈": "ceil("}
_CLOSING = {")": ")", "]": ")", "⌉": ")", "%": "/100", "°": f"*{np.pi / 180}"}
_CONSTANTS = {"e": np.e, "π": np.pi}
_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "−", ast.USub: "negative", ast.Mult: "×"},
    **{ast.Mod: "⊙", ast.Div: "/", ast.Pow: "^"},
}


def _times(a: Any, b: Any) -> Any:
    return np.matmul(a, b, axes=[(0, 1)] * 3) if a.ndim >= 2 and b.ndim >= 2 else a * b


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(operator.add, terms),
    "−": operator.sub,
    "negative": operator.neg,
    "×": lambda *factors: reduce(_times, factors),
    "⊙": operator.mul,
    "/": operator.truediv,
    "^": np.float_power,
    **FUNCTIONS,
}


class Operation(NamedTuple):
    name: str  # a sign, "negative", or a function
    parts: tuple["Term", ...]


Term: TypeAlias = Operation | Num | Matrix | float | str  # a str is e or π
Reader: TypeAlias = Callable[[Num], float | Array]


def exactly(number: Num) -> float:
    return number.value


def value_of(entry: Num | Matrix, read: Reader = exactly) -> Any:
    if isinstance(entry, Num):
        return np.float64(read(entry))
    return np.array([[read(cell) for cell in row] for row in entry.rows], dtype=float)


def evaluate(formula: Row, read: Reader = exactly) -> Any:
    return work_out(parse(formula), read)


def work_out(term: Term, read: Reader = exactly, rounded: Callable[[Any], Any] | None = None) -> Any:
    """Its value, with each number taken as `read` gives it, and the result of each operation `rounded`.

    If `read` gives several values for each number, they are worked side by side, along a last axis.
    """

    def value(term: Term) -> Any:
        if isinstance(term, Operation):
            result = OPERATIONS[term.name](*map(value, term.parts))
            return rounded(result) if rounded else result
        if isinstance(term, (Num, Matrix)):
            return value_of(term, read)
        return np.float64(_CONSTANTS[term] if isinstance(term, str) else term)

    with np.errstate(all="ignore"):
        return value(term)


def parse(formula: Row) -> Term:
    """The formula as a tree. It is written out in Python's notation, whose parser knows what binds first."""
    names: dict[str, Term] = {name: name for name in _CONSTANTS}

    def operand(node: Node) -> str:
        match node:
            case Num() | Matrix():
                names[name := f"v{len(names)}"] = node
                return name
            case Command("frac", (above, below)):
                return f"({source(above)}/{source(below)})"
            case Command("sqrt", (inside,)):
                return f"sqrt{source(inside)}"
            case Command(_, (inside,)) | (Row() as inside):
                return source(inside)
        return "0.5" if node == "½" else str(node)

    def source(row: Row) -> str:
        text, after_operand, in_bars = "", False, False
        for item in row.items:
            token = item if isinstance(item, str) else ""
            if token == " ":
                continue
            if isinstance(item, Command) and item.name in "_^":
                text += f"**{source(item.parts[0])}" if item.name == "^" else str(item.parts[0].items[0])
            elif token in _SIGNS:
                text, after_operand = text + _SIGNS[token], False
            elif token in _CLOSING or (token == "|" and in_bars):
                text, after_operand = text + _CLOSING.get(token, ")"), True
            else:
                opening = "abs(" if token == "|" else _OPENING.get(token)
                text += "*" * after_operand + (opening or operand(item))
                after_operand = not opening and token not in FUNCTIONS and token != "log"
            in_bars ^= token == "|"
        return f"({text})"

    def term(node: ast.expr) -> Term:
        match node:
            case ast.Name(name):
                return names[name]
            case ast.BinOp(left, sign, right):
                return Operation(_OPERATORS[type(sign)], (term(left), term(right)))
            case ast.UnaryOp(sign, inside):
                return Operation(_OPERATORS[type(sign)], (term(inside),))
            case ast.Call(ast.Name(name), arguments):
                return Operation(name, tuple(map(term, arguments)))
        return float(ast.literal_eval(node))

    return term(_syntax(source(formula)))


@lru_cache(maxsize=512)
def _syntax(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body
