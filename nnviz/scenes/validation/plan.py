"""The rows of each fold, and the list of networks to train: each value of the sweep on each fold."""

import copy
from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np

from nnviz import i18n
from nnviz.formats.errors import InputError
from nnviz.formats.table import Samples, Table
from nnviz.i18n import _
from nnviz.model import datasets, folds
from nnviz.model.arrays import Array
from nnviz.model.effort import ELEMENT, Job
from nnviz.model.features import Scaler
from nnviz.model.training import Examples
from nnviz.scenes.field import Range
from nnviz.scenes.problem import Problem, held_out, samples_of
from nnviz.scenes.validation.settings import GENERATED_CLASSES, MOST_FOLDS, ValidationSettings

TRAINING, APART = -1, -2  # in `chart`, where a held-out row has its class's number
_CHART_LINES, _CHART_ROWS = 150, 600
_PLANE_ROWS = 5000
_CELLS = 400_000  # of a table, prepared at once


def subset(samples: Samples, rows: Array) -> Samples:
    if len(rows) == len(samples.y):
        return samples
    return msgspec.structs.replace(samples, x=samples.x[rows], y=samples.y[rows])


def spaced(rows: Array, most: int) -> Array:
    """At most `most` of them, evenly spread."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


def _scaler(x: Array, rows: Array) -> Job[Scaler]:
    """Fitted on those rows, a few columns at a time."""
    width, parts = max(1, _CELLS // len(rows)), []
    for first in range(0, x.shape[1], width):
        parts.append(Scaler.fit(np.asfortranarray(x[rows, first : first + width])))
        yield 20 * ELEMENT * len(rows) * len(parts[-1].mean)
    return Scaler(np.concatenate([p.mean for p in parts]), np.concatenate([p.deviation for p in parts]))


def _examples(problem: Problem, rows: Array) -> Job[Examples]:
    """`problem.examples(rows)`, a few rows at a time."""
    one = problem.examples(rows[:1])
    x, y = (np.empty((len(rows), part.shape[1]), part.dtype) for part in (one.x, one.y))
    height = max(1, _CELLS // (x.shape[1] + y.shape[1]))
    for first in range(0, len(rows), height):
        piece = problem.examples(rows[some := slice(first, first + height)])
        x[some], y[some] = piece.x, piece.y
        yield 10 * ELEMENT * (piece.x.size + piece.y.size)
    return Examples(x, y)


class Plane(Problem):
    """The rows as the small maps show them. It also gives the names, and the network's shape."""

    def ranges(self, axes: Sequence[int]) -> tuple[Range, Range]:
        """Close around the points, since the maps are small."""
        points = self.plane(axes)
        low, high = points.min(axis=0), points.max(axis=0)
        room = np.where(high > low, 0.08 * (high - low), np.abs(high) + 1)
        across, up = zip((low - room).tolist(), (high + room).tolist(), strict=True)
        return across, up

    def grid_for(self, scaler: Scaler, axes: Sequence[int], side: int) -> Array:
        """The grid as the network of one fold is given it."""
        twin = copy.copy(self)
        twin.scaled, twin.scaler, twin.medians = True, scaler, self.medians
        return twin.grid(axes, side)


