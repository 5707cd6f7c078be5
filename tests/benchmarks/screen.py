"""A real 1920x1080 window to time. `make bench` runs under Xvfb; elsewhere it needs a display."""

import statistics
import time
from contextlib import contextmanager
from itertools import pairwise

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.app import application, sources
from nnviz.app.preferences import Preferences
from nnviz.app.shell.window import Window
from nnviz.app.warming import warming_up
from tests.benchmarks.harness import Row
from tests.support import LEFT, NO_KEYS, place

FRAME = 1000 / 60  # milliseconds
_QUIET, _PATIENCE = 0.18, 1.5  # seconds with no work, after which the window is at rest; and in all


@contextmanager
def window_on(source, data=None, **changes):
    application.start()
    window = Window(sources.open_source(source, None)[0], Preferences(lasting=False))
    window.setGeometry(0, 0, 1920, 1080)
    window.show()
    QTest.qWaitForWindowExposed(window)
    window.store.edit({**(window.store.scene.opened(data) if data else {}), **changes}, data)
    window.player.finish()
    QApplication.processEvents()
    yield window
    application.dispose(window)


def milliseconds(action, *arguments):
    """Until the window has repainted."""
    began = time.perf_counter()
    action(*arguments)
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - began)


def stall(action, *arguments):
    """The longest turn of the event loop in ms, from the action until all that it put off is done."""
    turns, began = [milliseconds(action, *arguments)], time.monotonic()
    busy = began
    while time.monotonic() < min(busy + _QUIET, began + _PATIENCE):
        turns.append(milliseconds(QApplication.sendPostedEvents, None, QEvent.Type.DeferredDelete))
        if turns[-1] > 2:
            busy = time.monotonic()
        time.sleep(0.002)
    return max(turns)


def warmed(window):
    """Does what a window does in its first second of rest. Gives the longest piece in ms."""
    slices, pieces = warming_up(window), []
    while True:
        began = time.perf_counter()
        if next(slices, None) is None:
            return 1000 * max(pieces)
        pieces.append(time.perf_counter() - began)


def limit(name, taken, most):
    return Row(name, "ms", taken, most, lower_is_better=True)


def drag_rows(name, window, target, reach=(80, -60), limits=(FRAME, 2 * FRAME)):
    """From each mouse move to the repainted stage: the median and the 95th percentile."""
    stage, start, taken = window.page.stage, place(window, target), []
    QTest.mousePress(stage, LEFT, NO_KEYS, start)
    for move in range(60):
        at = start + (QPointF(*reach) * (0.15 + 0.85 * (move * 7 % 60) / 60)).toPoint()
        began = time.perf_counter()
        QTest.mouseMove(stage, at)
        QApplication.processEvents()
        taken.append(1000 * (time.perf_counter() - began))
    QTest.mouseRelease(stage, LEFT, NO_KEYS, at)
    assert window.store.history.past, "the drag changed nothing"
    yield limit(f"Drag, {name}: median", statistics.median(taken), limits[0])
    yield limit(f"Drag, {name}: 95th percentile", sorted(taken)[56], limits[1])


class _Paints(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def played(window, speed, seconds=2.0):
    """Plays for a while. Gives paints per second, positions per second, and the longest stall in ms."""
    paints, beats, loop = _Paints(), [], QEventLoop()
    window.page.stage.installEventFilter(paints)
    pulse = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    window.player.moved.connect(watch := lambda: window.player.playing or loop.quit())
    window.player.set_speed(speed)
    limit = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    limit.timeout.connect(loop.quit)
    limit.start(int(1000 * seconds))
    beats.append(began := time.perf_counter())
    start = window.store.scene.position
    pulse.start()
    QTimer.singleShot(0, window.player.play)
    loop.exec()
    beats.append(ended := time.perf_counter())
    moved = window.store.scene.position - start
    window.player.moved.disconnect(watch)
    window.player.pause()
    stall = max(later - earlier for earlier, later in pairwise(beats))
    return paints.count / (ended - began), moved / (ended - began), 1000 * stall


def paints_per_second(widget, seconds, moving):
    """None if it stops `moving` before the time is up."""
    paints, loop, began = _Paints(), QEventLoop(), time.perf_counter()
    widget.installEventFilter(paints)
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()
    return paints.count / (time.perf_counter() - began) if moving() else None
