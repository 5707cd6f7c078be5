"""The network with a hidden layer, trained from random weights."""

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math, total
from nnviz.core.frame import Notice
from nnviz.core.runs.divergence import DivergingFrame, Suspect, long_steps
from nnviz.core.settings import Changes
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.initializers import initialize
from nnviz.model.losses import binary_cross_entropy
from nnviz.model.network import Architecture, Network
from nnviz.model.perceptron.learning import descend
from nnviz.panels.perceptron.scene.frame import BIAS
from nnviz.panels.perceptron.scene.hidden import OUTPUT, HiddenFrame
from nnviz.panels.perceptron.scene.settings import LARGEST_WEIGHT, PerceptronSettings

_FLAT = 0.02  # a loss that fell by less than this share over the last fifth of the epochs has stopped
_AT_ONCE, _SLICE = 600, 100  # epochs: a usual training is whole at once, and a longer one grows on screen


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

    def explanation(self) -> Explanation | None:
        return None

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
            text = _("Drawn at random from a standard normal distribution. Biases start at zero.")
            return Explanation(_("Start weight."), text, [Equation(weight)])
        place = self.step - 1, self.network.architecture.index(layer, j, -1 if i == BIAS else i)
        old = Num(float(self.parameters[place]), weight.symbol, role="signed")
        slope = Num(
            float(self.descent.gradients[place]), math(r"\frac{∂L}{∂#}", weight.symbol), role="gradient"
        )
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
            text = _("Solved from random weights: every example is right.")
            return Notice(text, _("Try other weights"), settings.reseeded(), alarm=False, restart=True)
        if linear := super().notice():
            return linear
        if settings.activation == "step":
            text = _("Stuck: the step’s slope is zero, so no gradient reaches the hidden layer.")
            return Notice(text, _("Use a sigmoid"), settings.with_sigmoid())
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

    def numbers(self) -> dict[str, object]:
        return super().numbers() | {"loss": self.loss().value, "stuck": self.stuck, "diverged": self.halted}
