"""A step on blocks is the sum of its single examples."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnviz.formats.words.text import corpus_of
from nnviz.model.word2vec.batches import (
    cbow_negative,
    full_softmax,
    runs_at,
    skipgram_negative,
    skipgram_pairs,
)
from nnviz.model.word2vec.example import Windows, block_of_one, trace
from nnviz.model.word2vec.objectives import Tables, backward, forward, losses
from nnviz.model.word2vec.options import Options
from nnviz.model.word2vec.paths import Examples, layout_of, merged, pool_of
from nnviz.model.word2vec.plan import make_plan
from nnviz.model.word2vec.sampling import MARGIN, Shuffle, noise_distribution, subsampled
from nnviz.model.word2vec.steps import TrainingStep, path_steps, steps
from nnviz.model.words.huffman import huffman

CORPUS = corpus_of("a b a c d a. E. B a f g a b c h a b. C d a i b a e. A b j a c.")
SIZE, TREE = len(CORPUS.words), huffman(CORPUS.counts)


def result_of(generator):
    try:
        while True:
            next(generator)
    except StopIteration as stop:
        return stop.value


TEXT = result_of(subsampled(CORPUS, np.ones(SIZE), np.random.default_rng(0)))
STARTS = MARGIN + np.arange(0, 32, 4)  # past the end of the text, into the blanks


def tables_for(objective):
    random = np.random.default_rng(2)
    return Tables(
        random.normal(size=(SIZE, 3)), random.normal(size=(SIZE - (objective == "hierarchical"), 3))
    )


def one_by_one(tables, model, objective, window):
    """The loss and the gradients of both tables, stacked, summed over the text's examples."""
    loss, gradients = 0, Tables(*map(np.zeros_like, tables))
    for found in Windows(CORPUS.tokens, model, window, CORPUS.sentence_starts):
        step = trace(tables, block_of_one(tables, found.example, objective, tree=TREE), 0)
        loss += step.loss
        for table, update in zip(gradients, (step.inputs, step.outputs), strict=True):
            table[update.rows] += update.gradients
    return loss, np.vstack(gradients)


def together(tables, work, rate=1e-8):
    """The same from `work`'s steps, by a rate so small that it does not matter what comes first."""
    before, loss = np.vstack(tables), 0
    for step in filter(None, work(Tables(*(np.full(len(table), -rate) for table in tables)))):
        result = forward(step.tables, step.blocks)
        loss += losses(step.blocks, result.scores).sum()
        step.update(step.tables, step.blocks, result, backward(step.blocks, result, step.scales))
    return loss, (before - np.vstack(tables)) / rate


def assert_same(found, expected):
    assert found[0] == pytest.approx(expected[0], rel=1e-5)
    assert_allclose(found[1], expected[1], atol=1e-4)


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize("objective", ["softmax", "negative"])
def test_runs_hold_every_example_once(model, objective):
    tables = tables_for(objective)
    runs, no_noise = runs_at(TEXT, STARTS, 4, 2), np.full(SIZE + 1, 1e-20, np.float32)
    if objective == "softmax":
        blocks = full_softmax(runs, model, SIZE)
    else:
        blocks = (
            skipgram_negative(runs, no_noise) if model == "skipgram" else cbow_negative(runs, no_noise, 4)
        )
    expected = one_by_one(tables, model, objective, 2)
    assert_same(together(tables, lambda scales: [TrainingStep(tables, blocks, scales, 0)]), expected)


PAIRS = skipgram_pairs(runs_at(TEXT, STARTS, 4, 3))
TREE_PLAN = result_of(make_plan(CORPUS.counts, Options(objective="hierarchical")))


def pool_for(size, repeats):
    random = np.random.default_rng(0)
    return result_of(pool_of(TREE_PLAN.layout, result_of(merged(*PAIRS, repeats, random)), size, 2, random))


def test_equal_pairs_are_merged_up_to_a_limit():
    inputs, targets = np.array([[70_000, 5]] * 10 + [[5, 70_000]] * 3 + [[0, 0]]).T
    examples = result_of(merged(inputs, targets, 8, np.random.default_rng(0)))
    assert sorted(zip(*examples, strict=True)) == [(0, 0, 1), (5, 70_000, 3), *[(70_000, 5, 5)] * 2]


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("size", [1, 5, 64])
def test_skipgram_paths_hold_every_pair_once(size, repeats):
    tables, plan = tables_for("hierarchical"), TREE_PLAN._replace(peak_limit=1e9)
    pool = pool_for(size, repeats)

    def work(scales):
        return [step for part in range(7) for step in path_steps(plan, tables, scales, pool.part(part, 7))]

    assert_same(together(tables, work), one_by_one(tables, "skipgram", "hierarchical", 3))
    assert sum(step.examples for step in work(plan.rates)) == pytest.approx(len(PAIRS[0]))


