"""A label for Markdown with mathematics, laid out just as on the stage."""

import math

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from nnviz.controls.style import present_theme
from nnviz.core.markup import plain
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.fonts import LEADING
from nnviz.drawing.prose import Flow, draw_flow, flow

_WIDEST, _NARROWEST = 40, 6  # that it asks for, in type sizes


class Prose(QLabel):
    """Its size, weight and colour come from the style sheet, and its `text()` is plain."""

    def __init__(
        self, text: str = "", name: str = "", *, terms: bool = False, lines: float = math.inf
    ) -> None:
        """With `terms`, those of the glossary are marked. Beyond so many `lines`, it is cut short."""
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(name)
        self._terms, self._lines = terms, lines
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.markdown = ""
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.markdown:
            self.markdown = text
            super().setText(plain(text))
            self.setAccessibleName(self.text())
            self.updateGeometry()
            self.update()

    def clear(self) -> None:
        self.setText("")

    def heightForWidth(self, width: int) -> int:
        margins = self.contentsMargins()
        return math.ceil(self._flow(width).height) + margins.top() + margins.bottom()

    def sizeHint(self) -> QSize:
        size, margins = self._size(), self.contentsMargins()
        ends = (
            piece.x + piece.width
            for _top, paragraph in self._flow(_WIDEST * size).placed
            for line in paragraph.lines
            for piece in line.pieces[-1:]
        )
        width = math.ceil(max(ends, default=0)) + size + margins.left() + margins.right()
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        size = self._size()
        return QSize(min(_NARROWEST * size, self.sizeHint().width()), math.ceil(LEADING * size))

    def paintEvent(self, event: QPaintEvent) -> None:
        laid_out, room = self._flow(self.width()), self.contentsRect()
        spare = max(0, room.height() - laid_out.height) * bool(
            self.alignment() & Qt.AlignmentFlag.AlignVCenter
        )
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
            canvas = Canvas(painter, present_theme(), 0, Attention())
            color = self.palette().color(self.foregroundRole()).name()
            draw_flow(canvas, laid_out, QPointF(room.left(), room.top() + spare // 2), color)

    def _size(self) -> int:
        self.ensurePolished()
        return self.fontInfo().pixelSize()

    def _flow(self, width: int) -> Flow:
        size, margins = self._size(), self.contentsMargins()
        width -= margins.left() + margins.right()
        return flow(self.markdown, width, size, self._lines * LEADING * size, bold=self.font().bold())
