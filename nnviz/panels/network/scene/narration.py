"""What the card says about each quantity of the network."""

from collections.abc import Container
from math import inf, isclose

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.i18n import N_, _
from nnviz.model.backprop import numerical_gradient
from nnviz.model.curves import BENT
from nnviz.panels.network.scene.calculation import Calculation, LayerErrors

_ARTICLE = "“Transformers - Redes Neurais Artificiais: Fundamentos” (Frank Alcantara, 2025)"
_TYPE_OVER = N_("Type over it, or drag it. Tab goes on to the next. Here is the sum that uses it.")
_MULTIPLY = N_("Multiply the error of the neuron that it feeds by the activation that enters it.")
WORDS = {
    "w": (N_("A weight."), _TYPE_OVER),
    "b": (N_("A bias."), _TYPE_OVER),
    "z": (N_("Forward pass."), N_("Weigh the inputs and add the bias.")),
    "a": (N_("Forward pass."), N_("Weigh the inputs, add the bias, and apply the activation.")),
    "softmax": (N_("Forward pass."), N_("Softmax turns the scores into probabilities that add up to 1.")),
    "loss": (N_("The loss."), N_("The loss compares the output ŷ with the target y.")),
    "output delta": (N_("The output’s error."), N_("δ says how fast the loss changes with the sum z.")),
    "delta": (
        N_("Backpropagation."),
        N_("The errors of the next layer come back along the weights, times this activation’s slope."),
    ),
    "gradients": (N_("The weights’ gradients."), _MULTIPLY),
    "dw": (N_("A weight’s gradient."), _MULTIPLY),
    "db": (N_("A bias’s gradient."), N_("A bias is a weight whose input is always 1.")),
    **dict.fromkeys(
        ("w′", "b′", "leak′"), (N_("Update."), N_("Each parameter takes a small step against its gradient."))
    ),
    "a′": (N_("After the update."), N_("This is the forward pass with the new weights.")),
    "loss′": (
        N_("The loss after the update."),
        N_("With the new weights, the forward pass gives ŷ′, whose loss is L′."),
    ),
    "pinned": (N_("A pinned value."), N_("The network computed it when you pinned the result.")),
}


def words_for(calculation: Calculation, about: Id) -> tuple[str, str]:
    match about:
        case Id("a", (layer, *_neuron)) if calculation.layers[layer].activation == "softmax":
            return WORDS["softmax"]
        case Id("delta", (layer, *_neuron)) if layer == calculation.depth - 1:
            return WORDS["output delta"]
        case Id("dw", place) if len(place) < 3:
            return WORDS["gradients"]
    return WORDS[about.name]


def note_on(calculation: Calculation, about: Id) -> str:
    match about:
        case Id("a", (layer, j)) if calculation.layers[layer].is_off(j):
            return _("The sum is not positive, so ReLU switches this neuron off: it passes on 0.")
        case Id("a", (layer, *neuron)) if layer == calculation.depth - 1 and not calculation.errors:
            return _("Give the network a target to go on to the loss and the backward pass.")
        case Id("delta", (layer, *neuron)):
            return _on_delta(calculation.errors[layer], calculation.settings.loss, *neuron)
        case Id("dw", (layer, j, i)):
            return _checked(calculation, calculation.errors[layer].gradients.w[j, i].value, layer, j, i)
        case Id("db", (layer, j)):
            return _checked(calculation, calculation.errors[layer].gradients.b[j].value, layer, j, -1)
        case Id("dw"):
            return _("Click a gradient to see it checked numerically.")
        case Id("w′" | "b′" | "leak′"):
            return _("All the gradients were computed first, at the old weights.")
        case Id("loss′") if calculation.loss_after.value < calculation.loss.value:
            return _("The loss fell. Training is this step, repeated.")
        case Id("loss′") if calculation.loss_after.value == calculation.loss.value:
            return _("Nothing changed: the gradients are zero, or the step is too small to count.")
        case Id("loss′"):
            return _("The loss rose: the step was too long. Try a smaller learning rate.")
    return ""


def _on_delta(errors: LayerErrors, loss: str, j: int | None = None) -> str:
    name = errors.layer.activation
    if name == "step":
        return _(
            "The step is flat, so no error gets through it: this is why it cannot be trained by gradient."
        )
    if j is not None and errors.layer.is_off(j):
        return _("ReLU switched this neuron off, so its slope is 0 and no error gets through.")
    if errors.following:
        return ""
    if not errors.simple:
        if (name, loss) == ("softmax", "cross-entropy"):
            return _("These targets do not add up to 1, so δ is not simply ŷ − y.")
        return _("The derivatives of this loss and this activation do not cancel, so δ is not simply ŷ − y.")
    if name == "sigmoid":
        return _("The sigmoid’s slope ŷ(1 − ŷ) cancels the same factor in the cross-entropy’s derivative.")
    if name == "softmax":
        return _(
            "The logarithm of the cross-entropy undoes the exponential of the softmax, which leaves ŷ − y."
        )
    return _("The squared error’s derivative is ŷ − y, and a linear output’s slope is 1.")


def _checked(calculation: Calculation, gradient: float, layer: int, j: int, i: int) -> str:
    """Against a nudge of the parameter. To the model, a bias is input −1."""
    network, settings = calculation.network, calculation.settings
    index = network.architecture.index(layer, j, i)
    measured = numerical_gradient(network, settings.input, calculation.y.values, index)
    bent = (later for later in calculation.layers[layer:] if later.activation in ("step", *BENT))
    if isclose(measured, gradient, rel_tol=1e-4, abs_tol=1e-8):
        note = _("A numerical check by finite differences gives {value} too.")
    elif any((np.abs(later.z.values) < 1e-4).any() for later in bent):
        note = _(
            "Finite differences give {value}: a neuron sits at the kink z = 0, where the two sides have "
            "different slopes."
        )
    else:
        note = _("Finite differences give {value}: at this size, rounding spoils the estimate.")
    return note.format(value=i18n.number(measured, settings.decimals))


def misprints(calculation: Calculation, only: Container[Id]) -> str:
    """Sets right what the article prints for these numbers."""
    depth, figures = calculation.depth, []
    for what, layer, j, figure in calculation.settings.printed:
        number = calculation.layers[layer].z[j] if what == "z" else calculation.layers[layer].a[j]
        if number.id not in only:
            continue
        letter = "z" if what == "z" else "ŷ" if layer == depth - 1 else "h"
        if letter == "z" or (letter == "h" and depth > 2):
            letter += i18n.superscript(f"({layer + 1})")
        name, right = letter + i18n.subscript(j + 1), number.value
        if what == "denominator":
            name, right = f"1/{name}", 1 / right if right else inf
        wording = _("{name} = {right} (not {printed})").replace(" ", "\u00a0")
        figures.append(wording.format(name=name, right=i18n.number(right, 4), printed=i18n.number(figure)))
    text = _("{article} prints other figures. The right ones are: {figures}.")
    return text.format(article=_ARTICLE, figures="; ".join(figures)) if figures else ""
