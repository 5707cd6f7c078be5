"""A matrix as people type or paste it: from a spreadsheet, a book, NumPy, PyTorch or MATLAB."""

import re

from nnviz.formats.errors import InputError
from nnviz.i18n import _, decimal_mark, parse_number

_LONGEST = 200_000  # characters
_CALL = re.compile(r"\b(?:array|matrix|tensor)\(\s*(?=\[)", re.IGNORECASE)
_OPTIONS = re.compile(r"\s*(,\s*\w+\s*=[^\[\]]*|[\s)>]*)")  # , dtype=float32, requires_grad=True)
_WRAPPED = 55  # characters: NumPy breaks a row at 75, and no number is longer than the difference


def parse_matrix(text: str, columns: int | None = None) -> list[list[float]]:
    """Its rows. Where `1,2` could be one number or two, the expected number of `columns` decides,
    except that outside brackets it is one in a language with decimal commas."""
    if len(text) > _LONGEST:
        raise InputError(_("That text is too long to be a matrix of weights."))
    plain = re.sub(r"\A\s*\w+\s*=|\\(begin|end)\{\w+\}", "", _unwrapped(text))  # W1 =
    plain = plain.replace("\\\\", "\n").replace("&", "\t")
    if "\n" not in plain.strip() and (plain.count("[") == 1 or re.search(r"\d[ \t]+[-−.\d]", plain)):
        plain = plain.replace(";", "\n")  # as in MATLAB
    lines = [line for part in re.split(r"[\r\n\])]", plain) if (line := part.strip(" \t,;[(\ufeff"))]
    with_decimal_commas = [re.split(r",?[\s;]+", line) for line in lines]
    between_commas = [re.split(r"[\s;,]+", line) for line in lines]
    readings = [rows for rows in (with_decimal_commas, between_commas) if _numbers(rows)]
    if "." in plain or re.search(r",\s", "|".join(lines)):
        readings = readings[-1:]
    elif (decimal_mark() == "," and "[" not in plain) or any(len(row) > 1 for row in with_decimal_commas):
        readings = readings[:1]
    if not readings:
        wrong = next((cell for row in between_commas for cell in row if parse_number(cell) is None), None)
        if wrong is None:
            raise InputError(_("A matrix needs the same count of numbers on every line."))
        raise InputError(_("“{text}” is not a number.").format(text=wrong[:40]))
    return _numbers(next((rows for rows in readings if len(rows[0]) == columns), readings[0]))


def _unwrapped(text: str) -> str:
    """A printed array without the words around it, and with each row on one line."""
    if calls := list(_CALL.finditer(text)):
        if len(calls) > 1:
            raise InputError(_("That text has several arrays. Paste one at a time."))
        end = text.rfind("]") + 1
        text = text[calls[0].end() : end if _OPTIONS.fullmatch(text, end) else None]
    if "[" in text and re.search(r"\.\.\.|…", text):
        raise InputError(_("The “...” stands for numbers that were not printed. Print the array’s tolist()."))
    # Within one pair of brackets, MATLAB starts a row on each line, and NumPy goes on with a long one.
    lines = text.strip().strip("[]").splitlines() or [""]
    goes_on = "[" in text and len(lines[0]) > _WRAPPED and len(lines[-1].split()) < len(lines[0].split())
    if calls or goes_on or re.search(r"\[\s*\[", text):
        return " ".join(text.splitlines())
    return text


def _numbers(rows: list[list[str]]) -> list[list[float]]:
    """Nothing, unless the rows are numbers in a rectangle."""
    values = [[number for cell in row if (number := parse_number(cell)) is not None] for row in rows]
    return values if {*map(len, rows), *map(len, values)} == {len(rows[0]) if rows else -1} else []
