"""The grid through two layers and through one, above their matrices."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core import names
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import choice_menu, editable_entry
from nnviz.drawing.layout import around, columns, rows
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.sheet import draw_grid, sheet_plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.theme import BODY, HEADING, LARGE, LINE, SMALL
from nnviz.i18n import _
from nnviz.panels.depth.scene.collapse import ACTIVATION, REACH, SECOND, SINGLE, CollapseFrame

_BELOW = QPointF(0, 20)


def draw_sheet(canvas: Canvas, rect: QRectF, frame: CollapseFrame, single: bool) -> None:
    theme, sheet, near = canvas.theme, frame.sheet(single), round(frame.position)
    letter = ("y′" if near == SINGLE else "x") if single else "xzhy"[min(near, SECOND)]
    key = Key(_("the example"), theme.ink, "marker")
    if single and near == SINGLE:
        key = Key(_("two layers"), theme.ink, "dashed")
    # Their height then decides the squares' size, so they match whatever their ticks say.
    rect = around(rect.center(), min(rect.width(), rect.height() + 40), min(rect.height(), rect.width() + 24))
    plot = sheet_plot(canvas, rect, sheet, letter, _("One layer") if single else _("Two layers"), [key])
    if canvas.known(first := frame.example[letter][0]) and not canvas.shows(first):
        canvas.text("?", plot.area.center(), LARGE, theme.muted, bold=True)
        return
    straight = single or frame.position <= ACTIVATION - 1 or frame.settings.activation == "linear"
    draw_grid(plot, sheet, straight)
    x, y = sheet.points[1:].T
    with canvas.clipped(plot.area):
        canvas.polygon(plot.pixels(x, y), theme.accent, theme.accent, alpha=0.55)
    if single and frame.step == SINGLE:
        x, y = frame.sheet(False).points[1:].T
        plot.curve(x, y, theme.ink, LINE, dashed=True)
    x, y = sheet.points[0]
    if letter == "x":

        def move(*at: float) -> None:
            canvas.host.edit(input=np.clip(at, -REACH, REACH).round(1))

        plot.grip(x, y, theme.ink, move, _("Move the example"))
    else:
        plot.markers(x, y, DISC, theme.ink, 8)


def _parts(rect: QRectF, *sizes: float) -> list[QRectF]:
    """Side by side in a wide place, and one above another in a tall one."""
    if rect.width() > rect.height():
        return columns(rect, *sizes, gap=6)
    return rows(around(rect.center(), rect.width(), min(rect.height(), 130 * len(sizes))), *sizes)


def _draw_layer(canvas: Canvas, rect: QRectF, frame: CollapseFrame, layer: tuple[Quantity, Quantity]) -> None:
    for quantity, setting, place in zip(
        layer, ("weights", "biases"), columns(rect, 2, 1, gap=6), strict=True
    ):
        heatmap = Heatmap(quantity, blank=not frame.known(quantity.id), show_shape=False, largest=BODY)
        if quantity.given:
            heatmap.edit = partial(
                editable_entry, canvas.host, frame.settings, setting, *quantity.at, step=0.05
            )
        heatmap.draw(canvas, place)


def draw_factors(canvas: Canvas, rect: QRectF, frame: CollapseFrame) -> None:
    first, between, second = _parts(rect, 1, 0.9, 1)
    for layer, place in zip(frame.factors, (first, second), strict=True):
        _draw_layer(canvas, place, frame, layer)
    canvas.text(_("Activation"), between.center() - _BELOW / 2, SMALL, canvas.theme.muted)
    menu = choice_menu(canvas.host, "activation", names.ACTIVATIONS)
    label = _(names.ACTIVATIONS[frame.settings.activation]) + " ▾"
    canvas.button(label, between.center() + _BELOW, name=_("Choose the activation"), menu=menu)


def draw_product(canvas: Canvas, rect: QRectF, frame: CollapseFrame) -> None:
    place, gap = _parts(rect, 1, 0.7)
    _draw_layer(canvas, place, frame, frame.product)
    if frame.step == SINGLE and canvas.shows(*frame.example["y′"]):
        canvas.formula(frame.gap.symbol, gap.center() - _BELOW / 2, HEADING)
        canvas.number(frame.gap, gap.center() + _BELOW, LARGE, bold=True)
