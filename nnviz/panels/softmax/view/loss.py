"""Both losses against the probability of the right class."""

from collections.abc import Callable, Sequence
from math import ceil, isfinite

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.drawing.callouts import draw_callout
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.plots.graphs import trace
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import SQUARE
from nnviz.drawing.theme import BODY, HEADING, LINE, THICK, THIN
from nnviz.i18n import _, subscript
from nnviz.model.arrays import Array
from nnviz.panels.softmax.scene.classes import ClassesFrame

_P = np.linspace(0.02, 1, 70) ** 2


def draw_readouts(canvas: Canvas, rect: QRectF, numbers: Sequence[Num], rule: str = "") -> QRectF:
    """The legend of the two curves, each with its number, at the top of `rect`. Returns the room below."""
    theme, labels = canvas.theme, (_("cross-entropy"), _("squared error"))
    digits = text_width("−0." + "0" * canvas.decimals, BODY, True)
    widths = [42 + text_width(text, BODY, True) + digits for text in (labels[0] + rule, labels[1])]
    stacked = sum(widths) + 40 > rect.width()
    at = rect.topLeft() + QPointF(16, 12)
    for k, (label, number) in enumerate(zip(labels, numbers, strict=True)):
        color = theme.muted if k else theme.color_of(number)
        canvas.line(at, at + QPointF(24, 0), color, LINE if k else THICK, dashed=bool(k))
        written = canvas.text(label, at + QPointF(32, 0), BODY, color, bold=not k, align="left")
        after = QPointF(written.right() + 10, at.y())
        canvas.number(number, after, BODY, color, prefix="" if k else rule, bold=True, align="left")
        at += QPointF(0, 22) if stacked else QPointF(widths[k] + 20, 0)
    return rect.adjusted(0, 46 if stacked else 24, 0, 0)


def draw_comparison(
    plot: Plot,
    x: Array,
    curves: Sequence[Array],
    at: float,
    numbers: Sequence[Num],
    move: Callable[[float, float], object],
    name: str,
) -> None:
    """The curves of cross-entropy and of squared error, each with its number where x is `at`."""
    canvas, theme = plot.canvas, plot.canvas.theme
    colors = (theme.color_of(numbers[0]), theme.muted)
    plot.curve(x, curves[1], colors[1], LINE, dashed=True)
    plot.curve(x, curves[0], colors[0], THICK)
    if not isfinite(at):
        return
    shown = [canvas.shows(number) for number in numbers]
    heights = [
        min(n.value, plot.y.high) if seen else plot.y.low for n, seen in zip(numbers, shown, strict=True)
    ]
    plot.curve((at, at), (plot.y.low, max(heights) if shown[0] else plot.y.high), theme.muted, THIN, True)
    if shown[1]:
        plot.markers(at, heights[1], SQUARE, colors[1], 6)
    plot.grip(at, heights[0], theme.accent, move, name)
    avoid = np.concatenate([trace(plot, x, curve) for curve in curves])
    size = HEADING if plot.area.height() > 220 else BODY
    point = plot.point(at, heights[0] if shown[0] else plot.y.value(0.5))
    draw_callout(canvas, numbers[0], point, plot.area, size=size, towards=(1, -0.6), avoid=avoid, gap=14)


def draw_loss(canvas: Canvas, rect: QRectF, frame: ClassesFrame) -> None:
    p, loss = frame.probabilities[frame.right], frame.loss
    seen = canvas.shows(loss) and isfinite(loss.value)
    top = min(max(3, ceil(loss.value)), 8) if seen else 3
    label = _("p = ŷ{index}, the probability of the right class").format(index=subscript(frame.right + 1))
    room = draw_readouts(canvas, rect, (loss, frame.squared), "−ln p = ")
    plot = Plot(canvas, room, Axis(0, 1, label), Axis(0, top, _("loss")))

    def move(to: float, _height: float) -> None:
        canvas.host.edit(**frame.settings.with_probability(frame.right, round(to, 2)))

    at = p.value if canvas.shows(p) else np.nan
    name = _("The probability of the right class")
    draw_comparison(plot, _P, frame.loss_curves(_P), at, (loss, frame.squared), move, name)
