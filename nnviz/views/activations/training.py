"""A neuron's loss against its sum, and the path that gradient descent takes on it."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.i18n import _
from nnviz.model import curves
from nnviz.model.activations import ActivationName
from nnviz.scenes.activations import facts
from nnviz.scenes.activations.frame import UPDATES, ActivationsFrame
from nnviz.views.activations.parts import Probe, flat_keys, reach_of, shade_flat
from nnviz.widgets.callouts import draw_callout
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.graphs import centred_axis, draw_graph, draw_origin, trace
from nnviz.widgets.legend import Key
from nnviz.widgets.plot import Axis, Plot, span
from nnviz.widgets.shapes import DISC
from nnviz.widgets.theme import BODY, LARGE, THICK
from nnviz.widgets.view import Host


def draw_training(
    canvas: Canvas, rect: QRectF, frame: ActivationsFrame, host: Host, name: ActivationName
) -> None:
    theme, slope, probe = canvas.theme, frame.settings.slope(name), Probe(host, frame, frame.active)
    readings, reach = frame.readings[name], reach_of(frame, 6)
    done = next((k for k in range(UPDATES) if canvas.hidden(readings[k + 1].z.id)), frame.step or UPDATES)
    graph = curves.loss_graph(name, slope, reach)
    canvas.text(facts.title_of(name), rect.topLeft() + QPointF(0, 13), LARGE, bold=True, align="left")
    at = rect.topRight() + QPointF(-8, 13)
    canvas.number(frame.losses[name][done], at, BODY + 2, prefix=_("loss") + " ", bold=True, align="right")
    keys = [
        Key(_("update"), theme.gradient, "arrow"),
        *flat_keys(theme, frame, [name], brief=rect.width() < 380),
    ]
    up = Axis(*span(np.append(graph.values, 0), 0.2), _("loss"))
    plot = Plot(canvas, rect.adjusted(0, 30, 0, 0), centred_axis(reach, _("sum z")), up, legend=keys)
    shade_flat(plot, name, slope)
    draw_origin(plot)
    probe.follow(plot)
    draw_graph(plot, graph, theme.ink)
    path = [(readings[k].z.value, frame.losses[name][k].value) for k in range(done + 1)]
    for start, end in pairwise(path):
        plot.arrow(start, end, theme.gradient, THICK)
    plot.markers(*path[-1], DISC, theme.gradient, 10)
    probe.grip(plot, path[0][1], theme.accent)
    avoid = trace(plot, graph.z, graph.values)
    prefix = _("start") + ": z = "
    draw_callout(
        canvas,
        probe.z,
        plot.point(*path[0]),
        plot.area,
        prefix,
        avoid=avoid,
        gap=18,
        edit=probe.editable,
        name=probe.name,
    )
    if done:
        prefix = (_("stuck") if path[-1][0] == path[0][0] else _("now")) + ": z = "
        towards = (0, 1) if path[-1][0] == path[0][0] else (1, -1)
        draw_callout(
            canvas,
            readings[done].z,
            plot.point(*path[-1]),
            plot.area,
            prefix,
            color=theme.gradient,
            towards=towards,
            avoid=avoid,
            gap=18,
        )
