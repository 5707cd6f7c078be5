"""Under the stage while asking: where a student types answers, is helped, and gets new numbers."""

import html
from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QSizePolicy

from nnviz.app.document.answering import answer_to, keep_shown, keep_try
from nnviz.app.document.lesson import LONGEST_TEXT
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.workspace import Workspace
from nnviz.controls.answer_fields import SIGNS, AnswerFields
from nnviz.controls.fields import NumberField, button, label
from nnviz.controls.layouts import Bar, hbox, vbox
from nnviz.controls.stage import Stage
from nnviz.core.formula import ids_of
from nnviz.core.steps import SteppedFrame
from nnviz.core.study.hints import Advice, advice
from nnviz.core.study.questions import Judge, Verdict
from nnviz.core.study.tasks import Policy
from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext

_LAST_EXERCISE = 999_999


class _TwoLines(QLabel):
    """Always as tall, so that the picture holds still as the words come and go."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().lineSpacing() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hasHeightForWidth(self) -> bool:
        return False


class QuestionBar(Bar):
    def __init__(
        self, workspace: Workspace, clicker: Clicker, stage: Stage, review: Callable[[], None]
    ) -> None:
        super().__init__("questions")
        self._workspace, self._store, self._clicker, self._stage = workspace, workspace.store, clicker, stage
        self.policy = Policy()
        # In an assignment: the verdicts on the tries at the steps before.
        self.earlier: Callable[[], Sequence[Verdict]] = tuple
        self._earlier: Sequence[Verdict] = ()
        self._after_miss = False  # the step uses a value that was missed there
        self._step: object = None  # the slide, the numbers and the position that the fields are for
        self._judge: Judge | None = None  # while a step is asked
        self._tries: list[list[Verdict]] = []
        self._waiting = False  # for an answer, with the result hidden
        self.values = AnswerFields(workspace.look.theme)
        self.values.entered.connect(lambda: workspace.act(self.check))
        self.values.moved.connect(self._follow_keyboard)
        self.verdict = _TwoLines()
        self.buttons = [button(_("Check"), self.check), button(_("Reveal"), clicker.reveal)]
        self.exercise = NumberField(stage.host, whole=True)
        self.exercise.setAccessibleName(_("Exercise number"))
        self.exercise.entered.connect(self.set_exercise)
        self._numbered = label(_("Exercise number"), "note", wrap=False), self.exercise
        self.fresh = button("", self._next_exercise)
        above = hbox(None, self.values, *self.buttons, spacing=6, grow=self.values)
        for widget in self.buttons:
            above.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        self._more = self.fresh, button(_("My answers…"), review)
        below = hbox(None, self.verdict, *self._numbered, *self._more, spacing=6, grow=self.verdict)
        vbox(self, above, below, margins=(18, 8, 18, 2), spacing=0)

    @property
    def answer(self) -> QLineEdit:
        """The field that typing goes to."""
        return self.values.fields[self.values.place]

    @property
    def open(self) -> bool:
        """Whether a question is waiting for its answer."""
        return self.isVisible() and not self.answer.isReadOnly()

    def refresh(self) -> None:
        store, policy = self._store, self.policy
        shown = store.heading.ask and not self._workspace.look.presenting
        if not shown and self.isAncestorOf(self.window().focusWidget() or self._stage):
            self._stage.setFocus()
        self.setVisible(shown)
        step = (store.heading.key, store.scene.settings, int(store.scene.position), policy)
        arrived, was_waiting = step != self._step, self._waiting
        self._step, self._waiting = step if shown else None, shown and self._clicker.question
        revealed = was_waiting and not (arrived or self._waiting)
        if revealed and not self._was_right() and self._tries_left() != 0 and self.values.line().strip("; "):
            self._take_typed()  # it was typed before the result showed, though Next was pressed, not Check
        store.sightings.note(store.heading.key, store.scene, self._clicker.hiding)
        if revealed:
            self._give_up()
        if not shown:
            self._judge, self._tries = None, []
            return
        if arrived:
            self._ask()
        if arrived or was_waiting != self._waiting:
            self._tell()
        self._enable()
        self.exercise.show_value(store.heading.exercise)

    def _ask(self) -> None:
        """With what the student answered before, if anything."""
        attention = self._stage.painting.attention
        if self._judge and attention.hovered in ids_of(self._judge.results):  # a field lit it
            attention.hovered = None
        judge = self._judge = Judge(self._store.scene.frame())
        self.values.ask(judge)
        self._tries, self._earlier = [], self.earlier()
        self._after_miss = judge.uses_a_miss(self._earlier)
        if (before := answer_to(self._store, "step")) and before.typed:
            for typed in (*before.earlier, before.typed):
                with suppress(InputError):  # it no longer fits its step
                    self._tries.append(self._verdicts(judge, typed))
        if self._tries:
            self._show_last_try(focus=False)
        for widget in (self.fresh, self.exercise):
            widget.setEnabled(self._store.scene.exercise(1) is not None)

    def _verdicts(self, judge: Judge, line: str) -> list[Verdict]:
        """A step that follows from the student's earlier values is as good as right."""
        verdicts = judge.verdicts(line, self._earlier)
        if all(verdict.earns_credit for verdict in verdicts):
            return [verdict._replace(outcome="right") for verdict in verdicts]
        return verdicts

    def _enable(self) -> None:
        open = self._waiting and self._tries_left() != 0
        for widget, enabled in zip(self.buttons, (open, self._waiting), strict=True):
            if widget.hasFocus() and not enabled:
                self.answer.setFocus()
            widget.setEnabled(enabled)
        for helper in (self.buttons[1], *self._more):
            helper.setVisible(self.policy.keys)
        # To a student who has not yet asked for other numbers, an exercise's number means nothing.
        novice = self._workspace.look.studying and self._store.heading.exercise is None
        self.fresh.setText(_("Practise with new numbers") if novice else _("New numbers"))
        for part in self._numbered:
            part.setVisible(self.policy.keys and not novice)
        self.values.set_open(open)

    def _tries_left(self) -> int | None:
        if self.policy.tries is None:
            return None
        answer = answer_to(self._store, "step")
        return max(0, self.policy.tries - (answer.tries if answer else 0))

    def _was_right(self) -> bool:
        return any(all(verdict.right for verdict in one) for one in self._tries)

    def _give_up(self) -> None:
        """The result has come on screen. A teacher who only looks at a lesson leaves no answers in it."""
        store = self._store
        if (self._workspace.look.studying or store.answers or store.student) and not self._was_right():
            with suppress(InputError):  # the lesson is full, and the store still remembers
                keep_shown(store, "step")

    def _show_last_try(self, focus: bool) -> None:
        verdicts, policy = self._tries[-1], self.policy
        if not policy.hints:  # to say that a value follows from another is a hint
            verdicts = [
                one._replace(outcome="wrong") if one.outcome == "follows" else one for one in verdicts
            ]
        self.values.show_verdicts(verdicts, policy.verdicts)
        wanting = (place for place, verdict in enumerate(verdicts) if policy.verdicts and not verdict.right)
        self.values.go_to(next(wanting, 0), focus)

    def _follow_keyboard(self) -> None:
        """Lights the field's question mark in the picture, and says what there is to say of its value."""
        if self._judge and len(self._judge.results) > 1:
            self._stage.painting.attention.hovered = self._judge.results[self.values.place].id
            self._stage.update()
            self._tell()

    def _tell(self) -> None:
        told, left = self._words(), self._tries_left()
        text = told.text
        if left is not None and self._waiting and not (self._was_right() and self.policy.verdicts):
            tries = ngettext("{count} try is left.", "{count} tries are left.", left).format(count=left)
            text += " " + (tries if left else _("No tries are left."))
        self._say(text)
        if told.gives_away:
            self._give_up()

    def _say(self, text: str) -> None:
        self.verdict.setText(text)
        self.verdict.setToolTip(f"<p>{html.escape(text)}</p>")  # a narrow window may cut it short
        self.answer.setAccessibleDescription(text)
        QAccessible.updateAccessibility(QAccessibleEvent(self.answer, QAccessible.Event.DescriptionChanged))

    def _words(self) -> Advice:
        judge, policy, place = self._judge, self.policy, self.values.place
        if not judge or not judge.results:
            return Advice(_("There is nothing to work out here. Press Enter to go on."))
        verdicts = self._tries[-1] if self._tries else []
        if verdicts and not policy.verdicts:
            return Advice(_("Your answer is kept."))
        if verdicts and all(verdict.right for verdict in verdicts):
            followed = _("Right, given your earlier values. Press Enter to go on.")
            return Advice("✓  " + (followed if self._after_miss else _("Right. Press Enter to go on.")))
        if not self._waiting:
            compare = _("Compare your answer with the result. Press Enter to go on.")
            return Advice(compare if verdicts else _("Press Enter to go on."))
        if not verdicts or verdicts[place].outcome == "blank":
            prompt = ngettext(
                "Work out the “?” to three decimals, or type a calculation such as 0.2×3. Then press Enter.",
                "Work out each “?” to three decimals, or type a calculation such as 0.2×3. Then press Enter.",
                len(judge.results),
            )
            asked = ids_of(judge.results)
            dotted = judge.by_hand.frame.hidden_with(asked) != asked
            return Advice(" ".join([prompt, *[_("A “…” is not asked for.")] * dotted]))
        verdict = verdicts[place]
        if verdict.right:
            told = Advice(_("This one is right."))
        elif verdict.outcome == "close":
            told = Advice(_("Close. Give three decimals."))
        elif policy.hints and (verdict.slip or not self._after_miss):  # a hint would quote the true values
            told = advice(judge, self._tries, place, policy.keys)
        else:
            told = Advice(_("That is not right."))
        sign = SIGNS[verdict.outcome if policy.hints or verdict.outcome != "follows" else "wrong"]
        about = f"{judge.label(verdict.result)}:  " if len(verdicts) > 1 and not told.gives_away else ""
        return told._replace(text=f"{sign}  {about}{told.text}")

    def begin_answer(self, text: str) -> None:
        self.answer.setFocus()
        self.answer.selectAll()
        self.answer.insert(text)

    def check(self) -> None:
        """Checks the answer and keeps it in the lesson. With nothing to answer, Enter steps on instead."""
        if not (self._judge and self._waiting) or self._tries_left() == 0:
            self._clicker.forward()
            return
        if not self.values.line().strip("; "):
            self.values.go_to(0)
        elif self._take_typed() and self.policy.verdicts:
            self._clicker.reveal()

    def _take_typed(self) -> bool:
        """Keeps what is in the fields as a try, and says whether it is right."""
        if not self._judge:
            return False
        line = self.values.line()
        try:
            if len(line) > LONGEST_TEXT:
                raise InputError(_("The formula is too long."))
            verdicts = self._verdicts(self._judge, line)
        except InputError as error:  # which costs no try
            self._say(str(error))
            return False
        if not self._was_right():  # after that it is practice, which loses nothing
            keep_try(self._store, "step", line)
        self._tries.append(verdicts)
        self._show_last_try(focus=True)
        self._tell()
        self._enable()
        return all(verdict.right for verdict in verdicts)

    def _next_exercise(self) -> None:
        self.set_exercise((self._store.heading.exercise or 0) + 1)

    def set_exercise(self, seed: int | None) -> None:
        """It begins at the first step, since a later one or the overview would show the new results."""
        if seed is None:
            return
        store, seed = self._store, min(max(seed, 1), _LAST_EXERCISE)
        if changes := store.scene.exercise(seed):
            first = max(self._clicker.span()[0], int(isinstance(store.scene.frame(), SteppedFrame)))
            with self._workspace.guarded():
                with QSignalBlocker(self._workspace.player):  # the present step is for Undo alone
                    store.edit(changes, exercise=seed)
                self._workspace.player.go(first)
