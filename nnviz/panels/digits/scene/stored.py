"""The default network, trained ahead by scripts/train_digits.py so that the panel opens on it at once."""

from functools import cache

import numpy as np

from nnviz import RESOURCES
from nnviz.core.runs.snapshot import Snapshot
from nnviz.core.runs.trainable import Checkpoint
from nnviz.model.arrays import Array
from nnviz.model.evaluation import Metrics

FILE = RESOURCES / "data" / "digits-run.npz"


def store(run: Snapshot) -> None:
    """Keeps its end and its curves. Plain SGD has no memory to keep."""
    state = run.state
    np.savez(
        FILE,
        parameters=state.parameters,
        updates=state.updates,
        history=run.history,
        counts=run.metrics.counts,
    )


@cache
def _arrays() -> dict[str, Array]:
    with np.load(FILE) as file:
        return dict(file)


def stored_run(start: Array) -> Snapshot:
    """From these start parameters, which the seed gives."""
    saved = _arrays()
    parameters, history = saved["parameters"], saved["history"]
    position, memory = len(history) - 1.0, np.zeros((0, len(parameters)), parameters.dtype)
    first = Checkpoint(0.0, start.astype(parameters.dtype), memory, 0)
    last = Checkpoint(position, parameters, memory, int(saved["updates"]))
    metrics = Metrics(position, history[-1], saved["counts"])
    return Snapshot(last, (first, last), history, metrics, measured=True, row_due=False, diverged=False)
