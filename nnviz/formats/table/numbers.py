"""Which cells are numbers, and which numbers.

A cell's shape is its text with every digit turned into 9. A long column of numbers has few shapes, so each
is examined once, and yields a function that reads all the cells of that shape.
"""

import math
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from nnviz.formats.table.limits import MAX_VALUE
from nnviz.model.arrays import Array

JOIN = "\0"  # between the cells of a column, while it is held as one string
_ERRORS = "#n/a #n/d #div/0! #value! #valor! #ref! #num! #núm! #name? #nome? #null! #nulo!"
NO_LABEL = frozenset(["", *f"? - -- --- – — . na n/a n.a. n/d nan <na> null \\n {_ERRORS}".split()])
NO_NUMBER = NO_LABEL | {"none", "missing", "nd", "n.d.", "s/d", "-nan", "..", "...", "…"}

_NINES = bytes.maketrans(b"012345678", b"999999999")
_CURRENCY = r"(?:R|US)?\$|[€£¥]"
_NUMBER = re.compile(
    rf"""\s*(?P<bracket>\()?(?P<sign>[-+−–])?\s*(?:(?P<currency>{_CURRENCY})\s*(?P<late_sign>[-−–])?\s*)?
    (?P<whole>9{{1,3}}(?P<group>[.,'’ \xa0\u202f\u2009])999(?:(?P=group)999)*|9+|(?=[.,]9))
    (?P<fraction>(?!(?P=group))[.,]9*)?(?P<power>[eE][-+−]?9+)?
    (?:\s*(?P<unit>{_CURRENCY}|%|[°º][CF]?|[kcm]?[mg]|(?<=\s)[^\W\d_][^\s\d]{{0,7}}))?(?(bracket)\))\s*""",
    re.VERBOSE,
)
_NOT_A_GROUP = re.compile(r"0(?<![\d.,]0)\d{0,2}([.,])\d{3}(?![\d.,])")  # no count of thousands starts with 0
_OTHER = {".": ",", ",": "."}


class Cells(NamedTuple):
    """A column's text, with what its shapes say about the decimal mark."""

    text: str
    shapes: dict[str, re.Match[str]]  # those of numbers, with their parts
    pure: bool  # every cell looks like a number
    marks: set[str]  # decimal marks that some cell proves
    doubts: set[str]  # marks in cells like 1.234, which can be read in two ways
    grouped: bool  # some cell surely sets its thousands apart


def split(text: str) -> Iterator[str]:
    """A column's cells, made a few thousand at a time so that they stay in the processor's cache."""
    cuts = [-1]
    while (cut := text.find(JOIN, cuts[-1] + 20_000)) >= 0:
        cuts.append(cut)
    return chain.from_iterable(text[a + 1 : b].split(JOIN) for a, b in pairwise([*cuts, len(text)]))


def shape(text: str) -> str:
    return text.encode(errors="replace").translate(_NINES).decode()  # far faster than str.translate


def match(form: str) -> re.Match[str] | None:
    """The parts of a shape, if it is a number's."""
    return _NUMBER.fullmatch(form) if "9" in form and len(form) < 80 else None


def is_number(cell: str) -> bool:
    return match(shape(cell)) is not None


def survey(text: str) -> Cells:
    marks, doubts, grouped = set(), set(), False
    forms = set(split(shape(text)))
    shapes = {form: parts for form in forms if (parts := match(form))}
    for parts in shapes.values():
        if is_doubtful(parts):
            doubts.add(parts["group"])
        elif parts["group"] in _OTHER and not _is_scientific(parts):
            marks.add(_OTHER[parts["group"]])
            grouped = True
        elif parts["fraction"] or _is_scientific(parts):
            marks.add((parts["fraction"] or parts["group"])[0])
    if doubts - marks:
        marks.update(_NOT_A_GROUP.findall(text))
    return Cells(text, shapes, len(shapes) == len(forms), marks, doubts, grouped)


