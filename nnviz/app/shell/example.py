"""A preset or a slide in a window of its own, to try out and close. The lesson behind it stays as it was."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.store import Store
from nnviz.app.preferences import Preferences
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.shell.page import FramedPage
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import Shortened, button
from nnviz.controls.layouts import hbox, vbox
from nnviz.controls.prose import Prose
from nnviz.i18n import _


class _ExamplePage(FramedPage):
    def __init__(self, workspace: Workspace, clicker: Clicker, close: Callable[[], object]) -> None:
        super().__init__(workspace, clicker, self, self.ask_for_data)
        self._message = workspace.message
        self.title, self.caption = Shortened("title"), Prose(name="hint")
        self.back = button("‹ " + _("Close the example"), close, look="primary")
        top = hbox(None, self.back, self.title, spacing=14, grow=self.title)
        vbox(heading := QWidget(), top, self.caption, margins=(20, 12, 18, 4), spacing=6)
        self._frame(heading, (self.bars, self.playbar), (self.tasks, self.controls))

    def ask_for_data(self) -> None:
        self._message.complain(_("This window only shows an example. Close it, and open the panel itself."))

    def get_model(self, name: str = "") -> None:
        self.ask_for_data()

    def offered(self) -> tuple[str, ...] | None:
        return self._store.heading.controls if self._store.slides else None

    def _refresh_surroundings(self) -> None:
        title, caption = self._store.heading.words()
        self.title.setText(title)
        self.caption.setText(caption or ("" if self._store.slides else _(self.view.hint)))
        super()._refresh_surroundings()


class ExampleWindow(QMainWindow):
    page: _ExamplePage

    def __init__(self, parent: QWidget, behind: Workspace, example: Slide) -> None:
        super().__init__(parent)
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(example.words()[0] + " – nnviz")
        has_task = example.question or example.challenge  # which only a lesson's slide asks
        self.store = store = Store(Lesson((example,), slide=0) if has_task else Lesson().showing(example))
        workspace = Workspace(self, store, Preferences(lasting=False), behind.look.theme_name)
        workspace.look.magnification = behind.look.magnification
        workspace.player.animated = behind.player.animated
        self.workspace = workspace
        self._clicker = Clicker(workspace)
        self._turn_page()
        for signal in (workspace.player.moved, self._clicker.changed, store.replaced, store.rearranged):
            signal.connect(lambda: self._refresh())
        workspace.outdated.connect(self._refresh)
        workspace.player.arrive(store.destination)

    def _turn_page(self) -> None:
        self.page = _ExamplePage(self.workspace, self._clicker, self.close)
        self.setCentralWidget(self.page)
        self.page.refresh()
        self.page.stage.setFocus()
        self.workspace.message.raise_()

    def _refresh(self, controls: bool = False) -> None:
        if self.page.panel != self.store.panel:
            self._turn_page()
        self.page.refresh(controls)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Escape and not self.page.stage.back_out():
            self.close()
        elif key == Qt.Key.Key_Space:
            self.workspace.player.toggle()
        elif key in (Qt.Key.Key_Right, Qt.Key.Key_PageDown, Qt.Key.Key_Left, Qt.Key.Key_PageUp):
            self._clicker.step(1 if key in (Qt.Key.Key_Right, Qt.Key.Key_PageDown) else -1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.workspace.look.apply()
        self.page.fit()
        self.workspace.message.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.player.halt()
