"""What the views of the effect on training share: the points, each network's setting, and its best epoch."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF

from nnviz import i18n
from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Align, Canvas
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import around
from nnviz.drawing.legend import Key
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import SMALL, THIN, Theme
from nnviz.i18n import _
from nnviz.panels.regularization.scene import TITLES, EffectFrame

STAR = 5  # a marker
CROWD = 200  # points, which would hide a curve or a boundary under them


def point_keys(theme: Theme, frame: EffectFrame) -> list[Key]:
    if classes := frame.problem.class_names():
        keys = field_map.class_keys(theme, classes)
    else:
        keys = [
            Key(_("training point"), theme.positive, "marker"),
            Key(_("true curve"), theme.muted, "dashed"),
        ]
    if frame.settings.show_test:
        keys.append(Key(_("validation point"), theme.muted if classes else theme.good, "hollow"))
    return keys


def draw_points(plot: Plot, frame: EffectFrame) -> None:
    theme, problem = plot.canvas.theme, frame.problem
    points = problem.plane((0, 1))
    shown = ~problem.test
    if frame.settings.show_test:
        shown |= np.abs(points).max(axis=1) <= plot.x.high  # only a validation point can lie outside
    points, test = points[shown], problem.test[shown]
    large = min(plot.area.width(), plot.area.height()) > 290 and frame.settings.size <= CROWD
    if problem.samples.classes:
        radius = field_map.point_radius(plot, len(points))
        field_map.draw_points(plot, points, problem.samples.y[shown], test, (radius + large, radius))
        return
    plot.markers(points[test, 0], points[test, 1], DISC, theme.good, 3.5 if large else 2.5, hollow=True)
    radius = min(field_map.point_radius(plot, frame.settings.size), 4.5) * (1.6 if large else 1)
    plot.markers(points[~test, 0], points[~test, 1], DISC, theme.positive, radius)
    plot.curve(frame.across, frame.truth, theme.muted, THIN, dashed=True)


def draw_dial(canvas: Canvas, at: QPointF, frame: EffectFrame, name: str, align: Align = "centre") -> None:
    """The setting that makes a network what it is, to drag or to type over."""
    settings, muted = frame.settings, canvas.theme.muted

    def offer(setting: str, prefix: str, text: str, step: float, tidy: Callable[[float], float]) -> None:
        value = settings.value_of(setting)
        edit = Editable(value, lambda value: canvas.host.edit(**{setting: tidy(value)}), step)
        number = Num(value, id=Id(f"setting {setting}"), given=True)
        canvas.number(
            number, at, SMALL, muted, prefix=prefix, text=text, edit=edit, name=_(TITLES[name]), align=align
        )

    if name in ("small", "large"):
        shape = "-".join(map(str, frame.runs[name == "large"].architecture.sizes))
        offer("small" if name == "small" else "width", "", shape, 0.1, lambda value: max(round(value), 1))
    elif name == "l2":
        offer("l2", "λ = ", i18n.number(settings.l2), 0.0005, lambda value: max(value, 0))
    elif name == "dropout":
        offer("keep", "p = ", i18n.number(settings.keep), 0.005, lambda value: min(max(value, 0.01), 1))
    else:
        canvas.text("λ, p", at, SMALL, muted, align=align)


def loss_axes(frame: EffectFrame) -> tuple[Axis, Axis]:
    last = max(frame.end, *(run.reached for run in frame.runs))
    return Axis(0, last, _("epoch"), whole=True), Axis(0, 1.05 * frame.highest_loss)


def draw_star(plot: Plot, frame: EffectFrame, owner: int, color: str) -> None:
    canvas, (epoch, loss) = plot.canvas, frame.best(owner)
    if len(frame.runs[owner].history) > 1:
        star = plot.point(epoch.value, min(loss.value, plot.y.high))
        canvas.marker(star, STAR, color, 10 if canvas.hovered(epoch.id) else 7.5)
        name = _("Go to the best epoch")
        canvas.add(Handle(around(star, 20), epoch.id, name, click=lambda at: canvas.host.go(epoch.value)))
