"""L2 and dropout: their arithmetic step by step, and their effect on networks in training."""

from collections.abc import Mapping
from typing import Any, ClassVar

from nnviz.core.modal import ModalScene
from nnviz.core.runs.scene import Trained
from nnviz.core.scene import Scene
from nnviz.core.settings import Changes
from nnviz.i18n import N_
from nnviz.model.initializers import random_stream
from nnviz.panels.regularization.scene.dropout import DropoutFrame
from nnviz.panels.regularization.scene.effect import EffectScene
from nnviz.panels.regularization.scene.penalty import PenaltyFrame
from nnviz.panels.regularization.scene.settings import RegularizationSettings


class _PenaltyScene(Scene[RegularizationSettings]):
    frame_type = PenaltyFrame

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        weights = random.integers(1, 21, 4) * random.choice((-1, 1), 4) / 10
        loss, l2 = random.integers(10, 90) / 100, random.choice((0.02, 0.1, 0.2))
        return {"weights": weights, "data_loss": loss, "l2": l2, "learning_rate": 0.1, "updates": 2}


class _DropoutScene(Scene[RegularizationSettings]):
    frame_type = DropoutFrame

    def exercise(self, seed: int) -> Changes:
        random = random_stream(seed, "exercise")
        mask = random.permutation([0, 1, 1, int(random.integers(2))])
        return {"outputs": random.integers(1, 10, 4) / 10, "mask": mask, "keep": random.choice((0.4, 0.8))}


class RegularizationScene(ModalScene[RegularizationSettings]):
    settings_type = RegularizationSettings
    run_type = Trained
    modes: ClassVar[Mapping[str, type[Scene[Any]]]] = {
        "effect": EffectScene,
        "penalty": _PenaltyScene,
        "dropout": _DropoutScene,
    }
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Results (CSV)")}


SCENE_TYPE = RegularizationScene
