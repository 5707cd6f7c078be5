"""The parts of a block besides attention, each beside its gradient. x is (rows, width), a row for each token.

`backward` takes ∂L/∂y and returns ∂L/∂x. It writes the gradients of the layer's own parameters into `grads`,
a second layer of the same shape. Arrays are stored column by column, since NumPy is slow along short rows.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from nnviz.model.arrays import Array

MlpActivation = Literal["relu", "gelu", "gelu_new"]


def product(x: Array, matrix: Array) -> Array:
    """x @ matrix, stored column by column, unless its rows are the longer: a sentence in a large model."""
    y: Array = x @ matrix if len(x) < min(matrix.shape) else (matrix.T @ x.T).T
    return y


@lru_cache(maxsize=16)
def _filled(count: int, value: float, dtype: np.dtype) -> Array:
    """A product with this is the quickest sum, or mean."""
    return np.full(count, value, dtype)


def _sum_rows(x: Array, out: Array) -> None:
    np.dot(_filled(len(x), 1, x.dtype), x, out=out)


class Linear(NamedTuple):
    """y = x W + b"""

    weight: Array  # (inputs, outputs)
    bias: Array | None

    def forward(self, x: Array) -> Array:
        y = product(x, self.weight)
        if self.bias is not None:
            y += self.bias
        return y

    def backward(self, x: Array, grad_y: Array, grads: "Linear") -> Array:
        np.matmul(x.T, grad_y, out=grads.weight)
        if grads.bias is not None:
            _sum_rows(grad_y, grads.bias)
        return product(grad_y, self.weight.T)


class Normalised(NamedTuple):
    mean: Array  # (rows, 1): μ
    deviation: Array  # (rows, 1): σ = √(variance + ε)
    standard: Array  # x̂
    output: Array


class LayerNorm(NamedTuple):
    """x̂ = (x − μ) / σ within each row, and y = γ x̂ + β"""

    gain: Array
    bias: Array
    epsilon: float

    def forward(self, x: Array) -> Normalised:
        average = _filled(len(self.gain), 1 / len(self.gain), x.dtype)
        mean = np.dot(x, average)[:, None]
        standard = x - mean
        y = np.square(standard)
        deviation = np.sqrt(np.dot(y, average) + self.epsilon)[:, None]
        standard /= deviation
        np.multiply(standard, self.gain, out=y)
        y += self.bias
        return Normalised(mean, deviation, standard, y)

    def backward(self, kept: Normalised, grad_y: Array, grads: "LayerNorm") -> Array:
        """∂L/∂x = (g − mean(g) − x̂ mean(g x̂)) / σ, where g = γ ∂L/∂y"""
        along = grad_y * kept.standard
        _sum_rows(along, grads.gain)
        _sum_rows(grad_y, grads.bias)
        average = self.gain / len(self.gain)
        grad_x: Array = grad_y * self.gain
        grad_x -= np.dot(grad_y, average)[:, None]
        grad_x -= np.multiply(kept.standard, np.dot(along, average)[:, None], out=along)
        grad_x /= kept.deviation
        return grad_x


def _relu(z: Array) -> Array:
    """max(z, 0)"""
    return np.asarray(np.maximum(z, _filled(len(z), 0, z.dtype)[:, None]))  # twice as fast as with a number


def _relu_slope(z: Array) -> Array:
    return z > 0


def _normal_cdf(z: Array) -> Array:
    """Φ(z), within 10⁻⁷, by formula 26.2.17 of Abramowitz and Stegun. NumPy has no erf."""
    t = 1 / (1 + 0.2316419 * np.abs(z))
    tail = t * 1.330274429
    for coefficient in (-1.821255978, 1.781477937, -0.356563782, 0.319381530):
        tail += coefficient
        tail *= t
    tail *= _normal_density(z)
    return np.asarray(0.5 + np.copysign(0.5 - tail, z))


def _normal_density(z: Array) -> Array:
    """φ(z)"""
    return np.asarray(np.exp(-0.5 * z * z) / math.sqrt(2 * math.pi))


def _gelu(z: Array) -> Array:
    """z Φ(z)"""
    return np.asarray(z * _normal_cdf(z))


def _gelu_slope(z: Array) -> Array:
    return np.asarray(_normal_cdf(z) + z * _normal_density(z))


_ROOT, _CUBIC = math.sqrt(2 / math.pi), 0.044715


def _gelu_tanh(z: Array) -> Array:
    return np.asarray(np.tanh(_ROOT * z * (1 + _CUBIC * z * z)))


def _gelu_new(z: Array) -> Array:
    """½ z (1 + tanh(√(2/π) (z + 0.044715 z³))), GPT-2's approximation of z Φ(z)"""
    return np.asarray(0.5 * z * (1 + _gelu_tanh(z)))


def _gelu_new_slope(z: Array) -> Array:
    tanh = _gelu_tanh(z)
    return np.asarray(0.5 * (1 + tanh + z * (1 - tanh * tanh) * _ROOT * (1 + 3 * _CUBIC * z * z)))


class Activation(NamedTuple):
    rule: Callable[[Array], Array]
    slope: Callable[[Array], Array]


ACTIVATIONS: dict[MlpActivation, Activation] = {
    "relu": Activation(_relu, _relu_slope),
    "gelu": Activation(_gelu, _gelu_slope),
    "gelu_new": Activation(_gelu_new, _gelu_new_slope),
}
