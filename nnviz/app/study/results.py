"""How each thing that a lesson asks has gone, in the terms that a student is shown. Free of Qt."""

from collections.abc import Sequence
from enum import Enum

from nnviz.app.document.judging import Outcome, Verdict, outcomes
from nnviz.app.document.lesson import Answer, Slide
from nnviz.i18n import N_


class Result(Enum):
    """Each has a sign as well as its words, so that colour is never needed."""

    FIRST = "✓", N_("Right at the first try")
    LATER = "↺", N_("Right later")
    ANSWERED = "•", N_("Answered")  # and nothing says what is right
    WRONG = "✗", N_("Not right")
    SHOWN = "!", N_("Shown")
    SKIPPED = "–", N_("Skipped")

    def __init__(self, sign: str, words: str) -> None:
        self.sign, self.words = sign, words


def result_of(outcome: Outcome) -> Result:
    answer = outcome.answer
    if answer is None:
        return Result.SKIPPED
    if outcome.earned:
        return Result.FIRST if answer.tries <= 1 else Result.LATER
    if outcome.verdict is Verdict.NO_KEY:
        return Result.ANSWERED
    if answer.shown and not (outcome.item.kind == "question" and outcome.verdict is Verdict.WRONG):
        return Result.SHOWN
    return Result.WRONG if outcome.verdict is Verdict.WRONG else Result.SKIPPED


def awaits_answer(slide: Slide, answers: Sequence[Answer]) -> bool:
    """Whether it has a question that is neither done nor given up."""
    asked = outcomes([slide], answers) if slide.question else ()
    unseen = (one for one in asked if one.item.kind == "question" and not (one.answer and one.answer.shown))
    return any(result_of(one) in (Result.WRONG, Result.SKIPPED) for one in unseen)
