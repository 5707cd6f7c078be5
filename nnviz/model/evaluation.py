"""How good a model is: its losses and confusion matrices on the training and the test rows."""

import math
from dataclasses import dataclass

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.network import Architecture, Network

COLUMNS = ("train_loss", "test_loss", "train_accuracy", "test_accuracy", "penalty")
LARGEST_LOSS = 1e30  # training that passes this has diverged


def class_count(architecture: Architecture) -> int:
    """The classes told apart, or 0 for regression: any output that is not a probability or a step."""
    classifies = architecture.activations[-1] in ("sigmoid", "softmax", "step")
    return max(2, architecture.sizes[-1]) if classifies else 0


def fold_dropout(network: Network, scale: float) -> None:
    """Multiplies every hidden output by `scale`, by way of the weights that leave it."""
    if scale != 1:
        for weights in network.weights[1:]:
            weights *= scale


@dataclass(frozen=True, eq=False)
class Metrics:
    """What was measured at `position`, which is −1 before the first measurement.

    `values` follows COLUMNS, with NaN for what does not apply, and `counts` is (2, classes, classes). The
    properties give None instead. Losses are without the penalty, and without dropout's masks.
    """

    position: float
    values: Array
    counts: Array

    def __post_init__(self) -> None:
        self.values.flags.writeable = self.counts.flags.writeable = False

    @classmethod
    def unmeasured(cls, classes: int = 0, position: float = -1.0) -> "Metrics":
        return cls(position, np.full(len(COLUMNS), np.nan), np.zeros((2, classes, classes), np.int64))

    def _value(self, name: str) -> float | None:
        value = float(self.values[COLUMNS.index(name)])
        return None if math.isnan(value) else value

    @property
    def bounded(self) -> bool:
        return (self.train_loss or 0) <= LARGEST_LOSS

    @property
    def train_loss(self) -> float | None:
        return self._value("train_loss")

    @property
    def test_loss(self) -> float | None:
        return self._value("test_loss")

    @property
    def train_accuracy(self) -> float | None:
        return self._value("train_accuracy")

    @property
    def test_accuracy(self) -> float | None:
        return self._value("test_accuracy")

    @property
    def penalty(self) -> float:
        return self._value("penalty") or 0.0

    @property
    def train_confusion(self) -> Array | None:
        return None if self.train_accuracy is None else self.counts[0]

    @property
    def test_confusion(self) -> Array | None:
        return None if self.test_accuracy is None else self.counts[1]
