"""Where a teacher writes a slide's question."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QStackedWidget, QWidget

from nnviz.app.tasks.forms import Form, number_in, text_in
from nnviz.controls import fields
from nnviz.controls.fields import label, named
from nnviz.controls.layouts import Scrolling, hbox, vbox
from nnviz.core.study.tasks import MOST_CHOICES, Choice, Question
from nnviz.formats.errors import InputError
from nnviz.i18n import _


class QuestionForm(Form):
    def __init__(self, question: Question | None) -> None:
        super().__init__()
        kind = 0 if question is None else 1 if question.choices else 2
        question = question or Question("")
        kinds = {0: _("No question"), 1: _("Multiple choice"), 2: _("A number")}
        self.kind = named(fields.Choice(kinds), _("Kind of question"))
        self.text = self.lines(_("Question"), question.text, _("Which of the two will learn?"))
        self._pages = QStackedWidget()
        for page in (QWidget(), self._choices_page(question), self._number_page(question)):
            self._pages.addWidget(page)
        note = label(_("It is asked first. Then the slide plays, and the right answer shows."), "note")
        top = hbox(None, self.kind, note, spacing=12, grow=note)
        vbox(self, top, self.text, self._pages, margins=(0, 12, 0, 0), spacing=8, grow=self._pages)
        self.kind.currentIndexChanged.connect(self._show_kind)
        self.kind.setCurrentIndex(kind)
        self._show_kind()

    def question(self) -> Question | None:
        """Raises `InputError` if it is incomplete."""
        if not self.kind.currentIndex():
            return None
        if not (text := text_in(self.text)):
            raise InputError(_("Write the question."))
        if self.kind.currentIndex() == 2:
            if (tolerance := number_in(self.tolerance) or 0) < 0:
                raise InputError(_("A tolerance cannot be negative."))
            return Question(text, (), number_in(self.answer), tolerance, text_in(self.reason))
        written = [
            Choice(words.text().strip(), text_in(reason), right.isChecked())
            for right, words, reason in self.choices
        ]
        for number, choice in enumerate(written, 1):
            if not choice.text and (choice.reason or choice.right):
                raise InputError(_("Choice {number} has no text.").format(number=number))
        if len(choices := tuple(choice for choice in written if choice.text)) < 2:
            raise InputError(_("Write at least two choices."))
        return Question(text, choices)

    def describe(self) -> str:
        question = self.question()
        return _("With no right answer, the question only records what is answered.") * bool(
            question and not question.has_key
        )

    def _choices_page(self, question: Question) -> QWidget:
        grid = QGridLayout(page := QWidget())
        grid.setContentsMargins(0, 0, 4, 0)
        for column, title in enumerate((_("Right"), _("Choice"), _("Why it is right, or why not"))):
            grid.addWidget(label(title, "note", wrap=False), 0, column)
            grid.setColumnStretch(column, (0, 2, 3)[column])
        self.choices = []
        blanks = [Choice("")] * (MOST_CHOICES - len(question.choices))
        for number, choice in enumerate((*question.choices, *blanks), 1):
            right = named(QCheckBox(str(number)), _("Choice {number} is right").format(number=number))
            right.setChecked(choice.right)
            right.toggled.connect(self.edited)
            words = self.line(_("Choice {number}").format(number=number), choice.text)
            reason = self.lines(_("Reason {number}").format(number=number), choice.reason)
            self.choices.append((right, words, reason))
            for column, widget in enumerate((right, words, reason)):
                grid.addWidget(widget, number, column, Qt.AlignmentFlag.AlignTop)
        grid.setRowStretch(MOST_CHOICES + 1, 1)
        return Scrolling(page)

    def _number_page(self, question: Question) -> QWidget:
        self.answer = self.number(_("The right answer"), question.answer)
        self.tolerance = self.number(_("Tolerance"), question.tolerance or None, "0")
        self.reason = self.lines(_("Why it is right"), question.reason, count=5)
        names = label(_("The right answer"), wrap=False), label(_("Tolerance") + " ±", wrap=False)
        row = hbox(None, names[0], self.answer, names[1], self.tolerance, None, spacing=10)
        vbox(page := QWidget(), row, label(_("Why it is right")), self.reason, None, margins=0)
        return page

    def _show_kind(self) -> None:
        self._pages.setCurrentIndex(self.kind.currentIndex())
        self.text.setVisible(self.kind.currentIndex() > 0)
        self.edited.emit()
