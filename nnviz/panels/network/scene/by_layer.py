"""The same equations as matrices, written W x or x W."""

from collections.abc import Callable

from nnviz.core.formula import Equation, Matrix, Node, Num, Row, math, matrix, transposed
from nnviz.model.losses import is_matched
from nnviz.panels.network.scene import by_neuron
from nnviz.panels.network.scene.values import BIAS, NetworkValues

_FUNCTIONS = {"linear": "", "step": "H", "sigmoid": "σ", "tanh": "tanh", "relu": "ReLU", "softmax": "softmax"}


class Layer:
    """With `only`, just that neuron's row of the weights."""

    def __init__(self, v: NetworkValues, layer: int, only: int | None = None) -> None:
        self.v, self.layer = v, layer
        self.neurons = range(v.sizes[layer + 1]) if only is None else range(only, only + 1)
        self._only = only
        self._flipped = v.settings.order == "xW"

    def _written(self, rows: list[list[Num]], symbol: str) -> Matrix:
        return transposed(matrix(rows), symbol) if self._flipped else matrix(rows, symbol)

    def _product(self, left: Node, right: Node) -> Row:
        return math("# × #", *((right, left) if self._flipped else (left, right)))

    def _mark(self, letter: str) -> str:
        return self.v.mark(letter, self.layer, self._only)

    def _vector(self, entry: Callable[[int, int], Num], symbol: str) -> Matrix:
        return self._written([[entry(self.layer, j)] for j in self.neurons], symbol)

    def _weights(self, row: Callable[[int, int], list[Num]], symbol: str) -> Matrix:
        return self._written([row(self.layer, j) for j in self.neurons], symbol)

    def _biases(self, entry: Callable[[int, int, int], Num], symbol: str) -> Matrix:
        return self._vector(lambda layer, j: entry(layer, j, BIAS), symbol)

    def _parameters(self, v: NetworkValues) -> tuple[Matrix, Matrix]:
        """W and b, before the update or after it."""
        return self._weights(v.weights, self._mark("W" + v.prime)), self._biases(
            v.w, self._mark("b" + v.prime)
        )

    def _column(self, column: int) -> Matrix:
        v = self.v
        return self._written([[v.a(column, j)] for j in range(v.sizes[column])], v.activation_symbol(column))

    def weighted_sum(self) -> Equation:
        weights, biases = self._parameters(self.v)
        product = self._product(weights, self._column(self.layer))
        return Equation(self._vector(self.v.z, self._mark("z")), math("# + #", product, biases))

    def activation(self) -> Equation:
        v, z = self.v, self._vector(self.v.z, self._mark("z"))
        name = v.settings.activations[self.layer]
        if name in _FUNCTIONS:
            formula = math(_FUNCTIONS[name] + "(#)", z)
        else:
            formula = math("max(0, #) + # × min(0, #)", z, v.leak(self.layer), z)
        return Equation(self._column(self.layer + 1), formula)

    def delta(self) -> list[Equation]:
        v, layer, name = self.v, self.layer, self.v.settings.activations[self.layer]
        result = self._vector(v.delta, self._mark("δ"))
        slopes = self._vector(v.slope, f"f′({self._mark('z')})")
        if layer < v.depth - 1:
            above = Layer(v, layer + 1)
            back = transposed(above._weights(v.weights, ""), f"({above._mark('W')})^T")
            blame = self._product(back, above._vector(v.delta, above._mark("δ")))
            return [Equation(result, math("(#) ⊙ #", blame, slopes))]
        error = math("# − #", self._column(v.depth), self._vector(lambda _layer, j: v.y(j), "y"))
        if name == "softmax" and (v.settings.loss == "squared" or not v.targets_sum_to_one):
            return [by_neuron.delta(v, layer, j)[-1] for j in self.neurons[:3]]
        matched = is_matched(v.settings.loss, name)
        return [Equation(result, error if matched else math("(#) ⊙ #", error, slopes))]

    def _gradients(self) -> tuple[Matrix, Matrix]:
        weights, biases = (rf"\frac{{∂L}}{{∂{self._mark(letter)}}}" for letter in "Wb")
        return self._weights(self.v.gradients, weights), self._biases(self.v.gradient, biases)

    def gradient(self) -> list[Equation]:
        v, (weights, biases) = self.v, self._gradients()
        errors, symbol = self._vector(v.delta, self._mark("δ")), v.activation_symbol(self.layer)
        inputs = transposed(self._column(self.layer), f"({symbol})^T" if len(symbol) > 1 else f"{symbol}^T")
        return [Equation(weights, self._product(errors, inputs)), Equation(biases, math("#", errors))]

    def update(self) -> list[Equation]:
        v = self.v
        parts = zip(self._parameters(v.after), self._parameters(v), self._gradients(), strict=True)
        return [by_neuron.descended(v, new, old, gradient) for new, old, gradient in parts]
