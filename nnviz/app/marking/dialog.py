"""The results of marking. It opens on the picture of the class, which names nobody."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QSizeF, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QResizeEvent, QShortcut
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QHeaderView,
    QMenu,
    QPushButton,
    QTableView,
    QTabWidget,
    QWidget,
)

from nnviz.app.marking.picture import draw_class, page_count, places
from nnviz.app.marking.register import Register
from nnviz.app.marking.table import Cell, notice_rows, rows_of, text_of
from nnviz.app.marking.tally import Row, Tally
from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import button, label, named
from nnviz.controls.layouts import hbox, vbox
from nnviz.drawing.theme import Theme
from nnviz.formats.errors import InputError
from nnviz.i18n import _

Choices = Mapping[str, Callable[[], str]]  # a menu's entries, each of which says what it has done
_Role = Qt.ItemDataRole


class ClassPicture(QWidget):
    """A clear button lies over each row, for the pointer, the keyboard and a screen reader."""

    def __init__(self, tally: Tally, theme: Theme, go_over: Callable[[Row], object]) -> None:
        super().__init__()
        self._tally, self._theme, self._go_over, self.page = tally, theme, go_over, 0
        self.rows: list[QPushButton] = []
        self.back = button("‹", partial(self.turn, -1), _("Previous page"))
        self.on = button("›", partial(self.turn, 1), _("Next page"))
        for keys, direction in (("PgUp", -1), ("PgDown", 1)):
            QShortcut(QKeySequence(keys), self, partial(self.turn, direction))
        self.turn(0)

    def turn(self, direction: int) -> None:
        last = page_count(self._tally) - 1
        self.page = min(max(self.page + direction, 0), last)
        self.back.setEnabled(self.page > 0)
        self.on.setEnabled(self.page < last)
        old, self.rows = self.rows, []
        for row, place in places(self._tally, self.page, QSizeF(self.size())):
            self.rows.append(cover := button("", partial(self._go_over, row), row.in_words(), "cover"))
            cover.setToolTip("")
            cover.setCursor(Qt.CursorShape.PointingHandCursor)
            cover.setParent(self)
            cover.setGeometry(place.toRect())
            cover.setAutoDefault(True)  # so that Enter presses it
            cover.show()
        if direction and self.rows:
            self.rows[0].setFocus()
        for cover in old:
            cover.hide()
            cover.deleteLater()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self.size().isEmpty():
            laid_out = places(self._tally, self.page, QSizeF(self.size()))
            for cover, (_row, place) in zip(self.rows, laid_out, strict=True):
                cover.setGeometry(place.toRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_class(painter, QSizeF(self.size()), self._theme, self._tally, self.page)


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget, rows: Iterable[list[Cell]]) -> None:
        super().__init__(parent)
        self._headings, *self._rows = rows

    def rowCount(self, parent: Any = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Any = None) -> int:
        return len(self._headings)

    def data(self, index: Any, role: int = _Role.DisplayRole) -> object:
        cell = self._rows[index.row()][index.column()]
        if role == _Role.TextAlignmentRole and not isinstance(cell, str):
            return Qt.AlignmentFlag.AlignCenter
        return text_of(cell) if role == _Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        wanted = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return "\n".join(text_of(self._headings[section]).rsplit(": ", 1)) if wanted else None


class _Table(QTableView):
    """Its columns are measured when it is first shown, by the rows in sight."""

    def __init__(self, name: str, rows: Iterable[list[Cell]], wrapping: bool = False) -> None:
        super().__init__(wordWrap=wrapping)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        named(self, name)
        self._wrapping = wrapping
        self.setModel(_Cells(self, rows))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setResizeContentsPrecision(0)
        self.horizontalHeader().setStretchLastSection(not wrapping)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._wrapping:
            self.resizeColumnsToContents()
            return
        for column in (0, 2):
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(3 * self.fontMetrics().height() + 4)


class ResultsDialog(Dialog):
    def __init__(
        self,
        window: QWidget,
        register: Register,
        tally: Tally,
        theme: Theme,
        menus: Mapping[str, Choices],
        go_over: Callable[[Row], object],
    ) -> None:
        self.picture, self.tabs = ClassPicture(tally, theme, go_over), named(QTabWidget(), _("Marks"))
        advice = label(_("Choose a row to go over it on its panel. This page names nobody."), "note")
        full = button(_("Full screen"), self._toggle_full_screen, _("Full screen") + " (F5)")
        pagers = [self.picture.back, self.picture.on] * (page_count(tally) > 1)
        foot = hbox(None, advice, *pagers, full, spacing=6, grow=advice)
        vbox(first := QWidget(), self.picture, foot, margins=0, grow=self.picture)
        if register.scripts:
            self.tabs.addTab(first, _("The class"))
            self.tabs.addTab(_Table(_("Marks"), rows_of(register)), _("Marks"))
        if count := len(register.notices()):
            title = _("Files to check")
            self.tabs.addTab(_Table(title, notice_rows(register), wrapping=True), f"{title} ({count})")
        super().__init__(window, _("Marks"), self.tabs)
        self.only_close()
        self._first = first  # which has no tab, and so no owner, if nobody was marked
        self.verdict.setObjectName("verdict")
        self._say(register.summary())
        for text, choices in menus.items():
            menu = QMenu(self)
            for entry, action in choices.items():
                menu.addAction(entry + "…").triggered.connect(lambda _checked=False, do=action: self._do(do))
            self.buttons.addButton(
                saver := button(text + " ▾", menu, text), QDialogButtonBox.ButtonRole.ActionRole
            )
            saver.setEnabled(bool(register.scripts))
        if register.scripts:
            QShortcut(QKeySequence("F5"), self, self._toggle_full_screen)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(window.size() * 0.95)

    def reject(self) -> None:
        """Esc first leaves the full screen."""
        self._toggle_full_screen() if self.isFullScreen() else super().reject()

    def _toggle_full_screen(self) -> None:
        """Without the tabs, since the others have the students' names."""
        full = not self.isFullScreen()
        self.tabs.setCurrentIndex(0)
        for part in (self.tabs.tabBar(), self.verdict, self.buttons):
            part.setHidden(full)
        self.showFullScreen() if full else self.showNormal()

    def _do(self, action: Callable[[], str]) -> None:
        try:
            self._say(action() or self.verdict.text())
        except InputError as error:
            self._say(f"⚠ {error}")

    def _say(self, text: str) -> None:
        self.verdict.setText(text)
        self.verdict.show()
