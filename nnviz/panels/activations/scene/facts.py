"""Each function's rule, derivative and range, as a textbook prints them."""

from nnviz.core import names
from nnviz.core.formula import Row, Word, math
from nnviz.i18n import N_, _, number, separator
from nnviz.model.activations import OutputName
from nnviz.model.curves import BENT

REMARKS = {
    "step": N_("All or nothing. It is flat on both sides of its jump, so no gradient passes."),
    "sigmoid": N_("It squeezes any sum into a probability. Its slope is at most a quarter."),
    "tanh": N_("The sigmoid’s shape, but centred on zero and four times as steep."),
    "relu": N_("A positive sum passes unchanged. Below zero the neuron is off, and cannot learn."),
    "leaky-relu": N_("A small fixed slope below zero lets some gradient through."),
    "prelu": N_("Like leaky ReLU, but the network learns the slope α, as it does a weight."),
    "linear": N_("It changes nothing, so any number of linear layers amounts to one."),
}
_Rule = str | tuple[str, str, str]  # markup; or a value, the condition for it, and the value otherwise
_RULES: dict[OutputName, tuple[_Rule, _Rule]] = {
    "step": (("1", "z ≥ 0", "0"), "0"),
    "sigmoid": (r"\frac{1}{1 + e^{−z}}", "f(z) (1 − f(z))"),
    "tanh": ("tanh(z)", "1 − f(z)^2"),
    "relu": ("max(0, z)", ("1", "z > 0", "0")),
    "leaky-relu": (("z", "z > 0", "αz"), ("1", "z > 0", "α")),
    "prelu": (("z", "z > 0", "αz"), ("1", "z > 0", "α")),
    "linear": ("z", "1"),
    "softmax": (r"\frac{e^{z_i}}{Σ_j e^{z_j}}", "f_i (1 − f_i)"),
}


def title_of(name: OutputName) -> str:
    label = _(names.OUTPUTS[name])
    return label if name == "tanh" else label[0].upper() + label[1:]


def rule(name: OutputName, derived: bool = False, low: bool = False) -> Row:
    """With `low`, there is no room for the sigmoid's fraction."""
    if low and name == "sigmoid" and not derived:
        return math("(1 + e^{−z})^{−1}")
    written = _RULES[name][derived]
    if isinstance(written, str):
        return math(written)
    one, condition, other = written
    return math("# # #, # #", one, Word(_("if")), condition, Word(_("else")), other)


def output_range(name: OutputName, slope: float) -> str:
    if name in BENT and slope <= 0:
        return f"[0{separator()}∞)"
    ranges = {"step": "{0, 1}", "sigmoid": "(0, 1)", "softmax": "(0, 1)", "tanh": "(−1, 1)"}
    return ranges.get(name, "(−∞, ∞)").replace(", ", separator())


def derivative_range(name: OutputName, slope: float) -> str:
    if name in ("sigmoid", "tanh"):
        return f"(0{separator()}{number(0.25 if name == 'sigmoid' else 1)}]"
    values = {"step": {0.0}, "linear": {1.0}}.get(name, {slope, 1.0})
    return f"{{{separator().join(map(number, sorted(values)))}}}"
