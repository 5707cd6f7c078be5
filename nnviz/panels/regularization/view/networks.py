"""All the networks side by side: a column for each, with its fit, its losses and its weights."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.view import Picture
from nnviz.core.formula import Num
from nnviz.core.supervised.learning import score
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import Key, draw_legend, legend_height
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.curves import EDIT, Curve, plot_curves, run_curves
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.tables.table import Cell, Column, Row, Table
from nnviz.drawing.theme import BODY, HEADING, LIGHT, SMALL, THICK, THIN, Theme
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.regularization.scene import TITLES, EffectFrame
from nnviz.panels.regularization.view.parts import (
    CROWD,
    STAR,
    draw_dial,
    draw_points,
    draw_star,
    loss_axes,
    point_keys,
)

_GUTTER, _HEAD, _LINE = 104, 42, 21


def network_pictures(frame: EffectFrame, area: QRectF) -> Sequence[Picture]:
    """A row shares its axes."""
    area, foot = rows(area, 1, Fixed(1 + legend_height(_keys(LIGHT, frame), area.width())), gap=4)
    view = frame.settings.view
    under: dict[str, float | Fixed] = {"losses": 1.05} if view != "weights" else {}
    under["figures"] = Fixed(4 * (_LINE if view == "all" else max(_LINE, area.height() / 21)))
    if view == "weights" or (view == "all" and area.height() >= 490):
        under["weights"] = 0.72
    upright = _cells(area, frame)[0].width() * (1 if frame.problem.samples.classes else 1.4) + _HEAD + 10
    height = min(upright, (area.height() - 4 * _LINE) * (0.52 if len(under) == 3 else 0.58))
    draw = {"fits": _draw_fits, "losses": _draw_losses, "figures": _draw_figures, "weights": _draw_weights}
    parts = zip(["fits", *under], rows(area, Fixed(height), *under.values(), gap=4), strict=True)
    return [*(Picture(name, rect, draw[name]) for name, rect in parts), Picture("legend", foot, _draw_keys)]


def _draw_keys(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    draw_legend(canvas, rect, _keys(canvas.theme, frame))


def _keys(theme: Theme, frame: EffectFrame) -> list[Key]:
    keys = point_keys(theme, frame)
    if frame.settings.view == "weights":
        return keys
    keys += [
        Key(_("training"), theme.ink),
        Key(_("validation"), theme.good),
        Key(_("penalty"), theme.accent, "dashed"),
        Key(_("best epoch"), theme.good, "marker", STAR),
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
    canvas.lines(np.array(rules), canvas.theme.grid, canvas.pixel)
    canvas.text(title, QPointF(rect.left(), area.center().y()), BODY, bold=True, align="left")
    canvas.text(y.label and f"{y.label} ↑", QPointF(area.left() - 36, area.top() + 8), SMALL, align="right")
    canvas.text(x.label + " →", QPointF(area.left() - 36, area.bottom() + 14), SMALL, align="right")
    return plots


def _draw_fits(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    for name, cell in zip(frame.names, _cells(rect, frame), strict=True):
        at = QPointF(cell.center().x(), cell.top() + 10)
        size = type_to_fit(map(_, TITLES.values()), 0.8 * cell.width(), HEADING, bold=True)
        canvas.text(_(TITLES[name]), at, size, bold=True)
        draw_dial(canvas, at + QPointF(0, 23), frame, name)
    samples, ticks = frame.problem.samples, {mark: i18n.number(mark) for mark in (-2.0, 0.0, 2.0)}
    labels = (*samples.inputs, samples.target)
    x, y = (Axis(*ends, label, ticks=ticks) for ends, label in zip(frame.ranges, labels, strict=False))
    plots = _plots(canvas, rect.adjusted(0, _HEAD - 6, 0, 0), frame, x, y, _("Prediction"))

    def answers(layer: Canvas) -> None:
        for owner, plot in enumerate(plots):
            if samples.classes:
                field_map.draw_classes(plot.on(layer), frame.field(owner))
            else:
                plot.on(layer).curve(frame.across, frame.curve(owner), canvas.theme.ink, THICK - 1)

    def points(layer: Canvas) -> None:
        for plot in plots:
            draw_points(plot.on(layer), frame)

    row = inset(plots[0].area.united(plots[-1].area), -7)
    key = frame.problem, frame.settings.show_test, len(plots)
    layers = [
        partial(canvas.cached, "answers", (frame.keys, frame.ranges), row, answers),
        partial(canvas.cached, "points", key, row, points, len(plots) * frame.settings.size),
    ]
    crowded = frame.settings.size > CROWD
    for draw in reversed(layers) if crowded and not samples.classes else layers:
        draw()
    if crowded and samples.classes:
        for owner, plot in enumerate(plots):
            field_map.draw_boundary(plot, frame.field(owner))


def _draw_losses(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    theme, (x, y) = canvas.theme, loss_axes(frame)
    plots = _plots(canvas, rect, frame, x, y, _("Loss"))
    for owner, (run, plot) in enumerate(zip(frame.runs, plots, strict=True)):
        curves, penalties = run_curves(theme, run, owner), run.history["penalty"]
        if penalties.any():
            epochs = np.arange(len(penalties))
            curves.insert(0, Curve(epochs, penalties, theme.accent, dot=None, dashed=True, width=THIN + 0.5))
        cache = f"losses {owner}", (run, run.history[-1:].tobytes())
        plot_curves(plot, curves, frame.position, frame.edits, canvas.host.go, cache=cache)
        draw_star(plot, frame, owner, theme.good)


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
    Table(canvas, rect.adjusted(-6, 0, 0, 0), [labels, *under_plots], lines, SMALL).draw()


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
