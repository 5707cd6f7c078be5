"""What a student may fairly reach by hand, rounding as the work goes on."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from nnviz.core.arithmetic import Reader, Term, parse, work_out
from nnviz.core.formula import Equation, Id, Num, numbers_in
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.core.study.symbols import plain
from nnviz.core.study.terms import term_of, written
from nnviz.core.study.typed import Written, read_value

_DECIMALS = range(3, 9)  # to which a student may round each step
_STEPS_BACK = 25  # how far rounding is followed
_MOST_FOLLOWED = 200  # numbers
_LONGEST_NAME = 24  # characters

Own = Mapping[Id | None, tuple[float, float]]  # a number's true value, and what the student took it to be


class _Way(NamedTuple):
    places: int | None  # to which each number is copied; None is as the screen shows it
    depth: int  # how many steps back the student's own results are used
    inner: int | None  # to which each operation is rounded


class _Source(NamedTuple):
    equation: Equation
    term: Term
    results: list[Id | None]


# From the step's own numbers or from one's earlier results, perhaps rounding every operation too.
_WAYS = [
    _Way(places, depth, inner)
    for places, depth in product(_DECIMALS, (1, _STEPS_BACK))
    for inner in (None, places)
]


_read_shown = lru_cache(maxsize=1024)(read_value)


class ByHand:
    """A matrix's entries share one equation, which is worked only once."""

    def __init__(self, frame: Frame[Settings]) -> None:
        self.frame = frame
        self._sources: dict[Id | None, _Source | None] = {None: None}
        self._reached: dict[tuple[_Way, Id | None], float] = {}
        # With fewer decimals, the numbers on screen are too coarse to work from.
        self._ways = [_Way(None, 1, None), *_WAYS] if frame.decimals >= 2 else _WAYS
        step = frame.explanation()
        for equation in step.equations if step else ():
            self._learn(equation)
        self._hidden = set(self._sources) - {None}

    def shown(self, number: Num) -> Written:
        if not math.isfinite(number.value):
            return Written(number.value, 0)
        return _read_shown(number.text(self.frame.decimals))

    def equation(self, number: Num) -> Equation | None:
        source = self._source(number.id)
        return source.equation if source else None

    def term(self, number: Num, transposed: bool = False) -> Term:
        """Its formula, or else itself."""
        equation = self.equation(number)
        return term_of(equation, number, transposed) if equation else number

    def name(self, number: Num) -> str:
        """Its symbol or else its formula or, if that is long and it is not asked for, its value."""
        if number.symbol:
            return plain(number.symbol)
        formula = written(self.term(number), self._brief_name)
        short = len(formula) <= _LONGEST_NAME
        return formula if short or number.id in self._hidden else self._brief_name(number)

    def _brief_name(self, number: Num) -> str:
        if number.symbol:
            return plain(number.symbol)
        return "?" if number.id in self._hidden else number.text(self.frame.decimals)

    def values(self, result: Num) -> Iterator[float]:
        """The exact value, and then that of each way."""
        yield result.value
        source = self._source(result.id)
        for way in self._ways:
            if (way, result.id) not in self._reached:
                worked = self._work(result, way, {})
                self._reached.update({(way, id): worked[id] for id in (source.results if source else worked)})
            yield self._reached[way, result.id]

    def values_from(self, own: Own, result: Num) -> Iterator[float]:
        """Those that follow from the student's own numbers, if any of them goes into the result."""
        exact = _Way(300, _STEPS_BACK, None)
        if (first := self._work(result, exact, own)[result.id]) != self._work(result, exact, {})[result.id]:
            yield first
            yield from (self._work(result, way, own)[result.id] for way in self._ways)

    def variations(self, term: Term) -> list[float]:
        """The exact value of any formula, and those of the usual ways of rounding within it."""
        rounded = (work_out(term, self._reader(way), way.inner) for way in self._ways[:3] if way.depth == 1)
        return [float(work_out(term)), *map(float, rounded)]

    def _reader(self, way: _Way) -> Reader:
        def read(number: Num) -> float:
            if number.given:
                return number.value
            return self.shown(number).value if way.places is None else round(number.value, way.places)

        return read

    def _learn(self, equation: Equation, only: Id | None = None) -> None:
        results = [number.id for number in numbers_in(equation.result)]
        if equation.formula and results and (only is None or only in results):
            source = _Source(equation, parse(equation.formula), results)
            for id in results if only is None else [only]:
                self._sources.setdefault(id, source)

    def _source(self, id: Id | None) -> _Source | None:
        if id is not None and id not in self._sources:
            card = self.frame.explain(id)
            for equation in card.equations if card else ():
                self._learn(equation, id)
        return self._sources.setdefault(id, None)

    def _work(self, result: Num, way: _Way, own: Own) -> dict[Id | None, float]:
        """The result, and all that was worked out with it."""
        worked: dict[Id | None, float] = {}
        copy = self._reader(way)

        def work(number: Num, depth: int) -> float:
            if number.id not in worked:
                worked[number.id] = number.value  # which also ends any circle of explanations
                if source := self._source(number.id):
                    values = work_out(source.term, lambda operand: read(operand, depth - 1), way.inner)
                    entries = np.resize(values, len(source.results)) if source.results[1:] else values.flat
                    worked.update(zip(source.results, map(float, entries), strict=False))
            return worked[number.id]

        def read(number: Num, depth: int) -> float:
            # An id comes round again with the next example, so the true value must agree too.
            if number.id in own and math.isclose(own[number.id][0], number.value):
                return own[number.id][1]
            follow = depth > 0 and number.id is not None and len(worked) < _MOST_FOLLOWED
            if follow and not number.given and way.places is not None:
                return round(work(number, depth), way.places)
            return copy(number)

        work(result, way.depth)
        return worked
