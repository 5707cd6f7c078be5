"""The two passes, against the worked examples and finite differences."""

from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnviz.model.activations import ActivationName, OutputName, derivative
from nnviz.model.backprop import numerical_gradient, trace
from nnviz.model.network import Architecture, Network
from nnviz.model.optimizers import Optimizer
from tests.examples import EXAMPLES

HEADS = [(name, "squared") for name in get_args(OutputName)]
HEADS += [("sigmoid", "cross-entropy"), ("softmax", "cross-entropy")]


def worked(name, loss="squared"):
    inputs = EXAMPLES[name]["inputs"]
    numbers = range(1, len(inputs["activations"]) + 1)
    weights, biases = ([inputs[f"{letter}{number}"] for number in numbers] for letter in "Wb")
    network = Network.from_layers(weights, biases, inputs["activations"], loss)
    return network, inputs, EXAMPLES[name]["expected"]


def random_case(architecture):
    """A network, and a batch whose targets are soft and do not sum to 1."""
    random = np.random.default_rng(0)
    network = Network(architecture, random.normal(0, 0.8, architecture.parameter_count))
    sizes = architecture.sizes
    return network, random.normal(size=(5, sizes[0])), random.random((5, sizes[-1]))


def assert_gradient_checks(network, x, y, silenced=()):
    indices = range(len(network.parameters))
    numerical = [numerical_gradient(network, x, y, index, silenced=silenced) for index in indices]
    assert_allclose(trace(network, x, y, silenced).gradient.parameters, numerical, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("name", ["2-3-2-relu", "2-3-2-sigmoid", "3-4-3-2", "2-2-1-forward"])
def test_worked_forward_pass(name):
    network, inputs, expected = worked(f"network-{name}")
    work = trace(network, inputs["x"])
    for layer, z in enumerate(work.z):
        assert_allclose(z[:, 0], expected[f"z{layer + 1}"], rtol=1e-10)
    assert_allclose(work.a[1][:, 0], expected.get("h", expected.get("h1")), rtol=1e-10)
    assert_allclose(work.a[-1][:, 0], expected["y"], rtol=1e-10)


def test_worked_backward_pass_and_update():
    network, inputs, expected = worked("network-2-2-1-backprop", "cross-entropy")
    work = trace(network, inputs["x"], inputs["target"])
    Optimizer("sgd", network.parameters).update(work.gradient.parameters, inputs["learning_rate"])
    found = {
        "loss": work.loss,
        "grad_h": work.grad_a[0][:, 0],
        "grad_w12": work.gradient.parameters[network.architecture.index(1, 0, 1)],
        "new_w12": network.weights[1][0, 1],
        "loss_after": trace(network, inputs["x"], inputs["target"]).loss,
    }
    for layer in range(2):
        found[f"delta{layer + 1}"] = work.delta[layer][:, 0]
        for prefix, values in (("grad", work.gradient), ("new", network)):
            found[f"{prefix}_W{layer + 1}"] = values.weights[layer]
            found[f"{prefix}_b{layer + 1}"] = values.biases[layer]
    for name, value in expected.items():
        assert_allclose(found[name], value, rtol=1e-10, err_msg=name)


@pytest.mark.parametrize("hidden", get_args(ActivationName))
@pytest.mark.parametrize(("output", "loss"), HEADS)
def test_gradient_of_every_activation_and_loss(hidden, output, loss):
    assert_gradient_checks(*random_case(Architecture((2, 3, 2, 3), (hidden, hidden, output), loss, leak=0.2)))


@pytest.mark.parametrize("residual", [0, 0.3])
@pytest.mark.parametrize("silenced", [(), ((0, 1), (1, 0), (3, 1))])
def test_gradient_through_skips_and_silenced_neurons(residual, silenced):
    activations = ("tanh", "prelu", "sigmoid", "prelu", "linear")
    architecture = Architecture((3, 3, 3, 2, 2, 2), activations, "squared", residual)
    assert_gradient_checks(*random_case(architecture), silenced)


def test_only_hidden_layers_of_equal_width_are_residual():
    network, x, _ = random_case(Architecture((2, 3, 3, 3), ("tanh",) * 3, "squared", residual=0.3))
    work = trace(network, x, silenced=[(1, 2)])
    assert_allclose(work.a[1], np.tanh(work.z[0]))
    assert_allclose(work.a[2][:2], (work.a[1] + 0.3 * np.tanh(work.z[1]))[:2])
    assert not work.a[2][2].any()
    assert_allclose(work.a[3], np.tanh(work.z[2]))


def test_traced_factors_multiply_to_delta():
    network, x, y = random_case(Architecture((2, 3, 1), ("tanh", "sigmoid"), "cross-entropy"))
    work = trace(network, x, y)
    assert_allclose(work.delta[1], (work.a[2] - y.T) / len(x))
    assert_allclose(work.grad_a[0], network.weights[1].T @ work.delta[1])
    assert_allclose(work.delta[0], work.grad_a[0] * work.slope[0])
    assert_allclose(work.slope[1], derivative("sigmoid", work.z[1]))


def test_tracing_keeps_float32_and_survives_overflow():
    network, x, y = random_case(Architecture((2, 3, 2), ("relu", "softmax"), "cross-entropy"))
    single = trace(network.copy(np.float32), x)
    assert single.a[-1].dtype == np.float32
    assert_allclose(single.a[-1], trace(network, x).a[-1], rtol=1e-5)
    network.parameters *= 1e200
    assert not np.isfinite(trace(network, x, y).loss)


def test_index_reaches_weights_and_biases():
    network = Network(Architecture((2, 3, 2), ("prelu", "linear"), "squared"))
    network.parameters[network.architecture.index(1, 1, 2)] = 7
    network.parameters[network.architecture.index(0, 2, -1)] = 9
    assert_array_equal(network.weights[1], [[0, 0, 0], [0, 0, 7]])
    assert_array_equal(network.biases[0], [0, 0, 9])


@pytest.mark.parametrize(
    "build",
    [
        lambda: Architecture((2, 1), ("relu",), "cross-entropy"),
        lambda: Architecture((2, 2, 1), ("softmax", "linear"), "squared"),
        lambda: Architecture((2, 2, 1), ("linear",), "squared"),
        lambda: Architecture((2, 1), ("linear",), "squared").index(0, 0, 2),
        lambda: Network.from_layers([[[1, 2]], [[1, 2]]], [[0], [0]], ["relu", "relu"]),
        lambda: trace(Network.from_layers([[[1, 2]]], [[0]], ["relu"]), [1]),
    ],
)
def test_what_does_not_fit_is_refused(build):
    with pytest.raises(ValueError):
        build()
