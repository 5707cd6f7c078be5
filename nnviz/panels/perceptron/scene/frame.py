"""What the three modes share: a tiny network, its answer to each example, and the formulas for those."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, math, total
from nnviz.core.frame import Frame
from nnviz.core.names import activation_formula
from nnviz.core.settings import Changes
from nnviz.i18n import _
from nnviz.model.activations import OutputName
from nnviz.model.arrays import Array
from nnviz.model.network import Network
from nnviz.model.perceptron.learning import stages
from nnviz.model.perceptron.separation import hull, separable
from nnviz.panels.perceptron.scene.settings import PerceptronSettings

BIAS = 2  # its place in a neuron, after the two weights


def network_of(layers: Sequence[Any], activations: Sequence[OutputName]) -> Network:
    """Each layer is a list of neurons, (w₁, w₂, b)."""
    matrices = [np.array(layer, float) for layer in layers]
    return Network.from_layers([m[:, :BIAS] for m in matrices], [m[:, BIAS] for m in matrices], activations)


class PlaneFrame(Frame[PerceptronSettings]):
    """A subclass sets `network`, whose output is a step. `row` numbers the examples."""

    network: Network
    editable = True  # whether the weights can be typed over and their lines dragged
    moment: tuple[int, ...] = ()  # ends the id of each number that differs from step to step

    def __init__(self, settings: PerceptronSettings, position: float, data: Any = None) -> None:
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

    def weight(self, layer: int, j: int, i: int) -> Num:
        if not self.last:
            symbol = "b" if i == BIAS else f"w_{i + 1}"
        elif layer:
            symbol = "c" if i == BIAS else f"v_{i + 1}"
        else:
            symbol = f"b_{j + 1}" if i == BIAS else f"w_{{{j + 1}{i + 1}}}"
        return Num(
            float(self.neuron(layer, j)[i]), symbol, ("w", layer, j, i, *self.moment), "signed", self.editable
        )

    def input(self, i: int, row: int) -> Num:
        return Num(float(self.x[row, i]), f"x_{i + 1}", ("x", i, row), given=True)

    def target(self, row: int) -> Num:
        return Num(int(self.y[row]), "y", ("y", row), given=True)

    def z(self, layer: int, j: int, row: int) -> Num:
        symbol = "z" if layer == self.last else f"z_{j + 1}"
        return Num(float(self.values[2 * layer + 1][row, j]), symbol, ("z", layer, j, row, *self.moment))

    def a(self, layer: int, j: int, row: int) -> Num:
        symbol = "ŷ" if layer == self.last else f"h_{j + 1}"
        places = 0 if self.network.architecture.activations[layer] == "step" else None
        return Num(
            float(self.values[2 * layer + 2][row, j]),
            symbol,
            ("a", layer, j, row, *self.moment),
            decimals=places,
        )

    def mistakes(self) -> Num:
        return Num(int(self.wrong.sum()), "", ("mistakes",), decimals=0)

    def z_equation(self, layer: int, j: int, row: int) -> Equation:
        first, second = (self.a(0, i, row) if layer else self.input(i, row) for i in range(2))
        w1, w2, b = (self.weight(layer, j, i) for i in range(3))
        return Equation(self.z(layer, j, row), math("# × # + # × # + #", w1, first, w2, second, b))

    def a_equation(self, layer: int, j: int, row: int) -> Equation:
        name = self.network.architecture.activations[layer]
        return Equation(self.a(layer, j, row), activation_formula(name, self.z(layer, j, row), Num(0)))

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case ("z" | "a" as kind, int(layer), int(j), int(row), *moment) if (
                tuple(moment) == self.moment
                and layer <= self.last
                and j < len(self.network.matrices[layer])
                and row < len(self.x)
            ):
                equations = [self.z_equation(layer, j, row), self.a_equation(layer, j, row)]
                if kind == "z":
                    return Explanation(
                        _("Weighted sum."), _("Weigh the inputs and add the bias."), equations[:1]
                    )
                stepped = self.network.architecture.activations[layer] == "step"
                text = _("The step function H is 1 from zero on, and 0 below.") if stepped else ""
                return Explanation(_("The neuron’s answer."), text, equations)
            case ("mistakes",) if len(self.x):
                terms = (math("|# − #|", self.target(k), self.a(self.last, 0, k)) for k in range(len(self.x)))
                equation = Equation(self.mistakes(), total(terms), math("Σ |y − ŷ|"))
                return Explanation(
                    _("Mistakes."), _("The examples whose answer is not their target."), [equation]
                )
        return None

    def numbers(self) -> dict[str, object]:
        return {
            "inputs": self.x,
            "targets": self.y,
            "sums": self.values[-2][:, 0],
            "predictions": self.values[-1][:, 0].astype(int),
            "mistakes": int(self.wrong.sum()),
            "separable": separable(self.x, self.y),
        }

    def table(self) -> list[Sequence[str | float]]:
        """For the CSV export."""
        hidden = ("h1", "h2") if self.last else ()
        shown = [self.x, *self.values[2:-2], *self.values[-2:], self.y]
        return [("x1", "x2", *hidden, "z", "prediction", "target"), *np.column_stack(shown).tolist()]
