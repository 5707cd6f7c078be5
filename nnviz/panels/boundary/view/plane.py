"""The map of the network's answer, with the points to paint, move and erase, and its legend of brushes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.core.supervised.problem import as_shade, value_range
from nnviz.core.supervised.settings import PLAIN_FEATURES
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import elided, text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, around, clamped, inset, rows
from nnviz.drawing.legend import ROW, Key, draw_color_bar, draw_legend, legend_height
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, LINE, SMALL, THICK, Theme
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.prediction import as_new_row
from nnviz.panels.boundary.scene.settings import ERASER, NO_BRUSH, PaintedProblem

_LONGEST_TICK = 90
_TURNS = 0.7548776662466927, 0.5698402909980532  # steps across and up that fill a square evenly
_REACH, _DAB, _ERASER_RADIUS = 7, 14, 16  # units: to pick a point, between painted points, and to erase


class Plane:
    """Draws itself, and lives on in its handles."""

    def __init__(self, canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
        self.canvas, self.frame, self.host = canvas, frame, canvas.host
        self._last_dab: QPointF | None = None
        self.problem, self.settings, samples = frame.problem, frame.settings, frame.samples
        self.columns, self.brush = len(samples.inputs), frame.brush
        drawn = self.problem.drawn
        self.shown = drawn if self.settings.show_test else drawn[~self.problem.test[drawn]]
        self._lay_out(rect)

    def _lay_out(self, rect: QRectF) -> None:
        canvas, frame, samples = self.canvas, self.frame, self.frame.samples
        names = [*self.problem.column_names(), self.problem.target_name()]
        if self.problem.from_table and self.problem.features not in (None, PLAIN_FEATURES):
            names = [f"x{i18n.subscript(k + 1)}: {name}" for k, name in enumerate(names)]
        keys = plane_keys(canvas.theme, frame, canvas.host, rect.width() - 30)
        keys = keys if fits_under_map(keys, rect) else ()
        if self.columns > 2:
            text = _("A slice, with the other inputs at their medians")
            if not self.problem.encoding.plain:
                text = _("A slice, with the other inputs at their usual values")
            at = rect.topRight() + QPointF(-8, 10)
            place = canvas.text(text, at, SMALL, canvas.theme.muted, align="right", width=rect.width())
            canvas.add(Handle(place, Id("slice")))
            rect = rect.adjusted(0, 20, 0, 0)
        if not samples.classes and self.columns > 1:
            draw_value_bar(canvas, rect.adjusted(30, rect.height() - ROW, 0, 0), frame)
            rect = rect.adjusted(0, 0, 0, -ROW)
        if keys and self.problem.from_table:  # its map fills the room, so the legend's place is known
            rect, foot = rows(rect, 1, Fixed(legend_height(keys, rect.width() - 30)), gap=4)
            draw_keys(canvas, foot.adjusted(30, 0, 0, 0), keys)
            keys = ()
        ticks: dict[float, str] | None = None
        if self.columns == 1 and samples.classes:  # long names are left to the legend
            short = max(text_width(name, SMALL) for name in samples.classes) <= _LONGEST_TICK
            ticks = dict(enumerate(samples.classes if short and len(samples.classes) <= 8 else ()))
        (across, up), labels = frame.ranges, [names[k] + " ▾" * (self.columns > 2) for k in frame.axes]
        bits = {0.0: "0", 1.0: "1"} if self.problem.dataset == "xor-points" else None
        axes = (
            Axis(*across, labels[0], ticks=bits or self._level_ticks(0, rect)),
            Axis(*up, labels[1], ticks=bits or (ticks if self.columns == 1 else self._level_ticks(1, rect))),
        )
        aspect = None if self.problem.from_table else 1
        self.plot = Plot(canvas, rect, *axes, legend=keys, aspect=aspect, grid=self.columns == 1, layer="map")
        if self.columns > 2:
            area = self.plot.area
            places = (
                QRectF(area.left(), area.bottom() + 22, area.width(), 22),
                QRectF(rect.left(), area.top(), 20, area.height()),
            )
            for side, place in enumerate(places):
                menu = [(name, partial(self._plot_column, side, k)) for k, name in enumerate(names[:-1])]
                canvas.add(Handle(place, name=_("Choose the column of this axis"), menu=menu))
        self._draw()

    def _level_ticks(self, side: int, rect: QRectF) -> dict[float, str] | None:
        """A category's labels, as many as there is room for. None for a number."""
        column = self.frame.axes[side]
        if not (count := len(self.problem.encoding.levels[column])):
            return None
        band = ((rect.height() - 110) if side else (rect.width() - _LONGEST_TICK - 40)) / count
        stride = math.ceil((20 if side else 40) / max(band, 1))
        width = _LONGEST_TICK if side else stride * band - 6
        return {k: elided(self.problem.cell(column, k), width, SMALL) for k in range(0, count, stride)}

    def _plot_column(self, side: int, column: int) -> None:
        axes = list(self.frame.axes)
        axes = axes[::-1] if axes[1 - side] == column else axes
        axes[side] = column
        self.host.edit(axes=[self.frame.samples.inputs[k] for k in axes])

    def _draw(self) -> None:
        canvas, plot, frame, field = self.canvas, self.plot, self.frame, self.frame.field
        if frame.samples.classes:
            field_map.draw_classes(plot, field, self.settings.thresholded)
        elif self.columns > 1:
            field_map.draw_values(plot, frame.output_shades(field.image(field.outputs[0])))
        self._ring_confused()
        key = self.problem, frame.axes, self.settings.show_test
        canvas.cached("points", key, inset(plot.area, -10), self._draw_points, len(self.shown))
        self._cross_mistakes()
        if frame.samples.classes and len(self.shown) > field_map.CROWD:  # which would hide it
            field_map.draw_boundary(plot, field)
        if not frame.samples.classes and self.columns == 1:
            fit = self.problem.target_scaler.invert(field.outputs[0, : field.side])
            plot.curve(np.linspace(*field.across, field.side), fit, canvas.theme.ink, THICK)
        if self.brush != NO_BRUSH:
            name = _("Erase points") if self.brush == ERASER else _("Add points")
            canvas.add(Handle(plot.area, name=name, click=self._dab, drag=self._paint))
        if self.brush != ERASER and len(self.shown):
            canvas.add(Handle(plot.area, find=self._point_at))
        for id in (canvas.attention.hovered, canvas.attention.selected):
            self._mark(id)

    def _ring_confused(self) -> None:
        canvas = self.canvas
        match canvas.attention.hovered or canvas.attention.selected:
            case Id("count", (actual, predicted)) if self.frame.samples.classes:
                radius = field_map.point_radius(self.plot, len(self.shown)) + 6
                places = self._places(self.frame.confused(actual, predicted))
                canvas.markers(places, DISC, canvas.theme.highlight, radius, outline=canvas.theme.ink)

    def _cross_mistakes(self) -> None:
        if self.frame.marks_mistakes and (answers := self.frame.inspection.drawn.result):
            wrong = answers.rows[answers.wrong & (self.settings.show_test | ~self.problem.test[answers.rows])]
            radius = field_map.point_radius(self.plot, len(self.shown))
            self.canvas.markers(self._places(wrong), field_map.CROSS, self.canvas.theme.ink, radius + 0.5)

    def _coordinates(self, indices: Array) -> Array:
        points = self.problem.plane(self.frame.axes, indices)
        for side, column in enumerate(self.frame.axes if self.columns > 2 else ()):
            if spread := _spread(self.problem, column):
                points[:, side] += spread * (indices * _TURNS[side] % 1 - 0.5)
        return points

    def _draw_points(self, layer: Canvas) -> None:
        plot, frame, points = self.plot.on(layer), self.frame, self._coordinates(self.shown)
        y, test = frame.samples.y[self.shown], self.problem.test[self.shown]
        if frame.samples.classes:
            field_map.draw_points(plot, points, y, test)
        elif _is_curve(frame):
            field_map.draw_points(plot, points, np.full(len(y), DISC), test)
        else:
            field_map.draw_valued_points(plot, points, as_shade(y, self.problem.base), test)

    def _places(self, indices: Array | int) -> Array:
        return self.plot.pixels(*self._coordinates(np.atleast_1d(indices)).T)

    @cached_property
    def _shown_places(self) -> Array:
        """(2, points). The keyboard's cursor asks for the nearest hundreds of times in one move."""
        return np.ascontiguousarray(self._places(self.shown).T)

    def _point_at(self, at: QPointF) -> Handle | None:
        x, y = self._shown_places
        squares = (x - at.x()) ** 2 + (y - at.y()) ** 2
        nearest = int(squares.argmin())
        if squares[nearest] > _REACH**2:
            return None
        row, centre = int(self.problem.rows[self.shown[nearest]]), QPointF(x[nearest], y[nearest])
        menu = [
            (_("Explain this point"), partial(self._explain, row)),
            (_("Try other values in this row"), partial(try_row, self.host, int(self.shown[nearest]))),
        ]
        id = Id("point", (row,))
        handle = Handle(around(centre, 2 * _REACH), id, click=lambda at: self.host.select(id), menu=menu)
        if not _is_painted(self.frame):
            return handle

        def stroke(kind: str, place: QPointF) -> None:
            self.host.edit(strokes=(*self.settings.strokes, (kind, row, *self.plot.value(place))))

        erase = _("Erase this point"), partial(stroke, "erase", centre)
        return replace(
            handle, drag=lambda start, now: stroke("move", centre + now - start), menu=[*menu, erase]
        )

    def _mark(self, id: Id | None) -> None:
        if id is None or id.name != "point" or (index := self.frame.index_of(*id.place)) is None:
            return
        canvas, area, at = self.canvas, self.plot.area, QPointF(*self._places(index)[0])
        canvas.circle(at, 11, None, canvas.theme.ink, LINE)
        if id == canvas.attention.selected:
            label = _("Explain this point")
            half = text_width(label, SMALL, True) / 2 + 14
            place = clamped(at + QPointF(0, 32 if at.y() < area.center().y() else -32), inset(area, half, 0))
            canvas.button(label, place, partial(self._explain, *id.place), primary=True)

    def _explain(self, row: int) -> None:
        frame = self.host.frame_as(BoundaryFrame)
        if (index := frame.index_of(row)) is not None:
            self.host.send("network", frame.for_network_panel(index))

    def _dab(self, at: QPointF) -> None:
        frame = self.host.frame_as(BoundaryFrame)  # a drag goes on through many frames
        if self.brush == ERASER:
            problem = frame.problem
            offsets = self.plot.pixels(*problem.plane(frame.axes).T) - (at.x(), at.y())
            near = np.hypot(*offsets.T) <= _ERASER_RADIUS
            rows = problem.rows[near & (self.settings.show_test | ~problem.test)]
            new = [("erase", row, 0.0, 0.0) for row in rows.tolist()]
        else:
            new = [("add", self.brush, *self.plot.value(at))]
        self.host.select(None)
        self.host.edit(strokes=(*frame.settings.strokes, *new))

    def _paint(self, start: QPointF, now: QPointF) -> None:
        """A drag of the brush: a dab at its start, and another whenever the pointer has moved far enough."""
        for at in (now,) if self._last_dab else (start, now):
            moved = self._last_dab is None or QLineF(self._last_dab, at).length() >= _DAB
            if moved and self.plot.area.contains(at):
                self._last_dab = at
                self._dab(at)


