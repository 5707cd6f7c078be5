"""Several optimisers walk down one surface in lockstep, with one gradient call for all at each step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.optimizers import MEMORY, Optimizer, OptimizerName, ScheduleName, clip, scheduled_rate

FAR = 1e9  # a path that gets this far from the origin has diverged
_LEAST_CLIMB = 5  # steps

# "climbing" is still finite but on its way to "diverged"; "bottomless" ran off downhill.
Outcome = Literal["finished", "climbing", "diverged", "bottomless", "undefined"]


@dataclass(frozen=True)
class Walker:
    optimizer: OptimizerName
    rate: float
    beta: float
    beta2: float
    epsilon: float
    batch: int = 0  # how many points give each gradient; 0 is all


@dataclass(frozen=True, eq=False)
class Path:
    """Row t is the state after t updates, and the gradient found there. It ends at the last finite loss."""

    points: Array  # (t, parameters)
    losses: Array  # (t,)
    gradients: Array
    clipped: Array  # the gradients that the optimiser was given
    velocity: Array
    squares: Array
    outcome: Outcome

    @property
    def last(self) -> int:
        return len(self.points) - 1


class Race:
    """It is run a stretch at a time. The first `rows` of each path are known: the start is row 0.

    `steps` is the length of the schedule. At a constant rate, a race may go on for any number.
    """

    def __init__(
        self,
        start: Sequence[float],
        walkers: Sequence[Walker],
        steps: int,
        schedule: ScheduleName = "constant",
        limit: float = 0.0,
    ) -> None:
        self.steps, self.schedule, self.limit, self.rows = steps, schedule, limit, 0
        self._state = state = np.zeros((4, len(walkers), len(start)))  # θ, velocity, squares and gradient
        state[0] = start
        self._optimizers = []
        for k, walker in enumerate(walkers):
            kept = MEMORY[walker.optimizer]
            memory = state[1 if "velocity" in kept else 2 :, k][: len(kept)]
            rule = Optimizer(walker.optimizer, state[0, k], walker.beta, walker.beta2, walker.epsilon, memory)
            self._optimizers.append((rule, state[3, k], walker.rate))
        self._trail = np.empty((0, *state.shape))
        self._clipped = np.empty((0, *state.shape[1:]))
        self._losses = np.empty((0, len(walkers)))

    def run(
        self,
        rows: int,
        loss: Callable[..., Array],
        gradient: Callable[[Array, int], Sequence[Array] | Array],
    ) -> None:
        """Goes on to `rows`. `gradient` takes all the points, (parameters, walkers), and the row."""
        (theta, _velocity, _squares, g), limit = self._state, self.limit
        trail = np.empty((rows - self.rows, *self._state.shape))
        clipped, points, slopes = np.empty_like(trail[:, 3]), theta.T, g.T
        with np.errstate(all="ignore"):  # a walker that overflows does so in its own row
            for row, t in enumerate(range(self.rows, rows)):
                slopes[...] = gradient(points, t)
                trail[row] = self._state
                decay = scheduled_rate(self.schedule, 1.0, t, self.steps)
                for optimizer, own_gradient, rate in self._optimizers:
                    if limit:
                        clip(own_gradient, limit)
                    optimizer.update(own_gradient, rate * decay)
                clipped[row] = g
            self._losses = np.concatenate((self._losses, loss(*trail[:, 0].T).T))
        self._trail = np.concatenate((self._trail, trail))
        self._clipped = np.concatenate((self._clipped, clipped))
        self.rows = rows

    def paths(self, steps: int) -> list[Path]:
        """As far as they are known, up to so many steps."""
        trail, clipped, losses = (known[: steps + 1] for known in (self._trail, self._clipped, self._losses))
        with np.errstate(all="ignore"):
            return [_path(trail[:, :, k], clipped[:, k], losses[:, k]) for k in range(losses.shape[1])]


def _path(trail: Array, clipped: Array, losses: Array) -> Path:
    points, velocity, squares, gradients = trail.transpose(1, 0, 2)
    sound = np.isfinite(losses) & (np.abs(points) < FAR).all(axis=1)
    end = len(points) if sound.all() else int(sound.argmin())
    outcome: Outcome
    if end == len(points):
        outcome = "climbing" if _climbs(points, losses) else "finished"
    elif end == 0 or (np.isnan(losses[end]) and not (np.abs(points[end]) >= FAR).any()):
        outcome = "undefined"
    else:
        falling = (np.diff(losses[end // 2 : end + 1]) < 0).all()
        outcome = "bottomless" if falling else "diverged"
    kept = (rows[: max(end, 1)] for rows in (points, losses, gradients, clipped, velocity, squares))
    points, losses, gradients, clipped, velocity, squares = kept
    return Path(points, losses, gradients, clipped, velocity, squares, outcome)


def _climbs(points: Array, losses: Array) -> bool:
    """Whether, all through the second half, each step is longer than the one before and ends higher."""
    half = len(points) // 2
    lengths = np.linalg.norm(np.diff(points[half - 1 :], axis=0), axis=1)
    growing = (np.diff(lengths) > 1e-9 * lengths[1:]).all() and (np.diff(losses[half:]) > 0).all()
    return bool(half >= _LEAST_CLIMB and growing and losses[-1] > losses[0])


@lru_cache(maxsize=32)
def batch_shares(count: int, size: int, steps: range, seed: int) -> Array:
    """(steps, count): each point's weight in each step's gradient. Every epoch is shuffled afresh."""
    size = min(size or count, count)
    if size == count:
        return np.broadcast_to(1 / count, (len(steps), count))
    per_epoch = -(-count // size)
    epochs = []
    for epoch in range(steps[0] // per_epoch, steps[-1] // per_epoch + 1):
        batch_of_point = random_stream(seed, "shuffle", epoch).permutation(count) // size
        epochs.append(batch_of_point == np.arange(per_epoch)[:, np.newaxis])
    members = np.concatenate(epochs)[steps[0] % per_epoch :][: len(steps)]
    shares: Array = members / members.sum(axis=1, keepdims=True)
    return shares
