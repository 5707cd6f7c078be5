"""Deep networks: why signals and gradients vanish or explode, and why layers need an activation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar
from weakref import WeakKeyDictionary

from msgspec import structs

from nnviz.core.frame import Frame, Notice
from nnviz.core.mode import Mode, Speed
from nnviz.core.runs.gradual import Gradual
from nnviz.core.runs.network import NetworkRun
from nnviz.core.runs.network_slices import forward_effort
from nnviz.core.runs.scene import BY_EPOCH, TrainingScene
from nnviz.core.runs.slices import CALL, ELEMENT, SLICE, Job, work_on
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.core.sheet import MORPHING
from nnviz.i18n import N_, _
from nnviz.model.activations import OutputName
from nnviz.model.arrays import Array
from nnviz.model.data.datasets import DatasetName, generate
from nnviz.model.initializers import initialize_layer
from nnviz.model.metrics import class_targets
from nnviz.model.network import Architecture, Network
from nnviz.model.survey import Survey, survey
from nnviz.model.training import Examples, Recipe
from nnviz.panels.depth.scene.collapse import CollapseFrame
from nnviz.panels.depth.scene.frame import POINTS, LayersFrame
from nnviz.panels.depth.scene.settings import DepthSettings

_AT_ONCE = 4 * SLICE  # of a survey, when a frame is asked for in the middle of a seek
_DRAWN_AT_ONCE = 1_000_000  # start weights; more would hold up the window
# The runs are short, so an epoch a frame would be over before anyone had looked.
_SPEEDS = BY_EPOCH.speeds[0], Speed(N_("normal"), 160), BY_EPOCH.speeds[-1]


@lru_cache(maxsize=4)
def _examples(dataset: DatasetName, seed: int) -> Examples:
    x, labels = generate(dataset, POINTS, seed=seed)
    return Examples(x, class_targets(labels, 1))


def _architecture(settings: DepthSettings) -> Architecture:
    sizes = (2, *[settings.width] * settings.layers, 1)
    activations: tuple[OutputName, ...] = (*[settings.activation] * settings.layers, "sigmoid")
    return Architecture(sizes, activations, "cross-entropy", settings.share)


def _drawing(settings: DepthSettings, networks: list[Network]) -> Iterator[None]:
    """Adds the start networks to the list, and yields after each layer."""
    for own in settings.networks():
        shape = _architecture(own)
        network = Network(shape, dtype=shape.training_type)
        for layer, biases in enumerate(network.biases):
            initialize_layer(network, layer, own.init, own.seed, own.gain)
            biases[...] = own.bias if layer < own.layers else 0
            yield
        network.parameters.flags.writeable = False  # so that its run needs no copy
        networks.append(network)


def _surveying(network: Network, examples: Examples, histograms: bool) -> Job[Survey]:
    layers = survey(network, examples, histograms)
    effort = 4 * forward_effort(network.architecture, len(examples)) / network.architecture.depth
    try:
        while True:
            yield effort + 15 * CALL + (1 + 3 * histograms) * ELEMENT * next(layers).a.size
    except StopIteration as done:
        found: Survey = done.value
        return found


class _Surveyor:
    """Keeps up with one run. A large survey takes many slices, and the last one stands meanwhile."""

    def __init__(self) -> None:
        self.latest: Survey | None = None
        self._job: Gradual[Survey] | None = None
        self._subject: Array | None = None  # the parameters of the latest job
        self._histograms = False  # and whether it makes them

    def work(self, run: NetworkRun, effort: float, histograms: bool, drop_stale: bool) -> bool:
        """Says whether more is left."""
        stale = run.parameters is not self._subject or histograms > self._histograms
        if stale and (drop_stale or self._job is None):
            self._subject, self._histograms = run.parameters, histograms
            self._job = Gradual(_surveying(run.network, run.recipe.train, histograms), at_once=0)
        if self._job is not None and not work_on(self._job.rest(), effort):
            self.latest, self._job = self._job.result, None
        return self._job is not None


class _WaitingFrame(Frame[DepthSettings]):
    def __init__(self, settings: DepthSettings, position: float, data: object = None) -> None:
        super().__init__(settings, 0)
        self.end = settings.epochs

    def progress(self) -> str:
        return _("Epoch {epoch}").format(epoch=0)

    def notice(self) -> Notice:
        return Notice(_("Drawing the initial weights…"), alarm=False)


class LayersScene(TrainingScene[DepthSettings, Frame[DepthSettings]]):
    """Large networks are drawn by the first `seek`, and small ones stand in for them until then."""

    settings_type = DepthSettings
    modes: ClassVar = {"layers": Mode(LayersFrame, replace(BY_EPOCH, speeds=_SPEEDS, default_speed=1))}
    exports: ClassVar = {".csv": N_("Table (CSV)")}
    continuing = frozenset(
        {"learning_rate", "clip", "optimizer", "batch_size", "epochs", "other_clip", "other_learning_rate"}
    )

    def __init__(self, state: State) -> None:
        self._drawn: list[Network] = []
        self._waiting = False
        self._surveyors: WeakKeyDictionary[NetworkRun, _Surveyor] = WeakKeyDictionary()
        self._turn = 0
        super().__init__(state)

    def networks(self, settings: DepthSettings, data: object) -> Sequence[Network]:
        networks, self._drawn = self._drawn, []
        weights = sum(own.layers * own.width**2 for own in settings.networks())
        self._waiting = not networks and weights > _DRAWN_AT_ONCE
        if not networks:
            list(_drawing(structs.replace(settings, width=1) if self._waiting else settings, networks))
        return networks

    def architectures(self, settings: DepthSettings, data: object) -> Sequence[Architecture]:
        return [_architecture(own) for own in settings.networks()]

    def recipes(self, settings: DepthSettings, data: object) -> Sequence[Recipe]:
        return [
            Recipe(
                _examples(own.dataset, own.seed),
                optimizer=own.optimizer,
                learning_rate=own.learning_rate,
                batch_size=own.batch_size,
                clip=own.clip,
                seed=own.seed,
            )
            for own in settings.networks()
        ]

    def _survey(self, run: NetworkRun, effort: float, drop_stale: bool) -> bool:
        surveyor = self._surveyors.setdefault(run, _Surveyor())
        return surveyor.work(run, effort, self.settings.view == "plots", drop_stale)

    def seek(self, position: float) -> Iterator[None]:
        if self._waiting:
            networks: list[Network] = []
            yield from _drawing(self.settings, networks)
            self._drawn = networks
            self.restart()
            yield
        yield from super().seek(position)
        for run in self.runs:
            while self._survey(run, SLICE, drop_stale=True):
                yield
            self._shown = None

    def state(self) -> State:
        return State(self.settings) if self._waiting else super().state()

    def frame(self) -> Frame[DepthSettings]:
        if self._waiting:
            return _WaitingFrame(self.settings, 0)
        frame = super().frame()
        if isinstance(frame, LayersFrame) and not frame.surveys:
            for _run in self.runs:  # in turns, since a large survey holds 80 MB
                run = self.runs[self._turn % len(self.runs)]
                if self._survey(run, _AT_ONCE, drop_stale=False):
                    break
                self._turn += 1
            frame.surveys = [self._surveyors.get(run, _Surveyor()).latest for run in self.runs]
        return frame


class CollapseScene(Scene[DepthSettings, CollapseFrame]):
    settings_type = DepthSettings
    modes: ClassVar = {"collapse": Mode(CollapseFrame, MORPHING)}
    exports = LayersScene.exports


SCENE_TYPE = register_scenes(LayersScene, CollapseScene)
