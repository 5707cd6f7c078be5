"""What the two stepped modes share: a step's card shows a whole vector, and a click one entry."""

from nnviz.core.formula import Equation, Explanation, Num, Row, math
from nnviz.core.quantity import EntryFormula, Quantity
from nnviz.core.steps import SteppedFrame
from nnviz.panels.regularization.scene.settings import RegularizationSettings


def entrywise(rule: str, *operands: Num | Quantity) -> EntryFormula:
    """The formula of one entry or, given no index, of the whole vector."""

    def formula(i: int | None = None) -> Row:
        if i is None:
            return math(rule, *(x if isinstance(x, Num) else x.matrix() for x in operands))
        return math(rule.replace("⊙", "×"), *(x if isinstance(x, Num) else x[i] for x in operands))

    return formula


class EntrywiseFrame(SteppedFrame[RegularizationSettings]):
    """The formulas of its vectors are `entrywise`."""

    def explanation(self) -> Explanation | None:
        vector = self.steps.quantity_of(self.now.about)
        if vector is None or not vector.shape:
            return super().explanation()
        return self.card(vector.id, [Equation(vector.matrix(), vector.formula() if vector.formula else None)])
