"""Each fold's baseline, and its held-out rows that are also training rows."""

from functools import cached_property, lru_cache

import numpy as np

from nnviz.core.supervised.honesty import twins
from nnviz.model.arrays import Array
from nnviz.model.baselines import Baseline
from nnviz.panels.validation.scene.division import Division


class FoldBaselines:
    """Folds are numbered as in the division, and one more has the rows kept apart.

    A fold trains on the pool less its own rows, so each costs only as much as those. It is worked out when
    it is first asked for.
    """

    def __init__(self, division: Division) -> None:
        self._division, self._classes = division, len(division.samples.classes)
        self.final, self._pool = len(division.folds), self._summed(division.pool)
        # For each fold: its baseline's score, its number of rows, and that of each class.
        self._found = np.full((self.final + 1, 2 + self._classes), np.nan)
        self._repeated = np.full(self.final + 1, -1)

    def _held(self, fold: int) -> Array:
        return self._division.apart if fold == self.final else self._division.folds[fold]

    def _summed(self, rows: Array) -> Array:
        """The number of rows of each class; or the targets' sum, and their number."""
        y = self._division.samples.y[rows]
        return np.bincount(y, minlength=self._classes) if self._classes else np.array([y.sum(), len(y)])

    def of(self, fold: int) -> Baseline:
        held = self._summed(self._held(fold))
        trained = self._pool if fold == self.final else self._pool - held
        if self._classes:
            return Baseline.of_classes(trained, held)
        return Baseline.of_values(float(trained[0] / trained[1]), self._division.samples.y[self._held(fold)])

    def _of_all(self, folds: slice) -> Array:
        for fold in (folds.start + np.flatnonzero(np.isnan(self._found[folds, 1]))).tolist():
            baseline = self.of(fold)
            self._found[fold] = (
                baseline.score,
                baseline.rows,
                *self._summed(self._held(fold))[: self._classes],
            )
        return self._found[folds]

    def scores(self, folds: slice) -> Array:
        return self._of_all(folds)[:, 0]

    def rows(self, folds: slice) -> int:
        return int(self._of_all(folds)[:, 1].sum())

    def class_counts(self, folds: slice) -> Array:
        return self._of_all(folds)[:, 2:].astype(int)

    @property
    def commonest_share(self) -> float:
        """Of the pool's classes. Holding out very few rows can put the baseline far under it."""
        return float(self._pool.max() / self._pool.sum())

    @cached_property
    def _twins(self) -> tuple[Array, Array]:
        """Each row's number, and how many rows of the pool have each number."""
        numbers = twins(self._division.samples).finished()
        return numbers, np.bincount(numbers[self._division.pool], minlength=len(numbers))

    def repeated(self, folds: slice) -> int:
        """How many of their held-out rows are also among their own training rows."""
        numbers, in_pool = self._twins
        for fold in (folds.start + np.flatnonzero(self._repeated[folds] < 0)).tolist():
            found, held = np.unique(numbers[self._held(fold)], return_counts=True)
            self._repeated[fold] = held[in_pool[found] > held * (fold != self.final)].sum()
        return int(self._repeated[folds].sum())


baselines_of = lru_cache(maxsize=2)(FoldBaselines)
