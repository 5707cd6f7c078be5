"""From starting the process to the first paint on the screen, beside a bare pyqtgraph window.

It needs an X11 display with nothing else on it. The frozen rows appear after `make deb`.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtWidgets import QApplication

from nnviz.app import application
from tests.benchmarks.harness import Row

FROZEN = Path(__file__).parents[2] / "build" / "installers" / "linux" / "nnviz" / "nnviz"
BARE = """
import pyqtgraph
plot = pyqtgraph.plot([0, 1, 0, 1], pen="r", fillLevel=0, brush="b")
plot.setGeometry(0, 0, *(plot.screen().availableSize() * 0.92).toTuple())
pyqtgraph.exec()
"""


def painted():
    """Whether a line across the screen has more colours than a blank window on a blank desk."""
    screen = QApplication.primaryScreen()
    line = screen.grabWindow(0, 0, screen.size().height() // 3, -1, 1).toImage()
    return len(np.unique(np.frombuffer(line.constBits(), np.uint32))) > 3


def seconds_to_paint(command, home):
    began = time.perf_counter()
    with subprocess.Popen(
        command, env={**os.environ, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
    ) as process:
        while not (shown := painted()) and process.poll() is None and time.perf_counter() < began + 30:
            time.sleep(0.005)
        taken = time.perf_counter() - began
        process.kill()
    assert shown, f"{command} painted nothing"
    while painted():
        time.sleep(0.005)
    return taken


def rows():
    if application.start().platformName() != "xcb" or painted():
        sys.exit("This benchmark needs an empty X11 display: run `make bench ARGS=start`.")
    programs = {"from source": [sys.executable, "-m", "nnviz"]}
    if FROZEN.exists():
        programs["frozen"] = [FROZEN]
    commands = {"bare": [sys.executable, "-c", BARE]}
    for name, program in programs.items():
        commands |= {
            f"{name}, English": [*program, "boundary", "--lang=en"],
            f"{name}, Portuguese": [*program, "boundary", "--lang=pt_BR"],
        }
    with tempfile.TemporaryDirectory() as home:
        measure = partial(seconds_to_paint, home=home)
        rounds = [list(map(measure, commands.values())) for _round in range(8)][1:]  # the first fills caches
    bare, *ours = map(median, zip(*rounds, strict=True))
    for name, seconds in zip(list(commands)[1:], ours, strict=True):
        yield Row(f"Start to the first paint, {name}", "s", seconds, bare, 2, lower_is_better=True)
