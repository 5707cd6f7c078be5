"""Activation functions: their values, their slopes, and what a flat stretch does to learning."""

from typing import ClassVar

import numpy as np

from nnviz.core.mode import Mode
from nnviz.core.scene import Scene
from nnviz.core.settings import Changes
from nnviz.formats.results import to_csv
from nnviz.i18n import N_
from nnviz.model.initializers import random_stream
from nnviz.panels.activations.scene.frame import ActivationsFrame
from nnviz.panels.activations.scene.settings import ActivationsSettings


class ActivationsScene(Scene[ActivationsSettings, ActivationsFrame]):
    settings_type = ActivationsSettings
    modes = Mode(ActivationsFrame)
    exports: ClassVar = {".csv": N_("Table (CSV)")}

    def exercise(self, seed: int) -> Changes:
        random, count = random_stream(seed, "exercise"), len(self.settings.z)
        # On both sides of zero, except in training, which starts out wrong.
        signs = -1 if self.settings.show == "training" else (-1) ** (np.arange(count) + random.integers(2))
        return {"z": signs * random.choice(np.arange(1, 8) / 2, count, replace=False)}

    def export(self, suffix: str) -> bytes:
        return to_csv([("function", "z", "y", "derivative"), *ActivationsFrame(self.settings, 0).table()])


SCENE_TYPE = ActivationsScene
