"""The uses of a word in some sentences, and how far apart their vectors lie."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from nnviz.model.arrays import Array, unit
from nnviz.model.projection import principal_axes

Span = tuple[int, int]
_LETTER = r"[\w\u0300-\u036f]"  # an accent may be a character of its own


def spans_of(word: str, text: str) -> list[Span]:
    """Where it stands as a whole word, in any case. No word at all stands for the whole text."""
    if not word.strip():
        return [(0, len(text))]
    forms = "|".join(re.escape(unicodedata.normalize(form, word.strip())) for form in ("NFC", "NFD"))
    pattern = f"(?<!{_LETTER})(?:{forms})(?!{_LETTER})"
    return [found.span() for found in re.finditer(pattern, text, re.IGNORECASE)]


def word_at(text: str, span: Span) -> str:
    """The whole word that a piece belongs to, if any."""
    words = re.finditer(f"{_LETTER}+", text)
    return next((word[0] for word in words if word.start() < span[1] and span[0] < word.end()), "")


def shared_words(texts: Sequence[str]) -> list[str]:
    """Those in the most texts come first, and of those the longest, which are seldom articles."""
    counts = Counter(
        word for text in texts for word in dict.fromkeys(re.findall(f"{_LETTER}+", text.lower()))
    )
    return sorted(counts, key=lambda word: (-counts[word], -len(word)))


def spread(vectors: Array) -> Array:
    """(layers, uses), from (layers, uses, D): the first principal component of each layer's unit vectors.

    Its sign is arbitrary, so it is the one that keeps each use on the side where it was a layer later.
    """
    directions = unit(vectors.astype(np.float64))
    centred = directions - directions.mean(axis=1, keepdims=True)
    places = np.array([layer @ principal_axes(layer)[0] for layer in centred])
    places[-1] *= -1 if places[-1, 0] < 0 else 1
    for layer in range(len(places) - 2, -1, -1):
        places[layer] *= -1 if places[layer] @ places[layer + 1] < 0 else 1
    return places
