"""Symbol counts for a Huffman tree: counted in a text, or read from a table of two columns.

Tables of two columns are split here and not by `table`, since a symbol may be the separator itself. In any
table "na", "." and "?" are symbols, and not marks of a missing value.
"""

import math
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

from nnviz.formats.errors import InputError
from nnviz.formats.table import Table, parse_table, read_table, with_missing
from nnviz.formats.table.limits import MARGIN, MAX_ROWS, check_size
from nnviz.formats.table.numbers import JOIN, NO_NUMBER, is_number, read_numbers, survey
from nnviz.formats.table.table import brief
from nnviz.formats.words.text import corpus_of, fold, pieces, read_text, sentences
from nnviz.i18n import _

Unit = Literal["word", "character"]
Counts = dict[str, float]  # whole counts are ints

_WORKBOOKS = (".xlsx", ".xls", ".ods")
_LONGEST_ROW = 300
_SYMBOL = r"""(?P<symbol>"(?:[^"]|"")+"|'.+'|.+?)"""
_MARKS = "\t;|,:="
_COUNT = r"""(?P<quote>"?)(?P<count>[-+−]?\.?\d[\d.,\xa0\u202f ]*?(?:[eE][-+]?\d+)?%?)(?P=quote)"""
_EMPTY_ROW = re.compile(r'(?>[\s;|,]|"")*+|[-=|:+ ]{3,}|#\D*|"?sep=."?')


class _Row(NamedTuple):
    symbol: str
    number: str
    mark: str  # what separates them, or "" for spaces


def symbols(text: str, unit: Unit) -> list[str]:
    """A message, split as `count_text` splits it. Spaces and line ends in a row are one space."""
    if unit == "word":
        return [word for words in sentences(text) for word in words]
    return list(" ".join(fold(text).split()))


def count_text(text: str, unit: Unit) -> Counts:
    """By falling count, ties by first appearance. Characters include the space and punctuation."""
    if unit == "word":
        corpus = corpus_of(text)
        return dict(zip(corpus.words, corpus.counts.tolist(), strict=True))
    counts: Counter[str] = Counter()
    gap = ""
    for piece in map(fold, pieces(text)):
        counts.update(gap + " ".join(piece.split()))
        gap = " " if piece[-1:].isspace() else ""
    if not counts:
        raise InputError(_("The text is empty."))
    return dict(counts.most_common())


def read_table_or_text(path: Path) -> Counts | str:
    """The counts that a table gives, or else the text in the file."""
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        return _from_columns(read_table(path))
    text = read_text(path)
    return parse_counts(text, path.name) if suffix in (".csv", ".tsv") or is_table(text) else text


def is_table(text: str) -> bool:
    """Whether most of the first lines are a symbol and its count."""
    top = [line for _number, line in _lines(text[:20_000])]
    return 2 * sum(map(bool, _split(top))) > len(top)


def parse_counts(text: str, name: str) -> Counts:
    """A typed, pasted or saved table, in its own order and letter case. `name` stands for it in messages."""
    if text.count("\n") + text.count("\r") > 20 * MAX_ROWS:  # far more than empty rows can explain
        check_size(name, rows=MAX_ROWS + 1)
    lines = _lines(text)
    check_size(name, rows=len(lines) - MARGIN)
    rows = _split([line for _number, line in lines])
    marks = Counter(row.mark for row in rows if row)
    if len(lines) > 2 and 4 * marks.total() <= len(lines):  # perhaps there are more columns
        return _from_columns(parse_table(text, name))
    if not marks:
        raise _no_counts(name)

    mark = marks.most_common(1)[0][0]
    start = next(index for index, row in enumerate(rows) if row and row.mark == mark)
    while start and rows[start - 1] and lines[start - 1][0] + 1 == lines[start][0]:
        start -= 1  # typed rows need not all have the same separator
    header = lines[start - 1][1] if start else ""
    if start and _is_slip([line for _number, line in lines[:start]], mark):
        raise _bad_row(name, *lines[start - 1])
    found = []
    for (number, line), row in zip(lines[start:], rows[start:], strict=True):
        if row:
            found.append((number, row))
        elif line != header:
            raise _bad_row(name, number, line)
    values = read_numbers(survey(JOIN.join(row.number for _number, row in found)), "")[0].tolist()
    return _added_up(name, found, values)


def _lines(text: str) -> list[tuple[int, str]]:
    lines = unicodedata.normalize("NFC", text).replace("\ufeff", "").splitlines()
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if not _EMPTY_ROW.fullmatch(line)]


