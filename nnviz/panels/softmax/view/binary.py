"""One sigmoid: the chain from score to loss and back, and both losses against the score."""

from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num, math
from nnviz.drawing.callouts import draw_node
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Editable
from nnviz.drawing.layout import inset, rows
from nnviz.drawing.plots.graphs import centred_axis, draw_origin
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.theme import FORMULA, HEADING, LARGE, THIN
from nnviz.i18n import _
from nnviz.panels.softmax.scene.binary import BinaryFrame
from nnviz.panels.softmax.view.loss import draw_comparison, draw_readouts

_SHARED = "ŷ (1 − ŷ)"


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
    canvas.button(
        f"{_('Target y')} = {target}",
        QPointF(xs[2], y + radius + 26),
        lambda: canvas.host.edit(target=1 - target),
        name=_("Switch the target"),
        printed=True,
    )
    _product(canvas, below, frame, xs)


def _product(canvas: Canvas, rect: QRectF, frame: BinaryFrame, xs: list[float]) -> None:
    """The chain rule, filled in as the steps go. At last the shared factor is struck out."""
    color, y = canvas.theme.gradient, rect.top() + 0.5 * (rect.height() - 36)
    inner, outer = (xs[0] + xs[1]) / 2 + 0.045 * rect.width(), (xs[1] + xs[2]) / 2
    cancelled = canvas.known(frame.gradient)

    def value(number: Num, x: float) -> None:
        at = QPointF(x, min(y + 58, rect.bottom() - 14))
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
