"""Word vectors in and out: word2vec's text and binary formats, GloVe's, fastText's `.vec`, and tables."""

import codecs
import re
import statistics
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path

import msgspec
import numpy as np

from nnviz.formats.archives import unpacked
from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, decode, unreadable
from nnviz.formats.kinds import CONTROL_BYTE, UTF16_MARKS, foreign_kind
from nnviz.formats.table.table import brief
from nnviz.formats.words import vector_tables as tables
from nnviz.i18n import _, integer
from nnviz.model.arrays import Array

DEFAULT_WORDS = 200_000
MAX_DIMENSIONS = 10_000
MAX_NUMBERS = 100_000_000  # 400 MB. Of longer vectors, fewer words are read
_TENSOR = ".bytes"
_FIRST_LINES = 20  # which tell the format
_MAX_WORDS_IN_HEADER = 10**9
_MAX_WORD_BYTES = 2000
_MAX_SIZE = 1e15  # a vector's squared length must still fit a 32-bit float
_BLOCK = 1 << 19  # bytes read at a time, and the longest line
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_HEADER = re.compile(rb"\s*+(-?\d{1,30})[ \t]++(-?\d{1,30})[ \t]*+(?:\r*\n|\r|\Z)")
_NUMBER = re.compile(rb"[-+]?(?:(?:\d++[.,]?|(?=[.,]\d).)(\d*+)(?:e[-+]?\d++)?|nan|inf(?:inity)?)", re.I)

Rows = Iterator[tuple[list[str], Array]]  # batches of words with their vectors


@dataclass(frozen=True, eq=False)
class VectorFile:
    words: tuple[str, ...]  # distinct, in the file's order and letter case
    vectors: Array  # (len(words), dimensions) float32
    has_more: bool  # the file goes on after these words
    total: int | None  # the words in the file. Without a header it is known only if all were read
    repeated: int  # rows left out because their word had a vector already


def vector_bytes(words: Sequence[str], vectors: Array, binary: bool) -> Iterator[bytes]:
    """A word2vec `.bin` or `.vec` file, piece by piece. A space would end a word there, so it becomes `_`."""
    yield f"{len(words)} {vectors.shape[1]}\n".encode()
    numbers = b" ".join([b"%.9g"] * vectors.shape[1])  # nine digits give a 32-bit float back exactly
    for word, row in zip(words, vectors.astype("<f4", copy=False), strict=True):
        values = row.tobytes() if binary else numbers % tuple(row.tolist())
        yield re.sub(rb"\s", b"_", word.encode()) + b" " + values + b"\n"


def read_vectors(path: Path, limit: int = DEFAULT_WORDS, words_file: Path | None = None) -> VectorFile:
    """The first `limit` words. The contents tell the format. `words_file` is for one that `lacks_words`."""
    if words_file or lacks_words(path):
        return _read_pair(path, words_file or tables.words_beside(path), limit)
    with _opened(path) as blocks:
        head = next(blocks, b"")
        if header := tables.csv_header(head.splitlines()[:_FIRST_LINES]):
            rows = tables.csv_rows(_lines(chain([head], blocks), path.name), *header, path.name)
            return _from_table(rows, path.name, limit)
        layout = _layout(head, path.name)
        read_rows = _binary_rows if layout.binary else _text_rows
        return _collected(partial(read_rows, chain([head[layout.start :]], blocks), layout), layout, limit)


def looks_like_vectors(path: Path) -> bool:
    """Whether a file holds word vectors, sound or not, and neither prose nor a table of data.

    It reads only the start, and never raises. Bare numbers are vectors only beside their file of words.
    """
    if lacks_words(path):
        return tables.words_beside(path) is not None
    head = _head(path)
    if tables.csv_header(head.splitlines()[:_FIRST_LINES]):
        return True
    try:
        layout = _layout(head, path.name)
    except InputError:
        return False
    if layout.binary:
        return bool(CONTROL_BYTE.search(head))
    lines = _first_lines(head[layout.start :])
    if layout.count is not None:
        return not _are_numbers(lines) or _numbers_after_word(lines[0]) == layout.dimensions
    # One number after each word is a table of counts. Other tables have a header, or labels that repeat.
    labels = {line.split()[0] for line in lines if not _NUMBER.fullmatch(line.split()[0])}
    return layout.dimensions > 1 and _numbers_after_word(lines[0]) > 1 and 2 * len(labels) > len(lines)


