"""A confusion matrix as live numbers: its counts, and each class's recall."""

from collections.abc import Sequence

from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.quantity import Quantity
from nnviz.i18n import _
from nnviz.model.arrays import Array


class Recalls:
    """Of each class's `totals` rows, `hits` were classified rightly. The ids are `Id("recall", (j,))`."""

    def __init__(self, hits: Array, totals: Array, names: Sequence[str]) -> None:
        self.hits: list[int] = hits.tolist()
        self.totals: list[int] = totals.tolist()
        self.names = names

    def recall(self, j: int) -> Num | None:
        """None for a class that has no row here."""
        return Num(self.hits[j] / self.totals[j], id=Id("recall", (j,))) if self.totals[j] else None

    def recalls(self) -> list[float | None]:
        return [hits / total if total else None for hits, total in zip(self.hits, self.totals, strict=True)]

    def _found(self, j: int) -> Num:
        return Num(self.hits[j], given=True)

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("recall", (j,)) if j < len(self.names) and (recall := self.recall(j)):
                text = _("It is the fraction of the rows of “{name}” that the network predicts as “{name}”.")
                share = math(r"\frac{#}{#}", self._found(j), Num(self.totals[j], given=True))
                return Explanation(_("Recall."), text.format(name=self.names[j]), [Equation(recall, share)])
        return None


class Confusion(Recalls):
    """`counts` has a row for each true class. Their ids are `Id("count", (j, i))`."""

    def __init__(self, counts: Array, names: Sequence[str]) -> None:
        super().__init__(counts.diagonal(), counts.sum(axis=1), names)
        self.counts, self.entries = counts, Quantity("count", "", counts, given=True)

    def _found(self, j: int) -> Num:
        return self.entries[j, j]

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("count", (j, i)) if self.entries.has((j, i)):
                text = _(
                    "It is the number of rows whose true class is “{actual}” and whose predicted class is "
                    "“{predicted}”."
                )
                return Explanation(_("A count."), text.format(actual=self.names[j], predicted=self.names[i]))
        return super().explain(id)
