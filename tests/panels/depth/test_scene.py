import json

import numpy as np
import pytest

from nnviz.cli import main
from nnviz.core.formula import Id
from nnviz.core.settings import edited
from nnviz.model.backprop import numerical_gradient, trace
from nnviz.model.initializers import initialize
from tests.support import check_arithmetic, scene_of, seek

seeds = pytest.mark.parametrize("seed", range(4))


def before_and_after(preset, seed):
    """The numbers at the start and at the end, for the failing network and for the one its button makes."""
    shown = scene_of(f"depth/{preset}", 0, seed=seed).frame()
    scene = scene_of(f"depth/{preset}", 0, seed=seed, compare=False)
    scene.edit(edited(scene.settings, scene.frame().notice().cure), None)
    if shown.settings.compare:  # with that same cure, so it has no button
        assert all("other" in name for name in scene.settings.differences(shown.networks[1]))
        assert shown.notice().cure is None
    start, end = scene.frame().numbers(), seek(scene, "end").frame().numbers()
    return start["other"], end["other"], start, end


@seeds
@pytest.mark.parametrize(
    ("preset", "finding", "best_failure"),
    [
        ("vanishing", "vanishing-gradient", 0.6),
        ("exploding-activations", "exploding-activations", None),
        ("exploding-updates", "exploding-updates", None),
        ("xavier-tanh", "saturated", 0.9),
        ("he-relu", "vanishing-activations", 0.75),
        ("zeros", "symmetric", 0.8),
        ("dead-relu", "dead", 0.6),
        ("residual", "vanishing-activations", 0.6),
    ],
)
@pytest.mark.claim
def test_each_preset_fails_says_why_and_is_cured_by_its_button(preset, finding, best_failure, seed):
    failing, failed, _start, cured = before_and_after(preset, seed)
    assert failing["finding"] == finding
    assert failed["diverged"] if best_failure is None else failed["accuracy"] < best_failure
    assert cured["accuracy"] > 0.9
    assert not cured["diverged"]


@seeds
@pytest.mark.claim
def test_clipping_does_not_cure_exploding_activations(seed):
    scene = scene_of("depth/exploding-activations", 0, seed=seed, clip=1)
    assert 3 < np.exp(np.diff(np.log(scene.frame().numbers()["activation_std"])).mean()) < 5
    assert seek(scene, 10).frame().numbers()["loss"] > 10


@seeds
@pytest.mark.claim
def test_dead_relus_get_exactly_nothing_and_leaky_ones_a_little(seed):
    found = scene_of("depth/dead-relu", seed=seed).frame().numbers()
    assert not found["gradient_norm"].any()
    assert found["other"]["gradient_norm"].min() > 0


@seeds
@pytest.mark.claim
def test_zeros_move_but_stay_alike(seed):
    scene = scene_of("depth/zeros", "end", seed=seed)
    assert scene.frame().numbers()["distinct_neurons"].tolist() == [1, 1]
    assert all(weights.any() for weights in scene.frame().runs[0].network.weights)


@pytest.mark.claim
def test_divergence_keeps_its_diagnosis():
    for preset in ("exploding-updates", "exploding-activations"):
        found = scene_of(f"depth/{preset}", "end").frame().numbers()
        assert (found["diverged"], found["finding"]) == (True, preset)


def test_the_command_line_describes_the_network_that_it_names(capfd):
    sets = ["--set", "layers=20", "--set", "activation=sigmoid", "--set", "init=xavier-uniform"]
    assert main(["export", "depth", *sets, "-o", "-"]) == 0
    found = json.loads(capfd.readouterr().out)
    assert len(found["activation_std"]) == len(found["gradient_norm"]) == 20
    assert max(found["activation_std"]) < 0.5
    assert found["gradient_norm"][0] < 1e-9 * found["gradient_norm"][-1]


