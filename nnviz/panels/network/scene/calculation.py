"""One example's forward pass, backward pass and update: each layer's quantities, and their steps."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnviz.core.formula import Id, Num, Row, math, total
from nnviz.core.names import activation_formula, derivative_formula
from nnviz.core.quantity import EntryFormula, Quantity
from nnviz.core.steps import Steps
from nnviz.model.activations import LEAK
from nnviz.model.arrays import Array
from nnviz.model.backprop import Workspace, trace
from nnviz.model.losses import is_matched
from nnviz.model.network import Network
from nnviz.model.optimizers import Optimizer
from nnviz.panels.network.scene.settings import NetworkSettings

FEW_WEIGHTS = 40  # up to these, each weight's gradient has a step of its own


class Parameters(NamedTuple):
    """A layer's, or their gradients. `leak` is the slope below zero, which only PReLU learns."""

    w: Quantity
    b: Quantity
    leak: Quantity

    @classmethod
    def given(cls, network: Network, layer: int) -> "Parameters":
        weights, biases = network.weights[layer], network.biases[layer]
        above, at = _above(network, layer), (layer,)
        entry = f"w{above}_{{#,#}}" if max(weights.shape) > 9 else f"w{above}_{{##}}"
        return cls(
            Quantity("w", f"W{above}", weights, role="signed", given=True, entry=entry, at=at),
            Quantity("b", f"b{above}", biases, role="signed", given=True, at=at),
            Quantity("leak", "α", np.asarray(network.slopes.get(layer, LEAK)), given=True, at=at),
        )


def vector(name: str, symbol: str, values: Array) -> Quantity:
    """Of given numbers. A lone one has no subscript."""
    return Quantity(name, symbol, values.ravel(), given=True, entry=symbol if values.size == 1 else None)


def _above(network: Network, layer: int) -> str:
    return f"^{{({layer + 1})}}" if network.architecture.depth > 1 else ""


class Layer:
    """z = W h + b and a = f(z). The pass that follows the update has a `prime`."""

    def __init__(
        self, work: Workspace, index: int, inputs: Quantity, parameters: Parameters, prime: str = ""
    ) -> None:
        depth, at = len(work.layers), (index,)
        self.index, self.inputs, self.parameters = index, inputs, parameters
        self.w, self.b, self.leak = parameters
        self.activation, self.above = work.layers[index].name, _above(work.network, index)
        self.learns_leak = index in work.network.slopes
        z, a = work.z[index].ravel(), work.a[index + 1].ravel()
        self.z = Quantity("z" + prime, f"z{prime}{self.above}", z, self._sum, at=at)
        symbol = "ŷ" + prime if index == depth - 1 else "h" + prime + (self.above if depth > 2 else "")
        entry = symbol if len(a) == 1 else None
        self.a = Quantity("a" + prime, symbol, a, self._activated, entry=entry, at=at)

    def _sum(self, j: int) -> Row:
        terms = (math("# × #", self.w[j, i], h) for i, h in enumerate(self.inputs))
        return math("# + #", total(terms, most=4), self.b[j])

    def _activated(self, j: int) -> Row:
        if self.activation == "softmax":
            return math(r"\frac{e^{#}}{#}", self.z[j], total(math("e^{#}", z) for z in self.z))
        return activation_formula(self.activation, self.z[j], self.leak[()])

    def is_off(self, j: int) -> bool:
        return self.activation == "relu" and self.z.values.item(j) <= 0


