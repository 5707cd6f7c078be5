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


def race(
    loss: Callable[..., Array],
    gradient: Callable[[Array, int], Sequence[Array] | Array],
    start: Sequence[float],
    walkers: Sequence[Walker],
    steps: int,
    schedule: ScheduleName = "constant",
    limit: float = 0.0,
) -> list[Path]:
    """`gradient` takes all the walkers' points, (parameters, walkers), and the number of updates so far."""
    state = np.zeros((4, len(walkers), len(start)))
    theta, g = state[0], state[3]  # between them lie the velocity and the squares
    theta[:] = start
    optimizers = []
    for k, walker in enumerate(walkers):
        kept = MEMORY[walker.optimizer]
        memory = state[1 if "velocity" in kept else 2 :, k][: len(kept)]
        optimizer = Optimizer(walker.optimizer, theta[k], walker.beta, walker.beta2, walker.epsilon, memory)
        optimizers.append((optimizer, g[k], walker.rate))
    trail, clipped = np.empty((steps + 1, *state.shape)), np.zeros((steps + 1, *g.shape))
    with np.errstate(all="ignore"):  # a walker that overflows does so in its own row
        for t in range(steps + 1):
            g.T[:] = gradient(theta.T, t)
            trail[t] = state
            if t == steps:
                break
            decay = scheduled_rate(schedule, 1.0, t, steps)
            for optimizer, own_gradient, rate in optimizers:
                if limit:
                    clip(own_gradient, limit)
                optimizer.update(own_gradient, rate * decay)
            clipped[t] = g
        losses = loss(*trail[:, 0].T)
        return [_path(trail[:, :, k], clipped[:, k], losses[k]) for k in range(len(walkers))]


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


@lru_cache(maxsize=8)
def batch_shares(count: int, size: int, steps: int, seed: int) -> Array:
    """(steps + 1, count): each point's weight in each step's gradient. Every epoch is shuffled afresh."""
    size = min(size or count, count)
    if size == count:
        return np.broadcast_to(1 / count, (steps + 1, count))
    per_epoch = -(-count // size)
    epochs = []
    for epoch in range(steps // per_epoch + 1):
        batch_of_point = random_stream(seed, "shuffle", epoch).permutation(count) // size
        epochs.append(batch_of_point == np.arange(per_epoch)[:, np.newaxis])
    members = np.concatenate(epochs)[: steps + 1]
    shares: Array = members / members.sum(axis=1, keepdims=True)
    return shares
