"""From `SupervisedSettings` to what the model needs: the rows, their scaling, the network and the recipe."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import cast

import numpy as np

from nnviz import RESOURCES
from nnviz.core.supervised.field import Range, grid_points
from nnviz.core.supervised.settings import FEATURE_NAMES, PLAIN_FEATURES, TABLES, SupervisedSettings
from nnviz.formats.errors import InputError
from nnviz.formats.table import Samples, Table, Task, choose, parse_table
from nnviz.i18n import N_, _, integer, ngettext
from nnviz.model.arrays import Array
from nnviz.model.data import datasets
from nnviz.model.data.features import Scaler, expand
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
)
_LARGE = 400_000  # cells: more than this are scaled as their rows are needed
_SAMPLE = 250_000  # cells: a larger one is summed up from rows spread over it
_RECIPE_SETTINGS = Recipe.__dataclass_fields__.keys() & SupervisedSettings.__struct_fields__


@cache
def iris() -> Table:
    return parse_table((RESOURCES / "data" / "iris.csv").read_text("utf-8"), "iris.csv")


def samples_of(settings: SupervisedSettings, table: Table | None) -> Samples:
    """The same object for as long as the data's settings stay the same."""
    if settings.dataset == "table" and table is None:
        raise InputError(_("Open a table first."))
    if settings.dataset in TABLES:
        return chosen(
            iris() if settings.dataset == "iris" else table, settings.columns, settings.target, settings.task
        )
    return _generated(settings.dataset, settings.size, settings.noise, settings.classes, settings.data_seed)


@lru_cache(maxsize=2)
def chosen(table: Table, columns: tuple[str, ...], target: str, task: Task) -> Samples:
    return choose(table, columns, target, task)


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


def row_facts(rows: int, skipped: int) -> list[str]:
    facts = [ngettext("{rows} row", "{rows} rows", rows).format(rows=integer(rows))]
    if skipped:
        facts.append(_("{rows} left out for missing values").format(rows=integer(skipped)))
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
    """Rows divided into `test` and `train` (masks; by default all the others), scaled by the latter alone."""

    def __init__(
        self,
        settings: SupervisedSettings,
        samples: Samples,
        test: Array,
        train: Array | None = None,
        scaler: Scaler | None = None,
    ) -> None:
        """`scaler` is that of the inputs, if it has been fitted already."""
        self.samples, self.test, self.dataset = samples, test, settings.dataset
        self._trained = np.flatnonzero(~test if train is None else train)
        self.from_table = settings.dataset in TABLES
        self.scaled = self.from_table and settings.scaled
        self.features = settings.features if len(samples.inputs) == 2 else None
        if self.features is None and settings.features != PLAIN_FEATURES:
            raise InputError(_("Input features need exactly two input columns."))
        self.width = len(self.features or samples.inputs)
        self.outputs = len(samples.classes) if len(samples.classes) > 2 else 1
        self.scaler, self.target_scaler = Scaler.identity(len(samples.inputs)), Scaler.identity(1)
        if self.scaled:
            self.scaler = scaler or Scaler.fit(
                samples.column(k, self._trained) for k in range(len(samples.inputs))
            )
            if not samples.classes:
                self.target_scaler = Scaler.fit([samples.y[self._trained]])
        self._grid: tuple[object, Array] | None = None

    def inputs(self, x: Array) -> Array:
        """What the network is given for rows in the user's units."""
        scaled = self.scaler.apply(x) if self.scaled else x
        return expand(scaled, self.features) if self.features and self.features != PLAIN_FEATURES else scaled

    def inputs_of(self, rows: Array) -> Array:
        return self.inputs(self.samples.take(rows))

    def examples(self, rows: Array) -> Examples:
        y = self.samples.y[rows]
        targets = (
            class_targets(y, self.outputs) if self.samples.classes else self.target_scaler.apply(y[:, None])
        )
        if len(rows) * len(self.samples.inputs) > _LARGE:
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
        return initialize(architecture, settings.init, settings.seed, deviation=settings.deviation)

    def recipe(self, settings: SupervisedSettings) -> Recipe:
        return Recipe(*self.parts, **{name: settings.value_of(name) for name in _RECIPE_SETTINGS})

    def column_names(self) -> list[str]:
        return [_(name) if self.dataset == "iris" else name for name in self.samples.inputs]

    def input_names(self) -> list[str]:
        if self.features and (self.features != PLAIN_FEATURES or not self.from_table):
            return [_(FEATURE_NAMES[name]) for name in self.features]
        return self.column_names()

    def class_names(self) -> list[str]:
        return [
            name if self.from_table else _("class {name}").format(name=name) for name in self.samples.classes
        ]

    def caption(self, facts: Sequence[str]) -> str:
        """The facts on one line, and then the data's source if it has one."""
        return "  ·  ".join([*facts, _(IRIS_CREDIT)] if self.dataset == "iris" else facts)

    def plane(self, axes: Sequence[int], rows: Array | slice = slice(None)) -> Array:
        """(rows, 2): where the rows are plotted."""
        return np.column_stack(plotted(self.samples, axes, rows))

    def ranges(self, axes: Sequence[int]) -> tuple[Range, Range]:
        return ranges_around(self.samples, axes)

    @cached_property
    def _sample(self) -> tuple[Array, Array]:
        rows = spaced(np.arange(len(self.test)), _SAMPLE // len(self.samples.inputs))
        return self.samples.take(rows), self.samples.y[rows]

    @cached_property
    def telling_columns(self) -> list[int]:
        """The two inputs that, each alone, go most closely with the target: a slice begins over these."""
        x, y = self._sample
        targets = class_targets(y, len(self.samples.classes)) if self.samples.classes else y[:, None]
        x, targets = (Scaler.fit(values.T).apply(values) for values in (x, targets))
        return sorted(np.argsort(-np.square(x.T @ targets).sum(axis=1), kind="stable")[:2].tolist())

    @cached_property
    def medians(self) -> Array:
        x = self._sample[0]
        middle = [(len(x) - 1) // 2, len(x) // 2]  # `np.median` would first import a large library
        return np.asarray(np.partition(x, middle, axis=0)[middle].mean(axis=0))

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
    across, up = map(_around, plotted(samples, axes))
    return across, up


def _around(values: Array) -> Range:
    low, high = float(values.min()), float(values.max())
    room = 0.07 * (high - low) or 0.1 * abs(high) or 1
    return low - room, high + room
