"""Every wrong value here was worked out apart from the code that derives it."""

import pytest

from nnviz import i18n
from nnviz.core.study.hints import advice, hint, worked
from nnviz.core.study.questions import Judge
from nnviz.core.study.slips import KINDS
from tests.support import scene_of

NETWORK = (
    "network/network-2-2-1-backprop"  # z₁ = 0.2 × 1 + 0.4 × 0.5 + 0.1, and z₂ = −0.5 × 1 + 0.1 × 0.5 − 0.2
)
SLIPS = [
    (NETWORK, 1, "0.4;", "bias", "That is the sum without the bias."),
    (NETWORK, 1, "; 0.5", "activation", "That is z⁽¹⁾₁ itself."),
    (NETWORK, 3, "0.545;", "activation", "uses z⁽¹⁾₁ in place of h₁"),  # 0.7 × 0.5 + 0.3 × 0.65
    (NETWORK, 9, "; -0.29", "slope", "slope, f′(z⁽¹⁾₁)"),  # −0.418 × 0.7, to two digits
    (NETWORK, 5, "1 - 0.582", "sign", "the sign is not"),
    ("descent/gradient-descent-negative", 1, "3.3", "rate", "learning rate, η"),  # 0.8 + 2.5
    (NETWORK, 2, "-6.5;", "decimal place", "decimal point"),
    ("softmax/cross-entropy", 1, "0.155", "logarithm", "log₁₀"),  # −log₁₀ 0.7
    (NETWORK, 9, "; -0.06894", "updated", "the updated w⁽²⁾₁₁"),  # −0.41756 × 0.70260 × 0.23500
    (NETWORK, 2, "0.35;", "term sign", "w⁽¹⁾₂₁ × x₁ is negative"),
    (NETWORK, 1, "; 0.378", "term sign", "sign in the exponent"),  # 1 / (1 + e^0.5)
    ("descent/gradient-descent-negative", 1, "0.775", "term sign", "subtracting it adds"),
    (NETWORK, 2, "-0.700;", "term", "the term w⁽¹⁾₂₂ × x₂"),
    ("regularization/l2-penalty", 3, "0.0354", "operation", "division by 2"),  # 0.01 × 3.54
    (NETWORK, 9, "0.6225;", "factor", "the factor 1 − h₁"),
    (NETWORK, 1, "0.2+1 + 0.4+0.5 + 0.1;", "sum for product", "adds where"),
    (NETWORK, 1, "0.622;", "misplaced", "That is h₁"),
    (NETWORK, 2, "-0.2;", "term decimal place", "Check w⁽¹⁾₂₂ × x₂"),  # −0.5 + 0.5 − 0.2
    ("neuron", 4, "0.02", "product for sum", "multiplies where"),  # 0.2 × 0.1
    ("softmax/softmax", 5, "11.213/7.389", "inverted", "wrong way round"),
    ("neuron", 6, "sqrt(1.6 - 0.4);", "doubled", "doubles"),  # of w = (0.8, −0.2)
]


def judge_of(source, position, **changes):
    return Judge(scene_of(source, position, **changes).frame())


@pytest.mark.parametrize(("source", "position", "typed", "kind", "words"), SLIPS)
def test_a_slip_is_named(source, position, typed, kind, words):
    changes = {"learning_rate": 0.01} if source == NETWORK else {}
    verdicts = judge_of(source, position, **changes).verdicts(typed)
    [verdict] = (one for one in verdicts if one.typed)
    assert (verdict.outcome, verdict.slip.kind) == ("wrong", kind) and words in verdict.slip.sentence


def test_a_matrix_read_by_columns_is_named_and_no_kind_lacks_a_case():
    weights, biases = [[[1, 2], [3, 4]], [[1, 1]]], [[0, 0], [0]]
    judge = judge_of(NETWORK, 1, weights=weights, biases=biases, input=[1, 1], step_by="layer")
    assert judge.verdict(judge.results[0], "1 + 3").slip.kind == "transposed"
    assert {kind for _source, _position, _typed, kind, _words in SLIPS} | {"transposed"} == set(KINDS)


def test_a_slip_is_told_in_portuguese():
    i18n.set_language("pt_BR")
    assert judge_of(NETWORK, 1).verdicts("0,4;")[0].slip.sentence == "Essa é a soma sem o viés."


def test_no_slip_is_named_that_may_be_the_right_answer():
    judge = judge_of(NETWORK, 1, biases=[[0.0001, 0], [0]])
    assert "bias" not in {slip.kind for slip in judge.slips(judge.results[0])}
    rounded = judge_of(NETWORK, 1, biases=[[0.02, 0], [0]]).verdicts("0.4;")[0]  # or 0.42 without the bias
    assert (rounded.outcome, rounded.slip) == ("close", None)


def test_a_calculation_is_held_to_three_decimals():
    judge = judge_of(NETWORK, 1)
    typed = ["1/(1+e^-0.5)", "1/1.607", "1/1.6", "0.62+0"]
    assert [judge.verdict(judge.results[1], text).right for text in typed] == [True, True, False, False]


def test_a_value_that_follows_from_an_earlier_slip_earns_credit():
    first = judge_of(NETWORK, 1).verdicts("0.4; 0.599")  # σ(0.4)
    assert [(one.outcome, one.earns_credit) for one in first] == [("wrong", False), ("follows", True)]
    third = judge_of(NETWORK, 3)
    own = "0.316; 0.578"  # 0.7 × 0.599 − 0.3 × 0.343, and σ of that
    assert [one.outcome for one in third.verdicts(own, first)] == ["follows", "follows"]
    assert [one.outcome for one in third.verdicts(own)] == ["wrong", "follows"]
    assert [one.outcome for one in third.verdicts("0.333; 0.6", first)] == ["right", "close"]
    other_numbers = judge_of(NETWORK, 1, input=[2, 0.5]).verdicts("0.4; 0.599")
    assert third.verdicts(own, other_numbers)[0].outcome == "wrong"


def test_a_value_that_is_worked_from_right_values_of_mixed_precision_is_right():
    hidden = [*judge_of(NETWORK, 1).verdicts("0.5; 0.622"), *judge_of(NETWORK, 2).verdicts("-0.65; 0.34299")]
    typed = "0.332503;"  # 0.7 × 0.622 − 0.3 × 0.34299
    assert [judge_of(NETWORK, 3).verdicts(typed, past)[0].right for past in (hidden, [])] == [True, False]


def test_a_hint_comes_before_the_worked_step():
    judge = judge_of(NETWORK, 1)
    tries = [judge.verdicts(typed) for typed in ("0.5; 0.5", "0.5; 0.9", "0.5; 0.9", "0.5; 0.8")]
    told = [advice(judge, tries[:count], 1) for count in range(1, 5)]
    assert [one.gives_away for one in told] == [False, False, False, True]
    assert told[1].text.endswith("To begin with, e^(−z⁽¹⁾₁) = 0.6065.")
    assert told[3].text.endswith("h₁ = 1 / (1 + e^(−0.5)) = 1 / (1 + 0.6065) = 1 / 1.6065 = 0.6225")
    assert advice(judge, tries, 1, keys=False) == told[1]
    assert hint(judge, judge.results[1], judge.results[:1]) == "It depends on z⁽¹⁾₁, so work that out first."
    assert worked(judge, judge.results[0]) == "z⁽¹⁾₁ = 0.2 × 1 + 0.4 × 0.5 + 0.1 = 0.2 + 0.2 + 0.1 = 0.5000"
