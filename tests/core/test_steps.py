from typing import ClassVar

import numpy as np

from nnviz.core.formula import Id, ids_of, math, total
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Settings
from nnviz.core.steps import SteppedFrame
from nnviz.core.study.questions import asked


class Sums(SteppedFrame):
    """Doubles a matrix row by row, and adds it up. The overview stops short of the sum."""

    words: ClassVar = {"x": ("Given.", ""), "twice": ("Double.", ""), "sum": ("Add up.", "")}

    def calculate(self, settings):
        steps = self.steps
        x = self.x = steps.define(Quantity("x", "x", np.array([[1.0, 2], [3, 4]]), given=True))
        self.twice = steps.define(Quantity("twice", "t", 2 * x.values, lambda j, i: math("2 × #", x[j, i])))
        steps.add(Id("twice", (0,)))
        steps.add(Id("twice", (1,)), gives_away=[Id("twice", (0,))])
        steps.end_overview()
        self.sum = steps.number("sum", "S", 20, total(self.twice))
        steps.add(self.sum)


def known(position):
    frame = Sums(Settings(), position)
    return [number.value for number in (frame.x[0, 0], *frame.twice, frame.sum) if frame.known(number.id)]


def test_each_step_adds_what_it_computes():
    assert [known(position) for position in (1, 2, 3)] == [[1, 2, 4], [1, 2, 4, 6, 8], [1, 2, 4, 6, 8, 20]]
    assert known(0) == known(2)


def test_a_step_asks_for_its_results_and_hides_what_would_give_them_away():
    frame = Sums(Settings(), 2)
    assert frame.explanation().title == "Double."
    assert [number.value for number in asked(frame)] == [6, 8]
    assert frame.hidden_with(ids_of(asked(frame))) == ids_of(frame.twice)
    assert not frame.hidden_with(frozenset())


def test_only_what_is_known_is_explained():
    frame = Sums(Settings(), 1)
    assert frame.explain(frame.twice[0, 1].id).results() == [frame.twice[0, 1]]
    for id in (frame.twice[1, 0].id, Id("twice", (0, 2)), Id("twice"), Id("other")):
        assert frame.explain(id) is None
