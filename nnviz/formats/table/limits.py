"""How large a table may be."""

from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _, integer

MAX_MEGABYTES = 250
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 125_000_000  # all that 250 MB of text can hold, unless its rows are cut short
MAX_CLASSES = 50
MAX_INPUTS = 1_000  # of the network, once the categories are one-hot
MAX_VALUE = 1e100  # sums of squares stay finite
MARGIN = 200  # rows above or below the data in which titles and notes are looked for


def check_size(name: str, rows: int = 0, columns: int = 0) -> None:
    check(name, rows, MAX_ROWS, N_("{name} has more than the limit of {limit} rows."))
    check(name, columns, MAX_COLUMNS, N_("{name} has more than the limit of {limit} columns."))
    check_cells(name, rows * columns, MAX_CELLS)


def check_cells(name: str, cells: int, limit: int) -> None:
    check(name, cells, limit, N_("{name} spans more than the limit of {limit} cells, counting empty ones."))


def check(name: str, amount: int, limit: int, message: str) -> None:
    if amount > limit:
        raise InputError(_(message).format(name=name, limit=integer(limit)))
