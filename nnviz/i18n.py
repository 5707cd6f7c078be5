"""The present language: translated messages, and numbers as that language writes them."""

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache

from nnviz import RESOURCES

LANGUAGES = {"en": "English", "pt_BR": "Português (Brasil)"}
_CONTEXT = "\x04"  # gettext's separator between a context and its message
_SUPERSCRIPTS = str.maketrans("0123456789-()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁽⁾")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_language = "en"


def language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language
    _language = code


@cache
def catalogue(code: str) -> dict[str, str]:
    """Every translation for a language, from all its .po files. A plural is filed under its own English."""
    import polib

    messages = {}
    for path in sorted((RESOURCES / "locale" / code).glob("*.po")):
        for entry in polib.pofile(str(path), encoding="utf-8"):
            if entry.msgid_plural:
                messages[entry.msgid], messages[entry.msgid_plural] = entry.msgstr_plural.values()
            else:
                messages[C_(entry.msgctxt, entry.msgid) if entry.msgctxt else entry.msgid] = entry.msgstr
    return messages


def _(message: str) -> str:
    """`message` in the present language. Call it when the text is shown, never at import."""
    translated = catalogue(_language).get(message) if _language != "en" else None
    return translated or message.rpartition(_CONTEXT)[2]


def ngettext(singular: str, plural: str, count: int) -> str:
    return _(singular if count == 1 else plural)


def N_(message: str) -> str:
    """Marks a message for the catalogue, to be translated later by `_`."""
    return message


def C_(context: str, message: str) -> str:
    """Like `N_`, for English words with two translations: the step function is not a training step."""
    return f"{context}{_CONTEXT}{message}"


def decimal_mark() -> str:
    return "," if _language == "pt_BR" else "."


def separator() -> str:
    """What stands between a vector's components."""
    return "; " if _language == "pt_BR" else ", "


def number(value: float, decimals: int | None = None) -> str:
    """`value` with a fixed number of decimals, or by default as short as six significant digits allow.

    Very large values, and small ones that would otherwise read as zero, get a power of ten.
    """
    return _number(float(value), decimals, _language)


@lru_cache(maxsize=8192)  # most numbers are written again in the next frame
def _number(value: float, decimals: int | None, language: str) -> str:
    if not math.isfinite(value):
        return "—" if math.isnan(value) else "∞" if value > 0 else "−∞"
    size = abs(value)
    if size >= 1e7 or 0 < size < (1e-4 if decimals is None else 0.5 * 10.0 ** -max(decimals, 3)):
        mantissa, exponent = f"{value:.{2 if decimals is None else min(decimals, 2)}e}".split("e")
        text = f"{float(mantissa):g}×10{superscript(int(exponent))}"
    elif decimals is None:
        text = f"{value:z.6g}" if size < 999_999 else f"{value:.0f}"
    else:
        text = f"{value:z.{decimals}f}"
    return text.replace("-", "−").replace(".", decimal_mark())


def typed(value: float) -> str:
    """`value` as the user would type it, for a field that `parse_number` reads back."""
    return f"{value:z.10g}".replace(".", decimal_mark())


@lru_cache(maxsize=4096, typed=True)
def integer(value: int) -> str:
    """A count. Its thousands are set apart by a thin space, which no language reads as a decimal mark."""
    return (f"{value:,}" if abs(value) >= 10_000 else str(value)).replace(",", "\u202f").replace("-", "−")


def percent(share: float, decimals: int = 0) -> str:
    """A share as a percentage, which reads 100% or 0% only when it is exactly that."""
    least = 10.0**-decimals
    value = min(max(100 * share, least), 100 - least) if 0 < share < 1 else 100 * share
    return f"{number(round(value, decimals), decimals)}%"


def vector(values: Iterable[float], decimals: int | None = None) -> str:
    return f"({separator().join(number(value, decimals) for value in values)})"


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(index: int | str) -> str:
    return str(index).translate(_SUPERSCRIPTS)


def parse_number(text: str) -> float | None:
    """A typed number with either decimal mark and no thousands separators, or None if it is not one."""
    plain = text.strip().replace("−", "-").replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", plain):
        return None
    value = float(plain)
    return value if math.isfinite(value) else None
