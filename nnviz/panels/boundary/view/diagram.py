"""The network: each neuron as a thumbnail of its response, under the buttons and menus that reshape it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.supervised import with_depth
from nnviz.core import names
from nnviz.core.formula import Id
from nnviz.core.settings import replaced
from nnviz.core.supervised.settings import FEATURE_NAMES, MOST_LAYERS, MOST_NEURONS
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.edges import MOST_EDGES, Edges
from nnviz.drawing.edits import choice_menu, click_to_edit
from nnviz.drawing.fonts import LEADING, text_width, wrapped
from nnviz.drawing.handles import Editable, Handle, Menu
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.plots.field_map import class_pixels
from nnviz.drawing.shapes import SQUARE
from nnviz.drawing.theme import BODY, HAIRLINE, LINE, SMALL, THIN
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.view.blocks import Block, blocks

_MAGNIFIED, _MOST_CAPTIONS = 190, 8
_LINE = 19  # units for a line of an input's name
_STRENGTH = 0.85
# The greatest width and the opacity, for up to so many edges.
_EDGE_LOOKS = (40.0, (5.5, 0.9)), (100.0, (3.0, 0.68)), (np.inf, (2.2, 0.68))
_ROW, _ROOMY = 24, 86  # a line's height; the spacing at which − and + fit beside a layer's width
_FRAMED = 54  # the spacing at which they fit under it as buttons


class Diagram:
    """Draws itself, and lives on in its handles."""

    def __init__(self, canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
        self.canvas, self.rect, self.frame, self.host = canvas, rect, frame, canvas.host
        self.network, self.settings = frame.run.network, frame.settings
        self.sizes = sizes = self.network.architecture.sizes
        self.last = len(sizes) - 1
        problem = frame.problem
        groups = () if problem.encoding.plain else problem.encoding.groups
        self.names = problem.input_names()
        if groups:  # each is named once, with the number of its inputs
            named = zip(problem.column_names(), map(len, groups), strict=True)
            self.names = [f"{name} ×{size}" if size > 1 else name for name, size in named]
        thinned = sum(matrix.size for matrix in self.network.weights) > MOST_EDGES
        self.legend_lines = 1 + (thinned and rect.width() < 520)
        self.body = body = rect.adjusted(0, 0, 0, -ROW * self.legend_lines - 4)
        self.marked = sizes[-1] if sizes[-1] > 1 else 0  # outputs that carry their class's marker
        body.setRight(body.right() - 12 * bool(self.marked))
        roomy = len(self.names) <= min(_MOST_CAPTIONS, (body.height() - 60) / 38)
        self.captioned = roomy or (problem.from_table and len(self.names) <= (body.height() - 60) / _LINE)
        widest = max(text_width(name, SMALL) for name in self.names) if self.captioned else 0
        words = " ".join(self.names[:_MOST_CAPTIONS]).split()
        word = max((text_width(word, SMALL) + 4 for word in words), default=0)
        room = min(max(word, widest / 2 + 10, 0.22 * rect.width()), 0.3 * rect.width())
        self.beside = (
            min(widest + 2, room) if widest > 56 or (widest and not roomy) else 0
        )  # long names go to the left
        body.setLeft(body.left() + self.beside + (6 if self.beside else 0))
        narrow = (body.width() - 90) / self.last < _ROOMY and self.last > 2  # its − and + need a third line
        body.setTop(rect.top() + 4 + _ROW * (3 if narrow else 2))
        box = body.left(), body.top(), body.width(), body.height()
        self.blocks = blocks(sizes, box, "beside" if self.beside else "under" if roomy else "none", groups)
        starts = [block.ports(block.rect.right()) for block in self.blocks[:-1]]
        ends = [block.ports(block.rect.left()) for block in self.blocks[1:]]
        self.edges = Edges(self.network.weights, starts, ends)
        self.thickest, opacity = next(look for most, look in _EDGE_LOOKS if self.edges.total <= most)
        self.edges.draw(canvas, self.thickest, opacity)  # under the neurons
        self.edges.add_handle(canvas, self.body, self._weight_handle)
        self._draw_neurons()

    def _draw_neurons(self) -> None:
        canvas, theme = self.canvas, self.canvas.theme
        for column, block in enumerate(self.blocks):
            if column:  # the inputs hold still, as the captions do
                self._thumbnails(canvas, column)
            canvas.add(Handle(inset(block.rect, -6), find=partial(self._neuron_at, column)))
        for layer, j in self.settings.silenced:
            cell = self.blocks[layer + 1].cell(j)
            canvas.box(cell, theme.background, alpha=0.75)
            canvas.line(cell.topLeft(), cell.bottomRight(), theme.ink, THIN)
            canvas.line(cell.topRight(), cell.bottomLeft(), theme.ink, THIN)
        problem, hovered = self.frame.problem, canvas.attention.hovered
        inputs = (problem, self.frame.axes) if problem.from_table else (self.frame.ranges, problem.features)
        button = hovered if hovered and hovered.name.startswith("button") else None
        key = self.network.architecture, inputs, button
        canvas.cached("captions", key, inset(self.rect, -10), self._captions)
        self._biases()
        for id in {canvas.attention.selected, canvas.attention.hovered}:
            self._point_out(id)

    def _thumbnails(self, canvas: Canvas, column: int) -> None:
        block = self.blocks[column]
        stride = max(1, int(self.frame.response_side / min(48, block.side * canvas.pixels_per_unit)))
        canvas.image(*block.atlas(self._tiles(column, stride)))

    def _tiles(self, column: int, stride: int) -> Array:
        theme, frame = self.canvas.theme, self.frame
        if column < self.last:
            return theme.diverging(frame.responses(column, stride), _STRENGTH)
        field = frame.field
        stride = max(1, stride * (field.side // frame.response_side))
        outputs = field.image(field.outputs)[:, ::stride, ::stride]
        if len(outputs) > 1:
            return class_pixels(theme, np.arange(len(outputs))[:, None, None], outputs, _STRENGTH)
        shades = 2 * outputs - 1 if frame.samples.classes else frame.output_shades(outputs)
        return theme.diverging(shades, _STRENGTH)

    def _biases(self) -> None:
        """All the layers at once, with one stroke of the brush for each shade and size."""
        canvas, theme, layers = self.canvas, self.canvas.theme, self.blocks[1:]
        centres = np.concatenate([block.biases for block in layers])
        sides = np.repeat([round(block.bias_side) for block in layers], self.sizes[1:])
        levels = np.round(3 * np.tanh(2 * np.concatenate(self.network.biases)))
        for level, side in set(zip(levels.tolist(), sides.tolist(), strict=True)):
            color = theme.tint(theme.signed(level), abs(level) / 3)
            chosen = centres[(levels == level) & (sides == side)]
            canvas.markers(chosen, SQUARE, color, side / 1.8, outline=theme.muted)

    def _neuron_at(self, column: int, at: QPointF) -> Handle | None:
        block = self.blocks[column]
        near = np.flatnonzero(np.abs(block.biases - (at.x(), at.y())).max(axis=1) <= block.bias_side / 2 + 1)
        if column and len(near):
            return self._weight_handle(column - 1, int(near[0]), -1, QPointF(*block.biases[near[0]]))
        if (j := self.blocks[column].neuron_at(at)) is None:
            return None
        cell, id = self.blocks[column].cell(j), Id("neuron", (column, j))
        if not 0 < column < self.last:
            return Handle(cell, id)
        silenced = sorted({*self.settings.silenced} ^ {(column - 1, j)})
        return Handle(cell, id, click=click_to_edit(self.host, silenced=silenced))

    def _weight_handle(self, layer: int, j: int, i: int, at: QPointF) -> Handle:
        def nudge(value: float) -> None:
            self.host.edit(nudges=(*self.settings.nudges, (layer, j, i, value)))

        weight = self.frame.weight(layer, j, i)
        return Handle(around(at, 16), weight.id, edit=Editable(round(weight.value, 4), nudge, 0.02))

    def _point_out(self, id: Id | None) -> None:
        canvas, sizes = self.canvas, self.sizes
        match id:
            case Id("neuron", (column, j)) if (
                canvas.hovered(id) and column <= self.last and j < sizes[column]
            ):
                canvas.box(self.blocks[column].cell(j), None, canvas.theme.ink, LINE)
                canvas.overlays.append(partial(self._magnify, column, j))
            case Id("w", (layer, j, i)) if self.frame.has_weight(layer, j, i):
                at = QPointF(*self.blocks[layer + 1].biases[j]) + QPointF(0, 20)
                if i >= 0:
                    self.edges.emphasise(canvas, layer, j, i, self.thickest + 1)
                    start, end = self.edges.line(layer, j, i)
                    at = (start + end) / 2 - QPointF(0, 22)
                handles = len(canvas.handles)
                weight, prefix = self.frame.weight(layer, j, i), "b = " if i < 0 else "w = "
                canvas.number(weight, at, SMALL, prefix=prefix, bold=True, pill=True)
                del canvas.handles[handles:]  # a label that follows the pointer must not catch it

    def _magnify(self, column: int, j: int) -> None:
        canvas, theme, cell = self.canvas, self.canvas.theme, self.blocks[column].cell(j)
        side = min(_MAGNIFIED, self.rect.height() - 60)
        top = min(max(cell.center().y() - side / 2 - 24, self.rect.top()), self.rect.bottom() - side - 56)
        card = QRectF(cell.right() + 14, top, side + 16, side + 56)
        canvas.box(card.translated(0, 3), theme.ink, radius=10, alpha=0.15)
        canvas.box(card, theme.background, theme.muted, radius=10)
        picture = QRectF(card.left() + 8, card.top() + 28, side, side)
        canvas.image(picture, self._tiles(column, 1)[j, ::-1])
        canvas.box(picture, None, theme.border)
        title, foot = self._words_for(column, j)
        canvas.text(title, QPointF(card.center().x(), card.top() + 15), SMALL, bold=True, width=side)
        canvas.text(foot, QPointF(card.center().x(), card.bottom() - 14), SMALL, theme.muted, width=side + 8)

    def _words_for(self, column: int, j: int) -> tuple[str, str]:
        """Above and below a magnified neuron."""
        frame, classes = self.frame, self.frame.problem.class_names()
        if column == 0:
            name, encoding = frame.problem.input_names()[j], frame.problem.encoding
            if len(frame.samples.inputs) <= 2 or (owner := encoding.owners[j]) in frame.axes:
                return name, ""
            return name, _("Held at its most common value") if encoding.levels[owner] else _(
                "Held at its median"
            )
        if column == self.last:
            return classes[j if len(classes) > 2 else 1] if classes else frame.problem.target_name(), ""
        title = _("Layer {layer}, neuron {neuron}").format(layer=column, neuron=j + 1)
        silenced = (column - 1, j) in self.settings.silenced
        return title, _("Click to restore it") if silenced else _("Click to silence it")

    def _captions(self, canvas: Canvas) -> None:
        theme, rect = canvas.theme, self.rect
        self._thumbnails(canvas, 0)
        for block in self.blocks:
            if block.side >= 10:
                color = theme.muted if block.side > 20 else theme.border
                canvas.lines(block.outlines, color, canvas.pixel)
        above = QRectF(rect.topLeft(), QPointF(rect.right(), self.body.top()))
        _draw_headings(canvas, above, self.frame, self.blocks)
        for k in range(self.marked):
            cell = self.blocks[-1].cell(k)
            at = QPointF(cell.right() + 11, cell.center().y())
            canvas.marker(at, k, theme.classes[k], min(5.5, cell.height() / 2.5))
        for j, name in enumerate(self.names if self.captioned else ()):
            cell = self.blocks[0].square(j)
            if self.beside:
                width = cell.left() - 6 - rect.left()
                height = (
                    min(len(wrapped(name, width, SMALL)), max(self.blocks[0].pitch // _LINE, 1))
                    * LEADING
                    * SMALL
                )
                box = QRectF(rect.left(), cell.center().y() - height / 2, width, height)
                canvas.paragraph(name, box, SMALL, theme.muted, align="right")
            else:
                at = QPointF(cell.center().x(), cell.bottom() + 11)
                canvas.text(name, at, SMALL, theme.muted, width=60)
        keys = [
            Key(_("positive"), theme.positive),
            Key(_("negative"), theme.negative),
            Key(_("bias"), theme.muted, "hollow", SQUARE),
        ]
        if self.edges.count < self.edges.total:
            drawn, total = map(i18n.integer, (self.edges.count, self.edges.total))
            keys.append(
                Key(_("the strongest {drawn} of {total}").format(drawn=drawn, total=total), theme.border)
            )
        draw_legend(canvas, rect, keys, self.legend_lines)


def _draw_headings(canvas: Canvas, rect: QRectF, frame: BoundaryFrame, blocks: list[Block]) -> None:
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
                resize = partial(host.edit, hidden=resized)
                canvas.button(sign, at + offset, resize if possible else None, name=name)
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
