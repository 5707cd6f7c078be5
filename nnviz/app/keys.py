"""Lets a focused control have the keys that work it, though the menus have them as shortcuts."""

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

Key = Qt.Key
_SIDEWAYS, _ENDS = (Key.Key_Left, Key.Key_Right), (Key.Key_Home, Key.Key_End)


def _takes(widget: QWidget | None, key: QKeyEvent) -> bool:
    if isinstance(widget, QAbstractButton | QComboBox):
        return key.key() == Key.Key_Space or (widget.objectName() == "card" and key.key() in _SIDEWAYS)
    if isinstance(widget, QLineEdit):  # even while it is read-only, a letter typed there is no command
        return key.text().isprintable() and key.text() != "" and key.key() != Key.Key_Space
    if isinstance(widget, QSlider):  # on the play bar's track, the shortcuts do the same and more
        return widget.objectName() != "track" and key.key() in (*_SIDEWAYS, *_ENDS)
    return isinstance(widget, QListWidget) and key.key() in _ENDS


class Keys(QObject):
    """Filters the window's events, where a key arrives only if the focused widget left it alone."""

    def __init__(self, parent: QObject, answer: Callable[[str], bool]) -> None:
        """`answer` is offered the first character of a number that is typed outside any field."""
        super().__init__(parent)
        self._answer = answer
        self._button: QAbstractButton | None = None  # had the focus when the present key went down

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        focused = QApplication.focusWidget()
        if event.type() == QEvent.Type.ShortcutOverride:
            self._button = focused if isinstance(focused, QAbstractButton) else None
            event.setAccepted(_takes(focused, event))
            return event.isAccepted()
        if event.type() != QEvent.Type.KeyPress:
            return False
        button, self._button = self._button, None
        if event.key() in (Key.Key_Return, Key.Key_Enter) and button and button is focused:
            button.click()
            return True
        return (event.text().isdecimal() or event.text() == "-") and self._answer(event.text())
