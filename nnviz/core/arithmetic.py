"""Works out a formula just as it is written on screen, as a student with a calculator would.

It knows + − × · / and `⊙`, juxtaposition, brackets, `|x|`, powers, `e^x`, fractions, roots, matrices, a
trailing `%` or `°`, and the functions below, whose arguments are separated by commas.
"""

import ast
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nnviz.core.formula import Command, Matrix, Node, Num, Row
from nnviz.model.activations import activate, softmax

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
    "softmax": lambda z: softmax(z) if z.shape[-1] == 1 else softmax(z.T).T,  # of a column, or of each row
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
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(np.add, terms),
    "−": np.subtract,
    "negative": np.negative,
    "×": lambda *factors: reduce(lambda a, b: a @ b if np.ndim(a) == np.ndim(b) == 2 else a * b, factors),
    "⊙": np.multiply,
    "/": np.divide,
    "^": np.float_power,
    **FUNCTIONS,
}


class Operation(NamedTuple):
    name: str  # a sign, "negative", or a function
    parts: tuple["Term", ...]


Term: TypeAlias = Operation | Num | Matrix | float | str  # a str is e or π
Reader: TypeAlias = Callable[[Num], float]


def exactly(number: Num) -> float:
    return number.value


def value_of(entry: Num | Matrix, read: Reader = exactly) -> Any:
    if isinstance(entry, Num):
        return np.float64(read(entry))
    return np.array([[read(cell) for cell in row] for row in entry.rows], dtype=float)


def evaluate(formula: Row, read: Reader = exactly, decimals: int | None = None) -> Any:
    return work_out(parse(formula), read, decimals)


def work_out(term: Term, read: Reader = exactly, decimals: int | None = None) -> Any:
    """Its value, with each number taken as `read` gives it, and each operation rounded to `decimals`."""

    def value(term: Term) -> Any:
        if isinstance(term, Operation):
            result = _OPERATIONS[term.name](*map(value, term.parts))
            return result if decimals is None else result.round(decimals)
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
