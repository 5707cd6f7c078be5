"""Dropout by hand: one mask, both forms in training and at inference, and the mean over many masks."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.quantity import EntryFormula, Quantity
from nnviz.core.settings import Changes
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.model.dropout import at_inference, draw_masks, in_training
from nnviz.model.initializers import random_stream
from nnviz.model.training import DropoutName
from nnviz.panels.regularization.scene.entrywise import EntrywiseFrame, entrywise
from nnviz.panels.regularization.scene.settings import RegularizationSettings

FORMS: tuple[DropoutName, ...] = ("classic", "inverted")
INFERENCE, MEAN = 4, 6  # the first step of each
DRAWS = (10, 100, 10_000)  # the masks that each step from MEAN on has drawn
_MEAN_WORDS = (
    N_("The mean over many masks."),
    N_("Of n masks, k keep a unit. As k/n nears p, the mean in training nears the value at inference."),
)


@lru_cache(maxsize=2)
def _kept(units: int, keep: float, seed: int) -> Array:
    """(masks, units): how often each unit has been kept so far."""
    return draw_masks(DRAWS[-1], units, keep, seed).cumsum(axis=0)


class DropoutFrame(EntrywiseFrame):
    end = MEAN + len(DRAWS) - 1
    words: ClassVar = {
        "m": (
            N_("Draw a mask."),
            N_(
                "Each unit gets a 1 with probability p, and otherwise a 0. Every training example gets a new "
                "mask."
            ),
        ),
        "classic training": (
            N_("Training, classic."),
            N_("A dropped unit gives 0, so the next layer cannot count on any one unit."),
        ),
        "inverted training": (
            N_("Training, inverted."),
            N_("The kept units are divided by p, to make up for the dropped ones straight away."),
        ),
        "classic inference": (
            N_("Inference, classic."),
            N_(
                "No unit is dropped. Multiplying by p gives the next layer what it got on average in "
                "training."
            ),
        ),
        "inverted inference": (
            N_("Inference, inverted."),
            N_("No unit is dropped and nothing is scaled, which is why libraries prefer this form."),
        ),
        "classic mean": _MEAN_WORDS,
        "inverted mean": _MEAN_WORDS,
    }

    def calculate(self, settings: RegularizationSettings) -> None:
        outputs, keep = np.array(settings.outputs) + 0.0, settings.keep
        kept = _kept(len(outputs), keep, settings.seed)
        mask = np.array(settings.mask or kept[0], float)
        self.outputs = h = Quantity("h", r"\bold{h}", outputs, role="signed", given=True, entry="h_{#}")
        self.mask = m = self.steps.define(Quantity("m", r"\bold{m}", mask, given=True, entry="m_{#}"))
        self.keep = p = Num(keep, "p", Id("keep"), given=True)
        self.steps.add(about=m.id)

        formulas = entrywise("# ⊙ #", m, h), entrywise(r"\frac{1}{#} × # ⊙ #", p, m, h)
        values = [in_training(outputs, mask, keep, form) for form in FORMS]
        self.training = self._both_forms("training", "a", values, formulas)
        formulas = entrywise("# × #", p, h), entrywise("#", h)
        values = [at_inference(outputs, keep, form) for form in FORMS]
        self.inference = self._both_forms("inference", "a", values, formulas)
        for vector in (*self.training.values(), *self.inference.values()):
            self.steps.add(vector)

        self.draws = DRAWS[self.step - MEAN] if self.step >= MEAN else DRAWS[-1]
        self.times = np.unique(np.geomspace(1, self.draws, 90).round().astype(int))
        shares = kept[self.times - 1] / self.times[:, None]  # the mean mask gives the mean output
        self.paths = {form: in_training(outputs, shares, keep, form).T for form in FORMS}
        n = Num(self.draws, "n", given=True)
        k = Quantity("kept", r"\bold{k}", kept[self.draws - 1], given=True, entry="k_{#}")
        formulas = (
            entrywise(r"\frac{1}{#} × # ⊙ #", n, k, h),
            entrywise(r"\frac{1}{# × #} × # ⊙ #", n, p, k, h),
        )
        self.means = self._both_forms("mean", "μ", [self.paths[form][:, -1] for form in FORMS], formulas)
        for _draws in DRAWS:
            self.steps.add(self.means["inverted"], self.means["classic"], gives_away=[self.means["inverted"]])

    def _both_forms(
        self, name: str, letter: str, values: Sequence[Array], formulas: Sequence[EntryFormula]
    ) -> dict[DropoutName, Quantity]:
        symbol, entry = rf"\bold{{{letter}}}", letter + "_{#}"
        return {
            form: self.steps.define(
                Quantity(f"{form} {name}", symbol, own + 0.0, formula, role="signed", entry=entry)
            )
            for form, own, formula in zip(FORMS, values, formulas, strict=True)
        }

    def overview(self) -> Explanation:
        text = _(
            "In training, each unit is kept with probability p. At inference all are, and scaling by p makes "
            "up for it."
        )
        note = _("PyTorch and Keras ask for the probability of dropping, which is 1 − p.")
        return Explanation(_("Dropout."), text, [Equation(symbols=math("P(m_i = 1) = p"))], note)

    def note(self, id: Id) -> str:
        is_mean = id == self.means["classic"].id
        return _("This is the classic form. The inverted one also divides by p.") if is_mean else ""

    def toggled(self, unit: int) -> Changes:
        return {"mask": [int(entry.value) ^ (i == unit) for i, entry in enumerate(self.mask)]}

    def _columns(self) -> dict[str, list[float]]:
        parts = {"h_train": self.training, "h_inference": self.inference, "h_mean": self.means}
        columns = {"h": self.outputs, "mask": self.mask}
        for name, part in parts.items():
            columns |= {name: part["classic"], f"{name}_inverted": part["inverted"]}
        return {name: vector.values.tolist() for name, vector in columns.items()}

    def numbers(self) -> dict[str, object]:
        return {**self._columns(), "keep_probability": self.settings.keep, "masks": self.draws}

    def results(self) -> list[Sequence[str | float]]:
        columns = self._columns()
        return [list(columns), *zip(*columns.values(), strict=True)]

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        mask = random.permutation([0, 1, 1, int(random.integers(2))])
        return {"outputs": random.integers(1, 10, 4) / 10, "mask": mask, "keep": random.choice((0.4, 0.8))}
