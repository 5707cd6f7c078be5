"""Breaks Markdown into lines. The stage, the widgets and every export draw this one layout."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from nnviz.core.markup import BULLET, Block, Span, parse, run_together
from nnviz.core.study.glossary import marked
from nnviz.drawing.fonts import CAP_HEIGHT, LEADING, Face, elided, text_width
from nnviz.drawing.theme import LARGE, SMALL
from nnviz.formats.tex import Outlines, outlines

# As shares of the type size. At these sizes the small letters of all three fonts are about equally tall.
_CODE, _MATH = 0.92, 1.1
_INDENT, _CHIP, CODE_MARGIN, _DISPLAY_MARGIN = 1.2, 0.22, 0.6, 0.3
_NESTED = 0.88  # large type is smaller in an inner list
_ASCENT = (LEADING + CAP_HEIGHT) / 2
_LEAST_SHRINKING = 0.55  # of a formula that is too wide; beyond that it is shown as it was typed


class Piece(NamedTuple):
    """A stretch of one line in one style."""

    span: Span
    size: int
    x: float = 0
    width: float = 0
    formula: Outlines | None = None

    @property
    def face(self) -> Face:
        return "mono" if self.span.kind == "code" else "italic" if self.span.italic else "sans"

    @property
    def bold(self) -> bool:
        return self.span.bold and self.span.kind == "text"

    def measure(self, text: str) -> float:
        return text_width(text, self.size, self.bold, self.face)


class Line(NamedTuple):
    pieces: tuple[Piece, ...]
    baseline: float  # from the top of its paragraph
    bottom: float


class Paragraph(NamedTuple):
    block: Block
    size: int
    left: float
    right: float
    lines: tuple[Line, ...]
    height: float
    cramped: bool  # a line of code had to be broken, or a formula made smaller


@lru_cache(maxsize=256)
def paragraphs(
    text: str, width: float, size: int, bold: bool = False, glossary: str = "", brief: bool = False
) -> tuple[Paragraph, ...]:
    """`glossary` is the language whose terms are marked, if any. A `brief` text is all one paragraph."""
    blocks = _blocks(text, glossary, brief)
    made: list[Paragraph] = []
    lefts = [0.0]  # where the text of each open list starts
    numbers = [text_width(b.marker, size, True) for b in blocks if b.marker not in ("", BULLET)]
    for block in blocks:
        own = max(min(size, LARGE), round(size * _NESTED)) if block.depth > 1 else size
        if block.marker:
            indent = _INDENT * own if block.marker == BULLET else max(numbers) + 0.45 * size
            lefts[block.depth :] = [min(lefts[block.depth - 1] + indent, width / 2)]
        if bold:
            block = block._replace(spans=tuple(span._replace(bold=True) for span in block.spans))
        made.append(_paragraph(block, lefts[block.depth], width, own))
    return tuple(made)


@lru_cache(maxsize=64)
def _blocks(text: str, glossary: str, brief: bool) -> tuple[Block, ...]:
    blocks = run_together(parse(text)) if brief else parse(text)
    return marked(blocks, glossary) if glossary else blocks


def _paragraph(block: Block, left: float, right: float, size: int) -> Paragraph:
    margin = {"text": 0, "code": CODE_MARGIN, "math": _DISPLAY_MARGIN}[block.kind] * size
    side = margin if block.kind == "code" else 0
    room = max(right - left - 2 * side, size)
    pieces = [_piece(span, size, room, block.kind == "math") for span in block.spans]
    if block.kind == "code":
        rows = list(_code_rows(pieces, room))
        cramped = len(rows) > block.plain.count("\n") + 1
    else:
        rows = list(_rows(pieces, room, _CHIP * size))
        cramped = any(piece.formula and piece.width >= room for piece in pieces)
    lines, bottom = [], margin
    for row in rows:
        ascent, descent = _ASCENT * size, (LEADING - _ASCENT) * size
        for piece in row:
            if piece.formula:
                scale = piece.width / piece.formula.width
                ascent = max(ascent, piece.formula.ascent * scale)
                descent = max(descent, piece.formula.descent * scale)
        spare = room - row[-1].x - row[-1].width if row and block.kind == "math" else 0
        placed = tuple(piece._replace(x=piece.x + left + side + spare / 2) for piece in row)
        lines.append(Line(placed, bottom + ascent, bottom := bottom + ascent + descent))
    return Paragraph(block, size, left, right, tuple(lines), bottom + margin, cramped)


def _piece(span: Span, size: int, room: float, displayed: bool) -> Piece:
    """Not yet placed. Only a formula has its width."""
    if span.kind == "math":
        formula = outlines(span.text, inline=not displayed)
        if formula and _LEAST_SHRINKING * (width := formula.width * size * _MATH) <= room:
            return Piece(span, size, 0, min(width, room), formula)
        span = span._replace(kind="code", text=" ".join(span.text.split()))
    return Piece(span, max(min(size, SMALL), round(size * _CODE)) if span.kind == "code" else size)


def _words(pieces: Sequence[Piece]) -> Iterator[tuple[list[Piece], Piece | None]]:
    """Each word's parts, which may differ in style, and the space after it. None is the end of a line."""
    word: list[Piece] = []
    for piece in pieces:
        for part in [piece.span.text] if piece.formula else re.findall(r"[ \n]|[^ \n]+", piece.span.text):
            made = piece._replace(span=piece.span._replace(text=part))
            if piece.formula or part not in " \n":
                word.append(made if piece.formula else made._replace(width=made.measure(part)))
            else:
                yield word, made if part == " " else None
                word = []
    yield word, None


