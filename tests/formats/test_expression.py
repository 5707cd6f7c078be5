import ast
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz import i18n
from nnviz.core.arithmetic import evaluate
from nnviz.core.formula import Num
from nnviz.formats.expression import FUNCTIONS, LONGEST, MOST_PIECES, FormulaError, read_expression
from nnviz.panels.descent.scene.update import written

X, Y = 0.7, -1.3


def value(text, x=X, y=Y):
    return float(read_expression(text)(np.array(x), np.array(y)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x^2 + y**2", X**2 + Y**2),
        ("2x", 2 * X),
        ("2xy - x y", X * Y),
        ("0,5x + 1,25", 0.5 * X + 1.25),
        ("(x+1)(y−1)", (X + 1) * (Y - 1)),
        ("x(1-y)", X * (1 - Y)),
        ("-x^2", -(X**2)),
        ("2^-x", 2**-X),
        ("2^3^2", 512),
        ("x^2y", X**2 * Y),
        ("1/2x", X / 2),
        ("x² + y³ + x⁻¹", X**2 + Y**3 + 1 / X),
        ("f(x, y) = X × Y ÷ 2", X * Y / 2),
        ("z=007x", 7 * X),
        ("2 sen(x)cos(y)", 2 * math.sin(X) * math.cos(Y)),
        ("xsin(pi y)", X * math.sin(math.pi * Y)),
        ("2e^x + 1e-3 + 1,5E2", 2 * math.exp(X) + 150.001),
        ("2|y| + ||y| - 2|", 2.6 + 0.7),
        ("|x||y|", 0.91),
        ("[x + {y}]^2", (X + Y) ** 2),
        ("√(x) + log(x) + log10(100) + log2(8)", math.sqrt(X) + math.log(X) + 5),
        ("max(0,1-x)", 0.3),
        ("max(x^2,1)", 1),
        ("max(0,9; x)", 0.9),
        ("max(0,9, x)", 0.9),
        ("min(x,0,5)", 0.5),
        ("min(1,0.5)", 0.5),
        ("max(sin(0,5),y)", math.sin(0.5)),
        ("\u00a0x\t+\ny ", X + Y),
    ],
)
def test_reads_formulas_as_people_type_them(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "culprit", "cause"),
    [
        ("x^2 + z", "z", "known function"),
        ("sin(x) + coss(y)", "coss", "known function"),
        ("x +* y", "*", "missing"),
        ("x^", "", "missing"),
        ("", "", "missing"),
        ("(x + y", "(", "never closed"),
        ("x + y)", ")", "no opening"),
        ("(x]", "]", "no opening"),
        ("sin x", "sin", "brackets"),
        ("sin(x, y)", "sin", "one argument"),
        ("max(x)", "max", "two arguments"),
        ("max(1,2,3)", ",2,", "two ways"),
        ("x, y", ",", "decimal mark"),
        ("x2", "2", "sign"),
        ("1.000,5", ",", "decimal mark"),
        ("x = y", "=", "no meaning"),
        ("1e999", "1e999", "too large"),
        ("x + theta", "theta", "alone"),
        ("x.real", ".", "no meaning"),
        ("__import__('os')", "__import__", "known function"),
        ("lambda: 1", "lambda", "known function"),
        ("'a' * 9", "'", "no meaning"),
    ],
)
def test_points_to_the_mistake(text, culprit, cause):
    with pytest.raises(FormulaError, match=cause) as caught:
        read_expression(text)
    assert text[caught.value.start : caught.value.end] == culprit


def test_the_mistake_is_told_in_portuguese():
    i18n.set_language("pt_BR")
    with pytest.raises(FormulaError, match=r"caractere 5: x \+ ▸q"):
        read_expression("x + q")


def test_towers_overflow_and_holes_are_not_numbers():
    assert value("9^9^9^9") == math.inf
    assert all(math.isnan(value(text)) for text in ("sqrt(y)", "y^0,5", "ln(y)", "0/0"))
    assert read_expression("3")(np.zeros((2, 5)), np.zeros((2, 5))).shape == (2, 5)


