"""Tables in spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE
from nnviz.formats.table.layout import NoTableError, Row, build_table
from nnviz.formats.table.limits import MARGIN, check, check_cells, check_size
from nnviz.formats.table.sheet_xml import Block, formulas_without_values, merged_in_ods
from nnviz.formats.table.table import Table
from nnviz.i18n import N_, _

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MAX_UNPACKED_MEGABYTES = 500
_MAX_SHEET_CELLS = 20_000_000
_ADDRESS = re.compile(rb"""r=(?<=\sr=)["']([A-Za-z]+)(\d+)["'][^>/]{0,99}>""")  # of a cell that is not empty
_MORE_ROWS = re.compile(rb"""rows-repeated=["'](\d+)""")
_MORE_COLUMNS = re.compile(rb"""columns-repeated=["'](\d+)""")


def parse_workbook(data: bytes, name: str) -> Table:
    """The first visible sheet that holds a table."""
    covers = []
    for rows, blank in sheets(data, name):
        try:
            table = build_table(name, rows, None)
        except NoTableError:
            _require_values(name, blank)
            continue
        _require_values(name, [row for row in blank if table.lines[0] <= row <= table.lines[-1]])
        if table.rows > 3:
            return table
        covers.append(table)  # perhaps only a date and a version number
    if not covers:
        raise NoTableError(name=name)
    return covers[0]


def sheets(data: bytes, name: str) -> Iterator[tuple[Iterator[Row], list[int]]]:
    """Each visible sheet's rows, and the numbers of those with a formula that lacks its value."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with _damage(name):
        if data.startswith(SIGNATURES[0]):
            _check_archive(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for place, about in enumerate(book.sheets_metadata):
        if about.visible == SheetVisibleEnum.Visible:
            with _damage(name):
                sheet, blocks = _sheet(book, data, place)
                blank = formulas_without_values(data, place) if data.startswith(SIGNATURES[0]) else []
            yield _rows(sheet, blocks), blank


def _sheet(book: "CalamineWorkbook", data: bytes, place: int) -> tuple["CalamineSheet", list[Block]]:
    """With its merged cells."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_index(place, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_index(place, load_merged_cells=False), merged_in_ods(data, place)
    return sheet, sheet.merged_cell_ranges or []


@contextmanager
def _damage(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust library is no Exception
        message = _("{name} cannot be read as a spreadsheet. It may be damaged or protected by a password.")
        raise InputError(message.format(name=name)) from error


def _check_archive(data: bytes, name: str) -> None:
    """The library fills the whole rectangle around a sheet's cells, and aborts if memory runs out."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist()) // MEGABYTE
        check(name, size, _MAX_UNPACKED_MEGABYTES, N_("{name} unpacks to more than the limit of {limit} MB."))
        for part in archive.infolist():
            sizes = _ods_sizes if part.filename == "content.xml" else _xlsx_sizes
            with archive.open(part) as stream:
                for height, width, filled in sizes(stream):
                    check_size(name, rows=filled - 2 * MARGIN)
                    check_cells(name, height * width, _MAX_SHEET_CELLS)


def _xlsx_sizes(stream: IO[bytes]) -> Iterator[tuple[int, int, int]]:
    """A sheet's height, its width and how many of its rows are in use, again and again as it is read."""
    letters: set[bytes] = set()
    rows: set[bytes] = set()
    height, rest = 0, b""
    while block := stream.read(MEGABYTE):
        if found := _ADDRESS.findall(rest + block):
            columns, numbers = map(set, zip(*found, strict=True))
            letters |= columns
            rows |= numbers
            height = max(height, *map(int, numbers))
            yield height, max(map(_column_number, letters)), len(rows)
        rest = block[-200:]  # an address may straddle two blocks


def _ods_sizes(stream: IO[bytes]) -> Iterator[tuple[int, int, int]]:
    """The same for each sheet of an ods file, where one row or cell can stand for many."""
    for sheet in stream.read().split(b"<table:table "):
        height = width = filled = 0
        for row in sheet.split(b"<table:table-row")[1:]:
            copies = int(repeated[1]) if (repeated := _MORE_ROWS.search(row)) else 1
            height += copies
            if (last := row.rfind(b"value-type")) >= 0:
                used = row[: row.find(b">", last)]
                cells = used.count(b"<table:") + sum(int(count) - 1 for count in _MORE_COLUMNS.findall(used))
                width, filled = max(width, cells), filled + copies
                yield height, width, filled


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter % 32) for place, letter in enumerate(reversed(letters[:8])))


def _require_values(name: str, rows: list[int]) -> None:
    if rows:
        message = _(
            "Row {row} of {name} has a formula that was saved without its value."
            " Open the file in a spreadsheet program, and save it again."
        )
        raise InputError(message.format(row=rows[0], name=name))


def _rows(sheet: "CalamineSheet", blocks: list[Block]) -> Iterator[Row]:
    """A merged cell's value stands in each of its cells, unless it is alone in its row, as a title is."""
    if sheet.start is None:
        return
    waiting = sorted(blocks, reverse=True)
    merged: list[tuple[int, int, int, Any]] = []  # the last row, the first and last columns, and the value
    for row, cells in enumerate(sheet.iter_rows()):
        while waiting and waiting[-1][0][0] <= row:
            (_top, left), (bottom, right) = waiting.pop()
            left, right = left - sheet.start[1], right - sheet.start[1]
            if 0 <= left < len(cells):
                merged.append((bottom, left, min(right, len(cells) - 1), cells[left]))
        merged = [block for block in merged if block[0] >= row]
        for _bottom, left, _right, value in merged:
            cells[left] = value
        filled = len(cells) - cells.count("")
        for _bottom, left, right, value in merged if filled > 1 else ():
            cells[left : right + 1] = [value] * (right + 1 - left)
        if filled:
            yield row + 1, list(map(_text, cells))


def _text(cell: object) -> str:
    if type(cell) is not float:
        return str(cell).replace("\0", "")
    text = repr(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." else text  # 1.2340 cannot be taken for a thousand and more
