"""Softmax and loss: from scores to probabilities, and from those to a loss and its gradient."""

from typing import ClassVar

from nnviz.core.mode import Mode
from nnviz.core.scene import Scene
from nnviz.i18n import N_
from nnviz.panels.softmax.scene.binary import BinaryFrame
from nnviz.panels.softmax.scene.classes import ClassesFrame, ScoresFrame
from nnviz.panels.softmax.scene.settings import SoftmaxSettings

SoftmaxFrame = ClassesFrame | BinaryFrame


class SoftmaxScene(Scene[SoftmaxSettings, SoftmaxFrame]):
    settings_type = SoftmaxSettings
    modes: ClassVar = {
        "scores": Mode(ScoresFrame),
        "probabilities": Mode(ClassesFrame),
        "binary": Mode(BinaryFrame),
    }
    exports: ClassVar = {".csv": N_("Table (CSV)")}


SCENE_TYPE = SoftmaxScene
