"""A multilayer network: its shape, and its parameters. Layer l maps a[l] to a[l + 1], from l = 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from nnviz.model.activations import LEAK, PRELU_START, OutputName
from nnviz.model.arrays import Array
from nnviz.model.losses import LossName, fits

FLOAT32_FROM = 2_000  # parameters; below this, calls cost more than arithmetic, and float64 is free


@dataclass(frozen=True)
class Architecture:
    """`sizes` runs from the inputs to the outputs, and `activations` has one name for each layer.

    With `residual` = α, a hidden layer as wide as its input gives h + α f(W h + b).
    """

    sizes: tuple[int, ...]
    activations: tuple[OutputName, ...]
    loss: LossName
    residual: float = 0.0
    leak: float = LEAK

    def __post_init__(self) -> None:
        if not self.activations or len(self.sizes) != self.depth + 1 or min(self.sizes) < 1:
            raise ValueError("each layer needs inputs, neurons and one activation")
        if "softmax" in self.activations[:-1]:
            raise ValueError("softmax is for the output layer")
        if not fits(self.loss, self.activations[-1]):
            raise ValueError("cross-entropy needs a sigmoid or softmax output")

    @property
    def depth(self) -> int:
        """The number of layers, the output's included."""
        return len(self.activations)

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """Where each layer's [W | b] starts among the parameters, and last where PReLU's slopes do."""
        return (0, *accumulate((inputs + 1) * outputs for inputs, outputs in pairwise(self.sizes)))

    @cached_property
    def parameter_count(self) -> int:
        return self.offsets[-1] + self.activations.count("prelu")

    @property
    def training_type(self) -> DTypeLike:
        return np.float32 if self.parameter_count >= FLOAT32_FROM else np.float64

    @cached_property
    def is_weight(self) -> Array:
        """For each parameter, whether it is a weight rather than a bias or a slope."""
        mask = Network(self, np.zeros(self.parameter_count, bool))
        for weights in mask.weights:
            weights[...] = True
        return mask.parameters

    def is_residual(self, layer: int) -> bool:
        return bool(self.residual) and layer < self.depth - 1 and self.sizes[layer] == self.sizes[layer + 1]

    def index(self, layer: int, j: int, i: int) -> int:
        """The place among the parameters of the weight from i to j, or of j's bias if i is −1."""
        if not (0 <= layer < self.depth and 0 <= j < self.sizes[layer + 1] and -1 <= i < self.sizes[layer]):
            raise ValueError(f"no such weight: {(layer, j, i)}")
        columns = self.sizes[layer] + 1
        return self.offsets[layer] + j * columns + i % columns


class Network:
    """One flat array of `parameters`, and views of it.

    `matrices[l]` is [W | b], `weights[l]` is W (outputs, inputs) and `biases[l]` is b. `slopes[l]` is a
    PReLU layer's learned slope, with no dimensions; other layers have no entry. A gradient has the same
    layout, so it is a Network too. Given `parameters` are shared unless `dtype` makes them be converted.
    """

    def __init__(
        self, architecture: Architecture, parameters: Array | None = None, dtype: DTypeLike | None = None
    ) -> None:
        offsets = architecture.offsets
        if parameters is None:
            parameters = np.zeros(architecture.parameter_count, dtype)
            parameters[offsets[-1] :] = PRELU_START
        if parameters.shape != (architecture.parameter_count,):
            raise ValueError("the parameters do not fit the architecture")
        self.architecture = architecture
        self.parameters: Array = np.ascontiguousarray(parameters, dtype)
        self.matrices = [
            self.parameters[start:stop].reshape(outputs, -1)
            for (start, stop), outputs in zip(pairwise(offsets), architecture.sizes[1:], strict=True)
        ]
        self.weights = [matrix[:, :-1] for matrix in self.matrices]
        self.biases = [matrix[:, -1] for matrix in self.matrices]
        learned = [layer for layer, name in enumerate(architecture.activations) if name == "prelu"]
        self.slopes = {layer: self.parameters[k, ...] for k, layer in enumerate(learned, offsets[-1])}

    @classmethod
    def from_layers(
        cls,
        weights: Sequence[ArrayLike],
        biases: Sequence[ArrayLike],
        activations: Sequence[OutputName],
        loss: LossName = "squared",
    ) -> "Network":
        """The network whose shape follows from these matrices."""
        shapes = [np.shape(matrix) for matrix in weights]
        if not shapes or any(len(shape) != 2 for shape in shapes):
            raise ValueError("each layer needs a matrix of weights")
        sizes = (shapes[0][1], *(shape[0] for shape in shapes))
        network = cls(Architecture(sizes, tuple(activations), loss))
        for view, values in zip(network.weights + network.biases, [*weights, *biases], strict=True):
            if np.shape(values) != view.shape:
                raise ValueError("the layers do not fit one another")
            view[...] = values
        return network

    def copy(self, dtype: DTypeLike | None = None) -> "Network":
        """An independent, writable network with the same values."""
        with np.errstate(over="ignore"):
            return Network(self.architecture, np.array(self.parameters, dtype))
