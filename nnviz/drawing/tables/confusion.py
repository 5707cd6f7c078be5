"""A confusion matrix, with its classes' names and each one's recall."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.supervised.confusion import Confusion, Recalls
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import Fixed, columns, grid, inset
from nnviz.drawing.tables.heatmap import Cells, Heatmap, Scale
from nnviz.drawing.theme import BODY, SMALL, THIN
from nnviz.i18n import _

_TOP, _AXIS, _MARKER = 64, 22, 20  # the room for the headings, for "true", and for a class's marker
_LINE = 15  # the least height of a row with words beside it
_LIST_LINE, _LIST_WIDTH = 19, 84  # of an entry in a list of recalls, at least
_FEW = 10  # classes; with more, the zeros are left out
_LARGEST_CELL = 210, 170


def recall_width() -> float:
    return max(46, text_width(_("recall"), SMALL) + 6)


def draw_confusion(
    canvas: Canvas,
    rect: QRectF,
    confusion: Confusion,
    title: str,
    *,
    named: bool = True,
    marked: bool = True,
) -> Cells:
    """A row for each true class, and a column for each answer. Classes are `named`, or `marked`, or both.

    If the rows are too low to write beside, the names and recalls go into a list, given the room.
    """
    theme, counts, names = canvas.theme, confusion.counts, confusion.names
    classes, pitch = len(names), min((rect.height() - _TOP - 2) / len(names), _LARGEST_CELL[1])
    written, size = pitch >= _LINE, type_within(min(pitch / 4, rect.width() / 32))
    lists = math.ceil(classes / max((rect.height() - 28) // _LIST_LINE, 1))
    if not written and rect.width() > 260 + lists * _LIST_WIDTH:
        longest = min(max(text_width(name, SMALL) for name in names), 150) + _LIST_WIDTH
        width = max(lists * _LIST_WIDTH, min(lists * longest, rect.width() - 0.8 * rect.height()))
        rect, beside = columns(rect, 1, Fixed(width), gap=20)
        draw_recalls(canvas, canvas.title(_("Recall"), beside), confusion, lists, marked)
    right, marker = recall_width() * written * size / SMALL, _MARKER * marked
    widest = max(text_width(name, size) for name in names) + 8 if named and written else 0
    spare = rect.width() - _AXIS - marker - right
    label = min(widest, max(0.3 * spare, spare - 36 * classes), 240)
    across = min((spare - label) / classes, _LARGEST_CELL[0])
    pitch = min(pitch, max(1.1 * across, 24))
    left = rect.left() + _AXIS + label + marker + (spare - label - across * classes) / 2
    rect = inset(rect, 0, (rect.height() - _TOP - 2 - pitch * classes) / 2)
    cells = Cells(QRectF(left, rect.top() + _TOP, across * classes, pitch * classes), classes, classes)

    def headings(layer: Canvas) -> None:
        middle, top = cells.rect.center(), cells.rect.top() - 11
        layer.title(title, rect, "centre")
        layer.text(_("predicted"), QPointF(middle.x(), rect.top() + 34), SMALL, theme.muted)
        at = QPointF(left - marker - label - _AXIS / 2 - 1, middle.y())
        layer.upward_text(_("true"), at, SMALL, theme.muted, cells.rect.height())
        if written:
            layer.text(
                _("recall"), QPointF(cells.rect.right() + right, top), SMALL, theme.muted, align="right"
            )
        radius = max(2, min(5, round(min(pitch, across) / 2.4)))
        longest = max(text_width(name, SMALL) for name in names) + 2
        headed = named and across >= min(longest, 60 + marker)
        beside = marker * (not headed or across - marker >= min(longest, 60))  # or else the name stands alone
        for j, name in enumerate(names):
            middle = cells.cell(j, j).center()
            above = QPointF(middle.x(), top)
            if label:
                layer.text(name, QPointF(left - marker - 5, middle.y()), size, align="right", width=label - 5)
            if headed:
                at = above + QPointF(0.35 * beside, 0)
                above.setX(layer.text(name, at, SMALL, width=across - beside).left() - 9)
            for at in [QPointF(left - 11, middle.y())] * marked + [above] * bool(beside):
                layer.marker(at, j, theme.classes[j], radius)

    def numbers(layer: Canvas) -> None:
        """Shaded by the share of the row, so that a rare class counts as much. A single mistake shows."""
        shares = counts / np.maximum(confusion.totals, 1)[:, None]
        Heatmap(
            confusion.entries,
            scale=Scale(1, theme.good, theme.muted),
            shades=np.where(counts, 0.25 + 0.75 * np.sqrt(shares), 0) * (2 * np.eye(classes) - 1),
            blank=(counts == 0) & (classes > _FEW),
            tip=lambda j, i: f"{names[j]} → {names[i]}: {confusion.entries[j, i].text(0)}",
            largest=max(BODY, type_within(pitch / 3)),
        ).fill(layer, cells.rect)
        for j in range(classes * written):
            _draw_recall(
                layer, QPointF(cells.rect.right() + right, cells.cell(j, j).center().y()), size, confusion, j
            )

    canvas.cached("confusion", (title, named, marked, *names), inset(rect, -4), headings)
    key = counts.tobytes(), *names, _lit(canvas)
    canvas.cached("counts", key, cells.rect.adjusted(-2, -4, right + 4, 4), numbers)
    for j, i in confusion.entries.places([canvas.attention.selected]):
        canvas.box(cells.cell(j, i), None, theme.ink, THIN)
    return cells


def draw_recalls(canvas: Canvas, rect: QRectF, recalls: Recalls, across: int, marked: bool = True) -> None:
    """Each class's name and recall, in `across` columns."""
    key = *recalls.hits, *recalls.totals, *recalls.names, across, marked, _lit(canvas)
    draw = partial(_draw_list, rect=rect, recalls=recalls, across=across, marked=marked)
    canvas.cached("recalls", key, inset(rect, -4), draw)


def _draw_list(canvas: Canvas, rect: QRectF, recalls: Recalls, across: int, marked: bool) -> None:
    down, marker = math.ceil(len(recalls.names) / across), 16 * marked
    places = grid(rect, across, down, gap=0)
    for j, name in enumerate(recalls.names):
        place = places[j % down * across + j // down]
        at = QPointF(place.left(), place.center().y())
        if marked:
            canvas.marker(at + QPointF(6, 0), j, canvas.theme.classes[j], 5)
        room = place.width() - marker - 54
        label = canvas.text(name, at + QPointF(marker, 0), SMALL, align="left", width=room)
        right = place.right() - 12 if down > 1 else label.right() + 42
        _draw_recall(canvas, QPointF(right, at.y()), SMALL, recalls, j)


def _draw_recall(canvas: Canvas, at: QPointF, size: int, recalls: Recalls, j: int) -> None:
    if recall := recalls.recall(j):
        canvas.number(recall, at, size, text=i18n.percent(recall.value), align="right", name=recalls.names[j])
    else:
        canvas.text("—", at, size, canvas.theme.muted, align="right")


def _lit(canvas: Canvas) -> tuple[object, frozenset[object]]:
    """What of the attention shows in these pictures."""
    hovered, ours = canvas.attention.hovered, ("count", "recall")
    return hovered and hovered.name in ours and hovered, frozenset(
        id for id in canvas.attention.step if id.name in ours
    )
