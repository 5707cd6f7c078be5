"""L2 and dropout by hand. A step's card shows a whole vector, and a click one entry."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, Row, math, total
from nnviz.core.frame import Notice
from nnviz.core.quantity import EntryFormula, Quantity
from nnviz.core.settings import Changes
from nnviz.core.steps import SteppedFrame
from nnviz.i18n import N_, _, number
from nnviz.model.arrays import Array
from nnviz.model.dropout import at_inference, draw_masks, in_training
from nnviz.model.initializers import random_stream
from nnviz.model.losses import penalty, penalty_gradient
from nnviz.model.optimizers import Optimizer
from nnviz.model.training import DropoutName
from nnviz.panels.regularization.scene.settings import RegularizationSettings

FORMS: tuple[DropoutName, ...] = ("classic", "inverted")
INFERENCE, MEAN = 4, 6  # the first step of each
DRAWS = (10, 100, 10_000)  # the masks that each step from MEAN on has drawn
_LATER_MASKS = 6
_MEAN_WORDS = (
    N_("The mean over many masks."),
    N_("Of n masks, k keep a unit. As k/n nears p, the mean in training nears the value at inference."),
)


def entrywise(rule: str, *operands: Num | Quantity) -> EntryFormula:
    """The formula of one entry or, given no index, of the whole vector."""

    def formula(i: int | None = None) -> Row:
        if i is None:
            return math(rule, *(x if isinstance(x, Num) else x.matrix() for x in operands))
        return math(rule.replace("⊙", "×"), *(x if isinstance(x, Num) else x[i] for x in operands))

    return formula


class _EntrywiseFrame(SteppedFrame[RegularizationSettings]):
    """The formulas of its vectors are `entrywise`."""

    def explanation(self) -> Explanation | None:
        vector = self.steps.quantity_of(self.now.about)
        if vector is None or not vector.shape:
            return super().explanation()
        return self.card(vector.id, [Equation(vector.matrix(), vector.formula() if vector.formula else None)])


class PenaltyFrame(_EntrywiseFrame):
    """From the weights to the total loss, and the update that shrinks them."""

    words: ClassVar = {
        "square": (
            N_("Square each weight."),
            N_("The sign no longer matters, and the largest weights count by far the most."),
        ),
        "sum": (N_("Add up the squares."), N_("One number now says how large the weights are.")),
        "penalty": (
            N_("The penalty."),
            N_("λ says how much that size matters. The half will cancel in the derivative."),
        ),
        "total": (
            N_("The total loss."),
            N_("The loss on the data rewards a good fit, and the penalty rewards small weights."),
        ),
        "gradient": (
            N_("The penalty’s gradient."),
            N_("Each weight is pulled towards zero, in proportion to its size."),
        ),
        "updated": (
            N_("The update shrinks them."),
            N_("This is the penalty’s part. In training, the data’s gradient is added to g."),
        ),
        "decayed": (
            N_("Weight decay."),
            N_("Every update multiplies by 1 − ηλ, so a weight that the data does not hold up fades away."),
        ),
    }

    def calculate(self, settings: RegularizationSettings) -> None:
        steps, values = self.steps, np.array(settings.weights)
        self.weights = w = Quantity("w", r"\bold{w}", values, role="signed", given=True, entry="w_{#}")
        self.l2 = l2 = Num(settings.l2, "λ", Id("l2"), given=True, decimals=8)
        self.loss = Num(settings.data_loss, "L", Id("loss"), given=True)
        rate = Num(settings.learning_rate, "η", given=True, decimals=8)

        self.squares = self._step(
            Quantity("square", "", values**2, entrywise("# ⊙ #", w, w), entry="w_{#}^2")
        )
        self.sum = steps.number("sum", "Σ w^2", float(values @ values), total(self.squares, most=6))
        half = math(r"\frac{#}{2} × #", l2, self.sum)
        self.penalty = steps.number("penalty", "R", penalty(values, l2=l2.value), half)
        both = math("# + #", self.loss, self.penalty)
        self.total = steps.number("total", "J", self.loss.value + self.penalty.value, both)
        for figure in self.sum, self.penalty, self.total:
            steps.add(figure)

        gradient, formula = penalty_gradient(values, l2=l2.value), entrywise("# × #", l2, w)
        self.gradient = self._step(
            Quantity("gradient", r"\bold{g}", gradient, formula, role="gradient", entry="g_{#}")
        )
        descent, formula = Optimizer("sgd", values.copy()), entrywise("# − # × #", w, rate, self.gradient)
        descent.update(gradient, rate.value)
        self.updated = self._step(
            Quantity("updated", r"\bold{w}′", descent.parameters, formula, role="signed", entry="w′_{#}")
        )

        t = Num(settings.updates, "t", given=True)
        self.times = np.unique(np.linspace(0, t.value, 120).round())
        with np.errstate(all="ignore"):  # each update multiplies by the same factor
            self.paths = np.outer(values, (1 - rate.value * l2.value) ** self.times)
        self.paths[values == 0] = 0  # also where that power has overflowed
        formula = entrywise("(1 − # × #)^# × #", rate, l2, t, w)
        self.decayed = self._step(
            Quantity("decayed", r"\bold{w}(t)", self.paths[:, -1], formula, role="signed", entry="w_{#}(t)")
        )

    def _step(self, vector: Quantity) -> Quantity:
        self.steps.add(self.steps.define(vector))
        return vector

    def overview(self) -> Explanation:
        text = _("Training lowers the total J, so a large weight must earn its keep. Biases are left out.")
        rule = math(r"J = L + \frac{λ}{2} Σ_i w_i^2")
        return Explanation(_("The L2 penalty."), text, [Equation(symbols=rule)])

    def notice(self) -> Notice | None:
        product = self.settings.learning_rate * self.settings.l2
        if product <= 1:
            return None
        text = _(
            "With ηλ = {product}, each update overshoots zero. Beyond 2, the weights grow instead of fading."
        )
        rate = float(f"{0.1 / self.settings.l2:.2g}")
        cure = _("Use η = {rate}").format(rate=number(rate))
        return Notice(text.format(product=number(product)), cure, {"learning_rate": rate})

    def numbers(self) -> dict[str, object]:
        return {
            "weights": self.settings.weights,
            "sum_of_squares": self.sum.value,
            "penalty": self.penalty.value,
            "total_loss": self.total.value,
            "squares": self.squares.values.tolist(),
            "grad_penalty": self.gradient.values.tolist(),
            "updated_weights": self.updated.values.tolist(),
            "decayed_weights": self.decayed.values.tolist(),
        }

    def results(self) -> list[Sequence[str | float]]:
        vectors = (self.weights, self.squares, self.gradient, self.updated, self.decayed)
        rows = np.column_stack([vector.values for vector in vectors]).tolist()
        return [["weight", "square", "grad_penalty", "updated", "decayed"], *rows]

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        weights = random.integers(1, 21, 4) * random.choice((-1, 1), 4) / 10
        loss, l2 = random.integers(10, 90) / 100, random.choice((0.02, 0.1, 0.2))
        return {"weights": weights, "data_loss": loss, "l2": l2, "learning_rate": 0.1, "updates": 2}


@lru_cache(maxsize=2)
def _kept(units: int, keep: float, seed: int) -> Array:
    """(masks, units): how often each unit has been kept so far."""
    return draw_masks(DRAWS[-1], units, keep, seed).cumsum(axis=0)


class DropoutFrame(_EntrywiseFrame):
    """One mask, both forms in training and at inference, and the mean over many masks."""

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
        self.later_masks = np.diff(kept[: _LATER_MASKS + 1], axis=0).astype(int)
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

    @property
    def dropping(self) -> bool:
        """Whether the step is about training under the one mask."""
        return self.step < INFERENCE

    @property
    def form(self) -> DropoutName:
        """That of the step's card."""
        return "inverted" if self.topic.startswith("inverted") else "classic"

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
