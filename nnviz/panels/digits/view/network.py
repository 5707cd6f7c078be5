"""The network reading the pad: each layer lit by its activations, and one neuron taken apart."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id, math
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.fitting import brief, type_to_fit
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.plots.bars import Bar, draw_bars
from nnviz.drawing.tables.heatmap import Scale
from nnviz.drawing.theme import BODY, FORMULA, HEADING, LINE, SMALL
from nnviz.drawing.typeset import typeset
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.digits.scene.frame import DigitsFrame
from nnviz.panels.digits.view.images import Sheet, draw_pixels, draw_values

_FROM_PIXELS, _BETWEEN_LAYERS = 14, 26  # the connections that are drawn
_LEVELS = 4  # of their widths
_UNLIT = 0.25  # how much of its colour a neuron keeps when its activation is zero
_HEARD = 0.05  # of a layer's largest activation: below this, a neuron counts as idle
_LEAST_REACH = 0.1  # of the weights' colours, so that small start weights look blank


def draw_answer(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> list[QRectF]:
    """The probabilities, under the most probable class. Returns their bars' tracks."""
    reading, theme = frame.reading, canvas.theme
    answer = None if frame.blank else reading.answer
    title = _("It reads “{answer}”").format(answer="?" if answer is None else frame.classes[answer])
    size = type_to_fit([title], rect.width(), FORMULA, bold=True)
    canvas.text(title, QPointF(rect.center().x(), rect.top() + 11), size, bold=True, width=rect.width())
    pale = theme.tint(theme.positive, 0.55)
    bars = [
        Bar(brief(number, 2), name, theme.positive if k == answer else pale, strong=k == answer)
        for k, (number, name) in enumerate(zip(reading.probabilities, frame.classes, strict=True))
    ]
    room = rect.adjusted(0, TITLE + 2, 0, 0)
    room = around(room.center(), room.width(), min(room.height(), 60 * len(bars)))
    return draw_bars(canvas, room, bars, (0, 1))


def _brightness(values: Array) -> Array:
    """From −1 to 1, as shares of the layer's largest activation."""
    return np.asarray(values / max(float(np.abs(values).max()), 1e-9))


def _neuron_handle(canvas: Canvas, rect: QRectF, frame: DigitsFrame, layer: int, j: int) -> Handle:
    """A click takes it apart, and a second click silences it."""
    host, name = canvas.host, _("Neuron {number}").format(number=j + 1)
    choose = partial(host.edit, neuron=(layer, j), view="network")
    if layer == frame.reading.last:
        return Handle(rect, Id("a", (layer, j)), frame.classes[j], lambda at: choose())

    def toggle() -> None:
        host.edit(**frame.toggled(layer, j))

    opened = frame.settings.neuron == (layer, j) and frame.settings.view == "network"
    menu = [(_silence_label(frame, layer, j), toggle)]
    return Handle(rect, Id("a", (layer, j)), name, lambda at: toggle() if opened else choose(), menu=menu)


def _silence_label(frame: DigitsFrame, layer: int, j: int) -> str:
    return _("Restore") if (layer, j) in frame.settings.silenced else _("Silence")


def _mark(canvas: Canvas, rect: QRectF, frame: DigitsFrame, layer: int, j: int) -> None:
    """Shows that a neuron is silenced, taken apart or pointed at."""
    theme = canvas.theme
    if (layer, j) in frame.settings.silenced:
        canvas.line(rect.topLeft(), rect.bottomRight(), theme.ink, LINE)
        canvas.line(rect.topRight(), rect.bottomLeft(), theme.ink, LINE)
    opened = frame.neuron == (layer, j) and frame.settings.view == "network"
    if opened or canvas.hovered(Id("a", (layer, j))):
        canvas.box(inset(rect, -3), None, theme.ink, LINE, radius=3)


def weight_scale(frame: DigitsFrame) -> Scale:
    """One for all of the first layer. A few extreme weights must not pale the rest."""
    return Scale(max(4 * float(frame.exam.network.weights[0].std()), _LEAST_REACH))


def tile_sheet(rect: QRectF, frame: DigitsFrame) -> Sheet:
    return Sheet(rect, len(frame.reading.z[0]), 0 if frame.reading.last else ROW)


