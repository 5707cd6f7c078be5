"""What a file holds, judged by its start: a text, a file of vectors and a table may all be `.txt`."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Literal

from nnviz.formats.archives import unpacked
from nnviz.formats.errors import InputError
from nnviz.formats.files import decode
from nnviz.formats.kinds import CONTROL_BYTE, UTF16_MARKS
from nnviz.formats.table import Table, parse_table
from nnviz.formats.table.arff import ARFF
from nnviz.formats.table.kinds import USABLE
from nnviz.formats.table.workbook import SIGNATURES
from nnviz.formats.words.vectors import looks_like_vectors

Contents = Literal["table", "words"]  # words are a text, or vectors
_HEAD, _LINES = 400_000, 60
_NUMBERS = re.compile(rb"[-+\s.,;]*+\d[-+\d\s.,;eE]*+")


def contents_of(path: Path) -> Contents | None:
    """None if there is no telling, in which case the reader that its suffix names will say what is wrong."""
    if looks_like_vectors(path):
        return "words"
    try:
        with path.open("rb") as file, unpacked(file, path.name) as stream:
            head = stream.read(_HEAD)
    except (OSError, InputError):
        return None
    if head.startswith(SIGNATURES):
        return "table"
    if not head.strip() or (CONTROL_BYTE.search(head[:200]) and not head.startswith(UTF16_MARKS)):
        return None
    if len(head) == _HEAD and not head.startswith(UTF16_MARKS):
        head = head[: head.rfind(b"\n") + 1] or head  # never half a letter
    if len(rows := head.split(b"\n", _LINES)[1:_LINES]) > _LINES // 2 and all(map(_NUMBERS.fullmatch, rows)):
        return "table"  # without parsing it, which would stall the window if it is wide
    text = decode(head)
    lines = [line for line in text.splitlines() if line.strip()][:_LINES]
    if ARFF.match(text):
        return "table"
    with suppress(InputError):
        if _is_data(parse_table("\n".join(lines), path.name), len(lines)):
            return "table"
    if 2 * len(re.findall(r"\d", start := "".join(lines)[:5000])) > len(re.findall(r"\w", start)):
        return "table"  # with a fault, which its reader will name
    return "words" if path.suffix.lower() == ".txt" else None


def _is_data(table: Table, lines: int) -> bool:
    """Numbered lines of prose are a table too, but one with nothing to learn from."""
    useful = [column for column in table.columns if column.kind in USABLE or column.numeric]
    spaced_words = not any(column.numeric for column in useful) and table.columns[0].name == "A"
    return len(useful) >= 2 and 2 * table.rows >= lines and not spaced_words
