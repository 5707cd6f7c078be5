"""The tables beside the network: one neuron's numbers, and a pinned result."""

from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core import names
from nnviz.core.formula import matrix
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.theme import BODY, SMALL
from nnviz.i18n import _
from nnviz.panels.network.scene.frame import NetworkFrame
from nnviz.panels.network.scene.values import BIAS
from nnviz.panels.network.view.actions import Actions
from nnviz.panels.network.view.geometry import shortened
from nnviz.panels.network.view.matrices import heatmap_of, unknown


def _draw_panel(canvas: Canvas, rect: QRectF, title: str) -> None:
    canvas.box(rect, canvas.theme.panel, radius=12)
    canvas.text(title, QPointF(rect.center().x(), rect.top() + 18), BODY, bold=True)


def _draw_table(canvas: Canvas, rect: QRectF, top: float, table: Heatmap) -> None:
    place = rect.adjusted(8, top, -10, -8)
    table.show_shape = False
    place.setHeight(min(place.height(), table.size(canvas).height()))
    table.draw(canvas, place)


def draw_neuron(canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
    """The numbers of the neuron being looked at, in a network too large to carry them all."""
    v = frame.values
    layer, j = actions.focus(frame, canvas.attention.selected)
    _draw_panel(canvas, rect, _("Layer {layer}, neuron {neuron}").format(layer=layer + 1, neuron=j + 1))
    backward = bool(frame.settings.target) and frame.known(("delta", layer, j))
    summary = [("b = ", v.w(layer, j, BIAS)), ("z = ", v.z(layer, j)), ("f(z) = ", v.a(layer + 1, j))]
    for k, (prefix, number) in enumerate([*summary, ("δ = ", v.delta(layer, j))] if backward else summary):
        if frame.known(number.id):
            at = QPointF(rect.left() + 12 + k % 2 * (rect.width() / 2 - 4), rect.top() + 42 + k // 2 * 21)
            edit = actions.editable(frame.settings, number.id)
            canvas.number(shortened(frame, number), at, SMALL, prefix=prefix, align="left", edit=edit)
    updated = backward and frame.known(("new", layer, j, 0))
    last, heading = (v.after.w, _("new")) if updated else (v.gradient, _("gradient"))
    entries = [
        [v.a(layer, i), v.w(layer, j, i), *([last(layer, j, i)] if backward else [])]
        for i in range(v.sizes[layer])
    ]
    table = heatmap_of(matrix(entries), frame, actions)
    table.column_names = [_("input"), _("weight"), heading][: len(entries[0])]
    table.row_names = [str(i + 1) for i in range(len(entries))]
    _draw_table(canvas, rect, 76, table)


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
    table = Heatmap(entries, [row[0] for row in comparison], headings, blank=unknown(entries, frame))
    _draw_table(canvas, rect, height + 42, table)
