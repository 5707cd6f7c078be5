import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz import i18n


@pytest.mark.parametrize(
    ("value", "decimals", "written"),
    [
        (-0.25, 3, "−0.250"),
        (0.1, None, "0.1"),
        (-1e-9, 4, "−1×10⁻⁹"),
        (-0.0, 2, "0.00"),
        (2.5e12, 3, "2.5×10¹²"),
        (float("inf"), 2, "∞"),
    ],
)
def test_numbers_are_written_in_each_language(value, decimals, written):
    assert i18n.number(value, decimals) == written
    i18n.set_language("pt_BR")
    assert i18n.number(value, decimals) == written.replace(".", ",")


def test_portuguese_vectors_have_semicolons():
    i18n.set_language("pt_BR")
    assert i18n.vector([0.5, -1]) == "(0,5; −1)"


def test_a_percentage_is_never_rounded_to_all_or_nothing():
    assert [i18n.percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]


@given(st.floats(-1e6, 1e6), st.sampled_from(list(i18n.LANGUAGES)))
def test_what_a_field_shows_reads_back(value, language):
    i18n.set_language(language)
    assert i18n.parse_number(i18n.typed(value)) == pytest.approx(value, rel=1e-9)


@pytest.mark.parametrize("text", ["", "1.234,5", "1 000", "nan", "1e999", "1_0", "--1"])
def test_what_is_not_one_number_is_refused(text):
    assert i18n.parse_number(text) is None
