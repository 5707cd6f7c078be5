"""A table in memory: a few arrays a column, which can be pickled and saved as they are."""

import unicodedata
from collections.abc import Iterable
from typing import Literal

import numpy as np
from msgspec import Struct

from nnviz.formats.errors import InputError
from nnviz.formats.table.limits import MAX_COLUMNS, MAX_ROWS, MAX_VALUE
from nnviz.i18n import _, decimal_mark
from nnviz.model.arrays import Array

Kind = Literal["number", "category", "identifier", "date", "text", "constant", "empty"]


class Column(Struct, frozen=True, eq=False):
    """Each cell is a number, a word (any other text) or missing. A numeric column's words are its faults."""

    name: str
    numeric: bool
    kind: Kind
    values: Array  # (rows,) NaN where there is no number
    codes: Array  # (rows,) which word, counting from 1; 0 where there is none
    text: Array  # the distinct words, end to end, as UTF-8 bytes
    ends: Array  # (words + 1,) 0, then where each word ends in `text`
    marks: tuple[str, ...] = ()  # what stood in missing cells, such as NA
    marked: Array | None = None  # (rows,) which mark, counting from 1; None if there are none
    cased: bool = False  # words that differ in their letter case are different labels

    def __post_init__(self) -> None:
        if not (
            _is_vector(self.values, "f")
            and all(_is_vector(part, "iu") for part in (self.codes, self.text, self.ends))
            and len(self.values) == len(self.codes) > 0
            and 0 <= self.codes.min() <= self.codes.max() < len(self.ends)
            and self.text.dtype == np.uint8
            and (self.ends[0], self.ends[-1]) == (0, len(self.text))
            and (self.ends[:-1] <= self.ends[1:]).all()
            and not float(np.fmax.reduce(np.abs(self.values))) > MAX_VALUE
            and (self.marked is None or _are_marks(self.marked, len(self.codes), len(self.marks)))
            and np.isnan(self.values[self.codes > 0] if self.numeric else self.values).all()
        ):
            raise ValueError("the parts of a column do not fit together")

    @property
    def present(self) -> Array:
        """A mask of the cells that are not missing."""
        return np.asarray(~np.isnan(self.values) | (self.codes > 0))

    @property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)) - np.count_nonzero(self.codes))

    def word(self, code: int) -> str:
        return self.text[self.ends[code - 1] : self.ends[code]].tobytes().decode(errors="replace")

    def cell(self, row: int) -> str:
        """The cell as it was understood: a number in the present language, a word, or "" if it is missing."""
        if self.codes[row]:
            return self.word(int(self.codes[row]))
        value = float(self.values[row])
        return "" if np.isnan(value) else f"{value:z.15g}".replace(".", decimal_mark())


class Table(Struct, frozen=True, eq=False):
    name: str
    columns: tuple[Column, ...]
    lines: Array  # (rows,) each row's number in the user's file, for messages
    short: tuple[int, ...] = ()  # the `lines` that lack a cell, so that the others may have moved left

    def __post_init__(self) -> None:
        if not (
            _is_vector(self.lines, "iu")
            and self.rows <= MAX_ROWS
            and 0 < len(self.columns) <= MAX_COLUMNS
            and all(len(column.values) == self.rows for column in self.columns)
            and len({fold(column.name) for column in self.columns} - {""}) == len(self.columns)
        ):
            raise ValueError("the parts of a table do not fit together")

    @property
    def rows(self) -> int:
        return len(self.lines)

    def find(self, names: Iterable[str]) -> list[Column]:
        """The columns with these names, each once, in the order asked for."""
        known = {fold(column.name): column for column in self.columns}
        found = []
        for name in names:
            if fold(name) not in known:
                choices = ", ".join(brief(column.name) for column in self.columns[:12])
                raise InputError(
                    _("{name} has no column “{column}”. Its columns are: {columns}.").format(
                        name=self.name, column=brief(name), columns=choices + ", …" * (len(known) > 12)
                    )
                )
            found.append(known[fold(name)])
        return list(dict.fromkeys(found))

    def only(self, names: Iterable[str]) -> "Table":
        """The table without its other columns, which may name students."""
        kept = set(self.find(names))
        columns = tuple(column for column in self.columns if column in kept)
        return Table(self.name, columns, self.lines, self.short)


def tidy(text: str) -> str:
    """`text` on one line, without stray spaces, and with its accents in one form."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def fold(text: str) -> str:
    """What all spellings of a name or a label have in common."""
    return tidy(text.casefold())


def brief(text: str) -> str:
    """The user's text, short enough to quote in a message."""
    text = tidy(text)
    return text if len(text) <= 40 else text[:39] + "…"


def _are_marks(marked: Array, rows: int, marks: int) -> bool:
    return (
        _is_vector(marked, "u") and marked.dtype == np.uint8 and len(marked) == rows and marked.max() <= marks
    )


def _is_vector(part: object, kinds: str) -> bool:
    return isinstance(part, np.ndarray) and part.ndim == 1 and part.dtype.kind in kinds
