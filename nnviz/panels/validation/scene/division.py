"""Which rows each fold holds out, which are kept apart from them all, and the networks to train on them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import msgspec
import numpy as np

from nnviz import i18n
from nnviz.core.runs.slices import Job
from nnviz.core.supervised.problem import Problem, held_out, samples_of, spaced
from nnviz.formats.errors import InputError
from nnviz.formats.table import Samples, Table
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.data import datasets, folds
from nnviz.panels.validation.scene.settings import GENERATED_CLASSES, MOST_FOLDS, ValidationSettings

TRAINING, APART = -1, -2  # in `chart`, where a held-out row has its class's number
_CHART_LINES, _CHART_ROWS = 150, 600
_AT_ONCE = 400_000  # rows of hold-out splits that are drawn with no noticeable wait
_ROWS = ("dataset", "features", "rare", "data_seed")
_DIVIDING = (*_ROWS, "test_share", "scheme", "folds", "shuffle", "splits", "sweep")


class _Splits(Sequence[Array]):
    """Each is drawn when it is first needed, since twenty of a large table would stall the window."""

    def __init__(self, seeds: range, draw: Callable[[int], Array]) -> None:
        self._seeds, self._draw = seeds, cache(draw)

    def __len__(self) -> int:
        return len(self._seeds)

    def __getitem__(self, index: Any) -> Any:
        return self._draw(self._seeds[index])


class Division:
    """A sweep first puts some rows `apart`. The `folds` are drawn from the others, the `pool`."""

    def __init__(self, settings: ValidationSettings, samples: Samples) -> None:
        self._settings = settings
        self.dropped = np.arange(0)  # the generated rows that were taken out to make a class rare
        if settings.dataset in GENERATED_CLASSES:
            last = np.flatnonzero(samples.y == len(samples.classes) - 1)
            self.dropped = last[max(1, round(settings.rare * len(last))) :]
            x, y = (np.delete(values, self.dropped, axis=0) for values in (samples.x, samples.y))
            samples = samples.with_rows(x, y)
        if len(samples.y) < 2:
            raise InputError(_("Cross-validation needs at least two rows. Choose another data set."))
        self.samples, none = samples, np.zeros(len(samples.y), bool)
        self.labels = (samples.y if samples.classes else none).astype(np.uint8)  # bytes sort fastest
        apart = none if settings.sweep == "none" else held_out(settings, samples)
        self.apart, self.pool = np.flatnonzero(apart), np.flatnonzero(~apart)
        if settings.sweep != "none" and not apart.any():
            raise InputError(_("A sweep needs rows kept apart for its final test. Raise the test fraction."))
        self.plane = Problem(settings, samples, none)  # unscaled: for the maps, the names and the shape
        self.axes = tuple(self.plane.telling_columns) if len(samples.inputs) > 2 else (0, 1)
        self.ranges = self.plane.ranges(self.axes)
        labels, holdout = self.labels[self.pool], settings.scheme == "holdout"
        self.folds = self._splits(labels) if holdout else [self.pool[fold] for fold in self._folds(labels)]
        # The folds on the chart so far. `prepare` adds the others.
        self.ready = min(settings.splits, _AT_ONCE // len(labels) + 1) if holdout else len(self.folds)
        self._charts: dict[bool, tuple[Array, Array]] = {}

    def prepare(self) -> Iterator[None]:
        """Draws the remaining splits, one at a time."""
        while self.ready < len(self.folds):
            self.folds[self.ready]
            self.ready += 1
            self._charts.clear()
            yield

    def _splits(self, labels: Array) -> Sequence[Array]:
        settings, pool = self._settings, self.pool
        seeds = range(settings.data_seed, settings.data_seed + settings.splits)
        splits = _Splits(
            seeds, lambda seed: pool[datasets.split(len(pool), settings.test_share, seed, labels)]
        )
        if not len(splits[0]):
            raise InputError(_("This test fraction holds out no row. Raise it."))
        return splits

    def _folds(self, labels: Array) -> list[Array]:
        settings, rows = self._settings, len(labels)
        seed = settings.data_seed if settings.shuffle else None
        if settings.scheme == "leave-one-out" and rows > MOST_FOLDS:
            message = _(
                "Leave-one-out trains a network for each row, and takes up to {most} rows. Use k-fold."
            )
            raise InputError(message.format(most=i18n.integer(MOST_FOLDS)))
        count = max(rows, 2) if settings.scheme == "leave-one-out" else settings.folds
        if count > rows:
            message = _("There are more folds ({folds}) than rows to divide among them ({rows}).")
            raise InputError(message.format(folds=count, rows=rows))
        if settings.scheme == "leave-one-out":
            return folds.leave_one_out(rows)
        if settings.scheme == "kfold":
            return folds.k_fold(rows, count, seed)
        if not self.samples.classes:
            raise InputError(_("Only classes can be stratified, and this target is a number. Use k-fold."))
        members = np.bincount(labels)
        if count > members.min():
            message = _("There are more folds ({folds}) than “{name}” has rows ({rows}). Use fewer folds.")
            name = self.plane.class_names()[int(members.argmin())]
            raise InputError(message.format(folds=count, name=name, rows=int(members.min())))
        return folds.stratified(labels, count, seed)

    @cached_property
    def gap(self) -> tuple[int, int] | None:
        """A fold and a class of which it holds out no row, if stratifying would mend that."""
        if self._settings.scheme != "kfold" or np.bincount(self.labels[self.pool]).min() < len(self.folds):
            return None
        found = np.zeros((len(self.folds), self.labels.max() + 1), bool)
        owners = np.repeat(np.arange(len(self.folds)), list(map(len, self.folds)))
        found[owners, self.labels[np.concatenate(self.folds)]] = True
        gaps = np.argwhere(~found)
        return (int(gaps[0, 0]), int(gaps[0, 1])) if len(gaps) else None

    def chart(self, by_fold: bool) -> tuple[Array, Array]:
        """The rows from left to right, and (folds, rows) of what each is used for. Both thinned if large."""
        if by_fold not in self._charts:
            first = np.full(len(self.labels), len(self.folds), np.uint16)
            for fold in reversed(range(1 if self._settings.scheme == "holdout" else len(self.folds))):
                first[self.folds[fold]] = fold
            first[self.apart] += 1
            order = np.lexsort((self.labels, first)) if by_fold else np.arange(len(first))
            shown = spaced(order, _CHART_ROWS)
            place = np.full(len(first), len(shown))  # a spare column takes the rows that are not shown
            place[shown] = np.arange(len(shown))
            uses = np.full((min(len(self.folds), _CHART_LINES), len(shown) + 1), TRAINING)
            uses[:, place[self.apart]] = APART
            for fold in range(self.ready):
                rows = self.folds[fold]
                uses[fold * len(uses) // len(self.folds), place[rows]] = self.labels[rows]
            self._charts[by_fold] = shown, uses[:, :-1]
        return self._charts[by_fold]


_divided = lru_cache(maxsize=2)(Division)


class Plan:
    """Fit number `value * len(folds) + fold` trains one candidate without one fold.

    A sweep's last fit trains the best candidate on the whole pool, and alone is scored on the rows apart.
    """

    def __init__(self, settings: ValidationSettings, table: Table | None) -> None:
        # The division is the same object until a setting changes that it depends on.
        dividing = ValidationSettings(scaled=False, **{name: settings.value_of(name) for name in _DIVIDING})
        self.settings, self.division = settings, _divided(dividing, samples_of(settings, table))
        self.samples, self.folds = self.division.samples, self.division.folds
        self.values = settings.tried()
        changes = [settings.choice(value) for value in self.values] or [{}]
        self.candidates = [msgspec.structs.replace(settings, **change) for change in changes]
        self.final = len(self.candidates) * len(self.folds)  # the last fit's number, if there is a sweep
        self.fits = self.final + bool(self.values)

    def held(self, fit: int) -> Array:
        """The rows that a fit is scored on."""
        return self.division.apart if fit == self.final else self.folds[fit % len(self.folds)]

    def sample(self, fit: int, most: int) -> tuple[Array, Array]:
        """Up to `most` training rows and as many held-out ones, and a mask of the latter."""
        is_held = np.zeros(len(self.samples.y), bool)
        is_held[self.held(fit)] = True
        some = spaced(self.division.pool, most)
        rows = np.append(some[~is_held[some]], spaced(self.held(fit), most))
        return rows, is_held[rows]

    def problem(self, fit: int) -> Job[Problem]:
        """Its scaling is fitted on this fit's training rows alone, a column at a time."""
        test, train = np.zeros((2, len(self.samples.y)), bool)
        test[self.held(fit)] = train[self.division.pool] = True
        train &= ~test
        problem = Problem(self.settings, self.samples, test, train)
        yield from problem.fitting()
        return problem

    def balance(self, fit: int) -> list[int]:
        """How many of the held-out rows each class has."""
        labels = self.division.labels[self.held(fit)]
        return list(np.bincount(labels, minlength=len(self.samples.classes)).tolist())
