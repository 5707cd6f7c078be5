"""The editable table of counts."""

from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from nnviz import i18n
from nnviz.controls.editors import Column
from nnviz.controls.fields import label
from nnviz.drawing.host import Host
from nnviz.i18n import C_, _
from nnviz.panels.huffman.scene.settings import HuffmanSettings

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
        table.setFixedHeight(height + table.horizontalHeader().sizeHint().height() + 12)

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
