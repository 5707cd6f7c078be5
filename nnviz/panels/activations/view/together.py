"""Several functions at one probe: on the same axes beside a table, or each on a card of its own."""

from math import floor

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id, math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import grid, inset
from nnviz.drawing.legend import Key, draw_legend
from nnviz.drawing.plots.bars import Bar, draw_bars
from nnviz.drawing.plots.graphs import centred_axis, draw_graph, draw_tangent
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LARGE, LINE, SMALL, THICK
from nnviz.i18n import _, integer
from nnviz.model import curves
from nnviz.model.activations import ActivationName, OutputName
from nnviz.panels.activations.scene import ActivationsFrame, GridFrame, facts, place_of
from nnviz.panels.activations.scene.settings import ORDER
from nnviz.panels.activations.view.parts import Probe, add_opener, draw_ground, flat_keys, reach_of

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
    title = _("Derivatives") if derived else _("Functions")
    plot = Plot(canvas, rect, centred_axis(reach, _("sum z") if derived else ""), up, title)
    chosen = next((name for name in heights if _is_hovered(canvas, name)), None)
    draw_ground(plot, chosen, settings.slope(chosen or "linear"))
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
    probe.write(QPointF(rect.left() + 10, top + 15), HEADING, "left")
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
        for number, symbol, y in ((value, "f(z)", second), (slope, "f′(z)", third)):
            rule = math("# = #", symbol, facts.rule(name, number is slope, low=True))
            color = theme.color_of(number)
            canvas.formula(
                rule, QPointF(left, y), min(LARGE - 2, int(line) - 3), color, align="left", width=room
            )
            canvas.number(number, QPointF(right, y), size, bold=True, align="right")


def draw_grid(canvas: Canvas, rect: QRectF, frame: GridFrame) -> None:
    theme, probe = canvas.theme, Probe(canvas, frame)
    keys = [Key("f(z)", theme.ink), Key("f′(z)", theme.gradient, "dashed"), *flat_keys(theme, frame, ORDER)]
    room = draw_legend(canvas, rect.adjusted(0, 0, -100, 0), keys)
    probe.write(rect.bottomRight() - QPointF(10, 12), BODY, "right")
    *cells, last = grid(room.adjusted(0, 0, 100, -4), 4, 2, gap=10 if rect.width() > 900 else 6)
    for name, cell in zip(ORDER, cells, strict=True):
        _curves(canvas, _card(canvas, cell, frame, name), frame, probe, name)
        add_opener(canvas, QRectF(cell.left(), cell.top(), cell.width(), 30), name)
    labels = ["z", *(score.text(canvas.decimals) for score in frame.scores[1:])]
    bars = [Bar(share, label, strong=label == "z") for share, label in zip(frame.shares, labels, strict=True)]
    draw_bars(canvas, inset(_card(canvas, last, frame, "softmax"), 4, 8), bars, (0, 1))


def _card(canvas: Canvas, cell: QRectF, frame: GridFrame, name: OutputName) -> QRectF:
    """The name, range and rules above, and the values at the foot. Returns the room between."""
    theme, inner, large = canvas.theme, inset(cell, 10 if cell.width() > 200 else 6, 6), cell.width() > 250
    pointed = canvas.hovered(Id("function", place_of(name)))
    canvas.box(cell, None, theme.accent if pointed else theme.border, radius=10)
    size, line = (BODY, 22) if large else (SMALL, 19)
    y, extent = inner.top() + 12, facts.output_range(name, frame.settings.slope(name))
    tall = 1.5 * line if name == "softmax" else 0  # what its fraction adds

    def draw_heading(layer: Canvas) -> None:
        at = QPointF(inner.left(), y)
        title = layer.text(facts.title_of(name), at, size + 2 * large, bold=True, align="left")
        if title.right() + text_width(extent, SMALL) + 4 < inner.right():
            layer.text(extent, QPointF(inner.right(), y), SMALL, theme.muted, align="right")
        symbols = ("f_i", "f′_i") if name == "softmax" else ("f", "f′")
        for k, color in enumerate((theme.ink, theme.gradient)):
            at = QPointF(inner.left(), y + 2 + (k + 1) * (line + tall / 2))
            written = math("# = #", symbols[k], facts.rule(name, derived=bool(k), low=True))
            layer.formula(written, at, size + 2, color, align="left", width=inner.width())

    heading = QRectF(cell.left(), cell.top(), cell.width(), 4 * line + tall)
    canvas.cached(f"{name} heading", extent, heading, draw_heading)
    _z, value, slope = frame.readings[name][0]
    foot = inner.bottom() - line
    for k, (number, prefix) in enumerate(((value, "f = "), (slope, "f′ = "))):
        at = QPointF((inner.left() + 3, inner.right() - 3)[k], foot + line / 2)
        written = canvas.fitted(number, inner.width() / 2 - 2 * size, size)
        fits = text_width(prefix + written.text(canvas.decimals), size, True) < inner.width() / 2 - 2
        canvas.number(written, at, size, prefix=prefix * fits, bold=True, align="right" if k else "left")
    return QRectF(QPointF(inner.left() - 4, y + 2.5 * line + tall), QPointF(inner.right() + 4, foot))


def _curves(canvas: Canvas, rect: QRectF, frame: GridFrame, probe: Probe, name: ActivationName) -> None:
    theme, slope, reach = canvas.theme, frame.settings.slope(name), reach_of(frame, 5)
    z, value, gradient = (number.value for number in frame.readings[name][0])
    if name in ("step", "sigmoid", "tanh"):
        levels = (-1, 0, 1) if name == "tanh" else (0, 1)
        up = Axis(levels[0] - 0.2, 1.2, ticks={level: integer(level) for level in levels})
    else:
        up = Axis(-reach if name == "linear" else floor(-max(0.4, slope) * reach), reach, whole=True)
    mark = floor(0.8 * reach)
    across = Axis(-reach, reach, ticks={-mark: integer(-mark), 0: "z = 0", mark: integer(mark)})
    plot = Plot(canvas, rect, across, up, grid=False)

    def draw_still(layer: Canvas) -> None:
        still = plot.on(layer)
        draw_ground(still, name, slope)
        draw_graph(still, curves.function_graph(name, slope, reach), theme.ink, THICK - 0.5)
        draw_graph(still, curves.derivative_graph(name, slope, reach), theme.gradient, LINE, dashed=True)

    canvas.cached(name, (slope, reach), inset(plot.area, -8), draw_still)
    probe.follow(plot)
    if curves.has_tangent(name, z, slope):
        draw_tangent(plot, z, value, gradient, plot.area.width() / 6)
    probe.grip(plot, value, theme.accent)
