"""What the spreadsheet library leaves out: formulas saved without a value, and an ods file's merged cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

# A formula that gives an empty text has the type "str" and an empty value.
_XLSX = re.compile(
    rb"""<c\s(?![^>]*t=["']str)[^>]*?r=["'][A-Z]+(\d+)[^>]*>\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:</c>|<v\s*/>|<v></v>)"""
)
_ODS = re.compile(rb"<table:table-cell(?![^>]*value-type)[^>]*table:formula=[^>]*(?:/>|></table:table-cell>)")
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell[^>]*>")
Block = tuple[tuple[int, int], tuple[int, int]]  # the first and the last (row, column), counting from 0


def formulas_without_values(data: bytes, sheet: int) -> list[int]:
    """Their rows, counting from 1, in the sheet at this place of an xlsx or ods file."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            rows = _ods_rows(archive, sheet)
            return [number + 1 for number, row in rows if b"table:formula" in row and _ODS.search(row)]
        content = _xlsx_sheet(archive, sheet)
    return list(map(int, _XLSX.findall(content))) if b"<f" in content else []


def merged_in_ods(data: bytes, sheet: int) -> list[Block]:
    found = []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for number, row in _ods_rows(archive, sheet):
            column = 0
            for cell in _ODS_CELL.findall(row) if b"-spanned" in row else ():
                if b"-spanned" in cell:
                    down, across = _count(b"rows-spanned", cell), _count(b"columns-spanned", cell)
                    found.append(((number, column), (number + down - 1, column + across - 1)))
                column += _count(b"columns-repeated", cell)
    return found


def _xlsx_sheet(archive: zipfile.ZipFile, place: int) -> bytes:
    try:
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{part}"))
            for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        sheet = book.findall(".//{*}sheet")[place]
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        target = next(other.attrib["Target"] for other in links if other.get("Id") == link)
        return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except (LookupError, StopIteration, ElementTree.ParseError):
        return b""  # laid out in some other way, such as the binary xlsb


def _ods_rows(archive: zipfile.ZipFile, place: int) -> Iterator[tuple[int, bytes]]:
    number = 0
    for sheet in archive.read("content.xml").split(b"<table:table ")[place + 1 : place + 2]:
        for row in sheet.split(b"<table:table-row")[1:]:
            if row[:1] in b" >":  # and not a group of rows
                yield number, row
                number += _count(b"rows-repeated", row)


def _count(attribute: bytes, element: bytes) -> int:
    found = re.search(attribute + rb"""=["'](\d+)""", element)
    return int(found[1]) if found else 1
