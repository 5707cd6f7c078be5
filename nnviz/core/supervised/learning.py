"""What the panels that train have in common: their settings' types, and explaining a run's figures."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from nnviz import i18n
from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num, math, total
from nnviz.core.frame import Notice
from nnviz.core.runs.divergence import DivergingFrame, Suspect
from nnviz.core.runs.network import NetworkRun
from nnviz.core.runs.network_slices import examples_at_once, forward_effort
from nnviz.core.runs.scene import TrainingFrame
from nnviz.core.runs.slices import SLICE
from nnviz.core.settings import LEARNING, NETWORK, Control, Group, S
from nnviz.i18n import N_, _
from nnviz.model.activations import ActivationName
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.initializers import InitName
from nnviz.model.optimizers import OptimizerName, ScheduleName
from nnviz.model.training import DropoutName, Examples

REGULARIZATION = Group(N_("Regularisation"), folded=True)
LAST_SEED = 2**32 - 1

Activation = Annotated[ActivationName, Control(N_("Activation"), NETWORK, names.ACTIVATIONS)]
Init = Annotated[InitName, Control(N_("Initialisation"), NETWORK, names.INITS)]
Seed = Annotated[int, Meta(ge=0, le=LAST_SEED), Control(N_("Seed"), NETWORK)]
Optimizer = Annotated[OptimizerName, Control(N_("Optimiser"), LEARNING, names.OPTIMIZERS)]
Schedule = Annotated[ScheduleName, Control(N_("Learning rate schedule"), LEARNING, names.SCHEDULES)]
BatchSize = Annotated[int, Meta(ge=0, le=1_000_000), Control(N_("Batch size"), LEARNING, empty=N_("all"))]
Clip = Annotated[float, Meta(ge=0, le=1e6), Control(N_("Gradient clipping"), REGULARIZATION, empty=N_("off"))]
L1 = Annotated[float, Meta(ge=0, le=100), Control(N_("L1 penalty λ₁"), REGULARIZATION, slider=(0, 0.02))]
L2 = Annotated[float, Meta(ge=0, le=100), Control(N_("L2 penalty λ₂"), REGULARIZATION, slider=(0, 0.1))]
Keep = Annotated[
    float,
    Meta(ge=0.01, le=1),
    Control(N_("Dropout: keep probability p"), REGULARIZATION, slider=(0.2, 1)),
]
Dropout = Annotated[
    DropoutName,
    Control(N_("Dropout form"), REGULARIZATION, names.DROPOUTS, when=lambda settings: settings.keep < 1),
]

Part = Literal["train", "test"]
Measure = Literal["loss", "accuracy", "penalty"]
PARTS: tuple[Part, ...] = ("train", "test")  # an id's place has an index into these
_SYMBOLS = {"loss": "L", "accuracy": "", "penalty": "R"}
_ROWS_SHOWN = 3
_MOST_EFFORT = 2 * SLICE  # rows that take longer are not added up again for a formula


def score(run: NetworkRun, part: Part, measure: Measure, owner: int = 0) -> Num | None:
    """Its id is `Id(measure, (owner, part))`, where `owner` tells runs apart."""
    metrics = run.metrics
    values = {
        "loss": (metrics.train_loss, metrics.test_loss),
        "accuracy": (metrics.train_accuracy, metrics.test_accuracy),
        "penalty": (metrics.penalty, None),
    }
    index = PARTS.index(part)
    value = values[measure][index]
    return None if value is None else Num(value, _SYMBOLS[measure], Id(measure, (owner, index)))


def confusion(run: NetworkRun, part: Part) -> Array | None:
    return run.metrics.train_confusion if part == "train" else run.metrics.test_confusion


def _examples(run: NetworkRun, part: Part) -> Examples:
    return run.recipe.train if part == "train" else run.recipe.test


def explain_score(run: NetworkRun, id: Id) -> Explanation | None:
    """Explains a `score`, and the numbers in that explanation. Each id's place begins with the `owner`."""
    match id:
        case Id("loss", (owner, part)) if result := score(run, PARTS[part], "loss", owner):
            return _mean_loss(run, PARTS[part], result, owner)
        case Id("accuracy", (owner, part)) if result := score(run, PARTS[part], "accuracy", owner):
            return _accuracy(run, PARTS[part], result)
        case Id("penalty", (owner, part)) if result := score(run, PARTS[part], "penalty", owner):
            return _penalty(run, result, owner)
        case Id("row loss", (owner, part, row)) if row < len(_examples(run, PARTS[part])):
            return Explanation(
                _("One row’s loss."),
                _("It compares the output ŷ with the target y."),
                [row_loss(run, PARTS[part], row, owner)],
            )
        case Id("row output"):
            return Explanation(
                _("An output."),
                _("It comes from the forward pass, which “Network, step by step” follows number by number."),
            )
        case Id("other rows"):
            return Explanation(_("The other rows."), _("Their losses are added up in the same way."))
        case Id("weight sum"):
            return Explanation(_("A sum over all the weights."), _("Biases are left out."))
    return None


