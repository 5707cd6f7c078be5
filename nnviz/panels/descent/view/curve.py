"""A loss over one parameter: the curve, the tangent, and the hops down it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.layout import clamped, inset
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.theme import BODY, HAIRLINE, LINE, THICK
from nnviz.i18n import _
from nnviz.panels.descent.scene.frame import DescentFrame
from nnviz.panels.descent.scene.update import Point
from nnviz.panels.descent.view import paths
from nnviz.panels.descent.view.framing import draw_reset, look_at, start_mover, window_of


def draw_curve(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    theme = canvas.theme
    window, stretched = window_of(frame)
    thetas = np.linspace(*window[:2], 300)
    losses = frame.objective.loss(thetas)
    low, high = span(losses, 0.02)
    keys = [Key(_("loss"), theme.muted), Key(_("tangent"), theme.gradient)]
    body = rect.adjusted(0, TITLE - 8, 0, 0)
    floor = low - (high - low) * 36 / max(body.height() - 112, 60)  # room for the move's arrow and numbers
    plot = Plot(canvas, body, Axis(*window[:2], "θ"), Axis(floor, high, "L"), legend=keys)
    area = plot.area
    paths.draw_title(canvas, rect.adjusted(area.left() - rect.left(), 0, 0, 0), frame)
    plot.navigation(lambda x, y: look_at(canvas.host, x, x), _("The curve: drag to pan, scroll to zoom"))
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
        paths.draw_trail(canvas, area, trail, end.runner)
        paths.draw_head(canvas, area, trail[-1], end.runner)
    move = start_mover(canvas.host, window, stretched)
    first = frame.followed.path.losses[0]
    height = first if np.isfinite(first) else low
    plot.grip(frame.settings.start[0], height, theme.ink, lambda x, y: move(x), _("The start"), paths.START)
    if sloped and area.contains(plot.point(theta, loss)):
        _draw_numbers(canvas, plot, frame, here)
    draw_reset(canvas, area, frame)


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
