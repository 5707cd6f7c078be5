"""From `SupervisedSettings` to what the model needs: the rows, their scaling, the network and the recipe."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

import numpy as np

from nnviz import RESOURCES
from nnviz.formats.errors import InputError
from nnviz.formats.table import Samples, Table, Task, choose, read_table
from nnviz.i18n import N_, _
from nnviz.model import datasets
from nnviz.model.arrays import Array
from nnviz.model.features import Scaler, expand
from nnviz.model.initializers import initialize
from nnviz.model.metrics import class_targets
from nnviz.model.network import Architecture, Network
from nnviz.model.training import Examples, Recipe
from nnviz.scenes.field import Range, grid_points
from nnviz.scenes.supervised import FEATURE_NAMES, PLAIN_FEATURES, TABLES, SupervisedSettings

IRIS_CREDIT = N_("Iris: Anderson (1935), Fisher (1936)")
_IRIS_COLUMNS = (
    N_("sepal length (cm)"),
    N_("sepal width (cm)"),
    N_("petal length (cm)"),
    N_("petal width (cm)"),
)
_SAMPLE = 1000  # rows
_REACH = 3.2  # of the generated points' plane


@cache
def iris() -> Table:
    return read_table(RESOURCES / "data" / "iris.csv")


def samples_of(settings: SupervisedSettings, table: Table | None) -> Samples:
    """The same object for as long as the data's settings stay the same."""
    if settings.dataset == "table" and table is None:
        raise InputError(_("Open a table first."))
    if settings.dataset in TABLES:
        return _chosen(
            iris() if settings.dataset == "iris" else table, settings.columns, settings.target, settings.task
        )
    return _generated(settings.dataset, settings.size, settings.noise, settings.classes, settings.data_seed)


@lru_cache(maxsize=2)
def _chosen(table: Table, columns: tuple[str, ...], target: str, task: Task) -> Samples:
    return choose(table, columns, target, task)


@lru_cache(maxsize=4)
def _generated(name: datasets.DatasetName, size: int, noise: float, classes: int, seed: int) -> Samples:
    blank = str(name) == "blank"
    x, y = (
        (np.empty((0, 2)), np.empty(0, int)) if blank else datasets.generate(name, size, noise, classes, seed)
    )
    count = 0 if name in datasets.REGRESSION else classes if blank or name in datasets.MULTICLASS else 2
    return Samples(x, y, tuple(map(str, range(count))), ("x₁", "x₂"), "y", 0)


def held_out(settings: SupervisedSettings, samples: Samples) -> Array:
    """A mask. The four points of XOR are all needed for training."""
    share = 0 if settings.dataset == "xor-points" else settings.test_share
    return _split(samples, share, settings.data_seed)


@lru_cache(maxsize=2)
def _split(samples: Samples, share: float, seed: int) -> Array:
    return datasets.split(len(samples.y), share, seed, samples.y if samples.classes else None)


class Problem:
    """Rows divided into training and `test` (a mask), and scaled by the training rows alone."""

    def __init__(self, settings: SupervisedSettings, samples: Samples, test: Array) -> None:
        self.samples, self.test, self.dataset = samples, test, settings.dataset
        self.from_table = settings.dataset in TABLES
        self.scaled = self.from_table and settings.scaled
        self.features = settings.features if len(samples.inputs) == 2 else None
        if self.features is None and settings.features != PLAIN_FEATURES:
            raise InputError(_("Input features need exactly two input columns."))
        self.outputs = len(samples.classes) if len(samples.classes) > 2 else 1
        self.scaler, self.target_scaler = Scaler.identity(len(samples.inputs)), Scaler.identity(1)
        if self.scaled:
            self.scaler = Scaler.fit(samples.x[~test])
            if not samples.classes:
                self.target_scaler = Scaler.fit(samples.y[~test, None])
        self._grid: tuple[object, Array] | None = None

    def inputs(self, x: Array) -> Array:
        """What the network is given for rows in the user's units."""
        scaled = self.scaler.apply(x) if self.scaled else x
        return (
            expand(scaled, self.features)
            if self.features not in (None, PLAIN_FEATURES) and self.features
            else scaled
        )

    def examples(self, rows: Array) -> Examples:
        y = self.samples.y[rows]
        targets = (
            class_targets(y, self.outputs) if self.samples.classes else self.target_scaler.apply(y[:, None])
        )
        return Examples(self.inputs(self.samples.x[rows]), targets)

    @cached_property
    def parts(self) -> tuple[Examples, Examples]:
        return self.examples(~self.test), self.examples(self.test)

    def network(self, settings: SupervisedSettings) -> Network:
        """At its start weights."""
        sizes = (len(self.features or self.samples.inputs), *settings.hidden, self.outputs)
        hidden = (settings.activation,) * len(settings.hidden)
        if self.samples.classes:
            architecture = Architecture(
                sizes, (*hidden, "softmax" if self.outputs > 1 else "sigmoid"), settings.loss
            )
        else:
            architecture = Architecture(sizes, (*hidden, "linear"), "squared")
        return initialize(architecture, settings.init, settings.seed, deviation=settings.deviation)

    def recipe(self, settings: SupervisedSettings) -> Recipe:
        names = (
            "optimizer",
            "learning_rate",
            "batch_size",
            "schedule",
            "epochs",
            "l1",
            "l2",
            "keep",
            "dropout",
            "clip",
            "seed",
        )
        return Recipe(*self.parts, **{name: getattr(settings, name) for name in names})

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

    def plane(self, axes: Sequence[int]) -> Array:
        """(rows, 2): where each row is plotted. With a single input, the target goes up."""
        x = self.samples.x
        return np.column_stack((x[:, 0], self.samples.y)) if x.shape[1] == 1 else x[:, list(axes)]

    def ranges(self, axes: Sequence[int]) -> tuple[Range, Range]:
        if not self.from_table:
            edge = (-0.5, 1.5) if self.dataset == "xor-points" else (-_REACH, _REACH)
            return edge, edge
        across, up = (_around(column) for column in self.plane(axes).T)
        return across, up

    @cached_property
    def telling_columns(self) -> list[int]:
        """The two inputs that, each alone, go most closely with the target: a slice begins over these."""
        rows = np.linspace(0, len(self.test) - 1, min(len(self.test), _SAMPLE)).astype(int)
        y = self.samples.y[rows]
        targets = class_targets(y, len(self.samples.classes)) if self.samples.classes else y[:, None]
        x, targets = (Scaler.fit(values).apply(values) for values in (self.samples.x[rows], targets))
        return sorted(np.argsort(-np.square(x.T @ targets).sum(axis=1), kind="stable")[:2].tolist())

    @cached_property
    def medians(self) -> Array:
        return np.asarray(np.median(self.samples.x, axis=0))

    def grid(self, axes: Sequence[int], side: int) -> Array:
        """The network's inputs over `grid_points`, with the columns that are not plotted at their medians."""
        if self._grid is None or self._grid[0] != (axes, side):
            points, columns = grid_points(*self.ranges(axes), side), len(self.samples.inputs)
            rows = np.tile(self.medians if columns > 2 else np.zeros(columns), (len(points), 1))
            rows[:, list(axes[:columns])] = points[:, :columns]
            with np.errstate(over="ignore"):
                self._grid = (axes, side), self.inputs(rows).astype(np.float32, order="F")
        return self._grid[1]


def _around(values: Array) -> Range:
    low, high = float(values.min()), float(values.max())
    room = 0.07 * (high - low) or 0.1 * abs(high) or 1
    return low - room, high + room
