"""Draws a grid that the layers of a network have stretched and bent."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from nnviz.i18n import subscript
from nnviz.scenes.sheet import Sheet
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.layout import around
from nnviz.widgets.legend import Key
from nnviz.widgets.plot import Axis, Plot
from nnviz.widgets.theme import THIN, Theme


def squarish(rect: QRectF) -> QRectF:
    """No taller than a square plot needs, so that its legend stays close."""
    return around(rect.center(), rect.width(), min(rect.height(), rect.width() + 50))


def sheet_plot(
    canvas: Canvas, rect: QRectF, sheet: Sheet, letter: str, title: str, legend: Sequence[Key] = ()
) -> Plot:
    """Square axes around the sheet, named by `letter` with a subscript."""
    x, y = (Axis(sheet.low[i], sheet.high[i], letter + subscript(i + 1)) for i in range(2))
    return Plot(canvas, squarish(rect), x, y, title, legend=legend, aspect=1, grid=False)


def grid_color(theme: Theme) -> str:
    return theme.tint(theme.muted, 0.5)


def draw_grid(plot: Plot, sheet: Sheet, straight: bool = False) -> None:
    """Lines that are known to be `straight` are drawn from their ends alone."""
    canvas = plot.canvas
    lines = plot.pixels(sheet.grid[..., 0], sheet.grid[..., 1]).reshape(sheet.grid.shape)
    lines = lines[:, :, [0, -1]] if straight else lines
    ends = np.concatenate((lines[:, :, :-1], lines[:, :, 1:]), axis=-1)
    with canvas.clipped(plot.area):
        canvas.lines(ends.reshape(-1, 4), grid_color(canvas.theme), THIN)
