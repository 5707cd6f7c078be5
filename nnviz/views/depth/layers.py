"""Each network's description, and the plots that run along its layers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.curves import BENT
from nnviz.model.survey import BINS
from nnviz.scenes import names
from nnviz.scenes.depth.diagnosis import short
from nnviz.scenes.depth.frame import LETTERS, LayersFrame, Measure
from nnviz.scenes.formula import Num, math
from nnviz.scenes.learning import score
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.curves import Curve, draw_curves
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Handle
from nnviz.widgets.layout import around, columns, inset, rows
from nnviz.widgets.legend import Key
from nnviz.widgets.plot import Axis, Plot, span
from nnviz.widgets.shapes import DISC
from nnviz.widgets.theme import BODY, LINE, SMALL, Theme
from nnviz.widgets.view import Host

_SHAPES = (DISC, 2)  # of A and B
_ROW = 22
_EXTREME = 1e140  # of a log axis, so that the ratio of its ends is finite
_BOUNDS = {"sigmoid": (0, 1), "step": (0, 1), "tanh": (-1, 1)}


def _color(theme: Theme, which: int) -> str:
    return (theme.accent, theme.good)[which]


def draw_networks(canvas: Canvas, rect: QRectF, frame: LayersFrame, host: Host) -> None:
    """They are the legend of every plot."""
    for which, cell in enumerate(columns(rect, *[1] * len(frame.networks))):
        _draw_network(canvas, cell, frame, which, host)


def _draw_network(canvas: Canvas, rect: QRectF, frame: LayersFrame, which: int, host: Host) -> None:
    theme, own, color = canvas.theme, frame.networks[which], _color(canvas.theme, which)
    canvas.box(rect, theme.panel, radius=10)
    inner = inset(rect, 12, 3)
    first, second = rows(inner, 1, 1, gap=0) if rect.width() < 900 else columns(inner, 1, 1)

    def choice(
        field: str, labels: dict[str, str], line: QRectF, left: float, before: str, name: str
    ) -> float:
        text, at = f"{before}{_(labels[getattr(own, field)])} ▾", QPointF(left, line.center().y())
        drawn = canvas.text(
            text, at, BODY if before else SMALL, color if before else None, bold=True, align="left"
        )
        setting = f"other_{field}" if which else field
        menu = [(_(label), partial(host.edit, **{setting: value})) for value, label in labels.items()]
        canvas.add(Handle(inset(drawn, -3), ("choice", setting), f"{name} ({LETTERS[which]})", menu=menu))
        return drawn.right() + 10

    canvas.marker(QPointF(first.left() + 6, first.center().y()), _SHAPES[which], color, 6)
    letter = f"{LETTERS[which]} · " if frame.settings.compare else ""
    left = choice(
        "activation",
        names.ACTIVATIONS,
        first,
        first.left() + 20,
        f"{letter}{own.layers} × {own.width} ",
        _("Activation"),
    )
    if own.residual:
        at = QPointF(left, first.center().y())
        left = (
            canvas.number(frame.share(which), at, SMALL, prefix=_("residual") + " α = ", align="left").right()
            + 6
        )
    extras = [_("clipped at {limit}").format(limit=i18n.number(own.clip))] * bool(own.clip)
    extras += [f"η = {i18n.number(own.learning_rate)}"] * (frame.settings.other_learning_rate is not None)
    if extras and left + text_width(" · ".join(extras), SMALL) < rect.right():
        canvas.text(" · ".join(extras), QPointF(left, first.center().y()), SMALL, align="left")

    left, start = (
        choice("init", names.INITS, second, second.left(), "", _("Start weights")),
        frame.start(which),
    )
    assert isinstance(start.result, Num)
    assert start.formula is not None
    if own.init == "zeros":
        return
    at = QPointF(left, second.center().y() + 1)
    rule = (
        math("# = # = ", start.result, start.formula)
        if second.right() - left > 370
        else math("# = ", start.result)
    )
    at.setX(canvas.formula(rule, at, BODY, align="left", symbolic=True).right())
    canvas.formula(
        math("# = #", start.formula, start.result), at, BODY, align="left", width=second.right() - at.x()
    )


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
            right = canvas.number(
                number, QPointF(right, y), size, color, text=text, bold=True, align="right"
            ).left()
            canvas.marker(QPointF(right - 6, y), _SHAPES[which], color, 4)
            right -= 20
    if text_width(label, BODY if bold else SMALL, bold) < right - line.left() + 6:
        canvas.text(
            label,
            QPointF(line.left(), y),
            BODY if bold else SMALL,
            None if bold else canvas.theme.muted,
            bold=bold,
            align="left",
        )


def _titled(canvas: Canvas, rect: QRectF, title: str) -> QRectF:
    line, rest = rows(rect, _ROW, 1, gap=0)
    canvas.text(title, QPointF(line.left(), line.center().y()), bold=True, align="left", width=line.width())
    return rest


def _layer_plot(
    canvas: Canvas,
    rect: QRectF,
    frame: LayersFrame,
    host: Host,
    y: Axis,
    marked: int | None,
    legend: Sequence[Key] = (),
) -> Plot:
    """The layers run across. A click or a drag picks one."""
    depth = frame.depth
    stride = next(step for step in (1, 2, 5, 10, 20, 50) if depth / step <= max(rect.width() / 50, 2))
    ticks = {float(layer): str(layer) for layer in (1, *range(stride, depth + 1, stride))}
    plot = Plot(canvas, rect, Axis(0.4, depth + 0.6, _("layer"), ticks=ticks), y, legend=legend)
    if marked is not None:
        band = plot.region((marked + 0.5, marked + 1.5), (y.low, y.high))
        width = min(max(band.width(), 5), 30)
        canvas.box(
            around(band.center(), width, band.height() - 2), canvas.theme.tint(canvas.theme.highlight, 0.6)
        )

    def pick(at: QPointF) -> None:
        host.edit(layer=min(max(round(plot.value(at)[0]), 1), depth))

    canvas.add(Handle(plot.area, name=_("Pick a layer"), click=pick, drag=lambda start, at: pick(at)))
    return plot


def draw_distribution(canvas: Canvas, rect: QRectF, frame: LayersFrame, host: Host, which: int) -> None:
    """A violin for each layer, as wide as the square root of the count: else ReLU shows only zeros."""
    survey, own, color = frame.surveys[which], frame.networks[which], _color(canvas.theme, which)
    title = (
        _("Activations of {network}").format(network=LETTERS[which])
        if frame.settings.compare
        else _("Activations")
    )
    bounds = () if own.residual else _BOUNDS.get(own.activation, ())
    low, high = span(bounds or ((survey.low, survey.high) if survey else ()), 0.05)
    marked = frame.layer_for("std") if frame.settings.layer else None
    y = Axis(low, high, "h")
    if 1e4 < max(-low, high) < 1e7:  # written out, these would take half of the plot's width
        y = replace(y, ticks={h: "−" * (h < 0) + short(abs(h)) for h in y.marks(rect.height() / 70)})
    plot = _layer_plot(canvas, _titled(canvas, rect, title), frame, host, y, marked)
    if survey is None:
        return
    heights = np.linspace(survey.low, survey.high, BINS, axis=1)
    halves = min(0.46, 30 * frame.depth / plot.area.width()) * np.sqrt(
        survey.counts / survey.counts.max(axis=1, keepdims=True)
    )
    layers = np.arange(1, own.layers + 1)[:, np.newaxis]
    outlines = plot.pixels(
        np.hstack((layers - halves, layers + halves[:, ::-1])), np.hstack((heights, heights[:, ::-1]))
    )
    reach = halves.max(axis=1, keepdims=True) * (-1, 1)
    means = plot.pixels(layers + reach, survey.mean[:, np.newaxis]).reshape(-1, 4)
    with canvas.clipped(plot.area):
        for outline in outlines.reshape(own.layers, -1, 2):
            if np.isfinite(outline).all():
                canvas.polygon(outline, canvas.theme.tint(color, 0.5 if own.layers < 25 else 0.75))
        canvas.lines(means[np.isfinite(means).all(axis=1)], color, LINE)


def _log_axis(series: Sequence[Array]) -> tuple[Axis, bool]:
    """At least two powers of ten, with room at the foot for zeros; and whether there are any."""
    values = np.concatenate([[], *series])
    positive = np.clip(values[values > 0], 1 / _EXTREME, _EXTREME)
    low, high = np.log10((positive.min(), positive.max())) if len(positive) else (-1.0, -1.0)
    margin, zeros = max(0.08 * (high - low), (2.2 - (high - low)) / 2), bool((values == 0).any())
    return Axis(
        10 ** (low - margin - zeros * (0.4 + 0.2 * (high - low))), 10 ** (high + margin), log=True
    ), zeros


def draw_measure(canvas: Canvas, rect: QRectF, frame: LayersFrame, host: Host, measure: Measure) -> None:
    series = {which: getattr(survey, measure) for which, survey in frame.surveyed()}
    rectifying = {own.activation in BENT for own in frame.networks}
    stuck = (
        _("Saturated or dead")
        if len(rectifying) > 1
        else _("Dead neurons")
        if True in rectifying
        else _("Saturated values")
    )
    titles = {
        "std": _("Standard deviation"),
        "gradient": _("Gradient's norm"),
        "stuck": stuck,
        "distinct": _("Distinct neurons"),
    }
    line, rect = rows(_titled(canvas, rect, titles[measure]), _ROW, 1, gap=0)
    layer = frame.layer_for(measure)
    numbers = [frame.figure(measure, which, layer) for which in range(len(frame.networks))]
    _readout(
        canvas,
        line,
        _("layer {layer}").format(layer=layer + 1),
        numbers,
        {"stuck": i18n.percent, "distinct": None}.get(measure, short),
    )
    zeros = False
    if measure == "stuck":
        y = Axis(-0.06, 1.06, ticks={share: i18n.percent(share) for share in (0, 0.5, 1)})
    elif measure == "distinct":
        y = Axis(-0.04 * frame.settings.width, 1.08 * frame.settings.width, whole=True)
    else:
        y, zeros = _log_axis(list(series.values()))
    floor, divide = y.value(0.07), y.value(0.15)
    if zeros:  # a log axis has no place for them, so they get a strip of their own
        marks = {value: text for value, text in y.marks(rect.height() / 60).items() if value > y.value(0.22)}
        y = replace(y, ticks={**marks, floor: "0"})
    plot = _layer_plot(canvas, rect, frame, host, y, layer)
    if zeros:
        plot.rule(canvas.theme.muted, y=divide)
    radius = min(5, max(3, round(plot.area.width() / frame.depth / 3)))
    for which, values in reversed(series.items()):
        color, layers = _color(canvas.theme, which), np.arange(1, len(values) + 1)
        shown = np.where(values == 0, np.nan, values) if y.log else values
        plot.curve(layers, shown, color, LINE)
        every = slice(None, None, 1 + int(frame.depth * 11 / plot.area.width()))
        plot.markers(layers[every], shown[every], _SHAPES[which], color, radius)
        if zeros:
            plot.markers(layers[values == 0], floor, _SHAPES[which], color, radius, hollow=True)


def draw_loss(canvas: Canvas, rect: QRectF, frame: LayersFrame, host: Host) -> None:
    first, second, rect = rows(rect, _ROW, _ROW, 1, gap=0)
    losses, accuracies = (
        [score(run, "train", name, which) for which, run in enumerate(frame.runs)]
        for name in ("loss", "accuracy")
    )
    _readout(canvas, first, _("Loss"), losses, short, bold=True)
    _readout(canvas, second, _("accuracy"), accuracies, i18n.percent)
    curves = [
        Curve(
            "",
            _color(canvas.theme, which),
            *frame.losses(which),
            dashed=bool(which),
        )
        for which in range(len(frame.runs))
    ]
    far = any(curve.values.max() > 5 for curve in curves)
    draw_curves(canvas, rect, "", curves, frame.position, frame.edits, log=far, go=host.go)
