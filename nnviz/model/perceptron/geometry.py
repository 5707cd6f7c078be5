"""The dot product as geometry: w · x = |w| |x| cos θ."""

import math

import numpy as np

from nnviz.model.arrays import Array


def cosine(w: Array, x: Array) -> float:
    """cos θ. It is not a number if either vector is zero, since that has no direction."""
    lengths = math.hypot(*w) * math.hypot(*x)
    return float(np.clip(dot(w, x) / lengths, -1, 1)) if lengths else math.nan


def dot(w: Array, x: Array, bias: float = 0.0) -> float:
    """w · x + bias. What rounding leaves of terms that cancel is zero, as it is by hand.

    It matters: a step neuron would otherwise not fire at 0.3 − 0.1 − 0.2.
    """
    terms = np.append(w * x, bias)
    total = math.fsum(terms)
    return total if abs(total) > 1e-15 * np.abs(terms).sum() else 0.0


def plane_through(w: Array, x: Array) -> Array:
    """Two perpendicular unit vectors, (n, 2), whose plane holds both w and x.

    Of all such pairs it is the nearest to the first two axes, so it holds still while w and x move within
    the plane. With one input, the second vector is zero.
    """
    if len(w) <= 2:
        return np.eye(len(w), 2)
    found: list[Array] = []
    for vector in (w, x, *np.eye(len(w))):
        rest = vector - sum((vector @ unit) * unit for unit in found)
        if len(found) < 2 and np.linalg.norm(rest) > 1e-9 * np.linalg.norm(vector):
            found.append(rest / np.linalg.norm(rest))
    basis = np.column_stack(found)
    left, _sizes, right = np.linalg.svd(basis[:2])
    turned: Array = basis @ (left @ right).T
    return turned
