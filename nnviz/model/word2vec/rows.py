"""Adding to rows of a table, some of them several times. Done naively, this is most of training's time."""

import numpy as np

from nnviz.model.arrays import Array

BLANK = -1  # pads a list of rows. Its change must be zero
_FEW = 64


def add_rows(table: Array, rows: Array, changes: Array, copies: Array) -> None:
    """table[row] += change for each of `rows`, (…), and `changes`, (…, d). A repeated row gets them all.

    `copies` is `table.take(rows, axis=0)`, which the caller has at hand, and which is overwritten.
    """
    width = table.shape[1]
    rows, changes = rows.ravel(), changes.reshape(-1, width)

    if len(rows) < _FEW:
        _add_cells(table, rows, changes)
        return

    # Writing whole rows back is the fastest way, but a repeated row keeps only its last change.
    sums = copies.reshape(-1, width)
    sums += changes
    whole_row = f"V{table.strides[0]}"
    table.view(whole_row).put(rows, sums.view(whole_row))

    places = np.arange(len(rows), dtype=np.int32)
    last = np.empty(len(table), np.int32)
    last.put(rows, places)
    (lost,) = ((last.take(rows) != places) & (rows != BLANK)).nonzero()
    _add_cells(table, rows.take(lost), changes.take(lost, axis=0))


def _add_cells(table: Array, rows: Array, changes: Array) -> None:
    """`np.add.at` takes repeats, but is only fast in one dimension."""
    if table.dtype == np.float32 and table.shape[1] % 2 == 0:
        table, changes = table.view(np.complex64), changes.view(np.complex64)  # two numbers at a time
    width = table.shape[1]
    cells = np.multiply(rows, width, dtype=np.intp)[:, None] + np.arange(width)
    np.add.at(table.reshape(-1, copy=False), cells.ravel(), changes.ravel())
