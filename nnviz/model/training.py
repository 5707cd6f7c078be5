"""What to train on and how (a Recipe), and mini-batch gradient descent that follows it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.backprop import Workspace, silencing
from nnviz.model.initializers import random_stream
from nnviz.model.losses import penalty_gradient
from nnviz.model.network import Architecture, Network
from nnviz.model.optimizers import Optimizer, OptimizerName, ScheduleName, clip, scheduled_rate

DropoutName = Literal["classic", "inverted"]


@dataclass(frozen=True, eq=False)
class LazyRows:
    """Stands for `make(rows)`, but makes only the rows that are asked for.

    A large table then takes no time to divide anew, and no memory for each way of dividing it.
    """

    make: Callable[[Array], Array]
    rows: Array
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), self.width

    def __getitem__(self, which: Array | slice) -> Array:
        return self.make(self.rows[which])


@dataclass(frozen=True, eq=False)
class Examples:
    """x is (rows, inputs) and y is (rows, outputs). They are shared, not copied: leave them unchanged.

    A run asks x only for its shape and for some rows at a time, so `LazyRows` may stand in for it.
    """

    x: Array = field(default_factory=lambda: np.empty((0, 0)))
    y: Array = field(default_factory=lambda: np.empty((0, 0)))

    def __post_init__(self) -> None:
        if len(self.x.shape) != 2 or self.y.ndim != 2 or self.x.shape[0] != len(self.y):
            raise ValueError("x and y need one row for each example")

    def __len__(self) -> int:
        return len(self.y)


@dataclass(frozen=True)
class Recipe:
    """Everything about training that can change while it runs."""

    train: Examples
    test: Examples = field(default=Examples())
    optimizer: OptimizerName = "sgd"
    learning_rate: float = 0.03
    batch_size: int = 10  # 0 takes all the rows
    schedule: ScheduleName = "constant"
    epochs: int = 1000  # linear decay's T
    l1: float = 0.0
    l2: float = 0.0
    keep: float = 1.0  # dropout's probability of keeping a hidden unit
    dropout: DropoutName = "inverted"
    clip: float = 0.0  # the gradient's greatest length; 0 sets none
    seed: int = 0
    silenced: tuple[tuple[int, int], ...] = ()  # hidden (layer, neuron)s that output 0
    overrides: tuple[tuple[int, int, int, float], ...] = ()  # (layer, j, i, value) set by hand, oldest first
    augment: Callable[[Array, int, int, int], Array] | None = None  # varies x, by seed, epoch and first row

    def __post_init__(self) -> None:
        if self.batch_size < 0 or not 0 < self.keep <= 1:
            raise ValueError("the batch size or the keep probability is out of range")

    @cached_property
    def rows(self) -> int:
        """The rows of an epoch. With no data, an epoch is one idle step."""
        return len(self.train) or 1

    @cached_property
    def batch(self) -> int:
        """The rows of a full batch."""
        return min(self.batch_size or self.rows, self.rows)

    def rate(self, epoch: int, row: int) -> float:
        """η for the batch that starts at this row."""
        return scheduled_rate(self.schedule, self.learning_rate, epoch + row / self.rows, self.epochs)


class Trainer:
    """Trains a network in place.

    Row order and dropout depend only on the seed, the epoch and the row, so the result is the same to the
    last bit however the batches are grouped into calls.
    """

    def __init__(self, network: Network, recipe: Recipe) -> None:
        self.network, self.architecture, self.recipe = network, network.architecture, recipe
        self.gradient = Network(self.architecture, np.empty_like(network.parameters))
        self.optimizer = Optimizer(recipe.optimizer, network.parameters)
        self._workspaces: dict[int, tuple[Workspace, Array]] = {}
        self._order = (-1, np.arange(0))

    def train(self, epoch: int, start: int, stop: int) -> None:
        """Learns from these rows of the shuffled epoch."""
        recipe, gradient = self.recipe, self.gradient.parameters
        for row, work, x, y in self.batches(epoch, start, stop, recipe.batch):
            work.forward(x)  # each layer's z and a
            work.compare(y)  # the loss's gradient at the output
            work.backward()  # and from it, every parameter's
            if recipe.l1 or recipe.l2:
                self.penalise()
            if recipe.clip:
                clip(gradient, recipe.clip)
            self.optimizer.update(gradient, recipe.rate(epoch, row))  # θ ← θ − η d

    def penalise(self, part: slice = slice(None)) -> None:
        """Adds the gradient of L1 and L2, which leave the biases out."""
        weights = self.network.parameters[part] * self.architecture.is_weight[part]
        self.gradient.parameters[part] += penalty_gradient(weights, self.recipe.l1, self.recipe.l2)

    def batches(
        self, epoch: int, start: int, stop: int, size: int
    ) -> Iterator[tuple[int, Workspace, Array, Array]]:
        """Each batch's first row, a workspace with its dropout masks in place, and x and y as columns."""
        recipe, dtype = self.recipe, self.network.parameters.dtype
        if self._order[0] != epoch:
            self._order = epoch, random_stream(recipe.seed, "shuffle", epoch).permutation(recipe.rows)
        rows = self._order[1][start:stop]
        x, y = (_take(part, rows).astype(dtype, copy=False).T for part in (recipe.train.x, recipe.train.y))
        if recipe.augment:
            x = recipe.augment(x.T, recipe.seed, epoch, start).T
        kept = self._dropout(epoch, start, stop) if recipe.keep < 1 else None
        for first in range(0, len(rows), size):
            last = first + size
            if not first or last > len(rows):
                work, mask = self._workspace(min(size, len(rows) - first))
            if kept is not None:
                mask[...] = kept[:, first:last]
            yield start + first, work, x[:, first:last], y[:, first:last]

    def _dropout(self, epoch: int, start: int, stop: int) -> Array:
        """(hidden units, rows): 0 for a dropped unit, and 1 or 1/p for a kept one."""
        recipe, hidden = self.recipe, self.architecture.sizes[1:-1]
        random = random_stream(recipe.seed, "dropout", epoch)
        assert isinstance(random.bit_generator, np.random.PCG64)
        random.bit_generator.advance(start * sum(hidden))  # past the draws of the earlier rows
        value = 1 / recipe.keep if inference_scale(self.architecture, recipe) == 1 else 1.0
        kept = (random.random((stop - start, sum(hidden))) < recipe.keep).T
        for layer, neuron in recipe.silenced:
            kept[sum(hidden[:layer]) + neuron] = False
        return np.asarray(kept * self.network.parameters.dtype.type(value))

    def _workspace(self, examples: int) -> tuple[Workspace, Array]:
        """The workspace for this many examples, and the array that its dropout masks are views of."""
        if examples not in self._workspaces:
            hidden = self.architecture.sizes[1:-1]
            mask = np.empty((sum(hidden), examples), self.network.parameters.dtype)
            masks = np.split(mask, np.cumsum(hidden, dtype=int))[:-1]
            silence = silencing(self.network, self.recipe.silenced)
            work = Workspace(self.network, examples, masks if self.recipe.keep < 1 else silence)
            work.connect(self.gradient)
            self._workspaces[examples] = work, mask
        return self._workspaces[examples]


def inference_scale(architecture: Architecture, recipe: Recipe) -> float:
    """What multiplies hidden outputs at inference: p for classic dropout, and 1 for inverted.

    A residual network always takes the inverted form, since no weight on its skip paths could carry p.
    """
    skips = any(map(architecture.is_residual, range(architecture.depth)))
    return recipe.keep if recipe.dropout == "classic" and not skips else 1.0


def _take(values: Array, rows: Array) -> Array:
    """`take` is ten times as fast as indexing on narrow rows, but would copy a whole strided array first."""
    if isinstance(values, np.ndarray) and values.flags.c_contiguous:
        return values.take(rows, axis=0)
    return values[rows]
