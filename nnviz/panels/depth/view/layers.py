"""The plots that run along the layers, the loss, and each network's description, which is their legend."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core import names
from nnviz.core.formula import Id, Num, math
from nnviz.core.supervised.learning import score
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.edits import choice_menu
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, LINE, SMALL, Theme, colormap
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.curves import BENT
from nnviz.model.survey import BINS
from nnviz.panels.depth.scene.diagnosis import short
from nnviz.panels.depth.scene.frame import LETTERS, LayersFrame, Measure, measured

_SHAPES = (DISC, 2)  # of A and B
_ROW = 22
_NARROWEST = 12  # of a violin
_EXTREME = 1e140  # of a log axis, so that the ratio of its ends is finite
_BOUNDS = {"sigmoid": (0, 1), "step": (0, 1), "tanh": (-1, 1)}


def _color(theme: Theme, which: int) -> str:
    return (theme.accent, theme.good)[which]


def draw_network(canvas: Canvas, rect: QRectF, frame: LayersFrame, which: int) -> None:
    own, color, inner = frame.networks[which], _color(canvas.theme, which), inset(rect, 12, 3)
    canvas.box(rect, canvas.theme.panel, radius=10)
    first, second = rows(inner, Fixed(22), 1, gap=0) if rect.height() > 48 else columns(inner, 1, 1)

    def offer(written: QRectF, field: str, labels: dict[str, str], name: str) -> float:
        """Gives the text a menu, and returns where the next may begin."""
        setting = f"other_{field}" if which else field
        menu = choice_menu(canvas.host, setting, labels)
        name = f"{name} ({LETTERS[which]})"
        canvas.add(Handle(inset(written, -3), Id(f"choice {setting}"), name, menu=menu))
        return written.right() + 10

    y = first.center().y()
    canvas.marker(QPointF(first.left() + 6, y), _SHAPES[which], color, 6)
    letter = f"{LETTERS[which]} · " if frame.settings.compare else ""
    text = f"{letter}{own.layers} × {own.width} {_(names.ACTIVATIONS[own.activation])} ▾"
    written = canvas.text(text, QPointF(first.left() + 20, y), BODY, color, bold=True, align="left")
    left = offer(written, "activation", names.ACTIVATIONS, _("Activation"))
    if own.residual:
        prefix = _("residual") + " α = "
        written = canvas.number(frame.share(which), QPointF(left, y), SMALL, prefix=prefix, align="left")
        left = written.right() + 6
    extras = [_("clipped at {limit}").format(limit=i18n.number(own.clip))] if own.clip else []
    if frame.settings.other_learning_rate is not None:
        extras.append(f"η = {i18n.number(own.learning_rate)}")
    if extras and left + text_width(" · ".join(extras), SMALL) < rect.right():
        canvas.text(" · ".join(extras), QPointF(left, y), SMALL, align="left")

    y = second.center().y()
    text = f"{_(names.INITS[own.init])} ▾"
    written = canvas.text(text, QPointF(second.left(), y), SMALL, bold=True, align="left")
    at = QPointF(offer(written, "init", names.INITS, _("Initialisation")), y + 1)
    start = frame.start(which)
    if own.init == "zeros" or not (isinstance(start.result, Num) and start.formula):
        canvas.formula("W = 0", at, BODY, align="left")
        return
    if frame.settings.view == "stack":  # a click shows the rest
        canvas.number(
            start.result, QPointF(at.x(), y), SMALL, prefix=f"{start.result.symbol} = ", align="left"
        )
        return
    roomy = second.right() - at.x() > 370
    rule = math("# = # = ", start.result, start.formula) if roomy else math("# = ", start.result)
    at.setX(canvas.formula(rule, at, BODY, align="left", symbolic=True).right())
    worked = math("# = #", start.formula, start.result)
    canvas.formula(worked, at, BODY, align="left", width=second.right() - at.x())


def _readout(
    canvas: Canvas,
    line: QRectF,
    label: str,
    numbers: Sequence[Num | None],
    word: Callable[[float], str] | None,
    bold: bool = False,
) -> None:
    """A label on the left, and each network's number on the right, after its marker."""
    right, y = line.right() - 8, line.center().y()
    size = BODY if line.width() > 300 else SMALL
    for which, number in reversed(list(enumerate(numbers))):
        if number:
            color, text = _color(canvas.theme, which), word(number.value) if word else None
            at = QPointF(right, y)
            right = canvas.number(number, at, size, color, text=text, bold=True, align="right").left()
            canvas.marker(QPointF(right - 6, y), _SHAPES[which], color, 4)
            right -= 20
    size, color = (BODY, canvas.theme.ink) if bold else (SMALL, canvas.theme.muted)
    if text_width(label, size, bold) < right - line.left() + 6:
        canvas.text(label, QPointF(line.left(), y), size, color, bold=bold, align="left")


