"""How a table's columns become a network's inputs: a number is one input, and a category is one-hot.

A row has one entry for each column: a number in the user's units (NaN if it is missing), or the index of
one of the column's `levels`.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from nnviz.model.arrays import Array

MISSING = ""  # the level of a missing category, which comes last
_TRUTH_VALUES = (["false", "true"], ["falso", "verdadeiro"])


@dataclass(frozen=True)
class Encoding:
    columns: tuple[str, ...]
    levels: tuple[tuple[str, ...], ...]  # for each column; none for a number

    @cached_property
    def plain(self) -> bool:
        """Whether every column is a number."""
        return not any(self.levels)

    def is_one_hot(self, column: int) -> bool:
        """A category is, unless it is false or true: that is a single input of 0 or 1."""
        levels = [level.lower() for level in self.levels[column]]
        return bool(levels) and levels not in _TRUTH_VALUES

    @cached_property
    def groups(self) -> tuple[range, ...]:
        """The inputs that belong to each column."""
        sizes = (len(levels) if self.is_one_hot(k) else 1 for k, levels in enumerate(self.levels))
        return tuple(range(*ends) for ends in pairwise(accumulate(sizes, initial=0)))

    @cached_property
    def owners(self) -> tuple[int, ...]:
        """The column that each input belongs to."""
        return tuple(k for k, group in enumerate(self.groups) for _input in group)

    @property
    def width(self) -> int:
        return self.groups[-1].stop

    def input_names(self, missing: str = "?") -> list[str]:
        """Such as `Age`, `Sex = female`, `Sex = male`."""
        names = []
        for k, column in enumerate(self.columns):
            one_hot = [f"{column} = {level or missing}" for level in self.levels[k]]
            names += one_hot if self.is_one_hot(k) else [column]
        return names

    def apply(self, rows: Array) -> Array:
        """From (rows, columns) to (rows, width). A category that is NaN is none of the levels: all zeros."""
        if self.plain:
            return rows
        inputs = np.empty((len(rows), self.width))
        for k, group in enumerate(self.groups):
            values = rows[:, k, None]
            if self.levels[k]:
                values = np.rint(values) == (np.arange(len(group)) if self.is_one_hot(k) else 1)
            inputs[:, group.start : group.stop] = values
        return inputs


def median(values: Array) -> float:
    """Of those that are not missing, or 0 if all are. `np.median` would first import a large library."""
    known = values[~np.isnan(values)]
    middle = [(len(known) - 1) // 2, len(known) // 2]
    return float(np.partition(known, middle)[middle].mean()) if len(known) else 0.0


def filled(values: Array) -> Array:
    """A column with its median in place of its missing values."""
    gaps = np.isnan(values)
    return np.where(gaps, median(values), values) if gaps.any() else values
