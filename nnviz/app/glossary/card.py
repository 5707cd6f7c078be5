"""A term's definition, with a link to its example."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from nnviz.app.document.lesson import Slide
from nnviz.app.document.presets import preset
from nnviz.controls.fields import button, label, named
from nnviz.controls.layouts import hbox, vbox
from nnviz.controls.prose import Prose
from nnviz.core.study.glossary import Entry
from nnviz.i18n import _

DEFINITION_WIDTH = 42  # in type sizes. Every definition fits two such lines


def example_of(entry: Entry) -> Slide:
    return preset(*entry.preset.split("/"))


def link_text(entry: Entry) -> str:
    return _("Example: {title}").format(title=example_of(entry).words()[0]) + " ›"


def capitalized(term: str) -> str:
    """Unless its case is part of its name, as in t-SNE and word2vec."""
    first = term.split()[0]
    plain = first.islower() and first.replace("-", "").isalpha() and len(first) > 1
    return term[0].upper() + term[1:] if plain else term


class Card(QFrame):
    """It closes at a click elsewhere, or at Esc."""

    def __init__(self, parent: QWidget, entry: Entry, visit: Callable[[], object] | None) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.definition = Prose(entry.definition)
        named(self, f"{entry.term}: {self.definition.text()}", "definition")
        self.link = button(link_text(entry), self.close, look="link")
        parts = label(capitalized(entry.term), "term"), self.definition, hbox(None, self.link, None)
        vbox(self, *parts, margins=(16, 12, 16, 8), spacing=5)
        self.link.setVisible(visit is not None)
        if visit:
            self.link.clicked.connect(lambda: visit())

    def open(self, beside: QRect, within: QRect) -> None:
        """Under the term or, if there is no room, over it."""
        self.ensurePolished()
        width = min(DEFINITION_WIDTH * self.definition.fontInfo().pixelSize() + 34, within.width() - 16)
        self.setFixedSize(width, height := self.heightForWidth(width))
        left = max(within.left() + 8, min(beside.left() - 14, within.right() - width - 8))
        below = beside.bottom() + 6 + height <= within.bottom()
        self.move(QPoint(left, beside.bottom() + 6 if below else beside.top() - 6 - height))
        self.show()
        self.link.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.link.click()
        else:
            super().keyPressEvent(event)
