"""Going forwards and back as a clicker does: through a slide's steps, and then through the slides."""

from contextlib import nullcontext
from typing import Protocol

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from nnviz.app.document.presets import course_number
from nnviz.app.document.span import is_stepwise, last_position
from nnviz.app.tasks.attempt import Attempt
from nnviz.app.tasks.prediction import Prediction
from nnviz.app.workspace import Workspace
from nnviz.core.study.cards import TaskCard
from nnviz.core.study.questions import asked
from nnviz.core.study.tasks import Policy


class Guide(Protocol):
    """It decides where forwards and back lead, in an assignment."""

    policy: Policy

    def forward(self) -> None: ...

    def back(self) -> None: ...


class Clicker(QObject):
    """It also keeps the class's question: while asking, going forwards first reveals the step's results."""

    changed = Signal()
    ended = Signal()  # it was asked to go past the last slide or, when studying, past the summary

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._store, self._player = workspace, workspace.store, workspace.player
        self._revealed: object = None  # the settings and the step whose results are showing
        self._played = False  # it has itself moved this slide on
        self._posed = False  # it has put this slide's question or challenge to the class
        self._last = self._store.heading  # the slide that was last on show
        self._past_the_end = False
        self._guide: Guide | None = None
        self._store.replaced.connect(self._forget)
        self.prediction, self.attempt = Prediction(workspace, self.span), Attempt(workspace)
        self._player.refuses = lambda to: self.prediction.refuses(to) or self.attempt.refuses(to)
        self.prediction.changed.connect(self.changed)
        self.attempt.changed.connect(self.changed)

    @property
    def at_summary(self) -> bool:
        """When studying, a summary follows the last slide."""
        return self._past_the_end and self._workspace.look.studying

    @property
    def hiding(self) -> bool:
        scene = self._store.scene
        return self._store.heading.ask and self._revealed != (scene.settings, int(scene.position))

    @property
    def question(self) -> bool:
        """Whether there is a hidden result to reveal."""
        return self.hiding and bool(asked(self._store.scene.frame()))

    @property
    def _to_pose(self) -> bool:
        """A class first sees a slide with its caption, and its question or challenge at the next press."""
        prediction = self.prediction
        if not (self._workspace.look.presenting and (prediction.question or self.attempt.challenge)):
            return False
        begun = prediction.typed or prediction.over or self._store.destination > self.span()[0]
        return not (self._posed or begun)

    def card(self) -> TaskCard | None:
        """The slide's question or its challenge, for the stage."""
        return None if self._to_pose else self.prediction.card() or self.attempt.card()

    def hand_to(self, guide: Guide | None) -> None:
        self._guide, self.prediction.policy = guide, guide.policy if guide else Policy()

    def toggle_asking(self) -> None:
        self._store.toggle_asking()
        self._revealed = None
        self.changed.emit()

    def reveal(self) -> None:
        self._revealed = (self._store.scene.settings, int(self._store.scene.position))
        self.changed.emit()

    def step(self, direction: int, fine: bool = False) -> None:
        """Within the panel."""
        if direction > 0 and self.question:
            self.reveal()
        else:
            self._player.step(direction, fine)

    def forward(self) -> None:
        scene, (first, last) = self._store.scene, self.span()
        unfinished, prediction = self._store.destination < last, self.prediction
        if self._guide:
            self._guide.forward()
        elif self.at_summary:
            self.turn(1)
        elif self._to_pose:
            self._pose(True)
        elif prediction.holds:
            if not (prediction.skip() if prediction.insisted else prediction.insist()):
                self.turn(1)
        elif prediction.pending and self._player.playing:
            prediction.conclude()
        elif self.question:
            self.reveal()
        elif self.attempt.waits and not prediction.pending:
            if not self.attempt.settle():
                self.turn(1)
        elif unfinished and self._stepwise(first, last):
            self._played = True
            self._player.step(1)
        elif unfinished and not (self._played or scene.halted or self._player.playing):
            self._played = True
            self._player.play(last)
        elif prediction.pending:
            prediction.conclude()
        else:
            self.turn(1)

    def back(self) -> None:
        first, last = self.span()
        if self._guide:
            self._guide.back()
        elif self.at_summary:
            self.turn(-1)
        elif self.prediction.take_back():
            pass
        elif self._posed and self._store.destination <= first:
            self._pose(False)
        elif self._store.destination <= first or not self._store.scene.pacing.scrubs:
            if self.turn(-1) and self._stepwise(*self.span()):
                self._player.go(self.span()[1])
        elif self._stepwise(first, last):
            self.step(-1)
        else:
            self._played = False
            self._player.go(first)

    def _pose(self, posed: bool) -> None:
        self._posed = posed
        self.changed.emit()

    def follow(self, key: QKeyEvent) -> bool:
        """Some clickers send Down or Enter, and Up. Says whether this key, which nothing took, is such."""
        forward = key.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (self._workspace.look.presenting and (forward or key.key() == Qt.Key.Key_Up)):
            return False
        self._workspace.act(self.forward if forward else self.back)
        return True

    def beside(self, direction: int) -> int:
        """The index of the next slide or the previous one, which may lie just past either end."""
        if self._store.index is not None:
            return self._store.index + direction
        if (left := self._store.index_of(self._last)) is not None:
            return left  # from a panel, back to where the lesson was left
        return 0 if direction > 0 else -1

    def turn(self, direction: int) -> bool:
        """To the next slide or the previous one, as it was saved. Says whether there is one."""
        index = self.beside(direction)
        if self.at_summary:
            return self._leave_summary(direction)
        if 0 <= index < len(self._store.slides):
            with self._workspace.leaving() if self._preparing() else nullcontext():
                self._store.open_slide(index)
            return True
        if index > 0 and self._workspace.look.studying:
            self.sum_up()
        elif index > 0:
            self.ended.emit()
        return False

    def sum_up(self) -> None:
        if self._player.playing:
            self._player.pause()
        self._past_the_end = True
        self.changed.emit()

    def _leave_summary(self, direction: int) -> bool:
        if direction > 0:
            self.ended.emit()
        else:
            self._past_the_end = False
            self.changed.emit()
        return direction < 0

    def _preparing(self) -> bool:
        """Whether the slide was changed by someone who may want to keep that.

        A class or a student tries something on nearly every slide, and an offer at each would be noise.
        """
        store = self._store
        if store.index is None or not store.experimented or self._workspace.look.presenting or store.answers:
            return False
        saved = store.slides[store.index].state
        only_played = (
            self._played and store.scene.settings == saved.settings and store.scene.data is saved.data
        )
        return not only_played and not course_number(store.slides)

    def span(self) -> tuple[float, float]:
        """The positions at which it enters and leaves what is on show."""
        store = self._store
        first = store.slides[store.index].state.position if store.index is not None else 0
        return first, last_position(store.scene, store.heading.until)

    def _stepwise(self, first: float, last: float) -> bool:
        return is_stepwise(self._store.scene, first, last)

    def _forget(self) -> None:
        self._posed &= self._store.heading.key == self._last.key  # a challenge that starts again stays
        self._revealed, self._played, self._past_the_end = None, False, False
        if self._store.index is not None:
            self._last = self._store.heading
