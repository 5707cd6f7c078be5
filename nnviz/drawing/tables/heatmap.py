"""An array as a heat map with its numbers, linked to the other pictures and editable in place."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from nnviz import i18n
from nnviz.core.formula import Id, Matrix, Num, Row, math
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import brief
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import ROW, draw_color_bar
from nnviz.drawing.theme import FORMULA, HEADING, LINE, SMALL, THICK, THIN, Theme, colormap, qcolor
from nnviz.drawing.typeset import Style, typeset
from nnviz.model.arrays import Array

_TITLE, _SHAPE, _HEADER, _BAR, _LONGEST_NAME = 40, 22, 22, ROW + 6, 110
_STRONG = 0.9  # the strength of colours that are not written on
_MASKED = 0.4  # how much of its colour a masked cell keeps
_NARROWEST = 48  # a cell's width, given the room
_MEASURED = 64  # numbers that decide the width of the cells, besides the lowest and the highest
_USUAL = Num(-0.5)  # measured in place of a hidden number


def least_cell(text: str, size: int) -> QSizeF:
    """In which this text is written at this size. Only the smallest type is packed tight."""
    spare = size - SMALL
    return QSizeF(text_width(text, size) + 6 + spare, size + 2 + spare)


class Scale(NamedTuple):
    """Colours deepen from 0 to ±`reach`: the theme's two, or `color` for both signs, or these two."""

    reach: float
    color: str = ""
    negative: str = ""

    def colors(self, theme: Theme, strength: float) -> tuple[str, str, str]:
        low, high = self.negative or self.color or theme.negative, self.color or theme.positive
        return theme.tint(low, strength), theme.background, theme.tint(high, strength)

    def draw_bar(self, canvas: Canvas, rect: QRectF, label: str = "", strength: float = _STRONG) -> None:
        colors, reach = self.colors(canvas.theme, strength), float(f"{self.reach:.3g}")
        low, shown = (0, colors[1:]) if colors[0] == colors[2] else (-reach, colors)
        draw_color_bar(canvas, rect, shown, i18n.number(low), i18n.number(reach), label)


class Cells:
    """Where a heat map's cells were drawn."""

    def __init__(self, rect: QRectF, down: int, across: int) -> None:
        self.rect, self.down, self.across = rect, down, across
        self.left, self.top = rect.left(), rect.top()
        self.width, self.height = rect.width() / across, rect.height() / down

    def cell(self, j: int, i: int) -> QRectF:
        return QRectF(self.left + i * self.width, self.top + j * self.height, self.width, self.height)

    def bounds(self, chosen: Array) -> QRectF | None:
        j, i = np.nonzero(chosen)
        return self.cell(j.min(), i.min()).united(self.cell(j.max(), i.max())) if len(j) else None

    def hold(self, size: QSizeF) -> bool:
        return size.width() <= self.width and size.height() <= self.height

    def under(self, at: QPointF) -> tuple[int, int]:
        offset = at - self.rect.topLeft()
        j, i = int(offset.y() / self.height), int(offset.x() / self.width)
        return min(j, self.down - 1), min(i, self.across - 1)

    def rules(self) -> Array:
        """The lines between the cells."""
        left, top, right, foot = self.left, self.top, self.rect.right(), self.rect.bottom()
        downs = (top + j * self.height for j in range(1, self.down))
        acrosses = (left + i * self.width for i in range(1, self.across))
        return np.array([(left, y, right, y) for y in downs] + [(x, top, x, foot) for x in acrosses])

    def outline(self, chosen: Array) -> Array:
        """The lines between the chosen cells and the others."""
        framed = np.zeros((self.down + 2, self.across + 2), bool)
        framed[1:-1, 1:-1] = chosen
        j, i = np.nonzero(framed[1:, 1:] != framed[:-1, 1:])
        level = np.array((i, j, i + 1, j))
        j, i = np.nonzero(framed[1:, 1:] != framed[1:, :-1])
        ends = np.hstack((level, (i, j, i, j + 1))).T
        placed: Array = ends * ([self.width, self.height] * 2) + [self.left, self.top] * 2
        return placed


