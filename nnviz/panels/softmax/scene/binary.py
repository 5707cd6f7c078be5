"""One sigmoid output, and how its slope cancels against the cross-entropy's."""

from typing import Any, ClassVar

import numpy as np

from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.worked import WorkedFrame
from nnviz.i18n import N_, _
from nnviz.model import losses
from nnviz.model.activations import activate, derivative
from nnviz.model.arrays import Array
from nnviz.panels.softmax.scene.settings import SoftmaxSettings


class BinaryFrame(WorkedFrame[SoftmaxSettings]):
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

    def __init__(self, settings: SoftmaxSettings, position: float, data: Any = None) -> None:
        super().__init__(settings, position, data)
        z = self.z = self.define(Num(settings.score, "z", "z", "signed", given=True))
        y = Num(settings.target, "y", given=True)
        (loss, squared), (error, damped) = (
            [curve.item() for curve in curves(np.array([z.value]))]
            for curves in (self.losses, self.gradients)
        )
        slope = float(derivative("sigmoid", z.value))
        p = self.p = self.define(
            Num(float(activate("sigmoid", z.value)), "ŷ", "p"), names.activation_formula("sigmoid", z, z)
        )
        self.loss = self.define(
            Num(loss, "L", "loss"), math("−[# × ln(#) + (1 − #) × ln(1 − #)]", y, p, y, p)
        )
        self.outer = self.define(
            Num(error / slope, "∂L / ∂ŷ", "outer", "gradient"), math(r"\frac{# − #}{# × (1 − #)}", p, y, p, p)
        )
        self.inner = self.define(
            Num(slope, "∂ŷ / ∂z", "inner", "gradient"), names.derivative_formula("sigmoid", z, p, z)
        )
        self.chained = self.define(
            Num(slope * self.outer.value, "∂L / ∂z", "chained", "gradient"),
            math("# × #", self.inner, self.outer),
            math(r"\frac{∂ŷ}{∂z} · \frac{∂L}{∂ŷ}"),
        )
        self.gradient = self.define(Num(error, "∂L / ∂z", "gradient", "gradient"), math("# − #", p, y))
        self.squared = self.define(Num(squared, "", "squared"), math("½ (# − #)^2", p, y))
        self.damped = self.define(
            Num(damped, "", "damped", "gradient"), math("(# − #) × # × (1 − #)", p, y, p, p)
        )
        for number in (p, self.loss, self.outer, self.inner, self.chained, self.gradient):
            self.add_step(number)
        self.add_step(self.squared, self.damped)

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
            [self.equations["gradient"], Equation(symbols=math("L = −[y ln ŷ + (1 − y) ln(1 − ŷ)]"))],
            self.note("damped"),
        )

    def note(self, id: Id) -> str:
        if id == "damped":
            return _(
                "When it is sure and wrong, squared error hardly learns. Cross-entropy learns fastest there."
            )
        return ""

    def results(self) -> list[tuple[str | float, ...]]:
        return [tuple(self.numbers()), tuple(self.numbers().values())]

    def numbers(self) -> dict[str, object]:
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
