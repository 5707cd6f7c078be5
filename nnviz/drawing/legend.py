"""Legends and colour bars."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import LINE, SMALL, THICK, ramp

ROW = 22  # the height of one line of a legend
_LONGEST = 260


class Key(NamedTuple):
    label: str
    color: str
    sample: Literal["line", "dashed", "arrow", "patch", "marker", "hollow"] = "line"
    shape: int = DISC
    choose: Callable[[], object] | None = None  # makes the key a button
    chosen: bool = False


def _places(keys: Sequence[Key], width: float) -> list[tuple[float, int, float]]:
    """Each key's left edge, line and sample width."""
    places, x, line = [], 0.0, 0
    for key in keys:
        sample = 24 if key.sample in ("line", "dashed", "arrow") else 13
        length = sample + 6 + min(text_width(key.label, SMALL), _LONGEST)
        if x and x + length > width:
            x, line = 0, line + 1
        places.append((x, line, float(sample)))
        x += length + 18
    return places


def legend_width(keys: Sequence[Key]) -> float:
    """On one line."""
    return _places([*keys, Key("", "")], math.inf)[-1][0] - 16


def legend_height(keys: Sequence[Key], width: float) -> float:
    return ROW * (_places(keys, width)[-1][1] + 1) if keys else 0


def draw_legend(canvas: Canvas, rect: QRectF, keys: Sequence[Key], lines: int = 9) -> QRectF:
    """Draws the keys along the foot of `rect`, as many as fit on `lines` lines. Returns the room above."""
    keys = [key for key, place in zip(keys, _places(keys, rect.width()), strict=True) if place[1] < lines]
    top = rect.bottom() - legend_height(keys, rect.width())
    for key, (x, line, length) in zip(keys, _places(keys, rect.width()), strict=True):
        start = QPointF(rect.left() + x, top + ROW * (line + 0.5))
        end = start + QPointF(length, 0)
        if key.choose:
            width = length + 6 + min(text_width(key.label, SMALL), _LONGEST)
            _key_button(
                canvas, QRectF(start.x() - 6, start.y() - ROW / 2 + 1, width + 13, ROW - 2), key, key.choose
            )
        if key.sample in ("marker", "hollow"):
            canvas.marker((start + end) / 2, key.shape, key.color, 5, key.sample == "hollow")
        elif key.sample == "patch":
            canvas.box(around((start + end) / 2, length), key.color, canvas.theme.border, radius=3)
        elif key.sample == "arrow":
            canvas.arrow(start, end, key.color)
        else:
            dashed = key.sample == "dashed"
            canvas.line(start, end, key.color, LINE if dashed else THICK, dashed)
        room = min(_LONGEST, rect.right() - end.x() - 5)
        canvas.text(key.label, end + QPointF(6, 0), SMALL, canvas.theme.muted, align="left", width=room)
    return QRectF(rect.left(), rect.top(), rect.width(), top - rect.top() - (4 if keys else 0))


def _key_button(canvas: Canvas, rect: QRectF, key: Key, choose: Callable[[], object]) -> None:
    theme, id = canvas.theme, Id(f"key {key.label}")
    outline = theme.accent if key.chosen or canvas.hovered(id) else theme.border
    canvas.box(
        rect,
        theme.tint(theme.accent, 0.1) if key.chosen else None,
        outline,
        2 if key.chosen else 1,
        ROW / 2 - 1,
    )
    canvas.add(Handle(rect, id, key.label, click=lambda at: choose()))


def draw_color_bar(
    canvas: Canvas, rect: QRectF, colors: tuple[str, ...], low: str, high: str, label: str = ""
) -> None:
    """`label  low ▒▒▒ high` on one line, from the left of `rect`."""
    muted, at = canvas.theme.muted, QPointF(rect.left(), rect.center().y())
    left = canvas.text(f"{label}   {low}".strip(), at, SMALL, muted, align="left").right() + 6
    length = max(24, min(110, rect.right() - left - text_width(high, SMALL) - 6))
    bar = QRectF(left, at.y() - 6, length, 12)
    canvas.image(bar, ramp(colors)[np.newaxis])
    canvas.box(bar, None, canvas.theme.border)
    canvas.text(high, QPointF(bar.right() + 6, at.y()), SMALL, muted, align="left")
