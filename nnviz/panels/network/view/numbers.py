"""The numbers around the graph's neurons and on its edges."""

import math
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.theme import BODY, SMALL
from nnviz.model.arrays import Array
from nnviz.panels.network.scene.frame import NetworkFrame
from nnviz.panels.network.scene.layer import Layer, Parameters
from nnviz.panels.network.view.actions import Actions
from nnviz.panels.network.view.geometry import Geometry, digits, shortened
from nnviz.panels.network.view.placing import Sizes, label_places

Labels = dict[tuple[int, ...], list[Num]]  # by an edge's neuron and input
_PREFIXES = {"b": "b = ", "z": "z = ", "delta": "δ = ", "dw": "← ", "db": "← ", "w′": "→ ", "b′": "→ "}
_ALONE = {"db": "∂L/∂b = ", "b′": "b′ = "}  # without the bias before them
_BESIDE = 13  # from a neuron's edge to the middle of its line of numbers


class Numbers:
    def __init__(self, canvas: Canvas, frame: NetworkFrame, geometry: Geometry, actions: Actions) -> None:
        self.canvas, self.frame, self.geometry = canvas, frame, geometry
        self.calculation, self.target = frame.calculation, bool(frame.settings.target)
        self._edit = partial(actions.editable, frame.settings)
        self.focus = actions.focus(frame, canvas.attention.selected)
        # Two numbers under each neuron, unless they would crowd the weights.
        sparse, width = (
            all(layer.w.values.size <= 4 for layer in self.calculation.layers),
            self._caption_width(True),
        )
        self.paired = geometry.spacing >= (width + 20 if sparse else 2 * width - 90)

    def draw(self) -> None:
        """In the order of a textbook, which Tab follows: each layer's weights, and then its biases."""
        for layer in self.calculation.layers:
            self._weights(layer)
            for j in range(len(layer.b)):
                self._captions(layer, j)

    def _later(self, layer: Layer) -> list[Parameters]:
        """Its gradients, and its new parameters."""
        errors, after = self.calculation.errors, self.calculation.after
        return [errors[layer.index].gradients, after[layer.index].parameters] if errors else []

    def _caption_width(self, paired: bool) -> float:
        return (digits(self.frame, SMALL) + 26) * (1 + paired)

    def _captions(self, layer: Layer, j: int) -> None:
        """Under a neuron, its bias and the latest number computed for it. Above it, its error."""
        canvas, shape = self.canvas, self.geometry.shape(layer.index + 1, j)
        bias, computed = layer.b[j], [layer.z[j]]
        if self.target and canvas.known(delta := self.calculation.errors[layer.index].delta[j]):
            if self.geometry.two_lines:
                above = QPointF(shape.center().x(), shape.top() - _BESIDE - 1)
                self._line([delta], above, BODY if self.geometry.radius > 30 else SMALL, True)
            else:
                computed.append(delta)
        computed = list(filter(canvas.known, [*computed, *(later.b[j] for later in self._later(layer))]))
        used = [number for number in computed if number.id in canvas.attention.step]
        if self.paired:
            line = [bias, *(used or computed)[-1:]]
        else:
            lasting = [number for number in computed if _name(number) in ("delta", "b′")]
            line = (used or lasting or [bias])[-1:]
        self._line(line, QPointF(shape.center().x(), shape.bottom() + _BESIDE), SMALL)

    def _line(self, numbers: list[Num], centre: QPointF, size: int, bold: bool = False) -> None:
        canvas, theme = self.canvas, self.canvas.theme
        numbers = [shortened(self.frame, number) for number in numbers]
        prefixes = [_PREFIXES[_name(number)] for number in numbers]
        prefixes[0] = _ALONE.get(_name(numbers[0]), prefixes[0])
        widths = [
            text_width(p + canvas.written(n), size, bold) for p, n in zip(prefixes, numbers, strict=True)
        ]
        length = sum(widths) + 10 * (len(numbers) - 1)
        at = QPointF(min(centre.x() - length / 2, self.geometry.rect.right() - length), centre.y())
        canvas.box(QRectF(at.x() - 3, at.y() - 9, length + 6, 18), theme.background, alpha=0.85)
        for prefix, number, width in zip(prefixes, numbers, widths, strict=True):
            color = theme.muted if _name(number) == "z" else None
            canvas.number(
                number, at, size, color, prefix=prefix, align="left", bold=bold, edit=self._edit(number.id)
            )
            at = at + QPointF(width + 10, 0)

    def _weights(self, layer: Layer) -> None:
        for labels, size, room, needed in self._labellings(layer):
            if labels and (places := self._places(layer.index, tuple(labels), room, needed)) is not None:
                for edge, (x, y) in sorted(zip(labels, places.tolist(), strict=True)):
                    if not math.isnan(x):
                        self._label(labels[edge], QPointF(x, y), size)
                return

    def _label(self, numbers: list[Num], centre: QPointF, size: int) -> None:
        for k, number in enumerate(numbers):
            at = centre + QPointF(0, (k - (len(numbers) - 1) / 2) * (size + 9))
            prefix, edit = _PREFIXES.get(_name(number), ""), self._edit(number.id)
            self.canvas.number(
                number, at, SMALL if k else size, prefix=prefix, bold=True, pill=True, edit=edit
            )

    def _labellings(self, layer: Layer) -> Iterator[tuple[Labels, int, Sizes, int]]:
        """Ways to label a layer's edges, the fullest first: the numbers, their type size, their room, and
        how many of them must fit."""
        canvas, edges, usual = self.canvas, list(layer.w.indices()), digits(self.frame, SMALL)
        both: Labels = {}  # the weight, and the latest number computed for it
        for edge in edges:
            known = [later.w[edge] for later in self._later(layer) if canvas.known(later.w[edge])]
            both[edge] = [layer.w[edge], *(shortened(self.frame, number) for number in known[-1:])]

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
        used = [edge for edge in edges if layer.w[edge].id in canvas.attention.step]
        chosen = used or [edge for edge in edges if (layer.index, edge[0]) == self.focus]
        latest = {edge: numbers[-1:] for edge, numbers in both.items()}
        if self.frame.topic == "delta":  # the error flows back along the weights themselves
            latest |= {edge: both[edge][:1] for edge in used}
        few = {edge: latest[edge] for edge in chosen}
        mixed = few | {edge: numbers[:1] for edge, numbers in both.items() if edge not in few}
        for labels, needed in ((latest, len(edges)), (mixed, len(edges)), (mixed, len(few))):
            room = tuple((width(numbers, SMALL), SMALL + 10) for numbers in labels.values())
            yield labels, SMALL, room, needed

    def _places(
        self, layer: int, edges: tuple[tuple[int, ...], ...], size: Sizes, needed: int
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


def _name(number: Num) -> str:
    return number.id.name if number.id else ""
