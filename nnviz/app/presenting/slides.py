"""What the teacher does to slides: add, update, edit, reorder, copy, paste and delete them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.presenting.slide_dialog import SlideDialog
from nnviz.core.scene import State
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.panels.registry import TEXT

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window

MIME = "application/x-nnviz"


class Slides:
    """Each action is on the slides that are selected in the strip, or else on the one on show."""

    def __init__(self, window: "Window") -> None:
        self.window, self.store = window, window.store

    def add(self) -> None:
        """Captures what is on show. The panel stays as it is, to be worked on further."""
        self._insert([replace(self.store.capture().copy(), notes="", until=None)])

    def add_text(self) -> None:
        with self.leaving():
            self.store.open_slide(self._insert([Slide(State(TEXT.scene.settings_type()))]))
        if title := self.window.page.controls.findChild(QPlainTextEdit):
            title.setFocus()

    def update(self) -> None:
        """The slide on show or, from a panel, the selected one."""
        self._update(self._chosen()[0] if self.store.index is None else self.store.index)

    @contextmanager
    def leaving(self) -> Iterator[None]:
        """Around a move to another slide or panel. It offers to keep an experiment that is left behind."""
        store = self.store
        self.window.commit_typing()
        left = store.capture() if store.experimented else None
        yield
        keys = [slide.key for slide in store.slides]
        if left and left.key in keys and store.heading.key is not left.key:
            index = keys.index(left.key)
            text = _("Slide {number} stays as it was, without your changes.").format(number=index + 1)
            self.window.tell(text, (_("Keep my changes"), partial(self._update, index, left)))

    def _update(self, index: int, shown: Slide | None = None) -> None:
        self.store.update_slide(index, shown)
        self.window.tell(_("Slide {number} was updated.").format(number=index + 1))

    def edit(self, index: int | None = None) -> None:
        index, slides = self._chosen()[0] if index is None else index, list(self.store.slides)
        presenter = self.window.presenter
        if presenter.active and not presenter.notes:
            raise InputError(_("Stop presenting first, or the class would see your notes."))
        dialog = SlideDialog(presenter.notes or self.window, slides[index])
        if dialog.run():
            slides[index] = dialog.edited()
            self.store.arrange(slides)

    def duplicate(self) -> None:
        self._insert([self.store.slides[index].copy() for index in self._chosen()])

    def delete(self) -> None:
        chosen = self._chosen()
        self.store.arrange([slide for index, slide in enumerate(self.store.slides) if index not in chosen])

    def move(self, direction: int) -> None:
        chosen = self._chosen()
        self.move_to(chosen, chosen[0] - 1 if direction < 0 else chosen[-1] + 2)

    def move_to(self, indices: list[int], place: int) -> None:
        """Puts these slides before the one that is now at `place`."""
        slides = self.store.slides
        others = [slide for index, slide in enumerate(slides) if index not in indices]
        at = sum(index < place for index in range(len(slides)) if index not in indices)
        if (order := (*others[:at], *(slides[index] for index in indices), *others[at:])) != slides:
            self.store.arrange(order)

    def copy(self) -> None:
        content = QMimeData()
        content.setData(
            MIME, lesson_file.encode(Lesson(tuple(self.store.slides[index] for index in self._chosen())))
        )
        QApplication.clipboard().setMimeData(content)

    def paste(self, content: QMimeData) -> None:
        lesson = lesson_file.decode(bytes(content.data(MIME).data()), _("the clipboard"))
        self._insert(list(lesson.slides))

    def _chosen(self) -> list[int]:
        if chosen := self.window.side_bar.strip.selected():
            return chosen
        if self.store.index is not None:
            return [self.store.index]
        raise InputError(_("Select a slide first."))

    def _insert(self, new: list[Slide]) -> int:
        """After the selection, or else at the end. Returns where."""
        strip, slides = self.window.side_bar.strip, self.store.slides
        at = max(strip.selected(), default=len(slides) - 1) + 1
        self.store.arrange([*slides[:at], *new, *slides[at:]])
        self.window.side_bar.show_slides()
        strip.select({slide.key for slide in new})
        return at
