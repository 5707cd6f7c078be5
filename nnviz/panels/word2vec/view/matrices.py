"""A step as an equation of heat maps, and the gradients as a table beside the network."""

from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import rows
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.tables.matrix_equation import MatrixEquation, Sign
from nnviz.drawing.theme import LARGE, SMALL
from nnviz.i18n import _, integer
from nnviz.panels.word2vec.scene.frame import Word2vecFrame
from nnviz.panels.word2vec.scene.matrices import Block, Strip, one_hots, some_rows, turned
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT
from nnviz.panels.word2vec.view.tables import LEAST_PITCH, draw_signs, editable, row_name

_BEFORE = {  # the step whose result each one uses
    "scores": "lookup",
    "predictions": "scores",
    "loss": "predictions",
    "errors": "predictions",
    "output gradients": "errors",
    "hidden gradient": "errors",
    "input gradients": "hidden gradient",
    "output update": "output gradients",
    "input update": "input gradients",
    "result": "input update",
}


def strips(frame: Word2vecFrame) -> list[Strip]:
    """The present step's, if it has one, under that of the step that it builds on."""
    matrices, now = frame.matrices, frame.topic
    if now == "one-hot" or (now == "example" and not frame.tokenized.has_targets):
        return [[one_hots(frame.values, matrices.shown[INPUT])]]
    if now in ("overview", "example"):
        now = "scores" if frame.tokenized.has_targets else "lookup"
    return [strip for step in (_BEFORE.get(now, "overview"), now) if (strip := matrices.of(step))]


def draw_matrices(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    v, shown = frame.values, strips(frame)
    if any(len(part) < len(whole) for part, whole in zip(frame.matrices.shown, v.names, strict=True)):
        note = _("Some vectors are left out. The vocabulary has {count} words.").format(
            count=integer(len(v.names[INPUT]))
        )
        canvas.text(note, rect.bottomLeft() - QPointF(0, 8), SMALL, canvas.theme.muted, align="left")
        rect = rect.adjusted(0, 0, 0, -20)
    equations = [_fitted(canvas, rect, frame, strip) for strip in shown]
    needs = [90 + 19 * equation.rows for equation in equations]
    if sum(needs) > rect.height():
        equations, needs = equations[-1:], needs[-1:]
    places = rows(rect, *(need / max(needs) for need in needs), gap=0)
    for equation, place in zip(equations, places, strict=True):
        equation.draw(place)
    if len(shown[-1]) > 1:  # else it is all ones and zeros
        draw_signs(canvas, rect.translated(0, rect.height() - 20))


def _fitted(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, strip: Strip) -> MatrixEquation:
    """Fewer decimals serve better than colours alone, and so does the transpose."""
    forms = [strip]
    if len(strip) > 1 and any(isinstance(p, Block) and p.columns for p in strip):
        forms.append(turned(strip))
    tried = []
    for form, places in product(forms, (frame.decimals, *range(frame.decimals - 1, 1, -1))):
        parts = [_heatmap(canvas, p, frame, places) if isinstance(p, Block) else Sign(math(p)) for p in form]
        tried.append(equation := MatrixEquation(canvas, parts))
        if equation.least_width() <= rect.width():
            return equation
    return min(tried, key=MatrixEquation.least_width)


def _heatmap(canvas: Canvas, block: Block, frame: Word2vecFrame, places: int) -> Heatmap:
    return Heatmap(
        *block,
        edit=lambda j, i: editable(canvas.host, frame, block.entries[j, i].id),
        blank=np.array([[not canvas.known(number) for number in row] for row in block.entries.rows]),
        places=places,
    )


def draw_gradients(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    """Those of the table that the step is about. A row that took no part has zeros."""
    v = frame.values
    table = INPUT if frame.topic in ("input gradients", "input update") else OUTPUT
    shown = v.rows(table, max(1, int((rect.height() - 66) / LEAST_PITCH)))
    entries, names = some_rows(v.gradients[table], shown), [row_name(frame, table, row) for row in shown]
    heatmap = Heatmap(entries, names, places=frame.decimals, show_shape=False, largest=LARGE)
    heatmap.draw(canvas, rect.adjusted(8, 0, -6, -22))
    if others := len(v.old[table]) - len(shown):
        note = _("{count} not shown").format(count=integer(others))
        canvas.text(note, QPointF(rect.center().x(), rect.bottom() - 8), SMALL, canvas.theme.muted)
