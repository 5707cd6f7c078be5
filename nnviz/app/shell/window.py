"""The main window. It knows no panel by name."""

from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from nnviz.app.document.lesson import Lesson
from nnviz.app.document.recovery import Recovery
from nnviz.app.document.store import Store
from nnviz.app.glossary.glossary import Glossary
from nnviz.app.look import NARROW
from nnviz.app.preferences import Preferences
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.presenting.presenter import Presenter
from nnviz.app.presenting.slides import Slides
from nnviz.app.shell.example import ExampleWindow
from nnviz.app.shell.exports import Exports
from nnviz.app.shell.files import Files, local_files
from nnviz.app.shell.header import Header
from nnviz.app.shell.keys import Keys
from nnviz.app.shell.menus import Menus
from nnviz.app.shell.page import Page, WorkingPage
from nnviz.app.shell.presenting_page import PresentingPage
from nnviz.app.shell.sidebar import SideBar
from nnviz.app.shell.studying import Studying
from nnviz.app.shell.welcome import Welcome
from nnviz.app.study.bars import tools_switch
from nnviz.app.study.keeper import Keeper
from nnviz.app.workspace import Workspace
from nnviz.controls.layouts import Bar, hbox, vbox
from nnviz.controls.style import QtWords
from nnviz.i18n import _

_SPARE_PAGES = 3


