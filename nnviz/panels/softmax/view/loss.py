"""Both losses against the right class's probability or one sigmoid's score, and that sigmoid's chain."""

from collections.abc import Callable, Sequence
from math import ceil, isfinite

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num, math
from nnviz.drawing.callouts import draw_callout, draw_node
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable
from nnviz.drawing.layout import inset, rows
from nnviz.drawing.plots.graphs import centred_axis, draw_origin, trace
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import SQUARE
from nnviz.drawing.theme import BODY, FORMULA, HEADING, LARGE, LINE, THICK, THIN
from nnviz.i18n import _, subscript
from nnviz.model.arrays import Array
from nnviz.panels.softmax.scene import BinaryFrame, ClassesFrame

_P = np.linspace(0.02, 1, 70) ** 2
_SHARED = "ŷ (1 − ŷ)"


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
    label = _("p = ŷ{index}, the probability of the true class").format(index=subscript(frame.right + 1))
    room = draw_readouts(canvas, rect, (loss, frame.squared), "−ln p = ")
    plot = Plot(canvas, room, Axis(0, 1, label), Axis(0, top, _("loss")))

    def move(to: float, _height: float) -> None:
        canvas.host.edit(**frame.settings.with_probability(frame.right, round(to, 2)))

    at = p.value if canvas.shows(p) else np.nan
    name = _("The probability of the true class")
    draw_comparison(plot, _P, frame.loss_curves(_P), at, (loss, frame.squared), move, name)


def draw_chain(canvas: Canvas, rect: QRectF, frame: BinaryFrame) -> None:
    theme, target = canvas.theme, frame.settings.target
    above, below = rows(rect, 1, 1.25, gap=6)
    xs = [rect.left() + share * rect.width() for share in (0.11, 0.5, 0.89)]
    y, radius = above.center().y(), min(above.height() / 2 - 6, 52)
    edit = Editable(frame.z.value, lambda z: canvas.host.edit(score=z), 0.05)
    nodes = [
        draw_node(canvas, QPointF(xs[0], y), radius, frame.z, edit, _("Score z")),
        draw_node(canvas, QPointF(xs[1], y), radius, frame.p),
        draw_node(canvas, QPointF(xs[2], y), radius, frame.loss),
    ]
    for k, (label, factor) in enumerate(((_("sigmoid"), frame.inner), (_("cross-entropy"), frame.outer))):
        left, right = nodes[k].right() + 10, nodes[k + 1].left() - 10
        canvas.arrow(QPointF(left, y - 6), QPointF(right, y - 6), theme.ink)
        canvas.text(label, QPointF((left + right) / 2, y - 26), HEADING, bold=True)
        if canvas.known(factor):
            canvas.arrow(QPointF(right, y + 16), QPointF(left, y + 16), theme.gradient)
    label, at = f"{_('Target y')} = {target}", QPointF(xs[2], y + radius + 26)
    canvas.button(
        label, at, lambda: canvas.host.edit(target=1 - target), name=_("Switch the target"), printed=True
    )
    _product(canvas, below, frame, xs)


def _product(canvas: Canvas, rect: QRectF, frame: BinaryFrame, xs: list[float]) -> None:
    """The chain rule, filled in as the steps go. At last the shared factor is struck out."""
    color, y = canvas.theme.gradient, rect.top() + 0.5 * (rect.height() - 54)
    inner, outer = (xs[0] + xs[1]) / 2 + 0.045 * rect.width(), (xs[1] + xs[2]) / 2
    cancelled = canvas.known(frame.gradient)

    def value(number: Num, x: float) -> None:
        at = QPointF(x, min(y + 67, rect.bottom() - 14))
        canvas.formula(math("# = ", number.symbol), at + QPointF(4, -1), LARGE - 2, color, align="right")
        written = canvas.fitted(number, 0.1 * rect.width(), HEADING)
        canvas.number(written, at + QPointF(8, 0), HEADING, bold=True, align="left")

    def shared(at: QPointF) -> None:
        written = canvas.formula(_SHARED, at, FORMULA, color)
        if cancelled:
            stroke = inset(written, -6, 0)
            canvas.line(stroke.bottomLeft(), stroke.topRight(), canvas.theme.ink, THIN)

    def awaited(rule: str, x: float) -> None:
        canvas.formula(rule, QPointF(x, y), FORMULA, canvas.theme.muted)

    canvas.formula("×", QPointF((inner + outer) / 2, y), FORMULA)
    canvas.formula("=", QPointF((xs[0] + inner) / 2 - 10, y), FORMULA)
    if canvas.known(frame.outer):
        canvas.formula("ŷ − y", QPointF(outer, y - 20), FORMULA, color)
        canvas.line(QPointF(outer - 56, y), QPointF(outer + 56, y), color, THIN)
        shared(QPointF(outer, y + 18))
        value(frame.outer, outer)
    else:
        awaited(r"\frac{∂L}{∂ŷ}", outer)
    if canvas.known(frame.inner):
        shared(QPointF(inner, y))
        value(frame.inner, inner)
    else:
        awaited(r"\frac{∂ŷ}{∂z}", inner)
    if cancelled:
        canvas.formula("ŷ − y", QPointF(xs[0], y), FORMULA + 6, color)
    else:
        awaited(r"\frac{∂L}{∂z}", xs[0])
    if canvas.known(frame.chained):
        value(frame.gradient if cancelled else frame.chained, xs[0])


def draw_against_score(canvas: Canvas, rect: QRectF, frame: BinaryFrame, derived: bool) -> None:
    reach = max(6, ceil(abs(frame.z.value)))
    z = np.linspace(-reach, reach, 70)
    low = -1.1 if frame.settings.target else -0.25
    up = Axis(low, low + 1.35, _("gradient") + " ∂L/∂z") if derived else Axis(0, reach + 0.3, _("loss"))
    numbers = (frame.gradient, frame.damped) if derived else (frame.loss, frame.squared)
    plot = Plot(canvas, draw_readouts(canvas, rect, numbers), centred_axis(reach, _("score z")), up)
    draw_origin(plot)
    curves = frame.gradients(z) if derived else frame.losses(z)

    def move(to: float, _height: float) -> None:
        canvas.host.edit(score=round(to, 1) + 0.0)

    draw_comparison(plot, z, curves, frame.z.value, numbers, move, _("Score z"))
