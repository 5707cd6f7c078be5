"""A frame as a picture. A fresh view draws it, by the same path as on screen."""

from PySide6.QtCore import QBuffer, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPaintDevice, QPainter

from nnviz.app.document.lesson import Slide
from nnviz.app.export.pages import Pages
from nnviz.app.export.svg import portable
from nnviz.controls.painting import Painting, figure_scale
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.drawing.canvas import Attention
from nnviz.drawing.host import Host
from nnviz.drawing.theme import Theme
from nnviz.panels.registry import panel_of
from nnviz.panels.views import view_type


def painting_of(frame: Frame[Settings], theme: Theme, slide: Slide | None = None) -> Painting:
    """With a `slide`, under its title and caption, and asking if it does."""
    painting = Painting(view_type(panel_of(frame.settings).id)(Host()), theme, Attention(on_paper=True))
    if slide:
        painting.heading, painting.asking = heading_of(slide), slide.ask
    return painting


def heading_of(slide: Slide) -> tuple[str, str] | None:
    return None if slide.of_words else slide.words()


def _draw(device: QPaintDevice, painting: Painting, frame: Frame[Settings], size: QSize) -> None:
    scale = figure_scale(QSizeF(size), bool(painting.heading))
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painting.paint(painter, QSizeF(size) / scale, frame)


def image_of(
    frame: Frame[Settings], theme: Theme, size: QSize, slide: Slide | None = None, asking: bool = False
) -> QImage:
    painting = painting_of(frame, theme, slide)
    painting.asking |= asking
    return painted(painting, frame, size)


def painted(painting: Painting, frame: Frame[Settings], size: QSize) -> QImage:
    _draw(picture := QImage(size, QImage.Format.Format_RGB32), painting, frame, size)
    return picture


def encode_png(picture: QImage) -> bytes:
    buffer = QBuffer()
    picture.save(buffer, "PNG", 75)  # type: ignore[call-overload]  # light compression: twice as quick
    return bytes(buffer.data().data())


def svg(frame: Frame[Settings], theme: Theme, size: QSize) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    generator.setOutputDevice(buffer := QBuffer())
    generator.setResolution(96)
    generator.setSize(size)
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    generator.setTitle("nnviz")
    _draw(generator, painting_of(frame, theme), frame, size)
    return portable(bytes(buffer.data().data()))


def pdf(frame: Frame[Settings], theme: Theme, size: QSize) -> bytes:
    with Pages(QSizeF(size), theme) as pages:
        pages.figure(painting_of(frame, theme), frame)
    return pages.content()
