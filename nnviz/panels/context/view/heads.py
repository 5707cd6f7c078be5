"""Every head of one sentence in miniature, and the chosen head as lines and as a grid."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.word_lines import draw_word_lines
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import inset
from nnviz.drawing.tables.heatmap import Cells, Heatmap, Scale
from nnviz.drawing.theme import BODY, LINE, SMALL, THIN, colormap
from nnviz.i18n import _
from nnviz.panels.context.scene.heads import Head, HeadsFrame
from nnviz.panels.context.scene.reading import Reading
from nnviz.panels.context.view.sentences import draw_sentence, type_for

_AXIS, _LONGEST_NAME = 42, 64  # the room for an axis's numbers and its label, and for a piece's name
_LARGEST = 90  # a miniature's height


def draw_chosen_sentence(canvas: Canvas, rect: QRectF, frame: HeadsFrame) -> None:
    texts = enumerate(frame.settings.sentences, 1)
    menu = [(f"{number}. {text[:60]}", partial(canvas.host.edit, sentence=number)) for number, text in texts]
    label = _("Sentence {number} of {count}").format(number=frame.sentence + 1, count=len(menu))
    button = canvas.button(f"{label} ▾", QPointF(rect.left(), rect.center().y()), align="left", menu=menu)
    rect = rect.adjusted(button.width() + 14, 0, 0, 0)
    draw_sentence(canvas, rect, frame, frame.sentence, type_for(frame, rect.width(), rect.height()))


def draw_all_heads(canvas: Canvas, rect: QRectF, frame: HeadsFrame) -> None:
    if not (head := frame.head):
        return
    reading, theme = head.reading, canvas.theme
    room = canvas.title(_("Every head, shaded by √weight"), rect).adjusted(_AXIS, 0, 0, -_AXIS)
    height = min(room.height() / reading.layers, _LARGEST)
    width = min(room.width() / reading.heads, 1.6 * height)
    area = QRectF(room.left(), room.top(), width * reading.heads, height * reading.layers)
    cells = Cells(area, reading.layers, reading.heads)
    canvas.cached("heads", reading, area, lambda layer: _draw_miniatures(layer, cells, reading))
    for j in range(0, reading.layers, int(SMALL / height) + 1):
        at = QPointF(area.left() - 6, cells.cell(j, 0).center().y())
        canvas.text(str(j + 1), at, SMALL, theme.muted, align="right")
    for i in range(0, reading.heads, int(20 / width) + 1):
        canvas.text(
            str(i + 1), QPointF(cells.cell(0, i).center().x(), area.bottom() + 12), SMALL, theme.muted
        )
    canvas.upward_text(
        _("layer"), QPointF(rect.left() + 8, area.center().y()), SMALL, theme.ink, area.height()
    )
    canvas.text(_("head"), QPointF(area.center().x(), area.bottom() + _AXIS - 10), SMALL)
    match canvas.attention.hovered:
        case Id("head", (j, i)) if j < reading.layers and i < reading.heads:
            canvas.box(cells.cell(j, i), None, theme.ink, THIN, radius=2)
    canvas.box(cells.cell(head.layer - 1, head.number - 1), None, theme.ink, LINE, radius=2)

    def find(at: QPointF) -> Handle:
        j, i = cells.under(at)
        choose = partial(canvas.host.edit, layer=j + 1, head=i + 1)
        return Handle(cells.cell(j, i), Id("head", (j, i)), _name(j + 1, i + 1), click=lambda at: choose())

    canvas.add(Handle(area, find=find))


def _draw_miniatures(canvas: Canvas, cells: Cells, reading: Reading) -> None:
    """The square root of a weight sets its shade, so that a head that reads widely is not blank."""
    colors = canvas.theme.panel, canvas.theme.positive
    for j in range(reading.layers):
        for i, pixels in enumerate(colormap(np.sqrt(reading.attention(j + 1).weights), colors)):
            canvas.image(inset(cells.cell(j, i), 1.5), pixels, smooth=False)


def _name(layer: int, head: int) -> str:
    return _("Layer {layer}, head {head}").format(layer=layer, head=head)


def draw_lines(canvas: Canvas, rect: QRectF, frame: HeadsFrame) -> None:
    if not (head := frame.head):
        return

    def open_head() -> None:
        canvas.host.send("attention", head.changes(frame.settings.model, frame.reader))

    button = canvas.button(_("Open this head"), rect.topRight() + QPointF(0, 13), open_head, align="right")
    canvas.title(_name(head.layer, head.number), rect.adjusted(0, 0, -button.width() - 8, 0))

    def follow(piece: int) -> None:
        canvas.host.edit(reader=piece + 1)

    labels = head.reading.labels
    draw_word_lines(
        canvas, rect.adjusted(0, 34, 0, 0), labels, head.weights, frame.reader, choose=follow, others=True
    )


def draw_grid(canvas: Canvas, rect: QRectF, frame: HeadsFrame) -> None:
    if not (head := frame.head):
        return
    labels, theme = head.reading.labels, canvas.theme
    left = min(max(text_width(label, SMALL) for label in labels), _LONGEST_NAME) + 8
    room = canvas.title(_("Queries (rows) and keys (columns)"), rect).adjusted(left, 18, 0, 0)
    room.setSize(room.size().boundedTo(QRectF(0, 0, 72 * len(labels), 40 * len(labels)).size()))
    heatmap = Heatmap(
        head.weights, scale=Scale(1, theme.positive), places=min(canvas.decimals, 2), largest=BODY
    )
    cells = heatmap.fill(canvas, room)
    canvas.box(
        cells.cell(frame.reader, 0).united(cells.cell(frame.reader, len(labels) - 1)), None, theme.ink, THIN
    )
    _draw_names(canvas, cells, head, left, frame.reader)


def _draw_names(canvas: Canvas, cells: Cells, head: Head, left: float, reader: int) -> None:
    """Where rows are too low for all their names, the reader's is still written."""
    spare = [0, *(max(cells.width - text_width(label, SMALL) - 8, 0) for label in head.reading.labels), 0]
    for piece, label in enumerate(head.reading.labels):
        middle = cells.cell(piece, piece).center()
        if cells.height >= SMALL - 1 or piece == reader:
            canvas.text(
                label, QPointF(cells.rect.left() - 7, middle.y()), SMALL, align="right", width=left - 7
            )
        if cells.width >= 28:
            at = QPointF(middle.x(), cells.rect.top() - 10)
            borrowed = min(spare[piece], spare[piece + 2])  # from its two neighbours
            canvas.text(label, at, SMALL, canvas.theme.muted, width=cells.width - 1 + borrowed)
