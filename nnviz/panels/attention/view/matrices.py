"""A step as an equation between heat maps, and the table of all the weights."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import math
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import editable_entry
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable
from nnviz.drawing.host import Host
from nnviz.drawing.legend import ROW
from nnviz.drawing.tables.heatmap import Heatmap, Scale
from nnviz.drawing.tables.matrix_equation import MatrixEquation, Sign
from nnviz.drawing.theme import LARGE, SMALL
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.attention.scene.frame import AttentionFrame
from nnviz.panels.attention.scene.settings import PENCIL

_TIMES, _PLUS, _EQUALS = Sign(math("×")), Sign(math("+")), Sign(math("="))
_LONGEST_NAME = 80


def heatmap(
    canvas: Canvas, frame: AttentionFrame, quantity: Quantity, arrange: Callable[[Array], Array] = np.asarray
) -> Heatmap:
    """Without names. What is given can be edited, and what is not yet computed is blank."""
    made = Heatmap(quantity, arrange=arrange, blank=frame.blank(quantity), show_shape=not frame.whole.by_hand)
    if quantity.given:
        made.edit = partial(_editable, canvas.host, frame, quantity)
    else:
        made.places = canvas.decimals
    if quantity.name == "weights":
        made.scale = Scale(1, canvas.theme.positive)
    elif not frame.whole.by_hand and quantity.name in ("vectors", "query", "key", "value"):
        # A real model's weights are all small, and its vectors have a few huge entries.
        made.scale = Scale(3 * float(np.abs(quantity.values).mean()) or 1)
    if not frame.whole.by_hand:
        made.tip = partial(_tip, canvas, quantity)
    return made


def _tip(canvas: Canvas, quantity: Quantity, *index: int) -> str:
    names = [quantity.names(axis)[k] for axis, k in enumerate(index) if quantity.names(axis)]
    value = canvas.written(quantity[index]) if canvas.known(quantity[index]) else ""
    return f"{' → '.join(names)}  {value}".strip()


def _editable(host: Host, frame: AttentionFrame, quantity: Quantity, *index: int) -> Editable:
    def paste(text: str) -> None:
        try:
            rows = parse_matrix(text, quantity.shape[-1])
        except InputError as error:
            host.complain(str(error))
        else:
            host.edit(**{quantity.name: rows if len(index) == 2 else rows[0]})

    return replace(editable_entry(host, frame.settings, quantity.name, *index, step=0.05), paste=paste)


def draw_equation(canvas: Canvas, rect: QRectF, frame: AttentionFrame) -> None:
    """At the overview, all that is given."""
    parts = _parts(canvas, frame)
    first = parts[0]
    assert isinstance(first, Heatmap)
    if len(frame.whole.words) * SMALL < rect.height() - 60:
        first.row_names = frame.whole.words
    equation = MatrixEquation(canvas, parts, LARGE)
    if equation.least_width() > rect.width():
        for part in parts:
            if isinstance(part, Heatmap):
                part.column_names = ()
        equation = MatrixEquation(canvas, parts, LARGE)
    equation.draw_wrapped(rect)


def _parts(canvas: Canvas, frame: AttentionFrame) -> list[Heatmap | Sign]:
    whole, head, topic = frame.whole, frame.head, frame.topic

    def shown(quantity: Quantity) -> Heatmap:
        made = heatmap(canvas, frame, quantity)
        if quantity.names(1) and len(whole.words) <= PENCIL:
            made.column_names = whole.words
        elif quantity is whole.vectors and len(frame.settings.features) == quantity.shape[1]:
            made.column_names = frame.settings.features
        return made

    def of_head(quantity: Quantity, columns: slice) -> Heatmap:
        named = replace(quantity, symbol=quantity.symbol + head.mark)
        return heatmap(canvas, frame, named, lambda entries: entries[:, columns])

    if topic in whole.projections:
        weight, bias, result = whole.projections[topic]
        plus: list[Heatmap | Sign] = []
        if bias is not None:
            plus = [_PLUS, heatmap(canvas, frame, bias, np.atleast_2d)]
        return [shown(whole.x), _TIMES, shown(weight), *plus, _EQUALS, shown(result)]
    if topic == "x" and whole.positions is not None:
        return [shown(whole.vectors), _PLUS, shown(whole.positions), _EQUALS, shown(whole.x)]
    match topic:
        case "products":
            turned = replace(whole.k, symbol=rf"{{K{head.mark}}}^\text{{T}}")
            keys = heatmap(canvas, frame, turned, lambda entries: entries[:, head.columns].T)
            keys.column_names = shown(head.products).column_names
            return [of_head(whole.q, head.columns), _TIMES, keys, _EQUALS, shown(head.products)]
        case "scores":
            return [shown(head.products), Sign(math(r"× \frac{1}{#} =", head.root)), shown(head.scores)]
        case "masked":
            return [shown(head.scores), Sign(math("→"), _("mask")), shown(head.masked)]
        case "weights":
            return [shown(head.masked), Sign(math("→"), _("softmax")), shown(head.weights)]
        case "output" | "everyone":
            values, output = (of_head(part, head.value_columns) for part in (whole.v, whole.output))
            return [shown(head.weights), _TIMES, values, _EQUALS, output]
    return [shown(whole.vectors), *(shown(projection.weight) for projection in whole.projections.values())]


def draw_weights(canvas: Canvas, rect: QRectF, frame: AttentionFrame) -> None:
    """A row for each word that reads. Of rows too thin for names, only the followed one is named."""
    words, head, theme = frame.whole.words, frame.head, canvas.theme
    title = _("Weights of head {number}") if frame.settings.heads > 1 else _("Attention weights")
    rect = canvas.title(title.format(number=head.index + 1), rect)
    names = min(max(text_width(word, SMALL, True) for word in words) + 8, _LONGEST_NAME, rect.width() / 4)
    height = rect.height() - ROW - 8
    headed = min(rect.width(), height) - names >= SMALL * len(words)  # the rows' names come first
    side = max(min(rect.width() - names, height - names * headed, 80 * len(words)), 10)
    pitch = side / len(words)
    upright = names > pitch
    above = 0 if not headed else names if upright else ROW
    table = heatmap(canvas, frame, head.weights)
    table.bar, table.show_shape = "", False
    cells = table.fill(canvas, QRectF(rect.left() + names, rect.top() + above + 4, side, side))
    for j, word in enumerate(words):
        centre, followed = cells.cell(j, j).center(), j == frame.reader
        if pitch >= SMALL or followed:
            at, color = QPointF(cells.rect.left() - 6, centre.y()), theme.accent if followed else None
            canvas.text(word, at, SMALL, color, bold=followed, align="right", width=names - 6)
        if headed and upright:
            length = min(text_width(word, SMALL), names - 6)
            at = QPointF(centre.x(), cells.rect.top() - 5 - length / 2)
            canvas.upward_text(word, at, SMALL, theme.muted, names - 6)
        elif headed:
            canvas.text(word, QPointF(centre.x(), cells.rect.top() - 12), SMALL, theme.muted)
