"""Above the stage: the title, one sentence, and what to do with what is on show."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from nnviz.app.document.presets import presets
from nnviz.controls.fields import Choice, button, label
from nnviz.controls.shortened import Shortened
from nnviz.i18n import _
from nnviz.panels.registry import PANELS
from nnviz.panels.views import view_type

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window

_LONGEST_HINT = 400  # characters of a caption; the rest shows when presenting
_TITLE_ROOM = 480  # pixels, before the window's scale, that the buttons leave to a long title
_MARGINS = 80  # and that the margins and the panels' button take


class Header(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._store = window, window.store
        store, slides, clicker = window.store, window.slides, window.clicker
        self._hint = view_type(store.panel).hint
        offered = presets(store.panel) if store.panel in PANELS else {}
        self.panels = button("≡", lambda: None, _("Panels"))
        self.panels.setMenu(window.menus.panels)
        self.title, self.hint = Shortened("title"), label(name="hint")
        self.presets = Choice({name: _(slide.title) for name, slide in offered.items()})
        self.presets.setObjectName("presets")
        self.presets.setAccessibleName(_("Examples"))
        self.presets.setPlaceholderText(_("Examples"))
        self.presets.chosen.connect(lambda name: window.act(store.show, offered[name]))
        self.add = button(_("Add slide"), partial(window.act, slides.add))
        self.update_slide = button(_("Update slide"), partial(window.act, slides.update))
        self.edit_slide = button(_("Edit…"), lambda: window.act(slides.edit, store.index))
        self.export = button(_("Export"), lambda: None)
        self.export.setMenu(window.menus.export)
        self.present = button(_("Present"), window.presenter.start)
        self.present.setToolTip(_("F5 presents from the first slide, and Shift+F5 from here."))
        self.previous = button("‹", partial(window.act, clicker.turn, -1), _("Previous slide"))
        self.next = button("›", partial(window.act, clicker.turn, 1), _("Next slide"))
        self.counter = label(name="note", wrap=False)
        top = QHBoxLayout()
        top.setSpacing(8)
        self._parts = (
            *(self.presets, self.update_slide, self.previous, self.counter, self.next),
            *(self.add, self.edit_slide, self.export, self.present),
        )
        for part in (self.panels, self.title, *self._parts):
            top.addWidget(part, part is self.title)
            if isinstance(part, QPushButton):
                part.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 12, 18, 4)
        layout.setSpacing(3)
        layout.addLayout(top)
        layout.addWidget(self.hint)

    def refresh(self) -> None:
        store, index = self._store, self._store.index
        title, caption = store.heading.words()
        if store.heading.of_words:  # it draws its own title, right below
            title = store.name if index else _("Slide {number}").format(number=1)
        self.title.setText(_(store.heading.panel.title) if index is None else title)
        hint = (
            _("Page Down goes on, and Page Up goes back.") if store.heading.controls == () else _(self._hint)
        )
        self.hint.setText(" ".join(caption.split())[:_LONGEST_HINT] or hint)
        self.presets.show_value(store.heading.name)
        if index is not None:
            self.counter.setText(f"{index + 1} / {len(store.slides)}")
            self.previous.setEnabled(index > 0)
            self.next.setEnabled(index + 1 < len(store.slides))

    def fit(self, width: int) -> None:
        """Where the title would have too little room, the last buttons give way: the menus have them too."""
        store = self._store
        wanted: list[QWidget] = [self.presets, self.add]
        if store.index is not None:
            wanted = [self.previous, self.counter, self.next, *[self.update_slide] * store.updatable]
            wanted.append(self.edit_slide)
        wanted += [self.present, self.export]
        title = min(self.title.sizeHint().width(), _TITLE_ROOM * self._window.scale)
        room = width - _MARGINS * self._window.scale - title
        while len(wanted) > 1 and sum(part.sizeHint().width() + 8 for part in wanted) > room:
            wanted.pop()
        for part in self._parts:
            part.setVisible(part in wanted)
