"""A network's passes, a few examples, a layer or a block of parameters at a time, however large it is."""

import math

import numpy as np
from numpy.typing import DTypeLike

from nnviz.core.runs.slices import CALL, ELEMENT, SLICE, Job
from nnviz.core.runs.trainable import Checkpoint, row_at
from nnviz.model.arrays import Array
from nnviz.model.backprop import Workspace, silencing
from nnviz.model.evaluation import Metrics, class_count, fold_dropout
from nnviz.model.losses import example_losses, penalty
from nnviz.model.metrics import accuracy, confusion, predicted_classes
from nnviz.model.network import Architecture, Network
from nnviz.model.optimizers import Optimizer, clip
from nnviz.model.training import Examples, Recipe, Trainer, inference_scale

LARGEST_WEIGHT = 1e12  # training that passes this has diverged
BLOCK = 65_536  # parameters handled at once
FEWEST_EXAMPLES = 64  # with fewer, a product spends its time fetching the weights


def forward_effort(architecture: Architecture, examples: int) -> int:
    """One forward pass. Forward and backward together take three times this."""
    each = architecture.parameter_count + 3 * ELEMENT * sum(architecture.sizes)
    return 3 * CALL * architecture.depth + examples * each


def examples_at_once(architecture: Architecture) -> int:
    """Few enough that both passes fit well within a slice, and their arrays in the processor's cache."""
    each = forward_effort(architecture, 1) - forward_effort(architecture, 0)
    return max(FEWEST_EXAMPLES, SLICE // (20 * each))


def blocks(count: int) -> list[slice]:
    """Cuts a flat array of parameters into pieces."""
    return [slice(start, min(start + BLOCK, count)) for start in range(0, count, BLOCK)]


class SlicedTrainer(Trainer):
    """Takes a working copy of the network from one checkpoint to the next."""

    def __init__(self, architecture: Architecture, recipe: Recipe, dtype: DTypeLike) -> None:
        super().__init__(Network(architecture, dtype=dtype), recipe)
        self.blocks, memory = blocks(architecture.parameter_count), self.optimizer.memory
        self.update_effort = 3 * ELEMENT * (1 + len(memory) + bool(recipe.l1) + bool(recipe.l2))
        self.batch_effort = (
            self._pass_effort(recipe.batch) + self.update_effort * architecture.parameter_count + 10 * CALL
        )
        self.large = self.batch_effort > SLICE or len(self.blocks) > 1
        self.rows_at_once = recipe.batch * (1 if self.large else SLICE // self.batch_effort)
        self._held: Checkpoint | None = None  # what the working copy equals

    def advance(self, state: Checkpoint, stop: int) -> Job[tuple[Checkpoint, bool]]:
        held, self._held, optimizer = self._held, None, self.optimizer
        if held is not state:
            optimizer.count = state.updates
            for block in self.blocks:
                optimizer.parameters[block] = state.parameters[block]
                optimizer.memory[:, block] = state.memory[:, block]
                yield self.update_effort * (block.stop - block.start)
        epoch, start = int(state.position), row_at(state.position, self.recipe)
        if len(self.recipe.train) and self.large:
            yield from self._large_batch(epoch, start, stop)
        elif len(self.recipe.train):
            self.train(epoch, start, stop)
            yield self.batch_effort * (stop - start) / self.recipe.batch
        parameters, memory, finite = np.empty_like(state.parameters), np.empty_like(state.memory), True
        for block in self.blocks:
            parameters[block], memory[:, block] = optimizer.parameters[block], optimizer.memory[:, block]
            finite &= bool(np.abs(parameters[block]).max() <= LARGEST_WEIGHT)
            finite &= math.isfinite(memory[:, block].sum())
            yield 30 * CALL + self.update_effort * (block.stop - block.start)
        self._held = Checkpoint(epoch + stop / self.recipe.rows, parameters, memory, optimizer.count)
        return self._held, finite

    def _large_batch(self, epoch: int, start: int, stop: int) -> Job[None]:
        """`train`, for one batch that outlasts a slice."""
        gradient, size = self.gradient.parameters, examples_at_once(self.architecture)
        total = np.zeros(len(gradient), gradient.dtype) if stop - start > size else None
        for first in range(start, stop, size):
            last = min(first + size, stop)
            [(_row, work, x, y)] = self.batches(epoch, first, last, size)
            work.x[...] = x
            effort = self._pass_effort(last - first) / (2 * len(work.layers))
            for layer in work.layers:
                layer.forward()
                yield effort
            work.compare(y)
            for layer in reversed(work.layers):
                layer.backward()
                yield effort
            if total is not None:
                for block in self.blocks:
                    total[block] += (last - first) / (stop - start) * gradient[block]
                    yield 2 * ELEMENT * (block.stop - block.start)
        for block in self.blocks:
            if total is not None:
                gradient[block] = total[block]
            if self.recipe.l1 or self.recipe.l2:
                self.penalise(block)
            yield ELEMENT * (block.stop - block.start)
        if self.recipe.clip:
            clip(gradient, self.recipe.clip)
        whole = self.optimizer
        for block in self.blocks:
            part = Optimizer(whole.name, whole.parameters[block], memory=whole.memory[:, block])
            part.count = whole.count
            part.update(gradient[block], self.recipe.rate(epoch, start))
            yield self.update_effort * (block.stop - block.start)
        whole.count += 1

    def _pass_effort(self, examples: int) -> int:
        return (3 if self.recipe.keep == 1 else 4) * forward_effort(self.architecture, examples)


class Evaluator:
    """Measures states against one recipe's rows, a few of them at a time."""

    def __init__(self, architecture: Architecture, recipe: Recipe, dtype: DTypeLike) -> None:
        self.recipe = recipe
        self.architecture = architecture
        self.network = Network(architecture, dtype=dtype)
        self.scale = inference_scale(architecture, recipe)
        self.classes = class_count(architecture)
        self.silence = silencing(self.network, recipe.silenced)
        self.size = 4 * examples_at_once(architecture)  # it has no backward pass to make room for
        self._workspaces: dict[int, Workspace] = {}

    def measure(self, state: Checkpoint) -> Job[Metrics]:
        recipe, total_penalty = self.recipe, 0.0
        for block in blocks(len(state.parameters)):
            self.network.parameters[block] = state.parameters[block]
            if recipe.l1 or recipe.l2:
                weights = state.parameters[block] * self.architecture.is_weight[block]
                total_penalty += penalty(weights, recipe.l1, recipe.l2)
            yield 10 * CALL + 3 * ELEMENT * (block.stop - block.start)
        fold_dropout(self.network, self.scale)
        counts = np.zeros((2, self.classes, self.classes), np.int64)
        train_loss, train_accuracy = yield from self._score(recipe.train, counts[0])
        test_loss, test_accuracy = yield from self._score(recipe.test, counts[1])
        values = np.array([train_loss, test_loss, train_accuracy, test_accuracy, total_penalty])
        return Metrics(state.position, values, counts)

    def _score(self, examples: Examples, counts: Array) -> Job[tuple[float, float]]:
        """The mean loss and the accuracy. It adds the confusion matrix to `counts`."""
        if not len(examples):
            return math.nan, math.nan
        total, size = 0.0, max(1, BLOCK // 4 // self.architecture.sizes[-1] // self.size) * self.size
        for start in range(0, len(examples), size):
            y = np.ascontiguousarray(examples.y[start : start + size].T)
            z, a = yield from self._outputs(examples, start, y.shape[1])
            losses = example_losses(self.architecture.loss, self.architecture.activations[-1], z, a, y)
            total += float(losses.sum())
            if self.classes:
                counts += confusion(predicted_classes(y), predicted_classes(a), self.classes)
            yield 30 * CALL + 20 * ELEMENT * y.size
        loss = math.inf if math.isnan(total) else total / len(examples)  # NaN comes of an overflow
        return loss, accuracy(counts) if self.classes else math.nan

    def _outputs(self, examples: Examples, first: int, count: int) -> Job[tuple[Array, Array]]:
        """The output layer's z and a, (outputs, count), for the examples from `first` on."""
        z, a = np.empty((2, self.architecture.sizes[-1], count), self.network.parameters.dtype)
        for start in range(0, count, self.size):
            stop = min(start + self.size, count)
            if stop - start not in self._workspaces:
                self._workspaces[stop - start] = Workspace(self.network, stop - start, self.silence)
            work = self._workspaces[stop - start]
            effort = forward_effort(self.architecture, stop - start) / len(work.layers)
            work.x[...] = examples.x[first + start : first + stop].T
            if not isinstance(examples.x, np.ndarray):  # `LazyRows` has just gathered and scaled them
                yield 25 * ELEMENT * work.x.size
            for layer in work.layers:
                layer.forward()
                yield effort
            z[:, start:stop], a[:, start:stop] = work.output.z, work.output.a
        return z, a
