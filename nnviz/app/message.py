"""A message that floats over the foot of the window, without stopping the lesson."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from nnviz.i18n import _
from nnviz.widgets.fields import button, label

_READING_TIME = 15_000  # milliseconds


class Message(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("message")
        self.label = label()
        self._timer = QTimer(self, singleShot=True, interval=_READING_TIME)
        self._timer.timeout.connect(self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 10, 8, 10)
        layout.addWidget(self.label, 1)
        layout.addWidget(button("×", self.hide, _("Close the message")))
        self.hide()

    def say(self, text: str, lasting: bool) -> None:
        self.label.setText(text)
        self.setAccessibleName(text)
        self.place()
        self.show()
        self.raise_()
        if lasting:
            self._timer.stop()
        else:
            self._timer.start()

    def place(self) -> None:
        self.ensurePolished()
        text, room = self.label.text(), self.window().size()
        width = min(
            self.label.fontMetrics().horizontalAdvance(text) + 6 * self.label.fontMetrics().height(),
            room.width() * 3 // 5,
        )
        height = self.heightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() * 9 // 10 - height, width, height)

    def dismiss(self) -> None:
        """Hides a passing message, now that the user has moved on."""
        if self._timer.isActive():
            self._timer.stop()
            self.hide()
