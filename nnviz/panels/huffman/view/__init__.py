"""The view of `huffman`: the tree with what each mode sets beside it, and the editable table of counts."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import ClassVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from nnviz import i18n
from nnviz.controls.editors import Column
from nnviz.controls.fields import label
from nnviz.controls.source import SourceEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import DATA, EXAMPLE, VIEW, fields
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.drawing.legend import ROW
from nnviz.drawing.tables.table import HEADER
from nnviz.i18n import C_, N_, _, integer
from nnviz.panels.huffman.scene.building import BuildingFrame
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.scene.settings import HuffmanSettings
from nnviz.panels.huffman.scene.softmax import SoftmaxFrame
from nnviz.panels.huffman.view import ribbon, tables
from nnviz.panels.huffman.view.trees import Trees

MOST_ROWS = 500  # that the table offers to edit
_VISIBLE_ROWS = 7


class CountsEditor(Column):
    """A symbol and a count on each row. The empty last row adds one, and clearing a symbol removes it."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._counts: dict[str, float] = {}
        self._shown: dict[int, tuple[str, float]] = {}  # by row, so that a drag rewrites only one
        self.table = QTableWidget(0, 2)
        self.table.setAccessibleName(_("Counts"))
        self.table.setHorizontalHeaderLabels([_("Symbol"), _(C_("noun", "Count"))])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(
            QTableWidget.EditTrigger.AllEditTriggers ^ QTableWidget.EditTrigger.CurrentChanged
        )
        self.table.itemChanged.connect(self._entered)
        self.rows.addWidget(self.table)
        self.rows.addWidget(label(_("The last row adds a symbol. Erase a symbol to remove it."), "note"))

    def show_settings(self, settings: HuffmanSettings) -> None:
        self.table.setEnabled(len(settings.counts) <= MOST_ROWS)
        if settings.counts is not self._counts:
            self._counts = settings.counts
            self._fill()

    def _fill(self) -> None:
        table, entries = self.table, dict(enumerate(islice(self._counts.items(), MOST_ROWS)))
        changed = {row: (symbol, i18n.typed(n)) for row, (symbol, n) in entries.items() - self._shown.items()}
        self._shown = entries
        table.blockSignals(True)
        table.setRowCount(len(entries) + 1)
        for row, texts in {**changed, len(entries): ("", "")}.items():
            for column, text in enumerate(texts):
                if item := table.item(row, column):
                    item.setText(text)
                else:
                    table.setItem(row, column, item := QTableWidgetItem(text))
                    side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
                    item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        table.blockSignals(False)
        height = min(len(entries) + 1, _VISIBLE_ROWS) * table.verticalHeader().defaultSectionSize()
        table.setFixedHeight(height + table.horizontalHeader().sizeHint().height() + 2 * table.frameWidth())

    def _entered(self, item: QTableWidgetItem) -> None:
        entries, row, text = list(self._counts.items()), item.row(), item.text()
        symbol, count = entries[row] if row < len(entries) else ("", 1.0)
        self._shown.pop(row, None)
        typed = text.strip() or text[:1]  # a space is a symbol too
        value = i18n.parse_number(text)
        if item.column() == 0 and typed != symbol and typed in self._counts:
            self.host.complain(_("“{symbol}” is already in the table.").format(symbol=typed[:40]))
        elif item.column() == 0:
            entries[row : row + 1] = [(typed, count)] if typed else []
            self.host.edit(counts=dict(entries))
        elif value is None:
            self.host.complain(_("“{text}” is not a number.").format(text=text[:40]))
        else:
            self.host.edit(counts={**self._counts, symbol: value})
        self._fill()


