import pytest

from nnviz.core.study.typed import joined, read_value, split_values
from nnviz.formats.errors import InputError


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.04+0.16", 0.2),
        ("0,04 + 0,16", 0.2),
        ("e^-2", 0.135335),
        ("1/(1+e^-0.3)", 0.574443),
        ("ln(2)", 0.693147),
        ("−ln(0,7)", 0.356675),
        ("3×0.2", 0.6),
        ("3 x 0.2", 0.6),
        ("(-0.2)²", 0.04),
        ("max(0; -0,3)", 0),
        ("2^3*10^2", 800),
        ("z = 0.1 + 0.2 = 0.3", 0.3),
        ("62.2%", 0.622),
    ],
)
def test_a_calculation_is_read_as_a_calculator_would(text, value):
    assert read_value(text).value == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    "text",
    ["", "x", "2y", "x^0", "1/0", "ln(-1)", "9^9^9^9", "0.5 0.6", "1+", "__import__('os')", "1+" * 300 + "1"],
)
def test_what_has_no_finite_value_is_refused(text):
    with pytest.raises(InputError, match="not a number"):
        read_value(text)


@pytest.mark.parametrize(
    ("text", "count", "values"),
    [
        ("0.5 -0.3", 2, ["0.5", "-0.3"]),
        ("0.5 -0.3", 1, ["0.5 -0.3"]),
        ("0.5 - 0.3", 2, ["0.5 - 0.3"]),
        ("0,04 +0,16", 2, ["0,04 +0,16"]),
        ("(0,5; 0,6)", 2, ["0,5", "0,6"]),
        ("[0.5, 0.6]", 2, ["0.5", "0.6"]),
        ("0.1 + 0.4 ln (2) -e^-1", 3, ["0.1 + 0.4", "ln (2)", "-e^-1"]),
        ("max(0, 0.3), 1 / (1 + 2)", 2, ["max(0, 0.3)", "1 / (1 + 2)"]),
        (joined(["max(0; 0,3)", "", "1 -2"]), 3, ["max(0; 0,3)", "", "1 -2"]),
    ],
)
def test_spaces_part_values_but_not_the_terms_of_a_calculation(text, count, values):
    assert split_values(text, count) == values
