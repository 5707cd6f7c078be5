"""Cross-validation: score a network on rows that it never saw, and choose a setting by that score."""

import math
from collections.abc import Iterator
from typing import ClassVar

from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.scene import State, register_scenes
from nnviz.core.settings import Changes
from nnviz.core.supervised.problem import samples_of
from nnviz.core.supervised.settings import TableScene
from nnviz.formats.table import Table
from nnviz.i18n import N_
from nnviz.panels.validation.scene.division import Plan
from nnviz.panels.validation.scene.frame import ValidationFrame
from nnviz.panels.validation.scene.settings import ValidationSettings
from nnviz.panels.validation.scene.study import Results, Study

_SPEEDS = Speed(N_("slow"), 1500), Speed(N_("normal"), 500), Speed(N_("top speed"), 0, math.inf)
_FEW = 10  # fits, which are worth watching one by one


class ValidationScene(TableScene[ValidationSettings, ValidationFrame]):
    settings_type = ValidationSettings
    modes = Mode(ValidationFrame)
    run_type = Results
    exports: ClassVar[dict[str, str]] = {".csv": N_("Scores (CSV)")}

    def __init__(self, state: State) -> None:
        assert isinstance(state.settings, ValidationSettings)
        study = Study(Plan(state.settings, state.data), state.run)
        position = int(min(state.position, study.done))
        self._frame = ValidationFrame(state.settings, position, state.data, study, False)

    @property
    def pacing(self) -> Pacing:
        return Pacing(_SPEEDS, default_speed=1 if self.end <= _FEW else 2)

    def _show(self, settings: ValidationSettings, position: int, running: bool = False) -> None:
        self._frame = ValidationFrame(settings, position, self.data, self._frame.study, running)

    def state(self) -> State:
        return State(self.settings, self.position, self.data, self._frame.study.results())

    def edit(self, settings: ValidationSettings, data: Table | None) -> None:
        if data is self.data and settings.only_looks_unlike(self.settings):
            self._show(settings, self._frame.step)
        else:
            self._frame = ValidationFrame(settings, 0, data, Study(Plan(settings, data)), False)

    def opened(self, data: Table) -> Changes:
        """A handful of rows may be fewer than the folds."""
        few = self.settings.scheme in ("kfold", "stratified") and 2 <= data.rows < self.settings.folds
        return {**super().opened(data), **({"folds": data.rows} if few else {})}

    @staticmethod
    def prepare(settings: ValidationSettings, data: Table | None) -> Iterator[object]:
        yield samples_of(settings, data)
        yield Plan(settings, data).division

    def restart(self) -> None:
        self._frame = ValidationFrame(self.settings, 0, self.data, Study(self._frame.plan), False)

    def seek(self, position: float) -> Iterator[None]:
        study, goal = self._frame.study, int(min(position, self.end))
        yield from study.plan.division.prepare()
        while study.done < goal:
            self._show(self.settings, study.done, running=True)
            yield from study.advance()
        self._show(self.settings, goal)


SCENE_TYPE = register_scenes(ValidationScene)
