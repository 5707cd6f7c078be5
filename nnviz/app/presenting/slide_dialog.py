"""A slide's words, its question and its challenge, and how it behaves in class."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)

from nnviz.app.document.drafts import LessonDialog
from nnviz.app.document.lesson import LONGEST_TEXT, Lesson, Slide
from nnviz.app.tasks.challenge_form import ChallengeForm
from nnviz.app.tasks.question_form import QuestionForm
from nnviz.controls.fields import label, labelled, named
from nnviz.controls.layouts import hbox, vbox
from nnviz.controls.prose import markup_help
from nnviz.core.frame import MOST_STEPS
from nnviz.core.scene import AnyScene
from nnviz.core.settings import fields
from nnviz.formats.errors import InputError
from nnviz.i18n import _


class SlideDialog(LessonDialog):
    def __init__(self, parent: QWidget, slide: Slide, shown: "AnyScene | None" = None) -> None:
        """`shown` is the slide as it is on screen, if it is."""
        self._slide, settings = slide, slide.state.settings
        self.title = QLineEdit(slide.title, maxLength=200, placeholderText=slide.words()[0])
        self.title.selectAll()
        self.caption = QPlainTextEdit(slide.caption, tabChangesFocus=True)
        self.notes = QPlainTextEdit(slide.notes, tabChangesFocus=True)
        self.why = QPlainTextEdit(slide.why, tabChangesFocus=True)
        self._texts = (self.caption, self.why, self.notes)
        for written in self._texts:
            written.moveCursor(QTextCursor.MoveOperation.End)
        self.ask = QCheckBox(_("Ask the class: hide each result until it is revealed"))
        self.ask.setChecked(slide.ask)
        step = "" if slide.until is None else str(int(slide.until))
        self.until = named(QLineEdit(step, placeholderText=_("the end"), maxLength=6), "", "number")
        self.all_controls = QCheckBox(_("Offer every control"))
        self.all_controls.setChecked(slide.controls is None)
        self.controls = named(QListWidget(), _("The controls that stay visible"))
        self.controls.setEnabled(slide.controls is not None)
        self.all_controls.toggled.connect(self.controls.setDisabled)
        self._items: dict[str, QListWidgetItem] = {}
        for name, field in fields(type(settings)).items():
            kept = name in (slide.controls or ())
            if field.control and (kept or field.control.when(settings)):
                item = self._items[name] = QListWidgetItem(
                    _(field.control.label).format(index=""), self.controls
                )
                item.setCheckState(Qt.CheckState.Checked if kept else Qt.CheckState.Unchecked)

        words = vbox(None)
        parts = (
            (_("Title"), self.title),
            (_("Caption, for the class"), self.caption),
            (_("“Why?”, the explanation for students"), self.why),
            (_("Notes, for you alone"), self.notes),
        )
        for text, box in parts:
            if box is not self.caption or not slide.of_words:
                words.addWidget(label(text))
                words.addWidget(named(box, text))
        until = labelled(_("The clicker goes on to the next slide after step"), self.until)
        vbox(side := QWidget(), self.all_controls, self.controls, self.ask, until, margins=(12, 0, 0, 0))
        hbox(content := QWidget(), words, margins=(0, 10, 0, 0), grow=words).addWidget(side, 1)
        if slide.of_words:
            side.hide()
            self.all_controls.setText(_("Show the boxes for writing on this slide"))
            words.addWidget(self.all_controls)
        self.question = QuestionForm(slide.question)
        self.challenge = ChallengeForm(slide.challenge, slide.state, shown)
        self.tabs = named(QTabWidget(), _("Parts of the slide"))
        for tab, name in (
            (content, _("Slide")),
            (self.question, _("Question")),
            (self.challenge, _("Challenge")),
        ):
            self.tabs.addTab(tab, name)
        self.tabs.setTabVisible(self.tabs.indexOf(self.challenge), not slide.of_words)
        markup = markup_help()
        markup.setText(markup.text().replace("\n", "   ·   "))
        super().__init__(parent, _("Edit the slide"), self.tabs, markup)
        self.tabs.currentChanged.connect(self._turn)
        typing = (box.textChanged for box in (self.until, *self._texts))
        for signal in (*typing, self.question.edited, self.challenge.edited):
            signal.connect(lambda: self.check(self._describe))
        self.title.setFocus()
        self._at_first = self._choices()
        self.resize(QSize(50, 32) * self.fontMetrics().height())

    def _turn(self) -> None:
        if self.tabs.currentWidget() is self.challenge:
            self.challenge.build()
        self.check(self._describe)

    def _describe(self) -> str:
        step = self.until.text().strip() or "0"
        if not step.isdecimal() or int(step) > MOST_STEPS:
            raise InputError(_("“{text}” is not a whole number.").format(text=step))
        if max(len(box.toPlainText()) for box in self._texts) > LONGEST_TEXT:
            raise InputError(_("A text may have at most {most} characters.").format(most=LONGEST_TEXT))
        remarks: dict[QWidget, str] = {form: form.describe() for form in (self.question, self.challenge)}
        return remarks.get(self.tabs.currentWidget(), "")

    def amended(self, lesson: Lesson) -> Lesson | None:
        if (choices := self._choices()) == self._at_first:
            return None

        def changed(slide: Slide) -> Slide:
            return replace(slide, **choices) if slide.key is self._slide.key else slide

        experiment = lesson.experiment and changed(lesson.experiment)
        return replace(lesson, slides=tuple(map(changed, lesson.slides)), experiment=experiment)

    def edited(self) -> Slide:
        return replace(self._slide, **self._choices())

    def _choices(self) -> dict[str, Any]:
        ticked = tuple(
            name for name, item in self._items.items() if item.checkState() == Qt.CheckState.Checked
        )
        if (challenge := self.challenge.challenge()) and challenge != self._slide.challenge:
            known = fields(type(self._slide.state.settings))  # what may be changed must be on offer
            needed = (name for name in challenge.changes if name in known and known[name].control)
            ticked = tuple(dict.fromkeys((*ticked, *needed)))
        return {
            "title": self.title.text().strip(),
            "caption": self.caption.toPlainText().strip(),
            "why": self.why.toPlainText().strip(),
            "question": self.question.question(),
            "challenge": challenge,
            "notes": self.notes.toPlainText().strip(),
            "controls": None if self.all_controls.isChecked() else ticked,
            "until": int(self.until.text()) if self.until.text().strip() else None,
            "ask": self.ask.isChecked(),
        }
