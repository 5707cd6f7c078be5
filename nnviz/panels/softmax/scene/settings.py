"""The scores or probabilities, and the right answer."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from nnviz.core.settings import EXAMPLE, VIEW, Changes, Control, Decimals, Group, Number, Settings, padded
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _, number
from nnviz.model import probabilities

FEWEST, MOST = 2, 10
FURTHEST = 12  # the binary score: further out, 1 − ŷ loses its digits
HALVES = np.arange(-4, 7) / 2  # the scores of exercises
_TOLERANCE = 0.0101  # so that thirds may be typed as 0.33
SOFTMAX = Group(N_("Softmax"))
_CLASSES = Meta(min_length=FEWEST, max_length=MOST)
_MODES = {"scores": N_("scores"), "probabilities": N_("probabilities"), "binary": N_("one sigmoid")}
_SUBTRACTING = {"auto": N_("when needed"), "always": N_("always"), "never": N_("never")}


class SoftmaxSettings(Settings, frozen=True):
    mode: Annotated[
        Literal["scores", "probabilities", "binary"], Control(N_("Start from"), EXAMPLE, _MODES)
    ] = "scores"
    right_class: Annotated[
        int, Meta(ge=1, le=MOST), Control(N_("True class"), EXAMPLE, when=lambda s: s.mode != "binary")
    ] = 1
    scores: Annotated[
        tuple[Number, ...],
        _CLASSES,
        Control(N_("Score z{index}"), EXAMPLE, slider=(-4, 4), when=lambda s: s.mode == "scores"),
    ] = (2.0, 1.0, 0.1)
    probabilities: Annotated[
        tuple[Annotated[float, Meta(ge=0, le=1)], ...],
        _CLASSES,
        Control(N_("Probability ŷ{index}"), EXAMPLE, when=lambda s: s.mode == "probabilities"),
    ] = (0.1, 0.7, 0.2)
    score: Annotated[
        float,
        Meta(ge=-FURTHEST, le=FURTHEST),
        Control(N_("Score z"), EXAMPLE, slider=(-6, 6), when=lambda s: s.mode == "binary"),
    ] = -2.0
    target: Annotated[
        Literal[0, 1], Control(N_("Target y"), EXAMPLE, {0: "0", 1: "1"}, when=lambda s: s.mode == "binary")
    ] = 1
    temperature: Annotated[
        float,
        Meta(ge=0.01, le=100),
        Control(N_("Temperature T"), SOFTMAX, slider=(0.1, 10), log=True, when=lambda s: s.mode == "scores"),
    ] = 1.0
    subtract_max: Annotated[
        Literal["auto", "always", "never"],
        Control(N_("Subtract the maximum"), SOFTMAX, _SUBTRACTING, when=lambda s: s.mode == "scores"),
    ] = "auto"
    show_loss: Annotated[
        bool, Control(N_("Always show the loss and its gradient"), VIEW, when=lambda s: s.mode == "scores")
    ] = True
    decimals: Decimals = 3

    @property
    def count(self) -> int:
        return len(self.probabilities if self.mode == "probabilities" else self.scores)

    def __post_init__(self) -> None:
        if abs(sum(self.probabilities) - 1) > _TOLERANCE:
            message = _("Probabilities must add up to 1, but these add up to {total}.")
            raise InputError(message.format(total=number(sum(self.probabilities))))
        if self.right_class > self.count:
            raise InputError(_("There are only {count} classes.").format(count=self.count))

    def implied(self, changes: Changes) -> Changes:
        modes = {"score": "binary", "probabilities": "probabilities", "scores": "scores"}
        modes |= {"target": "binary", "temperature": "scores", "subtract_max": "scores"}
        mode = changes.get("mode") or next((modes[name] for name in modes if name in changes), self.mode)
        field = "probabilities" if mode == "probabilities" else "scores"
        count = len(changes.get(field, self.value_of(field)))
        return {"mode": mode, "right_class": min(self.right_class, count)}

    def resized(self, count: int) -> Changes:
        if self.mode == "scores":
            return {"scores": padded(self.scores, count, min(self.scores))}
        given = np.array(padded(self.probabilities, count, 0.0))
        last = 0.1 if count > self.count else given[-1] / (given.sum() or 1)
        changed = probabilities.with_probability(given, count - 1, round(last, 4))
        return {"probabilities": probabilities.rounded(changed, given, count - 1)}

    def with_probability(self, index: int, value: float, typed: bool = False) -> Changes:
        """The change that gives one class this probability."""
        if self.mode == "scores":
            scores = np.array(self.scores)
            scores[index] = round(
                probabilities.score_for(scores, self.temperature, index, min(max(value, 0.005), 0.995)), 2
            )
            return {"scores": scores}
        if not 0 <= value <= 1:  # refused, with the usual message
            return {"probabilities": (value, *self.probabilities[1:])}
        change = probabilities.typed_probability if typed else probabilities.with_probability
        before = np.array(self.probabilities)
        return {"probabilities": probabilities.rounded(change(before, index, value), before, index)}
