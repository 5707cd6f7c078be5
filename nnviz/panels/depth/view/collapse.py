"""The grid through two layers and through one, above their matrices."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core import names
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import choice_menu, editable_entry
from nnviz.drawing.handles import Editable
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, columns, rows
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.sheet import draw_grid, sheet_plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.theme import BODY, HEADING, LARGE, LINE, SMALL
from nnviz.i18n import _
from nnviz.panels.depth.scene.collapse import ACTIVATION, PRODUCT, REACH, SECOND, SINGLE, CollapseFrame

_BELOW = QPointF(0, 20)


def draw_sheet(canvas: Canvas, rect: QRectF, frame: CollapseFrame, host: Host, single: bool) -> None:
    theme, sheet, near = canvas.theme, frame.sheet(single), round(frame.position)
    letter = ("y′" if near == SINGLE else "x") if single else "xzhy"[min(near, SECOND)]
    key = Key(_("the example"), theme.ink, "marker")
    if single and near == SINGLE:
        key = Key(_("two layers"), theme.ink, "dashed")
    # Their height then decides the squares' size, so they match whatever their ticks say.
    rect = around(rect.center(), min(rect.width(), rect.height() + 40), min(rect.height(), rect.width() + 24))
    plot = sheet_plot(canvas, rect, sheet, letter, _("One layer") if single else _("Two layers"), [key])
    if canvas.hidden((letter, 0, 0)):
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
            host.edit(input=np.clip(at, -REACH, REACH).round(1))

        plot.grip(x, y, theme.ink, move, _("Move the example"))
    else:
        plot.markers(x, y, DISC, theme.ink, 8)


def _parts(rect: QRectF, *sizes: float) -> list[QRectF]:
    """Side by side in a wide place, and one above another in a tall one."""
    if rect.width() > rect.height():
        return columns(rect, *sizes, gap=6)
    return rows(around(rect.center(), rect.width(), min(rect.height(), 130 * len(sizes))), *sizes)


def _layer(frame: CollapseFrame, suffix: str, rect: QRectF) -> list[tuple[Heatmap, QRectF]]:
    """W and b, each with its place."""
    heatmaps = [Heatmap(frame.entries(letter + suffix), show_shape=False, largest=BODY) for letter in "Wb"]
    return list(zip(heatmaps, columns(rect, 2, 1, gap=6), strict=True))


def draw_factors(canvas: Canvas, rect: QRectF, frame: CollapseFrame, host: Host) -> None:
    settings = frame.settings
    entry = partial(editable_entry, host, settings, step=0.05)

    def bias(layer: int, j: int, _column: int) -> Editable:
        return entry("biases", layer, j)

    first, between, second = _parts(rect, 1, 0.9, 1)
    for layer, place in enumerate((first, second)):
        edits = partial(entry, "weights", layer), partial(bias, layer)
        for (heatmap, cell), edit in zip(_layer(frame, f"_{layer + 1}", place), edits, strict=True):
            heatmap.edit = edit
            heatmap.draw(canvas, cell)
    canvas.text(_("Activation"), between.center() - _BELOW / 2, SMALL, canvas.theme.muted)
    menu = choice_menu(host, "activation", names.ACTIVATIONS)
    label = _(names.ACTIVATIONS[settings.activation]) + " ▾"
    canvas.button(label, between.center() + _BELOW, name=_("Choose the activation"), menu=menu)


def draw_product(canvas: Canvas, rect: QRectF, frame: CollapseFrame) -> None:
    place, gap = _parts(rect, 1, 0.7)
    for heatmap, cell in _layer(frame, "′", place):
        heatmap.blank = 0 < frame.step < PRODUCT
        heatmap.draw(canvas, cell)
    if frame.step == SINGLE and not canvas.hidden(("y′", 0, 0)):
        canvas.formula(frame.gap().symbol, gap.center() - _BELOW / 2, HEADING)
        canvas.number(frame.gap(), gap.center() + _BELOW, LARGE, bold=True)
