"""Softmax and loss: from scores to probabilities, and from those to a loss and its gradient."""

from functools import partial
from math import isinf, isnan
from typing import Any, ClassVar

import numpy as np

from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num, Row, math, total
from nnviz.core.frame import Notice
from nnviz.core.mode import Mode
from nnviz.core.quantity import Quantity
from nnviz.core.scene import Scene, register_scenes
from nnviz.core.settings import Changes
from nnviz.core.steps import SteppedFrame
from nnviz.i18n import N_, _
from nnviz.model import losses
from nnviz.model.activations import activate, derivative
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.probabilities import SAFE_EXPONENT, softmax_stages, surprise, with_probability
from nnviz.panels.softmax.scene.settings import HALVES, SoftmaxSettings

_NOTES = {
    "loss": N_(
        "It is 0 when the true class has probability 1, and grows without limit as that probability nears 0."
    ),
    "squared": N_("It never passes 1, so it barely tells a bad prediction from a terrible one."),
    "gradient": N_(
        "Learning goes against the gradient: it raises the true class’s score and lowers the others."
    ),
    "shifted": N_(
        "Subtracting the maximum changes no probability, and keeps every exponential at 1 or less."
    ),
    "scaled": N_("A temperature above 1 evens the probabilities out; one below 1 sharpens them."),
    "damped": N_(
        "On a confident mistake, squared error gives almost no gradient, and cross-entropy gives its largest."
    ),
}


class ClassesFrame(SteppedFrame[SoftmaxSettings]):
    """It starts from probabilities that are given."""

    words: ClassVar = {
        "z": (
            N_("A score."),
            N_("It is the last layer’s sum for one class, also called its logit. It may be any number."),
        ),
        "given": (N_("A probability."), N_("Change it, and the others make room, so that they add up to 1.")),
        "exponent": (N_("Prepare the scores."), N_("Softmax depends only on the gaps between them.")),
        "power": (N_("Exponentiate."), N_("Every score becomes positive, and the larger ones pull ahead.")),
        "sum": (N_("Add up."), N_("This sum is the whole, of which each class gets its share.")),
        "p": (N_("Divide."), N_("A class’s share of the sum is its probability.")),
        "whole": (N_("Add up."), N_("The probabilities of all the classes make 1.")),
        "loss": (N_("Cross-entropy."), N_("It looks only at the probability given to the true class.")),
        "squared": (N_("Squared error."), N_("It compares every probability with its target, 1 or 0.")),
        "gradient": (N_("Cross-entropy’s gradient."), N_("It comes from the prediction minus the target.")),
    }

    temperature = Num(1, "T", given=True)

    def calculate(self, settings: SoftmaxSettings) -> None:
        steps, self.right = self.steps, settings.right_class - 1
        y = self.target = np.eye(settings.count)[self.right]
        p = self.probabilities = self._predict()
        self.whole = steps.number("whole", "", p.values.sum(), total(p), math("Σ_j ŷ_j"))
        self.loss = steps.number("loss", "L", *self._cross_entropy())
        steps.add(self.loss)

        errors = [math("# − #", p[i], Num(y.item(i), f"y_{{{i + 1}}}", given=True)) for i in range(len(p))]
        formula = math("½ [#]", total((math("(#)^2", error) for error in errors), most=4))
        squared = float(losses.squared(p.values, y))
        self.squared = steps.number("squared", "", squared, formula, math("½ Σ_j (ŷ_j − y_j)^2"))
        steps.add(self.squared)

        gradient = np.empty(len(p))
        losses.output_error("cross-entropy", "softmax", p.values, y, gradient)
        if self.temperature.value != 1:
            gradient /= self.temperature.value
            errors = [math(r"\frac{#}{#}", error, self.temperature) for error in errors]
        self.gradients = steps.add_each(
            Quantity(
                "gradient",
                r"\frac{∂L}{∂z}",
                gradient,
                lambda i: errors[i],
                role="gradient",
                entry=r"\frac{∂L}{∂z_{#}}",
            )
        )

    def _predict(self) -> Quantity:
        return self.steps.define(Quantity("given", "ŷ", np.array(self.settings.probabilities), given=True))

    def _cross_entropy(self) -> tuple[float, Row]:
        p = self.probabilities[self.right]
        return float(surprise(p.value)), math("−ln(#)", p)

    def overview(self) -> Explanation:
        return self.card(Id("loss"), self.steps.equations(Id("loss")))

    def note(self, id: Id) -> str:
        if id.name == "loss" and isinf(self.loss.value):
            return _("Calling the true class impossible costs an infinite loss.")
        return _(_NOTES[id.name]) if id.name in _NOTES else ""

    def loss_curves(self, p: Array) -> tuple[Array, Array]:
        """Both losses if the right class had each probability `p`, and the others shared the rest as now."""
        predicted = with_probability(np.nan_to_num(self.probabilities.values), self.right, p)
        return surprise(p), losses.squared(predicted, self.target[:, np.newaxis])

    def exercise(self, seed: int) -> Changes:
        random, count = random_stream(seed, "exercise"), self.settings.count
        return {"right_class": int(random.integers(count)) + 1, **self._drawn(random, count)}

    def _drawn(self, random: np.random.Generator, count: int) -> Changes:
        cuts = np.sort(random.choice(np.arange(1, 20), count - 1, replace=False))
        return {"probabilities": np.diff(np.r_[0, cuts, 20]) / 20}

    def _columns(self) -> dict[str, Quantity]:
        return {"y": self.probabilities, "gradient": self.gradients}

    def results(self) -> list[tuple[str | float, ...]]:
        columns = self._columns()
        rows = np.column_stack([self.target, *(column.values for column in columns.values())]).tolist()
        return [("class", "target", *columns), *((i + 1, *row) for i, row in enumerate(rows))]

    def numbers(self) -> dict[str, object]:
        return {
            "y": self.probabilities.values,
            "target": self.target,
            "loss": self.loss.value,
            "squared_error": self.squared.value,
            "gradient": self.gradients.values,
        }


