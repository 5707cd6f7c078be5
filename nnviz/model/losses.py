"""Losses, their gradients, and the penalties on weights.

z (the output layer's sums), a (its activations, ŷ) and y (the targets) are (outputs, examples), or
(outputs,) for one example.
"""

from typing import Literal

import numpy as np

from nnviz.model.activations import OutputName
from nnviz.model.arrays import Array

LossName = Literal["squared", "cross-entropy"]


def fits(loss: LossName, output: OutputName) -> bool:
    """Cross-entropy needs probabilities. Squared error takes any output."""
    return loss == "squared" or output in ("sigmoid", "softmax")


def is_matched(loss: LossName, output: OutputName) -> bool:
    """Whether f′(z) cancels against the loss, leaving δ = ŷ − y."""
    return output == "linear" if loss == "squared" else fits(loss, output)


def squared(a: Array, y: Array) -> Array:
    """½ Σ (ŷ − y)² for each example."""
    return np.asarray(0.5 * np.add.reduce(np.square(a - y)))


def binary_cross_entropy(z: Array, y: Array) -> Array:
    """−Σ [y ln σ(z) + (1 − y) ln(1 − σ(z))] for each example, in a form that cannot overflow."""
    return np.asarray(np.add.reduce(np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))))


def categorical_cross_entropy(z: Array, y: Array) -> Array:
    """−Σ y ln softmax(z) for each example, where −ln softmax(z) = ln Σ eᶻ − z."""
    shifted = z - np.maximum.reduce(z)
    return np.asarray(np.add.reduce(y * (np.log(np.add.reduce(np.exp(shifted))) - shifted)))


def example_losses(loss: LossName, output: OutputName, z: Array, a: Array, y: Array) -> Array:
    """The loss of each example. A batch's loss is their mean."""
    if loss == "squared":
        return squared(a, y)
    return categorical_cross_entropy(z, y) if output == "softmax" else binary_cross_entropy(z, y)


def output_error(loss: LossName, output: OutputName, a: Array, y: Array, out: Array) -> None:
    """ŷ − y for each example: ∂L/∂ŷ of squared error, and already ∂L/∂z of cross-entropy."""
    if output == "softmax" and loss == "cross-entropy":
        a = np.multiply(a, np.add.reduce(y), out)  # typed targets need not sum to 1
    np.subtract(a, y, out)


def penalty(weights: Array, l1: float = 0.0, l2: float = 0.0) -> float:
    """λ₁ Σ |w| + (λ₂/2) Σ w²"""
    absolute = float(np.abs(weights).sum()) if l1 else 0.0
    squares = float(np.square(weights).sum()) if l2 else 0.0
    return l1 * absolute + l2 / 2 * squares


def penalty_gradient(weights: Array, l1: float = 0.0, l2: float = 0.0) -> Array:
    """λ₁ sign(w) + λ₂ w. It is 0 at w = 0, so a weight at zero may grow again."""
    gradient = l2 * weights
    if l1:
        gradient += l1 * np.sign(weights)
    return gradient
