"""A step of the network as an equation of matrices."""

from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core import names
from nnviz.core.formula import Id, Matrix, Row, math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import Fixed, rows
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.tables.matrix_equation import MatrixEquation, Sign
from nnviz.i18n import _
from nnviz.panels.network.scene.by_layer import LayerEquations, Rows
from nnviz.panels.network.scene.calculation import FEW_WEIGHTS
from nnviz.panels.network.scene.frame import NetworkFrame
from nnviz.panels.network.view.actions import Actions
from nnviz.panels.network.view.graph import draw_next_action

_LARGEST = 34
_MARGINS = 84  # above and below a matrix, for its name and its shape


def _heatmap(matrix: Matrix, frame: NetworkFrame, actions: Actions) -> Heatmap:
    assert isinstance(matrix.rows, Rows)
    quantity, turned = matrix.rows.quantity, matrix.rows.turned
    # In a large matrix, a neuron's row becomes known all at once.
    sample = (
        quantity.values[:, :1]
        if len(quantity.shape) == 2 and quantity.values.size > FEW_WEIGHTS
        else quantity.values
    )
    known = [frame.known(Id(quantity.name, (*quantity.at, *index))) for index in np.ndindex(sample.shape)]
    return Heatmap(
        replace(quantity, symbol=str(matrix.symbol), entry=quantity.entry or f"{quantity.symbol}_{{#}}"),
        blank=~np.reshape(known, sample.shape),
        arrange=(lambda cells: cells.reshape(len(cells), -1).T) if turned else np.asarray,
        edit=lambda *index: actions.editable(frame.settings, quantity[index].id),
    )


def draw_matrices(canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
    """The present step as an equation of matrices. The start shows every layer, if they all fit."""
    depth = frame.calculation.depth
    height = sum(90 + 22 * max(layer.w.shape) for layer in frame.calculation.layers)
    if frame.step == 0 and height <= rect.height():
        layers = list(range(depth))
    else:
        layers = [actions.focus(frame, canvas.attention.selected)[0]]
    lines = [line for layer in layers for line in _lines(frame, layer, actions)]
    body = rect
    if len(layers) < depth or frame.step:
        at, body = rect.topLeft() + QPointF(0, 15), rect.adjusted(0, 34, 0, -30 * (frame.step == frame.end))
        for layer in range(depth):
            label = _("Layer {layer}").format(layer=layer + 1) if depth < 7 else f" {layer + 1} "
            show = partial(actions.look_at, layer)
            button = canvas.button(label, at, show, align="left", primary=layer == layers[0], printed=True)
            at.setX(button.right() + 6)
    most = max(1, int(body.height() // (_MARGINS + 30)))
    equations = [MatrixEquation(canvas, line, _LARGEST) for line in lines[:most]]
    shares = [min(1 + equation.rows, 10) for equation in equations]
    free = body.height() - _MARGINS * len(equations)
    places = rows(body, *(Fixed(max(21, _MARGINS + free * share / sum(shares))) for share in shares), gap=0)
    for equation, place in zip(equations, places, strict=True):
        equation.draw(place)
    draw_next_action(canvas, rect, frame, actions)


def _lines(frame: NetworkFrame, layer: int, actions: Actions) -> list[list[Heatmap | Sign]]:
    """Each of the layer's equations read from left to right, as its matrices and the signs between them."""
    lines: list[list[Heatmap | Sign]] = []
    previous = None
    for equation in LayerEquations(frame.calculation, layer).of(frame.topic):
        if not (equation.result and equation.formula):
            continue
        items = (*equation.formula.items, " ", "=", " ", equation.result)
        if previous in items:  # an activation goes on from its sum
            lines[-1].append(Sign(math(" → "), _(names.OUTPUTS[frame.settings.activations[layer]])))
            items = (equation.result,)
        else:
            lines.append([])
        for are_matrices, run in groupby(items, lambda item: isinstance(item, Matrix)):
            if are_matrices:
                lines[-1] += [_heatmap(item, frame, actions) for item in run if isinstance(item, Matrix)]
            else:
                lines[-1].append(Sign(Row(tuple(run))))
        previous = equation.result
    return lines
