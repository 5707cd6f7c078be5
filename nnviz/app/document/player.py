"""Moves a scene along, in slices short enough for the window to stay alive. It uses no threads."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nnviz.app.document.store import Store
from nnviz.app.jobs.chore import Chore, Slices
from nnviz.core.frame import MOST_STEPS
from nnviz.core.mode import Speed

_FRAME = 0.037  # seconds for a slice of work and the paint after it: 25 frames a second, as slices overrun
_PAINTING = 0.21 * _FRAME  # top speed shows the whole window while its paints take less than this on average
_WHOLE = 0.25  # and otherwise after so many seconds
_BRIEF_WORK, _LEAST_WORK, _MOST_WORK = 0.003, 0.008, 0.05
_NEXT_MOVE = 16  # milliseconds after a move's slice, so that the hand's next move goes before more work
_REST = 150  # milliseconds without a move, after which a drag is taken to have paused
_UNHURRIED = 700  # milliseconds between steps
_GLIDE = Speed("", 16, 1 / 24)


@dataclass(frozen=True)
class _Activity:
    """All that the player is doing. A jump is one leg; playing or gliding is a leg for each stride."""

    pace: Speed | None = None  # while it plays or glides
    stop: float = 0  # and where that ends
    goal: float = 0  # of the present leg
    slices: Iterator[None] | None = None  # the leg's work, until it is done
    asked_for: bool = False  # by the user, so that what it trains is new work to save
    began: float = 0  # the time at which the leg began
    rested: float = 0  # the time after its last slice
    reached: float = 0  # and the position
    painting: float = _PAINTING  # the mean of the last few pauses between its slices

    @property
    def destination(self) -> float | None:
        """Of a glide or a jump."""
        if self.pace:
            return self.stop if self.pace is _GLIDE else None
        return self.goal if self.slices else None


class Player(QObject):
    moved = Signal()
    raced = Signal()  # in its place at top speed, when there is time for the view's `live` pictures only

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.animated = True
        self.refuses: Callable[[float], bool] = lambda position: False  # to be taken there by the user
        self._speeds: dict[object, int] = {}  # by panel, and by the speeds that its present mode offers
        self._now = _Activity()
        self._shown_whole = 0.0  # the time of the last `moved` after a slice
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._refining = Chore(self, _FRAME)
        store.replaced.connect(self.arrive)
        store.edited.connect(self._resume)

    @property
    def playing(self) -> bool:
        return self._now.pace is not None and self._now.pace is not _GLIDE

    @property
    def working(self) -> bool:
        """Whether it is still on its way to a position."""
        return self._now.slices is not None

    @property
    def busy(self) -> bool:
        return self.playing or self.working

    @property
    def unhurried(self) -> bool:
        """Whether there is time to show a step's values travelling."""
        pace = self._now.pace
        return self.animated and (pace is None or pace.milliseconds >= _UNHURRIED)

    @property
    def speed(self) -> int:
        return self._speeds.get(self._mode(), self._store.scene.pacing.default_speed)

    def set_speed(self, index: int) -> None:
        self._speeds[self._mode()] = index
        if self.playing:
            self._resume()

    def play(self, until: float | None = None) -> None:
        scene = self._store.scene
        if self.refuses(math.inf):
            return
        if scene.position >= scene.end and scene.pacing.restarts:
            self._store.restart()
        elif scene.position >= scene.end and not scene.pacing.endless:
            self.rewind()
        self._move(self._pace(), until or self._next_end())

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
        self._become(_Activity())
        self._timer.stop()
        self._refining.stop()

    def step(self, direction: int, fine: bool = False) -> None:
        """One step forwards or back. A `fine` one is the smallest that the scene has: a batch."""
        scene = self._store.scene
        if (direction < 0 and not scene.pacing.scrubs) or self.refuses(direction * math.inf):
            return
        if self._now.pace is _GLIDE:
            self.go(self._now.stop)
        fine |= scene.pacing.speeds[self.speed].stride == scene.pacing.fine_stride
        goal = scene.beside(direction * (scene.pacing.fine_stride if fine else 1))
        if scene.pacing.glides and self.animated and goal <= scene.end:
            self._move(_GLIDE, goal)
        else:
            self.go(goal)

    def arrive(self, position: float) -> None:
        """Brings a scene that was just opened to its position, which changes nothing in the lesson."""
        self.go(position, asked_for=False)

    def go(self, position: float, asked_for: bool = True) -> None:
        if asked_for and position != self._store.scene.position and self.refuses(position):
            return
        scrubbing = self.working and not self._now.pace
        self._become(self._leg_to(position, asked_for))
        self._work(_BRIEF_WORK if scrubbing else _LEAST_WORK, wait=_NEXT_MOVE)

    def finish(self) -> None:
        """Does the rest of the present leg at once."""
        self._work(math.inf)
        self._refining.start(self._refine(watched=False))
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

    def _become(self, now: _Activity) -> None:
        self._now = now
        self._store.head_for(now.destination)

    def _leg_to(self, position: float, asked_for: bool = True) -> _Activity:
        scene = self._store.scene
        goal = min(max(position, 0), MOST_STEPS if scene.pacing.endless else scene.end)
        return _Activity(goal=goal, slices=scene.seek(goal), asked_for=asked_for, began=time.perf_counter())

    def _move(self, pace: Speed, stop: float) -> None:
        self._become(_Activity(pace, stop))
        self._tick()

    def _resume(self) -> None:
        """After an edit, which may have restarted the scene or moved its end."""
        scene, now = self._store.scene, self._now
        pace, stop = (self._pace(), self._next_end()) if self.playing else (now.pace, now.stop)
        interrupted = scene.pacing.scrubs and (self.playing or scene.position != now.reached)
        leg = self._leg_to(now.goal if self.working and not interrupted else scene.position, now.asked_for)
        # A stride keeps its start, or a drag would put off the next one for as long as it lasts.
        self._become(replace(leg, pace=pace, stop=stop, began=now.began) if pace else leg)
        self._work(_BRIEF_WORK, wait=_NEXT_MOVE)

    def _tick(self) -> None:
        scene, now = self._store.scene, self._now
        if not now.pace and 1000 * (time.perf_counter() - now.began) < _REST:
            self._work(_BRIEF_WORK)  # the hand may move again, and must not wait
            return
        if now.pace and not self.working:
            if now.stop >= scene.position:
                goal = min(scene.beside(now.pace.stride), now.stop)
            else:
                goal = max(scene.beside(-now.pace.stride), now.stop)
            self._become(replace(self._leg_to(goal), pace=now.pace, stop=now.stop))
        else:
            pause = min(time.perf_counter() - now.rested, _FRAME)
            self._now = replace(now, painting=0.8 * now.painting + 0.2 * pause)
        painting = self._now.painting
        # Work that is waited for, not watched, gets three quarters of the time, however slow a paint is.
        awaited = scene.pacing.awaited or not scene.pacing.scrubs
        least = min(3 * painting, _MOST_WORK) if awaited else _LEAST_WORK
        racing = now.slices is not None and now.pace is not None and now.pace.stride == math.inf
        self._work(max(least, _FRAME - painting), hurried=racing and painting > _PAINTING)

    def _work(self, seconds: float, hurried: bool = False, wait: int = 0) -> None:
        """Does a slice, and plans what follows: another, the next stride, or rest."""
        scene, now = self._store.scene, self._now
        before, deadline = scene.position, time.perf_counter() + seconds
        self.halt()  # for good, if a slice raises
        unfinished = any(time.perf_counter() >= deadline for _slice in now.slices or ())
        now = replace(now, rested=time.perf_counter(), reached=scene.position)
        if now.asked_for and scene.run_type is not None and scene.position > before:
            self._store.mark_shown_changed()
        over = now.goal == now.stop or (now.pace is not _GLIDE and scene.position >= now.stop)
        if unfinished:
            self._become(now)
            self._timer.start(wait)
        elif now.pace and not (over or scene.halted):
            self._become(replace(now, slices=None))
            self._timer.start(max(0, round(now.pace.milliseconds - 1000 * (now.rested - now.began))))
        else:
            self._refining.start(self._refine(self.animated), _REST)
        if hurried and unfinished and now.rested - self._shown_whole < _WHOLE:
            self.raced.emit()
        else:
            self._shown_whole = now.rested
            self.moved.emit()

    def _refine(self, watched: bool) -> Slices:
        for pause in self._store.scene.frame().complete():
            if pause and watched:
                self.moved.emit()
            yield pause if watched else None
        yield from self._store.scene.polish()
        self.moved.emit()
