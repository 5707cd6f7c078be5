"""Several classes: from scores to probabilities, then the two losses and the gradient."""

from math import isinf, isnan
from typing import Any, ClassVar

import numpy as np

from nnviz.core.formula import Explanation, Id, Num, Row, math, total
from nnviz.core.frame import Notice
from nnviz.core.worked import WorkedFrame, kind_of
from nnviz.i18n import N_, _
from nnviz.model import losses
from nnviz.model.arrays import Array
from nnviz.model.probabilities import SAFE_EXPONENT, softmax_stages, surprise, with_probability
from nnviz.panels.softmax.scene.settings import SoftmaxSettings


class ClassesFrame(WorkedFrame[SoftmaxSettings]):
    words: ClassVar = {
        "z": (N_("A score."), N_("The last layer’s sum for one class. It may be any number.")),
        "given": (N_("A probability."), N_("Change it, and the others make room, so that they add up to 1.")),
        "exponent": (N_("Prepare the scores."), N_("Softmax depends only on the gaps between them.")),
        "power": (N_("Exponentiate."), N_("Every score becomes positive, and the larger ones pull ahead.")),
        "sum": (N_("Add up."), N_("This sum is the whole, of which each class gets its share.")),
        "p": (N_("Divide."), N_("A class’s share of the sum is its probability.")),
        "whole": (N_("Add up."), N_("The probabilities of all the classes make 1.")),
        "loss": (N_("Cross-entropy."), N_("It looks only at the probability given to the right class.")),
        "squared": (N_("Squared error."), N_("It compares every probability with its target, 1 or 0.")),
        "gradient": (N_("Cross-entropy’s gradient."), N_("It comes from the prediction minus the target.")),
    }

    def __init__(self, settings: SoftmaxSettings, position: float, data: Any = None) -> None:
        super().__init__(settings, position, data)
        self.right = settings.right_class - 1
        self.target = np.eye(settings.count)[self.right]
        self.temperature = Num(settings.temperature if settings.mode == "scores" else 1, "T", given=True)
        self.scores: list[Num] = []
        self.exponents: list[Num] = []
        self.subtracts = False
        if settings.mode == "scores":
            self._softmax(np.array(settings.scores))
        else:
            self.probabilities = [
                self.define(Num(p, f"ŷ_{{{i + 1}}}", ("given", i), given=True))
                for i, p in enumerate(settings.probabilities)
            ]
        self.predicted = np.array([p.value for p in self.probabilities])
        self.broken = isnan(self.predicted.sum())
        self.whole = self.define(
            Num(float(self.predicted.sum()), "", "whole"), total(self.probabilities), math("Σ_j ŷ_j")
        )
        self._losses()

    def _column(self, kind: str, values: Array, symbol: str, formulas: list[Row]) -> list[Num]:
        """One number for each class, and a step for each."""
        role: Any = {"gradient": "gradient", "exponent": "signed"}.get(kind, "plain")
        numbers = [
            self.define(Num(value, symbol.replace("#", f"{{{i + 1}}}"), (kind, i), role), formula)
            for i, (value, formula) in enumerate(zip(values.tolist(), formulas, strict=True))
        ]
        for number in numbers:
            self.add_step(number)
        return numbers

    def _softmax(self, z: Array) -> None:
        settings, temperature = self.settings, self.temperature
        self.scores = [
            self.define(Num(value, f"z_{{{i + 1}}}", ("z", i), "signed", True))
            for i, value in enumerate(settings.scores)
        ]
        needed = abs(z.max()) / temperature.value > SAFE_EXPONENT
        self.subtracts = {"always": True, "auto": bool(needed), "never": False}[settings.subtract_max]
        stages = softmax_stages(z, temperature.value, self.subtracts)
        if self.subtracts or temperature.value != 1:
            largest = Num(float(z.max()), "max z", given=True)
            self.preparation = self._prepared(Num(0, "z"), largest)
            formulas = [self._prepared(score, largest) for score in self.scores]
            self.exponents = self._column("exponent", stages.exponents, "u_#", formulas)
        self.letter = "u" if self.exponents else "z"
        self.powers = self._column(
            "power", stages.powers, "", [math("e^{#}", u) for u in self.exponents or self.scores]
        )
        self.sum = self.define(
            Num(stages.total, "S", "sum"), total(self.powers), math(f"Σ_j e^{{{self.letter}_j}}")
        )
        self.add_step(self.sum)
        shares = [math(r"\frac{#}{#}", power, self.sum) for power in self.powers]
        self.probabilities = self._column("p", stages.probabilities, "ŷ_#", shares)
        for i, p in enumerate(self.probabilities):
            self.define(p, shares[i], math(rf"\frac{{e^{{{self.letter}_{{{i + 1}}}}}}}{{S}}"))

    def _prepared(self, score: Num, largest: Num) -> Row:
        if self.temperature.value == 1:
            return math("# − #", score, largest)
        if self.subtracts:
            return math("(# − #) / #", score, largest, self.temperature)
        return math("# / #", score, self.temperature)

    def _losses(self) -> None:
        p, temperature = self.probabilities[self.right], self.temperature
        loss, formula = float(surprise(p.value)), math("−ln(#)", p)
        if self.scores and not self.broken:
            scaled = np.array(self.settings.scores) / temperature.value
            loss = float(losses.categorical_cross_entropy(scaled, self.target))
            if p.value < 1e-300:  # the probability has lost its digits, but its logarithm has not
                formula = math("ln(#) − #", self.sum, (self.exponents or self.scores)[self.right])
        self.loss = self.define(Num(loss, "L", "loss"), formula)
        targets = [Num(y, f"y_{{{i + 1}}}", given=True) for i, y in enumerate(self.target.tolist())]
        errors = [math("# − #", *pair) for pair in zip(self.probabilities, targets, strict=True)]
        self.squared = self.define(
            Num(float(losses.squared(self.predicted, self.target)), "", "squared"),
            math("½ [#]", total((math("(#)^2", error) for error in errors), most=4)),
            math("½ Σ_j (ŷ_j − y_j)^2"),
        )
        self.add_step(self.loss)
        self.add_step(self.squared)
        error = np.empty(len(errors))
        losses.output_error("cross-entropy", "softmax", self.predicted, self.target, error)
        if temperature.value != 1:
            errors = [math("(#) / #", difference, temperature) for difference in errors]
        self.gradients = self._column("gradient", error / temperature.value, "∂L / ∂z_#", errors)

    def overview(self) -> Explanation:
        if not self.scores:
            title, text = self.words["loss"]
            return Explanation(_(title), _(text), [self.equations["loss"]], self.note("loss"))
        share = self.equations[self.probabilities[self.right].id]
        if self.broken:
            text = _("The computer cannot hold these exponentials.")
            return Explanation(_("Softmax."), text, [self.equations[self.powers[self.right].id], share])
        return Explanation(
            _("Softmax."),
            _("It turns scores into probabilities. The loss is −ln of the right one."),
            [share, self.equations["loss"]],
            self.note(("exponent", 0)) if self.exponents else "",
        )

    def note(self, id: Id) -> str:
        kind = kind_of(id)
        if kind == "exponent" and self.subtracts:
            return _(
                "Subtracting the maximum changes no probability, and keeps every exponential at 1 or less."
            )
        if kind == "exponent":
            return _("A temperature above 1 evens the probabilities out; one below 1 sharpens them.")
        if kind == "loss" and isinf(self.loss.value):
            return _("Calling the right class impossible costs an infinite loss.")
        if kind == "loss":
            return _("It is 0 for a sure, right answer, and grows without limit as that probability nears 0.")
        if kind == "squared":
            return _("It never passes 1, so it barely tells a bad answer from a terrible one.")
        if kind == "gradient":
            return _("Learning goes against the gradient: it raises the right score and lowers the others.")
        return ""

    def notice(self) -> Notice | None:
        if not self.broken:
            return None
        if isinf(self.sum.value):
            text = _("Overflow: e⁷¹⁰ is too large for the computer, and ∞ / ∞ has no answer.")
        else:
            text = _("Underflow: every exponential is too small for the computer to divide by.")
        return Notice(text, _("Subtract the maximum"), {"subtract_max": "always"})

    def loss_curves(self, p: Array) -> tuple[Array, Array]:
        """Both losses if the right class had each probability `p`, and the others shared the rest as now."""
        predicted = with_probability(np.nan_to_num(self.predicted), self.right, p)
        return surprise(p), losses.squared(predicted, self.target[:, np.newaxis])

    def results(self) -> list[tuple[str | float, ...]]:
        columns = {"z": self.scores, "exp": self.powers} if self.scores else {}
        columns |= {"y": self.probabilities, "gradient": self.gradients}
        rows = [
            (i + 1, y, *(numbers[i].value for numbers in columns.values()))
            for i, y in enumerate(self.target.tolist())
        ]
        return [("class", "target", *columns), *rows]

    def numbers(self) -> dict[str, object]:
        found = {
            "y": self.predicted,
            "target": self.target,
            "loss": self.loss.value,
            "squared_error": self.squared.value,
            "gradient": [gradient.value for gradient in self.gradients],
        }
        if not self.scores:
            return found
        return found | {
            "z": self.settings.scores,
            "subtracted": max(self.settings.scores) if self.subtracts else 0,
            "exp_z": [power.value for power in self.powers],
            "exp_sum": self.sum.value,
            "overflow": self.broken,
        }
