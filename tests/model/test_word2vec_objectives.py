"""The gradients, against the worked examples, finite differences and one another."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnviz.model.word2vec.example import (
    Example,
    Windows,
    block_of_one,
    forks,
    learn,
    trace,
    word_probabilities,
)
from nnviz.model.word2vec.objectives import Tables
from nnviz.model.word2vec.rows import BLANK, add_rows
from nnviz.model.word2vec.sampling import Noise, keep_probabilities, noise_distribution
from nnviz.model.words.huffman import Tree, huffman
from tests.examples import EXAMPLES

OBJECTIVES = ["negative", "hierarchical", "softmax"]
TREE = huffman([9, 7, 5, 4, 2, 1, 1])


def check(name, **found):
    expected = EXAMPLES[name]["expected"]
    assert found.keys() == expected.keys()
    for key, value in found.items():
        assert_allclose(value, expected[key], atol=1e-10, err_msg=key)


def whole(update, table):
    gradients = np.zeros_like(table)
    gradients[update.rows] = update.gradients
    return gradients


def random_tables(objective, size=7, dimensions=3):
    random = np.random.default_rng(1)
    rows = size, size - (objective == "hierarchical")
    return Tables(*(random.normal(size=(count, dimensions)) for count in rows))


def test_sol_dia():
    given = EXAMPLES["sol-dia-training-step"]["inputs"]
    tables = Tables(np.array(given["input_vectors"]), np.array(given["output_vectors"]))
    step = trace(tables, block_of_one(tables, Example((0,), 2), "softmax"), given["learning_rate"])
    check(
        "sol-dia-training-step",
        h=step.hidden,
        z=step.scores,
        exp_z=step.exponentials,
        exp_sum=step.exponentials.sum(),
        y=step.predictions,
        loss=step.loss,
        delta_output=step.score_gradients,
        delta_hidden=step.hidden_gradient,
        grad_input_vectors=whole(step.inputs, tables.inputs),
        grad_output_vectors=step.output_gradients,
        new_input_vectors=step.inputs.applied_to(tables.inputs),
        new_output_vectors=step.outputs.new,
        y_after=step.predictions_after,
        loss_after=step.loss_after,
    )
    assert_array_equal(tables.inputs, given["input_vectors"])


def test_negative_sampling():
    given = EXAMPLES["negative-sampling"]["inputs"]
    tables = Tables(*np.zeros((2, 7, 4)))
    tables.inputs[2], tables.outputs[[1, 6, 5]] = given["input_vector"], given["output_vectors"]
    step = trace(tables, block_of_one(tables, Example((2,), 1), "negative", [6, 5]), given["learning_rate"])
    check(
        "negative-sampling",
        scores=step.scores,
        sigmoids=step.predictions,
        loss_terms=step.loss_terms,
        loss=step.loss,
        grad_scores=step.score_gradients,
        grad_input_vector_terms=step.hidden_gradient_terms,
        grad_input_vector=step.hidden_gradient,
        grad_output_vectors=step.outputs.gradients,
        new_input_vector=step.inputs.new[0],
        new_output_vectors=step.outputs.new,
        loss_after=step.loss_after,
    )
    assert step.outputs.rows.tolist() == [1, 6, 5]


def test_hierarchical_softmax():
    given = EXAMPLES["hierarchical-softmax"]["inputs"]
    tree = Tree(np.array([[6, 7], [0, 1], [8, 2], [3, 4]]), np.ones(9))
    assert [tree.code(leaf) for leaf in range(5)] == given["codes"]
    tables = Tables(np.tile(given["input_vector"], (5, 1)), np.array(given["node_vectors"]))
    step = trace(tables, block_of_one(tables, Example((4,), 2), "hierarchical", tree=tree), 0.1)
    every = word_probabilities(tree, step.hidden, tables.outputs)
    check(
        "hierarchical-softmax",
        node_scores=forks(step.hidden, tables.outputs)[0],
        path_scores=step.scores,
        path_probabilities=step.label_probabilities,
        probability=step.probability,
        word_probabilities=every,
        probability_sum=every.sum(),
        loss=step.loss,
        grad_node_scores=np.bincount(step.output_rows, step.score_gradients, 4),
        grad_input_vector=step.hidden_gradient,
        grad_node_vectors=whole(step.outputs, tables.outputs),
    )


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("inputs", [(3,), (3, 0, 3)])
def test_gradients_match_finite_differences_with_repeated_words(objective, inputs):
    tables = random_tables(objective)
    block = block_of_one(tables, Example(inputs, 5), objective, [1, 6, 1], TREE)
    step = trace(tables, block, 0.1)
    for table, update in zip(tables, (step.inputs, step.outputs), strict=True):
        slopes = np.zeros_like(table)
        for cell in np.ndindex(table.shape):
            table[cell] += 1e-6
            slopes[cell] = (trace(tables, block, 0).loss - step.loss) / 1e-6
            table[cell] -= 1e-6
        assert_allclose(whole(update, table), slopes, atol=1e-5)
        assert set(update.rows) == set(np.flatnonzero(np.abs(slopes).max(axis=1) > 1e-6))

    expected = step.inputs.applied_to(tables.inputs), step.outputs.applied_to(tables.outputs)
    assert learn(tables, block, 0.1) == pytest.approx(step.loss)
    assert_allclose(np.vstack(tables), np.vstack(expected))


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_huge_scores_keep_a_finite_loss(objective):
    tables = Tables(*(table * 100 for table in random_tables(objective)))
    step = trace(tables, block_of_one(tables, Example((0,), 5), objective, [1, 2], TREE), 0.1)
    assert 100 < step.loss < np.inf
    assert np.isfinite(step.inputs.new).all()


def test_the_only_leaf_of_a_tree_is_certain():
    tables, tree = random_tables("hierarchical", size=1), huffman([3])
    step = trace(tables, block_of_one(tables, Example((0,), 0), "hierarchical", tree=tree), 0.1)
    assert (step.probability, len(step.outputs.rows)) == (1, 0)
    assert word_probabilities(tree, step.hidden, tables.outputs).tolist() == [1]


def test_one_update_needs_no_memory_for_the_other_words():
    tables = Tables(*np.zeros((2, 1_000_000, 4), np.float32))
    tracemalloc.start()
    learn(tables, block_of_one(tables, Example((7,), 999_999), "negative", [5, 5, 8]), 0.1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("width", [1, 4, 5])
@pytest.mark.parametrize("count", [3, 300])
def test_repeated_rows_get_every_change(dtype, width, count):
    random = np.random.default_rng(count)
    table, rows = random.random((9, width), dtype), random.integers(BLANK, 9, count)
    changes = random.random((count, width), dtype) * (rows != BLANK)[:, None]
    expected = table.copy()
    for row, change in zip(rows, changes, strict=True):
        expected[row] += change
    add_rows(table, rows, changes, table.take(rows, axis=0))
    assert_allclose(table, expected, rtol=1e-5)


def test_windows_stop_at_the_end_of_a_sentence():
    tokens, starts = [10, 11, 12, 13, 14, 15], [0, 3, 4]
    pairs = [found.example for found in Windows(tokens, "skipgram", 1, starts)]
    assert pairs == [((10,), 11), ((11,), 10), ((11,), 12), ((12,), 11), ((14,), 15), ((15,), 14)]
    bags = list(Windows(tokens, "cbow", 2, starts))
    assert [found.center for found in bags] == [0, 1, 2, 4, 5]
    assert bags[1] == (((10, 12), 11), 1, (0, 2), range(3))


@pytest.mark.parametrize("without", [None, 0, 1, 2])
def test_negatives_follow_count_to_the_three_quarters(without):
    counts, expected = np.array([81, 16, 1]), np.array([27.0, 8, 1]) * (np.arange(3) != without)
    expected /= expected.sum()
    assert_allclose(noise_distribution(counts, without), expected)
    shares = np.bincount(Noise(counts).draw(np.random.default_rng(0), 40_000, without), minlength=3) / 40_000
    assert_allclose(shares, expected, rtol=0.08)


def test_a_lone_word_has_no_negatives():
    with pytest.raises(ValueError, match="no word"):
        Noise(np.array([4])).draw(np.random.default_rng(0), 2, without=0)


def test_subsampling_spares_rare_words():
    assert_allclose(keep_probabilities(np.array([900, 90, 10]), 0.009), [0.11, 0.1**0.5 + 0.1, 1])
    assert_array_equal(keep_probabilities(np.array([900, 1]), 0), 1)
