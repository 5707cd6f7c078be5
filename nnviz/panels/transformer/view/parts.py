"""The part of the model that is open."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id, math
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, grid, inset, rows
from nnviz.drawing.plots.bars import Bar
from nnviz.drawing.tables.heatmap import Heatmap, Scale
from nnviz.drawing.tables.matrix_equation import MatrixEquation, Sign
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.tabs import draw_tabs
from nnviz.drawing.theme import BODY, HEADING, LINE, SMALL, colormap
from nnviz.i18n import N_, _, integer
from nnviz.panels.transformer.scene.calculation import visible
from nnviz.panels.transformer.scene.frame import NextWordFrame
from nnviz.panels.transformer.scene.training import TrainingFrame
from nnviz.panels.transformer.view.flow import BLOCK_PARTS
from nnviz.panels.transformer.view.layers import draw_inside
from nnviz.panels.transformer.view.training import draw_training

_TABS = N_("Normalisation"), N_("Attention"), N_("Residual"), N_("Normalisation"), "MLP", N_("Residual")
_TITLES = {"embeddings": N_("Embeddings and positions"), "scores": N_("From scores to probabilities")}
_CAPTIONS = {
    "embeddings": N_("Each token’s embedding E is added to its position’s vector P."),
    "norm": N_("Each row is centred by its mean μ, and divided by its standard deviation σ."),
    "residual": N_("The update U is added to the stream X."),
    "mlp": N_("Each token alone goes through {neurons} neurons H, to an update U."),
}
_ROW, _CELL, _SIGN, _NAMES = 21, 56, 46, 60  # the room for a row, a number, a sign and the tokens' names


def draw_part(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    canvas.line(rect.topLeft(), rect.topRight(), canvas.theme.border, 1)
    rect = rect.adjusted(0, 6, 0, 0)
    if isinstance(frame, TrainingFrame) and frame.part == "training":
        draw_training(canvas, rect, frame)
        return
    top, body = rows(rect, Fixed(30), 1, gap=4)
    _draw_header(canvas, top, frame)
    if frame.part == "scores":
        _draw_scores(canvas, body, frame)
    else:
        draw = _draw_heads if frame.part == "heads" else _draw_matrices
        draw_inside(canvas, "part", body, frame, lambda layer: draw(layer, body, frame))


def _draw_header(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    host, y, inside = canvas.host, rect.center().y(), frame.part in BLOCK_PARTS
    title = _("Block {block}").format(block=frame.block + 1) if inside else _(_TITLES[frame.part])
    x = canvas.text(title, QPointF(rect.left(), y), bold=True, align="left").right() + 12
    if inside:
        room = rect.adjusted(x - rect.left(), 2, -28, 0)
        draw_tabs(canvas, room, "part", dict(zip(BLOCK_PARTS, _TABS, strict=True)), frame.part, printed=True)
    if isinstance(frame, TrainingFrame):
        back = partial(host.edit, part="training")
        canvas.button("×", QPointF(rect.right(), y), back, name=_("Back to the training"), align="right")


def _draw_matrices(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    """The rows up to the chosen token, and the first columns, as far as their numbers fit."""
    calculation, kind = frame.calculation, frame.part.partition("_")[0]
    stage = 2 * frame.block + (frame.part in BLOCK_PARTS[3:])
    plus, equals, arrow = Sign(math("+")), Sign(math("=")), Sign(math("→"))
    terms: Sequence[Quantity | Sign]
    if kind == "embeddings":
        terms = calculation.embeddings, plus, calculation.positions, equals, calculation.stream(0)
    elif kind == "norm":
        moments = calculation.means(stage), calculation.deviations(stage)
        terms = calculation.stream(stage), arrow, *moments, arrow, calculation.normalised(stage)
    elif kind == "residual":
        terms = (
            calculation.stream(stage),
            plus,
            calculation.update(stage),
            equals,
            calculation.stream(stage + 1),
        )
    else:
        hidden = (
            calculation.z(frame.block),
            Sign(math("→"), calculation.activation),
            calculation.neurons(frame.block),
        )
        terms = calculation.normalised(stage), arrow, *hidden, arrow, calculation.update(stage)

    rect, caption = rows(rect, 1, Fixed(18), gap=2)
    shown = _rows_shown(frame, rect.height() - 42)
    matrices = sum(isinstance(term, Quantity) and term.values.ndim == 2 for term in terms)
    spare = rect.width() - _NAMES - _SIGN * (len(terms) - matrices)
    across = min(max(1, int(spare / matrices / _CELL)), frame.reading.stream.shape[2])

    def heatmap(term: Quantity) -> Heatmap:
        index = (shown, slice(across))[: term.values.ndim]
        names = frame.tokens[shown] if term is terms[0] else ()
        return Heatmap(term, names, arrange=lambda values: values[index], places=2, show_shape=False)

    MatrixEquation(canvas, [t if isinstance(t, Sign) else heatmap(t) for t in terms], HEADING).draw(rect)
    text = _(_CAPTIONS[kind]).format(neurons=integer(frame.config.hidden))
    extent = _("Columns: the first {shown} of {width}.").format(
        shown=across, width=integer(frame.config.width)
    )
    canvas.text(f"{text} {extent}", caption.center(), SMALL, canvas.theme.muted, width=caption.width())


def _rows_shown(frame: NextWordFrame, height: float) -> slice:
    count = max(1, int(height // _ROW))
    start = max(0, frame.focus + 1 - count)
    return slice(start, start + count)


def _draw_heads(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    every, one = columns(rect, 1, 2.3, gap=20)
    every, actions = rows(every, 1, Fixed(66), gap=4)
    _draw_every_head(canvas, every, frame)
    host, silenced = canvas.host, (frame.block, frame.head) in frame.silenced
    upper, lower = (row.center() for row in rows(actions, 1, 1, gap=2))
    label = _("Restore head {head}") if silenced else _("Silence head {head}")
    canvas.button(label.format(head=frame.head + 1), upper, partial(host.edit, **frame.toggling(frame.head)))
    send = (lambda: host.send("attention", frame.sending())) if len(frame.tokens) > 1 else None
    canvas.button(_("Open it step by step"), lower, send)

    one, caption = rows(one, 1, Fixed(18), gap=2)
    shown = _rows_shown(frame, one.height() - 24)
    stop = min(shown.stop, len(frame.tokens))
    widest = max(text_width(token, SMALL) for token in frame.tokens) + 6
    first = max(0, stop - max(1, int((one.width() - min(widest, 110)) // min(max(widest, 38), 58))))
    shown, read = slice(max(shown.start, first), stop), slice(first, stop)
    weights = frame.calculation.weights(frame.block, frame.head)
    heatmap = Heatmap(
        replace(weights, symbol="", entry="A_{#,#}"),
        frame.tokens[shown],
        frame.tokens[read],
        arrange=lambda values: values[shown, read],
        scale=Scale(1, canvas.theme.muted if silenced else canvas.theme.positive),
        blank=~np.tri(len(frame.tokens), dtype=bool),
        places=2,
        show_shape=False,
        largest=BODY,
    )
    heatmap.draw(canvas, one)
    text = _("Head {head}: each row attends to the columns.")
    if silenced:
        text = _("Head {head} is silenced: it adds nothing.")
    elif first:
        text = _("Head {head}: each row attends to these columns, and earlier ones.")
    text = text.format(head=frame.head + 1)
    canvas.text(text, caption.center(), SMALL, canvas.theme.muted, width=one.width())


def _draw_every_head(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    theme, heads = canvas.theme, frame.config.heads

    def side_with(across: int) -> float:
        return min(rect.width() / across - 24, rect.height() / -(-heads // across) - 6)

    across = max(range(1, heads + 1), key=side_with)
    side, weights = side_with(across), frame.calculation.attention(frame.block).weights
    for head, cell in zip(range(heads), grid(rect, across, -(-heads // across), gap=0), strict=False):
        id, silenced = Id("head", (frame.block, head)), (frame.block, head) in frame.silenced
        square, chosen = around(cell.center() + QPointF(10, 0), max(side, 4)), head == frame.head
        colors = theme.background, theme.muted if silenced else theme.positive
        canvas.image(square, colormap(weights[head], colors), smooth=False)
        marked = chosen or canvas.hovered(id)
        canvas.box(inset(square, -1), None, theme.accent if marked else theme.border, LINE if marked else 1)
        if silenced:
            canvas.line(square.bottomLeft(), square.topRight(), theme.ink, LINE)
        if cell.height() >= SMALL:
            canvas.text(
                str(head + 1),
                QPointF(square.left() - 4, cell.center().y()),
                SMALL,
                bold=chosen,
                align="right",
            )
        canvas.add(
            Handle(cell, id, _("Head {head}").format(head=head + 1), click_to_edit(canvas.host, head=head))
        )


def _draw_scores(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    calculation = frame.calculation
    table, side = columns(rect, 3, 2, gap=28)
    titles = _("score z"), _("exponential u"), _("probability p")
    entries = zip(
        frame.reading.candidates,
        calculation.scores,
        calculation.powers,
        calculation.probabilities,
        strict=True,
    )
    lines = [Row([Cell(visible(token)), Cell(z), Cell(u), Cell(p)], bar=Bar(p)) for token, z, u, p in entries]
    fitting = max(1, int((table.height() - HEADER) // _ROW))
    Table(canvas, table, [Column(_("token"), "left"), *map(Column, titles)], lines[:fitting], BODY).draw()
    rules = r"z = N · E", r"u = e^{(z − max z) / T}", r"p = \frac{u}{Σ u}"
    *places, last = rows(side, 1, 1, 1.8, 0.8, gap=0)
    for rule, place in zip(rules, places, strict=True):
        canvas.formula(math(rule), place.center(), 22, symbolic=True, width=place.width())
    prefix = _("Σ u over {count} tokens = ").format(count=integer(frame.config.vocabulary))
    canvas.number(calculation.total, last.center(), SMALL, prefix=prefix)