def _layer_plot(canvas: Canvas, rect: QRectF, frame: LayersFrame, y: Axis, marked: int | None) -> Plot:
    """The layers run across. A click or a drag picks one."""
    depth = frame.depth
    stride = next(step for step in (1, 2, 5, 10, 20, 50) if depth / step <= max(rect.width() / 50, 2))
    ticks = {float(layer): str(layer) for layer in (1, *range(stride, depth + 1, stride))}
    plot = Plot(canvas, rect, Axis(0.4, depth + 0.6, _("layer"), ticks=ticks), y)
    if marked is not None:
        band = plot.region((marked + 0.5, marked + 1.5), (y.low, y.high))
        width = min(max(band.width(), 5), 30)
        fill = canvas.theme.tint(canvas.theme.highlight, 0.6)
        canvas.box(around(band.center(), width, band.height() - 2), fill)

    def pick(at: QPointF) -> None:
        canvas.host.edit(layer=min(max(round(plot.value(at)[0]), 1), depth))

    canvas.add(Handle(plot.area, name=_("Pick a layer"), click=pick, drag=lambda start, at: pick(at)))
    return plot


def draw_distribution(canvas: Canvas, rect: QRectF, frame: LayersFrame, which: int) -> None:
    """A violin for each layer, as wide as the square root of the count: else ReLU shows only zeros."""
    survey, own, color = frame.surveys[which], frame.networks[which], _color(canvas.theme, which)
    named = _("Activations of {network}").format(network=LETTERS[which])
    title = named if frame.settings.compare else _("Activations")
    bounds = () if own.residual else _BOUNDS.get(own.activation, ())
    histograms = survey.histograms if survey else []
    ends = np.reshape([(histogram.low, histogram.high) for histogram in histograms], (-1, 2)).T
    low, high = span(bounds or ends, 0.05)
    marked = frame.layer_for("std") if frame.settings.layer else None
    y = Axis(low, high, "h")
    if 1e4 < max(-low, high) < 1e7:  # written out, these would take half of the plot's width
        y = replace(y, ticks={h: "−" * (h < 0) + short(abs(h)) for h in y.marks(rect.height() / 70)})
    plot = _layer_plot(canvas, canvas.title(title, rect), frame, y, marked)
    if not (survey and histograms):
        return
    weights = np.sqrt([histogram.counts / histogram.counts.max() for histogram in histograms])
    pitch, layers = plot.area.width() / frame.depth, np.arange(1, own.layers + 1)[:, np.newaxis]
    half = min(0.46, 30 / pitch)  # in layers
    means = plot.pixels(layers + np.array([-half, half]), survey.mean[:, np.newaxis]).reshape(-1, 4)
    with canvas.clipped(plot.area):
        if pitch < _NARROWEST:
            _draw_shades(plot, ends, weights, color)
        else:
            heights = np.linspace(ends[0], ends[1], BINS, axis=1)
            across = np.hstack((layers - half * weights, layers + half * weights[:, ::-1]))
            outlines = plot.pixels(across, np.hstack((heights, heights[:, ::-1])))
            for outline in outlines.reshape(own.layers, -1, 2):
                if np.isfinite(outline).all():
                    canvas.polygon(outline, canvas.theme.tint(color, 0.55))
        canvas.lines(means[np.isfinite(means).all(axis=1)], color, LINE)


def _draw_shades(plot: Plot, ends: Array, weights: Array, color: str) -> None:
    """In place of violins too narrow to see: a column for each layer, strongest where its values crowd."""
    theme, layers = plot.canvas.theme, np.arange(len(weights))
    heights = np.linspace(plot.y.high, plot.y.low, 200)[:, np.newaxis]
    with np.errstate(all="ignore"):
        bins = (heights - ends[0]) / (ends[1] - ends[0]) * BINS
    inside = (bins >= 0) & (bins < BINS)
    shades = np.where(inside, weights[layers, np.where(inside, bins, 0).astype(int)], np.nan)
    place = plot.region((0.5, len(layers) + 0.5), (plot.y.low, plot.y.high))
    pixels = colormap(shades, (theme.tint(color, 0.12), theme.tint(color, 0.8)))
    plot.canvas.image(place, pixels, smooth=False)


