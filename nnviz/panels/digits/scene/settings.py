"""The settings of `digits`: the images to learn, the network, and what is on the pad."""

import math
import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from nnviz.core import names
from nnviz.core.runs.scene import Epochs
from nnviz.core.settings import COSMETIC, DATA, NETWORK, Changes, Control, Group, LearningRate, Name, Settings
from nnviz.core.supervised import learning
from nnviz.core.supervised.settings import MORE, MOST_LAYERS, MOST_NEURONS
from nnviz.core.tsne_map import PERPLEXITY, Perplexity
from nnviz.formats.errors import InputError
from nnviz.formats.images import MOST_CLASSES, SIDES
from nnviz.i18n import C_, N_, _
from nnviz.model.losses import LossName

PAD = 1000  # the pad's side, in the units of a stroke's points
MOST_POINTS, MOST_DRAWINGS = 3000, 1000
READING = Group(N_("Input image"), cosmetic=True)
OWN_CLASSES = N_("circle, star, house")
VIEWS = {
    "network": N_("Network"),
    "learning": N_("Learning"),
    "evidence": N_("Saliency"),
    "mistakes": N_("Mistakes"),
    "map": C_("digits", "Map"),
}
DATASETS = {"mnist": N_("MNIST digits"), "blank": N_("your drawings"), "table": N_("your table")}


def _arc(x: int, y: int, wide: int, tall: int, start: int, stop: int) -> list[tuple[int, int]]:
    """Clockwise, between two angles in degrees."""
    angles = map(math.radians, range(start, stop - 1, -10))
    return [(round(x + wide * math.cos(angle)), round(y - tall * math.sin(angle))) for angle in angles]


EXAMPLE = ((*_arc(470, 310, 180, 150, 160, -90), *_arc(470, 640, 210, 180, 90, -150)),)  # a 3

_Coordinate = Annotated[int, Meta(ge=0, le=PAD)]
Stroke = Annotated[tuple[tuple[_Coordinate, _Coordinate], ...], Meta(min_length=1, max_length=MOST_POINTS)]
_Class = Annotated[int, Meta(ge=0, le=MOST_CLASSES - 1)]
_Layer = Annotated[int, Meta(ge=0, le=MOST_LAYERS)]
_Neuron = tuple[_Layer, Annotated[int, Meta(ge=0, le=MOST_NEURONS - 1)]]
# A few drawings make an epoch of a batch or two, so they need many more epochs.
_FOR_MANY_IMAGES: Changes = {"epochs": 30, "batch_size": 32, "learning_rate": 0.2}
_FOR_FEW_IMAGES: Changes = {"epochs": 200, "batch_size": 8, "learning_rate": 0.1}


class Drawing(Struct, frozen=True, forbid_unknown_fields=True):
    """One that the class has labelled, as the network gets it: a byte for each pixel, row by row."""

    label: Name
    pixels: Annotated[bytes, Meta(max_length=SIDES[-1] ** 2)]


def class_names(text: str) -> tuple[str, ...]:
    """Names may be set apart by commas or semicolons or, if there are none, by spaces."""
    parts = re.split("[,;]", text) if re.search("[,;]", text) else text.split()
    return tuple(filter(None, (" ".join(part.split()) for part in parts)))


