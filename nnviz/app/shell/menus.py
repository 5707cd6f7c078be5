"""The menu bar, as a table of actions."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from nnviz import i18n
from nnviz.app.export import formats as export
from nnviz.app.shell.about import show_about
from nnviz.app.shell.help import help_dialog
from nnviz.drawing.theme import THEMES
from nnviz.i18n import _
from nnviz.panels.registry import PANELS

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window

Command = tuple[str, str, Callable[[], object]]  # its text, its keys, and what it does
Entry = Command | QAction | QMenu | None  # None is a rule


class Menus(QMenuBar):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        slides, presenter = window.slides, window.presenter
        self.export = self._changing(_("Export"), self._exports)
        self.panels = self._changing(_("&Panel"), self._panels)
        self.slides = QMenu(_("&Slides"), self)
        self._fill(
            self.slides,
            [
                (_("Add slide"), "Ctrl+M", slides.add),
                (_("Add a slide of words"), "Ctrl+Shift+M", slides.add_text),
                (_("Update slide"), "Ctrl+U", slides.update),
                (_("Edit the title, caption and notes…"), "F2", slides.edit),
                None,
                (_("Duplicate"), "Ctrl+D", slides.duplicate),
                (_("Copy slides"), "Ctrl+C", slides.copy),
                (_("Move up"), "Alt+Up", partial(slides.move, -1)),
                (_("Move down"), "Alt+Down", partial(slides.move, 1)),
                (_("Delete"), "", slides.delete),
                None,
                (_("Present"), "F5", presenter.start),
                (_("Present from here"), "Shift+F5", partial(presenter.start, here=True)),
                self._changing(_("Present on"), self._displays),
            ],
        )
        self.classroom = QMenu(self)
        self._fill(
            self.classroom,
            [
                (_("Enlarge one picture"), "Z", lambda: window.page.stage.enlarge_next()),
                (_("Pen"), "P", lambda: window.page.stage.toggle_pen()),
                (_("Erase the pen’s marks"), "E", lambda: window.page.stage.erase_ink()),
                (_("Show or hide the controls"), "C", lambda: window.page.toggle_controls()),
                (_("Blank the screen"), "B; .", presenter.blank),
            ],
        )
        self.classroom.actions()[-1].setEnabled(presenter.active)
        for title, entries in self._bar().items():
            self.addMenu(menu := QMenu(title, self) if isinstance(title, str) else title)
            self._fill(menu, entries)
            window.addActions(menu.actions())  # so that the keys work while the bar is hidden
        self._fill(self.classroom, [None, (_("Stop presenting"), "", presenter.stop)])

    def _bar(self) -> dict[str | QMenu, list[Entry]]:
        window, presenter = self._window, self._window.presenter
        files, store, player, clicker = window.files, window.store, window.player, window.clicker
        return {
            _("&File"): [
                (_("New"), "Ctrl+N", files.new),
                (_("New window"), "Ctrl+Shift+N", files.new_window),
                (_("Open…"), "Ctrl+O", files.ask_to_open),
                self._changing(_("Open recent"), self._recent),
                (_("The course…"), "Ctrl+L", window.welcome),
                None,
                (_("Save"), "Ctrl+S", files.save),
                (_("Save as…"), "Ctrl+Shift+S", partial(files.save, renaming=True)),
                self.export,
                None,
                (_("Quit"), "Ctrl+Q", window.close),
            ],
            _("&Edit"): [
                (_("Undo"), "Ctrl+Z", store.undo),
                (_("Redo"), "Ctrl+Shift+Z; Ctrl+Y", store.redo),
                None,
                (_("Copy the picture"), "Ctrl+Shift+C", window.exports.copy_picture),
                (_("Paste"), "Ctrl+V", files.paste),
            ],
            self.panels: [],
            self.slides: [],
            _("P&lay"): [
                (_("Play or pause"), "Space", player.toggle),
                (_("Step"), "Right", clicker.forward if presenter.active else partial(clicker.step, 1)),
                (_("Back"), "Left", clicker.back if presenter.active else partial(clicker.step, -1)),
                (_("Step one batch"), "Shift+Right", partial(clicker.step, 1, fine=True)),
                (_("Back one batch"), "Shift+Left", partial(clicker.step, -1, fine=True)),
                (_("Back to the start"), "Home", player.rewind),
                (_("Go to the end"), "End", lambda: player.go(store.scene.end)),
                None,
                (_("Next step or slide"), "PgDown", clicker.forward),
                (_("Previous step or slide"), "PgUp", clicker.back),
                (_("Next slide"), "Ctrl+PgDown", partial(clicker.turn, 1)),
                (_("Previous slide"), "Ctrl+PgUp", partial(clicker.turn, -1)),
                None,
                (_("Ask the class"), "A", clicker.toggle_asking),
                (_("My answers…"), "Ctrl+Shift+A", window.exports.review_work),
            ],
            _("&View"): [
                self._changing(_("Theme"), self._themes),
                self._changing(_("Language"), self._languages),
                self._changing(_("Motion"), self._motion),
                (_("Larger text"), "Ctrl++; Ctrl+=", partial(window.change_text_size, 1)),
                (_("Smaller text"), "Ctrl+-", partial(window.change_text_size, -1)),
                None,
                *self.classroom.actions(),
                (_("Stop presenting"), "Esc", self._escape),
            ],
            _("&Help"): [
                (_("This panel, and the keys"), "F1", self._help),
                (_("About nnviz"), "", partial(show_about, window)),
            ],
        }

    def _escape(self) -> None:
        """Leaves one thing at a time: a blank screen, the pen, a card, an enlargement, presenting."""
        presenter = self._window.presenter
        if presenter.curtain.isVisible():
            presenter.blank()
        elif self._window.welcome_page:
            self._window.welcome(False)
        elif not self._window.page.stage.back_out():
            presenter.stop()

    def _help(self) -> None:
        window = self._window
        help_dialog(
            window, _(window.store.heading.panel.title), _(window.page.view.help), window.actions()
        ).run()

    def _displays(self, menu: QMenu) -> None:
        presenter = self._window.presenter
        labels = {
            s.name(): f"{s.name()} ({s.size().width()} × {s.size().height()})" for s in presenter.screens()
        }
        self._one_of(menu, labels, presenter.projector().name(), presenter.choose)

    def _motion(self, menu: QMenu) -> None:
        present = str(self._window.player.animated)
        labels = {"True": _("Animate steps"), "False": _("No animation")}
        self._one_of(menu, labels, present, lambda chosen: self._window.set_motion(chosen == "True"))

    def _fill(self, menu: QMenu, entries: list[Entry]) -> list[QAction]:
        actions = []
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QAction):
                menu.addAction(entry)
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            else:
                text, keys, act = entry
                actions.append(action := menu.addAction(text.replace("&", "&&")))
                action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
                action.triggered.connect(lambda _checked=False, act=act: self._window.act(act))
        return actions

    def _changing(self, title: str, fill: Callable[[QMenu], object]) -> QMenu:
        """A menu that is filled anew each time it opens."""
        fill(menu := QMenu(title, self))  # macOS hides an empty menu, which then never opens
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
        self._one_of(
            menu, {id: _(panel.title) for id, panel in PANELS.items()}, store.panel, self._window.switch
        )

    def _themes(self, menu: QMenu) -> None:
        labels = {name: _(theme.label) for name, theme in THEMES.items()}
        self._one_of(menu, labels, self._window.theme, self._window.set_theme)

    def _languages(self, menu: QMenu) -> None:
        self._one_of(menu, i18n.LANGUAGES, i18n.language(), self._window.set_language)

    def _exports(self, menu: QMenu) -> None:
        exports, formats = self._window.exports, export.formats(self._window.store.scene)
        del formats[".nnviz"]  # Save writes the whole lesson
        if not self._window.store.scene.end:
            del formats[".gif"]
        self._fill(
            menu,
            [
                *((_(text) + "…", "", partial(exports.panel, suffix)) for suffix, text in formats.items()),
                (_("Copy the picture"), "", exports.copy_picture),
                None,
                (_("Lesson for students, without your notes") + "…", "", exports.lesson),
                (_("Slides (PDF)") + "…", "", exports.slides),
                (_("Worksheets (PDF)") + "…", "", exports.worksheets),
                (_("My answers…"), "", exports.review_work),
            ],
        )

    def _recent(self, menu: QMenu) -> None:
        paths = self._window.preferences.recent
        self._fill(menu, [(path.name, "", partial(self._window.files.open, [path])) for path in paths])
        if not paths:
            menu.addAction(_("Nothing yet")).setEnabled(False)