def _rows(pieces: Sequence[Piece], room: float, chip: float) -> Iterator[list[Piece]]:
    """Plain text breaks just where `fonts.wrapped` breaks it."""
    row: list[Piece] = []
    used = 0.0
    for word, space in _words(pieces):
        width = sum(part.width + 2 * chip * (part.span.kind == "code") for part in word)
        if used and word and used + width > room:
            yield _joined(row, chip)
            row, used = [], 0
        row += _within(_joined(word, 0), room) if width > room else word
        used += width
        if space:
            last = word[-1].span.text if word and _alike(word[-1], space) else ""
            used += space.measure(last + " ") - space.measure(last)
            row.append(space)
        else:
            yield _joined(row, chip)
            row, used = [], 0


def _code_rows(pieces: Sequence[Piece], room: float) -> Iterator[list[Piece]]:
    """A line that is too long goes on in the next, from whichever character it has come to."""
    most = max(1, int(room / pieces[0].measure("0"))) if pieces else 1
    row: list[Piece] = []
    used = 0
    for piece in pieces:
        for character in piece.span.text:
            if character == "\n" or used == most:
                yield _joined(row, 0)
                row, used = [], 0
            if character != "\n":
                row.append(Piece(Span(character, "code", syntax=piece.span.syntax), piece.size))
                used += 1
    yield _joined(row, 0)


def _alike(one: Piece, other: Piece) -> bool:
    return one.span[1:] == other.span[1:] and not one.formula


def _joined(parts: Sequence[Piece], chip: float) -> list[Piece]:
    """Side by side, with the neighbours of one style as one piece, and `chip` on each side of code."""
    groups: list[list[Piece]] = []
    for part in parts:
        if groups and _alike(groups[-1][0], part):
            groups[-1].append(part)
        else:
            groups.append([part])
    placed, x = [], 0.0
    for group in groups:
        first, text = group[0], "".join(part.span.text for part in group)
        text = text.rstrip() if group is groups[-1] else text
        width = first.width if first.formula else first.measure(text)
        margin = chip * (first.span.kind == "code")
        if text:
            placed.append(first._replace(span=first.span._replace(text=text), x=x + margin, width=width))
        x += width + 2 * margin
    return placed


def _within(pieces: Sequence[Piece], right: float) -> list[Piece]:
    """Cut short with an ellipsis, if they pass `right`."""
    if pieces[-1].x + pieces[-1].width <= right:
        return list(pieces)
    *kept, last = [piece for piece in pieces if piece.x + piece.measure("…") <= right] or pieces[:1]
    if last.formula:
        last = Piece(Span(""), last.size, last.x)
    text = elided(last.span.text + "…", right - last.x, last.size, last.bold, last.face)
    return [*kept, last._replace(span=last.span._replace(text=text), width=last.measure(text))]


def shortened(paragraph: Paragraph, height: float, more: bool = False) -> Paragraph:
    """The lines that fit, or at least one. An ellipsis says if anything, or `more` after it, is left out."""
    size, lines = paragraph.size, paragraph.lines
    count = max(1, sum(line.bottom <= height + 0.3 * LEADING * size for line in lines))
    if count == len(lines) and not more:
        return paragraph
    last, rest = lines[count - 1], lines[count].pieces if count < len(lines) else ()
    if paragraph.block.kind != "text":
        rest = ()
    parts = [*last.pieces, *[Piece(Span(" "), size)] * bool(rest), *rest, Piece(Span("…"), size)]
    joined = _joined(parts, _CHIP * size * (paragraph.block.kind != "code"))
    start = last.pieces[0].x - joined[0].x if last.pieces else paragraph.left
    pieces = _within([piece._replace(x=piece.x + start) for piece in joined], paragraph.right + 2)
    kept = (*lines[: count - 1], last._replace(pieces=tuple(pieces)))
    return paragraph._replace(lines=kept, height=paragraph.height - lines[-1].bottom + last.bottom)
