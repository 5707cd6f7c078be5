"""The rows as the last hidden layer sees them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import ROW
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.theme import BODY, SMALL
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.boundary.view.plane import Plane, draw_value_bar, fits_under_map, plane_keys, waiting


class HiddenPlane(Plane):
    """The same points, where the last hidden layer puts them."""

    def _lay_out(self, rect: QRectF) -> None:
        canvas, frame = self.canvas, self.frame
        if not frame.settings.hidden:
            text = _("This network has no hidden layer. Add one to see the rows as it sees them.")
            canvas.paragraph(text, around(rect.center(), rect.width() - 40, 80), BODY, canvas.theme.muted)
            return
        if not (plane := frame.inspection.hidden.result):
            waiting(canvas, rect)
            return
        self._points, width = plane.points, frame.settings.hidden[-1]
        text, at = _("Activations of the last hidden layer"), rect.topRight() + QPointF(-8, 10)
        place = canvas.text(text, at, SMALL, canvas.theme.muted, align="right", width=rect.width())
        canvas.add(Handle(place, Id("hidden layer")))
        labels = [_("neuron {number}").format(number=k + 1) * (k < width) for k in range(2)]
        if width > 2:
            labels = [_("principal component {number}").format(number=k + 1) for k in range(2)]
            share = _("(both: {share} of the variance)").format(share=i18n.percent(plane.variance_shown))
            labels[0] += f" {share}" * (text_width(labels[0] + share, SMALL) < rect.width() - 70)
        elif width == 1:  # spread out, so that they do not hide one another
            self._points = np.column_stack((plane.points[:, 0], np.arange(len(plane.points)) * 0.618034 % 1))
        keys = plane_keys(canvas.theme, frame, canvas.host, rect.width() - 30)
        keys, rect = keys if fits_under_map(keys, rect) else (), rect.adjusted(0, 20, 0, 0)
        if not frame.samples.classes:
            draw_value_bar(canvas, rect.adjusted(30, rect.height() - ROW, 0, 0), frame)
            rect = rect.adjusted(0, 0, 0, -ROW)
        across = Axis(*span(self._points[:, 0]), labels[0])
        up = Axis(*span(self._points[:, 1]), labels[1], ticks={} if width == 1 else None)
        self.plot = Plot(canvas, rect, across, up, legend=keys)
        self._ring_confused()
        canvas.cached(
            "points",
            (frame.inspection, self.settings.show_test),
            inset(self.plot.area, -10),
            self._draw_points,
            len(self.shown),
        )
        self._cross_mistakes()
        if len(self.shown):
            canvas.add(Handle(self.plot.area, find=self._point_at))
        for id in (canvas.attention.hovered, canvas.attention.selected):
            self._mark(id)

    def _coordinates(self, indices: Array) -> Array:
        drawn = self.problem.drawn
        places = np.searchsorted(drawn, indices).clip(max=len(drawn) - 1)
        return np.where((drawn[places] == indices)[:, None], self._points[places], np.nan)

    def _mark(self, id: Id | None) -> None:
        if id and id.name == "point" and self.frame.index_of(*id.place) in self.problem.drawn:
            super()._mark(id)
