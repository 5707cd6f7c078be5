"""Finds out why training diverged, by experiment: it trains again with each suspect setting put right.

So the banner names a cause only if training does well without it, and its button has been tried already.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, combinations
from typing import Any, NamedTuple

import msgspec

from nnviz.core.frame import Frame, Notice
from nnviz.core.runs.gradual import Gradual
from nnviz.core.runs.slices import SLICE, Job
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import Changes, S, Settings, edited, fields
from nnviz.formats.errors import InputError
from nnviz.i18n import _, number

LARGE = 10  # a weight or an input beyond this is suspect
_MOST_SLICES = 400  # a longer trial stops, once it has lasted twice as long as the run that diverged


class Suspect(NamedTuple):
    cause: str  # a sentence
    remedy: str  # it completes “Start again with …”
    changes: Changes


def long_steps(rate: float, highest: float = 0.03, setting: str = "learning_rate") -> list[Suspect]:
    """Ever lower learning rates, from a tenth of `rate` or from `highest`."""
    cause = _("With η = {rate}, each step overshot further than the last.").format(rate=number(rate))
    lower = (float(f"{min(rate / 10, highest) / 10**k:.2g}") for k in range(9))
    return [Suspect(cause, f"η = {number(new)}", {setting: new}) for new in lower if new]


def strong_penalty(strength: float, rate: float, setting: str = "l2") -> list[Suspect]:
    if strength <= 0.1 or rate * strength < 0.5:
        return []
    symbol = "λ₁" if setting == "l1" else "λ"
    cause = _("The penalty {penalty} is too strong for η = {rate}: each step throws the weights past zero.")
    cause = cause.format(penalty=f"{symbol} = {number(strength)}", rate=number(rate))
    return [Suspect(cause, f"{symbol} = {number(0.001)}", {setting: 0.001})]


def set_by_hand(values: Sequence[float], changes: Changes) -> list[Suspect]:
    if abs(largest := max(values, key=abs, default=0)) <= LARGE:
        return []
    cause = _("A weight set by hand to {value} made the gradients too large.").format(value=number(largest))
    return [Suspect(cause, _("random weights"), changes)]


class DivergingFrame(Frame[S]):
    """A subclass says when it has diverged, what may be to blame, and when a trial has gone well."""

    @property
    def diverged_at(self) -> float | None:
        raise NotImplementedError

    @property
    def sound(self) -> bool:
        """More than not diverging: the loss has not been thrown far up either."""
        raise NotImplementedError

    @property
    def quick(self) -> bool:
        """Whether the trials take so little time that they need not wait for `polish`."""
        return False

    def suspects(self) -> list[Suspect]:
        """Unusual settings besides the learning rate, the likeliest first."""
        return []

    def lower_rates(self) -> list[Suspect]:
        return long_steps(self.settings.value_of("learning_rate"))

    def afresh(self) -> Changes:
        """What every trial changes, to leave the old run behind."""
        return {}

    def polish(self) -> Iterator[None]:
        for _suspects, trial in self._trials():
            yield from trial.work()
            if trial.result:
                return

    def culprits(self) -> Sequence[Suspect] | None:
        """The fewest suspects whose remedies cure it: none if nothing does, and None until that is known."""
        for _slice in self.polish() if self.quick else ():
            pass
        for suspects, trial in self._trials():
            if trial.result is not False:
                return suspects if trial.result else None
        return ()

    def cure(self, suspects: Sequence[Suspect]) -> Changes:
        return {**self.afresh(), **{k: v for suspect in suspects for k, v in suspect.changes.items()}}

    def divergence(self, opening: str, restart: bool = True) -> Notice:
        """The banner: `opening`, and then the causes, with their cure on its button."""
        culprits = self.culprits()
        if culprits is None:
            return Notice(f"{opening} {_('Looking for the cause…')}")
        if not culprits:
            return Notice(f"{opening} {_('No lower learning rate or other simple change prevents it.')}")
        text = " ".join([opening, *(suspect.cause for suspect in culprits)])
        button = _("Start again with {remedy}") if restart else _("Try {remedy}")
        button = (
            button.format(remedy=culprits[0].remedy) if len(culprits) == 1 else _("Change these settings")
        )
        return Notice(text, button, self.cure(culprits), restart=restart)

    def _trials(self) -> Iterator[tuple[Sequence[Suspect], Gradual[bool]]]:
        """Each suspect alone, then several together, and last the lowest rates."""
        if (position := self.diverged_at) is None:
            return
        others, rates, kind = self.suspects(), self.lower_rates(), type(self.settings)
        first = [*others, *rates[:1]]
        mixes = (mix for size in range(len(first)) for mix in combinations(first, size + 1))
        lowest = ((*rest, rate) for rate in rates[1:] for rest in ((), others))
        computed = [
            getattr(self.settings, name) for name, field in fields(kind).items() if not field.cosmetic
        ]
        known = _trials_of(kind, msgspec.json.encode(computed), self.data)
        for suspects in chain(mixes, lowest):
            changes = self.cure(suspects)
            if (key := msgspec.json.encode(changes)) not in known:
                known[key] = Gradual(_goes_well(self.settings, changes, self.data, 2 * position), at_once=0)
            yield suspects, known[key]


@lru_cache(maxsize=2)
def _trials_of(kind: type[Settings], settings: bytes, data: Any) -> dict[bytes, Gradual[bool]]:
    """By their changes. They outlast the frames, which are made anew at every move."""
    return {}


def _goes_well(settings: Settings, changes: Changes, data: Any, past: float) -> Job[bool]:
    with suppress(InputError):
        scene = open_scene(State(edited(settings, changes), data=data))
        for count, _slice in enumerate(scene.seek(scene.end)):
            if count >= _MOST_SLICES and scene.position > past:
                break
            yield SLICE
        frame = scene.frame()
        return isinstance(frame, DivergingFrame) and frame.diverged_at is None and frame.sound
    return False
