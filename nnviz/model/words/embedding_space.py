"""Words as directions: cosines, nearest neighbours and analogies, all in the full space."""

from collections.abc import Iterator, Sequence

import numpy as np

from nnviz.model.arrays import Array, lengths, unit
from nnviz.model.words.lexicon import Lexicon

_PIECE = 2_000_000  # numbers between two pauses


def similarity_matrix(vectors: Array) -> Array:
    """(n, n): cos θ = a · b / (|a| |b|) for every two of `vectors`, (n, D)."""
    directions = unit(vectors.astype(np.float64))
    return np.asarray(np.clip(directions @ directions.T, -1, 1))


def cosine(a: Array, b: Array) -> float:
    return float(similarity_matrix(np.stack([a, b]))[0, 1])


def angle(a: Array, b: Array) -> float:
    """θ in degrees."""
    return float(np.degrees(np.arccos(cosine(a, b))))


class Space:
    """A vector, (V, D), for each word. `lexicon` saves indexing the same words again."""

    def __init__(self, words: tuple[str, ...], vectors: Array, lexicon: Lexicon | None = None) -> None:
        self.words, self.vectors, self.lexicon = words, vectors, lexicon or Lexicon(words)
        self._divisors = np.empty(0)  # each vector's length, or 1 for a zero vector

    def prepare(self) -> Iterator[None]:
        """Does, a few milliseconds at a time, what the first search would otherwise do at once."""
        yield from self.lexicon.prepare()
        yield from self._measure()

    def _measure(self) -> Iterator[None]:
        if not len(self._divisors):
            sizes = []
            for piece in np.array_split(self.vectors, self.vectors.size // _PIECE + 1):
                sizes.append(lengths(piece))
                yield
            joined = np.concatenate(sizes)
            self._divisors = np.where(joined > 0, joined, 1)

    def row(self, word: str) -> int | None:
        return self.lexicon.row(word)

    def neighbours(self, row: int, count: int = 10) -> list[tuple[int, float]]:
        return self.nearest(self.vectors[row], count, exclude=[row])

    def nearest(self, vector: Array, count: int = 10, exclude: Sequence[int] = ()) -> list[tuple[int, float]]:
        """(row, cosine) of the words nearest to `vector`, (D,): best first, ties by row."""
        list(self._measure())
        cosines = np.clip(self.vectors @ unit(vector).astype(self._divisors.dtype) / self._divisors, -1, 1)
        cosines[list(exclude)] = -np.inf
        count = min(count, len(cosines) - len(set(exclude)))
        if count < 1:
            return []
        best = np.flatnonzero(cosines >= np.partition(cosines, -count)[-count])
        best = best[np.argsort(-cosines[best], kind="stable")[:count]]
        return list(zip(best.tolist(), cosines[best].tolist(), strict=True))

    def analogy_vector(self, a: int, minus: int, plus: int) -> Array:
        """king − man + woman, of vectors at length 1 as in word2vec, so that no word outweighs the others."""
        first, second, third = unit(self.vectors[[a, minus, plus]])
        return np.asarray(first - second + third)

    def analogy(self, a: int, minus: int, plus: int, count: int = 10) -> list[tuple[int, float]]:
        """The ranked answers. The three words are left out: one of them is often the nearest."""
        return self.nearest(self.analogy_vector(a, minus, plus), count, exclude=[a, minus, plus])
