"""Activation functions: their values, their slopes, and what a flat stretch does to learning."""

from typing import ClassVar

from nnviz.core.mode import Mode
from nnviz.core.scene import Scene
from nnviz.i18n import N_
from nnviz.panels.activations.scene.frame import ActivationsFrame, AloneFrame, GridFrame, TrainingFrame
from nnviz.panels.activations.scene.settings import ActivationsSettings


class ActivationsScene(Scene[ActivationsSettings, ActivationsFrame]):
    settings_type = ActivationsSettings
    modes: ClassVar = {
        "alone": Mode(AloneFrame),
        "overlaid": Mode(ActivationsFrame),
        "grid": Mode(GridFrame),
        "training": Mode(TrainingFrame),
    }
    exports: ClassVar = {".csv": N_("Table (CSV)")}


SCENE_TYPE = ActivationsScene
