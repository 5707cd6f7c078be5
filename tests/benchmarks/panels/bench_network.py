"""Dragging and stepping in `network`, up to its largest size."""

import numpy as np

from nnviz.core.formula import Id
from tests.benchmarks.screen import drag_rows, limit, milliseconds, window_on

LARGEST = {"weights": np.random.default_rng(0).normal(0, 0.2, (9, 64, 64)), "step_by": "layer"}


def rows():
    with window_on("network/network-3-4-3-2", target=[1, 0]) as window:
        window.player.go(45)
        yield from drag_rows("network 3-4-3-2, during the backward pass", window, Id("x", (0,)))
    for show in ("graph", "matrices"):
        with window_on("network", **LARGEST, show=show) as window:
            steps = [milliseconds(window.player.step, 1) for _ in range(window.store.scene.end)]
            yield limit(f"Slowest step, network of 9 x 64, as {show}", max(steps), 100)
