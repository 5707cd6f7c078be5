"""Marking in the window: takes the students' files, shows the results, and saves them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nnviz.app.dialogs.file_chooser import FileChooser, may_replace
from nnviz.app.dialogs.progress import run_job, run_writing
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Slide
from nnviz.app.homework.assignment import require_teachers
from nnviz.app.homework.submission import work_in
from nnviz.app.jobs.saving import taken, writing
from nnviz.app.jobs.work import Work
from nnviz.app.marking import feedback, picture
from nnviz.app.marking.dialog import Choices, ResultsDialog
from nnviz.app.marking.inbox import holds_lessons
from nnviz.app.marking.register import Register, marking
from nnviz.app.marking.table import TABLES
from nnviz.app.marking.tally import Row, Tally, tallying
from nnviz.app.workspace import Workspace
from nnviz.controls.dialogs import Reply, ask
from nnviz.formats.errors import InputError
from nnviz.i18n import _

Example = Callable[[QWidget, Workspace, Slide], QWidget]  # makes a window that shows one slide


class Marking:
    def __init__(self, window: QWidget, workspace: Workspace, example: Example) -> None:
        self._example = example
        self._window, self._workspace, self._store = window, workspace, workspace.store

    def ask_for_files(self) -> None:
        self._require_lesson()
        chooser = FileChooser(self._window, self._workspace.preferences)
        if paths := chooser.existing(_("Students’ files, or Moodle’s zip"), (".nnviz", ".zip")):
            self.mark(paths)

    def takes(self, paths: Sequence[Path]) -> bool:
        """Marks what was dropped, if it is students' work. One student's file may be meant for opening."""
        if holds_lessons(paths):
            self.mark(paths)
            return True
        if len(paths) != 1 or not self._answers_this_lesson(paths[0]):
            return False
        replies = {Reply.Yes: _("Mark it"), Reply.Open: _("Open"), Reply.Cancel: _("Cancel")}
        reply = ask(self._window, _("This is a student’s work on the open lesson."), replies)
        if reply == Reply.Yes:
            self.mark(paths)
        return reply != Reply.Open

    def mark(self, paths: Sequence[Path]) -> None:
        self._require_lesson()
        self._workspace.player.pause()
        if results := run_job(self._window, _("Marking…"), self._marking(paths)):
            _Results(self._window, self._workspace, self._example, *results).dialog.run()

    def _require_lesson(self) -> None:
        if not self._store.slides:
            raise InputError(_("To mark, first open the lesson that the assignment was made from."))
        require_teachers(self._store.lesson())

    def _answers_this_lesson(self, path: Path) -> bool:
        store = self._store
        if not store.slides or store.studied or path.suffix.lower() != ".nnviz":
            return False
        with suppress(InputError):
            text = _("Reading {name}…").format(name=path.name)
            file = run_job(self._window, text, lesson_file.reading(path))
            return bool(file and file.answers and work_in(file, require_teachers(store.lesson())))
        return False

    def _marking(self, paths: Sequence[Path]) -> Work[tuple[Register, Tally]]:
        store = self._store
        register = yield from marking(store.lesson(), paths, spared=[store.path] if store.path else [])
        return register, (yield from tallying(register))


class _Results:
    """What the results' dialog can do."""

    def __init__(
        self, window: QWidget, workspace: Workspace, example: Example, register: Register, tally: Tally
    ) -> None:
        self._workspace, self._example, self._register, self._tally = workspace, example, register, tally
        menus: dict[str, Choices] = {
            _("Save the marks"): {
                _("For Moodle’s gradebook (CSV)"): lambda: self._table(".csv"),
                _("For Excel (XLSX)"): lambda: self._table(".xlsx"),
            },
            _("Save the feedback"): {
                _("For Moodle (ZIP)"): self._zip,
                _("A folder, with a PDF for each student"): self._folder,
            },
            _("Save the picture"): {
                _("All its pages (PDF)"): lambda: self._picture(".pdf"),
                _("Its first page (PNG)"): lambda: self._picture(".png"),
            },
        }
        self.dialog = ResultsDialog(window, register, tally, workspace.look.theme, menus, self._go_over)
        self._chooser = FileChooser(self.dialog, workspace.preferences)

    def _go_over(self, row: Row) -> None:
        example = self._example(self.dialog, self._workspace, row.slide())
        example.setGeometry(self.dialog.geometry())
        example.showFullScreen() if self.dialog.isFullScreen() else example.show()

    def _table(self, suffix: str) -> str:
        return self._save(_("Marks"), suffix, lambda path: writing(path, TABLES[suffix](self._register)))

    def _zip(self) -> str:
        return self._save(_("Feedback"), ".zip", lambda path: feedback.writing_zip(path, self._register))

    def _picture(self, suffix: str) -> str:
        job = picture.PICTURES[suffix](self._tally, self._workspace.look.theme)
        return self._save(_("The class"), suffix, lambda path: writing(path, job))

    def _folder(self) -> str:
        folder, names = self._chooser.folder(_("Feedback")), feedback.feedback_names(self._register.scripts)
        if not folder or not may_replace(self.dialog, taken(folder, names)):
            return ""
        return self._written(folder, feedback.writing_folder(folder, self._register))

    def _save(self, label: str, suffix: str, job: Callable[[Path], Work[bool]]) -> str:
        path = self._chooser.new(f"{self._register.title[:40]} - {label}", suffix, label)
        return self._written(path, job(path)) if path else ""

    def _written(self, path: Path, job: Work[bool]) -> str:
        return _("Saved {name}.").format(name=path.name) if run_writing(self.dialog, path, job) else ""
