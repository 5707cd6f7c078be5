"""The scores of the fits that have finished, their mean and spread, and where each figure comes from."""

from collections.abc import Iterator, Sequence

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math, total
from nnviz.core.frame import Notice
from nnviz.core.runs.divergence import DivergingFrame, Suspect
from nnviz.core.settings import Changes
from nnviz.core.supervised.confusion import Recalls
from nnviz.core.supervised.honesty import twins
from nnviz.core.supervised.problem import row_facts
from nnviz.core.supervised.settings import SupervisedSettings, suspects_among
from nnviz.formats.table import Table, brief
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.validation.scene.baselines import baselines_of
from nnviz.panels.validation.scene.settings import SWEEPS, ValidationSettings
from nnviz.panels.validation.scene.study import LOSS, SCORE, TRAIN_SCORE, Study
from nnviz.panels.validation.scene.verdict import Verdict

_MOST_TERMS = 50  # beyond this, a formula gives only their sum
_SUM, BEST = Id("sum"), Id("best")


def score_id(fit: int, column: int = SCORE) -> Id:
    return Id("score", (fit, column))


class ValidationFrame(DivergingFrame[ValidationSettings]):
    """Its position counts the finished fits."""

    def __init__(
        self, settings: ValidationSettings, position: int, data: Table | None, study: Study, running: bool
    ) -> None:
        super().__init__(settings, position, data)
        self.study, self.plan, self.running = study, study.plan, running
        self.division = self.plan.division
        self.end, self.folds = self.plan.fits, len(self.plan.folds)
        self.classes = self.plan.samples.classes
        self._measure_key = "accuracy" if self.classes else "mean_squared_error"
        self.table = study.table(position)
        self._scores = study.results().scores[:position]
        self._diverged = np.flatnonzero(np.isnan(self._scores[:, SCORE]))  # fits
        self.best = study.best() if self.plan.values and position >= self.plan.final else None
        latest = min(position - (position > 0 and not running), self.plan.final - 1)
        self.value = latest // self.folds if self.best is None else self.best  # the candidate on show
        if 0 <= settings.shown_value < len(self.plan.candidates):
            self.value = settings.shown_value
        self.fold = 0 if position >= self.plan.final else latest % self.folds
        if 0 <= settings.shown_fold < self.folds:
            self.fold = settings.shown_fold

    @property
    def trained(self) -> float:
        """The share of the next fit that is done. It is live, and moves on while the frame stays."""
        fit = self.study.fit if self.step == self.study.done else None
        return fit.state.position / fit.recipe.epochs if fit else 0.0

    def progress(self) -> str:
        return _("{done} of {all} trained").format(
            done=i18n.integer(self.step), all=i18n.integer(self.plan.fits)
        )

    def fit_of(self, fold: int) -> int:
        return self.value * self.folds + fold

    @property
    def fits(self) -> list[int]:
        """Those of the candidate on show, and then a sweep's final test."""
        return [*range(self.fit_of(0), self.fit_of(self.folds)), *[self.plan.final] * bool(self.plan.values)]

    @property
    def opened(self) -> int | None:
        """The fit that was clicked, or the only one."""
        fits, place = self.fits, self.settings.shown_fold if self.end > 1 else 0
        return fits[place] if 0 <= place < len(fits) else None

    @property
    def mapped(self) -> bool:
        """Whether any map is on show."""
        return self.settings.view == "maps" or self.opened is not None

    def name(self, fit: int) -> str:
        if fit == self.plan.final:
            return _("Final test")
        names = {"holdout": _("Split {number}"), "leave-one-out": _("Row {number}")}
        return names.get(self.settings.scheme, _("Fold {number}")).format(number=self.number(fit))

    def number(self, fit: int) -> int:
        """Of its fold, its split or its held-out row, from 1."""
        index = self.plan.held(fit)[0] if self.settings.scheme == "leave-one-out" else fit % self.folds
        return int(index) + 1

    def measure(self) -> str:
        return _("accuracy") if self.classes else _("mean squared error")

    def worded(self, number: Num, decimals: int = 1) -> str:
        if self.classes:
            return i18n.percent(number.value, decimals)
        return i18n.number(number.value, 3 if number.value < 10 else 1)

    def value_text(self, value: int) -> str:
        number = self.plan.values[value]
        return _("all") if self.settings.sweep == "batch_size" and not number else i18n.number(number)

    def diverged(self, fit: int) -> bool:
        return fit < self.step and bool(np.isnan(self._scores[fit, SCORE]))

    def score(self, fit: int, column: int = SCORE) -> Num | None:
        if fit >= self.step or self.diverged(fit):
            return None
        symbol = "s" if fit == self.plan.final else f"s_{{{fit % self.folds + 1}}}"
        return Num(float(self._scores[fit, column]), symbol, score_id(fit, column))

    def finished(self, value: int) -> int:
        """How many of a candidate's folds are done."""
        return min(max(self.step - value * self.folds, 0), self.folds)

    def scores(self, value: int, column: int = SCORE) -> Array:
        """Of a candidate's folds that are done."""
        return self.table[value, : self.finished(value), column]

    def mean(self, value: int, column: int = SCORE) -> Num | None:
        """Of the folds that are done. There is none if one of them diverged."""
        scores = self.scores(value, column)
        if not len(scores) or np.isnan(scores).any():
            return None
        return Num(float(scores.mean()), "μ", Id("mean", (value, column)))

    def spread(self, value: int) -> Num | None:
        if not self.mean(value) or self.finished(value) < 2:
            return None
        with np.errstate(all="ignore"):
            return Num(float(self.scores(value).std()), "σ", Id("spread", (value,)))

    @property
    def verdict(self) -> Verdict:
        """Of the candidate on show, over its finished folds."""
        return Verdict(self.division, slice(0, self.finished(self.value)), self.mean(self.value))

    @property
    def final_verdict(self) -> Verdict:
        """Of a sweep's final test."""
        done = self.step > self.plan.final
        return Verdict(self.division, slice(self.folds, self.folds + done), self.score(self.plan.final))

    def recalls(self, value: int) -> Recalls:
        """Over the held-out rows of a candidate's finished folds. A fold that kept no count is left out."""
        hits = self.study.hits[value * self.folds :][: self.finished(value)]
        counted = np.flatnonzero(~np.isnan(hits).any(axis=1))
        totals = baselines_of(self.division).class_counts(slice(0, len(hits)))[counted].sum(axis=0)
        return Recalls(hits[counted].sum(axis=0, dtype=int), totals, self.division.plane.class_names())

    def polish(self) -> Iterator[None]:
        if self.division.plane.from_table:
            yield from twins(self.plan.samples).work()
        yield from super().polish()

    def facts(self) -> str:
        """What the small maps show, and what must be known about the rows."""
        samples = self.plan.samples
        names = [*self.division.plane.column_names(), self.division.plane.target_name()]
        across, up = (brief(names[k]) for k in self.division.axes)
        maps = _("maps: {across} horizontal, {up} vertical").format(across=across, up=up)
        if len(samples.inputs) > 2:
            plain = samples.encoding.plain
            maps += _(", the others at their medians") if plain else _(", the others at their usual values")
        facts = row_facts(len(samples.y), samples.skipped, samples.gaps)
        facts += filter(None, (self.division.plane.group_facts(), maps if self.mapped else ""))
        if self.division.plane.from_table:
            scaled = _("standardised on each fold’s training rows")
            facts.append(scaled if self.settings.scaled else _("not standardised"))
            facts += self.verdict.repeated_facts()
        return self.division.plane.caption(facts)

    def for_boundary(self) -> Changes:
        """The same data and network, with the best value of the sweep."""
        chosen = self.plan.candidates[self.value if self.best is None else self.best]
        changes = {name: chosen.value_of(name) for name in SupervisedSettings.__struct_fields__}
        return {**changes, "strokes": [("erase", row, 0, 0) for row in self.division.dropped.tolist()]}

    def _failed_values(self) -> list[int]:
        """The candidates that diverged in some fold."""
        return sorted({fit // self.folds for fit in self._diverged.tolist() if fit != self.plan.final})

    @property
    def diverged_at(self) -> float | None:
        """In a sweep, only if no value does well: otherwise the values are the cause."""
        if not len(self._diverged) or 0 < len(self._failed_values()) < len(self.plan.candidates):
            return None
        return float(self._diverged[0])

    @property
    def sound(self) -> bool:
        """Against the loss of guessing. A sweep may well have poor values, so its best one counts."""
        guess = np.log(len(self.classes)) if self.classes else np.var(self.plan.samples.y)
        losses = self._scores[:, LOSS]
        typical = np.min if self.plan.values else np.mean
        return bool(np.isfinite(losses).all() and typical(losses) <= 3 * guess)

    def suspects(self) -> list[Suspect]:
        found = [one for one in suspects_among(self.settings) if self.settings.sweep not in one.changes]
        if self.plan.values and self.settings.values:
            cause = _("Every value of the sweep is too extreme.")
            found.append(Suspect(cause, _("the usual values"), {"values": ()}))
        return found

    def lower_rates(self) -> list[Suspect]:
        return [] if self.settings.sweep == "learning_rate" else super().lower_rates()

    def notice(self) -> Notice | None:
        if self.diverged_at is not None:
            return self.divergence(_("Training diverged in some folds, so there is no mean."))
        failed = self._failed_values()
        if failed and self.best is not None and self.settings.sweep != "learning_rate":
            text = _("Training diverged with these values of the sweep, so they have no mean: {values}.")
            text = text.format(values=i18n.separator().join(map(self.value_text, failed)))
            others = [value for k, value in enumerate(self.plan.values) if k not in failed]
            return Notice(text, _("Leave them out"), {"values": others}, restart=True)
        if self.division.gap:
            fold, k = self.division.gap
            text = _(
                "Fold {number} holds out no row of “{name}”, so its score says nothing about that class."
            )
            text = text.format(number=fold + 1, name=brief(self.division.plane.class_names()[k]))
            return Notice(text, _("Stratify"), {"scheme": "stratified"}, alarm=False, restart=True)
        if self.settings.scheme == "holdout" and self.folds > 1:
            text = _("Each score depends on which rows were drawn. k-fold holds out every row exactly once.")
            return Notice(text, _("Use k-fold"), {"scheme": "kfold"}, alarm=False, restart=True)
        return None

    def explain(self, id: Id) -> Explanation | None:
        candidates = len(self.plan.candidates)
        match id:
            case Id("score", (fit, column)) if result := self.score(fit, column):
                return self._explain_score(fit, column, result)
            case Id("mean", (value, column)) if value < candidates and (result := self.mean(value, column)):
                return self._explain_mean(value, column, result)
            case Id("spread", (value,)) if value < candidates and (result := self.spread(value)):
                return self._explain_spread(value, result)
            case Id("count", (fit, k)) if fit < self.plan.fits and k < len(self.classes):
                text = _(
                    "{count} of the {rows} rows held out here are “{name}”. In all the data, {share} are."
                )
                counts, name = self.plan.balance(fit), self.division.plane.class_names()[k]
                share = i18n.percent(float((self.division.labels == k).mean()))
                text = text.format(count=counts[k], rows=sum(counts), name=name, share=share)
                return Explanation(_("Class balance."), text)
            case Id("baseline", (start, stop)) if start < stop <= self.folds + bool(self.plan.values):
                return Verdict(self.division, slice(start, stop), None).explain()
            case Id("recall"):
                return self.recalls(self.value).explain(id)
            case Id("sum"):
                return Explanation(_("A sum."), _("It has one term for each row, or for each fold."))
            case Id("best") if self.best is not None:
                text = _(
                    "Of the values tried for {setting}, it has the best mean score; a tie goes to the lower "
                    "loss. That score chose it, so it is optimistic. The final test is not."
                )
                return Explanation(_("The best value."), text.format(setting=_(SWEEPS[self.settings.sweep])))
        return None

    def _explain_score(self, fit: int, column: int, result: Num) -> Explanation:
        held = len(self.plan.held(fit))
        trained = len(self.division.pool) - held * (fit != self.plan.final)
        rows = held if column == SCORE else trained
        found = self.study.sums.item(fit, column)
        if self.classes:
            above, rule = Num(found, given=True), math(r"\frac{1}{n} Σ_i [ŷ_i = y_i]")
            meaning = _("The score is the accuracy.")
        else:
            above, rule = Num(found, "Σ (ŷ − y)^2", _SUM), math(r"\frac{1}{n} Σ_i (ŷ_i − y_i)^2")
            meaning = _("The score is the mean squared error, so lower is better.")
        text = (
            _("A new network was trained on {trained} rows, and scored on {held} that it never saw.")
            if column == SCORE
            else _("A new network was trained on {trained} rows, and scored on those same rows.")
        )
        share = math(r"\frac{#}{#}", above, Num(rows, "" if self.classes else "n", given=True))
        text = text.format(trained=i18n.integer(trained), held=i18n.integer(held))
        equation = Equation(result, None, rule) if np.isnan(found) else Equation(result, share)
        return Explanation(f"{self.name(fit)}.", f"{text} {meaning}", [equation])

    def _terms(self, value: int, column: int) -> Iterator[Num]:
        fits = range(value * self.folds, value * self.folds + self.finished(value))
        return filter(None, (self.score(fit, column) for fit in fits))

    def _explain_mean(self, value: int, column: int, result: Num) -> Explanation:
        count = self.finished(value)
        summed = Num(sum(self.scores(value, column).tolist()), id=_SUM)
        above = summed if count > _MOST_TERMS else total(self._terms(value, column))
        formula = math(r"\frac{#}{#}", above, Num(count, "k", given=True))
        text = _("Each score comes from rows that its network never saw. Their mean depends less on luck.")
        if column == TRAIN_SCORE:
            text = _(
                "Each score comes from the rows that its network learned from, so it flatters the network."
            )
        equation = Equation(result, formula, math(r"\frac{1}{k} Σ_i s_i"))
        return Explanation(_("The mean score."), text, [equation])

    def _explain_spread(self, value: int, result: Num) -> Explanation:
        count, mean = self.finished(value), self.mean(value) or result
        with np.errstate(all="ignore"):
            summed = Num(float(np.square(self.scores(value) - mean.value).sum()), id=_SUM)
        squares = (math("(# − #)^2", score, mean) for score in self._terms(value, SCORE))
        above = summed if count > _MOST_TERMS else total(squares, most=3)
        formula = math(r"\sqrt{\frac{#}{#}}", above, Num(count, "k", given=True))
        text = _("The standard deviation of the scores: how far one split alone may be from the mean.")
        rule = math(r"\sqrt{\frac{1}{k} Σ_i (s_i − μ)^2}")
        return Explanation(_("The standard deviation."), text, [Equation(result, formula, rule)])

    def numbers(self) -> dict[str, object]:
        def plain(number: Num | None) -> float | None:
            return number.value if number else None

        plan, values = self.plan, range(len(self.plan.values))
        value = self.value if self.best is None else self.best
        verdict = Verdict(self.division, slice(0, self.finished(value)), self.mean(value))
        numbers = {
            "target": plan.samples.target,
            "rows": len(self.division.labels),
            "rows_skipped": plan.samples.skipped,
            "classes": self.classes,
            "measure": self._measure_key,
            "folds": list(plan.folds),
            "class_counts": [plan.balance(fold) for fold in range(self.folds)] if self.classes else None,
            "scores": self.scores(value),
            "mean_score": plain(self.mean(value)),
            "std_score": plain(self.spread(value)),
            "baseline": plain(verdict.baseline),
            "baselines": baselines_of(self.division).scores(verdict.folds),
            "beats_baseline": verdict.leads(verdict.count_repeated()),
            "test_rows_in_training": verdict.count_repeated(),
            "recall": self.recalls(value).recalls() if self.classes else None,
            "diverged": len(self._diverged) > 0,
        }
        if plan.values:
            numbers |= {
                "values": plan.values,
                "mean_scores": [plain(self.mean(value)) for value in values],
                "mean_train_scores": [plain(self.mean(value, TRAIN_SCORE)) for value in values],
                "best_value": None if self.best is None else plan.values[self.best],
                "test_rows": self.division.apart,
                "test_score": plain(self.score(plan.final)),
                "test_baseline": plain(self.final_verdict.baseline),
            }
        return numbers

    def results(self) -> Iterator[Sequence[str | float]]:
        """A heading, and a row for each finished fit."""
        plan, measure = self.plan, self._measure_key
        swept = [self.settings.sweep] * bool(plan.values)
        yield [*swept, "fold", "held_out_rows", *self.classes, measure, f"train_{measure}"]
        for fit, scores in enumerate(self._scores[:, [SCORE, TRAIN_SCORE]].tolist()):
            candidate = self.study.candidate(fit)
            value = ["" if candidate is None else plan.values[candidate] for _heading in swept]
            fold = "test" if fit == plan.final else fit % self.folds + 1
            counts = plan.balance(fit) if self.classes else []
            yield [*value, fold, len(plan.held(fit)), *counts, *(["", ""] if self.diverged(fit) else scores)]
