"""One example's forward pass, backward pass and update, as numbers with their symbols and ids.

`layer` counts from 0, and a `column` is a layer's input: column 0 is x. The bias is input −1.
"""

from functools import cached_property

import numpy as np

from nnviz.model.activations import LEAK
from nnviz.model.backprop import Workspace, numerical_gradient, trace
from nnviz.model.network import Network
from nnviz.model.optimizers import Optimizer
from nnviz.scenes.formula import Num
from nnviz.scenes.network.settings import NetworkSettings

BIAS = -1


class Values:
    def __init__(self, settings: NetworkSettings) -> None:
        self.settings = settings
        self.sizes, self.depth = settings.sizes, len(settings.weights)
        self.network = Network.from_layers(
            settings.weights, settings.biases, settings.activations, settings.loss
        )
        for layer, slope in self.network.slopes.items():
            slope[...] = settings.slopes[layer]
        self.trace = trace(self.network, settings.input, settings.target)
        self.eta = Num(settings.learning_rate, "η", "eta", given=True, decimals=8)

    @cached_property
    def updated(self) -> Network:
        network = self.network.copy()
        with np.errstate(all="ignore"):
            Optimizer("sgd", network.parameters).update(self.trace.gradient.parameters, self.eta.value)
        return network

    @cached_property
    def _after(self) -> Workspace:
        return trace(self.updated, self.settings.input, self.settings.target)

    @property
    def loss_after(self) -> Num:
        return Num(self._after.loss, "L′", "loss after")

    def output_after(self, j: int) -> Num:
        symbol = self.activation_symbol(self.depth, j).replace("ŷ", "ŷ′")
        return Num(float(self._after.a[-1][j, 0]), symbol, ("output after", j))

    @property
    def loss(self) -> Num:
        return Num(self.trace.loss, "L", "loss")

    def mark(self, letter: str, layer: int, *indices: int) -> str:
        """A letter with its layer above and its indices, counted from 1, below."""
        below = ("," if max(indices, default=0) >= 9 else "").join(str(index + 1) for index in indices)
        return letter + (f"^{{({layer + 1})}}" if self.depth > 1 else "") + (f"_{{{below}}}" if below else "")

    def activation_symbol(self, column: int, *index: int) -> str:
        letter = "x" if column == 0 else "ŷ" if column == self.depth else "h"
        if letter == "h" and self.depth > 2:
            return self.mark(letter, column - 1, *index)
        return f"{letter}_{{{index[0] + 1}}}" if index and self.sizes[column] > 1 else letter

    def a(self, column: int, j: int) -> Num:
        value = float(self.trace.a[column][j, 0])
        return Num(value, self.activation_symbol(column, j), ("a", column, j), given=column == 0)

    def z(self, layer: int, j: int) -> Num:
        return Num(float(self.trace.z[layer][j, 0]), self.mark("z", layer, j), ("z", layer, j))

    def y(self, j: int) -> Num:
        symbol = f"y_{{{j + 1}}}" if self.sizes[-1] > 1 else "y"
        return Num((self.settings.target or ())[j], symbol, ("y", j), given=True)

    def _parameter(self, layer: int, j: int, i: int, prime: str = "") -> str:
        return self.mark("b" + prime, layer, j) if i == BIAS else self.mark("w" + prime, layer, j, i)

    def w(self, layer: int, j: int, i: int) -> Num:
        value = float(self.network.matrices[layer][j, i])
        return Num(value, self._parameter(layer, j, i), ("w", layer, j, i), "signed", given=True)

    def gradient(self, layer: int, j: int, i: int) -> Num:
        value = float(self.trace.gradient.matrices[layer][j, i])
        return Num(
            value, rf"\frac{{∂L}}{{∂{self._parameter(layer, j, i)}}}", ("gradient", layer, j, i), "gradient"
        )

    def new(self, layer: int, j: int, i: int) -> Num:
        value = float(self.updated.matrices[layer][j, i])
        return Num(value, self._parameter(layer, j, i, "′"), ("new", layer, j, i), "signed")

    def delta(self, layer: int, j: int) -> Num:
        return Num(
            float(self.trace.delta[layer][j, 0]), self.mark("δ", layer, j), ("delta", layer, j), "gradient"
        )

    def slope(self, layer: int, j: int) -> Num:
        return Num(
            float(self.trace.slope[layer][j, 0]), f"f′({self.mark('z', layer, j)})", ("slope", layer, j)
        )

    def leak(self, layer: int) -> Num:
        """The slope below zero: PReLU's own, or leaky ReLU's."""
        return Num(float(self.network.slopes.get(layer, LEAK)), "α", ("leak", layer), given=True)

    def leak_gradient(self, layer: int) -> Num:
        return Num(
            float(self.trace.gradient.slopes[layer]), r"\frac{∂L}{∂α}", ("leak gradient", layer), "gradient"
        )

    def new_leak(self, layer: int) -> Num:
        return Num(float(self.updated.slopes[layer]), "α′", ("new leak", layer))

    def numerical(self, layer: int, j: int, i: int) -> float:
        index = self.network.architecture.index(layer, j, i)
        return numerical_gradient(self.network, self.settings.input, self.settings.target or (), index)

    def is_off(self, layer: int, j: int) -> bool:
        return self.settings.activations[layer] == "relu" and self.trace.z[layer][j, 0] <= 0

    def at_kink(self, first_layer: int) -> bool:
        """Whether, from this layer on, some neuron sits where its activation has no one slope."""
        layers = list(zip(self.settings.activations, self.trace.z, strict=True))[first_layer:]
        bent = ("step", "relu", "leaky-relu", "prelu")
        return any(name in bent and bool((np.abs(z) < 1e-4).any()) for name, z in layers)
