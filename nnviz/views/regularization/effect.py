"""A column for each network: its fit, its losses, its figures and its weights. A row shares its axes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.scenes.formula import Num
from nnviz.scenes.learning import score
from nnviz.scenes.regularization.effect import TITLES, EffectFrame
from nnviz.widgets import field_map
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.handles import Editable, Handle
from nnviz.widgets.layout import around, columns, inset, rows
from nnviz.widgets.legend import Key, draw_legend, legend_height
from nnviz.widgets.plot import Axis, Plot
from nnviz.widgets.shapes import DISC
from nnviz.widgets.theme import BODY, HEADING, LIGHT, LINE, SMALL, THICK, THIN, Theme
from nnviz.widgets.view import Host, Picture

_GUTTER, _HEAD, _LINE = 104, 42, 21
_STAR, _EDIT = 5, 2  # markers


def effect_pictures(frame: EffectFrame, area: QRectF, compact: bool, host: Host) -> Sequence[Picture]:
    area, foot = rows(area, 1, 1 + legend_height(_keys(LIGHT, frame), area.width()), gap=4)
    square = _cells(area, frame)[0].width() + _HEAD + 10
    height = min(square, (area.height() - 4 * _LINE) * (0.62 if compact else 0.52))
    fits, losses, figures, *weights = rows(area, height, 1.05, 4 * _LINE, *[0.72] * (not compact), gap=4)
    return [
        Picture("fits", fits, partial(_draw_fits, host=host)),
        Picture("losses", losses, partial(_draw_losses, host=host)),
        Picture("figures", figures, _draw_figures),
        *(Picture("weights", rect, _draw_weights) for rect in weights),
        Picture(
            "legend", foot, lambda canvas, rect, frame: draw_legend(canvas, rect, _keys(canvas.theme, frame))
        ),
    ]


def _keys(theme: Theme, frame: EffectFrame) -> list[Key]:
    if classes := frame.problem.class_names():
        keys = field_map.class_keys(theme, classes, False)[:-1]
    else:
        keys = [
            Key(_("training point"), theme.positive, "marker"),
            Key(_("true curve"), theme.muted, "dashed"),
        ]
    keys += [
        Key(_("test point"), theme.muted if classes else theme.good, "hollow")
    ] * frame.settings.show_test
    keys += [
        Key(_("training"), theme.ink),
        Key(_("test"), theme.good),
        Key(_("penalty"), theme.accent, "dashed"),
    ]
    keys.append(Key(_("best epoch"), theme.good, "marker", _STAR))
    return keys + [Key(_("edit"), theme.accent, "marker", _EDIT)] * bool(frame.edits)


def _cells(rect: QRectF, frame: EffectFrame) -> list[QRectF]:
    return columns(rect.adjusted(_GUTTER, 0, 0, 0), *[1] * len(frame.runs), gap=0)


def _plots(canvas: Canvas, rect: QRectF, frame: EffectFrame, x: Axis, y: Axis, title: str) -> list[Plot]:
    """The gutter has the row's title, and the ticks of the vertical axis that they share."""
    marks, muted = y.marks(rect.height() / 45), canvas.theme.muted
    plots = [
        Plot(canvas, cell, replace(x, label=""), replace(y, label="", ticks={}))
        for cell in _cells(rect, frame)
    ]
    area = plots[0].area
    for value, text in marks.items():
        canvas.text(
            text, QPointF(area.left() - 7, plots[0].point(x.low, value).y()), SMALL, muted, align="right"
        )
    canvas.text(title, QPointF(rect.left(), area.center().y()), BODY, bold=True, align="left")
    canvas.text(y.label and f"{y.label} ↑", QPointF(area.left() - 30, area.top() + 8), SMALL, align="right")
    canvas.text(x.label + " →", QPointF(area.left() - 30, area.bottom() + 14), SMALL, align="right")
    return plots


