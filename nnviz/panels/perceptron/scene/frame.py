"""A tiny network's answer to each example, with its formulas, and one neuron under Rosenblatt's rule."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, math, matrix, total
from nnviz.core.frame import Frame, Notice
from nnviz.core.names import activation_formula
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Changes
from nnviz.i18n import _, separator
from nnviz.model.activations import OutputName
from nnviz.model.arrays import Array
from nnviz.model.network import Network
from nnviz.model.perceptron.learning import PLACES, Learning, rosenblatt, stages
from nnviz.model.perceptron.separation import Neuron, hull, separable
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
        return [self._unit(0, j, self.inputs) for j in range(2 if self.last else 0)]

    @cached_property
    def output(self) -> Unit:
        return self._unit(self.last, 0, [unit.a for unit in self.hidden_units] or self.inputs)

    def _unit(self, layer: int, j: int, inputs: Sequence[Quantity]) -> Unit:
        if layer == self.last:
            weights, z_symbol, a_symbol = ("v_1", "v_2", "c") if layer else ("w_1", "w_2", "b"), "z", "ŷ"
        else:
            weights = f"w_{{{j + 1}1}}", f"w_{{{j + 1}2}}", f"b_{j + 1}"
            z_symbol, a_symbol = f"z_{j + 1}", f"h_{j + 1}"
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
                text = _("Weigh the inputs and add the bias.")
                return Explanation(_("Weighted sum."), text, [z.equation(*row)])
            if row := a.index_of(id):
                stepped = a is self.output.a or self.settings.activation == "step"
                text = _("The step function H is 1 from zero on, and 0 below.") if stepped else ""
                return Explanation(_("The neuron’s prediction."), text, [z.equation(*row), a.equation(*row)])
        if id != Id("mistakes") or not len(self.x):
            return None
        terms = (math("|# − #|", *pair) for pair in zip(self.targets, self.output.a, strict=True))
        equation = Equation(self.mistakes(), total(terms), math("Σ |y − ŷ|"))
        return Explanation(
            _("Mistakes."), _("These are the examples whose prediction is not their target."), [equation]
        )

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


@lru_cache(maxsize=4)
def _learn(start: Neuron, examples: tuple[tuple[float, float, int], ...], rate: float) -> Learning:
    table = np.array(examples, float).reshape(-1, 3)
    return rosenblatt(start, table[:, :2], table[:, 2], rate)


class RuleFrame(PlaneFrame):
    """Step t judges an example; its update is in force from step t + 1."""

    def __init__(self, settings: PerceptronSettings, position: float, data: object = None) -> None:
        super().__init__(settings, position, data)
        self.learning = _learn((*settings.weights, settings.bias), settings.examples, settings.learning_rate)
        self.end = len(self.learning.neurons) if len(self.x) else 0
        self.moment = self.visits = max(self.step - 1, 0)  # that are over
        self.network = network_of([[self.learning.neurons[self.visits]]], ["step"])

    @property
    def finished(self) -> bool:
        return 0 < self.step == self.end

    @property
    def current(self) -> int | None:
        return self.visits % len(self.x) if 0 < self.step < self.end else None

    @property
    def following(self) -> Array:
        """The neuron after this step's update."""
        return np.array(self.learning.neurons[min(self.step, len(self.learning.neurons) - 1)])

    def gliding(self) -> Array:
        """The neuron to draw, which is on its way to the following one between two steps."""
        return np.asarray(self.neuron(0, 0) + self.position % 1 * (self.following - self.neuron(0, 0)))

    @cached_property
    def history(self) -> Array:
        """The mistakes on all the examples, after each visit so far."""
        neurons = np.array(self.learning.neurons[: self.visits + 1])
        z = (neurons[:, :BIAS] @ self.x.T + neurons[:, BIAS:]).round(PLACES)
        return np.asarray(((z >= 0) != self.y).sum(axis=1))

    def with_neuron(self, layer: int, j: int, neuron: Sequence[float]) -> Changes:
        return {"weights": tuple(neuron[:BIAS]), "bias": neuron[BIAS]}

    def progress(self) -> str:
        if self.current is None:
            return super().progress()
        message = _("Epoch {epoch} · example {example}")
        return message.format(epoch=self.visits // len(self.x) + 1, example=self.current + 1)

    @cached_property
    def updated(self) -> Quantity:
        return replace(self.output.w, values=self.following, at=(self.step, 0, 0))

    def _update(self, row: int) -> Equation:
        rate, weights = Num(self.settings.learning_rate, "η", given=True), matrix([self.output.w], "w")
        inputs = matrix([[*(x[row] for x in self.inputs), Num(1, given=True)]], "x")
        formula = math("# + # × (# − #) × #", weights, rate, self.targets[row], self.output.a[row], inputs)
        return Equation(matrix([self.updated], "w′"), formula)

    def explanation(self) -> Explanation | None:
        if self.finished:
            return self._verdict()
        if (row := self.current) is None:
            rules = ("ŷ = H(w_1 x_1 + w_2 x_2 + b)", "w_i ← w_i + η (y − ŷ) x_i", "b ← b + η (y − ŷ)")
            return Explanation(
                _("The perceptron learning rule."),
                _("The neuron predicts 1 on one side of its line. Each mistake moves the line."),
                [Equation(symbols=math(rule)) for rule in rules],
                _("The step function H is 1 from zero on, and 0 below."),
            )
        answer = self.output.z.equation(row), self.output.a.equation(row)
        return Explanation(
            _("Example {number}.").format(number=row + 1),
            _("Compare the prediction with the target, and update w = [w₁ w₂ b] with x = [x₁ x₂ 1]."),
            [*answer, self._update(row)],
        )

    def _verdict(self) -> Explanation:
        passes = self.visits // len(self.x)
        if self.learning.outcome == "converged":
            line = math("# x_1 + # x_2 + # = 0", *(replace(w, symbol="") for w in self.output.w))
            text = _("Epoch {passes} had no mistake, so the weights will never change again. The line is:")
            return Explanation(_("Converged."), text.format(passes=passes), [Equation(formula=line)])
        if self.has_line:
            text = _(
                "A separating line exists, so the rule will find one, but {passes} epochs were not enough."
            )
            return Explanation(_("It has not converged."), text.format(passes=passes))
        if self.settings.dataset == "points":
            text = _(
                "A line that has some points on one side has all that lies between them there too. The two "
                "outlines meet, so some place would have to be on both sides."
            )
            return Explanation(_("No line separates the classes."), text)
        first, second = ("≥", "<") if self.y[0] else ("<", "≥")
        demands = (
            f"(0; 0): b {first} 0,   (1; 1): w_1 + w_2 + b {first} 0   ⇒   w_1 + w_2 + 2b {first} 0",
            f"(0; 1): w_2 + b {second} 0,   (1; 0): w_1 + b {second} 0   ⇒   w_1 + w_2 + 2b {second} 0",
        )
        return Explanation(
            _("No line separates the classes."),
            _("Add up what each diagonal asks for: the two sums contradict each other."),
            [Equation(symbols=math(demand.replace("; ", separator()))) for demand in demands],
        )

    def notice(self) -> Notice | None:
        if not self.finished or self.has_line:
            return None
        last, first = self.visits // len(self.x), self.learning.repeats + 1
        if self.learning.outcome == "cycle" and first == last:
            text = _("Epoch {last} ends on the weights that it began with, so the rule cycles for ever.")
        elif self.learning.outcome == "cycle":
            text = _(
                "Epoch {last} ends on the weights that began epoch {first}, so the rule cycles for ever."
            )
        else:
            text = _("After {last} epochs the line is still moving, and it will never stop.")
        text = text.format(last=last, first=first)
        return Notice(text, _("Add a hidden layer"), self.settings.with_hidden_layer(), restart=True)

    def explain(self, id: Id) -> Explanation | None:
        if self.updated.index_of(id) and (row := self.current) is not None:
            text = _("Only a mistake changes the weights.")
            return Explanation(_("The perceptron learning rule."), text, [self._update(row)])
        return super().explain(id)

    def numbers(self) -> dict[str, object]:
        outcome = self.learning.outcome if self.finished else ""
        return super().numbers() | {
            "weights": self.neuron(0, 0)[:BIAS],
            "bias": float(self.neuron(0, 0)[BIAS]),
            "next_weights": self.following[:BIAS],
            "next_bias": float(self.following[BIAS]),
            "converged": outcome == "converged",
            "cycle": outcome == "cycle",
        }