class HuffmanView(View[HuffmanFrame]):
    hint = N_(
        "Step to build the tree, merge by merge. Point at a symbol to light its path, or drag its count."
    )
    help = N_(
        "Counts come from the table, from typed text or from a file. Step merges the two lightest trees "
        "until one is left, and then compares the mean code length with the entropy. Scroll over the tree "
        "to zoom, and drag to pan. A dashed box with “+12” stands for twelve folded symbols: click it to "
        "follow a path into it, or search for a symbol.\n"
        "When encoding, click a leaf to add it to the message. When decoding, click a bit to flip it. In "
        "hierarchical softmax, click a leaf to make it the true word, and drag or type over the vectors."
    )
    card_height = 132
    groups = (EXAMPLE, VIEW, DATA)
    editors: ClassVar[Editors] = {
        "counts_from": partial(SourceEditor, field=fields(HuffmanSettings)["counts_from"]),
        "counts": CountsEditor,
    }

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.trees = Trees()

    def pictures(self, frame: HuffmanFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if isinstance(frame, BuildingFrame):
            return self._building(frame, area, compact)
        if isinstance(frame, SoftmaxFrame):
            width = 90 + frame.settings.dimensions * (38 + 10 * max(frame.decimals, 3))
            left, side = columns(area, 1, Fixed(min(max(width - 30 * compact, 260), area.width() / 2)))
            below = ROW if compact and frame.step else tables.RESULTS
            tree, results = rows(left, 1, Fixed(below), gap=4 if compact else 12)
            return [
                Picture("tree", tree, self.trees.draw_softmax),
                Picture("results", results, tables.draw_results),
                Picture("vectors", side, tables.draw_vectors),
            ]
        line, tree = rows(area, Fixed(ribbon.HEIGHT), 1, gap=10)
        return [Picture("message", line, ribbon.draw_ribbon), Picture("tree", tree, self.trees.draw_message)]

    def _building(self, frame: BuildingFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        size = frame.tree.leaf_count
        if frame.is_merging:
            forest, side = columns(area, 1, Fixed(min(0.27 * area.width(), 290)), gap=20)
            queue = Picture("queue", side, tables.draw_queue)
            return [Picture("tree", forest, self.trees.draw_forest), queue]
        above, strip = rows(area, 1, Fixed(tables.LENGTHS_ACROSS), gap=8)
        draw = self.trees.draw_code
        if frame.settings.compare:
            left, right = columns(above, 1, 1)
            return [
                Picture("tree", left, partial(draw, code=frame.code, title=_("Huffman tree"))),
                Picture("balanced", right, partial(draw, code=frame.balanced, title=_("Balanced tree"))),
                Picture("lengths", strip, tables.draw_lengths),
            ]
        width = 295 if frame.tally.by_character else min(0.42 * area.width(), 350 if size < 100 else 400)
        if compact and frame.step:
            tree, side = columns(area, 1, Fixed(width), gap=20)
            places = {"lengths" if frame.step == frame.end else "codes": side}
        elif HEADER + size * tables.USUAL_ROW + tables.LENGTHS_DOWN + 16 <= area.height():
            tree, side = columns(area, 1, Fixed(width), gap=24)
            spare = area.height() - HEADER - size * tables.TALLEST_ROW - 24
            height = min(max(spare, tables.LENGTHS_DOWN), 1.5 * tables.LENGTHS_DOWN)
            places = dict(zip(("codes", "lengths"), rows(side, 1, Fixed(height)), strict=True))
        else:
            tree, table = columns(above, 1, Fixed(width), gap=20)
            places = {"codes": table, "lengths": strip}
        painters = {"codes": tables.draw_codes, "lengths": tables.draw_lengths}
        beside = (Picture(name, place, painters[name]) for name, place in places.items())
        return [Picture("tree", tree, partial(draw, code=frame.code)), *beside]

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Apply the update"), EXAMPLE, self._apply, when=lambda s: s.mode == "softmax"),
            Button(N_("Edit as a table"), DATA, self._tabulate, when=lambda s: s.counts_from != "table"),
            Button(N_("Open a text or counts…"), DATA, self.host.open_data),
        )

    def _apply(self) -> None:
        if (changes := self.host.frame_as(SoftmaxFrame).applied()) is None:
            self.host.complain(_("This word’s path is too deep in the tree for its vectors to be kept."))
        else:
            self.host.edit(**changes)

    def _tabulate(self) -> None:
        tally = self.present().tally
        if len(tally.symbols) > MOST_ROWS:
            self.host.complain(_("The table takes up to {most} symbols.").format(most=integer(MOST_ROWS)))
        else:
            self.host.edit(counts=tally.as_counts())


VIEW_TYPE = HuffmanView
