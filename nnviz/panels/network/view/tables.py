"""The tables beside the network: one neuron's numbers, and a pinned result."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core import names
from nnviz.core.formula import Matrix, matrix
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.theme import BODY, SMALL
from nnviz.i18n import _
from nnviz.panels.network.scene.frame import NetworkFrame
from nnviz.panels.network.view.actions import Actions
from nnviz.panels.network.view.geometry import shortened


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
