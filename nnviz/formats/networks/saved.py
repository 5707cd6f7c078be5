"""A network as a file gives it, which may leave things unsaid."""

from collections.abc import Sequence
from typing import Literal, cast, get_args

import numpy as np
from msgspec import Struct

from nnviz.formats.errors import InputError
from nnviz.formats.table import brief
from nnviz.i18n import _
from nnviz.model.activations import OutputName
from nnviz.model.arrays import Array
from nnviz.model.data.units import Units
from nnviz.model.losses import LossName

Order = Literal["Wx", "xW"]  # a matrix has a row for each neuron, or for each input
_SYNONYMS = {"identity": "linear", "none": "linear", "logistic": "sigmoid", "leakyrelu": "leaky-relu"}


class SavedNetwork(Struct, frozen=True, eq=False):
    """`matrices` are as the file has them. `order` is None if they fit either way."""

    name: str
    matrices: list[Array]
    biases: list[Array | None]
    order: Order | None
    activations: list[OutputName | None]
    slopes: dict[int, float] = {}  # of the PReLU layers
    loss: LossName | None = None
    units: Units | None = None

    def layers(self, order: Order) -> tuple[list[Array], list[Array]]:
        """Weights with a row for each neuron, and biases. `order` counts only if the file does not tell."""
        weights = [matrix.T if (self.order or order) == "xW" else matrix for matrix in self.matrices]
        pairs = zip(weights, self.biases, strict=True)
        return weights, [np.zeros(len(matrix)) if bias is None else bias for matrix, bias in pairs]


def activation_named(text: str, name: str) -> OutputName:
    """In nnviz's spelling, PyTorch's, Keras's or scikit-learn's."""
    word = text.strip().casefold().replace("_", "-").replace(" ", "-")
    if (word := _SYNONYMS.get(word, word)) not in get_args(OutputName):
        message = _("{name} uses the activation “{activation}”, which nnviz does not have.")
        raise InputError(message.format(name=name, activation=brief(text)))
    return cast(OutputName, word)


def checked(saved: SavedNetwork) -> SavedNetwork:
    numbers: Sequence[Array | float | None] = [*saved.matrices, *saved.biases, *saved.slopes.values()]
    if not all(np.isfinite(values).all() for values in numbers if values is not None):
        message = _("{name} has weights that are not finite. Its training may have diverged.")
        raise InputError(message.format(name=saved.name))
    weights = saved.layers("Wx")[0]
    if saved.units and not saved.units.fits((weights[0].shape[1], *map(len, weights))):
        raise bad_scaling(saved.name)
    return saved


def bad_scaling(name: str) -> InputError:
    return InputError(_("The scaling in {name} is damaged, or does not fit its weights.").format(name=name))
