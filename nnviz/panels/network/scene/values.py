"""One example's forward pass, backward pass and update, as numbers with their symbols and ids.

`layer` counts from 0, and a `column` is a layer's input: column 0 is x. The bias is input −1.
"""

from copy import copy
from functools import cache, cached_property, lru_cache

import numpy as np

from nnviz.core.formula import Num
from nnviz.model.activations import LEAK
from nnviz.model.backprop import numerical_gradient, trace
from nnviz.model.curves import BENT
from nnviz.model.network import Network
from nnviz.model.optimizers import Optimizer
from nnviz.panels.network.scene.settings import NetworkSettings

BIAS = -1


@lru_cache(maxsize=2)
def values_of(settings: NetworkSettings) -> "NetworkValues":
    """Every step shares them."""
    return NetworkValues(settings)


@cache
def _indices(j: int, i: int) -> str:
    return f"_{{{j + 1}{',' if j > 8 or i > 8 else ''}{i + 1}}}"


class NetworkValues:
    prime = ""  # on the symbols and ids of the forward pass that follows the update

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
    def after(self) -> "NetworkValues":
        """The forward pass once more, with the new weights."""
        after = copy(self)
        after.prime, after.network = "′", self.updated
        after.trace = trace(self.updated, self.settings.input, self.settings.target)
        return after

    @property
    def loss(self) -> Num:
        return Num(self.trace.loss, "L" + self.prime, "loss" + self.prime)

    def mark(self, letter: str, layer: int, j: int | None = None, i: int | None = None) -> str:
        """A letter with its layer above and its indices, counted from 1, below."""
        above = f"{letter}^{{({layer + 1})}}" if self.depth > 1 else letter
        if j is None or i is None:
            return above if j is None else f"{above}_{{{j + 1}}}"
        return above + _indices(j, i)

    def activation_symbol(self, column: int, j: int | None = None) -> str:
        letter = "x" if column == 0 else ("ŷ" if column == self.depth else "h") + self.prime
        if 0 < column < self.depth > 2:
            return self.mark(letter, column - 1, j)
        return f"{letter}_{{{j + 1}}}" if j is not None and self.sizes[column] > 1 else letter

    def a(self, column: int, j: int) -> Num:
        value, id = self.trace.a[column].item(j), ("a" + self.prime if column else "a", column, j)
        return Num(value, self.activation_symbol(column, j), id, given=column == 0)

    def z(self, layer: int, j: int) -> Num:
        kind = "z" + self.prime
        return Num(self.trace.z[layer].item(j), self.mark(kind, layer, j), (kind, layer, j))

    def y(self, j: int) -> Num:
        symbol = f"y_{{{j + 1}}}" if self.sizes[-1] > 1 else "y"
        return Num((self.settings.target or ())[j], symbol, ("y", j), given=True)

    def _parameter(self, layer: int, j: int, i: int) -> str:
        return (
            self.mark("b" + self.prime, layer, j) if i == BIAS else self.mark("w" + self.prime, layer, j, i)
        )

    def w(self, layer: int, j: int, i: int) -> Num:
        value, symbol = self.network.matrices[layer].item(j, i), self._parameter(layer, j, i)
        return Num(value, symbol, ("new" if self.prime else "w", layer, j, i), "signed", not self.prime)

    def gradient(self, layer: int, j: int, i: int) -> Num:
        value, symbol = self.trace.gradient.matrices[layer].item(j, i), self._parameter(layer, j, i)
        return Num(value, rf"\frac{{∂L}}{{∂{symbol}}}", ("gradient", layer, j, i), "gradient")

    def weights(self, layer: int, j: int) -> list[Num]:
        """`w` for each input of a neuron. A large layer has thousands, and one call for each is slow."""
        letter, kind = self.mark("w" + self.prime, layer), "new" if self.prime else "w"
        return [
            Num(value, letter + _indices(j, i), (kind, layer, j, i), "signed", not self.prime)
            for i, value in enumerate(self.network.weights[layer][j].tolist())
        ]

    def gradients(self, layer: int, j: int) -> list[Num]:
        """As `weights`, for `gradient`."""
        letter = self.mark("w", layer)
        return [
            Num(value, rf"\frac{{∂L}}{{∂{letter}{_indices(j, i)}}}", ("gradient", layer, j, i), "gradient")
            for i, value in enumerate(self.trace.gradient.weights[layer][j].tolist())
        ]

    def delta(self, layer: int, j: int) -> Num:
        return Num(self.trace.delta[layer].item(j), self.mark("δ", layer, j), ("delta", layer, j), "gradient")

    def slope(self, layer: int, j: int) -> Num:
        return Num(self.trace.slope[layer].item(j), f"f′({self.mark('z', layer, j)})", ("slope", layer, j))

    def leak(self, layer: int) -> Num:
        """The slope below zero: PReLU's own, or leaky ReLU's."""
        value = float(self.network.slopes.get(layer, LEAK))
        if self.prime and layer in self.network.slopes:
            return Num(value, "α′", ("new leak", layer))
        return Num(value, "α", ("leak", layer), given=True)

    def leak_gradient(self, layer: int) -> Num:
        return Num(
            float(self.trace.gradient.slopes[layer]), r"\frac{∂L}{∂α}", ("leak gradient", layer), "gradient"
        )

    def numerical(self, layer: int, j: int, i: int) -> float:
        index = self.network.architecture.index(layer, j, i)
        return numerical_gradient(self.network, self.settings.input, self.settings.target or (), index)

    @property
    def targets_sum_to_one(self) -> bool:
        return abs(sum(self.settings.target or ()) - 1) <= 1e-12

    def is_off(self, layer: int, j: int) -> bool:
        return self.settings.activations[layer] == "relu" and self.trace.z[layer][j, 0] <= 0

    def at_kink(self, first_layer: int) -> bool:
        """Whether, from this layer on, some neuron sits where its activation has no one slope."""
        layers = list(zip(self.settings.activations, self.trace.z, strict=True))[first_layer:]
        return any(name in ("step", *BENT) and bool((np.abs(z) < 1e-4).any()) for name, z in layers)
