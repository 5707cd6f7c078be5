"""Numbers set beside the things that they describe, and in the nodes of a small diagram."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.model.arrays import Array
from nnviz.scenes.formula import Num
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Editable, Handle
from nnviz.widgets.layout import around, inset
from nnviz.widgets.theme import BODY, HEADING, LARGE, LINE, SMALL, THIN

_TURNS = np.radians([0, 45, -45, 90, -90, 135, -135, 180]).tolist()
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
    taken = [inset(label.rect, -6) for label in canvas.labels if label.rect.intersects(within)]
    room, heading = inset(within, width / 2 + 2, height / 2 + 2), math.atan2(towards[1], towards[0])
    crossing: list[QPointF] = []
    last = at
    for distance in (gap, gap + 16, gap + 34, gap + 62, gap + 90):
        for turn in _TURNS:
            across, down = math.cos(heading + turn), math.sin(heading + turn)
            edge = 1 / max(2 * abs(across) / width, 2 * abs(down) / height)
            x = min(max(at.x() + across * (edge + distance), room.left()), room.right())
            y = min(max(at.y() + down * (edge + distance), room.top()), room.bottom())
            rect = around(last := QPointF(x, y), width, height)
            if inset(rect, -gap / 2).contains(at) or any(rect.intersects(other) for other in taken):
                continue
            if not (np.abs(avoid - (x, y)) < (width / 2 + 3, height / 2 + 3)).all(axis=1).any():
                return rect.center()
            crossing.append(rect.center())
    return crossing[0] if crossing else last


def draw_callout(
    canvas: Canvas,
    number: Num,
    at: QPointF,
    within: QRectF,
    prefix: str = "",
    *,
    size: int = BODY,
    color: str | None = None,
    towards: tuple[float, float] = (0, -1),
    avoid: Array = _NOWHERE,
    gap: float = 12,
    edit: Editable | None = None,
    name: str = "",
) -> None:
    """The number on a rounded label near `at`."""
    width = text_width(prefix + number.text(canvas.decimals), size, True) + size
    place = free_place(canvas, at, (width, size + 10), within, towards, avoid, gap)
    canvas.number(number, place, size, color, prefix=prefix, bold=True, pill=True, edit=edit, name=name)


def draw_node(
    canvas: Canvas,
    at: QPointF,
    radius: float,
    number: Num,
    known: bool = True,
    edit: Editable | None = None,
    name: str = "",
) -> QRectF:
    """A disc with the number's symbol over its value, shaded by that value. A small one has them in a row."""
    theme, written = canvas.theme, number.text(canvas.decimals)
    size = LARGE if radius >= 43 else HEADING if radius >= 35 else BODY if radius >= 30 else SMALL
    stacked, length = radius >= 24, text_width(written, size, True)
    shape = around(at, max(2 * radius, length + 12) if stacked else max(72, length + 40), 2 * radius)
    fill = theme.shade(number.value, 0.42) if known and not canvas.hidden(number.id) else theme.background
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
