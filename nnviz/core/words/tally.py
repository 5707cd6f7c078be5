"""The user's text or table, as the counts that the tree panels keep of it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zlib import crc32

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.words.counts import Counts, Unit, count_text, is_table, parse_counts, read_table_or_text
from nnviz.formats.words.gutenberg import without_licence
from nnviz.formats.words.text import fold
from nnviz.i18n import _, integer
from nnviz.model.arrays import Array
from nnviz.model.words.huffman import Tree, balanced, huffman

MOST_SYMBOLS = 1_000_000
SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".xlsx", ".xls", ".ods")
_PIECE = 20_000  # symbols between two pauses
_LARGEST_SUM = 1e305  # a thousand bits for each occurrence still make a finite number


@dataclass(frozen=True, eq=False)
class Tally:
    symbols: tuple[str, ...]
    counts: Array  # (V,)

    def __post_init__(self) -> None:
        if self.counts.shape != (len(self.symbols),) or not np.all(self.counts > 0):
            raise ValueError("there must be one positive count for each symbol")
        if len(self.symbols) > MOST_SYMBOLS:
            message = _("There are more than {most} different symbols.")
            raise InputError(message.format(most=integer(MOST_SYMBOLS)))
        if not np.sum(self.counts / _LARGEST_SUM) <= 1:
            raise InputError(_("The counts are too large to add up."))

    @classmethod
    def of(cls, counts: Mapping[str, float]) -> "Tally":
        """Whole counts stay whole, as long as a float holds them exactly."""
        values = np.array(list(counts.values()), float)
        whole = np.all((values < 2**53) & (values == np.floor(values)))
        return cls(tuple(counts), values.astype(np.int64) if whole else values)

    @cached_property
    def tree(self) -> Tree:
        return huffman(self.counts)

    @cached_property
    def balanced_tree(self) -> Tree:
        return balanced(self.counts)

    @cached_property
    def ranking(self) -> Array:
        """The symbols' rows, the most frequent first."""
        return np.argsort(-self.counts, kind="stable")

    @cached_property
    def by_character(self) -> bool:
        return all(len(symbol) == 1 for symbol in self.symbols)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The symbols as they are shown: a space needs a sign."""
        if not any(map(str.isspace, self.symbols)):
            return self.symbols
        return tuple("␣" if symbol.isspace() else symbol for symbol in self.symbols)

    @cached_property
    def longest_phrase(self) -> int:
        """The most words in one symbol: two, if there is a "New York"."""
        return 1 + max((symbol.count(" ") for symbol in self.symbols if " " in symbol), default=0)

    def prepare(self) -> Iterator[None]:
        """Works out what the Huffman panel will ask for, with a pause after each part."""
        return (None for _part in self._slow_parts())

    def _slow_parts(self) -> Iterator[object]:
        yield self.tree
        yield self.balanced_tree
        yield self.ranking
        yield self.names
        yield self.longest_phrase
        yield self.tree.parents
        yield self.tree.depths
        yield self.tree.sizes
        yield self.tree.mean_length
        yield self.tree.entropy
        yield from map(self._checksums, range(0, len(self.symbols), _PIECE))

    def find(self, typed: str) -> int | None:
        """The row of a symbol: as it is spelt or shown, or else the first in any letter case."""
        for spelling in dict.fromkeys(filter(None, (typed, typed.replace("␣", " "), typed.strip()))):
            alike = []
            for row in self._rows_like(fold(spelling)):
                if self.symbols[row] == spelling:
                    return row
                alike.append(row)
            if alike:
                return alike[0]
        return None

    def _rows_like(self, folded: str) -> Iterator[int]:
        checksum = crc32(folded.replace("\n", " ").encode(errors="replace"))
        for start in range(0, len(self.symbols), _PIECE):
            rows = start + np.flatnonzero(self._checksums(start) == checksum)
            yield from (row for row in rows.tolist() if fold(self.symbols[row]) == folded)

    def _checksums(self, start: int) -> Array:
        """Of a piece of the symbols, folded. Unlike a dict, they come cheaply from the reading process."""
        if start not in self._index:
            piece = "\n".join(symbol.replace("\n", " ") for symbol in self.symbols[start : start + _PIECE])
            spellings = fold(piece).encode(errors="replace").split(b"\n")
            self._index[start] = np.fromiter(map(crc32, spellings), np.uint32)
        return self._index[start]

    @cached_property
    def _index(self) -> dict[int, Array]:
        return {}

    def as_counts(self) -> Counts:
        return dict(zip(self.symbols, self.counts.tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Tallies:
    """A text counted both ways, so that the unit can change without the file. A table has just `words`."""

    name: str
    words: Tally
    characters: Tally | None = None
    trimmed: bool = False  # Project Gutenberg's header and licence were left out

    def by(self, unit: Unit) -> Tally:
        return self.characters if unit == "character" and self.characters else self.words


def read_tallies(paths: Sequence[Path], characters: bool = True) -> Tallies:
    """Several files add up."""
    return _tallies(", ".join(path.name for path in paths), [*map(read_table_or_text, paths)], characters)


def parse_tallies(text: str, characters: bool = True) -> Tallies:
    name = _("Pasted text")
    return _tallies(name, [parse_counts(text, name) if is_table(text) else text], characters)


def _tallies(name: str, parts: Sequence[Counts | str], characters: bool) -> Tallies:
    texts = [part for part in parts if isinstance(part, str)]
    books = list(map(without_licence, texts))
    text, trimmed = "\n\n".join(books), books != texts
    if len(texts) < len(parts):
        tables = [part for part in parts if not isinstance(part, str)]
        added: Counter[str] = Counter()
        for counts in tables + ([count_text(text, "word")] if texts else []):
            added.update(counts)
        return Tallies(name, Tally.of(added), trimmed=trimmed)
    letters = Tally.of(count_text(text, "character")) if characters else None
    has_words = letters is None or any(symbol.isalnum() for symbol in letters.symbols)
    return Tallies(name, Tally.of(count_text(text, "word") if has_words else {}), letters, trimmed)
