"""A run's progress as plain values, for undo and for files."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nnviz.core.runs.timeline import Log
from nnviz.core.runs.trainable import Checkpoint, R, Trainable
from nnviz.model.arrays import Array
from nnviz.model.evaluation import COLUMNS, Metrics
from nnviz.model.optimizers import MEMORY

MOST_EPOCHS = 100_000
_CHECKED_AHEAD = 3  # of a log's last entries


class MisfitError(ValueError):
    """A saved run that training could not have left."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All of a run but its model and its log. The last checkpoint is the furthest state."""

    state: Checkpoint
    checkpoints: tuple[Checkpoint, ...]
    history: Array
    metrics: Metrics
    measured: bool  # the metrics are those of the state
    row_due: bool  # the history's last row is still to be measured
    diverged: bool

    def check(self, model: Trainable[R], log: Log[R]) -> None:
        """Raises ValueError unless a run of this model and log could have left it.

        Making every recipe of a long log would take minutes, so a replay checks the earlier ones as it goes.
        """
        kept, logged = [state.position for state in self.checkpoints], log.positions
        for positions in (kept, logged):
            rising = all(before < after for before, after in pairwise(positions))
            _require(bool(positions) and positions[0] == 0 and rising, "order of positions")
        reached, recent = kept[-1], logged[-_CHECKED_AHEAD:]
        _require(0 <= self.state.position <= reached <= MOST_EPOCHS, "range")
        for position in recent:
            check_batch_end(position, log)
            model.check(log.recipe_at(position))
        dtype = self.state.parameters.dtype
        _require(dtype in (np.float32, np.float64), "number type")
        for state in (self.state, *self.checkpoints):
            _require(
                state.parameters.shape == (model.size,) and state.parameters.dtype == dtype, "parameters"
            )
            _require(state.memory.shape[1:] == (model.size,) and state.memory.dtype == dtype, "optimiser")
            finite = np.isfinite(state.parameters).all() and np.isfinite(state.memory).all()
            _require(bool(finite) and 0 <= state.updates < 2**53, "values")
            if state.position >= min(recent[0], reached) or state is self.state:
                check_arrival(state, log)
        _require(self.history.shape == (int(reached) + 1, len(COLUMNS)), "history")
        _require(self.history.dtype == np.float64, "history")
        _require(not self.row_due or (self.state.position == reached and reached % 1 == 0), "history")
        blank = Metrics.unmeasured(model.classes)
        for saved, expected in ((self.metrics.values, blank.values), (self.metrics.counts, blank.counts)):
            _require(saved.shape == expected.shape and saved.dtype == expected.dtype, "metrics")
        _require(-1 <= self.metrics.position <= MOST_EPOCHS, "metrics")
        _require(not self.measured or self.metrics.position == self.state.position, "metrics")


def check_batch_end(position: float, log: Log[R]) -> None:
    _require(log.batch_around(position)[1] == position, "batches")


def check_arrival(state: Checkpoint, log: Log[R]) -> None:
    """A state is stored as it arrived, before any recipe logged at its position took over."""
    check_batch_end(state.position, log)
    arrived_by = log.recipe_at(log.batch_around(state.position)[0])
    _require(len(state.memory) == (len(MEMORY[arrived_by.optimizer]) if state.position else 0), "optimiser")


def _require(condition: bool, part: str) -> None:
    if not condition:
        raise MisfitError(f"the saved run does not fit: {part}")
