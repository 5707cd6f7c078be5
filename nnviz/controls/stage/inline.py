"""The box that opens over a number on the stage."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from nnviz import i18n
from nnviz.drawing.handles import Editable
from nnviz.drawing.host import Host
from nnviz.i18n import _

_CLOSING = {  # and which way each goes on
    Qt.Key.Key_Escape: 0,
    Qt.Key.Key_Return: 0,
    Qt.Key.Key_Enter: 0,
    Qt.Key.Key_Tab: 1,
    Qt.Key.Key_Backtab: -1,
}


class InlineField(QLineEdit):
    """Enter, Tab or a click elsewhere accepts; Esc cancels."""

    tabbed = Signal(int)  # 1 or -1, or 0 if what was typed was refused

    def __init__(self, stage: QWidget, host: Host, editable: Editable) -> None:
        super().__init__(
            i18n.typed(editable.value), stage, alignment=Qt.AlignmentFlag.AlignCenter, maxLength=100_000
        )
        self._stage, self._host, self._editable = stage, host, editable
        self.setAccessibleName(_("New value"))
        self.selectAll()

    def event(self, event: QEvent) -> bool:
        """The keys that close it are its own: neither the window's shortcuts nor Qt's Tab gets them."""
        if not isinstance(event, QKeyEvent) or event.key() not in _CLOSING:
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            key = Qt.Key(event.key())
            if key == Qt.Key.Key_Escape:
                self.setModified(False)
            readable = self._finish()
            if direction := _CLOSING[key]:
                self.tabbed.emit(direction if readable else 0)
        event.accept()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finish()

    def _finish(self) -> bool:
        """Closes the box, and says whether its text could be read."""
        modified, text, editable = self.isModified(), self.text(), self._editable
        self.setModified(False)
        if self.hasFocus():
            self._stage.setFocus()
        self.hide()
        self.deleteLater()
        if not modified:
            return True
        if (value := i18n.parse_number(text)) is not None:
            editable.set(value)
        elif editable.paste and (len(text.split()) > 1 or {";", "["} & set(text)):
            editable.paste(text)
        else:
            self._host.complain(_("“{text}” is not a number.").format(text=text[:40]))
            return False
        return True
