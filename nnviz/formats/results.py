"""Tables of results as CSV, the same in every language."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

_ROWS_AT_ONCE = 500
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")
# Where the list separator is a semicolon, a spreadsheet ignores our quotes and starts a cell after each one.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[-=+@])""")
_BESIDE_COMMA = re.compile(r""",(?=[ "]*[-=+@])""")  # likewise, for a file with semicolons
_GUARDED = re.compile(r"""(^|[;\t\r\n])'(?=[ "]*[-=+@])""")


def to_csv(rows: Iterable[Sequence[str | float | int]], semicolons: bool = False) -> bytes:
    """Numbers at full precision, in UTF-8 with the byte-order mark by which Excel recognises it."""
    text = io.StringIO()
    cells = (map(_cell, row) for row in rows)
    if semicolons:
        csv.writer(text, delimiter=";").writerows(
            [_BESIDE_COMMA.sub(",'", one) for one in row] for row in cells
        )
    else:
        csv.writer(text).writerows(cells)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def csv_pieces(rows: Iterable[Sequence[str | float | int]]) -> Iterator[bytes]:
    """The same file, in pieces that take a few milliseconds each."""
    rest = iter(rows)
    yield to_csv(islice(rest, _ROWS_AT_ONCE))
    while some := list(islice(rest, _ROWS_AT_ONCE)):
        yield to_csv(some).removeprefix(codecs.BOM_UTF8)


def _cell(value: str | float | int) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, str) and not _NUMBER.fullmatch(value):
        return _FORMULA.sub(r"\1'", value)
    return str(value)


def as_typed(cell: str) -> str:
    """The text of a cell that `to_csv` wrote."""
    return _GUARDED.sub(r"\1", cell)