class DigitsSettings(Settings, frozen=True):
    view: Annotated[
        Literal["network", "learning", "evidence", "mistakes", "map"], Control(N_("Show"), READING, VIEWS)
    ] = "network"
    centre: Annotated[bool, Control(N_("Crop, scale and centre"), READING)] = True
    shift: Annotated[
        int, Meta(ge=-14, le=14), Control(N_("Shift right, in pixels"), READING, slider=(-8, 8))
    ] = 0
    push: Annotated[
        float,
        Meta(ge=0, le=1),
        Control(
            N_("Step ε along the gradient"),
            READING,
            slider=(0, 1),
            when=lambda s: s.view == "evidence" or s.push > 0,
        ),
    ] = 0.0
    perplexity: Annotated[
        Perplexity, Control(PERPLEXITY, READING, slider=(2, 100), when=lambda s: s.view == "map")
    ] = 30

    dataset: Annotated[Literal["mnist", "blank", "table"], Control(N_("Data set"), DATA, DATASETS)] = "mnist"
    classes: Annotated[Name, Control(N_("Classes"), DATA, when=lambda s: s.dataset == "blank")] = OWN_CLASSES
    examples: Annotated[
        int,
        Meta(ge=0, le=1_000_000),
        Control(N_("Training images"), DATA, empty=N_("all"), when=lambda s: s.dataset != "blank"),
    ] = 0
    augment: Annotated[bool, Control(N_("Data augmentation"), DATA)] = True
    drawings: Annotated[tuple[Drawing, ...], Meta(max_length=MOST_DRAWINGS)] = ()

    hidden: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=MOST_NEURONS)], ...],
        Meta(max_length=MOST_LAYERS),
        Control(N_("Hidden layers"), NETWORK),
    ] = (64, 32)
    activation: learning.Activation = "relu"
    optimizer: learning.Optimizer = "sgd"
    learning_rate: LearningRate = 0.2
    batch_size: learning.BatchSize = 32
    epochs: Epochs = 30
    l2: learning.L2 = 0.0
    l1: learning.L1 = 0.0
    keep: learning.Keep = 1.0
    dropout: learning.Dropout = "inverted"
    clip: learning.Clip = 0.0
    init: Annotated[learning.Init, Control(N_("Initialisation"), MORE, names.INITS)] = "he"
    deviation: Annotated[
        float, Meta(ge=0, le=100), Control(N_("Standard deviation"), MORE, when=lambda s: s.init == "normal")
    ] = 1.0
    seed: Annotated[learning.Seed, Control(N_("Seed"), MORE)] = 6
    schedule: Annotated[learning.Schedule, Control(N_("Learning rate schedule"), MORE, names.SCHEDULES)] = (
        "linear"
    )
    loss: Annotated[LossName, Control(N_("Loss"), MORE, names.LOSSES)] = "cross-entropy"

    # The pad shows the test image `sample`, or else the opened picture, or else the strokes.
    strokes: Annotated[tuple[Stroke, ...], Meta(max_length=MOST_POINTS), COSMETIC] = EXAMPLE
    picture: Annotated[bool, COSMETIC] = False
    sample: Annotated[Annotated[int, Meta(ge=0, le=1_000_000)] | None, COSMETIC] = None
    silenced: Annotated[tuple[_Neuron, ...], Meta(max_length=MOST_LAYERS * MOST_NEURONS), COSMETIC] = ()
    neuron: Annotated[_Neuron | None, COSMETIC] = None  # the one taken apart; by default the most active
    target: Annotated[_Class | None, COSMETIC] = None  # whose gradient is shown; by default the runner-up
    cell: Annotated[tuple[_Class, _Class] | None, COSMETIC] = None  # of the confusion matrix, opened
    layer: Annotated[int, Meta(ge=0, le=MOST_LAYERS + 1), COSMETIC] = 2  # on the map; 0 is the pixels

    def implied(self, changes: Changes) -> Changes:
        changed = {name for name, value in changes.items() if value != self.value_of(name)}
        following: dict[str, object] = {}
        if "strokes" in changes or changes.get("picture") or changes.get("sample") is not None:
            following |= {"picture": False, "sample": None, "push": 0.0}
        if changed & {"dataset", "classes"}:
            following |= {"sample": None, "target": None, "cell": None}
        if "dataset" in changed and "blank" in (self.dataset, changes["dataset"]):
            following |= _FOR_MANY_IMAGES if self.dataset == "blank" else {**_FOR_FEW_IMAGES, "strokes": ()}
        if "hidden" in changed:
            following |= {"silenced": (), "neuron": None}
        if "classes" in changed:
            following["drawings"] = self._relabelled(class_names(changes["classes"]))
        return following

    def _relabelled(self, new: tuple[str, ...]) -> tuple[Drawing, ...]:
        """A class whose name was typed over keeps its drawings."""
        old = class_names(self.classes)
        renamed = {was: now for was, now in zip(old, new, strict=False) if was not in new and now not in old}
        return tuple(Drawing(renamed.get(one.label, one.label), one.pixels) for one in self.drawings)

    def __post_init__(self) -> None:
        classes = class_names(self.classes)
        if not 2 <= len(set(classes)) == len(classes) <= MOST_CLASSES:
            message = _("Name 2 to {most} different classes, with commas between them.")
            raise InputError(message.format(most=MOST_CLASSES))
        if sum(map(len, self.strokes)) > MOST_POINTS:
            raise InputError(_("The pad is full. Clear it, and draw again."))
        if any(layer >= len(self.hidden) or j >= self.hidden[layer] for layer, j in self.silenced):
            raise InputError(_("Only a hidden neuron of this network can be silenced."))
