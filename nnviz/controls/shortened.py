"""A label of one line that gives way to its neighbours."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel


class Shortened(QLabel):
    """What does not fit ends in "…", and is whole in the tooltip."""

    def __init__(self, name: str = "", steady: bool = False) -> None:
        """A `steady` one only grows, so that its neighbours hold still under the pointer."""
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(name)
        self._steady, self._widest = steady, 0.0

    def sizeHint(self) -> QSize:
        hint, line = super().sizeHint(), self.fontMetrics().height()
        self._widest = max(self._widest * self._steady, hint.width() / line)
        return QSize(round(self._widest * line), hint.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(3 * self.fontMetrics().height(), self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = " ".join(self.text().splitlines())
        text = self.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideRight, self.width() + 1)
        self.setToolTip("" if text == whole else f"<p>{html.escape(whole)}</p>")
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), text)
