import numpy as np
import pytest

from nnviz.core.runs.network import Fit
from nnviz.core.scene import edit_scene
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.panels.regularization.scene import problem_of, rivals
from tests.examples import EXAMPLES
from tests.support import check_arithmetic, scene_of, seek


def numbers(name, position=None, **changes):
    return scene_of(f"regularization/{name}", position, **changes).frame().numbers()


def final_metrics(name, seed):
    """As the panel trains them, without measuring every epoch on the way."""
    settings = scene_of(f"regularization/{name}", 0, seed=seed, data_seed=seed).settings
    problem, found = problem_of(settings), {}

    def train():
        for rival, own in rivals(settings).items():
            _network, found[rival] = yield from Fit(problem.network(own), problem.recipe(own)).work()

    list(train())
    return found


@pytest.mark.parametrize("name", ["l2-penalty", "dropout-train", "dropout-inference"])
def test_the_worked_examples(name):
    found = numbers(name)
    for key, expected in EXAMPLES[name]["expected"].items():
        assert found[key] == pytest.approx(expected, abs=1e-10), key


def test_a_decay_that_overshoots_says_so_and_leaves_zero_at_zero():
    frame = scene_of("regularization/l2-penalty", weights=[0, 1], l2=1, learning_rate=10).frame()
    assert frame.numbers()["decayed_weights"] == [0, float("inf")] and "ηλ = 10" in frame.notice().text
    cured = scene_of("regularization/l2-penalty", weights=[0, 1], l2=1, **frame.notice().cure).frame()
    assert cured.notice() is None and cured.numbers()["decayed_weights"] == pytest.approx([0, 0])


def test_updates_shrink_the_weights_as_training_would():
    found = numbers("l2-penalty", l2=0.5, learning_rate=0.2, updates=2)
    assert found["updated_weights"] == pytest.approx([0.45, -0.18, 0.9, -1.35])
    again = numbers("l2-penalty", l2=0.5, learning_rate=0.2, weights=found["updated_weights"])
    assert found["decayed_weights"] == pytest.approx(again["updated_weights"])


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_mean_over_masks_nears_the_value_at_inference(seed):
    few, many = (numbers("dropout-inference", position, seed=seed) for position in (6, "end"))
    for form in ("", "_inverted"):
        far, near = (
            np.abs(np.subtract(n[f"h_mean{form}"], n[f"h_inference{form}"])).max() for n in (few, many)
        )
        assert near < min(far, 0.015)


@pytest.mark.parametrize("name", ["l2-penalty", "dropout-train"])
def test_exercises_differ_and_their_arithmetic_holds(name):
    scene, seen = scene_of(f"regularization/{name}"), set()
    for seed in range(4):
        scene.edit(edited(scene.settings, scene.exercise(seed)), None)
        seen.add(scene.settings)
        frame = seek(scene, "end").frame()
        computed = frame.steps.numbers(*(id for step in frame.steps.order for id in step.computes))
        assert computed and all(check_arithmetic(frame.explain(number.id)) for number in computed)
    assert len(seen) == 4


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("name", ["curve", "boundary"])
@pytest.mark.claim
def test_the_large_network_overfits_and_each_cure_helps(name, seed):
    found = final_metrics(name, seed)
    small, large = found.pop("small"), found.pop("large")
    assert small.train_loss > 0.4 and large.train_loss < 0.05 and large.test_loss > 0.3
    for cured in found.values():
        assert cured.test_loss < 0.8 * large.test_loss and cured.train_loss > large.train_loss
    assert found["l2"].penalty > 0 == found["dropout"].penalty


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.claim
def test_stopping_early_beats_training_to_the_end(seed):
    scene = scene_of("regularization/early-stopping", "end", seed=seed, data_seed=seed)
    found = scene.frame().numbers()["networks"]
    large = found["large"]
    assert large["best_test_loss"] < 0.5 * large["test_loss"]
    assert found["l2"]["sum_of_squares"] < 0.2 * large["sum_of_squares"]
    back = seek(scene, large["best_epoch"]).frame().numbers()["networks"]["large"]
    assert back["test_loss"] == large["best_test_loss"]


def test_the_large_networks_differ_in_the_cure_alone():
    found = numbers("curve", 5, l2=0, keep=1, both=True)["networks"]
    assert found["large"] == found["l2"] == found["dropout"] == found["both"] != found["small"]


def test_a_new_lambda_continues_and_a_new_mode_starts_afresh():
    scene = scene_of("regularization", 5)
    scene.edit(edited(scene.settings, {"l2": 0.1}), None)
    assert scene.position == 5 and scene.pacing.endless
    scene = edit_scene(scene, edited(scene.settings, {"mode": "dropout"}), None)
    assert (scene.position, scene.pacing.endless, scene.settings.keep, scene.state().run) == (
        0,
        False,
        0.75,
        None,
    )


def test_a_lone_setting_picks_its_mode_and_a_mask_must_fit():
    assert numbers("curve", weights=[3, 4])["sum_of_squares"] == 25
    assert len(numbers("dropout-train", outputs=[1, 2])["mask"]) == 2
    with pytest.raises(InputError, match="each of the 4 units"):
        numbers("dropout-train", mask=[1, 0])


def test_divergence_offers_a_cure():
    wild = {"optimizer": "sgd", "activation": "linear"}
    frame = scene_of("regularization", 20, learning_rate=50, **wild).frame()
    assert frame.numbers()["diverged"]
    list(frame.polish())
    assert not numbers("curve", 20, **wild, **frame.notice().cure)["diverged"]


def test_each_mode_exports_its_table():
    def lines(name, position):
        return scene_of(f"regularization/{name}", position).export(".csv").decode("utf-8-sig").splitlines()

    assert lines("l2-penalty", 0)[1].startswith("0.5,0.25,0.005,")
    assert lines("dropout-train", 0)[2].startswith("0.2,0.0,0.0,0.0,")
    last = numbers("curve", 2)["networks"]["dropout"]
    assert lines("curve", 2)[-1] == f"dropout,2,{last['train_loss']},{last['test_loss']},0.0"
