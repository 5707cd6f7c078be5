"""Draws Markdown, with its code, its mathematics and the marks under the glossary's terms."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtSvg import QSvgRenderer

from nnviz.core.formula import Id
from nnviz.core.markup import BULLET
from nnviz.drawing.canvas import Canvas, Label
from nnviz.drawing.fonts import CAP_HEIGHT, LEADING, text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.prose_layout import Paragraph, Piece, paragraphs, shortened
from nnviz.drawing.theme import BODY, HAIRLINE
from nnviz.i18n import _

_BLANK_LINE, _BETWEEN_BLOCKS = 0.6, 0.25  # as shares of the type size


class Flow(NamedTuple):
    """Paragraphs one under another, each with its distance from the top."""

    placed: tuple[tuple[float, Paragraph], ...]
    height: float
    whole: bool


@lru_cache(maxsize=128)
def flow(
    text: str,
    width: float,
    size: int = BODY,
    height: float = math.inf,
    *,
    bold: bool = False,
    glossary: str = "",
    brief: bool = False,
    blank_line: float = _BLANK_LINE,
) -> Flow:
    """As much as fits in `height`. `glossary` is the language whose terms are marked, if any."""
    placed: list[tuple[float, Paragraph]] = []
    bottom, every = 0.0, paragraphs(text, width, size, bold, glossary, brief)
    for paragraph in every:
        gap = paragraph.block.blank_lines * blank_line or _BETWEEN_BLOCKS * bool(placed)
        top = bottom + gap * size
        if placed and top + paragraph.lines[0].bottom > height + 0.3 * LEADING * size:
            top, last = placed.pop()
            placed.append((top, shortened(last, height - top, more=True)))
            break
        placed.append((top, kept := shortened(paragraph, height - top)))
        bottom = top + kept.height
        if kept is not paragraph:
            break
    return Flow(tuple(placed), bottom, not every or placed[-1][1] is every[-1])


def draw_prose(canvas: Canvas, text: str, rect: QRectF, size: int, blank_line: float = _BLANK_LINE) -> float:
    """Markdown from the top of `rect`, cut short at its foot. Returns the height that it took."""
    laid_out = flow(text, rect.width(), size, rect.height(), blank_line=blank_line)
    draw_flow(canvas, laid_out, rect.topLeft())
    return laid_out.height


def draw_flow(
    canvas: Canvas, laid_out: Flow, corner: QPointF, color: str | None = None, on: str | None = None
) -> None:
    for top, paragraph in laid_out.placed:
        draw_paragraph(canvas, paragraph, corner + QPointF(0, top), color, on)


def draw_paragraph(
    canvas: Canvas, paragraph: Paragraph, corner: QPointF, color: str | None = None, on: str | None = None
) -> None:
    """`on` is the fill behind it, if that is none of the theme's surfaces."""
    theme, size, code = canvas.theme, paragraph.size, paragraph.block.kind == "code"
    if code:
        box = QRectF(paragraph.left, 0, paragraph.right - paragraph.left, paragraph.height)
        canvas.box(box.translated(corner), theme.panel, theme.grid, radius=0.35 * size)
        color = on = None
    _draw_marker(canvas, paragraph, corner + QPointF(paragraph.left, paragraph.lines[0].baseline), on)
    for line in paragraph.lines:
        top = corner.y() + line.baseline - (1 + CAP_HEIGHT) * size / 2
        for piece in line.pieces:
            rect = QRectF(corner.x() + piece.x, top, piece.width, size)
            if piece.span.term:
                _mark(canvas, piece, rect.adjusted(-2, -0.15 * size, 2, 0.25 * size))
            behind = on
            if piece.span.kind == "code" and not code:
                chip = rect.adjusted(-0.2 * size, -0.1 * size, 0.2 * size, 0.12 * size)
                canvas.box(chip, behind := theme.tint(theme.muted, 0.13), radius=0.22 * size)
            syntax = {"keyword": theme.accent, "string": theme.good, "comment": theme.muted}
            shade = theme.readable(syntax.get(piece.span.syntax, color or theme.ink), behind)
            _draw_piece(canvas, piece, corner + QPointF(piece.x, line.baseline), shade)
        if line.pieces:
            left, right = line.pieces[0].x, line.pieces[-1].x + line.pieces[-1].width
            words = "".join(piece.span.plain for piece in line.pieces)
            least = min(piece.size for piece in line.pieces)
            canvas.labels.append(Label(QRectF(corner.x() + left, top, right - left, size), words, least))


def _draw_marker(canvas: Canvas, paragraph: Paragraph, start: QPointF, on: str | None) -> None:
    """To the left of where the first baseline starts."""
    marker, size, accent = paragraph.block.marker, paragraph.size, canvas.theme.accent
    middle = start - QPointF(0.9 * size, CAP_HEIGHT * size / 2)
    if marker == BULLET and paragraph.block.depth % 2:
        canvas.circle(middle, 0.17 * size, accent)
    elif marker == BULLET:
        canvas.circle(middle, 0.14 * size, None, accent, max(HAIRLINE, 0.07 * size))
    elif marker:
        middle.setX(start.x() - 0.45 * size - text_width(marker, size, True))
        canvas.text(marker, middle, size, accent, bold=True, align="left", on=on)


def _draw_piece(canvas: Canvas, piece: Piece, start: QPointF, color: str) -> None:
    if formula := piece.formula:
        scale = piece.width / formula.width
        height = (formula.ascent + formula.descent) * scale
        place = QRectF(start.x(), start.y() - formula.ascent * scale, piece.width, height)
        renderer(formula.svg, color).render(canvas.painter, place)
    elif words := piece.span.text.strip():  # an SVG's reader may drop the spaces at its ends
        spaces = piece.span.text.partition(words)[0]
        start += QPointF(piece.measure(spaces + words) - piece.measure(words), 0)
        canvas.write(words, start, color, piece.size, piece.bold, piece.face)


def _mark(canvas: Canvas, term: Piece, rect: QRectF) -> None:
    """A row of dots under a term, and the handle that asks for its definition."""
    theme, size, key = canvas.theme, term.size, term.span.term
    id, name = Id(f"term {key}"), _("Define “{term}”").format(term=term.span.plain.strip())
    define = canvas.attention.define
    canvas.add(Handle(rect, id, name, click=lambda at: define(key, rect)))
    if canvas.hovered(id):
        canvas.box(rect, theme.highlight, radius=4)
    radius = max(0.75, 0.04 * size)
    count = max(2, round((rect.width() - 6) / (4.5 * radius)))
    for index in range(count + 1):
        x = rect.left() + 3 + (rect.width() - 6) * index / count
        canvas.circle(QPointF(x, rect.bottom() - 0.15 * size), radius, theme.tint(theme.accent, 0.8))


@lru_cache(maxsize=256)
def renderer(svg: str, color: str) -> QSvgRenderer:
    """For a formula's outlines."""
    return QSvgRenderer(QByteArray(svg.replace("currentColor", color).encode()))