def _draw_heading(canvas: Canvas, cell: QRectF, frame: EffectFrame, name: str, host: Host) -> None:
    settings, at = frame.settings, QPointF(cell.center().x(), cell.top() + 10)
    canvas.text(
        _(TITLES[name]),
        at,
        HEADING if cell.width() > 175 else BODY if cell.width() > 140 else SMALL,
        bold=True,
    )
    at += QPointF(0, 23)

    def offer(setting: str, prefix: str, text: str, step: float, tidy: Callable[[float], float]) -> None:
        value = getattr(settings, setting)
        edit = Editable(value, lambda value: host.edit(**{setting: tidy(value)}), step)
        number = Num(value, id=("setting", setting), given=True)
        canvas.number(
            number, at, SMALL, canvas.theme.muted, prefix=prefix, text=text, edit=edit, name=_(TITLES[name])
        )

    if name in ("small", "large"):
        shape = "-".join(map(str, frame.runs[name == "large"].architecture.sizes))
        offer("small" if name == "small" else "width", "", shape, 0.1, lambda value: max(round(value), 1))
    elif name == "l2":
        offer("l2", "λ = ", i18n.number(settings.l2), 0.0005, lambda value: max(value, 0))
    elif name == "dropout":
        offer("keep", "p = ", i18n.number(settings.keep), 0.005, lambda value: min(max(value, 0.01), 1))
    else:
        canvas.text("λ, p", at, SMALL, canvas.theme.muted)


def _draw_fits(canvas: Canvas, rect: QRectF, frame: EffectFrame, host: Host) -> None:
    for name, cell in zip(frame.names, _cells(rect, frame), strict=True):
        _draw_heading(canvas, cell, frame, name, host)
    rect, settings = rect.adjusted(0, _HEAD - 6, 0, 0), frame.settings
    key = frame.states, settings.dropout == "classic" and settings.keep, settings.show_test
    canvas.cached("fits", key, rect, partial(_draw_answers, rect=rect, frame=frame))


