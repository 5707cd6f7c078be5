"""A student's name, answers and comments, to look over and hand in."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from nnviz.app.document.drafts import LessonDialog
from nnviz.app.document.judging import item_of
from nnviz.app.document.lesson import LONGEST_TEXT, MOST_SLIDES, Answer, Lesson, Slide
from nnviz.app.export.work import said
from nnviz.controls.fields import label, named
from nnviz.i18n import _


class WorkDialog(LessonDialog):
    """Its last row is what is on show, so that a comment can be made without answering anything."""

    def __init__(
        self,
        parent: QWidget,
        student: str,
        answers: tuple[Answer, ...],
        shown: Slide,
        slides: Sequence[Slide] = (),
    ) -> None:
        self._answers = [*answers, Answer(replace(shown.copy(), notes=""))]
        self.wants_pdf = False
        self.student = QLineEdit(student, maxLength=200)
        self.list = QListWidget()
        places = {
            "step": _("{title}, step {step}"),
            "question": _("{title}, question"),
            "challenge": _("{title}, challenge"),
        }
        for answer in answers:
            title, step = answer.slide.words()[0], int(answer.slide.state.position)
            words = said(answer, item_of(answer, slides)) or answer.comment[:40]
            self.list.addItem(f"{places[answer.kind].format(title=title, step=step)}:  {words}")
        self.list.addItem(_("A new comment on what is on screen"))
        self.comment = QPlainTextEdit(tabChangesFocus=True)
        widgets: list[QWidget] = []
        parts = {_("Your name"): self.student, _("Your answers"): self.list, _("Comment"): self.comment}
        for text, widget in parts.items():
            widgets += [label(text), named(widget, text)]
        super().__init__(parent, _("My answers"), *widgets)
        self.only_close()
        export = self.buttons.addButton(_("Export as PDF…"), QDialogButtonBox.ButtonRole.ActionRole)
        export.clicked.connect(self._export)
        export.setDefault(True)
        self.list.currentRowChanged.connect(lambda row: self.comment.setPlainText(self._answers[row].comment))
        self.list.setCurrentRow(len(answers))
        self.comment.textChanged.connect(self._commented)
        self.resize(QSize(36, 30) * self.fontMetrics().height())

    def answers(self) -> list[Answer]:
        return [answer for answer in self._answers if answer.tries or answer.shown or answer.comment.strip()]

    def amended(self, lesson: Lesson) -> Lesson | None:
        student, answers = self.student.text().strip(), tuple(self.answers()[:MOST_SLIDES])
        if (student, answers) == (lesson.student, lesson.answers):
            return None
        return replace(lesson, student=student, answers=answers)

    def reject(self) -> None:
        """However it is closed, the name and the comments are kept, so there is nothing to ask."""
        self.accept()

    def _commented(self) -> None:
        row = self.list.currentRow()
        self._answers[row] = replace(self._answers[row], comment=self.comment.toPlainText()[:LONGEST_TEXT])

    def _export(self) -> None:
        self.wants_pdf = True
        self.accept()
