"""w and x as arrows, over the output that the neuron would give at each point of their plane."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.callouts import draw_callout, free_place
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around
from nnviz.drawing.legend import ROW, Key, draw_color_bar, draw_legend
from nnviz.drawing.plots.graphs import draw_origin
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.theme import BODY, FORMULA, HAIRLINE, HEADING, LINE, SMALL, THICK, THIN, colormap
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.perceptron.separation import cut
from nnviz.panels.neuron.scene import LARGEST, NeuronFrame

_STRENGTH = 0.5  # of the colours behind the arrows
_CELLS = 96
_ONE_ROW = 390  # the least width for the colour bar and the legend side by side
_AXES = {1: ("x₁", ""), 2: ("x₁", "x₂")}  # by the count of inputs


def draw_plane(canvas: Canvas, rect: QRectF, frame: NeuronFrame) -> None:
    _Plane(canvas, rect, frame).draw()


def _round_up(value: float) -> float:
    """To one significant digit, and at least 1."""
    unit = 10.0 ** math.floor(math.log10(max(value, 1)))
    return max(1, math.ceil(value / unit)) * unit


class _Plane:
    def __init__(self, canvas: Canvas, rect: QRectF, frame: NeuronFrame) -> None:
        self.canvas, self.frame, self.host, count = canvas, frame, canvas.host, len(frame.x)
        foot = ROW * (2 if rect.width() < _ONE_ROW and rect.height() > 340 else 1)
        above = rect.adjusted(0, 0, 0, -foot - 2)
        aspect = min(max((above.width() - 68) / max(above.height() - 70, 1), 0.6), 2.2)
        sides = np.array((aspect, 1)) / min(aspect, 1)  # the reach is that of the shorter side
        needed = float((np.abs((frame.w_arrow, frame.x_arrow)) / sides).max())
        self.reach = frame.settings.reach if needed <= 1.01 * frame.settings.reach else 1.2 * needed
        across, up = (self.reach * sides).tolist()
        labels = _AXES.get(count, ("u", "v"))
        self.plot = Plot(
            canvas,
            above,
            Axis(-across, across, labels[0], ticks=Axis(-across, across).marks(max(4.4, rect.width() / 80))),
            Axis(-up, up, labels[1], ticks={} if count == 1 else None),
            _("The plane through w and x") if count > 2 else _("The vectors w and x"),
            aspect=aspect,
            grid=not canvas.shows(frame.y),
        )
        self.foot = QRectF(rect.left(), self.plot.area.bottom() + 44, rect.width(), foot)
        self.origin = self.plot.point(0, 0)
        self.strokes = np.vstack([self._along((0, 0), tip) for tip in (frame.w_arrow, frame.x_arrow)])
        self.arc_radius = min(52, self.plot.area.width() / 7, self.plot.area.height() / 7)
        self.shadow_color = canvas.theme.tint(canvas.theme.signed(frame.projection.value), 0.68)
        self.bar_width = min(250, rect.width() - (190 if rect.width() >= _ONE_ROW else 76))

    def _along(self, start: Array | tuple[float, float], end: Array, count: int = 16) -> Array:
        """Stage points along a line, for labels to keep clear of."""
        return self.plot.pixels(*np.linspace(start, end, count).T)

    def draw(self) -> None:
        canvas, theme, frame, plot = self.canvas, self.canvas.theme, self.frame, self.plot
        if canvas.shows(frame.y):
            self._response()
        draw_origin(plot)
        canvas.add(Handle(plot.area, name=_("Scroll to zoom"), zoom=self._zoom))
        divide = self._divide()
        tips, colors = {"w": frame.w_arrow, "x": frame.x_arrow}, {"w": theme.ink, "x": theme.good}
        if frame.has_angle:
            self._arc()
        for letter, tip in tips.items():
            length = Id(f"{letter} length")
            if canvas.hovered(length) or (frame.step and canvas.lit(length)):
                self._band(tip, theme.highlight, 14)
        if frame.has_angle:
            self._shadow()
        for letter in sorted(tips, key=lambda letter: -math.hypot(*tips[letter])):
            self._arrow(letter, tips[letter], colors[letter])
        if frame.angle.value > 35 and self.arc_radius > 30 and not canvas.known(frame.angle):
            canvas.formula("θ", self.origin + QPointF(*self._turn(0.5) * 0.62 * self.arc_radius), HEADING)
        avoid = np.vstack((divide, self.strokes))
        for letter, turn in (("w", 1 + 1j), ("x", 1 - 1j)):  # each name goes to one side, clear of w's line
            end, beside = plot.point(*tips[letter]), complex(*tips[letter]).conjugate() * turn
            at = free_place(canvas, end, (20, 24), plot.area, (beside.real, beside.imag), avoid, 15)
            canvas.formula(rf"\bold{{{letter}}}", at, FORMULA, colors[letter])
        if frame.has_angle:
            self._measures()

    def _divide(self) -> Array:
        """Draws the line where z = 0, and the legend. Returns stage points along the line."""
        canvas, frame = self.canvas, self.frame
        keys, points = [], np.empty((0, 2))
        if canvas.shows(frame.z) and frame.w_length.value:
            self._line(ends := frame.zero_line(4 * self.reach), canvas.theme.muted, LINE, dashed=True)
            points = self._along(ends[0], ends[1], 120)
            keys.append(Key("z = 0", canvas.theme.muted, "dashed"))
        if frame.has_angle and canvas.shows(frame.projection):
            keys.append(Key(_("projection p"), self.shadow_color, "patch"))
        left = self.bar_width if self.foot.height() == ROW else 0  # beside the colour bar, or under it
        draw_legend(canvas, self.foot.adjusted(left, 0, 0, 0), keys, 1)
        return points

    def _zoom(self, _at: QPointF, factor: float) -> None:
        self.host.edit(reach=min(max(self.reach / factor, 0.1), 10 * LARGEST))

    def _response(self) -> None:
        canvas, theme, plot = self.canvas, self.canvas.theme, self.plot
        centres = (np.arange(_CELLS) + 0.5) * (2 / _CELLS) - 1
        outputs = self.frame.response(centres * plot.x.high, centres * plot.y.high)
        activation = self.frame.settings.activation
        top = 1 if activation in ("step", "sigmoid", "tanh") else _round_up(np.abs(outputs).max())
        low = 0 if activation in ("step", "sigmoid", "relu") else -top
        colors: tuple[str, ...] = (theme.background, theme.tint(theme.positive, _STRENGTH))
        colors = (theme.tint(theme.negative, _STRENGTH), *colors) if low else colors
        if activation == "step":  # cells would give its edge teeth
            neuron = (*self.frame.w_arrow, self.frame.b.value)
            if len(firing := cut(neuron, (plot.x.low, plot.y.low), (plot.x.high, plot.y.high))[0]):
                canvas.polygon(plot.pixels(*firing.T), colors[-1])
        else:
            plot.image(colormap((outputs - low) / (top - low), colors))
        plot.outline(theme.border)
        bar = QRectF(self.foot.left(), self.foot.top(), self.bar_width - 20, ROW)
        label = _("output ŷ") if top < 1000 else "ŷ"
        draw_color_bar(canvas, bar, colors, i18n.number(low), i18n.number(top), label)

    def _shadow(self) -> None:
        """The projection of x on the line of w."""
        canvas, frame = self.canvas, self.frame
        self._line(np.outer((-4 * self.reach, 4 * self.reach), frame.direction), canvas.theme.muted, HAIRLINE)
        if not canvas.shows(frame.projection):
            return
        foot = frame.direction * frame.projection.value
        if canvas.lit(frame.projection.id):
            self._band(foot, canvas.theme.highlight, 28)
        self._band(foot, canvas.theme.background, 17)  # or it is lost on the same colour behind
        self._band(foot, self.shadow_color, 14)
        self._line(np.array((frame.x_arrow, foot)), canvas.theme.good, THIN, dashed=True)
        drop, shadow = self._along(frame.x_arrow, foot, 12), self._along((0, 0), foot, 12)
        self.strokes = np.vstack((self.strokes, drop, shadow))

    def _line(self, ends: Array, color: str, width: float, dashed: bool = False) -> None:
        self.plot.curve(ends[:, 0], ends[:, 1], color, width, dashed)

    def _band(self, end: Array, color: str, width: float) -> None:
        with self.canvas.clipped(self.plot.area):
            self.canvas.line(self.origin, self.plot.point(*end), color, width)

    def _turn(self, share: float | Array) -> Array:
        """Unit vectors on the stage, this share of the way round from w to x."""
        w, x = (complex(*tip) for tip in (self.frame.w_arrow, self.frame.x_arrow))
        angles = np.angle(w) + np.asarray(share) * ((np.angle(x) - np.angle(w) + np.pi) % (2 * np.pi) - np.pi)
        return np.stack((np.cos(angles), -np.sin(angles)), axis=-1)

    def _arc(self) -> None:
        canvas, centre = self.canvas, (self.origin.x(), self.origin.y())
        points = centre + self._turn(np.linspace(0, 1, 24)) * self.arc_radius
        if self.frame.cosine.value == 0:  # the mark of a right angle
            points = (
                centre + self._turn(np.array((0, 0.5, 1))) * np.c_[[1, 2**0.5, 1]] * 0.85 * self.arc_radius
            )
        lit = canvas.lit(self.frame.angle.id) or canvas.hovered(self.frame.cosine.id)
        fill = canvas.theme.highlight if lit else canvas.theme.background
        canvas.polygon(np.vstack((centre, points)), fill, alpha=1 if lit else 0.8)
        canvas.polyline(points, canvas.theme.ink, THIN)

    def _arrow(self, letter: str, tip: Array, color: str) -> None:
        canvas, plot, frame = self.canvas, self.plot, self.frame
        setting = "weights" if letter == "w" else "input"
        end, id = plot.point(*tip), Id(f"{letter} length")
        canvas.circle(end, 17 if canvas.hovered(id) else 14, color, alpha=0.18)
        canvas.arrow(self.origin, end, color, THICK + (letter == "x"))

        def drag(start: QPointF, now: QPointF) -> None:
            vector = frame.vector_at(*plot.value(end + now - start))
            self.host.edit(**{setting: vector, "reach": self.reach})  # so that the plane holds still

        canvas.add(Handle(around(end, 34), id, _("Drag {name}").format(name=letter), drag=drag))

    def _measures(self) -> None:
        canvas, frame, plot = self.canvas, self.frame, self.plot
        size = BODY if plot.area.height() > 260 else SMALL
        write = partial(draw_callout, canvas, within=plot.area, size=size, avoid=self.strokes, gap=10)
        middle = self._turn(0.5)
        at, name = self.origin + QPointF(*middle * self.arc_radius), _("The angle between w and x")
        write(frame.angle, at, prefix="θ = ", unit="°", towards=tuple(middle), name=name)
        if canvas.shows(frame.projection):
            at = plot.point(*frame.direction * frame.projection.value / 2)
            across, down = self._turn(0.0)
            normal = np.array((down, -across))
            away = -normal if normal @ middle > 0 else normal
            projection = canvas.fitted(frame.projection, plot.area.width() / 4)
            write(projection, at, prefix="p = ", towards=tuple(away), name=_("The projection of x on w"))
