"""Live numbers as bars, which light up with their twins, may be dragged, and give no answer away."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit, type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.plots.plot import Range
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import HEADING, LINE, THIN

LEAST_ROW = 18  # the least height of a bar with its text
_THICKEST = 40


class Bar(NamedTuple):
    number: Num
    label: str = ""  # plain text, so it may be a user's word
    color: str | None = None  # by default the sign's, or the gradients' colour
    set: Callable[[float], object] | None = None  # lets the bar be dragged, and its number be typed over
    name: str = ""  # for the tooltip; by default the label
    mark: float | None = None  # a tick across the bar: a target, or an earlier value
    strong: bool = False  # in bold, as the right answer is
    typed: Callable[[float], object] | None = None  # takes a change to the number, in place of `set`
    parts: Sequence["Bar"] = ()  # that add up to it, drawn end to end


def stretch(track: QRectF, limits: Range, start: float, end: float) -> QRectF:
    """The part of a track between two values. `limits` are the values at its ends."""
    low, reach = limits[0], limits[1] - limits[0] or 1
    left, right = (min(start, end) - low) / reach, (max(start, end) - low) / reach
    width = track.width()
    return track.adjusted(width * min(max(left, 0), 1), 0, width * (min(max(right, 0), 1) - 1), 0)


def draw_bar(canvas: Canvas, track: QRectF, bar: Bar, limits: Range = (0, 1), step: float = 0.01) -> None:
    """One bar, with no text. It grows from zero. A drag stays within `limits`, and snaps to `step`."""
    theme, number = canvas.theme, bar.number
    color = bar.color or (theme.gradient if number.role == "gradient" else theme.signed(number.value))
    if canvas.hovered(number.id) and canvas.known(number):
        canvas.box(inset(track, -3), theme.highlight, radius=6)
    canvas.box(track, theme.panel, radius=4)
    if number.id is not None and canvas.known(number):
        canvas.add(Handle(track, number.id, bar.name or bar.label))
    if bar.parts and math.isfinite(number.value) and canvas.shows(*(one.number for one in (bar, *bar.parts))):
        _draw_parts(canvas, track, bar.parts, limits)
    elif canvas.shows(bar.number):
        canvas.box(stretch(track, limits, 0, number.value), color, radius=3)
    if limits[0] < 0 < limits[1]:
        zero = inset(stretch(track, limits, 0, 0), 0, -3)
        canvas.line(zero.topLeft(), zero.bottomLeft(), theme.muted, THIN)
    if bar.mark is not None:
        tick = inset(stretch(track, limits, bar.mark, bar.mark), 0, -4)
        canvas.line(tick.topLeft(), tick.bottomLeft(), theme.ink, LINE)
    if not (bar.set and canvas.shows(bar.number)):
        return
    change, (low, high) = bar.set, limits

    def drag(start: QPointF, now: QPointF) -> None:
        wanted = number.value + (now.x() - start.x()) / track.width() * (high - low)
        change(round(round(min(max(wanted, low), high) / step) * step, 12) + 0.0)

    tip = stretch(track, limits, number.value, number.value).center()
    radius = min(8, round(track.height() / 2))
    if canvas.hovered(number.id):
        canvas.circle(tip, radius + 7, color, alpha=0.25)
    canvas.marker(tip, DISC, color, radius, hollow=True)
    canvas.add(Handle(track.united(around(tip, 2 * radius + 8)), number.id, bar.name or bar.label, drag=drag))


def _draw_parts(canvas: Canvas, track: QRectF, parts: Sequence[Bar], limits: Range) -> None:
    start = 0.0
    for part in parts:
        piece = stretch(track, limits, start, start + part.number.value)
        outline = canvas.theme.ink if canvas.hovered(part.number.id) else canvas.theme.background
        canvas.box(piece, part.color, outline, radius=3)
        canvas.add(Handle(piece, part.number.id, part.name or part.label))
        start += part.number.value


def draw_bars(
    canvas: Canvas,
    rect: QRectF,
    bars: Sequence[Bar],
    limits: Range | None = None,
    *,
    title: str = "",
    step: float = 0.01,
    size: int | None = None,
) -> list[QRectF]:
    """Gives each bar an equal row of `rect`, between its label and its number. Returns their tracks.

    The `limits` are by default those of the numbers on show, and the `size` of type the largest that fits.
    """
    if title:
        rect = canvas.title(title, rect)
    if not bars:
        return []
    values = [
        bar.number.value for bar in bars if canvas.shows(bar.number) and math.isfinite(bar.number.value)
    ]
    limits = limits or (min([0.0, *values]), max([0.0, *values]))
    texts, labels = [bar.number.text(canvas.decimals) for bar in bars], [bar.label for bar in bars]
    pitch = rect.height() / len(bars)
    size = size or type_size(texts, 0.32 * rect.width(), pitch)
    label_size, thickness = min(size, HEADING), min(0.62 * pitch, _THICKEST)
    before = min(_widest(labels, label_size) + 12, 0.45 * rect.width()) if any(labels) else 0
    # With room for a sign and in whole characters, so that the tracks hold still during a drag.
    characters = max(3, *(len(text.lstrip("−")) for text in texts))
    after = text_width("−" * (limits[0] < 0) + "0" * characters, size, True) + 10
    length, tracks = max(rect.width() - before - after, 4), []
    for index, bar in enumerate(bars):
        y, name = rect.top() + (index + 0.5) * pitch, bar.name or bar.label
        tracks.append(QRectF(rect.left() + before, y - thickness / 2, length, thickness))
        draw_bar(canvas, tracks[-1], bar, limits, step)
        if bar.label:
            at = QPointF(rect.left() + before - 10, y)
            canvas.text(bar.label, at, label_size, bold=bar.strong, align="right", width=before - 10)
        at = QPointF(rect.right() - 3, y)
        edit = Editable(bar.number.value, bar.typed or bar.set, step) if bar.set else None
        canvas.number(bar.number, at, size, bold=bar.strong, align="right", edit=edit, name=name)
    return tracks


def type_size(texts: Sequence[str], width: float, pitch: float) -> int:
    """The largest in which the texts fit `width`, in rows that are `pitch` apart."""
    return type_to_fit(texts, width, type_within((pitch + 12) / 2.6), bold=True)


def _widest(texts: Sequence[str], size: int) -> float:
    return max(text_width(text, size, True) for text in texts)
