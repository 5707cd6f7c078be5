"""A look inside a deep network: what each hidden layer gives out, and what gradient reaches it."""

from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from nnviz.model.activations import OutputName, derivative
from nnviz.model.arrays import Array
from nnviz.model.backprop import Layer, Workspace
from nnviz.model.curves import BENT, SATURATED
from nnviz.model.network import Network
from nnviz.model.optimizers import norm
from nnviz.model.training import Examples

BINS = 20
SATURATING = ("sigmoid", "tanh")


class Histogram(NamedTuple):
    """It leaves out what is over 4 deviations from the mean."""

    low: float
    high: float
    counts: Array  # (BINS,)


@dataclass(frozen=True, eq=False)
class Survey:
    """One entry for each hidden layer, from the first, over all the examples."""

    mean: Array
    std: Array
    neuron_size: Array  # (layers, neurons): the root mean square of its activations
    distinct: Array  # neurons with different weights
    stuck: Array  # the share of saturated values, or of dead neurons
    neuron_stuck: Array  # (layers, neurons): whether it is dead, or most of its values are saturated
    gradient: Array  # ‖∂L/∂W‖
    # None unless they were asked for, since they take a third of the time.
    histograms: list[Histogram] = field(kw_only=True)


def survey(network: Network, examples: Examples, histograms: bool) -> Generator[Layer, None, Survey]:
    """One forward and one backward pass, in float64: a hundred layers pass the range of float32.

    It yields each layer as a pass leaves it.
    """
    work = Workspace(network, len(examples), dtype=np.float64)
    work.x[...] = examples.x.T
    rows, spreads = [], []
    for layer in work.layers:
        layer.forward()
        if layer is not work.output:
            a = layer.a
            mean = float(a.sum()) / a.size
            std = norm(a - mean) / a.size**0.5
            rows.append((mean, std, np.sqrt(np.vecdot(a, a) / len(examples)), _distinct(layer.matrix)))
            if histograms:
                spreads.append(_histogram(a, mean, std))
        yield layer
    back, above = [], np.empty_like(work.output.above)
    while work.layers:  # each is let go once it is done: all their gradients at once would triple the memory
        layer = work.layers.pop()
        layer.connect(above, above := np.empty_like(layer.below), np.empty(layer.matrix.shape))
        if layer is work.output:
            work.compare(examples.y.T)
        layer.backward()
        if layer is not work.output:
            back.append((*_stuck(layer), norm(layer.grad_matrix[:, :-1])))
        yield layer
    columns = map(np.array, [*zip(*rows, strict=True), *zip(*back[::-1], strict=True)])
    return Survey(*columns, histograms=spreads)


def _histogram(a: Array, mean: float, std: float) -> Histogram:
    low, high = max(float(a.min()), mean - 4 * std), min(float(a.max()), mean + 4 * std)
    if not 1e-300 < high - low < np.inf:
        return Histogram(mean, mean, np.full(BINS, a.size / BINS))
    # The first and the last bin catch what is left out.
    bins = ((a - low) / ((high - low) / (BINS - 1e-9)) + 1).clip(0, BINS + 1).astype(np.intp)
    return Histogram(low, high, np.bincount(bins.ravel(), minlength=BINS + 2)[1:-1])


def _stuck(layer: Layer) -> tuple[float, Array]:
    """A dead neuron is off for every example. A saturated value has a small part of the steepest slope."""
    if layer.name in BENT:
        dead = layer.z.max(axis=1) <= 0
        return np.count_nonzero(dead) / len(dead), dead
    flat = (layer.slope <= SATURATED * _steepest(layer.name)).sum(axis=1)
    return int(flat.sum()) / layer.slope.size, 2 * flat > layer.slope.shape[1]


@cache
def _steepest(name: OutputName) -> float:
    return float(derivative(name, 0.0))


def _distinct(matrix: Array) -> int:
    if len(set(matrix[:, 0].tolist())) == len(matrix):  # as nearly always, the first weight tells them apart
        return len(matrix)
    return len({row.tobytes() for row in matrix + 0.0})  # adding 0 turns −0 into 0


def collapsed(network: Network) -> Network:
    """The one layer W′ = W₂W₁, b′ = W₂b₁ + b₂. It equals two layers that have no activation between them."""
    (first, second), (first_bias, second_bias) = network.weights, network.biases
    return Network.from_layers([second @ first], [second @ first_bias + second_bias], ["linear"])
