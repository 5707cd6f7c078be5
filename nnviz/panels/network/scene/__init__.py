"""Network, step by step: one example forwards, its error backwards, and one update."""

from typing import ClassVar

import numpy as np

from nnviz.core.mode import Mode
from nnviz.core.scene import Scene
from nnviz.core.settings import Changes
from nnviz.formats.script import numpy_script, weights_csv
from nnviz.i18n import N_
from nnviz.model.initializers import random_stream, tenths
from nnviz.panels.network.scene.frame import NetworkFrame
from nnviz.panels.network.scene.settings import NetworkSettings
from nnviz.panels.network.scene.values import values_of


class NetworkScene(Scene[NetworkSettings, NetworkFrame]):
    settings_type = NetworkSettings
    modes = Mode(NetworkFrame)
    exports: ClassVar[dict[str, str]] = {".py": N_("NumPy script (Python)"), ".csv": N_("Weights (CSV)")}

    def export(self, suffix: str) -> bytes:
        network = values_of(self.settings).network
        return weights_csv(network) if suffix == ".csv" else numpy_script(network, self.settings.input)

    def exercise(self, seed: int) -> Changes:
        random, settings = random_stream(seed, "exercise"), self.settings
        outputs = settings.sizes[-1]
        classes = np.eye(max(outputs, 2))[random.integers(max(outputs, 2))][:outputs]
        return {
            "input": np.abs(tenths(random, np.shape(settings.input))),
            "weights": [tenths(random, np.shape(matrix)) for matrix in settings.weights],
            "biases": [tenths(random, np.shape(layer)) for layer in settings.biases],
            "target": settings.target and classes,
        }


SCENE_TYPE = NetworkScene