def _log_axis(series: Sequence[Array], zeros: bool) -> Axis:
    """At least two powers of ten, with room at the foot for any `zeros`."""
    values = np.concatenate([[], *series])
    positive = np.clip(values[values > 0], 1 / _EXTREME, _EXTREME)
    low, high = np.log10((positive.min(), positive.max())) if len(positive) else (-1.0, -1.0)
    margin = max(0.08 * (high - low), (2.2 - (high - low)) / 2)
    strip = 0.4 + 0.2 * (high - low) if zeros else 0
    return Axis(10 ** (low - margin - strip), 10 ** (high + margin), log=True)


def _title(frame: LayersFrame, measure: Measure) -> str:
    rectifying = {own.activation in BENT for own in frame.networks}
    stuck = _("Dead neurons") if True in rectifying else _("Saturated values")
    titles = {
        "std": _("Standard deviation"),
        "gradient": _("Gradient norm"),
        "stuck": stuck if len(rectifying) == 1 else _("Saturated or dead"),
        "distinct": _("Distinct neurons"),
    }
    return titles[measure]


def draw_measure(canvas: Canvas, rect: QRectF, frame: LayersFrame, measure: Measure) -> None:
    series = {which: measured(survey, measure) for which, survey in frame.surveyed()}
    line, rect = rows(canvas.title(_title(frame, measure), rect), Fixed(_ROW), 1, gap=0)
    layer = frame.layer_for(measure)
    numbers = [frame.figure(measure, which, layer) for which in range(len(frame.networks))]
    word = {"stuck": i18n.percent, "distinct": None}.get(measure, short)
    _readout(canvas, line, _("layer {layer}").format(layer=layer + 1), numbers, word)
    zeros = False
    if measure == "stuck":
        y = Axis(-0.06, 1.06, ticks={share: i18n.percent(share) for share in (0, 0.5, 1)})
    elif measure == "distinct":
        y = Axis(-0.04 * frame.settings.width, 1.08 * frame.settings.width, whole=True)
    else:
        zeros = any((values == 0).any() for values in series.values())
        y = _log_axis(list(series.values()), zeros)
    floor, divide = y.value(0.07), y.value(0.15)
    if zeros:  # a log axis has no place for them, so they get a strip of their own
        marks = {value: text for value, text in y.marks(rect.height() / 60).items() if value > y.value(0.22)}
        y = replace(y, ticks={**marks, floor: "0"})
    plot = _layer_plot(canvas, rect, frame, y, layer)
    if zeros:
        plot.rule(canvas.theme.muted, y=divide)
    radius = min(5, max(3, round(plot.area.width() / frame.depth / 3)))
    for which, values in series.items():
        color, layers = _color(canvas.theme, which), np.arange(1, len(values) + 1)
        shown = np.where(values == 0, np.nan, values) if y.log else values
        covers = which > 0 and np.array_equal(values, series.get(0, ()))  # then B leaves gaps to see A by
        plot.curve(layers, shown, color, LINE, dashed=covers)
        apart = 1 + int(frame.depth * 11 / plot.area.width())
        every = slice(None, None, apart * (1 + covers))
        plot.markers(layers[every], shown[every], _SHAPES[which], color, radius)
        if zeros:
            plot.markers(layers[values == 0], floor, _SHAPES[which], color, radius, hollow=True)


def draw_loss(canvas: Canvas, rect: QRectF, frame: LayersFrame) -> None:
    first, _gap, second, rect = rows(rect, Fixed(_ROW), Fixed(TITLE - _ROW), Fixed(_ROW), 1, gap=0)
    losses = [score(run, "train", "loss", which) for which, run in enumerate(frame.runs)]
    accuracies = [score(run, "train", "accuracy", which) for which, run in enumerate(frame.runs)]
    _readout(canvas, first, _("Loss"), losses, short, bold=True)
    _readout(canvas, second, _("accuracy"), accuracies, i18n.percent)
    curves = [Curve(*frame.losses(k), _color(canvas.theme, k), dashed=k > 0) for k in range(len(frame.runs))]
    far = any(curve.values.max() > 5 for curve in curves)
    draw_curves(canvas, rect, "", curves, frame.position, frame.edits, canvas.host.go, log=far)
