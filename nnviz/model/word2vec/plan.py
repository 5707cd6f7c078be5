"""How a text is trained: the sizes of runs, blocks, steps and pieces, and each row's learning rate.

All the gradients of a step are taken at the old vectors, and those of one row add up. A row that is in
hundreds of a step's pairs, like a very frequent word or the root of the tree, would move hundreds of times
as far as one pair asks, overshoot, and diverge. So steps are sized by the most frequent word, and the few
rows that are still too busy get a lower rate. That changes their pace, but not where their gradient is zero.

A long text has steps to spare and many repeated pairs, and has rules of its own. A shorter one trains in
moments anyway, and saved lessons rely on its exact vectors.
"""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.word2vec.objectives import Tables
from nnviz.model.word2vec.options import Options
from nnviz.model.word2vec.paths import Layout, layout_of
from nnviz.model.word2vec.sampling import keep_probabilities, noise_distribution
from nnviz.model.words.huffman import huffman

LONG_TEXT = 450_000  # words, without those that are too rare to train
LONG_VOCABULARY = 1000  # with fewer words, nearly all pairs would merge, and leave too few steps
SORTED_PIECES = 32  # hierarchical skip-gram: the pieces among which pairs are sorted by their target
_LONG_SORTED_PIECES = 128
_MOST_REPEATS = 8  # a long text's equal pairs that count as one example
_SORTED_STEPS = 48  # hierarchical CBOW: the steps among which examples are sorted
_OUTPUT_LIMIT = 3.0  # the most that η × (a row's examples in one step) may be
_INPUT_LIMIT = 4.0
_PIECE_LIMIT = 3.0  # the same for hierarchical CBOW's input rows, which move once in a piece
_LONG_PIECE_LIMIT = 6.0  # twice this diverges
_PEAK_LIMIT = 6.0  # and for a node of the tree in its busiest step
_SOFTMAX_LOAD = 0.05  # every word is in every softmax, as far as the model expects it, however rare it is
_RICH_TEXT = 11  # bits of entropy per word, from which the limits hold in full
_CBOW_INPUT_STEP = 3  # times η, for each word of a context of mean size
_LONG_TREE_STEP = {
    "skipgram": 3,
    "cbow": 2,
}  # times the input rate, as the top of the tree is slowed


class Plan(NamedTuple):
    options: Options
    keep: Array  # (V,): the chance that subsampling keeps each word
    weights: Array  # (V + 1,): k × noise ÷ frequency, and last a zero for BLANK
    layout: Layout | None  # the tree, for hierarchical softmax
    rates: Tables  # (V,) for each table: every row's learning rate at the start
    run_size: int  # consecutive centre words
    step_runs: int
    piece_runs: int
    block_size: int  # examples, where a block is not made of whole runs
    step_blocks: int
    sorted_pieces: int
    repeats: int  # the most equal pairs that one example stands for
    long_text: bool
    peak_limit: float  # the most that η × (a node's examples in its busiest step) may be


def make_plan(counts: Array, options: Options) -> Generator[None, None, Plan]:
    """For the vocabulary's `counts`, (V,). Yields between the parts that are slow if V is large."""
    skipgram = options.model == "skipgram"
    long_text = int(counts.sum()) >= LONG_TEXT and len(counts) >= LONG_VOCABULARY
    keep = keep_probabilities(counts, options.subsample)
    kept = float(counts @ keep)
    frequencies = counts * keep / kept
    noise = options.negatives * noise_distribution(counts)
    per_word = options.window + 1 if skipgram else 1  # examples
    yield

    # A row's load is the share of all examples that it is in.
    loads = frequencies + noise if options.objective == "negative" else frequencies
    if options.objective == "softmax":
        loads = loads + _SOFTMAX_LOAD
    safe = _OUTPUT_LIMIT / max(options.learning_rate * per_word * loads.max(), 1e-9)
    step = int(max(32, min((6 if long_text else 3) * safe, kept / 16, _efficient_step(options, len(counts)))))
    run_size = min(16, 2 ** int(math.log2(step / 16)))  # 16 runs or more, to be one another's negatives
    if skipgram and options.objective == "negative":
        run_size = min(run_size, 12)
    step_runs = step // run_size
    piece_runs, block_size, layout = 8 * step_runs, min(8, run_size), None
    input_words = output_words = step
    input_limit, sorted_pieces, repeats = _INPUT_LIMIT, SORTED_PIECES, 1
    # The true gradient gives each context word 1/(the context's size) of ∂L/∂h. At η, they barely move.
    input_rate = options.learning_rate * (1 if skipgram else _CBOW_INPUT_STEP * (options.window + 1))
    if options.objective == "hierarchical":
        tree = huffman(counts)
        yield
        loads = tree.sums_under(frequencies)[len(counts) :]
        yield
        layout = layout_of(tree)
        # A step's targets are alike, so they all push the top of the tree the same way, like a longer step.
        block_size, output_words = (32, 6 * step) if skipgram else (16, 12 * step)
        if long_text:
            input_rate *= _LONG_TREE_STEP[options.model]
        if not skipgram:  # a whole piece's means are made at once, so an epoch needs enough pieces
            pieces, input_limit = (40, _LONG_PIECE_LIMIT) if long_text else (8, _PIECE_LIMIT)
            piece_runs = min(_SORTED_STEPS * step_runs, max(step_runs, int(kept / pieces / run_size)))
            input_words = piece_runs * run_size
            output_words = min(output_words, input_words)
        elif long_text:
            sorted_pieces, repeats = _LONG_SORTED_PIECES, _MOST_REPEATS
            input_words = repeats * step

    # Where a few words make up the text, a row's examples are all alike, and all push the same way.
    variety = np.clip(-frequencies @ np.log2(frequencies) / _RICH_TEXT, 0.3, 1) ** 2
    input_rates = np.minimum(input_rate, variety * input_limit / (input_words * per_word * frequencies))
    output_limit = max(variety, 0.3) * _OUTPUT_LIMIT
    output_rates = np.minimum(options.learning_rate, output_limit / (output_words * per_word * loads))
    peak_limit = float(max(variety, 0.3) * _PEAK_LIMIT)
    weights = np.append(noise / frequencies, 0).astype(np.float32)
    rates = Tables(input_rates.astype(np.float32), output_rates.astype(np.float32))
    sizes = run_size, step_runs, piece_runs, block_size, math.ceil(step * per_word / block_size)
    return Plan(options, keep, weights, layout, rates, *sizes, sorted_pieces, repeats, long_text, peak_limit)


def _efficient_step(options: Options, vocabulary: int) -> float:
    """Centre words: enough that NumPy's calls cost little, and few enough for the cache and a short pause."""
    words = {
        "negative": 512 if options.model == "skipgram" else 1024,
        "hierarchical": 256 if options.model == "skipgram" else 768,
        "softmax": min(512, 150_000 / vocabulary),
    }[options.objective]
    return words * min(1, 100 / options.dimensions) * min(1, 6 / (options.window + 1))
