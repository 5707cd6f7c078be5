"""The network reading the pad: each layer lit by its activations."""

from collections.abc import Hashable, Sequence
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.fitting import brief, type_to_fit
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.plots.bars import Bar, draw_bars
from nnviz.drawing.tables.heatmap import Scale
from nnviz.drawing.theme import BODY, FORMULA, LINE, SMALL, Theme
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.digits.scene.frame import DigitsFrame
from nnviz.panels.digits.scene.problem import Exam
from nnviz.panels.digits.view.images import Sheet, draw_pixels

_FROM_PIXELS, _BETWEEN_LAYERS = 14, 26  # the connections that are drawn
_LEVELS = 4  # of their widths
_UNLIT = 0.3  # how much of its colour a neuron keeps when its activation is zero
_HEARD = 0.05  # of a layer's largest activation: below this, a neuron counts as idle
_LEAST_REACH = 0.1  # of the weights' colours, so that small start weights look blank


def draw_answer(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> list[QRectF]:
    """The probabilities, under the most probable class. Returns their bars' tracks."""
    reading, theme = frame.reading, canvas.theme
    answer = None if frame.blank else reading.answer
    title = _("Prediction: {answer}").format(answer="?" if answer is None else frame.classes[answer])
    size = type_to_fit([title], rect.width(), FORMULA, bold=True)
    canvas.text(title, QPointF(rect.center().x(), rect.top() + 11), size, bold=True, width=rect.width())
    pale = theme.tint(theme.positive, 0.55)
    bars = [
        Bar(brief(number, 2), name, theme.positive if k == answer else pale, strong=k == answer)
        for k, (number, name) in enumerate(zip(reading.probabilities, frame.classes, strict=True))
    ]
    room = rect.adjusted(0, TITLE + 2, 0, 0)
    room = around(room.center(), room.width(), min(room.height(), 60 * len(bars)))
    return draw_bars(canvas, room, bars, (0, 1), size=SMALL if _wordy(frame) else None)


def _wordy(frame: DigitsFrame) -> bool:
    return max(map(len, frame.classes)) > 2


def answer_share(frame: DigitsFrame) -> float:
    """Of the width of its row. Names need more room than digits."""
    return 0.42 if _wordy(frame) else 0.24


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
    menu = [(silence_label(frame, layer, j), toggle)]
    return Handle(rect, Id("a", (layer, j)), name, lambda at: toggle() if opened else choose(), menu=menu)


def silence_label(frame: DigitsFrame, layer: int, j: int) -> str:
    return _("Restore") if (layer, j) in frame.settings.silenced else _("Silence")


def draw_marks(canvas: Canvas, places: Sequence[QRectF], frame: DigitsFrame, layer: int) -> None:
    """Shows which of a layer's neurons are silenced, taken apart or pointed at."""
    ink, hovered = canvas.theme.ink, canvas.attention.hovered
    for place in (places[j] for within, j in frame.settings.silenced if within == layer):
        canvas.line(place.topLeft(), place.bottomRight(), ink, LINE)
        canvas.line(place.topRight(), place.bottomLeft(), ink, LINE)
    framed: list[tuple[int, ...]] = [frame.neuron] if frame.settings.view == "network" else []
    for within, j in framed + ([hovered.place] if hovered and hovered.name == "a" else []):
        if within == layer and j < len(places):
            canvas.box(inset(places[j], -3), None, ink, LINE, radius=3)


def weight_scale(exam: Exam) -> Scale:
    """One for all of the first layer. A few extreme weights must not pale the rest."""
    return Scale(max(4 * exam.spread, _LEAST_REACH))


def tile_sheet(rect: QRectF, frame: DigitsFrame) -> Sheet:
    return Sheet(rect, len(frame.reading.z[0]), 0 if frame.reading.last else ROW)


@lru_cache(maxsize=1)
def _tile_pixels(theme: Theme, exam: Exam) -> Array:
    return theme.diverging(exam.network.weights[0] / weight_scale(exam).reach)


def _offers(frame: DigitsFrame) -> Hashable:
    """All that the neurons' handles depend on."""
    settings = frame.settings
    return frame.run.architecture, frame.classes, settings.silenced, settings.neuron, settings.view


def draw_tiles(canvas: Canvas, sheet: Sheet, frame: DigitsFrame, opacity: float = 1) -> None:
    """Each first-layer neuron as the picture of its weights. A stroke changes none of this."""

    def draw(layer: Canvas) -> None:
        with layer.faded(opacity):
            sheet.draw(layer, _tile_pixels(layer.theme, frame.exam), smooth=True)
        for j, place in enumerate(() if frame.reading.last else sheet.places):
            at = QPointF(place.center().x(), place.bottom() + 13)
            layer.text(frame.classes[j], at, BODY, width=sheet.pitch)

    def offer(layer: Canvas) -> None:
        for j, place in enumerate(sheet.places):
            layer.add(_neuron_handle(layer, place, frame, 0, j))

    canvas.cached("tiles", (frame.exam.state, _offers(frame)), inset(sheet.rect, -2), draw)
    canvas.cached(
        "tiles' handles", (sheet.rect.getRect(), _offers(frame)), QRectF(), offer
    )  # nor does training


def _light_tiles(canvas: Canvas, sheet: Sheet, frame: DigitsFrame) -> None:
    """The more active a neuron, the stronger its picture and its frame."""
    shares, side = _brightness(frame.reading.a[1].values), frame.problem.side
    shares[np.abs(shares) <= _HEARD] = 0
    pixels = _tile_pixels(canvas.theme, frame.exam)
    for j in np.flatnonzero(shares).tolist():
        with canvas.faded(min(1.6 * abs(shares[j]), 1)):
            canvas.image(sheet.places[j], pixels[j].reshape(side, side))
    for level, chosen in _by_level(shares):
        sheet.outline(canvas, chosen, canvas.theme.shade(level, 1), 1 + 1.5 * abs(level))


def _by_level(shares: Array) -> list[tuple[float, Array]]:
    """Shares from −1 to 1 in a few levels, the weakest first, each with a mask of its members."""
    levels = np.sign(shares) * np.ceil(_LEVELS * np.abs(shares)) / _LEVELS
    return [(level, levels == level) for level in sorted(set(levels.tolist()) - {0}, key=abs)]


def _draw_dots(canvas: Canvas, centres: Array, frame: DigitsFrame, layer: int) -> None:
    """A later hidden layer, as a column of discs."""
    theme, shares = canvas.theme, _brightness(frame.reading.a[layer + 1].values)
    radius = min(0.44 * float(np.diff(centres[:, 1]).min(initial=30)), 13)
    places = [around(QPointF(x, y), 2 * radius) for x, y in centres.tolist()]

    def draw_idle(idle: Canvas) -> None:
        for j, place in enumerate(places):
            idle.circle(place.center(), radius, theme.background, theme.muted, idle.pixel)
            idle.add(_neuron_handle(idle, around(place.center(), 24, 2.25 * radius), frame, layer, j))

    canvas.cached(f"dots {layer}", _offers(frame), inset(places[0].united(places[-1]), -2), draw_idle)
    for j in np.flatnonzero(shares).tolist():
        canvas.circle(places[j].center(), radius - 0.5, theme.shade(shares[j], 1))
    draw_marks(canvas, places, frame, layer)


def _draw_connections(canvas: Canvas, frame: DigitsFrame, layer: int, starts: Array, ends: Array) -> None:
    """Those that carry the most into a neuron that is active. The width is the amount."""
    reading = frame.reading
    heard = np.flatnonzero(np.abs(_brightness(reading.a[layer + 1].values)) > _HEARD)
    speaking = np.flatnonzero(reading.a[layer].values)
    carried = reading.carried(layer, heard, speaking).ravel()
    if not (count := min(_BETWEEN_LAYERS if layer else _FROM_PIXELS, len(carried))):
        return
    strongest = np.argpartition(-np.abs(carried), count - 1)[:count]
    j, i = np.divmod(strongest, len(speaking))
    lines = np.hstack((starts[speaking[i]], ends[heard[j]]))
    for level, chosen in _by_level(_brightness(carried[strongest])):
        width = 0.5 + 2.5 * level**2 if layer else canvas.pixel
        canvas.lines(lines[chosen], canvas.theme.shade(np.sign(level), 0.3 + 0.5 * abs(level)), width)


def first_heading(frame: DigitsFrame) -> str:
    return _("Layer 1 weights") if frame.reading.last else _("One template for each class")


def draw_network(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    reading, side = frame.reading, frame.problem.side
    rect, foot = rows(rect, 1, Fixed(ROW), gap=0)
    later = range(1, reading.last)  # the hidden layers after the first
    between = 0.17 + 0.03 * len(later) if later else 0.05
    first, second, third, fourth = columns(rect, 0.13, 0.46, between, answer_share(frame), gap=0)
    image = around(canvas.title(_("Input"), first, "centre").center(), first.width())
    draw_pixels(canvas, image, reading.a[0])
    sheet = tile_sheet(canvas.title(first_heading(frame), second.adjusted(14, 0, 0, 0), "centre"), frame)
    tracks = draw_answer(canvas, fourth, frame)
    draw_tiles(canvas, sheet, frame, _UNLIT if reading.last else 1)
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
        _light_tiles(canvas, sheet, frame)
        _draw_key(canvas, foot)
    draw_marks(canvas, sheet.places, frame, 0)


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
    words = canvas.text(_("Largest contributions:"), at, SMALL, theme.muted, align="left")
    keys = [Key(_("adds"), theme.positive), Key(_("subtracts"), theme.negative)]
    draw_legend(canvas, rect.adjusted(words.width() + 12, 0, 0, 0), keys, lines=1)
