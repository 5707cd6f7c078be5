"""Softmax and loss: from scores to probabilities, and from those to a loss and its gradient."""

from typing import ClassVar

import numpy as np

from nnviz.core.mode import Mode
from nnviz.core.scene import Scene
from nnviz.core.settings import Changes
from nnviz.i18n import N_
from nnviz.model.initializers import random_stream
from nnviz.panels.softmax.scene.binary import BinaryFrame
from nnviz.panels.softmax.scene.classes import ClassesFrame
from nnviz.panels.softmax.scene.settings import SoftmaxSettings

SoftmaxFrame = ClassesFrame | BinaryFrame


class SoftmaxScene(Scene[SoftmaxSettings, SoftmaxFrame]):
    settings_type = SoftmaxSettings
    modes: ClassVar = {
        "scores": Mode(ClassesFrame),
        "probabilities": Mode(ClassesFrame),
        "binary": Mode(BinaryFrame),
    }
    exports: ClassVar = {".csv": N_("Table (CSV)")}

    def exercise(self, seed: int) -> Changes:
        random, count = random_stream(seed, "exercise"), self.settings.count
        halves = np.arange(-4, 7) / 2
        if self.settings.mode == "binary":
            return {"score": random.choice(halves), "target": int(random.integers(2))}
        right = {"right_class": int(random.integers(count)) + 1}
        if self.settings.mode == "scores":
            return {"scores": random.choice(halves, count, replace=False), **right}
        cuts = np.sort(random.choice(np.arange(1, 20), count - 1, replace=False))
        return {"probabilities": np.diff(np.r_[0, cuts, 20]) / 20, **right}


SCENE_TYPE = SoftmaxScene
