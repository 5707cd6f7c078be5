"""The folds' scores with their mean and spread, the validation curve, and the verdict."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from nnviz import i18n
from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, columns
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.curves import draw_invitation
from nnviz.drawing.plots.field_map import CROSS, DIAMOND, VALUE_STRENGTH
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.shapes import DISC, SQUARE
from nnviz.drawing.theme import BODY, FORMULA, HAIRLINE, LINE, SMALL, THICK, THIN, Theme
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.validation.scene.frame import BEST, ValidationFrame, score_id
from nnviz.panels.validation.scene.settings import SWEEPS
from nnviz.panels.validation.scene.study import SCORE, TRAIN_SCORE
from nnviz.panels.validation.scene.verdict import Verdict
from nnviz.panels.validation.view.folds import Lines

_MOST_THREADS = 20


def _tone(theme: Theme, verdict: Verdict) -> str:
    return theme.good if verdict.success else theme.ink


def score_keys(theme: Theme, frame: ValidationFrame) -> list[Key]:
    tone = theme.good if frame.plan.values else _tone(theme, frame.verdict)
    spread = Key(_("± std. dev."), theme.tint(tone, 0.18), "patch")
    baseline = Key(_("baseline"), theme.muted, "dashed")
    points = [Key(_("held-out point"), theme.muted, "hollow")]
    if not frame.classes and len(frame.plan.samples.inputs) > 1:
        shades = ((_("low"), theme.negative), (_("high"), theme.positive))
        points = [points[0]._replace(shape=DIAMOND)]
        points += [Key(name, theme.tint(color, VALUE_STRENGTH), "patch") for name, color in shades]
    points *= frame.mapped
    if frame.end == 1:
        return points
    if not frame.plan.values:
        return [*points, Key(_("mean"), tone), spread, baseline]
    return [*points, Key(_("training score"), theme.ink), Key(_("validation score"), theme.good), spread]


def _score_axis(frame: ValidationFrame, scores: object, label: str, most: float) -> Axis:
    """Accuracies take at least ten points of the axis, so that a small difference looks small."""
    values = np.ravel(np.asarray(scores, float))
    if not frame.classes:
        return Axis(*span(values, include=0), label)
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.array([0.5, 1])
    high = min(np.ceil(20 * values.max() + 0.2) / 20, 1)
    low = max(min(np.floor(20 * values.min() - 0.2) / 20, high - 0.1), 0)
    high, room = max(high, low + 0.1), 0.05 * (high - low)
    marks = Axis(100 * low, 100 * high, whole=True).marks(most)
    ticks = {mark / 100: i18n.percent(mark / 100) for mark in marks}
    return Axis(low - room, high + room, label, ticks=ticks)


def draw_fold_scores(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    """Each stands level with its fold's line, and under the last they gather into their mean."""
    theme, scores, lines = canvas.theme, frame.table[0, :, SCORE], Lines.within(rect, frame.folds)
    baseline, tone, places = frame.verdict.baseline, _tone(theme, frame.verdict), np.arange(frame.folds) + 0.5
    across = _score_axis(frame, np.append(scores, baseline.value if baseline else []), "", rect.width() / 60)
    plot = Plot(
        canvas, lines.area.adjusted(0, -8, 0, 0), replace(across, ticks={}), Axis(frame.folds, 0, ticks={})
    )
    area, foot = plot.area, min(rect.bottom() - 9, plot.area.bottom() + 40)
    canvas.title(frame.measure().capitalize(), rect.adjusted(10, lines.deck - 2, 0, 0))
    written = rect.left()
    for value, text in across.marks(rect.width() / 60).items():
        plot.rule(theme.grid, x=value, dashed=False)
        half = text_width(text, SMALL) / 2
        if (x := min(plot.point(value, 0).x(), rect.right() - half)) - half >= written:
            written = canvas.text(text, QPointF(x, area.top() - 10), SMALL, theme.muted).right() + 6
    if baseline:
        x = plot.point(baseline.value, 0).x()
        canvas.line(QPointF(x, area.top()), QPointF(x, foot), theme.muted, LINE, dashed=True)
        _draw_end(canvas, QPointF(x, foot), baseline, theme.muted, _("baseline"))
    if mean := frame.mean(0):
        if spread := frame.spread(0):
            band = plot.region((mean.value - spread.value, mean.value + spread.value), (0, frame.folds))
            canvas.box(band, tone, alpha=0.3 if canvas.hovered(spread.id) else 0.14)
        end = QPointF(plot.point(mean.value, 0).x(), foot)
        canvas.line(QPointF(end.x(), area.top()), end, tone, THICK if canvas.hovered(mean.id) else LINE)
        for fold in range(frame.finished(0) if frame.folds <= _MOST_THREADS else 0):
            start = plot.point(scores[fold], fold + 0.5)
            thread = QPainterPath(start)
            thread.lineTo(start.x(), bend := max(area.bottom() - 20, start.y()))
            thread.cubicTo(QPointF(start.x(), (bend + foot) / 2), QPointF(end.x(), (bend + foot) / 2), end)
            canvas.path(thread, None, theme.muted, HAIRLINE)
        _draw_end(canvas, end, mean, tone, _("mean"))
    radius = min(max(round(0.3 * lines.pitch), 4), 9)
    plot.markers(scores, places, DISC, theme.ink, radius, outline=theme.ink)
    match canvas.attention.hovered:
        case Id("score", (fit, column)) if column == SCORE and (score := frame.score(fit)):
            canvas.circle(plot.point(score.value, fit + 0.5), radius + 4, None, theme.ink, LINE)

    def nearest(at: QPointF) -> Handle:
        distances = np.hypot(*(plot.pixels(scores, places) - (at.x(), at.y())).T)
        near = np.nanmin(distances, initial=np.inf) < 12
        fold = int(np.nanargmin(distances)) if near else lines.place_at(at)
        show = click_to_edit(canvas.host, shown_fold=fold)
        return Handle(around(at, 12), score_id(fold), frame.name(fold), click=show)

    canvas.add(Handle(area, name=_("Show a fold"), find=nearest))


