"""Perceptron and XOR: the hidden layer that XOR needs, set by hand or trained, and the three modes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math, total
from nnviz.core.frame import Notice
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.runs.divergence import DivergingFrame, Suspect, long_steps
from nnviz.core.scene import Scene, register_scenes
from nnviz.core.settings import Changes, edited, replaced
from nnviz.core.sheet import MORPHING, Sheet, morphed, sheets
from nnviz.core.supervised.learning import LAST_SEED
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.initializers import initialize, random_stream
from nnviz.model.losses import binary_cross_entropy
from nnviz.model.network import Architecture, Network
from nnviz.model.perceptron.learning import descend
from nnviz.model.perceptron.separation import separable
from nnviz.panels.perceptron.scene.frame import BIAS, PlaneFrame, RuleFrame, network_of
from nnviz.panels.perceptron.scene.settings import HIGH, LARGEST_WEIGHT, LOW, PerceptronSettings

SUMS, HIDDEN, OUTPUT = 1, 2, 3  # the steps
GRID = (-0.25, 1.25)  # so that the truth table's points lie on its crossings
_MAP = 128  # samples along each side of the plane
_SIDE = LOW + (np.arange(_MAP) + 0.5) * (HIGH - LOW) / _MAP
_PLANE = np.stack(np.meshgrid(_SIDE, _SIDE), axis=-1).reshape(-1, 2)
_BENDS = {
    "linear": N_("A linear activation bends nothing."),
    "step": N_("The step tears the grid apart, and sends each point to a corner."),
}
_FLAT = 0.02  # a loss that fell by less than this share over the last fifth of the epochs has stopped
_AT_ONCE, _SLICE = 600, 100  # epochs: a usual training is whole at once, and a longer one grows on screen
_TRIES = 12  # starts to choose an exercise from
_BY_EXAMPLE = Speed(N_("slow"), 3000), Speed(N_("normal"), 900), Speed(N_("fast"), 60)
_BY_EPOCH = Speed(N_("slow"), 40), Speed(N_("normal"), 16, 2), Speed(N_("fast"), 16, 10)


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
        return {"output": neuron} if layer else {"hidden": replaced(self.settings.hidden, j, neuron)}

    def explanation(self) -> Explanation | None:
        row = self.current
        if row is None:
            rules = ("h_j = f(w_{j1} x_1 + w_{j2} x_2 + b_j)", "ŷ = H(v_1 h_1 + v_2 h_2 + c)")
            text = _("Each hidden neuron draws a line, and the output combines them.")
            return Explanation(_("A hidden layer."), text, [Equation(symbols=math(rule)) for rule in rules])
        if self.step == SUMS:
            text = _("Weights stretch, turn or flatten the grid, but straight lines stay straight.")
            sums = [unit.z.equation(row) for unit in self.hidden_units]
            return Explanation(_("Weighted sums."), text, sums)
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


def _recipe(settings: PerceptronSettings) -> tuple[object, ...]:
    return settings.examples, settings.activation, settings.seed, settings.descent_rate, settings.epochs


class Descent:
    """Row t of each array is the state after t epochs. The first `rows` are filled in."""

    def __init__(self, settings: PerceptronSettings, x: Array, y: Array, epochs: int) -> None:
        self.recipe = _recipe(settings)
        architecture = Architecture((2, 2, 1), (settings.activation, "sigmoid"), "cross-entropy")
        start = initialize(architecture, "normal", settings.seed)
        self._epochs = descend(start, x, y, settings.descent_rate)
        self._targets = y[np.newaxis].astype(float)
        self.parameters, self.gradients = np.empty((2, epochs + 1, len(start.parameters)))
        self.losses, self.rows = np.empty(epochs + 1), 0

    def run(self, rows: int) -> None:
        """Goes on to `rows`, or to the last epoch."""
        epochs = range(self.rows, min(rows, len(self.losses)))
        outputs = np.empty((1, len(epochs), self._targets.size))
        with np.errstate(all="ignore"):
            for k, epoch in enumerate(epochs):
                self.parameters[epoch], self.gradients[epoch], outputs[:, k] = next(self._epochs)
            losses = binary_cross_entropy(outputs, self._targets)
            self.losses[epochs] = losses.sum(axis=1) / max(self._targets.size, 1)
        self.rows += len(epochs)


class TrainedFrame(HiddenFrame, DivergingFrame[PerceptronSettings]):
    """Its position counts epochs. The loss is that of σ(z), which passes ½ just where the step jumps.

    Making a frame trains a little further towards the position. While it is `behind`, it shows what there is.
    """

    editable = False

    def __init__(
        self,
        settings: PerceptronSettings,
        position: float,
        data: object = None,
        descent: Descent | None = None,
    ) -> None:
        """It takes up an earlier frame's `descent`, if that is of the same training."""
        super().__init__(settings, position, data)
        epochs = settings.epochs if len(self.x) else 0
        if descent is None or descent.recipe != _recipe(settings):
            descent = Descent(settings, self.x, self.y, epochs)
        self.descent = descent
        needed = int(min(position + 1, epochs)) + 1  # rows; the one after the position tells if it is the end
        within_reach = needed if position <= _AT_ONCE else min(needed, descent.rows + _SLICE)
        descent.run(max(within_reach, _SLICE))  # most that diverge do so early, and then their end is known
        self.parameters, self.losses = descent.parameters, descent.losses
        sound = np.abs(self.parameters[: descent.rows]).max(axis=1) <= LARGEST_WEIGHT
        self.diverged = not sound.all()
        self.end = int(sound.argmin()) - 1 if self.diverged else epochs
        self.behind = descent.rows < needed and not self.diverged
        self._trained = descent.rows - 1
        self.network = Network(self.network.architecture, self.parameters[self.step])

    @property
    def step(self) -> int:
        return min(super().step, self._trained)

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
        return Num(float(self.losses[self.step]), "L", Id("loss"), decimals=max(self.decimals, 3))

    def kept(self) -> Changes:
        """The changes that make these weights editable."""
        return {"hidden": self.network.matrices[0].round(2), "output": self.neuron(1, 0).round(2)}

    def progress(self) -> str:
        return _("Epoch {epoch}").format(epoch=i18n.integer(self.step))

    def explanation(self) -> None:
        return None

    def worked(self) -> list[Equation]:
        weights = (weight for unit in (*self.hidden_units, self.output) for weight in unit.w)
        return [one for w in weights if w.id for one in self._origin(w, *w.id.place[1:]).equations]

    def explain(self, id: Id) -> Explanation | None:
        if id == Id("loss") and len(self.x):
            sums = zip(self.output.z, self.y, strict=True)
            terms = total(math("ln(σ(#))" if y else "ln(σ(−#))", z) for z, y in sums)
            formula = math(r"−\frac{1}{#} (#)", Num(len(self.x), given=True), terms)
            equation = Equation(self.loss(), formula, math(r"−\frac{1}{n} Σ ln p"))
            text = _(
                "Training needs a slope, so a sigmoid stands in for the step. p is the probability of "
                "the target."
            )
            return Explanation(_("Cross-entropy."), text, [equation])
        for unit in (*self.hidden_units, self.output):
            if index := unit.w.index_of(id):
                return self._origin(unit.w[index], *id.place[1:])
        return super().explain(id)

    def _origin(self, weight: Num, layer: int, j: int, i: int) -> Explanation:
        if not self.step:
            text = _("It is drawn from a standard normal distribution. Biases start at zero.")
            return Explanation(_("Initial weight."), text, [Equation(weight)])
        place = self.step - 1, self.network.architecture.index(layer, j, -1 if i == BIAS else i)
        old = Num(float(self.parameters[place]), weight.symbol, role="signed")
        symbol = math(r"\frac{∂L}{∂#}", weight.symbol)
        slope = Num(float(self.descent.gradients[place]), symbol, role="gradient")
        formula = math("# − # × #", old, Num(self.settings.descent_rate, "η", given=True), slope)
        return Explanation(_("Gradient descent."), _("This epoch’s update."), [Equation(weight, formula)])

    @property
    def halted(self) -> bool:
        """Training finds that it diverges only on getting there, and that is then its end."""
        return self.diverged and self.step == self.end

    @property
    def diverged_at(self) -> float | None:
        return self.end if self.diverged else None

    @property
    def sound(self) -> bool:
        return bool(self.losses[self.step] <= 2 * self.losses[0])

    def lower_rates(self) -> list[Suspect]:
        return long_steps(self.settings.descent_rate, highest=1, setting="descent_rate")

    def notice(self) -> Notice | None:
        settings = self.settings
        if not len(self.x) or self.step < self.end:
            return None
        if self.diverged:
            return self.divergence(_("Training diverged."))
        if not self.wrong.any():
            text = _("Training from random weights succeeded: every prediction is right.")
            return Notice(text, _("Try other weights"), settings.reseeded(), alarm=False, restart=True)
        if linear := super().notice():
            return linear
        if settings.activation == "step":
            text = _("Training is stuck: the step’s slope is zero, so no gradient reaches the hidden layer.")
            return Notice(text, _("Use a sigmoid"), settings.with_sigmoid())
        if self.stuck:
            text = _(
                "Training is stuck: the loss has stopped falling at {loss}, with mistakes left. With only "
                "two hidden neurons this is common."
            )
        else:
            text = _(
                "It is not solved yet: the loss is {loss} at the last epoch. Train for longer, or start "
                "again."
            )
        text = text.format(loss=self.loss().text(3))
        return Notice(text, _("Try other weights"), settings.reseeded(), restart=True)

    def numbers(self) -> dict[str, object]:
        return super().numbers() | {"loss": self.loss().value, "stuck": self.stuck, "diverged": self.halted}


