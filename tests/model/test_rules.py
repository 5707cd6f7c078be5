"""Activations, losses, optimisers and start weights, against worked examples and references."""

import json
import subprocess
import sys
from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnviz.model import losses
from nnviz.model.activations import ActivationName, OutputName, activate, derivative, softmax
from nnviz.model.initializers import initialize, random_stream, spread
from nnviz.model.network import Architecture
from nnviz.model.optimizers import Optimizer, OptimizerName, clip, scheduled_rate
from tests.examples import DATA, EXAMPLES

REFERENCE = json.loads((DATA / "optimizer_reference.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["step", "sigmoid", "relu", "softmax"])
def test_worked_activations(name):
    example = EXAMPLES[name if name == "softmax" else f"{name}-values"]
    assert_allclose(activate(name, example["inputs"]["z"]), example["expected"]["y"], rtol=1e-10)


@pytest.mark.parametrize("name", get_args(ActivationName))
def test_derivative_is_the_slope_of_the_curve(name):
    z = np.linspace(-4, 4, 40)
    numerical = (activate(name, z + 1e-6, 0.3) - activate(name, z - 1e-6, 0.3)) / 2e-6
    assert_allclose(derivative(name, z, 0.3), numerical, atol=1e-8)


def test_conventions_at_and_below_zero():
    assert derivative("relu", 0) == 0
    assert activate("leaky-relu", -2) == -0.02
    assert activate("prelu", -2) == -0.5
    assert activate("prelu", [-2, 2], 3.0).tolist() == [-6, 2]


@pytest.mark.parametrize("name", get_args(OutputName))
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_huge_sums_stay_finite_and_keep_their_type(name, dtype):
    z = np.array([-1000, 0, 1000], dtype)
    for values in (activate(name, z), derivative(name, z)):
        assert np.isfinite(values).all()
        assert values.dtype == dtype


def test_softmax_runs_down_columns():
    assert_allclose(softmax([[1000, 0], [1000, np.log(3)]]), [[0.5, 0.25], [0.5, 0.75]])


@pytest.mark.parametrize("name", ["cross-entropy", "cross-entropy-confident"])
def test_worked_cross_entropy(name):
    inputs = EXAMPLES[name]["inputs"]
    loss = losses.categorical_cross_entropy(np.log(inputs["predicted"]), np.array(inputs["target"]))
    assert loss == pytest.approx(EXAMPLES[name]["expected"]["loss"], rel=1e-10)


def test_cross_entropy_of_a_confident_mistake_is_its_logit():
    assert losses.binary_cross_entropy(np.array([1000.0, -500.0]), np.array([0, 1])) == 1500
    assert losses.categorical_cross_entropy(np.array([1000.0, 0.0]), np.array([0, 1])) == 1000


def test_worked_l2_and_l1_by_hand():
    inputs, expected = EXAMPLES["l2-penalty"]["inputs"], EXAMPLES["l2-penalty"]["expected"]
    w = np.array(inputs["w"])
    assert losses.penalty(w, l2=inputs["lambda"]) == pytest.approx(expected["penalty"])
    assert_allclose(losses.penalty_gradient(w, l2=inputs["lambda"]), expected["grad_penalty"])
    assert losses.penalty(w, l1=0.1) == pytest.approx(0.32)
    assert losses.penalty_gradient(np.array([-2.0, 0.0, 3.0]), l1=0.1).tolist() == [-0.1, 0, 0.1]


@pytest.mark.parametrize("name", ["gradient-descent-negative", "gradient-descent-positive"])
def test_worked_update(name):
    inputs = EXAMPLES[name]["inputs"]
    theta = np.array(inputs["theta"])
    Optimizer("sgd", theta).update(np.array(inputs["gradient"]), inputs["learning_rate"])
    assert theta == pytest.approx(EXAMPLES[name]["expected"]["new_theta"])


@pytest.mark.parametrize("name", get_args(OptimizerName))
def test_optimizer_follows_the_reference_path(name):
    reference, point, path = REFERENCE["optimizers"][name], np.array(REFERENCE["start"]), {}
    optimizer = Optimizer(name, point)
    for step in range(1, 101):
        x, y = point
        gradient = np.array([-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)])
        optimizer.update(gradient, reference["settings"]["lr"])
        assert_array_equal(point, np.array([x, y]) - optimizer.step)
        path[str(step)] = point.copy()
    for step, expected in reference["position_after_step"].items():
        assert_allclose(path[step], expected, rtol=1e-10)


def test_optimizer_takes_its_own_constants():
    optimizer = Optimizer("adam", np.zeros(1), beta=0.5, beta2=0.75, epsilon=2.0)
    optimizer.update(np.array([2.0]), 1.0)
    assert (optimizer.velocity[0], optimizer.squares[0], optimizer.step[0]) == (1, 1, 0.5)


def test_linear_decay_stops_at_zero():
    assert [scheduled_rate("linear", 0.4, t, 4) for t in (0, 2, 4, 9)] == [0.4, 0.2, 0, 0]
    assert scheduled_rate("constant", 0.4, 9, 4) == 0.4


@pytest.mark.parametrize(("size", "limit", "length"), [(1, 1, 1), (1, 9, 5), (1, 0, 5), (1e30, 1, 1)])
def test_clipping_keeps_the_direction(size, limit, length):
    gradient = np.array([3 * size, -4 * size], np.float32)
    assert clip(gradient, limit) == pytest.approx(5 * size)
    assert_allclose(gradient, [0.6 * length, -0.8 * length], rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "variance"),
    [
        ("zeros", 0),
        ("small", 1e-4),
        ("normal", 0.25),
        ("xavier-uniform", 2 / 400),
        ("xavier-normal", 2 / 400),
        ("he", 2 / 100),
    ],
)
def test_start_weights_have_the_stated_variance(name, variance):
    architecture = Architecture((100, 300), ("prelu",), "squared")
    network = initialize(architecture, name, seed=1, gain=2, deviation=0.5)
    assert network.weights[0].var() == pytest.approx(4 * variance, rel=0.03)
    assert not network.biases[0].any()
    assert network.slopes[0] == 0.25
    if name == "xavier-uniform":
        assert np.abs(network.weights[0]).max() == pytest.approx(spread(name, 100, 300, gain=2), rel=1e-3)


def test_streams_differ_by_each_part_and_not_by_process():
    keys = [(1, "a", 0), (2, "a", 0), (1, "b", 0), (1, "a", 1), (-1, "a", 0), (2**32 + 1, "a", 0)]
    draws = [random_stream(*key).random() for key in keys]
    assert len(set(draws)) == len(keys)
    code = "from nnviz.model.initializers import random_stream; print(random_stream(1, 'a').random())"
    assert float(subprocess.check_output([sys.executable, "-c", code], cwd=DATA.parents[1])) == draws[0]
