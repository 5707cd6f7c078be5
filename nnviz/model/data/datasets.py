"""Generated points in the plane, within about ±3, and the split into training and test rows."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream

DatasetName = Literal["xor-points", "xor", "circle", "blobs", "moons", "spirals", "plane", "bumps"]

REGRESSION: tuple[DatasetName, ...] = ("plane", "bumps")
MULTICLASS: tuple[DatasetName, ...] = ("circle", "blobs", "moons", "spirals")

# A shape places each point from its class and two uniform numbers in [0, 1), all of them (rows,).
Shape = Callable[[Array, int, Array, Array], Array]


def _polar(radius: Array | float, turns: Array) -> Array:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def _xor(labels: Array, classes: int, u: Array, v: Array) -> Array:
    """Four squares, with class 1 where the signs differ."""
    side = 1 - 2 * (np.arange(len(labels)) // 2 % 2)
    return np.column_stack([side * (0.2 + 2.5 * u), side * (1 - 2 * labels) * (0.2 + 2.5 * v)])


def _circle(labels: Array, classes: int, u: Array, v: Array) -> Array:
    """A disc, and a ring around it for each further class."""
    inner, outer = labels, labels + np.where(labels == 0, 0.7, 0.55)
    return _polar(2.75 / (classes - 0.45) * np.sqrt(inner**2 + u * (outer**2 - inner**2)), v)


def _blobs(labels: Array, classes: int, u: Array, v: Array) -> Array:
    """Normal clouds (by the Box-Muller transform) around a circle."""
    deviation = min(0.5, 1.3 / classes + 0.03)
    cloud = _polar(deviation * np.sqrt(-2 * np.log1p(-0.98 * u)), v)
    return np.asarray(_polar(min(1.5 + 0.1 * classes, 2.1), labels / classes + 1 / 8) + cloud)


def _moons(labels: Array, classes: int, u: Array, v: Array) -> Array:
    """Half circles in a row, opening down and up by turns, each with its tip in its neighbour."""
    arc = _polar(0.92 + 0.16 * v, u / 2)
    reach = 1 if classes == 2 else 1.25  # leaves a gap between two tips that share a neighbour
    across = (arc[:, 0] + reach * (labels - (classes - 1) / 2)) / (1 + reach * (classes - 1) / 2)
    return np.column_stack([2.6 * across, 2.2 * (1 - 2 * (labels % 2)) * (arc[:, 1] - 0.25)])


def _spirals(labels: Array, classes: int, u: Array, v: Array) -> Array:
    """An arm for each class. More arms turn less, which keeps the gap between them."""
    along = u**0.7  # the outer turns are longer, so they get more points
    return _polar(0.25 + 2.55 * along, (labels + 3 * along) / classes)


_SHAPES: dict[DatasetName, Shape] = {
    "xor": _xor,
    "circle": _circle,
    "blobs": _blobs,
    "moons": _moons,
    "spirals": _spirals,
}


def _bumps(points: Array) -> Array:
    """Six hills and hollows, in a checkerboard."""
    heights = np.zeros(len(points))
    for column, x1 in enumerate((-2, 0, 2)):
        for row, x2 in enumerate((-1.3, 1.3)):
            heights += (-1) ** (column + row) * np.exp(-np.square(points - (x1, x2)).sum(axis=1))
    return heights


def generate(
    name: DatasetName, size: int = 200, noise: float = 0.1, classes: int = 2, seed: int = 0
) -> tuple[Array, Array]:
    """Points (size, 2), and their class numbers or, for regression, their values (size,).

    Noise moves each point along a direction that the seed fixes, and changes nothing else. `classes`
    counts for the MULTICLASS shapes only. `xor-points` is always the truth table, on 0 and 1.
    """
    if name == "xor-points":
        return np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0, 1, 1, 0])
    uniform = random_stream(seed, "points").random((size, 2))
    if name in REGRESSION:
        points = 5.6 * uniform - 2.8
        y = points.sum(axis=1) / 5.6 if name == "plane" else _bumps(points)
    else:
        classes = classes if name in MULTICLASS else 2
        y = np.arange(size) % classes
        points = _SHAPES[name](y, classes, uniform[:, 0], uniform[:, 1])
    return points + 0.8 * noise * random_stream(seed, "noise").standard_normal((size, 2)), y


def split(rows: int, test_share: float, seed: int, labels: Array | None = None) -> Array:
    """A mask (rows,) of the test rows. With class numbers, each class gives its share and keeps a row."""
    order = random_stream(seed, "split").permutation(rows)
    classes = np.zeros(rows, np.uint8) if labels is None else labels.astype(np.uint8)  # bytes sort fastest
    order = order[np.argsort(classes[order], kind="stable")]
    test = np.zeros(rows, bool)
    test[order[_test_places(tuple(np.bincount(classes).tolist()), test_share)]] = True
    return test


@lru_cache(maxsize=2)
def _test_places(counts: tuple[int, ...], share: float) -> Array:
    """Where the test rows are, once the rows stand class by class."""
    # A class's k-th row joins the test rows as the share passes (k + ½) / members, and its last never does.
    turns = [np.append(np.arange(0.5, members - 1) / members, np.inf) for members in counts if members]
    wanted = min(int(sum(counts) * share + 0.5), sum(counts) - len(turns))
    return np.argsort(np.concatenate([[], *turns]), kind="stable")[:wanted]
