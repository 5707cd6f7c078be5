"""A run's progress as plain values, for undo and for files."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.evaluation import COLUMNS, Metrics
from nnviz.model.network import Architecture, Network
from nnviz.model.optimizers import MEMORY
from nnviz.model.timeline import Log, batch_around, entry_at
from nnviz.model.training import State

MOST_EPOCHS = 100_000


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All of a run but its architecture and its log. The last checkpoint is the furthest state."""

    state: State
    checkpoints: tuple[State, ...]
    history: Array
    metrics: Metrics
    measured: bool  # the metrics are those of the state
    row_due: bool  # the history's last row is still to be measured
    diverged: bool

    def check(self, architecture: Architecture, log: Log) -> None:
        """Raises ValueError unless a run of this architecture and log could have left it."""
        kept, logged = [state.position for state in self.checkpoints], [position for position, _ in log]
        for positions in (kept, logged):
            rising = all(before < after for before, after in pairwise(positions))
            _require(bool(positions) and positions[0] == 0 and rising, "order of positions")
        reached = kept[-1]
        _require(0 <= self.state.position <= reached <= MOST_EPOCHS and logged[-1] <= reached, "range")
        for position in (self.state.position, *kept, *logged):
            _require(batch_around(log, position)[1] == position, "batches")
        dtype = self.state.parameters.dtype
        _require(dtype in (np.float32, np.float64), "number type")
        count = architecture.parameter_count
        for state in (self.state, *self.checkpoints):
            # A state is stored as it arrived, before any recipe logged at its position took over.
            arrived_by = log[entry_at(log, batch_around(log, state.position)[0])][1]
            memory = len(MEMORY[arrived_by.optimizer]) if state.position else 0
            _require(state.parameters.shape == (count,) and state.parameters.dtype == dtype, "parameters")
            _require(state.memory.shape == (memory, count) and state.memory.dtype == dtype, "optimiser")
            finite = np.isfinite(state.parameters).all() and np.isfinite(state.memory).all()
            _require(bool(finite) and 0 <= state.updates < 2**53, "values")
        network = Network(architecture, self.state.parameters)
        for _, recipe in log:
            recipe.check(network)
        _require(self.history.shape == (int(reached) + 1, len(COLUMNS)), "history")
        _require(self.history.dtype == np.float64, "history")
        _require(not self.row_due or (self.state.position == reached and reached % 1 == 0), "history")
        blank = Metrics.unmeasured(architecture)
        for saved, expected in ((self.metrics.values, blank.values), (self.metrics.counts, blank.counts)):
            _require(saved.shape == expected.shape and saved.dtype == expected.dtype, "metrics")
        _require(-1 <= self.metrics.position <= MOST_EPOCHS, "metrics")
        _require(not self.measured or self.metrics.position == self.state.position, "metrics")


def _require(condition: bool, part: str) -> None:
    if not condition:
        raise ValueError(f"the saved run does not fit: {part}")
