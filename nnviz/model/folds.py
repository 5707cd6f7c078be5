"""Cross-validation: which rows each fold holds out, and training a network on the others."""

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.effort import Job
from nnviz.model.evaluation import Evaluator, Metrics
from nnviz.model.initializers import random_stream
from nnviz.model.network import Network
from nnviz.model.optimizers import MEMORY
from nnviz.model.run import LARGEST_LOSS
from nnviz.model.training import Recipe, State, Trainer


def _order(rows: int, seed: int | None) -> Array:
    return np.arange(rows) if seed is None else random_stream(seed, "folds").permutation(rows)


def k_fold(rows: int, folds: int, seed: int | None) -> list[Array]:
    """Cuts the rows, shuffled unless `seed` is None, into parts whose sizes differ by one at most."""
    return [np.sort(part) for part in np.array_split(_order(rows, seed), folds)]


def stratified(labels: Array, folds: int, seed: int | None) -> list[Array]:
    """Deals the rows out like cards, one class after another, so each fold gets its share of every class."""
    order = _order(len(labels), seed)
    deck = order[np.argsort(labels[order], kind="stable")]
    return [np.sort(deck[fold::folds]) for fold in range(folds)]


def leave_one_out(rows: int) -> list[Array]:
    return list(np.arange(rows)[:, None])


class Fit:
    """Trains a network for all its epochs and measures it once.

    It ends at the same weights as a `Run`, but keeps no past, so any number of folds take the same memory.
    """

    def __init__(self, network: Network, recipe: Recipe) -> None:
        self.architecture, self.recipe = network.architecture, recipe
        start = network.copy(self.architecture.training_type).parameters
        self.state = State(0.0, start, np.zeros((len(MEMORY[recipe.optimizer]), len(start)), start.dtype), 0)

    def work(self) -> Job[tuple[Network, Metrics] | None]:
        """Gives the network as used for prediction, or None if it diverged. `np.errstate` is the caller's."""
        recipe = self.recipe
        trainer = Trainer(self.architecture, recipe, self.state.parameters)
        while self.state.position < recipe.epochs:
            stop = min(recipe.rows, recipe.row_at(self.state.position) + trainer.rows_at_once)
            self.state, finite = yield from trainer.train(self.state, stop)
            if not finite:
                return None
        evaluator = Evaluator(self.architecture, recipe, self.state.parameters)
        metrics = yield from evaluator.measure(self.state)
        return (evaluator.network, metrics) if (metrics.train_loss or 0) <= LARGEST_LOSS else None