class Window(QMainWindow):
    """It makes the parts, and hands each what it uses. Those that outlive a page get a way to find it."""

    page: Page
    side_bar: SideBar
    studying: Studying | None
    _columns: QBoxLayout

    def __init__(
        self, lesson: Lesson, preferences: Preferences, theme: str | None = None, path: Path | None = None
    ) -> None:
        super().__init__()
        self.keeper = Keeper(self, preferences.lasting)
        self.store = store = Store(self.keeper.resumed(lesson), path)
        self.workspace = workspace = Workspace(self, store, preferences, theme)
        self.player, self.look, self.message = workspace.player, workspace.look, workspace.message
        self.clicker, self.recovery = Clicker(workspace), Recovery(store, self)
        self.presenter = Presenter(self, workspace, self.clicker)
        self.slides = Slides(workspace, self.presenter.dialog_parent, lambda: self.side_bar.strip.selected())
        self.files = Files(self, workspace, self.recovery, self.keeper, self.slides, lambda: self.page)
        self.exports = Exports(self, workspace, self.clicker, self.files.chooser)
        self.glossary = Glossary(self, workspace, ExampleWindow)
        self.welcome_page: Welcome | None = None
        self._qt_words = QtWords(self)
        self.installEventFilter(Keys(workspace, self.clicker, lambda: (self.page, self.side_bar)))
        self.setAcceptDrops(True)
        self.setMinimumSize(480, 360)
        if not self.restoreGeometry(preferences.get("geometry", QByteArray())):
            room = self.screen().availableSize()
            self.resize(room * 0.92)
            if preferences.lasting and 0.92 * room.width() < NARROW:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        workspace.welcomed.connect(self._renew_welcome)
        self.rebuild()
        for signal in (self.player.moved, self.clicker.changed, store.rearranged):
            signal.connect(self.refresh)
        workspace.outdated.connect(lambda controls: self.refresh(controls))
        store.replaced.connect(self._arrive)
        store.rearranged.connect(self.message.withdraw_offer)
        workspace.acting.connect(self.commit_typing)
        self.look.changed.connect(self.rebuild)
        self.look.magnified.connect(self._fit)
        self.files.loaded.connect(self._show_loaded)
        self.clicker.ended.connect(self._after_last_slide)
        self.presenter.started.connect(self._show_tools)  # so that the teacher sees where they are
        self.slides.words_added.connect(lambda: self.page.begin_writing())
        self.player.arrive(store.destination)
        self.keeper.watch(workspace, self.clicker)
        self.keeper.arrive()
        self._show_cover()

    def refresh(self, controls: bool = False) -> None:
        store = self.store
        if self.page.panel != store.panel:
            self._turn_page()
        self.side_bar.refresh()
        self.page.refresh(controls)
        if self.studying:
            self.studying.refresh()
        self._show_parts()
        name = store.name or _("Untitled")
        self.setWindowTitle(" ".join(name.replace("[*]", "").split()) + "[*] – nnviz")
        # Only on a change, or Qt would send the title to the desktop at every frame.
        if self.isWindowModified() != store.unsaved:
            self.setWindowModified(store.unsaved)

    def commit_typing(self) -> None:
        """Takes what is half typed in a control, as leaving it would."""
        typing = QApplication.focusWidget()
        if isinstance(typing, QLineEdit | QPlainTextEdit) and self.page.isAncestorOf(typing):
            typing.clearFocus()
            (typing if typing.isVisible() else self.page.stage).setFocus()

    def rebuild(self) -> None:
        """Makes every widget anew, in the present language and theme. Qt deletes the old ones later."""
        self._qt_words.renew()
        for action in self.actions():
            self.removeAction(action)
        if old := self.takeCentralWidget():  # so that it is not restyled for nothing
            old.deleteLater()
        self.look.apply()
        commanded = self.files, self.exports, self.slides, self.presenter, self.clicker, self.glossary
        self.menus = Menus(self, self.workspace, *commanded, lambda: self.page)
        # The switch lies beside the menu bar and not in it, since macOS takes only the menus to its own bar.
        self._top, self._switch = Bar("menus", self), tools_switch(self.workspace)
        hbox(self._top, self.menus, None, self._switch, margins=0, spacing=0, grow=self.menus)
        self.setMenuWidget(self._top)
        self.presenter.renew_notes()
        self.side_bar = SideBar(self.workspace, self.slides, self.menus.slides)
        centre, middle, self.studying = QWidget(), QWidget(), None
        rows = [middle]
        self.clicker.hand_to(None)
        if self.look.studying:
            self.studying = self._new_studying(centre)
            self.studying.summed_up.connect(lambda summary: self._columns.addWidget(summary, 1))
            rows = [self.studying.head, middle, self.studying.foot]
        self.page, self._spare = self._new_page(), dict[str, Page]()
        self._columns = hbox(middle, self.side_bar, self.page, margins=0, spacing=0, grow=self.page)
        middle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # it never pushes a bar
        vbox(centre, *rows, margins=0, spacing=0, grow=middle)
        self.setCentralWidget(centre)
        self.workspace.welcome(self.workspace.welcoming and not self.look.presenting)
        self._fit()
        self.refresh()
        for cover in (self.message, self.presenter.curtain):
            cover.raise_()

    def _new_studying(self, parent: QWidget) -> Studying:
        workspace, clicker, files, menu = self.workspace, self.clicker, self.files, self.menus.all
        if not self.store.homework.assigned:
            return Studying(parent, workspace, clicker, files, self.exports.review_work, menu)
        from nnviz.app.shell.assigned import Assigned  # not needed to start

        assigned = Assigned(parent, workspace, clicker, files, menu, lambda: self.page)
        clicker.hand_to(assigned)
        return assigned

    def _show_loaded(self) -> None:
        """An assignment opens on its cover, and is never presented."""
        if self.store.homework.assigned:
            self.presenter.stop()
        self.rebuild()
        self._show_cover()

    def _show_cover(self) -> None:
        if self.store.homework.assigned:
            self.clicker.sum_up()

    def _new_page(self) -> Page:
        if self.studying:
            return self.studying.new_page()
        workspace, clicker, menus, review = self.workspace, self.clicker, self.menus, self.exports.review_work
        if self.look.presenting:
            return PresentingPage(workspace, clicker, self.files, review, menus.classroom, self._show_tools)
        header = Header(workspace, self.slides, clicker, self.presenter, menus.panels, menus.export)
        return WorkingPage(workspace, clicker, self.files, review, header)

    def _show_tools(self) -> None:
        if isinstance(self.page, PresentingPage):
            self.page.show_tools()

    def _renew_welcome(self) -> None:
        if self.welcome_page:
            self.welcome_page.hide()
            self.welcome_page.deleteLater()
        self.welcome_page = Welcome(self.workspace, self.files) if self.workspace.welcoming else None
        if self.welcome_page:
            self.player.pause()
            self._columns.addWidget(self.welcome_page, 1)
        self._show_parts()
        (self.welcome_page or self.page.stage).setFocus()

    def _arrive(self, _position: float, in_place: bool) -> None:
        self.message.withdraw_offer()
        if not in_place:
            self.page.arrive()
        if self.welcome_page:
            self.workspace.welcome(False)
        self.refresh()

    def _after_last_slide(self) -> None:
        if self.studying:
            self.studying.onward()[1]()
        elif self.look.presenting:
            self.message.tell(_("That was the last slide. Esc leaves."))
        elif self.store.answers:
            self.message.tell(_("That was the last slide."), (_("My answers…"), self.exports.review_work))
        else:
            self.message.tell(_("That was the last slide."), (_("The course…"), self.workspace.welcome))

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

    def _show_parts(self) -> None:
        covered, look = self.welcome_page is not None, self.look
        returning = self.page.isHidden()
        self.page.setHidden(covered or self.clicker.at_summary)
        if returning and not self.page.isHidden():
            self.page.stage.setFocus()
        self._switch.setVisible(bool(self.store.slides) and not covered)
        self._top.setHidden(look.presenting or (look.studying and not covered))
        if studying := self.studying:
            for part in filter(None, (studying.head, studying.foot, studying.summary)):
                part.setHidden(covered)
        no_room = look.cramped or (look.narrow and not self.store.slides)
        self.side_bar.setHidden(covered or look.presenting or look.studying or no_room)

    def _fit(self) -> None:
        self.look.apply()
        self.side_bar.fit()
        self.page.fit()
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
            self.keeper.flush()
            self.player.halt()
            self.recovery.discard()
            self.workspace.preferences.set("geometry", self.saveGeometry())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = local_files(event.mimeData())
        QTimer.singleShot(0, self, lambda: self._take(paths))  # a dialog now would hold up the drag

    def _take(self, dropped: list[Path]) -> None:
        with self.workspace.guarded():
            if not self.exports.marks(dropped):
                self.files.open(dropped)
