"""Network A, what network B does differently, and the two layers of the linear collapse."""

from dataclasses import replace
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from nnviz.core import names
from nnviz.core.runs.scene import Epochs
from nnviz.core.settings import (
    COSMETIC,
    LEARNING,
    NETWORK,
    VIEW,
    Changes,
    Control,
    Decimals,
    Group,
    LearningRate,
    Settings,
)
from nnviz.core.supervised import learning
from nnviz.i18n import N_
from nnviz.model.activations import ActivationName
from nnviz.model.initializers import InitName

MOST_LAYERS = 100
COMPARISON = Group(N_("Comparison"))
# What B may have of its own, as `other_NAME`.
COMPARED = ("layers", "activation", "init", "gain", "residual", "clip", "learning_rate")

_MODES = {"layers": N_("layer by layer"), "collapse": N_("linear collapse")}
_DATASETS = {"circle": N_("circle"), "moons": N_("moons"), "xor": N_("XOR"), "spirals": N_("spirals")}
_SHOWN = {"all": N_("everything"), "activations": N_("activations"), "gradients": N_("gradients")}
VIEWS = {"stack": N_("Network"), "plots": N_("Plots")}
_SAME = N_("as in A")


def _deep(settings: "DepthSettings") -> bool:
    return settings.mode == "layers"


def _comparing(settings: "DepthSettings") -> bool:
    return _deep(settings) and settings.compare


def _if_deep(shared: Any) -> Control:
    """The control of a setting that other panels share, hidden in the collapse."""
    control: Control = get_args(shared)[-1]
    return replace(control, when=_deep)


def _other(label: str, choices: dict[Any, str] | None = None) -> Control:
    return Control(label, COMPARISON, choices and {None: _SAME, **choices}, empty=_SAME, when=_comparing)


_Layers = Annotated[int, Meta(ge=1, le=MOST_LAYERS)]
_Gain = Annotated[float, Meta(ge=0.1, le=5)]
_Clip = Annotated[float, Meta(ge=0, le=1e6)]
_Entry = Annotated[float, Meta(ge=-1000, le=1000)]
Pair = tuple[_Entry, _Entry]


class DepthSettings(Settings, frozen=True):
    mode: Annotated[Literal["layers", "collapse"], Control(N_("Picture"), NETWORK, _MODES)] = "layers"
    layers: Annotated[_Layers, Control(N_("Hidden layers"), NETWORK, slider=(1, 100), when=_deep)] = 10
    width: Annotated[
        int, Meta(ge=1, le=256), Control(N_("Neurons per layer"), NETWORK, slider=(1, 256), when=_deep)
    ] = 32
    activation: learning.Activation = "relu"
    init: Annotated[learning.Init, _if_deep(learning.Init)] = "he"
    gain: Annotated[_Gain, Control(N_("Gain g"), NETWORK, slider=(0.25, 3), when=_deep)] = 1.0
    bias: Annotated[float, Meta(ge=-10, le=10), Control(N_("Initial bias"), NETWORK, when=_deep)] = 0.0
    residual: Annotated[bool, Control(N_("Residual connections"), NETWORK, when=_deep)] = False
    alpha: Annotated[
        Annotated[float, Meta(ge=0.001, le=1)] | None,
        Control(
            N_("Residual scale α"),
            NETWORK,
            empty=N_("auto"),
            when=lambda s: _deep(s) and any(n.residual for n in s.networks()),
        ),
    ] = None
    seed: Annotated[learning.Seed, _if_deep(learning.Seed)] = 0

    compare: Annotated[bool, Control(N_("Compare with a network B"), COMPARISON, when=_deep)] = False
    other_layers: Annotated[_Layers | None, _other(N_("Hidden layers"))] = None
    other_activation: Annotated[ActivationName | None, _other(N_("Activation"), names.ACTIVATIONS)] = None
    other_init: Annotated[InitName | None, _other(N_("Initialisation"), names.INITS)] = None
    other_gain: Annotated[_Gain | None, _other(N_("Gain g"))] = None
    other_residual: Annotated[bool | None, _other(N_("Residual"), {True: N_("yes"), False: N_("no")})] = None
    other_clip: Annotated[_Clip | None, _other(N_("Gradient clipping"))] = None
    other_learning_rate: Annotated[
        Annotated[float, Meta(ge=0, le=1000)] | None, _other(N_("Learning rate η"))
    ] = None

    dataset: Annotated[
        Literal["circle", "moons", "xor", "spirals"], Control(N_("Data"), LEARNING, _DATASETS, when=_deep)
    ] = "circle"
    learning_rate: Annotated[LearningRate, _if_deep(LearningRate)] = 0.05
    clip: Annotated[_Clip, replace(_if_deep(learning.Clip), group=LEARNING)] = 0.0
    optimizer: Annotated[learning.Optimizer, _if_deep(learning.Optimizer)] = "sgd"
    batch_size: Annotated[learning.BatchSize, _if_deep(learning.BatchSize)] = 20
    epochs: Annotated[Epochs, _if_deep(Epochs)] = 40

    weights: tuple[tuple[Pair, Pair], tuple[Pair, Pair]] = (((1, 1), (-0.5, 1)), ((1, -0.5), (1, 0.5)))
    biases: tuple[Pair, Pair] = ((0.5, 0), (-0.5, 1))
    input: Pair = (1, 0.5)

    view: Annotated[Literal["stack", "plots"], COSMETIC] = "stack"
    show: Annotated[
        Literal["all", "activations", "gradients"], Control(N_("Show"), VIEW, _SHOWN, when=_deep)
    ] = "all"
    layer: Annotated[int, Meta(ge=0, le=MOST_LAYERS), COSMETIC] = 0  # the one to read; 0: each plot chooses
    decimals: Annotated[Decimals, replace(_if_deep(Decimals), when=lambda s: not _deep(s))] = 2

    def implied(self, changes: Changes) -> Changes:
        following: dict[str, object] = {}
        if any(changes.get(f"other_{name}") is not None for name in COMPARED):
            following["compare"] = True
        if changes.get("mode", self.mode) != self.mode:
            following["activation"] = "linear" if _deep(self) else "relu"
        return following

    def networks(self) -> list["DepthSettings"]:
        """A, and B if they are compared."""
        own = {name: value for name in COMPARED if (value := self.value_of(f"other_{name}")) is not None}
        return [self, msgspec.structs.replace(self, **own)] if self.compare else [self]

    @property
    def share(self) -> float:
        """α, or 0 without residual connections."""
        return (self.alpha or 1 / self.layers) if self.residual else 0.0

    def cured(self, changes: Changes) -> Changes:
        """Changes A, and keeps what it was as B."""
        before = {f"other_{name}": self.value_of(name) if name in changes else None for name in COMPARED}
        return {**changes, **before, "compare": any(name in COMPARED for name in changes)}
