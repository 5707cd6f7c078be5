"""Dividing rectangles."""

from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.theme import GAP


def columns(rect: QRectF, *shares: float, gap: float = GAP) -> list[QRectF]:
    """`rect` cut into columns. A share above 20 is a width in units; the others divide what is left."""
    return [
        QRectF(rect.left() + x, rect.top(), width, rect.height())
        for x, width in _cuts(rect.width(), shares, gap)
    ]


def rows(rect: QRectF, *shares: float, gap: float = GAP) -> list[QRectF]:
    """As `columns`, from the top down."""
    return [
        QRectF(rect.left(), rect.top() + y, rect.width(), height)
        for y, height in _cuts(rect.height(), shares, gap)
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


def _cuts(length: float, shares: tuple[float, ...], gap: float) -> list[tuple[float, float]]:
    free = max(0, length - gap * (len(shares) - 1) - sum(share for share in shares if share > 20))
    parts = sum(share for share in shares if share <= 20)
    sizes = [share if share > 20 else free * share / parts for share in shares]
    return list(zip(accumulate((size + gap for size in sizes), initial=0.0), sizes, strict=False))
