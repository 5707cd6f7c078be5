"""What `boundary` adds to the supervised settings: painting, hand-set weights and pinned runs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from nnviz.core.frame import MOST_STEPS
from nnviz.core.settings import COSMETIC, Changes, Control, Group, Name, Number
from nnviz.core.supervised.settings import MOST_LAYERS, MOST_NEURONS, TABLES, SupervisedSettings
from nnviz.formats.errors import InputError
from nnviz.formats.table import MAX_CLASSES
from nnviz.i18n import N_, _

MOST_PINNED, CURVE_POINTS, MOST_STROKES = 4, 200, 10_000
ERASER, NO_BRUSH = -1, -2
SHOWING = Group(N_("View"), folded=True, cosmetic=True)
_Layer = Annotated[int, Meta(ge=0, le=MOST_LAYERS)]
_Neuron = Annotated[int, Meta(ge=0, le=MOST_NEURONS - 1)]
_Coordinate = Annotated[float, Meta(ge=-1e100, le=1e100)]
_Curve = Annotated[tuple[_Coordinate, ...], Meta(max_length=CURVE_POINTS)]
# The whole number is the class of a point to add, or the row to move or erase. Added points take new rows.
Stroke = tuple[
    Literal["add", "move", "erase"], Annotated[int, Meta(ge=0, le=1_000_000)], _Coordinate, _Coordinate
]
Nudge = tuple[_Layer, _Neuron, Annotated[int, Meta(ge=-1, le=999)], Number]  # input −1 is the bias
_ROW_SETTINGS = ("dataset", "columns", "target", "task", "classes", "size", "data_seed")


class PinnedRun(Struct, frozen=True, forbid_unknown_fields=True):
    """A run's loss curves, evenly spaced up to `epochs`, with the settings that tell it from others."""

    label: Name
    epochs: Annotated[int, Meta(ge=0, le=MOST_STEPS)]
    train: Annotated[tuple[_Coordinate, ...], Meta(min_length=1, max_length=CURVE_POINTS)]
    test: _Curve


class BoundarySettings(SupervisedSettings, frozen=True):
    strokes: Annotated[tuple[Stroke, ...], Meta(max_length=MOST_STROKES)] = ()
    nudges: Annotated[tuple[Nudge, ...], Meta(max_length=1000)] = ()  # weights set by hand, oldest first
    silenced: Annotated[tuple[tuple[_Layer, _Neuron], ...], Meta(max_length=MOST_LAYERS * MOST_NEURONS)] = ()
    axes: Annotated[tuple[Name, ...], Meta(max_length=2), COSMETIC] = ()  # the columns that a slice is over
    brush: Annotated[int, Meta(ge=NO_BRUSH, le=MAX_CLASSES - 1), COSMETIC] = 1
    thresholded: Annotated[bool, Control(N_("Only the winning class"), SHOWING)] = False
    show_test: Annotated[bool, Control(N_("Show the test points"), SHOWING)] = True
    log_loss: Annotated[bool, Control(N_("Loss on a log scale"), SHOWING)] = False
    pinned: Annotated[tuple[PinnedRun, ...], Meta(max_length=MOST_PINNED), COSMETIC] = ()

    def implied(self, changes: Changes) -> Changes:
        following = dict(SupervisedSettings.implied(self, changes))
        changed = {name for name, value in changes.items() if value != self.value_of(name)}
        if self.dataset == "blank" and self._paints_within(changes.get("classes")):
            changed.discard("classes")  # it has no rows but the painted ones, and they keep their classes
        if changed.intersection(_ROW_SETTINGS) or "columns" in changes:
            following["strokes"] = ()
        if "dataset" in changed:  # a stray click must not add a row to real data
            following["brush"] = NO_BRUSH if changes["dataset"] in TABLES else 1
        if "hidden" in changed:
            following["silenced"] = ()
        return following

    def _paints_within(self, classes: object) -> bool:
        painted = (number for kind, number, _x, _y in self.strokes if kind == "add")
        return isinstance(classes, int) and max(painted, default=0) < classes

    def __post_init__(self) -> None:
        SupervisedSettings.__post_init__(self)
        if any(layer >= len(self.hidden) or j >= self.hidden[layer] for layer, j in self.silenced):
            raise InputError(_("Only a hidden neuron of this network can be silenced."))
