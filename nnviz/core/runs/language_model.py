"""A small GPT in training. A text has no natural epoch, so the run counts rounds of ROUND steps."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from nnviz.core.runs.slices import CALL, SLICE, Job
from nnviz.core.runs.trainable import Checkpoint, Trainable, row_at
from nnviz.model.arrays import Array
from nnviz.model.evaluation import Metrics
from nnviz.model.initializers import random_stream
from nnviz.model.optimizers import Optimizer, OptimizerName, clip
from nnviz.model.transformer import gpt
from nnviz.model.transformer.block import Config
from nnviz.model.transformer.dataset import Dataset, Windows
from nnviz.model.transformer.network import Transformer
from nnviz.model.transformer.sampling import draw, next_token

ROUND = 25
SAMPLE_TEMPERATURE = 0.7
_SAMPLES, _SAMPLE_CHARACTERS = 4, 64
_MEASURED = 2048, 4096  # tokens of the training text, and of the held-out text
_LONGEST_GRADIENT = 1.0
_MOST_EFFORT = 8 * SLICE  # of one pass; a larger batch goes through in pieces


class Recipe(NamedTuple):
    learning_rate: float
    windows: int  # in a step's batch
    rows: int = ROUND  # for a run, a row is a step
    batch: int = 1
    optimizer: OptimizerName = "adam"


class Sample(Struct, frozen=True, forbid_unknown_fields=True):
    """What the model wrote after a round. It is `known` if the training text has it, or a right answer."""

    round: Annotated[int, Meta(ge=0)]
    ids: Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(max_length=2 * _SAMPLE_CHARACTERS)]
    known: bool


def is_sampled(round: int) -> bool:
    """Often at first, when the writing changes fastest: 0, 1, 2, 4, 6, 8, 10, 20, 40, 60, 80, 100, 200…"""
    digits = str(round).rstrip("0")
    return digits in ("", "1", "2", "4", "6", "8") or (round < 1000 and round % 20 == 0)


class LanguageModel(Trainable[Recipe]):
    def __init__(self, config: Config, dataset: Dataset, seed: int) -> None:
        self.config, self.dataset, self.seed = config, dataset, seed
        self.size = gpt.parameter_count(config)
        self.samples: dict[int, list[Sample]] = {}  # by round
        parts = zip((dataset.train, dataset.held_out), _MEASURED, strict=True)
        self.measured = [dataset.spread(part, tokens, config.context) for part, tokens in parts]
        self._at_once = max(1, int(_MOST_EFFORT // (3 * self.size * config.context)))

    def _effort(self, tokens: int) -> float:
        """Of a forward pass."""
        return 2 * self.size * tokens + 80 * CALL * self.config.layers

    def _pieces(self, windows: Windows, most: int) -> list[Windows]:
        starts = range(0, len(windows.ids), most)
        return [Windows(windows.ids[k : k + most], windows.targets[k : k + most]) for k in starts]

    def rows_at_once(self, recipe: Recipe) -> int:
        return 5

    def train(self, state: Checkpoint, recipe: Recipe, stop: int) -> Job[tuple[Checkpoint, bool]]:
        config, round = self.config, int(state.position)
        adam = Optimizer("adam", state.parameters.copy(), beta2=0.99, memory=state.memory.copy())
        adam.count = state.updates
        gradient, share = np.empty_like(adam.parameters), np.empty_like(adam.parameters)
        model, grads = gpt.unpack(config, adam.parameters), gpt.unpack(config, share)
        places = random_stream(self.seed, "windows", round).random((ROUND, recipe.windows))
        for step in range(row_at(state.position, recipe), stop):
            batch = self.dataset.windows(self.dataset.train, places[step], config.context)
            gradient.fill(0)
            for ids, targets in self._pieces(batch, self._at_once):
                gpt.backpropagate(model, model.forward(ids), ids, targets, grads)
                gradient += share * (len(ids) / recipe.windows)
                yield 3 * self._effort(ids.size)
            clip(gradient, _LONGEST_GRADIENT)
            adam.update(gradient, recipe.learning_rate)
        finite = bool(np.isfinite(adam.parameters).all())
        return Checkpoint(round + stop / ROUND, adam.parameters, adam.memory, adam.count), finite

    def measure(self, state: Checkpoint, recipe: Recipe) -> Job[Metrics]:
        """It also takes the samples that are due."""
        model, blank = gpt.unpack(self.config, state.parameters), Metrics.unmeasured()
        values = blank.values.copy()
        for column, windows in enumerate(self.measured):
            values[column] = np.mean((yield from self.surprises(model, windows)))
        if state.position % 1 == 0 and is_sampled(round := int(state.position)):
            write = self._answer if self.dataset.question else self._write
            self.samples[round] = yield from write(model, round)
        return Metrics(state.position, values, blank.counts)

    def scoring(self, recipe: Recipe) -> object:
        return None

    def surprises(self, model: Transformer, windows: Windows) -> Job[Array]:
        """−ln p of each scored target."""
        found = []
        for ids, targets in self._pieces(windows, min(self._at_once, math.ceil(512 / self.config.context))):
            scores = gpt.logits(model, model.forward(ids).output)
            found.append(gpt.cross_entropy(scores, targets.ravel())[0])
            yield self._effort(ids.size)
        return np.concatenate(found).astype(float)

    def _next_scores(self, model: Transformer, texts: Array) -> Job[Array]:
        window = texts[:, -self.config.context :]
        length = window.shape[1]
        scores = gpt.logits(model, model.forward(window).output[length - 1 :: length])
        yield self._effort(window.size)
        return scores

    def _write(self, model: Transformer, round: int) -> Job[list[Sample]]:
        """A few lines, each up to its end or to the most that a line of the picture holds."""
        dataset, random = self.dataset, random_stream(self.seed, "samples", round)
        by_words = max(map(len, dataset.vocabulary[:-1])) > 1
        texts = np.full((_SAMPLES, 1), dataset.end)
        for _token in range(_SAMPLE_CHARACTERS // 5 if by_words else _SAMPLE_CHARACTERS):
            scores = yield from self._next_scores(model, texts)
            chances = (next_token(row, SAMPLE_TEMPERATURE).probabilities for row in scores)
            texts = np.column_stack((texts, [draw(p, random.random()) for p in chances]))
            if (texts[:, 2:] == dataset.end).any(axis=1).all():
                break
        lines = (text[1:] for text in texts.tolist())
        cut = (line[: line.index(dataset.end, 1) + 1] if dataset.end in line[1:] else line for line in lines)
        return [Sample(round, tuple(line), dataset.has(line)) for line in cut]

    def _answer(self, model: Transformer, round: int) -> Job[list[Sample]]:
        """The likeliest answers to a few held-out questions."""
        examples = self.dataset.held_out.reshape(-1, self.dataset.example)
        right = random_stream(self.seed, "samples", round).choice(examples, _SAMPLES, replace=False)[:, :-1]
        texts = right[:, : self.dataset.question]
        while texts.shape != right.shape:
            texts = np.column_stack((texts, (yield from self._next_scores(model, texts)).argmax(axis=1)))
        pairs = zip(texts.tolist(), right.tolist(), strict=True)
        return [Sample(round, tuple(text), text == wanted) for text, wanted in pairs]
