"""One function, or its derivative, under its formula and with every probe on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.i18n import _, subscript
from nnviz.model import curves
from nnviz.scenes.activations import facts
from nnviz.scenes.activations.frame import ActivationsFrame
from nnviz.scenes.formula import math
from nnviz.views.activations.parts import Probe, flat_keys, name_flat, reach_of, shade_flat
from nnviz.widgets.callouts import draw_callout
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.graphs import draw_graph, draw_origin, draw_tangent, trace
from nnviz.widgets.legend import Key
from nnviz.widgets.plot import Axis, Plot, span
from nnviz.widgets.theme import BODY, FORMULA, HEADING, LARGE, SMALL, THIN
from nnviz.widgets.view import Host


def _slope_is_asked(canvas: Canvas, frame: ActivationsFrame) -> bool:
    return any(canvas.hidden(reading.slope.id) for reading in frame.readings[frame.settings.activation])


def _heading(canvas: Canvas, rect: QRectF, frame: ActivationsFrame, derived: bool) -> QRectF:
    """The name, the range and the formula. Returns the room under them."""
    name, large = frame.settings.activation, rect.height() > 380
    slope, y = frame.settings.slope(name), rect.top() + 13
    title = _("Derivative") if derived else facts.title_of(name)
    canvas.text(title, QPointF(rect.left(), y), LARGE if large else HEADING, bold=True, align="left")
    below = rect.adjusted(0, 66 if large else 48, 0, 0)
    if derived and name in ("step", "linear") and _slope_is_asked(canvas, frame):
        return below  # the rule is just the answer
    extent = facts.derivative_range(name, slope) if derived else facts.output_range(name, slope)
    at = QPointF(rect.right() - 8, y)
    canvas.text(
        _("range {range}").format(range=extent),
        at,
        BODY if large else SMALL,
        canvas.theme.muted,
        align="right",
    )
    rule = math("f′(z) = #", facts.derivative_rule(name)) if derived else math("f(z) = #", facts.rule(name))
    at = QPointF(rect.center().x() + 20, y + (36 if large else 27))
    color = canvas.theme.gradient if derived else None
    canvas.formula(rule, at, FORMULA if large else HEADING + 2, color, width=rect.width() - 40)
    return below


def draw_alone(canvas: Canvas, rect: QRectF, frame: ActivationsFrame, host: Host, derived: bool) -> None:
    theme, name = canvas.theme, frame.settings.activation
    slope, reach = frame.settings.slope(name), reach_of(frame, 6 if name == "sigmoid" else 4)
    graph = (curves.derivative_graph if derived else curves.function_graph)(name, slope, reach)
    color = theme.gradient if derived else theme.ink
    room = _heading(canvas, rect, frame, derived)
    keys = [Key(_("the tangent’s slope") if derived else _("tangent"), theme.gradient)]
    keys += (
        []
        if derived or _slope_is_asked(canvas, frame)
        else flat_keys(theme, frame, [name], brief=room.width() < 380)
    )
    low, high = span(np.append(graph.values, (0, 0.25 if name == "sigmoid" else 1) if derived else ()), 0.14)
    low -= (high - low) * 26 / max(room.height() - 100, 40)  # the probes' labels go under the curve
    whole = name == "step" or (derived and name == "relu")
    up = Axis(low, high, "f′(z)" if derived else "f(z)", whole=whole)
    plot = Plot(canvas, room, Axis(-reach, reach, _("sum z")), up, legend=keys)
    telling = not _slope_is_asked(canvas, frame)  # the shading and the derivative's graph give the slope away
    if telling:
        shade_flat(plot, name, slope)
    draw_origin(plot)
    Probe(host, frame, frame.active).follow(plot)
    if telling or not derived:
        draw_graph(plot, graph, color)
    avoid, readings = trace(plot, graph.z, graph.values), frame.readings[name]
    z, value, gradient = readings[frame.active]
    if (
        not derived
        and frame.known(gradient)
        and not canvas.hidden(gradient.id)
        and curves.has_tangent(name, z.value, slope)
    ):
        avoid = np.concatenate(
            (avoid, draw_tangent(plot, z.value, value.value, gradient.value, plot.area.width() / 4))
        )
    results = {
        index: reading.slope if derived else reading.value
        for index, reading in enumerate(readings)
        if not derived or index == frame.active or frame.known(reading.slope)
    }
    feet, points = {}, []
    for index, result in results.items():
        probe, shown = Probe(host, frame, index), frame.known(result) and not canvas.hidden(result.id)
        height = result.value if shown else up.low
        plot.curve(
            (probe.z.value,) * 2, (up.low, height if shown else up.high), theme.muted, THIN, dashed=True
        )
        probe.grip(plot, height, theme.accent if index == frame.active else theme.muted)
        feet[index] = plot.point(probe.z.value, up.low)
        points.append(plot.point(probe.z.value, height if shown else (up.low + up.high) / 2))
    if telling:
        name_flat(plot, name, slope)
    size = HEADING if plot.area.width() > 400 else BODY if len(readings) == 1 else SMALL
    for index, foot in feet.items():
        probe = Probe(host, frame, index)
        away = sum(foot.x() - other.x() for other in feet.values() if abs(foot.x() - other.x()) < 70)
        draw_callout(
            canvas,
            probe.z,
            foot,
            plot.area,
            f"z{subscript(index + 1)} = " if len(readings) > 1 else "z = ",
            size=max(SMALL, size - 2),
            towards=(away, -abs(away) / 2 - 1),
            gap=9,
            edit=probe.editable,
            name=probe.name,
        )
    for result, point in zip(results.values(), points, strict=True):
        if frame.known(result):
            prefix = ("f′(z) = " if derived else "f(z) = ") if len(readings) == 1 else ""
            draw_callout(canvas, result, point, plot.area, prefix, size=size, avoid=avoid, gap=16)
