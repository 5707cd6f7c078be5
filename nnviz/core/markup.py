"""Markdown with LaTeX, as blocks of styled text. HTML, images and links stay text."""

import keyword
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from nnviz.formats.tex import formula_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

BULLET = "•"
Kind = Literal["text", "code", "math"]

# The first character of whatever might be markup.
_MARKUP = re.compile(
    r"[\\`*$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^(?:[-+](?=\s|$)|#(?=#*(?:\s|$))|~(?=~~))", re.MULTILINE
)
_NUMBERED = re.compile(r"^(\d+)(?=[.)](?:\s|$))", re.MULTILINE)
_INDENT = re.compile(r"^[^\S\n]", re.MULTILINE)
_PYTHON = re.compile(
    r"""(?P<comment>#.*)|(?P<string>"[^"\n]*"|'[^'\n]*')"""
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)|(?P<other>\w+|\s+|.)"
)
_MOST_LATEX = 2500  # characters that are typeset in one text, since each takes up to a millisecond


class Span(NamedTuple):
    text: str  # of mathematics, its LaTeX
    kind: Kind = "text"
    bold: bool = False
    italic: bool = False
    syntax: str = ""  # in Python code: "keyword", "string" or "comment"
    term: str = ""  # its key in the glossary

    @property
    def plain(self) -> str:
        return formula_text(self.text) if self.kind == "math" else self.text


class Block(NamedTuple):
    """A paragraph, a block of code or a displayed formula. A line break in its text is kept."""

    spans: tuple[Span, ...]
    kind: Kind = "text"
    depth: int = 0  # of the lists that it is in
    marker: str = ""  # the bullet or the number, if it begins an item
    blank_lines: int = 0  # before it

    @property
    def plain(self) -> str:
        return "".join(span.plain for span in self.spans)


@lru_cache(maxsize=512)
def parse(text: str) -> tuple[Block, ...]:
    if "\n" not in text and "\r" not in text and text == _all_escaped(text):  # most need no parser
        return (Block((Span(text.rstrip()),)),) if text else ()
    return tuple(_within_limit(_blocks(text)))


def plain(text: str) -> str:
    """Without its markup, for a screen reader, a tooltip or a spreadsheet."""
    lines: list[str] = []
    for block in parse(text):
        start = "  " * (block.depth - 1) + f"{block.marker} " if block.marker else "  " * block.depth
        lines += [""] * block.blank_lines + [start + block.plain]
    return "\n".join(lines)


def run_together(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """As one paragraph with no line breaks, for a place that has little height."""
    spans: list[Span] = []
    for block in blocks:
        start = " " * bool(spans) + f"{block.marker} " * bool(block.marker)
        spans += [Span(start), *(span._replace(syntax="") for span in block.spans)]
    tidied = (span._replace(text=re.sub(r"\s+", " ", span.text)) for span in spans if span.text)
    return (Block(tuple(tidied)),) if blocks else ()


def escaped(text: str) -> str:
    """Markdown that reads just as this plain text does. It is at most four times as long."""
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    might_pair = "$$" in text  # with another, once this is part of a longer text
    unmarked = not might_pair and all(map(_is_unmarked, parse(text)))
    return text if unmarked and plain(text) == text else _all_escaped(text)


def _is_unmarked(block: Block) -> bool:
    return block.kind == "text" and not block.depth and all(span == Span(span.text) for span in block.spans)


def _all_escaped(text: str) -> str:
    text = _NUMBERED.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", text))
    return _INDENT.sub(lambda space: f"&#{ord(space[0])};", text)


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import
    from markdown_it.rules_inline import emphasis
    from mdit_py_plugins.dollarmath.index import dollarmath_plugin

    def emphasis_outside_words(state: "StateInline", silent: bool) -> bool:
        """The stars of 2*3*4 multiply."""
        before, count = state.src[state.pos - 1] if state.pos else " ", len(state.delimiters)
        found = emphasis.tokenize(state, silent)
        if before.isalnum() or before in ")]":
            for delimiter in state.delimiters[count:]:
                delimiter.open = False
        return found

    made = MarkdownIt("zero", {"maxNesting": 100})
    made.enable(["list", "fence", "heading", "newline", "escape", "entity", "backticks", "emphasis"])
    made.inline.ruler.at("emphasis", emphasis_outside_words)
    # A price is no formula: none has a space just inside its dollar signs, or a digit just outside them.
    strict = dict.fromkeys(("allow_space", "allow_digits", "allow_labels", "allow_blank_lines"), False)
    return made.use(dollarmath_plugin, double_inline=True, **strict)


def _blocks(text: str) -> Iterator[Block]:
    lines = re.split(r"\r\n?|\n", text)
    numbers: list[int | None] = []  # of the next item, in each open list
    marker, heading = "", False
    for token in parser().parse(text):
        found: list[Block] = []
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                found = [Block(())] if marker else []  # an item that holds only a list
            case "bullet_list_close" | "ordered_list_close":
                numbers.pop()
            case "list_item_open" if (number := numbers[-1]) is not None:
                marker, numbers[-1] = f"{number}{token.markup}", number + 1
            case "list_item_open":
                marker = BULLET
            case "list_item_close" if marker:
                found = [Block(())]
            case "heading_open" | "heading_close":
                heading = token.nesting > 0
            case "inline":
                found = list(_paragraphs(token.children or (), heading))
            case "fence":
                found = [Block(_code(token.content.rstrip().expandtabs(4), token.info), "code")]
            case "math_block":
                found = [_displayed(token.content)]
        start = blank = token.map[0] if token.map else 0
        while found and blank and not lines[blank - 1].strip():
            blank -= 1
        for block in found:
            yield block._replace(depth=len(numbers), marker=marker, blank_lines=start - blank)
            marker, blank = "", start
        if token.type.endswith("list_open"):
            numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)


def _paragraphs(tokens: Sequence["Token"], heading: bool) -> Iterator[Block]:
    """One, unless a displayed formula divides it."""
    spans: list[Span] = []
    bold, italic, divided = int(heading), 0, False
    for token in tokens:
        bold += token.nesting * (token.tag == "strong")
        italic += token.nesting * (token.tag == "em")
        if token.type == "math_inline_double":
            if any(span.text.strip() for span in spans):
                yield Block((*spans[:-1], spans[-1]._replace(text=spans[-1].text.rstrip())))
            yield _displayed(token.content)
            spans, divided = [], True
            continue
        words = "\n" if token.tag == "br" else token.content
        if words := words.lstrip() if divided and not spans else words:
            kind: Kind = "code" if token.tag == "code" else "math" if token.tag == "math" else "text"
            spans.append(Span(words, kind, bold > 0, italic > 0))
    if spans:
        yield Block(tuple(spans))


def _displayed(latex: str) -> Block:
    return Block((Span(" ".join(latex.split()), "math"),), "math")


def _code(code: str, language: str) -> tuple[Span, ...]:
    if language.strip().lower() not in ("python", "py"):
        return (Span(code, "code"),)
    parts = _PYTHON.finditer(code)
    return tuple(Span(part[0], "code", syntax=str(part.lastgroup).removeprefix("other")) for part in parts)


def _within_limit(blocks: Iterator[Block]) -> Iterator[Block]:
    """Formulas past the limit are shown as they were typed."""
    left = _MOST_LATEX
    for block in blocks:
        spans = []
        for span in block.spans:
            left -= len(span.text) * (span.kind == "math")
            spans.append(span._replace(kind="code") if left < 0 and span.kind == "math" else span)
        yield block._replace(spans=tuple(spans))
