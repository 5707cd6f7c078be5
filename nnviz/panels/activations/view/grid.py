"""Every function on a card of its own, with softmax as bars. One probe goes through them all."""

from math import floor

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id, math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import grid, inset
from nnviz.drawing.legend import Key, draw_legend
from nnviz.drawing.plots.bars import Bar, draw_bars
from nnviz.drawing.plots.graphs import draw_graph, draw_origin, draw_tangent
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.theme import BODY, LINE, SMALL, THICK
from nnviz.i18n import integer
from nnviz.model import curves
from nnviz.model.activations import ActivationName, OutputName
from nnviz.panels.activations.scene import facts
from nnviz.panels.activations.scene.frame import GridFrame, place_of
from nnviz.panels.activations.scene.settings import ORDER
from nnviz.panels.activations.view.parts import Probe, add_opener, flat_keys, reach_of, shade_flat


def draw_grid(canvas: Canvas, rect: QRectF, frame: GridFrame) -> None:
    theme, probe = canvas.theme, Probe(canvas, frame)
    keys = [Key("f(z)", theme.ink), Key("f′(z)", theme.gradient, "dashed"), *flat_keys(theme, frame, ORDER)]
    room = draw_legend(canvas, rect.adjusted(0, 0, -100, 0), keys)
    at = rect.bottomRight() - QPointF(10, 12)
    probe.write(at, BODY, "right")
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
    canvas.box(
        cell,
        None,
        theme.accent if canvas.hovered(Id("function", place_of(name))) else theme.border,
        radius=10,
    )
    size, line = (BODY, 22) if large else (SMALL, 19)
    y, extent = inner.top() + 12, facts.output_range(name, frame.settings.slope(name))

    def draw_heading(layer: Canvas) -> None:
        title = layer.text(
            facts.title_of(name), QPointF(inner.left(), y), size + 2 * large, bold=True, align="left"
        )
        if title.right() + text_width(extent, SMALL) + 4 < inner.right():
            layer.text(extent, QPointF(inner.right(), y), SMALL, theme.muted, align="right")
        symbols = ("f_i", "∂f_i/∂z_i") if name == "softmax" else ("f", "f′")
        for k, (rule, color) in enumerate(((facts.rule, theme.ink), (facts.derivative_rule, theme.gradient))):
            at, written = QPointF(inner.left(), y + 2 + (k + 1) * line), math("# = #", symbols[k], rule(name))
            layer.formula(written, at, size + 2, color, align="left", width=inner.width())

    canvas.cached(
        f"{name} heading", extent, QRectF(cell.left(), cell.top(), cell.width(), 4 * line), draw_heading
    )
    _z, value, slope = frame.readings[name][0]
    foot = inner.bottom() - line
    for k, (number, prefix) in enumerate(((value, "f = "), (slope, "f′ = "))):
        at = QPointF((inner.left() + 3, inner.right() - 3)[k], foot + line / 2)
        written = canvas.fitted(number, inner.width() / 2 - 2 * size, size)
        fits = text_width(prefix + written.text(canvas.decimals), size, True) < inner.width() / 2 - 2
        canvas.number(written, at, size, prefix=prefix * fits, bold=True, align="right" if k else "left")
    return QRectF(QPointF(inner.left() - 4, y + 2.5 * line), QPointF(inner.right() + 4, foot))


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
        shade_flat(still, name, slope)
        draw_origin(still)
        draw_graph(still, curves.function_graph(name, slope, reach), theme.ink, THICK - 0.5)
        draw_graph(still, curves.derivative_graph(name, slope, reach), theme.gradient, LINE, dashed=True)

    canvas.cached(name, (slope, reach), inset(plot.area, -8), draw_still)
    probe.follow(plot)
    if curves.has_tangent(name, z, slope):
        draw_tangent(plot, z, value, gradient, plot.area.width() / 6)
    probe.grip(plot, value, theme.accent)
