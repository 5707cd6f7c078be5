"""Runs of consecutive words, packed into blocks whose hidden vectors share their outputs.

Negative sampling here reads no row just to be a negative. A block holds words from places far apart in the
text, and those from one place serve as negatives for those from another. They come up by their frequency,
not by count^0.75, and there are not k of them. Counting each k × (its chance as noise) ÷ (its frequency)
÷ (their number) times makes up for both: the expected gradient is that of k draws for every example.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.word2vec.objectives import Blocks, ModelName, dealt


class Runs(NamedTuple):
    """A runs of q centre words. With the window's reach on either side, each is p words wide."""

    centers: Array  # (A, q)
    words: Array  # (A, p)
    inside: Array  # (A, q, p) float32: 1 where a word is in a centre's window and sentence
    sizes: Array  # (A, q, 1): how many are

    @property
    def means(self) -> Array:
        """(A, q, p): each word's share of each centre's context."""
        return np.asarray(self.inside / np.maximum(self.sizes, 1))

    def examples(self, model: ModelName) -> Array:
        """(A, q, 1): for each centre."""
        return self.sizes if model == "skipgram" else np.minimum(self.sizes, 1)


def runs_at(text: Array, starts: Array, size: int, reach: int) -> Runs:
    """The `size` words of `text` from each of `starts`, (A,), and the `reach` words on either side."""
    tokens = text.take(starts[:, None] + np.arange(-reach, size + reach), axis=0)
    words, sentences = tokens[..., 0].astype(np.intp), np.ascontiguousarray(tokens[..., 1])
    centers = slice(reach, reach + size)
    inside = (sentences[:, centers, None] == sentences[:, None, :]) & _band(size, reach)
    inside = inside.astype(np.float32)
    sizes = inside.reshape(-1, words.shape[1]) @ np.ones(words.shape[1], np.float32)  # faster than `sum`
    return Runs(words[:, centers], words, inside, sizes.reshape(-1, size, 1))


def skipgram_negative(runs: Runs, weights: Array) -> Blocks:
    """Two runs to a block. `weights`, (V + 1,), is k × noise ÷ frequency, and last a zero for BLANK."""
    count, size, width = len(runs.words) // 2, *runs.inside.shape[1:]
    ones: Array = np.zeros((count, 2, size, 2, width), np.float32)
    ones[:, 0, :, 0], ones[:, 1, :, 1] = runs.inside[0::2], runs.inside[1::2]
    ones = ones.reshape(count, 2 * size, 2 * width)
    shares = weights.take(runs.words)
    shares /= (shares > 0) @ np.ones((width, 1), np.float32)
    noise = np.zeros((count, 2, 2, width), np.float32)
    noise[:, 0, 1], noise[:, 1, 0] = shares[1::2], shares[0::2]
    trials = (runs.sizes * noise.reshape(-1, 1, 2 * width)).reshape(ones.shape)
    trials += ones
    return Blocks(runs.centers.reshape(count, -1), None, runs.words.reshape(count, -1), trials, ones)


def cbow_negative(runs: Runs, weights: Array, size: int) -> Blocks:
    """Blocks of `size` examples, which the deal takes from as many runs. `weights` is as for skip-gram."""
    count = runs.centers.size // size
    targets = np.ascontiguousarray(dealt(runs.centers[:, :, None], count)[:, :, 0])
    examples = np.ascontiguousarray(dealt(runs.examples("cbow"), count))
    trials = examples * (weights.take(targets) / (size - 1))[:, None, :]
    ones = np.zeros((count, size, size), np.float32)
    for table in (trials, ones):  # an example's own target is on the diagonal
        table.reshape(count, -1, copy=False)[:, :: size + 1] = examples[:, :, 0]
    return Blocks(runs.words, runs.means, targets, trials, ones)


def full_softmax(runs: Runs, model: ModelName, vocabulary: int) -> Blocks:
    """A block for each run, with all words as its outputs."""
    ones = np.zeros((*runs.centers.shape, vocabulary), np.float32)
    if model == "skipgram":
        run, center, place = runs.inside.nonzero()
        np.add.at(ones, (run, center, runs.words[run, place]), np.float32(1))
        return Blocks(runs.centers, None, None, runs.sizes, ones)
    examples = dealt(runs.examples(model), len(ones))
    np.put_along_axis(ones, dealt(runs.centers[:, :, None], len(ones)), examples, axis=2)
    return Blocks(runs.words, runs.means, None, examples, ones)


def skipgram_pairs(runs: Runs) -> tuple[Array, Array]:
    """Every (context word, centre word), (N,) each.

    Windows are symmetric, so over a text these are the same pairs as (centre, context). This way round, a
    centre's pairs have one target, and hierarchical softmax needs one path for them all.
    """
    size, width = runs.inside.shape[1:]
    centers, places = np.divmod(np.flatnonzero(runs.inside > 0), width)
    return runs.words.take(centers // size * width + places), runs.centers.take(centers)


@lru_cache(64)
def _band(size: int, reach: int) -> Array:
    """(size, size + 2 reach): the words within reach of each centre, but for that one."""
    distances = np.abs(np.arange(-reach, size + reach) - np.arange(size)[:, None])
    return np.asarray((distances > 0) & (distances <= reach))