@lru_cache(maxsize=4)
def _spread(problem: PaintedProblem, column: int) -> float:
    """How far to spread the points of a column of a few whole numbers, which would hide one another."""
    values = problem.plane((column, column), problem.drawn)[:, 0]
    reach = float(values.max() - values.min())
    crowded = len(values) > 10 * (reach + 1) and reach <= 20 and not (values % 1).any()
    return min(0.6, 0.12 * reach) if crowded else 0


def _is_painted(frame: BoundaryFrame) -> bool:
    return frame.samples.planar and frame.page == "map"


def _is_curve(frame: BoundaryFrame) -> bool:
    return len(frame.samples.inputs) == 1 and frame.page == "map"


def try_row(host: Host, index: int) -> None:
    """Puts one of the samples into the form."""
    host.edit(show="predict", new_row=as_new_row(host.frame_as(BoundaryFrame).problem, index))


def waiting(canvas: Canvas, rect: QRectF) -> None:
    text = _("It is being computed. With this many rows, it appears when the training pauses.")
    canvas.paragraph(
        text, around(rect.center(), rect.width() - 40, 80), BODY, canvas.theme.muted, align="centre"
    )


def plane_keys(theme: Theme, frame: BoundaryFrame, host: Host, width: float) -> Sequence[Key]:
    """On three lines of `width` at most."""
    classes = frame.problem.class_names()
    test = Key(_("test"), theme.muted, "hollow")
    if classes:
        keys = field_map.class_keys(theme, classes)
    elif _is_curve(frame):
        keys, test = [Key(_("prediction"), theme.ink)], test._replace(color=theme.positive)
    else:
        ends = [Key(_("low"), theme.negative, "marker"), Key(_("high"), theme.positive, "marker")]
        keys, test = ends * _is_painted(frame), test._replace(shape=field_map.DIAMOND)

    def brush(key: Key, number: int) -> Key:
        chosen = frame.brush == number
        return key._replace(choose=partial(host.edit, brush=NO_BRUSH if chosen else number), chosen=chosen)

    if _is_painted(frame):
        keys = [brush(key, number) for number, key in enumerate(keys)]
        keys.append(brush(Key(_("eraser"), theme.muted, "marker", field_map.CROSS), ERASER))
    keys += [test] * (frame.settings.show_test and frame.scores.judged == "test")
    keys += [Key(_("mistake"), theme.ink, "marker", field_map.CROSS)] * frame.marks_mistakes
    short = field_map.shortened(keys, width, 3 if width > 650 else 12)
    if width > 650 and legend_height(short, width) > 4 * ROW and not _is_painted(frame):
        text = _("{count} classes, named under Metrics").format(count=len(classes))
        return [Key(text, theme.muted, "marker"), *keys[len(classes) :]]
    return short


