"""How well the network is doing: loss curves, accuracy and the confusion matrix."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Num
from nnviz.core.supervised.learning import PARTS, Part, score
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import inset
from nnviz.drawing.plots.curves import Curve, draw_curves, run_curves
from nnviz.drawing.tables.heatmap import Cells, Heatmap, Scale
from nnviz.drawing.theme import BODY, SMALL, THIN
from nnviz.i18n import _
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.view.keys import roughly

_PINNED_COLORS = (3, 4, 5, 8)  # among the classes'


def draw_losses(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    curves = []
    for pinned, k in zip(frame.settings.pinned, _PINNED_COLORS, strict=False):
        for label, values in ((pinned.label, pinned.train), ("", pinned.test)):
            if values:
                epochs = np.linspace(0, pinned.epochs, len(values))
                curve = Curve(epochs, np.array(values), canvas.theme.classes[k], label)
                curves.append(curve._replace(dot=None, dashed=not label, width=THIN + 0.5))
    own = run_curves(canvas.theme, frame.run)
    # With no room for a legend, the scores beside the plot name its colours.
    curves += own if rect.width() >= 270 else [curve._replace(label="") for curve in own]
    go, log = canvas.host.go, frame.settings.log_loss
    draw_curves(canvas, rect, _("Loss"), curves, frame.position, frame.edits, go, end=frame.end, log=log)


def draw_scores(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    theme, run = canvas.theme, frame.run
    if not len(frame.samples.y):
        canvas.paragraph(
            _("Pick a class, and paint some points on the map."), inset(rect, 0, 28), BODY, theme.muted
        )
    penalised = bool(frame.settings.l1 or frame.settings.l2)
    size = type_within(rect.width() / 10.5)
    at = QPointF(rect.left(), rect.center().y() - (52 if penalised else 42))
    for part, name, color in zip(PARTS, (_("Training"), _("Test")), (theme.ink, theme.good), strict=True):
        if not (loss := score(run, part, "loss")):
            continue
        title = canvas.text(name, at, size, color, bold=True, align="left")
        place = QPointF(title.right() + 0.3 * size, at.y())
        if verdict := _verdict(frame, part):
            number, words, brief = verdict
            fits = place.x() + text_width(words, size, True) <= rect.right() + 6
            canvas.number(number, place, size, color, text=words if fits else brief, bold=True, align="left")
        penalty = score(run, part, "penalty") if penalised and part == "train" else None
        for label, figure in (_("loss"), loss), (_("penalty"), penalty):
            if figure:
                at += QPointF(0, 23)
                canvas.number(figure, at, BODY, theme.muted, prefix=f"{label} ", align="left")
        at += QPointF(0, 35)


def _verdict(frame: BoundaryFrame, part: Part) -> tuple[Num, str, str] | None:
    """The accuracy or the typical error, in words and in short."""
    if accuracy := score(frame.run, part, "accuracy"):
        share = i18n.percent(accuracy.value)
        return accuracy, _("{share} right").format(share=share), share
    if (error := frame.typical_error(part)) and isinstance(error.result, Num):
        size = roughly(error.result.value)
        return error.result, _("off by {error}").format(error=size), f"±{size}"
    return None


def draw_confusion(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    """A row for each true class, and a column for each answer. The classes are named by their markers."""
    if (entries := frame.confusion()) is None:
        return
    theme, counts, classes, names = canvas.theme, entries.values, len(entries), frame.problem.class_names()
    cells = Cells(rect.adjusted(42, 64, 0, -2), classes, classes)

    def headings(layer: Canvas) -> None:
        title = _("Confusion, test") if frame.judged == "test" else _("Confusion, training")
        layer.title(title, rect.adjusted(-16, 0, 0, 0), "right")
        middle = cells.rect.center()
        layer.text(_("predicted"), QPointF(middle.x(), rect.top() + 34), SMALL, theme.muted)
        layer.upward_text(
            _("true"), QPointF(rect.left() + 10, middle.y()), SMALL, theme.muted, cells.rect.height()
        )
        for j in range(classes):
            middle = cells.cell(j, j).center()
            for at in QPointF(cells.rect.left() - 11, middle.y()), QPointF(middle.x(), cells.rect.top() - 11):
                layer.marker(at, j, theme.classes[j], min(5, round(cells.height / 2.4)))

    def numbers(layer: Canvas) -> None:
        """Right answers are green and wrong ones grey. A single mistake shows."""
        depths = np.where(counts, 0.25 + 0.75 * np.sqrt(counts / max(counts.max(), 1)), 0)
        Heatmap(
            entries,
            scale=Scale(1, theme.good, theme.muted),
            shades=depths * (2 * np.eye(classes) - 1),
            tip=lambda j, i: f"{names[j]} → {names[i]}: {entries[j, i].text(0)}",
            largest=BODY,
        ).fill(layer, cells.rect)

    key = counts.tobytes(), *names, *entries.places([canvas.attention.hovered])
    canvas.cached("confusion", (classes, frame.judged), rect.adjusted(-18, 0, 2, 0), headings)
    canvas.cached("counts", key, inset(cells.rect, -2), numbers)
    for j, i in entries.places([canvas.attention.selected]):
        canvas.box(cells.cell(j, i), None, theme.ink, THIN)


def draw_facts(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    canvas.paragraph(frame.facts(), rect, SMALL, canvas.theme.muted)
