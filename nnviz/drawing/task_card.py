"""A question or a challenge on the stage, in type for the back row."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from nnviz.core.formula import Id
from nnviz.core.study.cards import Entry, TaskCard
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import LEADING, text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, columns, inset, rows
from nnviz.drawing.prose import draw_flow, flow
from nnviz.drawing.theme import GAP, HAIRLINE, LINE, SMALL, THIN

_COLUMN, _BAND, _PADDING, _KICKER = 360, 220, 16, 26
_WIDE = 1.5  # proportions from which the card stands beside the pictures, and not under them
_LARGEST, _LARGEST_GOALS = 26, 22  # type sizes; a goal shares its line with its value
_BADGE, _MARGIN, _BETWEEN, _VALUE = 2.2, 0.4, 0.35, 3.2  # in type sizes
_TICK = np.array([[-0.45, 0.02], [-0.12, 0.35], [0.45, -0.32]])


def room_for_card(stage: QSizeF) -> QSizeF:
    """The units that a stage of these proportions needs for it, besides those of the pictures."""
    return QSizeF(_COLUMN + GAP, 0) if stage.width() > _WIDE * stage.height() else QSizeF(0, _BAND + GAP + 50)


def split_for_card(area: QRectF, stage: QSizeF) -> list[QRectF]:
    """The pictures' part of `area`, and the card's."""
    if room_for_card(stage).width():
        return columns(area, 1, Fixed(max(_COLUMN, 0.32 * area.width())))
    return rows(area, 1, Fixed(_BAND))


def draw_task(canvas: Canvas, rect: QRectF, card: TaskCard, choose: Callable[[int], object]) -> None:
    theme = canvas.theme
    canvas.box(rect, theme.panel, radius=14)
    words = entries = inset(rect, _PADDING, _PADDING - 2)
    if beside := bool(card.entries) and rect.width() > 2 * rect.height():
        words, entries = columns(words, 4, 5, gap=2 * _PADDING)
    canvas.text(
        card.kicker.upper(), words.topLeft() + QPointF(0, 9), SMALL, theme.accent, bold=True, align="left"
    )
    words = words.adjusted(0, _KICKER, 0, 0)

    def heights(size: int) -> tuple[float, float, float]:
        listed = sum(_height(entry, entries.width(), size) + _BETWEEN * size for entry in card.entries)
        outcome = flow(card.outcome, words.width(), _smaller(size)).height
        return (
            flow(card.text, words.width(), size, bold=True).height + 0.6 * size,
            listed,
            outcome + 0.3 * size,
        )

    def fits(size: int) -> bool:
        text, listed, outcome = heights(size)
        return text + listed * (not beside) + outcome <= words.height() and listed <= entries.height()

    largest = _LARGEST if all(entry.badge for entry in card.entries) else _LARGEST_GOALS
    size = next((size for size in range(largest, SMALL, -1) if fits(size)), SMALL)
    text, listed, _outcome = heights(size)
    text = min(text, max(words.height() - listed * (not beside), words.height() / 3))
    draw_flow(canvas, flow(card.text, words.width(), size, text, bold=True), words.topLeft())
    top = entries.top() if beside else words.top() + text
    squeeze = min(1.0, (entries.bottom() - top) / (listed or 1))  # even the smallest type is too large
    for place, entry in enumerate(card.entries):
        box = QRectF(entries.left(), top, entries.width(), squeeze * _height(entry, entries.width(), size))
        _draw_entry(canvas, box, entry, size, partial(choose, place))
        top = box.bottom() + squeeze * _BETWEEN * size
    top = words.top() + text if beside else top + 0.3 * size
    if card.settled and top + SMALL < words.bottom():
        outcome = flow(card.outcome, words.width(), _smaller(size), words.bottom() - top)
        draw_flow(canvas, outcome, QPointF(words.left(), top))


def draw_badge(canvas: Canvas, centre: QPointF, radius: float, entry: Entry) -> None:
    """A tick, a cross, the key of a choice, or the empty ring of a goal."""
    theme, at = canvas.theme, np.array([centre.x(), centre.y()])
    color = {"right": theme.good, "wrong": theme.negative, "chosen": theme.accent}.get(entry.mark)
    canvas.circle(centre, radius, color or theme.background, color or theme.muted, THIN)
    if entry.mark == "right":
        canvas.polyline(at + radius * _TICK, theme.background, radius / 4.5)
    elif entry.mark == "wrong":
        for arm in (QPointF(radius, radius) / 3, QPointF(radius, -radius) / 3):
            canvas.line(centre - arm, centre + arm, theme.background, radius / 4.5)
    elif entry.badge:
        size = max(SMALL, round(1.2 * radius))
        canvas.text(entry.badge, centre, size, color and theme.background, bold=True, on=color)


def _smaller(size: int) -> int:
    return max(min(size, 18), size - 4)


def _text_width(entry: Entry, width: float, size: int) -> float:
    """A value has a steady room, unless it needs more."""
    value = max(_VALUE * size, text_width(entry.value, size, True)) + _MARGIN * size if entry.value else 0
    return max(width - (_BADGE + _MARGIN) * size - value, width / 4)


def _height(entry: Entry, width: float, size: int) -> float:
    return (
        max(flow(entry.text, _text_width(entry, width, size), size).height, LEADING * size)
        + 2 * _MARGIN * size
    )


def _draw_entry(canvas: Canvas, box: QRectF, entry: Entry, size: int, choose: Callable[[], object]) -> None:
    theme = canvas.theme
    color = {"right": theme.good, "wrong": theme.negative, "chosen": theme.accent}.get(entry.mark)
    fill = theme.tint(color, 0.12) if color else theme.background
    canvas.box(box, fill, color or theme.border, LINE if color else HAIRLINE, radius=10)
    draw_badge(canvas, QPointF(box.left() + 0.52 * _BADGE * size, box.center().y()), 0.66 * size, entry)
    text = flow(entry.text, _text_width(entry, box.width(), size), size, box.height())
    corner = QPointF(box.left() + _BADGE * size, box.center().y() - text.height / 2)
    draw_flow(canvas, text, corner, theme.muted if entry.mark == "passed" else None, fill)
    if entry.value:
        at = QPointF(box.right() - _MARGIN * size, box.center().y())
        canvas.text(entry.value, at, size, bold=True, align="right", width=box.width() / 2, on=fill)
    if entry.badge:
        canvas.add(Handle(box, Id(f"choice {entry.badge}"), entry.text, click=lambda at: choose()))
