"""The worst mistakes, and the columns that the network relies on."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_within
from nnviz.drawing.fonts import LEADING, elided, text_width, wrapped
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.theme import BODY, HEADING, SMALL
from nnviz.i18n import _
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.inspection import Answers
from nnviz.panels.boundary.view.plane import roughly, try_row, waiting

_ROW, _BAR, _THICKEST_BAR, _WIDEST_CELL = 27, 22, 52, 130
_PADDING = 0.8 * SMALL + 4  # of a table's column


def _framed(canvas: Canvas, rect: QRectF, title: str, note: str) -> QRectF:
    """Returns the room between a title and a note."""
    height = len(wrapped(note, rect.width(), SMALL)) * LEADING * SMALL
    body, foot = rows(canvas.title(title, rect), 1, Fixed(height), gap=8)
    canvas.paragraph(note, foot, SMALL, canvas.theme.muted)
    return body


def draw_mistakes(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    if not (answers := frame.inspection.judged.result):
        waiting(canvas, rect)
        return
    tested = frame.scores.judged == "test"
    title = (
        _("The worst mistakes on the test rows") if tested else _("The worst mistakes on the training rows")
    )
    if frame.samples.classes:
        note = _(
            "Mistakes: {wrong} in {rows} rows. Those whose true class got the least probability come first."
        )
        note = note.format(wrong=i18n.integer(int(answers.wrong.sum())), rows=i18n.integer(len(answers.rows)))
    else:
        note = _("The largest errors come first.")
    if not (worst := answers.worst()):
        canvas.paragraph(_("There is no mistake on these rows."), canvas.title(title, rect), BODY)
        return
    body = _framed(canvas, rect, title, f"{note} {_('Click a row to try other values in it.')}")
    worst = worst[: max(int((body.height() - HEADER) // _ROW), 1)]
    listed = _verdict_columns(frame, answers, worst)
    room = body.width() - sum(_width(*column) for column in listed)
    values, names = frame.samples.take(answers.rows[worst]), frame.problem.column_names()
    for k in dict.fromkeys([*frame.axes[: len(names)], *range(len(names))]):  # the slice's columns first
        column = _cut(names[k], [frame.problem.cell(k, value) for value in values[:, k].tolist()])
        if (room := room - _width(*column)) < 0:
            break
        listed.append(column)
    lines = []
    for line, index in enumerate(answers.rows[worst].tolist()):
        cells = [
            Cell(texts[line], canvas.theme.muted if k > 3 or not k else None)
            for k, (_title, texts) in enumerate(listed)
        ]
        id, click = Id("point", (int(frame.problem.rows[index]),)), partial(_try_row, canvas.host, index)
        lines.append(Row(cells, id, _("Try other values in this row"), click))
    body.setHeight(min(body.height(), HEADER + 1.4 * _ROW * len(lines)))
    Table(canvas, body, [Column(title) for title, _texts in listed], lines, BODY).draw()


def _verdict_columns(frame: BoundaryFrame, answers: Answers, worst: list[int]) -> list[tuple[str, list[str]]]:
    """Each one's title, and its cells."""
    indices, names = answers.rows[worst], frame.problem.class_names()
    actual, predicted = frame.samples.y[indices].tolist(), answers.predicted[worst].tolist()
    lines = ["—" if line is None else str(line) for line in map(frame.line_of, indices.tolist())]
    if names:
        truth, said = ([names[k] for k in numbers] for numbers in (actual, predicted))
        last = _("probability"), [i18n.percent(share) for share in answers.sureness[worst].tolist()]
    else:
        truth, said = [roughly(value, 6) for value in actual], [roughly(value, 4) for value in predicted]
        last = _("error"), [roughly(new - old, 4) for new, old in zip(predicted, actual, strict=True)]
    return [(_("row"), lines), _cut(_("true"), truth), _cut(_("prediction"), said), last]


def _cut(title: str, texts: list[str]) -> tuple[str, list[str]]:
    return elided(title, _WIDEST_CELL, SMALL), [elided(text, _WIDEST_CELL, SMALL) for text in texts]


def _width(title: str, texts: list[str]) -> float:
    return max(text_width(text, SMALL) for text in (title, *texts)) + _PADDING


def _try_row(host: Host, index: int, at: QPointF) -> None:
    try_row(host, index)


def draw_importance(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    if not (found := frame.inspection.importance.result):
        waiting(canvas, rect)
        return
    theme, names, classes = canvas.theme, frame.problem.column_names(), frame.samples.classes
    title = (
        _("Accuracy lost when a column is shuffled, in percentage points")
        if classes
        else _("Error added when a column is shuffled, in the target’s units")
    )
    note = _(
        "Permutation importance shows what this network relies on, not what causes the target. Columns that "
        "say the same thing can each look unimportant."
    )
    if frame.scores.judged == "train":
        note += " " + _("With no test rows, it is measured on the training rows.")
    body = _framed(canvas, rect, title, note)
    order = np.argsort(-found.harm, kind="stable").tolist()
    if len(order) > (room := max(int(body.height() // _BAR), 2)):
        order, body = order[: room - 1], body.adjusted(0, 0, 0, -_BAR)
        text = _("Columns that matter less: {count}").format(count=len(names) - len(order))
        canvas.text(text, body.bottomLeft() + QPointF(0, _BAR / 2), SMALL, theme.muted, align="left")
    pitch = min(body.height() / len(order), _THICKEST_BAR)
    size, harms = type_within(pitch / 2, HEADING), [frame.inspection.harm(k) for k in order]
    texts = [i18n.number(100 * harm.value, 1) if classes else roughly(harm.value) for harm in harms]
    before = min(max(text_width(names[k], size) for k in order) + 2, 0.35 * body.width())
    after = max(text_width(text, size, True) for text in ("00.0", *texts)) + 4
    labels, tracks, figures = columns(body, Fixed(before), 1, Fixed(after), gap=10)
    # A small effect must look small, so the bars' scale is never less than a tenth of the score.
    limits = min(0.0, harms[-1].value), max(harms[0].value, 0.1 * (1 if classes else found.intact))
    for line, (k, harm, text) in enumerate(zip(order, harms, texts, strict=True)):
        y = body.top() + (line + 0.5) * pitch
        canvas.text(names[k], QPointF(labels.right(), y), size, align="right", width=before)
        track = QRectF(tracks.left(), y - 0.3 * pitch, tracks.width(), 0.6 * pitch)
        draw_bar(canvas, track, Bar(harm, names[k]), limits)
        canvas.number(harm, QPointF(figures.right(), y), size, text=text, bold=True, align="right")
