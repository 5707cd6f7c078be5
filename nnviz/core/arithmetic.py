"""Works out a formula just as it is written on screen, as a student with a calculator would.

It knows + − × · / and `⊙`, juxtaposition, brackets, `|x|`, powers, `e^x`, fractions, roots, matrices, a
trailing `%` or `°`, and the functions below, whose arguments are separated by commas.
"""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import simpleeval

from nnviz.core.formula import Command, Matrix, Node, Num, Row
from nnviz.model.activations import activate, softmax

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ln": np.log,
    "log2": np.log2,  # written log_2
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
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.USub: np.negative,
    ast.Mult: lambda a, b: a @ b if np.ndim(a) == np.ndim(b) == 2 else a * b,
    ast.Mod: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.float_power,
}


def value_of(entry: Num | Matrix, read: Callable[[Num], float] = lambda number: number.value) -> Any:
    if isinstance(entry, Num):
        return np.float64(read(entry))
    return np.array([[read(cell) for cell in row] for row in entry.rows], dtype=float)


def evaluate(
    formula: Row, read: Callable[[Num], float] = lambda number: number.value, decimals: int | None = None
) -> Any:
    """Its value, with each number taken as `read` gives it, and each operation rounded to `decimals`."""
    names: dict[str, Any] = {"e": np.e, "π": np.pi}

    def operand(node: Node) -> str:
        match node:
            case Num() | Matrix():
                names[name := f"v{len(names)}"] = value_of(node, read)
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

    def rounding(operations: dict[Any, Any]) -> dict[Any, Any]:
        if decimals is None:
            return operations
        return {key: lambda *values, do=do: np.round(do(*values), decimals) for key, do in operations.items()}

    with np.errstate(all="ignore"):
        return simpleeval.simple_eval(source(formula), rounding(_OPERATORS), rounding(FUNCTIONS), names)
