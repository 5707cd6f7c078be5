"""The map of the network's answer, with the points to paint, move and erase."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from nnviz import i18n
from nnviz.i18n import _
from nnviz.scenes.boundary.frame import BoundaryFrame
from nnviz.scenes.boundary.painting import value_range
from nnviz.scenes.boundary.settings import ERASER, NO_BRUSH
from nnviz.widgets import field_map
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Handle
from nnviz.widgets.layout import around, inset
from nnviz.widgets.legend import ROW, Key, draw_color_bar
from nnviz.widgets.plot import Axis, Plot
from nnviz.widgets.shapes import DISC
from nnviz.widgets.theme import LINE, SMALL, THICK
from nnviz.widgets.view import Host

_REACH, _DAB, _ERASER_RADIUS = 7, 14, 16  # units: to pick a point, between painted points, and to erase


def draw_plane(canvas: Canvas, rect: QRectF, frame: BoundaryFrame, host: Host) -> None:
    _Plane(canvas, rect, frame, host).draw()


class _Plane:
    def __init__(self, canvas: Canvas, rect: QRectF, frame: BoundaryFrame, host: Host) -> None:
        self.canvas, self.frame, self.host = canvas, frame, host
        self.problem, self.settings, samples = frame.problem, frame.settings, frame.samples
        self.columns = len(samples.inputs)
        self.brush = (
            self.settings.brush
            if self.columns == 2 and self.settings.brush < (len(samples.classes) or 2)
            else NO_BRUSH
        )
        names = [*self.problem.column_names(), samples.target]
        if self.problem.from_table and self.problem.input_names() != names[:-1]:
            names = [f"x{i18n.subscript(k + 1)}: {name}" for k, name in enumerate(names)]
        if self.columns > 2:
            self._slice_heading(rect)
            rect = rect.adjusted(0, 20, 0, 0)
        if not samples.classes and self.columns > 1:
            theme, (low, high) = (
                canvas.theme,
                (i18n.number(float(f"{end:.3g}")) for end in value_range(self.problem.base)),
            )
            colors = (theme.tint(theme.negative, 0.75), theme.background, theme.tint(theme.positive, 0.75))
            draw_color_bar(
                canvas, rect.adjusted(30, rect.height() - ROW, 0, 0), colors, low, high, samples.target[:18]
            )
            rect = rect.adjusted(0, 0, 0, -ROW)
        ticks = (
            {float(k): name[:10] for k, name in enumerate(samples.classes)}
            if self.columns == 1 and samples.classes
            else None
        )
        across, up = self.problem.ranges(frame.axes)
        labels = [names[k] + " ▾" * (self.columns > 2) for k in frame.axes]
        axes = Axis(*across, labels[0]), Axis(*up, labels[1], ticks=ticks)
        self.plot = Plot(
            canvas,
            rect,
            *axes,
            legend=self._keys(),
            aspect=None if self.problem.from_table else 1,
            grid=self.columns == 1,
        )
        self.points = self.problem.plane(frame.axes)
        self.visible = np.ones(len(self.points), bool) if self.settings.show_test else ~self.problem.test
        if self.columns > 2:
            area = self.plot.area
            places = (
                QRectF(area.left(), area.bottom() + 22, area.width(), 22),
                QRectF(rect.left(), area.top(), 20, area.height()),
            )
            for side, place in enumerate(places):
                menu = [(name, partial(self._plot_column, side, k)) for k, name in enumerate(names[:-1])]
                canvas.add(Handle(place, name=_("Choose the column of this axis"), menu=menu))

    def _slice_heading(self, rect: QRectF) -> None:
        text = _("A slice, with the other inputs at their medians")
        at = QPointF(rect.right() - 8, rect.top() + 10)
        self.canvas.add(
            Handle(
                self.canvas.text(text, at, SMALL, self.canvas.theme.muted, align="right", width=rect.width()),
                "slice",
            )
        )

    def _plot_column(self, side: int, column: int) -> None:
        axes = list(self.frame.axes)
        axes = axes[::-1] if axes[1 - side] == column else axes
        axes[side] = column
        self.host.edit(axes=[self.frame.samples.inputs[k] for k in axes])

    def _keys(self) -> list[Key]:
        """The classes in the legend are also the brushes."""
        theme, tested = self.canvas.theme, bool(self.settings.show_test and self.problem.test.any())
        if classes := self.problem.class_names():
            *keys, _boundary = field_map.class_keys(theme, classes, tested)
        elif self.columns == 1:
            keys = [Key(_("prediction"), theme.ink), *[Key(_("test"), theme.positive, "hollow")] * tested]
        else:
            brushes = [Key(_("low"), theme.negative, "marker"), Key(_("high"), theme.positive, "marker")]
            keys = brushes * (self.columns == 2) + [Key(_("test"), theme.muted, "hollow", 3)] * tested
        if self.columns != 2:
            return keys

        def brush(key: Key, number: int) -> Key:
            return key._replace(
                choose=partial(self.host.edit, brush=NO_BRUSH if self.brush == number else number),
                chosen=self.brush == number,
            )

        count = len(classes) or 2
        return [
            *map(brush, keys, range(count)),
            *keys[count:],
            brush(Key(_("eraser"), theme.muted, "marker", 8), ERASER),
        ]

    def draw(self) -> None:
        canvas, plot, frame, field = self.canvas, self.plot, self.frame, self.frame.field
        if frame.samples.classes:
            field_map.draw_classes(plot, field, self.settings.thresholded)
        elif self.columns > 1:
            field_map.draw_values(plot, frame.as_shade(field.image(field.outputs[0]), predicted=True))
        canvas.cached(
            "points",
            (self.problem, frame.axes, self.settings.show_test),
            inset(plot.area, -10),
            self._draw_points,
        )
        if not frame.samples.classes and self.columns == 1:
            fit = self.problem.target_scaler.invert(field.outputs[0, : field.side])
            plot.curve(np.linspace(*field.across, field.side), fit, canvas.theme.ink, THICK)
        if self.brush != NO_BRUSH:
            name = _("Erase points") if self.brush == ERASER else _("Add points")
            canvas.add(Handle(plot.area, name=name, click=self.dab, drag=_Trail(self).extend))
        if self.brush != ERASER and self.visible.any():
            canvas.add(Handle(plot.area, find=self._point_at))
        for id in (canvas.attention.hovered, canvas.attention.selected):
            self._mark(id)

    def _draw_points(self, layer: Canvas) -> None:
        plot, frame = self.plot.on(layer), self.frame
        points, y, test = (
            self.points[self.visible],
            frame.samples.y[self.visible],
            self.problem.test[self.visible],
        )
        if frame.samples.classes:
            field_map.draw_points(plot, points, y, test)
        elif self.columns == 1:
            field_map.draw_points(plot, points, np.full(len(y), DISC), test)
        else:
            field_map.draw_valued_points(plot, points, frame.as_shade(y), test)

    def _distances(self, at: QPointF, frame: BoundaryFrame) -> Any:
        offsets = self.plot.pixels(*frame.problem.plane(frame.axes).T) - (at.x(), at.y())
        return np.where(self.settings.show_test | ~frame.problem.test, np.hypot(*offsets.T), np.inf)

    def _point_at(self, at: QPointF) -> Handle | None:
        distances = self._distances(at, self.frame)
        index = int(distances.argmin())
        if distances[index] > _REACH:
            return None
        row, centre = int(self.problem.rows[index]), self.plot.point(*self.points[index])
        menu = [(_("Explain this point"), partial(self._explain, row))]
        if self.columns != 2:
            return Handle(
                around(centre, 2 * _REACH),
                ("point", row),
                menu=menu,
                click=lambda at: self.host.select(("point", row)),
            )

        def stroke(kind: str, place: QPointF) -> None:
            self.host.edit(strokes=(*self.settings.strokes, (kind, row, *self.plot.value(place))))

        return Handle(
            around(centre, 2 * _REACH),
            ("point", row),
            click=lambda at: self.host.select(("point", row)),
            drag=lambda start, now: stroke("move", centre + now - start),
            menu=[*menu, (_("Erase this point"), partial(stroke, "erase", centre))],
        )

    def _mark(self, id: Any) -> None:
        if not (isinstance(id, tuple) and id[0] == "point") or (index := self.frame.index_of(id[1])) is None:
            return
        canvas, area, at = self.canvas, self.plot.area, self.plot.point(*self.points[index])
        canvas.circle(at, 11, None, canvas.theme.ink, LINE)
        if id == canvas.attention.selected:
            label = _("Explain this point")
            half = text_width(label, SMALL, True) / 2 + 14
            place = QPointF(
                min(max(at.x(), area.left() + half), area.right() - half),
                at.y() + (32 if at.y() < area.center().y() else -32),
            )
            canvas.button(label, place, partial(self._explain, id[1]), primary=True)

    def _explain(self, row: int) -> None:
        frame = self.host.frame()
        if (index := frame.index_of(row)) is not None:
            self.host.send("network", frame.for_network_panel(index))

    def dab(self, at: QPointF) -> None:
        frame = self.host.frame()  # a drag goes on through many frames
        if self.brush == ERASER:
            rows = frame.problem.rows[self._distances(at, frame) <= _ERASER_RADIUS]
            new = [("erase", row, 0.0, 0.0) for row in rows.tolist()]
        else:
            new = [("add", self.brush, *self.plot.value(at))]
        self.host.select(None)
        self.host.edit(strokes=(*frame.settings.strokes, *new))


class _Trail:
    """One drag of the brush: a dab at its start, and another whenever the pointer has moved far enough."""

    def __init__(self, plane: _Plane) -> None:
        self._plane = plane
        self._last: QPointF | None = None

    def extend(self, start: QPointF, now: QPointF) -> None:
        for at in (now,) if self._last else (start, now):
            if self._plane.plot.area.contains(at) and (
                self._last is None or QLineF(self._last, at).length() >= _DAB
            ):
                self._last = at
                self._plane.dab(at)
