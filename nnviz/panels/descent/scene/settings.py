"""The surface, the start, and the optimisers that leave from it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from nnviz.core import names
from nnviz.core.settings import (
    COSMETIC,
    DATA,
    LEARNING,
    VIEW,
    Changes,
    Control,
    Decimals,
    Group,
    LearningRate,
    Number,
    Settings,
)
from nnviz.core.supervised.learning import Seed
from nnviz.formats.errors import InputError
from nnviz.formats.expression import LONGEST
from nnviz.i18n import C_, N_, _
from nnviz.model.optimizers import OptimizerName, ScheduleName
from nnviz.panels.descent.scene.landscapes import Landscape, landscape

MOST_POINTS, WIDEST, NARROWEST = 100, 1e7, 1e-6
SURFACE = Group(N_("Surface"))
OWN = Group(N_("Hyperparameters"), folded=True)
TAMING = Group(N_("Decay and clipping"), folded=True)

BatchName = Literal["full", "mini", "stochastic"]
BATCHES = {"full": N_("full batch"), "mini": N_("mini-batch"), "stochastic": N_("one example")}
OPTIMIZERS = {**names.OPTIMIZERS, "sgd": N_("gradient descent")}  # it is SGD only on a part of the points
_Decay = Annotated[float, Meta(ge=0, le=0.999999)]
_Coordinate = Annotated[float, Meta(ge=-1000, le=1000)]
_Edge = Annotated[float, Meta(ge=-WIDEST, le=WIDEST)]
_POINTS = tuple(
    zip(
        (-1.4, -1.1, -0.9, -0.6, -0.4, -0.2, 0.1, 0.3, 0.5, 0.7, 0.9, 1.1, 1.4, 1.6, 1.8, 2.0),
        (-0.7, -1.6, -0.1, -0.9, 0.8, -0.3, 1.4, 0.3, 1.9, 0.8, 2.6, 1.4, 3.1, 2.0, 3.6, 2.9),
        strict=True,
    )
)


class Own(Struct, frozen=True, forbid_unknown_fields=True):
    """One optimiser's settings. None is the shared rate, or the usual value."""

    learning_rate: Annotated[float, Meta(ge=0, le=1000)] | None = None
    beta: _Decay | None = None
    beta2: _Decay | None = None
    epsilon: Annotated[float, Meta(ge=1e-30, le=1)] | None = None


def _fitting(settings: "DescentSettings") -> bool:
    return settings.landscape.name == "neuron"


def _mapped(settings: "DescentSettings") -> bool:
    return len(settings.start) == 2


class DescentSettings(Settings, frozen=True):
    surface: Annotated[str, Meta(max_length=LONGEST), Control(N_("Surface"), SURFACE)] = "valley"
    slope: Annotated[
        Number,
        Control(
            N_("Slope at θ = 0.8"), SURFACE, slider=(-5, 5), when=lambda s: s.landscape.name == "parabola"
        ),
    ] = -2.5
    start: Annotated[
        tuple[Number, ...], Meta(min_length=1, max_length=2), Control(C_("descent", "Start"), SURFACE)
    ] = (-2.7, 1.0)
    points: Annotated[
        tuple[tuple[_Coordinate, _Coordinate], ...], Meta(min_length=2, max_length=MOST_POINTS)
    ] = _POINTS
    batches: Annotated[
        tuple[BatchName, ...],
        Meta(min_length=1, max_length=3),
        Control(N_("Gradient type"), DATA, BATCHES, when=_fitting),
    ] = ("full",)
    batch_size: Annotated[
        int,
        Meta(ge=1, le=MOST_POINTS),
        Control(
            N_("Mini-batch size"), DATA, slider=(2, 16), when=lambda s: _fitting(s) and "mini" in s.batches
        ),
    ] = 4
    seed: Annotated[
        Seed, Control(N_("Seed"), DATA, when=lambda s: _fitting(s) and s.batches != ("full",))
    ] = 1
    l2: Annotated[
        float, Meta(ge=0, le=1000), Control(N_("L2 penalty λ"), DATA, slider=(0, 3), when=_fitting)
    ] = 0.0
    optimizers: Annotated[
        tuple[OptimizerName, ...],
        Meta(min_length=1, max_length=6),
        Control(N_("Optimisers"), LEARNING, OPTIMIZERS),
    ] = ("sgd",)
    learning_rate: LearningRate = 0.04
    steps: Annotated[
        int, Meta(ge=0, le=10_000), Control(N_("Steps"), LEARNING, slider=(1, 1000), log=True)
    ] = 100
    own: Annotated[dict[OptimizerName, Own], Meta(max_length=6), Control(N_("Optimiser"), OWN)] = field(
        default_factory=dict
    )
    schedule: Annotated[ScheduleName, Control(N_("Learning rate schedule"), TAMING, names.SCHEDULES)] = (
        "constant"
    )
    clip: Annotated[
        float,
        Meta(ge=0, le=1e6),
        Control(N_("Gradient clipping"), TAMING, slider=(0, 20), empty=C_("clipping", "off")),
    ] = 0.0
    show: Annotated[
        Literal["map", "3d"],
        Control(N_("Show as"), VIEW, {"map": N_("contour map"), "3d": N_("3-D surface")}, when=_mapped),
    ] = "map"
    log_loss: Annotated[bool, Control(N_("Loss on a log scale"), VIEW)] = False
    decimals: Decimals = 4
    follow: Annotated[str, Meta(max_length=40), COSMETIC] = ""  # the path whose updates are explained
    coordinate: Annotated[int, Meta(ge=0, le=1), COSMETIC] = 0  # the one that a long rule is worked for
    window: Annotated[tuple[_Edge, _Edge, _Edge, _Edge] | None, COSMETIC] = None
    turn: Annotated[float, Meta(ge=-180, le=180), COSMETIC] = 25.0  # degrees
    tilt: Annotated[float, Meta(ge=5, le=90), COSMETIC] = 38.0

    @property
    def landscape(self) -> Landscape:
        return landscape(self.surface)

    def __post_init__(self) -> None:
        if len(self.start) != len(parameters := self.landscape.parameters):
            message = _("On this surface, “start” needs one number for each of: {names}.")
            raise InputError(message.format(names=", ".join(parameters)))
        if (w := self.window) and min(w[1] - w[0], w[3] - w[2]) < NARROWEST:
            raise InputError(_("“window” is left, right, bottom and top, and cannot be empty."))

    def implied(self, changes: Changes) -> Changes:
        """A named surface brings a start and a rate that suit it. A formula is edited where one stands."""
        following: dict[str, object] = {}
        old, new = self.landscape, landscape(changes.get("surface", self.surface))
        if new.name != old.name or new.parameters != old.parameters:
            following["window"] = None
            if new.name or new.parameters != old.parameters:
                following |= {"start": new.start, "learning_rate": new.rate}
                following["log_loss"] = new.name == "rosenbrock"
        if "start" in changes and (w := self.window):
            edges = zip(changes["start"], w[::2], w[1::2], strict=False)
            if not all(low <= value <= high for value, low, high in edges):
                following["window"] = None
        return following
