"""Weka's ARFF: declared columns, and then the rows."""

import re

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.table.columns import make_columns
from nnviz.formats.table.layout import NoTableError, wrong_width
from nnviz.formats.table.limits import check_size
from nnviz.formats.table.numbers import JOIN
from nnviz.formats.table.table import Table

ARFF = re.compile(r"(?>\s|%.*)*+@relation\b", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{?)\s*({_QUOTED}|[^\s,}}]*)", re.IGNORECASE)
_CELL = re.compile(rf"\s*({_QUOTED}|[^,\t]*?)\s*(?:[,\t]|$)")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")


def parse_arff(lines: list[str], name: str) -> Table:
    content = (
        (number, text) for number, line in enumerate(lines, 1) if (text := line.strip())[:1] not in "%"
    )
    header, nominal, zeros = [], [], []
    for _number, line in content:
        if line.lower().startswith("@data"):
            break
        if declared := _ATTRIBUTE.match(line):
            header.append(_unquoted(declared[1]))
            nominal.append(bool(declared[2]))
            zeros.append(_unquoted(declared[3]) if declared[2] else "0")
    numbers: list[int] = []
    rows: list[list[str]] = []
    for number, line in content:
        check_size(name, len(rows) + 1, len(header))
        line = _WEIGHT.sub("", line)
        cells = _sparse(line, zeros) if line.startswith("{") else _cells(line.rstrip(","))
        if len(cells) != len(header):
            raise InputError(wrong_width(name, number, len(cells), len(header)))
        numbers.append(number)
        rows.append(cells)
    if not rows or len(header) < 2:
        raise NoTableError(name=name)
    texts = [JOIN.join(cells) for cells in zip(*rows, strict=True)]
    return Table(name, make_columns(header, texts, ",", nominal), np.array(numbers, np.uint32))


def _cells(line: str) -> list[str]:
    if not re.search("['\"\t]", line):
        return line.split(",") if "," in line else line.split()
    return [_unquoted(cell) for cell in _CELL.findall(line)[:-1]]


def _sparse(line: str, zeros: list[str]) -> list[str]:
    """`{1 5, 3 yes}` gives the cells that are not zero, or not a column's first label."""
    given = {int(k): cell for k, cell in re.findall(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]+)", line)}
    if max(given, default=0) >= len(zeros):
        return []
    return [_unquoted(given[k]) if k in given else zero for k, zero in enumerate(zeros)]


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(_QUOTED, cell) else cell
