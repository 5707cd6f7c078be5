"""From the text of each column to named columns of numbers and words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from nnviz.formats.table.kinds import kind_of
from nnviz.formats.table.labels import case_matters
from nnviz.formats.table.limits import MAX_CLASSES
from nnviz.formats.table.numbers import (
    JOIN,
    NO_LABEL,
    NO_NUMBER,
    Cells,
    are_numbered_labels,
    read_numbers,
    split,
    survey,
)
from nnviz.formats.table.table import Column, fold, tidy
from nnviz.model.arrays import Array


class Numbers(NamedTuple):
    """A column of plain numbers that has been read already, and its first cells."""

    values: Array
    gaps: list[str]  # what stood in each cell that is NaN
    top: Cells


def make_columns(
    header: list[str], texts: Sequence[str | Numbers], separator: str | None, nominal: Sequence[bool] = ()
) -> tuple[Column, ...]:
    """`header` is empty if there is none. `separator` is None for a spreadsheet.

    A `nominal` column is declared to hold labels, even if they look like numbers.
    """
    titles = [tidy(title)[:200] for title in header] or [""] * len(texts)
    kept = [
        k for k, text in enumerate(texts) if titles[k] or not isinstance(text, str) or text.strip(JOIN + " ")
    ]
    surveys = {k: survey(text) if isinstance(text := texts[k], str) else text.top for k in kept}
    mark = table_mark(list(surveys.values()), separator)
    columns = []
    for k, name in zip(kept, _distinct([titles[k] for k in kept]), strict=True):
        if isinstance(text := texts[k], Numbers):
            column = _packed(name, True, text.values, *_encode(text.gaps, np.isnan(text.values), NO_NUMBER))
        else:
            column = _column(name, surveys[k], mark, bool(nominal and nominal[k]))
        columns.append(replace(column, kind=kind_of(column, titles[k] if header else None, k == kept[0])))
    return tuple(columns)


def table_mark(columns: list[Cells], separator: str | None) -> str:
    """The decimal mark for columns that prove none, or "" if the table does not settle it."""
    if separator is None:  # a spreadsheet's true numbers say nothing about those typed as text
        return ""
    marks = set().union(*(cells.marks for cells in columns))
    if not marks:
        doubts = set().union(*(cells.doubts for cells in columns))
        marks = doubts if (separator, *doubts) in ((",", "."), (";", ",")) else marks
    return marks.pop() if len(marks) == 1 else ""


def pack_words(words: list[str]) -> tuple[Array, Array]:
    """A column's `text` and `ends`."""
    encoded = [word.encode(errors="replace") for word in words]
    return np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)], dtype=np.uint32)


def _column(name: str, cells: Cells, mark: str, nominal: bool) -> Column:
    values, numbers = read_numbers(cells, mark)
    if nominal or are_numbered_labels(cells):
        values[:], numbers = np.nan, 0
    unread = np.isnan(values)
    texts = compress(split(cells.text), unread.tolist()) if numbers and unread.any() else ()
    codes, words, marks = _encode(texts, unread, NO_NUMBER)
    # Mostly numbers, and few other words: those are typing errors, to be reported if the column is chosen.
    others = int(np.count_nonzero(codes > 0) + np.count_nonzero(~unread)) - numbers
    numeric = bool(numbers > 0 and others <= numbers and min(others, len(words)) <= max(12, numbers // 10))
    if not numeric:
        values[:] = np.nan
        signs = "+" in cells.text and "+" in split(cells.text)
        missing = frozenset(["", "?"]) if nominal else NO_LABEL - {"-"} if signs else NO_LABEL
        codes, words, marks = _encode(split(cells.text), np.isnan(values), missing)
    return _packed(name, numeric, values, codes, words, marks)


def _packed(
    name: str, numeric: bool, values: Array, codes: Array, words: list[str], marks: list[str]
) -> Column:
    return Column(
        name,
        numeric,
        "number",
        _compact(values),
        np.maximum(codes, 0).astype(np.min_scalar_type(len(words))),
        *pack_words(words),
        tuple(marks),
        np.maximum(-codes, 0).astype(np.uint8) if marks else None,
        len(words) <= MAX_CLASSES and case_matters(words),
    )


def _compact(values: Array) -> Array:
    """In half the memory, if that changes nothing."""
    with np.errstate(over="ignore"):
        short = values.astype("f4")
    return short if ((short == values) | np.isnan(short)).all() else values


def _encode(cells: Iterable[str], rows: Array, missing: frozenset[str]) -> tuple[Array, list[str], list[str]]:
    """From the `cells` of some `rows` (a mask): each row's code, the words, and the marks of gaps.

    Words count up from 1, and marks down from −1. An empty cell, or any other row, is 0.
    """
    distinct: dict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(distinct.__getitem__, cells), np.intp)
    known = np.zeros(len(distinct), np.int32)
    words: dict[str, int] = {}
    marks: dict[str, int] = {}
    for place, cell in enumerate(distinct):
        word = tidy(cell)
        if len(word) > 2 and word[0] == word[-1] == "'":
            word = word[1:-1]
        if word.lower() not in missing:
            known[place] = words.setdefault(word, len(words) + 1)
        elif word and len(marks) < 255:
            known[place] = -marks.setdefault(word, len(marks) + 1)
    codes = np.zeros(len(rows), np.int32)
    if known.any():
        codes[rows] = known.take(places)
    return codes, list(words), list(marks)


def _distinct(titles: list[str]) -> list[str]:
    """Names that differ even in lower case. A column without a title gets its letter."""
    reserved, names = set(map(fold, titles)), []
    taken: set[str] = set()
    for index, title in enumerate(titles):
        name = stem = title or _letters(index)
        if fold(name) in (taken if title else reserved):
            name = next(other for copy in count(2) if fold(other := f"{stem} ({copy})") not in reserved)
        reserved.add(fold(name))
        taken.add(fold(name))
        names.append(name)
    return names


def _letters(index: int) -> str:
    """A, B, ... Z, AA, AB, as in a spreadsheet."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
