"""What the network is given in place of the raw columns: derived features, and standardised values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnviz.model.arrays import Array

FeatureName = Literal["x1", "x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"]

FEATURES: dict[FeatureName, Callable[[Array, Array], Array]] = {
    "x1": lambda x1, x2: x1,
    "x2": lambda x1, x2: x2,
    "x1^2": lambda x1, x2: x1 * x1,
    "x2^2": lambda x1, x2: x2 * x2,
    "x1*x2": lambda x1, x2: x1 * x2,
    "sin(x1)": lambda x1, x2: np.sin(x1),
    "sin(x2)": lambda x1, x2: np.sin(x2),
}


def expand(points: Array, features: Sequence[FeatureName]) -> Array:
    """From (rows, 2) to (rows, features)."""
    return np.stack([FEATURES[name](points[:, 0], points[:, 1]) for name in features], axis=1)


@dataclass(frozen=True, eq=False)
class Scaler:
    """(x − mean) / deviation, column by column."""

    mean: Array
    deviation: Array

    @classmethod
    def fit(cls, rows: Array) -> "Scaler":
        """From the training rows, (rows, columns). A constant column is only centred."""
        if not len(rows):
            return cls.identity(rows.shape[1])
        low, high = rows.min(axis=0), rows.max(axis=0)
        constant = low == high  # rounding can leave such a column a tiny deviation
        size = np.where(constant, 1.0, np.maximum(np.abs(low), np.abs(high)))
        unit = (rows - np.where(constant, low, 0)) / size  # so that squares neither overflow nor vanish
        mean = unit.mean(axis=0)
        unit -= mean
        deviation = np.sqrt(np.einsum("ij,ij->j", unit, unit) / len(rows)) * size
        return cls(np.where(constant, low, mean * size), np.where(deviation > 0, deviation, 1.0))

    @classmethod
    def identity(cls, columns: int) -> "Scaler":
        """Scaling turned off."""
        return cls(np.zeros(columns), np.ones(columns))

    def apply(self, rows: Array) -> Array:
        scaled: Array = rows - self.mean
        scaled /= self.deviation
        return scaled

    def invert(self, scaled: Array) -> Array:
        """Back to the user's units."""
        return np.asarray(scaled * self.deviation + self.mean)
