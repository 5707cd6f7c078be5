"""Above the stage: the title, one sentence, and what to do with what is on show."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from nnviz.app.presets import presets
from nnviz.i18n import _
from nnviz.scenes.registry import PANELS
from nnviz.views import view_type
from nnviz.widgets.fields import Choice, button, label

if TYPE_CHECKING:
    from nnviz.app.window import Window

_LONGEST_HINT = 400  # characters of a caption; the rest shows when presenting


class Header(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._store = store = window.store
        self._hint = view_type(store.panel).hint
        offered = presets(store.panel) if store.panel in PANELS else {}
        self.panels = button("≡", lambda: None, _("Panels"))
        self.panels.setMenu(window.menus.panels)
        self.title = label(name="title")
        self.hint = label(name="hint")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.presets = Choice({name: _(slide.title) for name, slide in offered.items()})
        self.presets.setAccessibleName(_("Examples"))
        self.presets.setPlaceholderText(_("Examples"))
        self.presets.setMinimumWidth(110)
        self.presets.chosen.connect(lambda name: window.act(store.show, offered[name]))
        self.add = button(_("Add slide"), lambda: window.act(window.slides.add))
        self.update_slide = button(_("Update slide"), lambda: window.act(window.slides.update))
        self.edit_slide = button(_("Edit…"), lambda: window.act(window.slides.edit, store.index))
        export = button(_("Export"), lambda: None)
        export.setMenu(window.menus.export)
        self._top, self._actions = QHBoxLayout(), QWidget()
        row = QHBoxLayout(self._actions)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (
            self.presets,
            self.add,
            self.update_slide,
            self.edit_slide,
            export,
            button(_("Present"), window.presenter.start),
        ):
            row.addWidget(widget)
        self.title.setSizePolicy(QSizePolicy.Policy.MinimumExpanding, QSizePolicy.Policy.Preferred)
        self._top.setSpacing(8)
        for part in (self.panels, self.title, self._actions):
            self._top.addWidget(part)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 12, 18, 4)
        layout.setSpacing(3)
        layout.addLayout(self._top)
        layout.addWidget(self.hint)

    def refresh(self) -> None:
        store = self._store
        on_slide, (title, caption) = store.index is not None, store.heading.words()
        self.title.setText(title if on_slide else _(store.heading.panel.title))
        self.hint.setText(" ".join(caption.split())[:_LONGEST_HINT] or _(self._hint))
        self.presets.show_value(store.heading.name)
        for widget in (self.presets, self.add):
            widget.setHidden(on_slide)
        self.edit_slide.setVisible(on_slide)
        self.update_slide.setVisible(on_slide and store.experimented)
