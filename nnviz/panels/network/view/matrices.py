"""The network as arrays: a step's equation of matrices, one neuron's numbers, and a pinned result."""

from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core import names
from nnviz.core.formula import Id, Matrix, Row, math, matrix
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import Fixed, rows
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.tables.matrix_equation import MatrixEquation, Sign
from nnviz.drawing.theme import BODY, SMALL
from nnviz.i18n import _
from nnviz.panels.network.scene import NetworkFrame
from nnviz.panels.network.scene.by_layer import LayerEquations, Rows
from nnviz.panels.network.scene.calculation import FEW_WEIGHTS
from nnviz.panels.network.view.actions import Actions
from nnviz.panels.network.view.graph import draw_next_action
from nnviz.panels.network.view.numbers import shortened

_LARGEST = 34
_MARGINS = 84  # above and below a matrix, for its name and its shape


def _heatmap(matrix: Matrix, frame: NetworkFrame, actions: Actions) -> Heatmap:
    assert isinstance(matrix.rows, Rows)
    quantity, turned = matrix.rows.quantity, matrix.rows.turned
    # In a large matrix, a neuron's row becomes known all at once.
    by_row = len(quantity.shape) == 2 and quantity.values.size > FEW_WEIGHTS
    sample = quantity.values[:, :1] if by_row else quantity.values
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
    all_fit = frame.step == 0 and height <= rect.height()
    layers = range(depth) if all_fit else [actions.focus(frame, canvas.attention.selected)[0]]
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


def _draw_panel(canvas: Canvas, rect: QRectF, title: str) -> None:
    canvas.box(rect, canvas.theme.panel, radius=12)
    canvas.text(title, QPointF(rect.center().x(), rect.top() + 18), BODY, bold=True)


def _draw_table(canvas: Canvas, rect: QRectF, top: float, table: Heatmap, entries: Matrix) -> None:
    table.blank = np.array([[not canvas.known(number) for number in row] for row in entries.rows])
    place = rect.adjusted(8, top, -10, -8)
    place.setHeight(min(place.height(), table.size(canvas).height()))
    table.draw(canvas, place)


def draw_neuron(canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
    """The numbers of the neuron being looked at, in a network too large to carry them all."""
    calculation, edit = frame.calculation, partial(actions.editable, frame.settings)
    index, j = actions.focus(frame, canvas.attention.selected)
    layer = calculation.layers[index]
    _draw_panel(canvas, rect, _("Layer {layer}, neuron {neuron}").format(layer=index + 1, neuron=j + 1))
    summary, weights = {"b = ": layer.b[j], "z = ": layer.z[j], "f(z) = ": layer.a[j]}, {_("weight"): layer.w}
    if calculation.errors and canvas.known((errors := calculation.errors[index]).delta[j]):
        summary["δ = "], new = errors.delta[j], calculation.after[index].w
        weights |= {_("new"): new} if canvas.known(new[j, 0]) else {_("gradient"): errors.gradients.w}
    for k, (prefix, number) in enumerate(summary.items()):
        line, column = divmod(k, 2)
        at = rect.topLeft() + QPointF(12 + column * (rect.width() / 2 - 4), 42 + line * 21)
        canvas.number(shortened(frame, number), at, SMALL, prefix=prefix, align="left", edit=edit(number.id))
    entries = matrix((h, *(w[j, i] for w in weights.values())) for i, h in enumerate(layer.inputs))
    labels = [str(i + 1) for i in range(len(layer.inputs))], [_("input"), *weights]
    table = Heatmap(entries, *labels, edit=lambda *cell: edit(entries[cell].id), show_shape=False)
    _draw_table(canvas, rect, 76, table, entries)


def draw_comparison(canvas: Canvas, rect: QRectF, frame: NetworkFrame) -> None:
    settings, comparison = frame.settings, frame.comparison()
    _draw_panel(canvas, rect, _("Pinned and now"))
    headings = _("pinned"), _("now")
    networks = settings.pinned.activations if settings.pinned else (), settings.activations
    lines = [
        f"{heading}: {i18n.separator().join(_(names.OUTPUTS[name]) for name in activations)}"
        for heading, activations in zip(headings, networks, strict=True)
    ]
    place = QRectF(rect.left() + 12, rect.top() + 34, rect.width() - 24, 80)
    height = canvas.paragraph("\n".join(lines), place, SMALL, canvas.theme.muted)
    entries = matrix(row[1:] for row in comparison)
    table = Heatmap(entries, [row[0] for row in comparison], headings, show_shape=False)
    _draw_table(canvas, rect, height + 42, table, entries)
