"""A layer's equations as matrices, written W x or x W."""

import re
from collections.abc import Sequence
from typing import overload

from nnviz.core.formula import Equation, Matrix, Node, Num, Row, math
from nnviz.core.quantity import Quantity
from nnviz.panels.network.scene.calculation import Calculation

_FUNCTIONS = {"linear": "", "step": "H", "sigmoid": "σ", "tanh": "tanh", "relu": "ReLU", "softmax": "softmax"}
_MANY = 64  # entries; a matrix with more is lit as a whole


class Rows(Sequence[tuple[Num, ...]]):
    """A quantity's, or its columns if `turned`. Each is made only when read: a layer has thousands."""

    def __init__(self, quantity: Quantity, turned: bool) -> None:
        self.quantity, self.turned = quantity, turned
        self._shape = quantity.values.reshape(len(quantity), -1).shape

    def __len__(self) -> int:
        return int(self._shape[1] if self.turned else self._shape[0])

    @overload
    def __getitem__(self, k: int) -> tuple[Num, ...]: ...
    @overload
    def __getitem__(self, k: slice) -> list[tuple[Num, ...]]: ...
    def __getitem__(self, k: int | slice) -> tuple[Num, ...] | list[tuple[Num, ...]]:
        if isinstance(k, slice):
            return list(self)[k]
        (down, across), axes = self._shape, len(self.quantity.shape)
        k = range(len(self))[k]
        indices = [(j, k) for j in range(down)] if self.turned else [(k, i) for i in range(across)]
        return tuple(self.quantity[index[:axes]] for index in indices)


class LayerEquations:
    """With `only`, just that neuron's row of each matrix."""

    def __init__(self, calculation: Calculation, layer: int, only: int | None = None) -> None:
        self._calculation, self._layer, self._only = calculation, calculation.layers[layer], only
        self._flipped = calculation.settings.order == "xW"

    def of(self, topic: str) -> list[Equation]:
        """For a step about this quantity. The loss goes with the output, the new loss with the update."""
        match topic:
            case "delta":
                return self._delta()
            case "dw" | "db":
                return self._gradient()
            case "w′" | "loss′":
                return self._update()
        return self._forward()

    def _matrix(self, quantity: Quantity, transposed: bool = False) -> Matrix:
        symbol = quantity.symbol
        if transposed:
            symbol = f"({symbol})^T" if len(symbol) > 1 else f"{symbol}^T"
        id = quantity.id if quantity.values.size > _MANY else None
        return Matrix(Rows(quantity, transposed != self._flipped), symbol, id)

    def _own(self, quantity: Quantity) -> Matrix:
        """Of a quantity that has a row for each neuron."""
        if self._only is None:
            return self._matrix(quantity)
        row = Rows(quantity, turned=False)[self._only]
        symbol = re.sub("[Wbδ]′?", rf"\g<0>_{{{self._only + 1}}}", quantity.symbol)
        return Matrix([(entry,) for entry in row] if self._flipped else [row], symbol)

    def _product(self, left: Node, right: Node) -> Row:
        return math("# × #", *((right, left) if self._flipped else (left, right)))

    def _forward(self) -> list[Equation]:
        layer = self._layer
        w, h, b, z, a = map(self._matrix, (layer.w, layer.inputs, layer.b, layer.z, layer.a))
        if layer.activation in _FUNCTIONS:
            activated = math(_FUNCTIONS[layer.activation] + "(#)", z)
        else:
            activated = math("max(0, #) + # × min(0, #)", z, layer.leak[()], z)
        return [Equation(z, math("# + #", self._product(w, h), b)), Equation(a, activated)]

    def _delta(self) -> list[Equation]:
        errors = self._calculation.errors[self._layer.index]
        if not (errors.by_slope or errors.simple):  # a softmax's have no short form as matrices
            return [errors.delta.equation(j) for j in range(min(len(errors.delta), 3))]
        if following := errors.following:
            back = self._matrix(following.layer.w, transposed=True)
            blame = self._product(back, self._matrix(following.delta))
        else:
            blame = math("# − #", self._matrix(self._layer.a), self._matrix(errors.y))
        formula = blame if errors.simple else math("(#) ⊙ #", blame, self._matrix(errors.slope))
        return [Equation(self._matrix(errors.delta), formula)]

    def _gradient(self) -> list[Equation]:
        errors = self._calculation.errors[self._layer.index]
        delta, inputs = self._own(errors.delta), self._matrix(self._layer.inputs, transposed=True)
        return [
            Equation(self._own(errors.gradients.w), self._product(delta, inputs)),
            Equation(self._own(errors.gradients.b), math("#", delta)),
        ]

    def _update(self) -> list[Equation]:
        calculation, old = self._calculation, self._layer
        new, gradients = calculation.after[old.index], calculation.errors[old.index].gradients
        return [
            Equation(
                self._own(after), math("# − # × #", self._own(before), calculation.eta, self._own(slope))
            )
            for after, before, slope in ((new.w, old.w, gradients.w), (new.b, old.b, gradients.b))
        ]
