import numpy as np
import pytest

from nnviz.core.formula import Id
from nnviz.core.settings import edited
from nnviz.panels.perceptron.scene.settings import GATES
from tests.support import check_arithmetic, scene_of, seek


def numbers(source, position="end", **changes):
    return scene_of(f"perceptron/{source}", position, **changes).frame().numbers()


@pytest.mark.parametrize(
    ("gate", "targets"),
    [
        ("and", "0001"),
        ("or", "0111"),
        ("nand", "1110"),
        ("xor", "0110"),
        ("x1", "0011"),
        ("x1-implies-x2", "1101"),
    ],
)
def test_gates_have_their_truth_tables(gate, targets):
    assert "".join(map(str, numbers("and", gate=gate)["targets"])) == targets


@pytest.mark.parametrize("gate", GATES)
def test_the_rule_converges_on_fourteen_gates_and_cycles_on_two(gate):
    for seed in range(4):
        found = numbers("and", gate=gate, **scene_of("perceptron").exercise(seed))
        impossible = gate in ("xor", "xnor")
        assert (found["cycle"], found["converged"]) == (impossible, not impossible)
        assert (found["mistakes"] > 0) == impossible != found["separable"]


def test_an_update_by_hand():
    found = numbers("and", 2)  # (0, 1) is answered 1, so w₂ and b lose η
    assert (*found["next_weights"], found["next_bias"]) == (-0.5, 0.5, -0.75)
    assert numbers("and", 3)["bias"] == -0.75


def test_clicked_points_converge_until_one_lies_among_the_others():
    assert numbers("points")["converged"]
    points = (*scene_of("perceptron/points").settings.points, (0.7, 0.9, 0))
    frame = scene_of("perceptron/points", "end", points=points).frame()
    assert frame.explanation().title == "No line separates the classes."
    assert numbers("points", points=points, **frame.notice().cure)["loss"] < 0.5


@pytest.mark.parametrize("gate", ["xor", "xnor"])
def test_one_button_cures_the_cycle(gate):
    scene = scene_of("perceptron/xor", "end", gate=gate)
    scene.edit(edited(scene.settings, scene.frame().notice().cure), None)
    assert (scene.position, scene.frame().numbers()["mistakes"]) == (0, 0)


@pytest.mark.parametrize("source", ["xor-hidden", "xor-steps", "xor-bent"])
def test_a_bent_hidden_layer_solves_xor_and_no_linear_one_can(source):
    assert numbers(source)["mistakes"] == 0
    assert not numbers(source, activation="linear")["separable_in_hidden_space"]


def test_the_textbook_neurons_are_or_and_nand():
    for source in ("xor-hidden", "xor-steps"):
        assert numbers(source)["hidden_values"].round().T.tolist() == [[0, 1, 1, 1], [1, 1, 1, 0]]


def test_the_grid_carries_the_points_to_their_hidden_values():
    scene = scene_of("perceptron/xor-bent")
    found = scene.frame().numbers()
    for position, name in enumerate(("inputs", "hidden_sums", "hidden_values")):
        assert np.allclose(seek(scene, position).frame().sheet.points, found[name])
    halfway = seek(scene, 1.5).frame().sheet.points
    assert ((halfway - found["hidden_sums"]) * (halfway - found["hidden_values"]) < 0).all()


@pytest.mark.claim
def test_training_says_when_it_is_stuck():
    assert numbers("xor-training")["mistakes"] == 0
    assert numbers("xor-stuck")["stuck"]
    frames = [scene_of("perceptron/xor-training", "end", seed=seed).frame() for seed in range(10)]
    assert 2 <= sum(frame.stuck for frame in frames) <= 8
    for frame in frames:
        assert frame.notice().text.startswith("Training from random weights succeeded") == (
            not frame.wrong.any()
        )
        assert frame.notice().text.startswith("Training is stuck") == frame.stuck
        assert check_arithmetic(frame.explain(Id("loss")))


@pytest.mark.parametrize("mode", ["single", "hidden", "training"])
def test_no_points_and_stale_ids(mode):
    frame = scene_of("perceptron/points", "end", points=[], mode=mode).frame()
    assert frame.numbers()["mistakes"] == 0
    stale = Id("z", (0, 0, 0, 3)), Id("loss"), Id("next", (0,)), Id("w", (0, 1, 1, 0)), Id("mistakes")
    assert [frame.explain(id) for id in stale] == [None] * 5


def test_the_table_is_exported():
    lines = scene_of("perceptron/xor-steps").export(".csv").decode("utf-8-sig").split()
    assert lines[0] == "x1,x2,h1,h2,z,prediction,target"
    assert list(map(float, lines[2].split(","))) == [0, 1, 1, 1, 0.5, 1, 1]


@pytest.mark.parametrize("gate", GATES)
def test_a_hidden_layer_makes_the_gate_on_show(gate):
    assert scene_of("perceptron", gate=gate, mode="hidden").frame().numbers()["mistakes"] == 0
    button = scene_of("perceptron", gate=gate).settings.with_hidden_layer()
    assert scene_of("perceptron", gate=gate, **button).frame().numbers()["mistakes"] == 0


def test_a_lone_setting_chooses_its_mode():
    assert scene_of("perceptron", seed=4).settings.mode == "training"
    assert scene_of("perceptron/xor-hidden", bias=1).settings.mode == "single"
    assert scene_of("perceptron/xor-training", learning_rate=0.1).settings.descent_rate == 0.1


def test_textbook_weights_follow_the_gate_and_typed_ones_stay():
    single = edited(scene_of("perceptron", gate="x1", mode="hidden").settings, {"mode": "single"})
    assert edited(single, {"gate": "xor", "mode": "hidden"}).output == (6, 6, -9)
    typed = edited(single, {"output": (1, 2, 3), "mode": "single"})
    assert edited(typed, {"mode": "hidden"}).output == (1, 2, 3)


def test_the_sigmoid_cures_the_linear_layer():
    assert numbers("xor-linear", **scene_of("perceptron/xor-linear").frame().notice().cure)["mistakes"] == 0
    assert scene_of("perceptron/xor-linear", gate="x1").frame().notice() is None


def test_a_long_training_catches_up_in_slices_with_the_same_result():
    whole = numbers("xor-training", 590, descent_rate=1.5)
    scene = scene_of("perceptron/xor-training", "end", epochs=3000)
    scene.edit(edited(scene.settings, {"descent_rate": 1.5}), None)
    assert scene.frame().step < 300 and scene.frame().notice() is None
    assert sum(1 for _slice in scene.seek(scene.position)) > 20
    assert scene.frame().step == 3000 and scene.frame().notice().text.startswith(
        "Training from random weights succeeded"
    )
    np.testing.assert_equal(seek(scene, 590).frame().numbers(), whole)
