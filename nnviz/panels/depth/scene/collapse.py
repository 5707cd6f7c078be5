"""Two affine layers, beside the single one that does the same unless an activation lies between them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, Role, math
from nnviz.core.names import activation_formula
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Changes
from nnviz.core.sheet import Sheet, morphed, sheets
from nnviz.core.steps import SteppedFrame
from nnviz.i18n import N_, _
from nnviz.model.activations import default_slope
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.initializers import random_stream
from nnviz.model.network import Network
from nnviz.model.survey import collapsed
from nnviz.panels.depth.scene.settings import DepthSettings

FIRST, ACTIVATION, SECOND, PRODUCT, SINGLE = range(1, 6)  # the steps
REACH = 1.5  # of the grid

# An F shows turning and mirroring, since it has no symmetry. Its sides are cut up, so that they can bend.
_CORNERS = (
    np.array([(-3, -4), (-1, -4), (-1, -1), (2, -1), (2, 1), (-1, 1), (-1, 2), (3, 2), (3, 4), (-3, 4)]) / 4
)
_LETTER = np.linspace(_CORNERS, np.roll(_CORNERS, -1, axis=0), 20, axis=1).reshape(-1, 2)


class CollapseFrame(SteppedFrame[DepthSettings]):
    """On each sheet, the first point is the input, and the others outline a letter."""

    words: ClassVar = {
        "z": (N_("First layer."), N_("Straight lines stay straight, and parallel ones stay parallel.")),
        "h": (N_("Between the layers."), N_("The activation bends the grid.")),
        "ŷ": (N_("Second layer."), N_("It stretches, turns and shifts the grid again.")),
        **dict.fromkeys(("W′", "b′"), (N_("One layer."), N_("Multiply the two layers out."))),
        "ŷ′": (N_("The single layer."), N_("The same grid passes through the single layer.")),
        "gap": (N_("The difference."), N_("It is the distance between the two outputs.")),
    }

    def calculate(self, settings: DepthSettings) -> None:
        steps, activation = self.steps, settings.activation
        self.two = Network.from_layers(settings.weights, settings.biases, [activation, "linear"])
        self.one = collapsed(self.two)
        work = trace(self.two, settings.input)
        self._operands: dict[str, tuple[Quantity, ...]] = {}  # after the result

        x = Quantity("x", "x", work.x.ravel(), given=True)
        (w1, b1), (w2, b2) = self.factors = self._layer(0), self._layer(1)
        z = self._affine("z", work.z[0].ravel(), w1, x, b1)
        slope = Num(default_slope(activation), given=True)
        h = steps.define(
            Quantity("h", "h", work.a[1].ravel(), lambda j: activation_formula(activation, z[j], slope))
        )
        y = self._affine("ŷ", work.a[2].ravel(), w2, h, b2)
        w, b = self.product = (
            self._affine("W′", self.one.weights[0], w2, w1, role="signed"),
            self._affine("b′", self.one.biases[0], w2, b1, b2, role="signed"),
        )
        single = self._affine("ŷ′", trace(self.one, settings.input).a[1].ravel(), w, x, b)
        for computed in ((z,), (h,), (y,), (w, b), (single,)):
            steps.add(*computed)
        self.example = {point.name: point for point in (x, z, h, y, single)}

        distance = round(float(np.linalg.norm(y.values - single.values)), 9)  # what is below that is rounding
        formula = math(r"\sqrt{(# − #)^2 + (# − #)^2}", y[0], single[0], y[1], single[1])
        self.gap = steps.number("gap", "‖ŷ − ŷ′‖", distance, formula)

    def _layer(self, layer: int) -> tuple[Quantity, Quantity]:
        given, number = partial(Quantity, role="signed", given=True, at=(layer,)), layer + 1
        return (
            given("W", f"W_{number}", self.two.weights[layer], entry=f"w^{{({number})}}_{{##}}"),
            given("b", f"b_{number}", self.two.biases[layer], entry=f"b^{{({number})}}_#"),
        )

    def _affine(self, name: str, values: Array, *operands: Quantity, role: Role = "plain") -> Quantity:
        """The product of the first two operands, plus any third."""
        result = self.steps.define(Quantity(name, name, values, role=role))
        self._operands[name] = result, *operands
        return result

    def _as_matrices(self, name: str) -> Equation:
        result, *operands = (quantity.matrix() for quantity in self._operands[name])
        return Equation(result, math("# # + #" if len(operands) == 3 else "# #", *operands))

    @cached_property
    def sheets(self) -> list[list[Sheet]]:
        points = np.vstack((self.settings.input, _LETTER))
        return [sheets(network, -REACH, REACH, points) for network in (self.two, self.one)]

    def sheet(self, single: bool) -> Sheet:
        return morphed(self.sheets[single], self.position - PRODUCT if single else min(self.position, SECOND))

    def overview(self) -> Explanation:
        text = _("With nothing between them, two layers can be multiplied out into one.")
        rule = math("W_2 (W_1 x + b_1) + b_2 = (W_2 W_1) x + (W_2 b_1 + b_2) = W′ x + b′")
        return Explanation(_("Linear collapse."), text, [Equation(symbols=rule)])

    def card(self, about: Id, equations: Sequence[Equation]) -> Explanation:
        if about.name in self._operands:
            names = ("W′", "b′") if about.name in ("W′", "b′") else (about.name,)
            equations = [self._as_matrices(name) for name in names]
        card = super().card(about, equations)
        if about.name == "h" and self.settings.activation == "linear":
            return replace(card, text=_("A linear activation bends nothing."))
        return card

    def note(self, id: Id) -> str:
        if id.name != "ŷ′":
            return ""
        if self.settings.activation == "linear":
            return _("The two pictures are the same: depth alone adds nothing.")
        return _("A single layer cannot bend the grid, so it cannot copy these two.")

    def numbers(self) -> dict[str, object]:
        two, one = (stages[-1].grid for stages in self.sheets)
        return {
            "collapsed_weights": self.one.weights[0],
            "collapsed_bias": self.one.biases[0],
            "output": self.example["ŷ"].values,
            "collapsed_output": self.example["ŷ′"].values,
            "largest_gap": float(np.linalg.norm(two - one, axis=-1).max()),
        }

    def results(self) -> list[Sequence[str | float]]:
        """Each crossing of the grid, and where the two layers and the single one take it."""
        two, one = self.sheets
        places = np.hstack([sheet.crossings for sheet in (two[0], two[-1], one[-1])])
        return [("x1", "x2", "y1", "y2", "collapsed_y1", "collapsed_y2"), *places.tolist()]

    def exercise(self, seed: int) -> Changes:
        numbers = random_stream(seed, "exercise").choice([-2, -1, -0.5, 0.5, 1, 2], (7, 2))
        return {
            "weights": numbers[:4].reshape(2, 2, 2),
            "biases": numbers[4:6],
            "input": numbers[6].clip(-1, 1),
        }
