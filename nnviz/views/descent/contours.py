"""The contour map, with the paths on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.scenes.descent.frame import DescentFrame
from nnviz.scenes.descent.terrain import Terrain, terrain_of
from nnviz.views.descent import paths
from nnviz.views.descent.arrows import draw_arrow
from nnviz.views.descent.framing import look_at, window_of
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.fonts import text_width
from nnviz.widgets.layout import around, inset
from nnviz.widgets.legend import ROW, Key, draw_color_bar, draw_legend
from nnviz.widgets.plot import Axis, Plot
from nnviz.widgets.theme import SMALL, THIN, Theme, colormap
from nnviz.widgets.view import Host

_SAMPLES = 130
_PALEST = 0.12  # even the lowest ground is tinted, to tell it from where the formula is undefined
_STAR = 5


def shades(theme: Theme) -> tuple[str, str]:
    """Of low and high ground: greys, which leave the colours to the paths."""
    return theme.background, theme.tint(theme.muted, 0.32)


def draw_map(canvas: Canvas, rect: QRectF, frame: DescentFrame, host: Host) -> None:
    theme, body = canvas.theme, rect.adjusted(0, paths.TITLE - 8, 0, 0)
    aspect = max(body.width() - 68, 40) / max(body.height() - 50, 40)
    window, stretched = window_of(frame, aspect)
    across, up = frame.parameters
    plot = Plot(canvas, body, Axis(*window[:2], across), Axis(*window[2:], up), aspect=aspect, grid=False)
    area = plot.area
    paths.draw_title(canvas, rect.adjusted(area.left() - rect.left(), 0, 0, 0), frame)
    key, terrain = (frame.course.identity, window), terrain_of(frame.course, window, _SAMPLES)
    canvas.cached("map", key, inset(area, -1), partial(_draw_ground, plot=plot, terrain=terrain))
    whole = [paths.filled_in(plot.pixels(*runner.path.points.T)) for runner in frame.runners]
    minima = [plot.pixels(*fit.minimum(l2)) for l2 in (0, fit.l2)] if (fit := frame.course.fit) else []
    _draw_levels(canvas, plot, terrain, np.concatenate(whole + minima))
    bar = QRectF(area.left(), area.bottom() + 23, area.width() / 2 - 16, ROW)
    draw_color_bar(canvas, bar, shades(theme), _("low"), _("high"), "L")
    draw_legend(canvas, bar.translated(area.width() / 2 + 20, 0), _keys(theme, frame), lines=1)
    plot.navigation(partial(look_at, host), _("The map: drag to pan, scroll to zoom"))

    if fit:
        free, held = fit.minimum(0), fit.minimum(fit.l2)
        if fit.l2:
            plot.arrow(free.tolist(), held.tolist(), theme.ink, THIN, dashed=True)
            plot.markers(free[0], free[1], _STAR, theme.ink, 8, hollow=True)
    ends = paths.shown(canvas, frame)
    trails = [plot.pixels(*end.path.points[: end.t + 1].T) for end in ends]
    for end, trail in zip(ends, trails, strict=True):
        paths.draw_trail(canvas, area, trail, end.runner)
    if fit:
        plot.markers(held[0], held[1], _STAR, theme.ink, 11)
    if frame.update and not paths.withheld(canvas, frame):
        origin = frame.followed.path.points[frame.step - 1]
        for arrow in frame.update.arrows():
            if arrow.scale == 1 and arrow.kind != "step":
                tail, tip = plot.point(*origin + arrow.tail), plot.point(*origin + arrow.tail + arrow.vector)
                with canvas.clipped(area):
                    draw_arrow(canvas, arrow.kind, tail, tip, frame.followed)
    move = paths.start_mover(host.edit, window if stretched else None)
    x, y = frame.settings.start
    plot.grip(x, y, theme.ink, move, _("The start"), ("start", 0))
    for end, trail in zip(ends, trails, strict=True):
        paths.draw_head(canvas, area, trail[-1], end.runner, 5 if fit and not frame.step else 8)
    if frame.settings.window:
        at = area.topRight() + QPointF(-8, 22)
        covered = canvas.button(_("Reset the view"), at, lambda: host.edit(window=None), align="right")
        canvas.labels[:-1] = [label for label in canvas.labels[:-1] if not label.rect.intersects(covered)]


def _keys(theme: Theme, frame: DescentFrame) -> list[Key]:
    fit = frame.course.fit
    keys = [Key(_("minimum"), theme.ink, "marker", _STAR)] if fit else []
    return [*keys, Key(_("without L2"), theme.ink, "hollow", _STAR)] if fit and fit.l2 else keys


def _draw_ground(canvas: Canvas, plot: Plot, terrain: Terrain) -> None:
    theme, area = canvas.theme, plot.area
    pixels = colormap(_PALEST + (1 - _PALEST) * terrain.shade(terrain.values), shades(theme))
    with canvas.clipped(area):
        half = area.size() / (2 * (len(pixels) - 1))  # the samples are the pixels' centres
        canvas.image(inset(area, -half.width(), -half.height()), pixels[::-1])
        for points in terrain.contours.values():
            canvas.polyline(plot.pixels(*points.T), theme.tint(theme.muted, 0.6), 1 / canvas.pixels_per_unit)
    canvas.box(area, None, theme.border)


def _draw_levels(canvas: Canvas, plot: Plot, terrain: Terrain, walked: Array) -> None:
    """Writes each contour's value on it, clear of the other labels and of the (n, 2) `walked` places."""
    theme, area = canvas.theme, plot.area
    centre, taken = np.array(area.center().toTuple()), np.empty((0, 2))
    walked = walked[:: len(walked) // 400 + 1]
    for level, points in list(terrain.contours.items())[:: 1 + len(terrain.contours) // 15]:
        text, spots = i18n.number(level), plot.pixels(*points[:: len(points) // 40 + 1].T)
        half = text_width(text, SMALL) / 2 + 4
        spots = spots[
            (np.abs(spots - centre) < (area.width() / 2 - half, area.height() / 2 - 14)).all(axis=1)
        ]
        if not len(spots) or np.ptp(spots, axis=0).max() < 3 * half:
            continue
        for others, across, down in ((taken, half + 34, 24), (walked, half + 8, 17)):
            clear = (abs(spots[:, :1] - others[:, 0]) > across) | (abs(spots[:, 1:] - others[:, 1]) > down)
            spots = spots[clear.all(axis=1)]
        if len(spots):  # along one line, where they are easy to read in order
            x, y = (spots - centre).T
            taken = np.vstack((taken, spots[(abs(x - 0.6 * y - 0.1 * area.width()) - 0.3 * y).argmin()]))
            fill = theme.tint(
                shades(theme)[1], _PALEST + (1 - _PALEST) * float(terrain.shade(np.array(level)))
            )
            canvas.box(around(at := QPointF(*taken[-1]), 2 * half, SMALL + 2), fill)
            canvas.text(text, at, SMALL, theme.muted, on=fill)
