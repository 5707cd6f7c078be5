"""Which words are drawn as negatives, and which are skipped as too frequent."""

import numpy as np

from nnviz.model.arrays import Array

POWER = 0.75


def noise_distribution(counts: Array, without: int | None = None) -> Array:
    """(V,): each word's chance to be drawn, in proportion to count^0.75. Word `without` has none."""
    weights = np.asarray(counts, np.float64) ** POWER
    if without is not None:
        weights[without] = 0
    if not weights.sum() > 0:
        raise ValueError("there is no word to draw")
    return np.asarray(weights / weights.sum())


class Noise:
    """Draws negatives, with replacement. Making one costs V, and each draw only log V."""

    def __init__(self, counts: Array) -> None:
        self.probabilities = noise_distribution(counts)
        self._bounds = np.cumsum(self.probabilities)
        self._bounds /= self._bounds[-1]

    def draw(self, random: np.random.Generator, size: int, without: int | None = None) -> Array:
        """(size,): words, none of which is `without`."""
        points = random.random(size)
        if without is not None:
            start, stop = self._bounds[without - 1] if without else 0.0, self._bounds[without]
            if stop - start >= 1:
                raise ValueError("there is no word to draw")
            points *= 1 - (stop - start)  # cut that word's stretch out of the line from 0 to 1
            points = np.where(points < start, points, np.minimum(points - start + stop, np.nextafter(1, 0)))
        return np.asarray(self._bounds.searchsorted(points, "right"))


def keep_probabilities(counts: Array, threshold: float) -> Array:
    """(V,): word2vec's √(t/f) + t/f for a word of frequency f, at most 1. A threshold t of 0 keeps all."""
    if not threshold:
        return np.ones(len(counts))
    ratio = max(threshold, 1e-12) * counts.sum() / counts  # any less would round to nothing
    return np.asarray(np.minimum(np.sqrt(ratio) + ratio, 1))
