"""Word vectors kept as tables: our own CSV, and Embedding Projector's pair of files."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.files import decode, read_bytes
from nnviz.formats.kinds import require_plain_text
from nnviz.formats.results import as_typed, to_csv
from nnviz.formats.table.subtotals import sums_up
from nnviz.formats.table.table import brief
from nnviz.i18n import _, integer
from nnviz.model.arrays import Array

Row = tuple[str, Array]  # a word and its vector

_WORD_COLUMNS = ("word", "words", "token", "palavra", "palavras")
_HEADER = re.compile(
    rf'(?i) *"?(?:{"|".join(_WORD_COLUMNS)})"? *([,;\t|]) *"?([a-z_]*)[01]"? *\1 *"?\2[12]\b'.encode()
)
_NUMBERED = re.compile(r"(?i)[a-z_]*\d+\s*")
_VECTORS_NAME = re.compile(r"(?i)vec(?:tor)?s?|tensors?|embeddings?")
_WORDS_NAMES = ("meta", "metadata", "labels")
_WORDS_MEGABYTES = 100


def vector_csv(words: Sequence[str], vectors: Array) -> Iterator[bytes]:
    """A spreadsheet with a row for each word, line by line."""
    yield to_csv([["word", *(f"v{index + 1}" for index in range(vectors.shape[1]))]])
    for word, row in zip(words, vectors, strict=True):
        yield to_csv([[word, *row]]).removeprefix(codecs.BOM_UTF8)


def csv_header(lines: Sequence[bytes]) -> tuple[int, str] | None:
    """Which of the lines is a header such as `word,v1,v2`, and its separator."""
    matches = enumerate(map(_HEADER.match, lines))
    return next(((index, match[1].decode()) for index, match in matches if match), None)


def csv_rows(lines: Iterable[bytes], header: int, separator: str, name: str) -> Iterator[Row]:
    texts = (line.decode() if line.isascii() else decode(line) for line in islice(lines, header, None))
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    try:
        titles = _filled(next(reader))[1:]
        dimensions = sum(1 for _title in takewhile(_NUMBERED.fullmatch, titles))
        total, count = np.zeros(dimensions), 0
        for word, *cells in filter(None, map(_filled, reader)):
            if len(cells) <= len(titles):
                del cells[dimensions:]  # further columns, such as one of notes
            vector = _vector(cells, dimensions, header + reader.line_num, name)
            with np.errstate(all="ignore"):  # numbers that are too large get their message later
                if sums_up(word, vector, total, count):  # "total" is a word too, so the label is not enough
                    continue
                total, count = total + vector, count + 1
            yield as_typed(word.strip()) or " ", vector
    except csv.Error as error:
        raise InputError(_("{name} has a quotation mark that is never closed.").format(name=name)) from error


def words_beside(path: Path) -> Path | None:
    """The file of words whose name goes with this one: meta.tsv for vecs.tsv, in the same folder."""
    names = (_VECTORS_NAME.sub(name, path.stem) + ".tsv" for name in _WORDS_NAMES)
    found = map(path.with_name, names) if _VECTORS_NAME.search(path.stem) else ()
    return next((other for other in found if other.is_file()), None)


def number_cells(line: bytes) -> list[str]:
    """The cells of a row of numbers, with tabs or, from a spreadsheet, with commas or semicolons."""
    text = (
        line.decode(errors="replace").replace('"', "").replace("−", "-").replace(";", " ").replace(", ", " ")
    )
    return text.split() if len(text.split()) > 1 else text.replace(",", " ").split()


def projector_rows(lines: Iterable[bytes], rows: int, name: str, words_file: Path) -> Iterator[Row]:
    """From the `lines` of a file of numbers, of which `rows` are not empty."""
    words, dimensions = iter(_words(words_file, name, rows)), 0
    for number, line in enumerate(lines, 1):
        if cells := number_cells(line):
            dimensions = dimensions or len(cells)
            yield next(words), _vector(cells, dimensions, number, name)


def tensor_rows(path: Path, words_file: Path, megabytes: int) -> Iterator[Row]:
    """From the Projector's `.bytes`: 32-bit floats and nothing else, so the words tell the dimensions."""
    data, words = read_bytes(path, megabytes), _words(words_file, path.name)
    if not data or not words or len(data) % (4 * len(words)):
        message = _("{name} does not hold one vector for each of the {words} words of {other}.")
        raise InputError(message.format(name=path.name, words=integer(len(words)), other=words_file.name))
    yield from zip(words, np.frombuffer(data, "<f4").reshape(len(words), -1), strict=True)


def _words(path: Path, vectors_name: str, rows: int | None = None) -> list[str]:
    """One column has no header, and several have one. `rows` is the number of vectors, if it is known."""
    data = read_bytes(path, _WORDS_MEGABYTES)
    require_plain_text(data, path.name)
    lines = re.split(r"\r*\n|\r", decode(data).rstrip("\r\n"))
    first = [cell.strip(' "').casefold() for cell in lines[0].rstrip("\t").split("\t")]
    column = next((first.index(name) for name in (*_WORD_COLUMNS, "label", "name") if name in first), None)
    if len(lines) != rows and (len(first) > 1 or (column is not None and rows)):
        del lines[0]
    else:
        column = None
    if len(lines) != rows:  # else an empty line is a word too: the padding that Keras puts first
        lines = list(filter(str.strip, lines))
    if rows is not None and len(lines) != rows:
        message = _("{name} has {rows} vectors, but {other} has {words} words. Each vector needs its word.")
        counts = {"rows": integer(rows), "words": integer(len(lines))}
        raise InputError(message.format(name=vectors_name, other=path.name, **counts))
    cells = ("".join(line.split("\t")[column or 0 :][:1]).strip() for line in lines)
    return [cell[1:-1] if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell or " " for cell in cells]


def _filled(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _vector(cells: list[str], dimensions: int, line: int, name: str) -> Array:
    if len(cells) != dimensions:
        message = _("{name}, line {line}: a word should have {dimensions} numbers, and this one has {found}.")
        raise InputError(message.format(name=name, line=line, dimensions=dimensions, found=len(cells)))
    try:
        return np.array(cells, float)
    except ValueError:
        return np.array([number_in(cell, line, name) for cell in cells])


def number_in(cell: str, line: int, name: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        message = _("{name}, line {line}: “{value}” is not a number.")
        raise InputError(message.format(name=name, line=line, value=brief(cell[:99]))) from None
