"""The weights as bars under the L2 penalty, and a layer under classic and inverted dropout."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.supervised import reseed
from nnviz.controls.view import Picture
from nnviz.core import names
from nnviz.core.formula import Num
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit, editable_entry
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import Fixed, around, columns, rows
from nnviz.drawing.legend import Key, draw_legend, legend_width
from nnviz.drawing.plots.bars import LEAST_ROW, Bar, draw_bar, draw_bars
from nnviz.drawing.plots.plot import Axis, Plot, Range, span
from nnviz.drawing.shapes import DISC, SQUARE
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Row, Table
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LINE, SMALL, THICK, THIN
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.model.training import DropoutName
from nnviz.panels.regularization.scene.arithmetic import FORMS, INFERENCE, MEAN, DropoutFrame, PenaltyFrame

_TITLES = {
    ("training", "classic"): N_("Training: m h"),
    ("training", "inverted"): N_("Training: m h / p"),
    ("inference", "classic"): N_("Inference: p h"),
    ("inference", "inverted"): N_("Inference: h"),
}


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
    _draw_paths(canvas, rect, axes, _("After many updates"), frame.times, frame.paths, frame.decayed, "w")


def dropout_pictures(frame: DropoutFrame, area: QRectF) -> Sequence[Picture]:
    layer, table = columns(area, Fixed(200 if area.width() < 1000 else 240), 1, gap=18)
    parts = ["training", "inference", "mean"]
    if frame.step >= MEAN:
        parts = parts[1:] if table.width() > 620 else parts[2:]
    elif frame.step or table.width() < 760:
        parts = parts[:2]
    bands = zip(FORMS, rows(table, 1, 1, gap=10), strict=True)
    forms = (Picture(form, band, partial(_draw_form, form=form, parts=parts)) for form, band in bands)
    return [Picture("layer", layer, _draw_layer), *forms]


def _draw_layer(canvas: Canvas, rect: QRectF, frame: DropoutFrame) -> None:
    theme, settings, host = canvas.theme, frame.settings, canvas.host
    head, body, foot = rows(rect, Fixed(24), 1, Fixed(34), gap=2)
    h_x, unit_x, next_x = (rect.left() + share * rect.width() for share in (0.14, 0.47, 0.9))
    dropping = not INFERENCE <= frame.step < MEAN
    for text, x in (("h", h_x), (_("mask m") if dropping else _("all kept"), unit_x)):
        canvas.text(text, QPointF(x, head.center().y()), BODY, bold=True)
    cells = rows(body, *[1] * len(frame.outputs), gap=0)
    radius = min(0.4 * cells[0].height(), 0.13 * rect.width())
    following = [QPointF(next_x, body.top() + share * body.height()) for share in (0.35, 0.65)]

    for i, (h, m, cell) in enumerate(zip(frame.outputs, frame.mask, cells, strict=True)):
        centre, name = QPointF(unit_x, cell.center().y()), f"h{i18n.subscript(i + 1)}"
        on = bool(m.value) or not dropping or not canvas.shows(m)
        color = theme.signed(h.value) if on else theme.muted
        for end in following:
            canvas.line(centre, end, color, LINE if on else THIN, dashed=not on)
        fill = theme.shade(h.value / _reach(frame), 0.45) if on else theme.background
        if canvas.hovered(m.id):
            canvas.circle(centre, radius + 5, theme.highlight)
        canvas.circle(centre, radius, fill, color, LINE, dashed=not on)
        if dropping:
            ink = theme.ink if on else theme.muted
            canvas.text(canvas.written(m), centre, HEADING, ink, bold=True, on=fill)
        label = _("Keep or drop unit {number}").format(number=i + 1)
        toggled = [int(entry.value) ^ (entry is m) for entry in frame.mask]
        canvas.add(Handle(around(centre, 2 * radius), m.id, label, click=click_to_edit(host, mask=toggled)))
        edit = editable_entry(host, settings, "outputs", i)
        text = i18n.number(round(h.value, 3))
        canvas.number(h, QPointF(h_x, centre.y()), BODY, pill=True, edit=edit, name=name, text=text)
    for end in following:
        canvas.circle(end, 0.6 * radius, theme.panel, theme.muted)
    edit = Editable(settings.keep, lambda value: host.edit(keep=min(max(value, 0.01), 1)))
    at, text = QPointF(foot.left(), foot.center().y()), i18n.number(round(settings.keep, 3))
    canvas.number(frame.keep, at + QPointF(4, 0), prefix="p = ", align="left", edit=edit, name="p", text=text)
    draw_again = partial(reseed, host, "seed")
    canvas.button(_("New mask"), at + QPointF(foot.width(), 0), draw_again, align="right", primary=True)


def _reach(frame: DropoutFrame) -> float:
    return max(1, math.ceil(max(map(abs, frame.settings.outputs))))


def _draw_form(
    canvas: Canvas, rect: QRectF, frame: DropoutFrame, form: DropoutName, parts: Sequence[str]
) -> None:
    """Both forms have the same scales, so that they can be compared."""
    theme, outputs, keep = canvas.theme, frame.settings.outputs, frame.settings.keep
    side, rect = columns(rect, Fixed(28), 1, gap=12)
    canvas.box(side, theme.panel, radius=8)
    canvas.upward_text(_(names.DROPOUTS[form]), side.center(), HEADING, theme.ink, side.height())
    shares = (3.6 / (len(parts) - 1 or 1) if part == "mean" else 1 for part in parts)
    for part, cell in zip(parts, columns(rect, *shares, gap=28), strict=True):
        if part == "mean":
            _draw_mean(canvas, cell, frame, form)
            continue
        numbers = (frame.training if part == "training" else frame.inference)[form]
        bars = [Bar(number, f"a{i18n.subscript(i + 1)}") for i, number in enumerate(numbers)]
        reach = _reach(frame) / keep
        draw_bars(canvas, cell, bars, (-reach * (min(outputs) < 0), reach), title=_(_TITLES[part, form]))


def _draw_mean(canvas: Canvas, rect: QRectF, frame: DropoutFrame, form: DropoutName) -> None:
    theme, means = canvas.theme, frame.means[form]
    ticks = {float(n): i18n.integer(n) for n in (1, 10, 100, 1000, 10_000) if n <= frame.draws}
    if rect.width() < 420:
        ticks.pop(1000, None)
    label = _("masks n") if rect.height() > 170 or form == FORMS[-1] else ""
    across = Axis(1, frame.draws, label, log=True, ticks=ticks)
    up = Axis(*span([h / max(frame.settings.keep, 0.5) for h in frame.settings.outputs], include=0))
    # The paths and their dashed goals would give the values at inference away.
    withheld = not canvas.shows(*frame.inference[form])
    title = _("Mean in training")
    plot = _draw_paths(
        canvas, rect, (across, up), title, frame.times, frame.paths[form], means, "μ", withheld
    )
    if not withheld:
        for target in frame.inference[form]:
            plot.rule(theme.ink, y=target.value)
        keys = [Key(_("inference"), theme.ink, "dashed")]
        width = legend_width(keys) + 4
        right = plot.area.right() if rect.width() > 400 else rect.right()
        draw_legend(canvas, QRectF(right - width, rect.top(), width, SMALL + 8), keys)


def _draw_paths(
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