def read_numbers(cells: Cells, table_mark: str) -> tuple[Array, int]:
    """Each cell's number or else NaN, and how many cells look like numbers, readable or not.

    `table_mark` is the decimal mark to assume if the column proves none, or "".
    """
    rows = cells.text.count(JOIN) + 1
    if not cells.shapes:
        return np.full(rows, np.nan), 0
    readers = {form: _reader(parts, cells, table_mark) for form, parts in cells.shapes.items()}
    texts = split(cells.text.replace(",", ".").replace("−", "-"))
    numbers, read = rows, map(float, texts)
    if not cells.pure or set(readers.values()) != {float}:
        forms = shape(cells.text)
        counts = Counter(split(forms))
        numbers = sum(counts[form] for form in readers)
        readers = dict.fromkeys(counts, _nothing) | {
            form: readers[form] for form in _in_one_unit(cells, counts)
        }
        read = map(operator.call, map(readers.__getitem__, split(forms)), texts)
    values = np.fromiter(read, float, rows)
    values[np.abs(values) > MAX_VALUE] = np.nan
    return values, numbers


def are_numbered_labels(cells: Cells) -> bool:
    """Whether cells like `1. Basic` and `2. Middle` are labels: a true unit goes with several numbers."""
    units = {parts["unit"] for parts in cells.shapes.values()}
    if not units or not all(unit and unit.isalpha() for unit in units):
        return False
    numbered = {cell.strip() for cell in set(split(cells.text)) if is_number(cell)}
    return len(numbered) == len(units) and (len(units) > 1 or not cells.pure)


def _in_one_unit(cells: Cells, counts: Counter[str]) -> list[str]:
    """The shapes with the column's usual unit. Only a currency sign may be left out."""
    units = {form: _unit(cells.shapes[form]) for form in counts if form in cells.shapes}
    uses: Counter[str] = Counter()
    for form, unit in units.items():
        uses[unit] += counts[form]
    allowed = {max(uses, key=uses.__getitem__)}
    money = {unit for unit in uses if re.fullmatch(_CURRENCY, unit)}
    if len(money) == 1 and allowed <= {"", *money}:
        allowed = {"", *money}
    return [form for form, unit in units.items() if unit in allowed]


def _reader(parts: re.Match[str], cells: Cells, table_mark: str) -> Callable[..., float]:
    """What reads the cells of one shape, once their commas have become points."""
    group = parts["group"]
    if _is_scientific(parts):
        group = None
    elif is_doubtful(parts):
        marks = cells.marks or {table_mark}
        # Among decimals, a lone 1,234 may be a slip of the hand: only real grouping vouches for it.
        may_group = cells.grouped or (not cells.marks and len(cells.doubts) == 1)
        if marks == {group}:
            group = None
        elif marks != {_OTHER[group]} or not may_group:
            return _nothing
    if not group and re.fullmatch(r" *[-+−]?[9.,]+([eE][-+−]?9+)? *", parts.string):
        return float
    start, middle = parts.span("whole")
    end = max(middle, parts.end("fraction"), parts.end("power"))
    negative = parts["bracket"] or parts["late_sign"] or parts["sign"] not in (None, "+")
    divisor = (-1 if negative else 1) * (100 if parts["unit"] == "%" else 1)
    gap = (group or "").replace(",", ".")
    return lambda cell: float(cell[start:middle].replace(gap, "") + cell[middle:end]) / divisor


def _has_one_mark(parts: re.Match[str]) -> bool:
    return parts["group"] in _OTHER and parts["whole"].count(parts["group"]) == 1 and not parts["fraction"]


def is_doubtful(parts: re.Match[str]) -> bool:
    return _has_one_mark(parts) and not parts["power"]


def _is_scientific(parts: re.Match[str]) -> bool:
    return _has_one_mark(parts) and bool(parts["power"])


def _unit(parts: re.Match[str]) -> str:
    return (parts["currency"] or "") + (parts["unit"] or "").lower()


def _nothing(*cell: str) -> float:
    return math.nan
