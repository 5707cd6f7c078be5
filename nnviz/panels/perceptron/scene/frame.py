"""What the three modes share: a tiny network, its answer to each example, and the formulas for those."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, math, total
from nnviz.core.frame import Frame
from nnviz.core.names import activation_formula
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Changes
from nnviz.i18n import _
from nnviz.model.activations import OutputName
from nnviz.model.arrays import Array
from nnviz.model.network import Network
from nnviz.model.perceptron.learning import stages
from nnviz.model.perceptron.separation import hull, separable
from nnviz.panels.perceptron.scene.settings import PerceptronSettings

BIAS = 2  # its place in a neuron, after the two weights


def network_of(layers: Sequence[Sequence[Sequence[float]]], activations: Sequence[OutputName]) -> Network:
    """Each layer is a list of neurons, (w₁, w₂, b)."""
    matrices = [np.array(layer, float) for layer in layers]
    return Network.from_layers([m[:, :BIAS] for m in matrices], [m[:, BIAS] for m in matrices], activations)


class Unit(NamedTuple):
    """A neuron's (w₁, w₂, b), and its sum and its answer for each example."""

    w: Quantity
    z: Quantity
    a: Quantity


class PlaneFrame(Frame[PerceptronSettings]):
    """A subclass sets `network`, whose output is a step. `row` numbers the examples."""

    network: Network
    editable = True  # whether the weights can be typed over and their lines dragged
    moment = 0  # begins the place of each id, so that a number and its next value are told apart

    def __init__(self, settings: PerceptronSettings, position: float, data: object = None) -> None:
        super().__init__(settings, position, data)
        examples = np.array(settings.examples, float).reshape(-1, 3)
        self.x, self.y = examples[:, :2], examples[:, 2].astype(int)

    @cached_property
    def values(self) -> list[Array]:
        return stages(self.network, self.x)

    @property
    def last(self) -> int:
        """The output layer."""
        return self.network.architecture.depth - 1

    @cached_property
    def wrong(self) -> Array:
        return np.asarray(self.values[-1][:, 0] != self.y)

    @property
    def current(self) -> int | None:
        """The example that the card is about."""
        return None

    @cached_property
    def has_line(self) -> bool:
        """Whether some line separates the classes as the output neuron sees them."""
        return separable(self.values[-3], self.y)

    def hulls(self) -> list[Array]:
        """Around each class, as the output neuron sees it."""
        return [hull(self.values[-3][self.y == label]) for label in (0, 1)]

    def neuron(self, layer: int, j: int) -> Array:
        return np.asarray(self.network.matrices[layer][j])

    def with_neuron(self, layer: int, j: int, neuron: Sequence[float]) -> Changes:
        raise NotImplementedError

    @cached_property
    def inputs(self) -> list[Quantity]:
        return [Quantity("x", "x", self.x[:, i], given=True, entry=f"x_{i + 1}", at=(i,)) for i in range(2)]

    @cached_property
    def targets(self) -> Quantity:
        return Quantity("y", "y", self.y, given=True, entry="y")

    @cached_property
    def hidden_units(self) -> list[Unit]:
        return [
            self._unit(
                0,
                j,
                self.inputs,
                (f"w_{{{j + 1}1}}", f"w_{{{j + 1}2}}", f"b_{j + 1}"),
                f"z_{j + 1}",
                f"h_{j + 1}",
            )
            for j in range(2 if self.last else 0)
        ]

    @cached_property
    def output(self) -> Unit:
        if not self.last:
            return self._unit(0, 0, self.inputs, ("w_1", "w_2", "b"), "z", "ŷ")
        return self._unit(1, 0, [unit.a for unit in self.hidden_units], ("v_1", "v_2", "c"), "z", "ŷ")

    def _unit(
        self,
        layer: int,
        j: int,
        inputs: Sequence[Quantity],
        weights: Sequence[str],
        z_symbol: str,
        a_symbol: str,
    ) -> Unit:
        at, activation = (self.moment, layer, j), self.network.architecture.activations[layer]
        w = Quantity(
            "w", "w", self.neuron(layer, j), role="signed", given=self.editable, symbols=weights, at=at
        )
        z = Quantity(
            "z",
            "z",
            self.values[2 * layer + 1][:, j],
            lambda row: math("# × # + # × # + #", w[0], inputs[0][row], w[1], inputs[1][row], w[BIAS]),
            entry=z_symbol,
            at=at,
        )
        a = Quantity(
            "a",
            "a",
            self.values[2 * layer + 2][:, j],
            lambda row: activation_formula(activation, z[row], Num(0)),
            decimals=0 if activation == "step" else None,
            entry=a_symbol,
            at=at,
        )
        return Unit(w, z, a)

    def mistakes(self) -> Num:
        return Num(int(self.wrong.sum()), "", Id("mistakes"), decimals=0)

    def explain(self, id: Id) -> Explanation | None:
        for _w, z, a in (*self.hidden_units, self.output):
            if row := z.index_of(id):
                return Explanation(
                    _("Weighted sum."), _("Weigh the inputs and add the bias."), [z.equation(*row)]
                )
            if row := a.index_of(id):
                stepped = a is self.output.a or self.settings.activation == "step"
                text = _("The step function H is 1 from zero on, and 0 below.") if stepped else ""
                return Explanation(_("The neuron’s answer."), text, [z.equation(*row), a.equation(*row)])
        if id != Id("mistakes") or not len(self.x):
            return None
        terms = (math("|# − #|", *pair) for pair in zip(self.targets, self.output.a, strict=True))
        equation = Equation(self.mistakes(), total(terms), math("Σ |y − ŷ|"))
        return Explanation(_("Mistakes."), _("The examples whose answer is not their target."), [equation])

    def numbers(self) -> dict[str, object]:
        return {
            "inputs": self.x,
            "targets": self.y,
            "sums": self.values[-2][:, 0],
            "predictions": self.values[-1][:, 0].astype(int),
            "mistakes": int(self.wrong.sum()),
            "separable": separable(self.x, self.y),
        }

    def results(self) -> list[Sequence[str | float]]:
        hidden = ("h1", "h2") if self.last else ()
        shown = [self.x, *self.values[2:-2], *self.values[-2:], self.y]
        return [("x1", "x2", *hidden, "z", "prediction", "target"), *np.column_stack(shown).tolist()]
