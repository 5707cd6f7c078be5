"""The view of `regularization`, with the pictures of the cures' effect on training."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.supervised import replay, reseed
from nnviz.controls.view import Button, Picture, View
from nnviz.core.formula import Id, Num
from nnviz.core.settings import DATA, EXAMPLE, LEARNING, NETWORK, VIEW
from nnviz.core.supervised.learning import score
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import Key, draw_legend, legend_height
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.curves import EDIT, Curve, plot_curves, run_curves
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.tables.table import Cell, Column, Row, Table
from nnviz.drawing.theme import BODY, HEADING, LIGHT, SMALL, THICK, THIN, Theme
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.panels.regularization.scene import TITLES, EffectFrame
from nnviz.panels.regularization.scene.arithmetic import DropoutFrame, PenaltyFrame
from nnviz.panels.regularization.scene.settings import CURES, RegularizationSettings
from nnviz.panels.regularization.view.arithmetic import dropout_pictures, penalty_pictures

AnyFrame = EffectFrame | PenaltyFrame | DropoutFrame
_GUTTER, _HEAD, _LINE = 104, 42, 21
_STAR = 5  # a marker
_CROWD = 200  # points, which would hide a curve or a boundary under them


class RegularizationView(View[AnyFrame]):
    hint = N_("Press Play, then change λ or p. Click any number to see where it comes from.")
    help = N_(
        "A network that is too large learns the noise in its training points: its training loss keeps "
        "falling while its validation loss rises. L2 makes large weights costly, dropout silences units at "
        "random, and stopping at the star ends training before the harm is done. The large networks start "
        "from the same weights. Changing λ or p continues the training, and Replay starts it again.\n"
        "Under Show, follow either cure step by step. Drag a weight’s bar, or click a unit to drop it. "
        "Here p is the probability of keeping a unit; PyTorch and Keras ask for 1 − p."
    )
    card_height = 170
    groups: ClassVar = (EXAMPLE, CURES, DATA, NETWORK, LEARNING, VIEW)

    def pictures(self, frame: AnyFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        match frame:
            case EffectFrame():
                return _effect_pictures(frame, area)
            case PenaltyFrame():
                return penalty_pictures(frame, area, compact)
            case DropoutFrame():
                return dropout_pictures(frame, area)

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Replay"), CURES, partial(replay, self.host), when=_trains),
            Button(N_("Draw the data again"), DATA, partial(reseed, self.host, "data_seed"), when=_trains),
        )


def _trains(settings: RegularizationSettings) -> bool:
    return settings.mode == "effect"


def _effect_pictures(frame: EffectFrame, area: QRectF) -> Sequence[Picture]:
    """A column for each network: its fit, its losses, its figures and its weights. A row shares its axes."""
    area, foot = rows(area, 1, Fixed(1 + legend_height(_keys(LIGHT, frame), area.width())), gap=4)
    tall = area.height() >= 520  # else the histograms make way
    upright = _cells(area, frame)[0].width() * (1 if frame.problem.samples.classes else 1.4) + _HEAD + 10
    height = min(upright, (area.height() - 4 * _LINE) * (0.52 if tall else 0.62))
    fits, losses, figures, *weights = rows(area, Fixed(height), 1.05, Fixed(4 * _LINE), *[0.72] * tall, gap=4)
    return [
        Picture("fits", fits, _draw_fits),
        Picture("losses", losses, _draw_losses),
        Picture("figures", figures, _draw_figures),
        *(Picture("weights", rect, _draw_weights) for rect in weights),
        Picture(
            "legend", foot, lambda canvas, rect, _frame: draw_legend(canvas, rect, _keys(canvas.theme, frame))
        ),
    ]


def _keys(theme: Theme, frame: EffectFrame) -> list[Key]:
    if classes := frame.problem.class_names():
        keys = field_map.class_keys(theme, classes)
    else:
        keys = [
            Key(_("training point"), theme.positive, "marker"),
            Key(_("true curve"), theme.muted, "dashed"),
        ]
    if frame.settings.show_test:
        keys.append(Key(_("validation point"), theme.muted if classes else theme.good, "hollow"))
    keys += [
        Key(_("training"), theme.ink),
        Key(_("validation"), theme.good),
        Key(_("penalty"), theme.accent, "dashed"),
        Key(_("best epoch"), theme.good, "marker", _STAR),
    ]
    return keys + [Key(_("edit"), theme.accent, "marker", EDIT)] * bool(frame.edits)


def _cells(rect: QRectF, frame: EffectFrame) -> list[QRectF]:
    return columns(rect.adjusted(_GUTTER, 0, 0, 0), *[1] * len(frame.runs), gap=0)


def _plots(
    canvas: Canvas, rect: QRectF, frame: EffectFrame, x: Axis, y: Axis, title: str, grid: bool = True
) -> list[Plot]:
    """The gutter has the row's title, and the ticks of the vertical axis that they share."""
    marks, muted = y.marks(rect.height() / 45), canvas.theme.muted
    plots = [
        Plot(canvas, cell, replace(x, label=""), replace(y, label="", ticks={}), grid=grid)
        for cell in _cells(rect, frame)
    ]
    area, rules = plots[0].area, []
    for value, text in marks.items():
        level = plots[0].point(x.low, value).y()
        canvas.text(text, QPointF(area.left() - 7, level), SMALL, muted, align="right")
        if grid and value != y.low:
            rules += [(plot.area.left(), level, plot.area.right(), level) for plot in plots]
    canvas.lines(np.array(rules), canvas.theme.grid, 1 / canvas.pixels_per_unit)
    canvas.text(title, QPointF(rect.left(), area.center().y()), BODY, bold=True, align="left")
    canvas.text(y.label and f"{y.label} ↑", QPointF(area.left() - 36, area.top() + 8), SMALL, align="right")
    canvas.text(x.label + " →", QPointF(area.left() - 36, area.bottom() + 14), SMALL, align="right")
    return plots


