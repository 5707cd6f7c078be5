"""The user's table: reading it from a file or from pasted text, and choosing samples from it."""

from nnviz.formats.table.choice import Missing, Task, choose, default_choice
from nnviz.formats.table.limits import MAX_CLASSES
from nnviz.formats.table.missing import with_missing
from nnviz.formats.table.reading import TABLE_SUFFIXES, parse_table, read_table
from nnviz.formats.table.samples import Samples
from nnviz.formats.table.table import Column, Table, brief

__all__ = [
    "MAX_CLASSES",
    "TABLE_SUFFIXES",
    "Column",
    "Missing",
    "Samples",
    "Table",
    "Task",
    "brief",
    "choose",
    "default_choice",
    "parse_table",
    "read_table",
    "with_missing",
]
