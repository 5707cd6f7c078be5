"""Small drawings in the theme's colours, for slides of words and the course's cards.

Each is drawn on a sheet of 200 × 150, which `draw` scales. They illustrate, and show no figures.
"""

from collections.abc import Callable
from itertools import pairwise, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainterPath, QTransform

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import around
from nnviz.drawing.theme import HAIRLINE, LINE, SMALL, THICK, THIN
from nnviz.i18n import _

_SHEET = QSizeF(200, 150)


def draw(canvas: Canvas, rect: QRectF, name: str) -> None:
    """As large as fits in the middle of `rect`."""
    scale = _SHEET.scaled(rect.size(), Qt.AspectRatioMode.KeepAspectRatio).width() / _SHEET.width()
    corner = around(rect.center(), scale * _SHEET.width(), scale * _SHEET.height()).topLeft()
    place = QTransform(scale, 0, 0, scale, corner.x(), corner.y())
    canvas.painter.save()
    canvas.painter.setTransform(place, True)
    labels = DRAWINGS[name](canvas) or {}
    canvas.painter.restore()
    for text, at in labels.items():
        canvas.text(text, place.map(at), max(SMALL, round(9.5 * scale)), bold=True)


def _curve(canvas: Canvas, start: QPointF, through: QPointF, end: QPointF, color: str, width: float) -> None:
    path = QPainterPath(start)
    path.quadTo(through, end)
    canvas.path(path, None, color, width)


def _node(canvas: Canvas, at: QPointF, radius: float, color: str) -> None:
    canvas.circle(at, radius, canvas.theme.tint(color, 0.2), color, LINE)


def _cell(canvas: Canvas) -> dict[str, QPointF]:
    theme, body = canvas.theme, QPointF(78, 75)
    branches = (
        (QPointF(64, 48), QPointF(40, 44), QPointF(30, 28), QPointF(14, 48)),
        (QPointF(58, 80), QPointF(38, 74), QPointF(12, 68), QPointF(14, 88)),
        (QPointF(66, 104), QPointF(44, 106), QPointF(18, 108), QPointF(34, 124)),
    )
    for index, (through, fork, *tips) in enumerate(branches):
        _curve(canvas, body, through, fork, theme.accent, THICK)
        for side, tip in enumerate(tips):
            _curve(canvas, fork, QPointF((fork.x() + tip.x()) / 2, fork.y()), tip, theme.accent, LINE)
            canvas.circle(tip, 4, theme.negative if (index + side) % 3 == 1 else theme.positive)
    _curve(canvas, body, QPointF(126, 88), fork := QPointF(172, 75), theme.accent, THICK)
    for tip in (QPointF(192, 56), QPointF(196, 76), QPointF(190, 96)):
        _curve(canvas, fork, QPointF(184, 72), tip, theme.accent, THIN)
        canvas.circle(tip, 2.5, theme.accent)
    _node(canvas, body, 19, theme.accent)
    canvas.circle(body, 6, theme.accent)
    canvas.arrow(QPointF(116, 96), QPointF(160, 96), theme.muted, THIN)
    for start, end in (
        (QPointF(84, 24), QPointF(60, 47)),
        (QPointF(34, 136), QPointF(34, 130)),
        (QPointF(106, 116), QPointF(91, 93)),
    ):
        canvas.line(start, end, theme.muted, HAIRLINE / 2)
    return {
        _("dendrites: x"): QPointF(96, 16),
        _("synapses: w"): QPointF(38, 143),
        _("cell body: z"): QPointF(118, 124),
        _("axon: ŷ"): QPointF(138, 64),
    }


def _neuron(canvas: Canvas) -> None:
    theme, centre = canvas.theme, QPointF(112, 75)
    for y, color, width in ((24, theme.positive, 5), (75, theme.negative, LINE), (126, theme.positive, THIN)):
        canvas.line(QPointF(22, y), centre, color, width)
        _node(canvas, QPointF(22, y), 13, theme.muted)
    canvas.arrow(centre, QPointF(194, 75), theme.ink, LINE)
    _node(canvas, centre, 34, theme.accent)
    z = np.linspace(-5, 5, 30)
    canvas.polyline(np.column_stack((112 + 4.4 * z, 91 - 32 / (1 + np.exp(-z)))), theme.accent, THICK)


def _layers(canvas: Canvas) -> None:
    theme = canvas.theme
    layers = [
        [QPointF(x, 75 + 39 * (row - (size - 1) / 2)) for row in range(size)]
        for x, size in ((20, 2), (100, 4), (180, 1))
    ]
    edges = (edge for before, after in pairwise(layers) for edge in product(before, after))
    for index, edge in enumerate(edges):
        canvas.line(*edge, theme.positive if index % 3 else theme.negative, THIN + index % 2 * THIN)
    for layer, color in zip(layers, (theme.muted, theme.accent, theme.accent), strict=True):
        for at in layer:
            _node(canvas, at, 13, color)


