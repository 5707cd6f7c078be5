"""The six optimisers, as torch.optim defines them, with learning-rate schedules and clipping.

Each turns the gradient g into a direction d, and the update is θ ← θ − η d.
"""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from nnviz.model.arrays import Array

OptimizerName = Literal["sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
ScheduleName = Literal["constant", "linear"]

BETA = 0.9
BETA2: dict[OptimizerName, float] = {"rmsprop": 0.99, "adam": 0.999}
EPSILON: dict[OptimizerName, float] = {"adagrad": 1e-10, "rmsprop": 1e-8, "adam": 1e-8}
MEMORY: dict[OptimizerName, tuple[str, ...]] = {
    "sgd": (),
    "momentum": ("velocity",),
    "nesterov": ("velocity",),
    "adagrad": ("squares",),
    "rmsprop": ("squares",),
    "adam": ("velocity", "squares"),
}


class Optimizer:
    """Updates one array of parameters, of any shape, in place.

    Its state is `count`, the updates made, and `memory`, a row for each name in MEMORY. `velocity` (v, or
    Adam's m) and `squares` (s) are those rows, or zeros where the rule has no use for them. `step` is the
    η d that the last update subtracted. `beta` is the decay of the velocity, and `beta2` of the squares.
    """

    def __init__(
        self,
        name: OptimizerName,
        parameters: Array,
        beta: float = BETA,
        beta2: float | None = None,
        epsilon: float | None = None,
        memory: Array | None = None,
    ) -> None:
        shape, dtype = parameters.shape, parameters.dtype
        self.name = name
        self.parameters = parameters
        self.beta = beta
        self.beta2 = BETA2.get(name, 0.0) if beta2 is None else beta2
        self.epsilon = EPSILON.get(name, 0.0) if epsilon is None else epsilon
        self.count = 0
        self.memory = np.zeros((len(MEMORY[name]), *shape), dtype) if memory is None else memory
        unused = np.broadcast_to(dtype.type(0), shape)  # takes no memory
        self.velocity = self.memory[0, ...] if "velocity" in MEMORY[name] else unused
        self.squares = self.memory[-1, ...] if "squares" in MEMORY[name] else unused
        self.step = np.zeros(shape, dtype)
        self._direction = _DIRECTIONS[name]

    def update(self, gradient: Array, rate: float | Array) -> None:
        """θ ← θ − η d"""
        self.count += 1
        np.multiply(self._direction(self, gradient), rate, self.step)
        np.subtract(self.parameters, self.step, self.parameters)
        if self.count % 64 == 0 and len(self.memory):
            # A dead unit's averages decay into subnormal numbers, which are many times slower to multiply.
            self.memory *= np.abs(self.memory) > 1e4 * np.finfo(self.memory.dtype).tiny

    def _sgd(self, g: Array) -> Array:
        """d = g"""
        return g

    def _momentum(self, g: Array) -> Array:
        """v ← β v + g;  d = v"""
        self.velocity *= self.beta
        self.velocity += g
        return self.velocity

    def _nesterov(self, g: Array) -> Array:
        """v ← β v + g;  d = g + β v"""
        np.multiply(self._momentum(g), self.beta, self.step)
        self.step += g
        return self.step

    def _adagrad(self, g: Array) -> Array:
        """s ← s + g²;  d = g / (√s + ε)"""
        self.squares += np.square(g, self.step)
        return self._adapted(g, self.squares)

    def _rmsprop(self, g: Array) -> Array:
        """s ← β₂ s + (1 − β₂) g²;  d = g / (√s + ε)"""
        self._average(self.squares, np.square(g, self.step), self.beta2)
        return self._adapted(g, self.squares)

    def _adam(self, g: Array) -> Array:
        """m ← β m + (1 − β) g;  s as in RMSprop;  d = m̂ / (√ŝ + ε)

        Both averages start at zero. m̂ = m / (1 − βᵗ) and ŝ = s / (1 − β₂ᵗ) correct for that.
        """
        self._average(self.velocity, g, self.beta)
        self._average(self.squares, np.square(g, self.step), self.beta2)
        self._adapted(self.velocity, np.multiply(self.squares, 1 / (1 - self.beta2**self.count), self.step))
        self.step *= 1 / (1 - self.beta**self.count)
        return self.step

    def _average(self, mean: Array, value: Array, beta: float) -> None:
        mean *= beta
        mean += np.multiply(value, 1 - beta, self.step)

    def _adapted(self, direction: Array, squares: Array) -> Array:
        np.sqrt(squares, self.step)
        self.step += self.epsilon
        np.divide(direction, self.step, self.step)
        return self.step


_DIRECTIONS: dict[OptimizerName, Callable[[Optimizer, Array], Array]] = {
    "sgd": Optimizer._sgd,
    "momentum": Optimizer._momentum,
    "nesterov": Optimizer._nesterov,
    "adagrad": Optimizer._adagrad,
    "rmsprop": Optimizer._rmsprop,
    "adam": Optimizer._adam,
}


def scheduled_rate(schedule: ScheduleName, rate: float, t: float, total: float) -> float:
    """η₀, or η₀ (1 − t/T), which stays at zero from T on."""
    if schedule == "constant":
        return rate
    return rate * (1 - t / total) if t < total else 0.0


def norm(values: Array) -> float:
    """The Euclidean length of a whole array, also where its square would overflow or vanish."""
    squares = float(np.vdot(values, values))
    if not 1e-250 < squares < math.inf and 0 < (largest := float(np.abs(values).max(initial=0))) < math.inf:
        return largest * norm(values / largest)
    return math.sqrt(squares)


def clip(gradient: Array, limit: float) -> float:
    """Shortens the whole gradient to `limit` (0 for none), in place. Returns its length before."""
    length = norm(gradient)
    if 0 < limit < length < math.inf:
        gradient *= limit / length
    return length
