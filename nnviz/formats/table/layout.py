"""Where the data is among a file's rows: below the titles and the header, above the totals and notes."""

import operator
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, islice, pairwise, zip_longest

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.table.columns import Numbers, make_columns
from nnviz.formats.table.limits import MARGIN, MAX_COLUMNS, check_size
from nnviz.formats.table.numbers import JOIN, NO_NUMBER, is_number
from nnviz.formats.table.subtotals import subtotal_rows
from nnviz.formats.table.table import Table, fold
from nnviz.i18n import _
from nnviz.model.arrays import Array

Row = tuple[int, list[str]]  # its number in the file, and its cells

_CHUNK = 20_000  # cells that are Python strings at one time; more would fall out of the processor's cache
_RULE = re.compile(r"[-=_*+:\s]*[-=_*]{3}[-=_*+:\s]*")
_COMMENT = re.compile(r"#(\s.*|[^\W\d][^/]*[^!?/]|)", re.DOTALL)  # but not #N/A, #REF! or ####
_PERIOD = re.compile(r"(19|20)\d\d([.,]?(0[1-9]|1[0-2]?))?")  # a year, or a month such as 2001.03
_CREDIT = re.compile(r"(fontes?|sources?|notas?|notes?|legenda?|key|obs|observaç(ão|ões))\b", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |sub)?tota(l|ls|is)( geral)?:?")
_SUMMARY = re.compile(r"(sum|soma|mean|average|m[eé]dia|median|mediana|count|contagem|std|desvio padrão):?")


class NoTableError(InputError):
    def __init__(self, message: str = "", name: str = "") -> None:
        text = _("No table was found in {name}: it needs two or more columns of numbers or categories.")
        super().__init__(message or text.format(name=name))


def wrong_width(name: str, line: int, cells: int, columns: int) -> str:
    return _(
        "Row {row} of {name} has {cells} cells, but the table has {columns} columns."
        " Look for a stray or missing separator."
    ).format(row=line, name=name, cells=cells, columns=columns)


def build_table(name: str, source: Iterable[Row], separator: str | None) -> Table:
    """`separator` is what stood between the cells, or None for a spreadsheet."""
    layout = Layout(name, source, separator)
    return layout.table(*layout.read())


