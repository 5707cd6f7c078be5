"""Works through a plan, one fit after another, and keeps what each one found."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from msgspec import Struct

from nnviz.core.runs.network import Fit
from nnviz.core.runs.network_slices import examples_at_once, forward_effort
from nnviz.core.runs.slices import ELEMENT, SLICE, Job, work_on
from nnviz.core.supervised.field import Field
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.data.features import Scaler
from nnviz.model.network import Network
from nnviz.model.training import Examples
from nnviz.panels.validation.scene.division import Plan

SCORE, TRAIN_SCORE, LOSS = range(3)  # the columns of `Results.scores`
KEPT_NUMBERS = 1_000_000  # of all the networks that are kept for their maps
_MAP_WORK = 1e7  # parameters × grid points


class Results(Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    """`State.run`: a row of scores for each finished fit, NaN if it diverged, and the kept networks.

    `sums` has the right answers, or the summed squared errors, behind each SCORE and TRAIN_SCORE. Lessons
    saved by 1.0.0 have none, and their fits keep NaN there. So it is with `hits`, which has the held-out
    rows of each class that a fit gets right.
    """

    scores: Array
    networks: Array
    sums: Array | None = None
    hits: Array | None = None


class Study:
    """A score is the accuracy, or for regression the mean squared error in the target's own units."""

    def __init__(self, plan: Plan, saved: Results | None = None) -> None:
        self.plan = plan
        self.architectures = [
            plan.division.plane.network(candidate).architecture for candidate in plan.candidates
        ]
        # A kept network is its scaling (a mean and a deviation for each input), then its parameters.
        self._columns = plan.samples.encoding.width + 1
        sizes = np.array([2 * self._columns + shape.parameter_count for shape in self.architectures])
        mapped = np.arange(len(plan.folds)) < max(1, KEPT_NUMBERS // sizes.sum())
        room = np.append(np.outer(sizes, mapped), sizes.max())[: plan.fits]
        self._starts = np.append(0, np.cumsum(room))
        self._networks = np.zeros(self._starts[-1])
        self._scores = np.full((plan.fits, 3), np.nan)
        self.sums = np.full((plan.fits, 2), np.nan)
        self.hits = np.full((plan.fits, len(plan.samples.classes)), np.nan, np.float32)
        self.done = 0
        self.fit: Fit | None = None  # the one in training
        self._job: Job[None] | None = None
        self.field = lru_cache(maxsize=32)(self._field)
        if saved:
            self._restore(saved)

    def _restore(self, saved: Results) -> None:
        """Raises ValueError for results that no training could have left."""
        self.done = len(saved.scores)
        ours = self.results()
        rooms = ours.scores, ours.networks, self.sums[: self.done], self.hits[: self.done]
        for room, values in zip(rooms, (saved.scores, saved.networks, saved.sums, saved.hits), strict=True):
            if values is not None:
                if values.shape != room.shape:
                    raise ValueError("the results do not fit the settings")
                room[...] = values
        scored = np.flatnonzero(~np.isnan(self._scores[:, SCORE]))
        scores = self._scores[scored][:, [SCORE, TRAIN_SCORE]]
        highest = 1 if self.plan.samples.classes else np.inf
        deviations = (self._kept(fit)[self._columns : 2 * self._columns] for fit in scored.tolist())
        possible = ((scores >= 0) & (scores <= highest)).all() and np.isfinite(self._networks).all()
        counted = not ((self.sums < 0).any() or (self.hits < 0).any() or np.isinf(self.hits).any())
        if not (counted and possible and all((row > 0).all() for row in deviations)):
            raise ValueError("the results are impossible")

    def results(self) -> Results:
        """Views of what is finished, which later fits never touch."""
        done = self.done
        return Results(
            self._scores[:done], self._networks[: self._starts[done]], self.sums[:done], self.hits[:done]
        )

    def table(self, done: int) -> Array:
        """(candidates, folds, columns) after `done` fits, with NaN for those still to come."""
        scores = self._scores[: self.plan.final].copy()
        scores[done:] = np.nan
        return scores.reshape(len(self.plan.candidates), -1, 3)

    def best(self) -> int | None:
        """The candidate with the best mean score, or of those the lowest loss. None if all diverged."""
        means = self.table(self.done).mean(axis=1)
        errors = np.round(1 - means[:, SCORE], 12) if self.plan.samples.classes else means[:, SCORE]
        first = int(np.lexsort((means[:, LOSS], errors))[0])  # NaN sorts last
        return None if np.isnan(errors[first]) else first

    def candidate(self, fit: int) -> int | None:
        return self.best() if fit == self.plan.final else fit // len(self.plan.folds)

    def advance(self) -> Iterator[None]:
        """Finishes the next fit. If dropped at a yield, the next call takes the fit up where it was."""
        self._job = self._job or self._train(self.done)
        while work_on(self._job):
            yield
        self.done, self.fit, self._job = self.done + 1, None, None

    def _train(self, fit: int) -> Job[None]:
        if (candidate := self.candidate(fit)) is None:
            return
        settings, problem = self.plan.candidates[candidate], (yield from self.plan.problem(fit))
        self.fit = Fit(problem.network(settings), problem.recipe(settings))
        yield SLICE
        if not (outcome := (yield from self.fit.work())):
            return
        network, metrics = outcome
        if problem.samples.classes:
            self._scores[fit] = metrics.test_accuracy, metrics.train_accuracy, metrics.test_loss
            self.sums[fit, [TRAIN_SCORE, SCORE]] = [confusion.trace() for confusion in metrics.counts]
            self.hits[fit] = metrics.counts[1].diagonal()
        else:
            for column, examples in zip((TRAIN_SCORE, SCORE), problem.parts, strict=True):
                self.sums[fit, column] = yield from _squared_errors(network, examples, problem.target_scaler)
            # The loss is half the squared error, of a target that each fold scaled in its own way.
            losses = np.array([metrics.test_loss, metrics.train_loss, metrics.test_loss])
            self._scores[fit] = 2 * losses * problem.target_scaler.deviation**2
        if len(kept := self._kept(fit)):
            x, y = problem.scaler, problem.target_scaler
            numbers = np.concatenate((x.mean, y.mean, x.deviation, y.deviation, network.parameters))
            kept[: len(numbers)] = numbers

    def _kept(self, fit: int) -> Array:
        return self._networks[self._starts[fit] : self._starts[fit + 1]]

    def _field(self, fit: int) -> Field | None:
        """A finished fit's answer over the plane, in the target's units. None if it was not kept."""
        kept, candidate = self._kept(fit), self.candidate(fit)
        if not len(kept) or candidate is None or np.isnan(self._scores[fit, SCORE]):
            return None
        architecture = self.architectures[candidate]
        scaling, parameters = np.split(kept, [2 * self._columns])
        (mean, deviation), division = scaling.reshape(2, -1), self.plan.division
        side = int(np.clip((_MAP_WORK / (architecture.parameter_count + 50 * len(mean))) ** 0.5, 17, 65))
        rows = division.plane.encoding.apply(division.plane.slice_rows(division.axes, side))
        rows = Scaler(mean[:-1], deviation[:-1]).apply(rows)
        network = Network(architecture, parameters[: architecture.parameter_count]).copy(np.float32)
        work = trace(network, division.plane.with_features(rows))
        return Field(*division.ranges, work.z[-1], Scaler(mean[-1:], deviation[-1:]).invert(work.a[-1]))


def _squared_errors(network: Network, examples: Examples, target_scaler: Scaler) -> Job[float]:
    """Σ (ŷ − y)², in the target's units."""
    total, size = 0.0, examples_at_once(network.architecture)
    for start in range(0, len(examples), size):
        x, y = examples.x[start : start + size], examples.y[start : start + size]
        errors = (trace(network, x).a[-1].T - y) * target_scaler.deviation
        total += float(np.square(errors).sum())
        yield 2 * forward_effort(network.architecture, len(y)) + 25 * ELEMENT * x.size
    return total
