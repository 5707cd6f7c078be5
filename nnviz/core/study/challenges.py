"""Checks a challenge on the model's own numbers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import msgspec
import numpy as np

from nnviz.core.frame import Frame
from nnviz.core.scene import AnyScene, State
from nnviz.core.settings import Changes, Settings, edited, fields
from nnviz.core.study.tasks import Challenge, Goal
from nnviz.formats.errors import InputError

DATA = "data"  # among the forbidden changes: another table or text
_MOST_NAMES, _MOST_ENTRIES, _DEEPEST, _MOST_PATHS = 100, 12, 4, 400  # of one value, that are listed


class Standing(NamedTuple):
    met: list[bool]  # for each goal
    forbidden: list[str]  # the settings that were changed, though they were to stay
    values: list[Any]  # for each goal, as `measured` gives it

    @property
    def solved(self) -> bool:
        return all(self.met) and not self.forbidden


def standing(challenge: Challenge, start: Settings, frame: Frame[Settings]) -> Standing:
    """How far `frame` has come from the slide's own settings, which are `start`."""
    everything = values_of(frame)
    values = [measured(goal, everything) for goal in challenge.goals]
    met = [is_met(goal, value) for goal, value in zip(challenge.goals, values, strict=True)]
    changed = start.differences(frame.settings)
    with suppress(InputError):  # what only follows from an allowed change is no change of the student's
        changed &= edited(start, allowed(challenge, start, frame.settings)).differences(frame.settings)
    return Standing(met, _forbidden(challenge, start, changed), values)


def standing_of(challenge: Challenge, start: State, scene: AnyScene) -> Standing:
    """Also forbids other data, and a setting that was changed for a part of the training and put back."""
    found = standing(challenge, start.settings, scene.frame())
    on_the_way = _forbidden(challenge, start.settings, scene.edited_since(start))
    data = [] if _has_same_data(scene, start) else [DATA]
    return found._replace(forbidden=sorted({*found.forbidden, *on_the_way}) + data)


def allowed(challenge: Challenge, start: Settings, settings: Settings) -> Changes:
    """Those of the student's changes that the challenge permits."""
    return {name: settings.value_of(name) for name in start.differences(settings) & {*challenge.changes}}


def permits(challenge: Challenge | None, settings: Settings, changes: Changes) -> bool:
    """Whether an edit does only what the challenge allows, or changes the look. Without one, nothing may."""
    forbidden = _forbidden(challenge, settings, set(changes)) if challenge else list(changes)
    rest = {name: value for name, value in changes.items() if name not in forbidden}
    return edited(settings, rest) == edited(settings, changes)


def _forbidden(challenge: Challenge, start: Settings, changed: set[str]) -> list[str]:
    known = fields(type(start))
    return sorted(name for name in changed.difference(challenge.changes) if not known[name].cosmetic)


def _has_same_data(scene: AnyScene, start: State) -> bool:
    """As far as it is in use, since a saved answer holds no more of it."""

    def content(data: object) -> bytes:
        used = None if data is None else scene.shareable(State(scene.settings, data=data))
        return msgspec.msgpack.encode(used, enc_hook=lambda array: np.asarray(array).tobytes())

    try:
        return scene.data is start.data or not scene.opens or content(scene.data) == content(start.data)
    except InputError:  # the slide's data has no such column
        return False


def values_of(frame: Frame[Settings]) -> dict[str, Any]:
    """All that a goal can name."""
    return {**frame.numbers(), "settings": msgspec.to_builtins(frame.settings), "position": frame.position}


def paths_in(values: Mapping[str, Any]) -> list[str]:
    """Those to offer a teacher. Of a long list, they are the list itself, its first entry and its last."""

    def paths(path: str, value: Any, depth: int) -> Iterator[str]:
        keys: Sequence[object] = ()
        if isinstance(value, Mapping):
            keys = [key for key in value if "." not in str(key)][:_MOST_NAMES]
        elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
            keys = range(len(value)) if len(value) <= _MOST_ENTRIES else (0, -1)
        if not isinstance(value, Mapping):
            yield path
        for key in keys if depth < _DEEPEST else ():
            yield from paths(f"{path}.{key}", value[key], depth + 1)

    return [path for key, value in values.items() for path in islice(paths(key, value, 1), _MOST_PATHS)]


def measured(goal: Goal, values: Mapping[str, Any]) -> Any:
    """A word, a number or an array. None if there is no such value, as before training."""
    value: Any = values
    try:
        for key in goal.value.split("."):
            value = value[key] if isinstance(value, Mapping) else value[int(key)]
        if value is None or goal.equals is not None or isinstance(value, bool | np.bool_):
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
    return bool(np.all(in_bounds(goal, value)))


def in_bounds(goal: Goal, value: Any) -> Any:
    """Of a number, or of each entry of an array."""
    least, most = -np.inf if goal.least is None else goal.least, np.inf if goal.most is None else goal.most
    return (value >= least) & (value <= most)
