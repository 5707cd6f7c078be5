"""Each network's description, which is also the legend of every plot."""

from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core import names
from nnviz.core.formula import Id, math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import choice_menu
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import columns, inset, rows
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, SMALL, Theme
from nnviz.i18n import _
from nnviz.panels.depth.scene.frame import LETTERS, LayersFrame

SHAPES = (DISC, 2)  # of A and B


def color_of(theme: Theme, which: int) -> str:
    return (theme.accent, theme.good)[which]


def draw_networks(canvas: Canvas, rect: QRectF, frame: LayersFrame) -> None:
    for which, cell in enumerate(columns(rect, *[1] * len(frame.networks))):
        _draw_network(canvas, cell, frame, which)


def _draw_network(canvas: Canvas, rect: QRectF, frame: LayersFrame, which: int) -> None:
    own, color, inner = frame.networks[which], color_of(canvas.theme, which), inset(rect, 12, 3)
    canvas.box(rect, canvas.theme.panel, radius=10)
    first, second = rows(inner, 1, 1, gap=0) if rect.width() < 900 else columns(inner, 1, 1)

    def offer(written: QRectF, field: str, labels: dict[str, str], name: str) -> float:
        """Gives the text a menu, and returns where the next may begin."""
        setting = f"other_{field}" if which else field
        menu = choice_menu(canvas.host, setting, labels)
        canvas.add(
            Handle(inset(written, -3), Id(f"choice {setting}"), f"{name} ({LETTERS[which]})", menu=menu)
        )
        return written.right() + 10

    y = first.center().y()
    canvas.marker(QPointF(first.left() + 6, y), SHAPES[which], color, 6)
    letter = f"{LETTERS[which]} · " if frame.settings.compare else ""
    text = f"{letter}{own.layers} × {own.width} {_(names.ACTIVATIONS[own.activation])} ▾"
    written = canvas.text(text, QPointF(first.left() + 20, y), BODY, color, bold=True, align="left")
    left = offer(written, "activation", names.ACTIVATIONS, _("Activation"))
    if own.residual:
        prefix = _("residual") + " α = "
        written = canvas.number(frame.share(which), QPointF(left, y), SMALL, prefix=prefix, align="left")
        left = written.right() + 6
    extras = [_("clipped at {limit}").format(limit=i18n.number(own.clip))] if own.clip else []
    if frame.settings.other_learning_rate is not None:
        extras.append(f"η = {i18n.number(own.learning_rate)}")
    if extras and left + text_width(" · ".join(extras), SMALL) < rect.right():
        canvas.text(" · ".join(extras), QPointF(left, y), SMALL, align="left")

    y = second.center().y()
    text = f"{_(names.INITS[own.init])} ▾"
    written = canvas.text(text, QPointF(second.left(), y), SMALL, bold=True, align="left")
    at = QPointF(offer(written, "init", names.INITS, _("Start weights")), y + 1)
    start = frame.start(which)
    if own.init == "zeros" or not (start.result and start.formula):
        canvas.formula("W = 0", at, BODY, align="left")
        return
    roomy = second.right() - at.x() > 370
    rule = math("# = # = ", start.result, start.formula) if roomy else math("# = ", start.result)
    at.setX(canvas.formula(rule, at, BODY, align="left", symbolic=True).right())
    worked = math("# = #", start.formula, start.result)
    canvas.formula(worked, at, BODY, align="left", width=second.right() - at.x())
