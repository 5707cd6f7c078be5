"""The presenter's pen: marks over the stage, which belong to no lesson."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.shapes import polyline_path
from nnviz.drawing.theme import THICK
from nnviz.i18n import _


class Ink:
    def __init__(self) -> None:
        self.active = False
        self.strokes: list[list[tuple[float, float]]] = []

    def draw(self, canvas: Canvas, stage: QRectF) -> None:
        for stroke in self.strokes:
            for color, width in ((canvas.theme.background, THICK + 3), (canvas.theme.pen, THICK)):
                canvas.path(polyline_path(np.array(stroke)), None, color, width)
        if self.active:
            canvas.add(Handle(stage, name=_("Pen"), click=lambda at: None, drag=self._extend))

    def _extend(self, start: QPointF, now: QPointF) -> None:
        first = (start.x(), start.y())
        if not (self.strokes and first in (self.strokes[-1][0], self.strokes[-1][-1])):
            self.strokes.append([first])
        self.strokes[-1].append((now.x(), now.y()))
