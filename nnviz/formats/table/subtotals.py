"""Rows amid the data that only add up the rows above them."""

import re
from collections.abc import Sequence

import numpy as np

from nnviz.formats.table.table import Column
from nnviz.model.arrays import Array

_HINT = re.compile(rb"tota|soma|sum|m(e|\xc3.)dia|mean|average", re.IGNORECASE)
_LABEL = re.compile(r"\b((sub)?tota(l|ls|is)|soma|sum|m[eé]dia|mean|average)\b", re.IGNORECASE)
_PLAINLY = re.compile(r"\bsub[- ]?tota", re.IGNORECASE)


def subtotal_rows(columns: Sequence[Column]) -> Array:
    """A mask. "Total" and "média" can be classes too, so all the rows with such a label must add up."""
    found = np.zeros(len(columns[0].values), bool)
    numeric = [column.values for column in columns if column.numeric]
    labelled = [(column, codes) for column in columns if (codes := _labels(column))]
    if not labelled:
        return found
    suspects = np.logical_or.reduce([np.isin(column.codes, codes) for column, codes in labelled])
    doubted = suspects & ~_add_up(numeric, suspects)
    for column, codes in labelled:
        plain = [code for code in codes if _PLAINLY.search(column.word(code))]
        found |= np.isin(column.codes, [*np.setdiff1d(codes, column.codes[doubted]), *plain])
    return found if 2 * found.sum() <= len(found) else np.zeros_like(found)


def sums_up(label: str, row: Array, total: Array, count: int) -> bool:
    """Whether a row is so labelled, and is nearly the `total` of `count` others, or their mean."""
    if count < 2 or not _LABEL.search(label):
        return False
    return any(np.abs(row - right).max() < 0.02 * np.abs(right).max() for right in (total, total / count))


def _labels(column: Column) -> list[int]:
    """The codes of the words that may name a total."""
    places = [hint.start() for hint in _HINT.finditer(column.text.tobytes())]
    codes = set(np.searchsorted(column.ends, places, "right").tolist())
    return [code for code in codes if _LABEL.search(column.word(code))]


def _add_up(numeric: list[Array], suspects: Array) -> Array:
    """Where most of a suspect's numbers are the sum or the mean of its group, or of all the rows so far."""
    rows = np.flatnonzero(suspects)
    right, filled = np.zeros((2, len(rows)), int)
    for values in numeric:
        counted = ~suspects & ~np.isnan(values)
        sums, counts = np.cumsum(np.where(counted, values, 0), dtype=float)[rows], np.cumsum(counted)[rows]
        fits = np.zeros(len(rows), bool)
        for total, count in (sums, counts), (np.diff(sums, prepend=0), np.diff(counts, prepend=0)):
            mean = np.isclose(values[rows], total / np.maximum(count, 1), rtol=0, atol=0.0051)
            fits |= (count > 0) & np.isclose(values[rows], total, rtol=1e-4) | (count > 1) & mean
        right += fits
        filled += ~np.isnan(values[rows])
    adding = np.zeros(len(suspects), bool)
    adding[rows] = (2 * right > filled) & (right.sum() > 1)  # one number may fit by chance
    return adding
