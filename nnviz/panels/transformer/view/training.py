"""How training goes: the losses beside the bigram baseline, and what the model wrote along the way."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.runs.language_model import ROUND, Sample
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.theme import BODY, HEADING, LINE, SMALL
from nnviz.i18n import C_, _, integer
from nnviz.panels.transformer.scene.training import TrainingFrame

_ROW, _STEP, _MARK = 24, 58, 72


def draw_training(canvas: Canvas, rect: QRectF, frame: TrainingFrame) -> None:
    plot, scores, samples = columns(rect, 1, Fixed(96), 1.7, gap=8)
    curves = _curves(canvas, frame)
    *learned, bigrams = curves
    point = bigrams._replace(label="")  # which keeps its level within the axes
    axes = draw_curves(
        canvas,
        plot,
        _("Loss"),
        [*(curve._replace(label="") for curve in learned), point],  # the scores beside it are its legend
        frame.steps,
        [position * ROUND for position in frame.edits],
        lambda step: canvas.host.go(round(step / ROUND)),
        end=frame.settings.steps,
        label=_("nats per token"),
        unit=_("training step"),
    )
    axes.rule(bigrams.color, y=float(bigrams.values[0]))
    for curve, place in zip(curves, rows(scores, 1, 1, 1, gap=0), strict=True):
        at = QPointF(place.left(), place.center().y())
        canvas.text(
            curve.label, at - QPointF(0, 11), SMALL, curve.color, align="left", width=place.width() + 8
        )
        canvas.line(at + QPointF(0, 11), at + QPointF(20, 11), curve.color, LINE, curve.dashed)
        if curve.now:
            canvas.number(
                canvas.fitted(curve.now, 68, HEADING), at + QPointF(27, 11), HEADING, bold=True, align="left"
            )
    samples_key = frame.dataset, _chosen(frame, samples), _("new")
    canvas.cached("samples", samples_key, samples, lambda layer: _draw_samples(layer, samples, frame))


def _curves(canvas: Canvas, frame: TrainingFrame) -> list[Curve]:
    theme, steps = canvas.theme, ROUND * np.arange(len(frame.history))
    train, held_out, bigram = frame.losses
    level = np.full(1, bigram.value if bigram else np.nan)
    return [
        Curve(steps, frame.history["train_loss"], theme.ink, _("training"), train),
        Curve(steps, frame.history["test_loss"], theme.good, _("validation"), held_out),
        Curve(steps[:1], level, theme.muted, _("bigrams"), bigram, None, dashed=True),
    ]


def _chosen(frame: TrainingFrame, rect: QRectF) -> tuple[Sample, ...]:
    """One each from some earlier rounds, and then the latest round's."""
    rounds, room = frame.samples(), max(2, int((rect.height() - HEADER) // _ROW))
    if not rounds:
        return ()
    *earlier, latest = rounds
    count = min(len(earlier), room - min(len(latest), room // 3 + 1))
    spread = np.arange(count) * len(earlier) // max(count, 1)
    return (*(max(earlier[k], key=lambda sample: len(sample.ids)) for k in spread), *latest)[:room]


def _draw_samples(canvas: Canvas, rect: QRectF, frame: TrainingFrame) -> None:
    theme, task, lines = canvas.theme, bool(frame.dataset.question), []
    for sample in _chosen(frame, rect):
        text = "".join(c if c.isprintable() else " " for c in frame.spelling.decode(sample.ids)).strip()
        if task:
            mark = (
                Cell(_("right"), theme.good, size=SMALL)
                if sample.known
                else Cell(_("wrong"), theme.muted, size=SMALL)
            )
        else:
            mark = Cell(_("copied") if sample.known else _("new"), theme.muted, not sample.known, SMALL)
        lines.append(Row([Cell(integer(sample.round * ROUND), theme.muted, size=SMALL), Cell(text), mark]))
    title = _("answers on the validation set") if task else _("generated text")
    widths = _STEP, rect.width() - _STEP - _MARK, _MARK
    heads = (
        Column(_(C_("descent", "step")), width=widths[0]),
        Column(title, "left", widths[1]),
        Column(width=widths[2]),
    )
    place = QRectF(
        rect.left(), rect.top(), rect.width(), min(rect.height(), HEADER + 1.25 * _ROW * len(lines))
    )
    Table(canvas, place, heads, lines, BODY).draw()
