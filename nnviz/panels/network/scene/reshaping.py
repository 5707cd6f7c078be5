"""The edits that change a network's shape. They keep every number that still fits."""

from typing import TypeVar

import numpy as np

from nnviz.core.settings import Changes, padded, replaced
from nnviz.model.activations import PRELU_START
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream, tenths
from nnviz.panels.network.scene.settings import NetworkSettings, Vector, Weights

T = TypeVar("T")


def with_width(settings: NetworkSettings, column: int, width: int) -> Changes:
    """Column 0 is the input."""
    return _fitted(settings.weights, settings.biases, replaced(settings.sizes, column, width))


def with_layer_added(settings: NetworkSettings) -> Changes:
    """A new hidden layer before the output, as wide as the one before it."""
    sizes, last = settings.sizes, len(settings.weights) - 1

    def inserted(values: tuple[T, ...], new: T) -> tuple[T, ...]:
        return (*values[:last], new, values[last])

    return {
        **_fitted(
            inserted(settings.weights, ((),)), inserted(settings.biases, ()), (*sizes[:-1], *sizes[-2:])
        ),
        "activations": inserted(settings.activations, settings.activations[last - 1] if last else "sigmoid"),
        "slopes": inserted(settings.slopes, PRELU_START),
    }


def with_layer_removed(settings: NetworkSettings, layer: int) -> Changes:
    def without(values: tuple[T, ...], index: int = layer) -> tuple[T, ...]:
        return values[:index] + values[index + 1 :]

    return {
        **_fitted(without(settings.weights), without(settings.biases), without(settings.sizes, layer + 1)),
        **{name: without(settings.value_of(name)) for name in ("activations", "slopes")},
    }


def with_weights(settings: NetworkSettings, layer: int, weights: Array) -> Changes:
    """The layer takes their numbers of neurons and inputs."""
    sizes = (*settings.sizes[:layer], *weights.shape[::-1], *settings.sizes[layer + 2 :])
    return _fitted(replaced(settings.weights, layer, weights), settings.biases, sizes)


def _fitted(weights: tuple[Weights, ...], biases: tuple[Vector, ...], sizes: tuple[int, ...]) -> Changes:
    """Parameters for these sizes. New weights are short and never zero, to suit hand calculation."""
    fitted = []
    for layer, old in enumerate(weights):
        shape = sizes[layer + 1], sizes[layer]
        new = tenths(random_stream(0, "new weights", layer), shape)
        kept = np.array(old)[: shape[0], : shape[1]]
        new[: kept.shape[0], : kept.shape[1]] = kept
        fitted.append(new)
    return {
        "weights": fitted,
        "biases": [padded(old, size, 0.0) for old, size in zip(biases, sizes[1:], strict=True)],
    }
