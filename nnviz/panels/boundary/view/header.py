"""What is being predicted, and the tabs that choose how to look at it."""

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import inset
from nnviz.drawing.tabs import draw_tabs
from nnviz.drawing.theme import HAIRLINE, HEADING, SMALL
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
        tabs = inset(rect, 0, -2)
        right = draw_tabs(layer, tabs, "show", PAGES, frame.settings.show, "right").left() - 12
        width = right - rect.left()
        text = title if text_width(title, SMALL, True) <= width else frame.problem.target_name()
        size = type_to_fit([text], width, HEADING, bold=True)
        left = (
            layer.text(text, QPointF(rect.left(), y), size, bold=True, align="left", width=width).right() + 16
        )
        if text_width(verdict, SMALL) <= right - left:
            layer.text(verdict, QPointF(left, y + 1), SMALL, align="left")

    tab = hovered if hovered and hovered.name == "tab show" else None
    canvas.cached("header", (title, verdict, frame.settings.show, tab), inset(rect, -4), draw)
