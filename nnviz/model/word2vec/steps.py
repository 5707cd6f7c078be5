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
from nnviz.model.word2vec.objectives import Blocks, Gradients, Pass, Tables, add, through_means
from nnviz.model.word2vec.paths import Layout, in_blocks, path_blocks, sort_keys
from nnviz.model.word2vec.plan import SORTED_STEPS, Plan
from nnviz.model.word2vec.rows import BLANK, add_rows, put_rows


class Step(NamedTuple):
    tables: Tables
    blocks: Blocks
    scales: Tables  # −η for each row
    examples: float
    update: Callable[[Tables, Blocks, Pass, Gradients], None] = add


def steps(
    plan: Plan, tables: Tables, scales: Tables, text: Array, starts: Array, random: np.random.Generator
) -> Iterator[Step]:
    """For the runs of `text` from `starts`. Apply each step before asking for the next.

    The dynamic window is drawn for many words at once. For each word it is still equally likely to be
    anything from 1 to `window`, and blocks need be no wider than what was drawn.
    """
    options, model = plan.options, plan.options.model
    starts = random.permutation(starts)  # or a run would have the same negatives in every epoch
    reaches = random.integers(1, options.window, len(starts), endpoint=True)
    if plan.layout is not None:
        runs = runs_at(text, starts, plan.run_size, reaches)
        yield from _cbow_path_steps(plan, plan.layout, tables, scales, runs, random)
        return
    length = math.ceil(len(starts) / math.ceil(len(starts) / plan.step_runs) / 2) * 2  # evenly, and in twos
    for first in range(0, len(starts), length):
        part = starts[first : first + length]
        if (model, options.objective) == ("skipgram", "negative") and len(part) % 2:
            part = np.append(part, starts[0])  # the odd run out needs a partner
        runs = runs_at(text, part, plan.run_size, int(reaches[first]))
        if options.objective == "softmax":
            blocks = full_softmax(runs, model, len(tables.outputs))
        elif model == "skipgram":
            blocks = skipgram_negative(runs, plan.weights)
        else:
            blocks = cbow_negative(runs, plan.weights, plan.block_size)
        yield Step(tables, blocks, scales, float(runs.examples(model).sum()))


def sorted_pairs(
    plan: Plan, layout: Layout, text: Array, starts: Array, random: np.random.Generator
) -> Generator[None, None, Array]:
    """Skip-gram's pairs in the runs from `starts`, as `in_blocks`: the more, the more a block's share."""
    keys = []
    for first in range(0, len(starts), plan.piece_runs):
        part = starts[first : first + plan.piece_runs]
        reaches = random.integers(1, plan.options.window, len(part), endpoint=True)
        keys.append(sort_keys(layout, *skipgram_pairs(runs_at(text, part, plan.run_size, reaches))))
        yield
    return in_blocks(np.concatenate(keys), plan.block_size, random)


def path_steps(plan: Plan, layout: Layout, tables: Tables, scales: Tables, keys: Array) -> Iterator[Step]:
    """For some rows of `in_blocks`."""
    size = plan.step_blocks * SORTED_STEPS
    for first in range(0, len(keys), size):
        for blocks in path_blocks(layout, keys[first : first + size], plan.step_blocks):
            yield Step(tables, blocks, scales, float(np.count_nonzero(blocks.inputs != BLANK)))


def _cbow_path_steps(
    plan: Plan, layout: Layout, tables: Tables, scales: Tables, runs: Runs, random: np.random.Generator
) -> Iterator[Step]:
    """Means are cheap to make in the text's order, and to score in the tree's. So they stand in for the
    input table. Each is used once and then replaced by its gradient, which at the end goes back to its words.
    """
    means, vectors = runs.means, tables.inputs.take(runs.words, axis=0)
    table = np.zeros((runs.centers.size + 1, vectors.shape[-1]), vectors.dtype)  # the last row is BLANK's
    hidden = table[:-1].reshape(*runs.centers.shape, -1)
    np.matmul(means, vectors, hidden)

    def update(tables: Tables, blocks: Blocks, result: Pass, changes: Gradients) -> None:
        put_rows(table, blocks.inputs, changes.inputs)
        add_rows(tables.outputs, np.asarray(blocks.outputs), changes.outputs, result.output_vectors)

    rows = np.flatnonzero(runs.sizes > 0)
    keys = in_blocks(sort_keys(layout, rows, runs.centers.take(rows)), plan.block_size, random)
    unscaled = Tables(np.ones(len(table), np.float32), scales.outputs)
    for step in path_steps(plan, layout, Tables(table, tables.outputs), unscaled, keys):
        yield step._replace(update=update)
    add_rows(tables.inputs, runs.words, through_means(means, hidden, scales.inputs.take(runs.words)), vectors)
