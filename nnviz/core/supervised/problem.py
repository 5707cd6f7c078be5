"""From `SupervisedSettings` to what the model needs: the rows, their scaling, the network and the recipe."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import cast

import numpy as np

from nnviz import RESOURCES
from nnviz.core.runs.slices import CALL, ELEMENT, Job
from nnviz.core.supervised.field import Range, grid_points
from nnviz.core.supervised.settings import (
    CHOICE,
    FEATURE_NAMES,
    PLAIN_FEATURES,
    TABLES,
    SupervisedSettings,
    chosen,
)
from nnviz.core.supervised.suiting import HANDFUL
from nnviz.formats.errors import InputError
from nnviz.formats.table import Samples, Table, brief, parse_table
from nnviz.formats.table.kinds import FEW_VALUES
from nnviz.formats.table.table import fold
from nnviz.i18n import N_, _, integer, ngettext, number, parse_number
from nnviz.model.arrays import Array
from nnviz.model.data import datasets
from nnviz.model.data.encoding import MISSING, Encoding, median
from nnviz.model.data.features import Scaler, expand, moments
from nnviz.model.initializers import initialize
from nnviz.model.metrics import class_targets
from nnviz.model.network import Architecture, Network
from nnviz.model.training import Examples, LazyRows, Recipe

IRIS_CREDIT = N_("Iris: Anderson (1935), Fisher (1936)")
_IRIS_COLUMNS = (  # only for the catalogue
    N_("sepal length (cm)"),
    N_("sepal width (cm)"),
    N_("petal length (cm)"),
    N_("petal width (cm)"),
    N_("species"),
)
_LARGE = 400_000  # cells: more than this are scaled as their rows are needed
_SAMPLE = 250_000  # cells: a larger one is summed up from rows spread over it
_JITTER = 0.6  # of a level's band, over which its points are spread
_RECIPE_SETTINGS = Recipe.__dataclass_fields__.keys() & SupervisedSettings.__struct_fields__


@cache
def iris() -> Table:
    return parse_table((RESOURCES / "data" / "iris.csv").read_text("utf-8"), "iris.csv")


def samples_of(settings: SupervisedSettings, table: Table | None) -> Samples:
    """The same object for as long as the data's settings stay the same."""
    if settings.dataset == "table" and table is None:
        raise InputError(_("Open a table first."))
    if settings.dataset in TABLES:
        return chosen(iris() if settings.dataset == "iris" else table, *map(settings.value_of, CHOICE))
    return _generated(settings.dataset, settings.size, settings.noise, settings.classes, settings.data_seed)


@lru_cache(maxsize=4)
def _generated(name: datasets.DatasetName, size: int, noise: float, classes: int, seed: int) -> Samples:
    blank = str(name) == "blank"
    x, y = (
        (np.empty((0, 2)), np.empty(0, int)) if blank else datasets.generate(name, size, noise, classes, seed)
    )
    count = 0 if name in datasets.REGRESSION else classes if blank or name in datasets.MULTICLASS else 2
    return Samples(list(x.T), y, tuple(map(str, range(count))), ("x₁", "x₂"), "y")


def spaced(rows: Array, most: int) -> Array:
    """At most `most` of them, evenly spread."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


def row_facts(rows: int, skipped: int, gaps: int = 0) -> list[str]:
    facts = [ngettext("{rows} row", "{rows} rows", rows).format(rows=integer(rows))]
    if skipped:
        facts.append(_("{rows} left out for missing values").format(rows=integer(skipped)))
    if gaps:
        text = ngettext("{count} missing value filled in", "{count} missing values filled in", gaps)
        facts.append(text.format(count=integer(gaps)))
    return facts


def value_range(samples: Samples) -> Range:
    """Of a regression's target."""
    return float(samples.y.min()), float(samples.y.max())


def as_shade(values: Array, samples: Samples) -> Array:
    """Values in the target's units, with the targets' range scaled to ±1."""
    low, high = value_range(samples)
    return (values - (low + high) / 2) / ((high - low) / 2 or 1)


def held_out(settings: SupervisedSettings, samples: Samples) -> Array:
    """A mask. The four points of XOR are all needed for training."""
    share = 0 if settings.dataset == "xor-points" else settings.test_share
    return _split(samples, share, settings.data_seed)


