"""Flat pictures of many dimensions: principal components, axes from word pairs, an analogy's plane."""

from dataclasses import dataclass

import numpy as np

from nnviz.model.arrays import Array, unit

MOST_ROWS_FITTED = 2000  # of more vectors, evenly spaced ones fix the plane


@dataclass(frozen=True, eq=False)
class Projection:
    centre: Array  # (D,)
    axes: Array  # (2, D), each of length 1, or zero where the vectors give no direction

    def __call__(self, vectors: Array) -> Array:
        """(..., D) to (..., 2)."""
        axes = self.axes.T.astype(np.result_type(vectors, np.float32))  # or NumPy would copy the whole table
        return np.asarray(vectors @ axes - self.axes @ self.centre)


@dataclass(frozen=True, eq=False)
class PrincipalPlane(Projection):
    variance_shown: float  # the share of the vectors' variance that lies in the plane
    points: Array  # (n, 2): where the fitted vectors fell


def pca(vectors: Array, previous: PrincipalPlane | None = None) -> PrincipalPlane:
    """The plane in which `vectors`, (n, D), vary most.

    Any turn or mirror image of it is as good, so take the one whose points lie nearest to those of the
    `previous` frame (orthogonal Procrustes). Vectors of two dimensions are shown as they are.
    """
    sample = vectors[:: -(-len(vectors) // MOST_ROWS_FITTED)].astype(np.float64)
    dimensions = sample.shape[1]
    if dimensions <= 2:
        return PrincipalPlane(
            np.zeros(dimensions), np.eye(2, dimensions), 1.0, sample @ np.eye(dimensions, 2)
        )
    centre = sample.mean(axis=0)
    sample -= centre
    axes = principal_axes(sample)
    points = sample @ axes.T
    if previous is not None and previous.axes.shape == axes.shape:
        before = previous.points if previous.points.shape == points.shape else sample @ previous.axes.T
        left, _, right = np.linalg.svd(points.T @ before)
        turn = left @ right
        axes, points = turn.T @ axes, points @ turn
        moved = np.abs(axes - previous.axes).max() + np.abs(points - before).max()
        if moved < 1e-12 and before is previous.points and np.array_equal(centre, previous.centre):
            return previous  # or each turn would add its rounding, and undo would not restore the map
    variance = np.vdot(sample, sample)
    return PrincipalPlane(
        centre, axes, min(float(np.vdot(points, points) / variance), 1) if variance else 1, points
    )


def principal_axes(centred: Array) -> Array:
    """(2, D): the leading eigenvectors of XᵀX for X = `centred`, (n, D). Largest entries are positive."""
    rows, dimensions = centred.shape
    # With few rows X Xᵀ is the smaller matrix, and Xᵀ carries its eigenvectors over.
    values, vectors = np.linalg.eigh(centred @ centred.T if rows < dimensions else centred.T @ centred)
    leading = vectors.T[values > 1e-12 * values[-1]][::-1][:2]
    axes = np.zeros((2, dimensions))
    axes[: len(leading)] = unit(leading @ centred) if rows < dimensions else leading
    return np.asarray(axes * np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])[:, None])


def pair_axes(across: Array, up: Array) -> Projection:
    """Axes that run from the first word of a pair to the second: man → woman across, boy → king up.

    Each is the vectors of one pair, (2, D), or of several, (n, 2, D), whose differences are averaged. Zero
    lies halfway between the words. The axes need not be at right angles in the full space.
    """
    ends = np.stack(
        [pairs.reshape(-1, 2, pairs.shape[-1]).mean(axis=0, dtype=float) for pairs in (across, up)]
    )
    axes = unit(ends[:, 1] - ends[:, 0])
    middles = np.sum(axes * ends.mean(axis=1), axis=1)
    return Projection(np.linalg.lstsq(axes, middles)[0], axes)


def analogy_plane(a: Array, minus: Array, plus: Array) -> Projection:
    """The plane through three points, (D,) each, where a − minus + plus closes a true parallelogram.

    `minus` is at the origin, with `plus` to its right and `a` above.
    """
    across, side = unit((plus - minus).astype(np.float64)), (a - minus).astype(np.float64)
    up = side - (side @ across) * across
    is_flat = up @ up <= 1e-12 * (side @ side)  # then only rounding errors are left
    return Projection(minus, np.stack([across, np.zeros_like(up) if is_flat else unit(up)]))
