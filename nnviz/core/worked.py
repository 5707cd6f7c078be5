"""A frame for a calculation by hand: each number is defined with its formula, and the steps reveal them."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from nnviz.core.formula import Equation, Explanation, Id, Num, Row
from nnviz.core.frame import Frame
from nnviz.core.settings import S
from nnviz.i18n import _


def kind_of(id: Id) -> Id:
    """What sort of number an id names: "w" for ("w", 2)."""
    return id[0] if isinstance(id, tuple) else id


class WorkedFrame(Frame[S]):
    """Position 0 shows every number at once. From there on, each step adds those that it computes."""

    words: ClassVar[Mapping[Id, tuple[str, str]]]  # a title and a sentence for each kind of number

    def __init__(self, settings: S, position: float, data: Any = None) -> None:
        super().__init__(settings, position, data)
        self.equations: dict[Id, Equation] = {}
        self._steps: list[Sequence[Num]] = []
        self._revealed_at: dict[Id, int] = {}

    def define(self, number: Num, formula: Row | None = None, symbols: Row | None = None) -> Num:
        self.equations[number.id] = Equation(number, formula, symbols)
        return number

    def add_step(self, *numbers: Num) -> None:
        """The last number gives the step its words."""
        self._steps.append(numbers)
        self.end = len(self._steps)
        for number in numbers:
            self._revealed_at.setdefault(number.id, len(self._steps))

    def known(self, id: Id) -> bool:
        return self.step == 0 or self._revealed_at.get(id, 0) <= self.step

    @property
    def topic(self) -> Id:
        """The id of the present step's last number, or None at position 0."""
        return self._steps[self.step - 1][-1].id if self.step else None

    def overview(self) -> Explanation | None:
        """The card at position 0."""
        return None

    def note(self, id: Id) -> str:
        """What is worth noticing about this number's value."""
        return ""

    def explanation(self) -> Explanation | None:
        if not self.step:
            return self.overview()
        return self._card(self.topic, [self.equations[number.id] for number in self._steps[self.step - 1]])

    def explain(self, id: Id) -> Explanation | None:
        if id not in self.equations or (self.step and self._revealed_at.get(id, 0) > self.step):
            return None
        return self._card(id, [self.equations[id]])

    def _card(self, id: Id, equations: Sequence[Equation]) -> Explanation:
        title, text = self.words[kind_of(id)]
        return Explanation(_(title), _(text), equations, self.note(id))
