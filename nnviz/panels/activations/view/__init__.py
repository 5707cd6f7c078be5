"""The view of `activations`: one function and its derivative, an overlay, a grid, or a descent."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.view import Button, Picture, View
from nnviz.core.formula import Num, math
from nnviz.drawing.callouts import draw_callout
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.graphs import centred_axis, draw_graph, draw_tangent, padded_axis, trace
from nnviz.drawing.plots.plot import Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, FORMULA, HEADING, LARGE, SMALL, THICK, THIN
from nnviz.i18n import N_, _
from nnviz.model import curves
from nnviz.model.activations import ActivationName
from nnviz.panels.activations.scene import UPDATES, ActivationsFrame, TrainingFrame, facts
from nnviz.panels.activations.scene.settings import MOST_PROBES, PROBES
from nnviz.panels.activations.view.parts import Probe, draw_ground, flat_keys, name_flat, reach_of
from nnviz.panels.activations.view.together import draw_grid, draw_overlay, draw_table

_WIDE = 400  # a wider plot has large labels, however many probes there are


def _slope_is_asked(canvas: Canvas, frame: ActivationsFrame) -> bool:
    """Now or in the next step. The shading and the derivative's graph would give it away."""
    slopes = (reading.slope for reading in frame.readings[frame.settings.activation])
    return frame.step == 1 or any(canvas.known(slope) and not canvas.shows(slope) for slope in slopes)


def _heading(canvas: Canvas, rect: QRectF, frame: ActivationsFrame, derived: bool) -> QRectF:
    """The name, the range and the formula. Returns the room under them."""
    name, large = frame.settings.activation, rect.height() > 380
    slope, y = frame.settings.slope(name), rect.top() + 13
    title = _("Derivative") if derived else facts.title_of(name)
    canvas.text(title, QPointF(rect.left(), y), LARGE if large else HEADING, bold=True, align="left")
    tall = (28 if large else 22) if name == "sigmoid" else 0  # what its fraction adds
    below = rect.adjusted(0, (66 if large else 48) + tall, 0, 0)
    if derived and name in ("step", "linear") and _slope_is_asked(canvas, frame):
        return below  # the rule is just the answer
    extent = (facts.derivative_range if derived else facts.output_range)(name, slope)
    at, size = QPointF(rect.right() - 8, y), BODY if large else SMALL
    canvas.text(_("range {range}").format(range=extent), at, size, canvas.theme.muted, align="right")
    rule = math("f′(z) = #" if derived else "f(z) = #", facts.rule(name, derived))
    at = QPointF(rect.center().x() + 20, y + (36 if large else 27) + tall / 3)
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
    draw_ground(plot, name if telling else None, slope)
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


def draw_training(canvas: Canvas, rect: QRectF, frame: TrainingFrame, name: ActivationName) -> None:
    theme, slope, probe = canvas.theme, frame.settings.slope(name), Probe(canvas, frame)
    readings, reach = frame.readings[name], reach_of(frame, 6)
    done = next((k for k in range(UPDATES) if not canvas.shows(readings[k + 1].z)), UPDATES)
    graph = curves.loss_graph(name, slope, reach)
    canvas.text(facts.title_of(name), rect.topLeft() + QPointF(0, 13), LARGE, bold=True, align="left")
    at = rect.topRight() + QPointF(-8, 13)
    canvas.number(frame.losses[name][done], at, BODY + 2, prefix=_("loss") + " ", bold=True, align="right")
    flat = flat_keys(theme, frame, [name], brief=rect.width() < 380)
    keys = [Key(_("update"), theme.gradient, "arrow"), *flat]
    up = padded_axis(np.append(graph.values, (0, 0.5)), 0.2, 0.2, _("loss"), (rect.height() - 100) / 48)
    plot = Plot(canvas, rect.adjusted(0, 30, 0, 0), centred_axis(reach, _("sum z")), up, legend=keys)
    draw_ground(plot, name, slope)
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
        towards = (0, 1) if still else (1, -1)
        write(readings[done].z, now, prefix=prefix, color=theme.gradient, towards=towards)


class ActivationsView(View[ActivationsFrame]):
    hint = N_("Drag the point along the curve. The tangent’s slope is how much of a gradient gets through.")
    help = N_(
        "An activation turns a neuron’s sum z into its output. Drag a point to read the output and the slope "
        "there. A function saturates where its slope is under a tenth of its peak, and is dead where the "
        "slope is 0: little or no gradient gets back through it.\n"
        "Show the functions alone, overlaid or as a grid, where a click on a name opens that function. “In "
        "training” sets gradient descent to work on the step and on another function, side by side."
    )
    card_height = 150

    def pictures(self, frame: ActivationsFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        show = frame.settings.show
        if show == "grid":
            return [Picture("grid", area, draw_grid)]
        if show == "overlaid":
            plots, table = columns(area, 1, Fixed(max(370, 0.4 * area.width())), gap=20)
            top, bottom = rows(plots, 1.35, 1, gap=8)
            return [
                Picture("function", top, partial(draw_overlay, derived=False)),
                Picture("derivative", bottom, partial(draw_overlay, derived=True)),
                Picture("table", table, draw_table),
            ]
        left, right = columns(area, 1, 1, gap=28)
        if show == "training":
            sides = zip(frame.settings.shown, (left, right), strict=True)
            return [Picture(name, rect, partial(draw_training, name=name)) for name, rect in sides]
        crowded = compact and (frame.step or len(frame.probes) > 1) and frame.topic != "slope"
        if crowded or frame.step == 1:  # the first slope comes with step 2
            return [Picture("function", area, partial(draw_alone, derived=False))]
        return [
            Picture("function", left, partial(draw_alone, derived=False)),
            Picture("derivative", right, partial(draw_alone, derived=True)),
        ]

    def buttons(self) -> Sequence[Button]:
        def add() -> None:
            taken = self.present().settings.z
            free = next(z for z in (-2, 2, 0, -4, 4) if z not in taken)
            self.host.edit(z=(*taken, free), probe=len(taken))

        def remove() -> None:
            self.host.edit(z=self.present().settings.z[:-1])

        return (
            Button(
                N_("Add a point"), PROBES, add, when=lambda s: s.show == "alone" and len(s.z) < MOST_PROBES
            ),
            Button(N_("Remove a point"), PROBES, remove, when=lambda s: len(s.z) > 1),
        )


VIEW_TYPE = ActivationsView
