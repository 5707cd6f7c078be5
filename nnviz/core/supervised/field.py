"""A network's answer over a rectangle of the plane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.core.contours import contours
from nnviz.model.arrays import Array

Range = tuple[float, float]


def grid_points(across: Range, up: Range, side: int) -> Array:
    """(side², 2) points from edge to edge, row by row from the lowest."""
    return np.stack(np.meshgrid(np.linspace(*across, side), np.linspace(*up, side)), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Field:
    """`scores` (z) and `outputs` (a) of the last layer are (outputs, side²), over `grid_points`."""

    across: Range
    up: Range
    scores: Array
    outputs: Array

    @property
    def side(self) -> int:
        return round(float(self.outputs.shape[1] ** 0.5))

    def image(self, values: Array) -> Array:
        return values.reshape(*values.shape[:-1], self.side, self.side)

    def verdict(self) -> tuple[Array, Array]:
        """At each point, the most probable class, and by how much probability it leads the next."""
        if len(self.outputs) == 1:
            lead = self.image(2 * self.outputs[0] - 1)
            return (lead >= 0).astype(np.intp), np.abs(lead)
        first, second = _top_two(self.outputs)
        return self.image(self.outputs.argmax(axis=0)), self.image(first - second)

    @cached_property
    def boundaries(self) -> Array:
        """(n, 2) points along the lines where the class changes, with rows of NaN between the lines."""
        leads = self.scores
        if len(leads) > 1:  # each class's score against its best rival
            first, second = _top_two(leads)
            leads = leads - np.where(leads == first, second, first)
        x, y = np.meshgrid(np.linspace(*self.across, self.side), np.linspace(*self.up, self.side))
        gap = np.full((1, 2), np.nan)
        lines = [gap]
        for lead in self.image(leads):
            for points in contours(x, y, lead, [0], corners=False).values():
                lines += [points, gap]
        return np.concatenate(lines)


def _top_two(values: Array) -> tuple[Array, Array]:
    first, second = values[0], np.full_like(values[0], -np.inf)
    for row in values[1:]:
        first, second = np.maximum(first, row), np.maximum(second, np.minimum(first, row))
    return first, second
