"""What a recipe does to the weights, against scikit-learn, finite differences and sums done here."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import confusion_matrix, log_loss

from nnviz.core.runs import network_slices
from nnviz.core.runs.network import NetworkRun
from nnviz.model.backprop import trace
from nnviz.model.initializers import random_stream
from nnviz.model.network import Architecture, Network
from nnviz.model.training import Examples, Recipe
from tests.examples import EXAMPLES
from tests.model.peer import fit_quietly, peer_mlp
from tests.model.runs import SMALL, edit, examples, go, start


@pytest.mark.parametrize(
    ("hidden", "output", "outputs", "optimizer"),
    [
        ("tanh", "sigmoid", 1, "sgd"),
        ("relu", "softmax", 3, "momentum"),
        ("sigmoid", "softmax", 4, "nesterov"),
        ("tanh", "linear", 1, "adam"),
    ],
)
def test_same_weights_as_scikit_learn(hidden, output, outputs, optimizer):
    loss = "squared" if output == "linear" else "cross-entropy"
    architecture = Architecture((2, 5, 4, outputs), (hidden, hidden, output), loss)
    run = start(architecture, rows=24, batch_size=8, optimizer=optimizer, l2=0.01, epochs=1)
    x, y = run.recipe.train.x, run.recipe.train.y
    labels = y.argmax(axis=1) if outputs > 1 else y[:, 0]
    mlp = fit_quietly(peer_mlp(architecture, run.recipe, shuffle=False, epsilon=1e-9), x, labels)
    del mlp._optimizer  # the fit above only made the layers
    mlp.coefs_ = [weights.T.copy() for weights in run.network.weights]
    mlp.intercepts_ = [biases.copy() for biases in run.network.biases]
    for epoch in range(10):
        order = random_stream(0, "shuffle", epoch).permutation(24)
        mlp.partial_fit(x[order], labels[order])
    network = go(run, 10).network
    tolerance = 1e-4 if optimizer == "adam" else 1e-12  # it adds ε before Adam's correction
    for ours, theirs in zip(network.weights + network.biases, mlp.coefs_ + mlp.intercepts_, strict=True):
        assert_allclose(ours, theirs.T, atol=tolerance)
    if loss == "squared":
        assert run.metrics.train_loss == pytest.approx(np.mean((mlp.predict(x) - labels) ** 2) / 2, rel=1e-3)
        assert run.metrics.train_accuracy is None and run.metrics.train_confusion is None
    else:
        assert run.metrics.train_loss == pytest.approx(log_loss(labels, mlp.predict_proba(x)))
        assert run.metrics.train_accuracy == mlp.score(x, labels)
        assert_array_equal(run.metrics.train_confusion, confusion_matrix(labels, mlp.predict(x)))


def test_short_last_batch_is_a_mean_and_the_rate_decays():
    run = start(rows=7, learning_rate=0.5, schedule="linear", epochs=2)
    network, train = run.network.copy(), run.recipe.train
    for epoch, row in product(range(2), (0, 5)):
        rows = random_stream(0, "shuffle", epoch).permutation(7)[row : row + 5]
        rate = 0.5 * (1 - (epoch + row / 7) / 2)
        network.parameters -= rate * trace(network, train.x[rows], train.y[rows]).gradient.parameters
    assert_allclose(go(run, 4).network.parameters, network.parameters)


def step_of(run):
    before = run.network.parameters
    return before - go(run, run.next_batch()).network.parameters


@pytest.mark.parametrize("dropout", ["classic", "inverted"])
def test_update_descends_the_masked_and_penalised_loss(dropout):
    options = {"keep": 0.75, "dropout": dropout, "l1": 0.02, "l2": 0.1, "silenced": ((1, 2),)}
    run = go(start(batch_size=0, learning_rate=1.0, **options), 1)
    order = random_stream(0, "shuffle", 1).permutation(23)
    x, y = run.recipe.train.x[order], run.recipe.train.y[order]
    mask = (random_stream(0, "dropout", 1).random((23, 7)) < 0.75) / (0.75 if dropout == "inverted" else 1)
    mask[:, 6] = 0

    def objective(parameters):
        net = Network(SMALL, parameters)
        z = np.tanh(x @ net.weights[0].T + net.biases[0]) * mask[:, :4] @ net.weights[1].T + net.biases[1]
        z = np.where(z > 0, z, net.slopes[1] * z) * mask[:, 4:] @ net.weights[2].T + net.biases[2]
        penalty = sum(0.02 * np.abs(w).sum() + 0.05 * (w**2).sum() for w in net.weights)
        return np.mean(np.logaddexp(0, z) - y * z) + penalty

    theta = run.network.parameters
    numerical = [(objective(theta + h) - objective(theta - h)) / 2e-6 for h in 1e-6 * np.eye(len(theta))]
    assert_allclose(step_of(run), numerical, atol=1e-8)


@pytest.mark.parametrize(
    ("dropout", "key"), [("classic", "h_inference"), ("inverted", "h_inference_inverted")]
)
def test_worked_dropout_at_inference(dropout, key):
    example = EXAMPLES["dropout-inference"]
    h, expected = np.array([example["inputs"]["h"]]), np.array([example["expected"][key]])
    network = Network.from_layers([np.eye(4)] * 2, [np.zeros(4)] * 2, ["linear"] * 2)
    run = NetworkRun.start(network, Recipe(Examples(h, expected), keep=0.75, dropout=dropout))
    assert_allclose(trace(run.inference_network(), h).a[-1].T, expected)
    assert run.metrics.train_loss == pytest.approx(0)


def test_residual_networks_take_inverted_dropout():
    architecture = Architecture((2, 3, 3, 1), ("tanh", "tanh", "sigmoid"), "cross-entropy", residual=0.5)
    classic, inverted = (
        go(start(architecture, keep=0.75, dropout=form), 2) for form in ("classic", "inverted")
    )
    assert_array_equal(classic.inference_network().parameters, inverted.network.parameters)


def test_clipping_limits_the_whole_step():
    free, clipped = (step_of(start(learning_rate=1.0, l2=0.1, clip=limit)) for limit in (0, 0.01))
    assert_allclose(clipped, free * 0.01 / np.linalg.norm(free))


def test_metrics_keep_the_penalty_apart_and_respect_silence():
    run = go(start(l1=0.1, l2=0.2, silenced=((0, 1),)), 1.5)
    test, weights = run.recipe.test, np.concatenate([w.ravel() for w in run.network.weights])
    assert run.metrics.position == run.position
    assert run.metrics.test_loss == pytest.approx(trace(run.network, test.x, test.y, [(0, 1)]).loss)
    assert run.metrics.penalty == pytest.approx(0.1 * np.abs(weights).sum() + 0.1 * weights @ weights)
    assert run.metrics.test_confusion.sum() == len(test)


def test_a_batch_in_pieces_equals_the_batch_at_once(monkeypatch):
    architecture = Architecture((2, 70, 70, 3), ("prelu", "tanh", "softmax"), "cross-entropy", residual=0.5)
    options = {"optimizer": "adam", "keep": 0.75, "l1": 1e-4, "l2": 0.01, "clip": 0.2, "schedule": "linear"}
    options |= {"rows": 1500, "batch_size": 800, "dtype": np.float64}
    monkeypatch.setattr(network_slices, "SLICE", 10**12)
    whole = go(start(architecture, **options), 2)
    monkeypatch.setattr("nnviz.core.runs.network_slices.BLOCK", 1000)
    pieces = go(start(architecture, **options), 2)
    assert_allclose(pieces.network.parameters, whole.network.parameters, atol=1e-9)
    train = pieces.recipe.train
    assert pieces.metrics.train_loss == pytest.approx(trace(pieces.network, train.x, train.y).loss)
    assert pieces.metrics.penalty == pytest.approx(whole.metrics.penalty)


def test_it_learns_the_circle_also_with_no_test_rows():
    run = go(start(train=examples(100), test=Examples(), optimizer="adam", batch_size=20), 60)
    assert run.metrics.train_accuracy > 0.97
    assert (run.metrics.test_loss, run.metrics.test_accuracy, run.metrics.test_confusion) == (None,) * 3


def test_without_training_rows_nothing_moves_until_some_come():
    run = start(train=Examples())
    before = run.network.parameters
    assert_array_equal(go(run, 3).network.parameters, before)
    assert run.metrics.train_loss is None and run.metrics.test_loss > 0
    edit(run, train=examples(1))
    assert (go(run, 4).network.parameters != before).any()


def test_a_network_without_hidden_layers_ignores_dropout():
    architecture = Architecture((2, 1), ("sigmoid",), "cross-entropy")
    assert_array_equal(
        step_of(start(architecture, keep=0.75, dropout="classic")), step_of(start(architecture))
    )
