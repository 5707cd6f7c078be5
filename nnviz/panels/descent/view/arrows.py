"""One update, magnified: the gradient's pull, the momentum and the step."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.layout import inset
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.theme import LARGE, LINE, THICK
from nnviz.i18n import _
from nnviz.panels.descent.scene.comparison import Runner
from nnviz.panels.descent.scene.frame import DescentFrame
from nnviz.panels.descent.scene.update import Arrow, Update
from nnviz.panels.descent.view import paths

_LEGEND = 215  # its width, where it is beside the arrows


def draw_arrow(canvas: Canvas, kind: str, tail: QPointF, tip: QPointF, runner: Runner) -> None:
    width = THICK + 2 if kind == "step" else LINE
    canvas.arrow(tail, tip, _color(canvas, kind, runner), width, dashed=kind == "momentum")


def _color(canvas: Canvas, kind: str, runner: Runner) -> str:
    colors = {"gradient": canvas.theme.gradient, "momentum": canvas.theme.ink}
    return colors.get(kind, paths.color(canvas, runner))


def _key(canvas: Canvas, arrow: Arrow, update: Update) -> Key:
    names = {
        "step": _("adapted step") if update.adaptive else _("step taken"),
        "gradient": _("gradient: −η g"),
        "momentum": _("momentum: −η m̂") if update.adaptive else _("momentum: −η β v"),
    }
    label = names[arrow.kind] + ("" if arrow.scale == 1 else f" × {i18n.number(arrow.scale)}")
    return Key(
        label,
        _color(canvas, arrow.kind, update.after.runner),
        "dashed" if arrow.kind == "momentum" else "arrow",
    )


def draw_update(canvas: Canvas, rect: QRectF, frame: DescentFrame) -> None:
    theme, update = canvas.theme, frame.update
    if update is None:
        return
    canvas.box(rect, None, theme.border, radius=10)
    inner, arrows = inset(rect, 12, 8), update.arrows()
    corner = QPointF(inner.right(), inner.top() + 11)
    for i in (1, 0) if update.adaptive else ():
        name = _("Work the rule out for {parameter}").format(parameter=frame.parameters[i])
        chosen = i == frame.settings.coordinate
        choose = partial(canvas.host.edit, coordinate=i)
        canvas.button(
            frame.parameters[i], corner, choose, name=name, align="right", primary=chosen, printed=chosen
        )
        corner -= QPointF(28, 0)
    canvas.title(_("Close-up"), QRectF(inner.topLeft(), corner))
    keys, body = [_key(canvas, arrow, update) for arrow in arrows], inner.adjusted(0, TITLE, 0, 0)
    if body.width() > 2.2 * body.height() and body.width() > 320:  # the legend goes beside the arrows
        legend = QRectF(body.left(), body.top(), _LEGEND, (body.height() + len(keys) * ROW) / 2)
        for key in reversed(keys):
            legend = draw_legend(canvas, legend, [key]).adjusted(0, 0, 0, 4)
        room = inset(body.adjusted(_LEGEND, 0, 0, 0), 8)
    else:
        room = inset(draw_legend(canvas, body, keys), 8, 4)
    if paths.withheld(canvas, frame):
        canvas.text("?", room.center(), LARGE, bold=True)
        return
    ends = np.array([(arrow.tail, arrow.tail + arrow.vector) for arrow in arrows]) * (1, -1)
    low, high = ends.min(axis=(0, 1)), ends.max(axis=(0, 1))
    scale = 1 / max(np.max((high - low) / (max(room.width(), 1), max(room.height(), 1))), 1e-300)
    placed = (ends - (low + high) / 2) * scale + room.center().toTuple()
    for arrow, (tail, tip) in zip(arrows, placed.tolist(), strict=True):
        draw_arrow(canvas, arrow.kind, QPointF(*tail), QPointF(*tip), update.after.runner)
    canvas.circle(QPointF(*placed[0, 0]), 5, theme.ink)
