"""The L2 penalty by hand: from the weights to the total loss, and the update that shrinks them."""

from typing import Any

import numpy as np

from nnviz.core.formula import Equation, Num, Role, column, math, total
from nnviz.core.frame import Notice
from nnviz.core.settings import Changes
from nnviz.i18n import N_, _, number
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.losses import penalty, penalty_gradient
from nnviz.model.optimizers import Optimizer
from nnviz.panels.regularization.scene.settings import RegularizationSettings
from nnviz.panels.regularization.scene.stepped import Step, SteppedFrame

SQUARES, SUM, PENALTY, TOTAL, GRADIENT, UPDATE, DECAY = range(1, 8)


class PenaltyFrame(SteppedFrame):
    end = DECAY

    def __init__(self, settings: RegularizationSettings, position: float, data: None = None) -> None:
        super().__init__(settings, position, data)
        w, l2 = np.array(settings.weights), settings.l2
        gradient, descent = penalty_gradient(w, l2=l2), Optimizer("sgd", w.copy())
        descent.update(gradient, settings.learning_rate)
        self.times = np.unique(np.linspace(0, settings.updates, 120).round())
        with np.errstate(all="ignore"):  # each update multiplies by the same factor
            self.paths = np.outer(w, (1 - settings.learning_rate * l2) ** self.times)
        self.paths[w == 0] = 0  # also where that power has overflowed

        def entries(name: str, symbol: str, values: Array, role: Role) -> list[Num]:
            return [
                Num(value, symbol.replace("i", f"{{{i + 1}}}"), (name, i), role, given=name == "w")
                for i, value in enumerate(values.tolist())
            ]

        self.weights = entries("w", "w_i", w, "signed")
        self.squares = entries("square", "w_i^2", w**2, "plain")
        self.gradient = entries("gradient", "g_i", gradient, "gradient")
        self.updated = entries("updated", "w′_i", descent.parameters, "signed")
        self.decayed = entries("decayed", "w_i(t)", self.paths[:, -1], "signed")
        self.l2 = Num(l2, "λ", "l2", given=True, decimals=8)
        self.loss = Num(settings.data_loss, "L", "loss", given=True)
        self.sum = Num(float(w @ w), "Σ w^2", "sum")
        self.penalty = Num(penalty(w, l2=l2), "R", "penalty")
        self.total = Num(settings.data_loss + self.penalty.value, "J", "total")
        self.steps = self._steps()

    def _steps(self) -> list[Step]:
        rate = Num(self.settings.learning_rate, "η", given=True, decimals=8)
        times, w = Num(self.settings.updates, "t", given=True), column(self.weights, r"\bold{w}")
        g = column(self.gradient, r"\bold{g}")
        squares = [Equation(s, math("(#)^2", x)) for s, x in zip(self.squares, self.weights, strict=True)]
        decay = "(1 − # × #)^# × #"
        return [
            Step(
                N_("The L2 penalty."),
                N_("Training lowers the total J, so a large weight must earn its keep. Biases are left out."),
                [Equation(symbols=math(r"J = L + \frac{λ}{2} Σ_i w_i^2"))],
            ),
            Step(
                N_("Square each weight."),
                N_("The sign no longer matters, and the largest weights count by far the most."),
                [Equation(column(self.squares), math("# ⊙ #", w, w))],
                squares,
            ),
            Step(
                N_("Add up the squares."),
                N_("One number now says how large the weights are."),
                [Equation(self.sum, total(self.squares, most=6))],
            ),
            Step(
                N_("The penalty."),
                N_("λ says how much that size matters. The half will cancel in the derivative."),
                [Equation(self.penalty, math(r"\frac{#}{2} × #", self.l2, self.sum))],
            ),
            Step(
                N_("The total loss."),
                N_("The loss on the data rewards a good fit, and the penalty rewards small weights."),
                [Equation(self.total, math("# + #", self.loss, self.penalty))],
            ),
            Step(
                N_("The penalty’s gradient."),
                N_("Each weight is pulled towards zero, in proportion to its size."),
                [Equation(g, math("# × #", self.l2, w))],
                [
                    Equation(gi, math("# × #", self.l2, x))
                    for gi, x in zip(self.gradient, self.weights, strict=True)
                ],
            ),
            Step(
                N_("The update shrinks them."),
                N_("This is the penalty’s part. In training, the data’s gradient is added to g."),
                [Equation(column(self.updated, r"\bold{w}′"), math("# − # × #", w, rate, g))],
                [
                    Equation(new, math("# − # × #", x, rate, gi))
                    for new, x, gi in zip(self.updated, self.weights, self.gradient, strict=True)
                ],
            ),
            Step(
                N_("Weight decay."),
                N_(
                    "Every update multiplies by 1 − ηλ, so a weight that the data does not hold up fades "
                    "away."
                ),
                [Equation(column(self.decayed, r"\bold{w}(t)"), math(decay, rate, self.l2, times, w))],
                [
                    Equation(late, math(decay, rate, self.l2, times, x))
                    for late, x in zip(self.decayed, self.weights, strict=True)
                ],
            ),
        ]

    def notice(self) -> Notice | None:
        product = self.settings.learning_rate * self.settings.l2
        if product <= 1:
            return None
        text = _(
            "With ηλ = {product}, each update overshoots zero. Beyond 2, the weights grow instead of fading."
        )
        rate = float(f"{0.1 / self.settings.l2:.2g}")
        cure = _("Use η = {rate}").format(rate=number(rate))
        return Notice(text.format(product=number(product)), cure, {"learning_rate": rate})

    def numbers(self) -> dict[str, object]:
        vectors = {
            "squares": self.squares,
            "grad_penalty": self.gradient,
            "updated_weights": self.updated,
            "decayed_weights": self.decayed,
        }
        return {
            "weights": self.settings.weights,
            "sum_of_squares": self.sum.value,
            "penalty": self.penalty.value,
            "total_loss": self.total.value,
            **{name: [entry.value for entry in entries] for name, entries in vectors.items()},
        }

    def results(self) -> list[list[Any]]:
        columns = (self.weights, self.squares, self.gradient, self.updated, self.decayed)
        rows = ([entry.value for entry in row] for row in zip(*columns, strict=True))
        return [["weight", "square", "grad_penalty", "updated", "decayed"], *rows]

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        weights = random.integers(1, 21, 4) * random.choice((-1, 1), 4) / 10
        loss, l2 = random.integers(10, 90) / 100, random.choice((0.02, 0.1, 0.2))
        return {"weights": weights, "data_loss": loss, "l2": l2, "learning_rate": 0.1, "updates": 2}
