"""Under the stage while asking: where a student types an answer, and gets new numbers."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QLineEdit

from nnviz.app.presenting.clicker import Clicker
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import NumberField, button, label, named
from nnviz.controls.layouts import Bar
from nnviz.controls.stage import Stage
from nnviz.core.study.questions import Judge, asked, verdicts
from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext

_LAST_EXERCISE = 999_999


class QuestionBar(Bar):
    def __init__(
        self, workspace: Workspace, clicker: Clicker, stage: Stage, review: Callable[[], None]
    ) -> None:
        super().__init__("questions")
        self._workspace, self._store, self._clicker, self._stage = workspace, workspace.store, clicker, stage
        self._question: object = None
        self.answer = named(QLineEdit(maxLength=2000, placeholderText=_("Your answer")), _("Your answer"))
        self.answer.returnPressed.connect(lambda: workspace.act(self.check))
        self.verdict = label(name="verdict")
        self.buttons = [button(_("Check"), self.check), button(_("Reveal"), clicker.reveal)]
        self.exercise = NumberField(stage.host, whole=True, empty=_("no."))
        self.exercise.setAccessibleName(_("Exercise number"))
        self.exercise.setToolTip(_("Exercise number"))
        self.exercise.entered.connect(self.set_exercise)
        self.fresh = button(_("New numbers"), self._next_exercise)
        layout = QGridLayout(self)
        layout.setContentsMargins(18, 8, 18, 8)
        layout.setVerticalSpacing(2)
        for column, widget in enumerate((self.answer, *self.buttons, self.fresh, self.exercise)):
            layout.addWidget(widget, 0, column)
        layout.addWidget(self.verdict, 1, 0, 1, 3)
        layout.addWidget(button(_("My answers…"), review), 1, 3, 1, 2)
        layout.setColumnStretch(0, 1)

    @property
    def open(self) -> bool:
        """Whether a question is waiting for its answer."""
        return self.isVisible() and not self.answer.isReadOnly()

    def refresh(self) -> None:
        scene, heading = self._store.scene, self._store.heading
        shown = heading.ask and not self._workspace.look.presenting
        if not shown and self.isAncestorOf(self.window().focusWidget() or self._stage):
            self._stage.setFocus()
        self.setVisible(shown)
        if not shown:
            return
        waiting = self._clicker.question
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
        scene, earlier = self._store.scene, self._store.answered("step")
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
        elif count:
            self.verdict.setText(_("Page Down goes on."))
        else:
            self.verdict.setText(_("Nothing to work out here. Page Down goes on."))
        for widget in (self.fresh, self.exercise):
            widget.setEnabled(scene.exercise(1) is not None)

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
        elif all(one.outcome in ("right", "close", "blank") for one in Judge(frame).verdicts(typed)):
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
        store, clicker, typed = self._store, self._clicker, self.answer.text().strip()
        if not clicker.question:
            clicker.forward()
            return
        if right := self._judge(typed):
            store.answer("step", typed)
        if right and all(right):
            clicker.reveal()
        else:
            self.answer.selectAll()

    def _next_exercise(self) -> None:
        self.set_exercise((self._store.heading.exercise or 0) + 1)

    def set_exercise(self, seed: int | None) -> None:
        if seed is None:
            return
        store, seed = self._store, min(max(seed, 1), _LAST_EXERCISE)
        if changes := store.scene.exercise(seed):
            with self._workspace.guarded():
                store.edit(changes, exercise=seed)
                self._workspace.player.go(self._clicker.span()[0])
