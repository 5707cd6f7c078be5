"""Vectors in a plane: a word pulled towards those that it reads, and a query among the keys."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.core.quantity import Quantity
from nnviz.core.settings import replaced
from nnviz.drawing.callouts import free_place
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import LEADING, text_width, wrapped
from nnviz.drawing.layout import around, clamped
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, HAIRLINE, SMALL, THICK, THIN
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.attention.scene.frame import AttentionFrame

_USUAL = (-2, 5)  # the range grows only for what lies outside it, so that it holds still under a drag
_DIAMOND = 3
_ROOMY = 260  # the side of a plane that has room for larger labels
_LONGEST_LABEL = 190
_GAP = 15  # between a point and its label


def _shown(canvas: Canvas, quantity: Quantity, columns: slice = slice(None)) -> list[int]:
    """The words whose rows may be drawn."""
    across = range(quantity.shape[1])[columns]
    return [i for i in range(len(quantity)) if canvas.shows(*(quantity[i, c] for c in across))]


def _plot(
    canvas: Canvas,
    rect: QRectF,
    ends: tuple[float, float],
    names: tuple[str, ...],
    title: str,
    keys: list[Key],
) -> Plot:
    if len(names) != 2:
        names = tuple(_("dimension {number}").format(number=number) for number in (1, 2))
    plot = Plot(canvas, rect, Axis(*ends, names[0]), Axis(*ends, names[1]), title, legend=keys, aspect=1)
    plot.rule(canvas.theme.tint(canvas.theme.muted, 0.3), x=0, y=0, dashed=False)
    return plot


def _label(
    plot: Plot, text: str, point: Array, away: Array, avoid: Array, color: str, bold: bool = False
) -> None:
    """On the side of its point that is `away` from the rest. A line leads to one that lands far off."""
    canvas, size = plot.canvas, BODY if plot.area.width() > _ROOMY else SMALL
    most, spot = min(_LONGEST_LABEL, plot.area.width() - 8), plot.point(*point)
    lines = wrapped(text, min(most, plot.area.width() / 2), size, bold) if " " in text else ()
    lines = lines if len(lines) == 2 and " ".join(lines) == text else (text,)
    width, down = min(max(text_width(line, size, bold) for line in lines), most), LEADING * size
    extent = width, size + down * (len(lines) - 1)
    at = free_place(canvas, spot, extent, plot.area, (away[0], -away[1]), avoid, _GAP)
    edge = clamped(spot, around(at, *extent))
    if math.hypot(*(edge - spot).toTuple()) > 2 * _GAP:
        canvas.line(spot + (edge - spot) / 4, edge, color, HAIRLINE)
    for k, line in enumerate(lines):
        place = at + QPointF(0, down * (k - (len(lines) - 1) / 2))
        canvas.text(line, place, size, color, bold=bold, width=width + 1)


def _along(plot: Plot, starts: Array, ends: Array) -> Array:
    """Places on these lines, for labels to keep off."""
    points = starts + np.linspace(0, 1, 9)[:, None, None] * (ends - starts)
    return plot.pixels(points[..., 0], points[..., 1])


def draw_words(canvas: Canvas, rect: QRectF, frame: AttentionFrame) -> None:
    whole, i, theme, settings = frame.whole, frame.reader, canvas.theme, frame.settings
    vectors, values, outputs = whole.vectors.values, whole.v.values, whole.output.values
    with_value, mixed = _shown(canvas, whole.v), _shown(canvas, whole.output)
    if frame.by_token and frame.topic != "everyone":
        mixed = [word for word in mixed if word == i]
    still = np.isclose(vectors, values)
    moved = [j for j in with_value if not still[j].all()]
    every = np.vstack((vectors, values[with_value], outputs[mixed]))
    ends = min(_USUAL[0], math.floor(every.min())), max(_USUAL[1], math.ceil(every.max()))
    in_context = _("“{word}” in context").format(word=whole.words[i])
    keys = [Key(_("word"), theme.ink, "marker"), Key(_("output"), theme.good, "marker", _DIAMOND)]
    if not still.all():
        keys.insert(1, Key(_("value"), theme.ink, "hollow"))
    plot = _plot(canvas, rect, ends, settings.features, _("Word vectors"), keys)

    for j in moved:
        canvas.line(plot.point(*vectors[j]), plot.point(*values[j]), theme.muted, HAIRLINE, dashed=True)
    if i in mixed and settings.heads == 1:
        for j in with_value:
            if canvas.shows(weight := frame.head.weights[i, j]) and weight.value > 0.005:
                color = theme.highlight if canvas.hovered(weight.id) else theme.tint(theme.positive, 0.4)
                canvas.line(
                    plot.point(*outputs[i]), plot.point(*values[j]), color, max(12 * weight.value, 0.8)
                )
    plot.markers(values[moved, 0], values[moved, 1], DISC, theme.ink, 5, hollow=True)
    for j in mixed:
        start, tip = plot.point(*vectors[j]), plot.point(*outputs[j])
        length = math.hypot(*(tip - start).toTuple())
        if length > 16:
            color = theme.good if j == i else theme.tint(theme.good, 0.6)
            canvas.arrow(start, tip - (tip - start) * (7 / length), color, THICK if j == i else THIN)
        canvas.marker(tip, _DIAMOND, theme.good, 8 if j == i else 5)

    def move(j: int, x: float, y: float) -> None:
        canvas.host.edit(vectors=replaced(settings.vectors, j, (round(x, 1) + 0.0, round(y, 1) + 0.0)))

    avoid = plot.pixels(*every.T)
    if i in mixed:
        strong = [j for j in with_value if frame.head.weights.values[i, j] > 0.1]
        avoid = np.vstack((avoid, _along(plot, np.vstack((vectors[i], values[strong])), outputs[i])))
        if plot.area.width() > _ROOMY:  # else the legend has to do
            _label(plot, in_context, outputs[i], np.array([1, 0]), avoid, theme.good, True)
    centre = outputs[i] if i in mixed else vectors.mean(axis=0)
    for j, word in enumerate(whole.words):
        color = theme.accent if j == i else theme.ink
        name = _("Drag “{word}”").format(word=word)
        plot.grip(vectors[j, 0], vectors[j, 1], color, partial(move, j), name, Id("point", (j,)))
        _label(plot, word, vectors[j], vectors[j] - centre, avoid, color, j == i)


def draw_keys(canvas: Canvas, rect: QRectF, frame: AttentionFrame) -> None:
    """A key's score is the query's length times how far the key reaches along it."""
    whole, head, i, theme = frame.whole, frame.head, frame.reader, canvas.theme
    keys, query = whole.k.values[:, head.columns], whole.q.values[i, head.columns]
    known, asks = _shown(canvas, whole.k, head.columns), i in _shown(canvas, whole.q, head.columns)
    points = np.vstack((keys[known], query if asks else (0, 0)))
    reach = max(3, math.ceil(1.15 * np.abs(points).max()))
    legend = [Key(_("query"), theme.accent, "arrow"), Key(_("key"), theme.muted, "arrow")]
    plot = _plot(canvas, rect, (-reach, reach), (), _("Query and keys"), legend)
    scoring = [j for j in known if canvas.lit(head.products[i, j].id) and canvas.shows(head.products[i, j])]
    if asks and query.any():
        far = query * 2 * reach / np.abs(query).max()
        plot.curve([-far[0], far[0]], [-far[1], far[1]], theme.tint(theme.accent, 0.35), HAIRLINE)
        for j in scoring:
            foot = query * head.products.values[i, j] / (query @ query)
            canvas.line(plot.point(*keys[j]), plot.point(*foot), theme.muted, THIN, dashed=True)
    for j in known:
        if canvas.lit(whole.k[j, head.columns.start].id):
            canvas.line(plot.point(0, 0), plot.point(*keys[j]), theme.highlight, 10)
    if asks:
        plot.arrow((0, 0), query.tolist(), theme.accent, THICK)
    for j in known:
        plot.arrow((0, 0), keys[j], theme.muted, 2)
    avoid = _along(plot, np.zeros_like(points), points)
    if asks:
        _label(plot, whole.words[i], query, query, avoid, theme.accent, True)
    for j in known:
        _label(plot, whole.words[j], keys[j], keys[j], avoid, theme.ink)
