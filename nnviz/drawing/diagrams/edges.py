"""The weights between two columns of neurons, as lines: colour is the sign, and width is the size."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.legend import Key
from nnviz.drawing.shapes import straight
from nnviz.drawing.theme import Theme
from nnviz.i18n import _
from nnviz.model.arrays import Array

MOST_EDGES = 2000
_CROWD = 400  # more edges than this are all hairlines, which draw many times faster
_LEVELS = 8
_REACH = 5  # units from the pointer


class Edges:
    """`starts[l]` is (inputs, 2) and `ends[l]` is (outputs, 2), for the weights of layer l."""

    def __init__(self, weights: Sequence[Array], starts: Sequence[Array], ends: Sequence[Array]) -> None:
        self.weights, self.starts, self.ends = weights, starts, ends
        self.total = sum(matrix.size for matrix in weights)

    def line(self, layer: int, j: int, i: int) -> tuple[QPointF, QPointF]:
        return QPointF(*self.starts[layer][i]), QPointF(*self.ends[layer][j])

    @property
    def count(self) -> int:
        """Of those drawn."""
        return min(self.total, MOST_EDGES)

    @cached_property
    def _drawn(self) -> list[tuple[Array, Array]]:
        """For each layer, the flat indices and lines of its strongest: its fair share of MOST_EDGES."""
        room, drawn = MOST_EDGES, {}
        for done, layer in enumerate(np.argsort([matrix.size for matrix in self.weights])):
            sizes, inputs = np.abs(self.weights[layer]).ravel(), self.weights[layer].shape[1]
            count = min(len(sizes), room // (len(self.weights) - done))
            kept = np.argpartition(-sizes, count - 1)[:count] if count < len(sizes) else np.arange(count)
            ends = self.starts[layer][kept % inputs], self.ends[layer][kept // inputs]
            drawn[layer] = kept, np.hstack(ends)
            room -= count
        return [drawn[layer] for layer in sorted(drawn)]

    def draw(self, canvas: Canvas, thickest: float, boldness: float = 1.0) -> None:
        """A `boldness` below 1 pales them."""
        values = np.concatenate(
            [matrix.ravel()[kept] for matrix, (kept, _lines) in zip(self.weights, self._drawn, strict=True)]
        )
        lines = np.concatenate([lines for _kept, lines in self._drawn])
        crowded = len(values) > _CROWD
        strength = np.abs(values) / (np.abs(values).max() or 1) if crowded else _strength(values)
        levels = (np.sign(values) * np.ceil(strength * _LEVELS)).astype(int)
        for level in sorted(set(levels.tolist()), key=abs):
            share = abs(level) / _LEVELS
            tint = 0.15 + 0.75 * share if crowded else boldness * (0.45 + 0.4 * share)
            color = canvas.theme.tint(canvas.theme.signed(level), tint)
            hairline = crowded or abs(level) <= (len(values) + 40) // 100  # the weakest of many
            width = canvas.pixel if hairline else 1 + (thickest - 1) * share
            canvas.lines(lines[levels == level], color, width)

    def emphasise(self, canvas: Canvas, layer: int, j: int, i: int, thickest: float) -> None:
        weight = float(self.weights[layer][j, i])
        width = 1 + (thickest - 1) * float(_strength(np.asarray(weight)))
        canvas.line(*self.line(layer, j, i), canvas.theme.highlight, width + 1.4 * thickest)
        canvas.line(*self.line(layer, j, i), canvas.theme.signed(weight), width)

    def add_routes(self, canvas: Canvas, edge_of: Callable[[Id], tuple[int, ...] | None]) -> None:
        """Lets values travel along them. `edge_of` gives the layer, j and i of a weight or its gradient."""

        def route(id: Id) -> QPainterPath | None:
            return straight(*self.line(*edge)) if (edge := edge_of(id)) else None

        canvas.routes.append(route)

    def add_handle(
        self, canvas: Canvas, rect: QRectF, handle: Callable[[int, int, int, QPointF], Handle]
    ) -> None:
        """`handle` gets the layer, j and i of the edge under the pointer, and the pointer."""

        def find(at: QPointF) -> Handle | None:
            for layer, (kept, lines) in enumerate(self._drawn):
                if lines[0, 0] <= at.x() <= lines[0, 2]:
                    along, offset = lines[:, 2:] - lines[:, :2], (at.x(), at.y()) - lines[:, :2]
                    area = along[:, 0] * offset[:, 1] - along[:, 1] * offset[:, 0]
                    distance = np.abs(area) / np.hypot(*along.T)
                    if distance.min() <= _REACH:
                        j, i = divmod(int(kept[distance.argmin()]), self.weights[layer].shape[1])
                        return handle(layer, j, i, at)
            return None

        canvas.add(Handle(rect, find=find))


def _strength(weights: Array) -> Array:
    """From 0 to 1, so that no weight is too thick to draw."""
    return np.asarray(np.tanh(np.abs(weights) / 1.5))


def weight_keys(theme: Theme) -> list[Key]:
    return [Key(_("positive weight"), theme.positive), Key(_("negative weight"), theme.negative)]
