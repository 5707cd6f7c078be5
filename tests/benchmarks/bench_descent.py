"""Dragging in `descent`: every path is recomputed and repainted at each move."""

from nnviz.scenes.names import OPTIMIZERS
from tests.benchmarks.screen import drag_rows, window_on

START, SIX = "The start", {"optimizers": list(OPTIMIZERS), "steps": 500}
TYPED = {"surface": "(1 - x)^2 + 100(y - x^2)^2", **SIX}


def rows():
    for name, source, changes, target in (
        ("the start", "descent", {}, START),
        ("panning", "descent", {}, "The map: drag to pan, scroll to zoom"),
        ("one parameter", "descent/rate-right", {}, START),
        ("a point of the fit", "descent/batch-sizes", {}, ("point", 8)),
        ("turning in 3-D", "descent/relief", {}, "The surface: drag to turn it"),
    ):
        with window_on(source, **changes) as window:
            yield from drag_rows(f"descent, {name}", window, target)
    for name, changes in (("six optimisers x 500 steps", SIX), ("the same, typed", TYPED)):
        with window_on("descent/rosenbrock", **changes) as window:
            yield next(drag_rows(f"descent, {name}", window, START, limits=(50, 100)))
