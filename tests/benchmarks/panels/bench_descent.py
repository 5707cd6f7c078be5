"""Dragging in `descent`: every path is recomputed and repainted at each move."""

from nnviz.core.names import OPTIMIZERS
from tests.benchmarks.screen import drag_rows, window_on

START, SIX = "The start", {"optimizers": list(OPTIMIZERS), "steps": 500}
TYPED = {"surface": "(1 - x)^2 + 100(y - x^2)^2", **SIX}


def rows():
    for name, changes in (("six optimisers x 500 steps", SIX), ("the same, typed", TYPED)):
        with window_on("descent/rosenbrock", **changes) as window:
            yield next(drag_rows(f"descent, {name}", window, START, limits=(50, 100)))
