"""What the card says at each step of the network."""

from dataclasses import replace
from functools import lru_cache
from math import isclose

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Num, math
from nnviz.i18n import N_, _
from nnviz.model.losses import is_matched
from nnviz.panels.network.scene import by_neuron
from nnviz.panels.network.scene.by_layer import Layer
from nnviz.panels.network.scene.steps import PassStep
from nnviz.panels.network.scene.values import BIAS, NetworkValues

_WORDS = {  # each kind of step's title and text
    "forward": (N_("Forward."), N_("Weigh the inputs, add the bias, and apply the activation.")),
    "sum": (N_("Forward."), N_("Weigh the inputs and add the bias.")),
    "softmax": (N_("Forward."), N_("Softmax turns the scores into probabilities that add up to 1.")),
    "loss": (N_("How wrong is it?"), N_("The loss compares the output ŷ with the target y.")),
    "update": (N_("Update."), N_("Each parameter takes a small step against its gradient.")),
    "result": (N_("Did it help?"), N_("With the new weights, the forward pass gives ŷ′, whose loss is L′.")),
}


@lru_cache(maxsize=4)  # a large layer's take long, and both the card and the matrices ask for them
def equations(v: NetworkValues, step: PassStep) -> list[Equation]:
    kind, layer, j, i = step
    whole = Layer(v, layer, j)
    match kind:
        case "forward":
            return [*equations(v, PassStep("sum", layer, j)), *equations(v, PassStep("softmax", layer, j))]
        case "sum":
            return [whole.weighted_sum() if j is None else by_neuron.weighted_sum(v, layer, j)]
        case "softmax":
            return [whole.activation() if j is None else by_neuron.activation(v, layer, j)]
        case "loss":
            return [by_neuron.loss(v)]
        case "delta":
            return whole.delta() if j is None else by_neuron.delta(v, layer, j)
        case "gradient":
            return whole.gradient() if j is None or i is None else [by_neuron.gradient(v, layer, j, i)]
        case "update" if j is not None and i is not None:
            return [by_neuron.update(v, layer, j, i)]
        case "update":
            return whole.update()
    after = v.after.loss
    return [
        replace(by_neuron.loss(v.after), symbols=math("L(W′, b′)")),
        Equation(Num(after.value - v.loss.value, "ΔL", "change"), math("# − #", after, v.loss)),
    ]


def narrate(v: NetworkValues, step: PassStep) -> Explanation:
    kind, layer, j, i = step
    if kind == "start":
        text = _("Each neuron weighs its inputs, adds its bias, and applies its activation.")
        rules = [Equation(symbols=math(rule)) for rule in ("z_j = Σ_i w_{{j}{i}} x_i + b_j", "h_j = f(z_j)")]
        note = _("Press Step to follow the numbers from the start.")
        return Explanation(_("The whole network."), text, rules, note)
    if kind == "delta":
        title, text, note = _delta_words(v, layer, j)
    elif kind == "gradient":
        title, text, note = _gradient_words(v, step)
    else:
        title, text, note = _(_WORDS[kind][0]), _(_WORDS[kind][1]), _note(v, step)
    uses = [("w", layer, j, i)] if kind == "gradient" and i is not None else []
    return Explanation(title, text, equations(v, step) + _leak(v, step), note, uses)


def _note(v: NetworkValues, step: PassStep) -> str:
    kind, layer, j, _i = step
    if kind == "forward" and j is not None and v.is_off(layer, j):
        return _("The sum is not positive, so ReLU switches this neuron off: it passes on 0.")
    if kind in ("forward", "softmax") and layer == v.depth - 1 and not v.settings.target:
        return _("Give the network a target to go on to the loss and the backward pass.")
    if kind == "update":
        return _("All the gradients were computed first, at the old weights.")
    if kind != "result":
        return ""
    if v.after.loss.value < v.loss.value:
        return _("The loss fell. Training is this step, repeated.")
    if v.after.loss.value == v.loss.value:
        return _("Nothing changed: the gradients are zero, or the step is too small to count.")
    return _("The loss rose: the step was too long. Try a smaller learning rate.")


def _leak(v: NetworkValues, step: PassStep) -> list[Equation]:
    """PReLU's slope is one more parameter of its layer. It is shown with the layer's last bias."""
    kind, layer, j, i = step
    if layer not in v.network.slopes or j not in (None, v.sizes[layer + 1] - 1) or i not in (None, BIAS):
        return []
    if kind == "update":
        return [by_neuron.descended(v, v.after.leak(layer), v.leak(layer), v.leak_gradient(layer))]
    return [by_neuron.leak_gradient(v, layer)] if kind == "gradient" else []


def _delta_words(v: NetworkValues, layer: int, j: int | None) -> tuple[str, str, str]:
    name, note = v.settings.activations[layer], ""
    if name == "step":
        note = _(
            "The step is flat, so no error gets through it: this is why it cannot be trained by gradient."
        )
    elif j is not None and v.is_off(layer, j):
        note = _("ReLU switched this neuron off, so its slope is 0 and no error gets through.")
    if layer < v.depth - 1:
        text = _("The errors of the next layer come back along the weights, times this activation’s slope.")
        return _("The error flows back."), text, note
    if name == "softmax" and v.settings.loss == "cross-entropy" and not v.targets_sum_to_one:
        note = _("These targets do not add up to 1, so δ is not simply ŷ − y.")
    elif not is_matched(v.settings.loss, name):
        note = note or _("This loss and this activation are not a matched pair, so δ is not simply ŷ − y.")
    elif name == "sigmoid":
        note = _("The sigmoid’s slope ŷ(1 − ŷ) cancels the same factor in the cross-entropy’s derivative.")
    elif name == "softmax":
        note = _(
            "The logarithm of the cross-entropy undoes the exponential of the softmax, which leaves ŷ − y."
        )
    else:
        note = _("The squared error’s derivative is ŷ − y, and a linear output’s slope is 1.")
    return _("The output’s error."), _("δ says how fast the loss changes with the sum z."), note


def _gradient_words(v: NetworkValues, step: PassStep) -> tuple[str, str, str]:
    _kind, layer, j, i = step
    text = _("Multiply the error at its end by the activation at its start.")
    if j is None or i is None:
        note = _("Click a gradient to see it checked numerically.")
        return _("How much does each weight matter?"), text, note
    measured = v.numerical(layer, j, i)
    if isclose(measured, v.gradient(layer, j, i).value, rel_tol=1e-4, abs_tol=1e-8):
        note = _("Nudging it and measuring the loss gives {value} too.")
    elif v.at_kink(layer):
        note = _(
            "Nudging it gives {value}: a neuron sits at the kink z = 0, where the two sides have different "
            "slopes."
        )
    else:
        note = _("Nudging it gives {value}: at this size, rounding spoils the measurement.")
    note = note.format(value=i18n.number(measured, v.settings.decimals))
    if i == BIAS:
        return _("How much does this bias matter?"), _("A bias is a weight whose input is always 1."), note
    return _("How much does this weight matter?"), text, note
