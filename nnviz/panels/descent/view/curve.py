"""A loss over one parameter: the curve, the tangent, and the hops down it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.host import Host
from nnviz.drawing.layout import clamped, inset
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.theme import BODY, HAIRLINE, LINE, THICK
from nnviz.i18n import _
from nnviz.panels.descent.scene.frame import DescentFrame
from nnviz.panels.descent.scene.update import Point
from nnviz.panels.descent.view import paths
from nnviz.panels.descent.view.framing import draw_reset, look_at, window_of


def draw_curve(canvas: Canvas, rect: QRectF, frame: DescentFrame, host: Host) -> None:
    theme = canvas.theme
    window, stretched = window_of(frame)
    thetas = np.linspace(*window[:2], 300)
    losses = frame.comparison.loss(thetas)
    low, high = span(losses, 0.02)
    keys = [Key(_("loss"), theme.muted), Key(_("tangent"), theme.gradient)]
    body = rect.adjusted(0, paths.TITLE - 8, 0, 0)
    floor = low - (high - low) * 36 / max(body.height() - 112, 60)  # room for the move's arrow and numbers
    plot = Plot(canvas, body, Axis(*window[:2], "θ"), Axis(floor, high, "L"), legend=keys)
    area = plot.area
    paths.draw_title(canvas, rect.adjusted(area.left() - rect.left(), 0, 0, 0), frame)
    plot.navigation(lambda x, y: look_at(host, x, x), _("The curve: drag to pan, scroll to zoom"))
    plot.curve(thetas, losses, theme.muted, THICK)

    here = frame.update.before if frame.update else Point(frame.comparison, frame.followed, 0)
    theta, loss = here.theta(0).value, here.loss.value
    sloped = (frame.update or not frame.step) and np.isfinite((loss, here.gradient(0).value)).all()
    if sloped:
        reach = theta + np.array([-0.2, 0.2]) * (window[1] - window[0])
        with canvas.clipped(area.adjusted(0, 0, 0, -30)):  # clear of the numbers along the foot
            plot.curve(reach, frame.tangent(here, reach), theme.gradient, THICK)
    for end in paths.shown(canvas, frame):
        trail = plot.pixels(end.path.points[: end.t + 1, 0], end.path.losses[: end.t + 1])
        paths.draw_trail(canvas, area, trail, end.runner)
        paths.draw_head(canvas, area, trail[-1], end.runner)
    move = paths.start_mover(host.edit, window if stretched else None)
    first = frame.followed.path.losses[0]
    height = first if np.isfinite(first) else low
    plot.grip(frame.settings.start[0], height, theme.ink, lambda x, y: move(x), _("The start"), ("start", 0))
    if sloped and area.contains(plot.point(theta, loss)):
        _draw_numbers(canvas, plot, frame, here)
    draw_reset(canvas, area, frame, host)


def _draw_numbers(canvas: Canvas, plot: Plot, frame: DescentFrame, here: Point) -> None:
    """The slope beside its point, and the move along the θ axis."""
    area, slope = plot.area, here.gradient(0)
    at, floor = plot.point(here.theta(0).value, here.loss.value), area.bottom() - 18
    canvas.line(at, QPointF(at.x(), floor), canvas.theme.muted, HAIRLINE, dashed=True)
    side = 1 if slope.value < 0 else -1  # downhill, where the curve leaves room above it
    label = clamped(at + QPointF(100 * side, -26), inset(area, 90, 56))
    trail = plot.pixels(here.path.points[:, 0], here.path.losses)
    walked = paths.filled_in(trail[: frame.reached(frame.followed).t + 1])
    if (np.abs(walked - label.toTuple()) < (80, 16)).all(axis=1).any():  # it goes beside the legend instead
        label = QPointF(area.right() - 90, area.bottom() + 52)
    canvas.number(slope, label, BODY, prefix="∂L/∂θ = ", pill=True, bold=True)
    old, new = here.theta(0), frame.update.theta(0) if frame.update else None
    landing = at
    if frame.update and new and not canvas.hidden(new.id):
        landing = plot.point(new.value, frame.update.loss.value)
        with canvas.clipped(area):
            canvas.line(landing, QPointF(landing.x(), floor), canvas.theme.muted, HAIRLINE, dashed=True)
            tail, tip = QPointF(at.x(), floor), QPointF(landing.x(), floor)
            canvas.arrow(tail, tip, paths.color(canvas, frame.followed), LINE + 1)
        side = 1 if landing.x() >= at.x() else -1
    for number, x, outwards in ((old, at.x(), -side), (new, landing.x(), side)):
        room = area.right() - x if outwards > 0 else x - area.left()
        if number is None or canvas.hidden(number.id):  # even the side that it is on would be a hint
            continue
        where, needed = QPointF(x + 10 * outwards, floor), 40 + 10 * len(number.text(canvas.decimals))
        if room <= needed:  # then it goes inside, above the arrow
            where, outwards = QPointF(x - 10 * outwards, floor - 16), -outwards
        if room > needed or (room > 0 and (new is None or abs(landing.x() - at.x()) > 2 * needed)):
            canvas.number(number, where, BODY, bold=True, align="left" if outwards > 0 else "right")
