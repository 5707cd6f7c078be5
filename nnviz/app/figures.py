"""A frame as a picture file. A fresh view draws it, by the same path as on screen."""

from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter

from nnviz.scenes.base import Frame
from nnviz.scenes.registry import panel_of
from nnviz.views import view_type
from nnviz.widgets import fonts
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.painting import Painting, figure_scale
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Host

_DOTS_PER_INCH = 144  # so that 1920 pixels make the page of a widescreen slide


def draw_figure(device: QPaintDevice, frame: Frame[Any], theme: Theme, size: QSize) -> Canvas:
    painting = Painting(view_type(panel_of(frame.settings).id)(Host()), theme)
    scale = figure_scale(QSizeF(size))
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        return painting.paint(painter, QSizeF(size) / scale, frame)


def image(frame: Frame[Any], theme: Theme, size: QSize) -> QImage:
    picture = QImage(size, QImage.Format.Format_RGB32)
    draw_figure(picture, frame, theme, size)
    return picture


def encode_png(picture: QImage) -> bytes:
    buffer = _buffer()
    picture.save(buffer, "PNG", 75)  # type: ignore[call-overload]  # light compression: twice as quick
    return _content(buffer)


def png(frame: Frame[Any], theme: Theme, size: QSize) -> bytes:
    return encode_png(image(frame, theme, size))


def svg(frame: Frame[Any], theme: Theme, size: QSize) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    generator.setOutputDevice(buffer := _buffer())
    generator.setResolution(96)
    generator.setSize(size)
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    generator.setTitle("nnviz")
    draw_figure(generator, frame, theme, size)
    # A computer without our font should fall back on a similar one, not on a serif.
    family = f'font-family="{fonts.SANS}'
    return _content(buffer).replace(
        f'{family}"'.encode(), f'{family}, Helvetica, Arial, sans-serif"'.encode()
    )


def pdf(frame: Frame[Any], theme: Theme, size: QSize) -> bytes:
    writer = QPdfWriter(buffer := _buffer())
    writer.setCreator("nnviz")
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(
        QPageSize(
            QSizeF(size) / _DOTS_PER_INCH, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch
        )
    )
    writer.setPageMargins(QMarginsF())
    draw_figure(writer, frame, theme, size)
    return _content(buffer)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
