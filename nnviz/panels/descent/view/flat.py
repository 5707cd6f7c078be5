"""The surface on flat axes, with the paths on it: a contour map, or with one parameter a curve."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Num
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import around, clamped, inset
from nnviz.drawing.legend import ROW, Key, draw_color_bar, draw_legend
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.theme import BODY, HAIRLINE, LINE, SMALL, THICK, THIN, colormap
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.descent.scene import DescentFrame
from nnviz.panels.descent.scene.landscapes import Terrain, terrain_of
from nnviz.panels.descent.scene.update import Point
from nnviz.panels.descent.view import paths
from nnviz.panels.descent.view.sides import draw_arrow

_SAMPLES, _FIT_SAMPLES = 130, 60  # along each side; a neuron's loss is smooth, and costs a sum
_STAR = 5


def draw_map(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    theme, body = canvas.theme, rect.adjusted(0, TITLE - 8, 0, 0)
    aspect = max(body.width() - 68, 40) / max(body.height() - 50, 40)
    window, stretched = paths.window_of(frame, aspect)
    across, up = frame.parameters
    plot = Plot(canvas, body, Axis(*window[:2], across), Axis(*window[2:], up), aspect=aspect, grid=False)
    area = plot.area
    paths.draw_title(canvas, rect.adjusted(area.left() - rect.left(), 0, 0, 0), frame)
    key = (frame.objective, window)
    terrain = terrain_of(frame.objective, window, _FIT_SAMPLES if frame.objective.fit else _SAMPLES)
    canvas.cached("map", key, inset(area, -1), partial(_draw_ground, plot=plot, terrain=terrain))
    whole = [paths.filled_in(plot.pixels(*runner.path.points.T)) for runner in frame.runners]
    minima = [fit.minimum(l2).tolist() for l2 in (0, fit.l2)] if (fit := frame.objective.fit) else []
    _draw_levels(canvas, plot, terrain, np.concatenate(whole + [plot.pixels(*point) for point in minima]))
    bar = QRectF(area.left(), area.bottom() + 23, area.width() / 2 - 34, ROW)
    draw_color_bar(canvas, bar, theme.terrain, _("low"), _("high"), "L")
    if fit:
        keys = [Key(_("minimum"), theme.ink, "marker", _STAR), Key(_("no L2"), theme.ink, "hollow", _STAR)]
        draw_legend(canvas, bar.translated(area.width() / 2 + 32, 0), keys if fit.l2 else keys[:1], lines=1)
    plot.navigation(partial(paths.look_at, canvas.host), _("The map: drag to pan, scroll to zoom"))

    if fit and fit.l2:
        free, held = minima
        plot.arrow(free, held, theme.ink, THIN, dashed=True)
        plot.markers(free[0], free[1], _STAR, theme.ink, 8, hollow=True)
    trails = {end.runner: plot.pixels(*end.path.points[: end.t + 1].T) for end in paths.shown(canvas, frame)}
    paths.draw_trails(canvas, area, trails)
    paths.add_spots(canvas, area, frame, lambda points, losses: plot.pixels(*points.T))
    if fit:
        plot.markers(minima[-1][0], minima[-1][1], _STAR, theme.ink, 11)
    if frame.update and not paths.withheld(canvas, frame):
        origin = frame.followed.path.points[frame.step - 1]
        for arrow in frame.update.arrows():
            if arrow.scale == 1 and arrow.kind != "step":
                tail, tip = plot.point(*origin + arrow.tail), plot.point(*origin + arrow.tail + arrow.vector)
                with canvas.clipped(area):
                    draw_arrow(canvas, arrow.kind, tail, tip, frame.followed)
    move = paths.start_mover(canvas.host, window, stretched)
    x, y = frame.settings.start
    plot.grip(x, y, theme.ink, move, _("The start"), paths.START)
    for runner, trail in trails.items():
        paths.draw_head(canvas, area, trail[-1], runner, 5 if fit and not frame.step else 8)
    paths.draw_reset(canvas, area, frame)


def _draw_ground(canvas: Canvas, plot: Plot, terrain: Terrain) -> None:
    theme, area = canvas.theme, plot.area
    pixels = colormap(terrain.shade(terrain.values), theme.terrain)
    with canvas.clipped(area):
        half = area.size() / (2 * (len(pixels) - 1))  # the samples are the pixels' centres
        canvas.image(inset(area, -half.width(), -half.height()), pixels[::-1])
        lines = plot.pixels(*terrain.lines[:, :2].T)
        canvas.polyline(lines, paths.contour_color(theme), canvas.pixel)
    canvas.box(area, None, theme.border)


def _draw_levels(canvas: Canvas, plot: Plot, terrain: Terrain, walked: Array) -> None:
    """Writes each contour's value on it, clear of the other labels and of the (n, 2) `walked` places."""
    theme, area = canvas.theme, plot.area
    texts = {level: i18n.number(level) for level in terrain.contours}
    if not texts:
        return
    halves = np.array([[text_width(text, SMALL) / 2 + 4] for text in texts.values()])
    spots = plot.pixels(*terrain.spots.reshape(-1, 2).T).reshape(len(texts), -1, 2)
    x, y = (spots - area.center().toTuple()).transpose(2, 0, 1)  # (levels, spots)
    walked = (walked[:: len(walked) // 200 + 1] - area.center().toTuple()).astype(np.float32)
    free = (abs(x) < area.width() / 2 - halves) & (abs(y) < area.height() / 2 - 14)
    free &= np.fmax.reduce(abs(x - x[:, :1]) + abs(y - y[:, :1]), axis=1, keepdims=True) > 3 * halves
    across, down = (
        abs(v.astype(np.float32)[..., np.newaxis] - w) for v, w in zip((x, y), walked.T, strict=True)
    )
    free &= ~((across < halves[..., np.newaxis] + 8) & (down < 17)).any(axis=2)
    astray = abs(x - 0.6 * y - 0.1 * area.width()) - 0.3 * y  # from one line, along which they read in order
    fills = colormap(terrain.shade(np.array(list(texts))), theme.terrain).tolist()
    for k, text in enumerate(texts.values()):
        if free[k].any():
            best = k, np.where(free[k], astray[k], np.inf).argmin()
            free &= (abs(x - x[best]) > halves + halves[k] + 14) | (abs(y - y[best]) > 24)
            at, fill = QPointF(*spots[best]), f"#{fills[k] & 0xFFFFFF:06x}"
            canvas.box(around(at, 2 * halves[k, 0], SMALL + 2), fill, radius=5)
            canvas.text(text, at, SMALL, theme.muted, on=fill)


def draw_curve(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    """A loss over one parameter: the curve, the tangent, and the hops down it."""
    theme = canvas.theme
    window, stretched = paths.window_of(frame)
    thetas = np.linspace(*window[:2], 300)
    losses = frame.objective.loss(thetas)
    low, high = span(losses, 0.02)
    keys = [Key(_("loss"), theme.muted), Key(_("tangent"), theme.gradient)]
    body = rect.adjusted(0, TITLE - 8, 0, 0)
    floor = low - (high - low) * 36 / max(body.height() - 112, 60)  # room for the move's arrow and numbers
    plot = Plot(canvas, body, Axis(*window[:2], "θ"), Axis(floor, high, "L"), legend=keys)
    area = plot.area
    paths.draw_title(canvas, rect.adjusted(area.left() - rect.left(), 0, 0, 0), frame)
    plot.navigation(
        lambda x, y: paths.look_at(canvas.host, x, x), _("The curve: drag to pan, scroll to zoom")
    )
    plot.curve(thetas, losses, theme.muted, THICK)

    here = frame.update.before if frame.update else frame.start
    theta, loss = here.theta[0].value, here.loss.value
    sloped = (frame.update or not frame.step) and np.isfinite((loss, here.gradient[0].value)).all()
    if sloped:
        reach = theta + np.array([-0.2, 0.2]) * (window[1] - window[0])
        with canvas.clipped(area.adjusted(0, 0, 0, -30)):  # clear of the numbers along the foot
            plot.curve(reach, here.tangent(reach), theme.gradient, THICK)
    for end in paths.shown(canvas, frame):
        trail = plot.pixels(end.path.points[: end.t + 1, 0], end.path.losses[: end.t + 1])
        paths.draw_trails(canvas, area, {end.runner: trail}, edged=False)
        paths.draw_head(canvas, area, trail[-1], end.runner)
    paths.add_spots(canvas, area, frame, lambda points, losses: plot.pixels(points[:, 0], losses))
    move = paths.start_mover(canvas.host, window, stretched)
    first = frame.followed.path.losses[0]
    height = first if np.isfinite(first) else low
    plot.grip(frame.settings.start[0], height, theme.ink, lambda x, y: move(x), _("The start"), paths.START)
    if sloped and area.contains(plot.point(theta, loss)):
        _draw_numbers(canvas, plot, frame, here)
    paths.draw_reset(canvas, area, frame)


def _draw_numbers(canvas: Canvas, plot: Plot, frame: DescentFrame, here: Point) -> None:
    """The slope beside its point, and the move along the θ axis."""
    area, slope = plot.area, here.gradient[0]
    at, floor = plot.point(here.theta[0].value, here.loss.value), area.bottom() - 18
    canvas.line(at, QPointF(at.x(), floor), canvas.theme.muted, HAIRLINE, dashed=True)
    side = 1 if slope.value < 0 else -1  # downhill, where the curve leaves room above it
    label = clamped(at + QPointF(100 * side, -26), inset(area, 90, 56))
    trail = plot.pixels(here.path.points[:, 0], here.path.losses)
    walked = paths.filled_in(trail[: frame.reached(frame.followed).t + 1])
    if (np.abs(walked - label.toTuple()) < (80, 16)).all(axis=1).any():  # it goes beside the legend instead
        label = QPointF(area.right() - 90, area.bottom() + 52)
    canvas.number(slope, label, BODY, prefix="∂L/∂θ = ", pill=True, bold=True)
    if not frame.update or paths.withheld(canvas, frame):  # even the side that it lands on would be a hint
        _write_theta(canvas, area, here.theta[0], QPointF(at.x(), floor), -side)
        return
    after = frame.update.after
    landing = plot.point(after.theta[0].value, after.loss.value)
    tail, tip = QPointF(at.x(), floor), QPointF(landing.x(), floor)
    with canvas.clipped(area):
        canvas.line(landing, tip, canvas.theme.muted, HAIRLINE, dashed=True)
        canvas.arrow(tail, tip, paths.color(canvas, frame.followed), LINE + 1)
    side, length = 1 if tip.x() >= tail.x() else -1, abs(tip.x() - tail.x())
    _write_theta(canvas, area, here.theta[0], tail, -side, length)
    _write_theta(canvas, area, after.theta[0], tip, side, length)


def _write_theta(
    canvas: Canvas, area: QRectF, theta: Num, at: QPointF, side: int, arrow: float = np.inf
) -> None:
    """To the right of `at` if `side` is 1, and to the left if −1; or else above an `arrow` this long."""
    room = area.right() - at.x() if side > 0 else at.x() - area.left()
    needed = 40 + 10 * len(theta.text(canvas.decimals))
    if room <= needed:
        if room <= 0 or arrow <= 2 * needed:
            return
        at, side = at - QPointF(0, 16), -side
    canvas.number(theta, at + QPointF(10 * side, 0), bold=True, align="left" if side > 0 else "right")
