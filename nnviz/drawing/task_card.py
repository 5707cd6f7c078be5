"""A question or a challenge as a band over the pictures: its words, and then its choices or its goals."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.core.study.cards import Entry, TaskCard
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import LEADING, text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.prose import Flow, draw_flow, flow
from nnviz.drawing.theme import BODY, HAIRLINE, LARGE, LINE, SMALL, THIN, Theme

_BETWEEN, _PADDING = 8, 5
_MOST_ABREAST = 4
_BADGE, _MARGIN, _VALUE = 2.3, 0.5, 3.4  # in type sizes
_TICK = np.array([[-0.45, 0.02], [-0.12, 0.35], [0.45, -0.32]])


class TaskBand:
    """A card laid out for a width. Its outcome takes the place of its words, unless it shows `both`."""

    def __init__(self, card: TaskCard, width: float, both: bool = False) -> None:
        self._card, self._width, self._both = card, width, both
        self._text = _on_a_line(card.text, width, LARGE, BODY, bold=True)
        self._outcome = _on_a_line(card.outcome.replace("\n\n", " "), width, BODY + 2, BODY - 1)
        words = self._text.height if both else max(self._text.height, self._outcome.height)
        self._size = next((size for size in range(BODY + 2, SMALL, -1) if self._fit_a_line(size)), SMALL)
        self._boxes: list[QRectF] = []
        self.height = words + _PADDING
        count = len(card.entries)
        abreast = count if count <= _MOST_ABREAST else math.ceil(count / 2)
        for first in range(0, count, abreast or 1):
            self._add_row(card.entries[first : first + abreast])
        self._foot = self.height
        self.height += both * self._outcome.height

    def _fit_a_line(self, size: int) -> bool:
        entries = self._card.entries
        return sum(_around(entry, size) + _length(entry, size) + _BETWEEN for entry in entries) <= self._width

    def _add_row(self, entries: tuple[Entry, ...]) -> None:
        """A longer text gets a wider box, and a short one is still not broken within a word."""
        size, left = self._size, 0.0
        spare = self._width + _BETWEEN - sum(_around(entry, size) + _BETWEEN for entry in entries)
        lengths = [max(_length(entry, size), 0 if self._fit_a_line(size) else spare / 3) for entry in entries]
        widths = [max(spare, size) * length / sum(lengths) for length in lengths]
        texts = (flow(entry.text, width, size) for entry, width in zip(entries, widths, strict=True))
        height = max(LEADING * size, *(text.height for text in texts)) + 2 * _PADDING
        for entry, width in zip(entries, widths, strict=True):
            self._boxes.append(box := QRectF(left, self.height, width + _around(entry, size), height))
            left = box.right() + _BETWEEN
        self.height += height + _PADDING

    def draw(self, canvas: Canvas, corner: QPointF, choose: Callable[[int], object]) -> None:
        card = self._card
        told = card.settled and bool(card.outcome)
        if self._both or not told:
            draw_flow(canvas, self._text, corner, canvas.theme.accent)
        if told:
            draw_flow(canvas, self._outcome, corner + QPointF(0, self._both * self._foot))
        for place, (entry, box) in enumerate(zip(card.entries, self._boxes, strict=True)):
            _draw_entry(canvas, box.translated(corner), entry, self._size, partial(choose, place))


def draw_badge(canvas: Canvas, centre: QPointF, radius: float, entry: Entry) -> None:
    """A tick, a cross, the key of a choice, or the empty ring of a goal."""
    theme, at = canvas.theme, np.array([centre.x(), centre.y()])
    color = _color(theme, entry)
    canvas.circle(centre, radius, color or theme.background, color or theme.muted, THIN)
    if entry.mark == "right":
        canvas.polyline(at + radius * _TICK, theme.background, radius / 4.5)
    elif entry.mark == "wrong":
        for arm in (QPointF(radius, radius) / 3, QPointF(radius, -radius) / 3):
            canvas.line(centre - arm, centre + arm, theme.background, radius / 4.5)
    elif entry.badge:
        size = max(SMALL, round(1.2 * radius))
        canvas.text(entry.badge, centre, size, color and theme.background, bold=True, on=color)


def _color(theme: Theme, entry: Entry) -> str | None:
    return {"right": theme.good, "wrong": theme.negative, "chosen": theme.accent}.get(entry.mark)


def _on_a_line(text: str, width: float, largest: int, least: int, bold: bool = False) -> Flow:
    """In the largest type that keeps it on one line, or else in the least."""
    flows = (flow(text, width, size, bold=bold) for size in range(largest, least, -1))
    single = (one for one in flows if sum(len(paragraph.lines) for _top, paragraph in one.placed) <= 1)
    return next(single, None) or flow(text, width, least, bold=bold)


def _length(entry: Entry, size: int) -> float:
    """Of its text on one line, with a little to spare."""
    lines = (line for _top, paragraph in flow(entry.text, 5000, size).placed for line in paragraph.lines)
    pieces = ([piece.width for piece in line.pieces] for line in lines)
    return max(map(sum, pieces), default=0) + size / 2


def _around(entry: Entry, size: int) -> float:
    """The width that its text cannot use. A value has a steady room, unless it needs more."""
    value = max(_VALUE * size, text_width(entry.value, size, True)) + _MARGIN * size if entry.value else 0
    return (_BADGE + _MARGIN) * size + value


def _draw_entry(canvas: Canvas, box: QRectF, entry: Entry, size: int, choose: Callable[[], object]) -> None:
    theme = canvas.theme
    color = _color(theme, entry)
    fill = theme.tint(color, 0.12) if color else theme.background
    canvas.box(box, fill, color or theme.border, LINE if color else HAIRLINE, radius=10)
    draw_badge(canvas, QPointF(box.left() + 0.52 * _BADGE * size, box.center().y()), 0.7 * size, entry)
    text = flow(entry.text, box.width() - _around(entry, size) + 0.01, size)
    corner = QPointF(box.left() + _BADGE * size, box.center().y() - text.height / 2)
    draw_flow(canvas, text, corner, theme.muted if entry.mark == "passed" else None, fill)
    if entry.value:
        at = QPointF(box.right() - _MARGIN * size, box.center().y())
        canvas.text(entry.value, at, size, bold=True, align="right", width=box.width() / 2, on=fill)
    if entry.badge:
        canvas.add(Handle(box, Id(f"choice {entry.badge}"), entry.text, click=lambda at: choose()))
