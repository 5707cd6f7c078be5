"""Overfitting and its cure: the large network and a tamed one, over the same points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.view import Picture
from nnviz.core.supervised.learning import PARTS, score
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import Fixed, columns, inset, rows
from nnviz.drawing.legend import Key
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.plots.curves import EDIT, Curve, plot_curves, run_curves
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.tabs import TABS, draw_tabs
from nnviz.drawing.theme import BODY, LARGE, SMALL, THICK, Theme
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.panels.regularization.scene import TITLES, EffectFrame
from nnviz.panels.regularization.view.parts import (
    CROWD,
    STAR,
    draw_dial,
    draw_points,
    draw_star,
    loss_axes,
    point_keys,
)

_CURES = {"l2": N_("L2"), "dropout": N_("Dropout"), "both": N_("Both"), "small": N_("Fewer neurons")}
_PALE = 0.35  # the tint of what was measured on the training points
_FINE, _COARSE = 69, 37  # the side of the grid under the wild boundary, and under the smooth one


def cure_pictures(frame: EffectFrame, area: QRectF) -> Sequence[Picture]:
    width = max(0.3 * area.width(), 270)
    if frame.problem.samples.classes:  # the map is square, and leaves the rest
        width = min(max(area.width() - area.height() - 60, width), 0.42 * area.width())
    fit, side = columns(area, 1, Fixed(width), gap=22)
    scores, losses = rows(side, Fixed(min(0.53 * side.height(), 290)), 1, gap=10)
    return [
        Picture("fit", fit, _draw_fit),
        Picture("scores", scores, _draw_scores),
        Picture("losses", losses, _draw_losses),
    ]


def _colored(theme: Theme, frame: EffectFrame) -> dict[int, str]:
    """Here a colour stands for a network: the wild one, and then the tamed one."""
    return dict(zip(frame.pair, (theme.pen, theme.ink), strict=True))


def _draw_fit(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    theme, samples, (wild, tamed) = canvas.theme, frame.problem.samples, frame.pair
    colors = _colored(theme, frame)
    keys = [Key(_(TITLES[frame.names[owner]]), color) for owner, color in colors.items()]
    keys += point_keys(theme, frame)
    keys += [Key(_("error"), theme.tint(theme.pen, 0.13), "patch")] * (not samples.classes)
    labels = (*samples.inputs, samples.target)
    x, y = (Axis(*ends, label, whole=True) for ends, label in zip(frame.ranges, labels, strict=False))
    aspect = 1 if samples.classes else None
    plot = Plot(canvas, rect, x, y, legend=keys, aspect=aspect, grid=False, layer="fit")

    def points(on: Canvas) -> None:
        draw_points(plot.on(on), frame)

    crowded = frame.settings.size > CROWD
    if samples.classes:
        fields = {wild: frame.field(wild, _FINE), tamed: frame.field(tamed, _COARSE)}
        plot.image(field_map.class_pixels(theme, *fields[tamed].verdict(), strength=0.26))
        lines = {owner: field.boundaries.T for owner, field in fields.items()}
    else:
        lines = {owner: np.array([frame.across, frame.curve(owner)]) for owner in colors}
        for owner, strength in (wild, 0.13), (tamed, 0.09):
            _shade_error(plot, frame, lines[owner][1], theme.tint(colors[owner], strength))
    if crowded:
        key = frame.problem, frame.settings.show_test
        canvas.cached("crowd", key, inset(plot.area, -7), points, frame.settings.size)
    with canvas.clipped(plot.area):
        for owner, line in lines.items():  # the wild one is wider, and so shows where they coincide
            canvas.polyline(plot.pixels(*line), colors[owner], THICK + (1 if owner == wild else -0.5))
    if not crowded:
        points(canvas)


def _shade_error(plot: Plot, frame: EffectFrame, outputs: Array, color: str) -> None:
    """Between a network's curve and the true one."""
    heights = np.append(np.nan_to_num(outputs).clip(plot.y.low, plot.y.high), frame.truth[::-1])
    corners = plot.pixels(np.append(frame.across, frame.across[::-1]), heights)
    plot.canvas.polygon(corners, color)


def _draw_scores(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    """A card for each of the two, with the choice of the cure between them. All bars have one scale."""
    theme = canvas.theme
    first, choice, second = rows(rect, 1, Fixed(TABS + 2), 1, gap=6)
    cures = {name: label for name, label in _CURES.items() if name in frame.names}
    draw_tabs(canvas, choice, "cure", cures, frame.names[frame.pair[1]])
    parts = {"train": _("training loss"), "test": _("validation loss")}
    losses = {(k, part): score(frame.runs[k], part, "loss", k) for k in frame.pair for part in PARTS}
    longest = span([loss.value for loss in losses.values() if loss], 0, include=0)[1]
    indent = max(text_width(label, SMALL) for label in parts.values()) + 10
    for (owner, color), card in zip(_colored(theme, frame).items(), (first, second), strict=True):
        canvas.box(card, None, theme.border, radius=10)
        head, *lines = rows(inset(card, 12, 6), 1.1, 1, 1, gap=0)
        name, size = frame.names[owner], LARGE if head.height() > 34 else BODY
        title = type_to_fit([_(TITLES[name])], head.width() - 100, size, bold=True)
        canvas.text(
            _(TITLES[name]), QPointF(head.left(), head.center().y()), title, color, bold=True, align="left"
        )
        draw_dial(canvas, QPointF(head.right(), head.center().y()), frame, name, "right")
        for part, line in zip(PARTS, lines, strict=True):
            held_out, y = part == "test", line.center().y()
            canvas.text(parts[part], QPointF(line.left(), y), SMALL, theme.muted, align="left")
            if loss := losses[owner, part]:
                track = QRectF(line.left() + indent, y - 7, line.width() - indent - 3.4 * size, 14)
                bar = Bar(loss, parts[part], color if held_out else theme.tint(color, _PALE))
                draw_bar(canvas, track, bar, (0, longest))
                at = QPointF(line.right(), y)
                canvas.number(loss, at, size if held_out else BODY, color, bold=held_out, align="right")


def _draw_losses(canvas: Canvas, rect: QRectF, frame: EffectFrame) -> None:
    theme, colors = canvas.theme, _colored(canvas.theme, frame)
    keys = [
        Key(_("validation"), theme.muted),
        Key(_("training"), theme.tint(theme.muted, _PALE)),
        Key(_("best epoch"), theme.muted, "marker", STAR),
    ]
    keys += [Key(_("edit"), theme.accent, "marker", EDIT)] * bool(frame.edits)
    x, y = loss_axes(frame)
    plot = Plot(canvas, rect, x, replace(y, label=_("loss")), legend=keys, grid=False, layer="losses")
    curves: list[Curve] = []
    for owner, color in colors.items():
        training, validation = run_curves(theme, frame.runs[owner], owner)
        curves.insert(0, training._replace(color=theme.tint(color, _PALE)))
        curves.append(validation._replace(color=color, label=_("validation")))
    key = tuple((frame.runs[owner], frame.runs[owner].history[-1:].tobytes()) for owner in colors)
    plot_curves(plot, curves, frame.position, frame.edits, canvas.host.go, cache=("losses", key))
    for owner, color in reversed(colors.items()):
        draw_star(plot, frame, owner, color)
