"""What `validation` adds to the supervised settings: the scheme, and the setting to sweep."""

from typing import Annotated, Literal

from msgspec import Meta

from nnviz import i18n
from nnviz.core.settings import COSMETIC, DATA, VIEW, Changes, Control, Group, checked
from nnviz.core.supervised.settings import MOST_LAYERS, MOST_NEURONS, SupervisedSettings
from nnviz.formats.errors import InputError
from nnviz.i18n import C_, N_, _
from nnviz.model.data import datasets

MOST_FOLDS, MOST_SPLITS, MOST_VALUES = 5000, 20, 12
VALIDATION = Group(C_("group", "Validation"))
Scheme = Literal["holdout", "kfold", "stratified", "leave-one-out"]
Sweep = Literal["none", "learning_rate", "batch_size", "epochs", "width", "depth", "l2", "keep"]
SCHEMES = {
    "holdout": N_("hold-out"),
    "kfold": N_("k-fold"),
    "stratified": N_("stratified k-fold"),
    "leave-one-out": N_("leave-one-out"),
}
SWEEPS = {
    "none": C_("sweep", "nothing"),
    "learning_rate": C_("sweep", "learning rate η"),
    "batch_size": C_("sweep", "batch size"),
    "epochs": C_("sweep", "epochs"),
    "width": C_("sweep", "neurons per layer"),
    "depth": C_("sweep", "hidden layers"),
    "l2": C_("sweep", "L2 penalty λ"),
    "keep": C_("sweep", "keep probability p"),
}
_USUAL: dict[str, tuple[float, ...]] = {
    "none": (),
    "learning_rate": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
    "batch_size": (2, 4, 8, 16, 32, 64),
    "epochs": (1, 3, 10, 30, 100, 300),
    "width": (1, 2, 4, 8, 16, 32),
    "depth": (0, 1, 2, 3, 4),
    "l2": (0, 0.0001, 0.001, 0.01, 0.1, 1),
    "keep": (0.2, 0.4, 0.6, 0.8, 1),
}
_SHAPES = {"width": (1, MOST_NEURONS), "depth": (0, MOST_LAYERS)}
GENERATED_CLASSES = ("xor", *datasets.MULTICLASS)


def _by_folds(settings: "ValidationSettings") -> bool:
    return settings.scheme in ("kfold", "stratified")


def _sets_aside(settings: "ValidationSettings") -> bool:
    return settings.scheme == "holdout" or settings.sweep != "none"


_RARE = Control(
    N_("Fraction kept of the last class"),
    DATA,
    slider=(0.05, 1),
    percent=True,
    when=lambda s: s.dataset in GENERATED_CLASSES,
)


class ValidationSettings(SupervisedSettings, frozen=True):
    scheme: Annotated[Scheme, Control(N_("Scheme"), VALIDATION, SCHEMES)] = "kfold"
    folds: Annotated[
        int, Meta(ge=2, le=MOST_FOLDS), Control(N_("Folds k"), VALIDATION, slider=(2, 20), when=_by_folds)
    ] = 5
    shuffle: Annotated[bool, Control(N_("Shuffle the rows first"), VALIDATION, when=_by_folds)] = True
    splits: Annotated[
        int,
        Meta(ge=1, le=MOST_SPLITS),
        Control(
            N_("Splits to compare"), VALIDATION, slider=(1, MOST_SPLITS), when=lambda s: s.scheme == "holdout"
        ),
    ] = 1
    sweep: Annotated[Sweep, Control(N_("Sweep"), VALIDATION, SWEEPS)] = "none"
    values: Annotated[
        tuple[Annotated[float, Meta(ge=0, le=1e6)], ...],
        Meta(max_length=MOST_VALUES),
        Control(N_("Values to try"), VALIDATION, when=lambda s: s.sweep != "none"),
    ] = ()  # none means the usual ones
    test_share: Annotated[
        float,
        Meta(ge=0, le=0.95),
        Control(N_("Test fraction"), DATA, slider=(0.05, 0.9), percent=True, when=_sets_aside),
    ] = 0.3
    rare: Annotated[float, Meta(ge=0.01, le=1), _RARE] = 1.0
    by_fold: Annotated[bool, Control(N_("Sort the rows by fold"), VIEW)] = True
    view: Annotated[Literal["folds", "maps"], COSMETIC] = "folds"
    # −1 follows the training, and the one after the last fold is a sweep's final test.
    shown_fold: Annotated[int, Meta(ge=-1, le=MOST_FOLDS), COSMETIC] = -1
    shown_value: Annotated[int, Meta(ge=-1, le=MOST_VALUES), COSMETIC] = -1

    def implied(self, changes: Changes) -> Changes:
        following = dict(SupervisedSettings.implied(self, changes))
        if changes.get("sweep", self.sweep) != self.sweep:
            following["values"] = ()
        if changes.get("dataset") in datasets.REGRESSION and self.scheme == "stratified":
            following["scheme"] = "kfold"
        if "folds" in changes and not _by_folds(self):
            following["scheme"] = "kfold"
        if "splits" in changes:
            following["scheme"] = "holdout"
        if changes.keys() - {"shown_fold", "shown_value", "by_fold", "view"}:
            following |= {"shown_fold": -1, "shown_value": -1}
        return following

    def __post_init__(self) -> None:
        SupervisedSettings.__post_init__(self)
        for value in self.tried():
            self.choice(value)

    def tried(self) -> list[float]:
        """The values of the sweep, rising."""
        return sorted({*(self.values or _USUAL[self.sweep])}) if self.sweep != "none" else []

    def choice(self, value: float) -> Changes:
        """What one value of the sweep changes."""
        whole = int(value) if value == int(value) else value
        if self.sweep not in _SHAPES:
            return {self.sweep: checked(SupervisedSettings, self.sweep, whole)}
        low, high = _SHAPES[self.sweep]
        if not (isinstance(whole, int) and low <= whole <= high):
            message = _("The values to try must be whole numbers from {low} to {high}, unlike {value}.")
            raise InputError(message.format(low=low, high=high, value=i18n.number(value)))
        hidden = self.hidden or (4,)
        return {"hidden": (whole,) * len(hidden) if self.sweep == "width" else hidden[:1] * whole}
