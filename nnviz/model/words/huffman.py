"""Huffman's tree: merge the two lightest nodes until one is left, and read each code off its path.

With V symbols, nodes 0 to V − 1 are the leaves, in the order of the counts. Inner nodes are numbered from
the last merge back, so n0 is the root, and inner node nₖ is node V + k.

Ties: of equal weights, leaves are taken before inner nodes, the leaf listed last first, and older inner
nodes before newer ones. Of the two taken, the second (the heavier) goes left, with bit 0.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array


class PaddedCodes(NamedTuple):
    """Every leaf's way from the root, one row each, (V, greatest depth). Rows end in zeros."""

    codes: Array  # int8: the bits
    paths: Array  # int32: k of each inner node nₖ where a bit is chosen
    mask: Array  # bool: False on the padding


@dataclass(frozen=True, eq=False)
class Tree:
    """A binary tree whose inner nodes are numbered level by level, from left to right."""

    children: Array  # (V − 1, 2): row k holds the left and the right node under nₖ
    weights: Array  # (2V − 1,): each node's count, the sum of the leaves under it

    @cached_property
    def leaf_count(self) -> int:
        return len(self.children) + 1

    @property
    def root(self) -> int:
        return self.leaf_count if self.leaf_count > 1 else 0

    @property
    def counts(self) -> Array:
        return self.weights[: self.leaf_count]

    @cached_property
    def places(self) -> Array:
        """(2V − 1,): 2k + bit for the node that hangs from nₖ by that bit, and −1 for the root."""
        places = np.full(len(self.weights), -1, np.int32)
        places[self.children.ravel()] = np.arange(self.children.size, dtype=np.int32)
        return places

    @cached_property
    def parents(self) -> Array:
        """(2V − 1,): the node above each node, and −1 for the root."""
        return np.where(self.places < 0, -1, self.leaf_count + self.places // 2)

    @cached_property
    def levels(self) -> list[slice]:
        """For each depth, the rows of `children` whose inner nodes lie there."""
        levels = []
        start, stop = 0, min(1, len(self.children))
        while start < stop:
            levels.append(slice(start, stop))
            start, stop = stop, stop + int(np.count_nonzero(self.children[start:stop] >= self.leaf_count))
        return levels

    @cached_property
    def depths(self) -> Array:
        """(2V − 1,): each node's distance from the root. A leaf's is the length of its code."""
        depths = np.zeros(len(self.weights), np.int32)
        for depth, level in enumerate(self.levels, 1):
            depths[self.children[level]] = depth
        return depths

    def sums_under(self, values: Array) -> Array:
        """(2V − 1,): for each node, the sum of the leaves' `values`, (V,), under it."""
        sums = np.concatenate([values, values[1:]])
        for level in reversed(self.levels):
            left, right = self.children[level].T
            sums[self.leaf_count :][level] = sums[left] + sums[right]
        return sums

    @cached_property
    def sizes(self) -> Array:
        """(2V − 1,): how many leaves lie under each node."""
        return self.sums_under(np.ones(self.leaf_count, np.int32))

    @property
    def merges(self) -> Array:
        """(V − 1, 3): the left, the right and the new node of each merge, from the first to the last."""
        return np.column_stack([self.children, np.arange(self.leaf_count, len(self.weights))])[::-1]

    def queue(self, merges_done: int) -> Array:
        """The nodes that wait after so many merges, in the order in which they will be taken."""
        to_do = len(self.children) - merges_done
        if to_do <= 0:
            return np.array([self.root])
        nodes = self.children[:to_do].ravel()[::-1]
        waiting: Array = nodes[(nodes < self.leaf_count) | (nodes >= self.leaf_count + to_do)]
        return waiting

    def _way_to(self, node: int) -> list[int]:
        places = []
        while (place := int(self.places[node])) >= 0:
            places.append(place)
            node = self.leaf_count + place // 2
        return places[::-1]

    def code(self, node: int) -> list[int]:
        """The bits that lead from the root to `node`. A lone symbol needs none."""
        return [place % 2 for place in self._way_to(node)]

    def path(self, node: int) -> list[int]:
        """k of each inner node nₖ above `node`, from the root down: one for each bit of its code."""
        return [place // 2 for place in self._way_to(node)]

    def ancestry(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        return [*(self.leaf_count + k for k in self.path(node)), node]

    @cached_property
    def padded(self) -> PaddedCodes:
        """The codes and paths of all leaves at once."""
        size, width = self.leaf_count, len(self.levels)
        ways = np.zeros((len(self.weights), width), np.int32)
        for depth, level in enumerate(self.levels):
            # A child's way is its parent's, and one more step.
            below = np.repeat(ways[size:][level], 2, axis=0)
            below[:, depth] = np.arange(2 * level.start, 2 * level.stop)
            ways[self.children[level].ravel()] = below
        mask = np.arange(width) < self.depths[:size, None]
        return PaddedCodes(ways[:size].astype(np.int8) & 1, ways[:size] >> 1, mask)

    def written_codes(self) -> list[str]:
        """Every leaf's code as text. A child's is its parent's, and one more bit."""
        codes = [""] * len(self.weights)
        for parent, (left, right) in enumerate(self.children.tolist(), self.leaf_count):
            codes[left], codes[right] = codes[parent] + "0", codes[parent] + "1"
        return codes[: self.leaf_count]

    @cached_property
    def mean_length(self) -> float:
        """Σ p · (code length), in bits per symbol. Each merge adds one bit to every symbol under it."""
        return float(np.sum(self.weights[self.leaf_count :] / self.weights[self.root]))

    @cached_property
    def entropy(self) -> float:
        """−Σ p log₂ p, in bits per symbol: no code's mean length is shorter."""
        total = self.weights[self.root]
        return float((self.counts / total) @ (np.log2(total) - np.log2(self.counts)))

    @property
    def fixed_length(self) -> int:
        """⌈log₂ V⌉: the bits per symbol if all codes have one length."""
        return (self.leaf_count - 1).bit_length()

    def encode(self, leaves: Iterable[int]) -> list[int]:
        return [bit for leaf in leaves for bit in self.code(leaf)]

    def decode(self, bits: Iterable[int]) -> Iterator[int]:
        """The node to which each bit leads. If the last one is not a leaf, the bits end within a code."""
        parent = self.root
        for bit in bits:
            if bit not in (0, 1) or self.leaf_count == 1:
                raise ValueError("the tree has no such branch")
            node = int(self.children[parent - self.leaf_count, bit])
            yield node
            parent = self.root if node < self.leaf_count else node


def huffman(counts: Sequence[float] | Array) -> Tree:
    """The tree with the least mean code length for positive `counts`, (V,).

    Nodes leave the queue in order of weight, two for each merge. So the weights are enough to tell the tree.
    """
    counts = _checked(counts)
    size = len(counts)
    leaves, leaf_weights = _lightest_first(counts)
    inner_weights = merged_weights(leaf_weights)
    nodes = np.concatenate([leaves, np.arange(2 * size - 2, size, -1, dtype=np.int32)])
    taken = nodes.take(np.argsort(np.concatenate([leaf_weights, inner_weights[:-1]]), kind="stable"))
    tree = _empty_tree(counts)
    tree.children.ravel()[:] = taken[::-1][: 2 * size - 2]  # the tree lists the last merge first
    tree.weights[size:] = inner_weights[::-1]
    return tree


def merged_weights(rising: Array) -> Array:
    """(V − 1,): the weight that each merge makes, from the counts in `rising` order, (V,).

    Merged nodes come out ever heavier, so two sorted queues do the work of a heap: one of leaves and one
    of inner nodes. No node still to be made is lighter than the next one, so all that weigh no more than
    it pair up in one round. The least weight doubles every two rounds, so there are few of them.
    """
    merged = np.empty(len(rising) - 1, rising.dtype)
    leaf = inner = made = 0  # the heads of the two queues, and the merges so far
    while made < len(merged):
        leaves, inners = rising[leaf:], merged[inner:made]
        next_weight = np.sort(np.concatenate([leaves[:2], inners[:2]]))[:2].sum()
        leaves, inners = leaves[: bisect(leaves, next_weight)], inners[: bisect(inners, next_weight)]
        light = np.concatenate([leaves, inners])
        light.sort(kind="stable")
        pairs, odd = divmod(len(light), 2)  # an odd one out, the heaviest, waits for the next round
        np.add(light[: 2 * pairs : 2], light[1::2], out=merged[made : made + pairs])
        inner_waits = int(odd and len(inners) and inners[-1] == light[-1])
        leaf += len(leaves) - (odd - inner_waits)
        inner += len(inners) - inner_waits
        made += pairs
    return merged


def least_mean_length(falling: Array) -> float:
    """The `mean_length` of Huffman's tree for counts in `falling` order, (V,), without making the tree."""
    merged = merged_weights(falling[::-1])
    return float(merged.sum(dtype=float) / merged[-1]) if len(merged) else 0.0


def balanced(counts: Sequence[float] | Array) -> Tree:
    """A tree whose leaves differ by at most one in depth. The most frequent get the shorter codes."""
    counts = _checked(counts)
    size = len(counts)
    tree = _empty_tree(counts)
    nodes = np.concatenate([np.arange(size, 2 * size - 1, dtype=np.int32), _lightest_first(counts)[0][::-1]])
    tree.children.ravel()[:] = nodes[1:]
    tree.weights[:] = tree.sums_under(counts)
    return tree


def zipf_counts(size: int) -> Array:
    """(size,): counts in proportion to 1 / rank, as in natural language. The rarest word's is 1."""
    ranks = np.arange(1.0, size + 1)
    np.divide(size, ranks, out=ranks)
    return ranks


def _empty_tree(counts: Array) -> Tree:
    weights = np.empty(2 * len(counts) - 1, counts.dtype)
    weights[: len(counts)] = counts
    return Tree(np.empty((len(counts) - 1, 2), np.int32), weights)


def _lightest_first(counts: Array) -> tuple[Array, Array]:
    """The leaves and their counts. A vocabulary is sorted already, and need only be turned round."""
    leaves, rising = np.arange(len(counts) - 1, -1, -1, dtype=np.int32), counts[::-1]
    order = slice(None) if np.all(counts[1:] <= counts[:-1]) else np.argsort(rising, kind="stable")
    return leaves[order], rising[order]


def _checked(counts: Sequence[float] | Array) -> Array:
    """Whole counts stay whole, unless their sum would not fit 64 bits."""
    given = np.asarray(counts)
    real = given.astype(np.float64, copy=False)
    with np.errstate(over="ignore", invalid="ignore"):
        total = real.sum()
    if real.ndim != 1 or not real.size or not real.min() > 0 or not np.isfinite(total):
        raise ValueError("counts must be one or more positive numbers with a finite sum")
    return given.astype(np.int64, copy=False) if given.dtype.kind in "iu" and total < 2**62 else real
