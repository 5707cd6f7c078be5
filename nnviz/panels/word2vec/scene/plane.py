"""One example in a plane that holds h, so that every score is as it looks."""

from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.projection import Projection, analogy_plane, pca
from nnviz.panels.word2vec.scene.values import ExampleValues


class ExamplePlane(NamedTuple):
    """A force is minus a gradient: the move that a learning rate of 1 would make."""

    projection: Projection
    h: Array  # (2,)
    old: tuple[Array, ...]  # each table's rows, (rows, 2)
    new: tuple[Array, ...]  # after the update
    forces: tuple[Array, ...]
    pull: Array  # (2,): on h, from the output vectors whose score is too low
    push: Array  # from the others


def plane_of(v: ExampleValues) -> ExamplePlane:
    """Beyond two dimensions, it is the plane of h and the true word's output vector, or the root's."""
    hidden, outputs, errors = v.trace.hidden, v.old.outputs, v.delta.values
    flat = pca(outputs) if v.dimensions <= 2 else analogy_plane(outputs[v.focus], 0 * hidden, hidden)
    return ExamplePlane(
        flat,
        flat(hidden),
        tuple(map(flat, v.old)),
        tuple(map(flat, v.new)),
        tuple(flat(-gradients.values) for gradients in v.gradients),
        flat(-np.minimum(errors, 0) @ outputs),
        flat(-np.maximum(errors, 0) @ outputs),
    )
