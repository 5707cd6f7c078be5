"""The settings of a network that learns from points or a table, shared by the panels that train one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from nnviz.core import names
from nnviz.core.frame import F_co
from nnviz.core.runs.divergence import Suspect, strong_penalty
from nnviz.core.runs.scene import Epochs
from nnviz.core.scene import Scene, State
from nnviz.core.settings import DATA, NETWORK, Changes, Control, Group, LearningRate, Name, S, Settings
from nnviz.core.supervised import learning
from nnviz.core.supervised.learning import LAST_SEED
from nnviz.core.supervised.suiting import HANDFUL, noise_of, suited
from nnviz.formats.errors import InputError
from nnviz.formats.table import (
    TABLE_SUFFIXES,
    Missing,
    Samples,
    Table,
    Task,
    choose,
    default_choice,
    parse_table,
    read_table,
    with_missing,
)
from nnviz.i18n import N_, _
from nnviz.model.data import datasets
from nnviz.model.data.features import FeatureName
from nnviz.model.losses import LossName

MOST_LAYERS, MOST_NEURONS = 8, 64
MORE = Group(N_("More options"), folded=True)
FEATURES = Group(N_("Input features"), folded=True)
DATASETS = {
    "xor-points": N_("XOR, 4 points"),
    "xor": N_("XOR"),
    "circle": N_("circle"),
    "blobs": N_("blobs"),
    "moons": N_("moons"),
    "spirals": N_("spirals"),
    "plane": N_("plane"),
    "bumps": N_("bumps"),
    "iris": N_("Iris"),
    "blank": N_("blank"),
    "table": N_("your table"),
}
FEATURE_NAMES = {
    "x1": "x₁",
    "x2": "x₂",
    "x1^2": "x₁²",
    "x2^2": "x₂²",
    "x1*x2": "x₁x₂",
    "sin(x1)": N_("sin x₁"),
    "sin(x2)": N_("sin x₂"),
}
Dataset = Literal[datasets.DatasetName, "iris", "blank", "table"]
TABLES = ("iris", "table")  # the data sets that have columns to choose
PLAIN_FEATURES: tuple[FeatureName, ...] = ("x1", "x2")
CHOICE: Changes = {  # how a table's rows and columns are used, and the defaults
    "columns": (),
    "target": "",
    "task": "auto",
    "missing": "fill",
    "categories": (),
    "missing_values": (),
    "not_missing": (),
}
_DEFAULT_CHOICE: Changes = {**CHOICE, "features": PLAIN_FEATURES}
MISSING_RULES = {"fill": N_("fill them in"), "skip": N_("skip their rows")}
_Names = Annotated[tuple[Name, ...], Meta(max_length=1000)]


def _from_table(settings: "SupervisedSettings") -> bool:
    return settings.dataset in TABLES


def _drawn(settings: "SupervisedSettings") -> bool:
    return settings.dataset not in ("xor-points", "iris", "blank", "table")


def _rare(field: Any) -> Control:
    """The field's usual control, folded away."""
    control: Control = field.__metadata__[-1]
    return replace(control, group=MORE)


