"""The scene of `huffman`: a tree from counts, its codes, and hierarchical softmax on it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from nnviz.core.formula import Explanation
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.core.settings import Changes
from nnviz.core.words.tally import SUFFIXES, Tallies, parse_tallies, read_tallies
from nnviz.i18n import N_
from nnviz.panels.huffman.scene.building import BuildingFrame
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.scene.messages import DecodingFrame, EncodingFrame
from nnviz.panels.huffman.scene.settings import HuffmanSettings
from nnviz.panels.huffman.scene.softmax import SoftmaxFrame

_SPEEDS = Speed(N_("slow"), 16, 0.005), Speed(N_("normal"), 16, 0.01), Speed(N_("fast"), 16, 0.05)


class HuffmanScene(Scene[HuffmanSettings, HuffmanFrame]):
    settings_type = HuffmanSettings
    modes: ClassVar[Mapping[str, Mode]] = {
        "build": Mode(BuildingFrame, Pacing(_SPEEDS, glides=True)),
        "encode": Mode(EncodingFrame),
        "decode": Mode(DecodingFrame),
        "softmax": Mode(SoftmaxFrame),
    }
    data_type = Tallies
    opens = SUFFIXES
    parse = staticmethod(parse_tallies)
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Table of codes (CSV)")}

    def edit(self, settings: HuffmanSettings, data: Tallies | None) -> None:
        """Another file starts at its overview."""
        if data is not self.data:
            self._frame = self._frame_for(settings, 0, data)
        else:
            super().edit(settings, data)

    def seek(self, position: float) -> Iterator[None]:
        if position != self.position:
            self._frame = self.frame().at(position)
        yield from ()

    def polish(self) -> Iterator[None]:
        return self.frame().tally.prepare()

    @staticmethod
    def prepare(settings: HuffmanSettings, data: Tallies | None) -> Iterator[object]:
        if data and settings.counts_from == "file" and data.by(settings.unit).symbols:
            yield from data.by(settings.unit).prepare()

    @staticmethod
    def read(paths: Sequence[Path]) -> Tallies:
        """A large file is read in another process, which may as well build its tree."""
        data = read_tallies(paths)
        if data.words.symbols:
            list(data.words.prepare())
        return data

    def opened(self, data: Tallies) -> Changes:
        unit = self.settings.unit if data.words.symbols else "character"
        return {"counts_from": "file", "unit": unit, "zoom": 1}

    @staticmethod
    def shareable(state: State) -> object:
        return state.data if state.settings.value_of("counts_from") == "file" else None

    def questions(self) -> list[Explanation] | None:
        """Goes to step 1, since the overview shows the answers."""
        list(self.seek(1))
        return self.frame().questions()


SCENE_TYPE = register_scenes(HuffmanScene)
