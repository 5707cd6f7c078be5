"""A scene that trains one or several models. Its position counts epochs.

Some edits *continue* the training: they are logged at their position, so that scrubbing replays them and
the controls show what was in force. Cosmetic ones change nothing. All others restart it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar, Generic, Protocol, TypeVar, cast

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from nnviz import i18n
from nnviz.core.frame import MOST_STEPS, F_co, Frame
from nnviz.core.mode import Pacing, Speed
from nnviz.core.runs.edit_log import MOST_EDITS, Edit, EditLog
from nnviz.core.runs.network import NetworkRun
from nnviz.core.runs.run import Run
from nnviz.core.runs.snapshot import MisfitError, Snapshot
from nnviz.core.runs.trainable import AnyRecipe, row_at
from nnviz.core.scene import Scene, State
from nnviz.core.settings import LEARNING, Control, S, fields
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _
from nnviz.model.network import Architecture, Network

AnyRun = TypeVar("AnyRun", bound=Run[Any])
Epochs = Annotated[int, Meta(ge=1, le=MOST_STEPS), Control(N_("Stop at epoch"), LEARNING)]
ONE_BATCH = 1e-7  # less than any batch, and training never stops within one
_SPEEDS = (
    Speed(N_("by batch"), 250, ONE_BATCH),
    Speed(N_("slow"), 160),
    Speed(N_("normal"), 14),
    Speed(N_("fast"), 16, 5),
    Speed(N_("top speed"), 0, math.inf),
)
BY_EPOCH = Pacing(_SPEEDS, default_speed=2, fine_stride=ONE_BATCH, endless=True)


class _HasEpochs(Protocol):
    epochs: int


class Trained(Struct, frozen=True, forbid_unknown_fields=True):
    """`State.run`. The first edit gives every continuing setting."""

    edits: Annotated[tuple[Edit, ...], Meta(min_length=1, max_length=MOST_EDITS)]
    runs: tuple[Snapshot, ...]


@dataclass(frozen=True)
class Progress(Generic[AnyRun]):
    """What a frame gets from its scene. The runs are live: read them before the scene next moves."""

    runs: Sequence[AnyRun]
    edits: Sequence[float]  # the positions to mark on a loss curve


class TrainingFrame(Frame[S]):
    def __init__(self, settings: S, position: float, data: object, progress: Progress[NetworkRun]) -> None:
        super().__init__(settings, position, data)
        self.runs, self.edits = progress.runs, progress.edits
        self.end = cast(_HasEpochs, settings).epochs

    @property
    def position(self) -> float:
        return self._position

    @property
    def epoch(self) -> float:
        """The position, as an int if it is whole."""
        return self.position if self.position % 1 else self.step

    def progress(self) -> str:
        recipe = self.runs[0].recipe
        if not self.position % 1:
            return _("Epoch {epoch}").format(epoch=i18n.integer(self.step))
        batch = math.ceil(row_at(self.position, recipe) / recipe.batch)
        return _("Epoch {epoch} + batch {batch}").format(epoch=i18n.integer(self.step), batch=batch)


class RunScene(Scene[S, F_co], Generic[S, F_co, AnyRun]):
    """Its settings have `epochs`. A subclass gives `continuing`, `recipes` and `make_runs`.

    Several models take turns, an epoch each. One that diverges stays behind, and the others go on.
    """

    continuing: ClassVar[frozenset[str]]
    run_type: ClassVar[Any] = Trained

    def recipes(self, settings: S, data: object) -> Sequence[AnyRecipe]:
        """One for each model. It runs for each edit made or replayed, so it should cache what is slow."""
        raise NotImplementedError

    def make_runs(self, log: EditLog[S, Any], data: object, saved: Sequence[Snapshot] | None) -> list[AnyRun]:
        """One for each model: from its snapshot, or else from the start."""
        raise NotImplementedError

    def __init__(self, state: State) -> None:
        settings = cast(S, state.settings)
        self.runs: list[AnyRun] = []
        if state.run is None:
            self._start(settings, state.data)
            return
        log = self._logged(settings, state.data, state.run.edits)
        self._set(settings, state.data, log, self.make_runs(log, state.data, state.run.runs))

    def _logged(self, settings: S, data: object, edits: Sequence[Edit] = ()) -> EditLog[S, AnyRecipe]:
        return EditLog(settings, edits, self.continuing, partial(self.recipes, data=data))

    def _start(self, settings: S, data: object) -> None:
        log = self._logged(settings, data)
        log.add(0.0, settings)
        for run in self.runs:
            run.drop_job()
        self._set(settings, data, log, self.make_runs(log, data, None))

    def _set(
        self, settings: S, data: object, log: EditLog[S, AnyRecipe], runs: list[AnyRun], floor: float = 0
    ) -> None:
        self._latest, self._data, self._log, self.runs = settings, data, log, runs
        self._floor = floor  # an edit's position, to which some runs may have yet to come
        self._in_force: tuple[S, S] | None = None
        self._shown: F_co | None = None

    @property
    def settings(self) -> S:
        """The cosmetic ones as last chosen, and the others as they were at this position."""
        logged = self._log.settings(self.runs[0].log.entry_at(self.position))
        if self._in_force is None or self._in_force[0] is not logged:
            then = {name: value for name, value in asdict(logged).items() if name in self.continuing}
            self._in_force = logged, replace(self._latest, **then)
        return self._in_force[1]

    @property
    def data(self) -> object:
        return self._data

    @property
    def position(self) -> float:
        going = [run.position for run in self.runs if not run.diverged]
        return max(min(going), self._floor) if going else max(run.position for run in self.runs)

    @property
    def end(self) -> float:
        return float(cast(_HasEpochs, self.settings).epochs)

    @property
    def furthest(self) -> float:
        return max(self.end, *(run.reached for run in self.runs))

    @property
    def halted(self) -> bool:
        return all(run.diverged for run in self.runs)

    def frame(self) -> F_co:
        if self._shown is None:
            progress = Progress(self.runs, self._log.positions[1:])
            frame_type = cast(Callable[..., F_co], self._mode(self.settings).frame)
            self._shown = frame_type(self.settings, self.position, self.data, progress)
        return self._shown

    def state(self) -> State:
        trained = Trained(tuple(self._log.edits), tuple(run.snapshot() for run in self.runs))
        return State(self.settings, self.position, self.data, trained)

    def edit(self, settings: S, data: object) -> None:
        changed = {
            name for name in settings.differences(self.settings) if not fields(type(settings))[name].cosmetic
        }
        if data is not self.data or not changed <= self.continuing:
            self._start(self.afresh(settings), data)
            return
        if changed:
            self._floor = self.position
            self._log.add(self._floor, settings)
            for index, run in enumerate(self.runs):
                run.follow(self._log.of_run(index))
        self._set(settings, data, self._log, self.runs, self._floor)

    def edited_since(self, start: State) -> set[str]:
        own = {edit.position: edit.values.keys() for edit in getattr(start.run, "edits", ())}
        later = (edit for edit in self._log.edits[1:] if edit.position <= self.position)
        return {name for edit in later for name in edit.values.keys() - own.get(edit.position, ())}

    def forget_ahead(self) -> bool:
        ahead = [run for run in self.runs if run.reached > run.position]
        for run in ahead:
            run.forget_from(run.position)
            self._shown = None
        return bool(ahead)

    def afresh(self, settings: S) -> S:
        """The settings to restart with: without what belonged to the old run alone."""
        return settings

    def restart(self) -> None:
        self._start(self.afresh(self.settings), self.data)

    def seek(self, position: float) -> Iterator[None]:
        if position < self._floor:
            self._floor = 0
        try:
            yield from self._in_turns(position)
        except MisfitError as error:
            raise InputError(
                _("The saved training is damaged. Start it again from the beginning.")
            ) from error

    def _in_turns(self, position: float) -> Iterator[None]:
        while True:
            reached = min((run.reached for run in self.runs if not run.diverged), default=position)
            goal = min(position, reached // 1 + 1) if len(self.runs) > 1 else position
            for run in self.runs:
                for _slice in run.seek(goal):
                    self._shown = None
                    yield
            self._shown = None
            if goal == position or self.halted:
                return
            yield

    def beside(self, stride: float) -> float:
        if abs(stride) != ONE_BATCH:
            return super().beside(stride)
        run = next((run for run in self.runs if not run.diverged), self.runs[0])
        return run.next_batch() if stride > 0 else run.previous_batch()


class TrainingScene(RunScene[S, F_co, NetworkRun]):
    """Its models are fully connected networks."""

    def networks(self, settings: S, data: object) -> Sequence[Network]:
        """The networks at the start."""
        raise NotImplementedError

    def architectures(self, settings: S, data: object) -> Sequence[Architecture]:
        """All that a saved run needs of them."""
        return [network.architecture for network in self.networks(settings, data)]

    def make_runs(
        self, log: EditLog[S, Any], data: object, saved: Sequence[Snapshot] | None
    ) -> list[NetworkRun]:
        if saved is None:
            networks = enumerate(self.networks(log.settings(0), data))
            return [NetworkRun.start(network, log.of_run(k).recipe(0)) for k, network in networks]
        pairs = enumerate(zip(self.architectures(log.settings(0), data), saved, strict=True))
        return [NetworkRun(architecture, log.of_run(k), snapshot) for k, (architecture, snapshot) in pairs]
