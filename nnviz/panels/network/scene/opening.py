"""The settings that put a network from a file on show."""

import numpy as np

from nnviz.core.settings import LARGEST, Changes
from nnviz.formats.errors import InputError
from nnviz.formats.networks.saved import SavedNetwork
from nnviz.i18n import _
from nnviz.model.activations import PRELU_START
from nnviz.model.initializers import random_stream, tenths
from nnviz.model.losses import fits
from nnviz.panels.network.scene.settings import MOST_NEURONS, NetworkSettings


def within_limits(saved: SavedNetwork) -> SavedNetwork:
    weights, biases = saved.layers("Wx")
    if max(max(matrix.shape) for matrix in weights) > MOST_NEURONS:
        message = _(
            "{name} is a {shape} network. This panel takes up to {most} inputs, "
            "and as many neurons in a layer."
        )
        shape = "-".join(map(str, (weights[0].shape[1], *map(len, weights))))
        raise InputError(message.format(name=saved.name, shape=shape, most=MOST_NEURONS))
    if max(np.abs(values).max() for values in (*weights, *biases)) > LARGEST:
        raise InputError(_("{name} has weights beyond ±10⁶, which is the limit.").format(name=saved.name))
    return saved


def require_stated(saved: SavedNetwork, given: Changes) -> None:
    """On the command line, `--set` has to say what the file does not."""
    asked = []
    if None in saved.activations and "activations" not in given:
        names = ",".join(f'"{name}"' for name in usual_activations(saved))
        message = _(
            "{name} does not state its activations. Give one for each layer, as in "
            "--set 'activations=[{names}]'."
        )
        asked.append(message.format(name=saved.name, names=names))
    if saved.order is None and "order" not in given:
        message = _(
            "The matrices of {name} fit either way round. Add --set order=Wx if they have a row for each "
            "neuron, as in PyTorch, or --set order=xW for a row for each input, as in Keras and scikit-learn."
        )
        asked.append(message.format(name=saved.name))
    if asked:
        raise InputError(" ".join(asked))


def usual_activations(saved: SavedNetwork) -> list[str]:
    """Those that it states, and in place of the others the commonest. They are only ever proposed."""
    usual = ["relu"] * (len(saved.activations) - 1) + ["linear"]
    return [stated or name for stated, name in zip(saved.activations, usual, strict=True)]


def settings_for(saved: SavedNetwork, present: NetworkSettings, given: Changes) -> Changes:
    """`given` are the user's own changes, which count above the file's."""
    order = saved.order or given.get("order", "Wx")
    weights, biases = saved.layers(order)
    activations = given.get("activations", usual_activations(saved))
    loss, inputs = saved.loss or "cross-entropy", weights[0].shape[1]
    example = np.array(present.input)
    if saved.units:
        example = saved.units.inputs(saved.units.usual_row()[None])[0].clip(-LARGEST, LARGEST)
    elif len(example) != inputs:
        example = np.abs(tenths(random_stream(0, "opened input"), (inputs,)))
    return {
        "weights": weights,
        "biases": biases,
        "activations": activations,
        "slopes": [saved.slopes.get(layer, PRELU_START) for layer in range(len(weights))],
        "loss": loss if fits(loss, activations[-1]) else "squared",
        "input": example,
        "target": None,
        "order": order,
        "units": saved.units,
        **given,
    }
