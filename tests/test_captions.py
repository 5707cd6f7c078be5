"""What the presets' captions claim, of each preset just as it opens. The panels' own tests hold the rest."""

import numpy as np
import pytest

from tests.support import scene_of, seek

pytestmark = pytest.mark.claim


def numbers(source, position="end", **changes):
    return scene_of(source, position, **changes).frame().numbers()


def test_a_leak_lets_some_gradient_through_until_alpha_is_zero():
    found = numbers("activations/leaky-relu")
    assert found["z"][0] < 0 < found["derivative"][0]
    assert numbers("activations/leaky-relu", leak=0)["derivative"][0] == 0


def test_a_low_temperature_picks_the_top_score_and_a_high_one_evens_out():
    assert numbers("softmax/temperature", temperature=0.1)["y"].max() > 0.99
    assert np.ptp(numbers("softmax/temperature", temperature=10)["y"]) < 0.1


def test_sure_and_right_costs_little_and_sure_and_wrong_much():
    assert numbers("softmax/cross-entropy-confident")["loss"] < 0.05
    assert numbers("softmax/cross-entropy-confident", right_class=1)["loss"] > 4


def test_nand_turns_the_arrow_of_and_round():
    assert (np.array(numbers("perceptron/and")["weights"]) > 0).all()
    assert (np.array(numbers("perceptron/nand")["weights"]) < 0).all()


def test_steps_land_on_three_corners_and_lines_that_cross_keep_a_sheet():
    assert len(np.unique(numbers("perceptron/xor-steps")["hidden_values"], axis=0)) == 3
    assert abs(np.linalg.det(np.array(numbers("perceptron/xor-bent")["hidden"])[:, :2])) > 1


def test_the_right_rate_takes_ever_shorter_steps_and_too_large_a_one_jumps_over():
    steps = np.abs(np.diff(numbers("descent/rate-right", 0)["paths"]["sgd"][:8, 0]))
    assert (steps[1:] < 0.9 * steps[:-1]).all()
    jumps = np.diff(numbers("descent/rate-too-large", 0)["paths"]["sgd"][:, 0])
    assert (jumps[1:] * jumps[:-1] < 0).all()


def test_sgd_zigzags_in_the_valley_for_longer_than_momentum():
    paths = numbers("descent/momentum-valley", 0)["paths"]
    assert (paths["sgd"][1:, 1] * paths["sgd"][:-1, 1] < 0).all()
    assert np.abs(paths["momentum"][-10:, 1]).max() < np.abs(paths["sgd"][-10:, 1]).min() / 10


def test_the_circle_closes_and_each_class_has_an_output():
    assert numbers("boundary/circle")["test_accuracy"] > 0.95
    for name, inputs, classes in (("blobs", 2, 5), ("iris", 4, 3)):
        architecture = scene_of(f"boundary/{name}", 0).runs[0].network.architecture
        assert (architecture.sizes[0], architecture.sizes[-1]) == (inputs, classes)
        assert architecture.activations[-1] == "softmax"


def test_the_loss_explodes_instead_of_falling():
    losses = scene_of("boundary/diverging", "end").runs[0].history["train_loss"]
    assert (np.diff(losses[len(losses) // 4 :]) > 0).all() and losses[-1] > 1000 * losses[0]


@pytest.mark.parametrize("name", ["vanishing", "xavier-tanh", "he-relu", "dead-relu", "residual"])
def test_of_two_deep_networks_only_b_learns(name):
    found = numbers(f"depth/{name}")
    assert found["accuracy"] < 0.85 and found["other"]["accuracy"] > 0.98


def test_exploding_updates_overshoot_at_once():
    found = numbers("depth/exploding-updates")
    assert found["diverged"] and found["epoch"] < 0.5


def test_xavier_keeps_tanh_off_its_flat_ends():
    found = numbers("depth/xavier-tanh", 0)
    assert found["stuck_share"].mean() > 0.45 and found["other"]["stuck_share"].mean() < 0.02


def test_relu_halves_the_power_of_the_signal_unless_he_makes_up_for_it():
    def power_kept_by_a_layer(network):
        first, *_, last = deviations = network["activation_std"]
        return (last / first) ** (2 / (len(deviations) - 1))

    found = numbers("depth/he-relu", 0)
    assert power_kept_by_a_layer(found) == pytest.approx(0.5, rel=0.2)
    assert power_kept_by_a_layer(found["other"]) == pytest.approx(1, rel=0.2)


def test_residual_layers_carry_the_signal_with_the_same_weights():
    frame = scene_of("depth/residual", 0).frame()
    assert np.array_equal(*(run.network.parameters for run in frame.runs))
    found = frame.numbers()
    assert found["activation_std"][-1] < 1e-3 and found["other"]["activation_std"][-1] > 0.1


@pytest.mark.parametrize("name", ["curve", "boundary"])
def test_the_large_network_gets_worse_on_new_points_and_each_cure_holds_it_down(name):
    scene = scene_of(f"regularization/{name}", 100)
    early = scene.frame().numbers()["networks"]["large"]
    found = seek(scene, "end").frame().numbers()["networks"]
    _small, large = found.pop("small"), found.pop("large")
    assert large["train_loss"] < 0.01 and large["test_loss"] > 1.5 * early["test_loss"]
    assert all(cured["test_loss"] < 0.8 * large["test_loss"] for cured in found.values())
