"""How well the network is doing: loss curves, accuracy and the confusion matrix."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.i18n import _
from nnviz.scenes.boundary.frame import BoundaryFrame
from nnviz.scenes.formula import Num
from nnviz.scenes.learning import score
from nnviz.views.boundary.keys import roughly
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.curves import Curve, draw_curves, run_curves
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Handle
from nnviz.widgets.layout import inset
from nnviz.widgets.theme import BODY, HEADING, LARGE, SMALL, THIN
from nnviz.widgets.view import Host

_PINNED_COLORS = (3, 4, 5, 8)  # among the classes'


def draw_losses(canvas: Canvas, rect: QRectF, frame: BoundaryFrame, host: Host) -> None:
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
    log = frame.settings.log_loss
    draw_curves(canvas, rect, _("Loss"), curves, frame.position, frame.edits, host.go, end=frame.end, log=log)


def draw_scores(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    theme, run = canvas.theme, frame.run
    if not len(frame.samples.y):
        canvas.paragraph(
            _("Pick a class, and paint some points on the map."), inset(rect, 0, 28), BODY, theme.muted
        )
    penalised = bool(frame.settings.l1 or frame.settings.l2)
    size = LARGE if rect.width() >= 250 else HEADING if rect.width() >= 200 else BODY
    at = QPointF(rect.left(), rect.center().y() - (52 if penalised else 42))
    for part, name, color in (("train", _("Training"), theme.ink), ("test", _("Test"), theme.good)):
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


def _verdict(frame: BoundaryFrame, part: str) -> tuple[Num, str, str] | None:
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
    if (counts := frame.confusion()) is None:
        return
    theme, classes, names = canvas.theme, len(counts), frame.problem.class_names()
    cells = rect.adjusted(42, 64, 0, -2)
    width, height = cells.width() / classes, cells.height() / classes

    def cell(j: int, i: int) -> QRectF:
        return QRectF(cells.left() + i * width, cells.top() + j * height, width, height)

    def headings(layer: Canvas) -> None:
        title = _("Confusion, test") if frame.judged == "test" else _("Confusion, training")
        layer.text(
            title, rect.topRight() + QPointF(0, 11), BODY, bold=True, align="right", width=rect.width() + 16
        )
        layer.text(_("predicted"), QPointF(cells.center().x(), rect.top() + 34), SMALL, theme.muted)
        layer.upward_text(
            _("true"), QPointF(rect.left() + 10, cells.center().y()), SMALL, theme.muted, cells.height()
        )
        for j in range(classes):
            middle = cell(j, j).center()
            for at in QPointF(cells.left() - 11, middle.y()), QPointF(middle.x(), cells.top() - 11):
                layer.marker(at, j, theme.classes[j], min(5, round(height / 2.4)))

    def numbers(layer: Canvas) -> None:
        for (j, i), count in np.ndenumerate(counts):
            _draw_count(layer, cell(j, i), int(count), count / counts.max(), j == i)

    def cell_at(at: QPointF) -> Handle:
        offset = at - cells.topLeft()
        j, i = (min(int(share), classes - 1) for share in (offset.y() / height, offset.x() / width))
        return Handle(cell(j, i), ("count", j, i), f"{names[j]} → {names[i]}: {i18n.integer(counts[j, i])}")

    canvas.cached("confusion", (classes, frame.judged), rect.adjusted(-18, 0, 2, 0), headings)
    canvas.cached("counts", counts.tobytes(), cells, numbers)
    canvas.add(Handle(cells, find=cell_at))
    match canvas.attention.hovered or canvas.attention.selected:
        case ("count", int(j), int(i)) if max(j, i) < classes:
            canvas.box(cell(j, i), None, theme.ink, THIN, radius=4)


def _draw_count(canvas: Canvas, cell: QRectF, count: int, share: float, right: bool) -> None:
    theme, text, roomy = canvas.theme, i18n.integer(count), cell.height() >= SMALL + 2
    fill = theme.tint(theme.good if right else theme.muted, 0.1 + 0.4 * share**0.5) if count else theme.panel
    canvas.box(inset(cell, 1 if roomy else 0.5), fill, radius=4 * roomy)
    if roomy and text_width(text, SMALL) <= cell.width() - 4:
        large = cell.height() > 26 and text_width(text, BODY) <= cell.width() - 10
        canvas.text(text, cell.center(), BODY if large else SMALL, None if count else theme.muted, on=fill)


def draw_facts(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    canvas.paragraph(frame.facts(), rect, SMALL, canvas.theme.muted)
