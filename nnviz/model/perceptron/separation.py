"""Dividing the plane with a line. A neuron (w₁, w₂, b) answers 1 where w₁x₁ + w₂x₂ + b ≥ 0."""

import math
from collections.abc import Sequence

import numpy as np

from nnviz.model.arrays import Array

Neuron = tuple[float, float, float]
Point = tuple[float, float]


def separable(x: Array, y: Array) -> bool:
    """Whether some line has all of class 1 on one side and all of class 0 on the other.

    It has if the arrows from every 0 to every 1 fit within less than half a turn, with w in their middle.
    """
    arrows = (x[y == 1, np.newaxis] - x[y == 0]).reshape(-1, 2)
    if not len(arrows):
        return True
    angles = np.sort(np.arctan2(arrows[:, 1], arrows[:, 0]))
    widest_gap = np.diff(angles, append=angles[0] + 2 * np.pi).max()
    return bool(widest_gap > np.pi + 1e-7 and np.abs(arrows).max(axis=1).min() > 1e-9)


def hull(points: Array) -> Array:
    """The corners (n, 2) of the smallest convex shape around the points, by Andrew's monotone chain."""
    ordered = sorted(set(map(tuple, points.tolist())))
    corners: list[Point] = []
    for sweep in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for point in sweep:
            while len(chain) > 1 and _turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        corners += chain[:-1]
    return np.array(corners or ordered).reshape(-1, 2)


def _turn(a: Point, b: Point, c: Point) -> float:
    """Positive if going from a through b to c turns left."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def cut(neuron: Sequence[float], low: Sequence[float], high: Sequence[float]) -> tuple[Array, Array]:
    """A neuron in a box: the corners of the part where it answers 1, and the two ends of its line, if any.

    Going from the first end to the second, the answer 1 lies to the left.
    """
    box = np.array([low, (high[0], low[1]), high, (low[0], high[1])], float)
    z = box @ neuron[:2] + neuron[2]
    part, ends = [], {}
    for this, following in ((0, 1), (1, 2), (2, 3), (3, 0)):
        inside = bool(z[this] >= 0)
        if inside:
            part.append(box[this])
        if inside != (z[following] >= 0):
            part.append(box[this] + (box[following] - box[this]) * z[this] / (z[this] - z[following]))
            ends[inside] = part[-1]
    return np.reshape(part, (-1, 2)), np.reshape([ends[True], ends[False]] if ends else [], (-1, 2))


def through(start: Sequence[float], end: Sequence[float], like: Sequence[float]) -> Neuron:
    """The neuron whose line runs through two points, with 1 to the left and w as long as that of `like`."""
    across, up = end[0] - start[0], end[1] - start[1]
    scale = math.hypot(*like[:2]) / (math.hypot(across, up) or 1)
    w1, w2 = -up * scale, across * scale
    return w1, w2, -(w1 * start[0] + w2 * start[1])
