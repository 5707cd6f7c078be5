"""Rosenblatt's rule for one neuron (w₁, w₂, b), and gradient descent for a tiny network of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnviz.model.activations import activate
from nnviz.model.arrays import Array
from nnviz.model.backprop import Workspace
from nnviz.model.network import Network
from nnviz.model.optimizers import Optimizer
from nnviz.model.perceptron.separation import Neuron

# A point on the line must count as on it: in binary, 0.3 − 0.1 − 0.2 is just below zero.
PLACES = 10
_SCALE = 10.0**PLACES
MOST_VISITS = 2400


@dataclass(frozen=True)
class Learning:
    """`neurons[t]` is the neuron after t visits, and visit t is to example t modulo their number.

    In a cycle, the last neuron is the one that began pass `repeats`, counted from 0.
    """

    neurons: Sequence[Neuron]
    outcome: Literal["converged", "cycle", "unfinished"]
    repeats: int = 0


def _snapped(value: float) -> float:
    """As `round(value, PLACES)`, which goes through text and is slower."""
    return round(value * _SCALE) / _SCALE


def rosenblatt(start: Neuron, x: Array, y: Array, rate: float) -> Learning:
    """Visits the examples in order, adding η (y − ŷ) (x₁, x₂, 1), until a pass is right or repeats one."""
    neurons, began = [start], {start: 0}
    examples = list(zip(x.tolist(), y.tolist(), strict=True))
    for passes in range(1, MOST_VISITS // max(len(x), 1) + 1):
        neuron, all_right = neurons[-1], True
        for (x1, x2), target in examples:
            w1, w2, b = neuron
            if error := target - (_snapped(w1 * x1 + w2 * x2 + b) >= 0):
                w1, w2, b = w1 + rate * error * x1, w2 + rate * error * x2, b + rate * error
                neuron, all_right = (_snapped(w1), _snapped(w2), _snapped(b)), False
            neurons.append(neuron)
        if all_right:
            return Learning(neurons, "converged")
        if neuron in began:
            return Learning(neurons, "cycle", began[neuron])
        began[neuron] = passes
    return Learning(neurons, "unfinished")


def stages(network: Network, x: Array) -> list[Array]:
    """x, then each layer's z and f(z), all (examples, neurons). Unlike `trace`, it keeps ties exact."""
    values = [x]
    for weights, biases, name in zip(
        network.weights, network.biases, network.architecture.activations, strict=True
    ):
        z = (values[-1] @ weights.T + biases).round(PLACES) + 0.0
        values += [z, activate(name, z)]
    return values


def descend(network: Network, x: Array, y: Array, rate: float) -> Iterator[tuple[Array, Array, Array]]:
    """Full-batch gradient descent. Yields each epoch's parameters, gradient and output z, and reuses them."""
    work, targets = Workspace(network.copy(), len(x)), y[np.newaxis].astype(float)
    work.connect(network.copy())
    optimizer, inputs = Optimizer("sgd", work.network.parameters), x.T
    while True:
        work.forward(inputs)
        work.compare(targets)
        work.backward()
        yield optimizer.parameters, work.gradient.parameters, work.output.z
        optimizer.update(work.gradient.parameters, rate)
