"""Symbols as plain text."""

from functools import lru_cache
from unicodedata import normalize

from nnviz.core.formula import Command, Matrix, Node, Num, Row, Word, math

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = str.maketrans("0123456789()+−T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁺⁻ᵀ")


@lru_cache(maxsize=2048)
def symbol_text(symbol: str | Row) -> str:
    """A symbol as text, for a sentence or a screen reader: `w^{(1)}_{12}` is w⁽¹⁾₁₂."""

    def text(node: Node) -> str:
        match node:
            case Row(items):
                return "".join(map(text, items))
            case Command("frac", (above, below)):
                return f"{text(above)}/{text(below)}"
            case Command(name, (inside,)):
                return _decorated(name, text(inside))
            case Num() | Matrix():
                return symbol_text(node.symbol)
            case Word(word):
                return word
        return str(node)

    return text(math("#", symbol))


def _decorated(command: str, text: str) -> str:
    if command == "_":
        return _subscript(text.split(","))
    if command == "^":
        return text.translate(_RAISED) if set(map(ord, text)) <= _RAISED.keys() else f"^{text}"
    if command == "hat":
        return normalize("NFC", text + "\N{COMBINING CIRCUMFLEX ACCENT}")
    return f"√{text}" if command == "sqrt" else text


def _subscript(parts: list[str]) -> str:
    """Unicode can lower digits but not words, which become an argument: `q_{bank,2}` is q₂(bank)."""
    numbers = ",".join(filter(str.isdecimal, parts)).translate(_LOWERED)
    words = ", ".join(part for part in parts if not part.isdecimal()).strip()
    return f"{numbers}({words})" if words else numbers
