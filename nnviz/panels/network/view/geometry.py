"""Where the graph's neurons go, and how much is written on them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.drawing.fitting import brief, largest_type
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import around
from nnviz.drawing.legend import ROW
from nnviz.drawing.theme import SMALL
from nnviz.panels.network.scene.frame import NetworkFrame

_HEADER, _FOOTER = 52, ROW + 6
_LINE = 22  # of numbers above or below a neuron
_LEAST_RADIUS, _MOST_RADIUS = 20, 48
_TYPE = 0.56  # the largest size of a neuron's number, as a share of its radius


def digits(frame: NetworkFrame, size: int) -> float:
    """The width of a usual number."""
    return text_width("−0." + "0" * max(frame.decimals, 3), size, True)


def shortened(frame: NetworkFrame, number: Num) -> Num:
    """From 100 on, a computed number gives up decimals to stay near that width. The card has them all."""
    return number if number.given or abs(number.value) < 100 else brief(number, frame.decimals)


def has_room_for_numbers(frame: NetworkFrame, rect: QRectF) -> bool:
    sizes = frame.settings.sizes
    pitch = (rect.height() - _HEADER - _FOOTER) / max(sizes)
    margins = 220 if frame.settings.target else 130
    spacing = (rect.width() - margins) / (len(sizes) - 1)
    return pitch >= 2 * _LEAST_RADIUS + _LINE and spacing >= 2 * digits(frame, SMALL) + 62


class Geometry:
    def __init__(self, frame: NetworkFrame, rect: QRectF) -> None:
        sizes, target = frame.settings.sizes, bool(frame.settings.target)
        self.rect, self.numbered = rect, has_room_for_numbers(frame, rect)
        body = rect.adjusted(0, _HEADER, 0, -_FOOTER)
        pitch = min(body.height() / max(sizes), 210)
        self.roomy = self.numbered and rect.width() / len(sizes) > 210
        number = digits(frame, SMALL)
        if self.roomy:
            margin, loss = 76.0, max(min(0.17 * rect.width(), 190), number + 30)
        elif self.numbered:
            margin, loss = 48 if target else 58, number + 42
        else:
            margin, loss = max(40, 0.6 * number), number + 18
        self.xs = np.linspace(rect.left() + margin * 0.85, rect.right() - margin - loss * target, len(sizes))
        self.spacing = float(self.xs[1] - self.xs[0])
        # With room for two lines between neurons, δ is written above each. Else it shares the line below.
        self.two_lines = target and pitch >= 2 * (_LEAST_RADIUS + 4 + _LINE)
        if self.numbered:
            free = pitch - _LINE * (1 + self.two_lines) - 4
            self.radius = min(max(free / 2, _LEAST_RADIUS), _MOST_RADIUS, self.spacing / 5.5)
        else:
            self.radius = max(1.5, min(0.4 * pitch, 18))
        # A network too large for all its numbers may still have room for each neuron's own.
        self.valued = self.numbered or (self.radius >= 10 and self.spacing >= digits(frame, SMALL) + 50)
        widest = min(0.42 * self.spacing, 1.7 * margin, (margin + loss - 30) / 1.5 if target else np.inf) - 10
        self.size = largest_type(lambda size: size <= _TYPE * self.radius and digits(frame, size) <= widest)
        self.width = max(2 * self.radius, (digits(frame, self.size) + 10) * self.valued)
        self.loss_width = digits(frame, self.size) + (22 if self.roomy else 10)
        self.loss_x = rect.right() - max(self.loss_width / 2, 50 * self.roomy)
        middle = body.center().y() - (_LINE / 2 if self.numbered and not self.two_lines else 0)
        self.centres = []
        for x, size in zip(self.xs, sizes, strict=True):
            spread = pitch if self.numbered else min(body.height() / size, max(pitch, 46))
            heights = middle + (np.arange(size) - (size - 1) / 2) * spread
            self.centres.append(np.column_stack((np.full(size, x), heights)))

    def shape(self, column: int, j: int) -> QRectF:
        return around(QPointF(*self.centres[column][j]), self.width, 2 * self.radius)
