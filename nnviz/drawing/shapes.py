"""Lines, fills, markers and images, in stage units, on any paint device. Colours are the theme's."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import count, islice, repeat
from typing import TypeVar, cast

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPaintEngine, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from shiboken6 import Shiboken

from nnviz.drawing.layout import around
from nnviz.drawing.theme import CLASS_ROUNDS, HAIRLINE, LINE, THIN, Theme, qcolor
from nnviz.model.arrays import Array

# Each class's marker, as (corners, turn, outer radius, inner radius); no corners is a disc.
_FORMS = (
    *((4, 45, 1.22, 0), (0, 0, 1, 0), (3, 0, 1.35, 0), (4, 0, 1.3, 0), (3, 180, 1.35, 0), (5, 0, 1.5, 0.7)),
    *(
        (4, 0, 1.5, 0.6),
        (5, 0, 1.15, 0),
        (4, 45, 1.5, 0.6),
        (3, 90, 1.35, 0),
        (3, 270, 1.35, 0),
        (6, 0, 1.4, 0.8),
    ),
)
_MARKERS = tuple(form for turn in range(CLASS_ROUNDS) for form in _FORMS[turn:] + _FORMS[:turn])
SQUARE, DISC = 0, 1
# Qt's enumerations are slow to look up.
_NO_BRUSH, _PREMULTIPLIED = QBrush(), QImage.Format.Format_ARGB32_Premultiplied
_ANTIALIASING, _SMOOTHING = QPainter.RenderHint.Antialiasing, QPainter.RenderHint.SmoothPixmapTransform
T = TypeVar("T")


def in_place(rows: Array, kind: type[T]) -> Iterator[T]:
    """Each row of doubles as a Qt point or line, with no copy. Qt reads them all, given the first.

    The caller must keep the array for as long as they are used.
    """
    assert rows.dtype == float and rows.flags.c_contiguous
    start = rows.__array_interface__["data"][0]
    addresses = islice(count(start, rows.itemsize * rows.shape[1]), len(rows))
    return cast("Iterator[T]", map(Shiboken.wrapInstance, addresses, repeat(kind)))


@lru_cache(maxsize=2048)
def pen(
    color: str | None, width: float = THIN, dashed: bool = False, alpha: float = 1.0, caps: bool = False
) -> QPen:
    if color is None:
        return QPen(Qt.PenStyle.NoPen)
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    cap = Qt.PenCapStyle.SquareCap if caps else Qt.PenCapStyle.FlatCap
    return QPen(qcolor(color, alpha), width, style, cap, Qt.PenJoinStyle.RoundJoin)


class Shapes:
    def __init__(self, painter: QPainter, theme: Theme) -> None:
        self.painter = painter
        self.theme = theme
        self.vector = painter.paintEngine().type() != QPaintEngine.Type.Raster  # SVG or PDF
        self.pixels_per_unit = painter.deviceTransform().m11()

    @property
    def pixel(self) -> float:
        """Its size in units. A line no wider than this is drawn many times faster."""
        return 1 / self.pixels_per_unit

    def _use(self, fill: str | None, outline: str | None, width: float, dashed: bool, alpha: float) -> None:
        self.painter.setPen(pen(outline, width, dashed, 1.0 if fill else alpha))
        self.painter.setBrush(qcolor(fill, alpha) if fill else _NO_BRUSH)

    def box(
        self,
        rect: QRectF,
        fill: str | None = None,
        outline: str | None = None,
        width: float = HAIRLINE,
        radius: float = 0,
        dashed: bool = False,
        alpha: float = 1.0,
    ) -> None:
        if outline and not (fill or radius or dashed):  # a stroked frame costs as much as its whole area
            a, b, c, d = rect.topLeft(), rect.topRight(), rect.bottomRight(), rect.bottomLeft()
            self.painter.setPen(pen(outline, width, False, alpha, True))
            self.painter.drawLines([QLineF(a, b), QLineF(c, d), QLineF(b, c), QLineF(d, a)])
            return
        self._use(fill, outline, width, dashed, alpha)
        if radius:
            self.painter.drawRoundedRect(rect, radius, radius)
        else:
            self.painter.drawRect(rect)

    def circle(
        self,
        centre: QPointF,
        radius: float,
        fill: str | None = None,
        outline: str | None = None,
        width: float = THIN,
        dashed: bool = False,
        alpha: float = 1.0,
    ) -> None:
        self._use(fill, outline, width, dashed, alpha)
        self.painter.drawEllipse(centre, radius, radius)

    def path(
        self,
        path: QPainterPath,
        fill: str | None = None,
        outline: str | None = None,
        width: float = THIN,
        dashed: bool = False,
        alpha: float = 1.0,
    ) -> None:
        self._use(fill, outline, width, dashed, alpha)
        self.painter.drawPath(path)

    def polygon(self, corners: Array, fill: str, outline: str | None = None, alpha: float = 1.0) -> None:
        """`corners` is (n, 2)."""
        self.path(polyline_path(np.concatenate((corners, corners[:1]))), fill, outline, HAIRLINE, alpha=alpha)

    def line(
        self,
        start: QPointF,
        end: QPointF,
        color: str,
        width: float = THIN,
        dashed: bool = False,
        alpha: float = 1.0,
    ) -> None:
        self.painter.setPen(pen(color, width, dashed, alpha))
        self.painter.drawLine(start, end)

    def lines(
        self, ends: Array, color: str, width: float = THIN, alpha: float = 1.0, caps: bool = False
    ) -> None:
        """Many separate lines in one call. `ends` is (n, 4): x, y, x, y."""
        if not len(ends):
            return
        ends = np.ascontiguousarray(ends, float)
        self.painter.setPen(pen(color, width, False, alpha, caps))
        self.painter.drawLines(next(in_place(ends, QLineF)), len(ends))

    def polyline(
        self,
        points: Array,
        color: str,
        width: float = LINE,
        dashed: bool = False,
        alpha: float = 1.0,
        whole: bool = False,
    ) -> None:
        """`points` is (n, 2). A row that is not finite breaks the line. Drawn `whole`, it is smoother."""
        if len(points) < 2:
            return
        if self.vector or dashed or alpha < 1 or whole:
            self.path(polyline_path(points), None, color, width, dashed, alpha)
        else:  # filling one long wide stroke takes five times as long as its segments do
            ends = np.hstack((points[:-1], points[1:]))
            self.lines(ends[np.isfinite(ends).all(axis=1)], color, width, caps=True)

    def arrow(
        self, start: QPointF, tip: QPointF, color: str, width: float = LINE, dashed: bool = False
    ) -> None:
        length = QLineF(start, tip).length()
        if not length > 0.5:
            return
        head = min(length, 6 + 2.6 * width)
        along = (tip - start) * (head / length)
        across = QPointF(-along.y(), along.x()) * 0.42
        self.line(start, tip - along * 0.9, color, width, dashed)
        self._use(color, None, 0, False, 1.0)
        self.painter.drawPolygon(QPolygonF([tip, tip - along + across, tip - along - across]))

    def markers(
        self,
        points: Array,
        shape: int,
        color: str,
        radius: float = 5,
        hollow: bool = False,
        outline: str | None = None,
    ) -> None:
        """One marker at each of the (n, 2) points. `shape` is a class's number, or SQUARE or DISC."""
        colors = (self.theme.background, color) if hollow else (color, outline or self.theme.background)
        look = (shape % len(_MARKERS), *colors, radius, radius * (0.36 if hollow else 0.2))
        points = points[np.isfinite(points).all(axis=1)]
        if self.vector:
            for x, y in points.tolist():
                self.path(_marker(look[0], radius).translated(x, y), *colors, look[-1])
        elif len(points):
            sprite = _sprite(*look, self.pixels_per_unit)
            fragments, shrink = np.empty((len(points), 10)), self.pixel
            fragments[:, :2] = points
            fragments[:, 2:] = (0, 0, sprite.width(), sprite.height(), shrink, shrink, 0, 1)
            first = next(in_place(fragments, QPainter.PixmapFragment))
            self.painter.drawPixmapFragments(first, len(points), sprite)

    def marker(self, at: QPointF, shape: int, color: str, radius: float = 5, hollow: bool = False) -> None:
        self.markers(np.array([[at.x(), at.y()]]), shape, color, radius, hollow)

    def image(self, rect: QRectF, pixels: Array, smooth: bool = True) -> None:
        """`pixels` is (rows, columns) of 32-bit colours, the top row first: see `theme.colormap`."""
        if self.vector and not smooth:  # viewers blur small images, so give them large flat blocks
            pixels = pixels.repeat(max(1, 400 // len(pixels)), 0).repeat(max(1, 400 // pixels.shape[1]), 1)
        pixels = np.ascontiguousarray(pixels)
        height, width = pixels.shape
        image = QImage(pixels.data, width, height, 4 * width, _PREMULTIPLIED)
        self.painter.save()
        self.painter.setRenderHint(_ANTIALIASING, False)
        self.painter.setRenderHint(_SMOOTHING, smooth)
        self.painter.drawImage(rect, image.copy() if self.vector else image)
        self.painter.restore()

    @contextmanager
    def clipped(self, rect: QRectF) -> Iterator[None]:
        self.painter.save()
        # Whole pixels: a clip with fractions is a path, which slows down all that is drawn through it.
        self.painter.setClipRect(rect.toRect(), Qt.ClipOperation.IntersectClip)
        try:
            yield
        finally:
            self.painter.restore()

    @contextmanager
    def faded(self, opacity: float) -> Iterator[None]:
        before = self.painter.opacity()
        self.painter.setOpacity(before * opacity)
        try:
            yield
        finally:
            self.painter.setOpacity(before)


def straight(start: QPointF, end: QPointF) -> QPainterPath:
    path = QPainterPath(start)
    path.lineTo(end)
    return path


def polyline_path(points: Array) -> QPainterPath:
    path: QPainterPath = arrayToQPath(
        points[:, 0].astype(float), points[:, 1].astype(float), connect="finite"
    )
    return path


@cache
def _marker(shape: int, radius: float) -> QPainterPath:
    corners, turn, outer, inner = _MARKERS[shape]
    path = QPainterPath()
    if not corners:
        path.addEllipse(around(QPointF(), 2 * radius))
        return path
    reaches = [outer, inner] * corners if inner else [outer] * corners
    angles = np.radians(turn + np.arange(len(reaches)) * 360 / len(reaches))
    path.addPolygon(
        [QPointF(math.sin(a), -math.cos(a)) * radius * r for a, r in zip(angles, reaches, strict=True)]
    )
    path.closeSubpath()
    return path


@lru_cache(maxsize=256)
def _sprite(shape: int, fill: str, outline: str, radius: float, width: float, scale: float) -> QPixmap:
    side = 2 * math.ceil(1.75 * radius * scale + 1)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(scale, scale)
        painter.setPen(pen(outline, width))
        painter.setBrush(qcolor(fill))
        painter.drawPath(_marker(shape, radius))
    return sprite
