"""The edits that change a network's shape, or a whole matrix. They keep every number that still fits."""

from typing import Any

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import _
from nnviz.model.activations import PRELU_START
from nnviz.model.initializers import random_stream, tenths
from nnviz.scenes.network.settings import NetworkSettings, Vector, Weights
from nnviz.scenes.settings import Changes, padded, replaced


def with_width(settings: NetworkSettings, column: int, width: int) -> Changes:
    """Column 0 is the input."""
    return _fitted(settings.weights, settings.biases, replaced(settings.sizes, column, width))


def with_layer_added(settings: NetworkSettings) -> Changes:
    """A new hidden layer before the output, as wide as the one before it."""
    sizes, last = settings.sizes, len(settings.weights) - 1

    def inserted(values: tuple[Any, ...], new: object) -> tuple[Any, ...]:
        return (*values[:last], new, values[last])

    return {
        **_fitted(
            inserted(settings.weights, ((),)), inserted(settings.biases, ()), (*sizes[:-1], *sizes[-2:])
        ),
        "activations": inserted(settings.activations, settings.activations[last - 1] if last else "sigmoid"),
        "slopes": inserted(settings.slopes, PRELU_START),
    }


def with_layer_removed(settings: NetworkSettings, layer: int) -> Changes:
    def without(values: tuple[Any, ...], index: int = layer) -> tuple[Any, ...]:
        return values[:index] + values[index + 1 :]

    return {
        **_fitted(without(settings.weights), without(settings.biases), without(settings.sizes, layer + 1)),
        **{name: without(getattr(settings, name)) for name in ("activations", "slopes")},
    }


def with_matrix(settings: NetworkSettings, layer: int, text: str) -> Changes:
    """Typed weights, in the order that the panel writes them. The layer takes their number of neurons."""
    sizes, flipped = settings.sizes, settings.order == "xW"
    typed = np.array(parse_matrix(text, sizes[layer + flipped]))
    weights = typed.T if flipped else typed
    neurons, inputs = weights.shape
    if layer and inputs != sizes[layer]:
        message = _(
            "Layer {layer} has {count} inputs, but this matrix, {rows} × {columns} and written as {order}, "
            "has {found}."
        )
        order = _("x W + b") if flipped else _("W x + b")
        rows, columns = typed.shape
        raise InputError(
            message.format(
                layer=layer + 1, count=sizes[layer], rows=rows, columns=columns, order=order, found=inputs
            )
        )
    sizes = (*sizes[:layer], inputs, neurons, *sizes[layer + 2 :])
    return _fitted(replaced(settings.weights, layer, weights.tolist()), settings.biases, sizes)


def with_target(settings: NetworkSettings) -> Changes:
    """A first target to edit: the first class."""
    return {"target": np.eye(settings.sizes[-1])[0]}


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