class PerceptronScene(Scene[PerceptronSettings, PlaneFrame]):
    settings_type = PerceptronSettings
    modes: ClassVar = {
        "single": Mode(RuleFrame, Pacing(_BY_EXAMPLE, glides=True)),
        "hidden": Mode(HiddenFrame, MORPHING),
        "training": Mode(TrainedFrame, Pacing(_BY_EPOCH)),
    }
    exports: ClassVar = {".csv": N_("Table (CSV)")}
    _descent: Descent | None = None  # the last training, as far as it has gone

    def _frame_for(self, settings: PerceptronSettings, position: float, data: object) -> PlaneFrame:
        if settings.mode != "training":
            return super()._frame_for(settings, position, data)
        frame = TrainedFrame(settings, position, data, self._descent)
        self._descent = frame.descent
        return frame

    def seek(self, position: float) -> Iterator[None]:
        yield from super().seek(position)
        while isinstance(self._frame, TrainedFrame) and self._frame.behind:
            yield
            self._frame = self._frame_for(self.settings, self.position, self.data)

    def edit(self, settings: PerceptronSettings, data: object) -> None:
        """A line placed by hand is where the rule starts."""
        if settings.differences(self.settings) & {"weights", "bias"}:
            self._frame = self._frame_for(settings, 0, data)
        else:
            super().edit(settings, data)

    def exercise(self, seed: int) -> Changes:
        if self.settings.mode == "training":
            return {"seed": seed % (LAST_SEED + 1)}
        random = random_stream(seed, "exercise")
        # Lines that pass near the middle of the square, where they can be seen.
        weights = random.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], (_TRIES, 2))
        biases = np.round(-weights.sum(axis=1) + random.choice([-0.5, 0.5], _TRIES)) / 2
        neurons = np.column_stack((weights, biases + 0.0))
        if self.settings.mode == "hidden":
            return {"hidden": neurons[:2], "output": neurons[2], "example": int(random.integers(4))}
        starts = [{"weights": neuron[:2], "bias": neuron[2], "learning_rate": 0.5} for neuron in neurons]
        return min(starts, key=self._tedium)

    def _tedium(self, start: Changes) -> float:
        """The steps that the rule takes from there. A start with no mistake teaches nothing."""
        frame = RuleFrame(edited(self.settings, start), 0)
        return frame.end if frame.wrong.any() else np.inf


SCENE_TYPE = register_scenes(PerceptronScene)
