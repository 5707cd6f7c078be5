"""Losses over one or two parameters, each beside its gradient.

A function takes one array for each parameter, all of one shape, so that it serves a point, a race or a map.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.losses import penalty_gradient, squared

ANCHOR, CURVATURE = 0.8, 20.0  # of `parabola`
_NUDGE = 1e-6


@dataclass(frozen=True)
class Surface:
    loss: Callable[..., Array]
    gradient: Callable[..., Sequence[Array] | Array]


BOWL = Surface(lambda x, y: x**2 + y**2, lambda x, y: (2 * x, 2 * y))
VALLEY = Surface(lambda x, y: x**2 / 2 + 10 * y**2, lambda x, y: (x, 20 * y))
ROSENBROCK = Surface(
    lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
    lambda x, y: (-2 * (1 - x) - 400 * x * (y - x**2), 200 * (y - x**2)),
)
SADDLE = Surface(lambda x, y: y**2 - x**2 + x**4 / 8 + 2, lambda x, y: (x**3 / 2 - 2 * x, 2 * y))
MINIMA = Surface(
    lambda x, y: (x**2 + y**2) / 4 + 2 - np.cos(2 * x) - np.cos(2 * y),
    lambda x, y: (x / 2 + 2 * np.sin(2 * x), y / 2 + 2 * np.sin(2 * y)),
)
PLATEAU = Surface(
    lambda x, y: 1 - np.exp(-(x**2) - y**2),
    lambda x, y: 2 * np.exp(-(x**2) - y**2) * (x, y),
)
WELLS = Surface(lambda θ: θ**4 - 2 * θ**2 + θ / 2 + 2, lambda θ: (4 * θ**3 - 4 * θ + 0.5,))


def parabola_minimum(slope: float) -> float:
    return ANCHOR - slope / CURVATURE


def parabola(slope: float) -> Surface:
    """The parabola that has this slope at θ = ANCHOR."""
    return Surface(
        lambda θ: CURVATURE / 2 * (θ - parabola_minimum(slope)) ** 2,
        lambda θ: (slope + CURVATURE * (θ - ANCHOR),),
    )


def nudge(values: Array) -> Array:
    """The h of a central difference. It grows with the value, or adding it would change nothing."""
    h: Array = _NUDGE * np.maximum(np.abs(values), 1)
    return h


def numerical(loss: Callable[..., Array], parameters: int) -> Surface:
    """Any function, with the gradient (f(θ + h) − f(θ − h)) / 2h from a single call of it."""
    signs = np.hstack((np.eye(parameters), -np.eye(parameters)))[..., np.newaxis]

    def gradient(*theta: Array) -> Array:
        points = np.array(theta)  # (parameters, points)
        h = nudge(points)
        around = loss(*(points[:, np.newaxis] + signs * h[:, np.newaxis]))
        slopes: Array = (around[:parameters] - around[parameters:]) / (2 * h)
        return slopes

    return Surface(loss, gradient)


class Fit:
    """A linear neuron ŷ = w x + b on (n, 2) points. L is the mean of ½ (ŷ − y)², plus (λ/2) w²."""

    def __init__(self, points: Array, l2: float) -> None:
        self.x, self.y = points.T
        self.l2 = l2

    @staticmethod
    def predict(w: Array, b: Array, x: Array) -> Array:
        """(len(x), *w.shape)"""
        predictions: Array = np.multiply.outer(x, w) + b
        return predictions

    def loss(self, w: Array, b: Array) -> Array:
        targets = self.y.reshape(-1, *[1] * np.ndim(w))
        total: Array = squared(self.predict(w, b, self.x), targets) / len(self.x) + self.l2 / 2 * w**2
        return total

    def gradient(self, w: Array, b: Array, shares: Array | None = None) -> tuple[Array, Array]:
        """`shares` is (n, len(w)): 1/size for the points of each one's batch, and 0 for the others."""
        errors = self.predict(w, b, self.x) - self.y[:, np.newaxis]
        errors *= 1 / len(self.x) if shares is None else shares
        return self.x @ errors + penalty_gradient(w, l2=self.l2), np.add.reduce(errors)

    def minimum(self, l2: float) -> Array:
        """The (w, b) at which the gradient is zero, with this penalty."""
        x, y = self.x - self.x.mean(), self.y - self.y.mean()
        spread = np.mean(x * x) + l2
        w = np.mean(x * y) / spread if spread > 1e-12 else 0.0
        return np.array([w, self.y.mean() - w * self.x.mean()])