class Layout:
    """What the first rows show: the `header` (empty if none), the `width`, and where the data may `start`."""

    def __init__(self, name: str, source: Iterable[Row], separator: str | None) -> None:
        self._rest = with_content(source)
        self._first = list(islice(self._rest, MARGIN))
        self.top = top = [cells for _line, cells in self._first]
        self.name, self.separator, self.spaced = name, separator, separator == " "
        self.short: list[int] = []  # rows that lack a cell, with no telling which
        self.ragged = separator is not None
        widest = max(map(_extent, top), default=0)
        check_size(name, columns=widest)
        self.kinds = [_kinds(cells) for cells in top]
        records = [kinds for kinds in self.kinds if "9" in kinds and len(kinds.replace(" ", "")) > 1]
        extents: Counter[int] = Counter()
        for kinds in records:
            extents[len(kinds)] += kinds.count("9")
        self.extent = max(sorted(extents, reverse=True), key=extents.__getitem__, default=0)  # of a usual row
        columns = enumerate(islice(zip_longest(*records), self.extent))
        self.numeric = [index for index, kinds in columns if kinds.count("9") >= max(kinds.count("a"), 1)]
        data = [
            i for i, kinds in enumerate(self.kinds) if "9" in self._figures(kinds) and not self._is_heading(i)
        ]
        wordy = Counter(len(kinds) for kinds in self.kinds if kinds.count("a") > 1).most_common(1)
        if wordy and 3 * len(data) < wordy[0][1] > len(top) / 2 and (not data or self._is_stray(wordy[0][0])):
            self.extent, self.numeric = wordy[0][0], []
            data = [i for i, kinds in enumerate(self.kinds) if len(kinds) >= self.extent]
            self.header, self.start = self._find_header_of_words(data)
        elif data:
            self.header, self.start = self._find_header(data)
        else:
            raise NoTableError(name=name)
        self.repeat = [fold(cell) for cell in self.header[: _extent(self.header)]]
        body = [top[index] for index in data if index >= self.start]
        if self.header:
            self.header[0] = re.sub(r"^#\s*(?!\s|$|of |de )", "", self.header[0])  # NumPy's savetxt
            if len(self.header) == self.extent - 1 and _are_row_names([cells[0] for cells in body]):
                self.header.insert(0, "")  # R's write.table
        self.width = len(self.header) or Counter(map(len, body)).most_common(1)[0][0]
        if self.width > min(widest + MARGIN, MAX_COLUMNS):  # nothing but separators out there
            self.width = widest
            del self.header[widest:]

    @property
    def first_rows(self) -> list[Row]:
        return self._first[self.start :]

    def read(self) -> tuple[Array, list[str]]:
        """The number of each row of data, and the text of each column."""
        lines: list[int] = []
        pieces: list[list[str]] = [[] for _column in range(self.width)]
        for chunk in self._chunks(chain(self.first_rows, self._rest)):
            lines += [line for line, _cells in chunk]
            check_size(self.name, len(lines), self.width)
            for piece, cells in zip(pieces, zip(*map(self._fit, chunk), strict=True), strict=True):
                piece.append(JOIN.join(cells))
        return np.array(lines, np.uint32), [JOIN.join(pieces.pop(0)) for _column in range(self.width)]

    def table(self, lines: Array, texts: Sequence[str | Numbers]) -> Table:
        columns = make_columns(self.header, texts, self.separator) if len(lines) else ()
        if columns and (subtotals := subtotal_rows(columns)).any():
            lines = lines[~subtotals]
            columns = make_columns(self.header, [_only(text, ~subtotals) for text in texts], self.separator)
        # Lines of prose have commas too, but nothing in them repeats as a category's labels do.
        telling = (
            column.numeric or (column.kind == "category" and len(column.ends) <= len(lines) - column.missing)
            for column in columns
        )
        if len(columns) < 2 or not any(telling):
            raise NoTableError(name=self.name)
        return Table(self.name, columns, lines, tuple(self.short))

    def drop_footer(self, last: list[Row]) -> None:
        """Takes the totals, the source and the notes off the last rows."""
        for index in reversed(range(len(last))):
            kinds = _kinds(last[index][1])
            figures = self._figures(kinds)
            if len(kinds) >= self.extent and "a" not in figures and ("9" in figures or self.extent > 2):
                break
            if (
                kinds.startswith("a")
                and _CREDIT.match(last[index][1][0].strip())
                and len(kinds) < self.extent
            ):
                del last[index:]  # a legend below it may look like anything
        seen = Counter(
            fold(cell) for cells in self.top[self.start :] for cell in set(cells) if cell[-1:].isalpha()
        )
        while last and self._is_footer(last[-1][1], last[-2][1] if len(last) > 1 else [], seen):
            last.pop()

    def _is_stray(self, extent: int) -> bool:
        """Whether the few numbers stand in a title or a note, and in no column of the rows of words."""
        rows = [kinds for kinds in self.kinds if len(kinds) == extent]
        return self.extent != extent or all(
            column.count("9") <= column.count("a") for column in zip(*rows, strict=True)
        )

    def _find_header_of_words(self, data: list[int]) -> tuple[list[str], int]:
        """With no numbers to go by, the first full row is a header unless its words recur below it."""
        first, *below = ([fold(cell) for cell in self.top[index][: self.extent]] for index in data)
        recurring = sum(
            any(cells[k] == word for cells in below if cells != first) for k, word in enumerate(first)
        )
        if 2 * recurring >= self.extent or (recurring and len(set(first)) < len(first)):
            return [], data[0]
        return list(self.top[data[0]]), data[0] + 1

    def _chunks(self, rows: Iterator[Row]) -> Iterator[list[Row]]:
        """The rows of data, a few at a time. The last ones are held back, since they may be a footer."""
        data = (row for row in rows if not self._is_aside(row[1]))
        held = list(islice(data, MARGIN))
        while more := list(islice(data, _CHUNK // self.width + MARGIN)):
            held += more
            yield held[:-MARGIN]
            del held[:-MARGIN]
        self.drop_footer(held)
        if held:
            yield held

    def _fit(self, row: Row) -> list[str]:
        """A row's cells, as many as there are columns."""
        line, cells = row
        if len(cells) == self.width:
            return cells
        room = min(self.width, max(self.extent, len(self.repeat))) if len(cells) > self.width else self.width
        if self.spaced or _extent(cells) > room:  # there is no telling which cells have moved
            raise InputError(wrong_width(self.name, line, _extent(cells), self.width))
        if self.ragged and len(cells) < self.extent and not self._is_aligned(cells):
            self.short.append(line)
        return cells[: self.width] + [""] * (self.width - len(cells))

    def _is_aligned(self, cells: list[str]) -> bool:
        """Whether a short row has all its numbers where they belong, and so lacks only words after them."""
        return max(self.numeric, default=-1) < len(cells) and "a" not in self._figures(_kinds(cells))

    def _find_header(self, data: list[int]) -> tuple[list[str], int]:
        """The best heading above the first whole row of `data`, and the row after it and its units."""
        top, kinds = self.top, self.kinds
        whole = (i for i in data if len(kinds[i]) >= self.extent and "a" not in self._figures(kinds[i]))
        above = [index for index in range(next(whole, data[0])) if self._is_heading(index)]
        if self.spaced:  # a title falls apart into any number of words
            above = [index for index in above if self.extent - len(kinds[index]) in (0, 1)]
        # A row with words for numbers looks like a heading, but shares its label with the data.
        labels = {pair for i in data for pair in enumerate(top[i]) if kinds[i][pair[0] : pair[0] + 1] == "a"}
        above[1:] = [index for index in above[1:] if labels.isdisjoint(enumerate(top[index]))]
        if not above:
            start = data[0]
            while start and len(kinds[start - 1]) == self.extent:  # rows whose numbers are all missing
                start -= 1
            return [], start
        # Group titles above the names are fewer than they; units below them may be as many.
        sizes = {index: min(len(set(top[index]) - {""}), self.extent) for index in above}
        best = max(reversed(above) if self.spaced or self.extent == 2 else above, key=sizes.__getitem__)
        start = best + 1
        while start in above and not re.search(r"\d\d|\d[.,]\d", " ".join(top[start])):
            start += 1
        if not "".join(top[start]).strip("-–— "):  # units, where no column has one
            start += 1
        return list(top[best]), start

    def _figures(self, kinds: str) -> str:
        """The kinds of a row's cells that stand where numbers belong."""
        return "".join([kinds[index : index + 1] for index in self.numeric])

    def _is_heading(self, index: int) -> bool:
        cells, kinds = self.top[index], self.kinds[index]
        figures = self._figures(kinds)
        if len(kinds.replace(" ", "")) < min(2, self.extent - 1) or kinds == "a":
            return False
        if "9" not in figures:
            return "a" in figures or (index == 0 and kinds.count("a") > self.extent - len(self.numeric))
        # Names may be numbers too: years, or the 0, 1, 2 of pandas.
        place = kinds.index("9")
        start = [cell.strip() for cell in cells[place : place + 2]]
        if (
            "a" not in figures
            and not (start[0] == "0" and start[1:] != ["0"])
            and not _PERIOD.fullmatch(start[0])
        ):
            return False
        numbers = [cell.strip() for cell, kind in zip(cells, kinds, strict=False) if kind == "9"]
        below = [row[place].strip() for row in self.top[index + 1 : index + 2] if place < len(row)]
        periods = all(map(_PERIOD.fullmatch, numbers))
        if len(kinds) < self.extent or not (periods or all(map(str.isdecimal, numbers))):
            return False
        if figures.count("a") > figures.count("9"):
            return True
        steps = {round(b - a, 2) for a, b in pairwise(float(number.replace(",", ".")) for number in numbers)}
        if periods:
            regular = steps in ({1}, {5}, {10}) or (bool(steps) and steps <= {0.01, 0.89})
            return ("a" in figures or regular) and not any(map(_PERIOD.fullmatch, below))
        if numbers[0] != "0" or steps != {1}:
            return False
        below = [row[place].strip() for row in self.top[index + 1 :] if place < len(row)]
        return "a" in figures or len(numbers) > 3 or (bool(below) and not any(map(str.isdecimal, below)))

    def _is_aside(self, cells: list[str]) -> bool:
        """Whether a row amid the data is the header again, or a comment."""
        if cells[0].startswith("#") and _COMMENT.fullmatch(cells[0]):
            kinds = _kinds(cells)
            return 0 in self.numeric or (len(kinds) < self.extent and "9" not in self._figures(kinds))
        if not self.repeat or (cells[0][-1:].isdigit() and cells[0] != self.header[0]):
            return False
        return all(map(operator.eq, map(fold, cells), self.repeat)) and len(cells) >= len(self.repeat)

    def _is_footer(self, cells: list[str], before: list[str], seen: Counter[str]) -> bool:
        labels = [fold(cell) for cell in cells if cell.strip()]
        for label in labels:
            if _TOTAL.fullmatch(label) or (label == labels[0] and _SUMMARY.fullmatch(label)):
                recurs = seen[label] > (cells in self.top) or label in map(fold, before)
                return not recurs  # or else it is a class
        kinds = _kinds(cells)
        if not kinds.lstrip().startswith("a") or re.search(r"\d[;,\t|]\d.*[;,\t|]", labels[0]):
            return False  # the latter is data with another separator
        if labels[0].endswith(":") or (len(kinds) < self.extent and ": " in labels[0]):
            return True
        if self.spaced:
            return kinds.count("9") < max(len(self.numeric), 1) and len(kinds) != self.extent
        if 0 not in self.numeric and 0 < len(cells[0].split()) <= len(self.top[self.start][0].split()) + 1:
            return False  # as short as a name: a row with missing values, which must be counted
        if len(labels) == 1 and len(kinds) < self.extent:
            return True
        figures = self._figures(kinds)
        return "9" not in figures and "a" in figures and len(kinds) != self.extent


def with_content(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if _has_content(row[1]))


def _only(text: str | Numbers, rows: Array) -> str | Numbers:
    if isinstance(text, Numbers):
        gaps = compress(text.gaps, rows[np.isnan(text.values)].tolist())
        return text._replace(values=text.values[rows], gaps=list(gaps))
    return JOIN.join(compress(text.split(JOIN), rows.tolist()))


def _has_content(cells: list[str]) -> bool:
    """False for an empty row, and for a line drawn with dashes."""
    if cells and cells[0][-1:].isalnum():
        return True
    text = "".join(cells).strip()
    return bool(text) and not (max(map(len, cells)) > 2 and not text.strip("-=_*+: ") and _RULE.match(text))


@lru_cache(maxsize=4096)
def _kind(cell: str) -> str:
    """9 for a number, a for a word, ? for a mark that a value is missing, and a space for nothing."""
    cell = cell.strip()
    return " " if not cell else "9" if is_number(cell) else "?" if cell.lower() in NO_NUMBER else "a"


def _kinds(cells: list[str]) -> str:
    return "".join(map(_kind, cells[: _extent(cells)]))


def _extent(cells: list[str]) -> int:
    """How many cells there are up to the last one that is not empty."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)


def _are_row_names(cells: list[str]) -> bool:
    if cells == [str(number) for number in range(1, len(cells) + 1)]:
        return True
    return len(set(cells)) == len(cells) and not any(map(is_number, cells))
