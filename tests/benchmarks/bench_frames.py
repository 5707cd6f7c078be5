"""Frames and drags of `boundary` and `network`. The peer is TensorFlow Playground, as measured before."""

import time

from PySide6.QtCore import QEventLoop, QTimer

from nnviz.core.formula import Id
from nnviz.panels.network.scene.reshaping import with_width
from tests.benchmarks.harness import Row
from tests.benchmarks.screen import drag_rows, limit, played, window_on

NORMAL, TOP = 2, 4
POINTS = {"size": 500, "test_share": 0.5, "epochs": 100_000, "dataset": "spirals"}
SHAPES = {"2-4-2-1": ((4, 2), 60, 60), "2-8-8-1": ((8, 8), 51, 60), "2-8x6-1": ((8,) * 6, 20, 40)}


def rows():
    for name, (hidden, playground, wanted) in SHAPES.items():
        with window_on("boundary", hidden=hidden, **POINTS) as window:
            frames, _, _ = played(window, NORMAL)
            yield Row(f"Frames, {name}, normal speed", "frames/s", frames, playground, wanted / playground)
            _, epochs, _ = played(window, TOP)
            yield Row(f"Epochs, {name}, top speed", "epochs/s", epochs, playground, 20)
    for name, changes in (
        ("8 layers of 64", {"hidden": (64,) * 8}),
        ("20,000 points", {"size": 20_000}),
        ("8 layers of 64 and 20,000 points", {"hidden": (64,) * 8, "size": 20_000}),
    ):
        with window_on("boundary", **POINTS | changes) as window:
            frames, _, stall = played(window, NORMAL)
            yield Row(f"Frames, {name}", "frames/s", frames, 20)
            yield limit(f"Longest stall, {name}", stall, 100)
    with window_on("boundary") as window:
        yield from drag_rows("painting in boundary", window, "Add points", (150, 120))
        window.player.finish()
        began, loop = time.process_time(), QEventLoop()
        QTimer.singleShot(1000, loop.quit)
        loop.exec()
        yield Row("CPU while paused", "ms/s", 1000 * (time.process_time() - began), 20, lower_is_better=True)
    with window_on("network/network-3-4-3-2") as window:
        window.player.go(6)
        yield from drag_rows("an input of network, 3-4-3-2", window, Id("x", (0,)))
    weights = [[[0.1 * ((j + i) % 7 - 3) for i in range(16)] for j in range(16)]] * 9
    with window_on("network", weights=weights) as window:
        window.store.edit(with_width(window.store.scene.settings, 9, 2))
        yield from drag_rows("an input of network, 8 layers of 16", window, Id("x", (0,)))
