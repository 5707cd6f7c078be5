"""Activation functions: their values, their slopes, and what a flat stretch does to learning."""

from typing import ClassVar

import numpy as np

from nnviz.formats.results import to_csv
from nnviz.i18n import N_
from nnviz.model.initializers import random_stream
from nnviz.scenes.activations.frame import ActivationsFrame
from nnviz.scenes.activations.settings import ActivationsSettings
from nnviz.scenes.base import Scene
from nnviz.scenes.settings import Changes


class ActivationsScene(Scene[ActivationsSettings]):
    settings_type = ActivationsSettings
    frame_type = ActivationsFrame
    exports: ClassVar = {".csv": N_("Table (CSV)")}

    def exercise(self, seed: int) -> Changes:
        halves = np.arange(-7, 0 if self.settings.show == "training" else 8) / 2  # training starts out wrong
        return {"z": random_stream(seed, "exercise").choice(halves, len(self.settings.z), replace=False)}

    def export(self, suffix: str) -> bytes:
        return to_csv([("function", "z", "y", "derivative"), *ActivationsFrame(self.settings, 0).table()])


SCENE_TYPE = ActivationsScene
