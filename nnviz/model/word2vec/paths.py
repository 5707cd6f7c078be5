"""Hierarchical softmax in blocks.

Leaves that are neighbours in the tree share most of their path. So many examples are sorted by their target's
place from left to right, and each run of m becomes a block, whose outputs are the nodes on any of its paths.
In that order the examples that pass through a node are consecutive, and those that go left come first. So
three numbers tell all about a node: where its examples start, where they turn right, and where they end.
"""

import math
from collections.abc import Generator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.word2vec.objectives import Blocks
from nnviz.model.word2vec.rows import BLANK
from nnviz.model.word2vec.sampling import Shuffle
from nnviz.model.words.huffman import Tree

_NARROW = 0.33  # the share of blocks that are not sorted by their width
_PAUSE_STEPS = 32  # are planned between two pauses


class Layout(NamedTuple):
    """The leaves under an inner node are a range of places. The last of the V ranges is BLANK's empty one."""

    places: Array  # (V,): each word's place, from left to right
    bounds: Array  # (3, V): each inner node's first place, its right child's first, and its last + 1


class Examples(NamedTuple):
    """(N,) each."""

    inputs: Array  # rows of the input table
    targets: Array  # words
    repeats: Array  # float32: how many times each counts


class Paths(NamedTuple):
    """The blocks of one step, kept small until their turn comes."""

    inputs: Array  # (B, m)
    repeats: Array  # (B, 1, m) float32: how many times each example counts
    nodes: Array  # (B, n)
    spans: Array  # (2, B, n): as rows of `_spans`, the examples that go left at each node, and all of its own
    decisions: float  # the sum of the paths' lengths

    def blocks(self) -> Blocks:
        counts = _spans(self.inputs.shape[1]).take(self.spans, axis=0)
        counts *= self.repeats
        goes_left, on_path = counts.mT
        return Blocks(self.inputs, None, self.nodes, on_path, goes_left)


