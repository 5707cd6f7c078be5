"""Labelled axes on a canvas, and drawing in their coordinates."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import Key, draw_legend, legend_height, legend_width
from nnviz.drawing.theme import BODY, HAIRLINE, LINE, SMALL, THIN
from nnviz.model.arrays import Array

Range = tuple[float, float]
_Rule = tuple[float, float, float, float]  # a grid line's two ends
_FAR = 50  # in plot sizes: coordinates are held to this, since Qt is slow or wrong far outside the picture


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    log: bool = False
    whole: bool = False  # ticks on whole numbers only
    ticks: Mapping[float, str] | None = None  # in place of the automatic ones
    room: float = 0  # the least width of an upright axis's tick labels, so that plots line up

    def share(self, values: Any) -> Any:
        """How far along the axis values lie: 0 at `low`, 1 at `high`."""
        if not self.log:
            return (values - self.low) / ((self.high - self.low) or 1)
        return np.log(np.maximum(values, 1e-300) / self.low) / (math.log(self.high / self.low) or 1)

    def value(self, share: float) -> float:
        return float(
            self.low * (self.high / self.low) ** share
            if self.log
            else self.low + share * (self.high - self.low)
        )

    def marks(self, most: float) -> Mapping[float, str]:
        """At most about `most` round values, with their labels."""
        if self.ticks is not None:
            return self.ticks
        low, high = sorted((self.low, self.high))
        if self.log and high >= 10 * low:
            first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
            powers = range(last, first - 1, -math.ceil((last - first + 1) / max(most, 2)))
            return {
                10.0**k: i18n.number(10.0**k) if -3 < k < 4 else f"10{i18n.superscript(k)}" for k in powers
            }
        rough = max((high - low) / max(most, 2), 1.0 if self.whole else 1e-300, 1e-5 * abs(high))
        decade = 10.0 ** math.floor(math.log10(rough))
        step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough * 0.999)
        values = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
        return {v: i18n.integer(round(v)) if step >= 1 and abs(v) < 1e7 else i18n.number(v) for v in values}


def span(values: Any, margin: float = 0.08, include: float | None = None) -> Range:
    """A range that holds the finite `values`, and `include`, with some room to spare."""
    finite = np.append(np.asarray(values, dtype=float), [] if include is None else include)
    finite = np.clip(finite[np.isfinite(finite)], -1e150, 1e150)
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    room = (high - low) * margin if high > low else abs(high) * 0.5 or 1.0
    return (low if low == include else low - room), high + room


class Plot:
    """Draws the title, axes and legend in `rect` at once. What is then plotted is clipped to `area`."""

    def __init__(
        self,
        canvas: Canvas,
        rect: QRectF,
        x: Axis,
        y: Axis,
        title: str = "",
        *,
        legend: Sequence[Key] = (),
        aspect: float | None = None,  # the area's width over its height
        grid: bool = True,
        layer: str = "",  # with no grid, axes that seldom change are kept in layers of this name
    ) -> None:
        self.canvas, self.x, self.y = canvas, x, y
        y_marks = y.marks((rect.height() - 70) / 42)
        widest = max((text_width(label, SMALL) for label in y_marks.values()), default=-6)
        widest = max(widest, y.room or widest)
        left = (20 if y.label else 0) + math.ceil((widest + 8) / 10) * 10  # in tens, so that it seldom jumps
        keys = rect.adjusted(min(left, 30), 0, 0, 0)
        room = rect.adjusted(0, 0, 0, -legend_height(legend, keys.width()) - (4 if legend else 0))
        foot = (0 if x.ticks == {} else 22) + (20 if x.label else 0)
        area = QRectF(
            rect.topLeft() + QPointF(left, 28 if title else 8), room.bottomRight() - QPointF(8, foot)
        )
        width, height = max(area.width(), 10), max(area.height(), 10)
        if aspect:
            width, height = min(width, height * aspect), min(height, width / aspect)
        self.area = area = around(area.center(), width, height)
        self._frame = area.left(), area.bottom(), width, height
        spare = room.bottom() - foot - area.bottom()  # the legend keeps close to a plot that is not as tall
        slack = max(0, min(area.left() - rect.left() - left, keys.width() - legend_width(legend)))
        draw_legend(canvas, keys.adjusted(slack, 0, 0, -spare), legend)
        if title:
            at = QPointF(area.left(), area.top() - 17)
            canvas.text(title, at, BODY, bold=True, align="left", width=rect.right() - area.left())
        x_marks = x.marks(width / 64)
        if layer and not grid:
            key = (
                x.low,
                x.high,
                x.label,
                y.low,
                y.high,
                y.label,
                *x_marks.items(),
                *y_marks.items(),
                self._frame,
            )
            beside = QRectF(area.left() - left - 4, area.top() - 16, left + 4, height + 32)
            under = QRectF(rect.left(), area.bottom(), rect.width() + 2, foot + 4)
            canvas.cached(f"{layer} y", key, beside, lambda on: self.on(on)._draw_y(y_marks, left))
            canvas.cached(f"{layer} x", key, under, lambda on: self.on(on)._draw_x(x_marks, rect, left, foot))
        else:
            rules = self._draw_y(y_marks, left) + self._draw_x(x_marks, rect, left, foot)
            if grid:
                canvas.lines(np.array(rules), canvas.theme.grid, canvas.pixel)
        self.outline(canvas.theme.border)

    def _draw_y(self, marks: Mapping[float, str], left: float) -> list[_Rule]:
        """The ticks and the label. Returns their grid lines."""
        canvas, area, label, rules = self.canvas, self.area, self.y.label, []
        for value, text in marks.items():
            level = self.point(self.x.low, value).y()
            canvas.text(text, QPointF(area.left() - 7, level), SMALL, canvas.theme.muted, align="right")
            rules.append((area.left(), level, area.right(), level))
        at = QPointF(area.left() - left + 8, area.center().y())
        if text_width(label, SMALL) > 20:
            canvas.upward_text(label, at, SMALL, canvas.theme.ink, area.height() + 30)
        elif label:
            canvas.text(label, at, SMALL)
        return rules

    def _draw_x(self, marks: Mapping[float, str], rect: QRectF, left: float, foot: float) -> list[_Rule]:
        """Likewise. A tick that would touch the one before it is not written."""
        canvas, area, written, rules = self.canvas, self.area, -math.inf, []
        for value in sorted(marks, key=self.x.share):
            centre, half = self.point(value, self.y.low).x(), text_width(marks[value], SMALL) / 2
            rules.append((centre, area.top(), centre, area.bottom()))
            centre = min(centre, rect.right() - half)
            if centre - half > written + 6:
                at = QPointF(centre, area.bottom() + 14)
                written = canvas.text(marks[value], at, SMALL, canvas.theme.muted).right()
        if self.x.label:
            at = QPointF(area.center().x(), area.bottom() + foot - 8)
            canvas.text(self.x.label, at, SMALL, width=rect.width() - left)
        return rules

    def on(self, canvas: Canvas) -> "Plot":
        """The same axes, drawing on another canvas: a cached layer."""
        twin = copy.copy(self)
        twin.canvas = canvas
        return twin

    def outline(self, color: str) -> None:
        self.canvas.box(self.area, None, color, HAIRLINE)

    def pixels(self, x: Any, y: Any) -> Array:
        """Stage positions, (n, 2), for arrays of coordinates."""
        left, foot, width, height = self._frame
        shares = np.empty((*np.broadcast(x, y).shape, 2))
        with np.errstate(over="ignore", invalid="ignore"):
            shares[..., 0] = self.x.share(np.asarray(x, float))
            shares[..., 1] = self.y.share(np.asarray(y, float))
        placed: Array = shares.reshape(-1, 2).clip(-_FAR, _FAR) * (width, -height) + (left, foot)
        return placed

    def point(self, x: float, y: float) -> QPointF:
        left, foot, width, height = self._frame
        return QPointF(
            left + width * min(max(float(self.x.share(x)), -_FAR), _FAR),
            foot - height * min(max(float(self.y.share(y)), -_FAR), _FAR),
        )

    def value(self, at: QPointF) -> tuple[float, float]:
        """The coordinates under a stage position, held within the axes and rounded to what a pixel shows."""
        area = self.area
        shares = (at.x() - area.left()) / area.width(), (area.bottom() - at.y()) / area.height()
        x, y = (
            _rounded(axis, min(max(share, 0), 1))
            for axis, share in zip((self.x, self.y), shares, strict=True)
        )
        return x, y

    def curve(
        self, x: Any, y: Any, color: str, width: float = LINE, dashed: bool = False, alpha: float = 1.0
    ) -> None:
        """A line through the points. One that is not a number leaves a gap."""
        points = _thinned(self.pixels(x, y), int(self.area.width() / 2))
        # A thick curve's segments would show as beads. Only one that zigzags is too slow to draw whole.
        whole = width > LINE and len(points) <= 300 and np.abs(np.diff(points, axis=0)).sum() < 3000
        with self.canvas.clipped(inset(self.area, -1)):
            self.canvas.polyline(points, color, width, dashed, alpha, bool(whole))

    def markers(
        self,
        x: Any,
        y: Any,
        shape: int,
        color: str,
        radius: float = 5,
        hollow: bool = False,
        outline: str | None = None,
    ) -> None:
        with self.canvas.clipped(inset(self.area, -1.5 * radius)):
            self.canvas.markers(self.pixels(x, y), shape, color, radius, hollow, outline)

    def rule(
        self, color: str, *, x: float | None = None, y: float | None = None, dashed: bool = True
    ) -> None:
        """A vertical line at `x`, a horizontal one at `y`, or both."""
        if x is not None and 0 <= self.x.share(x) <= 1:
            self.canvas.line(self.point(x, self.y.low), self.point(x, self.y.high), color, THIN, dashed)
        if y is not None and 0 <= self.y.share(y) <= 1:
            self.canvas.line(self.point(self.x.low, y), self.point(self.x.high, y), color, THIN, dashed)

    def arrow(
        self,
        start: Sequence[float],
        tip: Sequence[float],
        color: str,
        width: float = LINE,
        dashed: bool = False,
    ) -> None:
        with self.canvas.clipped(self.area):
            self.canvas.arrow(self.point(*start), self.point(*tip), color, width, dashed)

    def region(self, x: Range, y: Range) -> QRectF:
        """The visible part of a rectangle of coordinates: a bar, or a band to shade."""
        rect = QRectF(self.point(x[0], y[1]), self.point(x[1], y[0])).normalized()
        return rect.intersected(self.area) if rect.width() and rect.height() else rect

    def image(self, pixels: Array, smooth: bool = True) -> None:
        """Fills the area. The first row of `pixels` is the lowest y, as in `np.meshgrid`."""
        self.canvas.image(self.area, pixels[::-1], smooth)

    def grip(
        self,
        x: float,
        y: float,
        color: str,
        move: Callable[[float, float], object],
        name: str,
        id: Id | None = None,
    ) -> None:
        """A knob to drag. `move` gets its new coordinates."""
        canvas, at = self.canvas, self.point(x, y)
        if not inset(self.area, -2).contains(at):
            return
        id = id or Id(f"grip {name}")
        if canvas.hovered(id) or at.y() < self.area.bottom() - 5:  # on the axis, it would cover a tick
            canvas.circle(at, 15 if canvas.hovered(id) else 12, color, alpha=0.22)
        canvas.circle(at, 7, color, canvas.theme.background, 2)
        canvas.add(
            Handle(around(at, 30), id, name, drag=lambda start, now: move(*self.value(at + now - start)))
        )

    def navigation(self, show: Callable[[Range, Range], object], name: str) -> None:
        """Lets a drag pan and the wheel zoom. `show` gets the new ranges. Add it before other handles."""
        area = self.area

        def look_at(rect: QRectF) -> None:
            left, right = ((edge - area.left()) / area.width() for edge in (rect.left(), rect.right()))
            low, high = ((area.bottom() - edge) / area.height() for edge in (rect.bottom(), rect.top()))
            show((self.x.value(left), self.x.value(right)), (self.y.value(low), self.y.value(high)))

        def zoom(at: QPointF, factor: float) -> None:
            look_at(QRectF(at + (area.topLeft() - at) / factor, area.size() / factor))

        self.canvas.add(
            Handle(area, name=name, drag=lambda start, now: look_at(area.translated(start - now)), zoom=zoom)
        )


def _rounded(axis: Axis, share: float) -> float:
    value = axis.value(share)
    grain = abs(axis.value(share + 0.004) - value) or 1
    return round(value, 0 if axis.whole else -math.floor(math.log10(grain))) + 0.0


def _thinned(points: Array, bins: int) -> Array:
    """A long curve that runs left to right, as each bin's lowest and highest point: it looks the same."""
    size = len(points) // max(bins, 1)
    if size < 3 or not (np.diff(points[:, 0]) >= 0).all():
        return points
    whole = len(points) // size * size
    heights, starts = points[:whole, 1].reshape(-1, size), np.arange(0, whole, size)
    kept = np.concatenate(([0], starts + heights.argmin(axis=1), starts + heights.argmax(axis=1)))
    return points[np.unique(np.append(kept, np.arange(whole - 1, len(points))))]
