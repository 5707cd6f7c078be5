"""The weights as bars, and what the L2 penalty makes of them."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF

from nnviz import i18n
from nnviz.controls.view import Picture
from nnviz.core.formula import Num
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import editable_entry
from nnviz.drawing.handles import Editable
from nnviz.drawing.layout import around, columns, rows
from nnviz.drawing.plots.bars import LEAST_ROW, Bar, draw_bar, draw_bars
from nnviz.drawing.plots.plot import Axis
from nnviz.drawing.shapes import SQUARE
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Row, Table
from nnviz.i18n import _
from nnviz.panels.regularization.scene.penalty import PenaltyFrame
from nnviz.panels.regularization.view.paths import draw_paths


def penalty_pictures(frame: PenaltyFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
    parts = {
        "weights": _draw_weights,
        "squares": _draw_squares,
        "gradient": _draw_gradient,
        "updated": _draw_updated,
        "total": _draw_total,
        "decay": _draw_decay,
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


def _reach(frame: PenaltyFrame) -> float:
    return max(2, math.ceil(max(map(abs, frame.settings.weights))))


def _bars(vector: Quantity, color: str | None = None) -> list[Bar]:
    return [Bar(number, color=color, name=f"w{i18n.subscript(i + 1)}") for i, number in enumerate(vector)]


def _draw_weights(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    bars = [
        bar._replace(label=bar.name, set=editable_entry(canvas.host, frame.settings, "weights", i).set)
        for i, bar in enumerate(_bars(frame.weights))
    ]
    draw_bars(canvas, rect, bars, (-_reach(frame), _reach(frame)), title=_("Weights w"), step=0.05)


def _draw_squares(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    bars = _bars(frame.squares, canvas.theme.accent)
    draw_bars(canvas, rect, bars, (0, _reach(frame) ** 2), title=_("Squares w²"))


def _draw_gradient(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    reach = _reach(frame) * (frame.settings.l2 or 1)
    draw_bars(canvas, rect, _bars(frame.gradient), (-reach, reach), title=_("Gradient g = λw"))


def _draw_updated(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    reach = _reach(frame)
    draw_bars(canvas, rect, _bars(frame.updated), (-reach, reach), title=_("After one update"))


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


def _draw_decay(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    reach, title = _reach(frame), _("After many updates")
    axes = Axis(0, frame.settings.updates, _("updates t"), whole=True), Axis(-reach, reach, "w")
    draw_paths(canvas, rect, axes, title, frame.times, frame.paths, frame.decayed, "w")