@pytest.mark.parametrize(
    ("left", "right"), [("-", ""), ("(", ")"), ("x", ""), ("x^", ""), ("|", "|"), ("sin(", ")")]
)
def test_the_longest_formulas_work_and_longer_ones_are_refused(left, right):
    pieces = {"-": 1, "x": 1, "sin(": 3}.get(left, 2)
    count = (MOST_PIECES - 1) // pieces
    text = left * count + "x" + right * count
    assert math.isfinite(value(text))
    assert written(text, {}).items
    for times in (count + 1, 100 * LONGEST):
        with pytest.raises(FormulaError, match="too long"):
            read_expression(left * times + "x" + right * times)


def _combined(parts):
    """Formulas as (text, value), the value worked out here and not by the reader."""

    def binary(left, right, choice):
        template, operation = choice
        with np.errstate(all="ignore"):
            return template.format(left[0], right[0]), operation(left[1], right[1])

    def unary(inner, choice):
        with np.errstate(all="ignore"):
            return choice[0].format(inner[0]), choice[1](inner[1])

    pairs = [
        *((template, np.add) for template in ("({} + {})", "[{}+{}]")),
        *((template, np.subtract) for template in ("({} - {})", "({}−{})")),
        *((template, np.multiply) for template in ("({}*{})", "({} · {})", "({}({}))")),
        *((template, np.float_power) for template in ("({}^{})", "({} ** {})", "pow({}; {})")),
        *((template, np.maximum) for template in ("max({}, {})", "MAX({};{})")),
        ("({}/{})", np.divide),
    ]
    singles = [("(-{})", np.negative), ("sen({})", np.sin), ("exp({})", np.exp), ("(|{}|)", np.abs)]
    singles += [("({}²)", np.square), ("(2({}))", lambda v: 2 * v), ("√({})", np.sqrt)]
    return st.builds(binary, parts, parts, st.sampled_from(pairs)) | st.builds(
        unary, parts, st.sampled_from(singles)
    )


ATOMS = [("x", X), ("Y", Y), ("pi", math.pi), ("3", 3.0), ("0,25", 0.25), ("1.5", 1.5), ("2e-1", 0.2)]
FORMULAS = st.recursive(st.sampled_from(ATOMS), _combined, max_leaves=10)


@given(FORMULAS)
def test_any_formula_has_its_value_and_is_shown_as_what_it_means(formula):
    text, expected = formula
    assert value(text) == pytest.approx(expected, nan_ok=True)
    assert evaluate(written(text, {"x": Num(X), "y": Num(Y)})) == pytest.approx(expected, nan_ok=True)


def _is_arithmetic_or_refused(text):
    try:
        expression = read_expression(text)
    except FormulaError as error:
        assert 0 <= error.start <= error.end <= len(text)
        assert str(error).isprintable()
        return
    allowed = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Constant, ast.operator, ast.unaryop, ast.Load)
    for node in ast.walk(expression.tree):
        assert isinstance(node, allowed)
        assert getattr(node, "id", "x") in {*FUNCTIONS, "x", "y", "θ", "e", "π"}
        assert isinstance(getattr(node, "value", 0.0), float)  # Python's whole numbers have no bound
    result = expression(*[np.linspace(-2, 2, 5)] * len(expression.variables))
    assert (result.shape, result.dtype) == ((5,), np.float64)
    assert written(text, {}).items


BITS = [*"xyθe019.,;+-*/^()[]{}|²⁻√ =_'\"#\\\0\n:<%@!İ٣½", "**", "max", "sin", "log", "if", "1e", "j", "0x"]


@settings(max_examples=400)
@given(
    FORMULAS,
    st.lists(st.tuples(st.integers(0, 200), st.integers(0, 3), st.sampled_from(["", *BITS])), max_size=3),
)
def test_a_mutated_formula_is_arithmetic_or_refused(formula, edits):
    text = formula[0]
    for place, cut, inserted in edits:
        place %= len(text) + 1
        text = text[:place] + inserted + text[place + cut :]
    _is_arithmetic_or_refused(text)


@settings(max_examples=400)
@given(st.text(max_size=20) | st.lists(st.sampled_from(BITS), max_size=8).map("".join))
def test_any_text_is_arithmetic_or_refused(text):
    _is_arithmetic_or_refused(text)
