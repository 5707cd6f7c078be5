"""Beside the surface: the standings, the loss at each step, the neuron's fit, and one update close up."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.core.settings import replaced
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, grid, inset
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.plots.curves import Curve, plot_curves
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, HAIRLINE, LARGE, LINE, THICK, THIN
from nnviz.i18n import C_, _
from nnviz.model.arrays import Array
from nnviz.panels.descent.scene import DescentFrame
from nnviz.panels.descent.scene.comparison import Runner
from nnviz.panels.descent.scene.settings import MOST_POINTS
from nnviz.panels.descent.scene.update import Arrow, Point, Update
from nnviz.panels.descent.view import paths

_CHIP, _BETWEEN, _SMALL_STAGE = 30, 6, 760
_DECADES = 8  # that a logarithmic axis of losses spans, at most
_LEGEND = 215  # its width, where it is beside the arrows


def _chips(frame: DescentFrame, width: float) -> tuple[list[QRectF], bool]:
    """Their places, from (0, 0), and whether they have the losses. On a small stage they leave those out,
    sooner than take a second line from the map."""
    names = [text_width(runner.label, BODY, True) + 42 for runner in frame.runners]
    count, loss = len(names), 56 + 10 * max(frame.decimals, 4)
    full = loss + 6 + 6 * len(str(frame.end))  # with its symbol
    spare = (width + _BETWEEN - sum(names)) / count - _BETWEEN
    if spare >= loss or (spare >= 0 and width < _SMALL_STAGE):
        widths = (Fixed(name + min(spare, full + 40)) for name in names)
        return columns(QRectF(0, 0, width, _CHIP), *widths, gap=_BETWEEN), spare >= loss
    down = math.ceil(count / max(1, width // (max(names) + full)))
    room = QRectF(0, 0, width, down * (_CHIP + _BETWEEN) - _BETWEEN)
    return grid(room, math.ceil(count / down), down, _BETWEEN)[:count], True


def standings_height(frame: DescentFrame, width: float) -> float:
    return _chips(frame, width)[0][-1].bottom()


def draw_standings(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    """The legend of every picture: each runner, with its loss. A click follows it."""
    theme, (chips, with_loss) = canvas.theme, _chips(frame, rect.width())
    ends = {end.runner: end for end in paths.shown(canvas, frame)}
    spots: dict[Id, QPointF] = {}
    canvas.spots.append(spots.get)
    for runner, chip in zip(frame.runners, chips, strict=True):
        chip.translate(rect.topLeft())
        color, followed = paths.color(canvas, runner), runner is frame.followed
        fill = theme.tint(color, 0.2 if paths.lit(canvas, runner) else 0.09 if followed else 0)
        canvas.box(chip, fill, color if followed else theme.border, THIN if followed else HAIRLINE, _CHIP / 2)
        y = chip.center().y()
        canvas.marker(QPointF(chip.left() + 18, y), runner.look, color, 6.5)
        at = QPointF(chip.left() + 32, y)
        title = canvas.text(runner.label, at, BODY, color, bold=True, align="left", on=fill)
        name, id = _("Follow {optimizer}").format(optimizer=runner.label), Id("runner", (runner.look,))
        canvas.add(Handle(chip, id, name, click_to_edit(canvas.host, follow=runner.key)))
        spots[Id("standing", (runner.look,))] = QPointF(chip.right() - 40, y)
        if with_loss:
            _write_loss(canvas, ends[runner], QPointF(chip.right() - 12, y), title.right() + 8, fill)


def _write_loss(canvas: Canvas, end: Point, at: QPointF, left: float, fill: str) -> None:
    """It ends `at`, and loses its symbol sooner than pass `left`."""
    if end.t == end.path.last and end.path.outcome not in ("finished", "climbing"):
        word = C_("path", "undefined") if end.path.outcome == "undefined" else C_("path", "diverged")
        canvas.text(_(word), at, BODY, align="right", on=fill)
        return
    loss = replace(end.loss, decimals=0) if 1000 <= abs(end.loss.value) < 1e7 else end.loss
    prefix = f"L{i18n.subscript(end.t)} = "
    fits = text_width(prefix + canvas.written(loss), BODY) <= at.x() - left
    canvas.number(loss, at, BODY, prefix=prefix * fits, align="right", on=fill)


def _loss_axis(frame: DescentFrame) -> Axis:
    """It holds still during the race, and a path that diverges soon leaves it.

    A path that ends above its start counts only as far as it has come, or the axis would foretell the climb.
    """

    def counted(losses: Array) -> Array:
        return losses[: frame.step + 1] if frame.step and (losses[-1:] > losses[:1]).any() else losses

    sound = [counted(runner.path.losses) for runner in frame.runners if runner.path.outcome == "finished"]
    losses = np.concatenate(sound or [counted(runner.path.losses[:30]) for runner in frame.runners])
    losses = losses[np.abs(losses) < 1e150]
    if frame.settings.log_loss and losses.size and losses.min() >= 0 and losses.max() > 1e-100:
        high = 2 * losses.max() if len(sound) in (0, len(frame.runners)) else 100 * losses.max()
        return Axis(max(losses.min() / 2, high / 10**_DECADES), high, "L", log=True)
    if len(sound) < len(frame.runners):
        losses = np.append(losses[losses < 20 * abs(losses[:1])], 3 * losses[:1])
    return Axis(*span(losses, include=0 if (losses >= 0).all() else None), "L")


def draw_losses(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    """Turning and panning the surface leave it as it is."""
    lit = tuple(paths.lit(canvas, runner) for runner in frame.runners)
    ends = tuple((end.runner, end.t) for end in paths.shown(canvas, frame))
    key = (ends, lit, frame.step, frame.settings.log_loss)
    canvas.cached("losses", key, inset(rect, -8), partial(_draw_losses, rect=rect, frame=frame))


def _draw_losses(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    steps, losses = Axis(0, max(frame.end, 1), _(C_("descent", "step")), whole=True), _loss_axis(frame)
    plot = Plot(canvas, rect, steps, losses, _("Loss, on a log scale") if losses.log else _("Loss"))
    curves = []
    for end in paths.shown(canvas, frame):
        values, color = np.maximum(end.path.losses[: end.t + 1], losses.low), paths.color(canvas, end.runner)
        width = LINE + 2 * paths.lit(canvas, end.runner)
        curves.append(Curve(np.arange(end.t + 1), values, color, dot=end.runner.look, width=width))
    if frame.step:
        plot.rule(canvas.theme.muted, x=frame.step)
    plot_curves(plot, curves, frame.step or frame.end, go=canvas.host.go, name=_("Go to a step"))


def draw_fit(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    """The points, which can be dragged, added and removed, and each runner's line."""
    theme, fit, points = canvas.theme, frame.objective.fit, frame.settings.points
    if fit is None:
        return
    edit = canvas.host.edit
    batch = frame.update.before.batch if frame.update else np.arange(len(points))
    keys = [Key(_("in this batch"), theme.gradient, "marker")] if len(batch) < len(points) else []
    x = Axis(min(-2, np.floor(fit.x.min())), max(2.5, np.ceil(fit.x.max() - 0.5) + 0.5), "x")
    y = Axis(min(-3, np.floor(fit.y.min())), max(5, np.ceil(fit.y.max())), "y")
    plot = Plot(canvas, rect, x, y, "ŷ = w x + b")
    if keys and plot.area.width() > 150:
        draw_legend(canvas, QRectF(plot.area.left() + 6, plot.area.top(), plot.area.width() - 6, ROW), keys)
    if len(points) < MOST_POINTS:
        name = _("Add a point")
        canvas.add(Handle(plot.area, None, name, lambda at: edit(points=(*points, plot.value(at)))))
    edges = np.array([x.low, x.high])
    for end in paths.shown(canvas, frame):
        w, b = end.path.points[end.t]
        width = LINE + 2 * paths.lit(canvas, end.runner)
        plot.curve(edges, fit.predict(w, b, edges), paths.color(canvas, end.runner), width)
    plot.markers(fit.x, fit.y, DISC, theme.ink, 4.5)
    if keys:
        plot.markers(fit.x[batch], fit.y[batch], DISC, theme.gradient, 7.5)

    def move(n: int, start: QPointF, now: QPointF) -> None:
        edit(points=replaced(points, n, plot.value(plot.point(*points[n]) + now - start)))

    for n, at in enumerate(plot.pixels(fit.x, fit.y).tolist()):
        id = Id("point", (n,))
        if canvas.hovered(id):
            canvas.circle(QPointF(*at), 11, theme.ink, alpha=0.22)
        others = points[:n] + points[n + 1 :]
        menu = [(_("Remove this point"), partial(edit, points=others))] if len(others) > 1 else []
        canvas.add(Handle(around(QPointF(*at), 16), id, _("A point"), drag=partial(move, n), menu=menu))


