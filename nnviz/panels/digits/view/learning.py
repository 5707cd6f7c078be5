"""Training: the weights as they form, the curves, and the images that the network learns from."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.core.supervised.learning import PARTS, score
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, inset, rows
from nnviz.drawing.legend import ROW
from nnviz.drawing.plots.curves import draw_curves, plot_curves, run_curves
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.theme import SMALL
from nnviz.i18n import _, percent
from nnviz.panels.digits.scene.frame import DigitsFrame
from nnviz.panels.digits.view.images import Sheet, inked
from nnviz.panels.digits.view.network import draw_marks, draw_tiles, first_heading, tile_sheet, weight_scale

_THUMBNAIL = 46  # the least pitch of a row of images


Painter = Callable[[Canvas, QRectF, DigitsFrame], None]


def _of_the_run(draw: Painter) -> Painter:
    """For a picture that neither a stroke nor a batch changes."""

    def cached(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
        run, attention = frame.run, canvas.attention
        advancing = frame.position == run.reached <= frame.end  # then only whole epochs show
        moment = (frame.step, math.ceil(frame.position)) if advancing else (frame.position, run.reached)
        progress = advancing, moment, run.recipe, run.metrics, *frame.edits
        key = progress, attention.hovered, frozenset(attention.step)
        canvas.cached(draw.__name__, key, inset(rect, -6), lambda layer: draw(layer, rect, frame))

    return cached


def draw_weights(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    room, foot = rows(canvas.title(first_heading(frame), rect), 1, Fixed(ROW), gap=2)
    draw_tiles(canvas, sheet := tile_sheet(room, frame), frame)
    draw_marks(canvas, sheet.places, frame, 0)
    weight_scale(frame.exam).draw_bar(canvas, foot, _("weight"), 1)


@_of_the_run
def draw_losses(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    curves = [curve._replace(label="") for curve in run_curves(canvas.theme, frame.run)]
    draw_curves(canvas, rect, _("Loss"), curves, frame.position, frame.edits, canvas.host.go, end=frame.end)


@_of_the_run
def draw_accuracies(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """The present values name the curves' colours."""
    run, curves = frame.run, []
    for curve, part in zip(run_curves(canvas.theme, run), PARTS, strict=False):
        curves.append(
            curve._replace(values=run.history[f"{part}_accuracy"], now=score(run, part, "accuracy"))
        )
    x = Axis(0, max(frame.end, run.reached), _("epoch"), whole=True)
    y = Axis(0, 1, ticks={share: percent(share) for share in (0, 0.5, 1)})
    plot = Plot(canvas, rect, x, y, _("Accuracy"))
    plot_curves(
        plot, curves, frame.position, frame.edits, lambda epoch: canvas.host.go(min(epoch, run.reached))
    )
    for line, curve in enumerate(reversed(curves)):
        if curve.now:
            at = plot.area.bottomRight() - QPointF(6, 13 + 20 * line)
            text = f"{curve.label} {percent(curve.now.value, 1)}"
            canvas.number(curve.now, at, SMALL, curve.color, text=text, bold=True, align="right")


@_of_the_run
def draw_varied(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """Some training images and, under them, what random turns and shifts make of them."""
    augment = frame.settings.augment
    room = canvas.title(_("Original and augmented") if augment else _("Training images"), rect)
    given, varied = frame.batch(max(1, int(room.width() / _THUMBNAIL)))
    if len(given):
        for row, x in zip(rows(room, 1, 1, gap=0), (given, varied)[: 1 + augment], strict=False):
            Sheet(row, len(x)).draw(canvas, inked(canvas, x))


def draw_added(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """The class's own drawings: the latest that fit."""
    problem, theme = frame.problem, canvas.theme
    if not problem.added:
        words = _("Draw something, and label it with “Add as”. A few drawings of each class are enough.")
        canvas.paragraph(words, rect, SMALL, theme.muted)
        return
    room = canvas.title(_("Your drawings: {count}").format(count=len(problem.added)), rect)
    most = max(1, int(room.width() / _THUMBNAIL)) * max(1, int(room.height() / (_THUMBNAIL + 14)))
    shown = np.arange(problem.given, len(problem.labels))[-most:].tolist()
    sheet = Sheet(room, len(shown), 16, 1.3 * _THUMBNAIL)
    sheet.rect.moveTopLeft(room.topLeft())

    def remove(row: int) -> None:
        canvas.host.edit(**frame.without(row))
        canvas.host.go(frame.end)

    sheet.draw(canvas, inked(canvas, problem.inputs(np.array(shown))))
    for place, row in zip(sheet.places, shown, strict=True):
        name, at = frame.classes[problem.labels[row]], QPointF(place.center().x(), place.bottom() + 9)
        canvas.text(name, at, SMALL, theme.muted, width=sheet.pitch - 2)
        canvas.add(Handle(place, Id("drawing", (row,)), name, menu=[(_("Remove"), partial(remove, row))]))
