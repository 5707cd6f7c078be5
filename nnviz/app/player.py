"""Moves a scene along, in slices short enough for the window to stay alive. It uses no threads."""

import math
import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nnviz.app.store import Store
from nnviz.scenes.base import MOST_STEPS, Speed

_FRAME = 0.042  # seconds for a slice of work and the paint after it: above 20 frames a second
_LEAST_WORK, _MOST_WORK = 0.008, 0.05
_REST = 150  # milliseconds
_GLIDE = Speed("", 16, 1 / 24)


class Player(QObject):
    moved = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.animated = True
        self.playing = False
        self._speeds: dict[object, int] = {}  # by panel, and by the speeds that its present mode offers
        self._job: Iterator[None] | None = None
        self._goal = 0.0  # of the job
        self._stop = 0.0  # where playing or gliding ends
        self._pace: Speed | None = None  # while playing or gliding
        self._started = self._rested = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._polishing: Iterator[None] | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._polish)
        self._position = 0.0  # after the last slice
        self._training = False  # at the user's request, so that there is something new to save
        store.replaced.connect(self.arrive)
        store.edited.connect(self._resume)

    @property
    def working(self) -> bool:
        """Whether it is still on its way to a position."""
        return self._job is not None

    @property
    def speed(self) -> int:
        return self._speeds.get(self._mode(), self._store.scene.default_speed)

    @property
    def destination(self) -> float:
        """Where a glide or a jump will end, or else the position."""
        return self._store.scene.position if self._store.bound_for is None else self._store.bound_for

    def _chosen_pace(self) -> Speed:
        """With motion off, a scene that glides jumps a whole step at a time instead."""
        scene = self._store.scene
        pace = scene.speeds[self.speed]
        return (
            Speed("", round(pace.milliseconds / pace.stride))
            if scene.glides and not self.animated and pace.stride < 1
            else pace
        )

    def _mode(self) -> object:
        return self._store.panel, len(self._store.scene.speeds)

    def set_speed(self, index: int) -> None:
        self._speeds[self._mode()] = index
        if self.playing:
            self._resume()

    def play(self, until: float | None = None) -> None:
        scene = self._store.scene
        if scene.position >= scene.end and not scene.endless:
            self.rewind()
        self.playing, self._pace, self._stop = True, self._chosen_pace(), until or self._next_end()
        self._job = None
        self._tick()

    def pause(self) -> None:
        self.go(self._store.scene.position)

    def rewind(self) -> None:
        if not self._store.scene.scrubs:
            self._store.restart()
        self.go(0)

    def halt(self) -> None:
        """Stops without asking anything more of the scene."""
        self.playing, self._pace, self._job, self._store.bound_for = False, None, None, None
        self._timer.stop()
        self._rest.stop()

    def toggle(self) -> None:
        if self.playing or self.working:
            self.pause()
        else:
            self.play()

    def step(self, direction: int, fine: bool = False) -> None:
        """One step forwards or back. A `fine` one is the smallest that the scene has: a batch."""
        scene = self._store.scene
        if direction < 0 and not scene.scrubs:
            return
        if self._pace is _GLIDE:
            self.go(self._stop)
        fine |= scene.speeds[self.speed].stride == scene.fine_stride
        goal = scene.beside(direction * (scene.fine_stride if fine else 1))
        if scene.glides and self.animated and goal <= scene.end:
            self.playing, self._pace, self._stop, self._job = False, _GLIDE, goal, None
            self._tick()
        else:
            self.go(goal)

    def arrive(self, position: float) -> None:
        """Brings a scene that was just opened to its position, which changes nothing in the lesson."""
        self.go(position, training=False)

    def go(self, position: float, training: bool = True) -> None:
        self.playing, self._pace, self._training = False, None, training
        self._begin(position)
        self._work(_LEAST_WORK)

    def finish(self) -> None:
        """Does the rest of the present job at once."""
        self._work(math.inf)
        self._polish(math.inf)

    def _resume(self) -> None:
        """After an edit, which may have restarted the scene or moved its end."""
        if self.playing:
            self._pace, self._stop = self._chosen_pace(), self._next_end()
        scene, started = self._store.scene, self._started
        goes_on = self.working and not (scene.scrubs and (self.playing or scene.position != self._position))
        self._begin(self._goal if goes_on else scene.position)
        self._started = started  # or a drag would put off the next stride for as long as it lasts
        self._work(_LEAST_WORK)

    def _next_end(self) -> float:
        """Past its end, an endless scene plays on for as long again."""
        scene = self._store.scene
        return min(scene.beside(scene.end), MOST_STEPS) if scene.endless and scene.end else scene.end

    def _begin(self, goal: float) -> None:
        scene = self._store.scene
        self._goal = min(max(goal, 0), MOST_STEPS if scene.endless else scene.end)
        self._job, self._started = scene.seek(self._goal), time.perf_counter()

    def _tick(self) -> None:
        scene, painting = self._store.scene, time.perf_counter() - self._rested
        if self._job is None and self._pace:
            forwards = self._stop >= scene.position
            goal = scene.beside(self._pace.stride if forwards else -self._pace.stride)
            self._begin(min(goal, self._stop) if forwards else max(goal, self._stop))
            self._training = True
            painting = 0.3 * _FRAME
        # Work that cannot be scrubbed is waited for, not watched, so it gets three quarters of the time.
        least = _LEAST_WORK if scene.scrubs else min(3 * painting, _MOST_WORK)
        self._work(max(least, _FRAME - painting))

    def _work(self, seconds: float) -> None:
        self._timer.stop()
        self._rest.stop()
        self._polishing = None
        scene, job, self._job, deadline = self._store.scene, self._job, None, time.perf_counter() + seconds
        before = scene.position
        for _slice in job or ():
            if time.perf_counter() >= deadline:
                self._job = job
                break
        self._rested, self._position = time.perf_counter(), scene.position
        if self._training and scene.run_type is not None and scene.position > before:
            self._store.touch()
        if self._job is not None:
            self._timer.start(0)
        elif (
            self._pace
            and not scene.halted
            and self._goal != self._stop
            and not (self.playing and scene.position >= self._stop)
        ):
            self._timer.start(
                max(0, int(self._pace.milliseconds - 1000 * (self._rested - self._started) + 0.5))
            )
        else:
            self.playing, self._pace = False, None
            self._rest.start(_REST)
        jumping = self._goal if self.working and not self.playing else None
        self._store.bound_for = self._stop if self._pace is _GLIDE else jumping
        self.moved.emit()

    def _polish(self, seconds: float = _FRAME) -> None:
        """At rest, lets the scene refine its picture. It starts only once a drag has paused."""
        self._rest.stop()
        self._polishing = self._polishing or self._store.scene.polish()
        deadline = time.perf_counter() + seconds
        for _slice in self._polishing:
            if time.perf_counter() >= deadline:
                self._rest.start(0)
                return
        self._polishing = None
        self.moved.emit()
