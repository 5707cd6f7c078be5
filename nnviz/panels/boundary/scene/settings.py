"""What `boundary` adds to the supervised settings, and the points as the user's strokes leave them."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct, field

from nnviz.core.frame import MOST_STEPS
from nnviz.core.settings import COSMETIC, Changes, Control, Group, Name, Number
from nnviz.core.supervised.field import Range
from nnviz.core.supervised.problem import Problem, held_out, ranges_around, samples_of, value_range
from nnviz.core.supervised.settings import CHOICE, MOST_LAYERS, MOST_NEURONS, TABLES, SupervisedSettings
from nnviz.formats.errors import InputError
from nnviz.formats.table import MAX_CLASSES, Samples, Table
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array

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
_ROW_SETTINGS = ("dataset", *CHOICE, "classes", "size", "data_seed")
Page = Literal["map", "hidden", "scores", "mistakes", "importance", "predict"]
PAGES: dict[Page, str] = {
    "map": N_("Map"),
    "hidden": N_("Hidden layer"),
    "scores": N_("Metrics"),
    "mistakes": N_("Mistakes"),
    "importance": N_("Importance"),
    "predict": N_("New row"),
}
NewRow = dict[Name, Name | _Coordinate]  # by column: a number, a category's label, or "" if it is missing
_REACH = 3.2  # of the generated points' plane, unless noise throws some further
_MOST_DRAWN = 4000  # more points would only hide one another, and the map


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
    show: Annotated[Page, Control(N_("Show"), SHOWING, PAGES)] = "map"
    new_row: Annotated[NewRow, Meta(max_length=1000), COSMETIC] = field(default_factory=dict)
    form_page: Annotated[int, Meta(ge=0, le=1000), COSMETIC] = 0
    thresholded: Annotated[bool, Control(N_("Only the predicted class"), SHOWING)] = False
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
        if changed.intersection(("dataset", *CHOICE)) or "columns" in changes:
            following |= {"new_row": {}, "form_page": 0}
        if "dataset" in changed:  # a stray click must not add a row to real data
            following["show"] = "map"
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


class PaintedProblem(Problem):
    """`rows` has each point's row as strokes name it, which erasing others does not change."""

    def __init__(self, settings: BoundarySettings, base: Samples) -> None:
        samples, test = base, held_out(settings, base)
        self.base, self.rows = base, np.arange(len(base.y))
        if settings.strokes:
            x, y, kept = _applied(settings.strokes, base)
            self.rows = np.flatnonzero(kept)
            samples = base.with_rows(x[kept], y[kept])
            painted = np.zeros(len(y) - len(test), bool)  # they are all for training
            test = np.append(test, painted)[kept]
        super().__init__(settings, samples, test)

    def ranges(self, axes: Sequence[int]) -> tuple[Range, Range]:
        """Those of the rows before painting, so that the axes hold still under the pointer."""
        if self.from_table:
            return ranges_around(self.base, axes)
        reach = max(_REACH, 0.4 * math.ceil(np.abs(self.base.x).max(initial=0) / 0.4))
        edge = (-0.5, 1.5) if self.dataset == "xor-points" else (-reach, reach)
        return edge, edge

    @cached_property
    def drawn(self) -> Array:
        """The indices of the points on the map: all that were painted, and a fair share of the others."""
        painted = np.ones(self.rows.max(initial=0) + 1, bool)
        return np.flatnonzero(np.append(_fair_share(len(self.base.y)), painted)[self.rows])


@lru_cache(maxsize=1)
def _fair_share(rows: int) -> Array:
    """A mask. Steps of the golden ratio spread over any pattern in the rows' order, as a stride would not."""
    turns = np.arange(rows) * 0.6180339887498949
    turns -= np.floor(turns)  # several times as fast as % 1
    return turns < (np.partition(turns, _MOST_DRAWN)[_MOST_DRAWN] if rows > _MOST_DRAWN else 1)


@lru_cache(maxsize=2)
def _painted(base: Samples, **settings: Any) -> PaintedProblem:
    return PaintedProblem(BoundarySettings(**settings), base)


def problem_of(settings: BoundarySettings, table: object) -> PaintedProblem:
    """The same object until a setting changes that it depends on."""
    names = ("dataset", "scaled", "test_share", "data_seed", "features", "strokes")
    assert table is None or isinstance(table, Table)
    return _painted(samples_of(settings, table), **{name: settings.value_of(name) for name in names})


def _applied(strokes: tuple[Stroke, ...], base: Samples) -> tuple[Array, Array, Array]:
    if not base.planar:
        raise InputError(
            _("Points can be painted only where there are exactly two input columns, both of numbers.")
        )
    added = [stroke for stroke in strokes if stroke[0] == "add"]
    brushes = np.array([stroke[1] for stroke in added], int)
    rows = len(base.y) + len(added)
    if any(number >= (len(base.classes) or 2 if kind == "add" else rows) for kind, number, _x, _y in strokes):
        raise InputError(_("A stroke names a class or a row that this data does not have."))
    x = np.concatenate((base.x, np.reshape([stroke[2:] for stroke in added], (-1, 2))))
    # In a regression, brush 0 paints the target's low end, and brush 1 its high end.
    y = np.concatenate((base.y, brushes if base.classes else np.array(value_range(base))[brushes]))
    kept = np.ones(rows, bool)
    for kind, row, *place in strokes:
        if kind == "move":
            x[row] = place
        elif kind == "erase":
            kept[row] = False
    return x, y, kept
