"""One function, or its derivative, under its formula and with every probe on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num, math
from nnviz.drawing.callouts import draw_callout
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.graphs import (
    centred_axis,
    draw_graph,
    draw_origin,
    draw_tangent,
    padded_axis,
    trace,
)
from nnviz.drawing.plots.plot import Plot
from nnviz.drawing.theme import BODY, FORMULA, HEADING, LARGE, SMALL, THIN
from nnviz.i18n import _
from nnviz.model import curves
from nnviz.panels.activations.scene import facts
from nnviz.panels.activations.scene.frame import ActivationsFrame
from nnviz.panels.activations.view.parts import Probe, flat_keys, name_flat, reach_of, shade_flat

_WIDE = 400  # a wider plot has large labels, however many probes there are


def _slope_is_asked(canvas: Canvas, frame: ActivationsFrame) -> bool:
    """Now or in the next step. The shading and the derivative's graph would give it away."""
    readings = frame.readings[frame.settings.activation]
    return frame.step == 1 or any(
        canvas.known(slope) and not canvas.shows(slope) for _z, _value, slope in readings
    )


def _heading(canvas: Canvas, rect: QRectF, frame: ActivationsFrame, derived: bool) -> QRectF:
    """The name, the range and the formula. Returns the room under them."""
    name, large = frame.settings.activation, rect.height() > 380
    slope, y = frame.settings.slope(name), rect.top() + 13
    title = _("Derivative") if derived else facts.title_of(name)
    canvas.text(title, QPointF(rect.left(), y), LARGE if large else HEADING, bold=True, align="left")
    below = rect.adjusted(0, 66 if large else 48, 0, 0)
    if derived and name in ("step", "linear") and _slope_is_asked(canvas, frame):
        return below  # the rule is just the answer
    extent = (facts.derivative_range if derived else facts.output_range)(name, slope)
    at, size = QPointF(rect.right() - 8, y), BODY if large else SMALL
    canvas.text(_("range {range}").format(range=extent), at, size, canvas.theme.muted, align="right")
    rule = math("f′(z) = #", facts.derivative_rule(name)) if derived else math("f(z) = #", facts.rule(name))
    at = QPointF(rect.center().x() + 20, y + (36 if large else 27))
    color = canvas.theme.gradient if derived else None
    canvas.formula(rule, at, FORMULA if large else HEADING + 2, color, width=rect.width() - 40)
    return below


def draw_alone(canvas: Canvas, rect: QRectF, frame: ActivationsFrame, derived: bool) -> None:
    theme, name, telling = canvas.theme, frame.settings.activation, not _slope_is_asked(canvas, frame)
    slope, reach = frame.settings.slope(name), reach_of(frame, 6 if name == "sigmoid" else 4)
    graph = (curves.derivative_graph if derived else curves.function_graph)(name, slope, reach)
    room, label = _heading(canvas, rect, frame, derived), "f′(z)" if derived else "f(z)"
    keys = [Key(_("the tangent’s slope") if derived else _("tangent"), theme.gradient)]
    if not derived:
        keys = keys + flat_keys(theme, frame, [name], brief=room.width() < 380) if telling else []
    heights = np.append(graph.values, (0, 0.25 if name == "sigmoid" else 1) if derived else ())
    below = 0.14 + 34 / max(room.height() - 100, 40)  # the probes' labels go under the curve
    up = padded_axis(heights, below, 0.14, label, 2 if name == "step" else (room.height() - 100) / 48)
    plot = Plot(canvas, room, centred_axis(reach, _("sum z")), up, legend=keys)
    if telling:
        shade_flat(plot, name, slope)
    draw_origin(plot)
    Probe(canvas, frame).follow(plot)
    if telling or not derived:
        draw_graph(plot, graph, theme.gradient if derived else theme.ink)
    avoid, readings = trace(plot, graph.z, graph.values), frame.readings[name]
    z, value, gradient = readings[frame.active]
    if not derived and canvas.shows(gradient) and curves.has_tangent(name, z.value, slope):
        tangent = draw_tangent(plot, z.value, value.value, gradient.value, plot.area.width() / 4)
        avoid = np.concatenate((avoid, tangent))
    results = {
        Probe(canvas, frame, index): reading.slope if derived else reading.value
        for index, reading in enumerate(readings)
        if not derived or index == frame.active or canvas.known(reading.slope)
    }
    points = [_mark(plot, frame, probe, result) for probe, result in results.items()]
    if telling:
        name_flat(plot, name, slope)
    prefix, size = (f"{label} = ", BODY) if len(readings) == 1 else ("", SMALL)
    if plot.area.width() > _WIDE:
        size = HEADING
    _name_probes(plot, list(results), max(SMALL, size - 2))
    for result, point in zip(results.values(), points, strict=True):
        written = canvas.fitted(result, plot.area.width() / (2 * len(results)))
        draw_callout(canvas, written, point, plot.area, prefix, size=size, avoid=avoid, gap=16)


def _mark(plot: Plot, frame: ActivationsFrame, probe: Probe, result: Num) -> QPointF:
    """The probe's line and grip. Returns the place of its result."""
    theme, z, up = plot.canvas.theme, probe.z.value, plot.y
    color = theme.accent if probe.index == frame.active else theme.muted
    if not plot.canvas.shows(result):
        plot.rule(theme.muted, x=z)
        probe.grip(plot, up.low, color)
        return plot.point(z, up.value(0.5))
    plot.curve((z, z), (up.low, result.value), theme.muted, THIN, dashed=True)
    probe.grip(plot, result.value, color)
    return plot.point(z, result.value)


def _name_probes(plot: Plot, probes: list[Probe], size: int) -> None:
    """In one row along the foot, each as near its line as the others allow."""
    canvas, area = plot.canvas, plot.area
    probes.sort(key=lambda probe: probe.z.value)
    numbers = [canvas.fitted(probe.z, area.width() / len(probes) - 60, size) for probe in probes]
    for prefixes in ([f"{probe.symbol} = " for probe in probes], [""] * len(probes)):
        texts = (prefix + z.text(canvas.decimals) for prefix, z in zip(prefixes, numbers, strict=True))
        widths = np.array([text_width(text, size, True) + size + 4 for text in texts])
        if widths.sum() <= area.width():
            break
    packed = widths.cumsum() - widths / 2
    wanted = plot.pixels([probe.z.value for probe in probes], 0)[:, 0]
    shifts = np.clip(wanted - packed, area.left(), area.right() - widths.sum())
    # Halfway between pushing crowded labels to the right, and pushing them to the left.
    shifts = (np.maximum.accumulate(shifts) + np.minimum.accumulate(shifts[::-1])[::-1]) / 2
    for probe, z, prefix, x in zip(probes, numbers, prefixes, (packed + shifts).tolist(), strict=True):
        at = QPointF(x, area.bottom() - 21)
        canvas.number(z, at, size, prefix=prefix, bold=True, pill=True, edit=probe.editable, name=probe.name)
