"""A line for each weight or unit, which ends at its number."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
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
    ends: Sequence[Num],
    names: Sequence[str],
    pending: bool,
) -> Plot:
    """`paths` is (lines, times). Nothing is drawn on the axes while the lines are `pending`, or asked for."""
    theme = canvas.theme
    width = max(
        text_width(f"{name}  {end.text(canvas.decimals)}", SMALL)
        for name, end in zip(names, ends, strict=True)
    )
    plot = Plot(canvas, rect.adjusted(0, 0, -width - 12, 0), *axes, title)
    if pending:
        return plot
    area, asked = plot.area, any(canvas.hidden(end.id) for end in ends)
    pitch = max(area.height() / len(ends), SMALL + 1)
    order = range(len(ends)) if asked else np.argsort(-np.nan_to_num(paths[:, -1]), kind="stable").tolist()
    for place, line in enumerate(order):
        end = ends[line]
        at = QPointF(area.right() + 18, area.center().y() + (place + 0.5 - len(ends) / 2) * pitch)
        if not asked:
            color = theme.color_of(end)
            near = np.abs(paths[line]) <= 10 * (plot.y.high - plot.y.low)  # beyond, it would fill the plot
            plot.curve(
                times, np.where(near, paths[line], np.nan), color, THICK if canvas.hovered(end.id) else LINE
            )
            plot.markers(times[-1], end.value, DISC, color, 4.5)
            if area.adjusted(-1, -1, 1, 1).contains(tip := plot.point(times[-1], end.value)):
                canvas.line(tip, at - QPointF(3, 0), theme.muted, HAIRLINE, alpha=0.6)
        canvas.number(end, at, SMALL, prefix=f"{names[line]}  ", align="left")
    return plot
