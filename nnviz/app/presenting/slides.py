"""What the teacher does to slides: add, update, edit, reorder, copy, paste and delete them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.presenting.slide_dialog import SlideDialog
from nnviz.app.workspace import Workspace
from nnviz.core.scene import State
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.panels.registry import TEXT

MIME = "application/x-nnviz"


class Slides(QObject):
    """Each action is on the slides that are selected in the strip, or else on the one on show."""

    inserted = Signal(object)  # the keys of the new slides
    words_added = Signal()  # an empty slide of words is on show

    def __init__(
        self, workspace: Workspace, dialog_parent: Callable[[], QWidget], selected: Callable[[], list[int]]
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._store = workspace, workspace.store
        self._dialog_parent, self._selected = dialog_parent, selected

    def add(self) -> None:
        """Captures what is on show. The panel stays as it is, to be worked on further.

        A question or a challenge stays with its own slide, since what is on show may be its outcome.
        """
        shown = self._store.capture().copy()
        self._insert([replace(shown, notes="", until=None, question=None, challenge=None)])

    def add_text(self) -> None:
        with self._workspace.leaving():
            self._store.open_slide(self._insert([Slide(State(TEXT.scene.settings_type()))]))
        self.words_added.emit()

    def update(self) -> None:
        """The slide on show or, from a panel, the selected one."""
        self._workspace.update_slide(self._chosen()[0] if self._store.index is None else self._store.index)

    def edit(self, index: int | None = None) -> None:
        index, slides = self._chosen()[0] if index is None else index, list(self._store.slides)
        if self._workspace.player.playing and not self._workspace.look.presenting:
            self._workspace.player.pause()  # the dialog reads the numbers on show
        shown = self._store.scene if index == self._store.index else None
        dialog = SlideDialog(self._dialog_parent(), slides[index], shown)
        if dialog.run():
            slides[index] = dialog.edited()
            self._store.arrange(slides)

    def duplicate(self) -> None:
        self._insert([self._store.slides[index].copy() for index in self._chosen()])

    def delete(self) -> None:
        chosen = self._chosen()
        self._store.arrange([slide for index, slide in enumerate(self._store.slides) if index not in chosen])

    def move(self, direction: int) -> None:
        chosen = self._chosen()
        self.move_to(chosen, chosen[0] - 1 if direction < 0 else chosen[-1] + 2)

    def move_to(self, indices: list[int], place: int) -> None:
        """Puts these slides before the one that is now at `place`."""
        slides = self._store.slides
        others = [slide for index, slide in enumerate(slides) if index not in indices]
        at = sum(index < place for index in range(len(slides)) if index not in indices)
        if (order := (*others[:at], *(slides[index] for index in indices), *others[at:])) != slides:
            self._store.arrange(order)

    def copy(self) -> None:
        content = QMimeData()
        content.setData(
            MIME, lesson_file.encode(Lesson(tuple(self._store.slides[index] for index in self._chosen())))
        )
        QApplication.clipboard().setMimeData(content)

    def paste(self, content: QMimeData) -> None:
        lesson = lesson_file.decode(bytes(content.data(MIME).data()), _("the clipboard"))
        self._insert(list(lesson.slides))

    def _chosen(self) -> list[int]:
        if chosen := self._selected():
            return chosen
        if self._store.index is not None:
            return [self._store.index]
        raise InputError(_("Select a slide first."))

    def _insert(self, new: list[Slide]) -> int:
        """After the selection, or else at the end. Returns where."""
        slides = self._store.slides
        at = max(self._selected(), default=len(slides) - 1) + 1
        self._store.arrange([*slides[:at], *new, *slides[at:]])
        self.inserted.emit({slide.key for slide in new})
        return at
