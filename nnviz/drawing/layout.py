"""Dividing rectangles."""

from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.theme import GAP


class Fixed(NamedTuple):
    """A size in units. A bare number is a share of what the fixed sizes leave."""

    units: float


def columns(rect: QRectF, *sizes: float | Fixed, gap: float = GAP) -> list[QRectF]:
    """`rect` cut into columns."""
    return [
        QRectF(rect.left() + x, rect.top(), width, rect.height())
        for x, width in _cuts(rect.width(), sizes, gap)
    ]


def rows(rect: QRectF, *sizes: float | Fixed, gap: float = GAP) -> list[QRectF]:
    """As `columns`, from the top down."""
    return [
        QRectF(rect.left(), rect.top() + y, rect.width(), height)
        for y, height in _cuts(rect.height(), sizes, gap)
    ]


def grid(rect: QRectF, across: int, down: int, gap: float = GAP) -> list[QRectF]:
    return [cell for row in rows(rect, *[1] * down, gap=gap) for cell in columns(row, *[1] * across, gap=gap)]


def inset(rect: QRectF, across: float, down: float | None = None) -> QRectF:
    down = across if down is None else down
    return rect.adjusted(across, down, -across, -down)


def around(centre: QPointF, width: float, height: float | None = None) -> QRectF:
    height = width if height is None else height
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)


def clamped(at: QPointF, rect: QRectF) -> QPointF:
    """The point of `rect` that is nearest to `at`."""
    return QPointF(min(max(at.x(), rect.left()), rect.right()), min(max(at.y(), rect.top()), rect.bottom()))


def _cuts(length: float, sizes: tuple[float | Fixed, ...], gap: float) -> list[tuple[float, float]]:
    """Where each part starts, and how long it is."""
    fixed = sum(size.units for size in sizes if isinstance(size, Fixed))
    shares = sum(size for size in sizes if not isinstance(size, Fixed))
    free = max(0, length - gap * (len(sizes) - 1) - fixed)
    lengths = [size.units if isinstance(size, Fixed) else free * size / shares for size in sizes]
    return list(zip(accumulate((part + gap for part in lengths), initial=0.0), lengths, strict=False))
