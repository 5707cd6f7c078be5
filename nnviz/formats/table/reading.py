"""The two ways in: a file, and pasted text."""

from pathlib import Path

from nnviz.formats.archives import unpack
from nnviz.formats.files import MEGABYTE, decode, read_bytes
from nnviz.formats.table.delimited import parse_text
from nnviz.formats.table.limits import MAX_MEGABYTES, check
from nnviz.formats.table.table import Table
from nnviz.formats.table.workbook import SIGNATURES, parse_workbook
from nnviz.i18n import N_

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".data", ".dat", ".arff", ".zip", ".gz")


def read_table(path: Path) -> Table:
    """The table in a file. Its content decides how it is read, since many an .xls is really text."""
    most = MAX_MEGABYTES * MEGABYTE
    data = unpack(read_bytes(path, MAX_MEGABYTES), path.name, most + 1)
    if len(data) > most:
        message = N_("{name} unpacks to more than the limit of {limit} MB.")
        check(path.name, MAX_MEGABYTES + 1, MAX_MEGABYTES, message)
    if data.startswith(SIGNATURES):
        return parse_workbook(data, path.name)
    text = decode(data) if data else ""
    del data
    return parse_text(text, path.name)


def parse_table(text: str, name: str) -> Table:
    """The table in pasted text. `name` stands for it in messages."""
    check(
        name, -(-len(text) // MEGABYTE), MAX_MEGABYTES, N_("{name} is larger than the limit of {limit} MB.")
    )
    return parse_text(text.encode(errors="replace").decode(), name)
