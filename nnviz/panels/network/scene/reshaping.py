"""The edits that reshape a network or type over its numbers. They keep every number that still fits."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from nnviz import i18n
from nnviz.core.settings import Changes, edited, padded, replaced
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import N_, _
from nnviz.model.activations import PRELU_START
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream, tenths
from nnviz.panels.network.scene.settings import NetworkSettings, Vector, Weights

T = TypeVar("T")
_NAMES = {
    "input": N_("Input x"),
    "weights": N_("Weights of layer {layer}"),
    "biases": N_("Biases of layer {layer}"),
    "target": N_("Target y"),
}


def with_width(settings: NetworkSettings, column: int, width: int) -> Changes:
    """Column 0 is the input."""
    return _fitted(settings.weights, settings.biases, replaced(settings.sizes, column, width))


def with_layer_added(settings: NetworkSettings) -> Changes:
    """A new hidden layer before the output, as wide as the one before it."""
    sizes, last = settings.sizes, len(settings.weights) - 1

    def inserted(values: tuple[T, ...], new: T) -> tuple[T, ...]:
        return (*values[:last], new, values[last])

    weights, biases = inserted(settings.weights, ((),)), inserted(settings.biases, ())
    return {
        **_fitted(weights, biases, (*sizes[:-1], *sizes[-2:])),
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


class Part(NamedTuple):
    setting: str
    layer: int = 0

    @property
    def name(self) -> str:
        return _(_NAMES[self.setting]).format(layer=self.layer + 1)

    def text(self, settings: NetworkSettings) -> str:
        values = settings.value_of(self.setting) or ()
        if self.setting in ("input", "target"):
            return "   ".join(map(i18n.typed, values))
        matrix = np.reshape(values[self.layer], (settings.sizes[self.layer + 1], -1))
        rows = (matrix.T if settings.order == "xW" else matrix).tolist()
        return "\n".join("\t".join(map(i18n.typed, row)) for row in rows)

    def read(self, settings: NetworkSettings, text: str) -> Changes:
        if self.setting == "weights":
            return self._weights(settings, text)
        if self.setting == "target" and not text.strip():
            return {"target": None}
        count = settings.sizes[{"input": 0, "biases": self.layer + 1, "target": -1}[self.setting]]
        values = np.ravel(parse_matrix(text, count))
        if len(values) != count:
            message = _("To fit the weights, the count of numbers must be {count}, not {found}.")
            raise InputError(message.format(count=count, found=len(values)))
        if self.setting == "biases":
            return {"biases": replaced(settings.biases, self.layer, values)}
        return {self.setting: values}

    def _weights(self, settings: NetworkSettings, text: str) -> Changes:
        flipped, inputs = settings.order == "xW", settings.sizes[self.layer]
        typed = np.array(parse_matrix(text, settings.sizes[self.layer + flipped]))
        weights = typed.T if flipped else typed
        if self.layer and weights.shape[1] != inputs:
            message = _("The layer before has {count} neurons, but these weights are for {found} inputs.")
            raise InputError(message.format(count=inputs, found=weights.shape[1]))
        return with_weights(settings, self.layer, weights)


def with_typed(settings: NetworkSettings, texts: Mapping[Part, str]) -> NetworkSettings:
    """The weights give the shape, from the first layer on, and the vectors must fit it."""
    for part in sorted(texts, key=lambda part: (part.setting != "weights", part.layer)):
        try:
            settings = edited(settings, part.read(settings, texts[part]))
        except InputError as error:
            raise InputError(f"{part.name}: {error}") from error
    return settings