class SupervisedSettings(Settings, frozen=True):
    dataset: Annotated[Dataset, Control(N_("Data set"), DATA, DATASETS)] = "xor"
    # No columns means the numbers and the categories.
    columns: Annotated[_Names, Control(N_("Input columns"), DATA, when=_from_table)] = ()
    target: Name = ""  # none means one that is named like a target, or else the last
    task: Task = "auto"
    categories: _Names = ()  # columns of numbers that are labels
    missing_values: _Names = ()  # such as "-9999", or "glucose=0" for one column
    not_missing: _Names = ()  # such as "NA"
    missing: Annotated[
        Missing, Control(N_("Missing values"), DATA, MISSING_RULES, when=lambda s: s.dataset == "table")
    ] = "fill"
    scaled: Annotated[bool, Control(N_("Standardise the columns"), DATA, when=_from_table)] = True
    classes: Annotated[
        int,
        Meta(ge=2, le=8),
        Control(N_("Classes"), DATA, when=lambda s: s.dataset in (*datasets.MULTICLASS, "blank")),
    ] = 2
    noise: Annotated[float, Meta(ge=0, le=1), Control(N_("Noise"), DATA, slider=(0, 1), when=_drawn)] = 0.1
    size: Annotated[int, Meta(ge=8, le=50_000), Control(N_("Points"), MORE, when=_drawn)] = 300
    test_share: Annotated[
        float,
        Meta(ge=0, le=0.95),
        Control(
            N_("Test fraction"),
            DATA,
            slider=(0, 0.9),
            percent=True,
            when=lambda s: _drawn(s) or _from_table(s),
        ),
    ] = 0.3
    data_seed: Annotated[int, Meta(ge=0, le=LAST_SEED)] = 1  # of the points, and of which are for testing
    hidden: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=MOST_NEURONS)], ...],
        Meta(max_length=MOST_LAYERS),
        Control(N_("Hidden layers"), NETWORK),
    ] = (4, 3)
    activation: learning.Activation = "tanh"
    init: Annotated[learning.Init, _rare(learning.Init)] = "xavier-normal"
    deviation: Annotated[
        float, Meta(ge=0, le=100), Control(N_("Standard deviation"), MORE, when=lambda s: s.init == "normal")
    ] = 1.0
    seed: Annotated[learning.Seed, _rare(learning.Seed)] = 1
    optimizer: learning.Optimizer = "sgd"
    learning_rate: LearningRate = 0.03
    batch_size: learning.BatchSize = 10
    epochs: Epochs = 300
    schedule: Annotated[learning.Schedule, _rare(learning.Schedule)] = "constant"
    loss: Annotated[
        LossName,
        Control(N_("Loss"), MORE, names.LOSSES, when=lambda s: s.dataset not in datasets.REGRESSION),
    ] = "cross-entropy"  # for classes; regression always takes the squared error
    l2: learning.L2 = 0.0
    l1: learning.L1 = 0.0
    keep: learning.Keep = 1.0
    dropout: learning.Dropout = "inverted"
    clip: learning.Clip = 0.0
    features: Annotated[
        tuple[FeatureName, ...],
        Meta(min_length=1, max_length=7),
        Control(N_("Inputs"), FEATURES, FEATURE_NAMES),
    ] = PLAIN_FEATURES

    def implied(self, changes: Changes) -> Changes:
        if changes.get("dataset", self.dataset) == self.dataset:
            return {}
        if self.dataset == "table" and not self.test_share:  # it may have been a handful of rows
            return {**_DEFAULT_CHOICE, "test_share": SupervisedSettings().test_share}
        return _DEFAULT_CHOICE if _from_table(self) or changes["dataset"] in TABLES else {}

    def __post_init__(self) -> None:
        if (self.columns or self.target) and not _from_table(self):
            raise InputError(_("Only a table has columns to choose. Open one first."))


def suspects_among(settings: SupervisedSettings) -> list[Suspect]:
    """What may make its training diverge, besides the learning rate."""
    found = strong_penalty(settings.l2, settings.learning_rate)
    found += strong_penalty(settings.l1, settings.learning_rate, "l1")
    if _from_table(settings) and not settings.scaled:
        cause = _("The columns are not standardised, and their large values make the gradients too large.")
        found.append(Suspect(cause, _("standardised columns"), {"scaled": True}))
    found += learning.large_start(settings.init, settings.deviation)
    return found + learning.heavy_dropout(settings.keep)


@lru_cache(maxsize=2)
def chosen(
    table: Table,
    columns: tuple[str, ...],
    target: str,
    task: Task,
    missing: Missing,
    categories: tuple[str, ...],
    missing_values: tuple[str, ...],
    not_missing: tuple[str, ...],
) -> Samples:
    """By the settings of `CHOICE`. The preview and the scene share the result."""
    return choose(
        with_missing(table, missing_values, not_missing), columns, target, task, missing, categories
    )


class TableScene(Scene[S, F_co]):
    """What a scene with `SupervisedSettings` needs to take the user's table."""

    data_type = Table
    opens = TABLE_SUFFIXES
    trains_all_of_a_handful: ClassVar[bool] = False

    @staticmethod
    def read(paths: Sequence[Path]) -> Table:
        if len(paths) > 1:
            raise InputError(_("Open one table at a time."))
        return read_table(paths[0])

    @staticmethod
    def parse(text: str) -> Table:
        return parse_table(text, _("The pasted table"))

    def opened(self, data: Table) -> Changes:
        rows, inputs, classes, noise = data.rows, len(data.columns), 0, 1.0
        with suppress(InputError):  # the user may yet choose other columns
            columns, target = default_choice(data, "")
            samples = chosen(data, *{**CHOICE, "columns": columns, "target": target}.values())
            rows, inputs, classes = len(samples.y), samples.encoding.width, len(samples.classes)
            noise = noise_of(samples)
        share = self.settings.value_of("test_share") or SupervisedSettings().test_share
        return {
            "dataset": "table",
            **_DEFAULT_CHOICE,
            **suited(rows, inputs, classes, noise),
            "test_share": 0.0 if rows <= HANDFUL and self.trains_all_of_a_handful else share,
        }

    @staticmethod
    def shareable(state: State) -> Table | None:
        """Only the columns in use: the others may name students."""
        settings = state.settings
        assert isinstance(settings, SupervisedSettings)
        if settings.dataset != "table":
            return None
        read = with_missing(state.data, settings.missing_values, settings.not_missing)
        inputs, target = default_choice(read, settings.target)
        table: Table = state.data.only([*(settings.columns or inputs), target])
        return table