class Pool(NamedTuple):
    """Examples that were sorted together."""

    steps: list[Paths]
    peaks: Array  # (V − 1,) float32: the most examples that pass through each node in any one step
    depth: float  # the mean length of their paths

    def part(self, index: int, count: int) -> "Pool":
        """One of `count` equal shares of the steps."""
        start, stop = (len(self.steps) * end // count for end in (index, index + 1))
        return self._replace(steps=self.steps[start:stop])


def layout_of(tree: Tree) -> Layout:
    count, sizes = tree.leaf_count, tree.sizes
    starts = np.zeros(len(sizes), np.intp)
    for level in tree.levels:
        left, right = tree.children[level].T
        starts[left] = starts[count:][level]
        starts[right] = starts[left] + sizes[left]
    bounds = np.zeros((3, count), np.intp)
    bounds[:, :BLANK] = starts[count:], starts[tree.children[:, 1]], (starts + sizes)[count:]
    return Layout(starts[:count], bounds)


def merged(
    inputs: Array, targets: Array, most: int, random: np.random.Generator
) -> Generator[None, None, Examples]:
    """Equal pairs have equal gradients, so one can count for several: for `most`, or it would overshoot.

    The narrower a text's vocabulary, the more of its pairs are repeats.
    """
    if most == 1 or not len(targets):
        return Examples(inputs, targets, np.ones(len(targets), np.float32))
    bits = int(inputs.max()).bit_length()
    keys = targets << bits | inputs
    keys, counts = np.unique(keys.astype(np.min_scalar_type(keys.max())), return_counts=True)
    yield
    parts = -(-counts // most)
    kept = np.arange(len(keys)).repeat(parts)
    kept = kept.take(Shuffle(len(kept), random).part(0, len(kept)))  # or a block would hold one pair's parts
    keys = keys.take(kept).astype(np.intp)
    yield
    return Examples(keys & (1 << bits) - 1, keys >> bits, (counts / parts).astype(np.float32).take(kept))


def pool_of(
    layout: Layout, examples: Examples, size: int, per_step: int, random: np.random.Generator
) -> Generator[None, None, Pool]:
    """The examples in steps of `per_step` blocks of `size`."""
    inputs, targets, repeats = examples
    if not len(targets):
        return Pool([], np.zeros(len(layout.places) - 1, np.float32), 0)
    places = layout.places.take(targets)
    order, padding = _order(places), (0, -len(places) % size)
    yield
    inputs = np.pad(inputs.take(order), padding, constant_values=BLANK).reshape(-1, size)
    repeats = np.pad(repeats.take(order), padding).reshape(-1, 1, size)
    totals = np.append(0, repeats.cumsum(dtype=float))  # of the repeats before each example
    before = np.append(0, np.bincount(places, minlength=len(layout.places)).cumsum())  # examples, by place
    bounds = before.astype(np.int32).take(layout.bounds)
    yield
    table, widths = _nodes_of_blocks(bounds, size)
    steps = []
    peaks, loads = np.zeros((2, len(layout.places)))
    for chosen in _like_with_like(widths, per_step, random):
        nodes = table[chosen, : widths.take(chosen).max()].astype(np.intp)
        firsts = size * chosen[:, None]
        within = np.minimum(np.maximum(bounds.take(nodes, axis=1) - firsts, 0), size)
        counts = totals.take(firsts + within[2]) - totals.take(firsts + within[0])
        spans = within[0] * (size + 1) + within[1:]
        steps.append(Paths(inputs[chosen], repeats[chosen], nodes, spans, float(counts.sum())))
        # `loads` is all zeros between steps, so a step costs the same however large the tree is.
        np.add.at(loads, nodes.ravel(), counts.ravel())
        peaks[nodes] = np.maximum(peaks.take(nodes), loads.take(nodes))
        loads[nodes] = 0
        if len(steps) % _PAUSE_STEPS == 0:
            yield
    depth = sum(step.decisions for step in steps) / totals[-1]
    return Pool(steps, peaks[:BLANK].astype(np.float32), depth)


def _nodes_of_blocks(bounds: Array, size: int) -> tuple[Array, Array]:
    """Each block's nodes in a row that ends in BLANKs, and how many they are.

    `bounds`, (3, V), tells where each node's examples start and end, and so in which blocks it is.
    """
    (nodes,) = (bounds[0] < bounds[2]).nonzero()
    first, last = bounds[0].take(nodes) // size, (bounds[2].take(nodes) - 1) // size
    counts = last - first + 1
    blocks = np.arange(counts.sum()) - (counts.cumsum() - counts - first).repeat(counts)  # first to last
    widths = np.bincount(blocks)
    filled = np.arange(widths.max()) < widths[:, None]
    table = np.full(filled.shape, BLANK, np.int32)
    table[filled] = nodes.repeat(counts).take(_order(blocks))
    return table, widths


def _like_with_like(widths: Array, per_step: int, random: np.random.Generator) -> list[Array]:
    """Each step's blocks. Frequent words' have few nodes and rare words' many, and a step pads to its widest.

    The narrowest stay mixed, or a step would hold nothing but the most frequent word. The steps come in an
    order that spreads the narrow and the wide evenly.
    """
    shuffled = random.permutation(len(widths))
    least = np.sort(widths)[int(_NARROW * len(widths))]
    order = shuffled.take(_order(np.maximum(widths.take(shuffled), least)))
    steps = np.array_split(order, math.ceil(len(order) / per_step))
    return [steps[index] for index in Shuffle(len(steps), random).part(0, len(steps))]


def _order(keys: Array) -> Array:
    """A stable argsort. NumPy's is a radix sort, in linear time, for keys of 16 bits."""
    shifts = range(0, int(keys.max()).bit_length() or 1, 16)
    return np.lexsort([(keys >> shift).astype(np.uint16) for shift in shifts])


@lru_cache(4)
def _spans(size: int) -> Array:
    """Row start × (size + 1) + stop is `size` numbers: ones from start up to stop, and zeros around them."""
    before = np.tri(size + 1, size, -1, np.float32)
    return np.asarray((1 - before[:, None]) * before).reshape(-1, size)
