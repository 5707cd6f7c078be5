"""The surface in three dimensions: tiles painted from the back to the front, which needs no GPU."""

import math
from functools import cache, lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around
from nnviz.drawing.plots.plot import Axis
from nnviz.drawing.shapes import in_place
from nnviz.drawing.theme import HAIRLINE, SMALL, THIN, channels, colormap, mix, packed
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.descent.scene import DescentFrame
from nnviz.panels.descent.scene.landscapes import Terrain, terrain_of
from nnviz.panels.descent.view import paths

_TILES = 32  # along each side
_MOST_FAINT = 1000  # points of a path; translucent lines are slow
_TALL = 1.0  # the height of the box, whose floor runs from −1 to 1
_CORNERS = np.empty((_TILES**2, 4, 2))
_REACHES = np.geomspace(0.12, 2.4, 9)[:, np.newaxis]  # along a line of sight
_LIGHT = np.array([-0.45, -0.35, 0.82])


class _Camera:
    """Looks at the box from `turn` degrees around it and `tilt` above it, without perspective."""

    def __init__(self, terrain: Terrain, rect: QRectF, turn: float, tilt: float) -> None:
        self.terrain, self.rect = terrain, rect
        a, e = math.radians(turn), math.radians(tilt)
        self.eye = np.array([math.sin(a) * math.cos(e), -math.cos(a) * math.cos(e), math.sin(e)])
        right = np.array([math.cos(a), math.sin(a), 0])
        across = (rect.width() - 130) / 2.83
        down = (rect.height() - 30) / (2.83 * math.sin(e) + _TALL * math.cos(e))
        down = max(1, min(down, across))
        across = max(1, min(across, 1.5 * down))
        self._screen = np.stack((right * across, -np.cross(self.eye, right) * down), -1)
        self.heights = _TALL * terrain.height(terrain.values)

    def box(self, points: Array, losses: Array) -> Array:
        """(n, 3) places in the box, for (n, 2) parameters. What lies outside it is NaN."""
        t = self.terrain
        floor = 2 * (points - (t.x[0], t.y[0])) / (t.x[-1] - t.x[0], t.y[-1] - t.y[0]) - 1
        places = np.column_stack((floor, _TALL * np.minimum(t.height(losses), 1.05)))
        return np.where((np.abs(floor) <= 1.0001).all(axis=1, keepdims=True), places, np.nan)

    def project(self, places: Array) -> Array:
        projected: Array = (places - (0, 0, _TALL / 2)) @ self._screen + self.rect.center().toTuple()
        return projected

    def under(self, at: QPointF) -> list[float]:
        """The parameters of the visible sample that is drawn nearest to `at`."""
        t = self.terrain
        points = np.stack(np.meshgrid(t.x, t.y), axis=-1).reshape(-1, 2)
        places = self.box(points, t.values.ravel())
        nearest = np.argsort(np.hypot(*(self.project(places) - at.toTuple()).T))[:12]
        best = nearest[np.isfinite(self.seen(places[nearest])[:, 0]).argmax()]
        return [float(f"{value:.5g}") for value in points[best]]

    def seen(self, places: Array) -> Array:
        """`places`, with NaN for those that the surface hides: it rises above their line to the eye."""
        x, y, z = (v + _REACHES * way for v, way in zip(np.nan_to_num(places).T, self.eye, strict=True))
        last = len(self.heights) - 1
        cells = tuple(np.clip((v + 1) * (last / 2) + 0.5, 0, last).astype(int) for v in (y, x))
        hidden = ((self.heights[cells] > z + 0.03) & (abs(x) <= 1) & (abs(y) <= 1)).any(axis=0)[:, np.newaxis]
        return np.where(hidden, np.nan, places)


