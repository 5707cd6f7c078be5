"""L2 and dropout: their arithmetic step by step, and their effect on networks in training."""

from typing import ClassVar

from nnviz.core.mode import Mode
from nnviz.core.scene import Scene
from nnviz.panels.regularization.scene.dropout import DropoutFrame
from nnviz.panels.regularization.scene.effect import EffectScene
from nnviz.panels.regularization.scene.penalty import PenaltyFrame
from nnviz.panels.regularization.scene.settings import RegularizationSettings


class ArithmeticScene(Scene[RegularizationSettings, PenaltyFrame | DropoutFrame]):
    settings_type = RegularizationSettings
    modes: ClassVar = {"penalty": Mode(PenaltyFrame), "dropout": Mode(DropoutFrame)}
    exports = EffectScene.exports


SCENE_TYPE = EffectScene
