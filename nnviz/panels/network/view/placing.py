"""Finds each weight's label a place along its edge, where it covers no other."""

from functools import lru_cache

import numpy as np

from nnviz.model.arrays import Array

Four = tuple[float, ...]
Sizes = tuple[tuple[float, float], ...]
_SHARES = np.linspace(0.06, 0.94, 45)
_ATTEMPTS = 12


@lru_cache(maxsize=64)
def label_places(
    edges: tuple[Four, ...], sizes: Sizes, obstacles: tuple[Four, ...], needed: int
) -> Array | None:
    """Centres (edges, 2) for labels of these sizes, or None if the first `needed` do not fit.

    Any later one that does not fit is NaN.
    An edge is x, y, x, y. An obstacle is a box: centre x, centre y, width, height.
    """
    start, end = np.hsplit(np.array(edges), 2)
    spots = start[:, None] + _SHARES[:, None] * (end - start)[:, None]  # (edges, shares, 2)
    boxes, size = np.array(obstacles), np.array(sizes)[:, None]
    covering = np.abs(spots[:, :, None] - boxes[:, :2]) < (boxes[:, 2:] + size[:, None]) / 2
    free = ~covering.all(axis=-1).any(axis=-1)
    if not free[:needed].any(axis=1).all():
        return None
    # A label near another edge could belong to either, so such places come last.
    heights = start[:, 1, None] + _SHARES * (end - start)[:, 1, None]
    nearness = np.maximum(0, 1 - np.abs(heights[:, None] - heights) / (sizes[0][1] + 40)) ** 2
    cost = nearness.sum(axis=0) + 0.3 * np.abs(_SHARES - 0.49)
    order = list(range(len(spots)))
    for attempt in range(_ATTEMPTS):
        if attempt == _ATTEMPTS // 2:  # pack them from the ends instead
            cost = np.broadcast_to(-np.abs(_SHARES - 0.5), cost.shape)
        places, left = np.full((len(spots), 2), np.nan), free.copy()
        for edge in order:
            if left[edge].any():
                places[edge] = spots[edge, np.where(left[edge], cost[edge], np.inf).argmin()]
                left &= ~(np.abs(spots - places[edge]) < (size + size[edge]) / 2).all(axis=-1)
            elif edge < needed:
                order.insert(0, order.pop(order.index(edge)))  # it chooses first next time
                break
        else:
            return places
    return None