def draw_relief(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    s, body = frame.settings, rect.adjusted(0, TITLE, 0, -20)
    paths.draw_title(canvas, rect, frame)
    window, stretched = paths.window_of(frame)
    camera = _Camera(terrain_of(frame.objective, window, 2 * _TILES + 1), body, s.turn, s.tilt)
    key = (frame.objective, window, s.turn, s.tilt)
    canvas.cached("relief", key, body, partial(_draw_surface, camera=camera, parameters=frame.parameters))
    note = _("Height is the loss, on a log scale.") if camera.terrain.knee else _("Height is the loss.")
    at, note = QPointF(rect.left(), rect.bottom() - 9), f"{note} {_('Drag to turn.')}"
    canvas.text(note, at, SMALL, canvas.theme.muted, align="left", width=rect.width())

    def turn(start: QPointF, now: QPointF) -> None:
        sideways, down = 0.4 * (now - start).x(), 0.4 * (now - start).y()
        canvas.host.edit(turn=(s.turn - sideways + 180) % 360 - 180, tilt=min(max(s.tilt + down, 5), 90))

    def zoom(at: QPointF, factor: float) -> None:
        edges = np.reshape(window, (2, 2))
        centres = edges.mean(axis=1, keepdims=True)
        paths.look_at(canvas.host, *(centres + (edges - centres) / factor).tolist())

    canvas.add(Handle(body, None, _("The surface: drag to turn it"), drag=turn, zoom=zoom))
    trails, heads = {}, {}
    for end in paths.shown(canvas, frame):
        points = paths.filled_in(end.path.points[: end.t + 1])
        losses = frame.objective.loss(*points.T) if len(points) > end.t + 1 else end.path.losses[: end.t + 1]
        places = camera.box(points, losses)
        with canvas.faded(0.3):  # what the surface hides
            faint = camera.project(places[:_MOST_FAINT])
            canvas.polyline(faint, paths.color(canvas, end.runner), canvas.pixel)
        trails[end.runner], heads[end.runner] = (
            camera.project(camera.seen(places)),
            camera.project(places[-1]),
        )
    paths.draw_trails(canvas, body, trails, dots=False)
    paths.add_spots(canvas, body, frame, lambda points, losses: camera.project(camera.box(points, losses)))
    for runner, head in heads.items():
        paths.draw_head(canvas, body, head, runner)
    start = camera.box(np.array([s.start]), frame.followed.path.losses[:1])
    if np.isfinite(start).all():
        at = QPointF(*camera.project(start[0]))
        move = paths.start_mover(canvas.host, window, stretched)
        canvas.circle(at, 15 if canvas.hovered(paths.START) else 12, canvas.theme.ink, alpha=0.22)
        canvas.circle(at, 7, canvas.theme.ink, canvas.theme.background, 2)

        def slide(pressed: QPointF, now: QPointF) -> None:
            move(*camera.under(at + now - pressed))

        canvas.add(Handle(around(at, 30), paths.START, _("The start"), drag=slide))
    paths.draw_reset(canvas, body, frame)


def _draw_surface(canvas: Canvas, camera: _Camera, parameters: tuple[str, ...]) -> None:
    theme, terrain = canvas.theme, camera.terrain
    floor = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], float)
    canvas.polyline(camera.project(floor[[0, 1, 2, 3, 0]]), theme.border, THIN)
    post = floor[camera.project(floor)[:, 0].argmin()]
    foot, top = (QPointF(*camera.project(post + np.array([0, 0, up]))) for up in (0, _TALL))
    canvas.line(foot, top, theme.muted, THIN)
    _draw_tiles(canvas, camera)
    places = camera.seen(camera.box(terrain.lines[:, :2], terrain.lines[:, 2]))
    canvas.polyline(camera.project(places), paths.contour_color(theme), canvas.pixel)

    def write(text: str, at: QPointF, color: str) -> None:
        rect = around(at, text_width(text, SMALL) + 6, SMALL + 2)
        if camera.rect.contains(rect) and not any(rect.intersects(label.rect) for label in canvas.labels):
            canvas.text(text, at, SMALL, color)

    write("L", top - QPointF(0, 14), theme.ink)
    for value, text in Axis(terrain.low, terrain.high).marks(4).items():
        at = foot + (top - foot) * float(terrain.height(np.array(value)))
        canvas.line(at, at - QPointF(4, 0), theme.muted, THIN)
        write(text, at - QPointF(text_width(text, SMALL) / 2 + 8, 0), theme.muted)
    for i, values in enumerate((terrain.x, terrain.y)):
        ticks = Axis(values[0], values[-1]).marks(4)
        places = np.zeros((len(ticks) + 1, 3))
        places[1:, i] = np.interp(list(ticks), values[[0, -1]], (-1, 1))
        places[:, 1 - i] = math.copysign(1, camera.eye[1 - i]) * np.array([1.4, *[1.14] * len(ticks)])
        texts = parameters[i], *ticks.values()
        for text, place in zip(texts, camera.project(places).tolist(), strict=True):
            write(text, QPointF(*place), theme.ink if text == parameters[i] else theme.muted)


def _draw_tiles(canvas: Canvas, camera: _Camera) -> None:
    theme, side = canvas.theme, np.linspace(-1, 1, _TILES + 1)
    mesh = np.stack((*np.meshgrid(side, side), camera.heights[::2, ::2]), axis=-1)
    tiles = np.stack((mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]), axis=2).reshape(-1, 4, 3)
    order = np.argsort(tiles[:, 0, :2] @ camera.eye[:2])
    order = order[np.isfinite(tiles[order]).all(axis=(1, 2))]
    tiles = tiles[order]
    normals = np.cross(tiles[:, 2] - tiles[:, 0], tiles[:, 3] - tiles[:, 1])
    light = np.clip(normals @ _LIGHT / np.linalg.norm(normals, axis=1), 0, 1)
    from_below = normals @ camera.eye < 0
    shades = camera.terrain.shade(
        np.nan_to_num(camera.terrain.values[1::2, 1::2].ravel()[order])
    )  # as on the flat map
    ground = colormap(shades, theme.terrain)[:, np.newaxis] >> np.array([16, 8, 0]) & 0xFF
    shadow = np.minimum(0.5 * (1 - light) ** 1.5 + 0.3 * from_below, 1)[:, np.newaxis]
    fills = packed(ground + shadow * (channels(mix(theme.terrain[-1], "#000000", 0.55)) - ground)).tolist()
    painter = canvas.painter
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # which would leave a seam round each tile
    painter.setPen(Qt.PenStyle.NoPen)
    _CORNERS[: len(tiles)] = camera.project(tiles)
    for fill, corners in zip(fills, _corner_points(), strict=False):
        if canvas.vector:  # viewers antialias, so there the seams are painted over
            painter.setPen(QPen(_brush(fill), HAIRLINE / 2))
        painter.setBrush(_brush(fill))
        painter.drawConvexPolygon(corners)
    painter.restore()


@cache
def _corner_points() -> list[list[QPointF]]:
    """They follow `_CORNERS`. They are made once, since it is slower to make points than to paint tiles."""
    points = list(in_place(_CORNERS.reshape(-1, 2), QPointF))
    return [points[k : k + 4] for k in range(0, len(points), 4)]


@lru_cache(maxsize=4096)
def _brush(pixel: int) -> QBrush:
    return QBrush(QColor.fromRgb(pixel))
