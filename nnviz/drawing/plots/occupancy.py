"""What is taken of an area, for placing hundreds of labels at each paint."""

import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF

from nnviz.model.arrays import Array

_CELL = 3  # units: room is booked in squares of this side

Offsets = list[tuple[float, float]]


class Occupancy:
    """Which cells of an area are taken. Each row of cells is the bits of one integer, which is quick."""

    def __init__(self, area: QRectF, taken: Iterable[QRectF]) -> None:
        self._left, self._top = area.left(), area.top()
        self._columns = int(area.width() / _CELL)
        self._rows = [0] * int(area.height() / _CELL)
        for rect in taken:
            self.book(rect.center().x(), rect.center().y(), rect.width(), rect.height())

    def _cells(self, x: float, y: float, width: float, height: float) -> tuple[float, float, float, float]:
        """The left, top, width and height, in cells, of a rectangle around (x, y)."""
        left, top = x - width / 2 - self._left, y - height / 2 - self._top
        return left / _CELL, top / _CELL, width / _CELL, height / _CELL

    def first_free(
        self, x: float, y: float, offsets: Offsets, tried: Iterable[int], width: float, height: float
    ) -> int | None:
        """The first of the `tried` offsets from (x, y) around which a rectangle of this size is free."""
        (x, y, width, height), rows = self._cells(x, y, width, height), self._rows
        right, bottom = self._columns - width, len(rows) - height
        for place in tried:
            left, top = x + offsets[place][0] / _CELL, y + offsets[place][1] / _CELL
            if 0 <= left < right and 0 <= top < bottom:
                bits = (2 << int(left + width)) - (1 << int(left))
                for row in rows[int(top) : int(top + height) + 1]:
                    if row & bits:
                        break
                else:
                    return place
        return None

    def are_free(self, points: Array) -> Array:
        """(n,): for each of the (n, 2) points in the area, whether its cell is."""
        size = self._columns // 8 + 1
        rows = b"".join((row % (1 << 8 * size)).to_bytes(size, "little") for row in (*self._rows, 0))
        taken = np.unpackbits(np.frombuffer(rows, np.uint8), bitorder="little").reshape(-1, 8 * size)
        column, row = ((points - (self._left, self._top)) / _CELL).astype(int).T
        return np.asarray(taken[row, column] == 0)

    def book(self, x: float, y: float, width: float, height: float) -> None:
        left, top, width, height = self._cells(x, y, width, height)
        bits = (2 << int(left + width)) - (1 << int(max(left, 0))) if left + width >= 0 else 0
        for row in range(int(max(top, 0)), min(math.floor(top + height) + 1, len(self._rows))):
            self._rows[row] |= bits
