import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.model.activations import softmax
from tests.examples import EXAMPLES
from tests.support import check_arithmetic, scene_of


def numbers(source="softmax", **changes):
    return scene_of(source, **changes).frame().numbers()


@pytest.mark.parametrize("name", ["softmax", "cross-entropy", "cross-entropy-confident"])
def test_the_worked_examples(name):
    for key, expected in EXAMPLES[name]["expected"].items():
        assert numbers(f"softmax/{name}")[key] == pytest.approx(expected, abs=1e-10)


@given(st.lists(st.floats(-2000, 2000), min_size=2, max_size=10), st.sampled_from([0.01, 0.5, 1, 7]))
def test_any_scores_give_the_right_probabilities_by_default(scores, temperature):
    frame = scene_of("softmax", scores=scores, temperature=temperature).frame()
    assert frame.probabilities.values == pytest.approx(softmax(np.array(scores) / temperature), abs=1e-9)
    assert np.isfinite(frame.loss.value)
    for id in (frame.whole.id, *(step.about for step in frame.steps.order[1:])):
        assert check_arithmetic(frame.explain(id))


def test_the_gradient_is_the_measured_one_at_any_temperature():
    found = numbers("softmax/temperature")
    for gradient, nudge in zip(found["gradient"], 1e-6 * np.eye(5), strict=True):
        up, down = (numbers("softmax/temperature", scores=found["z"] + h)["loss"] for h in (nudge, -nudge))
        assert gradient == pytest.approx((up - down) / 2e-6, abs=1e-6)


def test_scores_of_1000_overflow_until_the_maximum_is_subtracted():
    frame = scene_of("softmax/large-scores").frame()
    assert frame.numbers()["overflow"]
    assert np.isnan(frame.probabilities.values).all()
    cured = numbers("softmax/large-scores", **frame.notice().cure)
    assert cured["y"] == pytest.approx(EXAMPLES["softmax"]["expected"]["y"])
    assert "Underflow" in scene_of("softmax/large-scores", scores=[-1000, -999]).frame().notice().text


def test_both_points_lie_on_their_curves():
    frame = scene_of("softmax/ten-classes").frame()
    loss, squared = frame.loss_curves(frame.probabilities.values[[frame.right]])
    assert (loss.item(), squared.item()) == pytest.approx((frame.loss.value, frame.squared.value))


@pytest.mark.parametrize("wanted", [(0.5, 0.2, 0.3), (1, 0, 0), (0, 0, 1), (0.12345, 0.8, 0.07655)])
def test_probabilities_typed_from_the_top_stay_as_typed(wanted):
    settings = scene_of("softmax/cross-entropy").settings
    for index, value in enumerate(wanted):
        settings = edited(settings, settings.with_probability(index, value, typed=True))
    assert settings.probabilities == pytest.approx(wanted, abs=1e-9)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 100), st.integers(2, 10)), max_size=8))
def test_probabilities_always_add_up_to_one(edits):
    settings = scene_of("softmax/cross-entropy").settings
    for index, percent, count in edits:
        settings = edited(settings, settings.resized(count))
        settings = edited(settings, settings.with_probability(index % count, percent / 100))
        assert settings.probabilities[index % count] == pytest.approx(percent / 100)
        assert sum(settings.probabilities) == pytest.approx(1)


def test_bad_input_is_named():
    with pytest.raises(InputError, match=r"add up to 1\.2"):
        scene_of("softmax", probabilities=[0.6, 0.6])
    with pytest.raises(InputError, match="only 3 classes"):
        scene_of("softmax", right_class=4)


def test_a_lone_setting_picks_its_mode():
    assert numbers(probabilities=[0.25, 0.75])["loss"] == pytest.approx(np.log(4))
    assert numbers(score=0)["loss"] == pytest.approx(np.log(2))


@pytest.mark.parametrize("target", [0, 1])
@pytest.mark.parametrize("z", [-12, -2, 0.5, 11.9])
def test_the_binary_gradients_are_the_measured_ones(z, target):
    at, after = (numbers("softmax/binary", score=z + h, target=target) for h in (0, 1e-6))
    assert at["gradient"] == pytest.approx(at["grad_y"] * at["slope"])
    assert at["gradient"] == pytest.approx((after["loss"] - at["loss"]) / 1e-6, abs=1e-5)
    rise = after["squared_error"] - at["squared_error"]
    assert at["squared_gradient"] == pytest.approx(rise / 1e-6, abs=1e-5)


@pytest.mark.parametrize("preset", ["softmax", "cross-entropy", "binary", "ten-classes"])
def test_an_exercise_keeps_the_mode_and_the_size(preset):
    scene = scene_of(f"softmax/{preset}")
    fresh = edited(scene.settings, scene.exercise(5))
    assert fresh != scene.settings
    assert (fresh.mode, fresh.count) == (scene.settings.mode, scene.settings.count)


def test_the_table_is_exported():
    header, first, *_ = scene_of("softmax").export(".csv").decode("utf-8-sig").splitlines()
    assert header == "class,target,z,exp,y,gradient"
    assert [float(cell) for cell in first.split(",")] == pytest.approx(
        [1, 1, 2, 7.389, 0.659, -0.341], abs=1e-3
    )
