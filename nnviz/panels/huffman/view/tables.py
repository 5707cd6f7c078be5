"""What stands beside the tree: the queue, the codes and their mean lengths, or the softmax's vectors."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import math, matrix
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.diagrams.tree import node_name
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fitting import type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import columns, inset, rows
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.tables.table import HEADER, NAME_AND_NUMBER, Cell, Column, Row, Table
from nnviz.drawing.theme import BODY, LARGE, SMALL
from nnviz.i18n import C_, _, integer
from nnviz.panels.huffman.scene.building import BuildingFrame
from nnviz.panels.huffman.scene.frame import HuffmanFrame, written_bits
from nnviz.panels.huffman.scene.settings import MOST_VECTORS
from nnviz.panels.huffman.scene.softmax import SoftmaxFrame, Vector
from nnviz.panels.huffman.view.trees import count_editor

LEAST_ROW, USUAL_ROW, TALLEST_ROW = 22, 36, 56
LENGTHS_ACROSS, LENGTHS_DOWN = TITLE + 38, TITLE + 4 * 42  # the heights of the two layouts
_MOST_SPELT = 4  # characters that name a node
_MOST_OF_A_PATH = 7  # rows, so that they stay large enough for the back row
_QUICK_SUM = 10_000  # words. The probabilities of more are added up only at the step that is about that
RESULTS = 34 + ROW
_BACKWARD = "overview", "gradient", "hidden gradient", "updated"  # the steps that show gradients

_Part = Callable[[Vector], Quantity]
_OLD: _Part = attrgetter("old")


def draw_codes(canvas: Canvas, rect: QRectF, frame: BuildingFrame) -> None:
    """Its pixels are kept while the tree can be panned."""
    settings, attention = frame.settings, canvas.attention
    if settings.zoom == 1:
        _draw_codes(canvas, rect, frame)
        return
    shown = frame.tally, settings.counts_from, settings.search, settings.first_row
    key = shown, attention.hovered, frozenset(attention.step)
    canvas.cached("codes", key, inset(rect, -4), lambda layer: _draw_codes(layer, rect, frame))


def _draw_codes(canvas: Canvas, rect: QRectF, frame: BuildingFrame) -> None:
    """A page at a time, and the symbol that was searched for. The most frequent come first, but counts that
    can be edited keep their order, so that no row leaves the pointer."""
    theme, tally, code, count = canvas.theme, frame.tally, frame.code, frame.tree.leaf_count
    height = min(max((rect.height() - HEADER) / count, LEAST_ROW), TALLEST_ROW)
    fitting = int((rect.height() - HEADER) / height + 0.01)
    page = count if count <= fitting else max(2, fitting - 2)
    first = min(frame.settings.first_row, count - page)
    order = np.arange(count) if frame.settings.counts_from == "table" else tally.ranking
    leaves = order[first : first + page].tolist()
    if page < count:
        _draw_pager(canvas, rect, first, page, count)
        if frame.found is not None and frame.found not in leaves:
            leaves.insert(0, frame.found)

    def row(leaf: int) -> Row:
        name, bits = tally.names[leaf], frame.tree.code(leaf)
        cells = (
            Cell(name, bold=True),
            Cell(code.short_weight(leaf), edit=count_editor(canvas.host, frame, leaf)),
            Cell("0" * len(bits), draw=partial(_draw_bits, canvas, bits)),
            Cell(code.length(leaf)),
        )
        search = click_to_edit(canvas.host, search=frame.search_after(leaf))
        return Row(cells, code.node_id(leaf), name, search, theme.highlight if leaf == frame.found else None)

    count_title, code_title = _(C_("noun", "Count")), _(C_("bits", "Code"))
    shown = Column(_("Symbol"), "left"), Column(count_title), Column(code_title, "left"), Column("ℓ")
    body = QRectF(rect.left(), rect.top(), rect.width(), HEADER + len(leaves) * height)
    Table(canvas, body, shown, [row(leaf) for leaf in leaves]).draw()


def _draw_bits(canvas: Canvas, bits: list[int], room: QRectF, size: int) -> None:
    """A long code loses its middle, since its end tells it from its neighbours."""
    most = max(int(room.width() / text_width("0", size) + 0.01), 4)
    at = QPointF(room.left(), room.center().y())
    canvas.text(written_bits(bits, most) or "—", at, size, canvas.theme.accent, align="left")


def _draw_pager(canvas: Canvas, rect: QRectF, first: int, page: int, count: int) -> None:
    def turn(by: int) -> None:
        canvas.host.edit(first_row=min(max(first + by, 0), count - page))

    canvas.add(Handle(rect, zoom=lambda at, factor: turn(-3 if factor > 1 else 3)))
    y = rect.bottom() - 11
    text = _("{first} to {last} of {count}")
    text = text.format(first=integer(first + 1), last=integer(first + page), count=integer(count))
    canvas.text(text, QPointF(rect.center().x(), y), SMALL, canvas.theme.muted)
    back = partial(turn, -page) if first else None
    on = partial(turn, page) if first + page < count else None
    canvas.button("‹", QPointF(rect.left() + 14, y), back, name=_("Previous symbols"))
    canvas.button("›", QPointF(rect.right() - 14, y), on, name=_("Next symbols"))


def draw_lengths(canvas: Canvas, rect: QRectF, frame: BuildingFrame) -> None:
    """The mean length beside its bound and its two rivals: in a row, or in a column if `rect` is tall."""
    theme, code = canvas.theme, frame.code
    entries = {
        _("entropy H"): code.entropy,
        _("Huffman L"): code.mean,
        _("balanced tree"): frame.balanced.mean,
        _("fixed length F"): code.fixed,
    }
    body = canvas.title(_("Bits per symbol, on average"), rect).adjusted(0, -2, 0, 0)
    tall = rect.height() > 2 * LENGTHS_ACROSS
    cells = rows(body, 1, 1, 1, 1, gap=6) if tall else columns(body, 1, 1, 1, 1, gap=20)
    for cell, (name, number) in zip(cells, entries.items(), strict=True):
        cell.translate(0, max(0, cell.height() - 36) / 2 if tall else 0)
        ours, y, size = number.id == code.mean.id, cell.top() + 11, type_within(cell.width() / 9.5)
        canvas.text(name, QPointF(cell.left(), y), max(SMALL, size - 6), bold=ours, align="left")
        track = QRectF(cell.left(), cell.top() + 26, cell.width(), 9)
        color = theme.accent if ours else theme.muted
        draw_bar(canvas, track, Bar(number, name, color), (0, code.fixed.value))
        canvas.number(number, QPointF(cell.right() - 3, y), size, bold=ours, align="right", name=name)


def draw_queue(canvas: Canvas, rect: QRectF, frame: BuildingFrame) -> None:
    """The two that this step takes, and under them those that wait. Each row glides to its place."""
    tree, theme = frame.tree, canvas.theme
    new, queue = frame.new_node, tree.queue(frame.merges_done)
    taken = [] if new is None else tree.children[new - tree.leaf_count, ::-1].tolist()
    free = rect.height() - 2 * TITLE - 8
    height = min(max(free / (tree.leaf_count + 2), LEAST_ROW), TALLEST_ROW)
    fitting = int(free / height + 0.01) - 2
    waiting = queue[: fitting if len(queue) <= fitting else fitting - 1].tolist()
    start = rect.top() + 2 * TITLE + 2 * height + 8
    canvas.title(_("The two lightest"), rect)
    canvas.title(_("The queue, lightest first"), QRectF(rect.left(), start - TITLE, rect.width(), TITLE))
    for slot in range(2):
        outline = QRectF(rect.left(), rect.top() + TITLE + slot * height, rect.width(), height)
        canvas.box(inset(outline, 0, 1.5), None, theme.border, radius=6, dashed=True)
    if len(waiting) < len(queue):
        more = _("and {count} more").format(count=integer(len(queue) - len(waiting)))
        at = QPointF(rect.left() + 8, start + (len(waiting) + 0.5) * height)
        canvas.text(more, at, SMALL, theme.muted, align="left")

    earlier = [*taken, *(node for node in waiting if node != new)]
    tops = {node: start + row * height for row, node in enumerate(waiting)}
    tops |= {node: rect.top() + TITLE + row * height for row, node in enumerate(taken)}
    longest = max(float(tree.weights[node]) for node in tops)
    arrived = 1 if new is None else frame.arrived
    rows = {node: _queue_row(canvas, frame, node) for node in tops}
    whole = QRectF(rect.left(), rect.top(), rect.width(), len(rows) * height)
    table = Table(canvas, whole, NAME_AND_NUMBER, list(rows.values()), longest=longest)
    for node, top in tops.items():
        was = top if node == new else min(start + earlier.index(node) * height, rect.bottom() - height)
        with canvas.faded(arrived**4 if node == new else 1):
            table.draw_row(rows[node], was + (top - was) * arrived)


def _queue_row(canvas: Canvas, frame: HuffmanFrame, node: int) -> Row:
    name, weight, theme = _name(frame, node), frame.code.short_weight(node), canvas.theme
    cells = Cell(name, bold=node < frame.tree.leaf_count), Cell(weight)
    fill = theme.highlight if canvas.lit(weight.id) else None
    return Row(cells, frame.code.node_id(node), name, fill=fill, bar=Bar(weight, color=theme.muted))


def _name(frame: HuffmanFrame, node: int) -> str:
    """An inner node's is the one in the formulas, with its characters if they are few."""
    if (k := node - frame.tree.leaf_count) < 0:
        return frame.tally.names[node]
    few = frame.tally.by_character and frame.tree.sizes[node] <= _MOST_SPELT
    return f"{node_name(k)}  ({_spelt(frame, node)})" if few else node_name(k)


