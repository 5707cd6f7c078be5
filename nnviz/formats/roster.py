"""A class's names, from a list or from a table such as Moodle's export of the participants."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from pathlib import Path

from nnviz.formats.errors import InputError
from nnviz.formats.files import decode, read_bytes
from nnviz.formats.table.delimited import text_rows
from nnviz.formats.table.layout import Row
from nnviz.formats.table.limits import MARGIN
from nnviz.formats.table.table import brief, tidy
from nnviz.formats.table.workbook import SIGNATURES, sheets
from nnviz.i18n import _

ROSTER_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
MOST_NAMES, _LONGEST_NAME, _MOST_MEGABYTES = 200, 120, 5

# Headings, without their accents, spaces and signs.
_STUDENT = r"(student|participant|pupil|alun[oa]|estudante|discente|participante)[as]?"
_WHOLE = re.compile(
    rf"({_STUDENT})?(full)?names?|nomes?(completo)?((d[oa]a?s?)?{_STUDENT})?|firstname(sur|last)name|nomesobrenome"
)
_PERSON = re.compile(_STUDENT)
_FIRST = re.compile(r"(first|given|fore)names?|first|primeironome|prenome")
_LAST = re.compile(r"(last|sur|family)names?|last|sobrenome|apelido|ultimonome")
_ID = re.compile(r".*(matricula|identificacao).*|(student)?(id|idnumber|number)|ra")
_ADDRESS = re.compile(r".*e?mail.*|username")
_BULLET = re.compile(r"^(\d+\s*[-–.)]*|[-–*•])\s+|^\d+[.)]")
_NO_NAME = re.compile(r"[\W\d_]*|\S+@\S+|#.*|.*:.*|(sub)?total\b.*", re.IGNORECASE)

Cells = list[str]


def read_roster(path: Path) -> list[str]:
    """Of a workbook, the first sheet that has a heading for the names, or else its first."""
    data = read_bytes(path, _MOST_MEGABYTES)
    if not data.startswith(SIGNATURES):
        return parse_roster(decode(data) if data else "", path.name)
    found = [cells for rows, _blank in sheets(data, path.name) if (cells := _cells(rows, path.name))]
    headed = (rows for rows in found if any(map(_name_columns, rows)))
    return _names(next(headed, found[0] if found else []), path.name)


def parse_roster(text: str, source: str) -> list[str]:
    """`source` stands for the text in messages. Namesakes get their number or address after their name."""
    return _names(_cells(text_rows(text, source), source), source)


def _cells(rows: Iterable[Row], source: str) -> list[Cells]:
    most = MOST_NAMES + MARGIN
    found = [list(map(tidy, cells)) for _line, cells in islice(rows, most + 1)]
    if len(found) > most:
        raise _too_many(source)
    return found


def _too_many(source: str) -> InputError:
    return InputError(
        _("{name} has more than the limit of {limit} names.").format(name=source, limit=MOST_NAMES)
    )


def _names(rows: list[Cells], source: str) -> list[str]:
    headed = [top for top, cells in enumerate(rows) if _name_columns(cells)]
    if headed:
        # A title may hold such a word too, so the header is the fullest of these rows.
        top = max(headed, key=lambda top: sum(map(bool, rows[top])))
        header, rows = rows[top], [cells for cells in rows[top + 1 :] if cells != rows[top]]
        columns, marks = _name_columns(header), _columns(_ID, header) + _columns(_ADDRESS, header)
        if sum(map(bool, header)) == 1:
            rows, columns = _whole_lines(rows), [0]
    else:
        rows = [[cell] for cell in rows[0]] if len(rows) == 1 and len(rows[0]) > 2 else rows
        rows = _whole_lines(rows) if 2 * sum(len(cells) == 1 for cells in rows) > len(rows) else rows
        columns = _guessed_columns(rows, source)
        marks = [k for k in range(max(map(len, rows), default=0)) if k not in columns]
    joint = " " if headed else ", "  # with no headings, either half may be the family name
    named = [(_BULLET.sub("", joint.join(_at(cells, columns))), _at(cells, marks)) for cells in rows]
    named = [(name, ids) for name, ids in named if not _NO_NAME.fullmatch(name)]
    if not named:
        raise InputError(_("No names were found in {name}.").format(name=source))
    if len(named) > MOST_NAMES:
        raise _too_many(source)
    if len(longest := max((name for name, _ids in named), key=len)) > _LONGEST_NAME:
        message = _("“{text}” in {name} is too long for a name. Put each name on a line of its own.")
        raise InputError(message.format(text=brief(longest), name=source))
    counts = Counter(name.casefold() for name, _ids in named)
    return [
        f"{name} ({brief(ids[0])})" if ids and counts[name.casefold()] > 1 else name for name, ids in named
    ]


def _whole_lines(rows: list[Cells]) -> list[Cells]:
    """In a list, a comma is a part of the name."""
    return [[", ".join(filter(None, cells))] for cells in rows]


def _at(cells: Cells, columns: Sequence[int]) -> Cells:
    return [cells[k] for k in columns if k < len(cells) and cells[k]]


def _columns(heading: re.Pattern[str], cells: Cells) -> list[int]:
    letters = (re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", cell).lower()) for cell in cells)
    return [k for k, word in enumerate(letters) if heading.fullmatch(word)]


def _name_columns(cells: Cells) -> list[int]:
    """Those that make up the name, if this row is a header. "Name" beside "Surname" is the first name."""
    whole, first, last = (_columns(heading, cells) for heading in (_WHOLE, _FIRST, _LAST))
    if last and (first or len(whole) == 1):
        return [(first or whole)[0], last[0]]
    return (whole[-1:] if last else whole[:1]) or _columns(_PERSON, cells)[:1] or first[:1]


def _guessed_columns(rows: list[Cells], source: str) -> list[int]:
    """With no header, those of words: one, or the two halves of the name."""
    columns = []
    for k, cells in enumerate(zip_longest(*rows, fillvalue="")):
        words = [
            cell for cell in cells if not _NO_NAME.fullmatch(cell) and not re.fullmatch(r"\S*\d\S*", cell)
        ]
        if 2 * len(words) > len(rows):
            columns.append(k)
    if max(map(len, rows), default=0) < 2:
        return [0]
    numbered = [any(re.search(r"[\d@]", cell) for cell in cells) for cells in rows]
    has_header = len(rows) > 1 and not numbered[0] and all(numbered[1:])
    if has_header or not columns or columns[-1] - columns[0] > 1:
        message = _("It is not clear which column of {name} has the names. Give it the heading “Name”.")
        raise InputError(message.format(name=source))
    return columns
