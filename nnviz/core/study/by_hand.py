"""What a student may fairly reach by hand, rounding as the work goes on."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from nnviz.core.arithmetic import Term, parse, work_out
from nnviz.core.formula import Equation, Id, Num, numbers_in
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.core.study.symbols import symbol_text
from nnviz.core.study.terms import term_of, within, written
from nnviz.core.study.typed import Written, read_value
from nnviz.model.arrays import Array

_DECIMALS = range(3, 9)  # to which a student may round each step
_EXACT = 400  # decimals: more than any number has
_STEPS_BACK = 25  # how far rounding is followed
_MOST_FOLLOWED = 200  # numbers
_LONGEST_NAME = 24  # characters

Own = Mapping[Id | None, tuple[float, float]]  # a number's true value, and what the student took it to be


class _Way(NamedTuple):
    places: int | None  # to which each number is copied; None is as the screen shows it
    inner: int | None  # to which each operation is rounded


class _Ways:
    """Several that go equally far back. They are worked side by side: a number has a value for each."""

    def __init__(self, ways: Iterable[_Way], depth: int = 1) -> None:
        """`depth` is how many steps back the student's own results are used."""
        self._places, inner = zip(*ways, strict=True)
        self.depth, self.count = depth, len(inner)
        self._rounds = np.array([places is not None for places in inner])
        self._any_rounds = bool(self._rounds.any())
        self._scales = 10.0 ** np.array([places or 0 for places in inner])

    def copied(self, values: Iterable[float], shown: float = math.nan) -> Array:
        pairs = zip(values, self._places, strict=False)
        return np.array([shown if places is None else round(value, places) for value, places in pairs], float)

    def rounded(self, result: Any) -> Any:
        if not self._any_rounds:
            return result
        return np.where(self._rounds, np.rint(result * self._scales) / self._scales, result)


class _Source(NamedTuple):
    equation: Equation
    term: Term
    results: list[Id | None]


_ROUNDINGS = [_Way(places, inner) for places in _DECIMALS for inner in (None, places)]
_AS_SHOWN, _UNROUNDED = _Way(None, None), _Way(_EXACT, None)
_FROM_EARLIER, _EXACTLY = _Ways(_ROUNDINGS, _STEPS_BACK), _Ways([_UNROUNDED], _STEPS_BACK)
# From the step's own numbers, and the usual ones of those: without the screen's digits, and with them.
_FROM_STEP = _Ways(_ROUNDINGS), _Ways([_AS_SHOWN, *_ROUNDINGS])
_USUAL = _Ways([_UNROUNDED, *_ROUNDINGS[:2]]), _Ways([_UNROUNDED, _AS_SHOWN, *_ROUNDINGS[:2]])

_read_shown = lru_cache(maxsize=1024)(read_value)


class ByHand:
    """A matrix's entries share one equation, which is worked only once."""

    def __init__(self, frame: Frame[Settings]) -> None:
        self.frame = frame
        self._sources: dict[Id | None, _Source | None] = {None: None}
        self._reached: dict[tuple[_Ways, Id | None], list[float]] = {}
        self._copies: dict[tuple[_Ways, float, bool, int | None], Array] = {}
        legible = frame.decimals >= 2  # with fewer, the numbers on screen are too coarse to work from
        self._ways, self._usual = (_FROM_STEP[legible], _FROM_EARLIER), _USUAL[legible]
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
        source = self._source(number.id)
        return term_of(source.equation, source.term, number, transposed) if source else number

    def name(self, number: Num) -> str:
        """Its symbol or else its formula or, if that is long and it is not asked for, its value."""
        if number.symbol:
            return symbol_text(number.symbol)
        formula = written(self.term(number), self._brief_name)
        short = len(formula) <= _LONGEST_NAME
        return formula if short or number.id in self._hidden else self._brief_name(number)

    def _brief_name(self, number: Num) -> str:
        if number.symbol:
            return symbol_text(number.symbol)
        return "?" if number.id in self._hidden else number.text(self.frame.decimals)

    def values(self, result: Num) -> Iterator[float]:
        """The exact value, and then that of each way."""
        yield result.value
        source = self._source(result.id)
        for ways in self._ways:
            if (ways, result.id) not in self._reached:
                worked = self._work(result, ways, {})
                self._reached.update(
                    {(ways, id): worked[id] for id in (source.results if source else worked)}
                )
            yield from self._reached[ways, result.id]

    def inputs(self, result: Num, wanted: Callable[[Num], object]) -> list[Num]:
        """The `wanted` numbers that go into it: directly, or through others that are not."""
        found, seen, waiting = [], {result.id}, [result]
        while waiting and len(seen) < _MOST_FOLLOWED:
            for number in _operands(self.term(waiting.pop())):
                if number.id is not None and number.id not in seen:
                    seen.add(number.id)
                    if wanted(number):
                        found.append(number)
                    elif not number.given:
                        waiting.append(number)
        return found

    def values_from(self, own: Own, result: Num) -> Iterator[float]:
        """Those that follow from the student's own numbers, if any of them goes into the result."""
        exact = self._work(result, _EXACTLY, own)[result.id]
        if exact != self._work(result, _EXACTLY, {})[result.id]:
            yield from exact
            for ways in self._ways:
                yield from self._work(result, ways, own)[result.id]

    def variations(self, term: Term) -> list[float]:
        """The exact value of any formula, and those of the usual ways of rounding within it."""
        ways = self._usual
        return _entries(work_out(term, lambda number: self._copy(number, ways), ways.rounded), ways)[0]

    def _copy(self, number: Num, ways: _Ways) -> Array:
        if (key := (ways, number.value, number.given, number.decimals)) not in self._copies:
            values = [number.value] * ways.count
            self._copies[key] = (
                np.array(values, float) if number.given else ways.copied(values, self.shown(number).value)
            )
        return self._copies[key]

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

    def _work(self, result: Num, ways: _Ways, own: Own) -> dict[Id | None, list[float]]:
        """The result, and all that was worked out with it."""
        worked: dict[Id | None, list[float]] = {}
        copies: dict[Id, Array] = {}  # a long sum reads the same few numbers many times

        def work(number: Num, depth: int) -> list[float]:
            if number.id not in worked:
                worked[number.id] = [number.value] * ways.count  # which also ends any circle of explanations
                if source := self._source(number.id):
                    values = work_out(source.term, lambda operand: read(operand, depth - 1), ways.rounded)
                    worked.update(zip(source.results, cycle(_entries(values, ways))))
            return worked[number.id]

        def read(number: Num, depth: int) -> Array:
            # An id comes round again with the next example, so the true value must agree too.
            if number.id in own and math.isclose(own[number.id][0], number.value):
                return np.full(ways.count, own[number.id][1])
            if depth > 0 and number.id is not None and len(worked) < _MOST_FOLLOWED and not number.given:
                if number.id not in copies:
                    copies[number.id] = ways.copied(work(number, depth))
                return copies[number.id]
            return self._copy(number, ways)

        work(result, ways.depth)
        return worked


def _operands(term: Term) -> Iterator[Num]:
    return (part for part in within(term) if isinstance(part, Num))


def _entries(values: Any, ways: _Ways) -> list[list[float]]:
    """Of a number or a matrix, each with its value for each way."""
    entries: list[list[float]] = (values * np.ones(ways.count)).reshape(-1, ways.count).tolist()
    return entries
