"""The sum z as a point on the activation's curve."""

import math

from PySide6.QtCore import QRectF

from nnviz.drawing.callouts import draw_callout
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.plots.graphs import centred_axis, draw_graph, draw_origin, trace
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.theme import THIN
from nnviz.i18n import _
from nnviz.panels.neuron.scene import NeuronFrame


def draw_curve(canvas: Canvas, rect: QRectF, frame: NeuronFrame) -> None:
    theme, z, y = canvas.theme, frame.z, frame.y
    reach = max(4, 2 * math.ceil(abs(z.value) / 2)) if canvas.shows(z) else 4
    graph = frame.curve(reach)
    up = Axis(*span(graph.values, 0.14), "y", whole=frame.settings.activation != "sigmoid")
    plot = Plot(canvas, rect, centred_axis(reach, _("sum z")), up, _("The activation’s curve"))
    draw_origin(plot)
    draw_graph(plot, graph, theme.ink)
    if not canvas.shows(z):
        return
    avoid = trace(plot, graph.z, graph.values)
    plot.curve((z.value, z.value), (up.low, y.value), theme.muted, THIN, dashed=True)
    if canvas.shows(y):
        plot.curve((-reach, z.value), (y.value, y.value), theme.muted, THIN, dashed=True)

        def move(to: float, _height: float) -> None:
            canvas.host.edit(bias=round(to - frame.dot.value, 2) + 0.0)

        plot.grip(z.value, y.value, theme.accent, move, _("Slide z along the curve: this changes the bias"))
        at = plot.point(z.value, y.value)
        towards = (-1, -0.6) if at.y() > plot.area.top() + 44 else (1, 0.25)
        draw_callout(canvas, y, at, plot.area, "y = ", towards=towards, avoid=avoid)
    foot = plot.point(z.value, up.low)
    draw_callout(canvas, z, foot, plot.area, "z = ", towards=(1, -0.2), avoid=avoid, gap=8)