class ScoresFrame(ClassesFrame):
    """Softmax comes first. The `exponents` are the scores themselves, unless those are shifted or scaled."""

    def _predict(self) -> Quantity:
        steps, settings, z = self.steps, self.settings, np.array(self.settings.scores)
        self.temperature = Num(settings.temperature, "T", given=True)
        needed = abs(z.max()) / settings.temperature > SAFE_EXPONENT
        self.subtracts = {"always": True, "auto": bool(needed), "never": False}[settings.subtract_max]
        stages = softmax_stages(z, settings.temperature, self.subtracts)
        self.broken = isnan(stages.probabilities.sum())

        u = self.scores = steps.define(Quantity("z", "z", z, role="signed", given=True))
        if self.subtracts or settings.temperature != 1:
            u = Quantity(
                "exponent", "u", stages.exponents, lambda i: self.prepared(self.scores[i]), role="signed"
            )
            steps.add_each(u)
        self.exponents = u
        self.powers = steps.add_each(Quantity("power", "", stages.powers, lambda i: math("e^{#}", u[i])))
        self.sum = steps.number("sum", "S", stages.total, total(self.powers), math(f"Σ_j e^{{{u.symbol}_j}}"))
        steps.add(self.sum)
        shares = Quantity(
            "p",
            "ŷ",
            stages.probabilities,
            lambda i: math(r"\frac{#}{#}", self.powers[i], self.sum),
            lambda i: math(r"\frac{e^{#}}{S}", u[i].symbol),
        )
        return steps.add_each(shares)

    def prepared(self, score: Num) -> Row:
        largest = Num(max(self.settings.scores), "max z", given=True)
        if self.temperature.value == 1:
            return math("# − #", score, largest)
        if self.subtracts:
            return math(r"\frac{# − #}{#}", score, largest, self.temperature)
        return math(r"\frac{#}{#}", score, self.temperature)

    def _cross_entropy(self) -> tuple[float, Row]:
        loss, formula = super()._cross_entropy()
        if self.broken:
            return loss, formula
        if self.probabilities[self.right].value < 1e-300:  # it has lost its digits, but its logarithm has not
            formula = math("ln(#) − #", self.sum, self.exponents[self.right])
        scaled = self.scores.values / self.temperature.value
        return float(losses.categorical_cross_entropy(scaled, self.target)), formula

    def known(self, id: Id) -> bool:
        """The sum of the probabilities has no step: it comes with the last of them."""
        return super().known(Id("p", (len(self.scores) - 1,)) if id.name == "whole" else id)

    def overview(self) -> Explanation:
        share = self.probabilities.equation(self.right)
        if self.broken:
            text = _("The computer cannot hold these exponentials.")
            return Explanation(_("Softmax."), text, [self.powers.equation(self.right), share])
        text = _("It turns scores into probabilities. The loss is −ln of the true class’s.")
        equations = [share, *self.steps.equations(Id("loss"))]
        return Explanation(_("Softmax."), text, equations, self.note(self.exponents.id))

    def note(self, id: Id) -> str:
        if id.name != "exponent":
            return super().note(id)
        return _(_NOTES["shifted" if self.subtracts else "scaled"])

    def notice(self) -> Notice | None:
        if not self.broken:
            return None
        if isinf(self.sum.value):
            text = _("Overflow: e⁷¹⁰ is too large for the computer, and ∞ / ∞ is undefined.")
        else:
            text = _("Underflow: every exponential is too small for the computer to divide by.")
        return Notice(text, _("Subtract the maximum"), {"subtract_max": "always"})

    def _drawn(self, random: np.random.Generator, count: int) -> Changes:
        return {"scores": random.choice(HALVES, count, replace=False)}

    def _columns(self) -> dict[str, Quantity]:
        return {"z": self.scores, "exp": self.powers, **super()._columns()}

    def numbers(self) -> dict[str, object]:
        return super().numbers() | {
            "z": self.settings.scores,
            "subtracted": max(self.settings.scores) if self.subtracts else 0,
            "exp_z": self.powers.values,
            "exp_sum": self.sum.value,
            "overflow": self.broken,
        }


