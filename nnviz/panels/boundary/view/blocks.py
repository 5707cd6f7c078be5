"""Where each neuron's thumbnail goes. A wide layer folds into a block several thumbnails across."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.model.arrays import Array

_LARGEST, _COMFORTABLE = 74, 26  # a thumbnail's side, in units
_THINNEST = 3  # a strip that still gets a line above it
_FILL = 0.56  # of a column's width; the rest is for the edges


@dataclass(frozen=True, eq=False)
class Block:
    count: int
    across: int
    side: float
    pitch: float
    x: float  # its centre
    y: float

    @property
    def down(self) -> int:
        return math.ceil(self.count / self.across)

    @cached_property
    def rect(self) -> QRectF:
        width, height = ((n - 1) * self.pitch + self.side for n in (self.across, self.down))
        return QRectF(self.x - width / 2, self.y - height / 2, width, height)

    @cached_property
    def corners(self) -> Array:
        """(count, 2): the top left of each thumbnail."""
        rows, columns = np.divmod(np.arange(self.count), self.across)
        return np.column_stack((self.rect.left() + columns * self.pitch, self.rect.top() + rows * self.pitch))

    def square(self, k: int) -> QRectF:
        return QRectF(self.corners[k, 0], self.corners[k, 1], self.side, self.side)

    def cell(self, j: int) -> QRectF:
        """A neuron's place."""
        return self.square(j)

    def neuron_at(self, at: QPointF) -> int | None:
        offsets = (at.x(), at.y()) - self.corners
        inside = np.flatnonzero(((offsets >= -1) & (offsets <= self.side + 1)).all(axis=1))
        return int(inside[0]) if len(inside) else None

    def ports(self, x: float) -> Array:
        """(count, 2): where each neuron's edges meet the block's side at `x`."""
        heights = self.corners[:, 1] + (np.arange(self.count) % self.across + 0.5) / self.across * self.side
        return np.column_stack((np.full(self.count, x), heights))

    @cached_property
    def outlines(self) -> Array:
        """(4 count, 4): the thumbnails' sides, as lines."""
        square = np.array([(0, 0, 1, 0), (1, 0, 1, 1), (0, 1, 1, 1), (0, 0, 0, 1)]) * self.side
        return np.asarray(np.tile(self.corners, 2)[:, None] + square).reshape(-1, 4)

    @property
    def bias_side(self) -> float:
        return min(10.0, max(3.0, 0.24 * self.side))

    @cached_property
    def biases(self) -> Array:
        """(count, 2): the centre of each neuron's bias, on its lower left corner or, if folded, within it."""
        inward = self.bias_side / 2 * (self.across > 1)
        return np.asarray(self.corners + np.array([inward, self.side - inward]))

    def atlas(self, tiles: Array) -> tuple[QRectF, Array]:
        """The (count, n, n) pixels of the thumbnails as one image with clear gaps, and where it goes."""
        n = tiles.shape[1]
        step = max(round(n * self.pitch / self.side), n)
        padded = np.zeros((self.down * self.across, step, step if self.across > 1 else n), np.uint32)
        padded[: self.count, :n, :n] = tiles[:, ::-1]
        image = padded.reshape(self.down, self.across, step, -1).swapaxes(1, 2).reshape(self.down * step, -1)
        width = self.across * self.pitch if self.across > 1 else self.side
        return QRectF(self.rect.left(), self.rect.top(), width, self.down * self.pitch), image


@dataclass(frozen=True, eq=False)
class GroupedBlock(Block):
    """A table's inputs, with a square for each column. A category's has a strip for each input."""

    groups: tuple[range, ...]

    @cached_property
    def _strips(self) -> Array:
        """(inputs, 3): left, top and height."""
        return np.array(
            [
                (left, top + k * self.side / len(group), self.side / len(group))
                for (left, top), group in zip(self.corners, self.groups, strict=True)
                for k in range(len(group))
            ]
        )

    def cell(self, j: int) -> QRectF:
        left, top, height = self._strips[j]
        return QRectF(left, top, self.side, height)

    def neuron_at(self, at: QPointF) -> int | None:
        if (k := super().neuron_at(at)) is None:
            return None
        group, share = self.groups[k], (at.y() - self.corners[k, 1]) / self.side
        return group[min(max(int(share * len(group)), 0), len(group) - 1)]

    def ports(self, x: float) -> Array:
        return np.column_stack((np.full(len(self._strips), x), self._strips @ (0, 1, 0.5)))

    @cached_property
    def outlines(self) -> Array:
        left, top, _height = self._strips[self._strips[:, 2] >= _THINNEST].T
        return np.vstack((super().outlines, np.column_stack((left, top, left + self.side, top))))

    def atlas(self, tiles: Array) -> tuple[QRectF, Array]:
        n, squares = tiles.shape[1], []
        for group in self.groups:  # a tile's rows run upwards, and the strips downwards
            strips, heights = np.divmod((np.arange(n) + 0.5) * len(group) / n, 1)
            squares.append(tiles[group[-1] - strips.astype(int), (heights * n).astype(int)])
        return super().atlas(np.array(squares))


@lru_cache(maxsize=8)
def blocks(
    sizes: tuple[int, ...],
    box: tuple[float, float, float, float],
    names: Literal["under", "beside", "none"],
    groups: tuple[range, ...] = (),
) -> list[Block]:
    """One for each column, within `box`. `names` says where the inputs' stand; `groups` join inputs."""
    sizes = (len(groups) or sizes[0], *sizes[1:])
    rect = QRectF(*box)
    room = _FILL * rect.width() / (len(sizes) - 1 + _FILL)

    def fit(count: int, across: int, caption: float) -> float:
        gaps = 1.16 if across == 1 else 1.1
        return min(
            _LARGEST,
            room / (across * gaps - gaps + 1),
            (rect.height() / math.ceil(count / across) - caption) / gaps,
        )

    captions = [20.0 * (names == "under" and not column) for column in range(len(sizes))]
    folds = [
        1
        if (names != "none" and not column)
        or column == len(sizes) - 1
        or fit(count, 1, 0) >= min(_COMFORTABLE, room)
        else max(range(1, 30), key=lambda k: fit(count, k, 0))
        for column, count in enumerate(sizes)
    ]  # named inputs and the outputs stay in single file, beside their labels
    sides = [max(2.0, fit(*column)) for column in zip(sizes, folds, captions, strict=True)]
    shared = max(min(sides), min(40.0, max(sides)))  # small layers match one another, and stay readable
    sides = [min(side, shared) for side in sides]
    ends = [(fold * 1.1 - 0.1) * side / 2 for fold, side in zip(folds, sides, strict=True)]
    centres = np.linspace(rect.left() + max(ends[0], 22), rect.right() - max(ends[-1], 28), len(sizes))
    placed = []
    for count, fold, side, caption, x in zip(sizes, folds, sides, captions, centres.tolist(), strict=True):
        pitch = 1.1 * side if fold > 1 else min(rect.height() / count, 1.65 * side + caption / 2)
        placed.append(Block(count, fold, side, pitch, x, rect.center().y() - caption / 2))
    if groups:
        placed[0] = GroupedBlock(**asdict(placed[0]), groups=groups)
    return placed
