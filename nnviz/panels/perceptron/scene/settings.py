"""The examples, the lone neuron, and the network with a hidden layer."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from nnviz.core import names
from nnviz.core.settings import (
    COSMETIC,
    DATA,
    LEARNING,
    NETWORK,
    Changes,
    Control,
    Decimals,
    Settings,
    replaced,
)
from nnviz.core.supervised.learning import LAST_SEED, Seed
from nnviz.i18n import C_, N_

LOW, HIGH = -0.5, 1.5  # of the plane, on both axes
MOST_POINTS = 60
LARGEST_WEIGHT = 10_000

Gate = Literal[
    "false", "and", "x1-not-x2", "x1", "x2-not-x1", "x2", "xor", "or",
    "nor", "xnor", "not-x2", "x2-implies-x1", "not-x1", "x1-implies-x2", "nand", "true",
]  # fmt: skip
# In the order of their targets for (0, 0), (0, 1), (1, 0) and (1, 1), read as a binary number.
GATES: dict[Gate, str] = {
    "false": N_("always 0"),
    "and": N_("AND"),
    "x1-not-x2": N_("x₁ AND NOT x₂"),
    "x1": N_("x₁"),
    "x2-not-x1": N_("x₂ AND NOT x₁"),
    "x2": N_("x₂"),
    "xor": N_("XOR"),
    "or": N_("OR"),
    "nor": N_("NOR"),
    "xnor": N_("XNOR"),
    "not-x2": N_("NOT x₂"),
    "x2-implies-x1": N_("x₂ implies x₁"),
    "not-x1": N_("NOT x₁"),
    "x1-implies-x2": N_("x₁ implies x₂"),
    "nand": N_("NAND"),
    "true": N_("always 1"),
}
_MODES = {"single": N_("one neuron"), "hidden": N_("hidden layer"), "training": N_("random weights")}
_DATASETS = {"table": N_("truth table"), "points": N_("clicked points")}
_CLICKS = {"1": N_("adds a 1"), "0": N_("adds a 0"), "erase": N_("erases a point")}
_HIDDEN = {name: names.ACTIVATIONS[name] for name in ("sigmoid", "step", "tanh", "relu", "linear")}

# The settings that only one mode uses, so that setting one chooses the mode.
_OWN = {
    "hidden": {"hidden", "output"},
    "training": {"descent_rate", "epochs", "seed"},
    "single": {"weights", "bias"},
}

# The textbook's weights are steep enough for a sigmoid to act almost as a step.
_OR_NAND, _AND = ((6.0, 6.0, -3.0), (-6.0, -6.0, 9.0)), (6.0, 6.0, -9.0)
_COPIES = ((6.0, 0.0, -3.0), (0.0, 6.0, -3.0))

Weight = Annotated[float, Meta(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)]
Neuron = tuple[Weight, Weight, Weight]
_Coordinate = Annotated[float, Meta(ge=LOW, le=HIGH)]
_Point = tuple[_Coordinate, _Coordinate, Annotated[int, Meta(ge=0, le=1)]]


def _targets(gate: Gate) -> list[int]:
    return [list(GATES).index(gate) >> place & 1 for place in (3, 2, 1, 0)]


def _textbook(gate: Gate) -> dict[str, Any]:
    """The `hidden` and `output` neurons that make the gate."""
    neither, second, first, both = (6.0 * target - 3 for target in _targets(gate))  # the sums to reach
    if first == second:  # only the count of ones matters, which OR and NAND tell
        return {"hidden": _OR_NAND, "output": (first - neither, first - both, neither + both - first)}
    # One line makes any other gate, so the hidden layer need only pass x₁ and x₂ on.
    v1, v2 = first - neither + both - second, second - neither + both - first
    return {"hidden": _COPIES, "output": (v1, v2, (neither + second + first + both - v1 - v2) / 2)}


def _single(settings: "PerceptronSettings") -> bool:
    return settings.mode == "single"


def _training(settings: "PerceptronSettings") -> bool:
    return settings.mode == "training"


class PerceptronSettings(Settings, frozen=True):
    dataset: Annotated[Literal["table", "points"], Control(N_("Examples"), DATA, _DATASETS)] = "table"
    gate: Annotated[Gate, Control(C_("logic", "Gate"), DATA, GATES, when=lambda s: s.dataset == "table")] = (
        "and"
    )
    points: Annotated[tuple[_Point, ...], Meta(max_length=MOST_POINTS)] = (
        *((0.1, 0.2, 0), (0.9, 1.1, 1), (0.6, -0.1, 0), (1.2, 0.5, 1), (-0.2, 0.7, 0)),
        *((0.4, 1.0, 1), (0.3, 0.5, 0), (0.8, 0.6, 1), (0.9, 0.0, 0), (0.1, 1.3, 1)),
    )
    click: Annotated[
        Literal["1", "0", "erase"],
        COSMETIC,
        Control(N_("A click"), DATA, _CLICKS, when=lambda s: s.dataset == "points"),
    ] = "1"
    mode: Annotated[Literal["single", "hidden", "training"], Control(N_("Model"), NETWORK, _MODES)] = "single"
    weights: Annotated[
        tuple[Weight, Weight], Control(N_("Initial weight w{index}"), NETWORK, slider=(-3, 3), when=_single)
    ] = (-0.5, 1.0)
    bias: Annotated[Weight, Control(N_("Initial bias b"), NETWORK, slider=(-3, 3), when=_single)] = -0.25
    activation: Annotated[
        Literal["sigmoid", "step", "tanh", "relu", "linear"],
        Control(N_("Activation"), NETWORK, _HIDDEN, when=lambda s: not _single(s)),
    ] = "sigmoid"
    hidden: tuple[Neuron, Neuron] = _OR_NAND
    output: Neuron = _AND
    learning_rate: Annotated[
        float,
        Meta(ge=0.001, le=10),
        Control(N_("Learning rate η"), LEARNING, slider=(0.01, 10), log=True, when=_single),
    ] = 0.5
    descent_rate: Annotated[
        float,
        Meta(ge=0.001, le=10),
        Control(N_("Learning rate η"), LEARNING, slider=(0.01, 10), log=True, when=_training),
    ] = 2.0
    epochs: Annotated[int, Meta(ge=1, le=3000), Control(N_("Stop at epoch"), LEARNING, when=_training)] = 600
    seed: Annotated[Seed, Control(N_("Seed"), LEARNING, when=_training)] = 0
    example: Annotated[int, Meta(ge=0, le=MOST_POINTS), COSMETIC] = 1  # the one that the card follows
    decimals: Decimals = 3

    def implied(self, changes: Changes) -> Changes:
        following: dict[str, Any] = {}
        if "gate" in changes or "points" in changes:
            following["dataset"] = "points" if "points" in changes else "table"
        mode = next((mode for mode, names in _OWN.items() if changes.keys() & names), self.mode)
        mode = changes.get("mode", "hidden" if mode == "single" and "activation" in changes else mode)
        if mode == "training" and "learning_rate" in changes:
            following["descent_rate"] = changes["learning_rate"]
        untouched = {"hidden": self.hidden, "output": self.output} in map(_textbook, GATES)
        if mode == "hidden" != self.mode and untouched and not changes.keys() & _OWN["hidden"]:
            following |= _textbook(changes.get("gate", self.gate))
        return following | {"mode": mode}

    @property
    def examples(self) -> tuple[tuple[float, float, int], ...]:
        """(x₁, x₂, y) for each."""
        if self.dataset == "points":
            return self.points
        return tuple((row // 2, row % 2, target) for row, target in enumerate(_targets(self.gate)))

    def flipped(self, row: int) -> Changes:
        """The changes that give one example the other target."""
        if self.dataset == "table":
            return {"gate": list(GATES)[list(GATES).index(self.gate) ^ (8 >> row)]}
        x1, x2, y = self.points[row]
        return {"points": replaced(self.points, row, (x1, x2, 1 - y))}

    def with_hidden_layer(self) -> Changes:
        """Weights that make the gate. No textbook has any for clicked points, so those are trained."""
        if self.dataset == "points":
            return {"mode": "training", "activation": "sigmoid"}
        return {"mode": "hidden", "activation": "sigmoid", **_textbook(self.gate)}

    def with_sigmoid(self) -> Changes:
        """The textbook's hidden neurons get its output too: one placed for other values would miss theirs."""
        textbook = self.mode == "hidden" and self.dataset == "table" and self.hidden == _OR_NAND
        return self.with_hidden_layer() if textbook else {"activation": "sigmoid"}

    def reseeded(self) -> Changes:
        return {"seed": (self.seed + 1) % (LAST_SEED + 1)}
