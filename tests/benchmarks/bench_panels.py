"""Every panel, as it opens: showing it, a step, a slider, playing, and an export from the command line."""

import statistics
import subprocess
import sys
import tempfile
import time

from PySide6.QtWidgets import QApplication

from nnviz.scenes.registry import PANELS
from nnviz.widgets.fields import Slider
from tests.benchmarks.harness import Row
from tests.benchmarks.screen import FRAME, played, window_on


def milliseconds(action, *arguments):
    """Until the window has repainted."""
    began = time.perf_counter()
    action(*arguments)
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - began)


def limit(name, taken, most):
    return Row(name, "ms", taken, most, lower_is_better=True)


def slid(window, slider):
    """The median time of a move, near where the slider stands."""
    start, reach = slider.value(), max(1, slider.maximum() // 10)
    direction = 1 if start + reach <= slider.maximum() else -1
    slider.setSliderDown(True)
    notches = (start + direction * (move * 7 % (reach + 1)) for move in range(1, 22))
    taken = [milliseconds(slider.setValue, notch) for notch in notches if notch != slider.value()]
    slider.setSliderDown(False)
    window.store.undo()
    return statistics.median(taken)


def rows():
    with window_on("network") as window:
        for panel in PANELS:
            window.switch(panel)  # the first time also imports its code
            QApplication.processEvents()
            window.switch("neuron" if panel != "neuron" else "network")
            QApplication.processEvents()
            yield limit(f"{panel}: showing it", milliseconds(window.switch, panel), 100)
            window.player.finish()
            sliders = [one for one in window.page.controls.findChildren(Slider) if one.isVisible()]
            if sliders:
                worst = max(slid(window, slider) for slider in sliders)
                yield limit(
                    f"{panel}: its slowest slider, median", worst, 50 if panel == "descent" else FRAME
                )
            steps = [milliseconds(window.player.step, 1) for _ in range(3)]
            yield limit(f"{panel}: a step, median", statistics.median(steps), 100)
            window.player.rewind()
            stall = played(window, len(window.store.scene.speeds) - 1, 1.5)[2]
            yield limit(f"{panel}: longest stall at top speed", stall, 100)
    with tempfile.TemporaryDirectory() as folder:
        for panel in PANELS:
            command = [sys.executable, "-m", "nnviz", "export", panel, "-o", f"{folder}/{panel}.png"]
            yield limit(f"{panel}: nnviz export to PNG", milliseconds(subprocess.check_call, command), 1000)
