"""A question or a challenge in words, as it stands. The window, the stage and the PDFs show these cards."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np

from nnviz import i18n
from nnviz.core.settings import Settings
from nnviz.core.study.challenges import Standing, in_bounds, is_met
from nnviz.core.study.tasks import Challenge, Goal, Question
from nnviz.core.study.value_names import setting_name, word_name
from nnviz.i18n import _

Mark = Literal["", "chosen", "right", "wrong", "passed"]  # a choice is passed over once the key shows
_MOST_LISTED = 4  # entries of a value


class Entry(NamedTuple):
    """A choice or a goal."""

    text: str
    badge: str = ""  # the key that picks it
    mark: Mark = ""
    value: str = ""  # a goal's, at present


class TaskCard(NamedTuple):
    kicker: str
    text: str
    entries: tuple[Entry, ...]
    outcome: str = ""  # room is kept for it, so that nothing moves when it shows
    settled: bool = False  # the outcome shows


def question_card(question: Question, typed: str = "", judged: bool = False, key: bool = False) -> TaskCard:
    """With the answer that was `typed`, if any, which may be `judged`, and perhaps with the `key`."""
    chosen, key = question.place_of(typed), key and question.has_key

    def mark(place: int, right: bool) -> Mark:
        if place == chosen:
            return "chosen" if not (judged or key) else "right" if right else "wrong"
        return "" if not key else "right" if right else "passed"

    entries = (Entry(one.text, str(i + 1), mark(i, one.right)) for i, one in enumerate(question.choices))
    return TaskCard(_("Question"), question.text, tuple(entries), explained_key(question), key)


def explained_key(question: Question) -> str:
    """Why the right choice is right, or the number and its reason."""
    if question.choices or question.answer is None:
        return "\n\n".join(choice.reason for choice in question.choices if choice.right and choice.reason)
    margin = f" ± {i18n.typed(question.tolerance)}" if question.tolerance else ""
    answer = _("The answer is {number}.").format(
        number=i18n.typed(question.answer).replace("-", "−") + margin
    )
    return f"**{answer}**\n\n{question.reason}".strip()


def challenge_card(challenge: Challenge, standing: Standing | None, kind: type[Settings]) -> TaskCard:
    """Without a `standing`, the goals have no values."""
    entries = [Entry(goal.text) for goal in challenge.goals]
    if standing is None:
        return TaskCard(_("Challenge"), challenge.text, tuple(entries))
    for place, (goal, met, value) in enumerate(
        zip(challenge.goals, standing.met, standing.values, strict=True)
    ):
        entries[place] = Entry(goal.text, "", "right" if met else "", value_text(goal, value, kind))
    outcome = complaint(kind, standing.forbidden) if standing.forbidden else f"**{_('Solved!')}**"
    settled = standing.solved or bool(standing.forbidden)
    return TaskCard(_("Challenge"), challenge.text, tuple(entries), outcome, settled)


def complaint(kind: type[Settings], forbidden: Iterable[str]) -> str:
    names = dict.fromkeys(filter(None, (setting_name(kind, name) for name in forbidden))) or [_("Example")]
    listed = ", ".join(f"“{name}”" for name in names)
    return _("This challenge does not let you change {settings}.").format(settings=listed)


def value_text(goal: Goal, value: Any, kind: type[Settings] | None = None) -> str:
    """What `measured` gave. It is a percentage if the goal's own words have one.

    With the `kind` of its settings, it is for a student, who is shown none of a panel's codes.
    """
    if value is None or (goal.equals is not None and not isinstance(value, str)):
        return "–"
    if isinstance(value, str):
        if (word := word_name(kind, goal.value, value) if kind else value) is not None:
            return word[:24]
        value = is_met(goal, value)
    if isinstance(value, bool | np.bool_):
        return _("yes") if value else _("no")
    entries = np.ravel(value)
    if len(entries) > _MOST_LISTED:
        within = int(np.count_nonzero(in_bounds(goal, entries)))
        return _("{count} of {total}").format(count=i18n.integer(within), total=i18n.integer(len(entries)))
    return i18n.separator().join(_number_text(goal, float(one), len(entries) > 1) for one in entries)


def _number_text(goal: Goal, value: float, brief: bool) -> str:
    """With as many digits as it takes not to seem on the wrong side of a bound."""
    if not np.isfinite(value):
        return "–"
    places = next((n for n in range(3 - brief, 9) if is_met(goal, round(value, n)) == is_met(goal, value)), 9)
    if "%" in goal.text and all(abs(bound or 0) <= 1 for bound in (goal.least, goal.most)):
        return i18n.percent(value, places - 2)
    return i18n.number(round(value, places), 0 if value.is_integer() else places)
