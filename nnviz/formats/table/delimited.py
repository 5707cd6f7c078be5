"""Tables written as text: finding the separator, and splitting the lines into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.table.arff import ARFF, parse_arff
from nnviz.formats.table.bulk import read_in_bulk
from nnviz.formats.table.layout import Layout, Row, with_content
from nnviz.formats.table.limits import MARGIN, MAX_ROWS, check_size
from nnviz.formats.table.numbers import is_number
from nnviz.formats.table.table import Table
from nnviz.i18n import _

_SEPARATORS = "\t;|,"
_SAMPLE = 64_000
_MAX_LINES = 1_100_000  # a spreadsheet may export all its million rows, empty ones too
_MAX_SEPARATORS = 20_000  # and all its 16,384 columns
_FOREIGN = re.compile(r"""\s*(%PDF|\{\\rtf|(\[\s*)?\{\s*"|<(\?xml|!doctype|html|table))""", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_CONTENT = re.compile(r"[^\W_]")
_GAP = re.compile(r"\s{2,}|\t")
_NOT_DECIMAL = re.compile(r"(?<!\d),|,(?!\d)|,\d+,")


def parse_text(text: str, name: str) -> Table:
    lines, is_arff = _lines(text, name)
    del text
    if is_arff:
        return parse_arff(lines, name)
    sample, separator = _dialect(lines, name)
    delimiter = separator
    if separator == " ":
        lines = [line.strip().replace("\t", "  ") for line in lines]
        if _has_wide_gaps(sample):
            delimiter, lines = "\t", [_GAP.sub("\t", line) for line in lines]
        lines[:MARGIN] = [re.sub(r"^#\s+", "#", line) for line in lines[:MARGIN]]
    layout = Layout(name, _rows(lines, delimiter, name), separator)
    return _in_bulk(layout, lines, delimiter) or layout.table(*layout.read())


def text_rows(text: str, name: str) -> Iterator[Row]:
    """The cells of a text of words, in which a space separates nothing."""
    lines = _lines(text, name)[0]
    separator = _dialect(lines, name)[1]
    return with_content(_rows(lines, separator.replace(" ", "\t"), name))


def _lines(text: str, name: str) -> tuple[list[str], bool]:
    """And whether they are ARFF's."""
    if _FOREIGN.match(text) or len(_CONTROL.findall(text[:_SAMPLE])) > 1 + min(len(text), _SAMPLE) // 100:
        raise InputError(_("{name} is not a table. Save it as CSV (UTF-8) or xlsx.").format(name=name))
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    for unseen in "\ufeff\u200b\x1a\0":
        if unseen in text:
            text = text.replace(unseen, "")
    if text.startswith("```"):  # copied from Markdown
        text = re.sub(r"(?m)^```.*", "", text)
    lines = text.split("\n", _MAX_LINES)
    if len(lines) > _MAX_LINES:
        check_size(name, rows=_MAX_LINES)
    return lines, bool(ARFF.match(text))


def _dialect(lines: list[str], name: str) -> tuple[list[str], str]:
    """The first lines, and their separator. A line that only declares it is emptied."""
    if len(lines) > MAX_ROWS + 2 * MARGIN:
        check_size(name, rows=_count_rows(lines) - 2 * MARGIN)
    sample = [line[:2000] for line in islice(filter(_CONTENT.search, lines), MARGIN)]
    if declared := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE):
        separator, lines[0] = declared[1], ""
    if not declared or separator == '"':
        separator = _find_separator(sample)
    return sample, separator


def _in_bulk(layout: Layout, lines: list[str], delimiter: str) -> Table | None:
    """The same table, much sooner, if it is long and each line between the header and the footer is a row."""
    top = [cells for _line, cells in layout.first_rows]
    if len(lines) < 4 * MARGIN or {len(cells) for cells in top} != {layout.width}:
        return None
    tail = len(lines) - MARGIN
    try:
        last = list(with_content(_rows(lines[tail:], delimiter, layout.name)))
    except InputError:
        return None
    layout.drop_footer(last)
    if not last:
        return None
    first, stop = layout.first_rows[0][0], tail + last[-1][0] + 1
    if stop - first > MAX_ROWS:
        return None
    check_size(layout.name, stop - first, layout.width)
    texts = read_in_bulk(lines[first - 1 : stop - 1], delimiter, top)
    return layout.table(np.arange(first, stop, dtype=np.uint32), texts) if texts else None


def _count_rows(lines: list[str]) -> int:
    """A quick count, to refuse a long table without splitting it. A quoted cell may span lines."""
    rows = quotes = 0
    for line in filter(None, lines):
        rows += quotes % 2 == 0 and _CONTENT.search(line) is not None
        quotes += line.count('"')
    return rows


def _find_separator(sample: list[str]) -> str:
    """The one that sets numbers apart in the most lines. Titles and notes have no say."""
    bare = [
        re.sub(r'"[^"]*"', lambda cell: "0" if is_number(cell[0][1:-1]) else "a", line) for line in sample
    ]
    telling = {
        mark: [i for i, line in enumerate(bare) if mark in line and any(map(is_number, line.split(mark)))]
        for mark in _SEPARATORS + " "
    }
    most = max(map(len, telling.values()))
    for mark in _SEPARATORS:  # where numbers are rare, one that stands equally often in nearly every line
        counts = Counter(line.count(mark) for line in bare if mark in line)
        if max(counts.values(), default=0) > max(0.7 * len(bare), 2 * most):
            return mark
    likely = [mark for mark in _SEPARATORS if 2 * len(telling[mark]) > most]
    spaced = any(sum(map(is_number, line.split())) > 1 or "  " in line.strip() for line in bare[-3:])
    if "," in likely and (len(likely) > 1 or (spaced and 2 * len(telling[" "]) > most)):
        with_commas = [line for line in bare if "," in line][1:]  # the first may be a title or the header
        if sum(not _NOT_DECIMAL.search(line) for line in with_commas) > 0.8 * len(with_commas):
            likely.remove(",")
    if len(likely) > 1:
        import clevercsv  # slow to import, and most files leave no doubt

        text = "\n".join(sample[: telling[likely[0]][0] + 30])[-_SAMPLE // 4 :]
        dialect = clevercsv.Detector().detect(text, delimiters=likely)
        if dialect and dialect.delimiter in likely:
            return str(dialect.delimiter)
    return likely[0] if likely else " "


def _has_wide_gaps(sample: list[str]) -> bool:
    """Whether columns stand two or more spaces apart, so that names and labels may contain one."""
    rows = [cells for line in sample if len(cells := _GAP.split(line.strip())) > 1]
    crowded = any(sum(map(is_number, cell.split())) > 1 for cells in rows for cell in cells)
    if crowded or 2 * len(rows) <= len(sample) or len(set(map(len, rows[1:]))) > 1:
        return False
    return len(sample[0].split()) != len(rows[-1]) or any(
        " " in cell and cell[0] != '"' for cell in rows[-1] + rows[1 % len(rows)]
    )


def _checked(lines: list[str], delimiter: str, name: str) -> Iterator[str]:
    """Each with its line break. One that is far too wide is refused before it is split."""
    for line in lines:
        if len(line) > _MAX_SEPARATORS and delimiter != " " and line.count(delimiter) > _MAX_SEPARATORS:
            check_size(name, columns=_MAX_SEPARATORS)
        elif len(line) > _MAX_SEPARATORS and delimiter == " ":
            check_size(name, columns=len(line.split(None, _MAX_SEPARATORS)))
        yield line + "\n"
    yield "\n"  # shows up a quote that the last row leaves open


def _rows(lines: list[str], delimiter: str, name: str) -> Iterator[Row]:
    reader = csv.reader(_checked(lines, delimiter, name), delimiter=delimiter, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                _check_quotes(
                    lines[done : reader.line_num] + [""] * (reader.line_num > len(lines)),
                    delimiter,
                    len(cells),
                )
            yield done + 1, cells
            done = reader.line_num
    except csv.Error as error:
        raise InputError(
            _(
                "Row {row} of {name} has a quotation mark that is not closed, or a cell that is too long."
            ).format(row=done + 1, name=name)
        ) from error


def _check_quotes(lines: list[str], delimiter: str, cells: int) -> None:
    """A row may span lines, but a stray quotation mark must not swallow the rows below it."""
    list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    if cells > 2 and all(line.count(delimiter) == cells - 1 for line in lines):
        raise csv.Error
