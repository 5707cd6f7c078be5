"""What “Why?” shows: a slide's explanation. It helps with steps and challenges, and waits for a question."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from nnviz.app.document.store import Store
from nnviz.app.study.results import awaits_answer
from nnviz.controls.fields import button, label, named
from nnviz.controls.layouts import Bar, Scrolling, hbox, vbox
from nnviz.controls.prose import Prose
from nnviz.i18n import _


class Explanation(Bar):
    def __init__(self, store: Store, close: Callable[[], None]) -> None:
        super().__init__("explanation")
        self._store = store
        self._about: object = None  # what the text was last chosen for
        self.text, self.waiting = Prose(name="why", terms=True), label(name="note")
        vbox(body := QWidget(), self.text, self.waiting, None, margins=(0, 0, 8, 0))
        self._area = named(Scrolling(body), _("Why?"))
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the arrows scroll
        shut = button("×", close, _("Close the explanation"), "panel")
        top = hbox(None, label(_("Why?"), "cardTitle"), None, shut)
        vbox(self, top, self._area, margins=(16, 10, 6, 8), spacing=4, grow=self._area)
        self.hide()

    def wanted_height(self) -> int:
        """At its present width, to need no scrolling."""
        line, words = self.fontMetrics().height(), self.waiting if self.text.isHidden() else self.text
        return words.heightForWidth(self.maximumWidth() - 2 * line) + 5 * line

    def refresh(self, wanted: bool, unfolding: bool) -> None:
        """It also waits while the experiment of a prediction is `unfolding`."""
        store, heading = self._store, self._store.heading
        self.setVisible(wanted)
        if self.isHidden() or self._about == (about := (heading.key, heading.why, store.answers, unfolding)):
            return
        self._about = about
        slide, waits = heading if store.index is None else store.slides[store.index], ""
        if unfolding:
            waits = _("See what happens first. The explanation appears at the end.")
        elif awaits_answer(slide, store.answers):
            waits = _("Your turn first. The explanation appears when the question is answered.")
        self.waiting.setText(waits)
        self.text.setHidden(bool(waits))
        if (why := "" if waits else heading.why) != self.text.markdown:  # an answer keeps the reader's place
            self.text.setText(why)
            self._area.verticalScrollBar().setValue(0)
