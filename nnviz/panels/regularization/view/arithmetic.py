"""The weights as bars under the L2 penalty, and values that follow paths over time."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.view import Picture
from nnviz.core.formula import Num
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import editable_entry
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable
from nnviz.drawing.layout import around, columns, rows
from nnviz.drawing.plots.bars import LEAST_ROW, Bar, draw_bar, draw_bars
from nnviz.drawing.plots.plot import Axis, Plot, Range
from nnviz.drawing.shapes import DISC, SQUARE
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Row, Table
from nnviz.drawing.theme import HAIRLINE, LINE, SMALL, THICK
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.regularization.scene.arithmetic import PenaltyFrame


def penalty_pictures(frame: PenaltyFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
    reach = max(2, math.ceil(max(map(abs, frame.settings.weights))))
    pull = reach * (frame.settings.l2 or 1)
    parts: dict[str, Callable[..., None]] = {
        "weights": partial(_draw_vector, vector=frame.weights, limits=(-reach, reach)),
        "squares": partial(_draw_vector, vector=frame.squares, limits=(0, reach**2)),
        "gradient": partial(_draw_vector, vector=frame.gradient, limits=(-pull, pull)),
        "updated": partial(_draw_vector, vector=frame.updated, limits=(-reach, reach)),
        "total": _draw_total,
        "decay": partial(_draw_decay, reach=reach),
    }
    if not compact:
        top, bottom = rows(area, 1, 1.05, gap=14)
        shown, rects = list(parts), columns(top, 1.1, 1, 1, 1, gap=22) + columns(bottom, 1, 1.25, gap=30)
    elif frame.topic == "decayed":
        shown, rects = ["weights", "decay"], columns(area, 1, 1.8, gap=20)
    else:
        later = ("gradient", "updated") if frame.topic in ("gradient", "updated") else ("squares", "total")
        shown, rects = ["weights", *later], columns(area, 1, 1, 1.15, gap=20)
    return [Picture(name, rect, parts[name]) for name, rect in zip(shown, rects, strict=True)]


def _draw_vector(canvas: Canvas, rect: QRectF, frame: PenaltyFrame, vector: Quantity, limits: Range) -> None:
    titles = {
        "w": _("Weights w"),
        "square": _("Squares w²"),
        "gradient": _("Gradient g = λw"),
        "updated": _("After one update"),
    }
    color = canvas.theme.accent if vector is frame.squares else None
    bars = [Bar(number, color=color, name=f"w{i18n.subscript(i + 1)}") for i, number in enumerate(vector)]
    for i, bar in enumerate(bars if vector.given else ()):
        bars[i] = bar._replace(
            label=bar.name, set=editable_entry(canvas.host, frame.settings, "weights", i).set
        )
    draw_bars(canvas, rect, bars, limits, title=titles[vector.name], step=0.05)


def _draw_total(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    """The sum as on paper, over one bar of its two parts."""
    theme, settings, host = canvas.theme, frame.settings, canvas.host
    l2 = Editable(settings.l2, lambda value: host.edit(l2=max(value, 0)), 0.001)
    loss = Editable(settings.data_loss, lambda value: host.edit(data_loss=max(value, 0)))

    def line(label: str, number: Num, edit: Editable | None = None, color: str | None = None) -> Row:
        last = number is frame.total
        cells = Cell(label, bold=last), Cell(number, bold=last, edit=edit)
        key = (SQUARE, color) if color else None
        return Row(cells, name=label, fill=theme.panel if last else None, key=key)

    lines = [
        line(_("sum Σw²"), frame.sum),
        line(_("strength λ"), frame.l2, l2),
        line(_("penalty R"), frame.penalty, color=theme.accent),
        line(_("data loss L"), frame.loss, loss, theme.muted),
        line(_("total J"), frame.total),
    ]
    body, foot = rows(canvas.title(_("Total loss"), rect), len(lines), 0.9, gap=0)
    Table(canvas, body, NAME_AND_NUMBER, lines).draw()
    parts = Bar(frame.loss, color=theme.muted), Bar(frame.penalty, color=theme.accent)
    total = Bar(frame.total, color=theme.muted, parts=parts)
    draw_bar(canvas, around(foot.center(), foot.width(), LEAST_ROW), total, (0, frame.total.value))


def _draw_decay(canvas: Canvas, rect: QRectF, frame: PenaltyFrame, reach: float) -> None:
    axes = Axis(0, frame.settings.updates, _("updates t"), whole=True), Axis(-reach, reach, "w")
    draw_paths(canvas, rect, axes, _("After many updates"), frame.times, frame.paths, frame.decayed, "w")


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
    """`paths` is (lines, times), and each ends at its number. None shows if `withheld` or asked for."""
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
            thickness = THICK if canvas.hovered(end.id) else LINE
            plot.curve(times, np.where(near, paths[line], np.nan), color, thickness)
            plot.markers(times[-1], end.value, DISC, color, 4.5)
            if area.adjusted(-1, -1, 1, 1).contains(tip := plot.point(times[-1], end.value)):
                canvas.line(tip, at - QPointF(3, 0), theme.muted, HAIRLINE, alpha=0.6)
        canvas.number(end, at, SMALL, prefix=prefixes[line], align="left")
    return plot
