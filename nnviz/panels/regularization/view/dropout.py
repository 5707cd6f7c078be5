"""A network whose units drop out, the sum along each one's wire, and both forms of dropout as bars."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.supervised import reseed
from nnviz.controls.view import Picture
from nnviz.core import names
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit, editable_entry
from nnviz.drawing.fitting import type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import Fixed, around, columns, grid, inset, rows
from nnviz.drawing.legend import Key, draw_legend, legend_width
from nnviz.drawing.plots.bars import Bar, draw_bars
from nnviz.drawing.plots.plot import Axis, span
from nnviz.drawing.shapes import straight
from nnviz.drawing.theme import HAIRLINE, HEADING, LARGE, LINE, SMALL, THIN
from nnviz.i18n import N_, _
from nnviz.model.training import DropoutName
from nnviz.panels.regularization.scene.arithmetic import FORMS, MEAN, DropoutFrame
from nnviz.panels.regularization.view.arithmetic import draw_paths

_TITLES = {
    ("training", "classic"): N_("Training: m h"),
    ("training", "inverted"): N_("Training: m h / p"),
    ("inference", "classic"): N_("Inference: p h"),
    ("inference", "inverted"): N_("Inference: h"),
}


def dropout_title(frame: DropoutFrame) -> str:
    if frame.settings.view == "all":
        return _("Classic and inverted dropout")
    title = _("Training: some units drop out") if frame.dropping else _("Inference: every unit takes part")
    return f"{title} ({_(names.DROPOUTS[frame.form])})"


def dropout_pictures(frame: DropoutFrame, area: QRectF) -> Sequence[Picture]:
    if frame.settings.view == "all":
        return _both_forms(frame, area)
    if frame.step >= MEAN:
        network, mean = columns(area, 1.25, 1, gap=24)
        side = Picture("mean", mean, partial(_draw_mean, form="classic"))
    else:
        network, masks = columns(area, 3.2, 1, gap=30)
        side = Picture("masks", masks, _draw_masks)
    return [Picture("layer", network, _draw_network), side]


def _both_forms(frame: DropoutFrame, area: QRectF) -> Sequence[Picture]:
    layer, table = columns(area, Fixed(200 if area.width() < 1000 else 240), 1, gap=18)
    parts = ["training", "inference", "mean"]
    if frame.step >= MEAN:
        parts = parts[1:] if table.width() > 620 else parts[2:]
    elif frame.step or table.width() < 760:
        parts = parts[:2]
    bands = zip(FORMS, rows(table, 1, 1, gap=10), strict=True)
    forms = (Picture(form, band, partial(_draw_form, form=form, parts=parts)) for form, band in bands)
    return [Picture("layer", layer, _draw_network), *forms]


def _column(rect: QRectF, x: float, count: int, spread: float = 1) -> list[QPointF]:
    """The centres of a layer's units, over the middle `spread` of the height."""
    pitch = spread * rect.height() / count
    return [QPointF(x, rect.center().y() + (k + 0.5 - count / 2) * pitch) for k in range(count)]


def _draw_unit(canvas: Canvas, at: QPointF, radius: float, fill: str, color: str, kept: bool) -> None:
    if kept:
        canvas.circle(at, radius, fill, color, LINE if radius > 9 else THIN)
        return
    theme, arm = canvas.theme, 0.4 * radius
    canvas.circle(at, radius, theme.background, theme.muted, THIN, dashed=radius > 9)
    for reach in QPointF(arm, arm), QPointF(arm, -arm):
        canvas.line(at - reach, at + reach, theme.muted, LINE if radius > 9 else THIN)


