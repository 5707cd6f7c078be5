"""Training against scikit-learn's MLPClassifier. Ours also measures loss and accuracy after every epoch."""

from collections import deque

from sklearn.datasets import load_digits

from nnviz.core.runs.network import NetworkRun
from nnviz.model.data.datasets import generate
from nnviz.model.initializers import initialize
from nnviz.model.metrics import class_targets
from nnviz.model.network import Architecture
from nnviz.model.training import Examples, Recipe
from tests.benchmarks.harness import Row, alternate
from tests.model.peer import fit_quietly, peer_mlp


def compare(name, x, labels, sizes, activation, batch, epochs, target):
    output = "sigmoid" if sizes[-1] == 1 else "softmax"
    architecture = Architecture(sizes, (*[activation] * (len(sizes) - 2), output), "cross-entropy")
    recipe = Recipe(Examples(x, class_targets(labels, sizes[-1])), batch_size=batch, epochs=epochs)

    def ours():
        run = NetworkRun.start(initialize(architecture, "xavier-uniform", 0), recipe)
        deque(run.seek(epochs), 0)
        assert run.position == epochs

    def peer():
        assert fit_quietly(peer_mlp(architecture, recipe), x, labels).n_iter_ == epochs

    our_seconds, peer_seconds = alternate(ours, peer)
    title = f"MLP {name}, {activation}, SGD, {len(x):,} rows, batch {batch}"
    return Row(title, "epochs/s", epochs / our_seconds, epochs / peer_seconds, target)


def rows():
    points, labels = generate("circle", 250)
    yield compare("2-4-2-1", points, labels, (2, 4, 2, 1), "tanh", 10, 100, 6)
    yield compare("2-8x6-1", points, labels, (2, *[8] * 6, 1), "tanh", 10, 60, 6)
    pixels, digits = load_digits(return_X_y=True)
    yield compare("64-64-64-10", pixels / 16, digits, (64, 64, 64, 10), "relu", 32, 40, 3)
    points, labels = generate("spirals", 10_000)
    yield compare("2-64x3-1", points, labels, (2, 64, 64, 64, 1), "relu", 100, 20, 3)
