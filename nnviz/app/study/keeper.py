"""Keeps a window's way through the course as it goes, so that there is never anything to save."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from nnviz.app.document.lesson import Lesson
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.study.record import Place, Record
from nnviz.app.workspace import Workspace
from nnviz.formats.errors import InputError
from nnviz.i18n import _

_PATIENCE = 400  # milliseconds after a move, at which the place is written. An answer is written at once


class Keeper(QObject):
    """With `lasting` off it reads and writes nothing, as an export must."""

    _workspace: Workspace
    _clicker: Clicker

    def __init__(self, parent: QObject, lasting: bool) -> None:
        super().__init__(parent)
        self._lasting = lasting
        self._record: Record | None = None  # of the open lesson
        self._place = Place()  # as this window last read or wrote it
        self._opening = False  # the window is still partly at the lesson before
        self._timer = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._timer.timeout.connect(self._keep)

    def watch(self, workspace: Workspace, clicker: Clicker) -> None:
        self._workspace, self._clicker = workspace, clicker
        workspace.store.rearranged.connect(self._keep_answers)
        for signal in (workspace.player.moved, workspace.store.rearranged, clicker.changed):
            signal.connect(self._keep_soon)

    def record(self, number: str) -> Record | None:
        """Of a lesson of the course, with all that this window has done."""
        self.flush()
        return Record(number) if self._lasting else None

    def resumed(self, lesson: Lesson) -> Lesson:
        """For each lesson that is about to be opened. One of the course gets its answers and its place."""
        self.flush()
        self._record = record = self.record(lesson.course) if lesson.course else None
        self._place, self._opening = Place(), True
        if record is None:
            return lesson
        place = record.place()
        lesson = replace(lesson, student=place.student, answers=record.exchange(lesson.slides, ()))
        if lesson.experiment or not lesson.resumes or (index := place.index) is None:
            return lesson
        self._place, slide = place, lesson.slides[index]
        if place.position is None:
            return replace(lesson, slide=index)
        stepped = replace(slide, state=replace(slide.state, position=place.position))
        return replace(lesson, slide=index, experiment=stepped)

    def arrive(self) -> None:
        """After the lesson that `resumed` gave was opened."""
        self._opening = False
        if self._place.at_summary:
            self._clicker.sum_up()

    def erase(self, number: str) -> None:
        if record := self.record(number):
            with suppress(OSError):  # what is left shows on the lesson's card
                record.erase()

    def flush(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._keep()

    def _keep_soon(self) -> None:
        if self._record and not (self._timer.isActive() or self._workspace.look.presenting):
            self._timer.start()
        if self._clicker.at_summary and not self._opening:  # it is finished, however soon it is left
            self.flush()

    def _keep(self) -> None:
        store, record = self._workspace.store, self._record
        if not (record and store.course) or store.index is None or self._workspace.look.presenting:
            return
        scene, saved = store.scene, store.slides[store.index].state
        only_stepped = scene.run_type is None and scene.pacing.scrubs and scene.settings == saved.settings
        position = int(store.destination) if only_stepped and store.destination > saved.position else None
        slide, at_summary = record.fingerprints[store.index], self._clicker.at_summary
        place = Place(slide, position, at_summary, store.student, store.index)
        if place != self._place:
            self._place = place
            self._keep_answers()
            with self._writing():
                record.keep_place(place)

    def _keep_answers(self) -> None:
        store = self._workspace.store
        if self._record and store.course:
            with self._writing():
                store.hand_in(store.student, self._record.exchange(store.slides, store.answers))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """If the folder cannot be written, the lesson becomes one to save, like any other."""
        try:
            yield
        except (InputError, OSError):
            self._record = None
            self._workspace.store.mark_not_kept()
            message = _("Your progress cannot be written to this computer. Save the lesson to keep it.")
            self._workspace.message.complain(message)
