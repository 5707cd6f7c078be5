"""Plays a step's motion on the stage. The picture under it is drawn once, and copied for each frame."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from nnviz.controls.painting import Painting
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.drawing import motion

_FRAME = 16  # milliseconds


class Animator(QObject):
    """A motion begins when a step is taken, after any glide, or revealed. Any other change ends it."""

    def __init__(self, stage: QWidget, painting: Painting) -> None:
        super().__init__(stage)
        self._stage, self._painting = stage, painting
        self._timer = QTimer(self, interval=_FRAME, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._shown: tuple[Settings, int, bool] | None = None  # and its step, and whether that was a question
        self._began = 0.0
        self._still: tuple[QPixmap, motion.Motion] | None = None

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def follow(self, frame: Frame[Settings], wanted: bool) -> None:
        settings, step, asking = shown = frame.settings, int(frame.position), self._painting.asking
        before, self._shown = self._shown, shown
        if not wanted or shown != before:
            self.stop()
        stepped = before is not None and before[:2] == (settings, step - 1)
        revealed = before == (settings, step, True) and not asking
        if wanted and (stepped or revealed):
            self._began = time.perf_counter() - revealed * motion.HALFWAY * motion.SECONDS
            self._timer.start()

    def stop(self) -> None:
        if self.running:
            self._timer.stop()
            self._stage.update()

    def outdate(self) -> None:
        """The picture has changed."""
        self._still = None

    def paint(self, painter: QPainter, scale: float, draw: Callable[[QPainter], object]) -> None:
        """`draw` paints the picture, in pixels."""
        if not self.running:
            draw(painter)
            return
        size = self._stage.size() * (ratio := self._stage.devicePixelRatio())
        if self._still is None or self._still[0].size() != size:
            picture = QPixmap(size)
            picture.setDevicePixelRatio(ratio)
            with QPainter(picture) as still:
                draw(still)
                self._still = picture, self._painting.motion()
        picture, moving = self._still
        painter.drawPixmap(0, 0, picture)
        painter.scale(scale, scale)
        moving.draw(painter, self._time())

    def _time(self) -> float:
        return (time.perf_counter() - self._began) / motion.SECONDS

    def _tick(self) -> None:
        if self._time() >= 1 or (self._still and not self._still[1].moves):
            self.stop()
        else:
            QWidget.update(self._stage)  # the stage's own would outdate the picture
