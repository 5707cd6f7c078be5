"""Which pixels speak for a class and against it, and how a step along that gradient fools the network."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, rows
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.tables.heatmap import Cells
from nnviz.drawing.theme import LINE, SMALL, THICK, THIN
from nnviz.i18n import _, number
from nnviz.panels.digits.scene.frame import DigitsFrame
from nnviz.panels.digits.scene.reading import STEPS
from nnviz.panels.digits.view.images import draw_pixels, draw_values, square

_FOOT = ROW + 4
_LONGEST = 10  # characters of a class's name in a heading


def draw_gradient(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    theme, evidence, side = canvas.theme, frame.evidence, frame.problem.side
    label = frame.classes[evidence.target][:_LONGEST]
    room, _foot = rows(canvas.title(_("More ink here counts"), rect, "centre"), 1, Fixed(_FOOT), gap=0)
    place = square(room)
    draw_values(canvas, place, evidence.gradient)
    outline = Cells(place, side, side).outline(evidence.x.reshape(side, side) > 0.4)
    canvas.lines(outline, theme.ink, THIN, caps=True)
    keys = [
        Key(_("for “{label}”").format(label=label), theme.positive, "patch"),
        Key(_("against"), theme.negative, "patch"),
    ]
    draw_legend(
        canvas, QRectF(place.left(), place.bottom() + 4, rect.right() - place.left(), ROW), keys, lines=1
    )


def draw_moved(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    push = frame.settings.push
    title = _("After a step of {step}").format(step=number(push)) if push else _("The input")
    room, _foot = rows(canvas.title(title, rect, "centre"), 1, Fixed(_FOOT), gap=0)
    draw_pixels(canvas, square(room), frame.reading.a[0])


def draw_targets(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """A key for each class, which chooses it."""
    theme, chosen = canvas.theme, frame.evidence.target
    keys = [
        Key(name, theme.classes[k], "marker", k, partial(canvas.host.edit, target=k), k == chosen)
        for k, name in enumerate(frame.classes)
    ]
    draw_legend(canvas, rect.adjusted(6, 0, 0, 0), keys, lines=int(rect.height() / ROW))


def draw_path(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """The probabilities against the length of the step. The plot is its slider."""
    theme, evidence, push = canvas.theme, frame.evidence, frame.settings.push
    label = frame.classes[evidence.target][:_LONGEST]
    title = _("Drag towards “{label}”") if evidence.sign > 0 else _("Drag away from “{label}”")
    y = Axis(-0.03, 1.03, _("probability"), ticks={0: "0", 1: "1"})
    plot = Plot(canvas, rect, Axis(0, 1, _("step ε along the gradient")), y, title.format(label=label))
    rising = {evidence.target, *np.flatnonzero(evidence.path.max(axis=1) > 0.05).tolist()}
    for k in sorted(rising):
        plot.curve(STEPS, evidence.path[k], theme.classes[k], LINE)

    def slide(at: QPointF) -> None:
        canvas.host.edit(push=round(plot.value(at)[0], 2))

    canvas.add(Handle(plot.area, None, _("Step ε along the gradient"), slide, lambda start, at: slide(at)))
    plot.rule(theme.ink, x=push, dashed=False)
    for k in sorted(rising):
        canvas.marker(plot.point(push, frame.reading.probabilities.values[k]), k, theme.classes[k], 6)
    canvas.marker(plot.point(push, 0.5), DISC, theme.accent, 2 * THICK, hollow=True)
    at = plot.area.topRight() - QPointF(3, 17)
    if evidence.flip:
        step, answer = evidence.flip
        plot.rule(theme.muted, x=step.value)
        words = _("“{label}” from ε =").format(label=frame.classes[answer][:_LONGEST]) + " "
        canvas.number(step, at, SMALL, prefix=words, align="right")
    else:
        canvas.text(_("The prediction never changes."), at, SMALL, theme.muted, align="right")
