"""What a student is told after a wrong answer: the slip or else a hint, and then the worked step."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from nnviz.core.arithmetic import Operation, Term, work_out
from nnviz.core.formula import Num
from nnviz.core.study.questions import Judge, Verdict
from nnviz.core.study.slips import SHIFTS, WRONG_POINT, WRONG_SIGN, is_slope
from nnviz.core.study.tasks import Question
from nnviz.core.study.terms import is_a, unsigned, within, written
from nnviz.core.study.typed import read_value
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _

_LONGEST = 110  # characters of a worked step, beyond which its first stages are left out
_RULES = {  # for a formula of one operation
    "+": N_("Add the terms one at a time, each with its sign."),
    "−": N_("Subtract {1} from {0}. If {1} is the larger, the result is negative."),
    "×": N_("Multiply the digits. Then place the decimal point, and last find the sign."),
    "/": N_("Divide {0} by {1}."),
    "^": N_("Raise {0} to the power {1}. You may type a power with ^, as in e^-1.5."),
    "ln": N_("ln is the natural logarithm, which is negative below 1. You may type it, as in ln(2)."),
    "H": N_("H gives 1 if its input is 0 or more, and otherwise 0."),
    "max": N_("max gives the larger of its two numbers."),
}


class Advice(NamedTuple):
    text: str
    gives_away: bool = False  # the result is in it


def advice(judge: Judge, tries: Sequence[Sequence[Verdict]], place: int, keys: bool = True) -> Advice:
    """On one wrong value of the last of these tries. Without `keys`, no step is ever worked."""
    verdict = tries[-1][place]
    result = verdict.result
    unknown = [other.result for other in tries[-1] if not other.right and other is not verdict]
    if verdict.slip:
        return Advice(verdict.slip.sentence)
    if verdict.outcome == "follows":
        return Advice(_("That follows rightly from a wrong value before it. Correct that one first."))
    carried = {one[place].value for one in tries if one[place].outcome == "follows"}
    if verdict.value in carried:
        return Advice(_("That still follows from the value that you have corrected. Work it out again."))
    misses = {one[place].value for one in tries if one[place].outcome == "wrong" and not one[place].slip}
    if keys and len(misses - carried) > 1:
        return Advice(_("Here is the working: {steps}").format(steps=worked(judge, result)), True)
    return Advice(_("Not yet. {hint}").format(hint=hint(judge, result, unknown)))


def slip_in(question: Question, typed: str) -> str:
    """Of a wrong number, or nothing. A teacher's question has no formula, so few slips can be told."""
    if question.choices or not (key := question.answer):
        return ""
    try:
        value = read_value(typed).value
    except InputError:
        return ""
    margin = min(question.tolerance, 0.02 * abs(key)) + 1e-9 * abs(key)  # a wide one would match a guess
    slips = ((-1.0, WRONG_SIGN), *((factor, WRONG_POINT) for factor in SHIFTS))
    return next((_(slip) for factor, slip in slips if abs(value * factor - key) <= margin), "")


def hint(judge: Judge, result: Num, unknown: Collection[Num] = ()) -> str:
    """How to begin. It tells neither the result, nor anything of the step's `unknown` other results."""
    term, name = judge.by_hand.term(result), judge.by_hand.name
    waiting = {number.id for number in unknown}
    if needed := next((part for part in within(term) if isinstance(part, Num) and part.id in waiting), None):
        return _("It depends on {0}, so work that out first.").format(name(needed))
    first = [part for part in within(term) if isinstance(part, Operation) and _is_next(part)]
    if not first and is_slope(result):
        return _("The slope says how steeply the activation rises at this z. Where it is flat, that is 0.")
    if not first:
        return _("There is nothing to calculate. Read it from the picture.")
    secrets = {judge.text(result, abs(other.value)) for other in (result, *unknown)}
    for part in first:
        value = float(work_out(part))
        if part is not unsigned(term) and judge.text(result, abs(value)) not in secrets:
            step = f"{written(part, name)} = {_short(Num(value), max(judge.by_hand.frame.decimals, 3))}"
            return _("Take one operation at a time. To begin with, {0}.").format(step)
    operation, parts = first[0]
    if operation == "+" and len(parts) == 2 and is_a(parts[1], "negative"):
        operation, parts = "−", (parts[0], unsigned(parts[1]))
    rule = _RULES.get(operation, N_("Put the numbers into {whole}. You may type the calculation itself."))
    return _(rule).format(*(written(part, name) for part in parts), whole=written(term, name))


def worked(judge: Judge, result: Num) -> str:
    """From the formula in numbers to the result, with one round of operations at each stage."""
    term, decimals = judge.by_hand.term(result), judge.by_hand.frame.decimals
    stages = []
    while isinstance(_bare(term), Operation):
        stages.append(written(term, lambda number: _short(number, decimals)))
        term = _reduced(term, max(decimals, 3))
    stages = [stage for stage, _same in groupby([*stages, result.text(decimals)])]
    while len(stages) > 2 and len(" = ".join(stages)) > _LONGEST:
        del stages[0]
    return " = ".join([judge.label(result)] * bool(result.symbol) + stages)


def _short(number: Num, decimals: int) -> str:
    """Without the zeros at its end."""
    rounded = round(number.value, decimals if number.decimals is None else number.decimals)
    tiny = number.value and not rounded  # it gets a power of ten
    return (number if number.given or tiny else replace(number, value=rounded, given=True)).text(decimals)


def _is_next(term: Operation) -> bool:
    """Whether it can be worked out at once. A minus sign is no operation of its own."""
    return term.name != "negative" and not any(isinstance(_bare(part), Operation) for part in term.parts)


def _bare(term: Term) -> Term:
    return _bare(unsigned(term)) if is_a(term, "negative") else term


def _reduced(term: Term, decimals: int) -> Term:
    if not isinstance(term, Operation):
        return term
    if _is_next(term):
        return Num(float(work_out(term)), decimals=decimals)
    return Operation(term.name, tuple(_reduced(part, decimals) for part in term.parts))
