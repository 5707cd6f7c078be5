"""The tables of hierarchical softmax: the vectors, their gradients, and the result."""

from collections.abc import Callable
from operator import attrgetter

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import math, matrix
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.tree import node_name
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable
from nnviz.drawing.layout import columns, rows
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.theme import BODY, LARGE
from nnviz.i18n import _, integer
from nnviz.panels.huffman.scene.softmax import SoftmaxFrame, Vector

_TITLE, _LEAST_ROW = 26, 23
_MOST_OF_A_PATH = 7  # rows, so that they stay large enough for the back row
_QUICK_SUM = 10_000  # words. The probabilities of more are added up only at the step that is about that
RESULTS = 34 + ROW
_BACKWARD = "overview", "gradient", "hidden gradient", "updated"  # the steps that show gradients

_Part = Callable[[Vector], Quantity]
_OLD: _Part = attrgetter("old")


def draw_vectors(canvas: Canvas, rect: QRectF, frame: SoftmaxFrame) -> None:
    """Two tables if there is room: what the present step reads, and what it writes."""
    tables: list[tuple[str, _Part]] = [(_("Vectors"), _OLD)]
    if frame.topic in _BACKWARD:
        tables.append((_("Gradients, only on the path"), attrgetter("gradient")))
    if frame.topic == "updated":
        tables = [tables[1], (_("Vectors after the update"), attrgetter("new"))]
    least = _TITLE + _LEAST_ROW * (1 + (len(frame.vectors) if len(frame.vectors) <= 5 else 4))
    if rect.height() < 2 * least + 10:
        tables = tables[-1:] if frame.step else tables[:1]
    for (title, part), place in zip(tables, rows(rect, *[1] * len(tables), gap=10), strict=True):
        _draw_table(canvas, place, frame, title, part)


def _shown_nodes(frame: SoftmaxFrame, room: int) -> list[int]:
    """All of them, or as much of the path as fits, around the present node."""
    if len(frame.vectors) <= room:
        return list(range(len(frame.vectors)))
    path, k, room = frame.path, frame.present_node, min(room, _MOST_OF_A_PATH)
    start = max(0, min((0 if k is None else path.index(k)) - room // 2, len(path) - room))
    return path[start : start + room]


def _draw_table(canvas: Canvas, rect: QRectF, frame: SoftmaxFrame, title: str, part: _Part) -> None:
    settings, body = frame.settings, rect.adjusted(0, _TITLE, 0, 0)
    nodes = _shown_nodes(frame, max(1, int(body.height() / _LEAST_ROW) - 1))
    vectors = [part(vector) for vector in (frame.h, *map(frame.vector, nodes))]
    off_path = [vector.name == "gradient" and vector.at[0] not in frame.path for vector in vectors]
    blank = np.array([[off or not frame.known(v.id)] for v, off in zip(vectors, off_path, strict=True)])

    def edit(row: int, j: int) -> Editable | None:
        if part is not _OLD or not frame.can_change(k := vectors[row].at[0]):
            return None
        return Editable(vectors[row][j].value, lambda value: canvas.host.edit(**frame.changed(k, j, value)))

    word = settings.input_word if frame.tally.find(settings.input_word) is not None else ""
    names = [f"h ({word})" if word else "h", *map(node_name, nodes)]
    heatmap = Heatmap(
        matrix(vectors), names, edit=edit, blank=blank, show_shape=False, largest=LARGE, wide=True
    )
    cells = heatmap.draw(canvas, body).rect
    if len(nodes) < len(frame.vectors) and part is _OLD:
        title += _(": {count} of {all} nodes").format(count=len(nodes), all=integer(len(frame.vectors)))
    middle = min(cells.center().x(), rect.right() - min(text_width(title, BODY, True), rect.width()) / 2)
    canvas.text(title, QPointF(middle, cells.top() - 16), BODY, bold=True, width=rect.width())


def draw_results(canvas: Canvas, rect: QRectF, frame: SoftmaxFrame) -> None:
    theme, example = canvas.theme, frame.example
    keys = [Key(_("path: left σ(s), right σ(−s)"), theme.highlight, "patch")]
    if frame.topic in _BACKWARD:
        keys.append(Key(_("gets a gradient"), theme.gradient, "hollow"))
    line = draw_legend(canvas, rect, keys, lines=1)
    summed = frame.tree.leaf_count <= _QUICK_SUM or frame.topic == "total"
    results = example.probability(frame.target), example.total if summed else None, frame.loss
    for cell, number in zip(columns(line, 1.5, 1, 1), results, strict=True):
        if number and canvas.known(number) and line.height() >= LARGE:
            canvas.numbers.append(number)
            wordy = number is results[0] and len(frame.tally.names[frame.target]) > cell.width() / 14
            equation = math("# = #", "P" if wordy else number.symbol, number)
            canvas.formula(equation, cell.center(), LARGE, width=cell.width())
