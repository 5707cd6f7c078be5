"""An activation's graph, with its jump drawn as a jump, and tangents to it."""

import math

import numpy as np
from PySide6.QtCore import QPointF

from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.theme import HAIRLINE, LINE, THICK, THIN
from nnviz.i18n import number
from nnviz.model.arrays import Array
from nnviz.model.curves import Graph


def padded_axis(values: Array, below: float, above: float, label: str, most: float) -> Axis:
    """Room for labels around the `values`, in shares of their range, with no tick where none can lie."""
    low, high = span(values, 0.01)
    ticks = Axis(low, high).marks(most)
    return Axis(low - below * (high - low), high + above * (high - low), label, ticks=ticks)


def centred_axis(reach: float, label: str) -> Axis:
    """From −reach to reach, with a tick at each end however narrow the plot."""
    marks = (-reach, 0, reach) if reach % 2 else (k * reach / 2 for k in range(-2, 3))
    return Axis(-reach, reach, label, ticks={mark: number(mark) for mark in marks})


def draw_origin(plot: Plot) -> None:
    """The two axes through zero, which must be within the plot."""
    color = plot.canvas.theme.tint(plot.canvas.theme.muted, 0.6)
    area, origin = plot.area, plot.point(0, 0)
    plot.canvas.line(QPointF(origin.x(), area.top()), QPointF(origin.x(), area.bottom()), color, HAIRLINE)
    plot.canvas.line(QPointF(area.left(), origin.y()), QPointF(area.right(), origin.y()), color, HAIRLINE)


def draw_graph(plot: Plot, graph: Graph, color: str, width: float = THICK, dashed: bool = False) -> None:
    """At a jump, the end that belongs to the function is a full dot, and the other a hollow one."""
    plot.curve(graph.z, graph.values, color, width, dashed)
    if graph.jump:
        taken, left_out = (plot.point(0, value) for value in graph.jump)
        plot.canvas.circle(left_out, width + 1.5, plot.canvas.theme.background, color, max(THIN, width / 2))
        plot.canvas.circle(taken, width + 2, color)


def trace(plot: Plot, x: Array, y: Array) -> Array:
    """Stage points all along a curve, for labels to keep clear of."""
    finite, even = np.isfinite(y), np.linspace(plot.x.low, plot.x.high, 90)
    return plot.pixels(np.append(even, x), np.append(np.interp(even, x[finite], y[finite]), y))


def draw_tangent(plot: Plot, x: float, y: float, slope: float, length: float = 90) -> Array:
    """Reaches `length` units each way, in the gradients' colour. Returns stage points along it."""
    at = plot.point(x, y)
    across = plot.area.width() / (plot.x.high - plot.x.low)
    down = -slope * plot.area.height() / (plot.y.high - plot.y.low)
    half = QPointF(across, down) * (length / math.hypot(across, down))
    with plot.canvas.clipped(plot.area):
        plot.canvas.line(at - half, at + half, plot.canvas.theme.gradient, LINE)
    along: Array = np.outer(np.linspace(-1, 1, 15), (half.x(), half.y())) + np.array((at.x(), at.y()))
    return along
