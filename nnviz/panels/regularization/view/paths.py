"""A line for each weight or unit, which ends at its number."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import HAIRLINE, LINE, SMALL, THICK
from nnviz.model.arrays import Array


def draw_paths(
    canvas: Canvas,
    rect: QRectF,
    axes: tuple[Axis, Axis],
    title: str,
    times: Array,
    paths: Array,
    ends: Quantity,
    letter: str,
    withheld: bool = False,
) -> Plot:
    """`paths` is (lines, times). The axes stay empty while they are `withheld`, unknown or asked for."""
    theme, prefixes = canvas.theme, [f"{letter}{i18n.subscript(i + 1)}  " for i in range(len(ends))]
    width = max(text_width(prefixes[i] + end.text(canvas.decimals), SMALL) for i, end in enumerate(ends))
    plot = Plot(canvas, rect.adjusted(0, 0, -width - 12, 0), *axes, title)
    if withheld:
        return plot
    area, shown = plot.area, canvas.shows(*ends)
    pitch = max(area.height() / len(ends), SMALL + 1)
    order = np.argsort(-np.nan_to_num(ends.values), kind="stable").tolist() if shown else range(len(ends))
    for place, line in enumerate(order):
        end = ends[line]
        at = QPointF(area.right() + 18, area.center().y() + (place + 0.5 - len(ends) / 2) * pitch)
        if shown:
            color = theme.color_of(end)
            near = np.abs(paths[line]) <= 10 * (plot.y.high - plot.y.low)  # beyond, it would fill the plot
            plot.curve(
                times, np.where(near, paths[line], np.nan), color, THICK if canvas.hovered(end.id) else LINE
            )
            plot.markers(times[-1], end.value, DISC, color, 4.5)
            if area.adjusted(-1, -1, 1, 1).contains(tip := plot.point(times[-1], end.value)):
                canvas.line(tip, at - QPointF(3, 0), theme.muted, HAIRLINE, alpha=0.6)
        canvas.number(end, at, SMALL, prefix=prefixes[line], align="left")
    return plot
