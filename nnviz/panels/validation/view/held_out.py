"""Which rows go where: a line for each fold, with its held-out rows in their classes' colours."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import inset
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.field_map import class_keys
from nnviz.drawing.theme import LINE, SMALL, Theme, channels, packed
from nnviz.i18n import _
from nnviz.panels.validation.scene.division import APART, TRAINING
from nnviz.panels.validation.scene.frame import ValidationFrame, score_id

_FOOT = 42  # as a plot's, so that each fold's score can stand level with its line
_THICKEST = 44


def _colors(theme: Theme, frame: ValidationFrame) -> dict[int, str]:
    held = dict(enumerate(theme.classes)) if frame.classes else {0: theme.good}
    return {**held, TRAINING: theme.tint(theme.muted, 0.16), APART: theme.tint(theme.ink, 0.75)}


def row_keys(theme: Theme, frame: ValidationFrame) -> list[Key]:
    colors = _colors(theme, frame)
    names = frame.division.plane.class_names()
    keys = class_keys(theme, names)
    keys += [Key(_("held out"), theme.good, "patch")] * (not names)
    keys.append(Key(_("training"), colors[TRAINING], "patch"))
    return keys + [Key(_("kept apart"), colors[APART], "patch")] * bool(frame.plan.values)


def fold_at(frame: ValidationFrame, area: QRectF, at: QPointF) -> int:
    return min(max(int((at.y() - area.top()) / area.height() * frame.folds), 0), frame.folds - 1)


def draw_rows(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    theme, plan = canvas.theme, frame.plan
    left = text_width(frame.name(frame.folds - 1), SMALL, True) + 12
    area = rect.adjusted(left, TITLE, 0, -_FOOT)
    shown, uses = plan.division.chart(frame.settings.by_fold)
    pitch = area.height() / frame.folds
    thickness = min(0.78 * pitch, _THICKEST) if pitch >= 5 else pitch
    canvas.title(_("Rows held out"), rect)

    def line(fold: int) -> QRectF:
        return QRectF(area.left(), area.top() + (fold + 0.5) * pitch - thickness / 2, area.width(), thickness)

    def strips(layer: Canvas) -> None:
        palette = np.zeros(len(theme.classes) + 2, np.uint32)
        for use, color in _colors(theme, frame).items():
            palette[use] = packed(np.array(channels(color)))
        if pitch < 5:
            layer.image(area, palette[uses], smooth=False)
            return
        for fold in range(frame.folds):
            layer.image(line(fold), palette[uses[fold * len(uses) // frame.folds]][None], smooth=False)
        if (width := area.width() / len(shown)) >= 6:  # few enough rows to tell one from the next
            x = area.left() + width * np.arange(1, len(shown))
            ends = np.column_stack(np.broadcast_arrays(x, area.top(), x, area.bottom()))
            layer.lines(ends, theme.background, 1 / layer.pixels_per_unit)

    canvas.cached("rows", (plan.division, plan.division.ready, frame.settings.by_fold), area, strips)
    strides = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
    every = next((n for n in strides if n * pitch >= SMALL + 2), frame.folds)
    for fold in range(every - 1, frame.folds, every):
        at = QPointF(area.left() - 8, line(fold).center().y())
        canvas.text(frame.name(fold), at, SMALL, bold=fold == frame.settings.shown_fold, align="right")
    match canvas.attention.hovered:
        case Id("score", (fit, _column)) if fit < plan.final:
            canvas.box(inset(line(fit % frame.folds), -2), None, theme.ink, LINE, 3)
    if 0 <= frame.settings.shown_fold < frame.folds or frame.running:
        canvas.box(inset(line(frame.fold), -2), None, theme.accent, LINE, 3)
    label = _("the {rows} rows, in their own order")
    if frame.settings.by_fold:
        holdout = frame.settings.scheme == "holdout"
        label = _("{rows} rows, reordered") if holdout else _("the {rows} rows, sorted by fold")
    label = label.format(rows=i18n.integer(len(plan.division.labels)))
    at = QPointF(min(area.center().x(), area.right() - text_width(label, SMALL) / 2), area.bottom() + 14)
    at.setX(max(at.x(), rect.center().x()))
    canvas.text(label, at, SMALL, theme.muted, width=rect.width())

    def row_at(at: QPointF) -> Handle:
        fold = fold_at(frame, area, at)
        row = int(shown[min(max(int((at.x() - area.left()) / area.width() * len(shown)), 0), len(shown) - 1)])
        unscored = _("kept apart") if row in plan.division.apart else _("training")
        use = _("held out") if row in plan.folds[fold] else unscored
        kind = f" ({plan.division.plane.class_names()[plan.division.labels[row]]})" if frame.classes else ""
        name = f"{_('Row {number}').format(number=row + 1)}{kind}: {use}"
        show = click_to_edit(canvas.host, shown_fold=fold)
        return Handle(line(fold), score_id(frame.fit_of(fold)), name, click=show)

    canvas.add(Handle(area, name=_("Show a fold"), find=row_at))
