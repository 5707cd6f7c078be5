"""The network's numbers. Its shape follows from `weights`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from nnviz.core import names
from nnviz.core.settings import (
    COSMETIC,
    EXAMPLE,
    LEARNING,
    NETWORK,
    VIEW,
    Changes,
    Control,
    Decimals,
    LearningRate,
    Number,
    Settings,
    padded,
)
from nnviz.core.supervised.settings import FEATURE_NAMES
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _
from nnviz.model.activations import PRELU_START, OutputName
from nnviz.model.data.units import Units, Variable
from nnviz.model.losses import LossName, fits

MOST_LAYERS, MOST_NEURONS = 9, 64  # as in `boundary`, whose networks open here
_PER_LAYER = Meta(min_length=1, max_length=MOST_LAYERS)
Vector = Annotated[tuple[Number, ...], Meta(min_length=1, max_length=MOST_NEURONS)]
Weights = Annotated[tuple[Vector, ...], Meta(min_length=1, max_length=MOST_NEURONS)]
_Index = Annotated[int, Meta(ge=0, le=MOST_NEURONS)]
_Result = Annotated[float, Meta(ge=-1e300, le=1e300)]
Printed = tuple[Literal["z", "a", "denominator"], _Index, _Index, Number]  # what, layer, neuron, figure


class Pinned(Struct, frozen=True, forbid_unknown_fields=True):
    """A result kept for comparison."""

    activations: Annotated[tuple[OutputName, ...], _PER_LAYER]
    values: Annotated[tuple[Annotated[tuple[_Result, ...], Meta(max_length=MOST_NEURONS)], ...], _PER_LAYER]
    loss: _Result | None


class NetworkSettings(Settings, frozen=True):
    input: Annotated[Vector, Control(N_("Input x{index}"), EXAMPLE, slider=(-2, 2))] = (1.0, 0.5)
    target: Annotated[
        Vector | None, Control(N_("Target y{index}"), EXAMPLE, when=lambda s: bool(s.target))
    ] = None
    weights: Annotated[tuple[Weights, ...], _PER_LAYER, Control(N_("Layers"), NETWORK)] = (
        ((0.2, 0.4), (-0.5, 0.1)),
        ((0.7, -0.3),),
    )
    biases: Annotated[tuple[Vector, ...], _PER_LAYER] = ((0.1, -0.2), (0.0,))
    activations: Annotated[tuple[OutputName, ...], _PER_LAYER] = ("sigmoid", "sigmoid")
    slopes: Annotated[tuple[Number, ...], _PER_LAYER] = (PRELU_START, PRELU_START)  # only PReLU's count
    loss: Annotated[LossName, Control(N_("Loss"), LEARNING, names.LOSSES)] = "cross-entropy"
    learning_rate: LearningRate = 0.1
    show: Annotated[
        Literal["graph", "matrices"],
        Control(N_("Show as"), VIEW, {"graph": N_("graph"), "matrices": N_("matrices")}),
    ] = "graph"
    step_by: Annotated[
        Literal["neuron", "layer"],
        Control(N_("Step by"), VIEW, {"neuron": N_("neuron"), "layer": N_("layer")}),
    ] = "neuron"
    order: Annotated[
        Literal["Wx", "xW"],
        Control(
            N_("Notation"),
            VIEW,
            {"Wx": N_("W x + b"), "xW": N_("x W + b")},
            when=lambda s: s.show == "matrices" or s.step_by == "layer",
        ),
    ] = "Wx"
    decimals: Decimals = 4
    pinned: Annotated[Pinned | None, COSMETIC] = None
    printed: Annotated[tuple[Printed, ...], Meta(max_length=20)] = ()  # an article's wrong figures
    units: Units | None = None  # the names and the scaling of a network from `boundary`, or from a file

    @property
    def sizes(self) -> tuple[int, ...]:
        return _sizes(self.weights)

    @property
    def input_units(self) -> Sequence[Variable]:
        """One for each input, or none."""
        return _inputs(self.units, _("missing")) if self.units else ()

    @property
    def output_units(self) -> Sequence[Variable]:
        return self.units.output_variables(self.sizes[-1]) if self.units else ()

    def __post_init__(self) -> None:
        sizes = self.sizes
        for layer, rows in enumerate(self.weights):
            if any(len(row) != sizes[layer] for row in rows):
                message = _(
                    "Each row of the weights of layer {layer} needs {count} numbers, one for each input."
                )
                raise InputError(message.format(layer=layer + 1, count=sizes[layer]))
        lengths = {
            "input": (len(self.input), sizes[0]),
            "target": (len(self.target) if self.target else sizes[-1], sizes[-1]),
            "activations": (len(self.activations), len(self.weights)),
            "slopes": (len(self.slopes), len(self.weights)),
            "biases": (list(map(len, self.biases)), list(sizes[1:])),
        }
        for name, (found, needed) in lengths.items():
            if found != needed:
                message = _("To fit the weights, “{name}” needs the length {needed}, not {found}.")
                raise InputError(message.format(name=name, needed=needed, found=found))
        if self.units and not self.units.fits(sizes):
            raise InputError(_("The columns and classes in “units” do not fit the weights."))
        if "softmax" in self.activations[:-1]:
            raise InputError(_("Softmax is for the output layer only."))
        if not fits(self.loss, self.activations[-1]):
            raise InputError(_("Cross-entropy needs probabilities: give the output a sigmoid or a softmax."))
        if self.loss == "cross-entropy" and not all(0 <= y <= 1 for y in self.target or ()):
            raise InputError(_("With cross-entropy, a target is a probability from 0 to 1."))
        if any(layer + 1 >= len(sizes) or j >= sizes[layer + 1] for _what, layer, j, _figure in self.printed):
            raise InputError(_("A printed figure belongs to no neuron of this network."))

    def implied(self, changes: Changes) -> Changes:
        following: dict[str, object] = {}
        if any(name in changes for name in ("input", "weights", "biases", "activations")):
            following["printed"] = ()
        if (sizes := _sizes(changes.get("weights", self.weights))) != self.sizes:
            hidden = len(sizes) - 2
            following |= {
                "input": padded(self.input, sizes[0], 0.0),
                "target": self.target and padded(self.target, sizes[-1], 0.0),
                "biases": [[0.0] * size for size in sizes[1:]],
                "activations": (*padded(self.activations[:-1], hidden, "sigmoid"), self.activations[-1]),
                "slopes": padded(self.slopes, hidden + 1, PRELU_START),
            }
        if (sizes[0], sizes[-1]) != (self.sizes[0], self.sizes[-1]):
            following["units"] = None
        if not fits(self.loss, changes.get("activations", self.activations)[-1]):
            following["loss"] = "squared"
        return following


@lru_cache(maxsize=1)
def _inputs(units: Units, missing: str) -> list[Variable]:
    variables = units.input_variables(missing)
    if units.features:
        named = zip(variables, units.features, strict=True)
        return [one if one in units.columns else Variable(_(FEATURE_NAMES[name])) for one, name in named]
    return variables


def _sizes(weights: tuple[Weights, ...]) -> tuple[int, ...]:
    return (len(weights[0][0]), *map(len, weights))
