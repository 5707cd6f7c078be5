"""Vectors as points: the words moving as they train, and the forces of one example."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import largest_type
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, columns, inset
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.plots.word_map import Mark, WordMap, along, to_scale
from nnviz.drawing.shapes import SQUARE
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LINE, THICK
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.word2vec.scene.frame import LEGIBLE, Word2vecFrame
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT
from nnviz.panels.word2vec.view.tables import row_id, row_name

_TRAIL = 24  # points
_LEAST_ROOM = 4000  # square units for each label
_ROOM_FOR = {HEADING: 12_000, BODY: 5000}  # the same, for larger type


def _axes(points: Array, room: QRectF, labels: tuple[str, str]) -> tuple[tuple[Axis, Axis], float]:
    """Axes of one scale around the points and the origin, and their aspect. Round, so they seldom jump."""
    low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
    grain = 2.0 ** math.floor(math.log2(max(float((high - low).max()), 1e-3) / 8))
    low, high = grain * np.floor(low / grain - 0.7), grain * np.ceil(high / grain + 0.7)
    width, height = max(room.width() - 68, 20), max(room.height() - 70, 20)
    across, up = to_scale((low[0], high[0]), (low[1], high[1]), width, height)
    return (Axis(*across, labels[0]), Axis(*up, labels[1])), width / height


def _dimension_labels() -> tuple[str, str]:
    return _("dimension {number}").format(number=1), _("dimension {number}").format(number=2)


def draw_map(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, labels: WordMap) -> None:
    theme, chart, v = canvas.theme, frame.chart, frame.values
    if frame.end > frame.period * frame.examples and rect.width() > 680:
        rect, curve = columns(rect, 2.6, 1)
        _draw_losses(canvas, curve, frame)
    names, title = _dimension_labels(), _("Map of the input vectors")
    if v.dimensions > 2:
        title = _("Map: {share} of the variance").format(share=i18n.percent(chart.plane.variance_shown))
        names = _("principal plane, x"), _("principal plane, y")
    axes, aspect = _axes(np.vstack((chart.points, chart.before, *chart.trails)), rect, names)
    plot = Plot(canvas, rect, *axes, title, aspect=aspect)
    if len(chart.trails) > 1:
        passed = chart.trails[:: 1 + len(chart.trails) // _TRAIL, :LEGIBLE]
        trails = np.concatenate((passed, chart.points[None, :LEGIBLE]))
        pixels = plot.pixels(trails[..., 0], trails[..., 1]).reshape(trails.shape)
        ends = np.concatenate((pixels[:-1], pixels[1:]), axis=2).reshape(-1, 4)
        canvas.lines(ends, theme.tint(theme.muted, 0.35), HAIRLINE)
    for row in v.times[INPUT]:
        plot.arrow(chart.before[row].tolist(), chart.points[row].tolist(), theme.gradient)
    marks = {v.example.target: Mark(theme.good, SQUARE, radius=6)} if frame.tokenized.has_targets else {}
    marks |= dict.fromkeys(v.times[INPUT], Mark(theme.accent))
    area = plot.area.width() * plot.area.height()
    most = min(LEGIBLE, int(area / _LEAST_ROOM))
    room = area / min(len(chart.points), LEGIBLE)
    size = largest_type(lambda size: room > _ROOM_FOR[size], HEADING)
    placed = labels.draw(plot, frame.tokenized.words, chart.points, marks=marks, size=size, most=most)

    def drag(row: int, start: QPointF, now: QPointF) -> None:
        moved = v.old.inputs[row] + np.subtract(plot.value(now), plot.value(start)) @ chart.plane.axes
        canvas.host.edit(**frame.with_vectors(INPUT, {row: moved.round(2)}))

    for row, label in placed.items():
        for place in (label, around(plot.point(*chart.points[row]), 16)):
            canvas.add(Handle(place, Id("word", (row,)), frame.tokenized.words[row], drag=partial(drag, row)))


def _draw_losses(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    losses, end = frame.epoch_losses, math.ceil(frame.end / frame.period / frame.examples)
    curve = Curve(np.arange(1, len(losses) + 1), losses, canvas.theme.ink)
    draw_curves(canvas, rect, _("Mean loss"), [curve], len(losses), end=end, label="L")


def draw_forces(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, labels: WordMap) -> None:
    """Minus each output vector's gradient: along h for a pull, and against it for a push."""
    theme, v = canvas.theme, frame.values
    used = v.rows_in_use(OUTPUT, 13)
    hidden, points, tips = v.forces(used)
    names = _dimension_labels() if v.dimensions <= 2 else (_("along h"), _("across h"))
    # The axes' scales may differ, since that leaves every force parallel to h.
    across, up = (span(values, 0.18, 0) for values in np.vstack((hidden, points, tips)).T)
    axes = Axis(*across, names[0]), Axis(*up, names[1])
    keys = [Key("h", theme.accent, "arrow"), Key(_("pull"), theme.gradient, "arrow")]
    keys.append(Key(_("push"), theme.gradient, "dashed"))
    plot = Plot(canvas, rect, *axes, _("Forces on the output vectors"), legend=keys)
    plot.arrow((0, 0), hidden.tolist(), theme.accent, THICK)
    shafts = along(plot.point(0, 0), plot.point(*hidden))
    for row, point, tip in zip(used, points.tolist(), tips.tolist(), strict=True):
        if canvas.shows(error := v.delta[row]):
            plot.arrow(point, tip, theme.gradient, LINE if error.value > 0 else THICK, dashed=error.value > 0)
            shafts += along(plot.point(*point), plot.point(*tip))
    marks = {j: Mark(theme.good, SQUARE, radius=6) for j, row in enumerate(used) if v.y[row].value}
    words = [row_name(frame, OUTPUT, row) for row in used]
    labels.draw(
        plot,
        words,
        points,
        marks=marks,
        id=lambda j: row_id(frame, OUTPUT, used[j]),
        avoid=[inset(square, -4) for square in shafts],
    )
