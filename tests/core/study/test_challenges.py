import pytest

from nnviz.core.settings import edited
from nnviz.core.study.challenges import DATA, is_met, measured, standing, standing_of
from nnviz.core.study.tasks import Challenge, Goal
from tests.support import scene_of, seek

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


def test_what_follows_from_an_allowed_change_is_allowed():
    challenge = Challenge("", (Goal("", "position", least=0),), changes=("surface",))
    start, other = scene_of("descent"), scene_of("descent", surface="rosenbrock")
    assert "start" in start.settings.differences(other.settings)
    assert standing(challenge, start.settings, other.frame()).solved


def test_a_setting_that_was_put_back_after_training_with_it_is_still_forbidden():
    challenge, scene = Challenge("", (Goal("", "position", least=0),)), scene_of("boundary", 0)
    start = scene.state()
    for position, rate in ((1, 0.123), (2, start.settings.learning_rate)):
        seek(scene, position).edit(edited(scene.settings, {"learning_rate": rate}), scene.data)
    assert scene.settings == start.settings
    assert standing_of(challenge, start, seek(scene, 3)).forbidden == ["learning_rate"]
    assert standing_of(challenge, scene.state(), scene).solved  # the teacher's own edits


def test_other_data_is_forbidden_and_a_copy_of_the_same_is_not():
    def counting(text):
        return scene_of("huffman", data=scene_of("huffman").parse(text))

    challenge, start = Challenge("", (Goal("", "position", least=0),)), counting("a a b c").state()
    assert standing_of(challenge, start, counting("a a b c")).solved
    assert standing_of(challenge, start, counting("a b b c")).forbidden == [DATA]