def projector_pair(paths: Sequence[Path]) -> tuple[Path, Path] | None:
    """The file of numbers and its file of words, if both are among `paths`, in any order."""
    bare = list(filter(lacks_words, paths))
    others = [path for path in paths if path not in bare]
    words = [path for path in others if path.suffix.lower() == ".tsv"] or others
    return (bare[0], words[0]) if len(bare) == len(words) == 1 else None


def lacks_words(path: Path) -> bool:
    """Whether a file holds rows of bare numbers, as the vectors for Embedding Projector do."""
    if path.suffix.lower() == _TENSOR:
        return True
    lines = _first_lines(head := _head(path))
    if not _are_numbers(lines) or _HEADER.match(head):
        return False
    labels = {line.split()[0] for line in lines}  # the nodes of a graph have whole numbers for words
    return len(labels) < len(lines) or not all(map(bytes.isdigit, labels))


def _head(path: Path) -> bytes:
    with suppress(InputError), _opened(path) as blocks:
        return next(blocks, b"")
    return b""


def _first_lines(head: bytes) -> list[bytes]:
    return list(islice(filter(bytes.strip, head.splitlines()), _FIRST_LINES))


def _are_numbers(lines: list[bytes]) -> bool:
    """Whether most of them start with two numbers."""
    starts = (tables.number_cells(line[:200])[:2] for line in lines)
    numbers = [sum(bool(_NUMBER.fullmatch(cell.encode())) for cell in start) for start in starts]
    return 2 * numbers.count(2) > len(lines)


