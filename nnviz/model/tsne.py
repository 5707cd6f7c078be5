"""t-SNE (van der Maaten and Hinton, 2008): a flat map that keeps each point near its neighbours.

In the full space, p_j|i ∝ exp(−β_i |x_i − x_j|²), with β_i set so that point i has `perplexity` neighbours in
effect, and p_ij = (p_j|i + p_i|j) / 2n. On the map, q_ij = w_ij / Σ w, with w_ij = 1 / (1 + |y_i − y_j|²).
Gradient descent lowers KL(P ‖ Q), whose gradient is 4 Σ_j (p_ij − q_ij) w_ij (y_i − y_j). Every pair counts.
"""

from collections.abc import Iterator

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.projection import principal_axes

MOST_POINTS = 2000  # time and memory grow with the square of this
STEPS = 320
_EARLY_STEPS, _EXAGGERATION = 80, 12  # at first the attraction is stronger, so that clusters can form
_MOMENTUM = 0.8
_LONGEST_MOVE = 5
_START_SPREAD = 1e-4
_ROWS = 96  # of an n × n matrix at a time, which stay in the processor's cache
_HALVINGS = 20  # of the range in which ln β is sought


class Tsne:
    """`points`, (n, 2), start as the principal components of `vectors`, (n, D), and move as `run` goes on."""

    def __init__(self, vectors: Array, perplexity: float = 30, seed: int = 0) -> None:
        if not 0 < len(vectors) <= MOST_POINTS:
            raise ValueError(f"t-SNE takes 1 to {MOST_POINTS} points")
        centred = vectors - vectors.mean(axis=0)
        self.vectors = (centred / (np.abs(centred).max() or 1)).astype(np.float32, copy=False)
        self.perplexity = max(min(perplexity, (len(vectors) - 1) / 3), 1)  # few points have few neighbours
        self.points = _start(self.vectors, random_stream(seed, "t-SNE"))
        self.step = 0

    def run(self) -> Iterator[int]:
        """Takes all the steps. After each small part of the work, it yields the operations spent."""
        count, dimensions = self.vectors.shape
        conditional = np.zeros((count, count), np.float32)
        for start in range(0, count if count > 1 else 0, _ROWS):
            rows = slice(start, start + _ROWS)
            conditional[rows] = affinities(squared_distances(self.vectors, rows), self.perplexity)
            yield _ROWS * count * (dimensions + 60 * _HALVINGS)
        strips = []
        for start in range(0, count, _ROWS):
            strips.append(joint_strip(conditional, start))
            yield 100 * strips[-1].size
        del conditional

        move, gains = np.zeros_like(self.points), np.ones_like(self.points)
        for step in range(STEPS):
            exaggeration = _EXAGGERATION if step < _EARLY_STEPS else 1
            slope = gradient(strips, self.points, exaggeration)
            # A coordinate that keeps its direction speeds up, and one that turns back slows down.
            gains = np.where(move * slope < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
            move = _MOMENTUM * move - count / (4 * exaggeration) * gains * slope
            move = move.clip(-_LONGEST_MOVE, _LONGEST_MOVE)
            moved = self.points + move
            self.points, self.step = moved - moved.mean(axis=0), step + 1
            yield 25 * count**2 + 2_000_000


def squared_distances(vectors: Array, rows: slice) -> Array:
    """(m, n): from each of these rows to every row. A point is no neighbour of its own, so that one is ∞."""
    squares = np.einsum("nd,nd->n", vectors, vectors)
    distances: Array = squares[rows, None] - 2 * vectors[rows] @ vectors.T + squares
    np.fill_diagonal(distances[:, rows], np.inf)
    return distances


def nearest(vectors: Array, row: int, count: int) -> list[int]:
    """The rows nearest to this one, nearest first."""
    order = np.argsort(squared_distances(vectors, slice(row, row + 1))[0], kind="stable")
    return list(order[: min(count, len(vectors) - 1)].tolist())


def affinities(distances: Array, perplexity: float) -> Array:
    """(m, n): p_j|i from squared distances, with the entropy of each row at ln `perplexity`.

    Only the nearest 3 × `perplexity` points take part, since the others would get next to nothing.
    """
    count = min(int(3 * perplexity) + 1, distances.shape[1] - 1)
    columns = np.argpartition(distances, count - 1)[:, :count]
    gaps = np.take_along_axis(distances, columns, axis=1).astype(float)
    gaps -= gaps.min(axis=1, keepdims=True)
    gaps /= gaps.mean(axis=1, keepdims=True) + 1e-30
    log_beta, reach = np.zeros((len(gaps), 1)), 8.0
    for _ in range(_HALVINGS):
        energies = np.minimum(np.exp(log_beta) * gaps, 40)  # processors are slow with still smaller weights
        weights = np.exp(-energies)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * energies).sum(axis=1, keepdims=True) / total
        log_beta += np.where(entropy > np.log(perplexity), reach, -reach)
        reach /= 2
    found = np.zeros_like(distances)
    np.put_along_axis(found, columns, weights / total, axis=1)
    return found


def joint_strip(conditional: Array, start: int) -> Array:
    """Some rows of P, from the diagonal on. P is symmetric, so such strips hold all of it."""
    rows = slice(start, start + _ROWS)
    both_ways = conditional[rows, start:] + conditional[start:, rows].T
    return np.ascontiguousarray(both_ways / (2 * len(conditional)))


def gradient(strips: list[Array], points: Array, exaggeration: float = 1) -> Array:
    """(n, 2): ∂KL/∂y, from the strips of P, whose attraction is multiplied by `exaggeration`."""
    ones, squares = np.ones((len(points), 1), points.dtype), np.square(points).sum(axis=1, keepdims=True)
    # 1 + |y_i − y_j|² = left_i · right_j, and a product with `ends` gives Σ_j f_ij y_j and Σ_j f_ij at once.
    left, right = np.hstack((-2 * points, 1 + squares, ones)), np.vstack((points.T, ones.T, squares.T))
    ends = np.hstack((points, ones))
    pulls, pushes, total = np.zeros_like(ends), np.zeros_like(ends), 0.0
    for start, p in zip(range(0, len(points), _ROWS), strips, strict=True):
        stop = start + len(p)
        w = left[start:stop] @ right[:, start:]
        np.divide(1, w, out=w)
        np.fill_diagonal(w, 0)
        by_column = ones[: len(p), 0] @ w
        total += float(by_column.sum() + by_column[len(p) :].sum())
        for sums, forces in ((pulls, p * w), (pushes, np.square(w, out=w))):
            sums[start:stop] += forces @ ends[start:]
            sums[stop:] += forces[:, len(p) :].T @ ends[start:stop]  # the same pairs, from their other end
    net = exaggeration * pulls - pushes / (total or 1)
    return np.asarray(4 * (net[:, 2:] * points - net[:, :2]))


def _start(centred: Array, random: np.random.Generator) -> Array:
    """The first two principal components, made tiny, with a little noise that parts equal points.

    They are sought among a few directions found by power iteration, as exact PCA is slow for many pixels.
    """
    directions = random.standard_normal((centred.shape[1], 8), np.float32)
    for _ in range(4):
        directions = np.linalg.qr(centred.T @ (centred @ directions))[0]
    reduced = (centred @ directions).astype(float)
    points = reduced @ principal_axes(reduced).T
    points = points / (points[:, 0].std() or 1) + random.normal(0, 0.01, points.shape)
    return np.asarray(_START_SPREAD * points, np.float32)
