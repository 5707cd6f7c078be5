"""What is typed in a dialog that is still open. It is not in the lesson yet, but a crash must not lose it."""

from msgspec import Struct
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

from nnviz.app.document.lesson import Lesson
from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import label, named
from nnviz.i18n import _


class LessonDialog(Dialog):
    """A dialog that edits a part of the lesson."""

    def amended(self, lesson: Lesson) -> Lesson | None:
        """`lesson` as accepting the dialog now would leave it, or None if that changes nothing."""
        raise NotImplementedError


class Draft(Struct):
    """Text that has no place in a lesson as it stands, such as half a matrix."""

    title: str  # of its dialog
    boxes: dict[str, str]  # the text of each, by its name


def open_dialogs() -> list[Dialog]:
    return [one for one in QApplication.topLevelWidgets() if isinstance(one, Dialog) and one.isVisible()]


def with_typing(lesson: Lesson) -> tuple[Lesson, list[Draft]]:
    """The lesson with all that the open dialogs can put in it, and the rest of what they hold."""
    drafts = []
    for dialog in open_dialogs():
        if isinstance(dialog, LessonDialog) and dialog.valid:
            lesson = dialog.amended(lesson) or lesson
        elif boxes := _typed(dialog):
            drafts.append(Draft(dialog.windowTitle(), boxes))
    return lesson, drafts


def _typed(dialog: Dialog) -> dict[str, str]:
    """A dialog with no box of several lines holds a choice or a number, which is quickly made again."""
    boxes = dialog.findChildren(QPlainTextEdit)
    lines = dialog.findChildren(QLineEdit) if boxes else []
    return {
        **{line.accessibleName(): line.text() for line in lines if line.isModified()},
        **{box.accessibleName(): box.toPlainText() for box in boxes if box.document().isUndoAvailable()},
    }


def draft_dialog(parent: QWidget, draft: Draft) -> Dialog:
    """Hands a draft back. Its text counts as typed, so that Esc asks before it is dropped."""
    widgets: list[QWidget] = [label(_("You were typing this when nnviz closed. Copy what you want to keep."))]
    for name, text in draft.boxes.items():
        box = named(QPlainTextEdit(tabChangesFocus=True), name)
        box.insertPlainText(text)
        widgets += [label(name, "note"), box]
    dialog = Dialog(parent, draft.title, *widgets)
    dialog.only_close()
    dialog.resize(dialog.sizeHint().expandedTo(parent.size() / 2))
    return dialog
