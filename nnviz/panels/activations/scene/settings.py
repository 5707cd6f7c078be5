"""Which functions are shown, and where they are probed."""

from typing import Annotated, Literal

from msgspec import Meta

from nnviz.core import names
from nnviz.core.settings import COSMETIC, Changes, Control, Decimals, Group, Settings
from nnviz.i18n import N_
from nnviz.model.activations import PRELU_START, ActivationName, OutputName

MOST_PROBES, FURTHEST = 5, 100
FUNCTION, PROBES = Group(N_("Function")), Group(N_("Inputs"))
ORDER: tuple[ActivationName, ...] = ("step", "sigmoid", "tanh", "relu", "leaky-relu", "prelu", "linear")
_CHOICES = {name: names.ACTIVATIONS[name] for name in ORDER}
_LAYOUTS = {
    "alone": N_("one function"),
    "overlaid": N_("overlaid"),
    "grid": N_("grid"),
    "training": N_("in training"),
}
_Z = Annotated[float, Meta(ge=-FURTHEST, le=FURTHEST)]


def usual_rate(name: ActivationName) -> float:
    """The sigmoid is the flattest, so it needs long steps, with which the others would overshoot."""
    return 5.0 if name in ("sigmoid", "step") else 0.5


class ActivationsSettings(Settings, frozen=True):
    show: Annotated[
        Literal["alone", "overlaid", "grid", "training"], Control(N_("Show"), FUNCTION, _LAYOUTS)
    ] = "alone"
    activation: Annotated[
        ActivationName,
        Control(N_("Function"), FUNCTION, _CHOICES, when=lambda s: s.show in ("alone", "training")),
    ] = "sigmoid"
    overlaid: Annotated[
        tuple[ActivationName, ...],
        Meta(min_length=1, max_length=len(ORDER)),
        Control(N_("Functions"), FUNCTION, _CHOICES, when=lambda s: s.show == "overlaid"),
    ] = ("step", "sigmoid", "tanh", "relu", "leaky-relu")
    leak: Annotated[
        float,
        Meta(ge=0, le=1),
        Control(
            N_("Leaky ReLU’s slope α"), FUNCTION, slider=(0, 0.5), when=lambda s: "leaky-relu" in s.shown
        ),
    ] = 0.1  # ten times the usual, so that it can be seen
    prelu_slope: Annotated[
        float,
        Meta(ge=-1, le=1),
        Control(N_("PReLU’s slope α"), FUNCTION, slider=(-1, 1), when=lambda s: "prelu" in s.shown),
    ] = PRELU_START
    learning_rate: Annotated[
        float,
        Meta(ge=0, le=20),
        Control(N_("Learning rate η"), FUNCTION, slider=(0, 10), when=lambda s: s.show == "training"),
    ] = 5.0
    z: Annotated[
        tuple[_Z, ...],
        Meta(min_length=1, max_length=MOST_PROBES),
        Control(N_("Input z{index}"), PROBES, slider=(-6, 6)),
    ] = (1.0,)
    decimals: Decimals = 3
    probe: Annotated[int, Meta(ge=0, le=MOST_PROBES - 1), COSMETIC] = 0  # the one that has the tangent

    def implied(self, changes: Changes) -> Changes:
        """Training has a rate that suits its function, until the user sets another."""
        following = dict(self._showing(changes))
        activation = {**following, **changes}.get("activation", self.activation)
        if self.learning_rate == usual_rate(self.activation):
            following["learning_rate"] = usual_rate(activation)
        return following

    def _showing(self, changes: Changes) -> Changes:
        """A setting brings on show what it is about."""
        if "overlaid" in changes or "learning_rate" in changes:
            return {"show": "overlaid" if "overlaid" in changes else "training"}
        single: Changes = {"show": "training" if self.show == "training" else "alone"}
        for field, name in (("leak", "leaky-relu"), ("prelu_slope", "prelu")):
            if field in changes and name not in self.shown:
                return {**single, "activation": name}
        return single if "activation" in changes else {}

    @property
    def mode(self) -> str:
        return self.show

    @property
    def shown(self) -> tuple[ActivationName, ...]:
        if self.show == "training":
            return ("step", "sigmoid" if self.activation == "step" else self.activation)
        if self.show == "alone":
            return (self.activation,)
        return tuple(name for name in ORDER if self.show == "grid" or name in self.overlaid)

    def slope(self, name: OutputName) -> float:
        """α, which only two functions have."""
        return {"leaky-relu": self.leak, "prelu": self.prelu_slope}.get(name, 0.0)
