"""A long table's plain numbers, read without making a string of each cell.

Plain numbers with commas between them are JSON, which msgspec reads five times as fast as `np.loadtxt`.
"""

import csv
import re
import struct
from collections.abc import Sequence

import msgspec
import numpy as np

from nnviz.formats.table.columns import Numbers, table_mark
from nnviz.formats.table.limits import MAX_VALUE
from nnviz.formats.table.numbers import JOIN, NO_NUMBER, Cells, survey
from nnviz.model.arrays import Array

_PLAIN = re.compile(r" *-?9+([.,]9+)?([eE][-+]?9+)? *")
_SAMPLE = 20  # rows that show which columns to try
_BLOCK = 30_000  # cells that are Python floats at one time, within the processor's cache


def read_in_bulk(lines: list[str], delimiter: str, top: Sequence[list[str]]) -> list[str | Numbers] | None:
    """Each column's numbers, or else its text. `top` has the first rows' cells.

    None, unless each line is a whole row, and columns that begin with plain numbers have only those and gaps.
    """
    surveys = [_survey(cells) for cells in zip(*top[:_SAMPLE], strict=True)]
    plain = np.array([cells.pure and all(map(_PLAIN.fullmatch, cells.shapes)) for cells in surveys])
    if not plain.any() or not delimiter.isascii():
        return None
    mark = table_mark(surveys, delimiter)
    if delimiter == "," and not any("," in cells.marks for cells in surveys):
        mark = "."
    values = np.empty((plain.sum(), len(lines)))
    pieces: dict[int, list[str]] = {k: [] for k in np.flatnonzero(~plain).tolist()}
    gaps: list[str] = []
    step = _BLOCK // len(surveys)
    try:
        for start in range(0, len(lines), step):
            block = _Block(lines[start : start + step], delimiter, len(plain))
            for k, piece in pieces.items():
                piece.append(_unquoted(block.cut(np.arange(k, len(block.ends), len(plain)))))
            values[:, start : start + step] = _numbers(block, plain, mark, gaps).T
    except (ValueError, csv.Error):
        return None
    if not all(map(_is_gap, set(gaps))):
        return None
    numbers = zip(values, _by_column(gaps, values), strict=True)
    return [
        JOIN.join(pieces[k]) if k in pieces else Numbers(*next(numbers), cells)
        for k, cells in enumerate(surveys)
    ]


class _Block:
    """Some lines as bytes, with the delimiter after each cell. Cells are numbered row by row."""

    def __init__(self, lines: list[str], delimiter: str, columns: int) -> None:
        self.text, self.delimiter = bytearray("\n".join([*lines, "0"]), "utf-8"), delimiter
        self.codes = codes = np.frombuffer(self.text, np.uint8)
        self.ends = ends = np.flatnonzero((codes == ord(delimiter)) | (codes == ord("\n")))
        breaks = ends[columns - 1 :: columns]
        if len(breaks) != len(lines) or (codes.take(breaks) != ord("\n")).any():
            raise ValueError("a line has too many cells, or too few")
        codes[breaks] = ord(delimiter)
        last = codes.take(ends - 1, mode="clip")
        self.like_numbers = ((last >= ord("0")) & (last <= ord("9"))) | (last == ord(" "))

    def cut(self, cells: Array) -> str:
        """The text of these cells. Spaces take their place, and JSON passes over those."""
        stops = self.ends[cells] + 1
        sizes = stops - np.where(cells, self.ends[cells - 1] + 1, 0)
        places = np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        text = self.codes[places[:-1]].tobytes().decode().replace(self.delimiter, JOIN)
        self.codes[places] = ord(" ")
        return text


def _is_gap(cell: str) -> bool:
    return cell.strip().lower() in NO_NUMBER


def _survey(cells: Sequence[str]) -> Cells:
    return survey(JOIN.join(cell for cell in cells if not _is_gap(cell)))


def _numbers(block: _Block, plain: Array, mark: str, gaps: list[str]) -> Array:
    """(lines, plain columns), once the others are cut. Cells that are no numbers are NaN, and join `gaps`."""
    like_numbers = block.like_numbers.reshape(-1, len(plain))
    known = like_numbers if plain.all() else like_numbers.compress(plain, axis=1)
    if not known.all():
        if not known[~known[:, 0]].any(axis=1).all():
            raise ValueError("a line without numbers may be no row")
        gaps += block.cut(np.flatnonzero(plain & ~like_numbers)).split(JOIN)
    if any(ord(other) in block.text for other in {".", ","} - {mark, block.delimiter}):
        raise ValueError("a mark may set off thousands")
    if block.delimiter != ",":
        block.codes[block.codes == ord(",")] = ord(".")
        block.codes[block.ends[like_numbers.ravel() & np.tile(plain, len(known))]] = ord(",")
    numbers = msgspec.json.decode(b"[" + block.text + b"]", type=list[float])  # ends with the block's 0
    read = np.frombuffer(struct.Struct(f"{len(numbers)}d").pack(*numbers))[:-1]  # thrice as fast as np.array
    if max(read.max(), -read.min()) > MAX_VALUE:
        raise ValueError("a number is too large")
    if known.all():
        return read.reshape(known.shape)
    values = np.full(known.shape, np.nan)
    values[known] = read
    return values


def _by_column(gaps: list[str], values: Array) -> list[list[str]]:
    """From the gaps' text, row by row, and the (columns, rows) in which they are NaN."""
    columns = np.flatnonzero(np.isnan(values).T) % len(values) if gaps else np.arange(0)
    cells = np.array(gaps, object)[np.argsort(columns.astype(np.uint16), kind="stable")]
    ends = np.cumsum(np.bincount(columns, minlength=len(values)))
    return [part.tolist() for part in np.split(cells, ends[:-1])]


def _unquoted(text: str) -> str:
    if '"' not in text:
        return text
    cells = text.split(JOIN)
    rows = list(csv.reader(cells, delimiter="\x1f", skipinitialspace=True, strict=True))
    if len(rows) != len(cells):
        raise ValueError("a quotation spans lines")
    return JOIN.join(map("".join, rows))
