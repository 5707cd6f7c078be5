"""Under the stage while asking: where a student types an answer, and gets new numbers."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from nnviz.app.lesson import Answer
from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext
from nnviz.scenes.questions import asked, verdicts
from nnviz.widgets.fields import NumberField, button, label

if TYPE_CHECKING:
    from nnviz.app.window import Window
    from nnviz.widgets.view import Host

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

    def refresh(self) -> None:
        scene, heading = self._store.scene, self._store.heading
        shown = heading.ask and not self._window.presenter.active
        if not shown and self.answer.hasFocus():
            self._window.page.stage.setFocus()
        self.setVisible(shown)
        if not shown:
            return
        count, open_question = len(asked(scene.frame())), self._window.clicker.question
        if (question := (scene.settings, int(scene.position))) != self._question:
            self._question = question
            self.answer.clear()
            prompt = ngettext(
                "Work out the “?”, type it, and press Enter.",
                "Type the {count} values of “?” in order, with spaces between.",
                count or 1,
            )
            self.verdict.setText(
                prompt.format(count=count) if count else _("Nothing to work out here. Press Step.")
            )
            for widget in (self.fresh, self.exercise):
                widget.setEnabled(scene.exercise(1) is not None)
        for widget in self.buttons:
            widget.setEnabled(open_question)
        self.answer.setReadOnly(not open_question)
        self.exercise.show_value(heading.exercise)

    def begin_answer(self, text: str) -> bool:
        """Takes the keyboard, if there is a question to answer."""
        if taken := self.isVisible() and not self.answer.isReadOnly():
            self.answer.setFocus()
            self.answer.setText(text)
        return taken

    def check(self) -> None:
        """Checks the answer and keeps it in the lesson. With the result showing, Enter steps on instead."""
        store, typed = self._store, self.answer.text().strip()
        if not self._window.clicker.question:
            self._window.clicker.forward()
            return
        try:
            right = verdicts(store.scene.frame(), typed)
        except InputError as error:
            self.verdict.setText(str(error))
            return
        earlier = [
            a
            for a in store.answers
            if (a.slide.state.settings, int(a.slide.state.position)) == self._question
        ]
        before = earlier[0] if earlier else Answer(replace(store.capture().copy(), notes=""))
        answer = replace(before, typed=typed, tries=before.tries + 1)
        store.hand_in(store.student, [*(other for other in store.answers if other is not before), answer])
        marks = " ".join("✓" if one else "✗" for one in right)
        self.verdict.setText(
            f"{marks}  "
            + (_("Right. Press Enter to go on.") if all(right) else _("Not yet. Try again, or reveal it."))
        )
        if all(right):
            self._window.clicker.reveal()
        else:
            self.answer.selectAll()

    def set_exercise(self, seed: int | None) -> None:
        if seed is not None and (
            changes := self._store.scene.exercise(seed := min(max(seed, 1), _LAST_EXERCISE))
        ):
            with self._window.guarded():
                self._store.edit(changes, exercise=seed)
                index = self._store.index
                self._window.player.go(0 if index is None else self._store.slides[index].state.position)
