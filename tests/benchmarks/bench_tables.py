"""Reading tables: growth with size, and speed beside pandas."""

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


def pixels(path):
    """Like MNIST: a label, and 784 whole numbers of which most are 0."""
    random = np.random.default_rng(0)
    values = random.integers(256, size=(10_000, 785)) * (random.random((10_000, 785)) < 0.2)
    values[:, 0] = random.integers(10, size=10_000)
    names = ",".join(["label", *(f"pixel{k}" for k in range(784))])
    np.savetxt(path, values, "%d", ",", header=names, comments="")
    return path


def decimals(path):
    values = np.random.default_rng(0).normal(0, 50, (200_000, 10))
    np.savetxt(path, values, "%.6f", ",", header=",".join("abcdefghij"), comments="")
    return path


def with_gaps(path):
    """One number in twenty is missing, and a column of words stands between the others."""
    header, *body = records(200_000, 10)
    for row, column in np.argwhere(np.random.default_rng(1).random((len(body), 9)) < 0.05):
        body[row][column] = "NA" if column % 2 else ""
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(row[5:] + row[:5] for row in (header, *body))
    return path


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
        import pandas

        tables = {
            "10,000 x 785 numbers": pixels,
            "200,000 x 10 numbers": decimals,
            "200,000 x 9 numbers and a word": partial(write, rows=200_000, columns=10),
            "the same, with gaps": with_gaps,
        }
        for name, make in tables.items():
            path = make(Path(folder, "table.csv"))
            seconds = alternate(partial(load, path), partial(pandas.read_csv, path))
            yield Row(f"Tables: {name}, against pandas", "s", *seconds, 3, lower_is_better=True)
