"""A slide's title, caption and notes, and how it behaves in class."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from nnviz.app.document.drafts import LessonDialog
from nnviz.app.document.lesson import LONGEST_TEXT, Lesson, Slide
from nnviz.controls.fields import label, labelled, named
from nnviz.controls.layouts import hbox, vbox
from nnviz.core.frame import MOST_STEPS
from nnviz.core.settings import fields
from nnviz.formats.errors import InputError
from nnviz.i18n import _


class SlideDialog(LessonDialog):
    def __init__(self, parent: QWidget, slide: Slide) -> None:
        self._slide, settings = slide, slide.state.settings
        self.title = QLineEdit(slide.title, maxLength=200, placeholderText=slide.words()[0])
        self.title.selectAll()
        self.caption = QPlainTextEdit(slide.caption, tabChangesFocus=True)
        self.notes = QPlainTextEdit(slide.notes, tabChangesFocus=True)
        for written in (self.caption, self.notes):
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
            (_("Notes, for you alone"), self.notes),
        )
        for text, box in parts[::2] if slide.of_words else parts:
            words.addWidget(label(text))
            words.addWidget(named(box, text))
        until = labelled(_("The clicker goes on to the next slide after step"), self.until)
        vbox(side := QWidget(), self.all_controls, self.controls, self.ask, until, margins=(12, 0, 0, 0))
        hbox(content := QWidget(), words, margins=0, grow=words).addWidget(side, 1)
        if slide.of_words:
            side.hide()
            self.all_controls.setText(_("Show the boxes for writing on this slide"))
            words.addWidget(self.all_controls)
        super().__init__(parent, _("Edit the slide"), content)
        for box in (self.until, self.caption, self.notes):
            box.textChanged.connect(lambda: self.check(self._describe))
        self._at_first = self._choices()
        self.resize(QSize(46, 26) * self.fontMetrics().height())

    def _describe(self) -> str:
        step = self.until.text().strip() or "0"
        if not step.isdecimal() or int(step) > MOST_STEPS:
            raise InputError(_("“{text}” is not a whole number.").format(text=step))
        if max(len(self.caption.toPlainText()), len(self.notes.toPlainText())) > LONGEST_TEXT:
            raise InputError(_("A text may have at most {most} characters.").format(most=LONGEST_TEXT))
        return ""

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
        return {
            "title": self.title.text().strip(),
            "caption": self.caption.toPlainText().strip(),
            "notes": self.notes.toPlainText().strip(),
            "controls": None if self.all_controls.isChecked() else ticked,
            "until": int(self.until.text()) if self.until.text().strip() else None,
            "ask": self.ask.isChecked(),
        }