def _descent(canvas: Canvas) -> None:
    def on_bowl(x: float) -> QPointF:
        return QPointF(100 + 90 * x, 136 - 124 * x * x)

    theme = canvas.theme
    canvas.polyline(np.array([on_bowl(x).toTuple() for x in np.linspace(-1, 1, 40)]), theme.accent, THICK)
    steps = [on_bowl(-0.94 * (-0.72) ** step) for step in range(5)]
    for start, end in pairwise(steps):
        canvas.arrow(start, end + (start - end) * 0.08, theme.gradient, LINE)
    for at in steps:
        canvas.circle(at, 6, theme.gradient, theme.background)


def _fit(canvas: Canvas) -> None:
    """A curve that chases the noise, and one that follows the trend."""
    theme, x = canvas.theme, np.linspace(10, 190, 9 * 12 + 1)
    trend = 128 - 100 / (1 + np.exp((100 - x) / 30))
    noisy = trend + (16 + 5 * np.sin(x / 17)) * np.cos(np.pi * (x - 10) / 20)
    canvas.polyline(np.column_stack((x, noisy)), theme.negative, THIN)
    canvas.polyline(np.column_stack((x, trend)), theme.accent, THICK)
    for at in zip(x[::12], noisy[::12], strict=True):
        canvas.circle(QPointF(*at), 5, theme.ink, theme.background)


def _vectors(canvas: Canvas) -> None:
    """An analogy: the same step from two places."""
    theme, origin, step = canvas.theme, QPointF(12, 140), QPointF(50, -42)
    canvas.arrow(origin, QPointF(196, 140), theme.muted, THIN)
    canvas.arrow(origin, QPointF(12, 6), theme.muted, THIN)
    starts = QPointF(44, 68), QPointF(126, 112)
    for shift in (QPointF(), step):
        canvas.line(starts[0] + shift, starts[1] + shift, theme.muted, THIN, dashed=True)
    for start in starts:
        canvas.arrow(start, start + step * 0.86, theme.gradient, THICK)
        _node(canvas, start, 8, theme.positive)
        _node(canvas, start + step, 8, theme.negative)


def _tree(canvas: Canvas) -> None:
    """With one word's path marked."""
    theme = canvas.theme
    path = [QPointF(84, 14), QPointF(124, 54), QPointF(88, 94), QPointF(114, 136)]
    others = [(path[0], QPointF(30, 54)), (path[1], QPointF(170, 94)), (path[2], QPointF(58, 136))]
    for fork, leaf in others:
        canvas.line(fork, leaf, theme.muted, THIN)
        canvas.box(around(leaf, 40, 20), theme.tint(theme.muted, 0.2), theme.muted, THIN, 6)
    for fork, child in pairwise(path):
        canvas.line(fork, child, theme.accent, THICK)
        _node(canvas, fork, 11, theme.accent)
    canvas.box(around(path[-1], 40, 20), theme.accent, radius=6)


def _attention(canvas: Canvas) -> None:
    """One word reads its sentence."""
    theme, reader = canvas.theme, QPointF(125, 24)
    for x, width in ((25, LINE), (75, 9), (125, THICK), (175, THIN)):
        canvas.line(reader, QPointF(x, 120), theme.positive, width)
    for x, y in product((25, 75, 125, 175), (24, 126)):
        canvas.box(around(QPointF(x, y), 42, 24), theme.tint(theme.muted, 0.2), theme.muted, THIN, 6)
    canvas.box(around(reader, 42, 24), theme.accent, theme.accent, THIN, 6)


def _digit(canvas: Canvas) -> None:
    """A 3, in pixels."""
    theme = canvas.theme
    inks = ("0000000", "0599820", "0101970", "0039910", "0001860", "0410790", "0699820", "0000000")
    for row, line in enumerate(inks):
        for column, ink in enumerate(line):
            pixel = QRectF(37 + 18 * column, 3 + 18 * row, 16.5, 16.5)
            canvas.box(pixel, theme.tint(theme.accent, 0.1 + int(ink) / 10), radius=2)


# A drawing may return its labels, with their places.
DRAWINGS: dict[str, Callable[[Canvas], dict[str, QPointF] | None]] = {
    "cell": _cell,
    "neuron": _neuron,
    "layers": _layers,
    "descent": _descent,
    "fit": _fit,
    "vectors": _vectors,
    "tree": _tree,
    "attention": _attention,
    "digit": _digit,
}
