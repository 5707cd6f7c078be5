"""The network and the training that a table opens on."""

import math

import numpy as np

from nnviz.core.settings import Changes
from nnviz.formats.table import Samples
from nnviz.model.data.encoding import filled

HANDFUL = 9  # rows: so few all train, since a test of one or two says nothing
_UPDATES = 3000  # roughly, in a whole training


def noise_of(samples: Samples) -> float:
    """For a regression on one number, the share of the variance that a line leaves: 1 − r². Otherwise 1.

    A penalty guards against noise. Where there is none, it would only flatten an exact line.
    """
    if samples.classes or samples.encoding.width > 1:
        return 1.0
    with np.errstate(all="ignore"):
        r = np.corrcoef(filled(samples.column(0)), samples.y)[0, 1] if len(samples.y) > 2 else 0.0
    return abs(round(1 - float(np.nan_to_num(r)) ** 2, 3))


def suited(rows: int, inputs: int, classes: int, noise: float = 1.0) -> Changes:
    """One hidden layer that grows with the table, and a penalty that fades with it.

    Without the penalty, or with longer steps, a few hundred labelled rows are learned by heart.
    """
    if rows <= HANDFUL:
        width, rate, batch, epochs, l2 = 8, 0.03, 0, 300, 0.0
    else:
        width = 8 if rows < 1000 else 16 if rows < 10_000 else 32
        width = min(64, max(width, 8 * math.ceil(classes / 6)))
        rate = 0.003 if inputs > 200 or (classes and 100 <= rows < 10_000) else 0.01
        batch = 16 if rows < 1000 else 32 if rows < 10_000 else 128
        epochs = min(300, 10 * max(1, round(_UPDATES * batch / rows / 10)))
        l2 = float(f"{min(0.02, (6 if classes else 0.5) / rows) * noise:.1g}")
    return {
        "hidden": (width,),
        "activation": "tanh",
        "init": "xavier-normal",
        "optimizer": "adam",
        "learning_rate": rate,
        "schedule": "constant",
        "batch_size": batch,
        "epochs": epochs,
        "l2": l2,
    }
