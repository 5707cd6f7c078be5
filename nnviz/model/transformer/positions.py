"""The positions of the first transformer: waves of ever longer periods, which need no training."""

import numpy as np

from nnviz.model.arrays import Array

WAVELENGTH = 10000


def sinusoids(tokens: int, width: int) -> Array:
    """(tokens, width). Row p, from 0, has sin(p / 10000^(2k / width)) in column 2k, and its cosine next."""
    columns = np.arange(width)
    angles = np.arange(tokens)[:, None] / WAVELENGTH ** ((columns - columns % 2) / width)
    return np.asarray(np.where(columns % 2, np.cos(angles), np.sin(angles)))
