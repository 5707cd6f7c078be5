"""The main window. It knows no panel by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QByteArray, QLibraryInfo, QTimer, QTranslator
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMainWindow, QWidget

from nnviz import i18n
from nnviz.app.files import Files
from nnviz.app.lesson import Lesson
from nnviz.app.menus import Menus
from nnviz.app.message import Message
from nnviz.app.page import Page
from nnviz.app.player import Player
from nnviz.app.preferences import Preferences
from nnviz.app.sidebar import SideBar
from nnviz.app.store import Store
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.widgets import style
from nnviz.widgets.theme import THEMES

_SIDE_BAR, _CONTROLS, _NARROW = 216, 268, 1240  # pixels; in a narrower window the side bar becomes a menu


class Window(QMainWindow):
    page: Page

    def __init__(
        self, lesson: Lesson, preferences: Preferences, theme: str | None = None, path: Path | None = None
    ) -> None:
        super().__init__()
        self.preferences = preferences
        self.theme: str = next(
            name for name in (theme, preferences.get("theme", ""), "light") if name in THEMES
        )
        self.store = Store(lesson, path)
        self.player = Player(self.store, self)
        self.files = Files(self)
        self.message = Message(self)
        self._translator = QTranslator(self)  # for Qt's own dialogs
        self._look: tuple[str, float] | None = None
        self.setAcceptDrops(True)
        self.setMinimumSize(900, 560)
        if not self.restoreGeometry(preferences.get("geometry", QByteArray())):
            self.resize(self.screen().availableSize() * 0.92)
        self._build()
        self.player.moved.connect(self.refresh)
        self.store.replaced.connect(lambda: self.page.stage.select(None))
        self.player.go(self.store.heading.state.position)

    def refresh(self, controls: bool = False) -> None:
        store = self.store
        if self.page.panel != store.panel:
            self._turn_page()
        self.side_bar.mark(store.panel)
        self.page.refresh(controls)
        self.setWindowTitle(f"{store.path.stem if store.path else _('Untitled')}[*] – nnviz")
        self.setWindowModified(store.unsaved)

    def complain(self, message: str, lasting: bool = False) -> bool:
        """Shows a message, and says whether it is a new one."""
        new = self.message.isHidden() or self.message.label.text() != message
        if new:
            self.message.say(message, lasting)
        return new

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Shows bad input as a message, and puts the controls back."""
        try:
            yield
        except InputError as error:
            self.complain(str(error))
            self.refresh(controls=True)

    def set_theme(self, theme: str) -> None:
        self.theme = theme
        self.preferences.set("theme", theme)
        QTimer.singleShot(0, self, self._build)  # once the menu that asked for it has closed

    def set_language(self, language: str) -> None:
        i18n.set_language(language)
        self.preferences.set("language", language)
        QTimer.singleShot(0, self, self._build)

    def _build(self) -> None:
        """Makes every widget anew, in the present language and theme."""
        QApplication.removeTranslator(self._translator)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if i18n.language() != "en" and self._translator.load(f"qtbase_{i18n.language()}", folder):
            QApplication.installTranslator(self._translator)
        for action in self.actions():
            self.removeAction(action)
        self._dress()
        self.menus = Menus(self)
        self.setMenuBar(self.menus)
        self.side_bar = SideBar(self._switch)
        self.page = Page(self)
        self._columns = QHBoxLayout(centre := QWidget())
        self._columns.setContentsMargins(0, 0, 0, 0)
        self._columns.setSpacing(0)
        self._columns.addWidget(self.side_bar)
        self._columns.addWidget(self.page, 1)
        self.setCentralWidget(centre)
        self._fit()
        self.refresh()
        self.page.stage.setFocus()

    def _switch(self, panel: str) -> None:
        self.store.switch(panel)
        self.refresh()

    def _turn_page(self) -> None:
        old, self.page = self.page, Page(self)
        self._columns.replaceWidget(old, self.page)
        self.page.stage.setFocus()
        old.hide()
        old.deleteLater()
        self._fit()

    @property
    def scale(self) -> float:
        """Of the widgets: they grow with a large window, in steps."""
        return max(1, round(8 * min(self.width() / 1700, self.height() / 900)) / 8)

    def _dress(self) -> None:
        if self._look != (self.theme, self.scale):
            self._look = (self.theme, self.scale)
            QApplication.setPalette(style.palette(THEMES[self.theme]))
            self.setStyleSheet(style.style_sheet(THEMES[self.theme], self.scale))

    def _fit(self) -> None:
        narrow = self.width() < _NARROW
        self.side_bar.setVisible(not narrow)
        self.side_bar.setFixedWidth(round(_SIDE_BAR * self.scale))
        self.page.panels.setVisible(narrow)
        self.page.controls.setFixedWidth(round(_CONTROLS * self.scale))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._dress()
        self._fit()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            self.player.halt()
            self.preferences.set("geometry", self.saveGeometry())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        QTimer.singleShot(0, self, lambda: self.files.open(paths))  # a dialog now would hold up the drag
