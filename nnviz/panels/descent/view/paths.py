"""What all the pictures share: each runner's look and trail, the surface's title, and its part on show."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id, math
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.host import Host
from nnviz.drawing.layout import inset
from nnviz.drawing.plots.plot import Range
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, FORMULA, HEADING, LINE, THICK, Theme, mix
from nnviz.drawing.typeset import typeset
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.descent.scene import DescentFrame
from nnviz.panels.descent.scene.comparison import Runner
from nnviz.panels.descent.scene.landscapes import Landscape, Window
from nnviz.panels.descent.scene.settings import NARROWEST, WIDEST
from nnviz.panels.descent.scene.update import Point, written

START = Id("start", (0,))
_APART = 9  # steps shorter than this get no dot each
_LONGEST_TRAIL = 25_000  # units of thick line that can be drawn within a frame


def color(canvas: Canvas, runner: Runner) -> str:
    return canvas.theme.classes[runner.look]


def contour_color(theme: Theme) -> str:
    return mix(theme.terrain[-1], theme.ink, 0.22)


def withheld(canvas: Canvas, frame: DescentFrame) -> bool:
    """Whether the class is being asked where the present update lands."""
    return frame.update is not None and not canvas.shows(*frame.update.after.theta)


def shown(canvas: Canvas, frame: DescentFrame) -> list[Point]:
    """Where each runner's trail ends. The followed one comes last, to be drawn on top."""
    ends = [frame.reached(runner) for runner in sorted(frame.runners, key=lambda r: r is frame.followed)]
    if withheld(canvas, frame):
        return [Point(frame.comparison, end.runner, min(end.t, frame.step - 1)) for end in ends]
    return ends


def lit(canvas: Canvas, runner: Runner) -> bool:
    """Whether the pointer is on this runner, or on any of its numbers."""
    id = canvas.attention.hovered
    return id is not None and id.name not in ("start", "point") and id.place[:1] == (runner.look,)


class _Trail(NamedTuple):
    points: Array
    dots: Array
    color: str
    width: float
    length: float


def _trail(canvas: Canvas, area: QRectF, points: Array, runner: Runner) -> _Trail:
    lengths = np.nan_to_num(np.hypot(*np.diff(points, axis=0).T))
    # One point for every few units travelled looks the same, and a path that has settled costs nothing.
    travelled = np.cumsum(lengths) // 4
    kept = np.concatenate(([True], np.diff(travelled, prepend=0) > 0)) | np.isnan(points[:, 0])
    kept[-1] = True
    width, dots = THICK + 1.5 if lit(canvas, runner) else (LINE + THICK) / 2, points[1:][lengths > _APART]
    if (length := np.minimum(lengths, area.width()).sum()) > _LONGEST_TRAIL:
        width, dots = canvas.pixel, dots[:0]
    return _Trail(points[kept], dots, color(canvas, runner), width, length)


def draw_trails(
    canvas: Canvas, area: QRectF, places: Mapping[Runner, Array], dots: bool = True, edged: bool = True
) -> None:
    """Each runner's (n, 2) places on the stage. An edge parts a trail from the ground under it."""
    trails = [_trail(canvas, area, points, runner) for runner, points in places.items()]
    with canvas.clipped(inset(area, -1)):
        for trail in trails:
            if edged and trail.length < _LONGEST_TRAIL / 10:
                canvas.polyline(trail.points, canvas.theme.background, trail.width + 2.5)
        for trail in trails:
            canvas.polyline(trail.points, trail.color, trail.width)
            if dots:
                canvas.markers(trail.dots, DISC, trail.color, 4)


def draw_head(canvas: Canvas, area: QRectF, at: Array, runner: Runner, radius: float = 8) -> None:
    if inset(area, -1).contains(point := QPointF(*at)):
        canvas.marker(point, runner.look, color(canvas, runner), radius)


