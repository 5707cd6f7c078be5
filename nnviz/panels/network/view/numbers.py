"""The numbers around the graph's neurons and on its edges."""

import math
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.theme import BODY, SMALL
from nnviz.model.arrays import Array
from nnviz.panels.network.scene.frame import NetworkFrame
from nnviz.panels.network.scene.values import BIAS
from nnviz.panels.network.view.actions import Actions
from nnviz.panels.network.view.geometry import Geometry, digits, shortened
from nnviz.panels.network.view.placing import Sizes, label_places

Labels = dict[tuple[int, int], list[Num]]  # by an edge's neuron and input
_PREFIXES = {"w": "b = ", "z": "z = ", "delta": "δ = ", "gradient": "← ", "new": "→ "}
_ALONE = {"← ": "∂L/∂b = ", "→ ": "b′ = "}  # without the bias before them
_BESIDE = 13  # from a neuron's edge to the middle of its line of numbers


class Numbers:
    def __init__(self, canvas: Canvas, frame: NetworkFrame, geometry: Geometry, actions: Actions) -> None:
        self.canvas, self.frame, self.geometry, self.actions = canvas, frame, geometry, actions
        self.v, self.target = frame.values, bool(frame.settings.target)
        self.focus = actions.focus(frame, canvas.attention.selected)
        # Two numbers under each neuron, unless they would crowd the weights.
        sparse, width = max(matrix.size for matrix in self.v.network.weights) <= 4, self._caption_width(True)
        self.paired = geometry.spacing >= (width + 20 if sparse else 2 * width - 90)

    def draw(self) -> None:
        """In the order of a textbook, which Tab follows: each layer's weights, and then its biases."""
        for layer in range(self.v.depth):
            self._weights(layer)
            for j in range(self.v.sizes[layer + 1]):
                self._captions(layer, j)

    def _write(self, number: Num, at: QPointF, size: int, **look: Any) -> None:
        edit = self.actions.editable(self.frame.settings, number.id)
        self.canvas.number(number, at, size, edit=edit, **look)

    def _later(self, layer: int, j: int, i: int) -> list[Num]:
        """A parameter's gradient and its new value, as far as they are known."""
        kinds = (("gradient", self.v.gradient), ("new", self.v.after.w)) if self.target else ()
        known = (make(layer, j, i) for kind, make in kinds if self.frame.known((kind, layer, j, i)))
        return [shortened(self.frame, number) for number in known]

    def _caption_width(self, paired: bool) -> float:
        return (digits(self.frame, SMALL) + 26) * (1 + paired)

    def _captions(self, layer: int, j: int) -> None:
        """Under a neuron, its bias and the latest number computed for it. Above it, its error."""
        canvas, v, shape = self.canvas, self.v, self.geometry.shape(layer + 1, j)
        bias, z = v.w(layer, j, BIAS), v.z(layer, j)
        computed = [z] * self.frame.known(z.id)
        if self.target and self.frame.known(("delta", layer, j)):
            if self.geometry.two_lines:
                above = QPointF(shape.center().x(), shape.top() - _BESIDE - 1)
                self._line([v.delta(layer, j)], above, BODY if self.geometry.radius > 30 else SMALL, True)
            else:
                computed.append(v.delta(layer, j))
        computed += self._later(layer, j, BIAS)
        used = [number for number in computed if number.id in canvas.attention.step]
        if self.paired:
            line = [bias, *(used or computed)[-1:]]
        else:
            lasting = [number for number in computed if _prefix(number) in ("δ = ", "→ ")]
            line = (used or lasting or [bias])[-1:]
        self._line(line, QPointF(shape.center().x(), shape.bottom() + _BESIDE), SMALL)

    def _line(self, numbers: list[Num], centre: QPointF, size: int, bold: bool = False) -> None:
        canvas, theme = self.canvas, self.canvas.theme
        numbers = [shortened(self.frame, number) for number in numbers]
        prefixes = [_prefix(number) for number in numbers]
        prefixes[0] = _ALONE.get(prefixes[0], prefixes[0])
        widths = [
            text_width(p + canvas.written(n), size, bold) for p, n in zip(prefixes, numbers, strict=True)
        ]
        length = sum(widths) + 10 * (len(numbers) - 1)
        at = QPointF(min(centre.x() - length / 2, self.geometry.rect.right() - length), centre.y())
        canvas.box(QRectF(at.x() - 3, at.y() - 9, length + 6, 18), theme.background, alpha=0.85)
        for prefix, number, width in zip(prefixes, numbers, widths, strict=True):
            color = theme.muted if prefix == _PREFIXES["z"] else None
            self._write(number, at, size, prefix=prefix, align="left", color=color, bold=bold)
            at = at + QPointF(width + 10, 0)

    def _weights(self, layer: int) -> None:
        for labels, size, room, needed in self._labellings(layer):
            if labels and (places := self._places(layer, tuple(labels), room, needed)) is not None:
                for edge, (x, y) in sorted(zip(labels, places.tolist(), strict=True)):
                    for k, number in enumerate(() if math.isnan(x) else labels[edge]):
                        at = QPointF(x, y + (k - (len(labels[edge]) - 1) / 2) * (size + 9))
                        prefix = "" if number.given else _prefix(number)
                        self._write(number, at, SMALL if k else size, prefix=prefix, bold=True, pill=True)
                return

    def _labellings(self, layer: int) -> Iterator[tuple[Labels, int, Sizes, int]]:
        """Ways to label a layer's edges, the fullest first: the numbers, their type size, their room, and
        how many of them must fit."""
        v, canvas = self.v, self.canvas
        edges = [(j, i) for j in range(v.sizes[layer + 1]) for i in range(v.sizes[layer])]
        usual = digits(self.frame, SMALL)
        both = {edge: [v.w(layer, *edge), *self._later(layer, *edge)[-1:]] for edge in edges}

        def width(numbers: list[Num], size: int) -> float:
            """A computed number gets the usual room at least, so that it holds still as it changes."""
            length = text_width(canvas.written(numbers[0]), size, True)
            return size + (length if numbers[0].given else max(length, usual) + 16)

        # Room is kept for what later steps will write under the weights, so that the labels hold still.
        for size in (BODY, SMALL):
            widest = max(width(numbers, size) for numbers in both.values())
            widest = max(widest, (usual + 16 + size) * self.target)
            yield both, size, ((widest, (1 + self.target) * (size + 10)),) * len(edges), len(edges)
        # Then one number each: the latest everywhere, or else only where the step is.
        used = [edge for edge in edges if ("w", layer, *edge) in canvas.attention.step]
        chosen = used or [edge for edge in edges if (layer, edge[0]) == self.focus]
        latest = {edge: numbers[-1:] for edge, numbers in both.items()}
        if self.frame.now.kind == "delta":  # the error flows back along the weights themselves
            latest |= {edge: both[edge][:1] for edge in used}
        few = {edge: latest[edge] for edge in chosen}
        mixed = few | {edge: numbers[:1] for edge, numbers in both.items() if edge not in few}
        for labels, needed in ((latest, len(edges)), (mixed, len(edges)), (mixed, len(few))):
            room = tuple((width(numbers, SMALL), SMALL + 10) for numbers in labels.values())
            yield labels, SMALL, room, needed

    def _places(
        self, layer: int, edges: tuple[tuple[int, int], ...], size: Sizes, needed: int
    ) -> Array | None:
        g, obstacles = self.geometry, []
        for column in (layer, layer + 1):
            for x, y in g.centres[column].tolist():
                obstacles.append((x, y, g.width - 4, 2 * g.radius - 6))
                if column:
                    obstacles.append((x, y + g.radius + _BESIDE, self._caption_width(self.paired), 14))
                if column and g.two_lines:
                    obstacles.append((x, y - g.radius - _BESIDE, digits(self.frame, BODY) + 32, 16))
        starts, ends = (points.tolist() for points in g.centres[layer : layer + 2])
        return label_places(tuple((*starts[i], *ends[j]) for j, i in edges), size, tuple(obstacles), needed)


def _prefix(number: Num) -> str:
    id: Any = number.id
    return _PREFIXES[id[0]]
