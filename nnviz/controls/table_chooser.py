"""The preview of the user's table, where they pick the target and the inputs."""

import textwrap

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QBrush, QPalette
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from nnviz import i18n
from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import Choice, label, labelled
from nnviz.core.settings import Changes
from nnviz.formats.errors import InputError
from nnviz.formats.table import Table, choose, default_choice
from nnviz.i18n import _

_ROWS, _COLUMNS = 30, 60  # of the preview
_TICKS = Qt.CheckState.Unchecked, Qt.CheckState.Checked


class TableChooser(Dialog):
    def __init__(self, parent: QWidget | None, table: Table, start: Changes) -> None:
        """`start` has the `columns`, `target` and `task` to begin with."""
        self._table = table
        defaults, target = default_choice(table, start["target"])
        inputs = {column.name for column in table.find(start["columns"] or defaults)}
        self._names = [column.name for column in table.columns]
        self.target = Choice({name: name for name in self._names})
        self.target.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.target.setMinimumContentsLength(14)
        self.target.show_value(target)
        self._tasks = {"auto": _("automatic"), "classification": _("a class"), "regression": _("a quantity")}
        self.task = Choice(self._tasks)
        self.task.show_value(start["task"])
        self.inputs = QListWidget()
        self.inputs.setAccessibleName(_("Inputs"))
        self.inputs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for column in table.columns:
            text = column.name if column.numeric else _("{name} (words)").format(name=column.name)
            QListWidgetItem(text, self.inputs).setCheckState(_TICKS[column.name in inputs])
        self.preview = _preview(table)

        side = QVBoxLayout()
        for widget in (
            labelled(_("Predict"), self.target),
            labelled(_("As"), self.task),
            label(_("From these inputs")),
            self.inputs,
        ):
            side.addWidget(widget)
        body = QHBoxLayout(content := QWidget())
        body.setContentsMargins(0, 0, 0, 0)
        body.addWidget(self.preview, 2)
        body.addSpacing(8)
        body.addLayout(side, 1)
        super().__init__(parent, table.name, content)
        self.ensurePolished()  # gives the headings their font
        self.preview.resizeColumnsToContents()
        self.resize(QSize(50, 30) * self.fontMetrics().height())
        self._previous = target
        self._roles: dict[int, str] = {}
        self.target.chosen.connect(self._retarget)
        self.task.chosen.connect(self._refresh)
        self.inputs.itemChanged.connect(self._refresh)
        self._refresh()

    def choice(self) -> Changes:
        ticked = (
            self.inputs.item(row).checkState() == Qt.CheckState.Checked for row in range(len(self._names))
        )
        return {
            "columns": tuple(name for name, chosen in zip(self._names, ticked, strict=True) if chosen),
            "target": self._names[self.target.currentIndex()],
            "task": list(self._tasks)[self.task.currentIndex()],
        }

    def _retarget(self, target: str) -> None:
        """The new target stops being an input, and the old one becomes one if it can."""
        old, new = (self.inputs.item(self._names.index(name)) for name in (self._previous, target))
        with QSignalBlocker(self.inputs):
            old.setCheckState(_TICKS[self._previous in default_choice(self._table, target)[0]])
            new.setCheckState(_TICKS[False])
        self._previous = target
        self._refresh()

    def _refresh(self) -> None:
        """In the preview, the target is tinted and the columns left out are grey."""
        choice, palette = self.choice(), self.palette()
        tint, grey = palette.color(QPalette.ColorRole.Highlight), palette.color(QPalette.ColorRole.Text)
        tint.setAlpha(45)
        grey.setAlpha(110)
        for k, name in enumerate(self._names):
            role = (
                "target" if name == choice["target"] else "input" if name in choice["columns"] else "unused"
            )
            self.inputs.setRowHidden(k, role == "target")
            if role != self._roles.get(k, "input"):
                self._roles[k] = role
                for cell in filter(None, (self.preview.item(row, k) for row in range(_ROWS))):
                    cell.setBackground(tint if role == "target" else QBrush())
                    cell.setForeground(grey if role == "unused" else QBrush())
        self.check(self._describe)

    def _describe(self) -> str:
        if not self.choice()["columns"]:
            raise InputError(_("Tick at least one input column."))
        samples = choose(self._table, **self.choice())
        text = _("Rows used: {rows}. Left out for missing values: {skipped}.")
        counts = text.format(rows=i18n.integer(len(samples.y)), skipped=i18n.integer(samples.skipped))
        classes = _("Classes: {names}.").format(names=i18n.separator().join(samples.classes))
        return f"{counts} {classes if samples.classes else _('The target is a quantity.')}"


def _preview(table: Table) -> QTableWidget:
    rows, columns = min(table.rows, _ROWS), table.columns[:_COLUMNS]
    preview = QTableWidget(rows, len(columns))
    preview.setAccessibleName(_("The first rows"))
    preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    preview.setTabKeyNavigation(False)
    preview.setHorizontalHeaderLabels(
        [textwrap.fill(column.name, 14, max_lines=3, placeholder="…") for column in columns]
    )
    preview.setVerticalHeaderLabels([str(line) for line in table.lines[:rows]])
    for k, column in enumerate(columns):
        side = Qt.AlignmentFlag.AlignRight if column.numeric else Qt.AlignmentFlag.AlignLeft
        for row in range(rows):
            preview.setItem(row, k, item := QTableWidgetItem(column.cell(row)[:60]))
            item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    preview.horizontalHeader().setResizeContentsPrecision(8)  # rows
    return preview