def add_spots(
    canvas: Canvas, area: QRectF, frame: DescentFrame, place: Callable[[Array, Array], Array]
) -> None:
    """Lets values travel from the trails. `place` takes (n, parameters) points and their losses."""

    def spot(id: Id) -> QPointF | None:
        if id.name not in ("on path", "gradient"):
            return None
        look, t, *parameter = id.place
        apart = QPointF(
            0, sum(30 * i - 15 for i in parameter)
        )  # a vector's entries leave one above the other
        for end in shown(canvas, frame):
            if end.runner.look == look and t <= end.t:
                at = QPointF(*place(end.path.points[t : t + 1], end.path.losses[t : t + 1])[0])
                return at + apart if np.isfinite(at.toTuple()).all() and area.contains(at) else None
        return None

    canvas.spots.append(spot)


def draw_title(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    """The surface's name and, where there is room, its formula."""
    line = QRectF(rect.left(), rect.top() - 14, rect.width(), TITLE + 18)
    place = frame.objective.landscape
    canvas.cached("title", (place.name, place.formula), line, lambda layer: _draw_title(layer, rect, place))


def _draw_title(canvas: Canvas, rect: QRectF, place: Landscape) -> None:
    names = {"parabola": _("An illustrative parabola"), "wells": _("Two wells")}
    name = names.get(place.name) or _(place.label)
    name = name[0].upper() + name[1:]
    room = rect.width() - text_width(name, BODY, True) - 24
    if text := place.formula:
        row = math("L = #", written(text, {}))
        box = typeset(row, canvas.style(symbolic=True))
        needed = box.width * BODY / FORMULA if box.height < 2.5 * FORMULA else np.inf
        if not place.name and room < needed <= rect.width() - 8:  # how it was read matters more than its name
            name, room = "", rect.width() - 8
        if needed <= room:
            stacked = box.height > 2 * FORMULA
            at = rect.topRight() + QPointF(-8, 7 if stacked else 11)
            canvas.formula(row, at, BODY if stacked else HEADING, align="right", symbolic=True, width=room)
    canvas.title(name, rect)


def filled_in(points: Array) -> Array:
    """The path with points between its own, so that a long step can be followed over the ground."""
    steps = np.arange(len(points))
    finer = np.linspace(0, steps[-1], steps[-1] * max(1, min(8, 800 // len(points))) + 1)
    return np.column_stack([np.interp(finer, steps, values) for values in points.T])


def window_of(frame: DescentFrame, aspect: float | None = None) -> tuple[Window, bool]:
    """The window, widened to `aspect` so that angles are true, and whether it was stretched to the start."""
    window = _widened(frame.settings.window or frame.objective.landscape.window, aspect)
    edges = list(window)
    for i, value in enumerate(() if frame.settings.window else frame.settings.start):
        low, high = edges[2 * i : 2 * i + 2]
        if not low <= value <= high:
            room = 0.15 * max(value - low, high - value)
            edges[2 * i : 2 * i + 2] = min(low, value - room), max(high, value + room)
    left, right, bottom, top = edges
    return _widened((left, right, bottom, top), aspect), tuple(edges) != window


def _widened(window: Window, aspect: float | None) -> Window:
    left, right, bottom, top = window
    if aspect is None:
        return window
    x, y, half = (left + right) / 2, (bottom + top) / 2, max(right - left, (top - bottom) * aspect) / 2
    return x - half, x + half, y - half / aspect, y + half / aspect


def look_at(host: Host, x: Range, y: Range) -> None:
    """Panning and zooming simply stop at their limits."""
    finest = max(NARROWEST, 1e-4 * max(map(abs, (*x, *y))))  # beyond this, the ticks would all read the same
    if min(x[1] - x[0], y[1] - y[0]) > finest and max(map(abs, (*x, *y))) < WIDEST:
        host.edit(window=(*x, *y))


def start_mover(host: Host, window: Window, stretched: bool) -> Callable[..., object]:
    """A window that was stretched to the start must hold still while that is dragged."""
    return lambda *start: host.edit(start=start, window=window) if stretched else host.edit(start=start)


def draw_reset(canvas: Canvas, area: QRectF, frame: DescentFrame) -> None:
    """The button that undoes panning and zooming, over whatever is written in that corner."""
    if frame.settings.window and not canvas.attention.on_paper:
        at = area.topRight() + QPointF(-8, 22)
        covered = canvas.button(_("Reset the view"), at, lambda: canvas.host.edit(window=None), align="right")
        canvas.labels[:-1] = [label for label in canvas.labels[:-1] if not label.rect.intersects(covered)]