def test_the_survey_agrees_with_finite_differences_through_residual_layers():
    frame = scene_of("depth", 1, layers=3, width=2, activation="tanh", residual=True).frame()
    network, examples, found = frame.runs[0].network, frame.runs[0].recipe.train, frame.numbers()
    for layer in range(3):
        places = [network.architecture.index(layer, j, i) for j in range(2) for i in range(2)]
        slopes = [numerical_gradient(network, examples.x, examples.y, place) for place in places]
        assert found["gradient_norm"][layer] == pytest.approx(np.linalg.norm(slopes), rel=1e-5)
    assert found["activation_std"] == pytest.approx([a.std() for a in trace(network, examples.x).a[1:-1]])


@pytest.mark.parametrize(("activation", "init"), [("sigmoid", "small"), ("linear", "normal")])
def test_a_hundred_layers_neither_underflow_nor_overflow(activation, init):
    found = scene_of("depth/zeros", layers=100, activation=activation, init=init).frame().numbers()
    assert 0 < found["gradient_norm"].min() <= found["gradient_norm"].max() < np.inf
    assert abs(np.log10(found["gradient_norm"][0])) > 45


def test_a_large_network_is_surveyed_in_slices():
    scene = scene_of("depth/zeros")
    scene.edit(edited(scene.settings, {"layers": 12, "width": 256, "init": "he"}), None)
    assert scene.frame().notice().text == "Measuring the layers…"
    assert sum(1 for _slice in scene.seek(0)) > 5
    assert len(scene.frame().numbers()["activation_std"]) == 12


def test_very_large_networks_are_drawn_in_slices_and_then_keep_their_training():
    scene = scene_of("depth/zeros")
    scene.edit(edited(scene.settings, {"layers": 16, "width": 256, "init": "he", "batch_size": 0}), None)
    next(scene.seek(0))  # dropped half way, as by another edit
    assert scene.frame().notice().text == "Drawing the initial weights…" and scene.state().run is None
    run = seek(scene, 0).frame().runs[0]
    expected = initialize(run.architecture, "he", 0, dtype=np.float32)
    assert np.array_equal(run.network.parameters, expected.parameters)
    seek(scene, 1).edit(edited(scene.settings, {"learning_rate": 0.001, "layer": 3}), None)
    assert scene.position == 1
    scene.restart()
    assert seek(scene, 0).frame().runs[0].reached == 0


def test_a_focused_comparison_keeps_its_verdict_until_it_trains():
    before, after = (scene_of("depth", epoch, show="gradients").frame().notice().text for epoch in (0, 1))
    assert "Vanishing" not in before and "Vanishing" in after


def test_going_back_shows_the_earlier_survey():
    scene = scene_of("depth", 2)
    then = scene.export(".csv")
    assert seek(scene, 5).export(".csv") != then
    assert seek(scene, 2).export(".csv") == then
    assert len(then.splitlines()) == 21


def test_two_linear_layers_are_one_until_an_activation_parts_them():
    found = scene_of("depth/collapse").frame().numbers()
    assert found["collapsed_weights"].tolist() == [[1.25, 0.5], [0.75, 1.5]]
    assert found["collapsed_bias"].tolist() == [0, 1.5]
    for seed in range(4):
        numbers = scene_of("depth/collapse").exercise(seed)
        assert scene_of("depth/collapse", **numbers).frame().numbers()["largest_gap"] < 1e-12
        assert scene_of("depth/collapse-tanh", **numbers).frame().numbers()["largest_gap"] > 0.5


def test_changing_mode_and_stale_ids():
    scene = scene_of("depth", 3, mode="collapse")
    assert (scene.settings.activation, scene.end, scene.pacing.glides) == ("linear", 5, True)
    check_arithmetic(scene.frame().explain(Id("gap")))
    assert len(scene.export(".csv").splitlines()) == 1 + 13 * 13
    assert scene.frame().explain(Id("std", (0, 0))) is None
    frame = scene_of("depth/zeros").frame()
    stale = (
        Id("std", (1, 0)),
        Id("gradient", (0, 50)),
        Id("start", (1,)),
        Id("share", (0,)),
        Id("W′", (0, 0)),
        Id("gap"),
    )
    assert [frame.explain(id) for id in stale] == [None] * len(stale)


def test_a_lone_hidden_layer_is_not_compared_with_itself():
    assert scene_of("depth", layers=1, compare=False).frame().notice().text.count("layer") == 1
