"""The File menu's work: new, open, save and export, with their questions to the user."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from nnviz.app import export, figures, lesson_file, sources
from nnviz.app.lesson import Lesson
from nnviz.app.saving import write_file
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.scenes.registry import PANELS, READERS
from nnviz.widgets.theme import THEMES

if TYPE_CHECKING:
    from nnviz.app.window import Window


class Files:
    def __init__(self, window: "Window") -> None:
        self.window, self.store = window, window.store

    def new(self) -> None:
        if self.may_discard():
            self.store.load(Lesson(current=self.store.panel), None)

    def ask_to_open(self) -> None:
        readers = [PANELS[panel].scene.opens for panel in READERS if panel in PANELS]
        suffixes = [".nnviz", *(suffix for opens in readers for suffix in opens)]
        self.open(self._ask_for_files(_("Lessons, tables and texts"), suffixes))

    def ask_for_data(self) -> None:
        if paths := self._ask_for_files(_("Data files"), self.store.scene.opens):
            with self.window.guarded():
                self._open_data(paths)

    def open(self, paths: Sequence[Path]) -> None:
        """A lesson, or data for the panel that can read it."""
        with self.window.guarded():
            if paths and sources.is_lesson(paths[0]):
                self._open_lesson(paths[0])
            elif paths:
                self.store.switch(sources.panel_for(paths[0], self.store.panel))
                self._open_data(paths)

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        with self.window.guarded():
            if paths := [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]:
                self.open(paths)
            elif content.text().strip() and not self.window.page.view.paste(content.text()):
                if not self.store.scene.opens:
                    raise InputError(_("This panel takes no pasted data."))
                self._offer(self.store.scene.parse(content.text()))

    def save(self, ask: bool = False) -> bool:
        path = self.store.path
        if ask or path is None:
            path = self._ask_for_name(path.stem if path else _("lesson"), ".nnviz", _("Lesson (nnviz)"))
        if path:
            with self.window.guarded():
                write_file(path, lesson_file.encode(self.store.lesson()))
                self.store.path, self.store.unsaved = path, False
                self.window.preferences.remember(path)
                self.window.refresh()
                return True
        return False

    def export(self, suffix: str) -> None:
        store = self.store
        self.window.player.pause()
        if path := self._ask_for_name(store.panel, suffix, _(export.formats(store.scene)[suffix])):
            self.window.player.finish()
            with self.window.guarded():
                write_file(path, export.exported(store.scene, store.lesson(), suffix, self.window.theme))

    def copy_picture(self) -> None:
        picture = figures.image(self.store.scene.frame(), THEMES[self.window.theme], QSize(*export.SIZE))
        QApplication.clipboard().setImage(picture)

    def may_discard(self) -> bool:
        """Offers to save what is unsaved, and says whether it is all right to go on."""
        if not self.store.unsaved:
            return True
        self.window.player.pause()
        choice = QMessageBox.StandardButton
        question = _("Save your work before going on?")
        answer = QMessageBox.question(
            self.window, "nnviz", question, choice.Save | choice.Discard | choice.Cancel, choice.Save
        )
        return answer == choice.Discard or (answer == choice.Save and self.save())

    def _open_lesson(self, path: Path) -> None:
        if self.may_discard():
            lesson, _files = sources.open_source(str(path), None)
            self.store.load(lesson, path if path.suffix.lower() == ".nnviz" else None)
            self.window.preferences.remember(path)

    def _open_data(self, paths: Sequence[Path]) -> None:
        from nnviz.app.worker import read_files  # multiprocessing is slow to import

        self.window.player.pause()
        if (data := read_files(self.window, self.store.scene.read, paths)) is not None:
            self._offer(data)

    def _offer(self, data: Any) -> None:
        proposed = self.store.scene.opened(data)
        if (chosen := self.window.page.view.choose(self.window, data, proposed)) is not None:
            self.store.edit(chosen, data)

    def _ask_for_files(self, label: str, suffixes: Sequence[str]) -> list[Path]:
        patterns = " ".join(f"*{suffix}" for suffix in dict.fromkeys(suffixes))
        kinds = f"{label} ({patterns});;{_('All files')} (*)"
        names, _kind = QFileDialog.getOpenFileNames(self.window, _("Open"), self._folder(), kinds)
        if names:
            self.window.preferences.set("folder", str(Path(names[0]).parent))
        return [Path(name) for name in names]

    def _ask_for_name(self, stem: str, suffix: str, label: str) -> Path | None:
        proposal = str(Path(self._folder()) / f"{stem}{suffix}")
        name, _kind = QFileDialog.getSaveFileName(
            self.window, _("Save"), proposal, f"{label.split(' (')[0]} (*{suffix})"
        )
        if not name:
            return None
        path = Path(name if name.lower().endswith(suffix) else name + suffix)
        self.window.preferences.set("folder", str(path.parent))
        if str(path) != name and path.exists():  # the dialog asked about another name, not this one
            question = _("A file with this name and “{suffix}” exists. Replace it?").format(suffix=suffix)
            if QMessageBox.question(self.window, "nnviz", question) != QMessageBox.StandardButton.Yes:
                return None
        return path

    def _folder(self) -> str:
        return str(self.window.preferences.get("folder", str(Path.home())))