def draw_tiles(canvas: Canvas, sheet: Sheet, frame: DigitsFrame, lit: bool) -> None:
    """Each first-layer neuron as the picture of its weights. If `lit`, the idle ones fade away."""
    reading, theme = frame.reading, canvas.theme
    pixels = theme.diverging(reading.network.weights[0] / weight_scale(frame).reach)
    shares = _brightness(reading.a[1].values) if lit else np.zeros(sheet.count)
    if lit:  # colours are premultiplied, so all four channels fade alike
        opacity = np.minimum(_UNLIT + 1.6 * np.abs(shares), 1).astype(np.float32)[:, None]
        pixels = (pixels.view(np.uint8) * opacity).astype(np.uint8).view(np.uint32)
    sheet.draw(canvas, pixels, smooth=True)
    for level, chosen in _by_level(np.where(np.abs(shares) > _HEARD, shares, 0)):
        sheet.outline(canvas, chosen, theme.shade(level, 1), 1 + 1.5 * abs(level))
    for j, place in enumerate(sheet.places):
        _mark(canvas, place, frame, 0, j)
        if not reading.last:
            at = QPointF(place.center().x(), place.bottom() + 13)
            canvas.text(frame.classes[j], at, BODY, bold=j == reading.answer, width=sheet.pitch)
    _add_handles(canvas, sheet.places, frame, 0)


def _by_level(shares: Array) -> list[tuple[float, Array]]:
    """Shares from −1 to 1 in a few levels, the weakest first, each with a mask of its members."""
    levels = np.sign(shares) * np.ceil(_LEVELS * np.abs(shares)) / _LEVELS
    return [(level, levels == level) for level in sorted(set(levels.tolist()) - {0}, key=abs)]


def _add_handles(canvas: Canvas, places: list[QRectF], frame: DigitsFrame, layer: int) -> None:
    for j, place in enumerate(places):
        canvas.add(_neuron_handle(canvas, place, frame, layer, j))


def _draw_dots(canvas: Canvas, centres: Array, frame: DigitsFrame, layer: int) -> None:
    """A later hidden layer, as a column of discs."""
    theme, values = canvas.theme, _brightness(frame.reading.a[layer + 1].values)
    radius = min(0.44 * float(np.diff(centres[:, 1]).min(initial=30)), 13)
    spots = [QPointF(x, y) for x, y in centres.tolist()]
    for j, (at, value) in enumerate(zip(spots, values.tolist(), strict=True)):
        canvas.circle(at, radius, theme.shade(value, 1), theme.muted, 1 / canvas.pixels_per_unit)
        _mark(canvas, around(at, 2 * radius), frame, layer, j)
    _add_handles(canvas, [around(at, 24, 2.25 * radius) for at in spots], frame, layer)


def _draw_connections(canvas: Canvas, frame: DigitsFrame, layer: int, starts: Array, ends: Array) -> None:
    """Those that carry the most into a neuron that is active. The width is the amount."""
    reading = frame.reading
    heard = np.abs(_brightness(reading.a[layer + 1].values)) > _HEARD
    carried = (reading.carried(layer) * heard[:, None]).ravel()
    count = min(_BETWEEN_LAYERS if layer else _FROM_PIXELS, len(carried))
    strongest = np.argpartition(-np.abs(carried), count - 1)[:count]
    j, i = np.divmod(strongest, len(starts))
    lines = np.hstack((starts[i], ends[j]))
    for level, chosen in _by_level(_brightness(carried[strongest])):
        width = 0.5 + 2.5 * level**2 if layer else 1 / canvas.pixels_per_unit
        canvas.lines(lines[chosen], canvas.theme.shade(np.sign(level), 0.3 + 0.5 * abs(level)), width)


def first_heading(frame: DigitsFrame) -> str:
    return _("Layer 1: its weights") if frame.reading.last else _("One template for each class")


