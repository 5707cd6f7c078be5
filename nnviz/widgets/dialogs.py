"""The frame that every dialog of a panel shares."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from nnviz.formats.errors import InputError
from nnviz.widgets.fields import label


class Dialog(QDialog):
    """Some widgets, a line that says what they amount to or what is wrong, and OK and Cancel."""

    def __init__(self, parent: QWidget | None, title: str, *widgets: QWidget) -> None:
        super().__init__(parent or QApplication.activeWindow())
        self.setWindowTitle(title)
        self.verdict = label(name="note")
        choice = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(choice.Ok | choice.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 16)
        layout.setSpacing(10)
        for widget in (*widgets, self.verdict, self.buttons):
            layout.addWidget(widget)

    def check(self, describe: Callable[[], str]) -> None:
        """Shows what `describe` says. If it raises `InputError`, shows that and disables OK."""
        try:
            text, valid = describe(), True
        except InputError as error:
            text, valid = f"⚠ {error}", False
        self.verdict.setText(text)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(valid)

    def run(self) -> bool:
        accepted = bool(self.exec())
        self.deleteLater()
        return accepted


def ask_for_text(title: str, prompt: str, text: str, describe: Callable[[str], str]) -> str | None:
    """Several lines of text, checked by `describe` as they are typed."""
    box = QPlainTextEdit(text, tabChangesFocus=True)
    box.setAccessibleName(prompt)
    dialog = Dialog(None, title, label(prompt), box)
    box.textChanged.connect(lambda: dialog.check(lambda: describe(box.toPlainText())))
    box.textChanged.emit()
    box.selectAll()
    dialog.resize(dialog.sizeHint() * 1.4)
    return box.toPlainText() if dialog.run() else None
