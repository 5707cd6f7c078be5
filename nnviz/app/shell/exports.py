"""The Export menu's work: asks where, shows progress, and writes the file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtWidgets import QApplication, QWidget

from nnviz.app.document import lesson_file
from nnviz.app.document.jobs import Job
from nnviz.app.document.saving import writing
from nnviz.app.export import figures
from nnviz.app.export import formats as export
from nnviz.app.export.slides import slides_pdf
from nnviz.app.export.variants import MOST_VARIANTS, variant
from nnviz.app.export.work import work_pdf
from nnviz.app.export.worksheets import worksheet_pdf
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.shell.file_chooser import FileChooser
from nnviz.app.shell.progress import run_job
from nnviz.app.shell.work_dialog import WorkDialog
from nnviz.app.workspace import Workspace
from nnviz.controls.dialogs import ask_for_count
from nnviz.formats.errors import InputError
from nnviz.i18n import _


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

    def _stem(self) -> str:
        return self._store.name or _("lesson")

    def slides(self) -> None:
        if not self._store.slides:
            raise InputError(_("Add a slide first."))
        job = partial(slides_pdf, self._store.slides, self._look.theme, QSizeF(*export.SIZE))
        self._write(self._stem(), ".pdf", _("Slides (PDF)"), job)

    def worksheets(self) -> None:
        slide = self._store.capture()
        variant(slide, 1)  # which says so now, if this makes no worksheet
        prompt = _("How many students? Each gets different numbers.")
        count = ask_for_count(self._parent, _("Worksheets (PDF)"), prompt, 30, MOST_VARIANTS)
        job = partial(worksheet_pdf, slide, count)
        if count and self._write(_("worksheets"), ".pdf", _("Worksheets (PDF)"), partial(job, key=False)):
            self._write(_("answer key"), ".pdf", _("Answer key (PDF)"), partial(job, key=True))

    def review_work(self) -> None:
        store = self._store
        dialog = WorkDialog(self._parent, store.student, store.answers, store.capture())
        dialog.run()
        store.hand_in(dialog.student.text().strip(), dialog.answers())
        if dialog.wants_pdf:
            stem = " - ".join(filter(None, (store.name, _("answers"), store.student)))
            self._write(stem, ".pdf", _("My answers"), partial(work_pdf, store.student, store.answers))

    def _write(self, stem: str, suffix: str, label: str, job: Callable[[], Job]) -> bool:
        player, written = self._workspace.player, None
        position = self._store.destination
        player.halt()
        with self._workspace.guarded():
            if path := self._chooser.new(stem, suffix, label):
                if self._store.path and path.resolve() == self._store.path.resolve():
                    message = _("{name} is the open lesson. Choose another name.")
                    raise InputError(message.format(name=path.name))
                text = _("Writing {name}…").format(name=path.name)
                written = run_job(self._parent, text, writing(path, job()))
                if written:
                    self._workspace.message.tell(_("Saved {name}.").format(name=path.name))
        player.arrive(position)
        return bool(written)
