"""The shapes of the activation functions: their graphs, their jumps, and where they go flat."""

import math
from typing import NamedTuple

import numpy as np

from nnviz.model.activations import ActivationName, activate, derivative
from nnviz.model.arrays import Array
from nnviz.model.losses import squared

SATURATED = 0.1  # of the steepest slope
BENT = ("relu", "leaky-relu", "prelu")
_JUST = 1e-9


class Graph(NamedTuple):
    """At a jump, which is always at zero, `values` has a gap."""

    z: Array
    values: Array
    jump: tuple[float, float] | None = None  # the value that zero takes, and the one that it does not


def _graph(z: Array, values: Array) -> Graph:
    middle = len(z) // 2
    below, at, above = values[middle - 1 : middle + 2].tolist()
    if math.isclose(below, above, abs_tol=1e-6):
        return Graph(z, values)
    values[middle] = np.nan
    return Graph(z, values, (at, below if abs(below - at) > abs(above - at) else above))


def _samples(name: ActivationName | None, reach: float) -> Array:
    """From −reach to reach, most closely around zero, where curves bend. A straight line needs its ends."""
    count = 2 if name in ("linear", "step", *BENT) else 41
    half = np.r_[_JUST, reach * np.linspace(0, 1, count)[1:] ** 1.6]
    return np.concatenate((-half[::-1], [0], half))


def function_graph(name: ActivationName, slope: float, reach: float) -> Graph:
    return _graph(z := _samples(name, reach), activate(name, z, slope))


def derivative_graph(name: ActivationName, slope: float, reach: float) -> Graph:
    return _graph(z := _samples(name, reach), derivative(name, z, slope))


def loss_graph(name: ActivationName, slope: float, reach: float) -> Graph:
    return _graph(z := _samples(None, reach), loss_towards_one(name, z, slope))


def loss_towards_one(name: ActivationName, z: Array, slope: float) -> Array:
    """½ (f(z) − 1)² for each z."""
    return squared(activate(name, z[np.newaxis], slope), np.ones(1))


def descend(name: ActivationName, z: float, slope: float, rate: float, steps: int) -> Array:
    """z ← z − η (f(z) − 1) f′(z): gradient descent on `loss_towards_one`. The start comes first."""
    path = [z]
    for _step in range(steps):
        z -= rate * float((activate(name, z, slope) - 1) * derivative(name, z, slope))
        path.append(z)
    return np.array(path)


def saturated(name: ActivationName) -> list[tuple[float, float]]:
    """Where the slope is under SATURATED of the steepest. tanh′ = 1 − tanh², and σ′(z) = tanh′(z/2) / 4."""
    if name not in ("sigmoid", "tanh"):
        return []
    edge = math.atanh(math.sqrt(1 - SATURATED)) * (2 if name == "sigmoid" else 1)
    return [(-math.inf, -edge), (edge, math.inf)]


def dead(name: ActivationName, slope: float) -> list[tuple[float, float]]:
    """Where the slope is exactly zero."""
    if name == "step":
        return [(-math.inf, math.inf)]
    return [(-math.inf, 0)] if name == "relu" or (name in BENT and slope == 0) else []


def has_tangent(name: ActivationName, z: float, slope: float) -> bool:
    """False at a jump and at a kink."""
    return z != 0 or not (name in ("step", "relu") or (name in BENT and slope != 1))
