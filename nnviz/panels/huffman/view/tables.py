"""What stands beside the tree once it is built: the table of codes, and the mean lengths."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import columns, inset, rows
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.theme import BODY, HEADING, LARGE, SMALL
from nnviz.i18n import C_, _, integer
from nnviz.panels.huffman.scene.building import Building
from nnviz.panels.huffman.scene.code import written_bits
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.view.trees import count_editor

LEAST_ROW, USUAL_ROW, TALLEST_ROW = 22, 32, 56
LENGTHS_ACROSS, LENGTHS_DOWN = TITLE + 38, TITLE + 4 * 42  # the heights of the two layouts


def draw_heading(canvas: Canvas, rect: QRectF, text: str, top: float | None = None) -> None:
    at = QPointF(rect.left(), (rect.top() if top is None else top) + 11)
    canvas.text(text, at, BODY, bold=True, align="left", width=rect.width())


def draw_codes(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, mode_steps: Building, host: Host) -> None:
    """Its pixels are kept while the tree can be panned."""
    settings, attention = frame.settings, canvas.attention
    if settings.zoom == 1:
        _draw_codes(canvas, rect, frame, mode_steps, host)
        return
    shown = frame.tally, settings.search, settings.first_row, settings.decimals
    key = shown, attention.hovered, frozenset(attention.step), attention.hidden
    canvas.cached(
        "codes", key, inset(rect, -4), lambda layer: _draw_codes(layer, rect, frame, mode_steps, host)
    )


def _draw_codes(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, mode_steps: Building, host: Host) -> None:
    """The most frequent symbols first, a page at a time. The one that was searched for is always there."""
    theme, tally, code, count = canvas.theme, frame.tally, frame.code, frame.tree.leaf_count
    height = min(max((rect.height() - HEADER) / count, LEAST_ROW), TALLEST_ROW)
    fitting = int((rect.height() - HEADER) / height + 0.01)
    page = count if count <= fitting else max(2, fitting - 2)
    first = min(frame.settings.first_row, count - page)
    leaves = tally.ranking[first : first + page].tolist()
    if page < count:
        _draw_pager(canvas, rect, host, first, page, count)
        if mode_steps.found is not None and mode_steps.found not in leaves:
            leaves.insert(0, mode_steps.found)

    def row(leaf: int) -> Row:
        name, bits = tally.names[leaf], frame.tree.code(leaf)
        cells = (
            Cell(name, bold=True),
            Cell(code.short_weight(leaf), edit=count_editor(host, frame, leaf)),
            Cell("0" * len(bits), draw=partial(_draw_bits, canvas, bits)),
            Cell(code.length(leaf)),
        )
        search = click_to_edit(host, search=frame.search_after(leaf))
        return Row(
            cells, code.node_id(leaf), name, search, theme.highlight if leaf == mode_steps.found else None
        )

    count_title, code_title = _(C_("noun", "Count")), _(C_("bits", "Code"))
    shown = Column(_("Symbol"), "left"), Column(count_title), Column(code_title, "left"), Column("ℓ")
    body = QRectF(rect.left(), rect.top(), rect.width(), HEADER + len(leaves) * height)
    Table(canvas, body, shown, [row(leaf) for leaf in leaves]).draw()


def _draw_bits(canvas: Canvas, bits: list[int], room: QRectF, size: int) -> None:
    """A long code loses its middle, since its end tells it from its neighbours."""
    most, at = (
        max(int(room.width() / text_width("0", size) + 0.01), 4),
        QPointF(room.left(), room.center().y()),
    )
    canvas.text(written_bits(bits, most) or "—", at, size, canvas.theme.accent, align="left")


def _draw_pager(canvas: Canvas, rect: QRectF, host: Host, first: int, page: int, count: int) -> None:
    def turn(by: int) -> None:
        host.edit(first_row=min(max(first + by, 0), count - page))

    canvas.add(Handle(rect, zoom=lambda at, factor: turn(-3 if factor > 1 else 3)))
    y = rect.bottom() - 11
    text = _("{first} to {last} of {count}")
    text = text.format(first=integer(first + 1), last=integer(first + page), count=integer(count))
    canvas.text(text, QPointF(rect.center().x(), y), SMALL, canvas.theme.muted)
    back = partial(turn, -page) if first else None
    on = partial(turn, page) if first + page < count else None
    canvas.button("‹", QPointF(rect.left() + 14, y), back, name=_("More frequent symbols"))
    canvas.button("›", QPointF(rect.right() - 14, y), on, name=_("Rarer symbols"))


def draw_lengths(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, mode_steps: Building) -> None:
    """The mean length beside its bound and its two rivals: in a row, or in a column if `rect` is tall."""
    theme, code, step = canvas.theme, frame.code, frame.step or mode_steps.end
    draw_heading(canvas, rect, _("Bits per symbol, on average"))
    entries = (
        (_("entropy H"), code.entropy, mode_steps.end),
        (_("Huffman L"), code.mean, mode_steps.mean_step),
        (_("balanced tree"), frame.balanced.mean, mode_steps.mean_step),
        (_("fixed length F"), code.fixed, mode_steps.mean_step),
    )
    body, tall = rect.adjusted(0, TITLE - 2, 0, 0), rect.height() > 2 * LENGTHS_ACROSS
    cells = rows(body, 1, 1, 1, 1, gap=6) if tall else columns(body, 1, 1, 1, 1, gap=20)
    for cell, (name, number, since) in zip(cells, entries, strict=True):
        cell.translate(0, max(0, cell.height() - 36) / 2 if tall else 0)
        ours, y = number is entries[1][1], cell.top() + 11
        size = LARGE if cell.width() > 230 else HEADING if cell.width() > 190 else BODY
        canvas.text(name, QPointF(cell.left(), y), max(SMALL, size - 6), bold=ours, align="left")
        track = QRectF(cell.left(), cell.top() + 26, cell.width(), 9)
        bar = Bar(number, name, theme.accent if ours else theme.muted, pending=step < since)
        draw_bar(canvas, track, bar, (0, code.fixed.value))
        if not bar.pending:
            canvas.number(number, QPointF(cell.right() - 3, y), size, bold=ours, align="right", name=name)
