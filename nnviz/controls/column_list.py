"""A table's columns, one a row: which are inputs, what each holds, and why one is passed over."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from nnviz import i18n
from nnviz.formats.table import Column, Table, brief
from nnviz.formats.table.choice import copies_of
from nnviz.formats.table.labels import label_rows
from nnviz.formats.table.limits import MAX_CLASSES
from nnviz.formats.table.missing import mark_counts
from nnviz.formats.table.table import Kind
from nnviz.i18n import C_, N_, _

NAME, KIND, VALUES, MISSING, ROLE = range(5)
_HEADINGS = (N_("Column"), C_("column", "Kind"), C_("column", "Values"), C_("column", "Missing"), N_("Role"))
_KINDS: dict[Kind, str] = {
    "number": C_("kind", "number"),
    "category": C_("kind", "category"),
    "identifier": C_("kind", "identifier"),
    "date": C_("kind", "date"),
    "text": C_("kind", "free text"),
    "constant": C_("kind", "constant"),
    "empty": C_("kind", "mostly empty"),
}
_REASONS: dict[Kind, str] = {
    "identifier": N_("passed over: it names or counts the rows"),
    "date": N_("passed over: it says when, not what"),
    "text": N_("passed over: notes, or too many values"),
    "constant": N_("passed over: the same in every row"),
    "empty": N_("passed over: most values are missing"),
}
_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole


class ColumnList(QAbstractTableModel):
    """A cell's text is made when it is shown, since a table may have a thousand long columns."""

    ticked = Signal()

    def __init__(
        self,
        table: Table,
        colors: Callable[[str], tuple[QColor | None, QColor | None]],
        title: Callable[[str], str],
    ) -> None:
        """By a column's name, `colors` gives the text's and the background's, and `title` the text."""
        super().__init__()
        self.table, self._colors, self.title = table, colors, title
        self.target = ""
        self.inputs: set[str] = set()
        self.categories: set[str] = set()  # columns of numbers that are taken as labels

    @property
    def copies(self) -> set[str]:
        """The columns that would give the target away."""
        return copies_of(self.table, next(one for one in self.table.columns if one.name == self.target))

    def refresh(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, ROLE))

    def rowCount(self, parent: _Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.table.columns)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return _(_HEADINGS[section]) if across and role == _Role.DisplayRole else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        usual = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return usual | Qt.ItemFlag.ItemIsUserCheckable if self._has_tick(index) else usual

    def _has_tick(self, index: _Index) -> bool:
        return index.column() == NAME and self.table.columns[index.row()].name != self.target

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        column = self.table.columns[index.row()]
        if role == _Role.DisplayRole:
            return self._text(column, index.column())
        if role == _Role.CheckStateRole and self._has_tick(index):
            return Qt.CheckState.Checked if column.name in self.inputs else Qt.CheckState.Unchecked
        if role in (_Role.ForegroundRole, _Role.BackgroundRole):
            return self._colors(column.name)[role == _Role.BackgroundRole]
        return None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        if role != _Role.CheckStateRole or not self._has_tick(index):
            return False
        change = self.inputs.add if Qt.CheckState(value) == Qt.CheckState.Checked else self.inputs.discard
        change(self.table.columns[index.row()].name)
        self.ticked.emit()
        return True

    def _text(self, column: Column, part: int) -> str:
        labelled = column.name in self.categories
        if part == NAME:
            return brief(self.title(column.name))
        if part == KIND:
            return _(_KINDS["category" if labelled else column.kind])
        if part == VALUES:
            return _values(column, labelled, i18n.separator())
        if part == MISSING:
            marks = " ".join(list(mark_counts(column))[:2])
            return i18n.integer(column.missing) + (f" ({marks})" if marks else "")
        if column.name == self.target:
            return _(C_("role", "target"))
        if column.name in self.inputs:
            return (
                _("input, but a copy of the target") if column.name in self.copies else _(C_("role", "input"))
            )
        if column.name in self.copies:
            return _("passed over: a copy of the target")
        return _(_REASONS.get(column.kind, C_("role", "not used")))


@lru_cache(maxsize=64)
def _values(column: Column, labelled: bool, separator: str) -> str:
    """The range of its numbers, or its first labels."""
    present = column.present
    if not present.any():
        return ""
    if column.kind == "constant":
        return brief(column.cell(int(present.argmax())))
    if (labelled or column.kind == "category") and (found := label_rows(column, present, MAX_CLASSES)):
        return f"{i18n.integer(len(found[1]))}: {brief(separator.join(found[1]))}"
    if not np.isnan(column.values).all():
        low, high = (_short(float(end(column.values))) for end in (np.nanmin, np.nanmax))
        return _("{low} to {high}").format(low=low, high=high)
    return brief(separator.join(column.cell(row) for row in np.flatnonzero(present)[:3]) + "…")


def _short(value: float) -> str:
    text = f"{value:z.0f}" if value % 1 == 0 and abs(value) < 1e12 else f"{value:z.6g}"
    return text.replace(".", i18n.decimal_mark()).replace("-", "−")
