"""A piece of an epoch as steps: each a set of blocks whose gradients are taken together, then applied."""

import math
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.word2vec.batches import (
    Runs,
    cbow_negative,
    full_softmax,
    runs_at,
    skipgram_negative,
    skipgram_pairs,
)
from nnviz.model.word2vec.objectives import (
    Blocks,
    Gradients,
    Pass,
    Tables,
    add,
    backward,
    forward,
    losses,
    through_means,
)
from nnviz.model.word2vec.paths import Examples, Layout, Pool, merged, pool_of
from nnviz.model.word2vec.plan import Plan
from nnviz.model.word2vec.rows import BLANK, add_rows, put_rows

LARGEST_SCORE = 1e4  # far beyond any use, and far enough from overflow that the vectors are still finite
_MEANS_STEPS = 2  # the steps' worth of means that hierarchical CBOW makes with one product


class TrainingStep(NamedTuple):
    tables: Tables
    blocks: Blocks
    scales: Tables  # −η for each row
    examples: float
    update: Callable[[Tables, Blocks, Pass, Gradients], None] = add


def learn_step(step: TrainingStep, measured: bool) -> float | None:
    """Forward, loss, backward, update. The loss is 0 unless it is `measured`, and None if it diverged."""
    tables, blocks, scales, _examples, update = step
    with np.errstate(all="ignore"):
        result = forward(tables, blocks)
        if not np.abs(result.scores).max() < LARGEST_SCORE:
            return None
        loss = float(losses(blocks, result.scores).sum()) if measured else 0.0
        update(tables, blocks, result, backward(blocks, result, scales))
    return loss


def steps(
    plan: Plan, tables: Tables, scales: Tables, text: Array, starts: Array, random: np.random.Generator
) -> Iterator[TrainingStep | None]:
    """For the runs of `text` from `starts`. Apply each step before asking for the next. None is a pause."""
    options, model = plan.options, plan.options.model
    if plan.layout is not None:
        batches = list(_batches(plan, text, starts, _MEANS_STEPS * plan.step_runs, random))
        yield from _cbow_path_steps(plan, plan.layout, tables, scales, batches, random)
        return
    for runs in _batches(plan, text, starts, plan.step_runs, random):
        if options.objective == "softmax":
            blocks = full_softmax(runs, model, len(tables.outputs))
        elif model == "skipgram":
            blocks = skipgram_negative(runs, plan.weights)
        else:
            blocks = cbow_negative(runs, plan.weights, plan.block_size)
        yield TrainingStep(tables, blocks, scales, float(runs.examples(model).sum()))


def _batches(
    plan: Plan, text: Array, starts: Array, most: int, random: np.random.Generator
) -> Iterator[Runs]:
    """The runs from `starts`, shared out evenly and in twos, about `most` at a time.

    The dynamic window is drawn once for each batch. For each word it is still equally likely to be anything
    from 1 to `window`, and the batch need be no wider than what was drawn.
    """
    starts = random.permutation(starts)  # or a run would have the same negatives in every epoch
    if (plan.options.model, plan.options.objective) == ("skipgram", "negative") and len(starts) % 2:
        starts = np.append(starts, starts[0])  # the odd run out needs a partner
    count = math.ceil(len(starts) / most)
    length = 2 * math.ceil(len(starts) / count / 2)
    reaches = random.integers(1, plan.options.window, count, endpoint=True).tolist()
    for first, reach in zip(range(0, len(starts), length), reaches, strict=False):
        yield runs_at(text, starts[first : first + length], plan.run_size, reach)


def sorted_pairs(
    plan: Plan, layout: Layout, text: Array, starts: Array, random: np.random.Generator
) -> Generator[None, None, Pool]:
    """Skip-gram's pairs in the runs from `starts`, as steps. The more pairs, the more a block's share."""
    pairs = []
    for runs in _batches(plan, text, starts, plan.piece_runs, random):
        pairs.append(skipgram_pairs(runs))
        yield
    inputs, targets = np.concatenate(pairs, axis=1)
    del pairs
    yield
    examples = yield from merged(inputs, targets, plan.repeats, random)
    return (yield from pool_of(layout, examples, plan.block_size, plan.step_blocks, random))


def path_steps(plan: Plan, tables: Tables, scales: Tables, pool: Pool) -> Iterator[TrainingStep]:
    """Sorting brings a node's examples together, so its busiest step in the pool limits its rate.

    Some steps have short paths and others long ones. So that a few of them still tell the mean loss, a step
    counts as the examples of mean depth that would make as many decisions.
    """
    brakes = plan.peak_limit / np.maximum(pool.peaks * plan.rates.outputs, plan.peak_limit)
    scales = Tables(scales.inputs, scales.outputs * brakes)
    for paths in pool.steps:
        yield TrainingStep(tables, paths.blocks(), scales, paths.decisions / pool.depth)


def _cbow_path_steps(
    plan: Plan,
    layout: Layout,
    tables: Tables,
    scales: Tables,
    batches: list[Runs],
    random: np.random.Generator,
) -> Iterator[TrainingStep | None]:
    """Means are cheap to make in the text's order, and to score in the tree's. So they stand in for the
    input table. Each is used once and then replaced by its gradient, which at the end goes back to its words.
    """
    targets = np.concatenate([runs.centers for runs in batches])
    table = np.empty((targets.size + 1, tables.inputs.shape[1]), tables.inputs.dtype)
    table[BLANK] = 0
    ends = np.cumsum([len(runs.words) for runs in batches])
    parts = np.split(table[:BLANK].reshape(*targets.shape, -1), ends[:-1])
    means = [runs.means for runs in batches]
    for runs, shares, hidden in zip(batches, means, parts, strict=True):
        np.matmul(shares, tables.inputs.take(runs.words, axis=0), hidden)
        yield None

    def update(tables: Tables, blocks: Blocks, result: Pass, changes: Gradients) -> None:
        put_rows(table, blocks.inputs, changes.inputs)
        add_rows(tables.outputs, np.asarray(blocks.outputs), changes.outputs, result.output_vectors)

    rows = np.flatnonzero(np.concatenate([runs.sizes for runs in batches]) > 0)
    examples = Examples(rows, targets.take(rows), np.ones(len(rows), np.float32))
    pool = yield from pool_of(layout, examples, plan.block_size, plan.step_blocks, random)
    unscaled = Tables(np.ones(len(table), np.float32), scales.outputs)
    for step in path_steps(plan, Tables(table, tables.outputs), unscaled, pool):
        yield step._replace(update=update)
    for runs, shares, gradients in zip(batches, means, parts, strict=True):
        changes = through_means(shares, gradients, scales.inputs.take(runs.words))
        add_rows(tables.inputs, runs.words, changes, tables.inputs.take(runs.words, axis=0))
        yield None
