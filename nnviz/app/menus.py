"""The menu bar, as a table of actions."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from nnviz import i18n
from nnviz.app import export
from nnviz.i18n import _
from nnviz.scenes.registry import PANELS
from nnviz.widgets.theme import THEMES

if TYPE_CHECKING:
    from nnviz.app.window import Window

Entry = tuple[str, str, Callable[[], object]] | QMenu | None  # text, keys and what it does; None is a rule


class Menus(QMenuBar):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        files, store, player = window.files, window.store, window.player
        self.export = self._changing(_("Export"), self._exports)
        self.panels = self._changing(_("&Panel"), self._panels)
        bar: dict[str, list[Entry]] = {
            _("&File"): [
                (_("New"), "Ctrl+N", files.new),
                (_("Open…"), "Ctrl+O", files.ask_to_open),
                self._changing(_("Open recent"), self._recent),
                None,
                (_("Save"), "Ctrl+S", files.save),
                (_("Save as…"), "Ctrl+Shift+S", partial(files.save, ask=True)),
                self.export,
                None,
                (_("Quit"), "Ctrl+Q", window.close),
            ],
            _("&Edit"): [
                (_("Undo"), "Ctrl+Z", store.undo),
                (_("Redo"), "Ctrl+Shift+Z; Ctrl+Y", store.redo),
                None,
                (_("Copy the picture"), "Ctrl+Shift+C", files.copy_picture),
                (_("Paste"), "Ctrl+V", files.paste),
            ],
            _("P&lay"): [
                (_("Play or pause"), "Space", player.toggle),
                (_("Step"), "Right; PgDown", partial(player.step, 1)),
                (_("Back"), "Left; PgUp", partial(player.step, -1)),
                (_("Step one batch"), "Shift+Right", partial(player.step, 1, fine=True)),
                (_("Back one batch"), "Shift+Left", partial(player.step, -1, fine=True)),
                (_("Back to the start"), "Home", player.rewind),
                (_("Go to the end"), "End", lambda: player.go(store.scene.end)),
            ],
            _("&View"): [
                self._changing(_("Theme"), self._themes),
                self._changing(_("Language"), self._languages),
            ],
        }
        for title, entries in bar.items():
            self._fill(menu := self.addMenu(title), entries)
            window.addActions(menu.actions())  # so that the keys work while the bar is hidden
        self.insertMenu(self.actions()[2], self.panels)

    def _fill(self, menu: QMenu, entries: list[Entry]) -> list[QAction]:
        actions = []
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            else:
                text, keys, act = entry
                actions.append(action := menu.addAction(text.replace("&", "&&")))
                action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
                action.triggered.connect(lambda _checked=False, act=act: act())
        return actions

    def _changing(self, title: str, fill: Callable[[QMenu], object]) -> QMenu:
        """A menu that is filled each time it opens."""
        menu = QMenu(title, self)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        return menu

    def _one_of(
        self, menu: QMenu, labels: dict[str, str], present: str, choose: Callable[[str], object]
    ) -> None:
        actions = self._fill(menu, [(text, "", partial(choose, value)) for value, text in labels.items()])
        for action, value in zip(actions, labels, strict=True):
            action.setCheckable(value == present)
            action.setChecked(value == present)

    def _panels(self, menu: QMenu) -> None:
        store = self._window.store
        self._one_of(menu, {id: _(panel.title) for id, panel in PANELS.items()}, store.panel, store.switch)

    def _themes(self, menu: QMenu) -> None:
        labels = {name: _(theme.label) for name, theme in THEMES.items()}
        self._one_of(menu, labels, self._window.theme, self._window.set_theme)

    def _languages(self, menu: QMenu) -> None:
        self._one_of(menu, i18n.LANGUAGES, i18n.language(), self._window.set_language)

    def _exports(self, menu: QMenu) -> None:
        files = self._window.files
        formats = export.formats(self._window.store.scene)
        entries: list[Entry] = [
            (_(text) + "…", "", partial(files.export, suffix)) for suffix, text in formats.items()
        ]
        self._fill(menu, [*entries, None, (_("Copy the picture"), "", files.copy_picture)])

    def _recent(self, menu: QMenu) -> None:
        paths = self._window.preferences.recent
        self._fill(menu, [(path.name, "", partial(self._window.files.open, [path])) for path in paths])
        if not paths:
            menu.addAction(_("Nothing yet")).setEnabled(False)
