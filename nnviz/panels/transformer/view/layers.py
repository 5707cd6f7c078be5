"""Keeping the pictures of a pretrained model's insides while its temperature slides."""

from collections.abc import Callable

from PySide6.QtCore import QRectF

from nnviz import i18n
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import inset
from nnviz.panels.transformer.scene.frame import NextWordFrame
from nnviz.panels.transformer.scene.pretrained import PretrainedFrame


def draw_inside(
    canvas: Canvas, name: str, rect: QRectF, frame: NextWordFrame, draw: Callable[[Canvas], object]
) -> None:
    """Anything before the scores. A model in training has new numbers in each frame, so nothing is kept."""
    if not isinstance(frame, PretrainedFrame):
        draw(canvas)
        return
    looks = canvas.attention.hovered, frozenset(canvas.attention.step), i18n.language()
    key = frame.reading, frame.settings.silenced, frame.part, frame.block, frame.head, frame.focus, looks
    canvas.cached(name, key, inset(rect, -6), draw)
