"""Two hidden neurons before the output, and the grid's way through them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, math
from nnviz.core.frame import Notice
from nnviz.core.settings import Changes, replaced
from nnviz.core.sheet import Sheet, morphed, sheets
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.perceptron.separation import separable
from nnviz.panels.perceptron.scene.frame import PlaneFrame, network_of
from nnviz.panels.perceptron.scene.settings import HIGH, LOW, PerceptronSettings

SUMS, HIDDEN, OUTPUT = 1, 2, 3  # the steps
GRID = (-0.25, 1.25)  # so that the truth table's points lie on its crossings
_MAP = 128  # samples along each side of the plane
_SIDE = LOW + (np.arange(_MAP) + 0.5) * (HIGH - LOW) / _MAP
_PLANE = np.stack(np.meshgrid(_SIDE, _SIDE), axis=-1).reshape(-1, 2)
_BENDS = {
    "linear": N_("A linear activation bends nothing."),
    "step": N_("The step tears the grid apart, and sends each point to a corner."),
}


class HiddenFrame(PlaneFrame):
    end = OUTPUT

    def __init__(self, settings: PerceptronSettings, position: float, data: object = None) -> None:
        super().__init__(settings, position, data)
        self.network = network_of([settings.hidden, [settings.output]], [settings.activation, "step"])

    @property
    def stage(self) -> float:
        """How far the grid has gone through the network."""
        return self.position

    @property
    def answered(self) -> float:
        """From 0 to 1: the output is on show at the start, and comes back with the last step."""
        return max(1 - self.stage, self.stage - HIDDEN, 0)

    @cached_property
    def sheets(self) -> list[Sheet]:
        return sheets(self.network, *GRID, self.x)

    @property
    def sheet(self) -> Sheet:
        return morphed(self.sheets, self.stage)

    @property
    def current(self) -> int | None:
        return min(self.settings.example, len(self.x) - 1) if self.step and len(self.x) else None

    def known(self, id: Id) -> bool:
        reached = int(self.stage) or OUTPUT
        match id:
            case Id("z" | "a", (_, 1, _, _)) | Id("mistakes"):
                return reached == OUTPUT
            case Id("a"):
                return reached >= HIDDEN
        return True

    def output_map(self) -> Array:
        """The output's z over the plane, (rows, columns), from the lowest x₂."""
        return trace(self.network, _PLANE).output.z.reshape(_MAP, _MAP)

    def with_neuron(self, layer: int, j: int, neuron: Sequence[float]) -> Changes:
        return (
            {"output": tuple(neuron)}
            if layer
            else {"hidden": replaced(self.settings.hidden, j, tuple(neuron))}
        )

    def explanation(self) -> Explanation | None:
        row = self.current
        if row is None:
            rules = ("h_j = f(w_{j1} x_1 + w_{j2} x_2 + b_j)", "ŷ = H(v_1 h_1 + v_2 h_2 + c)")
            text = _("Each hidden neuron draws a line, and the output combines them.")
            return Explanation(_("A hidden layer."), text, [Equation(symbols=math(rule)) for rule in rules])
        if self.step == SUMS:
            text = _("Weights stretch, turn or flatten the grid, but straight lines stay straight.")
            return Explanation(
                _("Weighted sums."), text, [unit.z.equation(row) for unit in self.hidden_units]
            )
        if self.step == HIDDEN:
            text = _(_BENDS.get(self.settings.activation, N_("The activation bends the grid.")))
            return Explanation(_("Hidden space."), text, [unit.a.equation(row) for unit in self.hidden_units])
        text = _("The output is a perceptron again: one line, but in hidden space.")
        return Explanation(_("One line."), text, [self.output.z.equation(row), self.output.a.equation(row)])

    def notice(self) -> Notice | None:
        if self.settings.activation != "linear" or separable(self.x, self.y):
            return None
        text = _("Two linear layers amount to one. Nothing bends the grid, so no line will do.")
        return Notice(text, _("Use a sigmoid"), self.settings.with_sigmoid())

    def numbers(self) -> dict[str, object]:
        return super().numbers() | {
            "hidden": self.network.matrices[0],
            "output": self.neuron(1, 0),
            "hidden_sums": self.values[1],
            "hidden_values": self.values[2],
            "separable_in_hidden_space": self.has_line,
        }
