"""A network as a stack of layers, between the signal on its way up and the gradient on its way down."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QLinearGradient

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.core.supervised.learning import score
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import ROW, Key, draw_legend, legend_width
from nnviz.drawing.shapes import DISC, polyline_path
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, SMALL, THIN, Theme, colormap, qcolor, ramp
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.survey import SATURATING, Survey
from nnviz.panels.depth.scene.diagnosis import short
from nnviz.panels.depth.scene.frame import LayersFrame, Measure, measured

_ENDS = 46  # the room for the inputs below the hidden layers, and for the output above them
_GUTTER = 28  # for the layers' numbers on one side, and the residual connections on the other
_WIDEST_STREAM = 120
_DISC_PITCH, _EDGE_PITCH = 8, 19  # closer than these, neurons are cells, and no weights are drawn
_EDGES = 210  # of one network
_SHADES = 8
_STUCK, _PLAIN = -1, -2  # greys, in place of one of those shades
_DYING = ("relu", "step")  # which pass no gradient at all when they are off
_GREYS = {
    **dict.fromkeys(_DYING, N_("dead neuron (×)")),
    **dict.fromkeys(SATURATING, N_("saturated neuron")),
    **dict.fromkeys(("leaky-relu", "prelu"), N_("off, but leaking")),
}
KEY_HEIGHT = 7 * ROW


class _Scale(NamedTuple):
    """Powers of ten, the same for both networks."""

    low: float
    high: float

    def share(self, values: Array | float) -> Array:
        with np.errstate(all="ignore"):
            shares: Array = (np.log10(values) - self.low) / (self.high - self.low)
        return np.fmax(np.fmin(shares, 1), 0)  # what has overflowed to NaN is full

    def strength(self, values: Array) -> Array:
        """Of colour. 1 is never faint, or a sound network would seem to fade beside one that explodes."""
        unit = float(self.share(1.0))
        strengths: Array = np.interp(self.share(values), (0, unit, 1), (0, max(unit, 0.65), 1))
        return strengths


def _scale(frame: LayersFrame, measure: Measure) -> _Scale:
    """At least four powers of ten, with 1 among them, so that a small change looks small."""
    values = np.concatenate([[1.0], *(measured(survey, measure) for _which, survey in frame.surveyed())])
    powers = np.log10(values[(values > 0) & (values < np.inf)])
    high = max(powers.max(), 0.6)
    return _Scale(min(powers.min(), high - 4, -0.28 * high), high)


def _signal_color(theme: Theme) -> str:
    """Amber: blue and green stand for the two networks."""
    return theme.classes[4]


def _stuck_color(theme: Theme, activation: str) -> str:
    return theme.tint(theme.muted, 0.68 if activation in _DYING else 0.42)


def _keys(theme: Theme, frame: LayersFrame) -> list[Key]:
    """Only of the marks that these networks can have."""
    greys = {_GREYS[own.activation]: own.activation for own in frame.networks if own.activation in _GREYS}
    keys = [Key(_(label), _stuck_color(theme, activation), "patch") for label, activation in greys.items()]
    if any(own.residual for own in frame.networks):
        keys.append(Key(_("residual connection"), theme.ink))
    return keys


def draw_short_key(canvas: Canvas, rect: QRectF, frame: LayersFrame) -> None:
    """On one line that ends at the right of `rect`."""
    keys = [Key(_("width of 1 (log scale)"), canvas.theme.grid, "patch"), *_keys(canvas.theme, frame)]
    left = max(rect.left(), rect.right() - legend_width(keys) - 4)
    draw_legend(canvas, QRectF(left, rect.top() + 2, rect.right() - left, ROW), keys, lines=1)


def draw_key(canvas: Canvas, rect: QRectF, frame: LayersFrame) -> None:
    theme, show = canvas.theme, frame.settings.show
    keys = [Key(_("standard deviation"), _signal_color(theme), "arrow")] * (show != "gradients")
    keys += [Key(_("gradient norm"), theme.gradient, "arrow")] * (show != "activations")
    keys += [Key(_("width of 1 (log scale)"), theme.grid, "patch")]
    keys += [Key(_("active neuron"), _signal_color(theme), "patch"), *_keys(theme, frame)]

    def draw(layer: Canvas) -> None:
        for line, key in enumerate(reversed(keys)):
            draw_legend(layer, rect.translated(0, -ROW * line), [key])

    canvas.cached("key", tuple(keys), rect, draw)


def draw_stack(canvas: Canvas, rect: QRectF, frame: LayersFrame, which: int) -> None:
    _Stack(canvas, inset(rect, 4, 2), frame, which).draw()


class _Stack:
    def __init__(self, canvas: Canvas, rect: QRectF, frame: LayersFrame, which: int) -> None:
        self.canvas, self.theme, self.frame, self.which = canvas, canvas.theme, frame, which
        self.own, self.rect = frame.networks[which], rect
        _top, self.body, _foot = rows(rect, Fixed(_ENDS), 1, Fixed(_ENDS), gap=0)
        self.pitch = self.body.height() / self.own.layers
        self.ys = self.body.bottom() - (np.arange(self.own.layers) + 0.5) * self.pitch
        lane = Fixed(min(max(0.2 * rect.width(), 76), _WIDEST_STREAM))
        show, none = frame.settings.show, Fixed(0)
        wide = lane if show == "all" else Fixed(1.35 * lane.units)
        left, right = none if show == "gradients" else wide, none if show == "activations" else wide
        widest = left.units + right.units + 2 * _GUTTER + max(26 * self.own.width, 150)
        body = around(self.body.center(), min(rect.width(), widest), self.body.height())
        signal, self.tower, gradient = columns(body, left, 1, right, gap=_GUTTER)
        lanes: dict[Measure, QRectF] = {"std": signal, "gradient": gradient}
        self.lanes = {measure: lane for measure, lane in lanes.items() if lane.width()}
        self.across = self.tower.width() / self.own.width
        self.places = np.empty((self.own.layers, self.own.width, 2))  # of the neurons
        self.places[..., 0] = self.tower.left() + (np.arange(self.own.width) + 0.5) * self.across
        self.places[..., 1] = self.ys[:, np.newaxis]
        self.scales = {measure: _scale(frame, measure) for measure in lanes}
        self.read = self._layer_read()

    def _layer_read(self) -> int | None:
        """The one whose number is under the pointer, in either network, or else the chosen one."""
        match self.canvas.attention.hovered:
            case Id("std" | "gradient", (_which, layer)) if layer < self.own.layers:
                return layer
        return min(self.frame.settings.layer, self.own.layers) - 1 if self.frame.settings.layer else None

    def _layer_at(self, at: QPointF) -> int:
        return min(max(int((self.body.bottom() - at.y()) / self.pitch), 0), self.own.layers - 1)

    def _row(self, layer: int, within: QRectF) -> QRectF:
        return around(QPointF(within.center().x(), self.ys[layer]), within.width(), self.pitch)

    def draw(self) -> None:
        canvas, survey = self.canvas, self.frame.surveys[self.which]

        def pick(at: QPointF) -> None:
            canvas.host.edit(layer=self._layer_at(at) + 1)

        canvas.add(Handle(self.tower, name=_("Pick a layer"), click=pick, drag=lambda start, at: pick(at)))
        if self.read is not None:
            band = around(self._row(self.read, self.tower).center(), self.tower.width() + 2 * _GUTTER - 4, 0)
            half = min(max(self.pitch / 2, 5), 16)
            canvas.box(inset(band, 0, -half), self.theme.highlight, radius=5)
        self._draw_layer_numbers()
        if survey is None:
            return
        self._draw_weights(survey)
        self._draw_shortcuts()
        self._draw_neurons(survey)
        self._draw_ends()
        for measure, lane in self.lanes.items():
            self._draw_stream(lane, measure, measured(survey, measure))
            self._draw_figures(lane, measure)

    def _draw_layer_numbers(self) -> None:
        layers, x = self.own.layers, self.tower.left() - _GUTTER / 2
        stride = next((step for step in (1, 2, 5, 10, 20) if step * self.pitch >= 30), 50)
        for layer in self._spaced([self.read, 0, layers - 1, *range(stride - 1, layers, stride)], 17):
            self.canvas.text(str(layer + 1), QPointF(x, self.ys[layer]), SMALL, self.theme.muted)

    def _spaced(self, layers: list[int | None], room: float) -> list[int]:
        """Those that have room for a label, which the earlier ones get first."""
        kept: list[int] = []
        for layer in layers:
            if layer is not None and all(abs(layer - other) * self.pitch >= room for other in kept):
                kept.append(layer)
        return kept

    def _dead(self, survey: Survey) -> Array:
        """(layers, neurons)"""
        return survey.neuron_stuck & (self.own.activation in _DYING)

    @property
    def _inputs(self) -> list[QPointF]:
        return [QPointF(self.tower.center().x() + dx, self.rect.bottom() - 15) for dx in (-22, 22)]

    @property
    def _output(self) -> QPointF:
        return QPointF(self.tower.center().x(), self.rect.top() + 15)

    def _draw_weights(self, survey: Survey) -> None:
        """A sample of each layer's, as purple as its gradient is large. A dead neuron's are grey."""
        canvas, theme, width = self.canvas, self.theme, self.own.width
        layers, sources, targets = _sampled_weights(self.own.layers, width, self.pitch >= _EDGE_PITCH)
        ends = [at.toTuple() for at in (*self._inputs, self._output)]
        places = np.concatenate((self.places.reshape(-1, 2), ends))
        dead = np.append(self._dead(survey), [False] * len(ends))
        by_layer = np.rint(self.scales["gradient"].strength(survey.gradient) * _SHADES)
        living = by_layer[layers] if "gradient" in self.lanes else _PLAIN
        shades = np.where(dead[sources] | dead[targets], _STUCK, living)
        segments = np.hstack((places[sources], places[targets]))
        hair = canvas.pixel if width > 6 else HAIRLINE  # wider lines take ten times as long
        greys = {_STUCK: theme.tint(theme.muted, 0.2), _PLAIN: theme.tint(theme.muted, 0.45)}
        for shade in sorted(set(shades.tolist())):
            color = greys.get(shade) or theme.tint(theme.gradient, 0.12 + 0.75 * shade / _SHADES)
            canvas.lines(segments[shades == shade], color, hair)

    def _draw_shortcuts(self) -> None:
        """A loop round each residual layer, from what it takes in to what it gives out."""
        architecture, x = self.frame.runs[self.which].architecture, self.tower.right() + 3
        layers = [layer for layer in range(self.own.layers) if architecture.is_residual(layer)]
        if not layers:
            return
        levels = np.r_[self._inputs[0].y(), self.ys]
        turn = np.linspace(0, np.pi, 13 if self.pitch > 12 else 6)
        starts, stops = levels[layers][:, np.newaxis], levels[1:][layers][:, np.newaxis]
        bulge, ys = min(6 + self.pitch / 2, _GUTTER - 9), starts + (stops - starts) * (1 - np.cos(turn)) / 2
        points = np.column_stack((np.tile(x + bulge * np.sin(turn), len(layers)), ys.ravel()))
        self.canvas.polyline(points, self.theme.ink, THIN if self.pitch > 12 else self.canvas.pixel)
        if self.pitch >= 24:
            for y in stops.ravel().tolist():
                self.canvas.circle(at := QPointF(x + 5, y), 6, self.theme.background, self.theme.ink)
                self.canvas.lines(_crosses(np.array([at.toTuple()]), 3.5, upright=True), self.theme.ink)

    def _draw_neurons(self, survey: Survey) -> None:
        """Each is as bright as its activations are large. Grey ones pass little or no gradient."""
        canvas, theme, signal = self.canvas, self.theme, _signal_color(self.theme)
        shares, stuck = self.scales["std"].strength(survey.neuron_size) ** 1.5, survey.neuron_stuck
        grey = _stuck_color(theme, self.own.activation)
        places, dead, faintest = self.places, self._dead(survey), theme.tint(signal, 0.14)
        if self.across >= _DISC_PITCH and self.pitch >= _EDGE_PITCH:
            radius = round(min(0.45 * self.across, 0.27 * self.pitch, 11) * 2) / 2
            shades = np.where(stuck, _STUCK, np.rint(shares * _SHADES))
            for shade in set(shades.ravel().tolist()):
                fill = grey if shade == _STUCK else theme.tint(signal, 0.1 + 0.9 * shade / _SHADES)
                canvas.markers(places[shades == shade], DISC, fill, radius, outline=theme.muted)
            canvas.lines(_crosses(places[dead], 0.55 * radius), theme.background, max(radius / 4, THIN))
            return
        pixels = np.where(stuck, ramp((grey, grey))[0], colormap(shares, (faintest, signal)))
        tall = 0.78 if self.pitch < _EDGE_PITCH else min(0.45, 18 / self.pitch)
        down = _cells(len(self.ys), self.tower.height() * canvas.pixels_per_unit, tall)
        wide = 0.8 if self.across * canvas.pixels_per_unit >= 5 else 1
        along = _cells(self.own.width, self.tower.width() * canvas.pixels_per_unit, wide)
        canvas.image(self.tower, np.pad(pixels[::-1], (0, 1)).take(along, 1).take(down, 0), smooth=False)
        if self.pitch >= _EDGE_PITCH and self.across >= 4:
            reach = 0.32 * min(self.across, tall * self.pitch)
            canvas.lines(_crosses(places[dead], reach), theme.background, canvas.pixel)

    def _draw_ends(self) -> None:
        canvas, theme = self.canvas, self.theme
        for symbol, at in zip(("x_1", "x_2", "ŷ"), (*self._inputs, self._output), strict=True):
            canvas.circle(at, 14, theme.background, theme.muted)
            canvas.formula(symbol, at - QPointF(0, 1), BODY)
        accuracy = score(self.frame.runs[self.which], "train", "accuracy", self.which)
        if accuracy and not self.frame.untrained:
            at = self._output + QPointF(max(56, self.tower.width() / 4), -9)
            canvas.text(_("accuracy"), at, SMALL, theme.muted)
            text = i18n.percent(accuracy.value)
            canvas.number(accuracy, at + QPointF(0, 19), HEADING, text=text, bold=True)

    def _draw_stream(self, lane: QRectF, measure: Measure, values: Array) -> None:
        """An arrow that is as wide, and as strong in colour, as each layer's value on the log scale."""
        canvas, theme, scale, x = self.canvas, self.theme, self.scales[measure], lane.center().x()
        rising, reach = measure == "std", lane.width() / 2 - 7
        color, way = (_signal_color(theme), -1) if rising else (theme.gradient, 1)
        track = around(lane.center(), 2 * (0.8 + reach * float(scale.share(1.0))), lane.height())
        canvas.box(track, theme.grid)
        met = np.arange(-1, len(values) + 1).clip(0, len(values) - 1)[::-way]  # in order, and each end twice
        shares, ys = scale.share(values)[met], self.ys[met]
        ys[0], ys[-1] = start, end = (lane.bottom() + 12, lane.top() - 12)[::-way]
        halves = np.where(values[met] == 0, 0, 0.8 + reach * shares)
        head = [(halves[-1] + 6 * bool(halves[-1]), end), (0, end + way * (10 + 0.36 * halves[-1]))]
        side = np.concatenate((np.column_stack((halves, ys)), head))
        outline = np.concatenate((side, side[::-1] * (-1, 1))) + np.array([x, 0])
        paint = QLinearGradient(0, start, 0, end)
        for y, share in np.column_stack((ys, scale.strength(values)[met]))[:: 1 + len(ys) // 14].tolist():
            paint.setColorAt((y - start) / (end - start), qcolor(theme.tint(color, 0.3 + 0.7 * share)))
        if not values.all():
            canvas.line(QPointF(x, start), QPointF(x, end), theme.muted, HAIRLINE, dashed=True)
        canvas.painter.fillPath(polyline_path(outline), paint)
        if values.max() > 3:  # it has flooded its track, whose banks still show
            banks = [(side, track.top(), side, track.bottom()) for side in (track.left(), track.right())]
            canvas.lines(np.array(banks), theme.background, HAIRLINE, alpha=0.7)
        name = _("Signal") if rising else _("Gradient")
        canvas.text(name, QPointF(x, start - 16 * way), BODY, color, bold=True)

    def _draw_figures(self, lane: QRectF, measure: Measure) -> None:
        """Every layer's can be pointed at. Those of the ends, and of the layer that is read, are written."""

        def find(at: QPointF) -> Handle:
            layer = self._layer_at(at)
            name = _("Standard deviation") if measure == "std" else _("Gradient norm")
            return Handle(self._row(layer, lane), Id(measure, (self.which, layer)), name)

        self.canvas.add(Handle(lane, find=find))
        for layer in self._spaced([self.read, 0, self.own.layers - 1], 27):
            if number := self.frame.figure(measure, self.which, layer):
                at, text = QPointF(lane.center().x(), self.ys[layer]), short(number.value)
                size = BODY if lane.width() > 90 else SMALL
                if measure == "std":  # a long one keeps off the layers' numbers
                    at.setX(min(at.x(), lane.right() - (text_width(text, size, True) + size) / 2))
                self.canvas.number(number, at, size, text=text, bold=True, pill=True)


def _crosses(places: Array, reach: float, upright: bool = False) -> Array:
    arms = reach * np.array([(1, 0), (0, 1)] if upright else [(1, 1), (1, -1)])
    return np.concatenate([np.hstack((places - arm, places + arm)) for arm in arms])


def _cells(count: int, pixels: float, filled: float) -> Array:
    """For each pixel along a side, the cell that it shows, or −1 in the gaps."""
    length = max(round(pixels), count)
    cells, within = np.divmod((np.arange(length) + 0.5) * count / length, 1)
    return np.where(abs(within - 0.5) <= filled / 2, cells, -1).astype(int)


@lru_cache(maxsize=16)
def _sampled_weights(depth: int, width: int, between: bool) -> tuple[Array, Array, Array]:
    """The layer, source and target of each weight to draw. Only with room `between` do hidden layers meet.

    Neurons are counted layer by layer, and then come the two inputs and the output.
    """
    neurons = np.arange(depth * width).reshape(depth, width)
    few, first_input = neurons[:, :: 1 + width // 21], neurons.size
    parts: list[tuple[Array | int, ...]] = [
        (0, first_input, few[0]),
        (0, first_input + 1, few[0]),
        (depth - 1, few[-1], first_input + 2),
    ]
    if between and depth > 1:
        count = min(_EDGES // depth, 64)
        sources, targets = np.divmod(np.arange(width * width), width)
        if width * width > count:  # spread evenly over both layers
            sources = np.arange(count) * width // count
            targets = random_stream(0, "drawn weights").permuted(np.tile(sources, (depth - 1, 1)), axis=1)
        upper = np.arange(1, depth)[:, np.newaxis]
        parts.append((upper, (upper - 1) * width + sources, upper * width + targets))
    layers, sources, targets = np.hstack([np.reshape(np.broadcast_arrays(*part), (3, -1)) for part in parts])
    return layers, sources, targets