def _spelt(frame: HuffmanFrame, node: int) -> str:
    """The symbols under a node, from left to right."""
    if (k := node - frame.tree.leaf_count) < 0:
        return frame.tally.names[node]
    return " ".join(_spelt(frame, child) for child in frame.tree.children[k].tolist())


def draw_vectors(canvas: Canvas, rect: QRectF, frame: SoftmaxFrame) -> None:
    """Two tables if there is room: what the present step reads, and what it writes."""
    tables: list[tuple[str, _Part]] = [(_("Vectors"), _OLD)]
    if frame.topic in _BACKWARD:
        tables.append((_("Gradients, only on the path"), attrgetter("gradient")))
    if frame.topic == "updated":
        tables = [tables[1], (_("Vectors after the update"), attrgetter("new"))]
    least = TITLE + LEAST_ROW * (1 + (len(frame.vectors) if len(frame.vectors) <= 5 else 4))
    if rect.height() < 2 * least + 10:
        tables = tables[-1:] if frame.step else tables[:1]
    for (title, part), place in zip(tables, rows(rect, *[1] * len(tables), gap=10), strict=True):
        _draw_part(canvas, place, frame, title, part)


def _shown_nodes(frame: SoftmaxFrame, room: int) -> list[int]:
    """All of them, or as much of the path as fits, around the present node."""
    if len(frame.vectors) <= room:
        return list(range(len(frame.vectors)))
    path, k, room = frame.path, frame.present_node, min(room, _MOST_OF_A_PATH)
    start = max(0, min((0 if k is None else path.index(k)) - room // 2, len(path) - room))
    return path[start : start + room]


def _draw_part(canvas: Canvas, rect: QRectF, frame: SoftmaxFrame, title: str, part: _Part) -> None:
    settings, body = frame.settings, rect.adjusted(0, TITLE, 0, 0)
    nodes = _shown_nodes(frame, max(1, int(body.height() / LEAST_ROW) - 1))
    vectors = [part(vector) for vector in (frame.h, *map(frame.vector, nodes))]
    off_path = [vector.name == "gradient" and vector.at[0] not in frame.path for vector in vectors]
    blank = np.array([[off or not frame.known(v.id)] for v, off in zip(vectors, off_path, strict=True)])

    def edit(row: int, j: int) -> Editable | None:
        if part is not _OLD or (k := vectors[row].at[0]) >= MOST_VECTORS:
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
