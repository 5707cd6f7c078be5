"""The forward and the backward pass: the same code trains a network and explains it.

Examples are columns, so every array here is (neurons, examples). Under each layer's input lies a row of
ones, which makes W a + b the single product [W | b] [a; 1].
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from nnviz.model.activations import RULES, Slope, through_softmax
from nnviz.model.arrays import Array
from nnviz.model.losses import example_losses, is_matched, output_error
from nnviz.model.network import Network

Silenced = Iterable[tuple[int, int]]


def _over_ones(neurons: int, examples: int, dtype: DTypeLike, by_example: bool = False) -> Array:
    stacked = np.empty((neurons + 1, examples), dtype, "F" if by_example else "C")
    stacked[-1] = 1
    return stacked


class Layer:
    """One layer's two passes, and the arrays that they fill.

    a = m ⊙ f(z), or m ⊙ (h + α f(z)) if it is residual, where h is its input and z = W h + b. The mask m,
    if any, is dropout's or silences neurons.
    """

    def __init__(self, network: Network, index: int, below: Array, mask: Array | None) -> None:
        architecture = network.architecture
        self.index = index
        self.name = architecture.activations[index]
        self.rule, self.derivative = RULES[self.name]
        self.leak: Slope = network.slopes.get(index, architecture.leak)
        self.alpha = architecture.residual if architecture.is_residual(index) else 0.0
        self.mask = mask
        # Then `grad_a` arrives as δ already.
        self.matched = index == architecture.depth - 1 and is_matched(architecture.loss, self.name)
        self.plain = mask is None and not self.alpha
        self.matrix = network.matrices[index]
        self.below = below
        self.above = _over_ones(len(self.matrix), below.shape[1], below.dtype)
        self.a = self.above[:-1]
        self.z = np.empty_like(self.a)
        self.f = self.a if self.plain else np.empty_like(self.a)

    def forward(self) -> None:
        self.matrix.dot(self.below, self.z)
        self.rule(self.z, self.leak, self.f)
        if not self.plain:
            a = self.f
            if self.alpha:
                a = np.add(self.below[:-1], self.alpha * self.f, self.a)
            if self.mask is not None:
                np.multiply(a, self.mask, self.a)

    def connect(
        self, grad_above: Array, grad_below: Array | None, grad_matrix: Array, grad_leak: Array | None = None
    ) -> None:
        """The backward pass will read the first of these arrays, and fill the others."""
        self.grad_a, self.grad_below = grad_above[:-1], grad_below
        self.grad_matrix, self.grad_leak = grad_matrix, grad_leak
        self.slope = np.empty_like(self.z)
        self.delta = self.grad_a if self.matched else np.empty_like(self.z)
        self.matrix_t, self.below_t = self.matrix.T, self.below.T

    def backward(self) -> None:
        """From ∂L/∂a: δ = ∂L/∂a ⊙ f′(z), then ∂L/∂[W | b] = δ [h; 1]ᵀ and ∂L/∂h = Wᵀ δ."""
        grad_f = grad_sum = self.grad_a
        delta = self.delta
        if not self.plain:
            grad_sum = self.grad_a if self.mask is None else self.grad_a * self.mask
            grad_f = self.alpha * grad_sum if self.alpha else grad_sum
        if not self.matched:
            if self.name == "softmax":
                through_softmax(self.f, grad_f, delta)
            else:
                self.derivative(self.z, self.f, self.leak, self.slope)
                np.multiply(grad_f, self.slope, delta)
            if self.grad_leak is not None:
                self.grad_leak[...] = np.vdot(grad_f, np.minimum(self.z, 0))
        delta.dot(self.below_t, self.grad_matrix)
        if self.grad_below is not None:
            self.matrix_t.dot(delta, self.grad_below)
            if self.alpha:
                self.grad_below[:-1] += grad_sum


class Workspace:
    """The arrays for passing batches of one size through a network, made once and filled many times.

    It follows the network's parameters as they change in place. `masks` has an entry for each hidden
    layer. Overflow is left to the caller's `np.errstate`.
    """

    delta: list[Array]  # ∂L/∂z[l]
    grad_a: list[Array]  # ∂L/∂a[l + 1], for hidden layers
    slope: list[Array]  # f′(z[l])
    gradient: Network
    loss: float  # the mean over the examples, which `trace` fills in

    def __init__(
        self,
        network: Network,
        examples: int,
        masks: Sequence[Array | None] = (),
        dtype: DTypeLike | None = None,
    ) -> None:
        self.network = network
        self.loss_name = network.architecture.loss
        inputs = network.architecture.sizes[0]
        # Data has a row for each example. Turning a large block of it on its side takes longer than the pass.
        large = min(inputs, examples) > 128
        below = _over_ones(inputs, examples, dtype or network.parameters.dtype, by_example=large)
        self.x = below[:-1]
        self.examples = np.array(examples, self.x.dtype)
        self.layers: list[Layer] = []
        for index in range(network.architecture.depth):
            self.layers.append(Layer(network, index, below, masks[index] if index < len(masks) else None))
            below = self.layers[-1].above
        self.output = self.layers[-1]
        self.z = [layer.z for layer in self.layers]
        self.a = [self.x, *(layer.a for layer in self.layers)]

    def connect(self, gradient: Network) -> None:
        """Makes room for backward passes, which will write into `gradient`."""
        below = None
        for index, layer in enumerate(self.layers):
            above = np.zeros_like(layer.above)
            layer.connect(above, below, gradient.matrices[index], gradient.slopes.get(index))
            below = above
        self.gradient = gradient
        self.delta = [layer.delta for layer in self.layers]
        self.grad_a = [layer.grad_a for layer in self.layers[:-1]]
        self.slope = [layer.slope for layer in self.layers]
        self._backwards = self.layers[::-1]

    def forward(self, x: Array) -> None:
        """x is (inputs, examples)."""
        self.x[...] = x
        for layer in self.layers:
            layer.forward()

    def losses(self, y: Array) -> Array:
        """Each example's loss after a forward pass. y is (outputs, examples)."""
        return example_losses(self.loss_name, self.output.name, self.output.z, self.output.a, y)

    def compare(self, y: Array) -> None:
        """Starts the backward pass: the output's error, divided among the examples as their mean loss is."""
        output = self.output
        output_error(self.loss_name, output.name, output.a, y, output.grad_a)
        np.divide(output.grad_a, self.examples, output.grad_a)

    def backward(self) -> None:
        """The gradient of the mean loss, after `compare`. It changes no weight."""
        for layer in self._backwards:
            layer.backward()


