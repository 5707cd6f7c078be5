import pytest

from nnviz.core.formula import Equation, Explanation, Num, math
from nnviz.core.frame import Frame
from nnviz.core.study.questions import Judge, verdicts
from tests.support import scene_of


def product(a, b=1.0, decimals=3, own=None):
    """A step that asks for a × b."""
    frame = Frame(scene_of("softmax", decimals=decimals).settings, 0)
    equation = Equation(Num(a * b, id="c", decimals=own), math("# × #", Num(a), Num(b)))
    frame.explanation = lambda: Explanation("", equations=[equation])
    return frame


@pytest.mark.parametrize(
    ("frame", "right", "wrong"),
    [
        (
            product(485165195.41),
            ["4.85e8", "4,85×10⁸", "4.85 x 10^8", "4.852E+8", "485165195.41"],
            ["4.86e8", "4.85e9", "5e8", "4.853e8", "4.85"],
        ),
        (
            product(-6.7e-5),
            ["-6.7e-05", "−6.7×10⁻⁵", "-7e-5", "-0.000067", "0.000"],
            ["+9e-05", "6.7e-5", "-9e-5", "-6.7e-4", "-6.7e-6"],
        ),
        (product(2.1e-30), ["2.1e-30"], ["2.4e-30", "1e-13"]),
        (product(77.4712, own=1), ["77.5", "77.5°", "77.47", "77.471"], ["77.4", "77", "77.50"]),
        (product(0.0), ["0", "-0", "0.000", "0e999999"], ["0.001", "1e-9"]),
        (product(0.62246), ["62.2%", "6.22e-1"], ["62%", "0.62", "6e-1"]),
        (product(0.126, 20.0, decimals=2), ["2.52", "2.6"], ["2.5", "2.7"]),  # the screen says 0.13 × 20.00
        (product(2e-9, 4e8), ["0.8"], ["0"]),
    ],
)
def test_an_answer_is_judged_by_its_sign_its_exponent_and_the_digits_shown(frame, right, wrong):
    assert [typed for typed in right + wrong if verdicts(frame, typed) == [True]] == right


def test_an_answer_that_lacks_two_digits_is_roughly_right():
    judge = Judge(product(485165195.41))
    assert [judge.verdicts(typed)[0].outcome for typed in ("5e8", "4e8")] == ["close", "wrong"]