def _draw_heading(canvas: Canvas, cell: QRectF, frame: EffectFrame, name: str) -> None:
    settings, at = frame.settings, QPointF(cell.center().x(), cell.top() + 10)
    title, muted = _(TITLES[name]), canvas.theme.muted
    size = type_to_fit(map(_, TITLES.values()), 0.8 * cell.width(), HEADING, bold=True)
    canvas.text(title, at, size, bold=True)
    at += QPointF(0, 23)

    def offer(setting: str, prefix: str, text: str, step: float, tidy: Callable[[float], float]) -> None:
        value = settings.value_of(setting)
        edit = Editable(value, lambda value: canvas.host.edit(**{setting: tidy(value)}), step)
        number = Num(value, id=Id(f"setting {setting}"), given=True)
        canvas.number(number, at, SMALL, muted, prefix=prefix, text=text, edit=edit, name=title)

    if name in ("small", "large"):
        shape = "-".join(map(str, frame.runs[name == "large"].architecture.sizes))
        offer("small" if name == "small" else "width", "", shape, 0.1, lambda value: max(round(value), 1))
    elif name == "l2":
        offer("l2", "λ = ", i18n.number(settings.l2), 0.0005, lambda value: max(value, 0))
    elif name == "dropout":
        offer("keep", "p = ", i18n.number(settings.keep), 0.005, lambda value: min(max(value, 0.01), 1))
    else:
        canvas.text("λ, p", at, SMALL, muted)


