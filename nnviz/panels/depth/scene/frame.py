"""The figures of each layer, and their formulas. `which` is 0 for network A and 1 for B."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.frame import Notice
from nnviz.core.runs.divergence import DivergingFrame, Suspect
from nnviz.core.runs.scene import TrainingFrame
from nnviz.core.settings import Changes
from nnviz.core.supervised import learning
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.curves import BENT, SATURATED
from nnviz.model.initializers import SMALL, spread
from nnviz.model.survey import Survey
from nnviz.panels.depth.scene.diagnosis import Finding, diagnose, places, start_suspects
from nnviz.panels.depth.scene.settings import DepthSettings

POINTS = 200
LETTERS = "AB"
Measure = Literal["std", "gradient", "stuck", "distinct"]
_KEYS: dict[Measure, str] = {
    "std": "activation_std",
    "gradient": "gradient_norm",
    "stuck": "stuck_share",
    "distinct": "distinct_neurons",
}


def measured(survey: Survey, measure: Measure) -> Array:
    """For each layer."""
    values: Array = getattr(survey, measure)
    return values


class LayersFrame(TrainingFrame[DepthSettings], DivergingFrame[DepthSettings]):
    surveys: Sequence[Survey | None] = ()  # from the scene; None until a large network has been surveyed

    @cached_property
    def networks(self) -> list[DepthSettings]:
        return self.settings.networks()

    @property
    def depth(self) -> int:
        return max(own.layers for own in self.networks)

    @property
    def untrained(self) -> bool:
        return not any(run.reached or run.diverged for run in self.runs)

    def surveyed(self) -> list[tuple[int, Survey]]:
        return [(which, survey) for which, survey in enumerate(self.surveys) if survey]

    def finding(self, which: int) -> Finding | None:
        survey = self.surveys[which]
        with np.errstate(all="ignore"):
            return diagnose(self.networks[which], self.runs[which], survey) if survey else None

    def notice(self) -> Notice | None:
        """About A, unless only B is in trouble. A focused comparison is a question until it trains."""
        findings = [(which, found) for which, _survey in self.surveyed() if (found := self.finding(which))]
        if not findings:
            return Notice(_("Measuring the layers…"), alarm=False)
        if self.settings.compare and self.settings.show != "all" and self.untrained:
            text = _("Compare A and B, and make a guess. Then Play, and the verdict appears here.")
            return Notice(text, alarm=False)
        if self.runs[0].diverged and self._refuted():
            notice = self.divergence("A · " * self.settings.compare + _("Training diverged."))
            return replace(notice, cure=notice.cure and self.settings.cured(notice.cure))
        which, found = next((pair for pair in findings if pair[1].cure), findings[0])
        text = f"{LETTERS[which]} · {found.text}" if self.settings.compare else found.text
        if which or not found.cure or self._is_cured_in_b(found.cure.changes):
            return Notice(text, alarm=bool(found.cure))
        return Notice(text, _(found.cure.button), self.settings.cured(found.cure.changes), restart=True)

    @property
    def diverged_at(self) -> float | None:
        return learning.diverged_at(self.runs[:1])

    @property
    def sound(self) -> bool:
        return learning.is_sound(self.runs[0])

    def suspects(self) -> list[Suspect]:
        """First what the layers suggest, so that its cure is put to the test too."""
        found, others = self.finding(0), start_suspects(self.settings)
        return [Suspect(found.text, "", found.cure.changes), *others] if found and found.cure else others

    def afresh(self) -> Changes:
        return {"compare": False}

    def _refuted(self) -> bool:
        """Whether the trials have shown that the cure read from the layers is not enough."""
        found, culprits = self.finding(0), self.culprits()
        offered = [found.cure.changes] if found and found.cure else None
        return culprits is not None and [suspect.changes for suspect in culprits] != offered

    def _is_cured_in_b(self, cure: Changes) -> bool:
        """Then the button would only swap the two networks."""
        return all(self.networks[-1].value_of(name) == value for name, value in cure.items())

    def layer_for(self, measure: Measure) -> int:
        """The chosen layer, from 0, or else the one where this measure goes wrong first."""
        if self.settings.layer:
            return min(self.settings.layer, self.depth) - 1
        found = self.finding(0)
        if found and (measure == "stuck" or (measure, found.name) == ("gradient", "exploding-updates")):
            series = [measured(survey, measure) for _which, survey in self.surveyed()]
            return int(np.argmax(series[0] if series[0].any() else series[-1]))
        if found and measure == "gradient" and found.name in ("dead", "leaking"):
            return self.layer_for("stuck")
        return self.settings.layers - 1 if measure == "std" else 0

    def figure(self, measure: Measure, which: int, layer: int) -> Num | None:
        survey = self.surveys[which] if which < len(self.surveys) else None
        if survey is None or layer >= len(survey.std):
            return None
        value, id = float(measured(survey, measure)[layer]), Id(measure, (which, layer))
        if measure == "gradient":
            return Num(value, f"‖g^{{({layer + 1})}}‖", id, "gradient", decimals=places(value))
        if measure == "std":
            return Num(value, f"s^{{({layer + 1})}}", id, decimals=places(value))
        return Num(value, "", id, decimals=3 if measure == "stuck" else 0)

    def start(self, which: int) -> Equation:
        """The size of the start weights between two hidden layers, or of the first layer's if it is alone."""
        own = self.networks[which]
        inputs = own.width if own.layers > 1 else 2
        gain = Num(own.gain, "g", given=True)
        fan_in, fan_out = Num(inputs, "n_{in}", given=True), Num(own.width, "n_{out}", given=True)
        formulas = {
            "zeros": math("0"),
            "small": math("# × #", gain, Num(SMALL, given=True)),
            "normal": math("# × 1", gain),
            "xavier-uniform": math(r"# × \sqrt{\frac{6}{# + #}}", gain, fan_in, fan_out),
            "xavier-normal": math(r"# × \sqrt{\frac{2}{# + #}}", gain, fan_in, fan_out),
            "he": math(r"# × \sqrt{\frac{2}{#}}", gain, fan_in),
        }
        value = spread(own.init, inputs, own.width, own.gain)
        symbol = "r" if own.init == "xavier-uniform" else "σ"
        return Equation(Num(value, symbol, Id("start", (which,)), decimals=3), formulas[own.init])

    def losses(self, which: int) -> tuple[Array, Array]:
        """Epochs and their losses, with the place where the run diverged."""
        run = self.runs[which]
        epochs, losses = np.arange(len(run.history)), run.history["train_loss"]
        if run.diverged:
            return np.append(epochs, run.position), np.append(losses, run.metrics.values[0])
        return epochs, losses

    def share(self, which: int) -> Num:
        own = self.networks[which]
        return Num(own.share, "α", Id("share", (which,)), given=bool(own.alpha), decimals=3)

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("std" | "gradient" | "stuck" | "distinct" as measure, (which, layer)):
                return self._explain_figure(measure, which, layer)
            case Id("start", (which,)) if which < len(self.runs):
                return self._explain_start(which)
            case Id("share", (which,)) if which < len(self.runs) and self.networks[which].residual:
                return self._explain_share(which)
            case Id(_name, (which, *_rest)) if which < len(self.runs):
                return learning.explain_score(self.runs[which], id)
        return None

    def _explain_figure(self, measure: Measure, which: int, layer: int) -> Explanation | None:
        if not (result := self.figure(measure, which, layer)):
            return None
        own, formula = self.networks[which], None
        count, square = own.width * POINTS, result.value * result.value
        if measure == "distinct":
            text = _("Of its {width} neurons, this many differ in some weight or in their bias.")
        elif measure == "std":
            text = _(
                "It is the standard deviation of its {width} neurons’ activations over the {points} points, "
                "whose mean is m."
            )
            squares = Num(square * count, "Σ (h − m)^2", decimals=places(square * count) + 1)
            formula = math(r"\sqrt{\frac{#}{#}}", squares, Num(count, "n", given=True))
        elif measure == "gradient":
            text = _(
                "It is the norm of g, the gradient of the mean loss over the {points} points, before any "
                "clipping."
            )
            formula = math(r"\sqrt{#}", Num(square, "Σ_i g_i^2", decimals=places(square) + 1))
        else:
            text = _("It is the fraction of its values where the slope is at most {share} of the steepest.")
            if own.activation in BENT:
                text, count = (
                    _("It is the fraction of its neurons whose z is not above 0 for any point."),
                    own.width,
                )
            formula = math(
                r"\frac{#}{#}", Num(round(result.value * count), given=True), Num(count, given=True)
            )
        text = text.format(width=own.width, points=POINTS, share=i18n.percent(SATURATED))
        return Explanation(_("Layer {layer}.").format(layer=layer + 1), text, [Equation(result, formula)])

    def _explain_start(self, which: int) -> Explanation:
        text = _("Each is drawn from a normal distribution with mean 0 and standard deviation σ.")
        if self.networks[which].init == "xavier-uniform":
            text = _("Each is drawn evenly between −r and r.")
        note = _("The first layer has 2 inputs and the output has 1 neuron; each layer uses its own counts.")
        return Explanation(_("Initialisation."), text, [self.start(which)], note)

    def _explain_share(self, which: int) -> Explanation:
        own = self.networks[which]
        formula = None if own.alpha else math(r"\frac{1}{#}", Num(own.layers, given=True))
        equations = [Equation(symbols=math("h ← h + α f(W h + b)")), Equation(self.share(which), formula)]
        text = _("From the second layer on, each adds a little to its input in place of replacing it.")
        return Explanation(_("Residual connections."), text, equations)

    def _numbers(self, which: int) -> dict[str, object]:
        run, survey, found = self.runs[which], self.surveys[which], self.finding(which)
        return {
            **{key: survey and measured(survey, measure) for measure, key in _KEYS.items()},
            "activation_mean": survey and survey.mean,
            "epoch": run.position,
            "loss": run.metrics.train_loss,
            "accuracy": run.metrics.train_accuracy,
            "diverged": run.diverged,
            "finding": found and found.name,
        }

    def numbers(self) -> dict[str, object]:
        return self._numbers(0) | ({"other": self._numbers(1)} if self.settings.compare else {})

    def results(self) -> list[Sequence[str | float]]:
        rows: list[Sequence[str | float]] = [("network", "layer", *_KEYS.values())]
        for which, survey in self.surveyed():
            layers = zip(*(measured(survey, measure).tolist() for measure in _KEYS), strict=True)
            rows += [(LETTERS[which], layer, *values) for layer, values in enumerate(layers, 1)]
        return rows
