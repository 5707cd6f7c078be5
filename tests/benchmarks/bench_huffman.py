"""Huffman's tree and codes beside gensim's, and the time that a slider's largest tree takes."""

import numpy as np
from gensim.models import Word2Vec

from nnviz.model.huffman import huffman, zipf_counts
from tests.benchmarks.harness import Row, alternate

FRAME = 1000 / 60


def rows():
    counts = np.round(5 * zipf_counts(100_000)).astype(int)
    peer = Word2Vec(vector_size=1, min_count=1)
    peer.build_vocab_from_freq({f"w{rank}": count for rank, count in enumerate(counts.tolist())})
    ours, theirs = alternate(lambda: huffman(counts).padded, peer.create_binary_tree, rounds=3)
    yield Row("Huffman tree and codes, 100,000 words, against gensim", "trees/s", 1 / ours, 1 / theirs, 2)

    for size in (100_000, 1_000_000):
        [seconds] = alternate(lambda size=size: huffman(zipf_counts(size)).mean_length)
        name = f"Huffman mean length, {size:,} Zipf counts, against a frame"
        yield Row(name, "ms", 1000 * seconds, FRAME, 1, lower_is_better=True)
