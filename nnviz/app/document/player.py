"""Moves a scene along, in slices short enough for the window to stay alive. It uses no threads."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nnviz.app.document.chore import Chore
from nnviz.app.document.store import Store
from nnviz.core.frame import MOST_STEPS
from nnviz.core.mode import Speed

_FRAME = 0.036  # seconds for a slice of work and the paint after it: about 25 frames a second
_BRIEF_WORK, _LEAST_WORK, _MOST_WORK = 0.003, 0.008, 0.05
_REST = 150  # milliseconds without a move, after which a drag is taken to have paused
_GLIDE = Speed("", 16, 1 / 24)


class _Motion(NamedTuple):
    """Playing, or the glide of one step: one leg after another, a stride long, until it stops."""

    pace: Speed
    stop: float


@dataclass
class _Leg:
    """The way to one position: a jump, or one stride of a motion."""

    goal: float = 0
    slices: Iterator[None] | None = None  # until it is there
    asked_for: bool = False  # by the user, so that what it trains is new work to save
    began: float = field(default_factory=time.perf_counter)
    rested: float = 0  # the time after its last slice
    reached: float = 0  # and the position


class Player(QObject):
    moved = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.animated = True
        self._speeds: dict[object, int] = {}  # by panel, and by the speeds that its present mode offers
        self._motion: _Motion | None = None
        self._leg = _Leg()
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._refining = Chore(self, _FRAME)
        store.replaced.connect(self.arrive)
        store.edited.connect(self._resume)

    @property
    def playing(self) -> bool:
        return self._motion is not None and self._motion.pace is not _GLIDE

    @property
    def working(self) -> bool:
        """Whether it is still on its way to a position."""
        return self._leg.slices is not None

    @property
    def busy(self) -> bool:
        return self.playing or self.working

    @property
    def speed(self) -> int:
        return self._speeds.get(self._mode(), self._store.scene.pacing.default_speed)

    @property
    def destination(self) -> float:
        """Where a glide or a jump will end, or else the position."""
        return self._store.scene.position if self._store.bound_for is None else self._store.bound_for

    def set_speed(self, index: int) -> None:
        self._speeds[self._mode()] = index
        if self.playing:
            self._resume()

    def play(self, until: float | None = None) -> None:
        scene = self._store.scene
        if scene.position >= scene.end and not scene.pacing.endless:
            self.rewind()
        self._move(_Motion(self._pace(), until or self._next_end()))

    def pause(self) -> None:
        self.go(self._store.scene.position)

    def toggle(self) -> None:
        if self.busy:
            self.pause()
        else:
            self.play()

    def rewind(self) -> None:
        if not self._store.scene.pacing.scrubs:
            self._store.restart()
        self.go(0)

    def halt(self) -> None:
        """Stops without asking anything more of the scene."""
        self._motion, self._leg, self._store.bound_for = None, _Leg(), None
        self._timer.stop()
        self._refining.stop()

    def step(self, direction: int, fine: bool = False) -> None:
        """One step forwards or back. A `fine` one is the smallest that the scene has: a batch."""
        scene = self._store.scene
        if direction < 0 and not scene.pacing.scrubs:
            return
        if self._motion and not self.playing:
            self.go(self._motion.stop)
        fine |= scene.pacing.speeds[self.speed].stride == scene.pacing.fine_stride
        goal = scene.beside(direction * (scene.pacing.fine_stride if fine else 1))
        if scene.pacing.glides and self.animated and goal <= scene.end:
            self._move(_Motion(_GLIDE, goal))
        else:
            self.go(goal)

    def arrive(self, position: float) -> None:
        """Brings a scene that was just opened to its position, which changes nothing in the lesson."""
        self.go(position, asked_for=False)

    def go(self, position: float, asked_for: bool = True) -> None:
        scrubbing = self.working and not self._motion
        self._motion, self._leg = None, self._leg_to(position, asked_for)
        self._work(_BRIEF_WORK if scrubbing else _LEAST_WORK)

    def finish(self) -> None:
        """Does the rest of the present leg at once."""
        self._work(math.inf)
        self._refining.start(self._refine())
        self._refining.finish()

    def _mode(self) -> object:
        return self._store.panel, len(self._store.scene.pacing.speeds)

    def _pace(self) -> Speed:
        """With motion off, a scene that glides jumps a whole step at a time instead."""
        scene = self._store.scene
        pace = scene.pacing.speeds[self.speed]
        if scene.pacing.glides and not self.animated and pace.stride < 1:
            return Speed("", round(pace.milliseconds / pace.stride))
        return pace

    def _next_end(self) -> float:
        """Past its end, an endless scene plays on for as long again."""
        scene = self._store.scene
        return min(scene.beside(scene.end), MOST_STEPS) if scene.pacing.endless and scene.end else scene.end

    def _leg_to(self, position: float, asked_for: bool = True) -> _Leg:
        scene = self._store.scene
        goal = min(max(position, 0), MOST_STEPS if scene.pacing.endless else scene.end)
        return _Leg(goal, scene.seek(goal), asked_for)

    def _move(self, motion: _Motion) -> None:
        self._motion, self._leg = motion, _Leg()
        self._tick()

    def _resume(self) -> None:
        """After an edit, which may have restarted the scene or moved its end."""
        if self.playing:
            self._motion = _Motion(self._pace(), self._next_end())
        scene, leg = self._store.scene, self._leg
        goes_on = self.working and not (
            scene.pacing.scrubs and (self.playing or scene.position != leg.reached)
        )
        self._leg = self._leg_to(leg.goal if goes_on else scene.position, leg.asked_for)
        if self._motion:
            self._leg.began = leg.began  # or a drag would put off the next stride for as long as it lasts
        self._work(_BRIEF_WORK)

    def _tick(self) -> None:
        scene, painting = self._store.scene, time.perf_counter() - self._leg.rested
        if not self._motion and 1000 * (time.perf_counter() - self._leg.began) < _REST:
            self._work(_BRIEF_WORK)  # the hand may move again, and must not wait
            return
        if self._motion and not self.working:
            (pace, stop), painting = self._motion, 0.3 * _FRAME
            if stop >= scene.position:
                self._leg = self._leg_to(min(scene.beside(pace.stride), stop))
            else:
                self._leg = self._leg_to(max(scene.beside(-pace.stride), stop))
        # Work that cannot be scrubbed is waited for, not watched, so it gets three quarters of the time.
        least = _LEAST_WORK if scene.pacing.scrubs else min(3 * painting, _MOST_WORK)
        self._work(max(least, _FRAME - painting))

    def _work(self, seconds: float) -> None:
        self._timer.stop()
        self._refining.stop()
        scene, leg = self._store.scene, self._leg
        before, deadline = scene.position, time.perf_counter() + seconds
        slices, leg.slices = leg.slices, None  # for good, if a slice raises
        if any(time.perf_counter() >= deadline for _slice in slices or ()):
            leg.slices = slices
        leg.rested, leg.reached = time.perf_counter(), scene.position
        if leg.asked_for and scene.run_type is not None and scene.position > before:
            self._store.touch()
        self._plan()
        self.moved.emit()

    def _plan(self) -> None:
        """What follows a slice: another, the next stride, or rest."""
        scene, leg, motion = self._store.scene, self._leg, self._motion
        over = not motion or leg.goal == motion.stop or (self.playing and scene.position >= motion.stop)
        if self.working:
            self._timer.start(0)
        elif motion and not (over or scene.halted):
            self._timer.start(max(0, round(motion.pace.milliseconds - 1000 * (leg.rested - leg.began))))
        else:
            self._motion = None
            self._refining.start(self._refine(), _REST)
        if self._motion:
            self._store.bound_for = None if self.playing else self._motion.stop
        else:
            self._store.bound_for = leg.goal if self.working else None

    def _refine(self) -> Iterator[None]:
        yield from self._store.scene.polish()
        self.moved.emit()
