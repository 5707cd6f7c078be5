"""Tabs within a picture, each of which gives one setting a value."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import SHARE, Align, Canvas
from nnviz.drawing.edits import choice_menu, click_to_edit
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import inset
from nnviz.drawing.theme import HEADING, LINE, SMALL
from nnviz.i18n import _

TABS = 28  # the height that they take
_LEAST_PADDING, _MOST_PADDING = 12, 24


def draw_tabs(
    canvas: Canvas,
    rect: QRectF,
    setting: str,
    labels: Mapping[Any, str],
    chosen: object,
    align: Align = "left",
    printed: bool = False,
) -> QRectF:
    """Along the top of `rect`, or as a menu if they do not fit. Returns the room that they took.

    Figures leave them out, unless they tell of the picture and so are `printed`.
    """
    theme, widths = canvas.theme, [text_width(_(label), SMALL, True) for label in labels.values()]
    anchor = QPointF(rect.left() + SHARE[align] * rect.width(), rect.top() + TABS / 2)
    if canvas.attention.on_paper and not printed:
        return QRectF(anchor, anchor)
    padding = min((rect.width() - sum(widths)) / len(widths), _MOST_PADDING)
    if padding < _LEAST_PADDING:
        menu = choice_menu(canvas.host, setting, labels)
        return canvas.button(f"{_(labels[chosen])} ▾", anchor, align=align, menu=menu)
    whole = sum(widths) + padding * len(widths)
    left = x = anchor.x() - SHARE[align] * whole
    for index, ((value, label), width) in enumerate(zip(labels.items(), widths, strict=True)):
        place, id = QRectF(x, rect.top(), width + padding, TABS - 2), Id(f"tab {setting}", (index,))
        if canvas.hovered(id):
            canvas.box(inset(place, 0, 1), theme.tint(theme.accent, 0.1), radius=5)
        color = theme.accent if value == chosen else theme.muted
        canvas.text(_(label), place.center(), SMALL, color, bold=True)
        if value == chosen:
            under = inset(place, 4, 0)
            canvas.line(under.bottomLeft(), under.bottomRight(), theme.accent, LINE)
        canvas.add(Handle(place, id, _(label), click_to_edit(canvas.host, **{setting: value})))
        x = place.right()
    return QRectF(left, rect.top(), whole, TABS)


def draw_header(
    canvas: Canvas, rect: QRectF, title: str, setting: str, labels: Mapping[Any, str], chosen: object
) -> None:
    """A title, with tabs at the right."""
    room = draw_tabs(canvas, rect, setting, labels, chosen, "right").left() - rect.left() - 12
    size, at = type_to_fit([title], room, HEADING, bold=True), QPointF(rect.left(), rect.top() + TABS / 2)
    canvas.text(title, at, size, bold=True, align="left", width=room)
