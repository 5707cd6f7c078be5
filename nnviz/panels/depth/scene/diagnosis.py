"""Reads from a network's numbers why it does not learn, and names the cure."""

import math
from typing import NamedTuple

import numpy as np

from nnviz import i18n
from nnviz.core.runs.divergence import Suspect
from nnviz.core.runs.network import NetworkRun
from nnviz.core.settings import Changes
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.model.curves import BENT
from nnviz.model.survey import SATURATING, Survey
from nnviz.panels.depth.scene.settings import DepthSettings

_FAR = 1000  # a change by this factor, from the first layer to the last, is vanishing or exploding
_LEARNED = 0.9  # accuracy
_SATURATED = 0.4  # of all the values
_LONG_STEP = 1.5  # η ‖∂L/∂W‖ in some layer
_VERY_DEEP = 40  # layers


class Cure(NamedTuple):
    button: str  # not yet translated
    changes: Changes


class Finding(NamedTuple):
    name: str  # for the JSON
    text: str
    cure: Cure | None = None


_HE = Cure(N_("Use He"), {"init": "he", "gain": 1.0})
_XAVIER = Cure(N_("Use Xavier"), {"init": "xavier-normal", "gain": 1.0})
_RELU = Cure(N_("Use ReLU and He"), {"activation": "relu", "init": "he"})
_LEAK = Cure(N_("Use leaky ReLU"), {"activation": "leaky-relu"})
_RESIDUAL = Cure(N_("Add residual connections"), {"residual": True})
_SMALL_SHARE = Cure(N_("Use α = 1/layers"), {"alpha": None})
_CLIP = Cure(N_("Clip at 1"), {"clip": 1.0})


def places(value: float) -> int:
    """The decimals that give two or three significant digits, whether or not a power of ten is written."""
    if not 5e-4 <= value < math.inf:
        return int(value != 0)
    return max(0, 1 - math.floor(math.log10(value))) + (value >= 1e7)


def short(value: float) -> str:
    if 1e4 <= value < 1e7:
        mantissa, exponent = f"{value:.1e}".split("e")
        return f"{i18n.number(float(mantissa))}×10{i18n.superscript(int(exponent))}"
    return i18n.number(value, places(value))


def diagnose(settings: DepthSettings, run: NetworkRun, survey: Survey) -> Finding:
    accuracy = run.metrics.train_accuracy or 0
    if accuracy >= _LEARNED and not run.diverged and run.position:
        text = _("It has learned: the accuracy is {share}.")
        return Finding("learned", text.format(share=i18n.percent(accuracy)))
    found = _exploding(settings, run, survey) or _stuck(settings, survey) or _vanishing(settings, survey)
    text = _("The gradient is {first} in layer 1 and {last} in layer {layers}.")
    if settings.layers == 1:
        text = _("The gradient is {first} in the only hidden layer.")
    return found or Finding("sound", text.format(**_ends(survey.gradient)))


def _ends(values: Array) -> dict[str, object]:
    return {"first": short(values[0]), "last": short(values[-1]), "layers": len(values)}


def _better_start(settings: DepthSettings) -> Cure | None:
    """The start that suits the activation or, if it has that already, a way round the layers."""
    rectifying = settings.activation in BENT
    suited = settings.init == "he" if rectifying else settings.init.startswith("xavier")
    if not suited or settings.gain != 1:
        return _HE if rectifying else _XAVIER
    if not settings.residual:
        return _RESIDUAL
    return _SMALL_SHARE if settings.alpha else None


def start_suspects(settings: DepthSettings) -> list[Suspect]:
    """What may make the signals too large from the start."""
    found, unsuited = [], (settings.init, settings.activation) == ("he", "linear")
    if settings.gain > 1 or settings.init == "normal" or unsuited:
        init = "he" if settings.activation in BENT else "xavier-normal"
        cause = _("The initial weights are too large for so many layers.")
        found.append(Suspect(cause, _("smaller weights"), {"init": init, "gain": 1.0}))
    if settings.share > 1 / settings.layers:
        cause = _("With α = {alpha}, the residual layers add up to too much.")
        alpha = i18n.number(settings.share)
        found.append(Suspect(cause.format(alpha=alpha), _("α = 1/layers"), {"alpha": None}))
    if settings.bias > 0:
        cause = _("The initial bias of {bias} adds up from layer to layer.").format(
            bias=i18n.number(settings.bias)
        )
        found.append(Suspect(cause, _("biases of zero"), {"bias": 0.0}))
    return found


