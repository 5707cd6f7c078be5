"""Gradient descent: optimisers race down a surface, and any one update is worked out."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import numpy as np

from nnviz.core.formula import Explanation
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.scene import Scene
from nnviz.core.settings import Changes
from nnviz.i18n import N_
from nnviz.model.descent.surfaces import ANCHOR
from nnviz.model.initializers import random_stream
from nnviz.panels.descent.scene.frame import DescentFrame, questions_from
from nnviz.panels.descent.scene.settings import DescentSettings

_SPEEDS = Speed(N_("slow"), 800), Speed(N_("normal"), 80), Speed(N_("fast"), 16, 2)


class DescentScene(Scene[DescentSettings, DescentFrame]):
    settings_type = DescentSettings
    modes = Mode(DescentFrame, Pacing(_SPEEDS))
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Paths (CSV)")}

    def seek(self, position: float) -> Iterator[None]:
        yield from super().seek(position)
        while (frame := self._frame).computed < frame.end:
            yield
            frame.comparison.advance()
            self._frame = DescentFrame(self.settings, self.position)

    def exercise(self, seed: int) -> Changes:
        random, place = random_stream(seed, "exercise"), self.settings.landscape
        if place.name == "parabola":
            slope, rate = random.choice(np.r_[-9:0, 1:10]) / 2, random.integers(1, 5) / 100
            return {"start": [ANCHOR], "slope": slope, "learning_rate": rate, "window": None}
        edges = np.reshape(place.window, (2, 2))[: len(place.start)]
        return {"start": [random.integers(int(8 * low), int(8 * high)) / 10 for low, high in edges]}

    def questions(self) -> list[Explanation]:
        list(self.seek(0))
        return questions_from(self._frame.start)

    def export(self, suffix: str) -> bytes | Iterator[bytes]:
        list(self.seek(self.position))
        return super().export(suffix)


SCENE_TYPE = DescentScene