def _draw_end(canvas: Canvas, at: QPointF, number: Num, color: str, name: str) -> None:
    canvas.marker(at, DIAMOND, color, 10 if canvas.hovered(number.id) else 8)
    canvas.add(Handle(around(at, 20), number.id, name))


def draw_curve(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    """The values stand evenly apart, whatever their size: a sweep's usually grow by a factor."""
    theme, places = canvas.theme, np.arange(len(frame.plan.values))

    def series(figure: Callable[[int], Num | None]) -> Array:
        """NaN for a value until all its folds are done."""
        numbers = (figure(k) if frame.finished(k) == frame.folds else None for k in places.tolist())
        return np.array([number.value if number else np.nan for number in numbers])

    held, trained = series(frame.mean), series(partial(frame.mean, column=TRAIN_SCORE))
    spreads = np.nan_to_num(series(frame.spread))
    lows, highs = held - spreads, held + spreads
    ticks = {float(value): frame.value_text(value) for value in places.tolist()}
    across = Axis(-0.5, len(places) - 0.5, _(SWEEPS[frame.settings.sweep]), ticks=ticks)
    label = frame.measure() if frame.classes or rect.height() > 200 else _("error")
    up = _score_axis(frame, [lows, highs, trained], label, rect.height() / 50)
    plot = Plot(canvas, rect, across, up, _("Validation curve"))
    for value in places.tolist():
        column = plot.region((value - 0.5, value + 0.5), (up.low, up.high))
        if value == frame.value:
            canvas.box(column, theme.highlight, alpha=0.45)
        if np.isfinite(held[value]):
            band = plot.region((value - 0.16, value + 0.16), (lows[value], highs[value]))
            canvas.box(band, theme.good, radius=3, alpha=0.18)
        if diverged := frame.finished(value) == frame.folds and not np.isfinite(held[value]):
            canvas.marker(column.center(), CROSS, theme.negative, 8)
        name = _("diverged") if diverged else _("Show the folds of this value")
        choose = click_to_edit(canvas.host, shown_value=value)
        canvas.add(Handle(column, Id("mean", (value, SCORE)), name, click=choose))
    for scores, color, shape, column_id in (
        (trained, theme.ink, SQUARE, TRAIN_SCORE),
        (held, theme.good, DISC, SCORE),
    ):
        plot.curve(places, scores, color, THICK if shape == DISC else LINE)
        plot.markers(places, scores, shape, color, 6.5 if shape == DISC else 4.5)
        for value in np.flatnonzero(np.isfinite(scores)).tolist():
            at, id = plot.point(value, scores[value]), Id("mean", (value, column_id))
            if canvas.hovered(id):
                canvas.circle(at, 10, None, color, THIN)
            if column_id == TRAIN_SCORE:
                canvas.add(Handle(around(at, 12), id, _("training score")))
    if not frame.position:
        draw_invitation(plot)
    if frame.best is not None:
        canvas.circle(plot.point(frame.best, held[frame.best]), 12, None, theme.good, LINE)


class _Tile(NamedTuple):
    heading: str
    figure: Num | str | None
    color: str
    note: tuple[str, Num | None] = "", None  # a smaller figure, after its words
    name: str = ""


def _tiles(theme: Theme, frame: ValidationFrame, room: int) -> list[_Tile]:
    mean, verdict, against = frame.mean(frame.value), frame.verdict, _("baseline") + " "
    tone = _tone(theme, verdict)
    if frame.plan.values:
        final = frame.final_verdict
        heading = _("Best value") if frame.value == frame.best else _("This value")
        return [
            _Tile(heading, frame.value_text(frame.value), theme.ink),
            _Tile(_("Mean score"), mean, tone, (against, verdict.baseline), verdict.words()),
            _Tile(
                _("Final test"), final.score, _tone(theme, final), (against, final.baseline), final.words()
            ),
        ]
    heading = _("Mean score") if frame.step in (0, frame.end) else _("Mean so far")
    heading = frame.measure().capitalize() if frame.end == 1 else heading
    tiles = [
        _Tile(_("baseline").capitalize(), verdict.baseline, theme.muted),
        _Tile(heading, mean, tone, ("± ", frame.spread(0)), verdict.words()),
    ][:: 1 if frame.classes else -1]  # as they lie along the axis, if the network does well
    if frame.settings.view == "maps" and frame.spread(0) and room >= 4:
        ends = (_("lowest"), frame.scores(0).argmin()), (_("highest"), frame.scores(0).argmax())
        tiles[:0] = [_Tile(name.capitalize(), frame.score(int(fit)), theme.muted) for name, fit in ends]
    return tiles


def draw_verdict(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    """A row of large figures from the right, and in the room that is left a way on."""
    theme, tiles = canvas.theme, _tiles(canvas.theme, frame, int(rect.width() // 150))
    spare = max(rect.width() - max(0.18 * rect.width(), 145) * len(tiles), 0)
    largest = FORMULA + 12 if rect.height() > 70 else FORMULA
    for tile, cell in zip(
        tiles, columns(rect.adjusted(spare, 0, 0, 0), *[1] * len(tiles), gap=0), strict=True
    ):
        x, figure, (words, note) = cell.center().x(), tile.figure, tile.note
        canvas.text(tile.heading, QPointF(x, cell.top() + 9), SMALL, bold=True, width=cell.width())
        text = frame.worded(figure) if isinstance(figure, Num) else figure or "—"
        fits = text_width(text, largest, True) <= cell.width() - 10
        size = largest if fits else type_to_fit([text], cell.width() - 10, bold=True)
        at = cell.center()
        if isinstance(figure, Num):
            canvas.number(figure, at, size, tile.color, text=text, bold=True, name=tile.name)
        elif figure:
            place = canvas.text(text, at, size, bold=True)
            canvas.add(Handle(place, BEST if frame.value == frame.best else None))
        else:
            canvas.text(text, at, size, theme.muted)
        if note:
            at = QPointF(x, cell.bottom() - 9)
            canvas.number(
                note, at, SMALL if frame.plan.values else BODY, prefix=words, text=frame.worded(note)
            )
    label = _("Use this network ›")
    if frame.step == frame.end and spare > text_width(label, SMALL, True) + 10:
        at, send = QPointF(rect.left(), rect.center().y()), partial(send_on, canvas.host)
        canvas.button(label, at, send, name=_("Send to Decision boundary"), align="left")


def send_on(host: Host) -> None:
    frame = host.frame_as(ValidationFrame)
    host.send("boundary", frame.for_boundary(), frame.data)
