"""Opening and saving: lessons, data files, the clipboard, and work recovered after a crash."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QDateTime, QLocale, QMimeData, QProcess, QTimer
from PySide6.QtWidgets import QApplication

from nnviz import i18n
from nnviz.app.document import lesson_file, recovery, sources
from nnviz.app.document.drafts import draft_dialog
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.presets import course_lesson
from nnviz.app.document.saving import writing
from nnviz.app.document.store import stamp_of
from nnviz.app.presenting.slides import MIME
from nnviz.app.shell.file_chooser import FileChooser
from nnviz.app.shell.progress import run_job
from nnviz.controls.dialogs import Reply, ask, confirm
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.panels.registry import HOME, PANELS, READERS

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window


class Files:
    def __init__(self, window: "Window") -> None:
        self.window, self.store = window, window.store
        self.chooser = FileChooser(window, window.preferences)

    def new(self) -> None:
        if self.may_discard():
            self._load(Lesson(current=self.store.panel if self.store.panel in PANELS else HOME), None)

    def new_window(self) -> None:
        QProcess.startDetached(sys.executable, [] if getattr(sys, "frozen", False) else ["-m", "nnviz"])

    def ask_to_open(self) -> None:
        suffixes = [".nnviz", *(suffix for panel in READERS for suffix in PANELS[panel].scene.opens)]
        self.open(self.chooser.existing(_("Lessons, tables and texts"), suffixes))

    def ask_for_data(self) -> None:
        if paths := self.chooser.existing(_("Data files"), self.store.scene.opens):
            with self.window.guarded():
                self._open_data(paths)

    def open(self, paths: Sequence[Path]) -> None:
        """A lesson, or data for the panel that can read it."""
        with self.window.guarded():
            if paths and sources.is_lesson(paths[0]):
                if self.may_discard() and (lesson := self._read(paths[0])):
                    self._load(lesson, paths[0].absolute() if paths[0].suffix.lower() == ".nnviz" else None)
                    self.window.preferences.remember(paths[0])
            elif paths:
                self._open_in(sources.panel_for(paths[0], self.store.panel), paths)

    def _open_in(self, panel: str, paths: Sequence[Path]) -> None:
        if panel != self.store.panel:
            self.window.switch(panel)
        try:
            self._open_data(paths)
        except InputError as error:  # a .txt file may be a table, or a text
            other = next((id for id in READERS if paths[0].suffix.lower() in PANELS[id].scene.opens), panel)
            if other == panel or PANELS[other].scene.data_type is self.store.scene.data_type:
                raise
            question = _("{cause} Open it in “{panel}” instead?")
            question = question.format(cause=error, panel=_(PANELS[other].title))
            if ask(self.window, question, {Reply.Yes: _("Open"), Reply.No: _("Cancel")}) == Reply.Yes:
                self._open_in(other, paths)

    def open_course(self, number: str) -> None:
        """As an unsaved copy, so that a teacher can change it."""
        if self.may_discard():
            self._load(course_lesson(number), None)

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        with self.window.guarded():
            if content is None:
                return
            if content.hasFormat(MIME):
                self.window.slides.paste(content)
            elif paths := local_files(content):
                self.open(paths)
            elif content.text().strip() and not self.window.page.view.paste(content.text()):
                if not self.store.scene.opens:
                    raise InputError(_("This panel takes no pasted data."))
                self._offer(self.store.scene.parse(content.text()))

    def save(self, renaming: bool = False) -> bool:
        path = self.store.path
        if path and not renaming and stamp_of(path) not in (None, self.store.stamp):
            question = _("{name} was changed by another window or program.").format(name=path.name)
            renaming = not confirm(self.window, question, _("Replace"), _("Save as…"))
        if renaming or path is None:
            path = self.chooser.new(self.store.name or _("lesson"), ".nnviz", _("Lesson (nnviz)"))
        if path:
            with self.window.guarded():
                self.window.commit_typing()
                revision, job = self.store.revision, writing(path, lesson_file.encoding(self.store.lesson()))
                if not run_job(self.window, _("Writing {name}…").format(name=path.name), job):
                    return False
                self.store.path, self.store.stamp = path, stamp_of(path)
                if revision == self.store.revision:  # else training went on meanwhile
                    self.store.mark_saved()
                    self.window.recovery.discard()
                self.window.preferences.remember(path)
                self.window.refresh()
                return True
            self.window.recovery.keep()
        return False

    def may_discard(self) -> bool:
        """Offers to save what is unsaved, and says whether it is all right to go on."""
        self.window.commit_typing()
        gone = self.store.path if self.store.file_is_gone else None
        if not (self.store.unsaved or gone):
            return True
        if self.window.player.playing:
            self.window.player.pause()
        replies = {Reply.Save: _("Save"), Reply.Discard: _("Discard"), Reply.Cancel: _("Cancel")}
        question = _("Save your work before going on?")
        if gone:
            question = _("{name} was deleted or moved.").format(name=gone.name) + " " + question
        answer = ask(self.window, question, replies)
        return answer == Reply.Discard or (answer == Reply.Save and self.save())

    def offer_recovery(self) -> None:
        """The newest work that a crash left behind. Only Discard deletes it unopened."""
        copies = self.window.recovery.copies()
        if doubtful := list(filter(recovery.in_use_elsewhere, copies)):
            QTimer.singleShot(1100 * recovery.QUIET, self.window, lambda: self._mention(doubtful))
        self._offer_one_of(copies)

    def _mention(self, copies: list[Path]) -> None:
        """Of those that another computer seemed to be using. By now a dialog would interrupt."""
        if not self.window.presenter.active and (orphan := recovery.orphan_among(copies)):
            orphan.lock.unlock()
            news = _("nnviz closed on another computer before your work was saved.")
            self.window.message.say(news, None, (_("Recover it…"), lambda: self._offer_one_of(copies)))

    def _offer_one_of(self, copies: list[Path]) -> None:
        if not (orphan := recovery.orphan_among(copies)):
            return
        when = QLocale(i18n.language()).toString(
            QDateTime.fromSecsSinceEpoch(int(orphan.time)), QLocale.FormatType.ShortFormat
        )
        question = _("nnviz closed before your work of {when} was saved. Open it?").format(when=when)
        replies = {Reply.Open: _("Open"), Reply.Discard: _("Discard"), Reply.Cancel: _("Later")}
        answer = ask(self.window, question, replies)
        with self.window.guarded():
            if answer == Reply.Open and self.may_discard() and (lesson := self._read(orphan.path)):
                self._recover(lesson, orphan)
            elif answer == Reply.Discard:
                orphan.delete()
        orphan.lock.unlock()

    def _recover(self, lesson: Lesson, orphan: recovery.Orphan) -> None:
        self._load(lesson, orphan.record.path)
        self.store.stamp = orphan.record.stamp  # so that Save asks, if the file has changed since the crash
        self.store.touch(lesson=True)
        self.window.refresh()
        for draft in orphan.record.drafts:
            draft_dialog(self.window, draft).run()
        self.window.recovery.keep()
        if self.window.recovery.path.exists():
            orphan.delete()

    def _read(self, path: Path) -> Lesson | None:
        return run_job(self.window, _("Reading {name}…").format(name=path.name), lesson_file.reading(path))

    def _load(self, lesson: Lesson, path: Path | None) -> None:
        self.store.load(lesson, path)
        self.window.recovery.discard()
        self.window.rebuild()

    def _open_data(self, paths: Sequence[Path]) -> None:
        from nnviz.app.shell.worker import read_files  # multiprocessing is slow to import

        self.window.player.pause()
        if (data := read_files(self.window, self.store.scene.read, paths)) is not None:
            self._offer(data)

    def _offer(self, data: Any) -> None:
        chosen = self.window.page.view.choose(self.window, data, self.store.scene.opened(data))
        if chosen is not None:
            self.window.welcome(False)
            self.store.edit(chosen, data)


def local_files(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
