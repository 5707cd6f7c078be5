"""Tables in spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE
from nnviz.formats.table.layout import NoTableError, Row, build_table
from nnviz.formats.table.limits import MARGIN, check, check_cells
from nnviz.formats.table.table import Table
from nnviz.i18n import N_, _

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MAX_UNPACKED_MEGABYTES = 500
_MAX_SHEET_CELLS = 20_000_000
_ADDRESS = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>/]*>""")  # of a cell that is not empty


def parse_workbook(data: bytes, name: str) -> Table:
    """The first visible sheet that holds a table."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with _damage(name):
        if data.startswith(SIGNATURES[0]):
            _check_archive(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    covers = []
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            with _damage(name):
                sheet = book.get_sheet_by_name(about.name)
            with suppress(NoTableError):
                table = build_table(name, _rows(sheet), None)
                if table.rows > 3:
                    return table
                covers.append(table)  # perhaps only a date and a version number
    if not covers:
        raise NoTableError(name=name)
    return covers[0]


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
            letters, height, rest = {b"A"}, 0, b""
            with archive.open(part) as stream:
                while block := stream.read(MEGABYTE):
                    if found := _ADDRESS.findall(rest + block):
                        columns, rows = zip(*found, strict=True)
                        letters.update(columns)
                        height = max(height, *map(int, set(rows)))
                        check_cells(name, height * max(map(_column_number, letters)), _MAX_SHEET_CELLS)
                    rest = block[-MARGIN:]


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter % 32) for place, letter in enumerate(reversed(letters[:8])))


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.start is not None:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if cells.count("") < len(cells):
                yield number, list(map(_text, cells))


def _text(cell: object) -> str:
    if type(cell) is not float:
        return str(cell).replace("\0", "�")
    text = repr(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." else text  # 1.2340 cannot be taken for a thousand and more
