"""Above the network: each column's name, and the buttons and menus that reshape it."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.supervised import with_depth
from nnviz.core import names
from nnviz.core.settings import replaced
from nnviz.core.supervised.settings import FEATURE_NAMES, MOST_LAYERS, MOST_NEURONS
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import choice_menu, click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle, Menu
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, inset
from nnviz.drawing.theme import BODY, HAIRLINE, SMALL
from nnviz.i18n import _
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.view.blocks import Block

_ROW, _ROOMY = 24, 86  # a line's height; the spacing at which − and + fit beside a layer's width
_FRAMED = 54  # the spacing at which they fit under it as buttons


def headings_height(width: float, sizes: tuple[int, ...]) -> float:
    """Narrow columns need a third line, for their − and +."""
    return 4 + _ROW * (2 if (width - 90) / (len(sizes) - 1) >= _ROOMY or len(sizes) < 4 else 3)


def draw_headings(canvas: Canvas, rect: QRectF, frame: BoundaryFrame, blocks: list[Block]) -> None:
    theme, hidden, architecture = canvas.theme, frame.settings.hidden, frame.run.architecture
    host, stacked = canvas.host, rect.height() > 3 * _ROW
    spacing, top = blocks[1].x - blocks[0].x, rect.top() + 12

    def write(text: str, x: float, line: int, name: str = "", menu: Menu = ()) -> QRectF:
        size, text = SMALL if line or stacked else BODY, text + " ▾" * bool(menu)
        half = text_width(text, size, not line) / 2
        at = QPointF(min(max(x, rect.left() + half - 8), rect.right() - half + 8), top + line * _ROW)
        label = canvas.text(text, at, size, theme.muted if line else theme.ink, bold=not line)
        if menu:
            canvas.add(Handle(inset(label, -5), name=name, menu=menu))
        return label

    first = write(_("Input"), blocks[0].x, 0, _("Input features"), _features(frame, host))
    last = write(_("Output"), blocks[-1].x, 0)
    if spacing >= 56:
        write(_(names.OUTPUTS[architecture.activations[-1]]), blocks[-1].x, 1)
    if not hidden:
        add = partial(host.edit, hidden=with_depth(hidden, 1))
        canvas.button(_("Add a layer"), QPointF((blocks[0].x + blocks[-1].x) / 2, top + _ROW), add)
        return
    # The hidden layers share one activation, so it is written once, on a rule that spans them.
    middle, y = (blocks[1].x + blocks[-2].x) / 2, top + _ROW * (not stacked)
    activation = _(names.ACTIVATIONS[frame.settings.activation])
    label = write(activation, middle, 0 if stacked else 1, _("Hidden layers"), _layers(hidden, host))
    left, right = blocks[1].x - 20, blocks[-2].x + 20
    if stacked:
        left, right = max(left, first.right() + 10), min(right, last.left() - 10)
    for start, end in (left, label.left() - 8), (label.right() + 8, right):
        if end - start > 8:
            canvas.line(QPointF(start, y), QPointF(end, y), theme.border, HAIRLINE)
    framed = not stacked or spacing >= _FRAMED
    apart = 12.5 if framed else min(8, spacing / 4)
    for layer, block in enumerate(blocks[1:-1]):
        at = QPointF(block.x, top + (_ROW - 2) * stacked)
        canvas.text(str(block.count), at, BODY, bold=True)
        for sign, step, wording in (("−", -1, _("{name}: fewer")), ("+", 1, _("{name}: more"))):
            possible = 1 <= block.count + step <= MOST_NEURONS
            resized = replaced(hidden, layer, block.count + step)
            name = wording.format(name=_("Layer {layer}").format(layer=layer + 1))
            offset = QPointF(step * apart, _ROW) if stacked else QPointF(27 * step, 0)
            if framed:
                canvas.button(
                    sign, at + offset, partial(host.edit, hidden=resized) if possible else None, name=name
                )
            elif possible and not canvas.attention.on_paper:  # no room for a frame around the sign
                canvas.text(sign, at + offset, BODY, theme.accent, bold=True)
                place = around(at + offset, 2 * abs(offset.x()), _ROW)
                canvas.add(Handle(place, name=name, click=click_to_edit(host, hidden=resized)))


def _features(frame: BoundaryFrame, host: Host) -> Menu:
    """Each input feature, to switch on or off."""
    chosen = set(frame.problem.features or ())
    return [
        (
            _(label) + "  ✓" * (name in chosen),
            partial(host.edit, features=[other for other in FEATURE_NAMES if other in chosen ^ {name}]),
        )
        for name, label in FEATURE_NAMES.items()
        if chosen and chosen != {name}
    ]


def _layers(hidden: tuple[int, ...], host: Host) -> Menu:
    menu = list(choice_menu(host, "activation", names.ACTIVATIONS))
    if len(hidden) < MOST_LAYERS:
        menu.append((_("Add a layer"), partial(host.edit, hidden=with_depth(hidden, len(hidden) + 1))))
    return [*menu, (_("Remove the last layer"), partial(host.edit, hidden=hidden[:-1]))]
