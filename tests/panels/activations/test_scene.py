import numpy as np
import pytest

from nnviz.model import curves
from nnviz.model.activations import activate, derivative
from nnviz.panels.activations.scene import facts
from nnviz.panels.activations.scene.settings import ORDER
from tests.examples import EXAMPLES
from tests.support import check_arithmetic, scene_of


@pytest.mark.parametrize("name", ["step-values", "sigmoid-values", "relu-values"])
def test_the_worked_examples(name):
    frame = scene_of(f"activations/{name}").frame()
    for key, expected in (EXAMPLES[name]["inputs"] | EXAMPLES[name]["expected"]).items():
        assert frame.numbers()[key] == pytest.approx(expected, abs=1e-10)
    assert [row[2] for row in list(frame.results())[1:]] == pytest.approx(EXAMPLES[name]["expected"]["y"])


@pytest.mark.parametrize("z", [-1.3, 0.7])
def test_every_slope_in_the_grid_is_the_measured_one(z):
    before, at, after = (scene_of("activations/all", z=[z + h]).frame() for h in (-1e-6, 0, 1e-6))
    assert len(at.readings) == 8
    for name, (reading,) in at.readings.items():
        rise = after.readings[name][0].value.value - before.readings[name][0].value.value
        assert reading.slope.value == pytest.approx(rise / 2e-6, abs=1e-6)
        assert check_arithmetic(at.explain(reading.value.id))
        assert check_arithmetic(at.explain(reading.slope.id))
    for share in at.shares:
        assert check_arithmetic(at.explain(share.id))


def test_jumps_are_gaps_with_the_right_end_closed():
    step = curves.function_graph("step", 0, 4)
    assert step.jump == (1, 0)
    assert list(step.z[np.isnan(step.values)]) == [0]
    assert curves.derivative_graph("relu", 0, 4).jump == (0, 1)
    assert [name for name in ORDER if curves.function_graph(name, 0.1, 4).jump] == ["step"]


@pytest.mark.parametrize("name", ["sigmoid", "tanh"])
def test_saturation_begins_at_a_tenth_of_the_peak(name):
    (_, left), (right, _) = curves.saturated(name)
    assert derivative(name, [left, right]) == pytest.approx(0.1 * derivative(name, [0, 0]))


@pytest.mark.parametrize("slope", [-0.5, 0, 0.25])
def test_range_and_dead_zone_follow_the_slope(slope):
    negative = activate("prelu", -5, slope) < 0
    assert facts.output_range("prelu", slope) == ("(−∞, ∞)" if negative else "[0, ∞)")
    assert bool(curves.dead("prelu", slope)) == (derivative("prelu", -5, slope) == 0)


def test_the_step_never_moves_while_the_sigmoid_learns():
    frame = scene_of("activations/step-gradient").frame()
    assert set(frame.numbers()["functions"]["step"]["z"]) == {-1.5}
    losses = [loss.value for loss in frame.losses["sigmoid"]]
    assert losses == sorted(losses, reverse=True)
    assert losses[-1] < losses[0] / 10


def test_a_kink_is_pointed_out():
    assert "kink" in scene_of("activations/relu-values", "end").frame().explanation().note


def test_the_table_is_exported():
    lines = scene_of("activations/relu-values").export(".csv").decode("utf-8-sig").splitlines()
    assert lines[:3] == ["function,z,y,derivative", "relu,3.5,3.5,1.0", "relu,-1.2,0.0,0.0"]


def test_an_exercise_has_as_many_different_probes():
    changes = scene_of("activations/relu-values").exercise(3)
    assert len(set(scene_of("activations", **changes).settings.z)) == 3


def test_a_lone_setting_brings_its_function_on_show():
    assert scene_of("activations", overlaid=["tanh", "relu"]).settings.shown == ("tanh", "relu")
    assert scene_of("activations", leak=0.2).settings.shown == ("leaky-relu",)
    assert scene_of("activations/all", leak=0.2).settings.show == "grid"
    assert scene_of("activations/all", activation="relu").settings.shown == ("relu",)


@pytest.mark.parametrize("name", ["sigmoid", "tanh", "leaky-relu", "prelu", "linear"])
def test_each_function_learns_at_its_own_rate(name):
    frame = scene_of("activations/step-gradient", activation=name).frame()
    assert frame.losses[name].values[-1] < frame.losses[name].values[0]
    assert frame.notice() is None


def test_overshooting_is_announced_and_cured():
    notice = scene_of("activations/step-gradient", activation="linear", learning_rate=5).frame().notice()
    assert scene_of("activations/step-gradient", activation="linear", **notice.cure).frame().notice() is None
