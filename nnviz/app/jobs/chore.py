"""Work that nobody waits for, such as a thumbnail, done in slices between the window's events."""

import math
import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

Slices = Iterator[int | None]  # each may ask for a pause, in milliseconds


class Chore(QObject):
    def __init__(self, parent: QObject, seconds: float = 0.008) -> None:
        """It works for about `seconds` at a time."""
        super().__init__(parent)
        self._slices: Slices = iter(())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self._work(seconds))

    @property
    def waiting(self) -> bool:
        return self._timer.isActive()

    def start(self, slices: Slices, delay: int = 0) -> None:
        """Drops what it was doing."""
        self._slices = slices
        self._timer.start(delay)

    def stop(self) -> None:
        self._slices = iter(())
        self._timer.stop()

    def finish(self) -> None:
        self._timer.stop()
        self._work(math.inf)

    def _work(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        for pause in self._slices:
            if pause or time.perf_counter() >= deadline:
                self._timer.start(pause or 0)
                return
