"""Words as directions: cosines, nearest neighbours and analogies, all in the full space."""

import difflib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.model.arrays import Array


def lengths(vectors: Array) -> Array:
    """The length of each vector along the last axis, without a squared copy of them all."""
    return np.asarray(np.sqrt(np.einsum("...d,...d->...", vectors, vectors)))


def unit(vectors: Array) -> Array:
    """Each vector at length 1. A zero vector has no direction and stays zero, so its cosines are 0."""
    sizes = lengths(vectors)[..., None]
    return np.asarray(vectors / np.where(sizes > 0, sizes, 1))


def similarity_matrix(vectors: Array) -> Array:
    """(n, n): cos θ = a · b / (|a| |b|) for every two of `vectors`, (n, D)."""
    directions = unit(vectors.astype(np.float64))
    return np.asarray(np.clip(directions @ directions.T, -1, 1))


def cosine(a: Array, b: Array) -> float:
    return float(similarity_matrix(np.stack([a, b]))[0, 1])


def angle(a: Array, b: Array) -> float:
    """θ in degrees."""
    return float(np.degrees(np.arccos(cosine(a, b))))


@dataclass(frozen=True, eq=False)
class Space:
    """A vector for each word. When training changes the vectors, `with_vectors` gives the next Space."""

    words: tuple[str, ...]
    vectors: Array  # (V, D)

    def with_vectors(self, vectors: Array) -> "Space":
        """The same words, whose index need not be built again."""
        space = Space(self.words, vectors)
        vars(space)["_rows"] = self._rows
        return space

    @cached_property
    def _rows(self) -> dict[str, int]:
        # Published vectors keep their capitals: "paris" finds the first "Paris", unless it is there itself.
        rows = range(len(self.words))
        folded = dict(zip(map(str.casefold, reversed(self.words)), reversed(rows), strict=True))
        return folded | dict(zip(self.words, rows, strict=True))

    @cached_property
    def _divisors(self) -> Array:
        sizes = lengths(self.vectors)
        return np.where(sizes > 0, sizes, 1)

    def row(self, word: str) -> int | None:
        """The row of `word` as it is spelled, or else in another letter case."""
        return self._rows.get(word, self._rows.get(word.casefold()))

    def neighbours(self, row: int, count: int = 10) -> list[tuple[int, float]]:
        return self.nearest(self.vectors[row], count, exclude=[row])

    def nearest(self, vector: Array, count: int = 10, exclude: Sequence[int] = ()) -> list[tuple[int, float]]:
        """(row, cosine) of the words nearest to `vector`, (D,): best first, ties by row."""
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

    def close_spellings(self, word: str, count: int = 5) -> list[str]:
        """Known words that `word` may have been meant for, whatever their accents and letter case."""
        typed = _letters(word)
        # difflib takes seconds over a large vocabulary, so it sees only words with nearly the same letters.
        different = np.bitwise_count(self._letter_sets ^ _letter_sets([typed]))
        candidates = [self.words[row] for row in np.argsort(different, kind="stable")[:1000]]
        likeness = {
            known: difflib.SequenceMatcher(None, typed[:50], _letters(known)[:50]).ratio()
            for known in candidates
        }
        ranked = sorted(candidates, key=lambda known: -likeness[known])
        return [known for known in ranked[:count] if likeness[known] >= 0.6]

    @cached_property
    def _letter_sets(self) -> Array:
        return _letter_sets([_letters(word) for word in self.words])


def _letters(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(
        part for part in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(part)
    )


def _letter_sets(words: list[str]) -> Array:
    """(len(words),): which letters are among each word's first 16, as bits."""
    letters = np.array(words, "U16").view(np.uint32).reshape(-1, 16)
    return np.asarray(np.bitwise_or.reduce(np.uint32(1) << letters % 32, axis=1) >> 1)  # bit 0 is the padding
