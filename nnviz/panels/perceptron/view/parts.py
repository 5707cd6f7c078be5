"""Beside the planes: the network with its weights, and the curves of its mistakes and its loss."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.core.settings import replaced
from nnviz.drawing.canvas import Align, Canvas
from nnviz.drawing.diagrams.edges import Edges
from nnviz.drawing.handles import Editable
from nnviz.drawing.layout import around, inset
from nnviz.drawing.plots.curves import Curve, draw_curves, plot_curves
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.theme import BODY, HEADING, LARGE, SMALL, THICK, THIN
from nnviz.i18n import _
from nnviz.panels.perceptron.scene.frame import BIAS, PlaneFrame
from nnviz.panels.perceptron.scene.rule import RuleFrame
from nnviz.panels.perceptron.scene.trained import TrainedFrame
from nnviz.panels.perceptron.view.plane import hidden_color, is_asked

HEADLINE = 32
_CROSSING = 0.7  # how far along a slanting edge its weight is, so as to be past the crossing


def draw_network(canvas: Canvas, rect: QRectF, frame: PlaneFrame) -> None:
    theme, weights = canvas.theme, frame.network.weights
    units = [frame.hidden_units, [frame.output]] if frame.last else [[frame.output]]
    rect = around(rect.center(), min(rect.width(), 440), min(rect.height(), 230))
    radius, size = min(24, rect.height() / 7.5, rect.width() / 14), BODY if rect.width() > 290 else SMALL
    inner = inset(rect, radius + 2, radius + (26 if frame.last else 6))
    across = (0, 0.58, 0.96) if frame.last else (0, 0.9)
    heights = [(inner.top(), inner.bottom())] * (frame.last + 1) + [(inner.center().y(),)]
    places = [
        np.array([(inner.left() + share * inner.width(), y) for y in column])
        for share, column in zip(across, heights, strict=True)
    ]
    edges = Edges(weights, places[:-1], places[1:])
    edges.draw(canvas, 5)
    symbols = [("x_1", "x_2"), *[("h_1", "h_2")] * frame.last, ("ŷ",)]
    for layer, column in enumerate(places):
        for j, centre in enumerate(column):
            color = hidden_color(theme, j) if 0 < layer <= frame.last else theme.ink
            canvas.circle(QPointF(*centre), radius, theme.panel, color, THIN if color == theme.ink else THICK)
            canvas.formula(symbols[layer][j], QPointF(*centre) - QPointF(0, 2), LARGE)

    widest = Num(-float(np.abs(frame.network.parameters).max()))
    decimals = canvas.fitted(widest, rect.width() / (8 if frame.last else 5), size).decimals
    level = 0.5 if inner.height() > 100 else 0.36  # a level edge's weight keeps clear of the crossing ones

    def write(layer: int, j: int, i: int, at: QPointF, prefix: str = "") -> None:
        weight, neuron = units[layer][j].w[i], tuple(frame.neuron(layer, j).tolist())

        def change(value: float) -> None:
            canvas.host.edit(**frame.with_neuron(layer, j, replaced(neuron, i, value)))

        edit = Editable(weight.value, change, 0.05) if frame.editable else None
        name, short = _("Bias") if i == BIAS else _("Weight"), replace(weight, decimals=decimals)
        canvas.number(short, at, size, prefix=prefix, bold=True, pill=i != BIAS, edit=edit, name=name)

    for layer, matrix in enumerate(weights):
        for j in range(len(matrix)):
            for i in range(2):
                start, end = edges.line(layer, j, i)
                share = level if i == j else _CROSSING
                write(layer, j, i, start + (end - start) * (0.5 if layer == frame.last else share))
            side = -1 if len(matrix) == 2 and not j else 1
            at = QPointF(*places[layer + 1][j]) + QPointF(0, side * (radius + 14))
            if layer:  # clear of the weights that lead to it
                at = QPointF(at.x() - 12, inner.bottom() + 6)
            write(layer, j, BIAS, at, "c = " if layer else "b = ")


def draw_count(canvas: Canvas, frame: PlaneFrame, at: QPointF, align: Align = "right") -> None:
    color = canvas.theme.ink if frame.wrong.any() else canvas.theme.good
    canvas.number(frame.mistakes(), at, HEADING, color, prefix=_("Mistakes:") + " ", bold=True, align=align)


def draw_mistakes(canvas: Canvas, rect: QRectF, frame: RuleFrame) -> None:
    history = frame.history[:-1] if is_asked(canvas) else frame.history
    x = Axis(0, max(frame.end - 1, 1), _("examples seen"), whole=True)
    plot = Plot(canvas, rect, x, Axis(0, max(len(frame.x), 1), _("mistakes"), whole=True))
    seen = np.arange(len(history))
    plot_curves(plot, [Curve(seen.repeat(2)[1:], history.repeat(2)[:-1], canvas.theme.accent)], len(seen))


def draw_loss(canvas: Canvas, rect: QRectF, frame: TrainedFrame) -> None:
    losses = frame.losses[: frame.step + 1]
    strip, at = rect.height() < 150, rect.topLeft() + QPointF(4, HEADLINE / 2)
    if len(frame.x):
        loss = canvas.fitted(frame.loss(), 76, HEADING)
        canvas.number(loss, at, HEADING, prefix="L = ", bold=True, align="left")
        offset = QPointF(0, HEADLINE) if strip else QPointF(rect.width() - 8, 0)
        draw_count(canvas, frame, at + offset, "left" if strip else "right")
    rect = rect.adjusted(150, 0, 0, 0) if strip else rect.adjusted(0, HEADLINE, 0, 0)
    curve = Curve(np.arange(len(losses)), losses, canvas.theme.ink)
    draw_curves(canvas, rect, "", [curve], frame.step, end=frame.settings.epochs, label=_("loss"))
