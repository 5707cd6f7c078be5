"""What training leaves to chance: the negatives, the tokens that subsampling keeps, and their order."""

import math
from collections.abc import Generator

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.word2vec.rows import BLANK
from nnviz.model.words.corpus import Corpus

POWER = 0.75
SLICE = 1 << 17  # tokens between two pauses
MARGIN = 64  # blank tokens at both ends, so that no window or run runs off the text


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


def subsampled(corpus: Corpus, keep: Array, random: np.random.Generator) -> Generator[None, None, Array]:
    """Keeps each token with its word's probability, (V,), and none of the rarer words after those V.

    Returns (kept + 2 MARGIN, 2) int32: each token's word and sentence, side by side since they are read
    together. Each BLANK in the margins is a sentence of its own.
    """
    chances = np.append(keep, 0).astype(np.float32)
    text = np.empty((len(corpus.tokens) + 2 * MARGIN, 2), np.int32)
    words, sentences = text.T
    end = MARGIN
    for start in range(0, len(corpus.tokens), SLICE):
        tokens = corpus.tokens[start : start + SLICE]
        (kept,) = (random.random(len(tokens), np.float32) < chances.take(tokens, mode="clip")).nonzero()
        first, last = corpus.sentence_of(np.array([start, start + len(tokens) - 1]))
        lengths = np.diff(corpus.sentence_starts[first + 1 : last + 1] - start, prepend=0, append=len(tokens))
        stretch = slice(end, end + len(kept))
        words[stretch] = tokens.take(kept)
        sentences[stretch] = np.arange(first, last + 1, dtype=np.int32).repeat(lengths).take(kept)
        end = stretch.stop
        yield
    sentences[:MARGIN] = sentences[end : end + MARGIN] = np.arange(-MARGIN, 0)
    words[:MARGIN] = words[end : end + MARGIN] = BLANK
    return text[: end + MARGIN]


class Shuffle:
    """An order of `size` runs that needs no memory: start anywhere, and stride on around the circle.

    A stride near the golden section spreads every part of the order evenly over the whole text.
    """

    def __init__(self, size: int, random: np.random.Generator) -> None:
        self.size = size
        self._start = int(random.integers(size or 1))
        self._stride = max(1, round(size * 0.6180339887))
        while size and math.gcd(self._stride, size) != 1:
            self._stride += 1

    def part(self, start: int, stop: int) -> Array:
        return (self._start + self._stride * np.arange(start, stop)) % self.size
