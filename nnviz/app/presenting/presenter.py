"""Presenting: the window full screen on one display, and the teacher's notes on another."""

from PySide6.QtCore import QByteArray, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from nnviz.app.presenting.clicker import Clicker
from nnviz.app.presenting.notes import Notes
from nnviz.app.presenting.slide_dialog import SlideDialog
from nnviz.app.workspace import Workspace
from nnviz.controls.layouts import Bar
from nnviz.formats.errors import InputError
from nnviz.i18n import _


def _on_wayland() -> bool:
    """There a window cannot place itself. It can only name a display as it is shown full screen."""
    return QGuiApplication.platformName().startswith("wayland")


class Presenter(QObject):
    started = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, clicker: Clicker) -> None:
        super().__init__(window)
        self._window, self._workspace, self._clicker = window, workspace, clicker
        self.notes: Notes | None = None
        self._geometry = QByteArray()
        self.curtain = Bar("curtain", window)
        self.curtain.setStyleSheet("background: black")
        self.curtain.hide()
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        for signal in (application.screenAdded, application.screenRemoved):
            signal.connect(self._screens_changed)

    @property
    def active(self) -> bool:
        return self._workspace.look.presenting

    def projector(self) -> QScreen:
        """The display that was chosen, if it is there, or else the last that is not the main one."""
        chosen = self._workspace.preferences.get("display", "")
        screens = QGuiApplication.screens()
        return next((screen for screen in screens if screen.name() == chosen), screens[-1])

    def choose(self, name: str) -> None:
        self._workspace.preferences.set("display", name)
        self._place()

    def start(self, full_screen: bool = True, here: bool = False) -> None:
        """From the first slide if there is one or, with `here`, from what is on show."""
        workspace = self._workspace
        if self.active or workspace.store.homework.assigned:
            return
        workspace.acting.emit()
        self._geometry = self._window.saveGeometry()
        with workspace.look.changing(presenting=True):
            if workspace.store.slides and not here and workspace.store.index != 0:
                workspace.open_slide(0)
        if full_screen:
            self._place()
            self.started.emit()

    def stop(self) -> None:
        if self.active:
            self._workspace.acting.emit()
            with self._workspace.look.changing(presenting=False):
                self.curtain.hide()
                self._close_notes()
                self._window.showNormal()
                self._window.restoreGeometry(self._geometry)

    def new_notes(self) -> Notes:
        notes = Notes(self._workspace, self._clicker, self.blank, self.stop)
        notes.addActions(self._window.actions())  # the clicker works whichever display has the focus
        return notes

    def dialog_parent(self) -> QWidget:
        """For a dialog that only the teacher may see."""
        if self.active and not self.notes:
            raise InputError(_("Stop presenting first, or the class would see your notes."))
        return self.notes or self._window

    def blank(self) -> None:
        self.curtain.setGeometry(self._window.rect())
        self.curtain.setVisible(self.active and self.curtain.isHidden())
        self.curtain.raise_()

    def renew_notes(self) -> None:
        """After the window was made anew: the notes need its new keys, language and theme."""
        if self.notes:
            self._open_notes(self.notes.screen())

    def _open_notes(self, laptop: QScreen) -> None:
        self._close_notes()
        self.notes = self.new_notes()
        self.notes.setScreen(laptop)
        self.notes.setGeometry(laptop.availableGeometry())
        if _on_wayland():
            self.notes.showFullScreen()
        else:
            self.notes.show()

    def _screens_changed(self) -> None:
        QTimer.singleShot(0, self, self._place)  # once Qt has moved its windows off a display that is gone

    def _place(self) -> None:
        if not (self.active and QGuiApplication.screens()):
            return
        window, projector = self._window, self.projector()
        self._close_notes()
        window.showNormal()
        if _on_wayland():
            window.hide()
        window.setScreen(projector)
        window.setGeometry(projector.geometry())
        window.showFullScreen()
        # A display that mirrors the projector is no place for notes.
        screens, taken = QGuiApplication.screens(), projector.geometry()
        apart = (screen for screen in screens if not screen.geometry().intersects(taken))
        if laptop := next(apart, None):
            self._open_notes(laptop)
        window.activateWindow()

    def _close_notes(self) -> None:
        if self.notes:
            for dialog in self.notes.findChildren(SlideDialog):
                dialog.accept()  # a display was unplugged while the teacher typed
            self.notes.hide()
            self.notes.deleteLater()
            self.notes = None
