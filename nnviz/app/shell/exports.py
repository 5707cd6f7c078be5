"""The Export menu's work: asks where, shows progress, and writes the file."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtWidgets import QApplication

from nnviz.app.document import lesson_file
from nnviz.app.document.jobs import Job
from nnviz.app.document.saving import writing
from nnviz.app.export import figures, handouts
from nnviz.app.export import formats as export
from nnviz.app.shell.progress import run_job
from nnviz.app.shell.work_dialog import WorkDialog
from nnviz.controls.dialogs import ask_for_count
from nnviz.drawing.theme import THEMES
from nnviz.formats.errors import InputError
from nnviz.i18n import _

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window


class Exports:
    def __init__(self, window: "Window") -> None:
        self.window, self.store = window, window.store

    def panel(self, suffix: str) -> None:
        store, position = self.store, self.window.player.destination

        def job() -> Job:
            yield from (0.0 for _slice in store.scene.seek(position))  # so that its figures are current
            return (yield from export.exporting(store.scene, store.lesson(), suffix, self.window.theme))

        self._write(store.panel, suffix, _(export.formats(store.scene)[suffix]), job)

    def copy_picture(self) -> None:
        frame = self.store.scene.frame()
        painting = figures.painting_of(frame, THEMES[self.window.theme])
        painting.asking = self.window.clicker.hiding
        QApplication.clipboard().setImage(figures.image_of(painting, frame, QSize(*export.SIZE)))

    def lesson(self) -> None:
        lesson, stem = self.store.lesson().for_students(), _("{name} for students").format(name=self._stem())
        self._write(stem, ".nnviz", _("Lesson (nnviz)"), lambda: lesson_file.encoding(lesson))

    def _stem(self) -> str:
        return self.store.name or _("lesson")

    def slides(self) -> None:
        if not self.store.slides:
            raise InputError(_("Add a slide first."))
        job = partial(handouts.slides_pdf, self.store.slides, THEMES[self.window.theme], QSizeF(*export.SIZE))
        self._write(self._stem(), ".pdf", _("Slides (PDF)"), job)

    def worksheets(self) -> None:
        slide = self.store.capture()
        handouts.variant(slide, 1)  # which says so now, if this makes no worksheet
        prompt = _("How many students? Each gets different numbers.")
        count = ask_for_count(self.window, _("Worksheets (PDF)"), prompt, 30, handouts.MOST_VARIANTS)
        job = partial(handouts.worksheet_pdf, slide, count)
        if count and self._write(_("worksheets"), ".pdf", _("Worksheets (PDF)"), partial(job, key=False)):
            self._write(_("answer key"), ".pdf", _("Answer key (PDF)"), partial(job, key=True))

    def review_work(self) -> None:
        store = self.store
        dialog = WorkDialog(self.window, store.student, store.answers, store.capture())
        dialog.run()
        store.hand_in(dialog.student.text().strip(), dialog.answers())
        if dialog.wants_pdf:
            stem = " - ".join(filter(None, (store.name, _("answers"), store.student)))
            self._write(
                stem, ".pdf", _("My answers"), partial(handouts.work_pdf, store.student, store.answers)
            )

    def _write(self, stem: str, suffix: str, label: str, job: Callable[[], Job]) -> bool:
        player, written = self.window.player, None
        position = player.destination
        player.halt()
        with self.window.guarded():
            if path := self.window.files.chooser.new(stem, suffix, label):
                if self.store.path and path.resolve() == self.store.path.resolve():
                    raise InputError(
                        _("{name} is the open lesson. Choose another name.").format(name=path.name)
                    )
                written = run_job(
                    self.window, _("Writing {name}…").format(name=path.name), writing(path, job())
                )
                if written:
                    self.window.tell(_("Saved {name}.").format(name=path.name))
        player.arrive(position)
        return bool(written)
