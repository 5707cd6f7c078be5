"""How far rounding can take each result of an exercise, however a student mixes precisions.

It is interval arithmetic, in which any number may be rounded to three or more decimals wherever it is used.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from nnviz.core.arithmetic import OPERATIONS, Operation, Term, work_out
from nnviz.core.formula import Id, Num
from nnviz.core.study.by_hand import ByHand

Range = tuple[float, float]  # the least and the most

_SCALES = 1e6, 1e5, 1e4, 1e3  # in turn, since a rounded number may be rounded again
_UNASKED = 2  # how far back the numbers are followed that no step asks for
_SMALL = 0.01  # rounding that costs more than this, and more than half the value, is not fair


class Spread:
    """Of one exercise. Ask it about the results in their order."""

    def __init__(self) -> None:
        self._known: dict[tuple[Id | None, float], Range] = {}

    def of(self, result: Num, by_hand: ByHand, depth: int = _UNASKED) -> Range:
        """Before the answer itself is rounded. `by_hand` is of the result's step."""
        with np.errstate(all="ignore"):
            ends = self._range(by_hand.term(result), by_hand, depth)
        value, furthest = result.value, max(abs(result.value) / 2, _SMALL)
        fair = [
            value,
            *(min(max(end, value - furthest), value + furthest) for end in ends if math.isfinite(end)),
        ]
        self._known[_key(result)] = min(fair), max(fair)
        return min(fair), max(fair)

    def _range(self, term: Term, by_hand: ByHand, depth: int) -> Range:
        if isinstance(term, Operation):
            name, parts = (
                term.name,
                [self._used(term, place, by_hand, depth) for place in range(len(term.parts))],
            )
            while name in ("+", "×") and len(parts) > 2:
                parts[:2] = [rounded_outwards(_applied(name, parts[:2]))]
            return _applied(name, parts)
        if isinstance(term, Num) and _key(term) in self._known:
            return self._known[_key(term)]
        if isinstance(term, Num) and term.id and depth and not term.given:
            return self.of(term, by_hand, depth - 1)
        value = term.value if isinstance(term, Num) else float(work_out(term))
        return value, value

    def _used(self, operation: Operation, place: int, by_hand: ByHand, depth: int) -> Range:
        part = operation.parts[place]
        ends = self._range(part, by_hand, depth)
        if isinstance(part, Num) and part.given and _key(part) not in self._known:
            return ends
        # Nobody divides by a number that was rounded to 0, or takes its logarithm.
        if (operation.name, place) in (("/", 1), ("ln", 0), ("log2", 0), ("log10", 0)):
            return rounded_outwards(ends, [one for one in _SCALES if one * min(map(abs, ends)) > 0.6])
        return rounded_outwards(ends)


def rounded_outwards(ends: Range, scales: Sequence[float] = _SCALES) -> Range:
    """That of the values between these, each rounded or not. A half may go either way."""
    least, most = ends
    for scale in scales if math.isfinite((most - least) * _SCALES[0]) else ():
        least = min(least, -((0.500001 - least * scale) // 1) / scale)
        most = max(most, (most * scale + 0.500001) // 1 / scale)
    return least, most


def _key(number: Num) -> tuple[Id | None, float]:
    """An id comes round again with the next example."""
    return number.id, round(number.value, 9)


def _applied(name: str, parts: Sequence[Range]) -> Range:
    """Over so short a range, a function has its extremes at the ends, or at 0."""
    points = ({least, most, min(max(0.0, least), most)} for least, most in parts)
    values = [float(OPERATIONS[name](*map(np.float64, corner))) for corner in product(*points)]
    finite = list(filter(math.isfinite, values)) or values
    return min(finite), max(finite)
