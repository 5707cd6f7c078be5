"""What can be chosen about training, what suits a text of each size, and which texts cannot be trained."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from nnviz.model.word2vec.objectives import ModelName, ObjectiveName
from nnviz.model.words.corpus import Corpus

LIMITS: dict[str, tuple[float, float]] = {
    "dimensions": (1, 1000),
    "window": (1, 30),
    "negatives": (1, 50),
    "min_count": (1, 10**9),
    "subsample": (0, 1),
    "epochs": (1, 100_000),
    "learning_rate": (0, 1000),
}
SOFTMAX_WORDS = 10_000  # the largest vocabulary for the full softmax
TABLE_NUMBERS = 200_000_000  # the most words × dimensions: 1.6 GB for both tables

Cause = Literal["empty", "min-count", "one-word", "no-pairs", "softmax-words", "table-numbers"]


class UntrainableError(ValueError):
    """`words` is the size of the vocabulary, after the minimum count."""

    def __init__(self, cause: Cause, words: int) -> None:
        super().__init__(cause, words)
        self.cause = cause
        self.words = words


@dataclass(frozen=True)
class Options:
    model: ModelName = "skipgram"
    objective: ObjectiveName = "negative"
    dimensions: int = 100
    window: int = 5  # the most words on each side
    negatives: int = 5
    min_count: int = 5
    subsample: float = 1e-3
    epochs: int = 5
    learning_rate: float = 0.025  # at the start. It falls to zero at the end
    seed: int = 0

    def __post_init__(self) -> None:
        if self.model not in get_args(ModelName) or self.objective not in get_args(ObjectiveName):
            raise ValueError("no such model or objective")
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise ValueError(f"{name} must be from {least} to {most}")


def options_for(corpus: Corpus, **chosen: Any) -> Options:
    """The options that are left out, or None, suit the text's size."""
    size = max(len(corpus.tokens), 1)
    usual = 1 if size < 20_000 else 3 if size < 500_000 else 5
    suited = Options(
        dimensions=16 if size < 5_000 else 50 if size < 500_000 else 100,
        min_count=usual if np.count_nonzero(corpus.counts >= usual) >= 100 else 1,
        subsample=0.0 if size < 500 else 1e-2 if size < 5_000 else 1e-3,  # in a short text all is frequent
        epochs=min(300, max(5, round(5000 / math.sqrt(size)))),
        learning_rate=0.1 if size < 100 else 0.05 if size < 500_000 else 0.025,
    )
    return replace(suited, **{name: value for name, value in chosen.items() if value is not None})


def vocabulary_size(corpus: Corpus, options: Options) -> int:
    """How many words are trained: the first so many of the corpus. Raises UntrainableError."""
    size = int(np.count_nonzero(corpus.counts >= options.min_count))
    faults: dict[Cause, bool] = {
        "empty": not corpus.words,
        "one-word": len(corpus.words) == 1,
        "min-count": size < 2,
        "no-pairs": len(corpus.sentence_starts) == len(corpus.tokens),
        "softmax-words": options.objective == "softmax" and size > SOFTMAX_WORDS,
        "table-numbers": size * options.dimensions > TABLE_NUMBERS,
    }
    for cause, found in faults.items():
        if found:
            raise UntrainableError(cause, size)
    return size
