"""A look inside a deep network: what each hidden layer gives out, and what gradient reaches it."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from nnviz.model.activations import derivative
from nnviz.model.arrays import Array
from nnviz.model.backprop import Layer, Workspace
from nnviz.model.curves import BENT, SATURATED
from nnviz.model.network import Network
from nnviz.model.optimizers import norm
from nnviz.model.training import Examples

BINS = 20
SATURATING = ("sigmoid", "tanh")


@dataclass(frozen=True, eq=False)
class Survey:
    """One entry for each hidden layer, from the first, over all its neurons and all the examples."""

    mean: Array
    std: Array
    low: Array  # the ends of the histogram, which leaves out what is over 4 deviations from the mean
    high: Array
    counts: Array  # (layers, BINS)
    distinct: Array  # neurons with different weights
    stuck: Array  # the share of saturated values, or of dead neurons
    gradient: Array  # ‖∂L/∂W‖


def survey(network: Network, examples: Examples) -> Generator[Layer, None, Survey]:
    """One forward and one backward pass, in float64: a hundred layers pass the range of float32.

    It yields each layer as a pass leaves it.
    """
    work = Workspace(network, len(examples), dtype=np.float64)
    work.x[...] = examples.x.T
    rows = []
    for layer in work.layers:
        layer.forward()
        if layer is not work.output:
            rows.append((*_distribution(layer.a), _distinct(layer.matrix)))
        yield layer
    back, above = [], np.empty_like(work.output.above)
    while work.layers:  # each is let go once it is done: all their gradients at once would triple the memory
        layer = work.layers.pop()
        layer.connect(above, above := np.empty_like(layer.below), np.empty(layer.matrix.shape))
        if layer is work.output:
            work.compare(examples.y.T)
        layer.backward()
        if layer is not work.output:
            back.append((_stuck(layer), norm(layer.grad_matrix[:, :-1])))
        yield layer
    return Survey(*map(np.array, [*zip(*rows, strict=True), *zip(*back[::-1], strict=True)]))


def _distribution(a: Array) -> tuple[float, float, float, float, Array]:
    mean = float(a.sum()) / a.size
    std = norm(a - mean) / a.size**0.5
    low, high = max(float(a.min()), mean - 4 * std), min(float(a.max()), mean + 4 * std)
    if not 1e-300 < high - low < np.inf:
        return mean, std, mean, mean, np.full(BINS, a.size / BINS)
    # The first and the last bin catch what is left out.
    bins = ((a - low) / ((high - low) / (BINS - 1e-9)) + 1).clip(0, BINS + 1).astype(np.intp)
    return mean, std, low, high, np.bincount(bins.ravel(), minlength=BINS + 2)[1:-1]


def _stuck(layer: Layer) -> float:
    """A dead neuron is off for every example. A saturated value has a small part of the steepest slope."""
    if layer.name in BENT:
        return np.count_nonzero(layer.z.max(axis=1) <= 0) / len(layer.z)
    steepest = derivative(layer.name, 0.0)
    return np.count_nonzero(layer.slope <= SATURATED * steepest) / layer.slope.size


def _distinct(matrix: Array) -> int:
    if len(set(matrix[:, 0].tolist())) == len(matrix):  # as nearly always, the first weight tells them apart
        return len(matrix)
    return len({row.tobytes() for row in matrix + 0.0})  # adding 0 turns −0 into 0


def collapsed(network: Network) -> Network:
    """The one layer W′ = W₂W₁, b′ = W₂b₁ + b₂. It equals two layers that have no activation between them."""
    (first, second), (first_bias, second_bias) = network.weights, network.biases
    return Network.from_layers([second @ first], [second @ first_bias + second_bias], ["linear"])