def _draw_fits(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    for name, cell in zip(frame.names, _cells(rect, frame), strict=True):
        _draw_heading(canvas, cell, frame, name)
    samples, ticks = frame.problem.samples, {mark: i18n.number(mark) for mark in (-2.0, 0.0, 2.0)}
    labels = (*samples.inputs, samples.target)
    x, y = (Axis(*ends, label, ticks=ticks) for ends, label in zip(frame.ranges, labels, strict=False))
    plots = _plots(canvas, rect.adjusted(0, _HEAD - 6, 0, 0), frame, x, y, _("Answer"))

    def answers(layer: Canvas) -> None:
        for owner, plot in enumerate(plots):
            if samples.classes:
                field_map.draw_classes(plot.on(layer), frame.fields[owner])
            else:
                plot.on(layer).curve(frame.across, frame.curves[owner], canvas.theme.ink, THICK - 1)

    def points(layer: Canvas) -> None:
        for plot in plots:
            _draw_points(plot.on(layer), frame)

    row = inset(plots[0].area.united(plots[-1].area), -7)
    key = frame.problem, frame.settings.show_test, len(plots)
    layers = [
        partial(canvas.cached, "answers", (frame.keys, frame.ranges), row, answers),
        partial(canvas.cached, "points", key, row, points, len(plots) * frame.settings.size),
    ]
    crowded = frame.settings.size > _CROWD
    for draw in reversed(layers) if crowded and not samples.classes else layers:
        draw()
    if crowded and samples.classes:
        for plot, field in zip(plots, frame.fields, strict=True):
            field_map.draw_boundary(plot, field)


def _draw_points(plot: Plot, frame: EffectFrame) -> None:
    theme, problem = plot.canvas.theme, frame.problem
    points = problem.plane((0, 1))
    shown = ~problem.test
    if frame.settings.show_test:
        shown |= np.abs(points).max(axis=1) <= plot.x.high  # only a validation point can lie outside
    points, test = points[shown], problem.test[shown]
    if problem.samples.classes:
        field_map.draw_points(plot, points, problem.samples.y[shown], test)
        return
    plot.markers(points[test, 0], points[test, 1], DISC, theme.good, 2.5, hollow=True)
    radius = min(field_map.point_radius(plot, frame.settings.size), 4.5)
    plot.markers(points[~test, 0], points[~test, 1], DISC, theme.positive, radius)
    plot.curve(frame.across, frame.truth, theme.muted, THIN, dashed=True)


def _draw_losses(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    theme, last = canvas.theme, max(frame.end, *(run.reached for run in frame.runs))
    x, y = Axis(0, last, _("epoch"), whole=True), Axis(0, 1.05 * frame.highest_loss)
    plots = _plots(canvas, rect, frame, x, y, _("Loss"))
    for owner, (run, plot) in enumerate(zip(frame.runs, plots, strict=True)):
        curves, penalties = run_curves(theme, run, owner), run.history["penalty"]
        if penalties.any():
            epochs = np.arange(len(penalties))
            curves.insert(0, Curve(epochs, penalties, theme.accent, dot=None, dashed=True, width=THIN + 0.5))
        cache = f"losses {owner}", (run, run.history[-1:].tobytes())
        plot_curves(plot, curves, frame.position, frame.edits, canvas.host.go, cache=cache)
        epoch, loss = frame.best(owner)
        if len(run.history) > 1:
            star = plot.point(epoch.value, min(loss.value, y.high))
            canvas.marker(star, _STAR, theme.good, 10 if canvas.hovered(epoch.id) else 7.5)
            go = partial(lambda best, at: canvas.host.go(best), epoch.value)
            canvas.add(Handle(around(star, 20), epoch.id, _("Go to the best epoch"), click=go))


def _draw_figures(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    theme, runs = canvas.theme, list(enumerate(frame.runs))

    def row(label: str, color: str, numbers: Sequence[Num | None], main: bool = False) -> Row:
        size, missing = HEADING if main else BODY, Cell("—", theme.muted)
        cells = [Cell(number, color, main, size) if number else missing for number in numbers]
        return Row([Cell(label, color, main), *cells], name=label, fill=theme.panel if main else None)

    penalties = [score(run, "train", "penalty", k) if run.recipe.l2 else None for k, run in runs]
    lines = [
        row(_("training loss"), theme.ink, [score(run, "train", "loss", k) for k, run in runs]),
        row(_("validation loss"), theme.good, [score(run, "test", "loss", k) for k, run in runs], main=True),
        row(_("penalty"), theme.accent, penalties),
        row(_("best epoch"), theme.muted, [frame.best(k)[0] for k, _run in runs]),
    ]
    under_plots = [Column(align="centre", width=cell.width()) for cell in _cells(rect, frame)]
    labels = Column(align="left", width=_GUTTER + 6)
    Table(canvas, rect.adjusted(-6, 0, 0, 0), [labels, *under_plots], lines).draw()


def _draw_weights(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    canvas.cached("weights", frame.keys, rect, partial(_draw_histograms, rect=rect, frame=frame))
    for owner, cell in enumerate(_cells(rect, frame)):
        squares, at = frame.squares(owner), cell.topRight() + QPointF(-13, 19)
        text = i18n.number(squares.value, int(squares.value < 100))
        canvas.number(squares, at, SMALL, align="right", text=text)


def _draw_histograms(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    """The counts are on a log scale, since a few large weights matter more than many small ones."""
    theme, (edges, histograms) = canvas.theme, frame.histograms
    ticks = {w: i18n.number(w) for w in (edges[0] / 2, 0, edges[-1] / 2)}
    across = Axis(edges[0], edges[-1], "w", ticks=ticks)
    most = max(map(len, frame.weights))
    up = Axis(0.4, 1.3 * most, "n", log=True, ticks={n: str(n) for n in (1, 100) if n <= most})
    plots = _plots(canvas, rect, frame, across, up, _("Weights"), grid=False)
    centres, signs = (edges[:-1] + edges[1:]) / 2, np.arange(len(edges) - 1) - len(edges) // 2 + 1

    def bin_at(plot: Plot, counts: Array, at: QPointF) -> Handle:
        count = counts[np.abs(plot.pixels(centres, 1)[:, 0] - at.x()).argmin()]
        return Handle(around(at, 8), name=f"{i18n.integer(count)} / {i18n.integer(counts.sum())}")

    for plot, counts in zip(plots, histograms, strict=True):
        bars = np.hstack((plot.pixels(centres, up.low), plot.pixels(centres, counts)))
        for sign in (-1, 0, 1):
            chosen = bars[(np.sign(signs) == sign) & (counts > 0)]
            canvas.lines(chosen, theme.signed(sign), plot.area.width() / len(counts) - 0.8)
        canvas.add(Handle(plot.area, find=partial(bin_at, plot, counts)))
        canvas.text("Σw²", plot.area.topLeft() + QPointF(5, 11), SMALL, theme.muted, align="left")


VIEW_TYPE = RegularizationView
