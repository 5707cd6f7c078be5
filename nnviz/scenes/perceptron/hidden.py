"""Two hidden neurons before the output: with given weights, or trained from random ones."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nnviz import i18n
from nnviz.i18n import _
from nnviz.model.activations import ActivationName
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.initializers import initialize
from nnviz.model.network import Architecture, Network
from nnviz.model.perceptron import descend
from nnviz.scenes.base import Notice
from nnviz.scenes.formula import Equation, Explanation, Id, Num, math, total
from nnviz.scenes.perceptron.frame import BIAS, PlaneFrame, network_of
from nnviz.scenes.perceptron.settings import HIGH, LARGEST_WEIGHT, LOW, PerceptronSettings
from nnviz.scenes.settings import Changes, replaced
from nnviz.scenes.sheet import Sheet, morphed, sheets

INPUT, SUMS, HIDDEN, OUTPUT = range(4)  # the steps
GRID = (-0.25, 1.25)  # so that the truth table's points lie on its crossings
_MAP = 128  # samples along each side of the plane
_SIDE = LOW + (np.arange(_MAP) + 0.5) * (HIGH - LOW) / _MAP
_PLANE = np.stack(np.meshgrid(_SIDE, _SIDE), axis=-1).reshape(-1, 2)
_FLAT = 0.02  # a loss that fell by less than this share over the last fifth of the epochs has stopped


class HiddenFrame(PlaneFrame):
    end = OUTPUT

    def __init__(self, settings: PerceptronSettings, position: float, data: Any = None) -> None:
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
            text = _(
                "Each hidden neuron draws a line, and the output combines them. Step to see the grid pass "
                "through."
            )
            return Explanation(_("A hidden layer."), text, [Equation(symbols=math(rule)) for rule in rules])
        if self.step == SUMS:
            text = _("Weights stretch, turn or flatten the grid, but straight lines stay straight.")
            return Explanation(_("Weighted sums."), text, [self.z_equation(0, j, row) for j in range(2)])
        if self.step == HIDDEN:
            linear = self.settings.activation == "linear"
            text = _("A linear activation bends nothing.") if linear else _("The activation bends the grid.")
            return Explanation(_("Hidden space."), text, [self.a_equation(0, j, row) for j in range(2)])
        text = _("The output is a perceptron again: one line, but in hidden space.")
        return Explanation(_("One line."), text, [self.z_equation(1, 0, row), self.a_equation(1, 0, row)])

    def notice(self) -> Notice | None:
        if self.settings.activation == "linear" and not self.has_line:
            return self._linear_notice()
        return None

    def _linear_notice(self) -> Notice:
        text = _(
            "Two linear layers are one linear layer. The grid is never bent, so still no line separates the "
            "classes."
        )
        return Notice(text, _("Use a sigmoid"), {"activation": "sigmoid"})

    def numbers(self) -> dict[str, Any]:
        return super().numbers() | {
            "hidden": self.network.matrices[0],
            "output": self.neuron(1, 0),
            "hidden_sums": self.values[1],
            "hidden_values": self.values[2],
            "separable_in_hidden_space": self.has_line,
        }


@lru_cache(maxsize=2)
def _train(
    examples: tuple[tuple[float, float, int], ...],
    activation: ActivationName,
    seed: int,
    rate: float,
    epochs: int,
) -> tuple[Array, Array, Array]:
    start = initialize(Architecture((2, 2, 1), (activation, "sigmoid"), "cross-entropy"), "normal", seed)
    if not examples:
        return start.parameters[np.newaxis], 0 * start.parameters[np.newaxis], np.zeros(1)
    table = np.array(examples, float)
    return descend(start, table[:, :2], table[:, 2], rate, epochs)


class TrainedFrame(HiddenFrame):
    """Its position counts epochs. The loss is that of σ(z), which passes ½ just where the step jumps."""

    editable = False

    def __init__(self, settings: PerceptronSettings, position: float, data: Any = None) -> None:
        super().__init__(settings, position, data)
        recipe = settings.activation, settings.seed, settings.descent_rate, settings.epochs
        self.parameters, self.gradients, self.losses = _train(settings.examples, *recipe)
        sound = np.abs(self.parameters).max(axis=1) <= LARGEST_WEIGHT
        self.diverged = not sound.all()
        self.end = int(sound.argmin() if self.diverged else len(sound)) - 1
        self.network = Network(self.network.architecture, self.parameters[self.step])

    @property
    def stage(self) -> float:
        return OUTPUT

    @property
    def current(self) -> int | None:
        return None

    @property
    def stuck(self) -> bool:
        """At the end, with mistakes left and a loss that no longer falls."""
        if self.step < self.end or self.diverged or not self.wrong.any():
            return False
        return bool(self.end >= 100 and self.losses[self.end] > (1 - _FLAT) * self.losses[self.end * 4 // 5])

    def loss(self) -> Num:
        return Num(float(self.losses[self.step]), "L", ("loss",), decimals=max(self.decimals, 3))

    def kept(self) -> Changes:
        """The changes that make these weights editable."""
        return {"hidden": self.network.matrices[0].round(2), "output": self.neuron(1, 0).round(2)}

    def progress(self) -> str:
        return _("Epoch {epoch}").format(epoch=i18n.integer(self.step))

    def explanation(self) -> Explanation | None:
        return None

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case ("loss",) if len(self.x):
                sums = [(self.z(1, 0, row), target) for row, target in enumerate(self.y)]
                terms = total(math("ln(σ(#))" if y else "ln(σ(−#))", z) for z, y in sums)
                formula = math(r"−\frac{1}{#} (#)", Num(len(sums), given=True), terms)
                symbols = math(r"−\frac{1}{n} Σ ln p")
                text = _(
                    "Training needs a slope, so a sigmoid stands in for the step. p is the probability of "
                    "the target."
                )
                return Explanation(_("Cross-entropy."), text, [Equation(self.loss(), formula, symbols)])
            case ("w", 0 | 1 as layer, int(j), int(i)) if j < 2 - layer and i <= BIAS:
                weight = self.weight(layer, j, i)
                if not self.step:
                    text = _("Drawn at random from a standard normal distribution. Biases start at zero.")
                    return Explanation(_("Start weight."), text, [Equation(weight)])
                place = self.step - 1, self.network.architecture.index(layer, j, -1 if i == BIAS else i)
                old = Num(float(self.parameters[place]), weight.symbol, role="signed")
                slope = Num(
                    float(self.gradients[place]), math(r"\frac{∂L}{∂#}", weight.symbol), role="gradient"
                )
                formula = math("# − # × #", old, Num(self.settings.descent_rate, "η", given=True), slope)
                return Explanation(
                    _("Gradient descent."), _("This epoch’s update."), [Equation(weight, formula)]
                )
        return super().explain(id)

    def notice(self) -> Notice | None:
        settings = self.settings
        if not len(self.x) or self.step < self.end:
            return None
        if self.diverged:
            text = _("The steps are too long, and the weights grew without bound.")
            return Notice(
                text, _("Take shorter steps"), {"descent_rate": max(settings.descent_rate / 10, 0.001)}
            )
        if not self.wrong.any():
            return Notice(
                _("Solved from random weights: every example is right."),
                _("Try other weights"),
                settings.reseeded(),
                alarm=False,
                restart=True,
            )
        if settings.activation == "linear" and not self.has_line:
            return self._linear_notice()
        if settings.activation == "step":
            text = _("Stuck: the step’s slope is zero, so no gradient reaches the hidden layer.")
            return Notice(text, _("Use a sigmoid"), {"activation": "sigmoid"})
        if self.stuck:
            text = _(
                "Stuck: the loss has stopped falling at {loss}, with mistakes left. With only two hidden "
                "neurons this is common."
            )
        else:
            text = _(
                "Not solved yet: the loss is {loss} at the last epoch. Train for longer, or start again."
            )
        return Notice(
            text.format(loss=self.loss().text(3)), _("Try other weights"), settings.reseeded(), restart=True
        )

    def numbers(self) -> dict[str, Any]:
        diverged = self.diverged and self.step == self.end
        return super().numbers() | {"loss": self.loss().value, "stuck": self.stuck, "diverged": diverged}
