"""Every preset of every panel: each kind of drag, each slider and each choice. A row is a panel's worst.

`make bench ARGS=presets PANELS="neuron softmax"` times only those panels.
"""

import os
import statistics
from collections import defaultdict
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.app.document.presets import presets
from nnviz.controls.fields import Choice, Slider
from nnviz.controls.source import SourceEditor
from nnviz.panels.registry import PANELS
from tests.benchmarks.screen import FRAME, limit, milliseconds, window_on
from tests.support import LEFT, NO_KEYS

MOVES = (5, 9, 3, 8, 4, 10, 6, 2, 7)  # in tenths of the reach


def draggable(stage):
    """A point on one handle of each kind, by its name."""
    kinds = {}
    for rect in [handle.rect for handle in stage.handles]:
        top = stage.handle_at(rect.center())
        if top and (top.drag or top.edit):
            kind = top.id[0] if isinstance(top.id, tuple) and top.edit else top.name or top.id
            kinds.setdefault(kind, (top.name or str(top.id), (rect.center() * stage.scale).toPoint()))
    return dict(kinds.values())


def dragged(stage, start):
    QTest.mousePress(stage, LEFT, NO_KEYS, start)
    places = [start + QPoint(6 * move, -4 * move) for move in MOVES]
    taken = [milliseconds(QTest.mouseMove, stage, at) for at in places]
    QTest.mouseRelease(stage, LEFT, NO_KEYS, places[-1])
    return taken


def slid(slider):
    start, reach = slider.value(), max(2, slider.maximum() // 10)
    direction = 1 if start + reach <= slider.maximum() else -1
    slider.setSliderDown(True)
    notches = (start + direction * (move * reach // 10) for move in MOVES)
    taken = [milliseconds(slider.setValue, notch) for notch in notches if notch != slider.value()]
    slider.setSliderDown(False)
    return taken


def chosen(choice):
    choice.setCurrentIndex(other := abs(choice.currentIndex() - 1) % choice.count())
    return [milliseconds(choice.activated.emit, other)]


def reopened(window, slide):
    taken = milliseconds(window.store.show, slide)
    window.player.finish()
    QApplication.processEvents()
    return [taken]


def gestures(window, slide):
    """The kind and the name of each, and what gives the times of its moves."""
    reopened(window, slide)
    page = window.page
    yield "opening", "", partial(reopened, window, slide)
    for name, start in draggable(page.stage).items():
        yield "drag", name, partial(dragged, page.stage, start)
    for kind, widget_type, work in (("slider", Slider, slid), ("choice", Choice, chosen)):
        for widget in page.controls.findChildren(widget_type):
            asks_for_a_file = isinstance(widget.parent().parent(), SourceEditor)
            if widget.isVisible() and not asks_for_a_file:
                yield kind, widget.accessibleName(), partial(work, widget)


def allowed(preset, kind):
    frame = 50 if preset == "rosenbrock" else FRAME  # descent's six optimisers, for 500 steps
    return frame if kind in ("drag", "slider") else 100


def rows():
    """A machine has slow spells. So what comes near its limit is timed in three rounds, minutes apart."""
    taken = defaultdict(lambda: defaultdict(list))
    for panel in (os.environ.get("PANELS", "").split() or [*PANELS]) * 3:
        with window_on(panel) as window:
            for preset, slide in presets(panel).items():
                for kind, name, work in gestures(window, slide):
                    times = taken[panel, kind][preset, name]
                    if not times or statistics.median(times) > 0.8 * allowed(preset, kind):
                        times += work()
                        reopened(window, slide)
    for (panel, kind), all_times in taken.items():
        medians = {gesture: statistics.median(times) for gesture, times in all_times.items()}
        shares = {gesture: median / allowed(gesture[0], kind) for gesture, median in medians.items()}
        preset, name = worst = max(shares, key=shares.get)
        slow = sum(share > 1 for share in shares.values())
        title = f"{panel}, {len(medians)} {kind}s, {slow} slow; worst: {preset} {name}"
        yield limit(title[:66], medians[worst], allowed(preset, kind))
        if kind in ("drag", "slider"):
            moves = [time for times in all_times.values() for time in times]
            yield limit(f"{panel}, all its {kind}s: 95th percentile", np.percentile(moves, 95), 2 * FRAME)