def silencing(network: Network, silenced: Silenced) -> list[Array | None]:
    """For each hidden layer, a (neurons, 1) mask with 0 at its silenced (layer, neuron)s, or None."""
    widths = network.architecture.sizes[1:-1]
    masks: dict[int, Array] = {}
    for layer, neuron in silenced:
        if not (0 <= layer < len(widths) and 0 <= neuron < widths[layer]):
            raise ValueError(f"no such hidden neuron: {(layer, neuron)}")
        masks.setdefault(layer, np.ones((widths[layer], 1), network.parameters.dtype))[neuron] = 0
    return [masks.get(layer) for layer in range(len(widths))]


def trace(network: Network, x: ArrayLike, y: ArrayLike | None = None, silenced: Silenced = ()) -> Workspace:
    """Every value of the forward pass and, given targets, of the backward pass.

    x is (examples, inputs) and y is (examples, outputs); a single example may be a plain vector.
    """
    inputs = np.atleast_2d(np.asarray(x)).T
    if len(inputs) != network.architecture.sizes[0]:
        raise ValueError("the inputs do not fit the network")
    work = Workspace(network, inputs.shape[1], silencing(network, silenced))
    with np.errstate(all="ignore"):
        work.forward(inputs)
        if y is not None:
            output = work.output
            targets = np.asarray(y, output.a.dtype).reshape(output.a.T.shape).T
            work.connect(Network(network.architecture, np.zeros_like(network.parameters)))
            work.compare(targets)
            work.backward()
            work.loss = float(work.losses(targets).mean())
            output.derivative(output.z, output.f, output.leak, output.slope)  # δ did without it if matched
    return work


def numerical_gradient(
    network: Network, x: ArrayLike, y: ArrayLike, index: int, h: float = 1e-6, silenced: Silenced = ()
) -> float:
    """(L(θ + h) − L(θ − h)) / 2h for one parameter; `Architecture.index` finds a weight's or a bias's."""
    nudged, silenced = network.copy(np.float64), tuple(silenced)
    losses = []
    for nudge in (h, -h):
        nudged.parameters[index] = float(network.parameters[index]) + nudge
        losses.append(trace(nudged, x, y, silenced).loss)
    return (losses[0] - losses[1]) / (2 * h)
