"""Cross-validation: which rows each fold holds out."""

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream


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
