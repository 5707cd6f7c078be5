"""What a language model learns from: a long row of token ids, cut into windows, with some of it held out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.transformer.gpt import UNSCORED

TaskName = Literal["reverse", "sort"]
UNKNOWN = "[?]"  # the last token of every vocabulary
SMOOTHING = 0.1  # added to the count of every pair, so that none is impossible
DIGITS = 6  # in a task's question, and so in its answer
_STRETCHES, _HELD_OUT = 100, 10  # every tenth stretch
_QUESTIONS = 20_000


class Windows(NamedTuple):
    """Both are (windows, tokens). A target is the token that follows the one at its place."""

    ids: Array
    targets: Array


@dataclass(frozen=True, eq=False)
class Dataset:
    """In a text a window starts anywhere. In a task it is one example: a question, and its answer."""

    vocabulary: tuple[str, ...]
    train: Array
    held_out: Array
    end: int  # the token that ends a line or a sentence, after which another begins
    question: int = 0  # a task's tokens before the answer, which the loss leaves out

    @property
    def example(self) -> int:
        """The tokens in a task's example: the question, as many digits again, and the end."""
        return 2 * self.question

    def windows(self, part: Array, places: Array, context: int) -> Windows:
        """At these places in `train` or `held_out`, from 0 at its start up to 1 at its end."""
        stride = self.example or 1
        starts = stride * (places * ((len(part) - context - 1) // stride + 1)).astype(int)
        tokens = part[starts[:, None] + np.arange(context + 1)]
        targets = tokens[:, 1:].copy()
        targets[:, : max(self.question - 1, 0)] = UNSCORED
        return Windows(tokens[:, :-1], targets)

    def spread(self, part: Array, tokens: int, context: int) -> Windows:
        """Windows with about so many tokens in all, evenly spaced."""
        count = min(tokens, len(part) - 1) // context
        return self.windows(part, np.arange(count) / count, context)

    def bigram_surprises(self, windows: Windows) -> Array:
        """−ln p for each scored target, where p comes from counting what follows each token in training."""
        size, scored = len(self.vocabulary), windows.targets != UNSCORED
        before, after = self.train[:-1], self.train[1:]
        if self.question:
            answers = np.arange(len(before)) % self.example >= self.question - 1
            before, after = before[answers], after[answers]
        pairs = np.bincount(before * size + after, minlength=size * size).reshape(size, size)
        first, second = windows.ids[scored], windows.targets[scored]
        followed = np.bincount(before, minlength=size)[first]
        return np.asarray(-np.log((pairs[first, second] + SMOOTHING) / (followed + SMOOTHING * size)))

    def has(self, ids: list[int]) -> bool:
        """Whether the training text has these tokens, in this order."""
        return "".join(map(chr, ids)) in self._searchable

    @cached_property
    def _searchable(self) -> str:
        return self.train.astype("<u2").tobytes().decode("utf-16-le")


def text_dataset(names: list[str], ids: Array, end: int, most: int) -> Dataset:
    """`ids` index `names`, of which the `most` first are kept. Whole stretches are held out."""
    vocabulary = (*names[:most], UNKNOWN)
    stretches = np.array_split(np.minimum(ids, len(vocabulary) - 1), _stretches(len(ids)))
    held_out = stretches[_HELD_OUT // 2 :: _HELD_OUT]
    del stretches[_HELD_OUT // 2 :: _HELD_OUT]
    return Dataset(vocabulary, np.concatenate(stretches), np.concatenate(held_out), end)


def _stretches(tokens: int) -> int:
    """Fewer in a short text, so that few windows cross from one into the next."""
    return _STRETCHES if tokens >= 500 * _STRETCHES else _HELD_OUT


def task_dataset(task: TaskName) -> Dataset:
    """Lines such as 385102=201583. No held-out question is among those for training."""
    numbers = random_stream(0, "questions").choice(10**DIGITS, _QUESTIONS, replace=False)
    questions = numbers[:, None] // 10 ** np.arange(DIGITS) % 10
    answers = questions[:, ::-1] if task == "reverse" else np.sort(questions)
    vocabulary = (*"0123456789=\n", UNKNOWN)
    equals, end = (np.full((_QUESTIONS, 1), vocabulary.index(token)) for token in "=\n")
    lines, held = np.hstack((questions, equals, answers, end)), _QUESTIONS // _HELD_OUT
    return Dataset(vocabulary, lines[held:].ravel(), lines[:held].ravel(), end.item(0), DIGITS + 1)
