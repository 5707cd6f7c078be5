"""One sigmoid output, and how its slope cancels against the cross-entropy's."""

from functools import partial
from typing import ClassVar

import numpy as np

from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.settings import Changes
from nnviz.core.steps import SteppedFrame
from nnviz.i18n import N_, _
from nnviz.model import losses
from nnviz.model.activations import activate, derivative
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.panels.softmax.scene.settings import HALVES, SoftmaxSettings


class BinaryFrame(SteppedFrame[SoftmaxSettings]):
    words: ClassVar = {
        "z": (N_("A score."), N_("The output neuron’s sum. It may be any number.")),
        "p": (N_("Predict."), N_("The sigmoid turns the score into the probability that y is 1.")),
        "loss": (N_("Cross-entropy."), N_("It looks only at the probability given to the right class.")),
        "outer": (N_("Back through the loss."), N_("Its derivative has ŷ(1 − ŷ) below the line.")),
        "inner": (N_("Back through the sigmoid."), N_("Its derivative is that very same ŷ(1 − ŷ).")),
        "chained": (N_("Multiply."), N_("By the chain rule, the gradient is the product of the two.")),
        "gradient": (N_("They cancel."), N_("All that is left is the prediction minus the target.")),
        "squared": (N_("Squared error."), N_("Half the square of the difference from the target.")),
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
        p = self.p = number(
            "p", "ŷ", float(activate("sigmoid", z.value)), names.activation_formula("sigmoid", z, z)
        )
        self.loss = number("loss", "L", loss, math("−[# × ln(#) + (1 − #) × ln(1 − #)]", y, p, y, p))
        self.outer = gradient(
            "outer", "∂L / ∂ŷ", error / slope, math(r"\frac{# − #}{# × (1 − #)}", p, y, p, p)
        )
        self.inner = gradient("inner", "∂ŷ / ∂z", slope, names.derivative_formula("sigmoid", z, p, z))
        product, rule = math("# × #", self.inner, self.outer), math(r"\frac{∂ŷ}{∂z} · \frac{∂L}{∂ŷ}")
        self.chained = gradient("chained", "∂L / ∂z", slope * self.outer.value, product, rule)
        self.gradient = gradient("gradient", "∂L / ∂z", error, math("# − #", p, y))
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
        error = np.empty_like(z)
        losses.output_error(
            "cross-entropy", "sigmoid", activate("sigmoid", z), np.array(self.settings.target), error
        )
        return error, error * derivative("sigmoid", z)

    def overview(self) -> Explanation:
        return Explanation(
            _("A matched pair."),
            _("The sigmoid’s slope cancels out, and leaves the plain error."),
            [
                *self.steps.equations(Id("gradient")),
                Equation(symbols=math("L = −[y ln ŷ + (1 − y) ln(1 − ŷ)]")),
            ],
            self.note(Id("damped")),
        )

    def note(self, id: Id) -> str:
        if id.name == "damped":
            return _(
                "When it is sure and wrong, squared error hardly learns. Cross-entropy learns fastest there."
            )
        return ""

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        return {"score": random.choice(HALVES), "target": int(random.integers(2))}

    def results(self) -> list[list[str | float]]:
        return [list(self._values()), list(self._values().values())]

    def numbers(self) -> dict[str, object]:
        return {**self._values()}

    def _values(self) -> dict[str, float]:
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
