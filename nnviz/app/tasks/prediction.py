"""Predict, then see: a slide's question comes first, then its experiment, and then the right answer."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from nnviz.app.document.answering import answer_to, keep_shown, keep_try
from nnviz.app.document.lesson import Answer
from nnviz.app.document.span import is_stepwise
from nnviz.app.workspace import Workspace
from nnviz.core.settings import Changes, fields
from nnviz.core.study.cards import TaskCard, question_card
from nnviz.core.study.tasks import Policy, Question
from nnviz.formats.errors import InputError


@dataclass
class _Visit:
    """What has happened since the slide came on show, and is not in the lesson."""

    to: tuple[object, bool]  # the slide's key, and whether it is presented
    insisted: bool = False  # the student tried to go on, and was asked to answer first
    skipped: bool = False
    watching: bool = False  # the experiment was started, and has yet to end
    concluded: bool = False
    pick: str = ""  # the class's choice


class Prediction(QObject):
    """A student answers once if an experiment follows, and else until right. A class's choice is not kept."""

    changed = Signal()

    def __init__(self, workspace: Workspace, span: Callable[[], tuple[float, float]]) -> None:
        """`span` gives the positions at which the experiment starts and ends."""
        super().__init__(workspace)
        self.policy, self._span = Policy(), span
        self._store, self._player, self._look = workspace.store, workspace.player, workspace.look
        self._latest = _Visit((None, False))
        self._store.replaced.connect(self._arrive)
        self._player.moved.connect(self._conclude_at_the_end)

    @property
    def question(self) -> Question | None:
        question = self._store.heading.question
        return question if question and self._store.index is not None else None

    @property
    def typed(self) -> str:
        if self._look.presenting:
            return self._visit.pick
        return answer.typed if (answer := self._answer) else ""

    @property
    def runs(self) -> bool:
        """Whether an experiment follows the question."""
        first, last = self._span()
        return last > first

    @property
    def stepped(self) -> bool:
        """Whether its steps wait for Next, so that each formula can be read."""
        return self._look.studying and is_stepwise(self._store.scene, *self._span())

    @property
    def unfolding(self) -> bool:
        """Whether the experiment has yet to show its outcome, which no reason or explanation may tell."""
        return self.runs and self.pending

    @property
    def holds(self) -> bool:
        """Whether nothing may move until the question is answered or skipped."""
        if not self.question or self._look.presenting:
            return False
        return not (self.typed or self._visit.skipped or self.over)

    @property
    def locks(self) -> bool:
        """Whether it refuses edits too. A student may not try the experiment out, and an author may."""
        return self._look.studying and self.holds and self.runs

    @property
    def insisted(self) -> bool:
        return self.holds and self._visit.insisted

    @property
    def tries_left(self) -> int | None:
        """None if there is no limit."""
        most, answer = 1 if self.runs else self.policy.tries, self._answer
        return None if most is None else max(0, most - (answer.tries if answer else 0))

    @property
    def open(self) -> bool:
        """Whether it takes an answer."""
        if not self.question or self.over:
            return False
        return self._look.presenting or not (self._visit.skipped or self.tries_left == 0)

    @property
    def right(self) -> bool | None:
        """None while the student is not told."""
        question, typed = self.question, self.typed
        told = self.over or not (self.runs or self._look.presenting)
        if not (question and question.has_key and typed and told and self.policy.verdicts):
            return None
        return _accepts(question, typed)

    @property
    def over(self) -> bool:
        visit, answer, question = self._visit, self._answer, self.question
        if visit.concluded or visit.watching or not (answer and question):
            return visit.concluded
        return answer.shown or (self.policy.verdicts and _accepts(question, answer.typed))

    @property
    def may_reveal(self) -> bool:
        return bool(self.question and self.question.has_key and self.policy.keys)

    @property
    def pending(self) -> bool:
        """Whether the slide has its conclusion still to come."""
        return (self.may_reveal or self._visit.watching) and not (self.over or self.holds)

    @property
    def concealing(self) -> bool:
        """Whether a banner would give the outcome away."""
        if not self.question or self.over:
            return False
        return self.holds or self.pending or self._store.scene.position <= self._span()[0]

    def card(self) -> TaskCard | None:
        question, key = self.question, self.over and self.may_reveal
        return question_card(question, self.typed, self.right is not None, key) if question else None

    def choose(self, place: int) -> None:
        if self.question and place < len(self.question.choices):
            self.answer(str(place))

    def answer(self, typed: str) -> None:
        """Raises `InputError` if it cannot be read, which costs no try."""
        if not (self.question and self.open):
            return
        self.question.accepts(typed)
        if self._look.presenting:
            self._visit.pick = "" if typed == self._visit.pick else typed
            self.changed.emit()
        else:
            self._visit.watching = self.runs
            keep_try(self._store, "question", typed)
            self._run()

    def refuses(self, position: float) -> bool:
        """To go there, or even back: a stepped panel's position 0 is an overview, with every result."""
        return self.holds and position != self._span()[0] and self.insist()

    def refuses_edit(self, changes: Changes) -> bool:
        known = fields(type(self._store.heading.state.settings))
        computed = any(name in known and not known[name].cosmetic for name in changes)
        return self.locks and computed and self.insist()

    def insist(self) -> bool:
        """Asks for an answer first, and says that it did."""
        self._visit.insisted = True
        self.changed.emit()
        return True

    def skip(self) -> bool:
        """Goes on without an answer. False if nothing is to be seen, or it must wait for one."""
        if not (self.policy.keys and (self.runs or self.may_reveal)):
            return False
        self._visit.skipped, self._visit.watching = True, self.runs
        if self.runs:
            self._run()
        else:
            self.conclude()
        return True

    def conclude(self) -> None:
        """Cuts the experiment short, if it is running, and shows the right answer."""
        visit, question, typed = self._visit, self.question, self.typed
        visit.watching, visit.concluded = False, True
        if self._player.playing:
            self._player.go(self._span()[1])
        recorded = not self._look.presenting and bool(typed or self._look.studying)
        if question and recorded and self.may_reveal and not _accepts(question, typed):
            keep_shown(self._store, "question")
        self.changed.emit()

    def take_back(self) -> bool:
        """Hides the right answer from a class again, and says whether it showed."""
        if shown := self._look.presenting and self._visit.concluded:
            self._visit.concluded = False
            self.changed.emit()
        return shown

    @property
    def _answer(self) -> Answer | None:
        return None if self._look.presenting else answer_to(self._store, "question")

    @property
    def _visit(self) -> _Visit:
        if self._latest.to != (to := (self._store.heading.key, self._look.presenting)):
            self._latest = _Visit(to)
        return self._latest

    def _arrive(self, _position: float, in_place: bool) -> None:
        if not in_place:
            self._latest = _Visit((None, False))
        if self.concealing and self._store.scene.forget_ahead():  # its curves would show the outcome
            self._player.arrive(self._store.destination)

    def _run(self) -> None:
        """Steps that are asked for are left to the student."""
        if self.runs and not self._store.heading.ask and self._store.scene.position < self._span()[1]:
            if self.stepped:
                self._player.step(1)
            else:
                self._player.play(self._span()[1])
        self._conclude_at_the_end()
        self.changed.emit()

    def _conclude_at_the_end(self) -> None:
        store = self._store
        if not self.question or self._look.presenting or store.heading.ask or self._player.busy:
            return
        if self.unfolding and (store.scene.position >= self._span()[1] or store.scene.halted):
            self.conclude()


def _accepts(question: Question, typed: str) -> bool:
    try:
        return question.accepts(typed)
    except InputError:  # there is none, or the question has been changed since
        return False
