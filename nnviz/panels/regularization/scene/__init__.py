"""L2 and dropout: networks that are too small, too large and regularised, trained on the same noisy points.

The held-out points choose an epoch, so they are validation points. The runs hold them as their `test` rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import ClassVar, Literal

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num
from nnviz.core.mode import Mode
from nnviz.core.runs.divergence import Suspect, strong_penalty
from nnviz.core.runs.network import NetworkRun
from nnviz.core.runs.scene import BY_EPOCH, Progress, TrainingScene
from nnviz.core.scene import Scene, register_scenes
from nnviz.core.supervised import learning
from nnviz.core.supervised.field import Field, Range
from nnviz.core.supervised.problem import Problem
from nnviz.core.supervised.settings import SupervisedSettings
from nnviz.formats.table import Samples
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.data import datasets, wave
from nnviz.model.evaluation import LARGEST_LOSS
from nnviz.model.network import Network
from nnviz.model.training import Recipe
from nnviz.panels.regularization.scene.arithmetic import DropoutFrame, PenaltyFrame
from nnviz.panels.regularization.scene.settings import RegularizationSettings

VALIDATION_POINTS = 300  # far more than one would really have, so that their loss is no matter of luck
TITLES = {
    "small": N_("Too small"),
    "large": N_("Too large"),
    "l2": N_("With L2"),
    "dropout": N_("With dropout"),
    "both": N_("With both"),
}
_MEASURES = ("train_loss", "test_loss", "penalty")
_SIDE, _BINS = 57, 30


def rivals(settings: RegularizationSettings) -> dict[str, SupervisedSettings]:
    """The large ones share their start weights and their batches, and differ in the cure alone."""
    shared = ("activation", "seed", "optimizer", "learning_rate", "batch_size", "epochs", "dropout")
    common = {name: settings.value_of(name) for name in shared}
    common["init"] = "he" if "relu" in settings.activation else "xavier-normal"
    return {
        name: SupervisedSettings(
            hidden=(settings.small,) if name == "small" else (settings.width,) * settings.layers,
            l2=settings.l2 if name in ("l2", "both") else 0.0,
            keep=settings.keep if name in ("dropout", "both") else 1.0,
            **common,
        )
        for name in TITLES
        if name != "both" or settings.both
    }


class _Noisy(Problem):
    def ranges(self, axes: Sequence[int]) -> tuple[Range, Range]:
        """A square that holds every training point, however far the noise threw it."""
        furthest = np.abs(self.plane(axes, ~self.test)).max()
        reach = max(wave.REACH + 0.2, float(np.ceil(2 * furthest + 0.3) / 2))
        return (-reach, reach), (-reach, reach)


def problem_of(settings: RegularizationSettings) -> Problem:
    return _problem(settings.dataset, settings.size, settings.noise, settings.data_seed)


@lru_cache(maxsize=2)
def _problem(name: datasets.DatasetName | Literal["wave"], size: int, noise: float, seed: int) -> Problem:
    """The validation points come first, so that more training points leave them as they were."""
    rows = VALIDATION_POINTS + size
    if name == "wave":
        x, y = wave.noisy_wave(rows, noise, seed)
        samples = Samples(list(x.T), y, (), ("x",), "y")
    else:
        x, y = datasets.generate(name, rows, noise, 2, seed)
        samples = Samples(list(x.T), y, ("0", "1"), ("x₁", "x₂"), "y")
    return _Noisy(SupervisedSettings(), samples, np.arange(rows) < VALIDATION_POINTS)


class EffectFrame(learning.LearningFrame[RegularizationSettings]):
    def __init__(
        self, settings: RegularizationSettings, position: float, data: None, progress: Progress[NetworkRun]
    ) -> None:
        super().__init__(settings, position, data, progress)
        self.problem = problem_of(settings)
        self.names = list(TITLES)[: len(self.runs)]
        # For each network, a key that changes when its answer does.
        weights = (run.inference_network().parameters.tobytes() for run in self.runs)
        self.keys = tuple(hash((settings.activation, own)) for own in weights)
        self.ranges = self.problem.ranges((0, 1))
        self.across = np.linspace(*self.ranges[0], 300)
        self._fields: dict[tuple[int, int], Field] = {}

    @property
    def decimals(self) -> int:
        return 3

    @cached_property
    def truth(self) -> Array:
        return wave.wave(self.across)

    @property
    def pair(self) -> tuple[int, int]:
        """The large network, and the one with the chosen cure."""
        cure = self.settings.cure
        return self.names.index("large"), self.names.index(cure if cure in self.names else "l2")

    def curve(self, owner: int) -> Array:
        """A network's output along `across`."""
        output: Array = trace(self.runs[owner].inference_network(), self.across[:, None]).a[-1][0]
        return output

    def field(self, owner: int, side: int = _SIDE) -> Field:
        if (key := (self.keys[owner], side)) not in self._fields:  # the large ones start alike
            network = self.runs[owner].inference_network().copy(np.float32)
            work = trace(network, self.problem.grid((0, 1), side))
            self._fields[key] = Field(*self.ranges, work.z[-1], work.a[-1])
        return self._fields[key]

    @cached_property
    def weights(self) -> list[Array]:
        return [run.network.parameters[run.architecture.is_weight].astype(float) for run in self.runs]

    @cached_property
    def histograms(self) -> tuple[Array, list[Array]]:
        """The edges of bins that all share, and each network's counts in them."""
        reach = 2.0 ** np.ceil(np.log2(max(1.0, *(np.abs(weights).max() for weights in self.weights))))
        edges = np.linspace(-reach, reach, _BINS + 2)  # an odd count of bins, so that one is around zero
        return edges, [np.histogram(weights, edges)[0] for weights in self.weights]

    @cached_property
    def highest_loss(self) -> float:
        """For the axis. A loss far above that of the start may leave the picture."""
        start = max(float(run.history["test_loss"][0]) for run in self.runs)
        highest = max(float(run.history[measure].max()) for run in self.runs for measure in _MEASURES[:2])
        return float(np.clip(np.nan_to_num(min(highest, 2 * start), nan=1), 1e-6, LARGEST_LOSS))

    def squares(self, owner: int) -> Num:
        weights = self.weights[owner]
        return Num(float(weights @ weights), "Σ w^2", Id("weight sum", (owner, 2)), decimals=1)

    def best(self, owner: int) -> tuple[Num, Num]:
        """The epoch of the lowest validation loss so far, and that loss."""
        losses = self.runs[owner].history["test_loss"]
        epoch = int(np.fmin(losses, np.inf).argmin())  # fmin turns NaN into infinity
        id = Id("best", (owner,))
        return Num(epoch, "t", id, given=True), Num(float(losses[epoch]), "L", id)

    def suspects(self) -> list[Suspect]:
        penalty = strong_penalty(self.settings.l2, self.settings.learning_rate)
        return learning.changed_midway(self.edits) + penalty + learning.heavy_dropout(self.settings.keep)

    def explain(self, id: Id) -> Explanation | None:
        if not id.place or (owner := id.place[0]) >= len(self.runs):
            return None
        if id.name == "best":
            text = _(
                "The validation loss has been lowest at this epoch. Early stopping keeps these weights. "
                "Click the star to go back to them."
            )
            note = _("These points chose the epoch, so a final score needs a separate test set.")
            return Explanation(_("Early stopping."), text, list(map(Equation, self.best(owner))), note)
        told = learning.explain_score(self.runs[owner], id)
        held_out = id == Id("loss", (owner, learning.PARTS.index("test")))
        return replace(told, title=_("Validation loss.")) if told and held_out else told

    def numbers(self) -> dict[str, object]:
        measures = (*_MEASURES, "train_accuracy", "test_accuracy")
        networks = {
            name: {
                **{measure: getattr(run.metrics, measure) for measure in measures},
                "sum_of_squares": self.squares(owner).value,
                "best_epoch": self.best(owner)[0].value,
                "best_test_loss": self.best(owner)[1].value,
            }
            for owner, (name, run) in enumerate(zip(self.names, self.runs, strict=True))
        }
        return {"epoch": self.epoch, "networks": networks, "diverged": any(run.diverged for run in self.runs)}

    def results(self) -> Iterator[Sequence[str | float]]:
        yield ["network", "epoch", *_MEASURES]
        for name, run in zip(self.names, self.runs, strict=True):
            history = run.history[list(_MEASURES)][: self.step + 1].tolist()
            for epoch, measured in enumerate(history):
                yield [name, epoch, *measured]


class EffectScene(TrainingScene[RegularizationSettings, EffectFrame]):
    settings_type = RegularizationSettings
    modes: ClassVar = {"effect": Mode(EffectFrame, replace(BY_EPOCH, default_speed=3))}
    exports: ClassVar = {".csv": N_("Results (CSV)")}
    continuing = frozenset({"l2", "keep", "dropout", "optimizer", "learning_rate", "batch_size", "epochs"})

    def networks(self, settings: RegularizationSettings, data: object) -> Sequence[Network]:
        return list(map(problem_of(settings).network, rivals(settings).values()))

    def recipes(self, settings: RegularizationSettings, data: object) -> Sequence[Recipe]:
        return list(map(problem_of(settings).recipe, rivals(settings).values()))


class ArithmeticScene(Scene[RegularizationSettings, PenaltyFrame | DropoutFrame]):
    settings_type = RegularizationSettings
    modes: ClassVar = {"penalty": Mode(PenaltyFrame), "dropout": Mode(DropoutFrame)}
    exports = EffectScene.exports


SCENE_TYPE = register_scenes(EffectScene, ArithmeticScene)
