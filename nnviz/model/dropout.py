"""Dropout on one layer's outputs h, where p is the probability of keeping a unit."""

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.training import DropoutName


def draw_masks(count: int, units: int, keep: float, seed: int) -> Array:
    """(count, units) of 1 for a kept unit and 0 for a dropped one."""
    return (random_stream(seed, "mask").random((count, units)) < keep).astype(float)


def in_training(h: Array, mask: Array, keep: float, form: DropoutName) -> Array:
    """m ⊙ h, which the inverted form divides by p."""
    return np.asarray(mask * h / (keep if form == "inverted" else 1))


def at_inference(h: Array, keep: float, form: DropoutName) -> Array:
    """What training gives on average: p h in the classic form, and h in the inverted one."""
    return h * (keep if form == "classic" else 1)
