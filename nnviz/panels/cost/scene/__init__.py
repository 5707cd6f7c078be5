"""The scene of `cost`. Playing measures one vocabulary size after another."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, cast

from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.scene import Scene, State
from nnviz.core.settings import Changes
from nnviz.core.words.tally import SUFFIXES, Tallies, parse_tallies, read_tallies
from nnviz.formats.results import to_csv
from nnviz.i18n import N_
from nnviz.model.word2vec.cost import METHODS, time_updates
from nnviz.panels.cost.scene.frame import DECADES, UNMEASURED, CostFrame, Timings, counts_of
from nnviz.panels.cost.scene.settings import FEWEST_WORDS, CostSettings


class CostScene(Scene[CostSettings, CostFrame]):
    settings_type = CostSettings
    modes = Mode(CostFrame, Pacing((Speed(N_("normal"), 0),), default_speed=0, scrubs=False))
    data_type = Tallies
    run_type = Timings
    opens = SUFFIXES
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Costs and times (CSV)")}

    def __init__(self, state: State) -> None:
        self._frame = CostFrame(cast(CostSettings, state.settings), 0, state.data, state.run or UNMEASURED)

    def state(self) -> State:
        return State(self.settings, self.position, self.data, self._frame.timings)

    def edit(self, settings: CostSettings, data: Any) -> None:
        """The times stay true while only the vocabulary's size changes."""
        same = data is self.data and self.settings.differences(settings) <= {"vocabulary_size"}
        self._frame = CostFrame(settings, 0, data, self._frame.timings if same else UNMEASURED)

    def restart(self) -> None:
        self._frame = CostFrame(self.settings, 0, self.data)

    def seek(self, position: float) -> Iterator[None]:
        while (frame := self._frame).position < min(position, frame.end):
            size, settings = frame.waiting[0], frame.settings
            counts = counts_of(frame.tally, size)
            seconds = yield from time_updates(counts, settings.dimensions, settings.negative_samples)
            if frame is self._frame:  # else an edit has overtaken this measurement
                self._frame = CostFrame(settings, 0, frame.data, frame.timings.adding(size, seconds))

    @staticmethod
    def read(paths: Sequence[Path]) -> Tallies:
        return read_tallies(paths, characters=False)

    @staticmethod
    def parse(text: str) -> Tallies:
        return parse_tallies(text, characters=False)

    def opened(self, data: Tallies) -> Changes:
        return {"counts_from": "file", "vocabulary_size": max(len(data.words.symbols), FEWEST_WORDS)}

    @staticmethod
    def shareable(state: State) -> Any:
        return state.data if cast(CostSettings, state.settings).counts_from == "file" else None

    def export(self, suffix: str) -> bytes:
        frame = self._frame
        measured = dict(zip(frame.timings.sizes.tolist(), frame.timings.seconds.tolist(), strict=True))
        sizes = sorted({frame.size, *measured, *(size for size in DECADES if size <= frame.most_words)})
        rows = (
            (size, method, frame.count(method, size), measured[size][column] if size in measured else "")
            for size in sizes
            for column, method in enumerate(METHODS)
        )
        return to_csv([("vocabulary_size", "method", "dot_products", "seconds"), *rows])


SCENE_TYPE = CostScene
