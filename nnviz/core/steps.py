"""A calculation by hand: its quantities, and the one list of steps that works them out.

From that list follow what is known at each position, the card, and what a question asks for and hides.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import ClassVar, NamedTuple

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, Role, Row
from nnviz.core.frame import Frame
from nnviz.core.quantity import Quantity
from nnviz.core.settings import S
from nnviz.i18n import _

OVERVIEW = Id("overview")
Part = Num | Quantity | Id  # an id may stand for all that are parts of it: a row, say


class Step(NamedTuple):
    about: Id  # its name picks the card's words
    computes: tuple[Id, ...] = ()
    gives_away: tuple[Id, ...] = ()  # other numbers that must be hidden while it is a question


class Steps:
    """Position 0 is an overview. It depends on no position, so frames may share it."""

    def __init__(self) -> None:
        self.order = [Step(OVERVIEW)]
        self._quantities: dict[Id, Quantity] = {}
        self._computed_at: dict[Id, int] = {}
        self._positions: dict[Id, int] = {}  # of the numbers looked up so far, since every paint asks again
        self._overview_ends: int | None = None

    def anew(self) -> "Steps":
        """The same order with no quantities, so that a long one is made once for many sets of numbers."""
        steps = copy(self)
        steps._quantities = {}
        return steps

    def define(self, quantity: Quantity) -> Quantity:
        self._quantities[quantity.id] = quantity
        return quantity

    def number(
        self,
        name: str,
        symbol: str,
        value: float,
        formula: Row | None = None,
        rule: Row | None = None,
        *,
        role: Role = "plain",
        given: bool = False,
        decimals: int | None = None,
    ) -> Num:
        """Defines a quantity that is a single number."""
        values = np.asarray(value)
        single = Quantity(
            name, symbol, values, lambda: formula, lambda: rule, role=role, given=given, decimals=decimals
        )
        return self.define(single)[()]

    def add(self, *computes: Part, about: Id | None = None, gives_away: Iterable[Part] = ()) -> None:
        """The next step. By default it is about the last thing that it computes."""
        ids = _ids(computes)
        self._positions.clear()
        for id in ids:
            self._computed_at.setdefault(id, len(self.order))
        self.order.append(Step(about or ids[-1], ids, _ids(gives_away)))

    def add_each(self, quantity: Quantity) -> Quantity:
        """Defines a quantity, with a step for each of its entries."""
        for number in self.define(quantity):
            self.add(number)
        return quantity

    def end_overview(self) -> None:
        """The overview shows the results of the steps so far. Without this, it shows them all."""
        self._overview_ends = len(self.order) - 1

    def position_of(self, id: Id) -> int:
        """Of the step that computes this number, or 0 if none does."""
        if id not in self._positions:
            self._positions[id] = next(filter(None, map(self._computed_at.get, id.wholes())), 0)
        return self._positions[id]

    def known(self, id: Id, position: int) -> bool:
        last = position or self._overview_ends
        return last is None or self.position_of(id) <= last

    def equations(self, *ids: Id) -> list[Equation]:
        """Of each number that one of these ids names, or is a part of."""
        return [quantity.equation(*index) for id in ids for quantity, index in self._entries(id)]

    def numbers(self, *ids: Id) -> list[Num]:
        return [quantity[index] for id in ids for quantity, index in self._entries(id)]

    def worked_out(self) -> frozenset[Id]:
        """Every number that some step computes or gives away, and that the user did not give."""
        wholes = {id for step in self.order for id in (*step.computes, *step.gives_away)}
        return frozenset(_ids(number for number in self.numbers(*wholes) if not number.given))

    def quantity_of(self, id: Id) -> Quantity | None:
        return next((self._quantities[whole] for whole in id.wholes() if whole in self._quantities), None)

    def _entries(self, id: Id) -> list[tuple[Quantity, tuple[int, ...]]]:
        if (quantity := self.quantity_of(id)) is None:
            return []
        return [(quantity, index) for index in quantity.indices(id.place[len(quantity.at) :])]


def _ids(parts: Iterable[Part]) -> tuple[Id, ...]:
    return tuple(filter(None, [part if isinstance(part, Id) else part.id for part in parts]))


class SteppedFrame(Frame[S]):
    """A subclass fills `steps` in `calculate`, and gives the `words` of each quantity and step."""

    words: ClassVar[Mapping[str, tuple[str, str]]]  # a title and a sentence, by name

    def __init__(self, settings: S, position: float, data: object = None) -> None:
        super().__init__(settings, position, data)
        self.steps = Steps()
        self.calculate(settings)
        self.end = self.end or len(self.steps.order) - 1

    def calculate(self, settings: S) -> None:
        """Fills `steps`, or sets it to ones that are cached. It sets `end` if the steps are repeated."""
        raise NotImplementedError

    @property
    def stage(self) -> int:
        """The place in `steps`. After the last one, they begin again with the next example."""
        step = self.step
        return step and (step - 1) % (len(self.steps.order) - 1) + 1

    @property
    def now(self) -> Step:
        return self.steps.order[self.stage]

    @property
    def topic(self) -> str:
        return self.now.about.name

    def known(self, id: Id) -> bool:
        return self.steps.known(id, self.stage)

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        return asked.union(_ids(self.steps.numbers(*self.now.gives_away))) if asked else asked

    def overview(self) -> Explanation | None:
        """The card at position 0."""
        return None

    def note(self, id: Id) -> str:
        """What is worth noticing about this number's value, or this step's."""
        return ""

    def explanation(self) -> Explanation | None:
        if not self.stage:
            return self.overview()
        return self.card(self.now.about, self.steps.equations(*self.now.computes))

    def explain(self, id: Id) -> Explanation | None:
        quantity = self.steps.quantity_of(id)
        if quantity is None or (index := quantity.index_of(id)) is None or not self.known(id):
            return None
        return self.card(id, [quantity.equation(*index)])

    def card(self, about: Id, equations: Sequence[Equation]) -> Explanation:
        title, text = self.words[about.name]
        return Explanation(_(title), _(text), equations, self.note(about))
