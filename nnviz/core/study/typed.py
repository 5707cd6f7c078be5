"""Reads what a student types: a number or a calculation, or several of them in one line."""

import ast
import math
import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext, parse_number

THREE_DECIMALS = 0.001
LONGEST_VALUE = 500  # characters
STARTS = frozenset("0123456789-−.,([elmst√")  # of a value; the letters begin e, ln, max, sqrt and tanh

_POWER_OF_TEN = re.compile(r"\s*[×xX*·]\s*10(?:\^([+−-]?\d+)|(⁻?[⁰¹²³⁴-⁹]+))")
_TIMES = re.compile(r"(?<=[\d)])\s*[xX]\s*(?=[\d(.−-])")
# A space parts two values if the first is whole and the second begins anew. So it does in "2 -1", and it
# does not in "2 - 1", "2 +1" or "ln (2)".
_GAP = re.compile(r",\s+|(?:(?<=[\d)\]%°²³π])|(?<=\be))\s+(?=[\w(\[.√]|[−-]\S)")
_SEMICOLON = re.compile(";")


class Written(NamedTuple):
    value: float
    unit: float  # of its last digit


def read_value(text: str) -> Written:
    """A number, or a calculation, which counts as rounded to three decimals. Raises `InputError`."""
    last = text.rpartition("=")[2]  # of "z = 0.04 + 0.16 = 0.2"
    if len(text) <= LONGEST_VALUE:
        words = _words(last)
        if len(words) == 1 and (number := _number(words[0])):
            return number
        if (value := _calculated(last)) is not None:
            return Written(value, min(THREE_DECIMALS, second_digit(value)))
    message = _("“{text}” is not a number, nor a calculation such as 3×0.2, e^-2 or ln(2).")
    raise InputError(message.format(text=text.strip()[:40]))


def second_digit(value: float) -> float:
    """The unit of its second significant digit."""
    return 10.0 ** (math.floor(math.log10(abs(value))) - 1) if value else THREE_DECIMALS


def split_values(text: str, count: int) -> list[str]:
    """The `count` values of a line, of which some may be blank, or else its only one. Raises `InputError`."""
    if len(fields := _split(text, _SEMICOLON)) == count > 1:
        return fields
    if 0 < len(text) <= count * LONGEST_VALUE:
        words = _words(text)
        if len(words) in (1, count) and all(map(_number, words)) and not re.search(r"\d\s+\+", text):
            return words
        parts = [part for field in fields for part in _split(_TIMES.sub("×", field), _GAP) if part]
        if len(parts) in (1, count):
            return parts
        if count == len(fields) == 1 and _calculated(text) is not None:
            return fields
    message = ngettext(
        "Type {count} number.", "Type {count} numbers, with a space or a semicolon between them.", count
    )
    raise InputError(message.format(count=count))


def joined(values: Iterable[str]) -> str:
    """One line, which `split_values` takes apart again."""
    return "; ".join(value.strip(" ;") for value in values)


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    """At each separator that no bracket encloses."""
    parts, start, seen, depth = [], 0, 0, 0
    for found in separator.finditer(text):
        depth += sum((sign in "([") - (sign in ")]") for sign in text[seen : found.start()])
        seen = found.start()
        if depth <= 0:
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def _words(text: str) -> list[str]:
    """One for each number. What the screen writes as 4.85×10⁸ or 100 000 becomes 4.85e8 or 100000."""
    text = _POWER_OF_TEN.sub(lambda power: "e" + normalize("NFKC", power[1] or power[2]), text)
    text = text.replace("\u202f", "").replace("−", "-")
    return re.findall(r"[^\s;()\[\]]+", re.sub(r",\s", " ", text))


def _number(word: str) -> Written | None:
    digits = word.removesuffix("%").removesuffix("°")
    if (value := parse_number(digits)) is None:
        return None
    mantissa, _e, exponent = digits.lower().replace(",", ".").partition("e")
    unit = float(f"1e{int(exponent or 0) - len(mantissa.partition('.')[2])}")
    return Written(value / 100, unit / 100) if word.endswith("%") else Written(value, unit)


def _calculated(text: str) -> float | None:
    from nnviz.formats.expression import read_expression  # not needed to start

    try:
        expression = read_expression(_TIMES.sub("×", text.replace("\u202f", "")))
    except InputError:
        return None
    names = {node.id for node in ast.walk(expression.tree) if isinstance(node, ast.Name)}
    if names.intersection(expression.variables):
        return None
    value = float(expression(np.zeros(()), np.zeros(())))
    return value if math.isfinite(value) else None
