"""Finding a word's row by its spelling, or the words that a misspelling may have meant."""

import difflib
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from nnviz.model.arrays import Array

_PIECE = 4000  # words between two pauses


class Lexicon:
    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words
        self._rows: dict[str, int] = {}
        self._letter_sets = np.empty(len(words), np.uint32)
        self._indexed = 0
        self._close: dict[str, list[str]] = {}  # kept, since a live map asks again at every frame

    def prepare(self) -> Iterator[None]:
        """Builds the index a few milliseconds at a time. A search builds whatever is left at once."""
        while (start := self._indexed) < len(self.words):
            piece = self.words[start : start + _PIECE]
            for row, word in enumerate(piece, start):
                # Published vectors keep their capitals: "paris" finds the first "Paris", unless it is there.
                self._rows[word] = row
                self._rows.setdefault(word.casefold(), row)
            self._letter_sets[start : start + _PIECE] = _letter_sets([_letters(word) for word in piece])
            self._indexed += len(piece)
            yield

    def row(self, word: str) -> int | None:
        """The row of `word` as it is spelled, or else in another letter case."""
        if self._indexed < len(self.words):
            list(self.prepare())
        return self._rows.get(word, self._rows.get(word.casefold()))

    def close_spellings(self, word: str, count: int = 5) -> list[str]:
        """Known words that `word` may have been meant for, whatever their accents and letter case."""
        if word not in self._close:
            self._close[word] = self._spelled_like(_letters(word))
        return self._close[word][:count]

    def _spelled_like(self, typed: str) -> list[str]:
        list(self.prepare())
        # difflib takes seconds over a large vocabulary, so it sees only words with nearly the same letters.
        different = np.bitwise_count(self._letter_sets ^ _letter_sets([typed]))
        candidates = [self.words[row] for row in np.argsort(different, kind="stable")[:1000]]
        likeness = {
            known: difflib.SequenceMatcher(None, typed[:50], _letters(known)[:50]).ratio()
            for known in candidates
        }
        ranked = sorted(candidates, key=lambda known: -likeness[known])
        return [known for known in ranked if likeness[known] >= 0.6]


def _letters(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(
        part for part in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(part)
    )


def _letter_sets(words: Sequence[str]) -> Array:
    """(len(words),): which letters are among each word's first 16, as bits."""
    letters = np.array(words, "U16").view(np.uint32).reshape(-1, 16)
    return np.asarray(np.bitwise_or.reduce(np.uint32(1) << letters % 32, axis=1) >> 1)  # bit 0 is the padding
