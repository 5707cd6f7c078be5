import numpy as np
import pytest

from nnviz.core.arithmetic import evaluate
from nnviz.core.formula import Id, Word, math
from nnviz.core.quantity import Quantity

WEIGHTS = Quantity("w", "W", np.arange(24.0).reshape(2, 12), entry="w_{#,#}", role="signed", at=(3,))


def test_an_entry_has_its_value_symbol_and_id():
    number = WEIGHTS[1, 10]
    assert (number.value, number.symbol, number.role) == (22, "w_{2,11}", "signed")
    assert number.id == Id("w", (3, 1, 10))
    assert WEIGHTS.index_of(number.id) == (1, 10)


@pytest.mark.parametrize("place", [(2, 1, 10), (3, 2, 0), (3, -1, 0), (3, 1)])
def test_other_ids_are_not_its_own(place):
    assert WEIGHTS.index_of(Id("w", place)) is None


def test_indices_are_set_apart_only_where_they_could_be_misread():
    scores = Quantity("s", "s", np.zeros((2, 12)))
    assert (scores[0, 1].symbol, scores[0, 11].symbol) == ("s_{12}", "s_{1,12}")


def test_a_word_stays_text():
    vectors = Quantity("v", "v", np.zeros((1, 2)), axes=([r"\frac{#}"],))
    assert vectors[0, 1].symbol == math("v_{#,#}", Word(r"\frac{#}"), "2")


def test_an_entry_is_worked_out_by_its_formula():
    x = Quantity("x", "x", np.array([2.0, 3.0]), given=True)
    squares = Quantity("square", "q", x.values**2, lambda i: math("# × #", x[i], x[i]))
    equation = squares.equation(1)
    assert equation.result.value == evaluate(equation.formula) == 9
    assert [[n.value for n in row] for row in squares.matrix().rows] == [[4], [9]]
