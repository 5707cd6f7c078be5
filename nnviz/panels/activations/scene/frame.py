"""The functions' values and slopes at the probes, and a short descent through each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num, Word, math, total
from nnviz.core.frame import Notice
from nnviz.core.worked import WorkedFrame
from nnviz.i18n import N_, _
from nnviz.model import curves
from nnviz.model.activations import ActivationName, OutputName, activate, derivative
from nnviz.panels.activations.scene.facts import REMARKS, derivative_rule, title_of
from nnviz.panels.activations.scene.settings import ActivationsSettings

UPDATES = 8
_RIVALS = (1.0, 0.0)  # the scores that the probe competes with in softmax


class Reading(NamedTuple):
    z: Num
    value: Num
    slope: Num


class ActivationsFrame(WorkedFrame[ActivationsSettings]):
    words: ClassVar = {
        "z": (
            N_("A probe."),
            N_("The neuron’s weighted sum. Drag it along the curve, or click it and type."),
        ),
        "exp": (N_("The exponential."), N_("The sigmoid starts from e to the power of minus z.")),
        "value": (N_("The output."), N_("Put z into the function.")),
        "slope": (N_("The slope."), N_("The derivative says how much of a gradient gets back through here.")),
        "softmax": (
            N_("Softmax."),
            N_("It takes a whole layer: here the probe competes with two fixed scores."),
        ),
        "update": (
            N_("Update."),
            N_("Move z against the gradient: the error f(z) − 1 times the slope f′(z)."),
        ),
        "loss": (N_("How wrong is it?"), N_("The squared error between the output and the target, 1.")),
    }

    def __init__(self, settings: ActivationsSettings, position: float, data: Any = None) -> None:
        super().__init__(settings, position, data)
        numbered = settings.show == "alone" and len(settings.z) > 1
        self.probes = [
            self.define(Num(z, f"z_{i + 1}" if numbered else "z", ("z", i), given=True))
            for i, z in enumerate(settings.z)
        ]
        self.active = min(settings.probe, len(self.probes) - 1)
        self._readings: dict[Id, tuple[ActivationName, Reading]] = {}
        self.readings: dict[OutputName, list[Reading]] = {}
        if settings.show == "alone":
            self._alone(settings.activation)
        elif settings.show == "training":
            self._train()
        else:
            probe = self.probes[self.active]
            self.readings = {name: [self._read(name, probe, self.active)] for name in settings.shown}
            if settings.show == "grid":
                self._softmax(probe)

    def _read(self, name: ActivationName, z: Num, index: int) -> Reading:
        alpha = Num(self.settings.slope(name), "α", given=True)
        letter = "H" if name == "step" and self.settings.show == "training" else "f"
        value = Num(
            float(activate(name, z.value, alpha.value)), f"{letter}({z.symbol})", ("value", name, index)
        )
        slope = Num(
            float(derivative(name, z.value, alpha.value)),
            f"{letter}′({z.symbol})",
            ("slope", name, index),
            "gradient",
        )
        self.define(value, names.activation_formula(name, z, alpha))
        self.define(slope, names.derivative_formula(name, z, value, alpha))
        self._readings[value.id] = self._readings[slope.id] = (name, reading := Reading(z, value, slope))
        return reading

    def _alone(self, name: ActivationName) -> None:
        self.readings[name] = [self._read(name, z, i) for i, z in enumerate(self.probes)]
        for i, (z, value, slope) in enumerate(self.readings[name]):
            if name == "sigmoid":
                power = self.define(Num(float(np.exp(-z.value)), "", ("exp", name, i)), math("e^{−#}", z))
                self.define(value, math(r"\frac{1}{1 + #}", power), math(r"\frac{1}{1 + e^{−#}}", z.symbol))
                self.add_step(power, value)
            else:
                self.add_step(value)
            self.add_step(slope)
        if isinstance(self.topic, tuple):
            self.active = self.topic[-1]

    def _softmax(self, probe: Num) -> None:
        self.scores = [probe, *(Num(z, given=True) for z in _RIVALS)]
        values = [score.value for score in self.scores]
        powers = [math("e^{#}", score) for score in self.scores]
        self.shares = [
            self.define(
                Num(share, f"f_{i + 1}", ("softmax", i)), math(r"\frac{#}{#}", powers[i], total(powers))
            )
            for i, share in enumerate(activate("softmax", values).tolist())
        ]
        slope = Num(float(derivative("softmax", values)[0]), "∂f_1/∂z", ("slope", "softmax", 0), "gradient")
        self.define(slope, names.derivative_formula("softmax", probe, self.shares[0], probe))
        self.readings["softmax"] = [Reading(probe, self.shares[0], slope)]

    def _train(self) -> None:
        settings, start = self.settings, self.probes[self.active]
        rate = Num(settings.learning_rate, "η", given=True)
        self.losses: dict[ActivationName, list[Num]] = {}
        for name in settings.shown:
            path = curves.descend(name, start.value, settings.slope(name), rate.value, UPDATES)
            readings = self.readings[name] = [self._read(name, start, 0)]
            for k, z in enumerate(path[1:].tolist(), 1):
                before, after = readings[-1], Num(z, "z" if name == "step" else f"z_{k}", ("update", name, k))
                rule = math("# − # × (# − 1) × #", before.z, rate, before.value, before.slope)
                self.define(after, rule)
                if z == before.z.value:  # stuck, on the same value and slope
                    readings.append(before._replace(z=replace(before.z, id=after.id)))
                else:
                    readings.append(self._read(name, after, k))
            losses = curves.loss_towards_one(name, path, settings.slope(name)).tolist()
            self.losses[name] = [
                self.define(Num(loss, "L", ("loss", name, k)), math("½ (# − 1)^2", readings[k].value))
                for k, loss in enumerate(losses)
            ]
        for k in range(1, UPDATES + 1):
            self.add_step(*(self.readings[name][k].z for name in settings.shown))

    def overview(self) -> Explanation | None:
        settings = self.settings
        if settings.show == "training":
            return Explanation(
                _("Can it learn?"),
                _("Two neurons should answer 1. Each moves its z down the slope of its loss."),
                [
                    Equation(symbols=math(rule))
                    for rule in ("L = ½ (f(z) − 1)^2", "z ← z − η (f(z) − 1) f′(z)")
                ],
                _("The step’s loss has a cliff but no slope, so nothing tells z which way to go."),
            )
        if settings.show != "alone":
            return None
        name = settings.activation
        _z, value, slope = self.readings[name][self.active]
        equations = [self.equations[value.id], self.equations[slope.id]]
        return Explanation(
            f"{title_of(name)}.", _(REMARKS[name]), equations, self.note(slope.id) or self.note(value.id)
        )

    def _card(self, id: Id, equations: Sequence[Equation]) -> Explanation:
        return super()._card(id, [self._worded(equation) for equation in equations])

    def _worded(self, equation: Equation) -> Equation:
        """With the words that belong in it, in the language of the moment."""
        result = equation.result
        assert isinstance(result, Num)
        match result.id:
            case ("update", "step", _k):
                label = math("z_{#}", Word(_(names.ACTIVATIONS["step"])))
                return replace(equation, result=replace(result, symbol=label))
            case ("slope", "relu" | "leaky-relu" | "prelu" as name, _k):  # its formula is just the answer
                return replace(equation, symbols=math("(#)", derivative_rule(name)))
        return equation

    def note(self, id: Id) -> str:
        if id not in self._readings:
            return ""
        name, (z, value, _slope) = self._readings[id]
        if id == value.id:
            return _("The step function H is 1 from zero on, and 0 below.") if name == "step" else ""
        if not curves.has_tangent(name, z.value, self.settings.slope(name)):
            if name == "step":
                return _("At the jump there is no derivative at all. It is taken to be 0.")
            return _("At the kink there is no one tangent. By convention, the slope is that on the left.")
        if any(low < z.value < high for low, high in curves.dead(name, self.settings.slope(name))):
            return _("Flat: no gradient gets through, so the weights before this neuron learn nothing.")
        if any(low < z.value < high for low, high in curves.saturated(name)):
            return _("Saturated: the slope is under a tenth of its peak, so learning is slow.")
        return ""

    def notice(self) -> Notice | None:
        if self.settings.show != "training":
            return None
        first, *_between, last = self.losses[self.settings.shown[-1]]
        if last.value <= first.value or self.settings.learning_rate <= 0.5:
            return None
        text = _("The steps are too long: z overshoots, and the loss ends higher than it began.")
        return Notice(text, _("Take shorter steps"), {"learning_rate": 0.5})

    def table(self) -> list[tuple[str | float, ...]]:
        """A row for each reading: the function, z, f(z) and f′(z)."""
        return [
            (name, *(number.value for number in reading))
            for name, readings in self.readings.items()
            for reading in readings
        ]

    def numbers(self) -> dict[str, object]:
        name, z = self.settings.activation, np.array(self.settings.z)
        slope = self.settings.slope(name)
        found: dict[str, Any] = {
            "z": z,
            "y": activate(name, z, slope),
            "derivative": derivative(name, z, slope),
        }
        if name == "sigmoid":
            found["exp_neg_z"] = np.exp(-z)
        found["functions"] = {
            shown: {
                key: [reading[k].value for reading in readings]
                for k, key in enumerate(("z", "y", "derivative"))
            }
            for shown, readings in self.readings.items()
        }
        return found
