"""Draws a grid that the layers of a network have stretched and bent."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from nnviz.core.sheet import Sheet
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import around
from nnviz.drawing.legend import ROW, Key, draw_legend, legend_width
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.theme import THIN
from nnviz.i18n import subscript


def square_plot(canvas: Canvas, rect: QRectF, x: Axis, y: Axis, title: str, legend: Sequence[Key]) -> Plot:
    """The legend goes beside the square if there is width to spare, and else close under it."""
    y = replace(y, room=32)  # so that squares side by side are of one size
    beside = max((legend_width([key]) for key in legend), default=0) + 12
    if not legend or rect.width() - beside < rect.height() - (10 if title else -10):
        rect = around(rect.center(), rect.width(), min(rect.height(), rect.width() + 50))
        return Plot(canvas, rect, x, y, title, legend=legend, aspect=1, grid=False)
    plot = Plot(canvas, rect.adjusted(0, 0, -beside, 0), x, y, title, aspect=1, grid=False)
    for line, key in enumerate(legend):
        draw_legend(canvas, QRectF(plot.area.right() + 14, plot.area.top() + line * ROW, beside, ROW), [key])
    return plot


def sheet_plot(
    canvas: Canvas, rect: QRectF, sheet: Sheet, letter: str, title: str, legend: Sequence[Key] = ()
) -> Plot:
    """Square axes around the sheet, named by `letter` with a subscript."""
    axes = (Axis(sheet.low[i], sheet.high[i], letter + subscript(i + 1)) for i in range(2))
    x, y = (replace(axis, ticks=axis.marks(5)) for axis in axes)  # one scale, so one spacing
    return square_plot(canvas, rect, x, y, title, legend)


def draw_grid(plot: Plot, sheet: Sheet, straight: bool = False) -> None:
    """Lines that are known to be `straight` are drawn from their ends alone."""
    canvas = plot.canvas
    lines = plot.pixels(sheet.grid[..., 0], sheet.grid[..., 1]).reshape(sheet.grid.shape)
    lines = lines[:, :, [0, -1]] if straight else lines
    ends = np.concatenate((lines[:, :, :-1], lines[:, :, 1:]), axis=-1)
    with canvas.clipped(plot.area):
        canvas.lines(ends.reshape(-1, 4), canvas.theme.tint(canvas.theme.muted, 0.5), THIN)
