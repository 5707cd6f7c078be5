"""Opening and saving: lessons, data files, the clipboard, and work recovered after a crash."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale, QMimeData, QObject, QProcess, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from nnviz import i18n
from nnviz.app import sources
from nnviz.app.dialogs.file_chooser import FileChooser
from nnviz.app.dialogs.progress import run_job, run_writing
from nnviz.app.document import lesson_file, recovery
from nnviz.app.document.drafts import draft_dialog
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.presets import course_lesson
from nnviz.app.jobs.saving import writing
from nnviz.app.jobs.work import T, Work
from nnviz.app.presenting.slides import MIME, Slides
from nnviz.app.shell.page import Page
from nnviz.app.study.keeper import Keeper
from nnviz.app.workspace import Workspace
from nnviz.controls.dialogs import Reply, ask, confirm
from nnviz.core.scene import scene_type_of
from nnviz.core.settings import Settings, edited
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.panels.registry import HOME, PANELS, READERS


class Files(QObject):
    loaded = Signal()  # another lesson is open

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        backup: recovery.Recovery,
        keeper: Keeper,
        slides: Slides,
        page: Callable[[], Page],
    ) -> None:
        super().__init__(parent)
        self._parent, self._workspace, self._store = parent, workspace, workspace.store
        self._backup, self._slides, self._page = backup, slides, page
        self.keeper = keeper
        self.chooser = FileChooser(parent, workspace.preferences)

    def new(self) -> None:
        if self.may_discard():
            self._load(Lesson(current=self._store.panel if self._store.panel in PANELS else HOME), None)

    def new_window(self) -> None:
        QProcess.startDetached(sys.executable, [] if getattr(sys, "frozen", False) else ["-m", "nnviz"])

    def ask_to_open(self) -> None:
        suffixes = [
            ".nnviz",
            *(suffix for panel in (*READERS, sources.OPENS_NETWORKS) for suffix in PANELS[panel].scene.opens),
        ]
        self.open(self.chooser.existing(_("Lessons, tables and texts"), suffixes))

    def ask_for_data(self) -> None:
        if paths := self.chooser.existing(_("Data files"), self._store.scene.opens):
            with self._workspace.guarded():
                self._open_data(paths)

    def get_model(self, name: str = "") -> None:
        from nnviz.app.shell.models import get_model  # not needed to start

        with self._workspace.guarded():
            get_model(self._parent, self._workspace, self.chooser, name)

    def open(self, paths: Sequence[Path]) -> None:
        """A lesson, a model, or data for the panel that can read it."""
        if not paths:
            return
        path = paths[0]
        with self._workspace.guarded():
            if self._store.homework.assigned and not sources.is_lesson(path):
                raise InputError(_("An assignment shows only its own tasks. Close it first."))
            if folder := sources.model_folder(path):
                from nnviz.app.shell.models import open_model

                open_model(self._parent, self._workspace, folder)
            elif not sources.is_lesson(path):
                self._open_in(sources.panel_for(paths, self._store.panel), paths)
            elif self.may_discard() and (lesson := self._read(path)):
                self._load(lesson, path.absolute() if path.suffix.lower() == ".nnviz" else None)
                self._workspace.preferences.remember(path)

    def _open_in(self, panel: str, paths: Sequence[Path]) -> None:
        if panel != self._store.panel:
            self._workspace.switch(panel)
        try:
            self._open_data(paths)
        except InputError as error:  # its contents may suit another panel
            other = panel
            with suppress(InputError):
                other = sources.panel_for(paths)
            if (
                panel in (other, sources.OPENS_NETWORKS)
                or PANELS[other].scene.data_type is self._store.scene.data_type
            ):
                raise
            question = _("{cause} Open it in “{panel}” instead?")
            question = question.format(cause=error, panel=_(PANELS[other].title))
            if ask(self._parent, question, {Reply.Yes: _("Open"), Reply.No: _("Cancel")}) == Reply.Yes:
                self._open_in(other, paths)

    def open_course(self, number: str) -> None:
        """Where the student stopped. It is an unsaved copy, so that a teacher can change it."""
        if self.may_discard():
            self._workspace.preferences.set("lesson", int(number))
            self._load(course_lesson(number), None)

    def start_over(self, number: str) -> None:
        question = _("Start lesson {number} over? Your answers in it will be erased.").format(number=number)
        if confirm(self._parent, question, _("Start over"), _("Cancel")) and self.may_discard():
            self.keeper.erase(number)
            self._load(course_lesson(number), None)

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        with self._workspace.guarded():
            if content is None:
                return
            if content.hasFormat(MIME):
                self._slides.paste(content)
            elif paths := local_files(content):
                self.open(paths)
            elif content.text().strip() and not self._page().view.paste(content.text()):
                if not self._store.scene.opens:
                    raise InputError(_("This panel takes no pasted data."))
                self._offer(self._store.scene.parse(content.text()))

    def save(self, renaming: bool = False) -> bool:
        self._workspace.saving.emit()
        path = self._store.path
        if path and not renaming and self._store.file_was_changed:
            question = _("{name} was changed by another window or program.").format(name=path.name)
            renaming = not confirm(self._parent, question, _("Replace"), _("Save as…"))
        if renaming or path is None:
            kind = _("My answers") if self._store.homework.assigned else _("Lesson (nnviz)")
            path = self.chooser.new(self._stem(), ".nnviz", kind)
        if path:
            with self._workspace.guarded():
                self._workspace.acting.emit()
                revision = self._store.revision
                job = writing(path, lesson_file.encoding(self._store.lesson()))
                if not run_writing(self._parent, path, job):
                    return False
                self._store.mark_saved(path, revision)
                if not self._store.unsaved:
                    self._backup.discard()
                self._workspace.preferences.remember(path)
                self._workspace.outdated.emit(False)
                return True
            self._backup.keep()
        return False

    def _stem(self) -> str:
        """A student's answers are named after the student."""
        store = self._store
        if not store.homework.assigned:
            return store.name or _("lesson")
        parts = store.student[:32], store.homework.enrolment, store.slides[0].words()[0]
        return " - ".join(filter(None, parts))

    def may_discard(self) -> bool:
        """Offers to save what is unsaved, and says whether it is all right to go on."""
        self._workspace.acting.emit()
        gone = self._store.path if self._store.file_is_gone else None
        if not (self._store.unsaved or gone):
            return True
        if self._workspace.player.playing:
            self._workspace.player.pause()
        replies = {Reply.Save: _("Save"), Reply.Discard: _("Discard"), Reply.Cancel: _("Cancel")}
        question = _("Save your work before going on?")
        if gone:
            question = _("{name} was deleted or moved.").format(name=gone.name) + " " + question
        answer = ask(self._parent, question, replies)
        return answer == Reply.Discard or (answer == Reply.Save and self.save())

    def offer_recovery(self) -> None:
        """The newest work that a crash left behind. Only Discard deletes it unopened."""
        copies = self._backup.copies()
        if doubtful := list(filter(recovery.in_use_elsewhere, copies)):
            QTimer.singleShot(1100 * recovery.QUIET, self._parent, lambda: self._mention(doubtful))
        self._offer_one_of(copies)

    def _mention(self, copies: list[Path]) -> None:
        """Of those that another computer seemed to be using. By now a dialog would interrupt."""
        if not self._workspace.look.presenting and (orphan := recovery.orphan_among(copies)):
            orphan.lock.unlock()
            news = _("nnviz closed on another computer before your work was saved.")
            self._workspace.message.say(news, None, (_("Recover it…"), lambda: self._offer_one_of(copies)))

    def _offer_one_of(self, copies: list[Path]) -> None:
        if not (orphan := recovery.orphan_among(copies)):
            return
        when = QLocale(i18n.language()).toString(
            QDateTime.fromSecsSinceEpoch(int(orphan.time)), QLocale.FormatType.ShortFormat
        )
        question = _("nnviz closed before your work of {when} was saved. Open it?").format(when=when)
        replies = {Reply.Open: _("Open"), Reply.Discard: _("Discard"), Reply.Cancel: _("Later")}
        answer = ask(self._parent, question, replies)
        with self._workspace.guarded():
            if answer == Reply.Open and self.may_discard() and (lesson := self._read(orphan.path)):
                self._recover(lesson, orphan)
            elif answer == Reply.Discard:
                orphan.delete()
        orphan.lock.unlock()

    def _recover(self, lesson: Lesson, orphan: recovery.Orphan) -> None:
        self._load(lesson, orphan.record.path)
        self._store.mark_recovered(orphan.record.stamp)
        self._workspace.outdated.emit(False)
        for draft in orphan.record.drafts:
            draft_dialog(self._parent, draft).run()
        self._backup.keep()
        if self._backup.path.exists():
            orphan.delete()

    def _read(self, path: Path) -> Lesson | None:
        lesson = run_job(self._parent, _("Reading {name}…").format(name=path.name), lesson_file.reading(path))
        shown = lesson.shown if lesson else None
        return lesson if shown is None or self._prepared(shown.state.settings, shown.state.data) else None

    def _prepared(self, settings: Settings, data: object) -> bool:
        """False if the user stops it."""
        return self._in_turns(scene_type_of(settings).prepare(settings, data)) is not None

    def _in_turns(self, pieces: Iterable[T]) -> list[T] | None:
        """The window answers after each piece of work that is slow. None if the user stops it."""

        def job() -> Work[list[T]]:
            done = []
            for piece in pieces:
                done.append(piece)
                yield 0
            return done

        return run_job(self._parent, _("Preparing the data…"), job())

    def _load(self, lesson: Lesson, path: Path | None) -> None:
        if lesson.homework.assigned and not (lesson.student or lesson.answers):
            path = None  # so that nobody's answers are saved over the blank assignment
        self._store.load(self.keeper.resumed(lesson), path)
        self._backup.discard()
        self.loaded.emit()
        self.keeper.arrive()

    def _open_data(self, paths: Sequence[Path]) -> None:
        from nnviz.app.dialogs.worker import read_files  # multiprocessing is slow to import

        self._workspace.player.pause()
        if (data := read_files(self._parent, self._store.scene.read, paths)) is not None:
            self._offer(data)

    def _offer(self, data: object) -> None:
        scene = self._store.scene
        changes = self._in_turns(map(scene.opened, [data]))
        chosen = self._page().view.choose(self._parent, data, changes[0]) if changes else None
        if chosen is not None and self._prepared(edited(scene.settings, chosen), data):
            self._workspace.welcome(False)
            self._workspace.study(False)  # one's own data is work to keep, not an experiment on a slide
            self._store.edit(chosen, data)


def local_files(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
