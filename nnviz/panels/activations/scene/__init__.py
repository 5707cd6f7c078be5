"""Activation functions: their values, their slopes, and what a flat stretch does to learning."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num, Row, Word, math, total
from nnviz.core.frame import Notice
from nnviz.core.mode import Mode
from nnviz.core.quantity import Quantity
from nnviz.core.scene import Scene, register_scenes
from nnviz.core.settings import Changes
from nnviz.core.steps import SteppedFrame
from nnviz.i18n import N_, _
from nnviz.model import curves
from nnviz.model.activations import ActivationName, OutputName, activate, derivative
from nnviz.model.initializers import random_stream
from nnviz.panels.activations.scene.facts import REMARKS, rule, title_of
from nnviz.panels.activations.scene.settings import ORDER, ActivationsSettings

UPDATES = 8
FUNCTIONS: tuple[OutputName, ...] = (*ORDER, "softmax")  # an id's place begins with an index into these
_COLUMNS = "z", "y", "derivative"  # the exported names of a reading
_RIVALS = (1.0, 0.0)  # the scores that the probe competes with in softmax


def place_of(name: OutputName) -> tuple[int]:
    return (FUNCTIONS.index(name),)


class Reading(NamedTuple):
    z: Num
    value: Num
    slope: Num


class ActivationsFrame(SteppedFrame[ActivationsSettings]):
    """Several functions at one probe."""

    words: ClassVar = {
        "z": (
            N_("An input."),
            N_("The neuron’s weighted sum. Drag it along the curve, or click it and type."),
        ),
        "exp": (N_("The exponential."), N_("The sigmoid starts from e to the power of minus z.")),
        "value": (N_("The output."), N_("Put z into the function.")),
        "slope": (
            N_("The derivative."),
            N_("The derivative says how much of a gradient gets back through here."),
        ),
        "softmax": (
            N_("Softmax."),
            N_("It takes a whole layer: here z competes with two fixed scores."),
        ),
        "update": (
            N_("Update."),
            N_("Move z against the gradient: the error f(z) − 1 times the slope f′(z)."),
        ),
        "loss": (N_("The loss."), N_("The squared error between the output and the target, 1.")),
    }

    def calculate(self, settings: ActivationsSettings) -> None:
        numbered = settings.show == "alone" and len(settings.z) > 1
        self.probes = self.steps.define(
            Quantity("z", "z", np.array(settings.z), given=True, entry="z_#" if numbered else "z")
        )
        self.readings: dict[OutputName, list[Reading]] = {}
        for name in settings.shown:
            self._follow(name)

    @property
    def active(self) -> int:
        """The probe that has the tangent."""
        return min(self.settings.probe, len(self.probes) - 1)

    def _follow(self, name: ActivationName) -> None:
        self._read(name, [self.probes[self.active]])

    def _read(self, name: ActivationName, z: Sequence[Num]) -> Quantity:
        """Takes a reading at each z, and returns the values."""
        alpha, sums = Num(self.settings.slope(name), "α", given=True), [number.value for number in z]
        letter = "H" if name == "step" and self.settings.show == "training" else "f"
        values = Quantity(
            "value",
            letter,
            activate(name, sums, alpha.value),
            lambda i: names.activation_formula(name, z[i], alpha),
            symbols=[f"{letter}({number.symbol})" for number in z],
            at=place_of(name),
        )
        slopes = Quantity(
            "slope",
            f"{letter}′",
            derivative(name, sums, alpha.value),
            lambda i: names.derivative_formula(name, z[i], values[i], alpha),
            lambda i: math("(#)", rule(name, derived=True)) if name in curves.BENT else None,
            role="gradient",
            symbols=[f"{letter}′({number.symbol})" for number in z],
            at=place_of(name),
        )
        self.readings[name] = list(map(Reading, z, self.steps.define(values), self.steps.define(slopes)))
        return values

    def note(self, id: Id) -> str:
        if id.name not in ("value", "slope") or (name := FUNCTIONS[id.place[0]]) == "softmax":
            return ""
        if id.name == "value":
            return _("The step function H is 1 from zero on, and 0 below.") if name == "step" else ""
        z, alpha = self.readings[name][id.place[1]].z.value, self.settings.slope(name)
        if not curves.has_tangent(name, z, alpha):
            if name == "step":
                return _("At the jump there is no derivative at all. It is taken to be 0.")
            return _("At the kink there is no one tangent. By convention, the slope is that on the left.")
        if any(low < z < high for low, high in curves.dead(name, alpha)):
            return _(
                "The derivative is 0, so no gradient gets through, and the weights before this neuron learn "
                "nothing."
            )
        if any(low < z < high for low, high in curves.saturated(name)):
            return _("The neuron is saturated: the slope is under a tenth of its peak, so learning is slow.")
        return ""

    def exercise(self, seed: int) -> Changes:
        random, count = random_stream(seed, "exercise"), len(self.probes)
        # On both sides of zero, except in training, which starts out wrong.
        signs = -1 if self.settings.show == "training" else (-1) ** (np.arange(count) + random.integers(2))
        return {"z": signs * random.choice(np.arange(1, 8) / 2, count, replace=False)}

    def results(self) -> Iterator[Sequence[str | float]]:
        yield "function", *_COLUMNS
        for name, readings in self.readings.items():
            yield from ((name, *(number.value for number in reading)) for reading in readings)

    def numbers(self) -> dict[str, object]:
        name, z = self.settings.activation, np.array(self.settings.z)
        slope = self.settings.slope(name)
        y, slopes = activate(name, z, slope), derivative(name, z, slope)
        found: dict[str, object] = {"z": z, "y": y, "derivative": slopes}
        if name == "sigmoid":
            found["exp_neg_z"] = np.exp(-z)
        found["functions"] = {
            shown: {key: [reading[k].value for reading in readings] for k, key in enumerate(_COLUMNS)}
            for shown, readings in self.readings.items()
        }
        return found


class AloneFrame(ActivationsFrame):
    """One function, worked out at each probe in turn."""

    @property
    def active(self) -> int:
        return self.now.about.place[-1] if self.step else super().active

    def _follow(self, name: ActivationName) -> None:
        steps, z = self.steps, self.probes
        values = self._read(name, list(z))
        before: list[Quantity] = []
        if name == "sigmoid":
            powers = Quantity("exp", "", np.exp(-z.values), lambda i: math("e^{−#}", z[i]), at=values.at)
            from_powers = replace(
                values,
                formula=lambda i: math(r"\frac{1}{1 + #}", powers[i]),
                rule=lambda i: math(r"\frac{1}{1 + e^{−#}}", z[i].symbol),
            )
            steps.define(from_powers)
            before = [steps.define(powers)]
        for i, reading in enumerate(self.readings[name]):
            steps.add(*(quantity[i] for quantity in before), reading.value)
            steps.add(reading.slope)

    def overview(self) -> Explanation:
        name = self.settings.activation
        value, slope = (Id(kind, (*place_of(name), self.active)) for kind in ("value", "slope"))
        note = self.note(slope) or self.note(value)
        output, gradient = self.steps.equations(value, slope)
        equations = output, replace(gradient, symbols=None)  # the rule is already over the graph
        return Explanation(f"{title_of(name)}.", _(REMARKS[name]), equations, note)


class GridFrame(ActivationsFrame):
    """All the functions, and softmax too."""

    def calculate(self, settings: ActivationsSettings) -> None:
        super().calculate(settings)
        probe = self.probes[self.active]
        self.scores = [probe, *(Num(z, given=True) for z in _RIVALS)]
        z, powers = [score.value for score in self.scores], [math("e^{#}", score) for score in self.scores]
        shares = Quantity(
            "softmax", "f", activate("softmax", z), lambda i: math(r"\frac{#}{#}", powers[i], total(powers))
        )
        self.shares = self.steps.define(shares)
        slope = Quantity(
            "slope",
            r"\frac{∂f_1}{∂z}",
            np.asarray(derivative("softmax", z)[0]),
            lambda: names.derivative_formula("softmax", probe, self.shares[0], probe),
            role="gradient",
            at=place_of("softmax"),
        )
        self.readings["softmax"] = [Reading(probe, self.shares[0], self.steps.define(slope)[()])]


class TrainingFrame(ActivationsFrame):
    """Gradient descent through the step and through another function. Reading k is after k updates."""

    def calculate(self, settings: ActivationsSettings) -> None:
        self.losses: dict[ActivationName, Quantity] = {}
        super().calculate(settings)
        for k in range(1, UPDATES + 1):
            self.steps.add(*(readings[k].z for readings in self.readings.values()))

    def _follow(self, name: ActivationName) -> None:
        start, alpha, at = self.probes[self.active], self.settings.slope(name), place_of(name)
        rate = Num(self.settings.learning_rate, "η", given=True)
        path = curves.descend(name, start.value, alpha, rate.value, UPDATES)

        def update(k: int) -> Row:
            z, value, slope = self.readings[name][k]
            return math("# − # × (# − 1) × #", z, rate, value, slope)

        stuck = bool((path == start.value).all())  # so it is still the number that was typed
        updates = Quantity(
            "update", "z", path[1:], update, given=stuck, entry="z" if name == "step" else None, at=at
        )
        values = self._read(name, [start, *self.steps.define(updates)])
        losses = curves.loss_towards_one(name, path, alpha)
        self.losses[name] = self.steps.define(
            Quantity("loss", "L", losses, lambda k: math("½ (# − 1)^2", values[k]), entry="L", at=at)
        )

    def overview(self) -> Explanation:
        rules = "L = ½ (f(z) − 1)^2", "z ← z − η (f(z) − 1) f′(z)"
        return Explanation(
            _("Can it learn?"),
            _("Both neurons have the target 1. Each moves its z down the slope of its loss."),
            [Equation(symbols=math(markup)) for markup in rules],
            _("The step’s loss has a cliff but no slope, so nothing tells z which way to go."),
        )

    def card(self, about: Id, equations: Sequence[Equation]) -> Explanation:
        """The step's z is named in the language of the moment."""
        symbol, updated = math("z_{#}", Word(_(names.ACTIVATIONS["step"]))), self.readings["step"][1:]
        named: dict[object, Num] = {reading.z: replace(reading.z, symbol=symbol) for reading in updated}
        return super().card(about, [replace(e, result=named.get(e.result, e.result)) for e in equations])

    def notice(self) -> Notice | None:
        losses = self.losses[self.settings.shown[-1]].values
        if losses[-1] <= losses[0] or self.settings.learning_rate <= 0.5:
            return None
        text = _("The steps are too long: z overshoots, and the loss ends higher than it began.")
        return Notice(text, _("Lower the learning rate"), {"learning_rate": 0.5})


class ActivationsScene(Scene[ActivationsSettings, ActivationsFrame]):
    settings_type = ActivationsSettings
    modes: ClassVar = {
        "alone": Mode(AloneFrame),
        "overlaid": Mode(ActivationsFrame),
        "grid": Mode(GridFrame),
        "training": Mode(TrainingFrame),
    }
    exports: ClassVar = {".csv": N_("Table (CSV)")}


SCENE_TYPE = register_scenes(ActivationsScene)
