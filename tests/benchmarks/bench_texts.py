"""The readers of texts, counts and vectors: growth at ten times the size, and speed beside gensim."""

import gzip
import tempfile
import textwrap
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import simple_preprocess

from nnviz.formats.words.bundled import bundled_text
from nnviz.formats.words.counts import count_text, read_table_or_text
from nnviz.formats.words.text import read_corpus
from nnviz.formats.words.vectors import read_vectors, vector_bytes
from nnviz.model.projection import pca
from nnviz.model.words.embedding_space import Space
from tests.benchmarks.harness import Row, alternate


def random_space(size, dimensions):
    vectors = np.random.default_rng(0).standard_normal((size, dimensions), np.float32)
    return Space(tuple(f"word{row}" for row in range(size)), vectors)


def book(scale):
    return (textwrap.fill(bundled_text("pt_BR")) + "\n\n").encode() * 2 * scale


def table(scale):
    return "".join(f"word{row};{row + 1}\n" for row in range(10_000 * scale)).encode()


def vector_file(scale, binary):
    space = random_space(2000 * scale, 100)
    return b"".join(vector_bytes(space.words, space.vectors, binary))


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(name, small, large):
    before, after = alternate(small, large, rounds=3)
    yield Row(f"{name}, 10x the size: time", "ms", 1000 * after, 1000 * before, 12, True)
    yield Row(
        f"{name}, 10x the size: memory", "MB", peak_bytes(large) / 1e6, peak_bytes(small) / 1e6, 12, True
    )


def against_gensim(name, ours, theirs):
    ours, theirs = alternate(ours, theirs, rounds=3)
    return Row(f"{name}, against gensim", "ms", 1000 * ours, 1000 * theirs, 1, True)


def tokenise_with_gensim(path):
    return [simple_preprocess(line) for line in path.read_text(encoding="utf-8").splitlines()]


def rows():
    load = KeyedVectors.load_word2vec_format
    readers = {
        "Text": (book, lambda path: read_corpus([path]), tokenise_with_gensim),
        "Text by character": (book, lambda path: count_text(read_table_or_text(path), "character"), None),
        "Table of counts": (table, read_table_or_text, None),
        "Text vectors": (partial(vector_file, binary=False), read_vectors, load),
        "Binary vectors": (partial(vector_file, binary=True), read_vectors, partial(load, binary=True)),
        "Gzipped vectors": (lambda scale: gzip.compress(vector_file(scale, False), 1), read_vectors, None),
    }
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.txt"), Path(folder, "large.txt")
        for name, (make, read, peer) in readers.items():
            small.write_bytes(make(1))
            large.write_bytes(make(10))
            yield from growth(name, partial(read, small), partial(read, large))
            if peer:
                yield against_gensim(name, partial(read, large), partial(peer, large))
    yield from growth("Saving vectors", partial(vector_file, 1, False), partial(vector_file, 10, False))

    space, peer = random_space(200_000, 300), KeyedVectors(300)
    peer.add_vectors(list(space.words), space.vectors)
    yield against_gensim(
        "Neighbours in 200,000 x 300", lambda: space.neighbours(0), lambda: peer.most_similar("word0")
    )
    [seconds] = alternate(lambda: pca(space.vectors)(space.vectors[:2000]))
    yield Row("A map of 2,000 of them, against the longest stall", "ms", 1000 * seconds, 100, 1, True)
