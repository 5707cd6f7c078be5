"""A run's scores beside their baselines, and whether the test score is a success."""

from functools import lru_cache

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.runs.network import NetworkRun
from nnviz.core.supervised import learning
from nnviz.core.supervised.confusion import Confusion
from nnviz.core.supervised.honesty import baseline_words, twins, verdict_words
from nnviz.core.supervised.learning import PARTS, Part
from nnviz.core.supervised.problem import Problem
from nnviz.i18n import _, ngettext
from nnviz.model.baselines import Baseline, less_wrong, more_accurate


@lru_cache(maxsize=2)
def _baselines(problem: Problem) -> dict[Part, Baseline]:
    """Of the parts that have rows."""
    y, classes = problem.samples.y, len(problem.samples.classes)
    trained, found = y[~problem.test], {}
    for part, scored in zip(PARTS, (trained, y[problem.test]), strict=True):
        if len(trained) and len(scored):
            found[part] = (
                Baseline.of_classes(*(np.bincount(rows, minlength=classes) for rows in (trained, scored)))
                if classes
                else Baseline.of_values(float(trained.mean()), scored)
            )
    return found


@lru_cache(maxsize=2)
def repeated_rows(problem: Problem) -> int:
    """How many test rows are also training rows."""
    numbers, trained = twins(problem.samples).finished(), np.zeros(len(problem.test), bool)
    trained[numbers[~problem.test]] = True
    return int(trained[numbers[problem.test]].sum())


class Scores:
    """A score is an accuracy or, in a regression, the typical error in the target's units."""

    def __init__(self, problem: Problem, run: NetworkRun) -> None:
        self._problem, self._run, self._classes = problem, run, problem.samples.classes
        self.judged: Part = "test" if len(run.recipe.test) else "train"  # the rows to look into

    def score(self, part: Part) -> Num | None:
        if self._classes:
            return learning.score(self._run, part, "accuracy")
        if not (loss := learning.score(self._run, part, "loss")):
            return None
        return Num(self._unit.value * (2 * loss.value) ** 0.5, "E", Id("error", (PARTS.index(part),)))

    @property
    def _unit(self) -> Num:
        return Num(self._problem.target_scaler.deviation.item(), "σ_y", given=True)

    def baseline(self, part: Part) -> Num | None:
        if not (found := _baselines(self._problem).get(part)):
            return None
        return Num(
            found.score if self._classes else found.score**0.5, id=Id("baseline", (PARTS.index(part),))
        )

    @property
    def baseline_answer(self) -> float | None:
        """A class's number, or a value."""
        found = _baselines(self._problem).get("train")
        return found.answer if found else None

    @property
    def confusion(self) -> Confusion | None:
        counts = learning.confusion(self._run, self.judged)
        return None if counts is None else Confusion(counts, self._problem.class_names())

    @property
    def repeated(self) -> int | None:
        """None while a large table's are being counted. Generated points are drawn one by one."""
        if not self._problem.from_table:
            return 0
        return None if twins(self._problem.samples).result is None else repeated_rows(self._problem)

    def repeated_facts(self) -> list[str]:
        if not self._problem.from_table or self.judged == "train" or (count := self.repeated) is None:
            return []
        if not count:
            return [_("no test row is also a training row")]
        text = ngettext(
            "{count} of the {rows} test rows is also a training row",
            "{count} of the {rows} test rows are also training rows",
            count,
        )
        return [text.format(count=i18n.integer(count), rows=i18n.integer(len(self._run.recipe.test)))]

    def _leads(self, repeated: int) -> bool:
        score, baseline, rows = self.score("test"), self.baseline("test"), len(self._run.recipe.test)
        if not (score and baseline):
            return False
        if self._classes:
            return more_accurate(score.value, baseline.value, rows, repeated)
        return less_wrong(score.value * score.value, baseline.value * baseline.value, rows, repeated)

    @property
    def success(self) -> bool:
        """Whether the test score beats its baseline by more than luck or repeated rows would."""
        return self.repeated is not None and self._leads(self.repeated)

    def verdict(self) -> str:
        """Of the test score, in a few words."""
        score, baseline = self.score("test"), self.baseline("test")
        if not (score and baseline) or self.repeated is None:
            return ""
        ahead = score.value > baseline.value if self._classes else score.value < baseline.value
        return verdict_words(self.success, ahead, self.repeated * self._leads(0))

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("error", (index,)) if error := self.score(part := PARTS[index]):
                text = _(
                    "It is the size of a typical error, in the target’s own units. The loss L is half the "
                    "mean squared error, after any standardising."
                )
                root = math(r"\sqrt{2 × #}", learning.score(self._run, part, "loss") or error)
                formula = math("# × #", self._unit, root) if self._problem.scaled else root
                return Explanation(_("Root mean squared error."), text, [Equation(error, formula)])
            case Id("baseline", (index,)) if result := self.baseline(part := PARTS[index]):
                found = _baselines(self._problem)[part]
                share = math(r"\frac{#}{#}", Num(found.total, given=True), Num(found.rows, given=True))
                equation = Equation(result, share if self._classes else math(r"\sqrt{#}", share))
                note = _(
                    "A test score is green only if it beats this by more than luck or repeated rows would."
                )
                text = baseline_words(found, self._problem.class_names())
                return Explanation(_("The baseline."), text, [equation], note)
        return confusion.explain(id) if (confusion := self.confusion) else None

    def numbers(self) -> dict[str, object]:
        def plain(number: Num | None) -> float | None:
            return number.value if number else None

        repeated, answer = repeated_rows(self._problem), self.baseline_answer
        found: dict[str, object] = {
            "baseline": plain(self.baseline(self.judged)),
            "baseline_answer": self._classes[int(answer)] if self._classes and answer is not None else answer,
            "train_baseline": plain(self.baseline("train")),
            "beats_baseline": self._leads(repeated),
            "test_rows_in_training": repeated,
        }
        for part in PARTS:
            counts = learning.confusion(self._run, part)
            found[f"{part}_recall"] = None if counts is None else Confusion(counts, ()).recalls()
            found[f"{part}_error"] = None if self._classes else plain(self.score(part))
        return found
