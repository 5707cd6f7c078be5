"""Formulas and Markdown as HTML for Moodle, where a user's text must stay text. No Qt."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from nnviz import i18n
from nnviz.core.formula import Command, Equation, Matrix, Node, Num, Row, Word, math
from nnviz.core.markup import Span, parse

# What begins or ends a tag, a gap, LaTeX, a file's address, a link or an emoticon.
_SIGNS = re.compile(r"[\"#$&):<>@\[\\{}~]")
_OPERATORS = ("+", "−", "×", "·", "/", "⊙")
_MATRIX = (
    "display:inline-block;vertical-align:middle;text-align:right;"
    "border:solid;border-width:0 1px;border-radius:8px;padding:0 8px;margin:4px 0"
)


def literal(text: str) -> str:
    """It shows as `text`, and has no sign that a browser, the importer or a filter would act on."""
    return _SIGNS.sub(lambda sign: f"&#{ord(sign[0])};", text)


def words(text: str) -> str:
    """The same, marked for the filters that go by words, and for MathJax, to pass over."""
    return f'<span class="nolink"><span class="tex2jax_ignore mathjax_ignore">{literal(text)}</span></span>'


def prose(markdown: str) -> Iterator[str]:
    """Its paragraphs. Its mathematics is left to Moodle's MathJax."""
    for block in parse(markdown):
        inside = "".join(map(_span, block.spans))
        if block.kind == "code":
            yield f"<pre>{inside}</pre>"
        else:
            style = ' style="text-align:center"' if block.kind == "math" else ""
            style = f' style="margin-left:{1.5 * block.depth}em"' if block.depth else style
            yield f"<p{style}>{block.marker} {inside}</p>"


def _span(span: Span) -> str:
    if span.kind == "math":
        return rf"\({literal(span.text)}\)"
    html = words(span.text).replace("\n", "<br>")
    for tag, wanted in (("code", span.kind == "code"), ("b", span.bold), ("i", span.italic)):
        html = f"<{tag}>{html}</{tag}>" if wanted else html
    return html


class Writer(NamedTuple):
    """Writes a formula on one line, with no need of MathJax."""

    decimals: int
    symbolic: bool = True  # numbers stand as their symbols
    upright: bool = False
    script: bool = False

    def write(self, node: Node) -> str:
        match node:
            case str():
                return self._token(node)
            case Word(text):
                return literal(text)
            case Row():
                items = _subscripts_first(node.items)
                return "".join(self._item(items, index) for index in range(len(items)))
            case Num() | Matrix() if self.symbolic and node.symbol:
                return _symbol(node.symbol, self._replace(upright=False), i18n.language())
            case Num():
                return node.text(self.decimals)
            case Matrix():
                rows = "<br>".join("&emsp;".join(map(self.write, row)) for row in node.rows)
                return f"[{rows}]" if len(node.rows) == 1 else f'<span style="{_MATRIX}">{rows}</span>'
        return self._command(node)

    def stated(self, equation: Equation) -> str:
        """`symbol = formula in symbols`"""
        result = equation.result if equation.result and equation.result.symbol else None
        return " = ".join(self.write(side) for side in (result, equation.symbols or equation.formula) if side)

    def worked(self, equation: Equation) -> str:
        """And on: `= formula in numbers = result`, without saying anything twice."""
        numbers, sides = self._replace(symbolic=False), [self.stated(equation)]
        result = numbers.write(equation.result) if equation.result else ""
        filled = numbers.write(equation.formula) if equation.formula else result
        if filled != result and not sides[0].endswith(filled):
            sides.append(filled)
        return " = ".join([*sides, f"<b>{result}</b>"])

    def _item(self, items: tuple[Node, ...], index: int) -> str:
        """With the brackets that a negative number or a fraction needs among its neighbours."""
        text = self.write(item := items[index])
        before = next((other for other in reversed(items[:index]) if other != " "), "")
        after = items[index + 1] if index + 1 < len(items) else " "
        unclear = False
        if isinstance(item, Num):
            tight = _is(after, "^") or before == "/"
            unclear = (text.startswith("−") and (tight or before in _OPERATORS)) or (tight and "×" in text)
        elif _is(item, "frac"):
            following = next((other for other in items[index + 1 :] if other != " "), "=")
            unclear = before in ("×", "·", "/") or following not in ("=", "+", "−", ")", "]", ",")
        return f"({text})" if unclear else text

    def _token(self, token: str) -> str:
        if token == "×" and self.symbolic:
            return "·"
        if token == "," and not self.script:
            return i18n.separator().strip()
        if token[0].isdigit():
            return token.replace(".", i18n.decimal_mark())
        if len(token) == 1 and token.isalpha() and not (self.upright or token in "ΣΔΠ"):
            return f"<i>{token}</i>"
        return token if token in ("(", ")", "[", "]") else literal(token)

    def _command(self, command: Command) -> str:
        inside = command.parts[0]
        match command.name:
            case "frac":
                return f"{self._grouped(inside)}/{self._grouped(command.parts[1])}"
            case "sqrt":
                return f"√{self._grouped(inside)}"
            case "elided":
                return "⋯"
            case "hat":
                letter = self._replace(upright=True).write(inside)
                return f"<i>{'ŷ' if letter == 'y' else letter + chr(0x302)}</i>"
            case "_" | "^":
                tag = "sub" if command.name == "_" else "sup"
                return f"<{tag}>{self._replace(script=True).write(inside)}</{tag}>"
        text = self._replace(upright=True).write(inside)
        return f"<b>{text}</b>" if command.name == "bold" else text

    def _grouped(self, row: Row) -> str:
        """In brackets, unless it is a single factor."""
        html = self.write(row)
        outside = re.sub(r"<(su[bp])>.*?</\1>|<.*?>", "", html)
        return f"({html})" if any(sign in outside for sign in (" ", *_OPERATORS)) else html


@lru_cache(maxsize=2048)
def _symbol(symbol: str | Row, writer: Writer, language: str) -> str:
    """Every variant has the same ones."""
    return writer.write(math("#", symbol))


def _subscripts_first(items: tuple[Node, ...]) -> tuple[Node, ...]:
    """HTML cannot stack the two, and an index reads best next to its letter."""
    ordered = list(items)
    for index, (one, other) in enumerate(pairwise(items)):
        if _is(one, "^") and _is(other, "_"):
            ordered[index : index + 2] = other, one
    return tuple(ordered)


def _is(node: Node, name: str) -> bool:
    return isinstance(node, Command) and node.name == name