@dataclass
class Heatmap:
    """Small cells get fewer decimals, and tiny ones only colours. The pointer then tells each number.

    What is not finite is grey. A hidden answer has no part in the colours, the scale or the cells' width.
    `mask` and `blank` broadcast against the entries, and `edit` and `tip` take an entry's indices.
    """

    entries: Quantity | Matrix  # its symbol is the title, and a vector is a column
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()
    _: KW_ONLY
    scale: Scale | None = None  # by default up to the largest size shown, and at least 1 unless a gradient
    bar: str | None = None  # the label of a colour bar under it
    mask: Array | bool = False  # entries that take no part, and are greyed
    blank: Array | bool = False  # entries that are yet to be computed
    shades: Array | None = None  # what the colours show in place of the values
    arrange: Callable[[Array], Array] = np.asarray  # picks or turns what is shown, such as `np.transpose`
    edit: Callable[..., Editable | None] | None = None
    tip: Callable[..., str] | None = None  # by default the number, where it is not written in full
    places: int | None = None  # the numbers are made `brief`, with these decimals
    show_shape: bool = True
    largest: int = HEADING  # type size, given the room; 0 for colours alone
    wide: bool = False  # it fills its rectangle across, to line up with another
    _longest: str = field(default="", init=False)
    _written: dict[int, tuple[tuple[int, ...], Num]] = field(default_factory=dict, init=False)

    @cached_property
    def _values(self) -> Array:
        return self.entries.values

    @cached_property
    def _order(self) -> Array:
        """Each cell's place in the flattened entries."""
        order = self.arrange(np.arange(self._values.size).reshape(self._values.shape))
        return order.reshape(len(order), -1)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._order.shape)

    @cached_property
    def _none(self) -> Array:
        return np.zeros(self.shape, bool)

    @cached_property
    def _blank(self) -> Array:
        return self._in_cells(self.blank)

    def _in_cells(self, array: Array | bool) -> Array:
        if array is False:
            return self._none
        whole = np.empty(self._values.shape, np.asarray(array).dtype)
        whole[...] = array
        return whole.take(self._order)

    def _cells_of(self, ids: Collection[Id]) -> Array:
        if not (ids and (places := self.entries.places(ids))):
            return self._none
        found = np.zeros(self._values.shape, bool)
        for index in places:
            found[index] = True
        return found.take(self._order)

    def _index(self, cell: int) -> tuple[int, ...]:
        """Of the entry that a cell shows. Cells count row by row."""
        place: int = self._order.item(cell)
        index: tuple[int, ...] = ()
        for size in self._values.shape[:0:-1]:
            place, k = divmod(place, size)
            index = (k, *index)
        return (place, *index)

    def _entry(self, canvas: Canvas, cell: int) -> tuple[tuple[int, ...], Num]:
        """A cell's index, and its number as it is measured and then written."""
        if cell not in self._written:
            number = self.entries[index := self._index(cell)]
            shown = number if self.places is None else brief(number, canvas.decimals, self.places)
            self._written[cell] = index, shown
        return self._written[cell]

    @property
    def _title(self) -> float:
        return _title_height(self.entries.symbol, self.largest) if self.entries.symbol else 0

    def _widest(self, names: Sequence[str]) -> float:
        size = _name_size(self.largest)
        return min(max((text_width(name, size) for name in names), default=0), _LONGEST_NAME * size / SMALL)

    def margins(self) -> tuple[float, float, float]:
        """To the left of the cells, above them and below them."""
        left = self._widest(self.row_names) + 8 if self.row_names else 0
        top = self._title + (_HEADER if self.column_names else 0)
        return left, top, (_SHAPE if self.show_shape else 0) + (0 if self.bar is None else _BAR)

    def _least_cell(self, canvas: Canvas, size: int) -> QSizeF:
        if not self._longest:
            measured = list(range(min(self._order.size, _MEASURED)))
            if self._order.size > _MEASURED:
                values = np.nan_to_num(self._values.take(self._order), posinf=0, neginf=0)
                values[self._cells_of(canvas.attention.hidden)] = 0
                measured += [int(values.argmin()), int(values.argmax())]
            numbers = (self._entry(canvas, cell)[1] for cell in measured)
            texts = ((_USUAL if canvas.hidden(n.id) else n).text(canvas.decimals) for n in numbers)
            self._longest = max(texts, key=len)
        return least_cell(self._longest, size)

    def size(self, canvas: Canvas) -> QSizeF:
        """The room in which it shows its numbers comfortably."""
        left, _top, _foot = self.margins()
        numbers, names = self._least_cell(canvas, self.largest).width(), self._widest(self.column_names)
        return QSizeF(left + self.shape[1] * max(numbers + 4, names + 8, _NARROWEST), self._height())

    def _height(self) -> float:
        _left, top, foot = self.margins()
        return top + foot + self.shape[0] * 2.2 * self.largest

    def least_width(self, canvas: Canvas) -> float:
        """In which it still writes its numbers and its columns' names."""
        width = max(self._least_cell(canvas, SMALL).width() + 1, min(self._widest(self.column_names), 60) + 3)
        return self.margins()[0] + self.shape[1] * width

    def draw(self, canvas: Canvas, rect: QRectF) -> Cells:
        """Draws it in the middle of `rect`, no larger than `size`."""
        left, top, foot = self.margins()
        width, height = rect.width(), min(rect.height(), self._height())
        if not self.wide and width > left + self.shape[1] * _NARROWEST:
            width = min(width, self.size(canvas).width())
        left = min(left, max(0.6 * rect.width(), rect.width() - self.shape[1] * SMALL))
        cells = self.fill(canvas, around(rect.center(), width, height).adjusted(left, top, 0, -foot))
        self._draw_names(canvas, cells, left, top)
        return cells

    def fill(self, canvas: Canvas, rect: QRectF) -> Cells:
        """Draws the cells over the whole of `rect`, with no title, names or shape."""
        cells = Cells(rect, *self.shape)
        type_size, places = self._type(canvas, cells)
        strength = canvas.theme.pale if type_size else _STRONG
        scale = self._draw_colors(canvas, cells, strength)
        self._draw_numbers(canvas, cells, scale, type_size, places)
        if self.bar is not None:
            place = QRectF(rect.left(), rect.bottom() + self.margins()[2] - ROW, rect.width(), ROW)
            scale.draw_bar(canvas, place, self.bar, strength)
        return cells

    def _type(self, canvas: Canvas, cells: Cells) -> tuple[int, int | None]:
        """The size of the numbers, or 0 for none, and their decimals if they must be cut short."""
        if not (self.largest and cells.hold(least_cell("0", SMALL))):
            return 0, None
        for size in range(self.largest, SMALL - 1, -2):
            if cells.hold(self._least_cell(canvas, size)):
                return size, None
        if self._values.dtype.kind in "iu":  # of counts, those that fit are worth writing
            return SMALL, 0
        for places in range(max(canvas.decimals, 2), 1, -1):
            if cells.hold(least_cell("−0." + "0" * places, SMALL)):
                return SMALL, min(places, canvas.decimals)
        return 0, None

    def _draw_colors(self, canvas: Canvas, cells: Cells, strength: float) -> Scale:
        """Returns the scale that it used."""
        theme = canvas.theme
        values = (self._values if self.shades is None else self.shades).take(self._order).astype(float)
        values[self._blank | self._cells_of(canvas.attention.hidden)] = 0
        if self.places is not None:  # what is written as zero
            values[np.abs(values) < 0.5 * 10.0**-self.places] = 0
        grey = ~np.isfinite(values)
        values[grey] = 0
        largest = float(np.abs(values).max())
        usual = Scale(largest, theme.gradient) if self.entries.role == "gradient" else Scale(max(largest, 1))
        scale = self.scale or usual
        values /= max(scale.reach, 1e-12)
        if self.mask is not False:
            values[self._in_cells(self.mask)] *= _MASKED
        pixels = colormap(values, scale.colors(theme, strength), -1, 1)
        pixels[grey] = qcolor(theme.grid).rgb()
        canvas.image(cells.rect, pixels, smooth=False)
        if self.largest and min(cells.width, cells.height) > 8:
            canvas.lines(cells.rules(), theme.border, canvas.pixel)
        canvas.box(cells.rect, None, theme.muted)
        return scale

    def _draw_numbers(
        self, canvas: Canvas, cells: Cells, scale: Scale, size: int, places: int | None
    ) -> None:
        """With a `size` of 0 there is no room for them, and only those that are lit are marked."""
        theme, attention, blank = canvas.theme, canvas.attention, self._blank

        def handle(j: int, i: int, index: tuple[int, ...], number: Num) -> Handle:
            name = "" if (size and places is None) or blank[j, i] else canvas.written(number)
            edit = self.edit(*index) if self.edit else None
            return Handle(cells.cell(j, i), number.id, self.tip(*index) if self.tip else name, edit=edit)

        def find(at: QPointF) -> Handle:
            j, i = cells.under(at)
            index = self._index(j * cells.across + i)
            return handle(j, i, index, self.entries[index])

        canvas.add(Handle(cells.rect, find=find))
        canvas.arrays.append(lambda ids: cells.bounds(self._cells_of(ids)))
        lit, hovered = (
            self._cells_of(attention.step),
            self._cells_of([attention.hovered] if attention.hovered else []),
        )
        if lit.all():
            canvas.box(inset(cells.rect, -2.5), None, theme.highlight, THICK, radius=2)
            lit = hovered
        if not size:
            for chosen, width in (lit, THIN), (hovered, LINE):
                if chosen.any():
                    canvas.lines(cells.outline(chosen), theme.ink, width, caps=True)
            return
        lit, masked = lit | hovered, self._in_cells(self.mask)
        deepest = theme.tint(scale.color or theme.positive, theme.pale)
        for k, (is_lit, is_blank, is_masked) in enumerate(
            zip(lit.flat, blank.flat, masked.flat, strict=True)
        ):
            j, i = divmod(k, cells.across)
            if is_lit:
                canvas.box(inset(cells.cell(j, i), 1), theme.highlight, theme.ink if hovered[j, i] else None)
            if is_blank:
                continue
            index, number = self._entry(canvas, k)
            color = theme.gradient if number.role == "gradient" else None
            fill = theme.highlight if is_lit else deepest
            if is_masked and not is_lit:
                color, fill = theme.tint(theme.muted, 0.7), theme.panel
            canvas.add(cell := handle(j, i, index, number))
            text = _fitted(canvas, number, cells, size, places)
            canvas.text(text, cell.rect.center(), size, color, on=fill)

    def _draw_names(self, canvas: Canvas, cells: Cells, left: float, top: float) -> None:
        size = _name_size(self._type(canvas, cells)[0]) if self.row_names or self.column_names else 0
        muted, rect, middle = canvas.theme.muted, cells.rect, cells.rect.center().x()
        if self.entries.symbol:
            at = QPointF(middle, rect.top() - top + self._title / 2 - 2)
            color = canvas.theme.gradient if self.entries.role == "gradient" else None
            canvas.formula(self.entries.symbol, at, max(20, self.largest), color, symbolic=True)
        if self.show_shape:
            canvas.text(f"{cells.down} × {cells.across}", QPointF(middle, rect.bottom() + 15), SMALL, muted)
        for j, name in enumerate(self.row_names if cells.height >= SMALL else ()):
            at = QPointF(rect.left() - 7, cells.cell(j, 0).center().y())
            canvas.text(name, at, size, align="right", width=left - 7)
        for i, name in enumerate(self.column_names if cells.width >= 20 else ()):
            at = QPointF(cells.cell(0, i).center().x(), rect.top() - 13)
            canvas.text(name, at, size, muted, width=cells.width - 2)


def _fitted(canvas: Canvas, number: Num, cells: Cells, size: int, places: int | None) -> str:
    """In full if that fits, and it was given or the others are in full too. Else with fewer decimals."""
    if places is None or number.given:
        text = canvas.written(number)
        if text_width(text, size) < cells.width:
            return text
    text = canvas.written(brief(replace(number, given=False, decimals=None), canvas.decimals, places))
    return text if text_width(text, size) < cells.width else "…"


def _name_size(numbers: int) -> int:
    """Of the rows' and columns' names, beside numbers of this size."""
    return min(max(numbers - 6, SMALL), HEADING)


@lru_cache(maxsize=256)
def _title_height(symbol: str | Row, size: int) -> float:
    height = typeset(math("#", symbol), Style(symbolic=True)).height
    return max(_TITLE, height * max(20, size) / FORMULA + 10)