def _draw_answers(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    problem = frame.problem
    labels = (*problem.samples.inputs, problem.samples.target)
    ticks = {mark: i18n.number(mark) for mark in (-2.0, 0.0, 2.0)}
    x, y = (
        Axis(*ends, label, ticks=ticks) for ends, label in zip(problem.ranges((0, 1)), labels, strict=False)
    )
    for owner, plot in enumerate(_plots(canvas, rect, frame, x, y, _("Answer"))):
        if problem.samples.classes:
            field_map.draw_classes(plot, frame.fields[owner])
        else:
            plot.curve(frame.across, frame.curves[owner], canvas.theme.ink, THICK - 1)
        _draw_points(plot, frame)


def _draw_points(plot: Plot, frame: EffectFrame) -> None:
    theme, problem = plot.canvas.theme, frame.problem
    shown = ~problem.test | frame.settings.show_test
    shown &= np.abs(problem.plane((0, 1))).max(axis=1) <= plot.x.high  # only a test point can lie outside
    points, test = problem.plane((0, 1))[shown], problem.test[shown]
    if problem.samples.classes:
        field_map.draw_points(plot, points, problem.samples.y[shown], test)
        return
    plot.markers(points[test, 0], points[test, 1], DISC, theme.good, 2.5, hollow=True)
    plot.curve(frame.across, frame.truth, theme.muted, THIN, dashed=True)
    radius = min(field_map.point_radius(plot, frame.settings.size), 4.5)
    plot.markers(points[~test, 0], points[~test, 1], DISC, theme.positive, radius)


def _draw_losses(canvas: Canvas, rect: QRectF, frame: EffectFrame, host: Host) -> None:
    theme, last = canvas.theme, max(frame.end, *(run.reached for run in frame.runs))
    x, y = Axis(0, last, _("epoch"), whole=True), Axis(0, 1.05 * frame.highest_loss)

    def scrub(plot: Plot, start: QPointF, at: QPointF | None = None) -> None:
        host.go(plot.value(at or start)[0])

    for owner, (run, plot) in enumerate(
        zip(frame.runs, _plots(canvas, rect, frame, x, y, _("Loss")), strict=True)
    ):
        key = run, len(run.history), run.history[-1:].tobytes(), x, y
        canvas.cached(
            f"losses {owner}",
            key,
            inset(plot.area, -2),
            partial(_draw_history, plot=plot, history=run.history),
        )
        for part, color in (("train", theme.ink), ("test", theme.good)):
            if canvas.hovered(("score", owner, part, "loss")):
                plot.curve(np.arange(len(run.history)), run.history[f"{part}_loss"], color, THICK)
        if frame.edits:
            plot.markers(np.array(frame.edits), 0, _EDIT, theme.accent, 4.5)
        if frame.position < int(run.reached):
            plot.rule(theme.muted, x=frame.position)
        canvas.add(
            Handle(plot.area, name=_("Go to an epoch"), click=partial(scrub, plot), drag=partial(scrub, plot))
        )
        epoch, loss = frame.best(owner)
        plot.markers(epoch.value, loss.value, _STAR, theme.good, 10 if canvas.hovered(epoch.id) else 7.5)
        star = around(plot.point(epoch.value, min(loss.value, y.high)), 20)
        canvas.add(Handle(star, epoch.id, _("Go to the best epoch"), click=partial(_go, host, epoch.value)))


def _draw_history(layer: Canvas, plot: Plot, history: Array) -> None:
    theme, plot, epochs = layer.theme, plot.on(layer), np.arange(len(history))
    if history["penalty"].any():
        plot.curve(epochs, history["penalty"], theme.accent, THIN + 0.5, dashed=True)
    plot.curve(epochs, history["train_loss"], theme.ink, LINE)
    plot.curve(epochs, history["test_loss"], theme.good, LINE)


def _go(host: Host, position: float, at: QPointF) -> None:
    host.go(position)


def _draw_figures(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    theme, owners = canvas.theme, range(len(frame.runs))
    lines: tuple[tuple[str, str, Sequence[Num | None]], ...] = (
        (_("training loss"), theme.ink, [score(run, "train", "loss", k) for k, run in enumerate(frame.runs)]),
        (_("test loss"), theme.good, [score(run, "test", "loss", k) for k, run in enumerate(frame.runs)]),
        (
            _("penalty"),
            theme.accent,
            [score(run, "", "penalty", k) if run.recipe.l2 else None for k, run in enumerate(frame.runs)],
        ),
        (_("best epoch"), theme.muted, [frame.best(owner)[0] for owner in owners]),
    )
    for (label, color, numbers), line in zip(lines, rows(rect, *[1] * len(lines), gap=0), strict=True):
        y, main = line.center().y(), color == theme.good
        if main:
            canvas.box(line.adjusted(-6, 0, 0, 0), theme.panel, radius=5)
        canvas.text(label, QPointF(line.left(), y), SMALL, color, bold=main, align="left")
        for number, cell in zip(numbers, _cells(line, frame), strict=True):
            if number:
                canvas.number(number, cell.center(), HEADING if main else BODY, color, bold=main)
            else:
                canvas.text("—", cell.center(), SMALL, theme.muted)


def _draw_weights(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    canvas.cached("weights", frame.states, rect, partial(_draw_histograms, rect=rect, frame=frame))
    for owner, cell in enumerate(_cells(rect, frame)):
        squares, at = frame.squares(owner), cell.topRight() + QPointF(-13, 19)
        text = i18n.number(squares.value, int(squares.value < 100))
        canvas.number(squares, at, SMALL, align="right", text=text)


def _draw_histograms(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    """The counts are on a log scale, since a few large weights matter more than many small ones."""
    theme, (edges, histograms) = canvas.theme, frame.histograms
    across = Axis(
        edges[0], edges[-1], "w", ticks={w: i18n.number(w) for w in (edges[0] / 2, 0, edges[-1] / 2)}
    )
    most = max(map(len, frame.weights))
    up = Axis(0.4, 1.3 * most, "n", log=True, ticks={n: str(n) for n in (1, 100) if n <= most})
    plots = _plots(canvas, rect, frame, across, up, _("Weights"))
    for plot, counts in zip(plots, histograms, strict=True):
        for k in np.flatnonzero(counts).tolist():
            bar = plot.region((edges[k], edges[k + 1]), (up.low, counts[k]))
            canvas.box(inset(bar, 0.4, 0), theme.signed(k - len(counts) // 2))
            column = QRectF(bar.left(), plot.area.top(), bar.width(), plot.area.height())
            canvas.add(Handle(column, name=f"{i18n.integer(counts[k])} / {i18n.integer(counts.sum())}"))
        canvas.text("Σw²", plot.area.topLeft() + QPointF(5, 11), SMALL, theme.muted, align="left")
