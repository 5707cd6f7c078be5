"""A network's numbers as text to type over, a vector or a matrix at a time."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nnviz import i18n
from nnviz.core.settings import Changes, edited, replaced
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import N_, _
from nnviz.panels.network.scene.reshaping import with_weights
from nnviz.panels.network.scene.settings import NetworkSettings

_NAMES = {
    "input": N_("Input x"),
    "weights": N_("Weights of layer {layer}"),
    "biases": N_("Biases of layer {layer}"),
    "target": N_("Target y"),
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