class BinaryFrame(SteppedFrame[SoftmaxSettings]):
    words: ClassVar = {
        "z": (
            N_("A score."),
            N_("It is the output neuron’s sum, also called the logit. It may be any number."),
        ),
        "p": (N_("Predict."), N_("The sigmoid turns the score into the probability that y is 1.")),
        "loss": (N_("Cross-entropy."), N_("It looks only at the probability given to the true class.")),
        "outer": (N_("The loss’s derivative."), N_("It has ŷ(1 − ŷ) in its denominator.")),
        "inner": (N_("The sigmoid’s derivative."), N_("It is that very same ŷ(1 − ŷ).")),
        "chained": (N_("Multiply."), N_("By the chain rule, the gradient is the product of the two.")),
        "gradient": (N_("They cancel."), N_("All that is left is the prediction minus the target.")),
        "squared": (N_("Squared error."), N_("It is half the square of the difference from the target.")),
        "damped": (
            N_("With squared error."),
            N_("Nothing cancels, so the sigmoid’s slope stays as a factor."),
        ),
    }

    def calculate(self, settings: SoftmaxSettings) -> None:
        number, gradient = self.steps.number, partial(self.steps.number, role="gradient")
        loss, squared = (curve.item() for curve in self.losses(np.array([settings.score])))
        error, damped = (curve.item() for curve in self.gradients(np.array([settings.score])))
        slope = float(derivative("sigmoid", settings.score))

        z = self.z = number("z", "z", settings.score, role="signed", given=True)
        y = Num(settings.target, "y", given=True)
        sigmoid = names.activation_formula("sigmoid", z, z)
        p = self.p = number("p", "ŷ", float(activate("sigmoid", z.value)), sigmoid)
        self.loss = number("loss", "L", loss, math("−[# × ln(#) + (1 − #) × ln(1 − #)]", y, p, y, p))
        quotient = math(r"\frac{# − #}{# × (1 − #)}", p, y, p, p)
        self.outer = gradient("outer", r"\frac{∂L}{∂ŷ}", error / slope, quotient)
        self.inner = gradient("inner", r"\frac{∂ŷ}{∂z}", slope, names.derivative_formula("sigmoid", z, p, z))
        product, rule = math("# × #", self.inner, self.outer), math(r"\frac{∂ŷ}{∂z} · \frac{∂L}{∂ŷ}")
        self.chained = gradient("chained", r"\frac{∂L}{∂z}", slope * self.outer.value, product, rule)
        self.gradient = gradient("gradient", r"\frac{∂L}{∂z}", error, math("# − #", p, y))
        self.squared = number("squared", "", squared, math("½ (# − #)^2", p, y))
        self.damped = gradient("damped", "", damped, math("(# − #) × # × (1 − #)", p, y, p, p))
        for result in (p, self.loss, self.outer, self.inner, self.chained):
            self.steps.add(result)
        self.steps.add(self.gradient, gives_away=[self.chained])
        self.steps.add(self.squared, self.damped)

    def losses(self, z: Array) -> tuple[Array, Array]:
        """Cross-entropy and squared error at each score."""
        z, y = z[np.newaxis], np.array([[self.settings.target]])
        return losses.binary_cross_entropy(z, y), losses.squared(activate("sigmoid", z), y)

    def gradients(self, z: Array) -> tuple[Array, Array]:
        """∂L/∂z of cross-entropy and of squared error at each score."""
        error, y = np.empty_like(z), np.array(self.settings.target)
        losses.output_error("cross-entropy", "sigmoid", activate("sigmoid", z), y, error)
        return error, error * derivative("sigmoid", z)

    def overview(self) -> Explanation:
        text = _("The sigmoid’s slope cancels out, and leaves the plain error.")
        rule = Equation(symbols=math("L = −[y ln ŷ + (1 − y) ln(1 − ŷ)]"))
        equations = [*self.steps.equations(Id("gradient")), rule]
        return Explanation(_("Sigmoid and cross-entropy."), text, equations, self.note(Id("damped")))

    def note(self, id: Id) -> str:
        return _(_NOTES["damped"]) if id.name == "damped" else ""

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        return {"score": random.choice(HALVES), "target": int(random.integers(2))}

    def results(self) -> list[list[str | float]]:
        return [list(self.numbers()), list(self.numbers().values())]

    def numbers(self) -> dict[str, Any]:
        return {
            "z": self.z.value,
            "target": self.settings.target,
            "y": self.p.value,
            "loss": self.loss.value,
            "grad_y": self.outer.value,
            "slope": self.inner.value,
            "gradient": self.gradient.value,
            "squared_error": self.squared.value,
            "squared_gradient": self.damped.value,
        }


SoftmaxFrame = ClassesFrame | BinaryFrame


class SoftmaxScene(Scene[SoftmaxSettings, SoftmaxFrame]):
    settings_type = SoftmaxSettings
    modes: ClassVar = {
        "scores": Mode(ScoresFrame),
        "probabilities": Mode(ClassesFrame),
        "binary": Mode(BinaryFrame),
    }
    exports: ClassVar = {".csv": N_("Table (CSV)")}


SCENE_TYPE = register_scenes(SoftmaxScene)
