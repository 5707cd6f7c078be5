"""A long table's plain numbers, read without making a string of each cell.

Plain numbers with commas between them are JSON, which msgspec reads five times as fast as `np.loadtxt`.
"""

import csv
import re
import struct
from collections.abc import Sequence
from itertools import repeat

import msgspec
import numpy as np

from nnviz.formats.table.columns import Numbers, table_mark
from nnviz.formats.table.limits import MAX_VALUE
from nnviz.formats.table.numbers import JOIN, survey
from nnviz.model.arrays import Array

_PLAIN = re.compile(r" *-?9+([.,]9+)?([eE][-+]?9+)? *")
_END = "1e101"
_SAMPLE = 20  # rows that show which columns to try
_BLOCK = 30_000  # cells that are Python floats at one time, within the processor's cache


def read_in_bulk(lines: list[str], delimiter: str, top: Sequence[list[str]]) -> list[str | Numbers] | None:
    """Each column's numbers, or else its text. `top` has the first rows' cells.

    None, unless each line is a run of plain numbers, perhaps with other cells before and after it.
    """
    surveys = [survey(JOIN.join(cells)) for cells in zip(*top[:_SAMPLE], strict=True)]
    plain = [k for k, cells in enumerate(surveys) if cells.pure and all(map(_PLAIN.fullmatch, cells.shapes))]
    if not plain or plain[-1] + 1 - plain[0] != len(plain):
        return None
    before, after = plain[0], len(surveys) - 1 - plain[-1]
    mark = table_mark(surveys, delimiter)
    if delimiter == "," and not any("," in cells.marks for cells in surveys):
        mark = "."
    values = np.empty((len(plain), len(lines)))
    pieces: list[list[str]] = [[] for _column in range(before + after)]
    step = _BLOCK // len(surveys)
    try:
        for start in range(0, len(lines), step):
            block, texts = _without_edges(lines[start : start + step], delimiter, before, after)
            values[:, start : start + step] = _numbers(block, len(plain), delimiter, mark).T
            for piece, cells in zip(pieces, texts, strict=True):
                piece.append(_joined(cells))
    except (ValueError, csv.Error):
        return None
    edges = [JOIN.join(piece) for piece in pieces]
    return [*edges[:before], *map(Numbers, values, surveys[before:]), *edges[before:]]


def _without_edges(
    lines: Sequence[str], delimiter: str, before: int, after: int
) -> tuple[Sequence[str], list[Sequence[str]]]:
    """The lines' middle, and the cells of the columns before and after it."""
    edges: list[Sequence[str]] = []
    for _column in range(before):
        cuts = list(map(str.index, lines, repeat(delimiter)))
        edges.append([line[:cut] for line, cut in zip(lines, cuts, strict=True)])
        lines = [line[cut + 1 :] for line, cut in zip(lines, cuts, strict=True)]
    for _column in range(after):
        cuts = list(map(str.rindex, lines, repeat(delimiter)))
        edges.insert(before, [line[cut + 1 :] for line, cut in zip(lines, cuts, strict=True)])
        lines = [line[:cut] for line, cut in zip(lines, cuts, strict=True)]
    return lines, edges


def _numbers(lines: Sequence[str], columns: int, delimiter: str, mark: str) -> Array:
    """(lines, columns). Each line ends with a number too large for a table, to show if cells have moved."""
    end = f"{delimiter}{_END}"
    text = (end + delimiter).join(lines) + end
    if any(other in text for other in {".", ","} - {mark, delimiter}):
        raise ValueError("a mark may set off thousands")
    if delimiter != ",":
        text = text.replace(",", ".").replace(delimiter, ",")
    numbers = msgspec.json.decode(f"[{text}]", type=list[float])
    packed = struct.Struct(f"{len(numbers)}d").pack(*numbers)  # thrice as fast as np.array
    values = np.frombuffer(packed).reshape(len(lines), columns + 1)[:, :-1]
    if np.abs(values).max() > MAX_VALUE:
        raise ValueError("a number is too large, or a line has too few")
    return values


def _joined(cells: Sequence[str]) -> str:
    text = JOIN.join(cells)
    if '"' not in text:
        return text
    rows = list(csv.reader(cells, delimiter="\x1f", skipinitialspace=True, strict=True))
    if len(rows) != len(cells):
        raise ValueError("a quotation spans lines")
    return JOIN.join(map("".join, rows))
