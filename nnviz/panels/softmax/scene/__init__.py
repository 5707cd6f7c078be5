"""Softmax and loss: from scores to probabilities, and from those to a loss and its gradient."""

from typing import Any, ClassVar, cast

import numpy as np

from nnviz.core.scene import Scene
from nnviz.core.settings import Changes
from nnviz.formats.results import to_csv
from nnviz.i18n import N_
from nnviz.model.initializers import random_stream
from nnviz.panels.softmax.scene.binary import BinaryFrame
from nnviz.panels.softmax.scene.classes import ClassesFrame
from nnviz.panels.softmax.scene.settings import SoftmaxSettings

SoftmaxFrame = ClassesFrame | BinaryFrame


def frame_for(settings: SoftmaxSettings, position: float, data: Any = None) -> SoftmaxFrame:
    return (BinaryFrame if settings.mode == "binary" else ClassesFrame)(settings, position, data)


class SoftmaxScene(Scene[SoftmaxSettings]):
    settings_type = SoftmaxSettings
    frame_type = cast(Any, staticmethod(frame_for))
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

    def export(self, suffix: str) -> bytes:
        return to_csv(frame_for(self.settings, 0).table())


SCENE_TYPE = SoftmaxScene
