"""Perceptron and XOR: one line, Rosenblatt's rule, and the hidden layer that XOR needs."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.scene import Scene
from nnviz.core.settings import Changes, edited
from nnviz.core.sheet import MORPHING
from nnviz.core.supervised.learning import LAST_SEED
from nnviz.i18n import N_
from nnviz.model.initializers import random_stream
from nnviz.panels.perceptron.scene.frame import PlaneFrame
from nnviz.panels.perceptron.scene.hidden import HiddenFrame
from nnviz.panels.perceptron.scene.rule import RuleFrame
from nnviz.panels.perceptron.scene.settings import PerceptronSettings
from nnviz.panels.perceptron.scene.trained import Descent, TrainedFrame

_TRIES = 12  # starts to choose an exercise from
_BY_EXAMPLE = Speed(N_("slow"), 3000), Speed(N_("normal"), 900), Speed(N_("fast"), 60)
_BY_EPOCH = Speed(N_("slow"), 40), Speed(N_("normal"), 16, 2), Speed(N_("fast"), 16, 10)


class PerceptronScene(Scene[PerceptronSettings, PlaneFrame]):
    settings_type = PerceptronSettings
    modes: ClassVar = {
        "single": Mode(RuleFrame, Pacing(_BY_EXAMPLE, glides=True)),
        "hidden": Mode(HiddenFrame, MORPHING),
        "training": Mode(TrainedFrame, Pacing(_BY_EPOCH)),
    }
    exports: ClassVar = {".csv": N_("Table (CSV)")}
    _descent: Descent | None = None  # the last training, as far as it has gone

    def _frame_for(self, settings: PerceptronSettings, position: float, data: object) -> PlaneFrame:
        if settings.mode != "training":
            return super()._frame_for(settings, position, data)
        frame = TrainedFrame(settings, position, data, self._descent)
        self._descent = frame.descent
        return frame

    def seek(self, position: float) -> Iterator[None]:
        yield from super().seek(position)
        while isinstance(self._frame, TrainedFrame) and self._frame.behind:
            yield
            self._frame = self._frame_for(self.settings, self.position, self.data)

    def edit(self, settings: PerceptronSettings, data: object) -> None:
        """A line placed by hand is where the rule starts."""
        if settings.differences(self.settings) & {"weights", "bias"}:
            self._frame = self._frame_for(settings, 0, data)
        else:
            super().edit(settings, data)

    def exercise(self, seed: int) -> Changes:
        if self.settings.mode == "training":
            return {"seed": seed % (LAST_SEED + 1)}
        random = random_stream(seed, "exercise")
        # Lines that pass near the middle of the square, where they can be seen.
        weights = random.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], (_TRIES, 2))
        biases = np.round(-weights.sum(axis=1) + random.choice([-0.5, 0.5], _TRIES)) / 2
        neurons = np.column_stack((weights, biases + 0.0))
        if self.settings.mode == "hidden":
            return {"hidden": neurons[:2], "output": neurons[2], "example": int(random.integers(4))}
        starts = [{"weights": neuron[:2], "bias": neuron[2], "learning_rate": 0.5} for neuron in neurons]
        return min(starts, key=self._tedium)

    def _tedium(self, start: Changes) -> float:
        """The steps that the rule takes from there. A start with no mistake teaches nothing."""
        frame = RuleFrame(edited(self.settings, start), 0)
        return frame.end if frame.wrong.any() else np.inf


SCENE_TYPE = PerceptronScene
