"""A scene that trains one or several networks. Its position counts epochs.

Some edits *continue* the training: they are logged at their position, so that scrubbing replays them and
the controls show what was in force. Cosmetic ones change nothing. All others restart it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated, Any, ClassVar, cast

import msgspec
from msgspec import Meta, Struct

from nnviz import i18n
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _
from nnviz.model.network import Network
from nnviz.model.run import Run, Snapshot
from nnviz.model.training import Recipe
from nnviz.scenes.base import MOST_STEPS, Frame, Scene, Speed, State
from nnviz.scenes.settings import LEARNING, Control, S, checked, fields

Epochs = Annotated[int, Meta(ge=1, le=MOST_STEPS), Control(N_("Stop at epoch"), LEARNING)]
_BATCH = 1e-7  # less than any batch, and training never stops within one
_MOST_EDITS = 20_000


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    """What changed at a position. A list in `values` follows the first `kept[name]` entries of the old one,
    since painting adds to a long list many times a second."""

    position: Annotated[float, Meta(ge=0, le=MOST_STEPS)]
    values: dict[str, Any]
    kept: dict[str, Annotated[int, Meta(ge=0)]] = {}


class Trained(Struct, frozen=True, forbid_unknown_fields=True):
    """`State.run`. The first edit gives every continuing setting."""

    edits: Annotated[tuple[Edit, ...], Meta(min_length=1, max_length=_MOST_EDITS)]
    runs: tuple[Snapshot, ...]


@dataclass(frozen=True)
class Progress:
    """What a frame gets from its scene. The runs are live: read them before the scene next moves."""

    runs: Sequence[Run]
    edits: Sequence[float]  # the positions to mark on a loss curve


class TrainingFrame(Frame[S]):
    def __init__(self, settings: S, position: float, data: Any, progress: Progress) -> None:
        super().__init__(settings, position, data)
        self.runs, self.edits = progress.runs, progress.edits
        self.end = cast(Any, settings).epochs

    @property
    def position(self) -> float:
        return self._position

    def progress(self) -> str:
        recipe = self.runs[0].recipe
        if not self.position % 1:
            return _("Epoch {epoch}").format(epoch=i18n.integer(self.step))
        batch = math.ceil(recipe.row_at(self.position) / recipe.batch)
        return _("Epoch {epoch} + batch {batch}").format(epoch=i18n.integer(self.step), batch=batch)


class TrainingScene(Scene[S]):
    """Its settings have `epochs`. A subclass gives `continuing`, `networks` and `recipes`.

    Several networks take turns, an epoch each. One that diverges stays behind, and the others go on.
    """

    frame_type: ClassVar[type[TrainingFrame[Any]]]
    continuing: ClassVar[frozenset[str]]
    run_type = Trained
    endless = True
    fine_stride = _BATCH
    speeds = (
        Speed(N_("by batch"), 250, _BATCH),
        Speed(N_("slow"), 160),
        Speed(N_("normal"), 16),
        Speed(N_("fast"), 16, 5),
        Speed(N_("top speed"), 0, math.inf),
    )
    default_speed = 2

    def networks(self, settings: S, data: Any) -> Sequence[Network]:
        """The networks at the start."""
        raise NotImplementedError

    def recipes(self, settings: S, data: Any) -> Sequence[Recipe]:
        """One for each network. It runs for every logged edit, so it should cache what is slow."""
        raise NotImplementedError

    def __init__(self, state: State) -> None:
        settings: Any = state.settings
        if state.run is None:
            self._start(settings, state.data)
            return
        log: list[tuple[float, S]] = []
        for edit in state.run.edits:
            if not edit.values.keys() <= self.continuing:
                raise ValueError("the log changes a setting that would restart the training")
            values = {name: checked(type(settings), name, value) for name, value in edit.values.items()}
            values |= {
                name: getattr(settings, name)[:count] + values[name] for name, count in edit.kept.items()
            }
            settings = type(settings)(**{**msgspec.structs.asdict(settings), **values})
            log.append((edit.position, settings))
        recipes = zip(*(self.recipes(settings, state.data) for _position, settings in log), strict=True)
        runs = [
            Run.restore(
                network.architecture, list(zip((entry[0] for entry in log), own, strict=True)), snapshot
            )
            for network, own, snapshot in zip(
                self.networks(log[0][1], state.data), recipes, state.run.runs, strict=True
            )
        ]
        self._set(state.settings, state.data, log, list(state.run.edits), runs)

    def _start(self, settings: S, data: Any) -> None:
        pairs = zip(self.networks(settings, data), self.recipes(settings, data), strict=True)
        first = Edit(0, {name: getattr(settings, name) for name in sorted(self.continuing)})
        self._set(settings, data, [(0, settings)], [first], [Run(*pair) for pair in pairs])

    def _set(
        self, settings: Any, data: Any, log: list[tuple[float, S]], edits: list[Edit], runs: list[Run]
    ) -> None:
        self._latest, self._data, self._log, self._edits, self.runs = settings, data, log, edits, runs
        self._in_force: tuple[S, S] | None = None
        self._shown: TrainingFrame[S] | None = None

    @property
    def settings(self) -> S:
        """The cosmetic ones as last chosen, and the others as they were at this position."""
        logged = next(settings for position, settings in reversed(self._log) if position <= self.position)
        if self._in_force is None or self._in_force[0] is not logged:
            then = {name: getattr(logged, name) for name in self.continuing}
            self._in_force = logged, msgspec.structs.replace(self._latest, **then)
        return self._in_force[1]

    @property
    def data(self) -> Any:
        return self._data

    @property
    def position(self) -> float:
        going = [run.position for run in self.runs if not run.diverged]
        return min(going) if going else max(run.position for run in self.runs)

    @property
    def end(self) -> float:
        return float(cast(Any, self.settings).epochs)

    @property
    def furthest(self) -> float:
        return max(self.end, *(run.reached for run in self.runs))

    @property
    def halted(self) -> bool:
        return all(run.diverged for run in self.runs)

    def frame(self) -> Frame[S]:
        if self._shown is None:
            progress = Progress(self.runs, [position for position, _settings in self._log[1:]])
            self._shown = self.frame_type(self.settings, self.position, self.data, progress)
        return self._shown

    def state(self) -> State:
        trained = Trained(tuple(self._edits), tuple(run.snapshot() for run in self.runs))
        return State(self.settings, self.position, self.data, trained)

    def edit(self, settings: S, data: Any) -> None:
        changed = {
            name for name in settings.differences(self.settings) if not fields(type(settings))[name].cosmetic
        }
        if data is not self.data or not changed <= self.continuing:
            self._start(self.afresh(settings), data)
            return
        log, edits, position = self._log, self._edits, self.position
        if changed:
            recipes = self.recipes(settings, data)
            earlier = sum(entry[0] < position for entry in log)
            if earlier >= _MOST_EDITS:
                raise InputError(
                    _("This run has been edited too many times. Press Replay to start it again.")
                )
            edit = self._difference(position, log[earlier - 1][1] if earlier else None, settings)
            log, edits = [*log[:earlier], (position, settings)], [*edits[:earlier], edit]
            for run, recipe in zip(self.runs, recipes, strict=True):
                run.change(recipe)
        self._set(settings, data, log, edits, self.runs)

    def afresh(self, settings: S) -> S:
        """The settings to restart with: without what belonged to the old run alone."""
        return settings

    def restart(self) -> None:
        self._start(self.afresh(self.settings), self.data)

    def seek(self, position: float) -> Iterator[None]:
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
        if abs(stride) != _BATCH:
            return super().beside(stride)
        run = next((run for run in self.runs if not run.diverged), self.runs[0])
        return run.next_batch() if stride > 0 else run.previous_batch()

    def _difference(self, position: float, old: S | None, new: S) -> Edit:
        names = sorted(self.continuing & new.differences(old) if old else self.continuing)
        values, kept = {name: getattr(new, name) for name in names}, {}
        for name, value in values.items():
            if old and isinstance(value, tuple):
                pairs = zip(getattr(old, name), value, strict=False)
                kept[name] = sum(1 for _pair in takewhile(lambda pair: pair[0] == pair[1], pairs))
                values[name] = value[kept[name] :]
        return Edit(position, values, kept)
