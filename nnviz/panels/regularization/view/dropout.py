"""A layer under dropout, with the classic form above the inverted one."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.supervised import reseed
from nnviz.controls.view import Picture
from nnviz.core import names
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit, editable_entry
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import Fixed, around, columns, rows
from nnviz.drawing.legend import Key, draw_legend, legend_width
from nnviz.drawing.plots.bars import Bar, draw_bars
from nnviz.drawing.plots.plot import Axis, span
from nnviz.drawing.theme import BODY, HEADING, LINE, SMALL, THIN
from nnviz.i18n import N_, _
from nnviz.model.training import DropoutName
from nnviz.panels.regularization.scene.dropout import FORMS, INFERENCE, MEAN, DropoutFrame
from nnviz.panels.regularization.view.paths import draw_paths

_TITLES = {
    ("training", "classic"): N_("Training: m h"),
    ("training", "inverted"): N_("Training: m h / p"),
    ("inference", "classic"): N_("Inference: p h"),
    ("inference", "inverted"): N_("Inference: h"),
}


def dropout_pictures(frame: DropoutFrame, area: QRectF) -> Sequence[Picture]:
    layer, table = columns(area, Fixed(200 if area.width() < 1000 else 240), 1, gap=18)
    parts = ["training", "inference", "mean"]
    if frame.step >= MEAN:
        parts = parts[1:] if table.width() > 620 else parts[2:]
    elif frame.step or table.width() < 760:
        parts = parts[:2]
    pictures = [Picture("layer", layer, _draw_layer)]
    for form, band in zip(FORMS, rows(table, 1, 1, gap=10), strict=True):
        pictures.append(Picture(form, band, partial(_draw_form, form=form, parts=parts)))
    return pictures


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
            canvas.text(
                canvas.written(m), centre, HEADING, theme.ink if on else theme.muted, bold=True, on=fill
            )
        label = _("Keep or drop unit {number}").format(number=i + 1)
        canvas.add(
            Handle(around(centre, 2 * radius), m.id, label, click=click_to_edit(host, **frame.toggled(i)))
        )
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
    plot = draw_paths(canvas, rect, (across, up), title, frame.times, frame.paths[form], means, "μ", withheld)
    if not withheld:
        for target in frame.inference[form]:
            plot.rule(theme.ink, y=target.value)
        keys = [Key(_("inference"), theme.ink, "dashed")]
        width = legend_width(keys) + 4
        right = plot.area.right() if rect.width() > 400 else rect.right()
        draw_legend(canvas, QRectF(right - width, rect.top(), width, SMALL + 8), keys)
