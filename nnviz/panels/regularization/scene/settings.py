"""The settings of the three modes: the cures' effect on training, and the arithmetic of each."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from nnviz.core import names
from nnviz.core.frame import MOST_STEPS
from nnviz.core.settings import (
    COSMETIC,
    DATA,
    EXAMPLE,
    LEARNING,
    NETWORK,
    VIEW,
    Changes,
    Control,
    Group,
    Settings,
)
from nnviz.core.supervised.learning import LAST_SEED
from nnviz.core.supervised.settings import DATASETS, MOST_NEURONS
from nnviz.formats.errors import InputError
from nnviz.i18n import C_, N_, _
from nnviz.model.activations import ActivationName
from nnviz.model.optimizers import OptimizerName
from nnviz.model.training import DropoutName

MOST_ENTRIES = 6
CURES = Group(N_("Regularisation"))
MODES = {
    "effect": N_("the effect on training"),
    "penalty": N_("L2, step by step"),
    "dropout": N_("dropout, step by step"),
}
_DATASETS = {
    "wave": C_("data set", "curve"),
    **{name: DATASETS[name] for name in ("circle", "moons", "xor", "spirals")},
}
# The modes share these settings, but what suits hand calculation does not suit training.
_STARTS: dict[str, Changes] = {
    "effect": {"learning_rate": 0.01, "l2": 0.01, "keep": 0.8},
    "penalty": {"learning_rate": 0.1, "l2": 0.01},
    "dropout": {"keep": 0.75},
}
# The cure that comes into view when a setting is changed.
_TUNES = {"l2": "l2", "keep": "dropout", "dropout": "dropout", "both": "both", "small": "small"}
_Entries = Annotated[
    tuple[Annotated[float, Meta(ge=-1000, le=1000)], ...], Meta(min_length=1, max_length=MOST_ENTRIES)
]
_WEIGHTS, _OUTPUTS = (0.5, -0.2, 1.0, -1.5), (0.6, 0.2, 0.8, 0.4)
_Width = Annotated[int, Meta(ge=1, le=MOST_NEURONS)]


def _control(label: str, group: Group, *modes: str, **options: Any) -> Control:
    """It shows in these `modes`, or by default with the effect on training."""
    return Control(label, group, when=lambda settings: settings.mode in (modes or ("effect",)), **options)


class RegularizationSettings(Settings, frozen=True):
    mode: Annotated[Literal["effect", "penalty", "dropout"], Control(N_("Show"), EXAMPLE, MODES)] = "effect"
    l2: Annotated[
        float,
        Meta(ge=0, le=100),
        _control(N_("L2 penalty λ"), CURES, "effect", "penalty", slider=(1e-4, 1), log=True),
    ] = 0.01
    keep: Annotated[
        float,
        Meta(ge=0.01, le=1),
        _control(N_("Dropout: keep probability p"), CURES, "effect", "dropout", slider=(0.2, 1)),
    ] = 0.8
    dropout: Annotated[DropoutName, _control(N_("Dropout form"), CURES, choices=names.DROPOUTS)] = "inverted"
    both: Annotated[bool, _control(N_("Add a network with both"), CURES)] = False

    weights: Annotated[_Entries, _control(N_("Weight w{index}"), EXAMPLE, "penalty", slider=(-2, 2))] = (
        _WEIGHTS
    )
    data_loss: Annotated[
        float, Meta(ge=0, le=1000), _control(N_("Loss on the data, L"), EXAMPLE, "penalty")
    ] = 0.3567
    updates: Annotated[
        int,
        Meta(ge=1, le=MOST_STEPS),
        _control(N_("Updates t"), LEARNING, "penalty", slider=(1, 10_000), log=True),
    ] = 2000
    outputs: Annotated[_Entries, _control(N_("Output h{index}"), EXAMPLE, "dropout", slider=(-1, 1))] = (
        _OUTPUTS
    )
    # With no mask, the seed draws one.
    mask: Annotated[tuple[Annotated[int, Meta(ge=0, le=1)], ...], Meta(max_length=MOST_ENTRIES)] = ()

    dataset: Annotated[
        Literal["wave", "circle", "moons", "xor", "spirals"],
        _control(N_("Data set"), DATA, choices=_DATASETS),
    ] = "wave"
    noise: Annotated[float, Meta(ge=0, le=1), _control(N_("Noise"), DATA, slider=(0, 1))] = 0.6
    size: Annotated[int, Meta(ge=4, le=2000), _control(N_("Training points"), DATA)] = 24
    data_seed: Annotated[int, Meta(ge=0, le=LAST_SEED)] = 1
    small: Annotated[_Width, _control(N_("Small network: neurons"), NETWORK)] = 1
    width: Annotated[_Width, _control(N_("Large: neurons per layer"), NETWORK)] = 32
    layers: Annotated[int, Meta(ge=1, le=4), _control(N_("Large: hidden layers"), NETWORK)] = 2
    activation: Annotated[ActivationName, _control(N_("Activation"), NETWORK, choices=names.ACTIVATIONS)] = (
        "tanh"
    )
    seed: Annotated[int, Meta(ge=0, le=LAST_SEED), _control(N_("Seed"), NETWORK)] = 1
    optimizer: Annotated[OptimizerName, _control(N_("Optimiser"), LEARNING, choices=names.OPTIMIZERS)] = (
        "adam"
    )
    learning_rate: Annotated[
        float,
        Meta(ge=0, le=1000),
        _control(N_("Learning rate η"), LEARNING, "effect", "penalty", slider=(1e-4, 10), log=True),
    ] = 0.01
    batch_size: Annotated[int, Meta(ge=0, le=2000), _control(N_("Batch size"), LEARNING, empty=N_("all"))] = 0
    epochs: Annotated[int, Meta(ge=1, le=MOST_STEPS), _control(N_("Stop at epoch"), LEARNING)] = 1500
    view: Annotated[Literal["main", "losses", "weights", "all"], COSMETIC] = "main"
    cure: Annotated[Literal["l2", "dropout", "both", "small"], COSMETIC] = "l2"  # in the main view
    show_test: Annotated[bool, _control(N_("Show the validation points"), VIEW)] = False
    decimals: Annotated[int, Meta(ge=0, le=8), _control(N_("Decimals"), VIEW, "penalty", "dropout")] = 4

    def implied(self, changes: Changes) -> Changes:
        following: dict[str, Any] = {}
        if "weights" in changes or "data_loss" in changes:
            following["mode"] = "penalty"
        elif "outputs" in changes or "mask" in changes:
            following["mode"] = "dropout"
        if (mode := changes.get("mode", following.get("mode", self.mode))) != self.mode:
            following |= _STARTS[mode]
        tuned = [cure for name, cure in _TUNES.items() if changes.get(name)]
        if len(tuned) == len(changes) == 1 and not (self.both and self.cure == "both"):
            following["cure"] = tuned[0]
        if "seed" in changes or len(changes.get("outputs", self.outputs)) != len(self.outputs):
            following["mask"] = ()
        if (changes.get("dataset", self.dataset) == "wave") != (self.dataset == "wave"):
            following["size"] = 80 if self.dataset == "wave" else 24  # a plane needs more points than a line
        return following

    def __post_init__(self) -> None:
        if self.mask and len(self.mask) != len(self.outputs):
            message = _("The mask needs a 0 or a 1 for each of the {count} units.")
            raise InputError(message.format(count=len(self.outputs)))
