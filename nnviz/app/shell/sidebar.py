"""The side bar: the list of panels, or the lesson's slides."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QStackedWidget, QVBoxLayout, QWidget

from nnviz.app.presenting.strip import Strip
from nnviz.controls.fields import button, label
from nnviz.i18n import _
from nnviz.panels.registry import PANELS

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window


class SideBar(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.setObjectName("side")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._store = window.store
        self.buttons = {
            id: button(_(panel.title), partial(window.switch, id)) for id, panel in PANELS.items()
        }
        self.strip = Strip(window)
        self._empty = label(_("Set up a panel, and press Add slide to keep it exactly as it is."), "note")
        self._pages = QStackedWidget()
        self._pages.addWidget(self._panels())
        self._pages.addWidget(self._slides(window))
        self._tabs = [
            button(text, partial(self._turn, page)) for page, text in enumerate((_("Panels"), _("Slides")))
        ]
        self._tab_row = QWidget()
        row = QHBoxLayout(self._tab_row)
        row.setContentsMargins(4, 0, 4, 0)
        row.setSpacing(0)
        for tab in self._tabs:
            tab.setObjectName("tab")
            tab.setCheckable(True)
            row.addWidget(tab)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 8, 7, 8)
        layout.setSpacing(2)
        layout.addWidget(self._tab_row)
        layout.addWidget(self._pages)
        self._narrow = False
        self._turn(int(self._store.index is not None))

    def _panels(self) -> QWidget:
        layout = QVBoxLayout(body := QWidget())
        layout.setContentsMargins(4, 0, 3, 0)
        layout.setSpacing(1)
        for group, panels in groupby(PANELS.values(), lambda panel: panel.group):
            layout.addWidget(label(_(group).upper(), "heading", wrap=False))
            for panel in panels:
                entry = self.buttons[panel.id]
                entry.setObjectName("panel")
                entry.setCheckable(True)
                layout.addWidget(entry)
        layout.addStretch()
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(body)
        return area

    def _slides(self, window: "Window") -> QWidget:
        layout = QVBoxLayout(body := QWidget())
        layout.setContentsMargins(0, 6, 0, 0)
        self._empty.setContentsMargins(8, 4, 8, 4)
        layout.addWidget(self._empty)
        layout.addWidget(self.strip, 1)
        layout.addWidget(more := button(_("Slide actions") + " ▾", lambda: None))
        more.setMenu(window.menus.slides)
        return body

    def show_slides(self) -> None:
        self._turn(1)

    def fit(self, narrow: bool) -> None:
        """A narrow window has the panels in a menu, and only the slides here."""
        self._narrow = narrow
        self._tab_row.setHidden(narrow)
        self._turn(self._page)

    def _turn(self, page: int) -> None:
        self._page = page
        self._pages.setCurrentIndex(1 if self._narrow else page)
        for index, tab in enumerate(self._tabs):
            tab.setChecked(index == page)

    def refresh(self) -> None:
        store = self._store
        self._empty.setHidden(bool(store.slides))
        for id, entry in self.buttons.items():
            entry.setChecked(id == store.panel and store.index is None)
