"""Training as a process that can be paused, rewound, edited and saved.

Positions count epochs: 2.5 is halfway through the third. Any position is the nearest checkpoint plus a
replay of the log of recipes, which gives the same bits as the first time. Another processor rounds
otherwise, so a replay of a saved run is checked against it, and training starts again if they differ.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike

from nnviz.model.arrays import Array
from nnviz.model.effort import CALL, SLICE, Job
from nnviz.model.evaluation import Evaluator, Metrics, fold_dropout
from nnviz.model.network import Architecture, Network
from nnviz.model.snapshot import MOST_EPOCHS, Snapshot, check_arrival, check_batch_end
from nnviz.model.timeline import Checkpoints, History, Log
from nnviz.model.training import Recipe, State, Trainer, inference_scale, take_over

__all__ = ["MOST_EPOCHS", "Metrics", "Run", "Snapshot"]

LARGEST_LOSS = 1e30  # training that passes this has diverged


class Run:
    """A network in training. It starts from `network`, copied unless it is read-only, in `dtype` if given.

    `metrics` are the latest measured, and a finished `seek` leaves them current. So do making a run and
    `follow`, if measuring takes no more than a slice.
    """

    def __init__(self, network: Network, recipe: Recipe, dtype: DTypeLike | None = None) -> None:
        recipe.check(network)
        parameters = network.parameters
        parameters = parameters.astype(
            dtype or network.architecture.training_type, copy=parameters.flags.writeable
        )
        start = State(0.0, parameters, np.zeros((0, len(parameters)), parameters.dtype), 0)
        self._begin(network.architecture, Log([0.0], lambda _entry: recipe), start)
        next(self.seek(0), None)

    @classmethod
    def restore(cls, architecture: Architecture, log: Log, snapshot: Snapshot) -> "Run":
        """The run that left this log and snapshot, with no training. Raises ValueError if they do not fit."""
        snapshot.check(architecture, log)
        run = cls.__new__(cls)
        run._load(architecture, log, snapshot)
        return run

    def snapshot(self) -> Snapshot:
        """Shares the run's arrays, none of which will ever change."""
        past = tuple(self._checkpoints.states), self._history.rows
        return Snapshot(self._state, *past, self.metrics, self._measured, self._row_due, self._diverged)

    def _begin(self, architecture: Architecture, log: Log, start: State) -> None:
        blank = Metrics.unmeasured(architecture)
        fresh = Snapshot(
            start, (start,), blank.values[None], blank, measured=False, row_due=True, diverged=False
        )
        self._load(architecture, log, fresh)

    def _load(self, architecture: Architecture, log: Log, snapshot: Snapshot) -> None:
        self.architecture = architecture
        self.log = log
        self.metrics = snapshot.metrics
        self._checkpoints = Checkpoints(snapshot.checkpoints)
        self._history = History(snapshot.history)
        self._row_due = snapshot.row_due
        self._diverged = snapshot.diverged
        self._sound = self._checkpoints.furthest  # divergence goes back no further than this
        self._saved_until = self.reached  # what came before may have been trained on another processor
        self._confirmed: set[int] = set()  # the epochs of it that replay alike on this one
        self._trainer: Trainer | None = None
        self._evaluator: Evaluator | None = None
        self._measured_by: Recipe | None = None
        self._job: tuple[int | str, Job[None]] | None = None
        self._move(snapshot.state)
        self._measured = snapshot.measured

    @property
    def position(self) -> float:
        return self._state.position

    @property
    def reached(self) -> float:
        """The furthest position."""
        return self._checkpoints.furthest.position

    @property
    def diverged(self) -> bool:
        """Whether the next batch would send the weights or the loss out of bounds."""
        return self._diverged and self.position == self.reached

    @property
    def recipe(self) -> Recipe:
        """The one in force at this position."""
        return self.log.recipe_at(self.position)

    @property
    def history(self) -> Array:
        """A record for each whole epoch from 0 to `reached`, with NaN for what does not apply."""
        return self._history.named

    @property
    def network(self) -> Network:
        """The weights as trained, read-only."""
        return Network(self.architecture, self._present.parameters)

    def inference_network(self) -> Network:
        """A copy of the weights as used for prediction, with classic dropout's p folded in."""
        network = Network(self.architecture, self._present.parameters.copy())
        fold_dropout(network, inference_scale(self.architecture, self.recipe))
        return network

    def previous_batch(self) -> float:
        return self.log.batch_around(self.position)[0]

    def next_batch(self) -> float:
        return self.log.batch_around(self.position + 16 * math.ulp(self.position + 1))[1]

    def follow(self, log: Log) -> None:
        """Takes a log that differs from the old one in its last entry, and forgets all from there on."""
        log.recipe_at(log.positions[-1]).check(self.network)
        since, self.log, self._job = log.positions[-1], log, None
        if self.reached < since:
            return
        measured_by = self._measured_by if self._measured and self.position == since else None
        state = self._state if self.position == since else self._checkpoints.nearest(since)
        self._checkpoints.end_at(state)
        self._history = History(self._history.rows[: int(state.position) + 1])
        self._row_due = state.position == since and since % 1 == 0
        self._diverged, self._sound = False, state
        self._saved_until = min(self._saved_until, state.position)
        self._move(state)
        if measured_by and measured_by.scores_like(self.recipe):
            self._measured, self._row_due = True, False
        next(self.seek(since), None)

    def seek(self, position: float) -> Iterator[None]:
        """Goes to the first end of a batch at or after `position`, or as far as it can, and measures.

        It yields after each slice of work, and may be dropped at any yield. A later seek takes up a batch or
        a measurement that this one left half done.
        """
        while self._work(min(position, MOST_EPOCHS)):
            yield

    def _work(self, goal: float) -> bool:
        """Does one slice of work, and says whether more is left."""
        goal, spent = self.log.batch_around(goal)[1], 0.0
        with np.errstate(all="ignore"):
            while (job := self._next_job(goal)) is not None:
                spent += 20 * CALL
                for effort in job:
                    spent += effort
                    if spent >= SLICE:
                        return True
                self._job = None
        return False

    def _next_job(self, goal: float) -> Job[None] | None:
        """Confirming, training up to some row, or measuring. Nothing on arrival."""
        if self._row_due:
            return self._resumed("measure", self._measure())
        goal = min(goal, self.reached) if self._diverged else goal
        nearest = self._checkpoints.nearest(goal)
        if not nearest.position <= self.position <= goal:
            check_arrival(nearest, self.log)
            self._move(nearest)
        if self.position == goal:
            return None if self._measured else self._resumed("measure", self._measure())
        if self.position < self._saved_until and int(self.position) not in self._confirmed:
            return self._resumed("confirm", self._confirm(goal))
        stop = self._stop_row(self._state, goal)
        return self._resumed(stop, self._advance(stop))

    def _resumed(self, name: int | str, job: Job[None]) -> Job[None]:
        """The job, or the one of that name that an earlier seek left half done."""
        if self._job is None or self._job[0] != name:
            self._job = name, job
        return self._job[1]

    def _replay(self, state: State, goal: float) -> Job[tuple[State, bool]]:
        """Trains out of sight. Gives the state at the goal, or the first that is not finite."""
        finite = True
        while finite and state.position < goal:
            stop = self._stop_row(state, goal)
            state, finite = yield from self._trainer_at(state.position).train(self._taken_over(state), stop)
        return state, finite

    def _confirm(self, goal: float) -> Job[None]:
        """Replays the rest of a saved epoch. If it ends otherwise than it did, all that was saved goes."""
        epoch = int(self.position)
        state, _finite = yield from self._replay(self._state, min(epoch + 1, self.reached))
        if state.position == epoch + 1 < self.reached:
            metrics = yield from self._evaluate(self._taken_over(state))
            alike = np.array_equal(metrics.values, self._history.rows[epoch + 1], equal_nan=True)
        else:
            alike = np.array_equal(state.parameters, self._checkpoints.furthest.parameters)
        self._measured_by = None
        if not alike:
            self._begin(self.architecture, self.log, self._checkpoints.states[0])
            return
        self._confirmed.add(epoch)
        if state.position <= goal:
            self._checkpoints.recent.append(state)
            self._move(state)

    def _stop_row(self, state: State, goal: float) -> int:
        """Where the next piece of training ends: at the goal, the next recipe, or after a slice's worth."""
        following = self.log.entry_at(state.position) + 1
        if following < len(self.log.positions) and self.log.positions[following] <= goal:
            goal = self.log.positions[following]
            check_batch_end(goal, self.log)
        trainer = self._trainer_at(state.position)
        recipe = trainer.recipe
        last = recipe.rows if goal >= int(state.position) + 1 else recipe.row_at(goal)
        return min(last, recipe.row_at(state.position) + trainer.rows_at_once)

    def _advance(self, stop: int) -> Job[None]:
        trainer = self._trainer_at(self.position)
        state, finite = yield from trainer.train(self._present, stop)
        whole, metrics = state.position % 1 == 0, None
        if state.position > self.reached:
            if finite and whole:
                metrics = yield from self._evaluate(state)
            if not finite or (metrics and not _is_bounded(metrics)):
                yield from self._retreat(state.position)
                return
            self._checkpoints.extend(state)
        if whole:
            self._checkpoints.recent.append(state)
        self._move(state)
        if metrics:
            self._history.append(metrics.values)
            self.metrics, self._measured, self._sound = metrics, True, state
            self._row_due = self._present is not state  # a logged edit has changed it since it was measured
        if self.recipe is not trainer.recipe:
            yield SLICE  # for making the next recipe

    def _measure(self) -> Job[None]:
        metrics = yield from self._evaluate(self._present)
        if self._sound.position < self.position == self.reached:
            if not _is_bounded(metrics):
                yield from self._retreat(self.position)
                return
            self._sound = self._state
        if self._row_due:
            self._history = History(np.vstack([self._history.rows[:-1], metrics.values]))
        self.metrics, self._measured, self._row_due = metrics, True, False

    def _retreat(self, bad: float) -> Job[None]:
        """Finds by bisection the last batch before `bad` that left everything in bounds, and stops there."""
        good = self._sound
        while self.log.batch_around(bad)[0] > good.position:
            start, end = self.log.batch_around((good.position + bad) / 2)
            middle = end if end < bad else start
            state, finite = yield from self._replay(good, middle)
            if finite and _is_bounded((yield from self._evaluate(state))):
                good = state
            else:
                bad = state.position
        self._checkpoints.end_at(good)
        self._sound, self._diverged = good, True
        self._move(good)

    def _move(self, state: State) -> None:
        """States are kept as they arrived, so that a recipe logged at their position can be replaced."""
        self._state, self._present = state, self._taken_over(state)
        self._measured, self._job = False, None

    def _taken_over(self, state: State) -> State:
        entry = self.log.entry_at(state.position)
        if self.log.positions[entry] < state.position:
            return state
        previous = self.log.recipe(entry - 1) if entry else None
        return take_over(state, self.architecture, previous, self.log.recipe(entry))

    def _evaluate(self, state: State) -> Job[Metrics]:
        recipe, self._measured_by = self.log.recipe_at(state.position), None
        if self._evaluator is None or self._evaluator.recipe is not recipe:
            self._evaluator = Evaluator(self.architecture, recipe, state.parameters)
        metrics = yield from self._evaluator.measure(state)
        self._measured_by = recipe
        return metrics

    def _trainer_at(self, position: float) -> Trainer:
        recipe = self.log.recipe_at(position)
        if self._trainer is None or self._trainer.recipe is not recipe:
            self._trainer = Trainer(self.architecture, recipe, self._state.parameters)
        return self._trainer


def _is_bounded(metrics: Metrics) -> bool:
    return (metrics.train_loss or 0) <= LARGEST_LOSS
