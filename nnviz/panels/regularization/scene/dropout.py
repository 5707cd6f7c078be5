"""Dropout by hand: one mask, both forms in training and at inference, and the mean over many masks."""

from functools import lru_cache
from typing import Any

import numpy as np

from nnviz.core.formula import Equation, Num, Role, Row, column, math
from nnviz.core.settings import Changes
from nnviz.i18n import N_
from nnviz.model.arrays import Array
from nnviz.model.dropout import at_inference, draw_masks, in_training
from nnviz.model.initializers import random_stream
from nnviz.model.training import DropoutName
from nnviz.panels.regularization.scene.settings import RegularizationSettings
from nnviz.panels.regularization.scene.stepped import Step, SteppedFrame

FORMS: tuple[DropoutName, ...] = ("classic", "inverted")
MASK, TRAINING, INFERENCE, MEAN = 1, 2, 4, 6  # the first step of each part
DRAWS = (10, 100, 10_000)  # the masks that each step from MEAN on has drawn


@lru_cache(maxsize=2)
def _kept(units: int, keep: float, seed: int) -> Array:
    """(masks, units): how often each unit has been kept so far."""
    return draw_masks(DRAWS[-1], units, keep, seed).cumsum(axis=0)


class DropoutFrame(SteppedFrame):
    end = MEAN + len(DRAWS) - 1

    def __init__(self, settings: RegularizationSettings, position: float, data: None = None) -> None:
        super().__init__(settings, position, data)
        h, p = np.array(settings.outputs), settings.keep
        kept = _kept(len(h), p, settings.seed)
        mask = np.array(settings.mask) if settings.mask else kept[0]
        self.draws = DRAWS[self.step - MEAN] if self.step >= MEAN else DRAWS[-1]
        self.times = np.unique(np.geomspace(1, self.draws, 90).round().astype(int))
        shares = kept[self.times - 1] / self.times[:, None]  # the mean mask gives the mean output
        self.paths = {form: in_training(h, shares, p, form).T for form in FORMS}

        def entries(name: Any, symbol: str, values: Array, given: bool = False) -> list[Num]:
            role: Role = "plain" if symbol in "mk" else "signed"
            return [
                Num(value + 0.0, f"{symbol}_{{{i + 1}}}", (name, i), role, given)
                for i, value in enumerate(values.tolist())
            ]

        self.outputs, self.mask = entries("h", "h", h, True), entries("m", "m", mask, True)
        self.kept = entries("kept", "k", kept[self.draws - 1], True)
        self.keep = Num(p, "p", "keep", given=True)
        self.training = {
            form: entries(("training", form), "a", in_training(h, mask, p, form)) for form in FORMS
        }
        self.inference = {form: entries(("inference", form), "a", at_inference(h, p, form)) for form in FORMS}
        self.means = {form: entries(("mean", form), "μ", self.paths[form][:, -1]) for form in FORMS}
        self.steps = self._steps()

    def _equations(
        self, results: list[Num], symbol: str, rule: str, *operands: Any
    ) -> tuple[list[Equation], list[Equation]]:
        """The rule for the whole layer, and for each unit. An operand is a number, or (entries, symbol)."""

        def formula(unit: int | None) -> Row:
            if unit is None:
                return math(rule, *(x if isinstance(x, Num) else column(*x) for x in operands))
            return math(rule.replace("⊙", "×"), *(x if isinstance(x, Num) else x[0][unit] for x in operands))

        each = [Equation(result, formula(unit)) for unit, result in enumerate(results)]
        return [Equation(column(results, symbol), formula(None))], each

    def _steps(self) -> list[Step]:
        h, m, k = (self.outputs, r"\bold{h}"), (self.mask, r"\bold{m}"), (self.kept, r"\bold{k}")
        p, n, a, mean = self.keep, Num(self.draws, "n", given=True), r"\bold{a}", r"\bold{μ}"
        classic = self._equations(self.means["classic"], mean, r"\frac{1}{#} × # ⊙ #", n, k, h)
        inverted = self._equations(self.means["inverted"], mean, r"\frac{1}{# × #} × # ⊙ #", n, p, k, h)
        means = Step(
            N_("The mean over many masks."),
            N_(
                "Of n masks, k keep a unit. As k/n nears p, the mean in training nears the value at "
                "inference."
            ),
            classic[0],
            classic[1] + inverted[1],
            N_("This is the classic form. The inverted one also divides by p."),
        )
        return [
            Step(
                N_("Dropout."),
                N_(
                    "In training, each unit is kept with probability p. At inference all are, and scaling "
                    "by p makes up for it."
                ),
                [Equation(symbols=math("P(m_i = 1) = p"))],
                note=N_("PyTorch and Keras ask for the probability of dropping, which is 1 − p."),
            ),
            Step(
                N_("Draw a mask."),
                N_(
                    "Each unit gets a 1 with probability p, and otherwise a 0. Every training example gets "
                    "a new mask."
                ),
                [Equation(column(*m))],
            ),
            Step(
                N_("Training, classic."),
                N_("A dropped unit gives 0, so the next layer cannot count on any one unit."),
                *self._equations(self.training["classic"], a, "# ⊙ #", m, h),
            ),
            Step(
                N_("Training, inverted."),
                N_("The kept units are divided by p, to make up for the dropped ones straight away."),
                *self._equations(self.training["inverted"], a, r"\frac{1}{#} × # ⊙ #", p, m, h),
            ),
            Step(
                N_("Inference, classic."),
                N_(
                    "No unit is dropped. Multiplying by p gives the next layer what it got on average in "
                    "training."
                ),
                *self._equations(self.inference["classic"], a, "# × #", p, h),
            ),
            Step(
                N_("Inference, inverted."),
                N_("No unit is dropped and nothing is scaled, which is why libraries prefer this form."),
                *self._equations(self.inference["inverted"], a, "#", h),
            ),
            *[means] * len(DRAWS),
        ]

    def pending(self, number: Num) -> bool:
        return super().pending(number) and self.step < MEAN

    def toggled(self, unit: int) -> Changes:
        return {"mask": [int(entry.value) ^ (i == unit) for i, entry in enumerate(self.mask)]}

    def _columns(self) -> dict[str, list[float]]:
        parts = {"h_train": self.training, "h_inference": self.inference, "h_mean": self.means}
        columns = {"h": self.outputs, "mask": self.mask}
        for name, part in parts.items():
            columns |= {name: part["classic"], f"{name}_inverted": part["inverted"]}
        return {name: [entry.value for entry in entries] for name, entries in columns.items()}

    def numbers(self) -> dict[str, object]:
        return {**self._columns(), "keep_probability": self.settings.keep, "masks": self.draws}

    def results(self) -> list[list[Any]]:
        columns = self._columns()
        return [list(columns), *map(list, zip(*columns.values(), strict=True))]

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        mask = random.permutation([0, 1, 1, int(random.integers(2))])
        return {"outputs": random.integers(1, 10, 4) / 10, "mask": mask, "keep": random.choice((0.4, 0.8))}
