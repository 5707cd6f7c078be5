"""L2 and dropout: their arithmetic step by step, and their effect on networks in training."""

from collections.abc import Iterator
from typing import Any, ClassVar

from nnviz.formats.results import to_csv
from nnviz.i18n import N_
from nnviz.model.initializers import random_stream
from nnviz.scenes.base import Frame, Scene, State
from nnviz.scenes.regularization.dropout import DropoutFrame
from nnviz.scenes.regularization.effect import EffectScene
from nnviz.scenes.regularization.penalty import PenaltyFrame
from nnviz.scenes.regularization.settings import RegularizationSettings
from nnviz.scenes.settings import Changes
from nnviz.scenes.training import Trained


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


_MODES: dict[str, type[Scene[Any]]] = {
    "effect": EffectScene,
    "penalty": _PenaltyScene,
    "dropout": _DropoutScene,
}


class RegularizationScene(Scene[RegularizationSettings]):
    """Hands everything to the scene of the present mode, since one is a long process and two are short."""

    settings_type = RegularizationSettings
    run_type = Trained
    exports: ClassVar[dict[str, str]] = {".csv": N_("Results (CSV)")}

    def __init__(self, state: State) -> None:
        settings: Any = state.settings
        self._mode: Scene[RegularizationSettings] = _MODES[settings.mode](state)
        for name in ("run_type", "speeds", "default_speed", "fine_stride", "endless"):
            setattr(self, name, getattr(self._mode, name))

    @property
    def settings(self) -> RegularizationSettings:
        return self._mode.settings

    @property
    def data(self) -> None:
        return None

    @property
    def position(self) -> float:
        return self._mode.position

    @property
    def end(self) -> float:
        return self._mode.end

    @property
    def furthest(self) -> float:
        return self._mode.furthest

    @property
    def halted(self) -> bool:
        return self._mode.halted

    def frame(self) -> Frame[RegularizationSettings]:
        return self._mode.frame()

    def state(self) -> State:
        return self._mode.state()

    def edit(self, settings: RegularizationSettings, data: Any) -> None:
        if settings.mode == self.settings.mode:
            self._mode.edit(settings, data)
        else:
            RegularizationScene.__init__(self, State(settings))

    def restart(self) -> None:
        self._mode.restart()

    def seek(self, position: float) -> Iterator[None]:
        return self._mode.seek(position)

    def beside(self, stride: float) -> float:
        return self._mode.beside(stride)

    def exercise(self, seed: int) -> Changes | None:
        return self._mode.exercise(seed)

    def export(self, suffix: str) -> bytes:
        frame: Any = self.frame()
        return to_csv(frame.results())


SCENE_TYPE = RegularizationScene
