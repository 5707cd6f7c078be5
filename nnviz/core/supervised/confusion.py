"""A confusion matrix as live numbers: its counts, and each class's recall."""

from collections.abc import Sequence

from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.quantity import Quantity
from nnviz.i18n import _
from nnviz.model.arrays import Array


class Confusion:
    """`counts` has a row for each true class. The ids are `Id("count", (j, i))` and `Id("recall", (j,))`."""

    def __init__(self, counts: Array, names: Sequence[str]) -> None:
        self.counts, self.names = counts, names
        self.entries = Quantity("count", "", counts, given=True)
        self.totals: list[int] = counts.sum(axis=1).tolist()

    def recall(self, j: int) -> Num | None:
        """None for a class that has no row here."""
        return Num(self.counts.item(j, j) / self.totals[j], id=Id("recall", (j,))) if self.totals[j] else None

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("count", (j, i)) if self.entries.has((j, i)):
                text = _(
                    "The number of rows that are “{actual}” and that the network takes for “{predicted}”."
                )
                return Explanation(_("A count."), text.format(actual=self.names[j], predicted=self.names[i]))
            case Id("recall", (j,)) if j < len(self.names) and (recall := self.recall(j)):
                text = _("Of the rows that really are “{name}”, the share that the network finds.")
                share = math(r"\frac{#}{#}", self.entries[j, j], Num(self.totals[j], given=True))
                return Explanation(_("Recall."), text.format(name=self.names[j]), [Equation(recall, share)])
        return None
