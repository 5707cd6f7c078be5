import pytest

from nnviz.core.study.challenges import is_met, measured, standing
from nnviz.core.study.tasks import Challenge, Goal
from tests.support import scene_of

VALUES = {"losses": [3.0, 1.0, 0.5], "nearest": "queen", "none": [], "score": {"test": float("nan")}}


@pytest.mark.parametrize(
    ("goal", "met"),
    [
        ({"value": "losses.-1", "most": 0.5}, True),
        ({"value": "losses", "most": 2}, False),
        ({"value": "losses", "least": 0.5, "most": 3}, True),
        ({"value": "losses", "of": "sum", "most": 4}, False),
        ({"value": "losses", "of": "mean", "most": 2}, True),
        ({"value": "losses", "of": "count", "least": 4}, False),
        ({"value": "nearest", "equals": "queen"}, True),
        ({"value": "nearest", "equals": "king"}, False),
        ({"value": "nearest", "most": 1}, False),
        ({"value": "none", "most": 1}, False),
        ({"value": "none", "of": "sum", "most": 1}, True),
        ({"value": "score.test", "most": 1}, False),
        ({"value": "score.training", "most": 1}, False),
        ({"value": "losses.7", "most": 1}, False),
    ],
)
def test_a_goal_is_met_only_by_a_value_that_is_there(goal, met):
    goal = Goal("", **goal)
    assert is_met(goal, measured(goal, VALUES)) == met


def test_a_challenge_is_not_solved_by_changing_what_was_to_stay():
    challenge = Challenge("", (Goal("", "z", least=2),), changes=("bias",))
    start = scene_of("neuron").settings

    def solved(**changes):
        return standing(challenge, start, scene_of("neuron", **changes).frame()).solved

    assert not solved()
    assert solved(bias=5, decimals=1)
    assert not solved(bias=5, activation="tanh")