def _split(lines: list[str]) -> list[_Row | None]:
    """Each line as a row. The first lines show the usual separator, and which column comes first."""

    def marks(count_first: bool) -> Counter[str]:
        rows = (_row(_pattern(_MARKS, count_first, True), line) for line in lines[:MARGIN])
        return Counter(row.mark for row in rows if row)

    count_first = marks(True).total() > marks(False).total()  # as from `uniq -c`
    mark = max(marks(count_first).items(), key=lambda item: item[1], default=("", 0))[0]
    usual, other = _pattern(mark or _MARKS, count_first, not mark), _pattern(_MARKS, count_first, True)
    return [_row(usual, line) or _row(other, line) for line in lines]


def _pattern(marks: str, count_first: bool, or_spaces: bool) -> re.Pattern[str]:
    separator = rf"(?: *+(?P<mark>[{marks}])\s*+{'| ++' if or_spaces else ''})"
    if count_first:
        return re.compile(_COUNT + separator + _SYMBOL)
    return re.compile(rf"{_SYMBOL}{separator}{_COUNT}(?<![, ])[\s;|,]*+")


def _row(pattern: re.Pattern[str], line: str) -> _Row | None:
    """None unless the line is one symbol and one count, beyond doubt."""
    if len(line) > _LONGEST_ROW or not (match := pattern.fullmatch(line)):
        return None
    symbol, count, mark = match["symbol"], match["count"], match["mark"] or ""
    if not match["quote"] and (mark or " ") in count:
        return None
    if len(symbol) > 2 and symbol[0] == symbol[-1] and symbol[0] in "\"'":
        is_two_cells = f"{symbol[0]}{mark}{symbol[0]}" in symbol[1:-1].replace('""', "") and bool(mark)
        return None if is_two_cells else _Row(symbol[1:-1].replace('""', '"'), count, mark)
    has_more_cells = any(other in symbol for other in mark or "\t;,") or symbol.count('"') % 2
    has_more_counts = not mark and " " in symbol and is_number(symbol.split()[-1])
    return None if len(symbol) > 1 and (has_more_cells or has_more_counts) else _Row(symbol, count, mark)


def _is_slip(lines: list[str], mark: str) -> bool:
    """Whether the last of the `lines` above the counts is no header, but a row with a faulty count."""
    *above, cells = ([cell.strip() for cell in line.split(mark or None)] for line in lines[-2:])
    if len(cells) != 2:
        return False
    is_under_header = bool(mark and above) and len(above[0]) == 2 and all(above[0])
    return is_under_header or bool(re.match(r"[-+]?\d", cells[1])) or cells[1].lower() in {*NO_NUMBER, "inf"}


def _from_columns(table: Table) -> Counts:
    """The first column of words, with the only one of numbers."""
    table = with_missing(table, (), [mark for column in table.columns for mark in column.marks])
    words = [column for column in table.columns if not column.numeric and column.codes.any()]
    numbers = [column for column in table.columns if column.numeric]
    if len(table.columns) > 2:
        numbers = [column for column in numbers if column.kind not in ("identifier", "empty")]
    if not numbers or len(words[:1] + numbers) != 2:
        raise _no_counts(table.name)
    names, counts = words[:1] + numbers
    rows = [(int(line), _Row(names.cell(row), counts.cell(row), "")) for row, line in enumerate(table.lines)]
    return _added_up(table.name, rows, counts.values.tolist())


def _added_up(name: str, rows: list[tuple[int, _Row]], values: list[float]) -> Counts:
    if len(rows) > 2 and fold(rows[-1][1].symbol) == "total" and math.isclose(values[-1], sum(values[:-1])):
        rows, values = rows[:-1], values[:-1]
    counts: Counts = {}
    for (number, row), value in zip(rows, values, strict=True):
        if not row.symbol:
            message = _("{name}, line {line}: a count has no symbol.")
            raise InputError(message.format(name=name, line=number))
        if not value > 0:
            message = (
                _("{name}, line {line}: the count of “{symbol}” is {count}. Counts must be above zero.")
                if value <= 0
                else _("{name}, line {line}: cannot read “{count}” as a count. Write it like 1500 or 1.5.")
            )
            raise InputError(
                message.format(name=name, line=number, symbol=brief(row.symbol), count=brief(row.number))
            )
        total = counts.get(row.symbol, 0) + value
        counts[row.symbol] = int(total) if total.is_integer() and total < 2**53 else total
    return counts


def _bad_row(name: str, number: int, line: str) -> InputError:
    message = _("{name}, line {line}: “{text}” should be one symbol and its count.")
    return InputError(message.format(name=name, line=number, text=brief(line)))


def _no_counts(name: str) -> InputError:
    return InputError(_("{name} should have two columns: symbols and their counts.").format(name=name))
