"""The weights as bars, and what the L2 penalty makes of them."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.view import Picture
from nnviz.core.formula import Num
from nnviz.core.settings import replaced
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.handles import Editable
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, columns, rows
from nnviz.drawing.plots.bars import LEAST_ROW, Bar, draw_bar, draw_bars
from nnviz.drawing.plots.plot import Axis
from nnviz.drawing.shapes import SQUARE
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Row, Table
from nnviz.drawing.theme import BODY
from nnviz.i18n import _
from nnviz.panels.regularization.scene.penalty import DECAY, GRADIENT, PenaltyFrame
from nnviz.panels.regularization.view.paths import draw_paths


def penalty_pictures(frame: PenaltyFrame, area: QRectF, compact: bool, host: Host) -> Sequence[Picture]:
    parts: dict[str, Callable[..., None]] = {
        "weights": partial(_draw_weights, host=host),
        "squares": _draw_squares,
        "gradient": _draw_gradient,
        "updated": _draw_updated,
        "total": partial(_draw_total, host=host),
        "decay": _draw_decay,
    }
    if compact:
        later: tuple[str, ...] = ("gradient", "updated") if frame.step >= GRADIENT else ("squares", "total")
        later = ("decay",) if frame.step == DECAY else later
        shares = (1, 1.8) if frame.step == DECAY else (1, 1, 1.15)
        places = list(zip(("weights", *later), columns(area, *shares, gap=20), strict=True))
    else:
        top, bottom = rows(area, 1, 1.05, gap=14)
        rects = (*columns(top, 1.1, 1, 1, 1, gap=22), *columns(bottom, 1, 1.25, gap=30))
        places = list(zip(parts, rects, strict=True))
    return [Picture(name, rect, parts[name]) for name, rect in places]


def _reach(frame: PenaltyFrame) -> float:
    return max(2, math.ceil(max(map(abs, frame.settings.weights))))


def _names(frame: PenaltyFrame) -> list[str]:
    return [f"w{i18n.subscript(i + 1)}" for i in range(len(frame.weights))]


def _bars(frame: PenaltyFrame, numbers: list[Num], color: str | None = None) -> list[Bar]:
    return [
        Bar(n, color=color, name=name, pending=frame.pending(n))
        for n, name in zip(numbers, _names(frame), strict=True)
    ]


def _draw_weights(canvas: Canvas, rect: QRectF, frame: PenaltyFrame, host: Host) -> None:
    def change(i: int, value: float) -> None:
        host.edit(weights=replaced(frame.settings.weights, i, value))

    bars = [
        Bar(w, name, set=partial(change, i))
        for i, (w, name) in enumerate(zip(frame.weights, _names(frame), strict=True))
    ]
    draw_bars(canvas, rect, bars, (-_reach(frame), _reach(frame)), title=_("Weights w"), step=0.05)


def _draw_squares(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    bars = _bars(frame, frame.squares, canvas.theme.accent)
    draw_bars(canvas, rect, bars, (0, _reach(frame) ** 2), title=_("Squares w²"))


def _draw_gradient(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    reach = _reach(frame) * (frame.settings.l2 or 1)
    draw_bars(canvas, rect, _bars(frame, frame.gradient), (-reach, reach), title=_("Gradient g = λw"))


def _draw_updated(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    reach = _reach(frame)
    draw_bars(canvas, rect, _bars(frame, frame.updated), (-reach, reach), title=_("After one update"))


def _draw_total(canvas: Canvas, rect: QRectF, frame: PenaltyFrame, host: Host) -> None:
    """The sum as on paper, over one bar of its two parts."""
    theme, settings = canvas.theme, frame.settings
    canvas.text(_("Total loss"), rect.topLeft() + QPointF(0, 11), BODY, bold=True, align="left")
    l2 = Editable(settings.l2, lambda value: host.edit(l2=max(value, 0)), 0.001)
    loss = Editable(settings.data_loss, lambda value: host.edit(data_loss=max(value, 0)))

    def line(label: str, number: Num, edit: Editable | None = None, color: str | None = None) -> Row:
        last = number is frame.total
        cells = Cell(label, bold=last), Cell(number, bold=last, edit=edit, pending=frame.pending(number))
        return Row(
            cells, name=label, fill=theme.panel if last else None, key=(SQUARE, color) if color else None
        )

    lines = [
        line(_("sum Σw²"), frame.sum),
        line(_("strength λ"), frame.l2, l2),
        line(_("penalty R"), frame.penalty, color=theme.accent),
        line(_("data loss L"), frame.loss, loss, theme.muted),
        line(_("total J"), frame.total),
    ]
    body, foot = rows(rect.adjusted(0, TITLE, 0, 0), len(lines), 0.9, gap=0)
    Table(canvas, body, NAME_AND_NUMBER, lines).draw()
    parts = Bar(frame.loss, color=theme.muted), Bar(frame.penalty, color=theme.accent)
    total = Bar(frame.total, color=theme.muted, pending=frame.pending(frame.total), parts=parts)
    draw_bar(canvas, around(foot.center(), foot.width(), LEAST_ROW), total, (0, frame.total.value))


def _draw_decay(canvas: Canvas, rect: QRectF, frame: PenaltyFrame) -> None:
    reach, title = _reach(frame), _("After many updates")
    axes = Axis(0, frame.settings.updates, _("updates t"), whole=True), Axis(-reach, reach, "w")
    pending = frame.pending(frame.decayed[0])
    draw_paths(canvas, rect, axes, title, frame.times, frame.paths, frame.decayed, _names(frame), pending)
