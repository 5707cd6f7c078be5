"""One image on its way through the network, and the gradient that says which pixels speak for a class."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num, Row, math, total
from nnviz.core.quantity import Quantity
from nnviz.i18n import _
from nnviz.model.activations import LEAK
from nnviz.model.arrays import Array
from nnviz.model.backprop import Silenced, trace
from nnviz.model.network import Network
from nnviz.model.saliency import input_gradient

_TERMS = 3  # of a long sum, that are written out
_LARGEST_EXPONENT = 700  # beyond which e^z is too large to write
STEPS = np.arange(101) / 100  # the values of ε that are tried


def _long_sum(left: Quantity, right: Quantity, products: Array, rest: Id) -> Row:
    """The largest of the products, and one number for all the others."""
    largest = np.argsort(-np.abs(products), kind="stable")[:_TERMS].tolist()
    terms: list[Row | Num] = [math("# × #", left[i], right[i]) for i in largest]
    if len(products) > _TERMS:
        terms.append(Num(float(np.delete(products, largest).sum()), "…", rest))
    return total(terms)


class Neuron(NamedTuple):
    """Its calculation: z = Σ w x + b, and then its output."""

    inputs: Quantity
    weights: Quantity
    products: Quantity
    summed: Equation
    z: Equation
    output: Equation


class Reading:
    """`a[0]` is the image, and `a[-1]` the probabilities. Layer l takes `a[l]` to `z[l]` and `a[l + 1]`."""

    def __init__(self, network: Network, x: Array, silenced: Silenced, classes: tuple[str, ...]) -> None:
        self.network, self.silenced = network, tuple(silenced)
        work, self.last = trace(network, x, silenced=self.silenced), network.architecture.depth - 1
        self.z = [Quantity("z", f"z^{{({k + 1})}}", z[:, 0], at=(k,)) for k, z in enumerate(work.z)]
        self.z[-1] = Quantity("z", "z", work.z[-1][:, 0], at=(self.last,), axes=(classes,))
        self.a = [
            Quantity("x", "x", x),
            *(Quantity("a", f"a^{{({k + 1})}}", a[:, 0], at=(k,)) for k, a in enumerate(work.a[1:-1])),
            Quantity("a", "ŷ", work.a[-1][:, 0], at=(self.last,), axes=(classes,), decimals=2),
        ]
        self.probabilities = self.a[-1]
        self.answer = int(self.probabilities.values.argmax())

    def has_neuron(self, layer: int, j: int) -> bool:
        return layer <= self.last and j < len(self.z[layer])

    def carried(self, layer: int, neurons: Array, inputs: Array) -> Array:
        """(neurons, inputs): what each connection carries, which is its weight times its input."""
        return np.asarray(self.network.weights[layer][neurons][:, inputs] * self.a[layer].values[inputs])

    def neuron(self, layer: int, j: int) -> Neuron:
        inputs, at = self.a[layer], (layer, j)
        weights = Quantity("w", "w", self.network.weights[layer][j], at=at, role="signed")
        products = Quantity("product", "", weights.values * inputs.values, at=at, role="signed")
        rule = math("Σ_i w_i a_i" if layer else "Σ_i w_i x_i")
        summed = Num(float(products.values.sum()), rule, Id("sum", at), "signed")
        terms = _long_sum(weights, inputs, products.values, Id("other terms", at))
        z = Equation(self.z[layer][j], math("# + #", summed, self._bias(layer, j)))
        return Neuron(inputs, weights, products, Equation(summed, terms), z, self._output(layer, j))

    def _bias(self, layer: int, j: int) -> Num:
        return Num(float(self.network.biases[layer][j]), "b", Id("b", (layer, j)), "signed")

    def _output(self, layer: int, j: int) -> Equation:
        z, result = self.z[layer], self.a[layer + 1][j]
        if layer == self.last:
            share = math(r"\frac{e^#}{#}", z[j], total((math("e^#", score) for score in z), most=4))
            finite = np.abs(z.values).max() < _LARGEST_EXPONENT
            return Equation(result, share if finite else None, math(r"\frac{e^#}{Σ_k e^{z_k}}", z[j]))
        slope = Num(float(self.network.slopes.get(layer, LEAK)), "α", given=True)
        formula = names.activation_formula(self.network.architecture.activations[layer], z[j], slope)
        return Equation(result, math("0 × (#)", formula) if (layer, j) in self.silenced else formula)

    def explain(self, id: Id) -> Explanation | None:
        if id.name == "other terms":
            return Explanation(_("The other terms."), _("It is the sum of all the smaller products."))
        if (pixel := self.a[0].index_of(id)) is not None:
            text = _("Its intensity runs from 0 for paper to 1 for ink. Pixels are numbered row by row.")
            return Explanation(_("A pixel."), text, [Equation(self.a[0][pixel])])
        if len(id.place) < 2 or not self.has_neuron(*id.place[:2]):
            return None
        (layer, j), neuron = id.place[:2], self.neuron(*id.place[:2])
        learned = _("It began at its initial value, and every batch moves it against its gradient.")
        match id:
            case Id("w", (_, _, i)) if i < len(neuron.weights):
                return Explanation(_("A weight."), learned, [Equation(neuron.weights[i])])
            case Id("b"):
                return Explanation(_("A bias."), learned, [Equation(self._bias(layer, j))])
            case Id("product", (_, _, i)) if i < len(neuron.weights):
                product = Equation(neuron.products[i], math("# × #", neuron.weights[i], neuron.inputs[i]))
                return Explanation(
                    _("One connection’s contribution."), _("It is the weight times the input."), [product]
                )
            case Id("sum"):
                text = _(
                    "Each input is multiplied by its weight, and the products are added. The largest are "
                    "written out."
                )
                return Explanation(_("The weighted sum."), text, [neuron.summed])
            case Id("z"):
                return Explanation(_("The weighted sum, plus the bias."), "", [neuron.z])
            case Id("a") if layer == self.last:
                text = _("The softmax turns the outputs’ sums into probabilities that add up to 1.")
                return Explanation(_("A class’s probability."), text, [neuron.output])
            case Id("a"):
                text = _("This neuron is silenced.") if (layer, j) in self.silenced else ""
                return Explanation(_("A neuron’s activation."), text, [neuron.z, neuron.output])
        return None


class Evidence:
    """The gradient of a class's log-odds at an image, and where steps along it lead.

    They go up the gradient or, if the class is the answer already, down it: either way the answer may flip.
    """

    def __init__(self, original: Reading, target: int | None) -> None:
        self.original, self.x = original, original.a[0].values
        scores = original.z[-1].values
        self.target = int(np.argsort(-scores, kind="stable")[1]) if target is None else target
        gradient, delta = input_gradient(original.network, self.x, self.target, original.silenced)
        self.gradient = Quantity("g", "g", gradient, role="signed")
        self._delta = Quantity("delta", "δ", delta, role="gradient")
        self.steepest = float(np.abs(gradient).max()) or 1.0
        self.sign = -1 if self.target == original.answer else 1

    def moved(self, step: float | Array) -> Array:
        return np.clip(self.x + step * (self.sign / self.steepest * self.gradient.values), 0, 1)

    @cached_property
    def path(self) -> Array:
        """(classes, steps): the probabilities after each of STEPS."""
        network = self.original.network.copy(np.float32)
        return trace(network, self.moved(STEPS[:, None]), silenced=self.original.silenced).a[-1]

    @cached_property
    def flip(self) -> tuple[Num, int] | None:
        """The shortest step that changes the answer, and the new answer."""
        answers = self.path.argmax(axis=0)
        first = int((answers != answers[0]).argmax())
        return (Num(STEPS[first], "ε", Id("flip"), decimals=2), int(answers[first])) if first else None

    def pixel_moved(self, result: Num, i: int, step: float) -> Explanation:
        given = partial(Num, given=True)
        parts = given(self.x[i], "x"), given(step, "ε"), self.gradient[i], given(self.steepest, "max |g|")
        formula = math(rf"min(1, max(0, # {'+' if self.sign > 0 else '−'} # × \frac{{#}}{{#}}))", *parts)
        text = _("It has moved along the gradient, and stays between 0 and 1.")
        return Explanation(_("A pixel."), text, [Equation(result, formula)])

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("g", (i,)) if i < len(self.x):
                column = self.original.network.weights[0][:, i]
                weights = Quantity("weight from", "w", column, at=(i,), role="signed")
                terms = _long_sum(self._delta, weights, self._delta.values * column, Id("other terms"))
                text = _(
                    "It says how fast the class’s log-odds, ln(ŷ / (1 − ŷ)), rise as this pixel gets more "
                    "ink."
                )
                equation = Equation(self.gradient[i], terms, math("Σ_j δ_j w_{ji}"))
                return Explanation(_("A pixel’s gradient."), text, [equation])
            case Id("weight from", (i, j)):
                return self.original.explain(Id("w", (0, j, i)))
            case Id("delta"):
                text = _(
                    "It says how fast the log-odds rise with this neuron’s sum. Backpropagation gives it."
                )
                return Explanation(_("A first-layer neuron’s gradient."), text)
            case Id("flip"):
                text = _("Steps of 0.01, 0.02 and so on up to 1 were tried. No pixel changes by more than ε.")
                return Explanation(_("The shortest step that changes the prediction."), text)
        return None