def _draw_network(canvas: Canvas, rect: QRectF, frame: DropoutFrame) -> None:
    """Each unit's wire carries its calculation. A narrow picture has no room for more than the mask."""
    theme, settings, host = canvas.theme, frame.settings, canvas.host
    head, body, foot = rows(rect, Fixed(24), 1, Fixed(34), gap=2)
    whole, dropping = rect.width() > 300, frame.dropping
    sent = (frame.training if dropping else frame.inference)[frame.form]
    # The columns of numbers: a heading, the sign before it, and a number for each unit.
    terms = [("h", "", list(frame.outputs)), *[("m", "×", list(frame.mask))] * dropping]
    if whole and dropping == (frame.form == "inverted"):
        terms.append(("p", "÷" if dropping else "×", [frame.keep] * len(sent)))
    terms += [("a", "=", list(sent))] * whole
    roomy = rect.width() > 600
    first, last = (0.21, 0.8) if roomy else (0.06, 0.86) if whole else (0.1, 0.76)
    radius = min(0.4 * body.height() / len(sent), (0.045 if whole else 0.09) * rect.width())
    units = _column(body, rect.left() + first * rect.width(), len(sent))
    inputs = _column(body, rect.left() + 0.7 * radius, 3, 0.8) if roomy else []
    following = _column(body, rect.right() - 0.7 * radius, 2, 0.7)
    strip = QRectF(
        QPointF(units[0].x() + radius + 4, head.top()),
        QPointF(rect.left() + last * rect.width(), head.bottom()),
    )
    cells = columns(strip, *(1.5 if letter == "a" else 1 for letter, _sign, _numbers in terms), gap=0)
    size = type_within(min(cells[0].width() / 3.7, radius), LARGE)
    headings = {"h": _("output h"), "m": _("mask m"), "p": "p", "a": _("passed on, a")}
    for (letter, _sign, _numbers), cell in zip(terms, cells, strict=True):
        fits = text_width(headings[letter], SMALL, True) < cell.width() - 4
        canvas.text(headings[letter] if fits else letter, cell.center(), SMALL, theme.muted, bold=True)

    wires = {}
    for i, (h, m, centre) in enumerate(zip(frame.outputs, frame.mask, units, strict=True)):
        kept, end = bool(m.value) or not dropping, QPointF(strip.right(), centre.y())
        color = theme.signed(h.value) if kept else theme.border
        strength = abs(sent[i].value) / _reach(frame) if canvas.shows(sent[i]) else 0.2
        for start in inputs:
            canvas.line(
                start, centre, theme.muted if kept else theme.border, THIN if kept else HAIRLINE, not kept
            )
        for goal in following:
            canvas.line(end, goal, color, THIN + 6 * min(strength, 1.5) if kept else HAIRLINE, not kept)
        wire = QRectF(centre - QPointF(0, size), end + QPointF(0, size))
        fill = theme.tint(color, 0.13) if kept else theme.background
        canvas.box(wire, fill, color, HAIRLINE, size, dashed=not kept)
        wires[h.id] = straight(centre, end if kept else QPointF(cells[1].center().x(), centre.y()))
        if canvas.hovered(m.id):
            canvas.circle(centre, radius + 5, theme.highlight)
        shade = theme.shade(h.value / _reach(frame), 0.55)
        _draw_unit(canvas, centre, radius, shade, color, kept)
        name = f"h{i18n.subscript(i + 1)}"
        if kept:
            canvas.text(name, centre, min(size, HEADING), bold=True, on=shade)
        for (letter, sign, numbers), cell in zip(terms, cells, strict=True):
            number, at = numbers[i], QPointF(cell.center().x(), centre.y())
            if canvas.known(number):
                canvas.text(sign, QPointF(cell.left(), at.y()), size, theme.muted, on=fill)
            edit = editable_entry(host, settings, "outputs", i) if number is h else None
            short = canvas.fitted(number, cell.width() - 0.8 * size, size)
            ink = None if kept else theme.muted
            canvas.number(short, at, size, ink, bold=letter == "a", on=fill, edit=edit, name=name)
        toggled = [int(entry.value) ^ (entry is m) for entry in frame.mask]
        label = _("Keep or drop unit {number}").format(number=i + 1)
        canvas.add(Handle(around(centre, 2 * radius), m.id, label, click=click_to_edit(host, mask=toggled)))
    for centre in (*inputs, *following):
        canvas.circle(centre, 0.65 * radius, theme.panel, theme.muted, LINE)
    canvas.routes.append(wires.get)
    edit = Editable(settings.keep, lambda value: host.edit(keep=min(max(value, 0.01), 1)))
    at, text = QPointF(foot.left(), foot.center().y()), i18n.number(round(settings.keep, 3))
    canvas.number(frame.keep, at + QPointF(4, 0), prefix="p = ", align="left", edit=edit, name="p", text=text)
    draw_again = partial(reseed, host, "seed")
    canvas.button(_("New mask"), at + QPointF(foot.width(), 0), draw_again, align="right", primary=True)


def _draw_masks(canvas: Canvas, rect: QRectF, frame: DropoutFrame) -> None:
    """The thinned networks that the next examples would train."""
    theme, count = canvas.theme, len(frame.mask)
    cells = grid(canvas.title(_("Other masks"), rect, "centre"), 2, len(frame.later_masks) // 2, gap=8)

    def draw(layer: Canvas) -> None:
        for k, (mask, cell) in enumerate(zip(frame.later_masks.tolist(), cells, strict=True)):
            layer.box(cell, theme.panel, radius=8)
            area = inset(cell, 0.14 * cell.width(), 5)
            units, radius = _column(area, area.center().x(), count), min(0.36 * area.height() / count, 8)
            outer = _column(area, area.left(), 3, 0.8) + _column(area, area.right(), 2, 0.7)
            ends = [(*unit.toTuple(), *end.toTuple()) for unit in compress(units, mask) for end in outer]
            layer.lines(np.array(ends), theme.muted, HAIRLINE)
            for end in outer:
                layer.circle(end, 0.6 * radius, theme.background, theme.muted)
            for unit, kept in zip(units, mask, strict=True):
                _draw_unit(layer, unit, radius, theme.tint(theme.positive, 0.4), theme.positive, kept)
            use = click_to_edit(canvas.host, mask=mask)
            layer.add(Handle(cell, Id("later mask", (k,)), _("Use this mask"), click=use))

    canvas.cached("masks", (count, frame.later_masks.tobytes()), rect, draw)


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
