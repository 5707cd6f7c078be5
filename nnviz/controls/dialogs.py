"""The frame that every dialog shares, and the questions that the window asks."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from nnviz.controls.fields import label, named
from nnviz.controls.layouts import vbox
from nnviz.formats.errors import InputError
from nnviz.i18n import _

Reply = QMessageBox.StandardButton


class Dialog(QDialog):
    """Some widgets, a line that says what they amount to or what is wrong, and OK and Cancel."""

    def __init__(self, parent: QWidget | None, title: str, *widgets: QWidget) -> None:
        super().__init__(parent or QApplication.activeWindow())
        self.setWindowTitle(title)
        self.verdict, self.valid = label(name="note"), True
        choice = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(choice.Ok | choice.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(lambda: self.done(0))
        QShortcut(QKeySequence("Ctrl+Return"), self, self._press_ok)
        vbox(self, *widgets, self.verdict, self.buttons, margins=(18, 16, 18, 16), spacing=10)

    def check(self, describe: Callable[[], str]) -> None:
        """Shows what `describe` says. If it raises `InputError`, shows that and disables OK."""
        try:
            text, self.valid = describe(), True
        except InputError as error:
            text, self.valid = f"⚠ {error}", False
        self.verdict.setText(text)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(self.valid)

    def only_close(self) -> None:
        """For a dialog with nothing to decide."""
        self.verdict.hide()
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)

    def _press_ok(self) -> None:
        if ok := self.buttons.button(QDialogButtonBox.StandardButton.Ok):
            ok.click()

    def reject(self) -> None:
        """Esc, or closing it. Unlike Cancel, these are pressed by habit, so they spare what was typed."""
        typed = any(box.document().isUndoAvailable() for box in self.findChildren(QPlainTextEdit))
        if not typed or confirm(self, _("Discard what you typed?"), _("Discard"), _("Go on editing")):
            super().reject()

    def run(self) -> bool:
        if self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.resize(self.size().boundedTo(self.screen().availableSize() * 0.92))
        accepted = bool(self.exec())
        self.deleteLater()
        return accepted


def ask(parent: QWidget, question: str, replies: dict[Reply, str]) -> Reply:
    """Each reply has a button that says what it does. Enter gives the first."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "nnviz", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)  # it may quote a file's name
    for reply, text in replies.items():
        box.addButton(reply).setText(text)
    box.setDefaultButton(next(iter(replies)))
    answer = Reply(box.exec())
    box.deleteLater()
    return answer


def confirm(parent: QWidget, question: str, yes: str, no: str) -> bool:
    """For what cannot be undone, so Enter says no."""
    return ask(parent, question, {Reply.No: no, Reply.Yes: yes}) == Reply.Yes


def ask_for_text(title: str, prompt: str, text: str, describe: Callable[[str], str]) -> str | None:
    """Several lines of text, checked by `describe` as they are typed."""
    box = named(QPlainTextEdit(text, tabChangesFocus=True), prompt)
    dialog = Dialog(None, title, label(prompt), box)
    box.textChanged.connect(lambda: dialog.check(lambda: describe(box.toPlainText())))
    box.textChanged.emit()
    box.selectAll()
    dialog.resize(dialog.sizeHint() * 1.4)
    return box.toPlainText() if dialog.run() else None
