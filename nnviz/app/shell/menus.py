"""The menu bar, as a table of actions."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from nnviz import i18n
from nnviz.app.export import formats as export
from nnviz.app.glossary.glossary import Glossary
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.presenting.presenter import Presenter
from nnviz.app.presenting.slides import Slides
from nnviz.app.shell.about import show_about
from nnviz.app.shell.exports import Exports
from nnviz.app.shell.files import Files
from nnviz.app.shell.help import help_dialog
from nnviz.app.shell.page import Page
from nnviz.app.workspace import Workspace
from nnviz.drawing.theme import THEMES
from nnviz.i18n import _
from nnviz.panels.registry import PANELS

T = TypeVar("T")
Command = tuple[str, str, Callable[[], object]]  # its text, its keys, and what it does
Entry = Command | QAction | QMenu | None  # None is a rule


class Menus(QMenuBar):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        files: Files,
        exports: Exports,
        slides: Slides,
        presenter: Presenter,
        clicker: Clicker,
        glossary: Glossary,
        page: Callable[[], Page],
    ) -> None:
        super().__init__(window)
        self._workspace, self._store, self._look = workspace, workspace.store, workspace.look
        self._files, self._exports, self._presenter, self._page = files, exports, presenter, page
        store = workspace.store
        self.export = self._changing(_("Export"), self._formats)
        self.panels = self._changing(_("&Panel"), self._panels)
        editing: list[Entry] = [
            (_("Add slide"), "Ctrl+M", slides.add),
            (_("Add a text slide"), "Ctrl+Shift+M", slides.add_text),
            (_("Update slide"), "Ctrl+U", slides.update),
            (_("Edit the title, caption and notes…"), "F2", slides.edit),
            None,
            (_("Duplicate"), "Ctrl+D", slides.duplicate),
            (_("Copy slides"), "Ctrl+C", slides.copy),
            (_("Move up"), "Alt+Up", partial(slides.move, -1)),
            (_("Move down"), "Alt+Down", partial(slides.move, 1)),
            (_("Delete"), "", slides.delete),
            None,
        ]
        self.slides = self._menu(
            _("&Slides"),
            *self._unless_studying(*editing),
            (
                _("Author’s tools") if store.studied else _("Study"),
                "F4",
                lambda: workspace.study(not store.studied),
            ),
            (_("Present"), "F5", presenter.start),
            (_("Present from here"), "Shift+F5", partial(presenter.start, here=True)),
            self._changing(_("Present on"), self._displays),
        )
        self.classroom = self._menu(
            "",
            (_("Enlarge one picture"), "Z", lambda: page().stage.enlarge_next()),
            (_("Pen"), "P", lambda: page().stage.toggle_pen()),
            (_("Erase the pen’s marks"), "E", lambda: page().stage.erase_ink()),
            (_("Show or hide the controls"), "C", lambda: page().toggle_controls()),
            (_("Blank the screen"), "B; .", presenter.blank),
        )
        self.classroom.actions()[-1].setEnabled(presenter.active)
        self.all = QMenu(self)  # in place of the bar, while studying
        for menu in (self._assignment_bar if store.homework.assigned else self._bar)(clicker, glossary):
            self.addMenu(menu)
            if menu is not self.panels:
                self.all.addMenu(menu)
            window.addActions(menu.actions())  # so that the keys work while the bar is hidden
        self._fill(self.classroom, [None, (_("Stop presenting"), "", presenter.stop)])

    def _bar(self, clicker: Clicker, glossary: Glossary) -> list[QMenu]:
        files, presenter, store, player = self._files, self._presenter, self._store, self._workspace.player
        clicking = presenter.active or self._look.studying
        return [
            self._menu(
                _("&File"),
                (_("New"), "Ctrl+N", files.new),
                (_("New window"), "Ctrl+Shift+N", files.new_window),
                (_("Open…"), "Ctrl+O", files.ask_to_open),
                (_("Open a model…"), "", files.get_model),
                self._changing(_("Open recent"), self._recent),
                (_("The course…"), "Ctrl+L", self._workspace.welcome),
                *[(_("Start over…"), "", partial(files.start_over, store.course))] * bool(store.course),
                None,
                (_("Save"), "Ctrl+S", files.save),
                (_("Save as…"), "Ctrl+Shift+S", partial(files.save, renaming=True)),
                self.export,
                *self._unless_studying((_("Mark an assignment…"), "", self._exports.mark)),
                None,
                (_("Quit"), "Ctrl+Q", self.window().close),
            ),
            self._menu(
                _("&Edit"),
                (_("Undo"), "Ctrl+Z", store.undo),
                (_("Redo"), "Ctrl+Shift+Z; Ctrl+Y", store.redo),
                None,
                (_("Copy the picture"), "Ctrl+Shift+C", self._exports.copy_picture),
                *self._unless_studying((_("Paste"), "Ctrl+V", files.paste)),
            ),
            self.panels,
            self.slides,
            self._menu(
                _("P&lay"),
                (_("Play or pause"), "Space", player.toggle),
                (_("Step"), "Right", clicker.forward if clicking else partial(clicker.step, 1)),
                (_("Back"), "Left", clicker.back if clicking else partial(clicker.step, -1)),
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
                *self._unless_studying((_("Ask the class"), "A", clicker.toggle_asking)),
                *[(_("Why?"), "W", self._workspace.explain)] * self._look.studying,
                (_("My answers…"), "Ctrl+Shift+A", self._exports.review_work),
            ),
            self._menu(
                _("&View"),
                self._changing(_("Theme"), self._themes),
                self._changing(_("Language"), self._languages),
                self._changing(_("Motion"), self._motion),
                (_("Larger text"), "Ctrl++; Ctrl+=", partial(self._look.change_text_size, 1)),
                (_("Smaller text"), "Ctrl+-", partial(self._look.change_text_size, -1)),
                None,
                *self.classroom.actions(),
                (_("Stop presenting"), "Esc", self._escape),
            ),
            self._menu(
                _("&Help"),
                (_("This panel, and the keys"), "F1", self._help),
                (_("Glossary"), "Ctrl+G", glossary.show_all),
                (_("About nnviz"), "", partial(show_about, self.window())),
            ),
        ]

    def _assignment_bar(self, clicker: Clicker, glossary: Glossary) -> list[QMenu]:
        """All that a student may do in an assignment. It shares no menu with the others, which may grow."""
        files = self._files
        return [
            self._menu(
                _("&File"),
                (_("Open…"), "Ctrl+O", files.ask_to_open),
                (_("Save"), "Ctrl+S", files.save),
                (_("Save as…"), "Ctrl+Shift+S", partial(files.save, renaming=True)),
                None,
                (_("Close the assignment"), "Ctrl+N", files.new),
                (_("Quit"), "Ctrl+Q", self.window().close),
            ),
            self._menu(
                _("P&lay"),
                (_("Next step or slide"), "PgDown; Right", clicker.forward),
                (_("Previous step or slide"), "PgUp; Left", clicker.back),
                (_("My answers"), "Ctrl+Shift+A", clicker.sum_up),
                (_("Play or pause a challenge"), "Space", self._play_challenge),
            ),
            self._menu(
                _("&View"),
                self._changing(_("Theme"), self._themes),
                self._changing(_("Language"), self._languages),
                (_("Larger text"), "Ctrl++; Ctrl+=", partial(self._look.change_text_size, 1)),
                (_("Smaller text"), "Ctrl+-", partial(self._look.change_text_size, -1)),
                (_("Show all the pictures"), "Esc", self._escape),
            ),
            self._menu(
                _("&Help"),
                (_("This panel, and the keys"), "F1", self._help),
                (_("Glossary"), "Ctrl+G", glossary.show_all),
                (_("About nnviz"), "", partial(show_about, self.window())),
            ),
        ]

    def _play_challenge(self) -> None:
        if self._store.heading.challenge and self._page().isVisible():
            self._workspace.player.toggle()

    def _unless_studying(self, *entries: Entry) -> tuple[Entry, ...]:
        return () if self._look.studying else entries

    def _escape(self) -> None:
        """Leaves one thing at a time: a blank screen, the pen, a card, an enlargement, presenting."""
        presenter = self._presenter
        if presenter.curtain.isVisible():
            presenter.blank()
        elif self._workspace.welcoming:
            self._workspace.welcome(False)
        elif not self._page().stage.back_out():
            presenter.stop()

    def _help(self) -> None:
        title, window = _(self._store.heading.panel.title), self.window()
        lesson = not self._store.homework.assigned
        help_dialog(window, title, _(self._page().view.help), window.actions(), lesson).run()

    def _displays(self, menu: QMenu) -> None:
        sizes = {screen.name(): screen.size() for screen in QGuiApplication.screens()}
        labels = {name: f"{name} ({size.width()} × {size.height()})" for name, size in sizes.items()}
        self._one_of(menu, labels, self._presenter.projector().name(), self._presenter.choose)

    def _motion(self, menu: QMenu) -> None:
        labels = {True: _("Animate steps"), False: _("No animation")}
        self._one_of(menu, labels, self._workspace.player.animated, self._workspace.set_motion)

    def _fill(self, menu: QMenu, entries: Iterable[Entry]) -> list[QAction]:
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
                action.triggered.connect(lambda _checked=False, act=act: self._workspace.act(act))
        return actions

    def _menu(self, title: str, *entries: Entry) -> QMenu:
        self._fill(menu := QMenu(title, self), entries)
        return menu

    def _changing(self, title: str, fill: Callable[[QMenu], object]) -> QMenu:
        """A menu that is filled anew each time it opens."""
        fill(menu := QMenu(title, self))  # macOS hides an empty menu, which then never opens
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        return menu

    def _one_of(
        self, menu: QMenu, labels: Mapping[T, str], present: T, choose: Callable[[T], object]
    ) -> None:
        actions = self._fill(menu, [(text, "", partial(choose, value)) for value, text in labels.items()])
        for action, value in zip(actions, labels, strict=True):
            action.setCheckable(value == present)
            action.setChecked(value == present)

    def _panels(self, menu: QMenu) -> None:
        labels = {id: _(panel.title) for id, panel in PANELS.items()}
        self._one_of(menu, labels, self._store.panel, self._workspace.switch)

    def _themes(self, menu: QMenu) -> None:
        labels = {name: _(theme.label) for name, theme in THEMES.items()}
        self._one_of(menu, labels, self._look.theme_name, self._look.set_theme)

    def _languages(self, menu: QMenu) -> None:
        self._one_of(menu, i18n.LANGUAGES, i18n.language(), self._workspace.set_language)

    def _formats(self, menu: QMenu) -> None:
        exports, formats = self._exports, export.formats(self._store.scene)
        del formats[".nnviz"]  # Save writes the whole lesson
        if not self._store.scene.end:
            del formats[".gif"]
        self._fill(
            menu,
            [
                *((_(text) + "…", "", partial(exports.panel, suffix)) for suffix, text in formats.items()),
                (_("Copy the picture"), "", exports.copy_picture),
                None,
                (_("Lesson for students, without your notes") + "…", "", exports.lesson),
                (_("Assignment") + "…", "", partial(exports.assignment, self._files.save)),
                (_("Slides (PDF)") + "…", "", exports.slides),
                (_("Slides, a page for each step (PDF)") + "…", "", partial(exports.slides, steps=True)),
                (_("Worksheets (PDF)") + "…", "", exports.worksheets),
                (_("Quiz for Moodle (XML)") + "…", "", exports.quiz),
                (_("My answers…"), "", exports.review_work),
            ],
        )

    def _recent(self, menu: QMenu) -> None:
        paths = self._workspace.preferences.recent
        self._fill(menu, [(path.name, "", partial(self._files.open, [path])) for path in paths])
        if not paths:
            menu.addAction(_("Nothing yet")).setEnabled(False)
