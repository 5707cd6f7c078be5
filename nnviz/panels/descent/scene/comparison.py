"""The race that some settings ask for. It is run once, however it is then looked at."""

import ast
from dataclasses import dataclass
from functools import lru_cache

import msgspec
import numpy as np

from nnviz.core import names
from nnviz.core.settings import fields
from nnviz.formats.expression import read_expression
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.descent.race import Path, Race, Walker, batch_shares
from nnviz.model.optimizers import BETA, BETA2, EPSILON, OptimizerName, ScheduleName
from nnviz.panels.descent.scene.landscapes import Objective
from nnviz.panels.descent.scene.settings import BATCHES, OPTIMIZERS, BatchName, DescentSettings, Own

# Work, in rough microseconds. A usual race is whole at once; a longer one grows on screen, slice by slice.
_AT_ONCE, _SLICE = 50_000, 12_000
_LOOKS = {"sgd": 0, "momentum": 1, "adam": 2, "nesterov": 3, "rmsprop": 4, "adagrad": 5}
_SPARE_LOOKS = (2, 1, 3, 4, 5, 0, 8, 10)
_Entrant = tuple[str, int, Walker, BatchName | None]  # a `Runner` before it has a path


@dataclass(frozen=True, eq=False)
class Runner:
    key: str  # the optimiser's name; "sgd/mini" for its further kinds of batch
    look: int  # its colour and marker, which also stands for it in ids
    walker: Walker
    batch: BatchName | None  # None where there is nothing to tell apart
    path: Path

    @property
    def label(self) -> str:
        if self.batch in (None, "full"):
            name = _(OPTIMIZERS[self.walker.optimizer])
        else:
            name = f"{_(names.OPTIMIZERS[self.walker.optimizer])}, {_(BATCHES[self.batch])}"
        return name[0].upper() + name[1:]


def walker_for(settings: DescentSettings, name: OptimizerName, batch: BatchName = "full") -> Walker:
    own = settings.own.get(name, Own())
    return Walker(
        name,
        settings.learning_rate if own.learning_rate is None else own.learning_rate,
        BETA if own.beta is None else own.beta,
        BETA2.get(name, 0.0) if own.beta2 is None else own.beta2,
        own.epsilon or EPSILON.get(name, 0.0),
        {"full": 0, "mini": settings.batch_size, "stochastic": 1}[batch],
    )


def _entrants(settings: DescentSettings, batches: tuple[BatchName, ...]) -> list[_Entrant]:
    """Each optimiser with the first kind of batch. The first optimiser also runs the further kinds."""
    first, *further = dict.fromkeys(batches)
    leader, *others = dict.fromkeys(settings.optimizers)
    kinds = [(leader, first), *((leader, batch) for batch in further), *((name, first) for name in others)]
    spare = (look for look in _SPARE_LOOKS if look not in map(_LOOKS.get, settings.optimizers))
    named, entrants = bool(further) or first != "full", []
    for name, batch in kinds:
        key, look = (name, _LOOKS[name]) if batch == first else (f"{name}/{batch}", next(spare))
        entrants.append((key, look, walker_for(settings, name, batch), batch if named else None))
    return entrants


class _Race(Race):
    """It runs from its own arguments alone. So its paths only grow, and equal races can be one."""

    def __init__(
        self,
        objective: Objective,
        seed: int,
        start: tuple[float, ...],
        walkers: tuple[Walker, ...],
        decay: int,
        schedule: ScheduleName,
        limit: float,
    ) -> None:
        super().__init__(start, walkers, decay, schedule, limit)
        self._objective, self._seed, self._walkers = objective, seed, walkers

    def extend(self, stop: int) -> None:
        """To so many rows, if it has fewer."""
        fit, surface, rows = self._objective.fit, self._objective.surface, range(self.rows, stop)
        if rows and fit:
            shares = np.stack([self.shares(walker, rows) for walker in self._walkers], axis=-1)
            self.run(stop, fit.loss, lambda θ, t: fit.gradient(θ[0], θ[1], shares[t - rows.start]))
        elif rows:
            self.run(stop, surface.loss, lambda θ, t: surface.gradient(*θ))

    def shares(self, walker: Walker, steps: range) -> Array:
        return batch_shares(len(self._objective.points), walker.batch, steps, self._seed)


_race = lru_cache(maxsize=4)(_Race)  # so that more steps at a constant rate go on from the last


class Comparison:
    def __init__(self, settings: DescentSettings) -> None:
        self.settings = s = settings
        self.objective = Objective(s.surface, s.slope, s.points, s.l2)
        self._entrants = _entrants(s, s.batches if self.objective.fit else ("full",))
        walkers = tuple(walker for _key, _look, walker, _batch in self._entrants)
        decay = 0 if s.schedule == "constant" else s.steps
        self.race = _race(self.objective, s.seed, s.start, walkers, decay, s.schedule, s.clip)
        self.advance(_AT_ONCE)

    def advance(self, work: int = _SLICE) -> None:
        """Runs more of the race, and brings the `runners` up to date."""
        s, race = self.settings, self.race
        typed = 0 if self.objective.landscape.name else len(list(ast.walk(read_expression(s.surface).tree)))
        per_step = (
            (12 if s.clip else 7) * len(self._entrants) + (40 if self.objective.fit else 10) + 1.2 * typed
        )
        race.extend(min(race.rows + int(work / per_step) + 1, s.steps + 1))
        paths = race.paths(s.steps)
        runners = (Runner(*entrant, path) for entrant, path in zip(self._entrants, paths, strict=True))
        self.runners = {runner.key: runner for runner in runners}
        self.known = min(race.rows - 1, s.steps)  # the steps worked out so far


def comparison_for(settings: DescentSettings) -> Comparison:
    computed = [name for name, field in fields(DescentSettings).items() if not field.cosmetic]
    return _comparison(msgspec.json.encode({name: settings.value_of(name) for name in computed}))


@lru_cache(maxsize=4)
def _comparison(settings: bytes) -> Comparison:
    return Comparison(msgspec.json.decode(settings, type=DescentSettings))