def draw_network(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    reading, side = frame.reading, frame.problem.side
    rect, foot = rows(rect, 1, Fixed(ROW), gap=0)
    later = range(1, reading.last)  # the hidden layers after the first
    between = 0.17 + 0.03 * len(later) if later else 0.05
    first, second, third, fourth = columns(rect, 0.13, 0.46, between, 0.23, gap=0)
    image = around(canvas.title(_("Input"), first, "centre").center(), first.width())
    draw_pixels(canvas, image, reading.a[0])
    sheet = tile_sheet(canvas.title(first_heading(frame), second.adjusted(14, 0, 0, 0), "centre"), frame)
    tracks = draw_answer(canvas, fourth, frame)
    if reading.last:
        row, column = np.divmod(np.arange(side**2), side)
        points = [
            (np.column_stack((column, row)) + 0.5) * (image.width() / side) + (image.left(), image.top()),
            sheet.corners() + sheet.side / 2,
            *(_column(canvas, third, frame, layer) for layer in later),
            np.array([(fourth.left() - 2, track.center().y()) for track in tracks]),
        ]
        for layer in range(reading.last + 1):
            _draw_connections(canvas, frame, layer, points[layer], points[layer + 1])
        for layer in later:
            _draw_dots(canvas, points[layer + 1], frame, layer)
        _draw_key(canvas, foot)
    draw_tiles(canvas, sheet, frame, lit=reading.last > 0)


def _column(canvas: Canvas, rect: QRectF, frame: DigitsFrame, layer: int) -> Array:
    """Heads a later hidden layer, and gives the places of its neurons."""
    count, layers = len(frame.reading.z[layer]), frame.reading.last
    x, pitch = rect.left() + rect.width() * layer / layers, min((rect.height() - TITLE) / count, 40)
    name = _("Layer {number}").format(number=layer + 1) if layers == 2 else str(layer + 1)
    canvas.text(
        name, QPointF(x, rect.top() + 11), type_to_fit([name], rect.width() - 20, BODY, True), bold=True
    )
    ys = rect.center().y() + TITLE / 2 + pitch * (np.arange(count) - (count - 1) / 2)
    return np.column_stack((np.full(count, x), ys))


def _draw_key(canvas: Canvas, rect: QRectF) -> None:
    theme, at = canvas.theme, QPointF(rect.left(), rect.center().y())
    words = canvas.text(_("The connections that carry the most:"), at, SMALL, theme.muted, align="left")
    keys = [Key(_("adds"), theme.positive), Key(_("subtracts"), theme.negative)]
    draw_legend(canvas, rect.adjusted(words.width() + 12, 0, 0, 0), keys, lines=1)


def draw_neuron(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """Its inputs times its weights, their sum, and its output."""
    theme, (layer, j) = canvas.theme, frame.neuron
    neuron, hidden = frame.reading.neuron(layer, j), layer < frame.reading.last
    canvas.box(rect, theme.panel, radius=8)
    rect = inset(rect, 10, 7)
    side = min(rect.height() - 19, 0.13 * rect.width())
    *places, words = columns(rect, Fixed(side), Fixed(side), Fixed(side), 1, gap=24)
    images = [QRectF(place.left(), place.top(), side, side) for place in places]
    if layer:
        draw_values(canvas, images[0], neuron.inputs)
    else:
        draw_pixels(canvas, images[0], neuron.inputs)
    draw_values(canvas, images[1], neuron.weights, None if layer else weight_scale(frame))
    draw_values(canvas, images[2], neuron.products)
    names = _("inputs") if layer else _("pixels"), _("weights"), _("products")
    for image, name, sign in zip(images, names, ("×", "=", ""), strict=True):
        canvas.text(name, QPointF(image.center().x(), image.bottom() + 12), SMALL, theme.muted)
        canvas.text(sign, QPointF(image.right() + 12, image.center().y()), HEADING)

    top, *lines = rows(words, Fixed(24), 1, 1, gap=0)
    title = _("Neuron {number} of layer {layer}").format(number=j + 1, layer=layer + 1)
    at, right = QPointF(top.left(), top.center().y()), top.right()
    if hidden:
        toggle = partial(canvas.host.edit, **frame.toggled(layer, j))
        right = canvas.button(
            _silence_label(frame, layer, j), QPointF(right, at.y() + 2), toggle, align="right"
        ).left()
    else:
        title = _("The output for “{label}”").format(label=frame.classes[j])
    canvas.text(
        title,
        at,
        type_to_fit([title], right - at.x() - 4, BODY, True),
        bold=True,
        align="left",
        width=right - at.x() - 4,
    )
    z, output = neuron.z, neuron.output
    assert z.formula and z.result and output.result
    summed = math("z = Σ + b = # = #", z.formula, z.result)
    result = math("a = #" if hidden else "ŷ = #", output.result)
    if hidden and output.formula:
        whole = math("a = # = #", output.formula, output.result)
        fits = typeset(whole, canvas.style()).width * SMALL / FORMULA <= words.width()
        result = whole if fits else result
    for line, formula in zip(lines, (summed, result), strict=True):
        canvas.formula(formula, QPointF(line.left(), line.center().y()), 20, align="left", width=line.width())
