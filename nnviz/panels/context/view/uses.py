"""How a word's uses move apart, layer by layer, and the cosines between them."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.tables.heatmap import Heatmap, Scale
from nnviz.drawing.theme import BODY, HEADING, LINE, SMALL, THICK, THIN
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.context.scene.frame import ContextFrame
from nnviz.panels.context.view.sentences import color_of

_STATIC = -2  # where the static vector stands on the axis of layers
_LONGEST_NAME = 110


def draw_paths(canvas: Canvas, rect: QRectF, frame: ContextFrame) -> None:
    places = frame.paths.places
    low, high = span(np.append(places, (-0.05, 0.05)), 0.1)
    names = min(max(text_width(name, BODY, True) for name in frame.names), _LONGEST_NAME) + 8
    y = Axis(low, high, _("first principal component"))
    title = _("How the uses move apart, layer by layer")
    plot = _plot(canvas, rect.adjusted(0, 0, -names, 0), frame, y, title, places, range(len(frame.uses)))
    levels = _apart([plot.point(0, place).y() for place in places[-1]], plot.area, BODY + 2)
    for use, level in levels.items():
        at = QPointF(plot.area.right() + 6, level)
        label = canvas.text(
            frame.names[use], at, BODY, color_of(canvas, use), bold=True, align="left", width=names
        )
        canvas.add(Handle(label, Id("use", (use,)), frame.uses[use].reading.text))


def _apart(levels: list[float], area: QRectF, least: float) -> dict[int, float]:
    """Each label's level, moved so that none overlap. Those that cannot fit are left out."""
    order = sorted(range(len(levels))[: int(area.height() / least)], key=levels.__getitem__)
    placed, last = {}, area.top() - least / 2
    for rank, use in enumerate(order):
        lowest = area.bottom() - least * (len(order) - rank - 0.5)
        last = placed[use] = min(max(levels[use], last + least), lowest)
    return placed


def draw_curves(canvas: Canvas, rect: QRectF, frame: ContextFrame) -> None:
    cosines = frame.paths.cosines[:, frame.reference]
    others = [use for use in range(len(frame.uses)) if use != frame.reference]
    y = Axis(*span(np.append(cosines, (0.9, 1)), 0.04), _("cosine"))
    title = _("Cosine with {use}").format(use=frame.names[frame.reference])
    _plot(canvas, rect, frame, y, title, cosines, others)


def _plot(
    canvas: Canvas, rect: QRectF, frame: ContextFrame, y: Axis, title: str, values: Array, uses: Iterable[int]
) -> Plot:
    """A curve of `values`, (stages, uses), for each use, and the chosen layer as a band to drag."""
    theme, layer, last = canvas.theme, frame.settings.layer, frame.layers
    stride = next(k for k in (1, 2, 3, 4, 6, 12, 100) if k * rect.width() / (last + 5) >= 30)
    ticks = {float(k): str(k) for k in range(0, last + 1, stride)} | {_STATIC: _("static")}
    plot = Plot(canvas, rect, Axis(_STATIC - 0.6, last + 0.5, _("layer"), ticks=ticks), y, title)
    band = plot.region((layer - 0.4, layer + 0.4), (y.low, y.high))
    canvas.box(band, theme.highlight, alpha=0.7)
    stages = np.array([_STATIC, *range(last + 1)])
    uses = list(uses)

    def draw_all(on: Canvas) -> None:
        for use in uses:
            plot.on(on).curve(stages, values[:, use], color_of(canvas, use), LINE if len(uses) < 9 else THIN)

    canvas.cached(y.label, (values.tobytes(), tuple(uses)), plot.area, draw_all)
    for use in uses:
        if canvas.lit(Id("use", (use,))):
            plot.curve(stages, values[:, use], color_of(canvas, use), THICK + 1)
    if uses and np.ptp(values[0]) < 1e-6:  # they all start at one vector
        canvas.circle(plot.point(_STATIC, values[0, 0]), 6, theme.ink, theme.background)

    def choose(at: QPointF) -> None:
        canvas.host.edit(layer=min(max(round(plot.value(at)[0]), 0), last))

    name = _("Drag to choose the layer")
    canvas.add(Handle(plot.area, name=name, click=choose, drag=lambda start, now: choose(now)))
    for use in uses:
        at = plot.point(layer, values[layer + 1, use])
        canvas.marker(at, use, color_of(canvas, use), 7)
        canvas.add(Handle(around(at, 16), Id("use", (use,)), frame.uses[use].reading.text))
    return plot


def draw_cosines(canvas: Canvas, rect: QRectF, frame: ContextFrame) -> None:
    rect = canvas.title(_("Cosines at layer {layer}").format(layer=frame.settings.layer), rect)
    count, names = len(frame.names), frame.names
    left = min(max(text_width(name, SMALL) for name in names), _LONGEST_NAME) + 8
    size = min(rect.width() - left, 72 * count), min(rect.height() - 18, 44 * count)
    heatmap = Heatmap(frame.vectors.similarities(names), scale=Scale(1), largest=HEADING)
    cells = heatmap.fill(canvas, QRectF(rect.left() + left, rect.top() + 18, *size))
    for use, name in enumerate(names if min(cells.height, cells.width - 4) >= SMALL else ()):
        middle, color = cells.cell(use, use).center(), color_of(canvas, use)
        canvas.text(
            name, QPointF(cells.rect.left() - 7, middle.y()), SMALL, color, align="right", width=left - 7
        )
        short = name if left < cells.width else str(use + 1)
        canvas.text(short, QPointF(middle.x(), cells.rect.top() - 10), SMALL, color)
