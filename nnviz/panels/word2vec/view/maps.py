"""The maps: one example's vectors with the forces on them, and all the words as they train."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.callouts import free_place
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import largest_type
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import ROW, Key, draw_legend, legend_width
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.plots.word_map import Mark, WordMap, along, to_scale
from nnviz.drawing.shapes import DISC, SQUARE, straight
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LINE, SMALL, THICK, THIN
from nnviz.i18n import _
from nnviz.model.arrays import Array, unit
from nnviz.model.projection import Projection
from nnviz.panels.word2vec.scene.frame import LEGIBLE, Word2vecFrame
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT, SCORED_ROWS
from nnviz.panels.word2vec.view.tables import is_nodes, row_id, row_name

_TRAIL = 24  # points
_LEAST_ROOM = 4000  # square units for each label
_ROOM_FOR = {HEADING: 12_000, BODY: 5000}  # the same, for larger type
_MOST_SCORED = 13  # output vectors that are named
_ORIGIN = np.zeros(2)
_ON_OUTPUTS = "errors", "output gradients", "output update"  # the steps with these forces
_ON_H = "overview", "hidden gradient"
_ON_INPUTS = "input gradients", "input update"


class MapMemory(WordMap):
    """Keeps a map's axes too. They hold still while the pointer is on a word, so that it can be dragged."""

    def __init__(self) -> None:
        super().__init__()
        self._last: tuple[int, Array, Array] | None = None

    def plot(self, canvas: Canvas, rect: QRectF, step: int, points: Array) -> Plot:
        """Of one scale, around the points and the origin. Its ends are round, so that they seldom jump."""
        hovered = canvas.attention.hovered
        if not (self._last and self._last[0] == step and hovered and hovered.name in ("word", "node")):
            low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
            grain = 2.0 ** math.floor(math.log2(max(float((high - low).max()), 1e-3) / 16))
            self._last = step, grain * np.floor(low / grain - 2), grain * np.ceil(high / grain + 1)
        (_step, low, high), rect = self._last, rect.adjusted(0, ROW - 4, 0, 0)
        across, up = to_scale((low[0], high[0]), (low[1], high[1]), rect.width() - 18, rect.height() - 8)
        return Plot(canvas, rect, Axis(*across, ticks={}), Axis(*up, ticks={}), grid=False)


def _draw_axes(plot: Plot, names: Sequence[str], keys: Sequence[Key]) -> list[QRectF]:
    """They are labelled inside the plot, which leaves it more room. Returns what their text takes."""
    canvas, area, theme, before = plot.canvas, plot.area, plot.canvas.theme, len(plot.canvas.labels)
    while len(keys) > 1 and legend_width(keys) > area.width():  # the last are the step's own
        keys = keys[1:]
    draw_legend(canvas, QRectF(area.left(), area.top() - ROW - 4, area.width(), ROW), keys, 1)
    plot.rule(theme.tint(theme.muted, 0.3), x=0, y=0, dashed=False)
    at = area.bottomRight() - QPointF(6, 12)
    end = canvas.text(names[0], at, SMALL, theme.muted, align="right").left()
    canvas.text(names[1], area.topLeft() + QPointF(6, 12), SMALL, theme.muted, align="left")
    for value, text in Axis(plot.x.low, plot.x.high).marks(area.width() / 80).items():
        if area.left() + 30 < (x := plot.point(value, 0).x()) < end - 30:
            canvas.text(text, QPointF(x, at.y()), SMALL, theme.muted)
    for value, text in Axis(plot.y.low, plot.y.high).marks(area.height() / 80).items():
        if area.top() + 30 < (y := plot.point(0, value).y()) < area.bottom() - 30:
            canvas.text(text, QPointF(area.left() + 6, y), SMALL, theme.muted, align="left")
    return [label.rect for label in canvas.labels[before:]]


def _dimension_names() -> list[str]:
    return [_("dimension {number}").format(number=number) for number in (1, 2)]


def _type_size(plot: Plot, count: int) -> int:
    room = plot.area.width() * plot.area.height() / min(count, LEGIBLE)
    return largest_type(lambda size: room > _ROOM_FOR[size], HEADING)


def _most_named(plot: Plot) -> int:
    return min(LEGIBLE, int(plot.area.width() * plot.area.height() / _LEAST_ROOM))


