"""Above the stage: the title, one sentence, and what to do with what is on show."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from nnviz.app.document.presets import presets
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.presenting.presenter import Presenter
from nnviz.app.presenting.slides import Slides
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import Choice, Shortened, button, label, named
from nnviz.controls.layouts import hbox, vbox
from nnviz.controls.prose import Prose
from nnviz.i18n import _
from nnviz.panels.registry import PANELS
from nnviz.panels.views import view_type

_HINT_LINES = 4  # of a caption; the rest shows when presenting
_TITLE_ROOM = 480  # pixels, before the window's scale, that the buttons leave to a long title
_MARGINS = 80  # and that the margins and the panels' button take


class Header(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        slides: Slides,
        clicker: Clicker,
        presenter: Presenter,
        panels: QMenu,
        export: QMenu,
    ) -> None:
        super().__init__()
        store, act = workspace.store, workspace.act
        self._store, self._look = store, workspace.look
        self._hint = view_type(store.panel).hint
        offered = presets(store.panel) if store.panel in PANELS else {}
        self.panels = button("≡", panels, _("Panels"))
        self.title = Shortened("title")
        self.hint = Prose(name="hint", terms=True, lines=_HINT_LINES, brief=True)
        titles = {name: _(slide.title) for name, slide in offered.items()}
        self.presets = named(Choice(titles), _("Examples"), "presets")
        self.presets.setPlaceholderText(_("Examples"))
        self.presets.chosen.connect(lambda name: act(store.show, offered[name]))
        self.add = button(_("Add slide"), partial(act, slides.add))
        self.update_slide = button(_("Update slide"), partial(act, slides.update))
        self.edit_slide = button(_("Edit…"), lambda: act(slides.edit, store.index))
        self.export = button(_("Export"), export)
        self.present = button(_("Present"), presenter.start)
        self.present.setToolTip(_("F5 presents from the first slide, and Shift+F5 from here."))
        self.previous = button("‹", partial(act, clicker.turn, -1), _("Previous slide"))
        self.next = button("›", partial(act, clicker.turn, 1), _("Next slide"))
        self.counter = label(name="note", wrap=False)
        self._parts = (
            *(self.presets, self.update_slide, self.previous, self.counter, self.next),
            *(self.add, self.edit_slide, self.export, self.present),
        )
        top = hbox(None, self.panels, self.title, *self._parts, spacing=8, grow=self.title)
        vbox(self, top, self.hint, margins=(20, 12, 18, 4), spacing=3)
        for part in self.findChildren(QPushButton):
            part.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def refresh(self) -> None:
        store, index = self._store, self._store.index
        title, caption = store.heading.words()
        if store.heading.of_words:  # it draws its own title, right below
            title = store.name if index else _("Slide {number}").format(number=1)
        self.title.setText(_(store.heading.panel.title) if index is None else title)
        hint = (
            _("Page Down goes on, and Page Up goes back.") if store.heading.controls == () else _(self._hint)
        )
        self.hint.setText(caption.strip() or hint)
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
        title = min(self.title.sizeHint().width(), _TITLE_ROOM * self._look.scale)
        room = width - _MARGINS * self._look.scale - title
        while len(wanted) > 1 and sum(part.sizeHint().width() + 8 for part in wanted) > room:
            wanted.pop()
        for part in self._parts:
            part.setVisible(part in wanted)
