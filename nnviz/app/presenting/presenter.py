"""Presenting: the window full screen on one display, and the teacher's notes on another."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QScreen
from PySide6.QtWidgets import QWidget

from nnviz.app.presenting.notes import Notes
from nnviz.app.presenting.slide_dialog import SlideDialog

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window


def _on_wayland() -> bool:
    """There a window cannot place itself. It can only name a display as it is shown full screen."""
    return QGuiApplication.platformName().startswith("wayland")


class Presenter(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.active = False
        self.notes: Notes | None = None
        self._geometry = QByteArray()
        self.curtain = QWidget(window)
        self.curtain.setStyleSheet("background: black")
        self.curtain.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.curtain.hide()
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        for signal in (application.screenAdded, application.screenRemoved):
            signal.connect(self._screens_changed)

    def screens(self) -> list[QScreen]:
        return QGuiApplication.screens()

    def projector(self) -> QScreen:
        """The display that was chosen, if it is there, or else the last that is not the main one."""
        chosen = self._window.preferences.get("display", "")
        screens = self.screens()
        return next((screen for screen in screens if screen.name() == chosen), screens[-1])

    def choose(self, name: str) -> None:
        self._window.preferences.set("display", name)
        self._place()

    def start(self, full_screen: bool = True, here: bool = False) -> None:
        """From the first slide if there is one or, with `here`, from what is on show."""
        window = self._window
        if self.active:
            return
        window.commit_typing()
        self.active, self._geometry = True, window.saveGeometry()
        if window.store.slides and not here and window.store.index != 0:
            with window.slides.leaving():
                window.store.open_slide(0)
        window.rebuild()
        if full_screen:
            self._place()
            window.page.show_tools()  # so that the teacher sees where they are

    def stop(self) -> None:
        if self.active:
            self._window.commit_typing()
            self.active = False
            self.curtain.hide()
            self._close_notes()
            self._window.showNormal()
            self._window.restoreGeometry(self._geometry)
            self._window.rebuild()

    def follow_clicker(self, key: QKeyEvent) -> bool:
        """Some clickers send Down or Enter, and Up. Says whether this key, which nothing took, is such."""
        forward = key.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (self.active and (forward or key.key() == Qt.Key.Key_Up)):
            return False
        self._window.act(self._window.clicker.forward if forward else self._window.clicker.back)
        return True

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
        self.notes = Notes(self._window)
        self.notes.setScreen(laptop)
        self.notes.setGeometry(laptop.availableGeometry())
        if _on_wayland():
            self.notes.showFullScreen()
        else:
            self.notes.show()

    def _screens_changed(self) -> None:
        QTimer.singleShot(0, self, self._place)  # once Qt has moved its windows off a display that is gone

    def _place(self) -> None:
        if not (self.active and self.screens()):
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
        apart = (
            screen for screen in self.screens() if not screen.geometry().intersects(projector.geometry())
        )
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
