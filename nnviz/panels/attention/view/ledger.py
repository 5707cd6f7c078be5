"""One word's attention as a table that fills from left to right, with a row for each word that it reads."""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import Fixed, columns, inset, rows
from nnviz.drawing.theme import BODY, HEADING, SMALL
from nnviz.i18n import C_, N_, _
from nnviz.model.arrays import Array
from nnviz.panels.attention.scene.frame import AttentionFrame
from nnviz.panels.attention.view.matrices import heatmap

_CELL, _GAP, _NAMES, _HEADER = 45, 5, 66, 26
_LOWEST_ROW, _HIGHEST_ROW = 17, 38
_WRITTEN = 3  # a vector with more entries is a strip of colours
_TITLES = {
    "k": N_("key"),
    "products": C_("attention", "score"),
    "scores": N_("÷ √d"),
    "masked": C_("attention", "mask"),
    "powers": N_("exp"),
    "weights": N_("weight"),
    "v": N_("value"),
}


class _Column(NamedTuple):
    quantity: Quantity
    vector: slice | None = None  # the head's columns of K or V; else it is the followed word's row

    @property
    def cells(self) -> int:
        size = self.vector.stop - self.vector.start if self.vector else 1
        return size if size <= _WRITTEN else 2


def _columns(frame: AttentionFrame) -> list[_Column]:
    whole, head = frame.whole, frame.head
    pairs = (_Column(quantity) for quantity in head.quantities() if quantity is not head.totals)
    return [_Column(whole.k, head.columns), *pairs, _Column(whole.v, head.value_columns)]


def ledger_width(frame: AttentionFrame) -> float:
    """In which it writes its numbers."""
    return _NAMES + sum(column.cells * _CELL + _GAP for column in _columns(frame))


def draw_ledger(canvas: Canvas, rect: QRectF, frame: AttentionFrame) -> None:
    """Of more words than there is room for, it lists those with the largest weights."""
    whole, head, i, theme = frame.whole, frame.head, frame.reader, canvas.theme
    count = max(1, min(len(whole.words), int((rect.height() - _HEADER - 14) / _LOWEST_ROW) - 2))
    listed = np.sort(np.argsort(-head.weights.values[i], kind="stable")[:count])
    pitch = min(max((rect.height() - _HEADER - 14) / (count + 2), 1), _HIGHEST_ROW)
    rect = inset(rect, 0, (rect.height() - (count + 2) * pitch - _HEADER - 14) / 2)
    query, header, body, _gap, foot = rows(
        rect, Fixed(pitch), Fixed(_HEADER), Fixed(count * pitch), Fixed(2), Fixed(pitch), gap=3
    )
    parts, size = _columns(frame), BODY if pitch > 24 and rect.width() > 560 else SMALL
    widest = max(text_width(word, size, True) for word in (*(whole.words[j] for j in listed), _("query")))
    names, *places = columns(
        rect, Fixed(min(widest + 6, 0.17 * rect.width())), *(c.cells for c in parts), gap=_GAP
    )

    def fill(quantity: Quantity, pick: Callable[[Array], Array], column: QRectF, band: QRectF) -> None:
        table = heatmap(canvas, frame, quantity, pick)
        table.show_shape, table.largest = False, HEADING if table.shape[1] <= _WRITTEN else 0
        table.fill(canvas, QRectF(column.left(), band.top(), column.width(), band.height()))

    def name(text: str, y: float, color: str, bold: bool = False) -> None:
        canvas.text(
            text,
            QPointF(names.right() - 4, y),
            size,
            color,
            bold=bold,
            align="right",
            width=names.width() - 4,
        )

    titles = [_(_TITLES[part.quantity.name]) for part in parts]
    title_size = type_to_fit(titles, min(place.width() for place in places), BODY, bold=True)
    for part, title, place in zip(parts, titles, places, strict=True):
        now = frame.topic == part.quantity.name
        at, color = QPointF(place.center().x(), header.center().y() - 1), theme.ink if now else theme.muted
        canvas.text(title, at, title_size, color, bold=now, width=place.width() + _GAP)
        picked = (listed, part.vector) if part.vector else (i, listed)
        fill(part.quantity, itemgetter(picked), place, body)
        if part.quantity is head.powers:
            fill(head.totals, lambda entries: entries[i : i + 1], place, foot)
    for row, j in enumerate(listed.tolist()):
        name(whole.words[j], body.top() + (row + 0.5) * pitch, theme.accent if j == i else theme.ink, j == i)

    name(_("query"), query.center().y(), theme.muted)
    fill(whole.q, lambda entries: entries[i : i + 1, head.columns], places[0], query)
    name(_("sum"), foot.center().y(), theme.muted)
    fill(whole.output, lambda entries: entries[i : i + 1, head.value_columns], places[-1], foot)
    caption = (
        _("of “{word}”")
        if count == len(whole.words)
        else _("of “{word}”, with its top {count} of {all} tokens")
    )
    text, left = caption.format(word=whole.words[i], count=count, all=len(whole.words)), places[1].left() + 6
    at = QPointF(left, query.center().y())
    canvas.text(text, at, size, theme.muted, align="left", width=rect.right() - left)