class Plan:
    """Fit number `value * len(folds) + fold` trains one candidate without one fold.

    A sweep first puts some rows `apart`. Its last fit trains the best candidate on all the others, the
    `pool`, and is the only one to see them.
    """

    def __init__(self, settings: ValidationSettings, table: Table | None) -> None:
        self.settings = settings
        samples = samples_of(settings, table)
        self.dropped = np.arange(0)  # the generated rows that were taken out to make a class rare
        if settings.dataset in GENERATED_CLASSES:
            last = np.flatnonzero(samples.y == len(samples.classes) - 1)
            self.dropped = last[max(1, round(settings.rare * len(last))) :]
        self.samples = samples = subset(samples, np.delete(np.arange(len(samples.y)), self.dropped))
        if len(samples.y) < 2:
            raise InputError(_("Cross-validation needs at least two rows. Choose another data set."))
        self.labels = samples.y if samples.classes else np.zeros(len(samples.y), int)
        self.values = settings.tried()
        apart = held_out(settings, samples) if self.values else np.zeros(len(samples.y), bool)
        self.apart, self.pool = np.flatnonzero(apart), np.flatnonzero(~apart)
        if self.values and not apart.any():
            raise InputError(_("A sweep needs rows kept apart for its final test. Raise the test share."))
        unscaled = msgspec.structs.replace(settings, scaled=False)
        few = subset(samples, spaced(np.arange(len(samples.y)), _PLANE_ROWS))
        self.plane = Plane(unscaled, few, np.zeros(len(few.y), bool))
        self.folds = [self.pool[fold] for fold in self._divide(self.labels[self.pool])]
        changes = [settings.choice(value) for value in self.values] or [{}]
        self.candidates = [msgspec.structs.replace(settings, **change) for change in changes]
        self.final = len(self.candidates) * len(self.folds)  # the last fit's number, if there is a sweep
        self.fits = self.final + bool(self.values)
        self._charts: dict[bool, tuple[Array, Array]] = {}

    def _divide(self, labels: Array) -> list[Array]:
        settings, rows = self.settings, len(labels)
        seed = settings.data_seed if settings.shuffle else None
        if settings.scheme == "holdout":
            seeds = range(settings.data_seed, settings.data_seed + settings.splits)
            parts = [np.flatnonzero(datasets.split(rows, settings.test_share, s, labels)) for s in seeds]
            if not len(parts[0]):
                raise InputError(_("This test share holds out no row. Raise it."))
            return parts
        if settings.scheme == "leave-one-out" and rows > MOST_FOLDS:
            message = _(
                "Leave-one-out trains a network for each row, and takes up to {most} rows. Use k-fold."
            )
            raise InputError(message.format(most=i18n.integer(MOST_FOLDS)))
        count = max(rows, 2) if settings.scheme == "leave-one-out" else settings.folds
        if count > rows:
            message = _("There are more folds ({folds}) than rows to divide among them ({rows}).")
            raise InputError(message.format(folds=count, rows=rows))
        if settings.scheme != "stratified":
            return (
                folds.k_fold(rows, count, seed) if settings.scheme == "kfold" else folds.leave_one_out(rows)
            )
        if not self.samples.classes:
            raise InputError(_("Only classes can be stratified, and this target is a number. Use k-fold."))
        members = np.bincount(labels)
        if count > members.min():
            message = _("There are more folds ({folds}) than “{name}” has rows ({rows}). Use fewer folds.")
            name = self.plane.class_names()[int(members.argmin())]
            raise InputError(message.format(folds=count, name=name, rows=int(members.min())))
        return folds.stratified(labels, count, seed)

    def held(self, fit: int) -> Array:
        """The rows that a fit is scored on."""
        return self.apart if fit == self.final else self.folds[fit % len(self.folds)]

    def trained(self, fit: int) -> Array:
        """The rows that a fit learns from."""
        used = np.ones(len(self.labels), bool)
        used[self.apart] = used[self.held(fit)] = False
        return np.flatnonzero(used)

    def problem(self, fit: int) -> Job[Problem]:
        """Its scaling is fitted on this fit's training rows alone. A large table takes many slices."""
        samples, rows, problem = self.samples, self.trained(fit), copy.copy(self.plane)
        problem.samples, problem.scaled = samples, problem.from_table and self.settings.scaled
        if problem.scaled:
            problem.scaler = yield from _scaler(samples.x, rows)
            if not samples.classes:
                problem.target_scaler = Scaler.fit(samples.y[rows, None])
        problem.parts = (yield from _examples(problem, rows)), (yield from _examples(problem, self.held(fit)))
        return problem

    def balance(self, fit: int) -> list[int]:
        """How many of the held-out rows each class has."""
        return list(np.bincount(self.labels[self.held(fit)], minlength=len(self.samples.classes)).tolist())

    @cached_property
    def gap(self) -> tuple[int, int] | None:
        """A fold and a class of which it holds out no row, if stratifying would mend that."""
        if self.settings.scheme != "kfold" or np.bincount(self.labels[self.pool]).min() < len(self.folds):
            return None
        found = np.zeros((len(self.folds), self.labels.max() + 1), bool)
        owners = np.repeat(np.arange(len(self.folds)), list(map(len, self.folds)))
        found[owners, self.labels[np.concatenate(self.folds)]] = True
        gaps = np.argwhere(~found)
        return (int(gaps[0, 0]), int(gaps[0, 1])) if len(gaps) else None

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """The two columns to plot."""
        return tuple(self.plane.telling_columns) if len(self.samples.inputs) > 2 else (0, 1)

    def chart(self, by_fold: bool) -> tuple[Array, Array]:
        """The rows from left to right, and (folds, rows) of what each is used for. Both thinned if large."""
        if by_fold not in self._charts:
            first = np.full(len(self.labels), len(self.folds))
            for fold in reversed(range(1 if self.settings.scheme == "holdout" else len(self.folds))):
                first[self.folds[fold]] = fold
            first[self.apart] += 1
            order = np.lexsort((self.labels, first)) if by_fold else np.arange(len(first))
            shown = spaced(order, _CHART_ROWS)
            place = np.full(len(first), len(shown))  # a spare column takes the rows that are not shown
            place[shown] = np.arange(len(shown))
            uses = np.full((min(len(self.folds), _CHART_LINES), len(shown) + 1), TRAINING)
            uses[:, place[self.apart]] = APART
            for fold, rows in enumerate(self.folds):
                uses[fold * len(uses) // len(self.folds), place[rows]] = self.labels[rows]
            self._charts[by_fold] = shown, uses[:, :-1]
        return self._charts[by_fold]
