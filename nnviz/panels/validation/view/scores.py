"""The folds' scores with their mean and spread, the validation curve, and the verdict."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.plots.field_map import CROSS, DIAMOND, VALUE_STRENGTH
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.shapes import DISC, SQUARE
from nnviz.drawing.theme import BODY, FORMULA, LARGE, LINE, SMALL, THICK, THIN, Theme
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.validation.scene.frame import BEST, ValidationFrame, score_id
from nnviz.panels.validation.scene.settings import SWEEPS
from nnviz.panels.validation.scene.study import SCORE, TRAIN_SCORE
from nnviz.panels.validation.scene.verdict import Verdict
from nnviz.panels.validation.view.folds import fold_at


def _tone(theme: Theme, verdict: Verdict) -> str:
    return theme.good if verdict.success else theme.ink


def score_keys(theme: Theme, frame: ValidationFrame) -> list[Key]:
    tone = theme.good if frame.plan.values else _tone(theme, frame.verdict)
    spread = Key(_("± spread"), theme.tint(tone, 0.18), "patch")
    baseline = Key(_("baseline"), theme.muted, "dashed")
    points = [Key(_("held-out point"), theme.muted, "hollow")]
    if not frame.classes and len(frame.plan.samples.inputs) > 1:
        shades = ((_("low"), theme.negative), (_("high"), theme.positive))
        points = [points[0]._replace(shape=DIAMOND)]
        points += [Key(name, theme.tint(color, VALUE_STRENGTH), "patch") for name, color in shades]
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
    theme, scores = canvas.theme, frame.table[0, :, SCORE]
    baseline, tone = frame.verdict.baseline, _tone(theme, frame.verdict)
    across = _score_axis(
        frame, np.append(scores, baseline.value if baseline else []), frame.measure(), rect.width() / 60
    )
    plot = Plot(canvas, rect, across, Axis(frame.folds, 0, ticks={}), _("Scores"))
    if baseline:
        plot.rule(theme.muted, x=baseline.value)
    if mean := frame.mean(0):
        if spread := frame.spread(0):
            band = plot.region((mean.value - spread.value, mean.value + spread.value), (0, frame.folds))
            canvas.box(band, tone, alpha=0.3 if canvas.hovered(spread.id) else 0.18)
        width = THICK if canvas.hovered(mean.id) else LINE
        plot.curve(mean.value, (0, frame.folds), tone, width)
    radius = min(max(round(0.3 * plot.area.height() / frame.folds), 3), 8)
    plot.markers(scores, np.arange(frame.folds) + 0.5, DISC, theme.ink, radius, outline=theme.ink)
    match canvas.attention.hovered:
        case Id("score", (fit, column)) if column == SCORE and (score := frame.score(fit)):
            canvas.circle(plot.point(score.value, fit + 0.5), radius + 4, None, theme.ink, LINE)

    def nearest(at: QPointF) -> Handle:
        distances = np.hypot(*(plot.pixels(scores, np.arange(frame.folds) + 0.5) - (at.x(), at.y())).T)
        near = np.nanmin(distances, initial=np.inf) < 12
        fold = int(np.nanargmin(distances)) if near else fold_at(frame, plot.area, at)
        show = click_to_edit(canvas.host, shown_fold=fold)
        return Handle(around(at, 12), score_id(fold), frame.name(fold), click=show)

    canvas.add(Handle(plot.area, name=_("Show a fold"), find=nearest))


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
    up = _score_axis(frame, [lows, highs, trained], frame.measure(), rect.height() / 50)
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
    if frame.best is not None:
        canvas.circle(plot.point(frame.best, held[frame.best]), 12, None, theme.good, LINE)


def draw_verdict(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    theme, plan, at = canvas.theme, frame.plan, rect.topLeft() + QPointF(0, 11)
    roomy = rect.height() > 228

    def heading(text: str) -> None:
        canvas.title(text, rect.translated(0, at.y() - rect.top() - 11))

    def figure(
        number: Num | None, down: float, size: int, color: str, prefix: str = "", name: str = ""
    ) -> None:
        where = at + QPointF(0, down)
        if number is None:
            canvas.text(prefix + "—", where, size, theme.muted, align="left")
            return
        text = frame.worded(number)
        size = type_to_fit([prefix + text], rect.width(), size) if size <= FORMULA and prefix else size
        canvas.number(
            number, where, size, color, prefix=prefix, text=text, bold=not prefix, align="left", name=name
        )

    mean, spread, verdict = frame.mean(frame.value), frame.spread(frame.value), frame.verdict
    against = _("baseline") + " "
    if plan.values:
        chosen = frame.value == frame.best
        heading(_("Best value") if chosen else _("This value"))
        text = frame.value_text(frame.value)
        value = canvas.text(text, at + QPointF(0, 27), LARGE, bold=True, align="left")
        canvas.add(Handle(value, BEST if chosen else None))
        figure(mean, 51, BODY if roomy else SMALL, _tone(theme, verdict), _("validation") + " ")
        if roomy:
            figure(verdict.baseline, 71, SMALL, theme.muted, against)
        at += QPointF(0, 100 if roomy else 74)
        heading(_("Final test"))
        final = frame.final_verdict
        figure(final.score, 27, FORMULA if roomy else LARGE, _tone(theme, final), name=final.words())
        figure(final.baseline, 52 if roomy else 48, SMALL, theme.muted, against)
    else:
        whole = frame.measure().capitalize() if frame.end == 1 else _("Mean score")
        heading(whole if frame.step in (0, frame.end) else _("Mean so far"))
        figure(mean, 35, FORMULA + 8, _tone(theme, verdict), name=verdict.words())
        if spread:
            figure(spread, 66, BODY, theme.ink, "± ")
        figure(verdict.baseline, 88 if spread else 66, BODY, theme.ink, against)
        if spread and rect.height() > 215:
            figure(frame.score(int(frame.scores(0).argmin())), 116, SMALL, theme.muted, _("lowest") + " ")
            figure(frame.score(int(frame.scores(0).argmax())), 135, SMALL, theme.muted, _("highest") + " ")
    at = QPointF(rect.left(), rect.bottom() - (32 if roomy else 17))
    if frame.step == frame.end:
        send = partial(send_on, canvas.host)
        canvas.button(_("Use this network ›"), at, send, name=_("Send to Decision boundary"), align="left")
        return
    if frame.running:
        button = canvas.button(_("Stop"), at, partial(canvas.host.go, frame.step), align="left")
    else:
        button = canvas.button(_("Train"), at, canvas.host.play, align="left", primary=True)
    share = (frame.step + frame.trained) / frame.end
    canvas.text(i18n.percent(share), QPointF(rect.right(), at.y() - 7), SMALL, theme.muted, align="right")
    track = QRectF(button.right() + 10, at.y() + 4, rect.right() - button.right() - 10, 8)
    draw_bar(canvas, track, Bar(Num(share), color=theme.accent))


def send_on(host: Host) -> None:
    frame = host.frame_as(ValidationFrame)
    host.send("boundary", frame.for_boundary(), frame.data)
