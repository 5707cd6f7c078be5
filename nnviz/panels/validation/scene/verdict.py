"""A mean score, or the final test's, beside its baseline."""

from dataclasses import dataclass

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.supervised.honesty import twins, verdict_words
from nnviz.i18n import _, ngettext
from nnviz.model.baselines import less_wrong, more_accurate
from nnviz.panels.validation.scene.baselines import baselines_of
from nnviz.panels.validation.scene.division import Division


@dataclass(frozen=True)
class Verdict:
    """`folds` are those that the `score` is the mean of, as `FoldBaselines` numbers them."""

    division: Division
    folds: slice
    score: Num | None

    @property
    def baseline(self) -> Num | None:
        scores = baselines_of(self.division).scores(self.folds)
        id = Id("baseline", (self.folds.start, self.folds.stop))
        return Num(float(scores.mean()), id=id) if len(scores) else None

    def count_repeated(self) -> int:
        return baselines_of(self.division).repeated(self.folds)

    @property
    def repeated(self) -> int | None:
        """None while a large table's are being counted. Generated points are drawn one by one."""
        if not self.division.plane.from_table:
            return 0
        return None if twins(self.division.samples).result is None else self.count_repeated()

    def leads(self, repeated: int) -> bool:
        if not (self.score and (baseline := self.baseline)):
            return False
        baselines = baselines_of(self.division)
        rows = baselines.rows(self.folds)
        distinct = min(rows, len(self.division.labels))  # hold-out splits score some rows again
        repeated = round(repeated * distinct / rows)
        if self.division.samples.classes:
            return more_accurate(
                self.score.value, max(baseline.value, baselines.commonest_share), distinct, repeated
            )
        return less_wrong(self.score.value, baseline.value, distinct, repeated)

    @property
    def success(self) -> bool:
        return (repeated := self.repeated) is not None and self.leads(repeated)

    def words(self) -> str:
        if not (self.score and (baseline := self.baseline)) or (repeated := self.repeated) is None:
            return ""
        lead = self.score.value - baseline.value
        return verdict_words(
            self.success, lead > 0 if self.division.samples.classes else lead < 0, repeated * self.leads(0)
        )

    def repeated_facts(self) -> list[str]:
        if not (self.division.plane.from_table and self.baseline) or (count := self.repeated) is None:
            return []
        if not count:
            return [_("no held-out row is also a training row")]
        text = ngettext(
            "{count} of the {rows} held-out rows is also a training row",
            "{count} of the {rows} held-out rows are also training rows",
            count,
        )
        rows = baselines_of(self.division).rows(self.folds)
        return [text.format(count=i18n.integer(count), rows=i18n.integer(rows))]

    def explain(self) -> Explanation | None:
        if not (baseline := self.baseline):
            return None
        baselines, classes = baselines_of(self.division), self.division.samples.classes
        scores = baselines.scores(self.folds)
        if len(scores) == 1:
            found = baselines.of(self.folds.start)
            above, below = Num(found.total, given=True), found.rows
        else:
            above, below = Num(float(scores.sum()), id=Id("sum")), len(scores)
        text = (
            _("It is the accuracy of always predicting the most common class of each fold’s training rows.")
            if classes
            else _("It is the error of always predicting the mean of each fold’s training rows.")
        )
        note = _("A test score is green only if it beats this by more than luck or repeated rows would.")
        if classes and baseline.value < 0.8 * baselines.commonest_share:
            note = _(
                "Holding out a row makes its class rarer, so this is low. The most common class has {share}."
            )
            note = note.format(share=i18n.percent(baselines.commonest_share))
        share = math(r"\frac{#}{#}", above, Num(below, given=True))
        return Explanation(_("The baseline."), text, [Equation(baseline, share)], note)
