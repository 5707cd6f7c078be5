"""Small images: ink on paper, one or many, and sheets of them to click."""

import math
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import around
from nnviz.drawing.tables.heatmap import Heatmap, Scale
from nnviz.drawing.theme import colormap
from nnviz.model.arrays import Array


def square(rect: QRectF) -> QRectF:
    """The largest, at the top of `rect`."""
    side = max(1.0, min(rect.width(), rect.height()))
    return QRectF(rect.center().x() - side / 2, rect.top(), side, side)


def inked(canvas: Canvas, values: Array) -> Array:
    return colormap(values, (canvas.theme.background, canvas.theme.ink))


def draw_ink(canvas: Canvas, rect: QRectF, image: Array) -> None:
    canvas.image(rect, inked(canvas, image), smooth=False)
    canvas.box(rect, None, canvas.theme.muted)


def draw_values(canvas: Canvas, rect: QRectF, values: Quantity, scale: Scale | None = None) -> None:
    """A vector folded into rows, whose entries can be pointed at. By default its largest sets the colours."""
    down = max(rows for rows in range(1, math.isqrt(len(values)) + 1) if len(values) % rows == 0)
    scale = scale or Scale(float(np.abs(values.values).max()))
    Heatmap(values, scale=scale, arrange=lambda flat: flat.reshape(down, -1), largest=0).fill(canvas, rect)


def draw_pixels(canvas: Canvas, rect: QRectF, pixels: Quantity) -> None:
    draw_values(canvas, rect, pixels, Scale(1, canvas.theme.ink))


@lru_cache(maxsize=16)
def _packed(width: float, height: float, count: int, caption: float, largest: float) -> tuple[int, float]:
    """The squares in a row, and their pitch."""

    def pitch(across: int) -> float:
        return min(width / across, height / math.ceil(count / across) - caption, largest)

    def appeal(across: int) -> float:
        """A last row that is nearly empty looks like a mistake."""
        return pitch(across) * (1 - 0.2 * (-count % across) / across)

    across = max(range(count, 0, -1), key=appeal)
    return across, max(pitch(across), 2)


class Sheet:
    """Places for `count` squares in rows, as large as fit in `rect`, each with `caption` units under it."""

    def __init__(self, rect: QRectF, count: int, caption: float = 0, largest: float = 130) -> None:
        self.count = count
        self.across, self.pitch = _packed(rect.width(), rect.height(), count, caption, largest)
        self.down = math.ceil(count / self.across)
        self.side, self._row = 0.9 * self.pitch, self.pitch + caption
        self.rect = around(rect.center(), self.across * self.pitch, self.down * self._row)

    def corners(self) -> Array:
        """(count, 2): the top left of each."""
        row, column = np.divmod(np.arange(self.count), self.across)
        corner = np.array(self.rect.topLeft().toTuple()) + 0.05 * self.pitch
        return np.asarray(corner + np.column_stack((column * self.pitch, row * self._row)))

    @cached_property
    def places(self) -> list[QRectF]:
        return [QRectF(x, y, self.side, self.side) for x, y in self.corners().tolist()]

    def draw(self, canvas: Canvas, pixels: Array, smooth: bool = False) -> None:
        """`pixels` is (count, side²) of colours."""
        side = math.isqrt(pixels.shape[1])
        for place, image in zip(self.places, pixels, strict=True):
            canvas.image(place, image.reshape(side, side), smooth)
        self.outline(canvas, np.arange(self.count), canvas.theme.border, canvas.pixel)

    def outline(self, canvas: Canvas, chosen: Array, color: str, width: float) -> None:
        edges = self.side * np.array([(0, 0, 1, 0), (1, 0, 1, 1), (1, 1, 0, 1), (0, 1, 0, 0)])
        ends = np.tile(self.corners()[chosen], 2)[:, None] + edges
        canvas.lines(ends.reshape(-1, 4), color, width, caps=True)
