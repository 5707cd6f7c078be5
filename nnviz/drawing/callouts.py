"""Numbers set beside the things that they describe, and in the nodes of a small diagram."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import around, clamped, inset
from nnviz.drawing.theme import BODY, LARGE, LINE, SMALL, THIN
from nnviz.model.arrays import Array

# The places to try for a label, nearest first: a turn from the wanted direction, and a distance.
_TURNS = np.tile(np.radians([0, 45, -45, 90, -90, 135, -135, 180]), 6)
_DISTANCES = np.repeat([0, 16, 34, 62, 90, 130], 8)
_NOWHERE = np.empty((0, 2))


def free_place(
    canvas: Canvas,
    at: QPointF,
    size: tuple[float, float],
    within: QRectF,
    towards: tuple[float, float] = (0, -1),
    avoid: Array = _NOWHERE,
    gap: float = 12,
) -> QPointF:
    """The centre for a label near `at`, clear of the text so far and of the (n, 2) points to `avoid`."""
    width, height = size
    at = clamped(at, within)
    taken = list(filter(within.intersects, [label.rect for label in canvas.labels]))
    room, angles = inset(within, width / 2 + 2, height / 2 + 2), math.atan2(towards[1], towards[0]) + _TURNS
    across, down = np.cos(angles), np.sin(angles)
    reach = 0.5 / np.maximum(np.abs(across) / width, np.abs(down) / height) + gap + _DISTANCES
    x = np.minimum(np.maximum(at.x() + across * reach, room.left()), room.right())
    y = np.minimum(np.maximum(at.y() + down * reach, room.top()), room.bottom())
    covered = np.abs(avoid[:, :1] - x) < width / 2 + gap - 4
    covered &= np.abs(avoid[:, 1:] - y) < height / 2 + gap - 4
    for k in np.argsort(covered.any(axis=0), kind="stable").tolist():
        rect = around(QPointF(x[k], y[k]), width, height)
        if not (inset(rect, -gap / 2).contains(at) or any(map(inset(rect, -6).intersects, taken))):
            break
    return rect.center()


def draw_callout(
    canvas: Canvas,
    number: Num,
    at: QPointF,
    within: QRectF,
    prefix: str = "",
    *,
    unit: str = "",
    size: int = BODY,
    color: str | None = None,
    towards: tuple[float, float] = (0, -1),
    avoid: Array = _NOWHERE,
    gap: float = 12,
    edit: Editable | None = None,
    name: str = "",
) -> None:
    """The number on a rounded label near `at`, once it is known."""
    if not canvas.known(number):
        return
    text = number.text(canvas.decimals) + unit
    width = text_width(prefix + text, size, True) + size
    place = free_place(canvas, at, (width, size + 10), within, towards, avoid, gap)
    canvas.number(
        number, place, size, color, prefix=prefix, text=text, bold=True, pill=True, edit=edit, name=name
    )


def draw_node(
    canvas: Canvas,
    at: QPointF,
    radius: float,
    number: Num,
    edit: Editable | None = None,
    name: str = "",
    largest: int = LARGE,
) -> QRectF:
    """A disc with the number's symbol over its value, shaded by that value. A small one has them in a row."""
    theme, known = canvas.theme, canvas.known(number)
    size = type_within(0.53 * radius, largest)
    if text_width(number.text(canvas.decimals), size, True) > min(2 * radius - 8, 1.7 * radius):
        size = max(SMALL, size - 4)
        number = canvas.fitted(number, max(2 * radius, 50), size)
    stacked, length = radius >= 24, text_width(number.text(canvas.decimals), size, True)
    shape = around(at, max(2 * radius, length + 12) if stacked else max(72, length + 40), 2 * radius)
    fill = theme.shade(number.value, 0.42) if canvas.shows(number) else theme.background
    if canvas.lit(number.id):
        halo = min(7, radius / 4)
        canvas.box(inset(shape, -halo), theme.highlight, radius=radius + halo)
    canvas.box(shape, fill, theme.ink if known else theme.muted, LINE if known else THIN, radius, not known)
    if not known:
        canvas.formula(number.symbol, at, size + 8, theme.muted, on=fill)
        return shape
    symbol_at = at - QPointF(0, 0.4 * radius + 1) if stacked else QPointF(shape.left() + 17, at.y() - 1)
    canvas.formula(number.symbol, symbol_at, size + 2, on=fill)
    value_at = at + (QPointF(0, 0.3 * radius + 1) if stacked else QPointF(11, 0))
    canvas.text(canvas.written(number), value_at, size, bold=True, on=fill)
    canvas.add(Handle(shape, number.id, name, edit=edit))
    return shape
