"""The L2 penalty by hand: from the weights to the total loss, and the update that shrinks them."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, math, total
from nnviz.core.frame import Notice
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Changes
from nnviz.i18n import N_, _, number
from nnviz.model.initializers import random_stream
from nnviz.model.losses import penalty, penalty_gradient
from nnviz.model.optimizers import Optimizer
from nnviz.panels.regularization.scene.entrywise import EntrywiseFrame, entrywise
from nnviz.panels.regularization.scene.settings import RegularizationSettings


class PenaltyFrame(EntrywiseFrame):
    words: ClassVar = {
        "square": (
            N_("Square each weight."),
            N_("The sign no longer matters, and the largest weights count by far the most."),
        ),
        "sum": (N_("Add up the squares."), N_("One number now says how large the weights are.")),
        "penalty": (
            N_("The penalty."),
            N_("λ says how much that size matters. The half will cancel in the derivative."),
        ),
        "total": (
            N_("The total loss."),
            N_("The loss on the data rewards a good fit, and the penalty rewards small weights."),
        ),
        "gradient": (
            N_("The penalty’s gradient."),
            N_("Each weight is pulled towards zero, in proportion to its size."),
        ),
        "updated": (
            N_("The update shrinks them."),
            N_("This is the penalty’s part. In training, the data’s gradient is added to g."),
        ),
        "decayed": (
            N_("Weight decay."),
            N_("Every update multiplies by 1 − ηλ, so a weight that the data does not hold up fades away."),
        ),
    }

    def calculate(self, settings: RegularizationSettings) -> None:
        values = np.array(settings.weights)
        self.weights = Quantity("w", r"\bold{w}", values, role="signed", given=True, entry="w_{#}")
        self.l2 = Num(settings.l2, "λ", Id("l2"), given=True, decimals=8)
        self.loss = Num(settings.data_loss, "L", Id("loss"), given=True)
        self._total()
        self._updates()
        for part in (
            self.squares,
            self.sum,
            self.penalty,
            self.total,
            self.gradient,
            self.updated,
            self.decayed,
        ):
            self.steps.add(part)

    def _total(self) -> None:
        steps, w, l2 = self.steps, self.weights, self.l2
        formula = entrywise("# ⊙ #", w, w)
        self.squares = steps.define(Quantity("square", "", w.values**2, formula, entry="w_{#}^2"))
        self.sum = steps.number("sum", "Σ w^2", float(w.values @ w.values), total(self.squares, most=6))
        half = math(r"\frac{#}{2} × #", l2, self.sum)
        self.penalty = steps.number("penalty", "R", penalty(w.values, l2=l2.value), half)
        both = math("# + #", self.loss, self.penalty)
        self.total = steps.number("total", "J", self.loss.value + self.penalty.value, both)

    def _updates(self) -> None:
        steps, w, l2 = self.steps, self.weights, self.l2
        rate = Num(self.settings.learning_rate, "η", given=True, decimals=8)
        gradient, formula = penalty_gradient(w.values, l2=l2.value), entrywise("# × #", l2, w)
        self.gradient = steps.define(
            Quantity("gradient", r"\bold{g}", gradient, formula, role="gradient", entry="g_{#}")
        )

        descent, formula = Optimizer("sgd", w.values.copy()), entrywise("# − # × #", w, rate, self.gradient)
        descent.update(gradient, rate.value)
        self.updated = steps.define(
            Quantity("updated", r"\bold{w}′", descent.parameters, formula, role="signed", entry="w′_{#}")
        )

        t = Num(self.settings.updates, "t", given=True)
        self.times = np.unique(np.linspace(0, t.value, 120).round())
        with np.errstate(all="ignore"):  # each update multiplies by the same factor
            self.paths = np.outer(w.values, (1 - rate.value * l2.value) ** self.times)
        self.paths[w.values == 0] = 0  # also where that power has overflowed
        formula = entrywise("(1 − # × #)^# × #", rate, l2, t, w)
        self.decayed = steps.define(
            Quantity("decayed", r"\bold{w}(t)", self.paths[:, -1], formula, role="signed", entry="w_{#}(t)")
        )

    def overview(self) -> Explanation:
        text = _("Training lowers the total J, so a large weight must earn its keep. Biases are left out.")
        rule = math(r"J = L + \frac{λ}{2} Σ_i w_i^2")
        return Explanation(_("The L2 penalty."), text, [Equation(symbols=rule)])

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
        return {
            "weights": self.settings.weights,
            "sum_of_squares": self.sum.value,
            "penalty": self.penalty.value,
            "total_loss": self.total.value,
            "squares": self.squares.values.tolist(),
            "grad_penalty": self.gradient.values.tolist(),
            "updated_weights": self.updated.values.tolist(),
            "decayed_weights": self.decayed.values.tolist(),
        }

    def results(self) -> list[Sequence[str | float]]:
        vectors = (self.weights, self.squares, self.gradient, self.updated, self.decayed)
        rows = np.column_stack([vector.values for vector in vectors]).tolist()
        return [["weight", "square", "grad_penalty", "updated", "decayed"], *rows]

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        weights = random.integers(1, 21, 4) * random.choice((-1, 1), 4) / 10
        loss, l2 = random.integers(10, 90) / 100, random.choice((0.02, 0.1, 0.2))
        return {"weights": weights, "data_loss": loss, "l2": l2, "learning_rate": 0.1, "updates": 2}
