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

P = QPointF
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


def _bend(canvas: Canvas, start: P, through: P, end: P, color: str, width: float) -> None:
    path = QPainterPath(start)
    path.quadTo(through, end)
    canvas.path(path, None, color, width)


def _node(canvas: Canvas, at: P, radius: float, color: str) -> None:
    canvas.circle(at, radius, canvas.theme.tint(color, 0.2), color, LINE)


def _cell(canvas: Canvas) -> dict[str, P]:
    theme, body = canvas.theme, P(78, 75)
    branches = (
        (P(64, 48), P(40, 44), P(30, 28), P(14, 48)),
        (P(58, 80), P(38, 74), P(12, 68), P(14, 88)),
        (P(66, 104), P(44, 106), P(18, 108), P(34, 124)),
    )
    for index, (through, fork, *tips) in enumerate(branches):
        _bend(canvas, body, through, fork, theme.accent, THICK)
        for side, tip in enumerate(tips):
            _bend(canvas, fork, P((fork.x() + tip.x()) / 2, fork.y()), tip, theme.accent, LINE)
            canvas.circle(tip, 4, theme.negative if (index + side) % 3 == 1 else theme.positive)
    _bend(canvas, body, P(126, 88), fork := P(172, 75), theme.accent, THICK)
    for tip in (P(192, 56), P(196, 76), P(190, 96)):
        _bend(canvas, fork, P(184, 72), tip, theme.accent, THIN)
        canvas.circle(tip, 2.5, theme.accent)
    _node(canvas, body, 19, theme.accent)
    canvas.circle(body, 6, theme.accent)
    canvas.arrow(P(116, 96), P(160, 96), theme.muted, THIN)
    for start, end in ((P(84, 24), P(60, 47)), (P(34, 136), P(34, 130)), (P(106, 116), P(91, 93))):
        canvas.line(start, end, theme.muted, HAIRLINE / 2)
    return {
        _("dendrites: x"): P(96, 16),
        _("synapses: w"): P(38, 143),
        _("cell body: z"): P(118, 124),
        _("axon: y"): P(138, 64),
    }


def _neuron(canvas: Canvas) -> None:
    theme, centre = canvas.theme, P(112, 75)
    for y, color, width in ((24, theme.positive, 5), (75, theme.negative, LINE), (126, theme.positive, THIN)):
        canvas.line(P(22, y), centre, color, width)
        _node(canvas, P(22, y), 13, theme.muted)
    canvas.arrow(centre, P(194, 75), theme.ink, LINE)
    _node(canvas, centre, 34, theme.accent)
    z = np.linspace(-5, 5, 30)
    canvas.polyline(np.column_stack((112 + 4.4 * z, 91 - 32 / (1 + np.exp(-z)))), theme.accent, THICK)


def _layers(canvas: Canvas) -> None:
    theme = canvas.theme
    layers = [
        [P(x, 75 + 39 * (row - (size - 1) / 2)) for row in range(size)]
        for x, size in ((20, 2), (100, 4), (180, 1))
    ]
    edges = (edge for before, after in pairwise(layers) for edge in product(before, after))
    for index, edge in enumerate(edges):
        canvas.line(*edge, theme.positive if index % 3 else theme.negative, THIN + index % 2 * THIN)
    for layer, color in zip(layers, (theme.muted, theme.accent, theme.accent), strict=True):
        for at in layer:
            _node(canvas, at, 13, color)


def _descent(canvas: Canvas) -> None:
    def on_bowl(x: float) -> P:
        return P(100 + 90 * x, 136 - 124 * x * x)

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
        canvas.circle(P(*at), 5, theme.ink, theme.background)


def _vectors(canvas: Canvas) -> None:
    """An analogy: the same step from two places."""
    theme, origin, step = canvas.theme, P(12, 140), P(50, -42)
    canvas.arrow(origin, P(196, 140), theme.muted, THIN)
    canvas.arrow(origin, P(12, 6), theme.muted, THIN)
    starts = P(44, 68), P(126, 112)
    for shift in (P(), step):
        canvas.line(starts[0] + shift, starts[1] + shift, theme.muted, THIN, dashed=True)
    for start in starts:
        canvas.arrow(start, start + step * 0.86, theme.gradient, THICK)
        _node(canvas, start, 8, theme.positive)
        _node(canvas, start + step, 8, theme.negative)


def _tree(canvas: Canvas) -> None:
    """With one word's path marked."""
    theme = canvas.theme
    path = [P(84, 14), P(124, 54), P(88, 94), P(114, 136)]
    others = [(path[0], P(30, 54)), (path[1], P(170, 94)), (path[2], P(58, 136))]
    for fork, leaf in others:
        canvas.line(fork, leaf, theme.muted, THIN)
        canvas.box(around(leaf, 40, 20), theme.tint(theme.muted, 0.2), theme.muted, THIN, 6)
    for fork, child in pairwise(path):
        canvas.line(fork, child, theme.accent, THICK)
        _node(canvas, fork, 11, theme.accent)
    canvas.box(around(path[-1], 40, 20), theme.accent, radius=6)


DRAWINGS: dict[str, Callable[[Canvas], dict[str, P] | None]] = {  # one may return its labels and their places
    "cell": _cell,
    "neuron": _neuron,
    "layers": _layers,
    "descent": _descent,
    "fit": _fit,
    "vectors": _vectors,
    "tree": _tree,
}
