"""The tables of hierarchical softmax: the vectors, their gradients, and the result."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.i18n import _, integer
from nnviz.scenes.formula import Num, math, matrix
from nnviz.scenes.huffman.frame import HuffmanFrame
from nnviz.scenes.huffman.softmax import INPUT, Softmax
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Editable
from nnviz.widgets.layout import columns, rows
from nnviz.widgets.legend import ROW, Key, draw_legend
from nnviz.widgets.matrix import Heatmap
from nnviz.widgets.theme import BODY, LARGE
from nnviz.widgets.tree import node_name
from nnviz.widgets.view import Host

_TITLE, _LEAST_ROW = 26, 23
_MOST_OF_A_PATH = 7  # rows, so that they stay large enough for the back row
_QUICK_SUM = 10_000  # words. The probabilities of more are added up only at the step that is about that
RESULTS = 34 + ROW


def draw_vectors(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, walk: Softmax, host: Host) -> None:
    """Two tables if there is room: what the present step reads, and what it writes."""
    step = frame.step
    tables: list[tuple[str, Callable[[int, int], Num]]] = [(_("Vectors"), walk.vector)]
    if step == 0 or step > walk.loss_step:
        tables.append((_("Gradients, only on the path"), walk.gradient))
    if step == walk.update_step:
        tables = [tables[1], (_("Vectors after the update"), walk.updated)]
    least = _TITLE + _LEAST_ROW * (1 + (len(walk.vectors) if len(walk.vectors) <= 5 else 4))
    if rect.height() < 2 * least + 10:
        tables = tables[-1:] if step else tables[:1]
    halves = rows(rect, *[1] * len(tables), gap=10)
    for (title, entry), part in zip(tables, halves, strict=True):
        _draw_table(canvas, part, frame, walk, host, title, entry)


def _shown_nodes(walk: Softmax, step: int, room: int) -> list[int]:
    """All of them, or as much of the path as fits, around the present node."""
    if len(walk.vectors) <= room:
        return list(range(len(walk.vectors)))
    k, room = walk.present_node(step), min(room, _MOST_OF_A_PATH)
    start = max(0, min((0 if k is None else walk.path.index(k)) - room // 2, len(walk.path) - room))
    return walk.path[start : start + room]


def _draw_table(
    canvas: Canvas,
    rect: QRectF,
    frame: HuffmanFrame,
    walk: Softmax,
    host: Host,
    title: str,
    entry: Callable[[int, int], Num],
) -> None:
    step, settings, body = frame.step, frame.settings, rect.adjusted(0, _TITLE, 0, 0)
    nodes = [INPUT, *_shown_nodes(walk, step, max(1, int(body.height() / _LEAST_ROW) - 1))]
    entries = matrix([entry(k, j) for j in range(settings.dimensions)] for k in nodes)
    blank = np.array([[entry == walk.gradient and not walk.has_gradient(k, step)] for k in nodes])

    def edit(row: int, j: int) -> Editable | None:
        k = nodes[row]
        if entry != walk.vector or not walk.can_change(k):
            return None
        return Editable(walk.vector(k, j).value, lambda value: host.edit(**walk.changed(k, j, value)))

    word = settings.input_word if frame.tally.find(settings.input_word) is not None else ""
    names = [f"h ({word})" if word else "h", *map(node_name, nodes[1:])]
    heatmap = Heatmap(entries, names, edit=edit, blank=blank, show_shape=False, largest=LARGE, wide=True)
    cells = heatmap.draw(canvas, body).rect
    if len(nodes) <= len(walk.vectors) and entry == walk.vector:
        title += _(": {count} of {all} nodes").format(count=len(nodes) - 1, all=integer(len(walk.vectors)))
    middle = min(cells.center().x(), rect.right() - min(text_width(title, BODY, True), rect.width()) / 2)
    canvas.text(title, QPointF(middle, cells.top() - 16), BODY, bold=True, width=rect.width())


def draw_results(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, walk: Softmax) -> None:
    theme, example, step = canvas.theme, walk.example, frame.step or walk.end
    keys = [Key(_("path: left σ(s), right σ(−s)"), theme.highlight, "patch")]
    if step > walk.loss_step:
        keys.append(Key(_("gets a gradient"), theme.gradient, "hollow"))
    line = draw_legend(canvas, rect, keys, lines=1)
    summed = walk.tree.leaf_count <= _QUICK_SUM or step == walk.total_step
    results = (
        (example.probability(walk.target), walk.product_step),
        (example.total if summed else None, walk.total_step),
        (example.loss, walk.loss_step),
    )
    for cell, (number, since) in zip(columns(line, 1.5, 1, 1), results, strict=True):
        if number and step >= since and line.height() >= LARGE:
            canvas.numbers.append(number)
            wordy = since == walk.product_step and len(frame.tally.names[walk.target]) > cell.width() / 14
            equation = math("# = #", "P" if wordy else number.symbol, number)
            canvas.formula(equation, cell.center(), LARGE, width=cell.width())
