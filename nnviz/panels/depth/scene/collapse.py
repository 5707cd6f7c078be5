"""Two affine layers, beside the single one that does the same unless an activation lies between them."""

from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Matrix, Num, Role, math, matrix
from nnviz.core.frame import Frame
from nnviz.core.mode import Mode
from nnviz.core.names import activation_formula
from nnviz.core.scene import Scene
from nnviz.core.settings import Changes
from nnviz.core.sheet import MORPHING, Sheet, morphed, sheets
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

_OPERANDS = {
    "z": ("W_1", "x", "b_1"),
    "y": ("W_2", "h", "b_2"),
    "W′": ("W_2", "W_1"),
    "b′": ("W_2", "b_1", "b_2"),
    "y′": ("W′", "x", "b′"),
}
# An F shows turning and mirroring, since it has no symmetry. Its sides are cut up, so that they can bend.
_CORNERS = (
    np.array([(-3, -4), (-1, -4), (-1, -1), (2, -1), (2, 1), (-1, 1), (-1, 2), (3, 2), (3, 4), (-3, 4)]) / 4
)
_LETTER = np.linspace(_CORNERS, np.roll(_CORNERS, -1, axis=0), 20, axis=1).reshape(-1, 2)


class CollapseFrame(Frame[DepthSettings]):
    """On each sheet, the first point is the input, and the others outline a letter."""

    end = SINGLE

    def __init__(self, settings: DepthSettings, position: float, data: Any = None) -> None:
        super().__init__(settings, position, data)
        self.two = Network.from_layers(settings.weights, settings.biases, [settings.activation, "linear"])
        self.one = collapsed(self.two)
        work = trace(self.two, settings.input)
        self.values: dict[str, Array] = {"x": work.x, "z": work.z[0], "h": work.a[1], "y": work.a[2]}
        self.values["y′"] = trace(self.one, settings.input).a[1]
        for suffix, layer in zip(("_1", "_2", "′"), (*self.two.matrices, *self.one.matrices), strict=True):
            self.values |= {f"W{suffix}": layer[:, :-1], f"b{suffix}": layer[:, -1:]}

    @cached_property
    def sheets(self) -> list[list[Sheet]]:
        points = np.vstack((self.settings.input, _LETTER))
        return [sheets(network, -REACH, REACH, points) for network in (self.two, self.one)]

    def sheet(self, single: bool) -> Sheet:
        return morphed(self.sheets[single], self.position - PRODUCT if single else min(self.position, SECOND))

    def entries(self, name: str) -> Matrix:
        given = name in ("W_1", "W_2", "b_1", "b_2", "x")
        role: Role = "signed" if name[0] in "Wb" else "plain"

        def symbol(j: int, i: int) -> str:
            """A worksheet lists what is given by these."""
            layer = f"^{{({name[-1]})}}"
            entries = {"W": f"w{layer}_{{{j}{i}}}", "b": f"b{layer}_{j}", "x": f"x_{j}"}
            return entries[name[0]] if given else ""

        return matrix(
            (
                (Num(value, symbol(j + 1, i + 1), (name, j, i), role, given) for i, value in enumerate(row))
                for j, row in enumerate(self.values[name].tolist())
            ),
            name,
        )

    def gap(self) -> Num:
        distance = float(np.linalg.norm(self.values["y"] - self.values["y′"]))
        return Num(round(distance, 9), "‖y − y′‖", ("gap",))  # what is left below that is rounding

    def _equations(self, name: str) -> list[Equation]:
        result = self.entries(name)
        if name == "h":
            slope = Num(default_slope(self.settings.activation), given=True)
            equations = []
            for j, ((h,), (z,)) in enumerate(zip(result.rows, self.entries("z").rows, strict=True), 1):
                formula = activation_formula(self.settings.activation, replace(z, symbol=f"z_{j}"), slope)
                equations.append(Equation(replace(h, symbol=f"h_{j}"), formula))
            return equations
        operands = [self.entries(operand) for operand in _OPERANDS[name]]
        return [Equation(result, math("# # + #" if len(operands) == 3 else "# #", *operands))]

    def explanation(self) -> Explanation:
        linear = self.settings.activation == "linear"
        if not self.step:
            text = _("With nothing between them, two layers can be multiplied out into one.")
            rule = math("W_2 (W_1 x + b_1) + b_2 = (W_2 W_1) x + (W_2 b_1 + b_2) = W′ x + b′")
            return Explanation(_("Linear collapse."), text, [Equation(symbols=rule)])
        bending = _("A linear activation bends nothing.") if linear else _("The activation bends the grid.")
        straight = _("Straight lines stay straight, and parallel ones stay parallel.")
        title, text, names = {
            FIRST: (_("First layer."), straight, ["z"]),
            ACTIVATION: (_("Between the layers."), bending, ["h"]),
            SECOND: (_("Second layer."), _("Another stretch, turn and shift."), ["y"]),
            PRODUCT: (_("One layer."), _("Multiply the two layers out."), ["W′", "b′"]),
            SINGLE: (_("In one go."), _("The same grid passes through the single layer."), ["y′"]),
        }[self.step]
        note = (
            _("The two pictures are the same: depth alone adds nothing.")
            if linear
            else _("A single layer cannot bend the grid, so it cannot copy these two.")
        )
        equations = [equation for name in names for equation in self._equations(name)]
        return Explanation(title, text, equations, note if self.step == SINGLE else "")

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case ("gap",):
                pairs = zip(self.entries("y").rows, self.entries("y′").rows, strict=True)
                formula = math(r"\sqrt{(# − #)^2 + (# − #)^2}", *(row[0] for pair in pairs for row in pair))
                text = _("The distance between the two outputs.")
                return Explanation(_("How far apart."), text, [Equation(self.gap(), formula)])
            case (str(name), int(), int()) if name == "h" or name in _OPERANDS:
                return Explanation(_("Linear collapse."), "", self._equations(name))
        return None

    def numbers(self) -> dict[str, object]:
        two, one = (stages[-1].grid for stages in self.sheets)
        return {
            "collapsed_weights": self.one.weights[0],
            "collapsed_bias": self.one.biases[0],
            "output": self.values["y"][:, 0],
            "collapsed_output": self.values["y′"][:, 0],
            "largest_gap": float(np.linalg.norm(two - one, axis=-1).max()),
        }

    def results(self) -> list[Any]:
        """Each crossing of the grid, and where the two layers and the single one take it."""
        two, one = self.sheets
        places = np.hstack([sheet.crossings for sheet in (two[0], two[-1], one[-1])])
        return [("x1", "x2", "y1", "y2", "collapsed_y1", "collapsed_y2"), *places.tolist()]


class CollapseScene(Scene[DepthSettings, CollapseFrame]):
    settings_type = DepthSettings
    modes: ClassVar = {"collapse": Mode(CollapseFrame, MORPHING)}
    exports: ClassVar = {".csv": N_("Table (CSV)")}

    def exercise(self, seed: int) -> Changes:
        numbers = random_stream(seed, "exercise").choice([-2, -1, -0.5, 0.5, 1, 2], (7, 2))
        return {
            "weights": numbers[:4].reshape(2, 2, 2),
            "biases": numbers[4:6],
            "input": numbers[6].clip(-1, 1),
        }
