"""A smooth curve seen through noise: the smallest problem on which a network overfits."""

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream

REACH = 3.0
_GOLDEN = (5**0.5 - 1) / 2


def wave(x: Array) -> Array:
    return np.asarray(1.4 * np.sin(1.4 * x))


def noisy_wave(size: int, noise: float, seed: int) -> tuple[Array, Array]:
    """x (size, 1) and y (size,). Steps of the golden ratio leave no wide gap in any stretch of the rows."""
    x = REACH * (2 * ((random_stream(seed, "points").random() + _GOLDEN * np.arange(size)) % 1) - 1)
    return x[:, None], wave(x) + noise * random_stream(seed, "noise").standard_normal(size)
