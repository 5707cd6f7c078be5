"""One example's forward pass, backward pass and update, and the order of their steps."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from nnviz.core.formula import Id, Num, Row, math, total
from nnviz.core.quantity import Quantity
from nnviz.core.steps import Steps
from nnviz.model.backprop import Workspace, trace
from nnviz.model.network import Network
from nnviz.model.optimizers import Optimizer
from nnviz.panels.network.scene.layer import Layer, LayerErrors, Parameters, vector
from nnviz.panels.network.scene.settings import NetworkSettings

FEW_WEIGHTS = 40  # up to these, each weight's gradient has a step of its own


class Calculation:
    """Without a target there is no loss, and `errors` and `after` are empty."""

    def __init__(self, settings: NetworkSettings) -> None:
        self.settings, self.sizes, self.depth = settings, settings.sizes, len(settings.weights)
        softmax, by_layer = settings.activations[-1] == "softmax", settings.step_by == "layer"
        self.steps = _order(self.sizes, softmax, bool(settings.target), by_layer).anew()
        self.network = network = Network.from_layers(
            settings.weights, settings.biases, settings.activations, settings.loss
        )
        for layer, slope in network.slopes.items():
            slope[...] = settings.slopes[layer]
        self.trace = trace(network, settings.input, settings.target)
        self.x = vector("x", "x", self.trace.x)
        self.layers = self._forward(self.trace, [Parameters.given(network, k) for k in range(self.depth)])
        self.columns = [self.x, *(layer.a for layer in self.layers)]
        self.errors: list[LayerErrors] = []
        self.after: list[Layer] = []
        if settings.target:
            self.y = vector("y", "y", np.array(settings.target))
            loss = Quantity("loss", "L", np.asarray(self.trace.loss), lambda: self._loss(self.columns[-1]))
            self.loss = self.steps.define(loss)[()]
            self._backward()
            self._update()

    def _forward(self, work: Workspace, parameters: Sequence[Parameters], prime: str = "") -> list[Layer]:
        layers: list[Layer] = []
        for index, own in enumerate(parameters):
            layers.append(layer := Layer(work, index, layers[-1].a if layers else self.x, own, prime))
            for quantity in (*own, layer.z, layer.a):
                self.steps.define(quantity)
        return layers

    def _loss(self, outputs: Iterable[Num]) -> Row:
        pairs = list(zip(outputs, self.y, strict=True))
        if self.settings.loss == "squared":
            squares = total((math("(# − #)^2", a, y) for a, y in pairs), most=4)
            return math("½ × #" if len(pairs) == 1 else "½ × [#]", squares)
        if self.settings.activations[-1] == "softmax":
            terms = [math("# × ln(#)", y, a) for a, y in pairs]
        else:
            terms = [math("# × ln(#) + (1 − #) × ln(1 − #)", y, a, y, a) for a, y in pairs]
        return math("−[#]", total(terms, most=4))

    def _backward(self) -> None:
        errors = None
        for layer in reversed(self.layers):
            self.errors.insert(0, errors := LayerErrors(self.trace, layer, errors, self.y))
            for quantity in (errors.delta, errors.gradients.w, errors.gradients.b):
                self.steps.define(quantity)
            if errors.by_slope:
                self.steps.define(errors.slope)
            if layer.learns_leak:
                self.steps.define(errors.gradients.leak)

    def _update(self) -> None:
        steps, settings = self.steps, self.settings
        self.eta = Num(settings.learning_rate, "η", Id("eta"), given=True, decimals=8)
        self.updated = self.network.copy()
        with np.errstate(all="ignore"):
            Optimizer("sgd", self.updated.parameters).update(self.trace.gradient.parameters, self.eta.value)
        work = trace(self.updated, settings.input, settings.target)
        self.after = self._forward(work, [own.descended(self.eta, self.updated) for own in self.errors], "′")

        def formula() -> Row:
            """A worksheet would list the new outputs as given if they had symbols, and ŷ′ is nearly ŷ."""
            return self._loss(replace(a, symbol="") for a in self.after[-1].a)

        loss = Quantity("loss′", "L′", np.asarray(work.loss), formula, lambda: math("L(W′, b′)"))
        self.loss_after = steps.define(loss)[()]
        steps.number("change", "ΔL", work.loss - self.loss.value, math("# − #", self.loss_after, self.loss))


calculation_of = lru_cache(maxsize=2)(Calculation)  # every step shares it


@lru_cache(maxsize=16)
def _order(sizes: tuple[int, ...], softmax: bool, backward: bool, by_layer: bool) -> Steps:
    """A step is about a whole layer, a neuron or a weight. PReLU's slope goes with its layer's last bias."""
    steps, layers = Steps(), range(len(sizes) - 1)
    few = not by_layer and sum(sizes[layer] * sizes[layer + 1] for layer in layers) <= FEW_WEIGHTS

    def places(layer: int) -> list[tuple[int, ...]]:
        return [(layer,)] if by_layer else [(layer, j) for j in range(sizes[layer + 1])]

    def add_each(layer: int, *names: str) -> None:
        for place in places(layer):
            steps.add(*(Id(name, place) for name in names))

    def with_leak(bias: Id, leak: str) -> list[Id]:
        layer, *neuron = bias.place
        return [bias, Id(leak, (layer,))] if neuron in ([], [sizes[layer + 1] - 1]) else [bias]

    for layer in layers:
        if softmax and layer == layers[-1]:  # no probability is known until every score is
            add_each(layer, "z")
            add_each(layer, "a")
        else:
            add_each(layer, "z", "a")
    if not backward:
        return steps
    steps.add(Id("loss"))
    steps.end_overview()
    for layer in reversed(layers):
        add_each(layer, "slope", "delta")
        for place in places(layer):
            weights, bias = Id("dw", place), Id("db", place)
            if few:
                for i in range(sizes[layer]):
                    steps.add(Id("dw", (*place, i)))
                steps.add(*with_leak(bias, "dleak"), about=bias)
            else:
                steps.add(weights, *with_leak(bias, "dleak"), about=weights)
    for layer in layers:
        for place in places(layer):
            steps.add(Id("w′", place), *with_leak(Id("b′", place), "leak′"), about=Id("w′", place))
    steps.add(Id("loss′"), Id("change"), about=Id("loss′"))
    return steps
