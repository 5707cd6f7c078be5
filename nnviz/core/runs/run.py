"""Training as a process that can be paused, rewound, edited and saved.

Any position is the nearest checkpoint plus a replay of the log of recipes, which gives the same bits as the
first time. Another processor rounds otherwise, so a replay of a saved run is checked against what was saved.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Generic, NamedTuple

import numpy as np

from nnviz.core.runs.gradual import Gradual
from nnviz.core.runs.slices import CALL, SLICE, Job, work_on
from nnviz.core.runs.snapshot import MOST_EPOCHS, Snapshot, check_arrival, check_batch_end
from nnviz.core.runs.timeline import MOST_CHECKPOINTS, Checkpoints, History, Log
from nnviz.core.runs.trainable import Checkpoint, R, Trainable, row_at
from nnviz.model.arrays import Array
from nnviz.model.evaluation import Metrics
from nnviz.model.optimizers import MEMORY


class _Measurement(NamedTuple):
    parameters: Array
    scoring: object
    metrics: Gradual[Metrics]


class Run(Generic[R]):
    """A model in training, from its start parameters or from a snapshot. Raises ValueError on a misfit.

    `metrics` are the latest measured, and a finished `seek` leaves them current. So do starting a run and
    `follow`, if measuring takes no more than a slice.
    """

    most_checkpoints = MOST_CHECKPOINTS

    def __init__(self, model: Trainable[R], log: Log[R], origin: Array | Snapshot) -> None:
        self.model, self.log = model, log
        self._latest: _Measurement | None = None
        if isinstance(origin, Snapshot):
            origin.check(model, log)
            self._load(origin)
        else:
            model.check(log.recipe(0))
            self._begin(Checkpoint(0.0, origin, np.zeros((0, len(origin)), origin.dtype), 0))
            next(self.seek(0), None)

    def snapshot(self) -> Snapshot:
        """Shares the run's arrays, none of which will ever change."""
        past = tuple(self._checkpoints.states), self._history.rows
        return Snapshot(self._state, *past, self.metrics, self._measured, self._row_due, self._diverged)

    def _begin(self, start: Checkpoint) -> None:
        blank = Metrics.unmeasured(self.model.classes)
        self._load(Snapshot(start, (start,), blank.values[None], blank, False, row_due=True, diverged=False))

    def _load(self, snapshot: Snapshot) -> None:
        self.metrics = snapshot.metrics
        self._checkpoints = Checkpoints(snapshot.checkpoints, self.most_checkpoints)
        self._history = History(snapshot.history)
        self._row_due = snapshot.row_due
        self._diverged = snapshot.diverged
        self._sound = self._checkpoints.furthest  # divergence goes back no further than this
        self._saved_until = self.reached  # what came before may have been trained on another processor
        self._confirmed: set[int] = set()  # the epochs of it that replay alike on this one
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
    def recipe(self) -> R:
        """The one in force at this position."""
        return self.log.recipe_at(self.position)

    @property
    def history(self) -> Array:
        """A record for each whole epoch from 0 to `reached`, with NaN for what does not apply."""
        return self._history.named

    @property
    def parameters(self) -> Array:
        """Read-only."""
        return self._present.parameters

    def previous_batch(self) -> float:
        return self.log.batch_around(self.position)[0]

    def next_batch(self) -> float:
        return self.log.batch_around(self.position + 16 * math.ulp(self.position + 1))[1]

    def follow(self, log: Log[R]) -> None:
        """Takes a log that differs from the old one in its last entry, and forgets all from there on."""
        self.model.check(log.recipe_at(log.positions[-1]))
        self.log = log
        self.forget_from(log.positions[-1])

    def drop_job(self) -> None:
        """Work that is half done refers to its run, which would then wait for the garbage collector."""
        self._job = None

    def forget_from(self, since: float) -> None:
        self.drop_job()
        if self.reached < since:
            return
        state = self._state if self.position == since else self._checkpoints.nearest(since)
        self._checkpoints.end_at(state)
        self._history = History(self._history.rows[: int(state.position) + 1])
        self._row_due = state.position == since and since % 1 == 0
        self._diverged, self._sound = False, state
        self._saved_until = min(self._saved_until, state.position)
        self._move(state)
        next(self.seek(since), None)

    def seek(self, position: float) -> Iterator[None]:
        """Goes to the first end of a batch at or after `position`, or as far as it can, and measures.

        It yields after each slice of work, and may be dropped at any yield. A later seek takes up a batch or
        a measurement that this one left half done.
        """
        while work_on(self._jobs(min(position, MOST_EPOCHS))):
            yield

    def _jobs(self, goal: float) -> Iterator[float]:
        goal = self.log.batch_around(goal)[1]
        while (job := self._next_job(goal)) is not None:
            for effort in job:  # noqa: UP028 - `yield from` would close the job when a seek is dropped
                yield effort
            self._job = None
            yield 20 * CALL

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

    def _replay(self, state: Checkpoint, goal: float) -> Job[tuple[Checkpoint, bool]]:
        """Trains out of sight. Gives the state at the goal, or the first that is not finite."""
        finite = True
        while finite and state.position < goal:
            recipe, stop = self.log.recipe_at(state.position), self._stop_row(state, goal)
            state, finite = yield from self.model.train(self._taken_over(state), recipe, stop)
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
        if not alike:
            self._begin(self._checkpoints.states[0])
            return
        self._confirmed.add(epoch)
        if state.position <= goal:
            self._checkpoints.passed(state)
            self._move(state)

    def _stop_row(self, state: Checkpoint, goal: float) -> int:
        """Where the next piece of training ends: at the goal, the next recipe, or after a slice's worth."""
        following = self.log.entry_at(state.position) + 1
        if following < len(self.log.positions) and self.log.positions[following] <= goal:
            goal = self.log.positions[following]
            check_batch_end(goal, self.log)
        recipe = self.log.recipe_at(state.position)
        last = recipe.rows if goal >= int(state.position) + 1 else row_at(goal, recipe)
        return min(last, row_at(state.position, recipe) + self.model.rows_at_once(recipe))

    def _advance(self, stop: int) -> Job[None]:
        recipe = self.recipe
        state, finite = yield from self.model.train(self._present, recipe, stop)
        whole, metrics = state.position % 1 == 0, None
        if state.position > self.reached:
            if finite and whole:
                metrics = yield from self._evaluate(state)
            if not finite or (metrics and not metrics.bounded):
                yield from self._retreat(state.position)
                return
            self._checkpoints.extend(state)
        if whole:
            self._checkpoints.passed(state)
        self._move(state)
        if metrics:
            self._history.append(metrics.values)
            self.metrics, self._measured, self._sound = metrics, True, state
            self._row_due = self._present is not state  # a logged edit has changed it since it was measured
        if self.recipe is not recipe:
            yield SLICE  # for making the next recipe

    def _measure(self) -> Job[None]:
        metrics = yield from self._evaluate(self._present)
        if self._sound.position < self.position == self.reached:
            if not metrics.bounded:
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
            if finite and (yield from self._evaluate(state)).bounded:
                good = state
            else:
                bad = state.position
        self._checkpoints.end_at(good)
        self._sound, self._diverged = good, True
        self._move(good)

    def _move(self, state: Checkpoint) -> None:
        """States are kept as they arrived, so that a recipe logged at their position can be replaced."""
        self._state, self._present = state, self._taken_over(state)
        self._measured, self._job = False, None

    def _taken_over(self, state: Checkpoint) -> Checkpoint:
        """Under a recipe logged at its position: with what that sets by hand, and a new optimiser at rest."""
        entry = self.log.entry_at(state.position)
        if self.log.positions[entry] < state.position:
            return state
        previous, recipe = self.log.recipe(entry - 1) if entry else None, self.log.recipe(entry)
        if previous is None or previous.optimizer != recipe.optimizer:
            memory = np.zeros((len(MEMORY[recipe.optimizer]), self.model.size), state.parameters.dtype)
            state = replace(state, memory=memory, updates=0)
        parameters = self.model.set_by_hand(state.parameters, previous, recipe)
        return state if parameters is state.parameters else replace(state, parameters=parameters)

    def _evaluate(self, state: Checkpoint) -> Job[Metrics]:
        """An edit that changes no measurement, such as a new learning rate, keeps it, done or not."""
        recipe = self.log.recipe_at(state.position)
        scoring, latest = self.model.scoring(recipe), self._latest
        if latest is None or latest.parameters is not state.parameters or latest.scoring != scoring:
            metrics = Gradual(self.model.measure(state, recipe), at_once=0)
            self._latest = latest = _Measurement(state.parameters, scoring, metrics)
        return latest.metrics.rest()