class LayerErrors:
    """δ = ∂L/∂z, and the gradients. The output layer has no `following` one, and is compared with `y`."""

    def __init__(self, work: Workspace, layer: Layer, following: "LayerErrors | None", y: Quantity) -> None:
        index, at, gradient = layer.index, (layer.index,), work.gradient
        self.layer, self.following, self.y = layer, following, y
        self._squared = work.loss_name == "squared"
        # Whether δ is ∂L/∂a × f′(z); and if not, whether it is simply ŷ − y.
        matched = following is None and is_matched(work.loss_name, layer.activation)
        self.by_slope = not (matched or layer.activation == "softmax")
        self.simple = matched and (layer.activation != "softmax" or abs(y.values.sum() - 1) <= 1e-12)

        slopes, deltas, z = work.slope[index].ravel(), work.delta[index].ravel(), layer.z.symbol
        self.slope = Quantity("slope", f"f′({z})", slopes, self._slope, entry=f"f′({z}_{{#}})", at=at)
        rule = self._cancelling if self.simple else None
        self.delta = Quantity("delta", f"δ{layer.above}", deltas, self._delta, rule, role="gradient", at=at)
        self.gradients = Parameters(
            _gradient(layer.w, gradient.weights[index], self._product, self._chain),
            _gradient(layer.b, gradient.biases[index], self._product, self._chain),
            _gradient(
                layer.leak,
                np.asarray(gradient.slopes.get(index, 0.0)),
                self._leak_gradient,
                lambda: math(r"Σ_j \frac{∂L}{∂h_j} · min(0, z_j)"),
            ),
        )

    def _slope(self, j: int) -> Row:
        layer = self.layer
        return derivative_formula(layer.activation, layer.z[j], layer.a[j], layer.leak[()])

    def _blame(self, j: int) -> Row:
        """∂L/∂a: what the next layer's errors, or the squared loss, pass back to this neuron."""
        if self.following is None:
            return math("# − #", self.layer.a[j], self.y[j])
        w = self.following.layer.w
        return total((math("# × #", delta, w[k, j]) for k, delta in enumerate(self.following.delta)), most=4)

    def _delta(self, j: int) -> Row:
        a = self.layer.a
        if self.by_slope:
            return math("(#) × #", self._blame(j), self.slope[j])
        if self.simple:
            return math("# − #", a[j], self.y[j])
        if self._squared:  # through a softmax, each output counts
            others = total((math("# × (#)", a[k], self._blame(k)) for k in range(len(a))), most=3)
            return math("# × (# − [#])", a[j], self._blame(j), others)
        return math("# × (#) − #", a[j], total(self.y), self.y[j])

    def _cancelling(self, j: int) -> Row:
        a, y = self.layer.a[j], self.y[j]
        chains = {
            "sigmoid": math(r"\frac{# − #}{#(1 − #)} · #(1 − #)", a, y, a, a, a, a),
            "softmax": math(r"\frac{∂}{∂#}(ln Σ_k e^{z_k} − Σ_k y_k z_k)", self.layer.z[j]),
            "linear": math("(# − #) · 1", a, y),
        }
        return math("# = # − #", chains[self.layer.activation], a, y)

    def _product(self, j: int, i: int | None = None) -> Row:
        """A weight's gradient or, with no `i`, a bias's."""
        return math("# × #", self.delta[j], "1" if i is None else self.layer.inputs[i])

    def _chain(self, j: int, i: int | None = None) -> Row:
        z, parameter = self.layer.z[j], self.layer.b[j] if i is None else self.layer.w[j, i]
        return math(r"\frac{∂L}{∂#} · \frac{∂#}{∂#} = #", z, z, parameter, self._product(j, i))

    def _leak_gradient(self) -> Row:
        return total((math("(#) × min(0, #)", self._blame(j), z) for j, z in enumerate(self.layer.z)), most=3)

    def descended(self, eta: Num, updated: Network) -> Parameters:
        """The layer's parameters after the update."""
        (w, b, leak), (dw, db, dleak), index = self.layer.parameters, self.gradients, self.layer.index
        return Parameters(
            _descended(w, eta, dw, updated.weights[index]),
            _descended(b, eta, db, updated.biases[index]),
            _descended(leak, eta, dleak, updated.slopes[index]) if self.layer.learns_leak else leak,
        )


def _gradient(of: Quantity, values: Array, formula: EntryFormula, rule: EntryFormula) -> Quantity:
    entry = of.entry or of.symbol + "_{#}" * values.ndim
    symbol, entry = (rf"\frac{{∂L}}{{∂{markup}}}" for markup in (of.symbol, entry))
    return Quantity("d" + of.name, symbol, values, formula, rule, role="gradient", entry=entry, at=of.at)


def _descended(old: Quantity, eta: Num, gradient: Quantity, values: Array) -> Quantity:
    def primed(markup: str) -> str:
        return f"{markup[0]}′{markup[1:]}"

    return replace(
        old,
        name=old.name + "′",
        symbol=primed(old.symbol),
        entry=old.entry and primed(old.entry),
        values=values,
        formula=lambda *index: math("# − # × #", old[index], eta, gradient[index]),
        given=False,
    )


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
