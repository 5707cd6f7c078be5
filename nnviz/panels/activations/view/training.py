"""A neuron's loss against its sum, and the path that gradient descent takes on it."""

from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.callouts import draw_callout
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.graphs import centred_axis, draw_graph, draw_origin, padded_axis, trace
from nnviz.drawing.plots.plot import Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, LARGE, THICK
from nnviz.i18n import _
from nnviz.model import curves
from nnviz.model.activations import ActivationName
from nnviz.panels.activations.scene import facts
from nnviz.panels.activations.scene.frame import UPDATES, TrainingFrame
from nnviz.panels.activations.view.parts import Probe, flat_keys, reach_of, shade_flat


def draw_training(canvas: Canvas, rect: QRectF, frame: TrainingFrame, name: ActivationName) -> None:
    theme, slope, probe = canvas.theme, frame.settings.slope(name), Probe(canvas, frame)
    readings, reach = frame.readings[name], reach_of(frame, 6)
    done = next((k for k in range(UPDATES) if not canvas.shows(readings[k + 1].z)), UPDATES)
    graph = curves.loss_graph(name, slope, reach)
    canvas.text(facts.title_of(name), rect.topLeft() + QPointF(0, 13), LARGE, bold=True, align="left")
    at = rect.topRight() + QPointF(-8, 13)
    canvas.number(frame.losses[name][done], at, BODY + 2, prefix=_("loss") + " ", bold=True, align="right")
    keys = [
        Key(_("update"), theme.gradient, "arrow"),
        *flat_keys(theme, frame, [name], brief=rect.width() < 380),
    ]
    up = padded_axis(np.append(graph.values, (0, 0.5)), 0.2, 0.2, _("loss"), (rect.height() - 100) / 48)
    plot = Plot(canvas, rect.adjusted(0, 30, 0, 0), centred_axis(reach, _("sum z")), up, legend=keys)
    shade_flat(plot, name, slope)
    draw_origin(plot)
    probe.follow(plot)
    draw_graph(plot, graph, theme.ink)
    path = [(readings[k].z.value, frame.losses[name][k].value) for k in range(done + 1)]
    for before, after in pairwise(path):
        plot.arrow(before, after, theme.gradient, THICK)
    plot.markers(*path[-1], DISC, theme.gradient, 10)
    probe.grip(plot, path[0][1], theme.accent)
    write = partial(draw_callout, canvas, within=plot.area, avoid=trace(plot, graph.z, graph.values), gap=18)
    ends = (plot.value(plot.point(*point)) for point in (path[0], path[-1]))  # held within the axes
    start, now = (plot.point(*end) for end in ends)
    write(probe.z, start, prefix=_("start") + ": z = ", edit=probe.editable, name=probe.name)
    if done:
        still = path[-1] == path[0]
        prefix = (_("stuck") if still and path[-1][1] else _("now")) + ": z = "
        write(
            readings[done].z, now, prefix=prefix, color=theme.gradient, towards=(0, 1) if still else (1, -1)
        )
