"""The scores beside their baselines, the confusion matrix, and how well a regression fits."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Num
from nnviz.core.supervised.honesty import percent_places
from nnviz.core.supervised.learning import PARTS, score
from nnviz.core.supervised.problem import value_range
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import brief, type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import inset
from nnviz.drawing.legend import Key
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.shapes import DISC
from nnviz.drawing.tables.confusion import draw_confusion
from nnviz.drawing.theme import BODY, LARGE, LINE, SMALL, THIN
from nnviz.i18n import _
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.view.plane import roughly, waiting


def draw_scores(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    """A column for each part, under a rule in the colour of its loss curve."""
    theme, run, scores, classes = canvas.theme, frame.run, frame.scores, frame.samples.classes
    if not len(frame.samples.y):
        text = _("Pick a class, and paint some points on the map.")
        canvas.paragraph(text, inset(rect, 0, 28), BODY, theme.muted)
        return
    penalty = score(run, "train", "penalty") if frame.settings.l1 or frame.settings.l2 else None
    labels = [
        _("accuracy") if classes else _("error"),
        _("baseline"),
        _("loss"),
        *[_("penalty")] * bool(penalty),
    ]
    pitch = min(26.0, (rect.height() - 26) / len(labels))
    top = rect.center().y() - pitch * len(labels) / 2
    ys = [top + 3 + pitch * (line + 1) for line in range(len(labels))]
    parts = [part for part in PARTS if scores.baseline(part)]
    width = min((rect.width() - max(text_width(label, SMALL) for label in labels[:3])) / 2, 84)
    rights = [rect.right() - width * (1 - k) for k in range(len(parts))]

    own, baselines = [scores.score(part) for part in parts], [scores.baseline(part) for part in parts]
    texts = [_worded(*pair, bool(classes)) for pair in zip(own, baselines, strict=True)]
    success, verdict = scores.success, scores.verdict()

    def steady(layer: Canvas) -> None:
        """All but the losses, which change with every batch."""
        for label, y in zip(labels, ys, strict=True):
            layer.text(label, QPointF(rect.left(), y), SMALL, theme.muted, align="left")
        for k, right in enumerate(rights):
            at = QPointF(right, top - 1)
            name = layer.text(_("Test") if k else _("Training"), at, SMALL, bold=True, align="right")
            rule = theme.good if k else theme.ink
            layer.line(QPointF(name.left(), top + 11), QPointF(right, top + 11), rule, LINE)
            if (figure := own[k]) and (baseline := baselines[k]):
                size = type_to_fit([texts[k][0], "100%"], width - 8, LARGE, bold=True)
                color, at = theme.good if k and success else theme.ink, QPointF(right, ys[0])
                layer.number(
                    figure, at, size, color, text=texts[k][0], bold=True, align="right", name=verdict * k
                )
                layer.number(
                    baseline, QPointF(right, ys[1]), min(size, BODY), text=texts[k][1], align="right"
                )

    lit = [(canvas.lit(n.id), canvas.hovered(n.id)) for n in (*own, *baselines) if n]
    canvas.cached("scores", (*labels, *texts, success, verdict, *lit), inset(rect, -6), steady)
    for part, right in zip(parts, rights, strict=True):
        figures = score(run, part, "loss"), penalty if part == "train" else None
        for figure, y in zip(figures, ys[2:], strict=False):
            if figure:
                short = canvas.fitted(figure if figure.value < 1e4 else brief(figure, 0), width)
                canvas.number(short, QPointF(right, y), SMALL, theme.muted, align="right")


def _worded(own: Num | None, baseline: Num | None, classifies: bool) -> tuple[str, ...]:
    if not (own and baseline):
        return ()
    places = percent_places(own.value, baseline.value) if classifies else 0
    return tuple(i18n.percent(n.value, places) if classifies else roughly(n.value) for n in (own, baseline))


def confusion_title(frame: BoundaryFrame) -> str:
    return _("Confusion matrix (test)") if frame.scores.judged == "test" else _("Confusion matrix (training)")


def draw_class_scores(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    if confusion := frame.scores.confusion:
        named = frame.problem.from_table or rect.width() > 400
        draw_confusion(canvas, rect, confusion, confusion_title(frame), named=named)


def draw_fit(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    """A perfect regression has every point on the diagonal."""
    if not (answers := frame.inspection.drawn.result):
        waiting(canvas, rect)
        return
    theme, target, y = canvas.theme, frame.problem.target_name(), frame.samples.y
    ends, test = span(value_range(frame.problem.base), 0.1), frame.problem.test[answers.rows]
    keys = [
        Key(_("training"), theme.positive, "marker"),
        *[Key(_("test"), theme.positive, "hollow")] * bool(test.any()),
        Key(_("perfect prediction"), theme.ink),
        Key(_("baseline"), theme.muted, "dashed"),
    ]
    across, up = (
        Axis(*ends, text.format(target=target)) for text in (_("true {target}"), _("predicted {target}"))
    )
    plot = Plot(canvas, rect, across, up, legend=keys)
    points = np.column_stack((y[answers.rows], np.clip(answers.predicted, *ends)))
    field_map.draw_points(plot, points, np.full(len(points), DISC), test)
    plot.curve(ends, ends, theme.ink, THIN)
    plot.rule(theme.muted, y=frame.scores.baseline_answer)
