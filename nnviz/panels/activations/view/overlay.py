"""Several functions on the same axes, and a table of what each gives at the probe."""

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import inset
from nnviz.drawing.plots.graphs import centred_axis, draw_graph, draw_origin, draw_tangent
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LARGE, LINE, SMALL, THICK
from nnviz.i18n import _
from nnviz.model import curves
from nnviz.model.activations import ActivationName
from nnviz.panels.activations.scene import facts
from nnviz.panels.activations.scene.frame import ActivationsFrame, place_of
from nnviz.panels.activations.scene.settings import ORDER
from nnviz.panels.activations.view.parts import Probe, add_opener, reach_of, shade_flat

_HEADER = 36


def _look(canvas: Canvas, name: ActivationName) -> tuple[str, int]:
    """A function's colour and marker."""
    return canvas.theme.classes[(7, 1, 2, 0, 4, 3, 5)[ORDER.index(name)]], ORDER.index(name)


def _is_hovered(canvas: Canvas, name: ActivationName) -> bool:
    id = canvas.attention.hovered
    return id is not None and id.name in ("function", "value", "slope") and id.place[:1] == place_of(name)


def draw_overlay(canvas: Canvas, rect: QRectF, frame: ActivationsFrame, derived: bool) -> None:
    settings, probe, reach = frame.settings, Probe(canvas, frame), reach_of(frame, 4)
    readings = {name: frame.readings[name][0] for name in settings.shown}
    heights = {name: (r.slope if derived else r.value).value for name, r in readings.items()}
    low, high = span([*heights.values(), 0, 1] if derived else [*heights.values(), -1, 2], 0.1)
    if derived and "prelu" in heights:
        low = min(low, settings.prelu_slope - 0.1)
    up = Axis(low, high, "f′(z)" if derived else "f(z)", room=40)
    title = _("Their derivatives") if derived else _("Functions")
    plot = Plot(canvas, rect, centred_axis(reach, _("sum z") if derived else ""), up, title)
    chosen = next((name for name in heights if _is_hovered(canvas, name)), None)
    if chosen:
        shade_flat(plot, chosen, settings.slope(chosen))
    draw_origin(plot)
    probe.follow(plot)
    sample = curves.derivative_graph if derived else curves.function_graph
    for name in sorted(heights, key=lambda name: (name == chosen, -ORDER.index(name))):
        color = _look(canvas, name)[0]
        color = canvas.theme.tint(color, 0.25) if chosen not in (None, name) else color
        # ReLU lies on top of its relatives, so it is dashed to let them show through.
        dashed = name == "relu" and not chosen and bool({*heights} & {"leaky-relu", "prelu", "linear"})
        draw_graph(plot, sample(name, settings.slope(name), reach), color, THICK, dashed)
    if chosen and not derived and curves.has_tangent(chosen, probe.z.value, settings.slope(chosen)):
        draw_tangent(plot, *(number.value for number in readings[chosen]))
    plot.rule(canvas.theme.accent, x=probe.z.value)
    for name, height in heights.items():
        color, shape = _look(canvas, name)
        plot.markers(probe.z.value, height, shape, color, 7.5)
    probe.grip(plot, up.low, canvas.theme.accent)


def draw_table(canvas: Canvas, rect: QRectF, frame: ActivationsFrame) -> None:
    theme, shown, probe = canvas.theme, frame.settings.shown, Probe(canvas, frame)
    pitch = min((rect.height() - _HEADER) / len(shown), 150)
    top = rect.center().y() - (pitch * len(shown) + _HEADER) / 2
    size = HEADING if pitch > 80 and rect.width() > 420 else BODY
    at = QPointF(rect.left() + 10, top + 15)
    probe.write(at, HEADING, "left")
    for k, name in enumerate(shown):
        row = QRectF(rect.left(), top + _HEADER + k * pitch, rect.width(), pitch)
        canvas.line(row.topLeft(), row.topRight(), theme.border, HAIRLINE)
        if _is_hovered(canvas, name):
            canvas.box(inset(row, 0, 2), theme.panel, radius=8)
        add_opener(canvas, row, name)
        line = min(pitch / 3 - 0.5, 29)
        first, second, third = (row.center().y() + offset * line for offset in (-1, 0, 1))
        color, shape = _look(canvas, name)
        canvas.line(QPointF(row.left() + 4, first), QPointF(row.left() + 36, first), color, LINE + 1)
        canvas.marker(QPointF(row.left() + 20, first), shape, color, 7)
        left, right = row.left() + 46, row.right() - 6
        canvas.text(facts.title_of(name), QPointF(left, first), size, bold=True, align="left")
        extent = _("range {range}").format(range=facts.output_range(name, frame.settings.slope(name)))
        canvas.text(extent, QPointF(right, first), SMALL, theme.muted, align="right")
        _z, value, slope = frame.readings[name][0]
        room = right - left - text_width("−0." + "0" * canvas.decimals, size, True) - 14
        for number, rule, y in (
            (value, math("f(z) = #", facts.rule(name)), second),
            (slope, math("f′(z) = #", facts.derivative_rule(name)), third),
        ):
            formula_size = min(LARGE - 2, int(line) - 3)
            canvas.formula(
                rule, QPointF(left, y), formula_size, theme.color_of(number), align="left", width=room
            )
            canvas.number(number, QPointF(right, y), size, bold=True, align="right")
