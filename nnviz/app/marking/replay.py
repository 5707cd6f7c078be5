"""Does a student's work on a challenge again, from the teacher's slide. Free of Qt.

Only settings and positions come from the student's file. Its data, weights and scores are never looked at.
"""

import hashlib
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace as changed

from nnviz.app.jobs.work import Work
from nnviz.core.frame import Lacking
from nnviz.core.runs.edit_log import EditLog
from nnviz.core.runs.scene import RunScene
from nnviz.core.scene import AnyScene, State, edit_scene, open_scene, scene_type_of
from nnviz.core.settings import Settings, edited, fields
from nnviz.core.study.cards import value_text
from nnviz.core.study.challenges import is_met, measured, values_of
from nnviz.core.study.tasks import Challenge, Goal
from nnviz.formats.errors import InputError
from nnviz.i18n import _

MOST_SECONDS = 60  # of the processor's, for one answer
MORE_EPOCHS = 20  # in which a training may still meet the goals, since processors round differently
_SLACK = 1e-9  # of a bound, for the same reason


class Reached(NamedTuple):
    met: tuple[bool, ...]  # for each goal
    values: tuple[str, ...]


class Replayer:
    """Of one challenge. Students who did the same share one replay."""

    def __init__(self, challenge: Challenge, start: State) -> None:
        self._challenge, self._start, self._trained = challenge, start, False
        self._goals = [_with_slack(goal) for goal in challenge.goals]
        self._known: dict[bytes, Reached] = {}

    def reaching(self, answer: State) -> Work[Reached]:
        """Raises `InputError` if the answer cannot be checked."""
        if type(answer.settings) is not type(self._start.settings):
            raise InputError(_("The answer is of another panel."))
        if not self._trained:
            scene = open_scene(self._start)
            yield from (0.0 for _slice in scene.seek(self._start.position))
            self._start, self._trained = scene.state(), True
        done = answer.settings, answer.position, getattr(answer.run, "edits", ())
        key = hashlib.sha256(msgspec.json.encode(done)).digest()
        if key not in self._known:
            deadline = time.process_time() + MOST_SECONDS
            for _slice in self._replaying(answer, key):
                if time.process_time() > deadline:
                    raise InputError(_("Its training is too long to repeat."))
                yield 0
        return self._known[key]

    def _replaying(self, answer: State, key: bytes) -> Iterator[None]:
        scene = open_scene(self._start)
        for position, settings in _history(answer):
            if position is not None:
                yield from scene.seek(position)
            scene = self._edited(scene, settings)
            yield
        yield from scene.seek(answer.position)
        if isinstance(notice := scene.frame().notice(), Lacking):
            raise InputError(notice.text)
        if not all((reached := self._reached(scene)).met):
            yield from scene.polish()
            reached = self._reached(scene)
        # Any state that the allowed changes lead to is a solution, so looking further helps no forger.
        for more in range(1, MORE_EPOCHS + 1) if scene.pacing.endless and answer.position else ():
            if all(reached.met):
                break
            yield from scene.seek(int(answer.position) + more)
            reached = later if all((later := self._reached(scene)).met) else reached
            yield
        self._known[key] = reached

    def _edited(self, scene: AnyScene, wanted: Settings) -> AnyScene:
        """With what the student may change, or may have had from the slide by starting its training again."""
        known, unlike_slide = fields(type(wanted)), wanted.differences(self._start.settings)
        changes = {
            name: wanted.value_of(name)
            for name in wanted.differences(scene.settings)
            if name in self._challenge.changes or known[name].cosmetic or name not in unlike_slide
        }
        return edit_scene(scene, edited(scene.settings, changes), scene.data) if changes else scene

    def _reached(self, scene: AnyScene) -> Reached:
        everything = values_of(scene.frame())
        values = [measured(goal, everything) for goal in self._goals]
        met = map(is_met, self._goals, values)
        pairs = zip(self._challenge.goals, values, strict=True)
        return Reached(tuple(met), tuple(value_text(*pair, scene.settings_type) for pair in pairs))


def _history(state: State) -> Iterator[tuple[float | None, Settings]]:
    """The settings that were put in force, each with its epoch if there is a log of them."""
    kind, edits = scene_type_of(state.settings), getattr(state.run, "edits", ())
    if not (edits and issubclass(kind, RunScene)):
        yield None, state.settings
        return
    log = EditLog[Settings, Any](state.settings, edits, kind.continuing, lambda settings: ())
    for entry, position in enumerate(log.positions):
        if position <= state.position:
            yield position, log.settings(entry)


def _with_slack(goal: Goal) -> Goal:
    def moved(bound: float | None, sign: int) -> float | None:
        return None if bound is None else bound + sign * _SLACK * (abs(bound) or 1e-3)

    return changed(goal, least=moved(goal.least, -1), most=moved(goal.most, 1))
