"""Adding to rows of a table, some of them several times. Done naively, this is most of training's time."""

from functools import lru_cache

import numpy as np

from nnviz.model.arrays import Array

BLANK = -1  # pads a list of rows. Its change must be zero
_FEW = 32


def add_rows(table: Array, rows: Array, changes: Array, copies: Array) -> None:
    """table[row] += change for each of `rows`, (…), and `changes`, (…, d). A repeated row gets them all.

    `copies` is `table.take(rows, axis=0)`, which the caller has at hand, and which is overwritten.
    """
    width = table.shape[1]
    rows, changes, sums = rows.ravel(), changes.reshape(-1, width), copies.reshape(-1, width)
    if len(rows) < _FEW:
        for row, change in zip(rows.tolist(), changes, strict=True):
            table[row] += change
        return

    # Writing whole rows back is the fastest way, but of a repeated row only the last copy stays.
    # So that copy first takes the changes of the others.
    sums += changes
    places = np.arange(len(rows))
    last = np.empty(len(table), np.intp)
    last[rows] = places
    lasts = last.take(rows)
    (others,) = ((lasts != places) & (rows != BLANK)).nonzero()
    _add_at(sums, lasts.take(others), changes.take(others, axis=0))
    put_rows(table, rows, sums)


def put_rows(table: Array, rows: Array, values: Array) -> None:
    """table[rows] = values, with each row copied as one item. Of a repeated row, the last stays."""
    whole_row = f"V{table.shape[1] * table.itemsize}"
    table.view(whole_row).put(rows, values.view(whole_row))


def _add_at(sums: Array, places: Array, changes: Array) -> None:
    """`np.add.at` takes repeats, but is only fast in one dimension."""
    if sums.dtype == np.float32 and sums.shape[1] % 2 == 0:
        sums, changes = sums.view(np.complex64), changes.view(np.complex64)  # two numbers at a time
    cells = _cells(1 << len(sums).bit_length(), sums.shape[1]).take(places, axis=0)
    np.add.at(sums.reshape(-1, copy=False), cells.ravel(), changes.ravel())


@lru_cache(8)
def _cells(height: int, width: int) -> Array:
    """Each cell's place in a flattened table. Looking them up is quicker than computing them."""
    return np.arange(height * width).reshape(height, width)
