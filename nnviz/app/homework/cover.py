"""An assignment's first and last page: the student's name and number, and what is still unanswered."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from nnviz.app.document.store import Store
from nnviz.app.homework.assignment import NAMES, in_points
from nnviz.app.homework.numbers import enrolment_key
from nnviz.app.homework.submission import TaskWork
from nnviz.controls.fields import Shortened, button, label, named
from nnviz.controls.layouts import Scrolling, hbox, vbox
from nnviz.core.study.homework import LONGEST_ENROLMENT
from nnviz.i18n import _, ngettext

_WIDTH = 50  # lines of text


class Cover(QWidget):
    def __init__(self, store: Store, work: Sequence[TaskWork], go: Callable[[int], None]) -> None:
        """`go` shows the task at a place of `work`."""
        super().__init__()
        self._store = store
        self.name = named(QLineEdit(store.student, maxLength=200), _("Your name"))
        self.enrolment = QLineEdit(store.homework.enrolment, maxLength=LONGEST_ENROLMENT)
        self.advice, self.standing = label(name="note"), label(name="verdict")
        form = QGridLayout()
        form.setVerticalSpacing(3)
        for column, field in enumerate((self.name, named(self.enrolment, _("Enrolment number")))):
            form.addWidget(label(field.accessibleName()), 0, column)
            form.addWidget(field, 1, column)
            form.setColumnStretch(column, 2 - column)
        form.addWidget(self.advice, 2, 0, 1, 2)
        (title := Shortened("welcome")).setText(store.slides[0].words()[0])
        self._states = [label(wrap=False) for _task in work]
        self.rows = [_row(one, self._states[place], partial(go, place)) for place, one in enumerate(work)]
        vbox(body := QWidget(), *self.rows, None, margins=(0, 0, 4, 0), spacing=4)
        rows, rules = Scrolling(body), label(self._rules(work))
        self._layout = vbox(self, title, rules, form, self.standing, rows, spacing=12, grow=rows)

    def refresh(self, work: Sequence[TaskWork]) -> None:
        store = self._store
        fixed = any(answer.kind == "step" for answer in store.answers) and bool(
            enrolment_key(store.homework.enrolment)
        )
        self.enrolment.setReadOnly(fixed)
        self.advice.setText(
            _("Your exercises were answered with the numbers of this enrolment number, so it stays as it is.")
            if fixed
            else _("Check the enrolment number: your exercises come from it, and your first try fixes it.")
        )
        for row, state, one in zip(self.rows, self._states, work, strict=True):
            state.setText(_state(one))
            row.setAccessibleDescription(state.text())
        left = sum(not one.answered for one in work)
        unanswered = ngettext(
            "{count} task is still unanswered.", "{count} tasks are still unanswered.", left
        )
        ending = _("Save your file, and hand it in.")
        if store.path and not store.unsaved:
            ending = _("Your answers are in {name}. Hand in that file.").format(name=store.path.name)
        parts = unanswered.format(count=left) if left else _("Every task is answered."), ending
        self.standing.setText(" ".join(parts if store.answers else parts[:1]))

    def _rules(self, work: Sequence[TaskWork]) -> str:
        total, tries = sum(one.task.stated_points for one in work), self._store.homework.tries
        sentences = [_("In all: {points}").format(points=in_points(total)) + "."]
        if any(one.task.kind == "exercise" for one in work):
            limit = ngettext("Each step allows {count} try.", "Each step allows {count} tries.", tries)
            sentences += [limit.format(count=tries)] * bool(tries)
            sentences.append(_("A step that follows rightly from an earlier slip earns its credit."))
        return " ".join(sentences)

    def resizeEvent(self, event: QResizeEvent) -> None:
        line = self.fontMetrics().height()
        across = max(line, (self.width() - _WIDTH * line) // 2)
        self._layout.setContentsMargins(across, line, across, line // 2)


def _row(work: TaskWork, state: QWidget, go: Callable[[], None]) -> QPushButton:
    task, title, row = work.task, Shortened(), button("", go, look="result")
    title.setText(task.slide.words()[0])
    kind, points = (
        label(_(NAMES[task.kind]), "kind", False),
        label(in_points(task.stated_points), "kind", False),
    )
    row.setAccessibleName(f"{kind.text()}. {title.text()}. {points.text()}")
    hbox(
        row,
        kind,
        title,
        state,
        points,
        label("›", "note", False),
        margins=(12, 0, 12, 0),
        spacing=14,
        grow=title,
    )
    return row


def _state(work: TaskWork) -> str:
    done = sum(part.answer is not None for part in work.parts)
    if work.answered:
        return "● " + _("Answered")
    if done:
        return "◐ " + _("{done} of {count} steps").format(done=done, count=len(work.parts))
    return "○ " + _("Unanswered")
