"""Live numbers and words in columns, set in the largest type that fits."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import SHARE, Align, Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import inset
from nnviz.drawing.plots.bars import Bar, stretch
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LARGE, SMALL, mix

HEADER = 24  # the height of the columns' titles
_LEAST_HEIGHTS = {LARGE: 36, HEADING: 30, BODY: 25, SMALL: 0}  # of a row, for each size of type
_PADDING, _KEY = 0.4, 1.5  # in type sizes: the room on each side of a cell, and that for a marker


class Column(NamedTuple):
    title: str | Num = ""  # a number stands for its symbol
    align: Align = "right"  # those on the left are cut short if the table is too narrow
    width: float | None = None  # by default what its cells need


class Cell(NamedTuple):
    content: Num | str
    color: str | None = None
    bold: bool = False
    size: int | None = None  # by default the table's
    text: str | None = None  # words the number another way
    edit: Editable | None = None
    draw: Callable[[QRectF, int], object] | None = None  # in place of a text, given its room and type size


class Row(NamedTuple):
    cells: Sequence[Cell]
    id: Id | None = None  # the row lights up with it
    name: str = ""  # for its tooltip, and for those of its numbers in a column with no title
    click: Callable[[QPointF], object] | None = None
    fill: str | None = None
    outline: str | None = None
    key: tuple[int, str] | None = None  # a marker's shape and colour, before the first cell
    bar: Bar | None = None  # lies behind the row, up to its last column


NAME_AND_NUMBER = Column(align="left"), Column()


class Table:
    """Its rows share the height of `rect`. A row's bar has its full length at ±`longest`."""

    def __init__(
        self,
        canvas: Canvas,
        rect: QRectF,
        columns: Sequence[Column],
        rows: Sequence[Row],
        largest: int = LARGE,
        longest: float = 1,
    ) -> None:
        self.canvas, self.rect, self.columns, self.rows, self.longest = canvas, rect, columns, rows, longest
        self.header = HEADER if any(column.title for column in columns) else 0
        self.pitch = max(rect.height() - self.header, 0) / max(len(rows), 1)
        sizes = (size for size, least in _LEAST_HEIGHTS.items() if size <= largest and least <= self.pitch)
        for size in sizes:
            indent = _KEY * size if any(row.key for row in rows) else 0
            widths = [column.width or self._need(k, size) for k, column in enumerate(columns)]
            if (spare := rect.width() - indent - sum(widths)) >= 0:
                break
        else:  # the widest columns of text are cut to one width
            texts = sorted(width for width, c in zip(widths, columns, strict=True) if c.align == "left")
            most = max(((sum(texts[k:]) + spare) / len(texts[k:]) for k in range(len(texts))), default=0)
            widths = [min(w, most) if c.align == "left" else w for w, c in zip(widths, columns, strict=True)]
        gap = (rect.width() - indent - sum(widths)) / max(len(columns) - 1, 1)
        lefts = accumulate((width + gap for width in widths), initial=rect.left() + indent + _PADDING * size)
        self.size, self.rooms = size, [width - 2 * _PADDING * size for width in widths]
        self.xs = [x + SHARE[c.align] * room for x, c, room in zip(lefts, columns, self.rooms, strict=False)]

    def _need(self, k: int, size: int) -> float:
        title = self.columns[k].title
        widths = [text_width(title, SMALL) if isinstance(title, str) else size]
        for cell in (row.cells[k] for row in self.rows):
            content = cell.content
            text = content if isinstance(content, str) else cell.text or content.text(self.canvas.decimals)
            widths.append(text_width(text, cell.size or size, cell.bold))
        return max(widths) + 2 * _PADDING * size

    def draw(self, tops: Sequence[float] = ()) -> None:
        """`tops` puts the rows level with something beside them."""
        canvas, theme, rect = self.canvas, self.canvas.theme, self.rect
        for x, (title, align, _width) in zip(self.xs, self.columns, strict=True):
            at = QPointF(x, rect.top() + 10)
            if isinstance(title, Num):
                canvas.formula(title.symbol, at, self.size + 2, align=align)
            elif title:
                canvas.text(title, at, SMALL, theme.muted, align=align)
        for index, row in enumerate(self.rows):
            top = tops[index] if tops else rect.top() + self.header + index * self.pitch
            if self.header:
                color = theme.grid if index else theme.muted
                canvas.line(QPointF(rect.left(), top), QPointF(rect.right(), top), color, HAIRLINE)
            self.draw_row(row, top)

    def draw_row(self, row: Row, top: float) -> None:
        """At any height, so that a row can glide to its place."""
        canvas, theme = self.canvas, self.canvas.theme
        place = QRectF(self.rect.left(), top, self.rect.width(), self.pitch)
        band, fill = inset(place, 0, 1.5), theme.highlight if canvas.lit(row.id) else row.fill
        if fill or row.bar:
            canvas.box(band, fill or theme.panel, radius=5)
        if row.bar and canvas.shows(row.bar.number):
            value, track = row.bar.number.value, band.adjusted(0, 0, -self.rooms[-1] - self.size, 0)
            # On the yellow of a lit row, orange makes amber, where grey or blue would be muddy.
            shade = theme.negative if fill else row.bar.color or theme.signed(value)
            fill = mix(fill or theme.background, shade, 0.2)
            canvas.box(stretch(track, (0, self.longest), 0, abs(value)), fill, radius=5)
        if row.outline:
            canvas.box(band, None, row.outline, radius=5)
        if row.key:
            canvas.marker(
                QPointF(place.left() + self.size, band.center().y()), *row.key, round(0.4 * self.size)
            )
        if row.id is not None:
            canvas.add(Handle(place, row.id, row.name, row.click))
        for x, room, (title, align, _width), cell in zip(
            self.xs, self.rooms, self.columns, row.cells, strict=True
        ):
            content, color, bold, size, text, edit, draw = cell
            at, size = QPointF(x, top + self.pitch / 2), size or self.size
            if isinstance(content, Num):
                name = title if title and isinstance(title, str) else row.name
                canvas.number(
                    content, at, size, color, text=text, bold=bold, align=align, on=fill, edit=edit, name=name
                )
            elif draw:
                draw(QRectF(x - SHARE[align] * room, top, room, self.pitch), size)
            else:
                canvas.text(content, at, size, color, bold=bold, align=align, width=room + 1, on=fill)
