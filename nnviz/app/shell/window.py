"""The main window. It knows no panel by name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLineEdit, QMainWindow, QPlainTextEdit, QWidget

from nnviz import i18n
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.player import Player
from nnviz.app.document.presets import course_lesson, course_number
from nnviz.app.document.recovery import Recovery
from nnviz.app.document.store import Store
from nnviz.app.preferences import Preferences
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.presenting.presenter import Presenter
from nnviz.app.presenting.slides import Slides
from nnviz.app.shell.exports import Exports
from nnviz.app.shell.files import Files, local_files
from nnviz.app.shell.keys import Keys
from nnviz.app.shell.menus import Menus
from nnviz.app.shell.page import Page
from nnviz.app.shell.presenting_page import PresentingPage
from nnviz.app.shell.qt_words import QtWords
from nnviz.app.shell.sidebar import SideBar
from nnviz.app.shell.welcome import Welcome
from nnviz.controls import sizes, style
from nnviz.controls.message import GLANCE, READING, Message, Offer
from nnviz.controls.sizes import TEXT_SIZES
from nnviz.drawing.theme import THEMES
from nnviz.formats.errors import InputError
from nnviz.i18n import _

_SPARE_PAGES = 3


class Window(QMainWindow):
    page: Page
    side_bar: SideBar

    def __init__(
        self, lesson: Lesson, preferences: Preferences, theme: str | None = None, path: Path | None = None
    ) -> None:
        super().__init__()
        self.preferences = preferences
        themes, text_size = (theme, preferences.get("theme", ""), "light"), preferences.get("text size", 1.0)
        self.theme: str = next(name for name in themes if name in THEMES)
        self.magnification: float = min(TEXT_SIZES, key=lambda size: abs(size - text_size))
        self.store = Store(lesson, path)
        self.player = Player(self.store, self)
        self.player.animated = preferences.get("motion", True)
        self.clicker = Clicker(self)
        self.recovery = Recovery(self.store, self)
        self.presenter = Presenter(self)
        self.files, self.slides, self.message = Files(self), Slides(self), Message(self)
        self.exports = Exports(self)
        self.welcome_page: Welcome | None = None
        self._qt_words = QtWords(self)
        self._look: tuple[str, float] | None = None
        self.installEventFilter(Keys(self))
        self.setAcceptDrops(True)
        self.setMinimumSize(480, 360)
        if not self.restoreGeometry(preferences.get("geometry", QByteArray())):
            room = self.screen().availableSize()
            self.resize(room * 0.92)
            if preferences.lasting and 0.92 * room.width() < sizes.NARROW:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.rebuild()
        for signal in (self.player.moved, self.clicker.changed, self.store.rearranged):
            signal.connect(self.refresh)
        self.store.replaced.connect(self._arrive)
        self.store.rearranged.connect(self.message.withdraw_offer)
        self.player.arrive(self.store.heading.state.position)

    def refresh(self, controls: bool = False) -> None:
        store = self.store
        if self.page.panel != store.panel:
            self._turn_page()
        self.side_bar.refresh()
        self.page.refresh(controls)
        self._show_parts()
        name = store.name or _("Untitled")
        self.setWindowTitle(" ".join(name.replace("[*]", "").split()) + "[*] – nnviz")
        self.setWindowModified(store.unsaved)

    def switch(self, panel: str) -> None:
        with self.slides.leaving():
            self.act(self.store.switch, panel)
        if self.welcome_page:
            self.welcome(False)
        self.refresh()

    def commit_typing(self) -> None:
        """Takes what is half typed in a control, as leaving it would."""
        typing = QApplication.focusWidget()
        if isinstance(typing, QLineEdit | QPlainTextEdit) and self.page.isAncestorOf(typing):
            typing.clearFocus()
            (typing if typing.isVisible() else self.page.stage).setFocus()

    def act(self, action: Callable[..., object], *arguments: object) -> None:
        """Does what a key or a button asks. Neither takes the focus, so typing is first taken where it is."""
        self.commit_typing()
        with self.guarded():
            action(*arguments)

    def complain(self, message: str, lasting: bool = False) -> bool:
        """Shows a message, and says whether it is a new one."""
        new = self.message.isHidden() or self.message.label.text() != message
        if new:
            self.message.say(message, None if lasting else READING)
        return new

    def tell(self, news: str, offer: Offer | None = None) -> None:
        self.message.say(news, READING if offer else GLANCE, offer)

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
        self.rebuild()

    def set_language(self, language: str) -> None:
        lesson = course_number(self.store.slides) if language != i18n.language() else ""
        i18n.set_language(language)
        if lesson:
            welcome = self.welcome_page is not None
            self.store.translate(course_lesson(lesson).slides)
            self.welcome(welcome)
        self.preferences.set("language", language)
        self.rebuild()

    def change_text_size(self, direction: int) -> None:
        index = min(max(TEXT_SIZES.index(self.magnification) + direction, 0), len(TEXT_SIZES) - 1)
        self.magnification = TEXT_SIZES[index]
        self.preferences.set("text size", self.magnification)
        self._fit()

    def set_motion(self, animated: bool) -> None:
        self.player.animated = animated
        self.preferences.set("motion", self.player.animated)

    def welcome(self, shown: bool = True) -> None:
        """Puts the course's lessons in place of the panel, or takes them away."""
        if self.welcome_page:
            self.welcome_page.hide()
            self.welcome_page.deleteLater()
        self.welcome_page = Welcome(self) if shown else None
        if self.welcome_page:
            self.player.pause()
            self._columns.addWidget(self.welcome_page, 1)
        self._show_parts()
        (self.welcome_page or self.page.stage).setFocus()

    def rebuild(self) -> None:
        """Makes every widget anew, in the present language and theme. Qt deletes the old ones later."""
        self._qt_words.renew()
        for action in self.actions():
            self.removeAction(action)
        self._dress()
        self.menus = Menus(self)
        self.setMenuBar(self.menus)
        self.menus.setHidden(self.presenter.active)
        self.presenter.renew_notes()
        self.side_bar = SideBar(self)
        self.page, self._spare = self._new_page(), dict[str, Page]()
        self._columns = QHBoxLayout(centre := QWidget())
        self._columns.setContentsMargins(0, 0, 0, 0)
        self._columns.setSpacing(0)
        self._columns.addWidget(self.side_bar)
        self._columns.addWidget(self.page, 1)
        self.setCentralWidget(centre)
        self.welcome(self.welcome_page is not None and not self.presenter.active)
        self._fit()
        self.refresh()
        for cover in (self.message, self.presenter.curtain):
            cover.raise_()

    def _new_page(self) -> Page:
        return PresentingPage(self) if self.presenter.active else Page(self)

    def _arrive(self) -> None:
        self.message.withdraw_offer()
        if not self.store.undone:
            self.page.arrive()
        if self.welcome_page:
            self.welcome(False)
        self.refresh()

    def _turn_page(self) -> None:
        """The last few pages are kept, since making their controls is most of the wait."""
        old, panel = self.page, self.store.panel
        self.page = self._spare.pop(panel) if panel in self._spare else self._new_page()
        self._columns.replaceWidget(old, self.page)
        self.page.refresh()
        self.page.show()
        if not self.side_bar.isAncestorOf(self.focusWidget() or old):
            self.page.stage.setFocus()
        old.hide()
        self._spare[old.panel] = old
        if len(self._spare) > _SPARE_PAGES:
            self._spare.pop(next(iter(self._spare))).deleteLater()
        self._fit()

    @property
    def scale(self) -> float:
        """Of the widgets: they grow with a large window, in steps, and for the back row."""
        if self.presenter.active:
            return sizes.presenting_scale(self.size())
        return sizes.working_scale(self.size(), self.magnification)

    def _dress(self) -> None:
        if self._look != (self.theme, self.scale):
            self._look = (self.theme, self.scale)
            QApplication.setPalette(style.palette(THEMES[self.theme]))
            self.setStyleSheet(style.style_sheet(THEMES[self.theme], self.scale))

    @property
    def _narrow(self) -> bool:
        return self.width() < sizes.NARROW * self.magnification

    def _show_parts(self) -> None:
        covered = self.welcome_page is not None
        self.page.setHidden(covered)
        no_room = self.width() < sizes.CRAMPED * self.magnification or (
            self._narrow and not self.store.slides
        )
        self.side_bar.setHidden(covered or self.presenter.active or no_room)

    def _fit(self) -> None:
        self._dress()
        width = sizes.STRIP_WIDTH if self._narrow else sizes.SIDE_BAR_WIDTH
        self.side_bar.setFixedWidth(round(width * self.scale))
        self.side_bar.fit(self._narrow)
        self.page.fit(self._narrow)
        self.page.stage.update()
        self._show_parts()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presenter.curtain.setGeometry(self.rect())
        self._fit()
        self.message.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.presenter.stop()
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            self.player.halt()
            self.recovery.discard()
            self.preferences.set("geometry", self.saveGeometry())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = local_files(event.mimeData())
        QTimer.singleShot(0, self, lambda: self.files.open(paths))  # a dialog now would hold up the drag
