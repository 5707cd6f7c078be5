"""Which inputs speak for a class: the gradient of its log-odds with respect to the input."""

from dataclasses import replace

import numpy as np

from nnviz.model.activations import softmax
from nnviz.model.arrays import Array
from nnviz.model.backprop import Silenced, trace
from nnviz.model.network import Network


def input_gradient(network: Network, x: Array, chosen: int, silenced: Silenced = ()) -> tuple[Array, Array]:
    """∂s/∂x and the first layer's ∂s/∂z, where s = ln(ŷ / (1 − ŷ)) for one output of a softmax.

    s = z_chosen − ln Σ e^z over the other outputs. Unlike ŷ, it does not flatten when the network is sure.
    """
    # With this loss, the backward pass starts from the output's z.
    architecture = replace(network.architecture, loss="cross-entropy")
    work = trace(Network(architecture, network.parameters), x, silenced=silenced)
    work.connect(Network(architecture, np.empty_like(network.parameters)))
    others = work.z[-1].copy()
    others[chosen] = -np.inf
    work.output.grad_a[...] = -softmax(others)
    work.output.grad_a[chosen] = 1
    work.backward()
    delta = work.delta[0][:, 0]
    return delta @ network.weights[0], delta
