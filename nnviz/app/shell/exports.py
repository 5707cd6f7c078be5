"""The Export menu's work: asks where, shows progress, and writes the file."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtWidgets import QApplication, QWidget

from nnviz.app.dialogs.file_chooser import FileChooser, may_replace
from nnviz.app.dialogs.progress import run_job, run_writing
from nnviz.app.document import lesson_file
from nnviz.app.export import figures
from nnviz.app.export import formats as export
from nnviz.app.export.moodle import quiz_xml
from nnviz.app.export.slides import slides_pdf
from nnviz.app.export.variants import Worksheet
from nnviz.app.export.work import work_pdf
from nnviz.app.export.worksheet_dialog import WorksheetDialog
from nnviz.app.export.worksheets import key_csv, key_pdf, sheet_files, sheet_names, sheets_pdf
from nnviz.app.jobs.saving import taken, writing, writing_all
from nnviz.app.jobs.work import Job
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.shell.work_dialog import WorkDialog
from nnviz.app.workspace import Workspace
from nnviz.formats.errors import InputError
from nnviz.formats.files import is_same_file
from nnviz.formats.roster import ROSTER_SUFFIXES
from nnviz.i18n import _

if TYPE_CHECKING:
    from nnviz.app.marking.in_window import Marking


class Exports:
    def __init__(self, parent: QWidget, workspace: Workspace, clicker: Clicker, chooser: FileChooser) -> None:
        self._parent, self._workspace, self._clicker, self._chooser = parent, workspace, clicker, chooser
        self._store, self._look = workspace.store, workspace.look

    def panel(self, suffix: str) -> None:
        store, position = self._store, self._store.destination

        def job() -> Job:
            yield from (0.0 for _slice in store.scene.seek(position))  # so that its figures are current
            return (yield from export.exporting(store.scene, store.lesson(), suffix, self._look.theme_name))

        self._write(store.panel, suffix, _(export.formats(store.scene)[suffix]), job)

    def copy_picture(self) -> None:
        frame, asking = self._store.scene.frame(), self._clicker.hiding
        QApplication.clipboard().setImage(
            figures.image_of(frame, self._look.theme, QSize(*export.SIZE), asking=asking)
        )

    def lesson(self) -> None:
        lesson, stem = self._store.lesson().for_students(), _("{name} for students").format(name=self._stem())
        self._write(stem, ".nnviz", _("Lesson (nnviz)"), lambda: lesson_file.encoding(lesson))

    def assignment(self, save: Callable[[], bool]) -> None:
        """The lesson is saved first, with its points and rules, since nothing can be marked without it."""
        from nnviz.app.homework.assignment import assignment  # not needed to start
        from nnviz.app.homework.rules_dialog import RulesDialog

        store = self._store
        if not store.slides:
            raise InputError(_("Add a slide first."))
        self._workspace.player.pause()
        if not (dialog := RulesDialog(self._parent, lesson := store.lesson())).run():
            return
        lesson = dialog.amended(lesson) or lesson
        if lesson.slides != store.slides:
            store.arrange(lesson.slides)
        store.set_homework(lesson.homework)
        handed_out = assignment(lesson)
        if (store.path is None or store.unsaved or store.file_is_gone) and not save():
            raise InputError(
                _("Nothing was exported. The marks need your lesson, so it must be saved first.")
            )
        stem = _("{name} - assignment").format(name=self._stem()[:40])
        self._write(stem, ".nnviz", _("Assignment for students"), partial(lesson_file.encoding, handed_out))

    def mark(self) -> None:
        self._marking().ask_for_files()

    def marks(self, dropped: Sequence[Path]) -> bool:
        """Whether these are students' files, which it has then dealt with."""
        return not self._store.homework.assigned and self._marking().takes(dropped)

    def _marking(self) -> "Marking":
        from nnviz.app.marking.in_window import Marking  # not needed to start
        from nnviz.app.shell.example import ExampleWindow

        return Marking(self._parent, self._workspace, ExampleWindow)

    def _stem(self) -> str:
        return self._store.name or _("lesson")

    def slides(self, steps: bool = False) -> None:
        if not self._store.slides:
            raise InputError(_("Add a slide first."))
        job = partial(slides_pdf, self._store.slides, self._look.theme, QSizeF(*export.SIZE), steps)
        stem = _("{name}, step by step").format(name=self._stem()) if steps else self._stem()
        self._write(stem, ".pdf", _("Slides (PDF)"), job)

    def worksheets(self) -> None:
        """The sheets, and then their key."""
        title, roster = _("Worksheets (PDF)"), partial(self._chooser.existing, _("Names"), ROSTER_SUFFIXES)
        dialog = WorksheetDialog(self._parent, title, self._store.capture(), roster)
        if not dialog.run():
            return
        apart, suffix = dialog.apart.isChecked(), dialog.key_suffix
        if not (worksheet := run_job(self._parent, title, dialog.worksheet())):
            return
        sheets = partial(sheets_pdf, worksheet)
        key = partial(key_pdf if suffix == ".pdf" else key_csv, worksheet)
        if self._write_apart(worksheet) if apart else self._write(_("worksheets"), ".pdf", title, sheets):
            self._write(_("answer key"), suffix, _("Answer key"), key)

    def quiz(self) -> None:
        title = _("Quiz for Moodle (XML)")
        dialog = WorksheetDialog(self._parent, title, self._store.capture(), None)
        if dialog.run() and (worksheet := run_job(self._parent, title, dialog.worksheet())):
            self._write(worksheet.title, ".xml", title, partial(quiz_xml, worksheet))

    def _write_apart(self, worksheet: Worksheet) -> bool:
        if not (folder := self._chooser.folder(_("A folder for the worksheets"))):
            return False
        names = sheet_names([exercise.student for exercise in worksheet.exercises])
        if not may_replace(self._parent, taken(folder, names)):
            return False
        return run_writing(self._parent, folder, writing_all(folder, sheet_files(worksheet)))

    def review_work(self) -> None:
        store = self._store
        dialog = WorkDialog(self._parent, store.student, store.answers, store.capture(), store.slides)
        dialog.run()
        store.hand_in(dialog.student.text().strip(), dialog.answers())
        if dialog.wants_pdf:
            stem = " - ".join(filter(None, (store.name, _("answers"), store.student)))
            self._write(
                stem, ".pdf", _("My answers"), partial(work_pdf, store.student, store.answers, store.slides)
            )

    def _write(self, stem: str, suffix: str, label: str, job: Callable[[], Job]) -> bool:
        player, written = self._workspace.player, False
        position = self._store.destination
        player.halt()
        with self._workspace.guarded():
            if path := self._chooser.new(stem, suffix, label):
                if self._store.path and is_same_file(path, self._store.path):
                    message = _("{name} is the open lesson. Choose another name.")
                    raise InputError(message.format(name=path.name))
                if written := run_writing(self._parent, path, writing(path, job())):
                    self._workspace.message.tell(_("Saved {name}.").format(name=path.name))
        player.arrive(position)
        return written
