"""Reading tables: growth with size, and speed beside the least that any reader in Python must do."""

import csv
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl

from nnviz.formats.table import choose, read_table
from tests.benchmarks.harness import Row, alternate


def records(rows, columns):
    values = np.random.default_rng(0).normal(0, 50, (rows, columns - 1)).round(6)
    yield [*(f"x{index}" for index in range(columns - 1)), "kind"]
    for index, row in enumerate(values):
        yield [*row.tolist(), f"class {index % 3}"]


def write(path, rows, columns):
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(records(rows, columns))
    else:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for record in records(rows, columns):
            sheet.append(record)
        book.save(path)
    return path


def load(path):
    return choose(read_table(path))


def load_plainly(path):
    with path.open(newline="") as file:
        reader = csv.reader(file)
        next(reader)
        return np.array([list(map(float, row[:-1])) for row in reader])


def peak_megabytes(path):
    """Of Python's and NumPy's memory: the spreadsheet library's own is not traced."""
    tracemalloc.start()
    load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for suffix, size in (".csv", 200_000), (".xlsx", 50_000):
            small, large = (
                write(Path(folder, f"{count}{suffix}"), count, 10) for count in (size // 10, size)
            )
            load(small)
            name = f"Growth: {suffix}, {size:,} x 10 against a tenth"
            seconds = alternate(partial(load, large), partial(load, small), rounds=3)
            yield Row(f"{name}, time", "s", *seconds, 12, lower_is_better=True)
            yield Row(f"{name}, memory", "MB", *map(peak_megabytes, (large, small)), 12, lower_is_better=True)
        for columns in 10, 48:
            path = write(Path(folder, "table.csv"), 200_000, columns)
            name = f"200,000 x {columns}, {path.stat().st_size / 1e6:.0f} MB, against bare csv and float"
            seconds = alternate(partial(load, path), partial(load_plainly, path), rounds=3)
            yield Row(name, "s", *seconds, 2, lower_is_better=True)
