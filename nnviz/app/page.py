"""One panel in the window: its heading, its stage, the play bar and its controls."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from nnviz.app.host import WindowHost
from nnviz.app.playbar import PlayBar
from nnviz.app.presets import presets
from nnviz.i18n import _
from nnviz.scenes.registry import PANELS
from nnviz.views import view_type
from nnviz.widgets.controls import Controls
from nnviz.widgets.fields import Choice, button, label
from nnviz.widgets.stage import Stage
from nnviz.widgets.theme import THEMES

if TYPE_CHECKING:
    from nnviz.app.window import Window


class Page(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._store = store = window.store
        self.panel = panel = store.panel
        self.view = view_type(panel)(WindowHost(window, panel))
        self.stage = Stage(self.view, THEMES[window.theme])
        self.playbar = PlayBar(store, window.player)
        self.controls = Controls(self.view, store.scene.settings_type)
        self._settings: object = None
        self._step = -1

        self.panels = button("≡", lambda: None, _("Panels"))
        self.panels.setMenu(window.menus.panels)
        self.title = label(_(PANELS[panel].title), "title", wrap=False)
        self.hint = label(name="hint")
        self.presets = Choice({name: _(slide.title) for name, slide in presets(panel).items()})
        self.presets.setAccessibleName(_("Examples"))
        self.presets.setPlaceholderText(_("Examples"))
        self.presets.setMinimumWidth(120)
        self.presets.chosen.connect(lambda name: store.show(presets(panel)[name]))
        export = button(_("Export"), lambda: None)
        export.setMenu(window.menus.export)

        self.header = QWidget()
        top = QHBoxLayout()
        top.setSpacing(8)
        for widget in (self.panels, self.title, self.presets, export):
            top.addWidget(widget, widget is self.title)
        rows = QGridLayout(self.header)
        rows.setContentsMargins(20, 12, 18, 4)
        rows.setVerticalSpacing(3)
        rows.addLayout(top, 0, 0)
        rows.addWidget(self.hint, 1, 0)
        self.stage.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for row, part in enumerate((self.header, self.stage, self.playbar)):
            layout.addWidget(part, row, 0)
        layout.addWidget(self.controls, 0, 1, 3, 1)
        layout.setRowStretch(1, 1)
        layout.setColumnStretch(0, 1)

    def refresh(self, controls: bool = False) -> None:
        """Shows the store's present state. `controls` resets them even if the settings are the same."""
        scene, heading = self._store.scene, self._store.heading
        if controls or scene.settings is not self._settings:
            self._settings = scene.settings
            self.controls.show_settings(scene.settings)
        self.presets.show_value(heading.name)
        self.hint.setText((_(heading.caption) if heading.name else heading.caption) or _(self.view.hint))
        if int(scene.position) != self._step and scene.frame().explanation():
            self.stage.select(None)  # the new step's explanation takes the card
        self._step = int(scene.position)
        self.playbar.refresh()
        self.stage.update()