def draw_keys(canvas: Canvas, rect: QRectF, keys: Sequence[Key]) -> None:
    hovered = canvas.attention.hovered
    key = *(key._replace(choose=None) for key in keys), hovered and hovered.name.startswith("key") and hovered
    canvas.cached("keys", key, inset(rect, -8, -2), lambda layer: draw_legend(layer, rect, keys))


def fits_under_map(keys: Sequence[Key], rect: QRectF) -> bool:
    """If not, the legend goes across the foot of the stage, and leaves the map its height."""
    return rect.width() > 680 or legend_height(keys, rect.width() - 30) <= 2 * ROW


def draw_value_bar(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    """What the colours of a regression stand for."""
    theme, (low, high) = canvas.theme, map(roughly, value_range(frame.problem.base))
    negative, positive = (
        theme.tint(color, field_map.VALUE_STRENGTH) for color in (theme.negative, theme.positive)
    )
    name = elided(
        frame.problem.target_name(), max(30, rect.width() - text_width(low + high, SMALL) - 80), SMALL
    )
    draw_color_bar(canvas, rect, (negative, theme.background, positive), low, high, name)


def roughly(value: float, digits: int = 3) -> str:
    """To so many significant digits."""
    value = float(f"{value:.{digits}g}")
    return i18n.integer(round(value)) if 1000 <= abs(value) < 1e7 else i18n.number(value)
