"""The list of networks to train: each value of the sweep on each fold."""

import msgspec
import numpy as np

from nnviz.core.runs.slices import CALL, ELEMENT, Job
from nnviz.core.supervised.problem import Problem, spaced
from nnviz.formats.table import Table
from nnviz.model.arrays import Array
from nnviz.model.data.features import Scaler, moments
from nnviz.panels.validation.scene.division import division_of
from nnviz.panels.validation.scene.settings import ValidationSettings


class Plan:
    """Fit number `value * len(folds) + fold` trains one candidate without one fold.

    A sweep's last fit trains the best candidate on the whole pool, and alone is scored on the rows apart.
    """

    def __init__(self, settings: ValidationSettings, table: Table | None) -> None:
        self.settings, self.division = settings, division_of(settings, table)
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
        rows, fitted = np.flatnonzero(train), []
        for k in range(len(self.samples.inputs)):
            fitted.append(moments(self.samples.column(k, rows)))
            yield 10 * CALL + 8 * ELEMENT * len(rows)
        return Problem(self.settings, self.samples, test, train, Scaler(*np.transpose(fitted)))

    def balance(self, fit: int) -> list[int]:
        """How many of the held-out rows each class has."""
        labels = self.division.labels[self.held(fit)]
        return list(np.bincount(labels, minlength=len(self.samples.classes)).tolist())
