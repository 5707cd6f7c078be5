"""Help > Glossary: every term, with a search."""

import re
import unicodedata
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from nnviz import i18n
from nnviz.app.glossary.card import capitalized, link_text
from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import button, label, named
from nnviz.controls.layouts import hbox, vbox
from nnviz.controls.prose import Prose
from nnviz.core.study.glossary import Entry, glossary
from nnviz.i18n import _

_BROWSING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def _folded(text: str) -> str:
    """Without case or accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def matching(search: str) -> list[Entry]:
    """Terms that begin with it, then those with a word that does: in any form, or else in the definition."""
    wanted = _folded(search.strip())
    word = re.compile(rf"(?<!\w){re.escape(wanted)}")
    entries = sorted(glossary(i18n.language()).values(), key=lambda entry: _folded(entry.term))
    found = [
        *(entry for entry in entries if _folded(entry.term).startswith(wanted)),
        *(entry for entry in entries if word.search(_folded(" ".join((entry.term, *entry.forms))))),
        *(entry for entry in entries if word.search(_folded(entry.definition))),
    ]
    return list(dict.fromkeys(found))


class Listing(Dialog):
    def __init__(self, parent: QWidget, visit: Callable[[Entry, QWidget], object] | None) -> None:
        self.search = named(
            QLineEdit(placeholderText=_("Search the terms"), maxLength=100), _("Search the terms")
        )
        self.terms = named(QListWidget(), _("Glossary"))
        self.term, self.definition = label(name="title"), Prose(name="meaning")
        self.link = button("", self._follow, look="link")
        vbox(meaning := QWidget(), self.term, self.definition, hbox(None, self.link, None), None, spacing=8)
        hbox(
            body := QWidget(),
            vbox(None, self.search, self.terms),
            meaning,
            margins=0,
            spacing=12,
            grow=meaning,
        )
        super().__init__(parent, _("Glossary"), body)
        self.only_close()
        self._visit, self._entries = visit, list[Entry]()
        self.search.textChanged.connect(self._filter)
        self.terms.currentRowChanged.connect(self._show)
        line = parent.fontMetrics().height()
        self.terms.setFixedWidth(15 * line)
        self.terms.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.search.setFixedWidth(15 * line)
        self.resize((QSize(48, 27) * line).boundedTo(parent.size() * 0.94))
        self._filter("")
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """While the search has the keys, the arrows go through what it found."""
        if event.key() in _BROWSING:
            self.terms.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.buttons.isAncestorOf(
            self.focusWidget() or self
        ):
            self._follow()
        else:
            super().keyPressEvent(event)

    def _filter(self, search: str) -> None:
        self.terms.clear()
        self._entries = matching(search)
        self.terms.addItems([capitalized(entry.term) for entry in self._entries])
        self.terms.setCurrentRow(0)
        self._show(self.terms.currentRow())

    def _show(self, row: int) -> None:
        entry = self._entries[row] if row >= 0 else None
        self.term.setText(capitalized(entry.term) if entry else "")
        self.definition.setText(entry.definition if entry else _("No term matches the search."))
        self.link.setText(link_text(entry) if entry else "")
        self.link.setVisible(bool(entry and self._visit))

    def _follow(self) -> None:
        if self._visit and self._entries:
            self._visit(self._entries[self.terms.currentRow()], self)
