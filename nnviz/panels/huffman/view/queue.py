"""The queue of trees that wait to be merged."""

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.diagrams.tree import node_name
from nnviz.drawing.layout import inset
from nnviz.drawing.plots.bars import Bar
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Row, Table
from nnviz.drawing.theme import SMALL
from nnviz.i18n import _, integer
from nnviz.panels.huffman.scene.building import BuildingFrame
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.view.tables import LEAST_ROW, TALLEST_ROW

_MOST_SPELT = 4  # characters that name a node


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
    rows = {node: _row(canvas, frame, node) for node in tops}
    whole = QRectF(rect.left(), rect.top(), rect.width(), len(rows) * height)
    table = Table(canvas, whole, NAME_AND_NUMBER, list(rows.values()), longest=longest)
    for node, top in tops.items():
        was = top if node == new else min(start + earlier.index(node) * height, rect.bottom() - height)
        with canvas.faded(arrived**4 if node == new else 1):
            table.draw_row(rows[node], was + (top - was) * arrived)


def _row(canvas: Canvas, frame: HuffmanFrame, node: int) -> Row:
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
