"""Network, step by step: one example forwards, its error backwards, and one update."""

from typing import ClassVar

from nnviz.core.mode import Mode
from nnviz.core.scene import Scene
from nnviz.formats.script import numpy_script, weights_csv
from nnviz.i18n import N_
from nnviz.panels.network.scene.frame import NetworkFrame
from nnviz.panels.network.scene.settings import NetworkSettings


class NetworkScene(Scene[NetworkSettings, NetworkFrame]):
    settings_type = NetworkSettings
    modes = Mode(NetworkFrame)
    exports: ClassVar[dict[str, str]] = {".py": N_("NumPy script (Python)"), ".csv": N_("Weights (CSV)")}

    def export(self, suffix: str) -> bytes:
        network = self.frame().calculation.network
        return weights_csv(network) if suffix == ".csv" else numpy_script(network, self.settings.input)


SCENE_TYPE = NetworkScene
