from dataclasses import replace

import numpy as np
import pytest

from nnviz.core.arithmetic import evaluate, parse, work_out
from nnviz.core.formula import Equation, Explanation, Id, Num, column, math, matrix, total
from tests.support import check_arithmetic, scene_of

A, B = Num(-2.0), Num(0.5)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        (math("# × # + 1", A, B), 0),
        (math("#^2 − #", A, A), 6),
        (math("−#^2", B), -0.25),
        (math(r"\frac{1}{1 + e^{−#}}", B), 1 / (1 + np.exp(-0.5))),
        (math("2#(1 − #)", A, B), -2),
        (math(r"|#| \sqrt{#}", A, B), 2 * 0.5**0.5),
        (math("⌈log_2(100000)⌉"), 17),
        (math("max(0, #) + 50%", A), 0.5),
        (total(Num(k) for k in range(100)), 4950),
        (math("# × # ⊙ #", matrix([[A, B]]), column([B, B]), column([A])), 1.5),
    ],
)
def test_a_formula_is_worked_out_as_it_reads(formula, value):
    assert evaluate(formula) == pytest.approx(value)


def test_each_operation_can_be_rounded():
    assert work_out(parse(math("(1 / 3) × 3")), rounded=lambda value: value.round(3)) == 0.999


@pytest.mark.parametrize(
    ("result", "formula"),
    [
        (1.0, math("# × #", A, B)),
        (0.7, math("ln(#)", Num(-1.0))),
        (0.7, math("1 / #", Num(0.0))),
        (float("nan"), math("ln(#)", Num(2.0))),
        (float("-inf"), math("e^#", Num(1000.0))),
        (-3e-9, math("# × #", Num(3e-5), Num(1e-4))),
        (3e-8, math("# × #", Num(3e-5), Num(1e-4))),
        (-1e-9, math("# − #", Num(0.300000001), Num(0.3))),
    ],
)
def test_the_contract_catches_a_formula_that_does_not_give_its_result(result, formula):
    with pytest.raises(AssertionError):
        check_arithmetic(Explanation("", equations=[Equation(Num(result), formula)]))


def test_the_contract_allows_overflow_and_the_last_bits_of_terms_that_cancel():
    overflow = Equation(Num(float("inf")), math("e^#", Num(1000.0)))
    cancelling = Equation(Num(0.0), math("# + # − #", Num(0.1), Num(0.2), Num(0.3)))
    assert check_arithmetic(Explanation("", equations=[overflow, cancelling])) == 2


def test_a_mean_loss_is_checked_against_its_rows():
    frame = scene_of("boundary", 1).frame()
    assert check_arithmetic(frame.explain(Id("loss", (0, 0))))
    frame.run.metrics = replace(frame.run.metrics, values=1.01 * frame.run.metrics.values)
    with pytest.raises(AssertionError):
        check_arithmetic(frame.explain(Id("loss", (0, 0))))
