"""The race that some settings ask for. It is run once, however it is then looked at."""

from dataclasses import dataclass
from functools import lru_cache

import msgspec
import numpy as np

from nnviz.i18n import _
from nnviz.model import surfaces
from nnviz.model.arrays import Array
from nnviz.model.descent import Path, Walker, batch_shares, race
from nnviz.model.optimizers import BETA, BETA2, EPSILON, OptimizerName
from nnviz.scenes import names
from nnviz.scenes.descent.landscapes import Window
from nnviz.scenes.descent.settings import BATCHES, BatchName, DescentSettings, Own
from nnviz.scenes.settings import fields

_LOOKS = {"sgd": 0, "momentum": 1, "adam": 2, "nesterov": 3, "rmsprop": 4, "adagrad": 5}


@dataclass(frozen=True, eq=False)
class Runner:
    key: str  # the optimiser's name; "sgd/mini" for its further kinds of batch
    look: int  # its colour and marker
    walker: Walker
    batch: BatchName | None  # None where there is nothing to tell apart
    path: Path

    @property
    def label(self) -> str:
        name = _(names.OPTIMIZERS[self.walker.optimizer])
        return name[0].upper() + name[1:] + (f", {_(BATCHES[self.batch])}" if self.batch else "")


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


class Course:
    def __init__(self, settings: DescentSettings) -> None:
        self.settings = s = settings
        self.landscape = place = s.landscape
        self.fit = surfaces.Fit(np.array(s.points), s.l2) if place.name == "neuron" else None
        self.surface = place.surface or self.fit or surfaces.parabola(s.slope)
        self.identity = (s.surface, s.slope, s.points, s.l2)  # all that shapes the surface
        first, *further = dict.fromkeys(s.batches if self.fit else ("full",))
        entries = {name: (name, first) for name in s.optimizers}
        rivals = {f"{s.optimizers[0]}/{batch}": (s.optimizers[0], batch) for batch in further}
        keys = [s.optimizers[0], *rivals, *list(entries)[1:]]
        kinds = {str(key): kind for key, kind in (*entries.items(), *rivals.items())}
        walkers = [walker_for(s, *kinds[key]) for key in keys]
        self._shares = np.stack([self.shares(walker) for walker in walkers], axis=-1) if self.fit else None
        paths = race(self.surface.loss, self._gradient, s.start, walkers, s.steps, s.schedule, s.clip)
        looks = {str(name): look for name, look in _LOOKS.items() if name in entries}
        spare = [look for look in (2, 1, 3, 4, 5, 0, 8, 10) if look not in looks.values()]
        looks |= dict(zip(rivals, spare, strict=False))
        named = bool(further) or first != "full"
        self.runners = {
            key: Runner(key, looks[key], walker, kinds[key][1] if named else None, path)
            for key, walker, path in zip(keys, walkers, paths, strict=True)
        }

    def shares(self, walker: Walker) -> Array:
        s = self.settings
        return batch_shares(len(s.points), walker.batch, s.steps, s.seed)

    def _gradient(self, theta: Array, t: int) -> tuple[Array, ...]:
        if self.fit and self._shares is not None:
            return self.fit.gradient(theta[0], theta[1], self._shares[t])
        return tuple(self.surface.gradient(*theta))

    def loss(self, *theta: Array) -> Array:
        """NaN wherever there is nothing to draw."""
        with np.errstate(all="ignore"):
            values = self.surface.loss(*theta)
        return np.where(np.abs(values) < 1e150, values, np.nan)

    @property
    def home(self) -> Window:
        if self.landscape.name != "parabola":
            return self.landscape.window
        centre = surfaces.parabola_minimum(self.settings.slope)
        reach = max(1.6 * abs(centre - surfaces.ANCHOR), 0.05)
        return centre - reach, centre + reach, 0, 1


def course_for(settings: DescentSettings) -> Course:
    computed = [name for name, field in fields(DescentSettings).items() if not field.cosmetic]
    return _course(msgspec.json.encode({name: getattr(settings, name) for name in computed}))


@lru_cache(maxsize=4)
def _course(settings: bytes) -> Course:
    return Course(msgspec.json.decode(settings, type=DescentSettings))
