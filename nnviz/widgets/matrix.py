"""A matrix as a heat map with its numbers, linked to the other pictures and editable in place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from nnviz.scenes.formula import Matrix, Num
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Editable, Handle
from nnviz.widgets.layout import around, inset
from nnviz.widgets.theme import FORMULA, HEADING, LINE, SMALL, THIN, colormap
from nnviz.widgets.typeset import Style, typeset

_SHAPE, _HEADER = 22, 22


@dataclass
class Heatmap:
    """Where its cells are too small for numbers, it shows colours, and the number under the pointer."""

    entries: Matrix  # its symbol is the title
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()
    edit: Callable[[int, int], Editable | None] = lambda row, column: None
    known: Callable[[Num], bool] = lambda number: True  # the others are left blank
    show_shape: bool = True
    largest: int = HEADING  # type size, given the room

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.entries.rows), len(self.entries.rows[0])

    def _title_height(self) -> float:
        if not self.entries.symbol:
            return 0
        return max(
            40, typeset(self.entries, Style(symbolic=True)).height * max(20, self.largest) / FORMULA + 10
        )

    def _margins(self) -> tuple[float, float, float]:
        left = max((min(text_width(name, SMALL), 110) + 8 for name in self.row_names), default=0)
        top = self._title_height() + (_HEADER if self.column_names else 0)
        return left, top, _SHAPE if self.show_shape else 0

    def _widest(self, canvas: Canvas, size: int) -> float:
        texts = (number.text(canvas.decimals) for row in self.entries.rows for number in row)
        return text_width(max(texts, key=len), size) + 10

    def size(self, canvas: Canvas) -> QSizeF:
        """The room in which it shows its numbers comfortably."""
        left, top, foot = self._margins()
        down, across = self.shape
        return QSizeF(
            left + across * max(self._widest(canvas, self.largest) + 8, 48),
            top + foot + down * 2.2 * self.largest,
        )

    def draw(self, canvas: Canvas, rect: QRectF) -> QRectF:
        """Draws it in the middle of `rect`, no larger than `size`. Returns where the cells are."""
        theme, (down, across), (left, top, foot) = canvas.theme, self.shape, self._margins()
        size = self.size(canvas).boundedTo(rect.size())
        cells = around(rect.center(), size.width(), size.height()).adjusted(left, top, 0, -foot)
        width, height = cells.width() / across, cells.height() / down
        fitting = (
            s
            for s in range(self.largest, SMALL - 1, -2)
            if self._widest(canvas, s) <= width + 4 and s + 2 <= height
        )
        type_size = next(fitting, 0)

        def cell(j: int, i: int) -> QRectF:
            return QRectF(cells.left() + i * width, cells.top() + j * height, width, height)

        def handle(j: int, i: int) -> Handle:
            number = self.entries.rows[j][i]
            return Handle(
                cell(j, i), number.id, "" if type_size else canvas.written(number), edit=self.edit(j, i)
            )

        values = np.array(
            [
                [n.value if self.known(n) and not canvas.hidden(n.id) else 0 for n in row]
                for row in self.entries.rows
            ]
        )
        gradient = self.entries.rows[0][0].role == "gradient"
        strength = 0.3 if type_size else 0.9
        scaled = values / max(float(np.abs(values).max()), 1e-12 if gradient else 1.0)
        purples = (theme.background, theme.tint(theme.gradient, strength))
        canvas.image(
            cells, colormap(np.abs(scaled), purples) if gradient else theme.diverging(scaled, strength), False
        )
        rules = [(cells.left(), y, cells.right(), y) for y in cells.top() + height * np.arange(1, down)]
        rules += [(x, cells.top(), x, cells.bottom()) for x in cells.left() + width * np.arange(1, across)]
        if min(width, height) > 8:
            canvas.lines(np.array(rules), theme.border, 1 / canvas.pixels_per_unit)
        canvas.box(cells, None, theme.muted)
        canvas.add(
            Handle(cells, find=lambda at: handle(*_cell_at(at - cells.topLeft(), width, height, self.shape)))
        )
        all_lit = all(number.id in canvas.attention.step for row in self.entries.rows for number in row)
        if all_lit:
            canvas.box(inset(cells, -4), None, theme.highlight, 7, radius=3)
        for j, row in enumerate(self.entries.rows):
            for i, number in enumerate(row):
                fill = theme.tint(theme.gradient if gradient else theme.signed(number.value), strength)
                if canvas.hovered(number.id) or (not all_lit and canvas.lit(number.id)):
                    if type_size:
                        canvas.box(
                            inset(cell(j, i), 1),
                            fill := theme.highlight,
                            theme.ink if canvas.hovered(number.id) else None,
                        )
                    else:
                        canvas.box(cell(j, i), None, theme.ink, LINE if canvas.hovered(number.id) else THIN)
                if type_size and self.known(number):
                    canvas.text(
                        canvas.written(number),
                        cell(j, i).center(),
                        type_size,
                        theme.gradient if number.role == "gradient" else None,
                        on=fill,
                    )
                    canvas.add(handle(j, i))
        self._draw_names(canvas, cells, left, top)
        return cells

    def _draw_names(self, canvas: Canvas, cells: QRectF, left: float, top: float) -> None:
        muted, (down, across), middle = canvas.theme.muted, self.shape, cells.center().x()
        width, height = cells.width() / across, cells.height() / down
        if self.entries.symbol:
            canvas.formula(
                self.entries,
                QPointF(middle, cells.top() - top + self._title_height() / 2 - 2),
                max(20, self.largest),
                symbolic=True,
            )
        if self.show_shape:
            canvas.text(f"{down} × {across}", QPointF(middle, cells.bottom() + 15), SMALL, muted)
        for j, name in enumerate(self.row_names if height >= SMALL else ()):
            canvas.text(
                name,
                QPointF(cells.left() - 7, cells.top() + (j + 0.5) * height),
                SMALL,
                align="right",
                width=left - 7,
            )
        for i, name in enumerate(self.column_names if width >= 20 else ()):
            canvas.text(
                name,
                QPointF(cells.left() + (i + 0.5) * width, cells.top() - 13),
                SMALL,
                muted,
                width=width - 2,
            )


def _cell_at(offset: QPointF, width: float, height: float, shape: tuple[int, int]) -> tuple[int, int]:
    return min(int(offset.y() / height), shape[0] - 1), min(int(offset.x() / width), shape[1] - 1)
