import heapq
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.model.words.huffman import balanced, huffman, least_mean_length, zipf_counts
from tests.examples import EXAMPLES

COUNTS = st.lists(st.integers(1, 12), min_size=1, max_size=40) | st.lists(
    st.floats(1e-30, 1e30), min_size=1, max_size=40
)


def one_merge_at_a_time(counts):
    """The textbook's heap with the stated tie rule: the merges, and the queue before and after each."""
    size = len(counts)
    heap = sorted((count, -leaf, leaf) for leaf, count in enumerate(counts))
    merges, queues = [], [[node for *_, node in heap]]
    for age in range(1, size):
        right, left = heapq.heappop(heap), heapq.heappop(heap)
        heapq.heappush(heap, (left[0] + right[0], age, 2 * size - 1 - age))
        merges.append([left[2], right[2], 2 * size - 1 - age])
        queues.append([node for *_, node in sorted(heap)])
    return merges, queues


def test_worked_example():
    expected = EXAMPLES["huffman"]["expected"]
    tree = huffman(EXAMPLES["huffman"]["inputs"]["counts"])
    assert [tree.code(leaf) for leaf in range(5)] == expected["codes"]
    assert [tree.path(leaf) for leaf in range(5)] == expected["paths"]
    assert tree.depths[:5].tolist() == expected["code_lengths"]
    assert tree.weights[tree.merges].tolist() == expected["merges"]
    assert (tree.merges[:, 2] - 5).tolist() == expected["merge_nodes"]
    assert tree.mean_length == pytest.approx(expected["mean_code_length"])
    assert tree.entropy == pytest.approx(expected["entropy_bits"])
    assert tree.fixed_length == 3


@given(COUNTS)
def test_rounds_make_the_merges_and_queues_of_a_heap(counts):
    tree = huffman(counts)
    merges, queues = one_merge_at_a_time(counts)
    assert tree.merges.tolist() == merges
    assert least_mean_length(np.sort(counts)[::-1]) == pytest.approx(tree.mean_length)
    assert tree.written_codes() == ["".join(map(str, tree.code(leaf))) for leaf in range(len(counts))]
    assert [tree.queue(done).tolist() for done in range(len(counts))] == queues
    assert (
        tree.entropy - 1e-9 <= tree.mean_length <= min(tree.entropy + 1, balanced(counts).mean_length) + 1e-9
    )


@pytest.mark.parametrize("build", [huffman, balanced])
@given(counts=COUNTS)
def test_every_view_of_a_tree_agrees(build, counts):
    tree, leaves = build(counts), range(len(counts))
    codes, paths, mask = tree.padded
    assert [codes[leaf, mask[leaf]].tolist() for leaf in leaves] == [tree.code(leaf) for leaf in leaves]
    assert [paths[leaf, mask[leaf]].tolist() for leaf in leaves] == [tree.path(leaf) for leaf in leaves]
    assert not codes[~mask].any() and not paths[~mask].any()
    assert tree.mean_length == pytest.approx(np.average(mask.sum(axis=1), weights=counts))
    assert tree.parents[tree.root] == -1
    for left, right, node in tree.merges:
        assert tree.parents[left] == tree.parents[right] == node
        assert tree.weights[left] + tree.weights[right] == tree.weights[node]
    if len(counts) > 1:
        assert [node for node in tree.decode(tree.encode(leaves)) if node in leaves] == list(leaves)


def test_one_symbol_needs_no_bits():
    tree = huffman([7])
    assert (tree.code(0), tree.mean_length, tree.entropy, tree.fixed_length) == ([], 0, 0, 0)
    with pytest.raises(ValueError, match="no such branch"):
        list(tree.decode([0]))


def test_bits_that_end_within_a_code_stop_at_an_inner_node():
    assert list(huffman([50, 45, 30, 25, 15]).decode([1, 0])) == [7, 8]


def test_fibonacci_counts_make_a_chain():
    counts = [1, 1]
    while len(counts) < 85:  # beyond 2⁵³, where floats would round them
        counts.append(counts[-1] + counts[-2])
    assert huffman(counts).depths[:85].tolist() == [84, *range(84, 0, -1)]


def test_a_chain_may_be_deeper_than_the_recursion_limit():
    tree = huffman(2.0 ** np.arange(-600, 600))
    assert len(tree.code(0)) == tree.padded.codes.shape[1] == 1199
    assert tree.entropy == pytest.approx(2)


def test_a_balanced_tree_of_100_000_words_takes_17_decisions():
    counts = zipf_counts(100_000)
    depths = balanced(counts).depths[:100_000]
    assert (depths[0], depths[-1]) == (16, 17)
    assert huffman(counts).mean_length < 12 < huffman(counts).depths.max()


@pytest.mark.parametrize("counts", [[], [1, 0], [2, -1], [1, math.nan], [1, math.inf], [1e308] * 2, [[1, 2]]])
def test_counts_that_make_no_tree_are_refused(counts):
    with pytest.raises(ValueError, match="positive"):
        huffman(counts)
