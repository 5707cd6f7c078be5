"""What the two stepped modes share: every number is the result of one equation of one step."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from nnviz.core.formula import Equation, Explanation, Id, Num
from nnviz.core.frame import Frame
from nnviz.i18n import _
from nnviz.panels.regularization.scene.settings import RegularizationSettings


class Step(NamedTuple):
    """Its texts are translated when shown. The card takes `equations`, and a click one of `each`."""

    title: str
    text: str
    equations: Sequence[Equation]
    each: Sequence[Equation] = ()
    note: str = ""


class SteppedFrame(Frame[RegularizationSettings]):
    """Position 0 shows every result at once, and the steps then work them out in turn."""

    steps: Sequence[Step]  # the overview first

    @cached_property
    def _origins(self) -> dict[Id, tuple[int, Equation]]:
        return {
            equation.result.id: (index, equation)
            for index, step in enumerate(self.steps)
            for equation in (*step.equations, *step.each)
            if isinstance(equation.result, Num)
        }

    def pending(self, number: Num) -> bool:
        """Whether a later step computes it."""
        return 0 < self.step < self._origins.get(number.id, (0,))[0]

    def explanation(self) -> Explanation:
        step = self.steps[self.step]
        return Explanation(_(step.title), _(step.text), step.equations, step.note and _(step.note))

    def explain(self, id: Id) -> Explanation | None:
        if id not in self._origins:
            return None
        index, equation = self._origins[id]
        return Explanation(_(self.steps[index].title), _(self.steps[index].text), [equation])
