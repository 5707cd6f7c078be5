"""Under the stage while asking: where a student types an answer, and gets new numbers."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from nnviz.app.document.lesson import Answer
from nnviz.controls.fields import NumberField, button, label
from nnviz.core.questions import asked, verdicts
from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window
    from nnviz.drawing.host import Host

_LAST_EXERCISE = 999_999


class QuestionBar(QWidget):
    def __init__(self, window: "Window", host: "Host") -> None:
        super().__init__()
        self.setObjectName("questions")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._window, self._store = window, window.store
        self._question: object = None
        self.answer = QLineEdit(maxLength=2000, placeholderText=_("Your answer"))
        self.answer.setAccessibleName(_("Your answer"))
        self.answer.returnPressed.connect(lambda: window.act(self.check))
        self.verdict = label(name="verdict")
        self.buttons = [button(_("Check"), self.check), button(_("Reveal"), window.clicker.reveal)]
        self.exercise = NumberField(host, whole=True, empty=_("no."))
        self.exercise.setAccessibleName(_("Exercise number"))
        self.exercise.setToolTip(_("Exercise number"))
        self.exercise.entered.connect(self.set_exercise)
        self.fresh = button(
            _("New numbers"), lambda: self.set_exercise((self._store.heading.exercise or 0) + 1)
        )
        layout = QGridLayout(self)
        layout.setContentsMargins(18, 8, 18, 8)
        layout.setVerticalSpacing(2)
        for column, widget in enumerate((self.answer, *self.buttons, self.fresh, self.exercise)):
            layout.addWidget(widget, 0, column)
        layout.addWidget(self.verdict, 1, 0, 1, 3)
        layout.addWidget(button(_("My answers…"), window.exports.review_work), 1, 3, 1, 2)
        layout.setColumnStretch(0, 1)

    @property
    def open(self) -> bool:
        """Whether a question is waiting for its answer."""
        return self.isVisible() and not self.answer.isReadOnly()

    def refresh(self) -> None:
        scene, heading = self._store.scene, self._store.heading
        shown = heading.ask and not self._window.presenter.active
        if not shown and self.isAncestorOf(self._window.focusWidget() or self._window):
            self._window.page.stage.setFocus()
        self.setVisible(shown)
        if not shown:
            return
        waiting = self._window.clicker.question
        if (question := (scene.settings, int(scene.position), waiting)) != self._question:
            self._question = question
            self._show_question(waiting)
        for widget in self.buttons:
            if widget.hasFocus() and not waiting:
                self.answer.setFocus()
            widget.setEnabled(waiting)
        self.answer.setReadOnly(not waiting)
        self.exercise.show_value(heading.exercise)

    def _show_question(self, waiting: bool) -> None:
        """With what the student answered before, if anything."""
        scene, earlier = self._store.scene, self._earlier()
        typed, count = earlier.typed if earlier else "", len(asked(scene.frame()))
        self.answer.setText(typed)
        self.answer.selectAll()
        if typed:
            self._judge(typed, waiting)
        elif waiting:
            prompt = ngettext(
                "Work out the “?”, type it, and press Enter.",
                "Type the {count} values of “?” in order, with spaces between.",
                count,
            )
            self.verdict.setText(prompt.format(count=count))
        else:
            self.verdict.setText(
                _("Page Down goes on.") if count else _("Nothing to work out here. Page Down goes on.")
            )
        for widget in (self.fresh, self.exercise):
            widget.setEnabled(scene.exercise(1) is not None)

    def _earlier(self) -> Answer | None:
        scene = self._store.scene
        here = (scene.settings, int(scene.position))
        states = ((answer, answer.slide.state) for answer in self._store.answers)
        return next((a for a, state in states if (state.settings, int(state.position)) == here), None)

    def _judge(self, typed: str, waiting: bool = True) -> list[bool]:
        """Says how good an answer is. One that cannot be read gets no marks."""
        frame = self._store.scene.frame()
        try:
            right = verdicts(frame, typed)
        except InputError as error:
            self.verdict.setText(str(error))
            return []
        if all(right):
            words = _("Right. Press Enter to go on.")
        elif not waiting:
            words = _("Compare it with the result. Page Down goes on.")
        elif all(verdicts(frame, typed, roughly=True)):
            words = _("Close. Give more digits.")
        else:
            words = _("Not yet. Try again, or reveal it with Page Down.")
        self.verdict.setText(" ".join("✓" if one else "✗" for one in right) + "  " + words)
        return right

    def begin_answer(self, text: str) -> None:
        self.answer.setFocus()
        self.answer.setText(text)

    def check(self) -> None:
        """Checks the answer and keeps it in the lesson. With the result showing, Enter steps on instead."""
        store, clicker, typed = self._store, self._window.clicker, self.answer.text().strip()
        if not clicker.question:
            clicker.forward()
            return
        if right := self._judge(typed):
            before = self._earlier() or Answer(replace(store.capture().copy(), notes=""))
            if typed != before.typed:
                answer = replace(before, typed=typed, tries=before.tries + 1)
                store.hand_in(store.student, [*(a for a in store.answers if a is not before), answer])
        if right and all(right):
            clicker.reveal()
        else:
            self.answer.selectAll()

    def set_exercise(self, seed: int | None) -> None:
        if seed is not None and (
            changes := self._store.scene.exercise(seed := min(max(seed, 1), _LAST_EXERCISE))
        ):
            with self._window.guarded():
                caption = self._store.heading.words()[1]
                stale = any(map(str.isdecimal, caption))  # its figures are those of the old numbers
                self._store.edit(changes, exercise=seed, **({"caption": ""} if stale else {}))
                index = self._store.index
                self._window.player.go(0 if index is None else self._store.slides[index].state.position)
