"""The formula of one number, as a tree that can be altered and written out.

In such a tree a sum or a product is one operation, however long, and a subtracted term is a "negative" one.
"""

from collections.abc import Callable, Iterator

import numpy as np

from nnviz import i18n
from nnviz.core.arithmetic import Operation, Term, work_out
from nnviz.core.formula import Equation, Matrix, Num, numbers_in

_BINDING = {"+": 1, "negative": 2, "×": 3, "/": 3, "^": 4}
_NAMES = {"log2": "log₂", "log10": "log₁₀"}
_MOST_WRITTEN = 6  # terms of a sum


def term_of(equation: Equation, parsed: Term, result: Num, transposed: bool = False) -> Term:
    """What gives this result, or this entry of it. `transposed` misreads the first matrix of a product."""
    place = [number.id for number in numbers_in(equation.result)].index(result.id)
    across = len(equation.result.rows[0]) if isinstance(equation.result, Matrix) else 1

    def entry(term: Term, row: int, column: int) -> Term:
        match term:
            case Matrix(rows):
                return rows[row % len(rows)][column % len(rows[0])]
            case Operation("×", (left, right)) if len(size := _shape(left)) == 2 == len(_shape(right)):
                swap = transposed and size[0] == size[1]
                lefts = (entry(left, k, row) if swap else entry(left, row, k) for k in range(size[1]))
                return summed(*(product(one, entry(right, k, column)) for k, one in enumerate(lefts)))
            case Operation("softmax", (scores,)):
                height, width = _shape(scores)
                cells = [(k, 0) for k in range(height)] if width == 1 else [(row, k) for k in range(width)]
                powers = (Operation("^", ("e", entry(scores, *cell))) for cell in cells)
                return Operation("/", (Operation("^", ("e", entry(scores, row, column))), summed(*powers)))
            case Operation(name, parts):
                return _tidied(name, [entry(part, row, column) for part in parts])
        return term

    return entry(parsed, *divmod(place, across))


def _shape(term: Term) -> tuple[int, ...]:
    return (len(term.rows), len(term.rows[0])) if isinstance(term, Matrix) else np.shape(work_out(term))


def _tidied(name: str, parts: list[Term]) -> Term:
    if name in ("+", "−"):
        return summed(*parts_of(parts[0], "+"), parts[1] if name == "+" else negative(parts[1]))
    if name in ("×", "⊙"):
        return product(*parts_of(parts[0], "×"), parts[1])
    return Operation("^", ("e", *parts)) if name == "exp" else Operation(name, tuple(parts))


def summed(*terms: Term) -> Term:
    return Operation("+", terms) if len(terms) > 1 else terms[0]


def product(*factors: Term) -> Term:
    return Operation("×", factors) if len(factors) > 1 else factors[0]


def negative(term: Term) -> Term:
    return Operation("negative", (term,))


def is_a(term: Term, *names: str) -> bool:
    return isinstance(term, Operation) and term.name in names


def parts_of(term: Term, name: str) -> tuple[Term, ...]:
    """Its parts if it is such an operation, and otherwise itself."""
    return term.parts if isinstance(term, Operation) and term.name == name else (term,)


def unsigned(term: Term) -> Term:
    return parts_of(term, "negative")[0]


def within(term: Term) -> Iterator[Term]:
    """All that it is made of, in the order of working out, and last itself."""
    if isinstance(term, Operation):
        for part in term.parts:
            yield from within(part)
    yield term


def activation_input(term: Term) -> Term | None:
    """What goes into the activation function, if the term is one."""
    match term:
        case (
            Operation("tanh" | "σ" | "ReLU" | "H", (z,))
            | Operation("max", (0, z))
            | Operation("+", (Operation("max", (0, z)), _))
            | Operation("/", (1, Operation("+", (1, Operation("^", ("e", Operation("negative", (z,))))))))
        ):
            return z
    return None


def written(term: Term, name: Callable[[Num], str]) -> str:
    """As a line of text, with each number as `name` gives it."""

    def bound(part: Term, least: int) -> str:
        text = written(part, name)
        binding = _BINDING.get(part.name, 5) if isinstance(part, Operation) else 3 if " " in text else 5
        return f"({text})" if binding < least or (least > 1 and text.startswith("−")) else text

    match term:
        case Operation("+", (first, *others)):
            rest = [f"{'−' if is_a(one, 'negative') else '+'} {bound(unsigned(one), 2)}" for one in others]
            if len(rest) >= _MOST_WRITTEN:
                rest[2:-1] = ["+ …"]
            return " ".join([bound(first, 1), *rest])
        case Operation("negative", (inside,)):
            return f"−{bound(inside, 3)}"
        case Operation("×", factors):
            return " × ".join(bound(factor, 3) for factor in factors)
        case Operation("/", (above, below)):
            return f"{bound(above, 3)} / {bound(below, 4)}"
        case Operation("^", (base, 2)):
            return f"{bound(base, 5)}²"
        case Operation("^", (base, exponent)):
            return f"{bound(base, 5)}^{bound(exponent, 5)}"
        case Operation("sqrt", (inside,)):
            return f"√{bound(inside, 5)}"
        case Operation(function, arguments):
            listed = i18n.separator().join(written(argument, name) for argument in arguments)
            return f"{_NAMES.get(function, function)}({listed})"
        case Num():
            return name(term)
    return i18n.number(term) if isinstance(term, float) else str(term)
