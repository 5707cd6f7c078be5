"""A square grid on the input plane, and what becomes of it in the layers of a network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnviz.core.mode import Pacing, Speed
from nnviz.i18n import N_
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.network import Network

LINES, SAMPLES = 13, 49  # in each direction, and along each line
MORPHING = Pacing(
    (Speed(N_("slow"), 16, 1 / 240), Speed(N_("normal"), 16, 1 / 120), Speed(N_("fast"), 16, 1 / 48)),
    glides=True,
)


@dataclass(frozen=True, eq=False)
class Sheet:
    """`grid` is (2, LINES, SAMPLES, 2): the lines that ran across, then those that ran up.

    `points` (n, 2) ride on it. It is seen through a square with this `centre`, `reach` to each side.
    """

    grid: Array
    points: Array
    centre: Array
    reach: float

    @classmethod
    def holding(cls, grid: Array, points: Array) -> "Sheet":
        everything = np.vstack((grid.reshape(-1, 2), points))
        low, high = everything.min(axis=0), everything.max(axis=0)
        size = float((high - low).max())
        return cls(grid, points, (low + high) / 2, 0.6 * size if size > 1e-3 else 0.5)

    @property
    def crossings(self) -> Array:
        """(LINES², 2)"""
        return self.grid[0, :, :: (SAMPLES - 1) // (LINES - 1)].reshape(-1, 2)

    @property
    def low(self) -> Array:
        return np.asarray(self.centre - self.reach)

    @property
    def high(self) -> Array:
        return np.asarray(self.centre + self.reach)


def sheets(network: Network, low: float, high: float, points: Array) -> list[Sheet]:
    """The sheet at the input, then after each W h + b and each activation, while layers have two neurons."""
    along, between = np.meshgrid(np.linspace(low, high, SAMPLES), np.linspace(low, high, LINES))
    grid = np.stack((np.stack((along, between), axis=-1), np.stack((between, along), axis=-1)))
    count = grid.size // 2
    work = trace(network, np.vstack((grid.reshape(-1, 2), points)))
    values = [work.x, *(stage for layer in work.layers for stage in (layer.z, layer.a) if len(stage) == 2)]
    return [Sheet.holding(stage.T[:count].reshape(grid.shape), stage.T[count:]) for stage in values]


def morphed(stages: Sequence[Sheet], position: float) -> Sheet:
    """At a whole position, that stage. In between, each point is on its way in a straight line."""
    index, share = divmod(min(max(position, 0), len(stages) - 1), 1)
    start = stages[int(index)]
    if not share:
        return start
    end, eased = stages[int(index) + 1], share * share * (3 - 2 * share)
    # The larger sheet gets less weight, or it would swamp the other for nearly all of the way.
    weight = eased * start.reach / (eased * start.reach + (1 - eased) * end.reach)
    return Sheet(
        start.grid + weight * (end.grid - start.grid),
        start.points + weight * (end.points - start.points),
        start.centre + weight * (end.centre - start.centre),
        start.reach + weight * (end.reach - start.reach),
    )
