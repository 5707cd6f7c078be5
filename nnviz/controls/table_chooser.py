"""The preview of the user's table, where they pick the target and the inputs, and say what is missing."""

import re
import textwrap
from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHeaderView,
    QLineEdit,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from nnviz import i18n
from nnviz.controls.column_list import NAME, VALUES, ColumnList
from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import Choice, label
from nnviz.controls.layouts import hbox
from nnviz.core.settings import Changes
from nnviz.core.supervised.problem import iris
from nnviz.core.supervised.settings import CHOICE, MISSING_RULES, chosen
from nnviz.formats.errors import InputError
from nnviz.formats.table import Column, Table, brief, default_choice, with_missing
from nnviz.formats.table.kinds import USABLE
from nnviz.formats.table.missing import marks_among_words
from nnviz.formats.table.table import fold
from nnviz.i18n import _

_ROWS, _COLUMNS = 30, 60  # of the first rows
_MOST_MARKS, _MOST_CLASSES = 4, 12  # that are named


class TableChooser(Dialog):
    def __init__(self, parent: QWidget | None, table: Table, start: Changes) -> None:
        """`start` has the settings of `CHOICE` to begin with."""
        start = {**CHOICE, **start}
        self._table = table
        self._read = lru_cache(maxsize=1)(lambda lost, kept: with_missing(table, lost, kept))
        title = _ if table is iris() else str  # a user's own headings are never translated
        marked = self._read(start["missing_values"], start["not_missing"])
        self.columns = ColumnList(marked, self._colors, title)
        defaults, self.columns.target = default_choice(self.columns.table, start["target"])
        self.columns.inputs = {column.name for column in table.find(start["columns"] or defaults)}
        labelled = set(map(fold, start["categories"]))
        self.columns.categories = {column.name for column in table.columns if fold(column.name) in labelled}
        self._names = [column.name for column in table.columns]
        self._tasks = {"auto": _("automatic"), "classification": _("a class"), "regression": _("a quantity")}
        self.target, self.task = Choice({name: title(name) for name in self._names}), Choice(self._tasks)
        self.target.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.target.setMinimumContentsLength(14)
        self.missing = Choice({rule: _(text) for rule, text in MISSING_RULES.items()})
        self.target.show_value(self.columns.target)
        self.task.show_value(start["task"])
        self.missing.show_value(start["missing"])
        self.missing_values = QLineEdit("; ".join(start["missing_values"]), maxLength=2000)
        self.missing_values.setPlaceholderText(_("-9999; or for one column, glucose=0"))
        found, kept = marks_among_words(table).most_common(_MOST_MARKS), start["not_missing"]
        self.marks = {mark: QCheckBox(_("“{mark}” is missing").format(mark=mark)) for mark, _count in found}
        for mark, box in self.marks.items():
            box.setChecked(fold(mark) not in map(fold, kept))
        self._kept = [entry for entry in kept if fold(entry) not in map(fold, self.marks)]
        self.as_category = QCheckBox()
        self.list, self.preview = _list(self.columns), _preview(table, title)
        super().__init__(parent, table.name, self._arranged())
        self._shown: dict[int, object] = {}
        self._connect()
        numbers = (
            k for k, one in enumerate(table.columns) if one.numeric and one.name in self.columns.inputs
        )
        self.list.setCurrentIndex(self.columns.index(next(numbers, 0), NAME))
        self._refresh()
        self.ensurePolished()  # gives the headings their font
        self.preview.resizeColumnsToContents()
        self.list.resizeColumnsToContents()
        self.resize(QSize(58, 40) * self.fontMetrics().height())

    def _arranged(self) -> QWidget:
        grid = QGridLayout(content := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        fields = (
            (_("Predict"), self.target),
            (_("As"), self.task),
            (_("Missing values"), self.missing),
            (_("Also missing"), self.missing_values),
        )
        for place, (text, field) in enumerate(fields):
            row, column = divmod(place, 2)
            field.setAccessibleName(text)
            grid.addWidget(label(text, wrap=False), row, 2 * column)
            grid.addWidget(field, row, 2 * column + 1)
            grid.setColumnStretch(2 * column + 1, 1)
        ticks = hbox(None, self.as_category, None, *self.marks.values())
        ticks.addStrut(self.as_category.sizeHint().height() + 6)
        grid.addWidget(self.list, 2, 0, 1, 4)
        grid.addLayout(ticks, 3, 0, 1, 4)
        grid.addWidget(self.preview, 4, 0, 1, 4)
        grid.setRowStretch(2, 2)
        grid.setRowStretch(4, 1)
        return content

    def _connect(self) -> None:
        self.target.chosen.connect(self._retarget)
        self.as_category.toggled.connect(self._recategorise)
        self.list.selectionModel().currentChanged.connect(self._offer_category)
        changes = (
            self.task.chosen,
            self.missing.chosen,
            self.missing_values.textChanged,
            self.columns.ticked,
        )
        for signal in (*changes, *(box.toggled for box in self.marks.values())):
            signal.connect(self._refresh)

    def choice(self) -> Changes:
        inputs = tuple(name for name in self._names if name in self.columns.inputs)
        typed = re.split(r";|,\s", self.missing_values.text())
        return {
            "columns": inputs,
            "target": self.columns.target,
            "task": list(self._tasks)[self.task.currentIndex()],
            "missing": list(MISSING_RULES)[self.missing.currentIndex()],
            "categories": tuple(name for name in inputs if name in self.columns.categories),
            "missing_values": tuple(entry.strip()[:200] for entry in typed if entry.strip()),
            "not_missing": (*self._kept, *(mark for mark, box in self.marks.items() if not box.isChecked())),
        }

    def _retarget(self, target: str) -> None:
        """The new target and its copies stop being inputs, and the old ones become inputs if they can."""
        columns = self.columns
        freed = columns.table.find([columns.target, *columns.copies])
        columns.inputs |= {old.name for old in freed if old.kind in USABLE}
        columns.inputs.discard(target)
        columns.target = target
        columns.inputs = columns.inputs - columns.copies or columns.inputs
        self._refresh()

    @property
    def _current(self) -> Column:
        return self.columns.table.columns[max(self.list.currentIndex().row(), 0)]

    def _offer_category(self) -> None:
        """Only an input of numbers can be taken in both ways."""
        column, box = self._current, self.as_category
        title = brief(self.columns.title(column.name)).replace("&", "&&")
        box.setText(_("Take “{column}” as a category").format(column=title))
        box.setVisible(column.name in self.columns.inputs and column.numeric and column.kind != "category")
        with QSignalBlocker(box):
            box.setChecked(column.name in self.columns.categories)

    def _recategorise(self) -> None:
        self.columns.categories ^= {self._current.name}
        self._refresh()

    def _colors(self, name: str) -> tuple[QColor | None, QColor | None]:
        """The target is tinted, and the columns left out are grey."""
        if name == self.columns.target:
            tint = self.palette().color(QPalette.ColorRole.Highlight)
            tint.setAlpha(45)
            return None, tint
        grey = self.palette().color(QPalette.ColorRole.Text)
        grey.setAlpha(150)
        return None if name in self.columns.inputs else grey, None

    def _refresh(self) -> None:
        choice = self.choice()
        table = self.columns.table = self._read(choice["missing_values"], choice["not_missing"])
        self.columns.refresh()
        self._offer_category()
        for k, column in enumerate(table.columns[:_COLUMNS]):
            ink, fill = self._colors(column.name)
            if self._shown.get(k) != (column, ink, fill):
                self._shown[k] = column, ink, fill
                side = Qt.AlignmentFlag.AlignRight if column.numeric else Qt.AlignmentFlag.AlignLeft
                for row in range(self.preview.rowCount()):
                    self.preview.setItem(row, k, cell := QTableWidgetItem(column.cell(row)[:60]))
                    cell.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                    cell.setForeground(ink or QBrush())
                    cell.setBackground(fill or QBrush())
        self.check(self._describe)

    def _describe(self) -> str:
        choice = self.choice()
        if not choice["columns"]:
            raise InputError(_("Tick at least one input column."))
        samples = chosen(self._table, *(choice[name] for name in CHOICE))
        text = _(
            "Rows used: {rows}. Left out for missing values: {skipped}. Inputs of the network: {inputs}."
        )
        rows, skipped, inputs = map(i18n.integer, (len(samples.y), samples.skipped, samples.encoding.width))
        shown = [
            *map(brief, samples.classes[:_MOST_CLASSES]),
            *["…"] * (len(samples.classes) > _MOST_CLASSES),
        ]
        classes = _("Classes: {names}.").format(names=i18n.separator().join(shown))
        counts = text.format(rows=rows, skipped=skipped, inputs=inputs)
        return f"{counts} {classes if samples.classes else _('The target is a quantity.')}"


def _list(columns: ColumnList) -> QTableView:
    view = QTableView()
    view.setModel(columns)
    view.setAccessibleName(_("Columns"))
    view.setTabKeyNavigation(False)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    view.verticalHeader().hide()
    header = view.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    header.setResizeContentsPrecision(30)  # rows
    header.setSectionResizeMode(VALUES, QHeaderView.ResizeMode.Stretch)
    return view


def _preview(table: Table, title: Callable[[str], str]) -> QTableWidget:
    rows, columns = min(table.rows, _ROWS), table.columns[:_COLUMNS]
    preview = QTableWidget(rows, len(columns))
    preview.setAccessibleName(_("The first rows"))
    preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    preview.setTabKeyNavigation(False)
    preview.setHorizontalHeaderLabels(
        [textwrap.fill(title(column.name), 14, max_lines=2, placeholder="…") for column in columns]
    )
    preview.setVerticalHeaderLabels([str(line) for line in table.lines[:rows]])
    preview.horizontalHeader().setResizeContentsPrecision(8)  # rows
    return preview
