"""A message that floats over the title, clear of results and answers, without stopping the lesson."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QMainWindow

from nnviz.controls.fields import button, label
from nnviz.controls.layouts import hbox
from nnviz.i18n import _

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does
_READING, _GLANCE = 15_000, 3000  # milliseconds


class Message(QFrame):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.setObjectName("message")
        self.label = label()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.offer = button("", self._take_offer, look="offer")
        self._offered: Offer | None = None
        close = button("×", self.hide, _("Close the message"))
        hbox(self, self.label, self.offer, close, margins=(16, 6, 8, 6), grow=self.label)
        self.hide()

    def complain(self, text: str, lasting: bool = False) -> bool:
        """Says whether the complaint is a new one."""
        new = self.isHidden() or self.label.text() != text
        if new:
            self.say(text, None if lasting else _READING)
        return new

    def tell(self, news: str, offer: Offer | None = None) -> None:
        self.say(news, _READING if offer else _GLANCE, offer)

    def say(self, text: str, milliseconds: int | None, offer: Offer | None = None) -> None:
        """Without `milliseconds`, it stays until it is closed."""
        self._offered = offer
        self.offer.setText(offer[0] if offer else "")
        self.offer.setVisible(offer is not None)
        self.label.setText(text)
        self.setAccessibleName(text)
        self.place()
        self.show()
        self.raise_()
        if milliseconds:
            self._timer.start(milliseconds)
        else:
            self._timer.stop()

    def place(self) -> None:
        self.ensurePolished()
        text, room = self.label.text() + self.offer.text(), self._window.size()
        width = min(
            self.label.fontMetrics().horizontalAdvance(text)
            + (8 if self._offered else 6) * self.label.fontMetrics().height(),
            room.width() - 16,
        )
        height, line = self.heightForWidth(width), self.label.fontMetrics().height()
        menus = self._window.menuWidget()
        top = menus.height() if menus and menus.isVisibleTo(self._window) and height < 3 * line else 0
        self.setGeometry((room.width() - width) // 2, top + 2, width, height)

    def withdraw_offer(self) -> None:
        """What it was about may be gone."""
        if self._offered:
            self.hide()

    def _take_offer(self) -> None:
        self.hide()
        if self._offered:
            self._offered[1]()

    def dismiss(self) -> None:
        """Hides a passing message, now that the user has moved on."""
        if self._timer.isActive():
            self._timer.stop()
            self.hide()