def draw_arrow(canvas: Canvas, kind: str, tail: QPointF, tip: QPointF, runner: Runner) -> None:
    width = THICK + 2 if kind == "step" else LINE
    canvas.arrow(tail, tip, _color(canvas, kind, runner), width, dashed=kind == "momentum")


def _color(canvas: Canvas, kind: str, runner: Runner) -> str:
    colors = {"gradient": canvas.theme.gradient, "momentum": canvas.theme.ink}
    return colors.get(kind, paths.color(canvas, runner))


def _key(canvas: Canvas, arrow: Arrow, update: Update) -> Key:
    names = {
        "step": _("adapted step") if update.adaptive else _("step taken"),
        "gradient": _("gradient: −η g"),
        "momentum": _("momentum: −η m̂") if update.adaptive else _("momentum: −η β v"),
    }
    label = names[arrow.kind] + ("" if arrow.scale == 1 else f" × {i18n.number(arrow.scale)}")
    color = _color(canvas, arrow.kind, update.after.runner)
    return Key(label, color, "dashed" if arrow.kind == "momentum" else "arrow")


def draw_update(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    theme, update = canvas.theme, frame.update
    if update is None:
        return
    canvas.box(rect, None, theme.border, radius=10)
    inner, arrows = inset(rect, 12, 8), update.arrows()
    corner = QPointF(inner.right(), inner.top() + 11)
    for i in (1, 0) if update.adaptive else ():
        label, chosen = frame.parameters[i], i == frame.settings.coordinate
        name = _("Work the rule out for {parameter}").format(parameter=label)
        choose = partial(canvas.host.edit, coordinate=i)
        canvas.button(label, corner, choose, name=name, align="right", primary=chosen, printed=chosen)
        corner -= QPointF(28, 0)
    canvas.title(_("Close-up"), QRectF(inner.topLeft(), corner))
    keys, body = [_key(canvas, arrow, update) for arrow in arrows], inner.adjusted(0, TITLE, 0, 0)
    if body.width() > 2.2 * body.height() and body.width() > 320:  # the legend goes beside the arrows
        legend = QRectF(body.left(), body.top(), _LEGEND, (body.height() + len(keys) * ROW) / 2)
        for key in reversed(keys):
            legend = draw_legend(canvas, legend, [key]).adjusted(0, 0, 0, 4)
        room = inset(body.adjusted(_LEGEND, 0, 0, 0), 8)
    else:
        room = inset(draw_legend(canvas, body, keys), 8, 4)
    if paths.withheld(canvas, frame):
        canvas.text("?", room.center(), LARGE, bold=True)
        return
    ends = np.array([(arrow.tail, arrow.tail + arrow.vector) for arrow in arrows]) * (1, -1)
    low, high = ends.min(axis=(0, 1)), ends.max(axis=(0, 1))
    scale = 1 / max(np.max((high - low) / (max(room.width(), 1), max(room.height(), 1))), 1e-300)
    placed = (ends - (low + high) / 2) * scale + room.center().toTuple()
    for arrow, (tail, tip) in zip(arrows, placed.tolist(), strict=True):
        draw_arrow(canvas, arrow.kind, QPointF(*tail), QPointF(*tip), update.after.runner)
    canvas.circle(QPointF(*placed[0, 0]), 5, theme.ink)
