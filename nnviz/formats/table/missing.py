"""Changing what counts as missing, once a table has been read."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from nnviz.formats.table.columns import pack_words
from nnviz.formats.table.kinds import kind_of
from nnviz.formats.table.table import Column, Table, fold
from nnviz.i18n import parse_number


def with_missing(table: Table, missing_values: Sequence[str], not_missing: Sequence[str]) -> Table:
    """An entry such as `-9999` or `NA` holds for every column, and `glucose=0` for one."""
    if not missing_values and not not_missing:
        return table
    columns = (
        _changed(column, meant_for(column.name, missing_values), meant_for(column.name, not_missing))
        for column in table.columns
    )
    return replace(table, columns=tuple(columns))


def marks_among_words(table: Table) -> Counter[str]:
    """The marks that were read as missing where they could be a label, such as `NA`, with their counts."""
    found: Counter[str] = Counter()
    for column in table.columns:
        if not column.numeric:
            found.update(mark_counts(column))
    return found


def mark_counts(column: Column) -> dict[str, int]:
    if column.marked is None:
        return {}
    counts = np.bincount(column.marked, minlength=len(column.marks) + 1)[1:].tolist()
    return {mark: count for mark, count in zip(column.marks, counts, strict=True) if count}


def meant_for(column: str, entries: Sequence[str]) -> set[str]:
    parts = (entry.rpartition("=") for entry in entries)
    return {fold(value) for name, _sign, value in parts if fold(name) in ("", fold(column))}


def _changed(column: Column, lost: set[str], kept: set[str]) -> Column:
    numbers = [number for text in lost if (number := parse_number(text)) is not None]
    gone = np.zeros(len(column.codes), bool)
    for number in numbers:
        gone |= column.values == np.float64(number)
    restored = [] if column.numeric else [k for k, mark in enumerate(column.marks, 1) if fold(mark) in kept]
    if not (gone.any() or restored or (lost and len(column.ends) > 1)):
        return column
    words = [column.word(code) for code in range(1, len(column.ends))]
    gone |= np.isin(column.codes, [code for code, word in enumerate(words, 1) if fold(word) in lost])
    codes = np.where(gone, 0, column.codes).astype(np.uint32)
    marked = None if column.marked is None else column.marked.copy()
    for mark in restored:
        assert marked is not None
        words.append(column.marks[mark - 1])
        codes[marked == mark] = len(words)
        marked[marked == mark] = 0
    text, ends = pack_words(words)
    values = np.where(gone, np.nan, column.values)
    column = replace(column, values=values, codes=codes, text=text, ends=ends, marked=marked)
    return column if column.kind == "identifier" else replace(column, kind=kind_of(column, column.name))
