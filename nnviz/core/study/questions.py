"""A step as a question: what is asked, whether an answer is right and, if not, which slip led to it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Literal, NamedTuple

from nnviz.core.arithmetic import work_out
from nnviz.core.formula import Id, Num, numbers_in
from nnviz.core.frame import Frame
from nnviz.core.settings import S, Settings
from nnviz.core.study.by_hand import ByHand
from nnviz.core.study.slips import Altered, alterations
from nnviz.core.study.spread import Range
from nnviz.core.study.typed import THREE_DECIMALS, Written, read_value, second_digit, split_values
from nnviz.formats.errors import InputError

_DRIFT = 3  # rounding never excuses an answer that is off by this factor
_TWO_DIGITS = 100
_MOST_VERSIONS = 81  # of a result's inputs that are tried: three tries at each of four


class Slip(NamedTuple):
    kind: str  # a key of `slips.KINDS`, the same in every language
    sentence: str
    value: float  # the wrong answer that it leads to
    least: float  # with rounding on the way
    most: float


class Verdict(NamedTuple):
    result: Num  # what was asked for
    typed: str
    value: float | None
    # "follows" is wrong, but rightly worked from the student's own numbers. "close" lacks a digit or two.
    outcome: Literal["right", "follows", "close", "wrong", "blank"]
    slip: Slip | None = None

    @property
    def right(self) -> bool:
        return self.outcome == "right"

    @property
    def earns_credit(self) -> bool:
        return self.outcome in ("right", "follows")


def asked(frame: Frame[S]) -> list[Num]:
    """What the present step computes, in the order of its formulas."""
    explanation = frame.explanation()
    equations = [equation for equation in explanation.equations if equation.formula] if explanation else []
    results = (number for equation in equations for number in numbers_in(equation.result))
    return list(
        {
            number.id: number for number in results if number.id is not None and math.isfinite(number.value)
        }.values()
    )


def verdicts(frame: Frame[S], typed: str) -> list[bool]:
    """Whether each value of the line is right. Raises `InputError`."""
    judge, found = Judge(frame), list[Verdict]()
    values = split_values(typed, len(judge.results))
    for result, text in zip(judge.results[-len(values) :], values, strict=True):
        found.append(judge.undiagnosed(result, text, [one for one in found if one.right]))
    return [verdict.right for verdict in found]


class Judge:
    """Of one step. It remembers its work, so keep it for as long as the step and the language stay."""

    def __init__(self, frame: Frame[Settings]) -> None:
        self.results = asked(frame)
        self.by_hand = ByHand(frame)
        self._units: dict[Id | None, float] = {}

    def label(self, result: Num) -> str:
        """Its symbol or, if it has none, its formula, as plain text."""
        return self.by_hand.name(result)

    def verdicts(self, typed: str, earlier: Iterable[Verdict] = ()) -> list[Verdict]:
        """One for each of `results`, in order. A lone value answers the last. Raises `InputError`.

        `earlier` are the verdicts on the student's tries at the steps before this one, in order.
        """
        values = split_values(typed, len(self.results))
        values = [""] * (len(self.results) - len(values)) + values
        past, verdicts = list(earlier), list[Verdict]()
        for result, text in zip(self.results, values, strict=True):
            verdicts.append(self.verdict(result, text, [*past, *verdicts]))
        return verdicts

    def kept(self, typed: str, earlier: Iterable[Verdict]) -> list[Verdict]:
        """The same for a try from a file, which may be empty or unreadable."""
        try:
            return self.verdicts(typed, earlier)
        except InputError:
            return [Verdict(one, typed, None, "wrong" if typed.strip() else "blank") for one in self.results]

    def verdict(self, result: Num, typed: str, earlier: Iterable[Verdict] = ()) -> Verdict:
        """On one value. Raises `InputError`."""
        verdict = self.undiagnosed(result, typed, earlier)
        if verdict.outcome != "wrong":
            return verdict
        if self.is_right(result, answer := read_value(typed), _TWO_DIGITS):
            return verdict._replace(outcome="close")
        return verdict._replace(slip=self._diagnosis(result, answer))

    def undiagnosed(self, result: Num, typed: str, earlier: Iterable[Verdict]) -> Verdict:
        """Whether it earns credit, which is far quicker to tell than why it does not."""
        if not typed.strip():
            return Verdict(result, "", None, "blank")
        answer = read_value(typed)
        verdict = Verdict(result, typed, answer.value, "right")
        if self.is_right(result, answer):
            return verdict
        for used in self._versions(result, list(earlier)):
            slips = [one for one in used if not one.right]
            # A value that is right may have more digits on the student's paper.
            if self._follows(result, answer, used) or self._follows(result, answer, slips):
                sound = not slips and _plausible(answer.value, result.value, self.unit(result))
                return verdict if sound else verdict._replace(outcome="follows")
        return verdict._replace(outcome="wrong")

    def uses_a_miss(self, earlier: Sequence[Verdict]) -> bool:
        """Whether the step is worked from a value that the student has left wrong or unanswered."""
        if all(verdict.right for verdict in earlier):
            return False
        return any(not tries[-1].right for result in self.results for tries in self._inputs(result, earlier))

    def unit(self, result: Num) -> float:
        """Of the last digit that an answer needs: the third decimal, or the last that the screen shows."""
        if result.id not in self._units:
            self._units[result.id] = max(self.by_hand.shown(result).unit, THREE_DECIMALS)
        return self._units[result.id]

    def slips(self, result: Num, fair: Range | None = None) -> list[Slip]:
        """The likeliest first. None can be taken for the right answer, or for one of the slips before it.

        It is far quicker if told which values are `fair`.
        """
        return list(self._sifted(result, self._alterations(result), fair))

    def _alterations(self, result: Num) -> list[Altered]:
        return alterations(self.by_hand, result, [other for other in self.results if other.id != result.id])

    def _sifted(
        self, result: Num, candidates: Iterable[Altered], fair: Range | None = None
    ) -> Iterator[Slip]:
        slips: list[Slip] = []
        for altered in candidates:
            values = self.by_hand.variations(altered.term)
            if not all(map(math.isfinite, values)):
                continue
            answer = read_value(self.text(result, values[0]))
            if any(self._matches(result, answer, slip) for slip in slips):
                continue
            if not (
                fair[0] <= answer.value <= fair[1] if fair else self.is_right(result, answer, _TWO_DIGITS)
            ):
                near = [value for value in values if _plausible(value, values[0], THREE_DECIMALS)]
                sentence = altered.sentence(self.by_hand.name)
                slips.append(Slip(altered.kind, sentence, values[0], min(near), max(near)))
                yield slips[-1]

    def _diagnosis(self, result: Num, answer: Written) -> Slip | None:
        """To save time, only the slips of about the answer's size are worked out in every way."""
        unit = self.unit(result)
        near = (
            one
            for one in self._alterations(result)
            if _plausible(answer.value, float(work_out(one.term)), unit)
        )
        return next(
            (slip for slip in self._sifted(result, near) if self._matches(result, answer, slip)), None
        )

    def text(self, result: Num, value: float) -> str:
        """Another value for this result, to the digits that the screen shows, and at least three decimals."""
        decimals = max(3, self.by_hand.frame.decimals) if result.decimals is None else result.decimals
        return replace(result, value=value, decimals=decimals).text(decimals)

    def is_right(self, result: Num, answer: Written, coarser: int = 1) -> bool:
        """It has the result's sign and size, and agrees with the exact value or with one reached by hand."""
        return _agrees(answer, result.value, self.by_hand.values(result), self.unit(result) * coarser)

    def _inputs(self, result: Num, earlier: Sequence[Verdict]) -> list[list[Verdict]]:
        """The tries at each earlier value that goes into the result."""

        def tries_at(number: Num) -> list[Verdict]:
            # An id comes round again with the next example, so the true value must agree too.
            same = (one for one in earlier if one.result.id == number.id)
            return [one for one in same if math.isclose(one.result.value, number.value)]

        return list(map(tries_at, self.by_hand.inputs(result, tries_at))) if earlier else []

    def _versions(self, result: Num, earlier: Sequence[Verdict]) -> Iterable[Sequence[Verdict]]:
        """What the student may have worked from: one try at each input, the latest first."""
        inputs = self._inputs(result, [one for one in earlier if one.value is not None])
        distinct = ({one.value: one for one in reversed(tries)}.values() for tries in inputs)
        return islice(product(*distinct), _MOST_VERSIONS)

    def _follows(self, result: Num, answer: Written, used: Sequence[Verdict]) -> bool:
        own = {one.result.id: (one.result.value, one.value) for one in used if one.value is not None}
        if not own:
            return False
        values = self.by_hand.values_from(own, result)
        exact = next(values, math.nan)
        unit = self.unit(result)
        return _agrees(answer, exact, [exact], unit) or _agrees(answer, exact, values, unit)

    def _matches(self, result: Num, answer: Written, slip: Slip) -> bool:
        """Two significant digits are enough to tell a slip by."""
        unit = self.unit(result)
        nearest = min(max(answer.value, slip.least), slip.most)
        needed = max(unit, second_digit(slip.value)) if answer.value else unit
        return _agrees(answer, slip.value, [nearest], needed)


def _plausible(value: float, exact: float, needed: float) -> bool:
    """Whether it has the exact value's sign and size."""
    if not value:
        return abs(exact) < needed
    if not exact:  # which has no sign, and which rounding may miss by a little
        return abs(value) < _DRIFT * THREE_DECIMALS
    return 1 / _DRIFT < value / exact < _DRIFT


def _agrees(answer: Written, exact: float, fair: Iterable[float], needed: float) -> bool:
    """With one of the `fair` values, in every digit that was typed, and down to the unit `needed`."""
    if not _plausible(answer.value, exact, needed):
        return False
    tolerance = 0.5 * min(answer.unit, needed) + 1e-12 * max(abs(answer.value), abs(exact))
    return any(abs(answer.value - reached) <= tolerance for reached in fair)
