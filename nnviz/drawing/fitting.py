"""Making text fit: the largest type that does, and numbers with fewer decimals."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import log10

from nnviz.core.formula import Num
from nnviz.drawing.fonts import text_width
from nnviz.drawing.theme import BODY, FORMULA, HEADING, LARGE, SMALL

_SIZES = FORMULA, LARGE, HEADING, BODY


def largest_type(fits: Callable[[int], bool], largest: int = LARGE) -> int:
    """The largest size of type that `fits`, or else the smallest."""
    return next((size for size in _SIZES if size <= largest and fits(size)), SMALL)


def type_within(room: float, largest: int = LARGE) -> int:
    """For type that grows with a picture: `type_within(rect.width() / 30)`."""
    return largest_type(lambda size: size <= room, largest)


def type_to_fit(texts: Iterable[str], width: float, largest: int = LARGE, bold: bool = False) -> int:
    longest = max(texts, key=lambda text: text_width(text, SMALL, bold), default="")
    return largest_type(lambda size: text_width(longest, size, bold) <= width, largest)


def brief(number: Num, decimals: int, places: int | None = None) -> Num:
    """As a column has room for: fewer decimals if large, and zero if tiny. A click shows it all."""
    size, places = abs(number.value), decimals if places is None else places
    if 10 <= size < 1e7:
        places = max(0, places - int(log10(size)))
    elif 0 < size < 0.5 * 10.0**-places:
        return replace(number, value=0.0, given=False, decimals=places)
    return number if places == decimals else replace(number, decimals=places)
