"""Checks a challenge on the model's own numbers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np

from nnviz.core.frame import Frame
from nnviz.core.settings import Settings, fields
from nnviz.core.study.tasks import Challenge, Goal


class Standing(NamedTuple):
    met: list[bool]  # for each goal
    forbidden: list[str]  # the settings that were changed, though they were to stay

    @property
    def solved(self) -> bool:
        return all(self.met) and not self.forbidden


def standing(challenge: Challenge, start: Settings, frame: Frame[Settings]) -> Standing:
    """How far `frame` has come from the slide's own settings, which are `start`."""
    values, known = values_of(frame), fields(type(start))
    changed = start.differences(frame.settings).difference(challenge.changes)
    forbidden = sorted(name for name in changed if not known[name].cosmetic)
    return Standing([is_met(goal, measured(goal, values)) for goal in challenge.goals], forbidden)


def values_of(frame: Frame[Settings]) -> dict[str, Any]:
    """All that a goal can name."""
    return {**frame.numbers(), "settings": msgspec.to_builtins(frame.settings), "position": frame.position}


def measured(goal: Goal, values: Mapping[str, Any]) -> Any:
    """A word, a number or an array. None if there is no such value, as before training."""
    value: Any = values
    try:
        for key in goal.value.split("."):
            value = value[key] if isinstance(value, Mapping) else value[int(key)]
        if value is None or goal.equals is not None:
            return value
        if goal.of == "count":
            return len(value)
        entries = np.asarray(list(value.values()) if isinstance(value, Mapping) else value, float)
    except (LookupError, TypeError, ValueError):
        return None
    if goal.of == "sum":
        return entries.sum()
    if not entries.size:
        return None
    return entries.mean() if goal.of == "mean" else entries


def is_met(goal: Goal, value: Any) -> bool:
    if value is None:
        return False
    if goal.equals is not None:
        return isinstance(value, str) and value == goal.equals
    least, most = -np.inf if goal.least is None else goal.least, np.inf if goal.most is None else goal.most
    return bool(np.all((value >= least) & (value <= most)))
