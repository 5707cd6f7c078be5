"""Where a teacher gives each task its points, and an assignment its rules."""

from dataclasses import replace

from msgspec.structs import replace as changed
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from nnviz import i18n
from nnviz.app.document.drafts import LessonDialog
from nnviz.app.document.lesson import Lesson
from nnviz.app.homework.assignment import NAMES, Task, handed_out, in_points, require_tasks
from nnviz.app.homework.exercise import steps_of
from nnviz.controls.fields import Choice, Shortened, label, labelled, named
from nnviz.controls.layouts import Scrolling
from nnviz.core.study.homework import MOST_POINTS, Homework
from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext

_USUAL_TRIES = (1, 2, 3, 5, 10)
_MOST_ROWS = 10  # in sight


class RulesDialog(LessonDialog):
    def __init__(self, parent: QWidget, lesson: Lesson) -> None:
        """Raises `InputError` if the lesson has no task."""
        self._lesson, self._tasks, rules = lesson, require_tasks(lesson), lesson.homework
        self._tries = [*sorted({*_USUAL_TRIES, rules.tries} - {0}), 0]
        self.tries = Choice({count: str(count) if count else _("Any number") for count in self._tries})
        self.tries.show_value(rules.tries)
        self.hints = QCheckBox(_("Show hints, and name the likely slip in a wrong answer"))
        self.hints.setChecked(rules.hints)
        self.points = [_points_field(task) for task in self._tasks]
        kept = handed_out(lesson, self._tasks)
        left_out = ", ".join(str(place + 1) for place in range(len(lesson.slides)) if place not in kept)
        note = _("Students get no notes, no explanations and no key.")
        if left_out:
            note += " " + _("These slides have no task, and are left out: {slides}.").format(slides=left_out)
        note += " " + _("Your lesson is saved first. Keep it, since the marks are worked out from it.")
        table, tries = Scrolling(self._table()), labelled(_("Tries at each step of an exercise"), self.tries)
        super().__init__(parent, _("Assignment"), table, tries, self.hints, label(note, "note"))
        self.verdict.setObjectName("verdict")
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(_("Save and export…"))
        for field in self.points:
            field.textChanged.connect(lambda: self.check(self._total))
        self.check(self._total)
        rows = min(len(self._tasks), _MOST_ROWS)
        self.resize(QSize(34, 12 + 2 * rows) * self.fontMetrics().height())

    def amended(self, lesson: Lesson) -> Lesson | None:
        slides = list(lesson.slides)
        for task, points in zip(self._tasks, self._typed_points(), strict=True):
            if points != task.points:
                slide = slides[task.place]
                slides[task.place] = replace(slide, points=changed(slide.points, **{task.kind: points}))
        rules = Homework(self._tries[self.tries.currentIndex()], self.hints.isChecked())
        same = (tuple(slides), rules) == (lesson.slides, lesson.homework)
        return None if same else replace(lesson, slides=tuple(slides), homework=rules)

    def _table(self) -> QWidget:
        grid = QGridLayout(body := QWidget())
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setHorizontalSpacing(14)
        for column, heading in enumerate((_("Slide"), _("Task"), _("Points"))):
            grid.addWidget(label(heading.upper(), "kicker", wrap=False), 0, column)
        for row, (task, field) in enumerate(zip(self._tasks, self.points, strict=True), 1):
            (title := Shortened()).setText(f"{task.place + 1}. {task.slide.words()[0]}")
            for column, widget in enumerate((title, label(_kind(task), "note", wrap=False), field)):
                grid.addWidget(widget, row, column)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        return body

    def _typed_points(self) -> list[float]:
        found = []
        for task, field in zip(self._tasks, self.points, strict=True):
            if (points := i18n.parse_number(field.text())) is None or not 0 <= points <= MOST_POINTS:
                message = _("The points of slide {number} must be a number from 0 to {most}.")
                raise InputError(message.format(number=task.place + 1, most=MOST_POINTS))
            found.append(points + 0.0)
        return found

    def _total(self) -> str:
        if not (total := sum(self._typed_points())):
            raise InputError(_("Give at least one task some points."))
        return _("In all: {points}").format(points=in_points(total))


def _points_field(task: Task) -> QLineEdit:
    field = QLineEdit(i18n.typed(task.points), maxLength=10, alignment=Qt.AlignmentFlag.AlignRight)
    field.setEnabled(not task.is_poll)
    name = _("Points of slide {number}: {task}").format(number=task.place + 1, task=_(NAMES[task.kind]))
    return named(field, name, "number")


def _kind(task: Task) -> str:
    if task.kind != "exercise":
        return _("Question without a key") if task.is_poll else _(NAMES[task.kind])
    count = len(steps_of(task.slide))
    return ngettext("Exercise of {count} step", "Exercise of {count} steps", count).format(count=count)