def row_loss(run: NetworkRun, part: Part, row: int, owner: int = 0) -> Equation:
    examples, place = _examples(run, part), (owner, PARTS.index(part), row)
    targets = examples.y[row]
    work = trace(
        run.inference_network().copy(np.float64), examples.x[row : row + 1], targets, run.recipe.silenced
    )

    def output(k: int) -> Num:
        symbol = "ŷ" if len(targets) == 1 else f"ŷ_{{{k + 1}}}"
        return Num(float(work.a[-1][k, 0]), symbol, Id("row output", (*place, k)))

    if run.architecture.loss == "squared":
        squares = (
            math("(# − #)^2", output(k), Num(y, "y", given=True)) for k, y in enumerate(targets.tolist())
        )
        formula = math("½ × (#)", total(squares))
    else:
        formula = math("−ln(#)" if targets.any() else "−ln(1 − #)", output(int(targets.argmax())))
    return Equation(Num(work.loss, f"L_{{{row + 1}}}", Id("row loss", place)), formula)


def _loss_of_rows(run: NetworkRun, part: Part, first: int, stop: int) -> float:
    """The sum of their losses."""
    examples, network = _examples(run, part), run.inference_network().copy(np.float64)
    size = examples_at_once(run.architecture)
    blocks = (slice(start, start + size) for start in range(first, stop, size))
    return sum(
        len(examples.y[rows]) * trace(network, examples.x[rows], examples.y[rows], run.recipe.silenced).loss
        for rows in blocks
    )


def _mean_loss(run: NetworkRun, part: Part, result: Num, owner: int) -> Explanation:
    rows, rule = len(_examples(run, part)), math(r"\frac{1}{n} Σ_i L_i")
    title = _("Training loss.") if part == "train" else _("Test loss.")
    text = _("It is the mean of the rows’ losses ({loss}), without any penalty or dropout.")
    text = text.format(loss=_(names.LOSSES[run.architecture.loss]))
    shown = [row_loss(run, part, row, owner) for row in range(min(rows, _ROWS_SHOWN))]
    if forward_effort(run.architecture, rows) > _MOST_EFFORT:
        return Explanation(title, text, [Equation(result, None, rule), shown[0]])
    terms, note = [row.result for row in shown if isinstance(row.result, Num)], ""
    if rows > len(terms):
        others = _loss_of_rows(run, part, len(terms), rows)
        terms.append(Num(others, id=Id("other rows", (owner, PARTS.index(part)))))
        note = _("The last term stands for all the other rows.")
    mean = math(r"\frac{#}{#}", total(terms), Num(rows, "n", given=True))
    return Explanation(title, text, [Equation(result, mean, rule)], note)


def _accuracy(run: NetworkRun, part: Part, result: Num) -> Explanation:
    counts = confusion(run, part)
    assert counts is not None
    share = math(r"\frac{#}{#}", Num(int(counts.trace()), given=True), Num(int(counts.sum()), given=True))
    text = _("It is the fraction of the rows whose predicted class is the true one.")
    return Explanation(
        _("Training accuracy.") if part == "train" else _("Test accuracy."), text, [Equation(result, share)]
    )


def _penalty(run: NetworkRun, result: Num, owner: int) -> Explanation:
    weights, recipe = run.network.parameters[run.architecture.is_weight].astype(float), run.recipe
    sizes = Num(float(np.abs(weights).sum()), "Σ |w|", Id("weight sum", (owner, 1)))
    squares = Num(float(weights @ weights), "Σ w^2", Id("weight sum", (owner, 2)))
    l1, l2 = (Num(value, f"λ_{k}", given=True, decimals=8) for k, value in ((1, recipe.l1), (2, recipe.l2)))
    terms = [math("# × #", l1, sizes)] if recipe.l1 else []
    if recipe.l2 or not recipe.l1:
        terms.append(math(r"\frac{#}{2} × #", l2, squares))
    return Explanation(
        _("The penalty."),
        _("Training lowers the sum of the loss and the penalty."),
        [Equation(result, total(terms))],
    )


def diverged_at(runs: Sequence[NetworkRun]) -> float | None:
    return min((run.position for run in runs if run.diverged), default=None)


def is_sound(run: NetworkRun) -> bool:
    """Whether its training loss ended at no more than twice what it began with."""
    first, last = run.history["train_loss"][[0, -1]]
    return bool(last <= 2 * first)


class LearningFrame(TrainingFrame[S], DivergingFrame[S]):
    """It has diverged as soon as one of its runs has."""

    def notice(self) -> Notice | None:
        return None if self.diverged_at is None else self.divergence(_("Training diverged."))

    @property
    def diverged_at(self) -> float | None:
        return diverged_at(self.runs)

    @property
    def sound(self) -> bool:
        return all(map(is_sound, self.runs))


def large_start(init: InitName, deviation: float) -> list[Suspect]:
    cause = _(
        "The initial weights, with a standard deviation of {deviation}, are too large for this network."
    )
    cause = cause.format(deviation=i18n.number(deviation))
    remedy = Suspect(cause, _("Xavier initialisation"), {"init": "xavier-normal"})
    return [remedy] if init == "normal" and deviation >= 1 else []


def heavy_dropout(keep: float) -> list[Suspect]:
    cause = _("With p = {keep}, dropout keeps so few units that the gradient swings wildly.")
    remedy = Suspect(cause.format(keep=i18n.number(keep)), f"p = {i18n.number(0.8)}", {"keep": 0.8})
    return [remedy] if keep < 0.5 else []


def changed_midway(edits: Sequence[float]) -> list[Suspect]:
    cause = _("It followed a change made during training. From the start, these settings do well.")
    return [Suspect(cause, _("the same settings"), {})] if edits else []