def _read_pair(path: Path, words_file: Path | None, limit: int) -> VectorFile:
    if words_file is None:
        message = _("{name} has numbers but no words. Open it together with its file of words (meta.tsv).")
        raise InputError(message.format(name=path.name))
    if path.suffix.lower() == _TENSOR:
        return _from_table(
            tables.tensor_rows(path, words_file, 4 * MAX_NUMBERS // MEGABYTE), path.name, limit
        )
    with _opened(path) as blocks:  # counted first, since words that are one line out would all be wrong
        count = sum(not line.isspace() for line in _lines(blocks, path.name))
    with _opened(path) as blocks:
        rows = tables.projector_rows(_lines(blocks, path.name), count, path.name, words_file)
        return _from_table(rows, path.name, limit, count)


def _from_table(rows: Iterator[tables.Row], name: str, limit: int, count: int | None = None) -> VectorFile:
    if (first := next(rows, None)) is None:
        raise InputError(_("There are no words in {name}.").format(name=name))
    _require_dimensions(len(first[1]), name)

    def batches(wanted: int) -> Rows:
        left = islice(chain([first], rows), wanted)
        while batch := list(islice(left, 1 + _BLOCK // (8 * len(first[1])))):
            yield [word for word, _vector in batch], np.array([vector for _word, vector in batch])

    file = _collected(batches, _Layout(name, len(first[1]), count), limit)
    if file.repeated > len(file.words):  # the Projector also shows images, labelled by their classes
        message = _("Most vectors of {name} share their label with another. Each needs a word of its own.")
        raise InputError(message.format(name=name))
    return file


def _collected(read_rows: Callable[[int], Rows], layout: "_Layout", limit: int) -> VectorFile:
    """`read_rows` is told how many rows are wanted."""
    limit = max(1, min(limit, MAX_NUMBERS // layout.dimensions))
    # One row more tells whether a file without a header goes on.
    wanted = limit if (layout.count or 0) > limit else limit + 1
    seen: dict[str, None] = {}
    numbers, rows = bytearray(), 0
    for spellings, vectors in read_rows(wanted):
        words = [unicodedata.normalize("NFC", word) for word in spellings[: limit - rows]]
        _require_finite(words, vectors[: len(words)], layout.name)
        new = []
        for row, word in enumerate(words):
            if word not in seen:
                seen[word] = None
                new.append(row)
        numbers += vectors[new].astype(np.float32, copy=False).tobytes()
        rows += len(spellings)
    if layout.count and rows < min(layout.count, wanted):
        message = _("{name} is cut short or damaged: it promises {count} words and has {found}.")
        raise InputError(message.format(name=layout.name, count=integer(layout.count), found=integer(rows)))
    total = rows if rows < wanted else layout.count if wanted == limit else None
    table = np.frombuffer(numbers, np.float32).reshape(-1, layout.dimensions)
    return VectorFile(tuple(seen), table, rows == wanted, total, min(rows, limit) - len(seen))


@dataclass(frozen=True)
class _Layout:
    name: str
    dimensions: int
    count: int | None = None  # the words that the header promises
    binary: bool = False
    start: int = 0  # the bytes, and
    lines_before: int = 0  # the lines, up to the first word


@contextmanager
def _opened(path: Path) -> Iterator[Iterator[bytes]]:
    """The file's bytes in blocks: unpacked, and without a byte-order mark."""
    try:
        with path.open("rb") as file, unpacked(file, path.name) as stream:
            head = stream.read(_BLOCK)
            blocks: Iterator[bytes] = chain(
                [head.removeprefix(codecs.BOM_UTF8)], iter(lambda: stream.read(_BLOCK), b"")
            )
            if head.startswith(UTF16_MARKS):
                blocks = map(str.encode, codecs.iterdecode(blocks, "utf-16", "replace"))
            yield blocks
    except OSError as error:
        raise unreadable(path, error) from error


def _layout(head: bytes, name: str) -> _Layout:
    if head.startswith(_FASTTEXT_MODEL):
        raise InputError(_("{name} is a whole fastText model. Open its .vec file.").format(name=name))
    if kind := foreign_kind(head):
        message = _("{name} is in {kind} format. Open vectors in word2vec, GloVe or fastText .vec format.")
        raise InputError(message.format(name=name, kind=kind))
    header = _HEADER.match(head)
    body = head[header.end() :] if header else head
    lines = _first_lines(body)
    if not header and not lines:
        raise InputError(_("There are no words in {name}.").format(name=name))
    widths = [_numbers_after_word(line) for line in lines]
    count = int(header[1]) if header else None
    dimensions = int(header[2]) if header else min(statistics.multimode(widths))
    if not header and not dimensions:
        raise _not_vectors(name)
    _require_dimensions(dimensions, name)
    if count is None:
        return _Layout(name, dimensions)
    if not 1 <= count <= _MAX_WORDS_IN_HEADER:
        message = _("The header of {name} is damaged: it promises {count} words.")
        raise InputError(message.format(name=name, count=integer(count)))
    # The floats of a tiny binary file may have no control byte among them, or spell a digit by chance.
    binary = widths[0] < dimensions if CONTROL_BYTE.search(body) else not any(widths) and not body.isascii()
    if not binary and lines and not any(widths):
        raise _not_vectors(name)
    start = len(head) - len(body)
    return _Layout(name, dimensions, count, binary, start, len(head[:start].splitlines()))


def _require_dimensions(dimensions: int, name: str) -> None:
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        message = _("{name} gives {dimensions} dimensions. There must be 1 to {limit}.")
        raise InputError(
            message.format(name=name, dimensions=integer(dimensions), limit=integer(MAX_DIMENSIONS))
        )


def _not_vectors(name: str) -> InputError:
    message = _("{name} holds no word vectors: each line should be a word and its numbers.")
    return InputError(message.format(name=name))


def _numbers_after_word(line: bytes) -> int:
    return sum(1 for _field in takewhile(_NUMBER.fullmatch, reversed(line.split()[1:])))


def _lines(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """With their ends."""
    rest = b""
    for block in chain(filter(None, blocks), [b""]):
        lines = (rest + block).splitlines(keepends=True)
        rest = lines.pop() if block else b""  # it may go on in the next block
        if len(rest) > _BLOCK:
            raise _not_vectors(name)
        yield from lines


def _text_rows(blocks: Iterator[bytes], layout: _Layout, wanted: int) -> Rows:
    numbered = enumerate(_lines(blocks, layout.name), layout.lines_before + 1)
    left = islice(((number, line) for number, line in numbered if not line.isspace()), wanted)
    while batch := list(islice(left, 1 + _BLOCK // (8 * layout.dimensions))):
        yield _parse_lines(batch, layout)


def _parse_lines(lines: list[tuple[int, bytes]], layout: _Layout) -> tuple[list[str], Array]:
    words, rows = [], []
    for number, line in lines:
        word, _space, row = line.rstrip().partition(b" ")
        if not word or b"\t" in line or b"  " in row or row.count(b" ") != layout.dimensions - 1 or not row:
            word, row = _split_unusual_line(line, number, layout)
        words.append(_spelled(word))
        rows.append(row.replace(b",", b"."))
    try:
        # msgspec reads numbers several times as fast as NumPy, but only those that JSON allows: not .5 or +1.
        values = msgspec.json.decode(b"[%b]" % b" ".join(rows).replace(b" ", b","), type=list[float])
    except msgspec.DecodeError:
        values = [
            tables.number_in(field.decode(errors="replace"), number, layout.name)
            for (number, _line), row in zip(lines, rows, strict=True)
            for field in row.split(b" ")
        ]
    return words, np.fromiter(values, float, len(values)).reshape(len(rows), layout.dimensions)


def _split_unusual_line(line: bytes, number: int, layout: _Layout) -> tuple[bytes, bytes]:
    """The word and its numbers, where there are tabs or extra spaces, or spaces within the word."""
    fields = line.split()
    word, row = fields[: -layout.dimensions], fields[-layout.dimensions :]
    if not word and line.startswith(b" ") and len(row) == layout.dimensions and _NUMBER.fullmatch(row[0]):
        return b" ", b" ".join(row)  # some models have a vector for the space itself
    if word and _NUMBER.fullmatch(row[0]) and (len(word) == 1 or not _is_one_of(word[-1], row)):
        return b" ".join(word), b" ".join(row)
    found = _numbers_after_word(line)
    if found < layout.dimensions and not line.endswith((b"\n", b"\r")):
        message = _("{name} is cut short in line {line}.")
    else:
        message = _("{name}, line {line}: a word should have {dimensions} numbers, and this one has {found}.")
    raise InputError(message.format(name=layout.name, line=number, dimensions=layout.dimensions, found=found))


def _is_one_of(field: bytes, row: list[bytes]) -> bool:
    """Whether `field` is a number too many. The end of a word, as in "route 66", has fewer decimals."""
    if not (number := _NUMBER.fullmatch(field)):
        return False
    decimals = [len(match[1] or b"") for match in map(_NUMBER.fullmatch, row) if match]
    return len(number[1] or b"") >= min(statistics.median_low(decimals), 2)


def _binary_rows(blocks: Iterator[bytes], layout: _Layout, wanted: int) -> Rows:
    head, size = next(blocks), 4 * layout.dimensions
    # word2vec ends each vector with a line feed, which shows where a word with spaces ends. gensim does not.
    has_lines = head[head.find(b" ") + 1 + size :].startswith(b"\n")
    pattern = rb"([^\n\0]{1,%d}?) (.{%d})\n" if has_lines else rb"([^ \n\0]{1,%d}+) (.{%d})"
    record = re.compile(pattern % (_MAX_WORD_BYTES, size), re.DOTALL)
    rest, done = b"", 0
    count = min(wanted, layout.count or 0)
    for block in chain([head], blocks, [b"\n"] if has_lines else []):
        data, position, records = rest + block, 0, []
        while done < count and (match := record.match(data, position)):
            if not has_lines and match[1].decode(errors="ignore").encode() != match[1]:
                raise _out_of_step(layout.name, done)  # gensim writes UTF-8, so these are a vector's bytes
            records.append(match)
            position, done = match.end(), done + 1
        numbers = np.frombuffer(b"".join(match[2] for match in records), "<f4")
        yield [_spelled(match[1]) for match in records], numbers.reshape(-1, layout.dimensions)
        if done == wanted:
            return
        rest = data[position:]
        if len(rest) > _MAX_WORD_BYTES + size + 1 or (done == count and rest.strip()):
            raise _out_of_step(layout.name, done)


def _out_of_step(name: str, words_read: int) -> InputError:
    message = _("{name} is damaged, or does not match its header, after word {count}.")
    return InputError(message.format(name=name, count=integer(words_read)))


def _spelled(word: bytes) -> str:
    # Word by word, because word2vec cuts long words in the middle of a character.
    return word.decode() if word.isascii() else decode(word)


def _require_finite(words: list[str], vectors: Array, name: str) -> None:
    with np.errstate(invalid="ignore"):
        unsound = np.flatnonzero(~(np.abs(vectors) < _MAX_SIZE).all(axis=1))
    if unsound.size:
        message = _(
            "{name}: the vector of “{word}” has a value that is infinite, far too large or not a number."
        )
        raise InputError(message.format(name=name, word=brief(words[unsound[0]])))
