"""What the forms for a question and for a challenge are made of."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from nnviz import i18n
from nnviz.controls.fields import named
from nnviz.core.study.tasks import LONGEST
from nnviz.core.study.typed import read_value
from nnviz.formats.errors import InputError
from nnviz.i18n import _


class Form(QWidget):
    """A tab of the slide dialog. Each box has a name of its own, by which a draft is handed back."""

    edited = Signal()

    def line(self, name: str, text: str = "", placeholder: str = "", look: str = "") -> QLineEdit:
        made = named(QLineEdit(text, maxLength=LONGEST, placeholderText=placeholder), name, look)
        made.setCursorPosition(0)
        made.textChanged.connect(self.edited)
        return made

    def number(self, name: str, value: float | None, placeholder: str = "") -> QLineEdit:
        return self.line(name, "" if value is None else i18n.typed(value), placeholder, "number")

    def lines(self, name: str, text: str, placeholder: str = "", count: int = 2) -> QPlainTextEdit:
        made = named(QPlainTextEdit(text, tabChangesFocus=True, placeholderText=placeholder), name)
        made.setFixedHeight(round((count + 1.3) * self.fontMetrics().height()))
        made.moveCursor(QTextCursor.MoveOperation.End)
        made.textChanged.connect(self.edited)
        return made


def text_in(box: QPlainTextEdit) -> str:
    if len(text := box.toPlainText().strip()) > LONGEST:
        raise InputError(_("A text may have at most {most} characters.").format(most=LONGEST))
    return text


def number_in(box: QLineEdit) -> float | None:
    """None if it is empty. It takes what a student may type, such as 95% or 1/3."""
    return read_value(box.text()).value if box.text().strip() else None
