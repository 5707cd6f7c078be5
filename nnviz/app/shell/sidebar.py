"""The side bar: the list of panels, or the lesson's slides."""

from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from nnviz.app.presenting.slides import Slides
from nnviz.app.presenting.strip import Strip
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import button, label, toggle
from nnviz.controls.layouts import Bar, Scrolling, hbox, vbox
from nnviz.i18n import _
from nnviz.panels.registry import PANELS


class SideBar(Bar):
    def __init__(self, workspace: Workspace, slides: Slides, menu: QMenu) -> None:
        super().__init__("side")
        self._store, self._look = workspace.store, workspace.look
        self.buttons = {
            id: toggle(_(panel.title), partial(workspace.switch, id), look="panel")
            for id, panel in PANELS.items()
        }
        self.strip = Strip(workspace, slides, menu)
        self._empty = label(_("Set up a panel, and press Add slide to keep it exactly as it is."), "note")
        self._empty.setContentsMargins(8, 4, 8, 4)
        more = button(_("Slide actions") + " ▾", menu)
        vbox(of_slides := QWidget(), self._empty, self.strip, more, margins=(0, 6, 0, 0), grow=self.strip)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._panels())
        self._pages.addWidget(of_slides)
        titles = _("Panels"), _("Slides")
        self._tabs = [toggle(text, partial(self._turn, page), look="tab") for page, text in enumerate(titles)]
        self._tab_row = QWidget()
        hbox(self._tab_row, *self._tabs, margins=(4, 0, 4, 0), spacing=0)
        vbox(self, self._tab_row, self._pages, margins=(6, 8, 7, 8), spacing=2)
        self._turn(int(self._store.index is not None))
        slides.inserted.connect(self._show_inserted)

    def _panels(self) -> QWidget:
        rows: list[QWidget] = []
        for group, panels in groupby(PANELS.values(), lambda panel: panel.group):
            rows.append(label(_(group).upper(), "heading", wrap=False))
            rows += [self.buttons[panel.id] for panel in panels]
        vbox(body := QWidget(), *rows, None, margins=(4, 0, 3, 0), spacing=1)
        return Scrolling(body)

    def _show_inserted(self, keys: set[object]) -> None:
        self._turn(1)
        self.strip.select(keys)

    def fit(self) -> None:
        """A narrow window has the panels in a menu, and only the slides here."""
        self.setFixedWidth(self._look.side_bar_width)
        self._tab_row.setHidden(self._look.narrow)
        self._turn(self._page)

    def _turn(self, page: int) -> None:
        self._page = page
        self._pages.setCurrentIndex(1 if self._look.narrow else page)
        for index, tab in enumerate(self._tabs):
            tab.setChecked(index == page)

    def refresh(self) -> None:
        store = self._store
        self._empty.setHidden(bool(store.slides))
        for id, entry in self.buttons.items():
            entry.setChecked(id == store.panel and store.index is None)
