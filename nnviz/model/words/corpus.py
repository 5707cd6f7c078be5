"""A text as integers: a vocabulary, and each token's row in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnviz.model.arrays import Array

_PIECE = 1 << 20  # NumPy widens indices to 64 bits, so long texts go through it a piece at a time


@dataclass(frozen=True, eq=False)
class Corpus:
    """V words and N tokens in S sentences, none of them empty. V, N and S may all be zero."""

    words: tuple[str, ...]  # by falling count, ties by first appearance
    counts: Array  # (V,) int64
    tokens: Array  # (N,) int32: indices into `words`
    sentence_starts: Array  # (S,) int64: each sentence's first token. The last sentence runs to N
    trimmed: bool = False  # a publisher's header and licence were left out

    def __post_init__(self) -> None:
        counts, tokens, starts = self.counts, self.tokens, self.sentence_starts
        if any(part.ndim != 1 or part.dtype.kind != "i" for part in (counts, tokens, starts)):
            raise ValueError("counts, tokens and sentence starts must be lists of integers")
        if tokens.dtype != np.int32 or (tokens.size and not 0 <= tokens.min() <= tokens.max() < len(counts)):
            raise ValueError("tokens must be 32-bit indices of words")
        if not len(self.words) == len(set(self.words)) == len(counts):
            raise ValueError("there must be one distinct word for each count")
        if not np.array_equal(counts, _count(tokens, len(counts))):
            raise ValueError("the counts must be those of the tokens")
        if np.any(counts[1:] > counts[:-1]) or np.any(counts < 1):
            raise ValueError("the counts must be positive and falling")
        bounds = np.append(starts, len(tokens))
        if bounds[0] != 0 or np.any(bounds[1:] <= bounds[:-1]):
            raise ValueError("sentence starts must rise from 0 and lie within the tokens")

    @classmethod
    def ranked(cls, words: Sequence[str], tokens: Array, sentence_starts: Array) -> "Corpus":
        """From `words` in order of first appearance. Renumbers `tokens`, (N,) int32, in place."""
        counts = _count(tokens, len(words))
        order = np.argsort(-counts, kind="stable")
        ranks = np.argsort(order).astype(np.int32)
        for piece in _pieces(tokens):
            piece[:] = ranks[piece]
        return cls(tuple(words[index] for index in order.tolist()), counts[order], tokens, sentence_starts)

    def positions_of(self, token: int) -> Array:
        """Where a word stands, in rising order."""
        pieces = enumerate(_pieces(self.tokens) or [self.tokens])
        return np.concatenate([index * _PIECE + np.flatnonzero(piece == token) for index, piece in pieces])

    def sentence_of(self, positions: Array | int) -> Array:
        """The sentence in which each of these tokens stands."""
        return np.asarray(np.searchsorted(self.sentence_starts, positions, "right") - 1)

    def sentence_bounds(self, sentences: Array | int) -> tuple[Array, Array]:
        """The first token of each of these sentences, and the one after its last."""
        starts, following = self.sentence_starts, np.asarray(sentences) + 1
        stops = np.where(following < len(starts), starts.take(following, mode="clip"), len(self.tokens))
        return starts[sentences], stops

    def sentence(self, index: int) -> list[str]:
        start, stop = self.sentence_bounds(index)
        return [self.words[token] for token in self.tokens[int(start) : int(stop)].tolist()]


def _pieces(tokens: Array) -> list[Array]:
    return [tokens[start : start + _PIECE] for start in range(0, len(tokens), _PIECE)]


def _count(tokens: Array, size: int) -> Array:
    counts = np.zeros(size, np.int64)
    for piece in _pieces(tokens):
        counts += np.bincount(piece, minlength=size)
    return counts
