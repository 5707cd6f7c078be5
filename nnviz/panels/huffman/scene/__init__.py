"""The scene of `huffman`: a tree from counts, its codes, and hierarchical softmax on it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, cast

import numpy as np

from nnviz.core.formula import Explanation
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.scene import Scene, State
from nnviz.core.settings import Changes
from nnviz.core.words.tally import SUFFIXES, Tallies, parse_tallies, read_tallies
from nnviz.formats.results import to_csv
from nnviz.i18n import N_
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.scene.messages import spelt
from nnviz.panels.huffman.scene.settings import LONGEST_MESSAGE, HuffmanSettings

_BY_HAND = 8  # symbols in an exercise, at most
_SPEEDS = Speed(N_("slow"), 16, 0.005), Speed(N_("normal"), 16, 0.01), Speed(N_("fast"), 16, 0.05)


class HuffmanScene(Scene[HuffmanSettings, HuffmanFrame]):
    settings_type = HuffmanSettings
    modes = Mode(HuffmanFrame, Pacing(_SPEEDS, glides=True))
    data_type = Tallies
    opens = SUFFIXES
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Table of codes (CSV)")}

    def edit(self, settings: HuffmanSettings, data: Any) -> None:
        """Another mode, or another file, starts at its overview."""
        if settings.mode != self.settings.mode or data is not self.data:
            self._frame = HuffmanFrame(settings, 0, data)
        else:
            super().edit(settings, data)

    def seek(self, position: float) -> Iterator[None]:
        if position != self.position:
            self._frame = self.frame().at(position)
        yield from ()

    def polish(self) -> Iterator[None]:
        return self.frame().tally.prepare()

    @staticmethod
    def read(paths: Sequence[Path]) -> Tallies:
        """A large file is read in another process, which may as well build its tree."""
        data = read_tallies(paths)
        if data.words.symbols:
            list(data.words.prepare())
        return data

    @staticmethod
    def parse(text: str) -> Tallies:
        return parse_tallies(text)

    def opened(self, data: Tallies) -> Changes:
        unit = self.settings.unit if data.words.symbols else "character"
        return {"counts_from": "file", "unit": unit, "zoom": 1}

    @staticmethod
    def shareable(state: State) -> Any:
        return state.data if cast(HuffmanSettings, state.settings).counts_from == "file" else None

    def exercise(self, seed: int) -> Changes:
        random, tally, settings = np.random.default_rng(seed), self.frame().tally, self.settings
        frequent = tally.ranking[:_BY_HAND]
        if settings.mode == "build":
            counts = 5 * (1 + random.choice(12, len(frequent), replace=False))
            return {
                "counts": {tally.symbols[row]: n for row, n in zip(frequent, counts.tolist(), strict=True)}
            }
        if settings.mode == "softmax":
            shape = min(len(tally.symbols), 50), settings.dimensions
            first, *others = (random.choice(np.r_[-5:0, 1:6], shape) / 10).tolist()
            target = tally.symbols[random.choice(frequent)]
            return {"input_vector": first, "node_vectors": others, "target_word": target}
        return {"message": spelt(tally, random.choice(frequent, 5).tolist())[:LONGEST_MESSAGE], "bits": ""}

    def questions(self) -> list[Explanation] | None:
        """Goes to step 1, since the overview shows the answers."""
        list(self.seek(1))
        return self.frame().mode_steps.questions()

    def export(self, suffix: str) -> bytes:
        tally = self.frame().tally
        rows = zip(tally.symbols, tally.counts.tolist(), tally.tree.written_codes(), strict=True)
        # Set apart, the bits stay text in a spreadsheet, which would read 011 as eleven.
        coded = ((symbol, count, " ".join(code), len(code)) for symbol, count, code in rows)
        return to_csv([("symbol", "count", "code", "length"), *coded])


SCENE_TYPE = HuffmanScene
