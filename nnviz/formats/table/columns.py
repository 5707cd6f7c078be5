"""From the text of each column to named columns of numbers and words."""

import re
from itertools import compress, count

import numpy as np

from nnviz.formats.table.numbers import JOIN, NO_LABEL, NO_NUMBER, Cells, read_numbers, survey
from nnviz.formats.table.table import Column, fold, tidy
from nnviz.model.arrays import Array

_IDENTIFIER = re.compile(r"(?i:id|#|unnamed: 0(\.\d+)?|\.\.\.1|row ?(names?|number))")
_NOTES = re.compile(r"(?i:notes|remarks?|comments?|coment[aá]rios?|obs\.?|observa[cç]([aã]o|[oõ]es))")
_MAYBE_IDENTIFIER = re.compile(
    r"(?i:|index|[ií]ndice|row|linha|n[oº°]\.?|matr[ií]cula|(.*[ _.])?id([ _].*)?)|.*[a-z]I[dD]"
)


def make_columns(header: list[str], texts: list[str], separator: str | None) -> tuple[Column, ...]:
    """`header` is empty if there is none. `separator` is None for a spreadsheet."""
    titles = [tidy(title)[:200] for title in header] or [""] * len(texts)
    kept = [
        (title, survey(text))
        for title, text in zip(titles, texts, strict=True)
        if title or text.strip(JOIN + " ")
    ]
    mark = _table_mark([cells for _, cells in kept], separator)
    names = _distinct([title for title, _ in kept])
    return tuple(
        _column(name, title if header else None, cells, mark, first=name == names[0])
        for name, (title, cells) in zip(names, kept, strict=True)
    )


def _table_mark(columns: list[Cells], separator: str | None) -> str:
    """The decimal mark for columns that prove none, or "" if the table does not settle it."""
    if separator is None:  # a spreadsheet's true numbers say nothing about those typed as text
        return ""
    marks = set().union(*(cells.marks for cells in columns))
    if not marks:
        doubts = set().union(*(cells.doubts for cells in columns))
        marks = doubts if (separator, *doubts) in ((",", "."), (";", ",")) else marks
    return marks.pop() if len(marks) == 1 else ""


def _column(name: str, title: str | None, cells: Cells, mark: str, first: bool) -> Column:
    values, numbers = read_numbers(cells, mark)
    unread = np.isnan(values)
    texts = cells.text.split(JOIN) if unread.any() else []
    codes, words = _encode(texts, unread, NO_NUMBER) if numbers else (np.zeros(len(values), int), [])
    # Mostly numbers, and few other words: those are typing errors, to be reported if the column is chosen.
    others = int(np.count_nonzero(codes) + np.count_nonzero(~unread)) - numbers
    numeric = bool(numbers > 0 and others <= numbers and min(others, len(words)) <= max(12, numbers // 10))
    if not numeric:
        values[:] = np.nan
        codes, words = _encode(texts, np.isnan(values), NO_LABEL - {"-"} if "+" in texts else NO_LABEL)
    filled = np.count_nonzero(codes) + np.count_nonzero(~np.isnan(values))
    spare = not filled or (title == "" and 2 * filled < len(values))
    spare = spare or (not numeric and _NOTES.fullmatch(name) is not None)
    if title or (title == "" and first):
        spare = spare or _is_identifier(title, values, len(words))
    if np.nanmax(np.abs(values), initial=0) < 2**24 and np.array_equal(values.astype("f4"), values, True):
        values = values.astype("f4")
    return Column(
        name,
        numeric,
        bool(spare),
        values,
        codes.astype(np.min_scalar_type(len(words))),
        np.frombuffer(b"".join(words), np.uint8),
        np.cumsum([0, *map(len, words)], dtype=np.uint32),
    )


def _encode(texts: list[str], rows: Array, missing: frozenset[str]) -> tuple[Array, list[bytes]]:
    """A code for each of the marked `rows` (0 if it is missing or unmarked), and the words they stand for."""
    marked = list(compress(texts, rows.tolist())) if texts else []
    index = dict.fromkeys(marked, 0)
    words = []
    for cell in index:
        word = tidy(cell)
        if word.lower() not in missing:
            words.append(word.encode(errors="replace"))
            index[cell] = len(words)
    codes = np.zeros(len(rows), int)
    codes[rows] = np.fromiter(map(index.__getitem__, marked), int, len(marked))
    return codes, words


def _is_identifier(title: str, values: Array, words: int) -> bool:
    if _IDENTIFIER.fullmatch(title):
        return True
    return bool(_MAYBE_IDENTIFIER.fullmatch(title)) and len(values) in (
        words,
        len(np.unique(values[values % 1 == 0])),
    )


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
