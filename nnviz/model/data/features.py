"""What the network is given in place of the raw columns: derived features, and standardised values."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.optimizers import norm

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


def moments(values: Array) -> tuple[float, float]:
    """The mean and the deviation of one column. A constant one gets a deviation of 1, and is only centred."""
    if not len(values):
        return 0.0, 1.0
    centred = values - float(values[0])  # exactly zero if constant, where the mean could be a rounding off
    shift = float(centred.sum()) / len(values)
    centred -= shift
    return float(values[0]) + shift, norm(centred) / len(values) ** 0.5 or 1.0


@dataclass(frozen=True, eq=False)
class Scaler:
    """(x − mean) / deviation, column by column."""

    mean: Array
    deviation: Array

    @classmethod
    def fit(cls, columns: Iterable[Array]) -> "Scaler":
        """From each column's values in the training rows."""
        return cls(*np.transpose([moments(column) for column in columns]))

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
