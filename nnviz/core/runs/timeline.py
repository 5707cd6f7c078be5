"""What a run remembers: which recipe held when, some past states, and each epoch's measurements."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from nnviz.core.runs.trainable import Checkpoint, R, row_at
from nnviz.model.arrays import Array
from nnviz.model.evaluation import COLUMNS

MOST_CHECKPOINTS = 32
CHECKPOINT_BYTES = 6_000_000
RECENT_BYTES = 20_000_000  # these are not saved
MOST_WAYPOINTS, WAYPOINT_BYTES = 400, 12_000_000  # nor are these

_NAMED = np.dtype([(name, np.float64) for name in COLUMNS])


@dataclass(frozen=True)
class Log(Generic[R]):
    """`recipe(entry)` holds from `positions[entry]` on. It may be slow, and is asked only when needed."""

    positions: Sequence[float]
    recipe: Callable[[int], R]

    def entry_at(self, position: float) -> int:
        """The one in force."""
        return bisect_right(self.positions, position) - 1

    def recipe_at(self, position: float) -> R:
        return self.recipe(self.entry_at(position))

    def batch_around(self, position: float) -> tuple[float, float]:
        """The start and the end of the batch in which a position falls, or which ends there."""
        if position <= 0:
            return 0.0, 0.0
        inside = max(0.0, position - 4 * math.ulp(position))  # so that rounding never reaches the next batch
        entry, epoch = self.entry_at(inside), int(inside)
        since, recipe = self.positions[entry], self.recipe(entry)
        first = row_at(since, recipe) if since > epoch else 0
        done = max(0, int((inside % 1 * recipe.rows - first) // recipe.batch))
        row = first + done * recipe.batch
        start = epoch + row / recipe.rows if done else max(since, float(epoch))
        return start, epoch + min(row + recipe.batch, recipe.rows) / recipe.rows


def shared_start(old: Sequence[object], new: Sequence[object]) -> int:
    """How many of a list's first entries an edit has left as they were."""
    differing = (k for k, (before, after) in enumerate(zip(old, new, strict=False)) if before != after)
    return next(differing, min(len(old), len(new)))


class Checkpoints:
    """States to replay from: the first, the furthest, some spread between, and the latest few epochs seen.

    Only `states` are saved. Waypoints lie evenly and closer together, so that scrubbing replays little.
    Their number and size are bounded, but the first and the furthest are kept whatever they weigh.
    """

    def __init__(self, states: Sequence[Checkpoint], most: int) -> None:
        self.states = list(states)
        size = 3 * states[0].parameters.nbytes  # Adam's memory triples a state
        self.recent: deque[Checkpoint] = deque(maxlen=min(MOST_CHECKPOINTS, RECENT_BYTES // size))
        self.capacity = max(2, min(most, CHECKPOINT_BYTES // size))
        self._waypoints: dict[float, Checkpoint] = {}  # by epoch, each a multiple of the stride
        self._stride, self._most_waypoints = 1, min(MOST_WAYPOINTS, WAYPOINT_BYTES // size)

    @property
    def furthest(self) -> Checkpoint:
        return self.states[-1]

    def extend(self, state: Checkpoint) -> None:
        """Takes a new furthest state. The old one stays if it lies far enough from the one before."""
        states = self.states
        if len(states) > 1 and states[-1].position - states[-2].position < state.position / self.capacity:
            states.pop()
        states.append(state)
        while len(states) > self.capacity:
            gaps = [
                after.position - before.position for before, after in zip(states, states[2:], strict=False)
            ]
            del states[1 + gaps.index(min(gaps))]

    def passed(self, state: Checkpoint) -> None:
        """Takes a state that training or a replay has come to, at the end of an epoch."""
        self.recent.append(state)
        if state.position % self._stride == 0 and self._most_waypoints:
            self._waypoints[state.position] = state
        while len(self._waypoints) > self._most_waypoints:
            self._stride *= 2
            self._waypoints = {at: kept for at, kept in self._waypoints.items() if at % self._stride == 0}

    def end_at(self, state: Checkpoint) -> None:
        """Forgets all that came after this state."""
        self.states = [kept for kept in self.states if kept.position < state.position]
        self.recent.clear()
        self._waypoints = {at: kept for at, kept in self._waypoints.items() if at < state.position}
        self.extend(state)

    def nearest(self, position: float) -> Checkpoint:
        """The last state at or before a position."""
        if position >= self.furthest.position:
            return self.furthest
        waypoint = self._waypoints.get(position // self._stride * self._stride, self.states[0])
        earlier = (state for state in (*self.states, *self.recent, waypoint) if state.position <= position)
        return max(earlier, key=lambda state: state.position)


class History:
    """A row of COLUMNS for each whole epoch. A row once written never changes, so views can be kept."""

    def __init__(self, rows: Array) -> None:
        self._buffer = np.array(rows, np.float64, order="C")
        self._length = len(rows)

    def append(self, row: Array) -> None:
        if self._length == len(self._buffer):
            self._buffer = np.concatenate([self._buffer, np.empty((self._length + 1, len(COLUMNS)))])
        self._buffer[self._length] = row
        self._length += 1

    @property
    def rows(self) -> Array:
        """Read-only, (epochs + 1, columns)."""
        view = self._buffer[: self._length]
        view.flags.writeable = False
        return view

    @property
    def named(self) -> Array:
        """The same as records, so that `named["train_loss"]` is a curve."""
        return self.rows.view(_NAMED)[:, 0]
