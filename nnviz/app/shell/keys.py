"""The keys that no menu has, and the keys that a focused control keeps though a menu has them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QListWidget,
    QSlider,
    QWidget,
)

from nnviz.app.presenting.clicker import Clicker
from nnviz.app.shell.page import Page
from nnviz.app.shell.sidebar import SideBar
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import tab_stops
from nnviz.core.study.typed import STARTS

Key = Qt.Key
_SIDEWAYS, _ENDS = (Key.Key_Left, Key.Key_Right), (Key.Key_Home, Key.Key_End)
_SELDOM_WANTED = ("heading", "tab")  # the names of buttons that only fold or turn their part


def _takes(widget: QWidget | None, key: QKeyEvent) -> bool:
    if isinstance(widget, QAbstractButton | QComboBox):
        return key.key() == Key.Key_Space
    if isinstance(widget, QLineEdit):  # even while it is read-only, a letter typed there is no command
        return key.text().isprintable() and key.text() != "" and key.key() != Key.Key_Space
    if isinstance(widget, QSlider):  # on the play bar's track, the shortcuts do the same and more
        return widget.objectName() != "track" and key.key() in (*_SIDEWAYS, *_ENDS)
    return isinstance(widget, QListWidget) and key.key() in _ENDS


class Keys(QObject):
    """Filters the window's events, where a key arrives only if the focused widget left it alone."""

    def __init__(
        self, workspace: Workspace, clicker: Clicker, parts: Callable[[], tuple[Page, SideBar]]
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._clicker, self._parts = workspace, clicker, parts
        self._before: QWidget | None = None  # had the focus when the present key went down
        self._slide = workspace.store.index
        workspace.store.replaced.connect(self._arrive)

    def _arrive(self) -> None:
        """A control that was used on the slide before must not catch what is typed on this one."""
        page, side_bar = self._parts()
        before, self._slide = self._slide, self._workspace.store.index
        if self._slide not in (before, None) and page.window().focusWidget() is not side_bar.strip:
            page.stage.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        focused, page = QApplication.focusWidget(), self._parts()[0]
        predicting = page.isVisible() and page.tasks.takes(event.text())
        answering = predicting or (event.text() in STARTS and page.questions.open)
        if event.type() == QEvent.Type.ShortcutOverride:
            self._before = focused
            event.setAccepted(answering or _takes(focused, event))
            return event.isAccepted()
        if event.type() != QEvent.Type.KeyPress:
            return False
        stayed, self._before = focused is self._before, None
        direction = -1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        enter = stayed and event.key() in (Key.Key_Return, Key.Key_Enter)
        on_stage = focused is page.stage
        if enter and isinstance(focused, QAbstractButton):
            focused.click()
        elif enter and on_stage and page.questions.isVisible():
            self._workspace.act(page.questions.check)
        elif enter and on_stage and self._workspace.look.studying:
            self._workspace.act(self._clicker.forward)
        elif stayed and on_stage and self._clicker.follow(event):
            pass
        elif on_stage and event.key() in (Key.Key_Up, Key.Key_Down):
            page.stage.next_grip()
        elif predicting:
            self._workspace.act(page.tasks.take, event.text())
        elif answering:
            page.questions.begin_answer(event.text())
        elif event.key() == Key.Key_G and page.isVisible():
            page.stage.next_grip(direction)
        elif event.key() == Key.Key_F6 and page.isVisible():
            self._next_part(focused, direction)
        else:
            return False
        return True

    def _next_part(self, focused: QWidget | None, direction: int) -> None:
        """Goes round the parts of the window, which Tab takes dozens of presses to cross."""
        page, side_bar = self._parts()
        parts = (page.stage, self._workspace.message, *page.parts(), side_bar)
        stops = [found for part in parts if (found := tab_stops(part))]
        here = next((index for index, found in enumerate(stops) if focused in found), -1)
        found = stops[(here + direction) % len(stops)]
        wanted = next((widget for widget in found if widget.objectName() not in _SELDOM_WANTED), found[0])
        wanted.setFocus(Qt.FocusReason.TabFocusReason)
        if page.controls.isAncestorOf(wanted):
            page.controls.ensureWidgetVisible(wanted)
