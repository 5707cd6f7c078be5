import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from nnviz.core.formula import Id
from nnviz.formats.errors import InputError
from tests.examples import EXAMPLES
from tests.support import check_arithmetic, scene_of, seek

tenths = st.integers(-20, 20).map(lambda k: k / 10)


def test_the_worked_example():
    worked, numbers = EXAMPLES["neuron"], scene_of("neuron/neuron").frame().numbers()
    for name, expected in worked["expected"].items():
        assert numbers[name] == pytest.approx(expected, abs=1e-11)
    assert [list(numbers["x"]), list(numbers["w"])] == [worked["inputs"]["x"], worked["inputs"]["w"]]


@pytest.mark.parametrize(("preset", "angle"), [("aligned", 0), ("perpendicular", 90), ("opposite", 180)])
def test_the_presets_have_their_angles(preset, angle):
    assert scene_of(f"neuron/{preset}").frame().angle.value == pytest.approx(angle, abs=1e-5)


@given(st.lists(st.tuples(tenths, tenths), min_size=1, max_size=6), tenths)
@example([(0.0, 0.5)], 0.0)
@example([(0.5, 0.0)], 0.0)
def test_the_plane_keeps_lengths_angles_and_the_output(pairs, bias):
    w, x = np.array(pairs).T
    frame = scene_of("neuron", weights=w, input=x, bias=bias, activation="tanh").frame()
    assert frame.w_arrow @ frame.x_arrow == pytest.approx(w @ x, abs=1e-9)
    assert frame.vector_at(*frame.w_arrow) == pytest.approx(w)
    assert frame.vector_at(*frame.x_arrow) == pytest.approx(x)
    assert frame.response(frame.x_arrow[:1], frame.x_arrow[1:]).item() == pytest.approx(np.tanh(w @ x + bias))
    if w.any():
        assert frame.zero_line(2) @ frame.w_arrow + bias == pytest.approx([0, 0], abs=1e-9)
    for step in frame.steps.order:
        for id in step.computes:
            check_arithmetic(frame.explain(id))


def test_the_plane_holds_still_while_an_arrow_moves_within_it():
    before = scene_of("neuron/six-inputs").frame()
    after = scene_of("neuron/six-inputs", weights=before.vector_at(-1, -0.5)).frame()
    assert after.w_arrow == pytest.approx([-1, -0.5], abs=0.02)
    assert after.x_arrow == pytest.approx(before.x_arrow, abs=0.02)


def test_a_sum_that_is_zero_by_hand_fires_a_step():
    frame = scene_of("neuron", input=[1, 1], weights=[-0.1, -0.2], bias=0.3, activation="step").frame()
    assert (frame.z.value, frame.y.value) == (0, 1)


def test_steps_reveal_the_numbers_in_order():
    scene = scene_of("neuron")
    topics = [seek(scene, step).frame().now.about for step in range(1, 6)]
    assert topics == [Id("product", (0,)), Id("product", (1,)), Id("dot"), Id("z"), Id("y")]
    frame = seek(scene, 4).frame()
    assert frame.known(frame.z.id)
    assert not frame.known(frame.y.id)
    assert frame.explain(Id("y")) is frame.explain(Id("w", (5,))) is None


def test_a_zero_vector_has_no_angle():
    frame = scene_of("neuron", input=[0, 0]).frame()
    assert np.isnan(frame.angle.value)
    assert "no direction" in frame.explanation().note


def test_inputs_and_weights_keep_the_same_length():
    assert len(scene_of("neuron", input=[1, 2, 3]).settings.weights) == 3
    with pytest.raises(InputError, match="one weight"):
        scene_of("neuron", input=[1, 2, 3], weights=[1])


def test_an_exercise_keeps_the_shape():
    scene = scene_of("neuron/six-inputs")
    assert len(scene_of("neuron", **scene.exercise(1)).settings.input) == 6
    assert list(scene.exercise(1)["input"]) != list(scene.exercise(2)["input"])