@lru_cache(maxsize=2)
def _split(samples: Samples, share: float, seed: int) -> Array:
    return datasets.split(len(samples.y), share, seed, samples.y if samples.classes else None)


class Problem:
    """Rows divided into `test` and `train` (masks; by default all the others).

    `inputs` takes rows in the user's units to the network: it puts `fills` in place of missing numbers, makes
    categories one-hot by the `encoding`, and applies the `scaler`. Only the training rows fit these.
    """

    def __init__(
        self,
        settings: SupervisedSettings,
        samples: Samples,
        test: Array,
        train: Array | None = None,
    ) -> None:
        self.samples, self.test, self.dataset = samples, test, settings.dataset
        self.encoding = samples.encoding
        self._fills: dict[int, float] = {}
        self._trained = np.flatnonzero(~test if train is None else train)
        self.from_table = settings.dataset in TABLES
        self.scaled = self.from_table and settings.scaled
        self.features = settings.features if samples.planar else None
        if self.features is None and settings.features != PLAIN_FEATURES:
            raise InputError(_("Input features need exactly two input columns, both of numbers."))
        self.width = len(self.features) if self.features else self.encoding.width
        self.outputs = len(samples.classes) if len(samples.classes) > 2 else 1
        self.target_scaler = Scaler.identity(1)
        if self.scaled and not samples.classes:
            self.target_scaler = Scaler.fit([samples.y[self._trained]])
        self._moments: dict[int, list[tuple[float, float]]] = {}
        self._grid: tuple[object, Array] | None = None

    def fitting(self) -> Job[None]:
        """Fits the `scaler` a column at a time. Without this, its first use does it all at once."""
        for k in range(len(self.samples.inputs) if self.scaled else 0):
            if k not in self._moments:
                self._moments[k] = self._column_moments(k)
                yield 10 * CALL + 8 * ELEMENT * len(self._trained)

    def _column_moments(self, column: int) -> list[tuple[float, float]]:
        """The mean and the deviation of each of a column's inputs. Those of a category stay 0 and 1."""
        if self.encoding.levels[column]:
            return [(0.0, 1.0)] * len(self.encoding.groups[column])
        values = self.samples.column(column, self._trained)
        if self.samples.gaps and (gaps := np.isnan(values)).any():
            values[gaps] = self.fill(column)
        return [moments(values)]

    @cached_property
    def scaler(self) -> Scaler:
        if not self.scaled:
            return Scaler.identity(self.encoding.width)
        deque(self.fitting(), 0)
        return Scaler(*np.concatenate(list(self._moments.values())).T)

    def fill(self, column: int) -> float:
        """What stands for a missing value: the training rows' median, or a category's own level, if any."""
        if levels := self.encoding.levels[column]:
            return levels.index(MISSING) if MISSING in levels else np.nan
        if column not in self._fills:
            self._fills[column] = median(self.samples.column(column, self._trained))
        return self._fills[column]

    @property
    def fills(self) -> Array:
        return np.array([self.fill(k) for k in range(len(self.samples.inputs))], float)

    def complete(self, x: Array) -> Array:
        """The rows with their missing values filled in."""
        gaps = np.isnan(x)
        if gaps.any():
            x = x.copy()
            for k in np.flatnonzero(gaps.any(axis=0)).tolist():
                x[gaps[:, k], k] = self.fill(k)
        return x

    def row(self, values: Mapping[str, str | float]) -> Array:
        """(columns,) from numbers and labels by their columns' names. One left out, or empty, is missing."""
        row = np.full(len(self.samples.inputs), np.nan)
        places = {fold(name): k for k, name in enumerate(self.samples.inputs)}
        for name, value in values.items():
            if (k := places.get(fold(name))) is None:
                raise InputError(_("“{column}” is not one of the inputs.").format(column=brief(name)))
            if value != MISSING:
                row[k] = self._entry(k, value)
        return row

    def _entry(self, column: int, value: str | float) -> float:
        levels = self.encoding.levels[column]
        text = value if isinstance(value, str) else f"{value:z.15g}"
        for same in str, fold:
            if same(text) in (known := list(map(same, levels))):
                return known.index(same(text))
        if not levels and (found := parse_number(value) if isinstance(value, str) else value) is not None:
            return found
        message = _("“{value}” is not a value that column “{column}” can have.")
        raise InputError(message.format(value=brief(text), column=brief(self.samples.inputs[column])))

    def cell(self, column: int, value: float) -> str:
        """A row's entry in words: the number, or the label."""
        if np.isnan(value):
            return _("missing")
        levels = self.encoding.levels[column]
        return (levels[round(value)] or _("missing")) if levels else number(value)

    def inputs(self, x: Array) -> Array:
        """(rows, width): what the network is given for (rows, columns) in the user's units."""
        x = self.encoding.apply(self.complete(x))
        return self.with_features(self.scaler.apply(x) if self.scaled else x)

    def with_features(self, scaled: Array) -> Array:
        return expand(scaled, self.features) if self.features and self.features != PLAIN_FEATURES else scaled

    def inputs_of(self, rows: Array) -> Array:
        return self.inputs(self.samples.take(rows))

    def examples(self, rows: Array) -> Examples:
        y = self.samples.y[rows]
        targets = (
            class_targets(y, self.outputs) if self.samples.classes else self.target_scaler.apply(y[:, None])
        )
        if len(rows) * self.encoding.width > _LARGE:
            return Examples(cast(Array, LazyRows(self.inputs_of, rows, self.width)), targets)
        return Examples(np.ascontiguousarray(self.inputs_of(rows)), targets)

    @cached_property
    def parts(self) -> tuple[Examples, Examples]:
        return self.examples(self._trained), self.examples(np.flatnonzero(self.test))

    def network(self, settings: SupervisedSettings) -> Network:
        """At its start weights."""
        sizes = (self.width, *settings.hidden, self.outputs)
        hidden = (settings.activation,) * len(settings.hidden)
        if self.samples.classes:
            architecture = Architecture(
                sizes, (*hidden, "softmax" if self.outputs > 1 else "sigmoid"), settings.loss
            )
        else:
            architecture = Architecture(sizes, (*hidden, "linear"), "squared")
        network = initialize(architecture, settings.init, settings.seed, deviation=settings.deviation)
        for k, group in enumerate(self.encoding.groups):
            if self.encoding.is_one_hot(k):  # a level that no training row has must have no say
                seen = np.bincount(self.samples.column(k, self._trained).astype(int), minlength=len(group))
                network.weights[0][:, group.start + np.flatnonzero(seen == 0)] = 0
        return network

    def recipe(self, settings: SupervisedSettings) -> Recipe:
        return Recipe(*self.parts, **{name: settings.value_of(name) for name in _RECIPE_SETTINGS})

    def column_names(self) -> list[str]:
        return [_(name) if self.dataset == "iris" else name for name in self.samples.inputs]

    def target_name(self) -> str:
        return _(self.samples.target) if self.dataset == "iris" else self.samples.target

    def input_names(self) -> list[str]:
        if self.features and (self.features != PLAIN_FEATURES or not self.from_table):
            return [_(FEATURE_NAMES[name]) for name in self.features]
        return Encoding(tuple(self.column_names()), self.encoding.levels).input_names(_("missing"))

    def group_facts(self) -> str:
        """The categories, each with the number of its inputs; or "" if there are none."""
        named = zip(self.column_names(), map(len, self.encoding.groups), strict=True)
        groups = [f"{brief(name)} ×{size}" for name, size in named if size > 1]
        listed = ", ".join(groups[:3]) + ", …" * (len(groups) > 3)
        return _("one-hot: {groups}").format(groups=listed) if groups else ""

    def why_no_test(self) -> list[str]:
        """A fact, if a table has too few rows to test on."""
        few = self.from_table and len(self.test) <= HANDFUL and not self.test.any()
        return [_("too few to set any aside, so all of them train and there is no test")] if few else []

    def class_names(self) -> list[str]:
        return [
            name if self.from_table else _("class {name}").format(name=name) for name in self.samples.classes
        ]

    def caption(self, facts: Sequence[str]) -> str:
        """The facts on one line, and then the data's source if it has one."""
        return "  ·  ".join([*facts, _(IRIS_CREDIT)] if self.dataset == "iris" else facts)

    def plane(self, axes: Sequence[int], rows: Array | slice = slice(None)) -> Array:
        """(rows, 2): where the rows are plotted. A category's points are spread over their level's band."""
        points = np.column_stack(plotted(self.samples, axes, rows))
        for side, k in enumerate(axes[: len(self.samples.inputs)]):
            if self.encoding.levels[k]:
                turns = np.arange(len(self.test))[rows] * (0.7548776662466927, 0.5698402909980532)[side]
                points[:, side] += _JITTER * (turns % 1 - 0.5)
            elif (gaps := np.isnan(points[:, side])).any():
                points[gaps, side] = self.fill(k)
        return points

    def ranges(self, axes: Sequence[int]) -> tuple[Range, Range]:
        return ranges_around(self.samples, axes)

    @cached_property
    def _sample(self) -> tuple[Array, Array]:
        rows = spaced(np.arange(len(self.test)), _SAMPLE // self.encoding.width)
        return self.samples.take(rows), self.samples.y[rows]

    @cached_property
    def telling_columns(self) -> list[int]:
        """The two columns that, each alone, go most closely with the target: a slice begins over these."""
        x, y = self._sample
        x = self.encoding.apply(np.where(np.isnan(x), self.medians, x))
        targets = class_targets(y, len(self.samples.classes)) if self.samples.classes else y[:, None]
        x, targets = (Scaler.fit(values.T).apply(values) for values in (x, targets))
        starts = [group.start for group in self.encoding.groups]
        closeness = np.maximum.reduceat(np.square(x.T @ targets).sum(axis=1), starts)
        best, *others = np.argsort(-closeness, kind="stable").tolist()
        if not self.encoding.plain:  # over two columns of few values, the points would only pile up
            spread = [k for k in (best, *others) if self._spreads(k)]
            others = others if best in spread else spread + others
        return sorted([best, *others[:1]])

    def _spreads(self, column: int) -> bool:
        return not self.encoding.levels[column] and len(np.unique(self._sample[0][:, column])) > FEW_VALUES

    @cached_property
    def medians(self) -> Array:
        """A usual row: each number's median, and each category's commonest level."""
        columns = zip(self._sample[0].T, self.encoding.levels, strict=True)
        return np.array(
            [np.bincount(x.astype(int)).argmax() if levels else median(x) for x, levels in columns], float
        )

    def slice_rows(self, axes: Sequence[int], side: int) -> Array:
        """A row for each of `grid_points`, with the columns that are not plotted at their medians."""
        points, columns = grid_points(*self.ranges(axes), side), len(self.samples.inputs)
        rows = np.empty((len(points), columns), order="F")  # as the network takes them
        rows[:] = self.medians if columns > 2 else 0
        rows[:, list(axes[:columns])] = points[:, :columns]
        return rows

    def grid(self, axes: Sequence[int], side: int) -> Array:
        """The network's inputs for `slice_rows`."""
        if self._grid is None or self._grid[0] != (axes, side):
            with np.errstate(over="ignore"):
                self._grid = (axes, side), self.inputs(self.slice_rows(axes, side)).astype(np.float32, "F")
        return self._grid[1]


def plotted(samples: Samples, axes: Sequence[int], rows: Array | slice = slice(None)) -> tuple[Array, Array]:
    """The columns that go across and up. With a single input, the target goes up."""
    up = samples.y[rows] if len(samples.inputs) == 1 else samples.column(axes[1], rows)
    return samples.column(axes[0], rows), up


def ranges_around(samples: Samples, axes: Sequence[int]) -> tuple[Range, Range]:
    ranges = list(map(_around, plotted(samples, axes)))
    for side, k in enumerate(axes[: len(samples.inputs)]):
        if levels := samples.encoding.levels[k]:
            ranges[side] = -0.499, len(levels) - 0.501  # every point of it rounds to a level
    return ranges[0], ranges[1]


def _around(values: Array) -> Range:
    low, high = np.nan_to_num([np.fmin.reduce(values), np.fmax.reduce(values)]).tolist()
    room = 0.07 * (high - low) or 0.1 * abs(high) or 1
    return low - room, high + room
