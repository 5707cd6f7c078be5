"""The labels of the model's options, and how its functions are written, for every panel."""

from nnviz.core.formula import Num, Row, math
from nnviz.i18n import C_, N_
from nnviz.model.activations import OutputName

ACTIVATIONS = {
    "linear": N_("linear"),
    "step": C_("activation", "step"),
    "sigmoid": N_("sigmoid"),
    "tanh": N_("tanh"),
    "relu": N_("ReLU"),
    "leaky-relu": N_("leaky ReLU"),
    "prelu": N_("PReLU"),
}
OUTPUTS = {**ACTIVATIONS, "softmax": N_("softmax")}
LOSSES = {"squared": N_("squared error"), "cross-entropy": N_("cross-entropy")}
OPTIMIZERS = {
    "sgd": N_("SGD"),
    "momentum": N_("momentum"),
    "nesterov": N_("Nesterov"),
    "adagrad": N_("Adagrad"),
    "rmsprop": N_("RMSprop"),
    "adam": N_("Adam"),
}
SCHEDULES = {"constant": N_("constant"), "linear": N_("linear decay")}
INITS = {
    "zeros": N_("zeros"),
    "small": C_("weights", "small"),
    "normal": C_("weights", "normal"),
    "xavier-uniform": N_("Xavier uniform"),
    "xavier-normal": N_("Xavier normal"),
    "he": N_("He"),
}
DROPOUTS = {"inverted": N_("inverted"), "classic": N_("classic")}


def activation_formula(name: OutputName, z: Num, slope: Num) -> Row:
    """f(z). `slope` is that below zero, of leaky ReLU and PReLU. Softmax needs a whole layer."""
    if name in ("leaky-relu", "prelu"):
        return math("max(0, #) + # × min(0, #)", z, slope, z)
    rules = {
        "linear": "#",
        "step": "H(#)",
        "sigmoid": r"\frac{1}{1 + e^{−#}}",
        "tanh": "tanh(#)",
        "relu": "max(0, #)",
    }
    return math(rules[name], z)


def derivative_formula(name: OutputName, z: Num, a: Num, slope: Num) -> Row:
    """f′(z), from a = f(z) where that is simpler. For a bent line, it is the slope of z's side."""
    if name in ("sigmoid", "softmax"):
        return math("# × (1 − #)", a, a)
    if name == "tanh":
        return math("1 − (#)^2", a)
    if name == "linear" or (name != "step" and z.value > 0):
        return math("1")
    return math("0") if name in ("step", "relu") else math("#", slope)
