"""Gradient descent: optimisers race down a surface, and the card works out any one update."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

import msgspec
import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, math
from nnviz.core.frame import Carried, Notice
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.runs.divergence import DivergingFrame, Suspect, strong_penalty
from nnviz.core.scene import Scene, register_scenes
from nnviz.core.settings import Changes
from nnviz.i18n import N_, _, integer
from nnviz.model.descent.surfaces import ANCHOR
from nnviz.model.initializers import random_stream
from nnviz.panels.descent.scene.comparison import Runner, comparison_for
from nnviz.panels.descent.scene.settings import DescentSettings, Own
from nnviz.panels.descent.scene.update import Point, Update

_QUICK_STEPS = 500
_OUTCOMES = {
    "climbing": N_("{optimizer} is diverging: its loss keeps rising."),
    "diverged": N_("{optimizer} diverged after step {step}."),
    "bottomless": N_("{optimizer} ran off after step {step}: the surface falls without end."),
    "undefined": N_("{optimizer} stopped at step {step}: beyond it the formula is undefined."),
}
_UPDATES_ASKED = 2
_RULES = {
    "sgd": N_("The gradient points uphill, so the step goes against it."),
    "momentum": N_("The velocity v keeps a share β of itself, and adds the gradient g."),
    "nesterov": N_("Nesterov momentum looks ahead: it uses g plus β times the new v."),
    "adagrad": N_("s adds up every squared gradient, so steep parameters slow down for good."),
    "rmsprop": N_("s is a running mean of g², so each parameter moves by about η, steep or flat."),
    "adam": N_("m and s are running means of g and g². A hat corrects their start at zero."),
}
_MEANINGS = {
    "theta": N_("It is the new value of a parameter."),
    "velocity": N_("It accumulates the past gradients."),
    "squares": N_("It accumulates the past squared gradients."),
    "mean": N_("It is the mean after bias correction, which makes up for its start at zero."),
    "mean square": N_("It is the mean after bias correction, which makes up for its start at zero."),
    "rate": N_("Linear decay: the rate falls with t, the number of updates already made."),
    "clipped": N_("The gradient is longer than c, so it is shortened and keeps its direction."),
}
_SPEEDS = Speed(N_("slow"), 800), Speed(N_("normal"), 80), Speed(N_("fast"), 16, 2)


class DescentFrame(DivergingFrame[DescentSettings]):
    """The race after some number of updates. Position 0 shows every path whole."""

    def __init__(self, settings: DescentSettings, position: float, data: None = None) -> None:
        super().__init__(settings, position)
        self.end = settings.steps
        self.comparison = comparison = comparison_for(settings)
        self.computed = comparison.known
        self.runners = list(comparison.runners.values())
        going = next((runner for runner in self.runners if runner.path.last >= self.step), self.runners[0])
        self.followed = comparison.runners.get(settings.follow, going)
        self.objective = comparison.objective
        self.parameters = self.objective.landscape.parameters
        self.start = Point(comparison, self.followed, 0)
        moving = 0 < self.step <= self.followed.path.last
        self.update = Update(self.reached(self.followed)) if moving else None

    @property
    def step(self) -> int:
        return min(super().step, self.computed)

    def reached(self, runner: Runner) -> Point:
        """The end of as much of the path as is on show."""
        return Point(self.comparison, runner, min(self.step or self.settings.steps, runner.path.last))

    def progress(self) -> str:
        return super().progress() if self.step else _("{end} steps").format(end=self.end)

    def explanation(self) -> Explanation:
        if self.update:
            return _of_update(self.update, self.settings.coordinate)
        if not self.step:
            return _at_start(self.start)
        title = _("{optimizer} stopped at step {step}.")
        title = title.format(optimizer=self.followed.label, step=self.followed.path.last)
        return Explanation(title, _("It has no next point with a finite loss within reach."))

    def carried(self) -> Iterator[Carried]:
        """Each runner takes its step, and the loss that it finds there goes to its name."""
        for runner in self.runners:
            if 0 < self.step <= runner.path.last:
                look = runner.look
                before, after = (Id("on path", (look, t)) for t in (self.step - 1, self.step))
                yield Carried(None, before, after, look=look)
                yield Carried(self.reached(runner).loss, after, Id("standing", (look,)), True, look)

    def explain(self, id: Id) -> Explanation | None:
        runners = {runner.look: runner for runner in self.runners}
        match id.place:
            case (look, t, *_parameter) if look in runners and 0 <= t <= runners[look].path.last:
                return _of_number(Point(self.comparison, runners[look], t), id)
        return None

    def notice(self) -> Notice | None:
        """It tells how a path ends only when that end is on show: until then, one may be guessing."""
        whole = (runner for runner in self.runners if self.reached(runner).t == runner.path.last)
        failed = [runner for runner in whole if runner.path.outcome != "finished"]
        if not failed:
            return None
        first = failed[0]
        if not np.isfinite(first.path.losses[0]):
            return Notice(_("The formula is undefined at the start. Drag the start onto the map."))
        text = _(_OUTCOMES[first.path.outcome]).format(optimizer=first.label, step=first.path.last)
        culprits = self.culprits() or ()
        ended = self.step >= first.path.last  # until then, the class may be working out why
        if first in self._hasty and ended:
            text = " ".join([text, *(suspect.cause for suspect in culprits)])
        if len(failed) > 1:
            others = "; ".join(runner.label for runner in failed[1:])
            text += " " + _("These also failed: {others}.").format(others=others)
        if not culprits:
            return Notice(text)
        return Notice(text, "; ".join(suspect.remedy for suspect in culprits), self.cure(culprits))

    @property
    def _hasty(self) -> list[Runner]:
        return [runner for runner in self.runners if runner.path.outcome in ("climbing", "diverged")]

    @property
    def diverged_at(self) -> float | None:
        return max((runner.path.last for runner in self._hasty), default=None)

    @property
    def sound(self) -> bool:
        return True  # a path that climbs counts as diverging already

    @property
    def quick(self) -> bool:
        return self.settings.steps <= _QUICK_STEPS

    def suspects(self) -> list[Suspect]:
        rate = max(runner.walker.rate for runner in self._hasty)
        found = strong_penalty(self.settings.l2, rate) if self.objective.fit else []
        return [one._replace(remedy=_("Try {remedy}").format(remedy=one.remedy)) for one in found]

    def lower_rates(self) -> list[Suspect]:
        cause, button = _("Each step overshoots by more than the last."), _("Divide η by {factor}")
        factors = (10**power for power in range(1, 10))
        return [Suspect(cause, button.format(factor=integer(by)), self._slowed(by)) for by in factors]

    def _slowed(self, by: int) -> Changes:
        """A lower rate for the runners that diverge, and for them alone."""
        s = self.settings
        rates = {runner.walker.optimizer: float(f"{runner.walker.rate / by:.6g}") for runner in self._hasty}
        if set(rates) == set(s.optimizers) and all(own.learning_rate is None for own in s.own.values()):
            return {"learning_rate": rates[s.optimizers[0]]}
        lowered = {
            name: msgspec.structs.replace(s.own.get(name, Own()), learning_rate=rate)
            for name, rate in rates.items()
        }
        return {"own": s.own | lowered}

    def numbers(self) -> dict[str, object]:
        runners, s = self.comparison.runners, self.settings
        paths = {name: runners[name].path for name in s.optimizers}
        found: dict[str, object] = {
            "step": self.step,
            "surface": s.surface,
            "parameters": self.parameters,
            "numerical_gradient": not self.objective.landscape.name,
            "paths": {name: path.points for name, path in paths.items()},
            "losses": {name: path.losses for name, path in paths.items()},
            "gradients": {name: path.gradients for name, path in paths.items()},
            "outcomes": {key: runner.path.outcome for key, runner in runners.items()},
            "diverged": any(runner.path.outcome != "finished" for runner in self.runners),
        }
        if fit := self.objective.fit:
            rivals = [runner for runner in self.runners if runner.walker.optimizer == s.optimizers[0]]
            found["batch_paths"] = {runner.batch or "full": runner.path.points for runner in rivals}
            found["minimum"] = fit.minimum(fit.l2)
        if len(self.parameters) == 1 and (path := self.followed.path).last:
            t = min(max(self.step, 1), path.last)
            found |= {"theta": path.points[t - 1, 0], "gradient": path.gradients[t - 1, 0]}
            found["new_theta"] = path.points[t, 0]
        return found

    def results(self) -> Iterator[Sequence[str | float]]:
        yield "optimizer", "step", *self.parameters, "loss"
        for runner in self.runners:
            for t, row in enumerate(np.column_stack((runner.path.points, runner.path.losses)).tolist()):
                yield runner.key, t, *row


def _title(point: Point) -> str:
    return _("{optimizer}, step {step}.").format(optimizer=point.runner.label, step=point.t)


def _at_start(point: Point) -> Explanation:
    equations = [Equation(symbols=math(r"θ ← θ − η \frac{∂L}{∂θ}"))]
    if len(point.parameters) == 1:
        text = _("The tangent shows which way is uphill. Each step goes the other way.")
        equations.append(point.gradient.equation(0))
    else:
        theta = f"({i18n.separator().join(point.parameters)})"
        text = _("θ is {theta}. Above are the whole paths, and their final losses.").format(theta=theta)
        equations += [Equation(point.theta.matrix()), Equation(point.loss), Equation(point.gradient.matrix())]
    return Explanation(_("The start."), text, equations, _source(point))


def _source(point: Point) -> str:
    """How the gradient was found, where that is not plain."""
    name, count = point.objective.landscape.name, len(point.settings.points)
    if name == "neuron" and len(point.batch) < count:
        text = _("This gradient uses {size} of the {count} points.")
        return text.format(size=len(point.batch), count=count)
    return "" if name else _("The gradient of a typed formula is numerical: a central difference.")


def _of_update(update: Update, coordinate: int) -> Explanation:
    flat = len(update.g) == 1
    text, notes = _(_RULES[update.name]), [_source(update.before)]
    if flat and update.name == "sgd" and (slope := update.g[0].value):
        grows, shrinks = _("The slope is negative, so θ grows."), _("The slope is positive, so θ shrinks.")
        notes.append(grows if slope < 0 else shrinks)
    if update.is_clipped:
        limit = i18n.number(update.after.settings.clip)
        notes.append(_("The gradient was clipped to length {limit}.").format(limit=limit))
    equations = list(update.equations(0 if flat else coordinate if update.adaptive else None))
    return Explanation(_title(update.after), text, equations, " ".join(filter(None, notes)))


def _questions(start: Point) -> list[Explanation]:
    """The first updates, number by number: only one, where the next would need new givens."""
    by_hand, asked = bool(start.objective.landscape.slopes), []
    updates = _UPDATES_ASKED if by_hand and start.settings.schedule == "constant" else 1
    for t in range(1, min(updates, start.path.last) + 1):
        update = Update(Point(start.comparison, start.runner, t))
        title, quantities = _title(update.after).removesuffix("."), update.quantities.values()
        shared = [update.before.gradient.equation(i) for i in range(len(start.parameters)) if by_hand]
        shared += [quantity.equation() for quantity in quantities if not quantity.shape]
        for i, parameter in enumerate(start.parameters):
            own = [quantity.equation(i) for quantity in quantities if quantity.shape]
            asked.append(Explanation(f"{title}: {parameter}", equations=own if i else shared + own))
    return asked


def _of_number(point: Point, id: Id) -> Explanation | None:
    if id == point.loss.id:
        return Explanation(_title(point), _("This is the loss at this point."), [point.loss_equation()])
    if index := point.gradient.index_of(id):
        text = _("It says how fast the loss grows with {parameter} at this point.")
        text = text.format(parameter=point.parameters[index[0]])
        return Explanation(_title(point), text, [point.gradient.equation(*index)], _source(point))
    for quantity in Update(point).quantities.values() if point.t else ():
        if (index := quantity.index_of(id)) is not None:
            return Explanation(_title(point), _(_MEANINGS[id.name]), [quantity.equation(*index)])
    return None


class DescentScene(Scene[DescentSettings, DescentFrame]):
    settings_type = DescentSettings
    modes = Mode(DescentFrame, Pacing(_SPEEDS))
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Paths (CSV)")}

    def seek(self, position: float) -> Iterator[None]:
        yield from super().seek(position)
        while (frame := self._frame).computed < frame.end:
            yield
            frame.comparison.advance()
            self._frame = DescentFrame(self.settings, self.position)

    def exercise(self, seed: int) -> Changes:
        random, place = random_stream(seed, "exercise"), self.settings.landscape
        if place.name == "parabola":
            slope, rate = random.choice(np.r_[-9:0, 1:10]) / 2, random.integers(1, 5) / 100
            return {"start": [ANCHOR], "slope": slope, "learning_rate": rate, "window": None}
        edges = np.reshape(place.window, (2, 2))[: len(place.start)]
        return {"start": [random.integers(int(8 * low), int(8 * high)) / 10 for low, high in edges]}

    def questions(self) -> list[Explanation]:
        """Goes to step 1, since the overview shows where every update lands."""
        list(self.seek(1))
        return _questions(self._frame.start)

    def export(self, suffix: str) -> bytes | Iterator[bytes]:
        list(self.seek(self.position))
        return super().export(suffix)


SCENE_TYPE = register_scenes(DescentScene)
