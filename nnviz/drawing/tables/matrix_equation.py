"""Heat maps in a row, with signs between them."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Row
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import rows
from nnviz.drawing.tables.heatmap import Heatmap, least_cell
from nnviz.drawing.theme import FORMULA, HEADING, SMALL
from nnviz.drawing.typeset import typeset_symbol

_SPACE = 12


class Sign(NamedTuple):
    formula: Row
    label: str = ""  # above it, such as an activation's name

    def width(self, canvas: Canvas) -> float:
        return max(typeset_symbol(self.formula, canvas.style()).width, text_width(self.label, SMALL))

    def draw(self, canvas: Canvas, at: QPointF, room: float) -> None:
        box = typeset_symbol(self.formula, canvas.style())
        scale = min(1, max(room / max(box.width, 1), SMALL / FORMULA))
        canvas.typeset(box, at + QPointF(-box.width / 2, 0.28 * FORMULA) * scale, scale)
        if self.label:
            canvas.text(self.label, at - QPointF(0, 26), SMALL, canvas.theme.muted)


class MatrixEquation:
    """Its matrices share a middle line, and the largest type that fits."""

    def __init__(self, canvas: Canvas, parts: Sequence[Heatmap | Sign], largest: int = FORMULA) -> None:
        self._canvas, self._parts, self._largest = canvas, parts, largest
        self._maps = [part for part in parts if isinstance(part, Heatmap)]
        self.rows = max((heatmap.shape[0] for heatmap in self._maps), default=0)
        self._signs = [part.width(canvas) for part in parts if isinstance(part, Sign)]
        self._between = sum(self._signs) + _SPACE * (len(parts) - 1)

    def least_width(self) -> float:
        """In which every number is still written."""
        return self._between + sum(heatmap.least_width(self._canvas) for heatmap in self._maps)

    def draw_wrapped(self, rect: QRectF) -> None:
        """On two lines, if only that lets it write its numbers. The second never begins after a sign."""
        canvas, parts = self._canvas, self._parts
        upper, lower = rows(rect, 1, 1, gap=4)
        cuts = [cut for cut in range(1, len(parts)) if isinstance(parts[cut - 1], Heatmap)]
        low = self.rows * least_cell("", SMALL).height() > self._band(upper).height()
        for cut in () if low or self.least_width() <= rect.width() else reversed(cuts):
            lines = [MatrixEquation(canvas, some, self._largest) for some in (parts[:cut], parts[cut:])]
            if all(line.least_width() <= rect.width() for line in lines):
                lines[0].draw(upper)
                lines[1].draw(lower)
                return
        self.draw(rect)

    def draw(self, rect: QRectF) -> None:
        canvas, of_signs, of_maps = self._canvas, iter(self._signs), iter(self._fit(rect))
        widths = [next(of_signs if isinstance(part, Sign) else of_maps) for part in self._parts]
        band = self._band(rect)
        x, y = band.center().x() - (sum(widths) + _SPACE * (len(widths) - 1)) / 2, band.center().y()
        for part, width in zip(self._parts, widths, strict=True):
            if isinstance(part, Heatmap):
                _left, top, foot = part.margins()
                part.draw(canvas, QRectF(x, band.top() - top, width, top + band.height() + foot))
            else:
                part.draw(canvas, QPointF(x + width / 2, y), rect.width())
            x += width + _SPACE

    def _band(self, rect: QRectF) -> QRectF:
        """What the titles and shapes leave for the cells."""
        _lefts, tops, feet = zip((0, 0, 0), *(heatmap.margins() for heatmap in self._maps), strict=True)
        return rect.adjusted(0, max(tops), 0, -max(feet))

    def _fit(self, rect: QRectF) -> list[float]:
        """Sets the heat maps' type, and returns their widths."""
        canvas, room = self._canvas, rect.width() - self._between
        for size in range(self._largest, SMALL - 1, -2):
            for heatmap in self._maps:
                heatmap.largest = size
            if size > HEADING and self.rows * least_cell("", size).height() > self._band(rect).height():
                continue
            widths = [heatmap.size(canvas).width() for heatmap in self._maps]
            if sum(widths) <= room:
                return widths
        return _shared(room, [heatmap.least_width(canvas) for heatmap in self._maps])


def _shared(room: float, needs: list[float]) -> list[float]:
    """What is spare is shared evenly. Where room is short, wide matrices give way and vectors do not."""
    if (spare := room - sum(needs)) >= 0:
        return [need + spare / len(needs) for need in needs]
    widths = list(needs)
    for done, k in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        widths[k] = min(needs[k], room / (len(needs) - done))
        room -= widths[k]
    return widths
