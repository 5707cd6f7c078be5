"""Draws one part of the kit on a blank canvas."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.theme import LIGHT, channels
from tests.support import pixels

SIZE = (400, 240)


def drawn_by(draw, *arguments, hidden=(), hovered=None, later=(), **options):
    """The canvas, what `draw(canvas, rect, ...)` returned, and the pixels."""
    image = QImage(*SIZE, QImage.Format.Format_RGB32)
    image.fill(LIGHT.background)
    with QPainter(image) as painter:
        attention = Attention(hovered, known=lambda id: id not in later, hidden=frozenset(hidden))
        canvas = Canvas(painter, LIGHT, 2, attention)
        result = draw(canvas, QRectF(0, 0, *SIZE), *arguments, **options)
    return canvas, result, pixels(image)


def length(image, color):
    """How many columns of pixels have this colour."""
    return (image == channels(color)).all(axis=2).any(axis=0).sum()


def color_at(image, at):
    return "#" + bytes(image[int(at.y()), int(at.x())]).hex()


def texts(canvas):
    return [label.text for label in canvas.labels]
