"""A PDF of several pages, to draw on in stage units."""

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from nnviz.controls.painting import Painting, figure_scale
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.theme import Theme

_DOTS_PER_INCH = 144  # so that 1920 pixels make the page of a widescreen slide
A4 = QSizeF(210, 297) / 25.4 * _DOTS_PER_INCH


class Pages:
    def __init__(self, size: QSizeF, theme: Theme) -> None:
        """`size` is in dots, which are also the units of `canvas`."""
        self.size, self.theme = size, theme
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setCreator("nnviz")
        self._writer.setResolution(_DOTS_PER_INCH)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        self._writer.setPageSize(QPageSize(size / _DOTS_PER_INCH, QPageSize.Unit.Inch, "", exact))
        self._writer.setPageMargins(QMarginsF())
        self.painter = QPainter(self._writer)
        self._blank = True

    def __enter__(self) -> "Pages":
        return self

    def __exit__(self, *error: object) -> None:
        self.painter.end()

    def turn(self) -> None:
        """Begins a page."""
        if not self._blank:
            self._writer.newPage()
        self._blank = False

    def canvas(self, decimals: int = 4) -> Canvas:
        return Canvas(self.painter, self.theme, decimals, Attention())

    def figure(self, painting: Painting, frame: Frame[Settings], rect: QRectF | None = None) -> None:
        """Draws a stage in `rect`, by default the whole page."""
        rect = rect or QRectF(QPointF(), self.size)
        scale = figure_scale(rect.size(), bool(painting.heading))
        self.painter.save()
        self.painter.translate(rect.topLeft())
        self.painter.scale(scale, scale)
        painting.paint(self.painter, rect.size() / scale, frame)
        self.painter.restore()

    def content(self) -> bytes:
        """The file, once the `with` block is over."""
        return bytes(self._buffer.data().data())
