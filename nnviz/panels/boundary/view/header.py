"""What is being predicted, and the tabs that choose how to look at it."""

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import inset
from nnviz.drawing.theme import HAIRLINE, HEADING, LINE, SMALL
from nnviz.i18n import _
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.settings import PAGES

HEIGHT = 28


def draw_header(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    theme, hovered, y = canvas.theme, canvas.attention.hovered, rect.top() + 11
    title = _("Predicting {target}").format(target=frame.problem.target_name())
    verdict = "" if frame.scores.success or not frame.position else frame.scores.verdict()

    def draw(layer: Canvas) -> None:
        layer.line(rect.bottomLeft(), rect.bottomRight(), theme.border, HAIRLINE)
        right = rect.right() if layer.attention.on_paper else _draw_tabs(layer, rect, frame) - 12
        width = right - rect.left()
        size = type_to_fit([title], width, HEADING, bold=True)
        left = (
            layer.text(title, QPointF(rect.left(), y), size, bold=True, align="left", width=width).right()
            + 16
        )
        if text_width(verdict, SMALL) <= right - left:
            layer.text(verdict, QPointF(left, y + 1), SMALL, align="left")

    tab = hovered if hovered and hovered.name == "tab" else None
    canvas.cached("header", (title, verdict, frame.settings.show, tab), inset(rect, -4), draw)


def _draw_tabs(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> float:
    """Returns their left edge."""
    theme, padding = canvas.theme, 22 if rect.width() > 900 else 13
    widths = [text_width(_(label), SMALL, True) + padding for label in PAGES.values()]
    left = x = rect.right() - sum(widths)
    for k, ((page, label), width) in enumerate(zip(PAGES.items(), widths, strict=True)):
        place, id, chosen = (
            QRectF(x, rect.top() - 2, width, rect.height() + 2),
            Id("tab", (k,)),
            page == frame.settings.show,
        )
        if canvas.hovered(id):
            canvas.box(inset(place, 0, 1), theme.tint(theme.accent, 0.1), radius=5)
        at = QPointF(place.center().x(), rect.top() + 12)
        canvas.text(_(label), at, SMALL, theme.accent if chosen else theme.muted, bold=True)
        if chosen:
            canvas.line(
                place.bottomLeft() + QPointF(4, 0), place.bottomRight() - QPointF(4, 0), theme.accent, LINE
            )
        canvas.add(Handle(place, id, _(label), click_to_edit(canvas.host, show=page)))
        x += width
    return left
