"""A fully connected network in training."""

from functools import lru_cache, partial

import numpy as np
from numpy.typing import DTypeLike

from nnviz.core.runs.network_slices import Evaluator, SlicedTrainer
from nnviz.core.runs.run import Run
from nnviz.core.runs.slices import Job
from nnviz.core.runs.snapshot import Snapshot
from nnviz.core.runs.timeline import Log, shared_start
from nnviz.core.runs.trainable import Checkpoint, Trainable, row_at
from nnviz.model.arrays import Array
from nnviz.model.backprop import silencing
from nnviz.model.evaluation import Metrics, class_count, fold_dropout
from nnviz.model.network import Architecture, Network
from nnviz.model.optimizers import MEMORY
from nnviz.model.training import Recipe, inference_scale


class NetworkModel(Trainable[Recipe]):
    """It keeps the working arrays of the latest recipe."""

    def __init__(self, architecture: Architecture, dtype: DTypeLike) -> None:
        self.architecture, self._dtype = architecture, dtype
        self.size, self.classes = architecture.parameter_count, class_count(architecture)
        self._trainer = lru_cache(1)(partial(SlicedTrainer, architecture, dtype=dtype))
        self._evaluator = lru_cache(1)(partial(Evaluator, architecture, dtype=dtype))

    def train(self, state: Checkpoint, recipe: Recipe, stop: int) -> Job[tuple[Checkpoint, bool]]:
        return self._trainer(recipe).advance(state, stop)

    def rows_at_once(self, recipe: Recipe) -> int:
        return self._trainer(recipe).rows_at_once

    def measure(self, state: Checkpoint, recipe: Recipe) -> Job[Metrics]:
        return self._evaluator(recipe).measure(state)

    def scoring(self, recipe: Recipe) -> object:
        return recipe.train, recipe.test, recipe.l1, recipe.l2, recipe.keep, recipe.dropout, recipe.silenced

    def check(self, recipe: Recipe) -> None:
        sizes = self.architecture.sizes
        for examples in (recipe.train, recipe.test):
            if len(examples) and (examples.x.shape[1], examples.y.shape[1]) != (sizes[0], sizes[-1]):
                raise ValueError("the examples do not fit the network")
        silencing(Network(self.architecture, dtype=self._dtype), recipe.silenced)
        for layer, j, i, _ in recipe.overrides:
            self.architecture.index(layer, j, i)

    def set_by_hand(self, parameters: Array, previous: Recipe | None, recipe: Recipe) -> Array:
        shared = shared_start(previous.overrides if previous else (), recipe.overrides)
        if shared == len(recipe.overrides):
            return parameters
        parameters, largest = parameters.copy(), float(np.finfo(parameters.dtype).max)
        for layer, j, i, value in recipe.overrides[shared:]:
            parameters[self.architecture.index(layer, j, i)] = min(max(value, -largest), largest)
        return parameters


class NetworkRun(Run[Recipe]):
    def __init__(self, architecture: Architecture, log: Log[Recipe], origin: Array | Snapshot) -> None:
        self.architecture = architecture
        parameters = origin.state.parameters if isinstance(origin, Snapshot) else origin
        super().__init__(NetworkModel(architecture, parameters.dtype), log, origin)

    @classmethod
    def start(cls, network: Network, recipe: Recipe, dtype: DTypeLike | None = None) -> "NetworkRun":
        """From `network`, which is copied unless it is read-only."""
        parameters, dtype = network.parameters, dtype or network.architecture.training_type
        parameters = parameters.astype(dtype, copy=parameters.flags.writeable)
        return cls(network.architecture, Log([0.0], lambda _entry: recipe), parameters)

    @property
    def network(self) -> Network:
        """The weights as trained, read-only."""
        return Network(self.architecture, self.parameters)

    def inference_network(self) -> Network:
        """A copy of the weights as used for prediction, with classic dropout's p folded in."""
        network = self.network.copy()
        fold_dropout(network, inference_scale(self.architecture, self.recipe))
        return network


class Fit:
    """Trains a network for all its epochs and measures it once.

    It ends at the same weights as a `Run`, but keeps no past, so any number of folds take the same memory.
    """

    def __init__(self, network: Network, recipe: Recipe) -> None:
        self.architecture, self.recipe = network.architecture, recipe
        start = network.copy(self.architecture.training_type).parameters
        memory = np.zeros((len(MEMORY[recipe.optimizer]), len(start)), start.dtype)
        self.state = Checkpoint(0.0, start, memory, 0)

    def work(self) -> Job[tuple[Network, Metrics] | None]:
        """Gives the network as used for prediction, or None if it diverged."""
        recipe = self.recipe
        trainer = SlicedTrainer(self.architecture, recipe, self.state.parameters.dtype)
        while self.state.position < recipe.epochs:
            stop = min(recipe.rows, row_at(self.state.position, recipe) + trainer.rows_at_once)
            self.state, finite = yield from trainer.advance(self.state, stop)
            if not finite:
                return None
        evaluator = Evaluator(self.architecture, recipe, self.state.parameters.dtype)
        metrics = yield from evaluator.measure(self.state)
        return (evaluator.network, metrics) if metrics.bounded else None
