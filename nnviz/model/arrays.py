"""The arrays that the model passes around, and the lengths of the vectors in them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def lengths(vectors: Array) -> Array:
    """The length of each vector along the last axis, without a squared copy of them all."""
    return np.asarray(np.sqrt(np.einsum("...d,...d->...", vectors, vectors)))


def unit(vectors: Array) -> Array:
    """Each vector at length 1. A zero vector has no direction and stays zero, so its cosines are 0."""
    sizes = lengths(vectors)[..., None]
    return np.asarray(vectors / np.where(sizes > 0, sizes, 1))
