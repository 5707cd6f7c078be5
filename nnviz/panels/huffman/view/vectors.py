"""The tables of hierarchical softmax: the vectors, their gradients, and the result."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num, math, matrix
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.tree import node_name
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable
from nnviz.drawing.host import Host
from nnviz.drawing.layout import columns, rows
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.theme import BODY, LARGE
from nnviz.i18n import _, integer
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.scene.softmax import INPUT, Softmax

_TITLE, _LEAST_ROW = 26, 23
_MOST_OF_A_PATH = 7  # rows, so that they stay large enough for the back row
_QUICK_SUM = 10_000  # words. The probabilities of more are added up only at the step that is about that
RESULTS = 34 + ROW


def draw_vectors(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, mode_steps: Softmax, host: Host) -> None:
    """Two tables if there is room: what the present step reads, and what it writes."""
    step = frame.step
    tables: list[tuple[str, Callable[[int, int], Num]]] = [(_("Vectors"), mode_steps.vector)]
    if step == 0 or step > mode_steps.loss_step:
        tables.append((_("Gradients, only on the path"), mode_steps.gradient))
    if step == mode_steps.update_step:
        tables = [tables[1], (_("Vectors after the update"), mode_steps.updated)]
    least = _TITLE + _LEAST_ROW * (1 + (len(mode_steps.vectors) if len(mode_steps.vectors) <= 5 else 4))
    if rect.height() < 2 * least + 10:
        tables = tables[-1:] if step else tables[:1]
    halves = rows(rect, *[1] * len(tables), gap=10)
    for (title, entry), part in zip(tables, halves, strict=True):
        _draw_table(canvas, part, frame, mode_steps, host, title, entry)


def _shown_nodes(mode_steps: Softmax, step: int, room: int) -> list[int]:
    """All of them, or as much of the path as fits, around the present node."""
    if len(mode_steps.vectors) <= room:
        return list(range(len(mode_steps.vectors)))
    k, room = mode_steps.present_node(step), min(room, _MOST_OF_A_PATH)
    start = max(
        0, min((0 if k is None else mode_steps.path.index(k)) - room // 2, len(mode_steps.path) - room)
    )
    return mode_steps.path[start : start + room]


def _draw_table(
    canvas: Canvas,
    rect: QRectF,
    frame: HuffmanFrame,
    mode_steps: Softmax,
    host: Host,
    title: str,
    entry: Callable[[int, int], Num],
) -> None:
    step, settings, body = frame.step, frame.settings, rect.adjusted(0, _TITLE, 0, 0)
    nodes = [INPUT, *_shown_nodes(mode_steps, step, max(1, int(body.height() / _LEAST_ROW) - 1))]
    entries = matrix([entry(k, j) for j in range(settings.dimensions)] for k in nodes)
    blank = np.array([[entry == mode_steps.gradient and not mode_steps.has_gradient(k, step)] for k in nodes])

    def edit(row: int, j: int) -> Editable | None:
        k = nodes[row]
        if entry != mode_steps.vector or not mode_steps.can_change(k):
            return None
        return Editable(
            mode_steps.vector(k, j).value, lambda value: host.edit(**mode_steps.changed(k, j, value))
        )

    word = settings.input_word if frame.tally.find(settings.input_word) is not None else ""
    names = [f"h ({word})" if word else "h", *map(node_name, nodes[1:])]
    heatmap = Heatmap(entries, names, edit=edit, blank=blank, show_shape=False, largest=LARGE, wide=True)
    cells = heatmap.draw(canvas, body).rect
    if len(nodes) <= len(mode_steps.vectors) and entry == mode_steps.vector:
        title += _(": {count} of {all} nodes").format(
            count=len(nodes) - 1, all=integer(len(mode_steps.vectors))
        )
    middle = min(cells.center().x(), rect.right() - min(text_width(title, BODY, True), rect.width()) / 2)
    canvas.text(title, QPointF(middle, cells.top() - 16), BODY, bold=True, width=rect.width())


def draw_results(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, mode_steps: Softmax) -> None:
    theme, example, step = canvas.theme, mode_steps.example, frame.step or mode_steps.end
    keys = [Key(_("path: left σ(s), right σ(−s)"), theme.highlight, "patch")]
    if step > mode_steps.loss_step:
        keys.append(Key(_("gets a gradient"), theme.gradient, "hollow"))
    line = draw_legend(canvas, rect, keys, lines=1)
    summed = mode_steps.tree.leaf_count <= _QUICK_SUM or step == mode_steps.total_step
    results = (
        (example.probability(mode_steps.target), mode_steps.product_step),
        (example.total if summed else None, mode_steps.total_step),
        (example.loss, mode_steps.loss_step),
    )
    for cell, (number, since) in zip(columns(line, 1.5, 1, 1), results, strict=True):
        if number and step >= since and line.height() >= LARGE:
            canvas.numbers.append(number)
            wordy = (
                since == mode_steps.product_step
                and len(frame.tally.names[mode_steps.target]) > cell.width() / 14
            )
            equation = math("# = #", "P" if wordy else number.symbol, number)
            canvas.formula(equation, cell.center(), LARGE, width=cell.width())
