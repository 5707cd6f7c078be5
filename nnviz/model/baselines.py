"""What a score must beat: giving one answer to every row, the commonest training class or the mean."""

from dataclasses import dataclass

import numpy as np

from nnviz.model.arrays import Array

_SURE = 2.576  # standard errors that luck passes one time in 200: a class sees the score at every epoch


@dataclass(frozen=True)
class Baseline:
    """Its `score` is an accuracy, or a mean squared error."""

    classifies: bool
    rows: int
    total: float  # of the right answers, or of the squared errors
    answer: float  # a class's number, or a value

    @classmethod
    def of_classes(cls, trained: Array, scored: Array) -> "Baseline":
        """From the number of rows of each class. A tie goes to the first."""
        commonest = int(trained.argmax())
        return cls(True, int(scored.sum()), int(scored[commonest]), commonest)

    @classmethod
    def of_values(cls, mean: float, scored: Array) -> "Baseline":
        return cls(False, len(scored), float(np.square(scored - mean).sum()), mean)

    @property
    def score(self) -> float:
        return self.total / self.rows


def more_accurate(accuracy: float, baseline: float, rows: int, repeated: int = 0) -> bool:
    """Whether an accuracy leads by more than luck would, even if all the `repeated` rows were given away."""
    if (fresh := rows - repeated) <= 0:
        return False
    least = (accuracy * rows - repeated) / fresh
    return bool(least - baseline > _SURE * (baseline * (1 - baseline) / fresh) ** 0.5)


def less_wrong(error: float, baseline: float, rows: int, repeated: int = 0) -> bool:
    """The same for a mean squared error. By luck, one explains a share z²/n of the variance."""
    fresh = rows - repeated
    return fresh > 0 and error * rows / fresh < baseline * (1 - _SURE**2 / fresh)


def fingerprinted(prints: Array, column: Array) -> Array:
    """Mixes one more column into each row's 64 bits. Equal rows get equal bits, and others next to never."""
    bits = np.where(np.isnan(column), np.nan, column + 0.0).view(np.uint64)  # one NaN, and one zero
    mixed: Array = (prints ^ bits ^ (bits >> 32)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> 29
    return mixed
