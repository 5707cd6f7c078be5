"""Writes text, figures and formulas down A4 pages."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF

from nnviz.app.export.figures import painting_of
from nnviz.app.export.pages import A4, Pages
from nnviz.core.formula import (
    Id,
    Num,
    math,
)
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import LEADING, wrapped
from nnviz.drawing.theme import FORMULA, LIGHT
from nnviz.drawing.typeset import Box, typeset

_MARGIN, TITLE, TEXT, FORMULA_SCALE = 90, 30, 20, 0.9
FIGURE = 0.58  # a figure's height, as a share of its width


class Sheet:
    """Writes down A4 pages, turning them as they fill."""

    def __init__(self, pages: Pages) -> None:
        self.pages, self.width, self.y = pages, A4.width() - 2 * _MARGIN, 0.0
        self.footer = ""  # so that loose pages find their exercise

    def page(self) -> None:
        self.pages.turn()
        self.y = _MARGIN
        corner = QPointF(A4.width() - _MARGIN, A4.height() - _MARGIN / 2)
        self.pages.canvas().text(self.footer, corner, TEXT - 4, LIGHT.muted, align="right")

    def room(self, height: float) -> QRectF:
        if self.y + height > A4.height() - _MARGIN:
            self.page()
        self.y += height
        return QRectF(_MARGIN, self.y - height, self.width, height)

    def text(
        self, text: str, size: int = TEXT, bold: bool = False, color: str | None = None, keep: float = 0
    ) -> None:
        """`keep` is the room that what follows needs on the same page."""
        for line in wrapped(text, self.width, size, bold) if text else ():
            at = self.room(LEADING * size + keep).topLeft() + QPointF(0, size / 2)
            self.pages.canvas().text(line, at, size, color, bold=bold, align="left")
            self.y -= keep
        self.y += 6

    def figure(self, frame: Frame[Settings], hidden: frozenset[Id] | None = None) -> None:
        painting = painting_of(frame, LIGHT)
        if hidden is not None:
            painting.worksheet = hidden
        self.pages.figure(painting, frame, self.room(FIGURE * self.width).adjusted(-18, 0, 18, 0))

    def lines(self, canvas: Canvas, lines: Sequence[Box], space: float = 10) -> None:
        for line in lines:
            scale = min(FORMULA_SCALE, self.width / max(line.width, 1))
            top = self.room(line.height * scale + space).topLeft()
            canvas.typeset(line, top + QPointF(0, line.ascent * scale), scale)

    def values(self, numbers: Sequence[Num], decimals: int) -> None:
        """`symbol = value`, as many to a line as fit."""
        canvas, lines = self.pages.canvas(decimals), [Box()]
        for number in numbers:
            entry = Box().place(typeset(math("# = ", number), canvas.style(True))) if number.symbol else Box()
            entry.place(typeset(number, canvas.style()))
            if (lines[-1].width + entry.width) * FORMULA_SCALE > self.width:
                lines.append(Box())
            lines[-1].place(entry).width += 1.3 * FORMULA
        for line in lines:
            line.width -= 1.3 * FORMULA
        self.lines(canvas, lines)
