"""The dialogs that ask for files, and for yes or no."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QWidget

from nnviz.app.preferences import Preferences
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.widgets.dialogs import Dialog
from nnviz.widgets.fields import labelled

Choice = QMessageBox.StandardButton


def ask(parent: QWidget, question: str, choices: Choice, default: Choice) -> Choice:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "nnviz", question, choices, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)  # it may quote a file's name
    box.setDefaultButton(default)
    if discard := box.button(Choice.Discard):
        discard.setText(_("Discard"))  # each system has its own wording, some of it about closing
    answer = Choice(box.exec())
    box.deleteLater()
    return answer


def confirm(parent: QWidget, question: str) -> bool:
    return ask(parent, question, Choice.Yes | Choice.No, Choice.No) == Choice.Yes


def ask_for_count(parent: QWidget, title: str, prompt: str, usual: int, most: int) -> int:
    """0 if it is cancelled."""

    def describe() -> str:
        if not (box.text().isdecimal() and 1 <= int(box.text()) <= most):
            raise InputError(_("Type a whole number from 1 to {most}.").format(most=most))
        return ""

    box = QLineEdit(str(usual), maxLength=6)
    box.setObjectName("number")
    box.selectAll()
    dialog = Dialog(parent, title, labelled(prompt, box))
    box.textChanged.connect(lambda: dialog.check(describe))
    return int(box.text()) if dialog.run() else 0


class FileChooser:
    """It starts in the folder that was last used."""

    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        self._parent, self._preferences = parent, preferences

    def existing(self, label: str, suffixes: Sequence[str]) -> list[Path]:
        patterns = " ".join(f"*{suffix}" for suffix in dict.fromkeys(suffixes))
        kinds = f"{label} ({patterns});;{_('All files')} (*)"
        names, _kind = QFileDialog.getOpenFileNames(self._parent, _("Open"), str(self._folder()), kinds)
        if names:
            self._preferences.set("folder", str(Path(names[0]).parent))
        return [Path(name) for name in names]

    def new(self, stem: str, suffix: str, label: str) -> Path | None:
        proposal, kind = str(self._folder() / f"{stem}{suffix}"), label.split(" (")[0]
        name, _kind = QFileDialog.getSaveFileName(self._parent, kind, proposal, f"{kind} (*{suffix})")
        if not name:
            return None
        path = Path(name if name.lower().endswith(suffix) else name + suffix)
        self._preferences.set("folder", str(path.parent))
        unasked = path != Path(name) and path.exists()  # the dialog asked about another name, not this one
        return (
            None
            if unasked and not confirm(self._parent, _("{name} exists. Replace it?").format(name=path.name))
            else path
        )

    def _folder(self) -> Path:
        return Path(self._preferences.get("folder", str(Path.home())))
