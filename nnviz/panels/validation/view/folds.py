"""The folds: a line for each with the rows that it holds out, and a card with its score and its map."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id, Num
from nnviz.core.quantity import Quantity
from nnviz.core.supervised.field import Field
from nnviz.core.supervised.problem import as_shade
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, grid, inset
from nnviz.drawing.legend import Key
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LINE, SMALL, Theme, channels, packed
from nnviz.i18n import _
from nnviz.panels.validation.scene.division import APART, TRAINING
from nnviz.panels.validation.scene.frame import ValidationFrame, score_id

_AXIS = 42  # as a plot's, so that each fold's score can stand level with its line
_THICKEST = 44
_MOST_CARDS, _MOST_POINTS, _MOST_STANDING_OUT = 12, 150, 60
_HEAD, _FOOT, _GAP = 28, 26, 8
_NARROWEST, _SQUEEZED = 128, 108  # the second, if that leaves none out


def _colors(theme: Theme, frame: ValidationFrame) -> dict[int, str]:
    held = dict(enumerate(theme.classes)) if frame.classes else {0: theme.good}
    return {**held, TRAINING: theme.tint(theme.muted, 0.16), APART: theme.tint(theme.ink, 0.75)}


def row_keys(theme: Theme, frame: ValidationFrame, with_classes: bool) -> list[Key]:
    colors = _colors(theme, frame)
    names = frame.division.plane.class_names()
    keys = field_map.class_keys(theme, names) * with_classes
    keys += [Key(_("held out"), theme.good, "patch")] * (not names)
    keys.append(Key(_("training"), colors[TRAINING], "patch"))
    return keys + [Key(_("kept apart"), colors[APART], "patch")] * bool(frame.plan.values)


def _title(frame: ValidationFrame, width: float) -> str:
    if not frame.division.plane.from_table:
        return _("Rows held out")
    target = frame.division.plane.target_name()
    whole = _("Predicting {target}: rows held out").format(target=target)
    return (
        whole if text_width(whole, SMALL, True) <= width else _("Predicting {target}").format(target=target)
    )


def fold_at(frame: ValidationFrame, area: QRectF, at: QPointF) -> int:
    return min(max(int((at.y() - area.top()) / area.height() * frame.folds), 0), frame.folds - 1)


def draw_rows(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    theme, plan = canvas.theme, frame.plan
    left = text_width(frame.name(frame.folds - 1), SMALL, True) + 12
    area = rect.adjusted(left, TITLE, 0, -_AXIS)
    shown, uses = plan.division.chart(frame.settings.by_fold)
    pitch = area.height() / frame.folds
    thickness = min(0.78 * pitch, _THICKEST) if pitch >= 5 else pitch
    canvas.title(_title(frame, rect.width()), rect)

    def line(fold: int) -> QRectF:
        return QRectF(area.left(), area.top() + (fold + 0.5) * pitch - thickness / 2, area.width(), thickness)

    def strips(layer: Canvas) -> None:
        palette = np.zeros(len(theme.classes) + 2, np.uint32)
        for use, color in _colors(theme, frame).items():
            palette[use] = packed(np.array(channels(color)))
        if pitch < 5:
            layer.image(area, palette[uses], smooth=False)
            return
        for fold in range(frame.folds):
            layer.image(line(fold), palette[uses[fold * len(uses) // frame.folds]][None], smooth=False)
        if (width := area.width() / len(shown)) >= 6:  # few enough rows to tell one from the next
            x = area.left() + width * np.arange(1, len(shown))
            ends = np.column_stack(np.broadcast_arrays(x, area.top(), x, area.bottom()))
            layer.lines(ends, theme.background, 1 / layer.pixels_per_unit)

    canvas.cached("rows", (plan.division, plan.division.ready, frame.settings.by_fold), area, strips)
    strides = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
    every = next((n for n in strides if n * pitch >= SMALL + 2), frame.folds)
    for fold in range(every - 1, frame.folds, every):
        at = QPointF(area.left() - 8, line(fold).center().y())
        canvas.text(frame.name(fold), at, SMALL, bold=fold == frame.settings.shown_fold, align="right")
    match canvas.attention.hovered:
        case Id("score", (fit, _column)) if fit < plan.final:
            canvas.box(inset(line(fit % frame.folds), -2), None, theme.ink, LINE, 3)
    if 0 <= frame.settings.shown_fold < frame.folds or frame.running:
        canvas.box(inset(line(frame.fold), -2), None, theme.accent, LINE, 3)
    label = _("the {rows} rows, in their own order")
    if frame.settings.by_fold:
        holdout = frame.settings.scheme == "holdout"
        label = _("{rows} rows, reordered") if holdout else _("the {rows} rows, sorted by fold")
    label = label.format(rows=i18n.integer(len(plan.division.labels)))
    at = QPointF(min(area.center().x(), area.right() - text_width(label, SMALL) / 2), area.bottom() + 14)
    at.setX(max(at.x(), rect.center().x()))
    canvas.text(label, at, SMALL, theme.muted, width=rect.width())

    def row_at(at: QPointF) -> Handle:
        fold = fold_at(frame, area, at)
        row = int(shown[min(max(int((at.x() - area.left()) / area.width() * len(shown)), 0), len(shown) - 1)])
        unscored = _("kept apart") if row in plan.division.apart else _("training")
        use = _("held out") if row in plan.folds[fold] else unscored
        kind = f" ({plan.division.plane.class_names()[plan.division.labels[row]]})" if frame.classes else ""
        name = f"{_('Row {number}').format(number=row + 1)}{kind}: {use}"
        show = click_to_edit(canvas.host, shown_fold=fold)
        return Handle(line(fold), score_id(frame.fit_of(fold)), name, click=show)

    canvas.add(Handle(area, name=_("Show a fold"), find=row_at))


def card_count(frame: ValidationFrame) -> int:
    """All of them, unless there are so many that a few must stand for the rest."""
    count = frame.folds + bool(frame.plan.values)
    return count if count <= _MOST_CARDS else 5


def _arrangement(rect: QRectF, count: int) -> tuple[int, int]:
    """Cards across and down: as many as can be read, and then as large as can be."""
    widest = max(1, int((rect.width() + _GAP) / (_NARROWEST + _GAP)))
    if count <= 7 and count * (_SQUEEZED + _GAP) <= rect.width() + _GAP:
        return count, 1
    down = 2 if count > widest and rect.height() > 2 * (_HEAD + _FOOT + 95) else 1
    return min(widest, math.ceil(count / down)), down


def draw_cards(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    """The page of folds that has the one on show, and then a sweep's final test."""
    final = [frame.plan.final] * bool(frame.plan.values)
    across, down = _arrangement(rect, card_count(frame))
    room = max(1, across * down - len(final))
    first = max(0, min(frame.fold // room * room, frame.folds - room))
    fits = [*map(frame.fit_of, range(first, min(first + room, frame.folds))), *final]
    for slot, (fit, cell) in enumerate(zip(fits, grid(rect, across, down, _GAP), strict=False)):
        place = around(cell.center(), min(cell.width(), 1.6 * cell.height()), cell.height())
        _draw_card(canvas, place, frame, fit, slot)


def _draw_card(canvas: Canvas, rect: QRectF, frame: ValidationFrame, fit: int, slot: int) -> None:
    theme, score, final = canvas.theme, frame.score(fit), fit == frame.plan.final
    chosen = not final and fit % frame.folds == frame.settings.shown_fold
    active = chosen or (frame.running and fit == frame.step)
    outline = theme.ink if final or canvas.hovered(score_id(fit)) else None
    canvas.box(rect, theme.panel, theme.accent if active else outline, LINE if active else HAIRLINE, 10)
    canvas.add(Handle(rect, score_id(fit), frame.name(fit)))
    wide, y = rect.width() > 175, rect.top() + _HEAD / 2 + 1
    right = QPointF(rect.right() - 8, y)
    if score:
        text = frame.worded(score, int(wide and len(frame.plan.held(fit)) > 1))
        size = HEADING if wide else SMALL
        right.setX(canvas.number(score, right, size, text=text, bold=True, align="right").left())
    name = frame.name(fit)
    if rect.left() + 10 + text_width(name, BODY if wide else SMALL, wide) > right.x():
        name = _("Test") if final else name.split()[-1]  # its number
    canvas.text(name, QPointF(rect.left() + 8, y), BODY if wide else SMALL, bold=wide, align="left")
    area = rect.adjusted(6, _HEAD, -6, -_FOOT if frame.classes else -6)
    field = frame.study.field(fit) if score else None
    draw = partial(_draw_map, area=area, frame=frame, fit=fit, field=field)
    key = frame.division, final, fit % frame.folds, field
    canvas.cached(f"card {slot}", key, inset(area, -6), draw)
    if frame.diverged(fit):
        canvas.box(around(area.center(), 84, 24), theme.background, theme.negative, radius=12)
        canvas.text(_("diverged"), area.center(), SMALL, theme.negative, bold=True)
    if frame.classes:
        _draw_balance(canvas, QRectF(area.left(), area.bottom(), area.width(), _FOOT), frame, fit)


def _draw_map(canvas: Canvas, area: QRectF, frame: ValidationFrame, fit: int, field: Field | None) -> None:
    theme, division, samples = canvas.theme, frame.division, frame.plan.samples
    canvas.box(area, theme.background)
    across, up = (Axis(*ends, ticks={}) for ends in division.ranges)
    plot = Plot(canvas, area.adjusted(-10, -8, 8, 0), across, up)
    rows, held = frame.plan.sample(fit, _MOST_POINTS)
    points, size = division.plane.plane(division.axes, rows), field_map.point_radius(plot, len(rows))
    small, large = (min(size, 3), min(size + 2, 5)) if area.width() < 300 else (size - 1, size + 1.5)
    if held.sum() == 1:
        large = 7
    elif held.sum() > _MOST_STANDING_OUT:
        large = small + 1
    if samples.classes:
        if field:
            field_map.draw_classes(plot, field, width=2)
        field_map.draw_points(plot, points, samples.y[rows], held, (small, large))
    elif len(samples.inputs) > 1:
        if field:
            field_map.draw_values(plot, as_shade(field.image(field.outputs[0]), samples))
        field_map.draw_valued_points(plot, points, as_shade(samples.y[rows], samples), held)
    else:
        plot.markers(points[~held, 0], points[~held, 1], DISC, theme.muted, small)
        plot.markers(points[held, 0], points[held, 1], DISC, theme.good, large, hollow=True)
        if field:
            plot.curve(np.linspace(*field.across, field.side), field.outputs[0, : field.side], theme.ink)


def _draw_balance(canvas: Canvas, rect: QRectF, frame: ValidationFrame, fit: int) -> None:
    """Each class's count of held-out rows beside its marker, or a divided bar where they do not fit."""
    theme = canvas.theme
    counts = Quantity("count", "", np.array(frame.plan.balance(fit)), given=True, at=(fit,))
    widths = [text_width(count.text(0), SMALL, True) + 24 for count in counts]
    if sum(widths) <= rect.width() + 8:
        x = rect.center().x() - sum(widths) / 2 + 9
        for k, (count, width) in enumerate(zip(counts, widths, strict=True)):
            canvas.marker(QPointF(x, rect.center().y()), k, theme.classes[k], 5, hollow=True)
            canvas.number(count, QPointF(x + 10, rect.center().y()), SMALL, bold=True, align="left")
            x += width
        return
    parts = [Bar(count, count.text(0), theme.classes[k]) for k, count in enumerate(counts)]
    rows = Num(sum(count.value for count in counts))
    draw_bar(canvas, around(rect.center(), rect.width(), 12), Bar(rows, parts=parts), (0, rows.value))
