"""The axes of a t-SNE map with its caution, and the lines from a point to its true neighbours."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.tsne_map import TsneMap
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import paragraph_height
from nnviz.drawing.layout import Fixed, rows
from nnviz.drawing.legend import Key, legend_height
from nnviz.drawing.plots.plot import Axis, Plot, Range, span
from nnviz.drawing.plots.word_map import to_scale
from nnviz.drawing.theme import SMALL, THIN
from nnviz.i18n import _


def tsne_plot(
    canvas: Canvas,
    rect: QRectF,
    tsne: TsneMap,
    title: str,
    keys: Sequence[Key] = (),
    zoom: tuple[Range, Range] | None = None,
) -> Plot:
    """The caller draws `tsne.points` on it. Both axes have one scale, and no numbers."""
    caution, points = tsne.caution(), tsne.points
    rect, foot = rows(rect, 1, Fixed(paragraph_height(caution, rect.width(), SMALL)), gap=2)
    canvas.paragraph(caution, foot, SMALL, canvas.theme.muted)
    height = rect.height() - 52 - legend_height(keys, rect.width() - 30)
    across, up = to_scale(
        *zoom or (span(points[:, 0], 0.05), span(points[:, 1], 0.05)), rect.width() - 38, height
    )
    axes = Axis(*across, "t-SNE 1", ticks={}), Axis(*up, "t-SNE 2", ticks={})
    plot = Plot(canvas, rect, *axes, title, legend=keys)
    if progress := tsne.progress():
        at, room = plot.area.bottomLeft() + QPointF(0, 12), plot.area.width() / 2 - 36
        canvas.text(progress, at, SMALL, canvas.theme.muted, align="left", width=room)
    return plot


def draw_true_neighbours(plot: Plot, tsne: TsneMap, index: int, color: str) -> list[int]:
    """Lines to a point's nearest in the full space, which are returned, and the share that the map keeps."""
    canvas, points, near = plot.canvas, tsne.points, tsne.neighbours(index)
    tips = plot.pixels(*points[near].T)
    with canvas.clipped(plot.area):
        canvas.lines(np.hstack((np.broadcast_to(plot.pixels(*points[index]), tips.shape), tips)), color, THIN)
    if tsne.finished:
        kept = tsne.kept(index)
        text = _("{share} of neighbours kept").format(share=i18n.percent(kept.value))
        at = plot.area.bottomRight() + QPointF(-3, 12)
        canvas.number(kept, at, SMALL, canvas.theme.muted, text=text, align="right", name=text)
    return near
