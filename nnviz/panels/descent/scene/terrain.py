"""A surface sampled over a window: its contour lines, and the shades and heights to draw it with."""

import math
from functools import cached_property, lru_cache

import numpy as np

from nnviz.model.arrays import Array
from nnviz.panels.descent.scene.landscapes import Objective, Window

_LEVELS, _SPOTS = 11, 32


class Terrain:
    def __init__(self, objective: Objective, window: Window, samples: int) -> None:
        self.x, self.y = np.linspace(*window[:2], samples), np.linspace(*window[2:], samples)
        self.values = objective.loss(*np.meshgrid(self.x, self.y))  # (y, x)
        sample = self.values[np.isfinite(self.values)]
        self._sorted = np.sort(sample) if sample.size else np.zeros(1)
        self.low, self.high = float(self._sorted[0]), float(self._sorted[-1])
        middle = float(self._sorted[len(self._sorted) // 2]) - self.low
        # Steep walls would flatten all the rest, so they are drawn on a logarithmic scale.
        self.knee = middle / 10 if 0 < middle < 0.12 * (self.high - self.low) else 0.0
        self.levels = self._levels()

    def _levels(self) -> list[float]:
        """Round values: evenly spaced, or closer near the bottom where most of the ground is low."""
        shares = np.array([0.01, 0.5, 0.99]) * (len(self._sorted) - 1)
        low, middle, high = self._sorted[shares.astype(int)].tolist()
        low = self.low if low - self.low < middle - low else low  # a pole must not take all the levels
        if high - low <= max(1e-5 * abs(high), 1e-200):
            low, high = self.low, self.high
        if high - low <= max(1e-5 * abs(high), 1e-200):
            return []
        power = min(-math.log2(max((middle - low) / (high - low), 1e-9)), 3.5)
        if power < 1.4:
            most = float(self._sorted[int(0.85 * len(self._sorted))])
            unit = _round_below(max(most - low, (high - low) * 0.6) / 9.5)
            counts = np.arange(math.floor(low / unit), high / unit + 1)
            # Where there would be too many, the upper ones thin out.
            kept = (counts < counts[0] + _LEVELS) | (counts % (1 + len(counts) // 9) == 0)
            levels = unit * (counts if len(counts) < 17 else counts[kept])
        else:
            rough = low + (high - low) * np.linspace(0, 1, _LEVELS + 1) ** max(power, 2)
            units = np.array([_round_below(gap / 2) for gap in np.diff(rough)])
            levels = np.round(rough[1:] / units) * units
        rounded = {float(f"{level:.6g}") for level in levels}
        return sorted(level for level in rounded if self.low < level < self.high)

    def shade(self, values: Array) -> Array:
        """From 0 at the lowest to 1 at the highest, by the same amount from each contour to the next."""
        stops = [self.low, *self.levels, self.high]
        shades: Array = np.interp(values, stops, np.linspace(0, 1, len(stops)))
        return shades

    def height(self, values: Array) -> Array:
        """From 0 to 1."""
        above, whole = np.maximum(values - self.low, 0), self.high - self.low or 1.0
        heights: Array = (
            np.log1p(above / self.knee) / math.log1p(whole / self.knee) if self.knee else above / whole
        )
        return heights

    @cached_property
    def contours(self) -> dict[float, Array]:
        """Each level's (n, 2) points. A row of NaN parts one line from the next."""
        import contourpy

        lines = contourpy.contour_generator(self.x, self.y, self.values, line_type="ChunkCombinedNan")
        found = {level: lines.lines(level)[0][0] for level in self.levels}
        return {level: points for level, points in found.items() if isinstance(points, np.ndarray)}

    @cached_property
    def lines(self) -> Array:
        """All the contours as one broken line: (n, 3) parameters and loss."""
        gap = np.full((1, 3), np.nan)
        parts = [np.insert(points, 2, level, axis=1) for level, points in self.contours.items()]
        return np.concatenate([gap, *(rows for part in parts for rows in (part, gap))])

    @cached_property
    def spots(self) -> Array:
        """(levels, spots, 2) places spread along each contour, where its label could go."""
        shares = np.arange(_SPOTS) / _SPOTS
        return np.array([points[(shares * len(points)).astype(int)] for points in self.contours.values()])


terrain_of = lru_cache(maxsize=4)(Terrain)


def _round_below(value: float) -> float:
    """The nearest 1, 2 or 5 times a power of ten that is no greater."""
    decade = 10.0 ** math.floor(math.log10(value))
    return decade * max(factor for factor in (1, 2, 5) if factor * decade <= value * 1.001)
