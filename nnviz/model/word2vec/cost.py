"""What one training example costs under each objective: in dot products, and in seconds."""

import time
from collections.abc import Generator
from typing import Literal, get_args

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.word2vec.example import Example, block_of_one, learn
from nnviz.model.word2vec.objectives import Blocks, Tables
from nnviz.model.word2vec.sampling import Noise
from nnviz.model.words.huffman import balanced, huffman

Method = Literal["softmax", "balanced", "huffman", "negative"]
METHODS: tuple[Method, ...] = get_args(Method)

MEGABYTES = 160  # that a measurement may hold
_BYTES_PER_NUMBER = 12  # in float32: the two tables, and the full softmax's gradient
_BYTES_PER_WORD = 90  # the counts, a tree while it is built, the noise distribution, and the scores
_EXAMPLES, _ROUNDS, _SLICE = 32, 7, 1_000_000


def largest_vocabulary(dimensions: int) -> int:
    """The most words that `time_updates` takes within its memory."""
    return MEGABYTES * 1_000_000 // (_BYTES_PER_NUMBER * dimensions + _BYTES_PER_WORD)


def time_updates(counts: Array, dimensions: int, negatives: int) -> Generator[None, None, list[float]]:
    """The seconds that `learn` takes for one skip-gram example, by each of METHODS. Yields between updates.

    Words are drawn by their `counts`, (V,). Each time is the mean of the best of a few rounds.
    """
    random, size = np.random.default_rng(0), len(counts)
    # Memory is slow at its first use, so a third table is filled, and freed for the full softmax's gradient.
    tables = Tables(*(yield from _random_tables(3, size, dimensions, random))[:2])
    pairs = random.choice(size, (_EXAMPLES, 2), p=counts / counts.sum()).tolist()
    examples = [Example((word,), target) for word, target in pairs]
    seconds = []
    for method in METHODS:
        yield
        blocks = _blocks(method, tables, examples, counts, negatives, random)
        means = []
        for _round in range(_ROUNDS):
            yield
            began = time.perf_counter()
            for block in blocks:
                learn(tables, block, 0.025)
            means.append((time.perf_counter() - began) / len(blocks))
        seconds.append(min(means))  # other programs, and cold caches, only ever add time
    return seconds


def _random_tables(
    count: int, size: int, dimensions: int, random: np.random.Generator
) -> Generator[None, None, list[Array]]:
    tables = [np.empty((size, dimensions), np.float32) for _table in range(count)]
    for table in tables:
        for piece in np.array_split(table, 1 + 4 * table.size // _SLICE):
            piece[:] = (random.random(piece.shape, np.float32) - 0.5) / dimensions
            yield
    return tables


def _blocks(
    method: Method,
    tables: Tables,
    examples: list[Example],
    counts: Array,
    negatives: int,
    random: np.random.Generator,
) -> list[Blocks]:
    if method == "softmax":  # every example costs the same, so a large table needs only one
        few = examples[: max(1, _SLICE // (tables.outputs.size + 10 * len(counts)))]
        return [block_of_one(tables, example, "softmax") for example in few]
    if method == "negative":
        noise = Noise(counts)
        return [block_of_one(tables, e, "negative", noise.draw(random, negatives)) for e in examples]
    tree = huffman(counts) if method == "huffman" else balanced(counts)
    return [block_of_one(tables, example, "hierarchical", tree=tree) for example in examples]
