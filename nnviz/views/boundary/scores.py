"""How well the network is doing: loss curves, accuracy and the confusion matrix."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.i18n import _
from nnviz.scenes.boundary.frame import BoundaryFrame
from nnviz.scenes.learning import score
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.curves import Curve, draw_curves, run_curves
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Handle
from nnviz.widgets.layout import inset
from nnviz.widgets.theme import BODY, HEADING, SMALL, THIN
from nnviz.widgets.view import Host

_PINNED_COLORS = (3, 4, 5, 8)  # among the classes'


def draw_losses(canvas: Canvas, rect: QRectF, frame: BoundaryFrame, host: Host) -> None:
    curves = []
    for pinned, k in zip(frame.settings.pinned, _PINNED_COLORS, strict=False):
        for label, values in ((pinned.label, pinned.train), ("", pinned.test)):
            if values:
                epochs = np.linspace(0, pinned.epochs, len(values))
                curves.append(
                    Curve(label, canvas.theme.classes[k], epochs, np.array(values), not label, THIN + 0.5)
                )
    own = run_curves(canvas.theme, frame.run)
    # With no room for a legend, the scores beside the plot name its colours.
    curves += own if rect.width() >= 270 else [curve._replace(label="") for curve in own]
    draw_curves(
        canvas, rect, _("Loss"), curves, frame.position, frame.edits, log=frame.settings.log_loss, go=host.go
    )


def draw_scores(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    theme, run = canvas.theme, frame.run
    penalised = bool(frame.settings.l1 or frame.settings.l2)
    at = QPointF(rect.left(), rect.center().y() - (56 if penalised else 46))
    for part, name, color in (("train", _("Training"), theme.ink), ("test", _("Test"), theme.good)):
        accuracy, loss = score(run, part, "accuracy"), score(run, part, "loss")
        if loss is None:
            continue
        size = HEADING if rect.width() >= 200 else BODY
        title = canvas.text(name, at, size, color, bold=True, align="left")
        if accuracy:
            share = i18n.percent(accuracy.value)
            right, place = _("{share} right").format(share=share), QPointF(title.right() + 6, at.y())
            fits = place.x() + text_width(right, size, True) <= rect.right() + 6
            canvas.number(
                accuracy, place, size, color, text=right if fits else share, bold=True, align="left"
            )
        canvas.number(loss, at + QPointF(0, 24), BODY, theme.muted, prefix=_("loss") + " ", align="left")
        if part == "train" and penalised and (penalty := score(run, part, "penalty")):
            at += QPointF(0, 22)
            canvas.number(
                penalty, at + QPointF(0, 24), BODY, theme.muted, prefix=_("penalty") + " ", align="left"
            )
        at += QPointF(0, 58)


def draw_confusion(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    """A row for each true class, and a column for each answer. The classes are named by their markers."""
    if not (confusion := frame.confusion()):
        return
    theme, (part, counts) = canvas.theme, confusion
    classes = len(counts.rows)
    title = _("Confusion, test") if part == "test" else _("Confusion, training")
    canvas.text(
        title, QPointF(rect.right(), rect.top() + 11), BODY, bold=True, align="right", width=rect.width() + 16
    )
    cells = rect.adjusted(42, 64, 0, -2)
    width, height = cells.width() / classes, cells.height() / classes
    canvas.text(_("predicted"), QPointF(cells.center().x(), rect.top() + 34), SMALL, theme.muted)
    canvas.upward_text(
        _("true"), QPointF(rect.left() + 10, cells.center().y()), SMALL, theme.muted, cells.height()
    )
    most = max(cell.value for row in counts.rows for cell in row) or 1
    for j, row in enumerate(counts.rows):
        for at in (
            QPointF(cells.left() - 11, cells.top() + (j + 0.5) * height),
            QPointF(cells.left() + (j + 0.5) * width, cells.top() - 11),
        ):
            canvas.marker(at, j, theme.classes[j], min(5, round(height / 2.4)))
        for i, count in enumerate(row):
            cell = inset(
                QRectF(cells.left() + i * width, cells.top() + j * height, width, height),
                1 if classes < 6 else 0.5,
            )
            share = (count.value / most) ** 0.5
            fill = (
                theme.tint(theme.good if i == j else theme.muted, 0.1 + 0.4 * share)
                if count.value
                else theme.panel
            )
            canvas.box(
                cell, fill, theme.ink if canvas.hovered(count.id) else None, radius=4 if classes < 6 else 0
            )
            if height >= SMALL + 2 and width >= 9 * len(text := canvas.written(count)):
                canvas.text(
                    text, cell.center(), BODY if height > 26 and width > 11 * len(text) else SMALL, on=fill
                )
            canvas.add(Handle(cell, count.id, canvas.written(count)))


def draw_facts(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    canvas.paragraph(frame.facts(), rect, SMALL, canvas.theme.muted)
