"""Writes text, figures and formulas down A4 pages."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF

from nnviz.app.export.figures import painting_of
from nnviz.app.export.pages import A4, Pages
from nnviz.core.formula import Id
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.drawing.fonts import CAP_HEIGHT, LEADING, wrapped
from nnviz.drawing.prose import draw_paragraph, flow
from nnviz.drawing.theme import FORMULA, LIGHT
from nnviz.drawing.typeset import Box

_MARGIN, TITLE, TEXT, FORMULA_SCALE = 90, 30, 20, 0.9
FIGURE = 0.58  # a figure's height, as a share of its width
GUTTER = 46  # for the number before a formula
_APART = 1.1 * FORMULA  # between formulas that share a line


class Sheet:
    """Writes down A4 pages, turning them as they fill."""

    def __init__(self, pages: Pages) -> None:
        self.pages, self.width, self.y = pages, A4.width() - 2 * _MARGIN, 0.0
        self.footer = ""  # so that loose pages find their exercise

    def page(self) -> None:
        self.pages.turn()
        self.y = _MARGIN
        corner = QPointF(A4.width() - _MARGIN, A4.height() - _MARGIN / 2)
        self.pages.canvas().text(self.footer, corner, TEXT - 4, LIGHT.muted, align="right", width=self.width)

    def keep(self, height: float) -> None:
        """Turns the page, unless this much more fits on it."""
        if self.y + height > A4.height() - _MARGIN:
            self.page()

    def room(self, height: float) -> QRectF:
        self.keep(height)
        self.y += height
        return QRectF(_MARGIN, self.y - height, self.width, height)

    def text(
        self, text: str, size: int = TEXT, bold: bool = False, color: str | None = None, keep: float = 0
    ) -> None:
        """`keep` is the room that what follows needs on the same page."""
        for line in wrapped(text, self.width, size, bold) if text else ():
            self.keep(LEADING * size + keep)
            at = self.room(LEADING * size).topLeft() + QPointF(0, size / 2)
            self.pages.canvas().text(line, at, size, color, bold=bold, align="left")
        self.y += 6

    def prose(self, markdown: str, size: int = TEXT, color: str | None = None) -> None:
        bottom, page = 0.0, A4.height() - 2 * _MARGIN
        for top, paragraph in flow(markdown, self.width, size, page).placed:
            self.y += top - bottom
            draw_paragraph(self.pages.canvas(), paragraph, self.room(paragraph.height).topLeft(), color)
            bottom = top + paragraph.height
        self.y += 6

    def figure(self, frame: Frame[Settings], hidden: frozenset[Id] | None = None) -> None:
        painting = painting_of(frame, LIGHT)
        painting.worksheet = hidden
        self.pages.figure(painting, frame, self.room(FIGURE * self.width).adjusted(-18, 0, 18, 0))

    def formulas(
        self, boxes: Sequence[Box], numbers: Sequence[str] = (), across: int = 8, space: float = 10
    ) -> None:
        """In columns, `across` to a line if as many fit. With `numbers`, each stands after its own."""
        gutter, canvas = GUTTER if numbers else 0, self.pages.canvas()
        canvas.vector = False  # glyphs of the embedded font take a fraction of the room of outlines
        pitch = gutter + FORMULA_SCALE * max((box.width for box in boxes), default=0) + _APART
        across = max(1, min(across, int((self.width + _APART) // pitch)))
        for start in range(0, len(boxes), across):
            line = boxes[start : start + across]
            scale = min(FORMULA_SCALE, (self.width - gutter) / max(line[0].width, 1))
            ascent, descent = max(box.ascent for box in line), max(box.descent for box in line)
            origin = self.room((ascent + descent) * scale + space).topLeft() + QPointF(0, ascent * scale)
            for index, box in enumerate(line, start):
                if numbers:
                    at = origin + QPointF(gutter - 10, -CAP_HEIGHT * (TEXT - 3) / 2)
                    canvas.text(numbers[index], at, TEXT - 3, bold=True, align="right")
                canvas.typeset(_in_ink(box), origin + QPointF(gutter, 0), scale)
                origin += QPointF(pitch, 0)


def _in_ink(box: Box) -> Box:
    """A symbol's colour would tell the sign of its value."""
    return replace(box, runs=[(x, y, text, size, None) for x, y, text, size, _owner in box.runs])
