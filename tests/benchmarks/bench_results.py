"""The pictures that look into a trained network, on a large table: the longest that each keeps the window."""

import time

import numpy as np
from PySide6.QtWidgets import QApplication

from nnviz.core.scene import edit_scene
from nnviz.core.settings import edited
from nnviz.formats.table import parse_table
from nnviz.panels.boundary.scene.settings import PAGES
from tests.benchmarks.harness import Row
from tests.support import paint, scene_of


def large_table(rows=200_000, columns=20):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns)).round(3)
    lines = (
        f"{','.join(map(str, row))},{'uvw'[k % 3]},{'ab'[row[0] > row[1]]}"
        for k, row in enumerate(x.tolist())
    )
    return parse_table(
        "\n".join([",".join([*(f"x{k}" for k in range(columns)), "group", "class"]), *lines]), "t.csv"
    )


def pieces(scene, page):
    """What the window does on a click on a tab."""
    edit_scene(scene, edited(scene.settings, {"show": page}), scene.data)
    paint(scene.frame())
    yield
    yield from scene.polish()
    paint(scene.frame())
    yield


def rows():
    _application = QApplication.instance() or QApplication(["", "-platform", "offscreen"])
    scene = scene_of("boundary", 0, large_table())
    paint(scene_of("boundary/iris", 0).frame())  # loads the fonts
    for page in PAGES:
        times = np.diff([time.process_time(), *(time.process_time() for _ in pieces(scene, page))])
        yield Row(
            f"200,000 × 21, `{page}`: the longest stall", "ms", 1000 * times.max(), 100, lower_is_better=True
        )
