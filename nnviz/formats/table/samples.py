"""The rows that a network learns from."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from nnviz.model.arrays import Array
from nnviz.model.data.encoding import Encoding


class Samples(Struct, frozen=True, eq=False):
    """The inputs stay in the table's own columns, since copying a large one would stall the window."""

    columns: Sequence[Array]  # numbers, NaN where missing; or indices into the column's `levels`
    y: Array  # (rows,) indices into `classes`, or values
    classes: tuple[str, ...]  # empty for regression
    inputs: tuple[str, ...]  # the columns' names
    target: str
    used: Array | None = None  # the columns' rows that are used, unless they all are
    levels: tuple[tuple[str, ...], ...] = ()  # for each column, unless all are numbers
    gaps: int = 0  # how many of the cells are missing

    @property
    def encoding(self) -> Encoding:
        return _encoding(self.inputs, self.levels or ((),) * len(self.inputs))

    @property
    def planar(self) -> bool:
        """Whether the rows are points in a plane: two numbers each."""
        return len(self.inputs) == 2 and not any(self.levels)

    @property
    def skipped(self) -> int:
        return len(self.columns[0]) - len(self.y)

    @property
    def x(self) -> Array:
        return self.take(slice(None))

    def column(self, k: int, rows: Array | slice = slice(None)) -> Array:
        return np.asarray(self.columns[k][rows if self.used is None else self.used[rows]], float)

    def take(self, rows: Array | slice) -> Array:
        """(rows, columns)."""
        rows = rows if self.used is None else self.used[rows]
        return np.array([column[rows] for column in self.columns], float).T

    def with_rows(self, x: Array, y: Array) -> "Samples":
        return Samples(list(x.T), y, self.classes, self.inputs, self.target, None, self.levels, self.gaps)


_encoding = lru_cache(maxsize=4)(Encoding)
