"""One neuron under Rosenblatt's rule. Step t judges an example; its update is in force from step t + 1."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, math, matrix
from nnviz.core.frame import Notice
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Changes
from nnviz.i18n import _, separator
from nnviz.model.arrays import Array
from nnviz.model.perceptron.learning import PLACES, Learning, rosenblatt
from nnviz.model.perceptron.separation import Neuron
from nnviz.panels.perceptron.scene.frame import BIAS, PlaneFrame, network_of
from nnviz.panels.perceptron.scene.settings import PerceptronSettings


@lru_cache(maxsize=4)
def _learn(start: Neuron, examples: tuple[tuple[float, float, int], ...], rate: float) -> Learning:
    table = np.array(examples, float).reshape(-1, 3)
    return rosenblatt(start, table[:, :2], table[:, 2], rate)


class RuleFrame(PlaneFrame):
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
        message = _("Pass {epoch} · example {example}")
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
                _("Rosenblatt’s rule."),
                _("The neuron answers 1 on one side of its line. Each mistake nudges the line."),
                [Equation(symbols=math(rule)) for rule in rules],
                _("The step function H is 1 from zero on, and 0 below."),
            )
        answer = self.output.z.equation(row), self.output.a.equation(row)
        return Explanation(
            _("Example {number}.").format(number=row + 1),
            _("Compare the answer with the target, and update w = [w₁ w₂ b] with x = [x₁ x₂ 1]."),
            [*answer, self._update(row)],
        )

    def _verdict(self) -> Explanation:
        passes = self.visits // len(self.x)
        if self.learning.outcome == "converged":
            line = math("# x_1 + # x_2 + # = 0", *(replace(w, symbol="") for w in self.output.w))
            text = _("Pass {passes} had no mistake, so the weights will never change again. The line is:")
            return Explanation(_("Converged."), text.format(passes=passes), [Equation(formula=line)])
        if self.has_line:
            text = _("A line exists, so the rule will find one, but {passes} passes were not enough.")
            return Explanation(_("Not finished."), text.format(passes=passes))
        if self.settings.dataset == "points":
            text = _(
                "A line that has some points on one side has all that lies between them there too. The two "
                "outlines meet, so some place would have to be on both sides."
            )
            return Explanation(_("No line exists."), text)
        first, second = ("≥", "<") if self.y[0] else ("<", "≥")
        demands = (
            f"(0; 0): b {first} 0,   (1; 1): w_1 + w_2 + b {first} 0   ⇒   w_1 + w_2 + 2b {first} 0",
            f"(0; 1): w_2 + b {second} 0,   (1; 0): w_1 + b {second} 0   ⇒   w_1 + w_2 + 2b {second} 0",
        )
        return Explanation(
            _("No line exists."),
            _("Add up what each diagonal asks for: the two sums contradict each other."),
            [Equation(symbols=math(demand.replace("; ", separator()))) for demand in demands],
        )

    def notice(self) -> Notice | None:
        if not self.finished or self.has_line:
            return None
        last, first = self.visits // len(self.x), self.learning.repeats + 1
        if self.learning.outcome == "cycle" and first == last:
            text = _("A cycle: pass {last} ends on the weights that it began with, so it repeats for ever.")
        elif self.learning.outcome == "cycle":
            text = _(
                "A cycle: pass {last} ends on the weights that began pass {first}, so the rule repeats for "
                "ever."
            )
        else:
            text = _("After {last} passes the line is still moving, and it will never stop.")
        text = text.format(last=last, first=first)
        return Notice(text, _("Add a hidden layer"), self.settings.with_hidden_layer(), restart=True)

    def explain(self, id: Id) -> Explanation | None:
        if self.updated.index_of(id) and (row := self.current) is not None:
            return Explanation(
                _("Rosenblatt’s rule."), _("Only a mistake changes the weights."), [self._update(row)]
            )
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