def _exploding(settings: DepthSettings, run: NetworkRun, survey: Survey) -> Finding | None:
    from_the_start = not run.position or not run.history["train_loss"][0] < _FAR
    if from_the_start and not survey.std[-1] <= _FAR * max(survey.std[0], 1):
        text = _(
            "Exploding activations: their standard deviation grows from {first} in layer 1 to {last} in "
            "layer {layers}. Clipping would not change that."
        )
        return Finding("exploding-activations", text.format(**_ends(survey.std)), _better_start(settings))
    rate, steepest = settings.learning_rate, float(survey.gradient.max())
    figures = {"rate": i18n.number(rate), "gradient": short(steepest), "step": short(rate * steepest)}
    plain = settings.optimizer in ("sgd", "momentum", "nesterov") and not settings.clip
    if run.diverged:
        text = _(
            "Exploding updates: the steps overshot, and the gradient grew to {gradient}. "
            "Training stopped before the numbers overflowed."
        )
    elif plain and rate * steepest > _LONG_STEP and settings.activation not in SATURATING:
        text = _(
            "Exploding updates: one layer’s gradient is {gradient}, so a step with η = {rate} moves its "
            "weights by about {step}."
        )
    else:
        return None
    shorter = Cure(N_("Lower the learning rate"), {"learning_rate": min(rate / 10, 0.01)})
    return Finding("exploding-updates", text.format(**figures), _CLIP if plain else shorter)


def _stuck(settings: DepthSettings, survey: Survey) -> Finding | None:
    activation, worst = settings.activation, int(np.argmax(survey.stuck))
    if settings.width > 1 and survey.distinct.max() == 1:
        text = _(
            "Symmetry: the {width} neurons of each layer have the same weights, so they get the same "
            "gradient and stay one neuron."
        )
        return Finding("symmetric", text.format(width=settings.width), _better_start(settings))
    if activation == "step":
        text = _("The step’s slope is zero, so no gradient reaches any hidden layer.")
        return Finding("dead", text, _RELU)
    if activation == "relu" and survey.stuck[worst] == 1:
        text = _(
            "Dead ReLUs: every neuron of layer {layer} is off for every point, so its gradient is exactly 0."
        )
        return Finding("dead", text.format(layer=worst + 1), _LEAK)
    if activation in BENT and survey.stuck[worst] == 1:
        text = _(
            "Every neuron of layer {layer} is off for every point, but the leak keeps a gradient of "
            "{gradient}."
        )
        return Finding("leaking", text.format(layer=worst + 1, gradient=short(survey.gradient[worst])))
    if activation in SATURATING and survey.stuck.mean() > _SATURATED:
        text = _(
            "Saturation: {share} of the values of layer {layer} lie on the flat ends of the curve, where "
            "the slope is almost 0."
        )
        text = text.format(share=i18n.percent(survey.stuck[worst]), layer=worst + 1)
        return Finding("saturated", text, _better_start(settings))
    return None


def _vanishing(settings: DepthSettings, survey: Survey) -> Finding | None:
    cure = _RESIDUAL if settings.layers >= _VERY_DEEP and not settings.residual else _better_start(settings)
    if survey.gradient[0] * _FAR < survey.gradient[-1]:
        text = _("Vanishing gradient: it shrinks from {last} in layer {layers} to {first} in layer 1.")
        if settings.activation == "sigmoid":
            text += " " + _("Each layer multiplies it by weights and by a slope of at most 0.25.")
            cure = _RELU
        return Finding("vanishing-gradient", text.format(**_ends(survey.gradient)), cure)
    if survey.std[-1] * _FAR < survey.std[0]:
        text = _(
            "Vanishing activations: their standard deviation shrinks from {first} in layer 1 to {last} in "
            "layer {layers}, and every gradient with it."
        )
        return Finding("vanishing-activations", text.format(**_ends(survey.std)), cure)
    return None
