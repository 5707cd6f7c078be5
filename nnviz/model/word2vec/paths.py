"""Hierarchical softmax in blocks.

Leaves that are neighbours in the tree share most of their path. So many examples are sorted by
their target's place from left to right, and each run of m becomes a block, whose outputs are the nodes on
any of its paths.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.huffman import PaddedCodes, Tree
from nnviz.model.word2vec.objectives import Blocks
from nnviz.model.word2vec.rows import BLANK


class Layout(NamedTuple):
    """The leaves under an inner node are a range of places. The last of each (V,) is BLANK's empty one."""

    places: Array  # (V,): each word's place, from left to right
    words: Array  # (V,): the word at each place
    starts: Array  # (V,): each inner node's first place
    sizes: Array  # (V,): the leaves under it
    left_sizes: Array  # (V,): the leaves under its left child
    codes: PaddedCodes


def sums_under(tree: Tree, values: Array) -> Array:
    """(2V − 1,): for each node, the sum of the leaves' `values`, (V,), under it."""
    sums = np.concatenate([values, values[1:]])
    for level in reversed(tree.levels):
        left, right = tree.children[level].T
        sums[len(values) :][level] = sums[left] + sums[right]
    return sums


def layout_of(tree: Tree) -> Generator[None, None, Layout]:
    count = tree.leaf_count
    sizes = sums_under(tree, np.ones(count, np.int32))
    starts = np.zeros_like(sizes)
    for level in tree.levels:
        left, right = tree.children[level].T
        starts[left] = starts[count:][level]
        starts[right] = starts[left] + sizes[left]
    yield
    codes = tree.padded
    yield
    words = np.empty(count, np.intp)
    words[starts[:count]] = np.arange(count)
    ranges = np.zeros((3, count), np.int32)
    ranges[:, :-1] = starts[count:], sizes[count:], sizes[tree.children[:, 0]]
    return Layout(starts[:count].astype(np.int64), words, ranges[0], ranges[1], ranges[2], codes)


def sort_keys(layout: Layout, inputs: Array, targets: Array) -> Array:
    """Each example (input row, target word) as one integer, which sorts by the target's place."""
    return np.asarray(layout.places.take(targets) << 32 | inputs)


def in_blocks(keys: Array, size: int, random: np.random.Generator) -> Array:
    """(blocks, size): neighbouring `sort_keys` together, the blocks shuffled. BLANKs fill the last."""
    order = np.lexsort([(keys >> shift).astype(np.uint16) for shift in (32, 48)])  # a radix sort, in 16 bits
    blocks = np.append(keys.take(order), np.full(-len(keys) % size, BLANK)).reshape(-1, size)
    return blocks.take(random.permutation(len(blocks)), axis=0)


def path_blocks(layout: Layout, keys: Array, per_step: int) -> Iterator[Blocks]:
    """Some rows of `in_blocks`, `per_step` at a time."""
    rows, places = keys.astype(np.int32).astype(np.intp), (keys >> 32).astype(np.int32)
    nodes, widths = _nodes_on_paths(layout, places)
    offsets = np.cumsum(widths) - widths

    # Frequent words' blocks have few nodes and rare words' many: like with like needs little padding.
    order = np.argsort(widths.astype(np.int16), kind="stable")
    for start in range(0, len(keys), per_step):
        chosen = order[start : start + per_step]
        columns = np.arange(widths[chosen[-1]])
        found = nodes.take(offsets.take(chosen)[:, None] + columns, mode="clip")
        outputs = np.where(columns < widths.take(chosen)[:, None], found, BLANK).astype(np.intp)
        across = outputs[:, None, :]
        # Unsigned, a place to the left of a node's range is as far outside it as one to the right.
        into = (places.take(chosen, axis=0)[:, :, None] - layout.starts.take(across)).view(np.uint32)
        on_path = into < layout.sizes.take(across).view(np.uint32)
        goes_left = into < layout.left_sizes.take(across).view(np.uint32)
        yield Blocks(rows.take(chosen, axis=0), None, outputs, on_path, goes_left)


def _nodes_on_paths(layout: Layout, places: Array) -> tuple[Array, Array]:
    """Each block's distinct inner nodes, one block after another, and how many each block has.

    Of a leaf's path, those nodes are new to the block that start to the right of the leaf before it.
    """
    size, places = places.shape[1], places.ravel()
    before = np.roll(places, 1)
    before[::size] = -1
    (firsts,) = (places > before).nonzero()
    words = layout.words.take(places.take(firsts))
    paths = layout.codes.paths.take(words, axis=0)
    new = layout.starts.take(paths) > before.take(firsts)[:, None]
    new &= layout.codes.mask.take(words, axis=0)
    cells = np.flatnonzero(new)
    return paths.take(cells), np.bincount((firsts // size).take(cells // paths.shape[1]))
