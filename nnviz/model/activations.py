"""Activation functions, each beside its derivative.

A rule writes a = f(z) into `out`, and its derivative writes f′(z), given both z and a. All have the same
shape. `slope` is the slope below zero, which only leaky ReLU and PReLU use. `out` is never z or a.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from nnviz.model.arrays import Array

ActivationName = Literal["linear", "step", "sigmoid", "tanh", "relu", "leaky-relu", "prelu"]
OutputName = Literal["linear", "step", "sigmoid", "tanh", "relu", "leaky-relu", "prelu", "softmax"]
Slope = float | Array
Rule = Callable[[Array, Slope, Array], None]
Derivative = Callable[[Array, Array, Slope, Array], None]

LEAK = 0.01
PRELU_START = 0.25

# On a small layer, converting a Python number takes NumPy as long as the arithmetic does.
_ZERO = {np.dtype(kind): np.zeros((), kind) for kind in (np.float32, np.float64)}
_ONE = {np.dtype(kind): np.ones((), kind) for kind in (np.float32, np.float64)}


def _linear(z: Array, slope: Slope, out: Array) -> None:
    """z"""
    out[...] = z


def _linear_derivative(z: Array, a: Array, slope: Slope, out: Array) -> None:
    """1"""
    out.fill(1)


def _step(z: Array, slope: Slope, out: Array) -> None:
    """1 from zero on, and 0 below"""
    np.greater_equal(z, 0, out)


def _step_derivative(z: Array, a: Array, slope: Slope, out: Array) -> None:
    """0, which is why no gradient can train it"""
    out.fill(0)


def _sigmoid(z: Array, slope: Slope, out: Array) -> None:
    """1 / (1 + e⁻ᶻ)"""
    np.negative(z, out)
    np.exp(out, out)
    np.add(out, _ONE[out.dtype], out)
    np.reciprocal(out, out)


def _sigmoid_derivative(z: Array, a: Array, slope: Slope, out: Array) -> None:
    """a (1 − a)"""
    np.subtract(_ONE[out.dtype], a, out)
    np.multiply(out, a, out)


def _tanh(z: Array, slope: Slope, out: Array) -> None:
    """tanh z"""
    np.tanh(z, out)


def _tanh_derivative(z: Array, a: Array, slope: Slope, out: Array) -> None:
    """1 − a²"""
    np.square(a, out)
    np.subtract(_ONE[out.dtype], out, out)


def _relu(z: Array, slope: Slope, out: Array) -> None:
    """max(z, 0)"""
    out.fill(0)  # NumPy compares with an array twice as fast as with a number
    np.maximum(z, out, out=out)


def _relu_derivative(z: Array, a: Array, slope: Slope, out: Array) -> None:
    """1 above zero, and 0 from zero down"""
    out[...] = np.greater(z, _ZERO[out.dtype])


def _leaky(z: Array, slope: Slope, out: Array) -> None:
    """z above zero, and slope · z from zero down"""
    _leaky_derivative(z, z, slope, out)
    np.multiply(out, z, out)


def _leaky_derivative(z: Array, a: Array, slope: Slope, out: Array) -> None:
    """1 above zero, and the slope from zero down"""
    above = np.greater(z, _ZERO[out.dtype])
    np.multiply(~above, slope, out, dtype=out.dtype)
    np.add(out, above, out)


def _softmax(z: Array, slope: Slope, out: Array) -> None:
    """eᶻ / Σ eᶻ down each column. Subtracting the maximum changes nothing, and keeps eᶻ finite."""
    np.subtract(z, np.maximum.reduce(z), out)
    np.exp(out, out)
    np.divide(out, np.add.reduce(out), out)


RULES: dict[OutputName, tuple[Rule, Derivative]] = {
    "linear": (_linear, _linear_derivative),
    "step": (_step, _step_derivative),
    "sigmoid": (_sigmoid, _sigmoid_derivative),
    "tanh": (_tanh, _tanh_derivative),
    "relu": (_relu, _relu_derivative),
    "leaky-relu": (_leaky, _leaky_derivative),
    "prelu": (_leaky, _leaky_derivative),
    # ∂aⱼ/∂zⱼ is only the diagonal of softmax's Jacobian: `through_softmax` applies all of it.
    "softmax": (_softmax, _sigmoid_derivative),
}


def through_softmax(a: Array, grad_a: Array, out: Array) -> None:
    """δⱼ = aⱼ (gⱼ − Σₖ aₖ gₖ), from g = ∂L/∂a. Each is (neurons, examples)."""
    np.subtract(grad_a, np.add.reduce(a * grad_a), out)
    np.multiply(out, a, out)


def default_slope(name: OutputName) -> float:
    """The slope below zero until someone chooses, or learns, another."""
    return PRELU_START if name == "prelu" else LEAK


def as_floats(values: ArrayLike) -> Array:
    """An array of float64, unless it is float32 already."""
    array = np.asarray(values)
    return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)


def activate(name: OutputName, z: ArrayLike, slope: Slope | None = None) -> Array:
    """f(z), as a new array."""
    z = as_floats(z)
    out = np.empty_like(z)
    with np.errstate(all="ignore"):
        RULES[name][0](z, default_slope(name) if slope is None else slope, out)
    return out


def derivative(name: OutputName, z: ArrayLike, slope: Slope | None = None) -> Array:
    """f′(z), as a new array."""
    z = as_floats(z)
    out = np.empty_like(z)
    with np.errstate(all="ignore"):
        RULES[name][1](z, activate(name, z, slope), default_slope(name) if slope is None else slope, out)
    return out


def softmax(z: ArrayLike) -> Array:
    """Probabilities along axis 0."""
    return activate("softmax", z)