def test_a_node_is_slowed_only_as_far_as_its_busiest_step_needs():
    plan = TREE_PLAN._replace(peak_limit=0.02)
    work = list(path_steps(plan, tables_for("hierarchical"), plan.rates, pool_for(5, 3)))
    loads = np.zeros((len(work), SIZE))
    for load, step in zip(loads, work, strict=True):
        np.add.at(load, step.blocks.outputs, step.blocks.trials.sum(axis=1))
    expected = np.minimum(plan.rates.outputs, 0.02 / loads.max(axis=0)[:-1])
    assert 0 < np.count_nonzero(expected < plan.rates.outputs) < SIZE - 1
    for step in work:
        assert_allclose(step.scales.outputs, expected, rtol=1e-5)


def test_paths_are_right_in_a_tree_of_more_than_16_bits_of_leaves():
    counts, random = np.arange(70_000, 0, -1), np.random.default_rng(0)
    tree, targets = huffman(counts), random.integers(len(counts), size=200)
    examples = Examples(targets, targets, np.ones(len(targets), np.float32))
    pool = result_of(pool_of(layout_of(tree), examples, 8, 4, random))
    found = {}
    for blocks in (step.blocks() for step in pool.steps):
        for block, row in np.ndindex(blocks.inputs.shape):
            on_path = blocks.trials[block, row] > 0
            path, code = blocks.outputs[block, on_path], 1 - blocks.ones[block, row, on_path]
            found[blocks.inputs[block, row]] = path.tolist(), code.tolist()
    assert found == {target: (tree.path(target), tree.code(target)) for target in targets}


def test_cbow_paths_hold_every_example_once():
    tables, random = tables_for("hierarchical"), np.random.default_rng(0)
    plan = result_of(make_plan(CORPUS.counts, Options("cbow", "hierarchical", window=1)))._replace(run_size=4)
    expected = one_by_one(tables, "cbow", "hierarchical", 1)
    assert_same(together(tables, lambda scales: steps(plan, tables, scales, TEXT, STARTS, random)), expected)


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_shared_negatives_come_to_k_draws_by_count_to_the_three_quarters(model):
    random = np.random.default_rng(0)
    words = random.choice(list("abcd"), 40_000, p=[0.7, 0.2, 0.08, 0.02])
    corpus = corpus_of(" ".join(words))
    plan = result_of(make_plan(corpus.counts, Options(model, subsample=0.01)))
    text = result_of(subsampled(corpus, plan.keep, random))
    starts = np.arange(MARGIN, len(text) - MARGIN, plan.run_size)
    tables, drawn, count = Tables(*np.zeros((2, 4, 2), np.float32)), np.zeros(5), 0
    for _ in range(3):
        for step in steps(plan, tables, tables, text, starts, random):
            np.add.at(drawn, step.blocks.outputs, (step.blocks.trials - step.blocks.ones).sum(axis=1))
            count += step.examples
    assert_allclose(drawn / count, [*5 * noise_distribution(corpus.counts), 0], rtol=0.07)


def test_each_reach_is_as_likely():
    corpus, random = corpus_of("a b c d " * 2000), np.random.default_rng(0)
    plan = result_of(make_plan(corpus.counts, Options(subsample=0, window=3)))
    text = result_of(subsampled(corpus, plan.keep, random))
    starts, tables = MARGIN + np.arange(8, 7900, plan.run_size), tables_for("negative")
    sizes = [step.blocks.ones[0, 0].sum() for step in steps(plan, tables, tables, text, starts, random)]
    assert_allclose(np.bincount(np.int64(sizes)) / len(sizes), [0, 0, 1 / 3, 0, 1 / 3, 0, 1 / 3], atol=0.1)


def test_subsampling_keeps_sentences_apart_across_slices(monkeypatch):
    monkeypatch.setattr("nnviz.model.word2vec.sampling.SLICE", 4)
    text = result_of(subsampled(CORPUS, np.array([0.0, 1, 1]), np.random.default_rng(0)))[MARGIN:-MARGIN]
    kept = np.flatnonzero(np.isin(CORPUS.tokens, [1, 2]))
    assert text.tolist() == np.column_stack([CORPUS.tokens[kept], CORPUS.sentence_of(kept)]).tolist()


def test_a_shuffle_visits_every_run_once():
    for size in range(1, 60):
        assert sorted(Shuffle(size, np.random.default_rng(size)).part(0, size)) == list(range(size))
