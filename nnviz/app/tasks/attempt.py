"""Follows a student's work on a slide's challenge."""

import time
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from nnviz.app.document.answering import answer_to, keep_shown, keep_try
from nnviz.app.document.judging import Item, Verdict, judge
from nnviz.app.document.lesson import Answer
from nnviz.app.workspace import Workspace
from nnviz.core.scene import State
from nnviz.core.settings import Changes, edited
from nnviz.core.study.cards import TaskCard, challenge_card
from nnviz.core.study.challenges import Standing, allowed, standing_of
from nnviz.core.study.tasks import Challenge
from nnviz.formats.errors import InputError
from nnviz.i18n import _

_GLANCE, _REST = 100, 400  # milliseconds between two measures, and without a move before one counts
_CHEAP = 0.005  # seconds; a dearer measure waits for the rest


class Attempt(QObject):
    """The goals follow every move, but only a state at which the student stops solves the challenge."""

    changed = Signal()
    solved = Signal()  # just now, and by the student

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._store, self._player, self._look = workspace.store, workspace.player, workspace.look
        self._message = workspace.message
        self._measured: tuple[Challenge, Standing] | None = None
        self._judged: tuple[Challenge, Answer, bool] | None = None
        self._cost = 0.0
        self._glance = QTimer(self, singleShot=True, interval=_GLANCE)
        self._rest = QTimer(self, singleShot=True, interval=_REST)
        self._glance.timeout.connect(self._measure)
        self._rest.timeout.connect(self._rested)
        self._player.moved.connect(self._moved)
        self._store.rearranged.connect(self._moved)

    @property
    def challenge(self) -> Challenge | None:
        challenge = self._store.heading.challenge
        return challenge if challenge and self._store.index is not None else None

    @property
    def waits(self) -> bool:
        """Whether the slide is the student's to act on, so that Next leaves it and does not play it."""
        return bool(self.challenge) and not (self._look.presenting or self._store.heading.ask)

    @property
    def by_hand(self) -> bool:
        """Whether a goal allows no step. Else a student could let the steps solve it, and edit the result."""
        goals = self.challenge.goals if self.challenge and self._look.studying else ()
        limits = (goal.most for goal in goals if goal.value == "position" and goal.most is not None)
        return any(most <= self._start.position for most in limits)

    def refuses(self, position: float) -> bool:
        """To go there, in which case it says why."""
        if refused := self.by_hand and position > self._start.position:
            self._message.complain(_("This challenge is solved by hand, so the steps do not run here."))
        return refused

    @property
    def standing(self) -> Standing | None:
        """As last measured."""
        return self._measured[1] if self._measured and self._measured[0] is self.challenge else None

    @property
    def done(self) -> bool:
        """Whether the lesson holds an answer that solves it."""
        challenge, answer, index = self.challenge, answer_to(self._store, "challenge"), self._store.index
        if not (challenge and answer) or index is None:
            return False
        if not self._judged or self._judged[:2] != (challenge, answer):
            verdict = judge(Item(self._store.slides[index], "challenge", index), answer)
            self._judged = challenge, answer, verdict is Verdict.RIGHT
        return self._judged[2]

    @property
    def shown(self) -> bool:
        """Whether the student saw the solution before finding one."""
        return bool((answer := answer_to(self._store, "challenge")) and answer.shown)

    @property
    def untouched(self) -> bool:
        return not self._store.experimented and self._store.destination == self._start.position

    def card(self) -> TaskCard | None:
        kind = self._store.scene.settings_type
        return challenge_card(self.challenge, self.standing, kind) if self.challenge else None

    def settle(self) -> bool:
        """Keeps what is on show if it is the first to solve the challenge, and says whether it did."""
        self._measure()
        solves = self.standing and self.standing.solved and not self.untouched
        if not solves or self._look.presenting or self.done:
            return False
        if self._player.busy:
            self._player.pause()
        keep_try(self._store, "challenge")
        if self.challenge and (answer := answer_to(self._store, "challenge")) and not answer.shown:
            self.solved.emit()
        return True

    def start_again(self) -> None:
        self._reopen({}, self._start.position)

    def put_back(self) -> None:
        """Undoes the forbidden changes, and keeps the others if they can stand alone."""
        scene, start, kept = self._store.scene, self._start, dict[str, object]()
        with suppress(InputError):
            changes = allowed(self.challenge, start.settings, scene.settings) if self.challenge else {}
            edited(start.settings, changes)
            kept.update(changes)
        self._reopen(kept, start.position if scene.run_type else scene.position)

    def show_solution(self) -> None:
        if self.challenge and (solution := self.challenge.solution):
            start = self._start
            edited(start.settings, solution.settings)  # which raises now, if it no longer fits
            if not (self.done or self._look.presenting):
                keep_shown(self._store, "challenge")
            self._reopen(
                solution.settings, start.position if solution.position is None else solution.position
            )

    @property
    def _start(self) -> State:
        return self._store.slides[self._store.index or 0].state

    def _reopen(self, changes: Changes, position: float) -> None:
        self._store.reopen_slide(changes)
        self._player.go(position)

    def _moved(self) -> None:
        if self.challenge:
            self._rest.start()
            if not self._glance.isActive() and (self._cost < _CHEAP or not self.standing):
                self._glance.start(_GLANCE if self.standing else 0)

    def _rested(self) -> None:
        if self._store.dragging:
            self._measure()
            self._rest.start()  # nothing tells of a drag's end
        elif not self._player.busy:
            with suppress(InputError):  # the lesson has no room for another answer
                self.settle()

    def _measure(self) -> None:
        if not (challenge := self.challenge):
            return
        began, before = time.perf_counter(), self.card()
        try:
            self._measured = challenge, standing_of(challenge, self._start, self._store.scene)
        except InputError:  # the panel has no numbers, as without its model
            self._measured = None
        self._cost = time.perf_counter() - began
        if self.card() != before:
            self.changed.emit()
