"""A step as a question: what is asked, and whether a student's answer is right."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from nnviz.core.formula import Equation, Id, Num, ids_of, numbers_in
from nnviz.core.frame import Frame
from nnviz.core.settings import S, Settings
from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext, parse_number

_DECIMALS = range(3, 9)  # to which a student may round each step
_STEPS_BACK = 25  # how far rounding is followed
_THREE_DECIMALS = 0.001
_DRIFT = 3  # rounding never excuses an answer that is off by this factor
_POWER_OF_TEN = re.compile(r"\s*[×xX*·]\s*10(?:\^([+−-]?\d+)|(⁻?[⁰¹²³⁴-⁹]+))")


class _Written(NamedTuple):
    value: float
    unit: float  # of its last digit


class _Way(NamedTuple):
    """Of working by hand."""

    places: int | None  # to which each number is copied; None is as the screen shows it
    depth: int  # how many steps back the student's own results are used
    inner: int | None  # to which each operation is rounded


def asked(frame: Frame[S]) -> list[Num]:
    """What the present step computes, in the order of its formulas."""
    explanation = frame.explanation()
    equations = [equation for equation in explanation.equations if equation.formula] if explanation else []
    results = (number for equation in equations for number in numbers_in(equation.result))
    return list(
        {
            number.id: number for number in results if number.id is not None and np.isfinite(number.value)
        }.values()
    )


def verdicts(frame: Frame[S], typed: str, roughly: bool = False) -> list[bool]:
    """Whether each typed number is right or, `roughly`, lacks no more than two digits.

    They answer `asked` in order; a lone one answers the last.
    """
    results, words = asked(frame), _words(typed)
    if len(words) not in (1, len(results)) or not results:
        message = ngettext(
            "Type {count} number.",
            "Type {count} numbers, with a space or a semicolon between them.",
            len(results),
        )
        raise InputError(message.format(count=len(results)))
    by_hand = _ByHand(frame)
    return [
        _is_right(frame, result, _read(word), by_hand.values(result), roughly)
        for result, word in zip(results[-len(words) :], words, strict=True)
    ]


def _words(text: str) -> list[str]:
    """One for each number. What the screen writes as 4.85×10⁸ or 100 000 becomes 4.85e8 or 100000."""
    text = _POWER_OF_TEN.sub(lambda power: "e" + normalize("NFKC", power[1] or power[2]), text)
    text = text.replace("\u202f", "").replace("−", "-")
    return re.findall(r"[^\s;()\[\]]+", re.sub(r",\s", " ", text))


def _read(word: str) -> _Written:
    digits = word.removesuffix("%").removesuffix("°")
    if (value := parse_number(digits)) is None:
        raise InputError(_("“{text}” is not a number.").format(text=word[:40]))
    mantissa, _e, exponent = digits.lower().replace(",", ".").partition("e")
    unit = float(f"1e{int(exponent or 0) - len(mantissa.partition('.')[2])}")
    return _Written(value / 100, unit / 100) if word.endswith("%") else _Written(value, unit)


def _shown(frame: Frame[S], number: Num) -> _Written:
    if not np.isfinite(number.value):
        return _Written(number.value, 0)
    return _read(_words(number.text(frame.decimals))[0])


def _is_right(frame: Frame[S], result: Num, answer: _Written, fair: Iterator[float], roughly: bool) -> bool:
    """It has the result's sign and size, and agrees with the exact value or with one reached by hand.

    It must agree in every digit that was typed, and to three decimals or as far as the screen shows.
    """
    needed = max(_shown(frame, result).unit, _THREE_DECIMALS) * (100 if roughly else 1)
    if not answer.value:
        plausible = abs(result.value) < needed
    elif not result.value:  # which has no sign, and which rounding may miss by a little
        plausible = abs(answer.value) < _DRIFT * _THREE_DECIMALS
    else:
        plausible = 1 / _DRIFT < answer.value / result.value < _DRIFT
    if not plausible:
        return False
    tolerance = 0.5 * min(answer.unit, needed) + 1e-12 * max(abs(answer.value), abs(result.value))
    return any(abs(answer.value - reached) <= tolerance for reached in fair)


class _ByHand:
    """What a student may fairly reach. A matrix's entries share one equation, which is worked only once."""

    def __init__(self, frame: Frame[Settings]) -> None:
        self._frame, self._step = frame, frame.explanation()
        self._sources: dict[Id | None, Equation | None] = {}
        self._reached: dict[tuple[_Way, Id | None], float] = {}

    def values(self, result: Num) -> Iterator[float]:
        """The exact value, and then that of each way."""
        yield result.value
        # From the step's own numbers or from one's earlier results, perhaps rounding every operation too.
        ways = [
            _Way(places, depth, inner)
            for places, depth in product(_DECIMALS, (1, _STEPS_BACK))
            for inner in (None, places)
        ]
        if self._frame.decimals >= 2:  # with fewer, the numbers on screen are too coarse to work from
            ways.insert(0, _Way(None, 1, None))
        for way in ways:
            if (way, result.id) not in self._reached:
                worked, equation = self._work(result, way), self._source(result.id)
                for number in numbers_in(equation.result if equation else result):
                    self._reached[way, number.id] = worked[number.id]
            yield self._reached[way, result.id]

    def _source(self, id: Id | None) -> Equation | None:
        if id is not None and id not in self._sources:
            cards = filter(None, (self._step, self._frame.explain(id)))
            equations = (equation for card in cards for equation in card.equations if equation.formula)
            self._sources[id] = next((e for e in equations if id in ids_of(numbers_in(e.result))), None)
        return self._sources.get(id)

    def _work(self, result: Num, way: _Way) -> dict[Id | None, float]:
        """The result, and all that was worked out with it."""
        from nnviz.core.arithmetic import evaluate  # not needed to start

        worked: dict[Id | None, float] = {}

        def work(number: Num, depth: int) -> float:
            if number.id not in worked:
                worked[number.id] = number.value  # which also ends any circle of explanations
                if (equation := self._source(number.id)) and equation.formula:
                    values = evaluate(equation.formula, lambda operand: read(operand, depth - 1), way.inner)
                    ids = [number.id for number in numbers_in(equation.result)]
                    worked.update(zip(ids, np.resize(values, len(ids)).tolist(), strict=True))
            return worked[number.id]

        def read(number: Num, depth: int) -> float:
            if number.given:
                return number.value
            if way.places is None:
                return _shown(self._frame, number).value
            follow = depth > 0 and number.id is not None and len(worked) < 200
            return round(work(number, depth) if follow else number.value, way.places)

        work(result, way.depth)
        return worked
