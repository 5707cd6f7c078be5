"""Huffman's tree and codes beside gensim's, the largest mean length that `cost` needs, and drags."""

import time

import numpy as np
from gensim.models import Word2Vec
from PySide6.QtCore import QPointF

from nnviz.core.formula import Id
from nnviz.core.words.tally import Tallies, Tally
from nnviz.model.words.huffman import huffman, least_mean_length, zipf_counts
from nnviz.panels.huffman.scene import HuffmanScene
from nnviz.panels.huffman.scene.settings import HuffmanSettings
from tests.benchmarks.harness import Row, alternate
from tests.benchmarks.screen import FRAME, drag_rows, limit, milliseconds, window_on


def rows():
    counts = np.round(5 * zipf_counts(100_000)).astype(int)
    peer = Word2Vec(vector_size=1, min_count=1)
    peer.build_vocab_from_freq({f"w{rank}": count for rank, count in enumerate(counts.tolist())})
    ours, theirs = alternate(lambda: huffman(counts).padded, peer.create_binary_tree, rounds=3)
    yield Row("Huffman tree and codes, 100,000 words, against gensim", "trees/s", 1 / ours, 1 / theirs, 2)

    for size in (100_000, 1_000_000):
        [seconds] = alternate(lambda size=size: least_mean_length(zipf_counts(size)))
        name = f"Huffman mean length, {size:,} Zipf counts, against a frame"
        yield limit(name, 1000 * seconds, FRAME)

    with window_on("huffman", counts={f"w{rank}": 1000 // rank for rank in range(1, 501)}) as window:
        yield from drag_rows("huffman, a count among 500", window, Id("weight", (0,)))
    data = Tallies("zipf", Tally.of({f"w{rank}": count for rank, count in enumerate(counts.tolist())}))
    with window_on("huffman", data, zoom=4, search="w99999") as window:
        yield from drag_rows("huffman, panning 100,000 leaves", window, QPointF(200, 60), (-200, 0))
    with window_on("huffman", data, mode="softmax", target_word="w99999") as window:
        yield from drag_rows("huffman, the input vector over 100,000 leaves", window, Id("vector", (-1, 0)))
    million = Tallies("zipf", Tally.of({f"w{rank}": 10**6 // rank for rank in range(1, 10**6 + 1)}))
    pieces = HuffmanScene.prepare(HuffmanSettings(counts_from="file"), million)
    ends = [time.perf_counter(), *(time.perf_counter() for _piece in pieces)]
    yield limit("Huffman, 1,000,000 symbols of a saved lesson: longest piece", 1000 * max(np.diff(ends)), 100)
    with window_on("huffman/encode") as window:
        edit, opened = window.store.edit, window.store.scene.opened(million)
        yield limit("Huffman, opening 1,000,000 symbols", milliseconds(edit, opened, million), 100)
        taken = milliseconds(edit, {"mode": "build", "search": "W999"})
        yield limit("Huffman, finding a symbol among 1,000,000", taken, 100)
        edit({"mode": "softmax"})
        taken = milliseconds(window.player.go, window.store.scene.frame().steps.position_of(Id("total")))
        yield limit("Huffman, adding up 1,000,000 probabilities", taken, 100)