def _let_drag(
    plot: Plot, frame: Word2vecFrame, flat: Projection, table: int, row: int, name: str, *places: QRectF
) -> None:
    def drag(start: QPointF, now: QPointF) -> None:
        moved = frame.values.old[table][row] + np.subtract(plot.value(now), plot.value(start)) @ flat.axes
        plot.canvas.host.edit(**frame.with_vectors(table, {row: moved.round(2)}))

    for place in places:
        plot.canvas.add(Handle(place, row_id(frame, table, row), name, drag=drag))


def draw_words(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, labels: MapMemory) -> None:
    """The input vectors, with the way that each has come."""
    theme, chart, v, words = canvas.theme, frame.chart, frame.values, frame.tokenized.words
    names, key = _dimension_names(), _("input vector")
    if v.dimensions > 2:
        key = _("input vector: {share} of the variance").format(
            share=i18n.percent(chart.plane.variance_shown)
        )
        names = [_("principal component {number}").format(number=number) for number in (1, 2)]
    plot = labels.plot(canvas, rect, frame.step, np.vstack((chart.points, chart.before, *chart.trails)))
    keys, faint = [Key(key, theme.muted, "marker")], theme.tint(theme.muted, 0.35)
    if len(chart.trails) > 1:
        passed = chart.trails[:: 1 + len(chart.trails) // _TRAIL, :LEGIBLE]
        trails = np.concatenate((passed, chart.points[None, :LEGIBLE]))
        pixels = plot.pixels(trails[..., 0], trails[..., 1]).reshape(trails.shape)
        canvas.lines(np.concatenate((pixels[:-1], pixels[1:]), axis=2).reshape(-1, 4), faint, HAIRLINE)
        keys.append(Key(_("its path so far"), faint))
    taken = _draw_axes(plot, names, keys)
    for row in v.times[INPUT]:
        plot.arrow(chart.before[row].tolist(), chart.points[row].tolist(), theme.gradient)
    marks = {v.example.target: Mark(theme.good)} if frame.tokenized.has_targets else {}
    marks |= dict.fromkeys(v.times[INPUT], Mark(theme.accent))
    size, most = _type_size(plot, len(words)), _most_named(plot)
    placed = labels.draw(plot, words, chart.points, marks=marks, size=size, most=most, avoid=taken)
    for row, label in placed.items():
        dot = around(plot.point(*chart.points[row]), 16)
        _let_drag(plot, frame, chart.plane, INPUT, row, words[row], label, dot)


def draw_losses(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    losses, end = frame.epoch_losses, math.ceil(frame.end / frame.period / frame.examples)
    curve = Curve(np.arange(1, len(losses) + 1), losses, canvas.theme.ink)
    draw_curves(canvas, rect, _("Mean loss"), [curve], len(losses), end=end, label="L")


class ExampleMap:
    """h is read off the input vectors, compared with the output vectors, and then pulled and pushed."""

    def __init__(self, canvas: Canvas, rect: QRectF, frame: Word2vecFrame, labels: MapMemory) -> None:
        self.canvas, self.frame, self.labels = canvas, frame, labels
        self.v, self.plane = v, plane = frame.values, frame.plane
        self.inputs, trains = list(v.times[INPUT]), frame.tokenized.has_targets
        scored = v.rows_in_use(OUTPUT, _MOST_SCORED)
        self.scored = scored if trains and frame.known(SCORED_ROWS) else []
        self.points = [plane.new[table] if self._moved(table) else plane.old[table] for table in (0, 1)]
        # All that this example will show, so that the axes hold still through its steps.
        reach = [plane.old[INPUT]]
        if trains:
            reach += [plane.old[OUTPUT][scored] + share * plane.forces[OUTPUT][scored] for share in (0, 1)]
            reach += [plane.h + plane.pull, plane.h + plane.push, plane.h + plane.pull + plane.push]
            reach += [plane.new[INPUT][self.inputs], plane.new[OUTPUT][scored]]
        self.plot = labels.plot(canvas, rect, frame.step, np.vstack(reach))
        self.size = _type_size(self.plot, max(8, len(self.scored) or len(plane.old[INPUT])))
        self.taken: list[QRectF] = []

    def _moved(self, table: int) -> bool:
        row = (self.inputs[0], self.v.focus)[table]
        return self.canvas.shows(self.v.updated[table][row, 0])

    def _arrow(self, start: Array, way: Array, color: str, width: float, dashed: bool = False) -> None:
        self.plot.arrow(start.tolist(), (start + way).tolist(), color, width, dashed)
        self.taken += [inset(at, -2) for at in along(self.plot.point(*start), self.plot.point(*start + way))]

    def draw(self) -> None:
        canvas, v, theme, topic = self.canvas, self.v, self.canvas.theme, self.frame.topic
        has_h = canvas.shows(*v.h)
        compared = bool(self.scored) and has_h and canvas.shows(v.z[v.focus])
        # The overview has not come to the errors, but shows where they will lead.
        told = (v.delta[v.focus], v.gradients[OUTPUT][v.focus, 0], v.gh[0])
        pulled = compared and topic in (*_ON_OUTPUTS, *_ON_H) and not any(canvas.hidden(n.id) for n in told)
        scoring = compared and topic in ("scores", "predictions", "product", "loss")
        keys = [Key(_("input vector"), theme.accent if self.scored else theme.muted, "marker")]
        if self.scored:
            name = _("node vector") if is_nodes(self.frame, OUTPUT) else _("output vector (′)")
            keys.append(Key(name, theme.ink, "marker", SQUARE))
        if scoring:
            self._draw_scores()
            keys.append(Key(_("higher score"), theme.tint(theme.positive, 0.25), "patch"))
        elif pulled:
            keys += [Key(_("pull"), theme.gradient, "arrow"), Key(_("push"), theme.gradient, "dashed")]
        elif topic in _ON_INPUTS:
            keys.append(Key(_("against the gradient"), theme.gradient, "arrow"))
        if self.scored:
            for dots, shape, color in zip(
                self.points, (DISC, SQUARE), (theme.accent, theme.muted), strict=True
            ):
                self.plot.markers(dots[:, 0], dots[:, 1], shape, theme.tint(color, 0.22), 4)
        names = _dimension_names() if v.dimensions <= 2 else [_("along h"), _("across h")]
        self.taken += _draw_axes(self.plot, names, keys)
        self._draw_vectors(has_h)
        if pulled and topic in _ON_OUTPUTS:
            self._draw_forces(OUTPUT, self.scored)
        if pulled and topic in _ON_H:
            self._draw_pull_and_push()
        if topic in _ON_INPUTS and canvas.shows(v.gradients[INPUT][self.inputs[0], 0]):
            self._draw_forces(INPUT, self.inputs)
        self._draw_words(has_h)

    def _draw_scores(self) -> None:
        """A score is the length of h times how far along h a vector lies, so it is constant across h."""
        canvas, plot, theme, way = self.canvas, self.plot, self.canvas.theme, unit(self.plane.h)
        x, y = (np.linspace(axis.low, axis.high, 48) for axis in (plot.x, plot.y))
        field = x * way[0] + y[:, None] * way[1]
        plot.image(theme.diverging(field / max(np.abs(field).max(), 1e-9), 0.3))
        line = np.outer((-1, 1), way) * math.hypot(np.ptp(x), np.ptp(y))
        plot.curve(line[:, 0], line[:, 1], theme.tint(theme.accent, 0.55), THIN)
        points = self.points[OUTPUT][self.scored]
        feet = np.outer(points @ way, way)
        for row, point, foot in zip(self.scored, points, feet, strict=True):
            score, own = self.v.z[row], bool(self.v.y.values[row])
            lit = own or canvas.hovered(score.id) or canvas.hovered(row_id(self.frame, OUTPUT, row))
            color = theme.good if own else theme.muted
            canvas.line(plot.point(*point), plot.point(*foot), color, LINE if lit else HAIRLINE, dashed=True)
            canvas.add(Handle(around(plot.point(*foot), 10), score.id, row_name(self.frame, OUTPUT, row)))
        plot.markers(feet[:, 0], feet[:, 1], DISC, theme.muted, 3)

    def _draw_vectors(self, has_h: bool) -> None:
        canvas, plot, theme, h = self.canvas, self.plot, self.canvas.theme, self.plane.h
        for row in self.scored:
            point = self.points[OUTPUT][row]
            if self.v.y.values[row]:
                self._arrow(_ORIGIN, point, theme.good, LINE)
            elif self.frame.topic == "hidden gradient":
                canvas.line(plot.point(0, 0), plot.point(*point), theme.tint(theme.muted, 0.4), HAIRLINE)
        if has_h:
            for point in self.plane.old[INPUT][self.inputs] if len(self.inputs) > 1 else ():
                canvas.line(plot.point(*point), plot.point(*h), theme.tint(theme.accent, 0.45), THIN, True)
            self._arrow(_ORIGIN, h, theme.accent, THICK + 1)

    def _draw_forces(self, table: int, rows: list[int]) -> None:
        """After the update they fade, and each vector has come the share η of its arrow."""
        theme, old, moved = self.canvas.theme, self.plane.old[table], self._moved(table)
        for row in rows:
            pushed = table == OUTPUT and self.v.delta.values[row] > 0
            color = theme.tint(theme.gradient, 0.45) if moved else theme.gradient
            self._arrow(old[row], self.plane.forces[table][row], color, LINE if pushed else THICK, pushed)
        if moved:
            self.canvas.markers(
                self.plot.pixels(*old[rows].T), (DISC, SQUARE)[table], theme.muted, 5, hollow=True
            )

    def _draw_pull_and_push(self) -> None:
        """On h: along the true word's vector, and against the others'. Their sum is minus its gradient."""
        canvas, plot, plane, color = self.canvas, self.plot, self.plane, self.canvas.theme.gradient
        if self.frame.topic != "overview":
            both = plane.h + plane.pull + plane.push
            for force in (plane.pull, plane.push):
                canvas.line(plot.point(*plane.h + force), plot.point(*both), canvas.theme.border, THIN)
            self._arrow(plane.h, plane.pull + plane.push, canvas.theme.tint(color, 0.45), THICK)
            canvas.routes.append(self._route)
        self._arrow(plane.h, plane.pull, color, THICK + 1)
        self._arrow(plane.h, plane.push, color, LINE + 0.5, dashed=True)
        for force, text in ((plane.pull, _("pull")), (plane.push, _("push"))):
            way = plot.point(*plane.h + force) - plot.point(*plane.h)
            if way.manhattanLength() > 30:
                self._name(text, plane.h + force, (way.x(), way.y()), color)

    def _name(self, text: str, point: Array, towards: tuple[float, float], color: str) -> None:
        plot, size = self.plot, self.size
        dots = np.vstack((self.points[INPUT][self.inputs], self.points[OUTPUT][self.scored]))
        avoid = np.vstack((plot.pixels(*dots.T), *(rect.center().toTuple() for rect in self.taken)))
        room = text_width(text, size, True) + 4, size + 4
        at = free_place(self.canvas, plot.point(*point), room, plot.area, towards, avoid, 6)
        self.taken.append(self.canvas.text(text, at, size, color, bold=True))

    def _route(self, id: Id) -> QPainterPath | None:
        """The errors come back to h from the output vectors."""
        match self.v.vectors[OUTPUT].index_of(id):
            case (row, _i) if row in self.scored:
                return straight(self.plot.point(*self.plane.h), self.plot.point(*self.points[OUTPUT][row]))
        return None

    def _draw_words(self, has_h: bool) -> None:
        """Once output vectors take part, the input vectors that do not are only dots."""
        frame, plot, theme, h = self.frame, self.plot, self.canvas.theme, self.plane.h
        if has_h:
            self._name("h", 0.5 * h, (h[1], h[0]), theme.accent)
        inputs = self.inputs if self.scored else range(len(self.points[INPUT]))
        entries = [(INPUT, row) for row in inputs] + [(OUTPUT, row) for row in self.scored]
        marks = {j: Mark(theme.accent) for j, row in enumerate(inputs) if row in self.inputs}
        for j, row in enumerate(self.scored, len(inputs)):
            own = bool(self.v.y.values[row])
            marks[j] = Mark(theme.good if own else theme.ink, SQUARE, own, 6.5 if own else 4.5)
        prime = "" if is_nodes(frame, OUTPUT) else "′"
        words = [row_name(frame, table, row) + prime * table for table, row in entries]
        points = np.vstack((self.points[INPUT][inputs], self.points[OUTPUT][self.scored]))
        placed = self.labels.draw(
            plot,
            words,
            points,
            marks=marks,
            id=lambda j: row_id(frame, *entries[j]),
            size=self.size,
            most=_most_named(plot),
            avoid=self.taken,
        )
        for j, label in placed.items():
            dot = around(plot.point(*points[j]), 18)
            _let_drag(plot, frame, self.plane.projection, *entries[j], words[j], label, dot)
