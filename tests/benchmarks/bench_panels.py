"""Every panel, as it opens: showing it, a step, playing, and an export from the command line."""

import statistics
import subprocess
import sys
import tempfile

from PySide6.QtWidgets import QApplication

from nnviz.panels.registry import PANELS
from tests.benchmarks.screen import limit, milliseconds, played, stall, warmed, window_on


def rows():
    with window_on("network") as window:
        yield limit("Warming up at rest: its longest piece", warmed(window), 100)
        for panel in PANELS:
            yield limit(f"{panel}: its first showing", stall(window.workspace.switch, panel), 100)
            window.workspace.switch("neuron" if panel != "neuron" else "network")
            QApplication.processEvents()
            yield limit(f"{panel}: returning to it", stall(window.workspace.switch, panel), 100)
            window.player.finish()
            steps = [milliseconds(window.player.step, 1) for _ in range(3)]
            yield limit(f"{panel}: a step, median", statistics.median(steps), 100)
            window.player.rewind()
            longest = played(window, len(window.store.scene.pacing.speeds) - 1, 1.5)[2]
            yield limit(f"{panel}: longest stall at top speed", longest, 100)
    with tempfile.TemporaryDirectory() as folder:
        for panel in PANELS:
            command = [sys.executable, "-m", "nnviz", "export", panel, "-o", f"{folder}/{panel}.png"]
            yield limit(f"{panel}: nnviz export to PNG", milliseconds(subprocess.check_call, command), 1000)
