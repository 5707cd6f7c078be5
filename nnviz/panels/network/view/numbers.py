"""Where the graph's neurons go, and the numbers around them and on its edges."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import brief, largest_type
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import around
from nnviz.drawing.legend import ROW
from nnviz.drawing.theme import BODY, SMALL
from nnviz.model.arrays import Array
from nnviz.panels.network.scene import NetworkFrame
from nnviz.panels.network.scene.calculation import Layer, Parameters
from nnviz.panels.network.view.actions import Actions

_HEADER, _FOOTER = 52, ROW + 6
_LINE = 22  # of numbers above or below a neuron
_LEAST_RADIUS, _MOST_RADIUS = 20, 48
_TYPE = 0.56  # the largest size of a neuron's number, as a share of its radius
Labels = dict[tuple[int, ...], list[Num]]  # by an edge's neuron and input
_PREFIXES = {"b": "b = ", "z": "z = ", "delta": "δ = ", "dw": "← ", "db": "← ", "w′": "→ ", "b′": "→ "}
_ALONE = {"db": "∂L/∂b = ", "b′": "b′ = "}  # without the bias before them
_BESIDE = 13  # from a neuron's edge to the middle of its line of numbers
Four = tuple[float, ...]
Sizes = tuple[tuple[float, float], ...]
_SHARES = np.linspace(0.06, 0.94, 45)
_ATTEMPTS = 12
_DENSE = 9  # weights in a layer


def digits(frame: NetworkFrame, size: int) -> float:
    """The width of a usual number."""
    return text_width("−0." + "0" * max(frame.decimals, 3), size, True)


def shortened(frame: NetworkFrame, number: Num) -> Num:
    """From 100 on, a computed number gives up decimals to stay near that width. The card has them all."""
    return number if number.given or abs(number.value) < 100 else brief(number, frame.decimals)


def has_room_for_numbers(frame: NetworkFrame, rect: QRectF) -> bool:
    sizes = frame.settings.sizes
    pitch = (rect.height() - _HEADER - _FOOTER) / max(sizes)
    margins = 220 if frame.settings.target else 130
    spacing = (rect.width() - margins) / (len(sizes) - 1)
    return pitch >= 2 * _LEAST_RADIUS + _LINE and spacing >= 2 * digits(frame, SMALL) + 62


class Geometry:
    def __init__(self, frame: NetworkFrame, rect: QRectF) -> None:
        sizes, target = frame.settings.sizes, bool(frame.settings.target)
        self.rect, self.numbered = rect, has_room_for_numbers(frame, rect)
        body = rect.adjusted(0, _HEADER, 0, -_FOOTER)
        pitch = min(body.height() / max(sizes), 210)
        self.roomy = self.numbered and rect.width() / len(sizes) > 210
        number = digits(frame, SMALL)
        if self.roomy:
            margin, loss = 76.0, max(min(0.17 * rect.width(), 190), number + 30)
        elif self.numbered:
            margin, loss = 48 if target else 58, number + 42
        else:
            margin, loss = max(40, 0.6 * number), number + 18
        self.xs = np.linspace(rect.left() + margin * 0.85, rect.right() - margin - loss * target, len(sizes))
        self.spacing = float(self.xs[1] - self.xs[0])
        # With room for two lines between neurons, δ is written above each. Else it shares the line below.
        self.two_lines = target and pitch >= 2 * (_LEAST_RADIUS + 4 + _LINE)
        if self.numbered:
            free = pitch - _LINE * (1 + self.two_lines) - 4
            self.radius = min(max(free / 2, _LEAST_RADIUS), _MOST_RADIUS, self.spacing / 5.5)
        else:
            self.radius = max(1.5, min(0.4 * pitch, 18))
        # A network too large for all its numbers may still have room for each neuron's own.
        self.valued = self.numbered or (self.radius >= 10 and self.spacing >= digits(frame, SMALL) + 50)
        widest = min(0.42 * self.spacing, 1.7 * margin, (margin + loss - 30) / 1.5 if target else np.inf) - 10
        self.size = largest_type(lambda size: size <= _TYPE * self.radius and digits(frame, size) <= widest)
        self.width = max(2 * self.radius, (digits(frame, self.size) + 10) * self.valued)
        self.loss_width = digits(frame, self.size) + (22 if self.roomy else 10)
        self.loss_x = rect.right() - max(self.loss_width / 2, 50 * self.roomy)
        middle = body.center().y() - (_LINE / 2 if self.numbered and not self.two_lines else 0)
        self.centres = []
        for x, size in zip(self.xs, sizes, strict=True):
            spread = pitch if self.numbered else min(body.height() / size, max(pitch, 46))
            heights = middle + (np.arange(size) - (size - 1) / 2) * spread
            self.centres.append(np.column_stack((np.full(size, x), heights)))

    def shape(self, column: int, j: int) -> QRectF:
        return around(QPointF(*self.centres[column][j]), self.width, 2 * self.radius)


class Numbers:
    def __init__(self, canvas: Canvas, frame: NetworkFrame, geometry: Geometry, actions: Actions) -> None:
        self.canvas, self.frame, self.geometry = canvas, frame, geometry
        self.calculation, self.target = frame.calculation, bool(frame.settings.target)
        self._edit = partial(actions.editable, frame.settings)
        self.focus = actions.focus(frame, canvas.attention.selected)
        # During a step, only its own weights are labelled in a dense network. The pointer tells the others.
        largest = max(layer.w.values.size for layer in self.calculation.layers)
        self.dense = frame.step > 0 and largest > _DENSE
        # Two numbers under each neuron, unless they would crowd the weights.
        sparse = all(layer.w.values.size <= 4 for layer in self.calculation.layers)
        width = self._caption_width(True)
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
            edit = self._edit(number.id)
            canvas.number(number, at, size, color, prefix=prefix, align="left", bold=bold, edit=edit)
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
        for size in () if self.dense else (BODY, SMALL):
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
        ways = (latest, len(edges)), (mixed, len(edges)), (mixed, len(few))
        for labels, needed in ((few, len(few)), (few, 1)) if self.dense else ways:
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


@lru_cache(maxsize=64)
def label_places(
    edges: tuple[Four, ...], sizes: Sizes, obstacles: tuple[Four, ...], needed: int
) -> Array | None:
    """Centres (edges, 2) for labels of these sizes, or None if the first `needed` do not fit.

    Any later one that does not fit is NaN.
    An edge is x, y, x, y. An obstacle is a box: centre x, centre y, width, height.
    """
    start, end = np.hsplit(np.array(edges), 2)
    spots = start[:, None] + _SHARES[:, None] * (end - start)[:, None]  # (edges, shares, 2)
    boxes, size = np.array(obstacles), np.array(sizes)[:, None]
    covering = np.abs(spots[:, :, None] - boxes[:, :2]) < (boxes[:, 2:] + size[:, None]) / 2
    free = ~covering.all(axis=-1).any(axis=-1)
    if not free[:needed].any(axis=1).all():
        return None
    # A label near another edge could belong to either, so such places come last.
    heights = start[:, 1, None] + _SHARES * (end - start)[:, 1, None]
    nearness = np.maximum(0, 1 - np.abs(heights[:, None] - heights) / (sizes[0][1] + 40)) ** 2
    cost = nearness.sum(axis=0) + 0.3 * np.abs(_SHARES - 0.49)
    order = list(range(len(spots)))
    for attempt in range(_ATTEMPTS):
        if attempt == _ATTEMPTS // 2:  # pack them from the ends instead
            cost = np.broadcast_to(-np.abs(_SHARES - 0.5), cost.shape)
        places, left = np.full((len(spots), 2), np.nan), free.copy()
        for edge in order:
            if left[edge].any():
                places[edge] = spots[edge, np.where(left[edge], cost[edge], np.inf).argmin()]
                left &= ~(np.abs(spots - places[edge]) < (size + size[edge]) / 2).all(axis=-1)
            elif edge < needed:
                order.insert(0, order.pop(order.index(edge)))  # it chooses first next time
                break
        else:
            return places
    return None
