"""A card for a fold: its score, its map, and how many rows of each class it held out."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.core.quantity import Quantity
from nnviz.core.supervised.field import Field
from nnviz.core.supervised.problem import as_shade
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, grid, inset
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LINE, SMALL
from nnviz.i18n import _
from nnviz.panels.validation.scene.frame import ValidationFrame, score_id

_MOST_CARDS, _MOST_POINTS, _MOST_STANDING_OUT = 12, 150, 60
_HEAD, _FOOT, _GAP = 30, 26, 8
_NARROWEST, _SQUEEZED = 128, 108  # the second, if that leaves none out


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


def draw_opened_card(canvas: Canvas, rect: QRectF, frame: ValidationFrame, fit: int) -> None:
    rect = QRectF(rect.left(), rect.top(), rect.width(), min(rect.height(), 1.2 * rect.width() + _FOOT))
    closing = frame.end > 1 and not canvas.attention.on_paper
    _draw_card(canvas, rect, frame, fit, 0, 30 * closing)
    if closing:
        close = partial(canvas.host.edit, shown_fold=-1)
        canvas.button("×", rect.topRight() + QPointF(-17, _HEAD / 2 + 1), close, name=_("Close the map"))


def _draw_card(
    canvas: Canvas, rect: QRectF, frame: ValidationFrame, fit: int, slot: int, corner: float = 0
) -> None:
    """It leaves a `corner` this wide free for a button."""
    theme, score, final = canvas.theme, frame.score(fit), fit == frame.plan.final
    active = fit == frame.opened or (frame.running and fit == frame.step)
    outline = theme.ink if final or canvas.hovered(score_id(fit)) else None
    canvas.box(rect, theme.panel, theme.accent if active else outline, LINE if active else HAIRLINE, 10)
    canvas.add(Handle(rect, score_id(fit), frame.name(fit)))
    wide, y = rect.width() > 175, rect.top() + _HEAD / 2 + 1
    right = QPointF(rect.right() - 8 - corner, y)
    if score:
        text = frame.worded(score, int(wide and len(frame.plan.held(fit)) > 1))
        size = HEADING if wide else SMALL
        right.setX(canvas.number(score, right, size, text=text, bold=True, align="right").left())
    name = frame.name(fit)
    if rect.left() + 10 + text_width(name, BODY if wide else SMALL, wide) > right.x():
        name = _("Test") if final else str(frame.number(fit))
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
