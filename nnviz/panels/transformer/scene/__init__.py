"""Next word: a GPT reads a prompt and writes on. It is a small one in training, or a pretrained GPT-2."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from nnviz.core.frame import F_co
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.core.settings import Changes
from nnviz.formats.words.text import TEXTS
from nnviz.i18n import N_
from nnviz.panels.transformer.scene.pretrained import PretrainedFrame, PretrainedScene
from nnviz.panels.transformer.scene.results import Results
from nnviz.panels.transformer.scene.settings import TransformerSettings
from nnviz.panels.transformer.scene.texts import Book, book_of, read_book
from nnviz.panels.transformer.scene.training import Training, TrainingFrame, TrainingGptScene

_PROMPT = 10  # characters of the user's text, and on to the end of that word


class _Opening(Scene[TransformerSettings, F_co]):
    """What both modes open, save and export."""

    data_type = Book
    run_type = Training | Results
    opens = TEXTS
    model_kind = "gpt2"
    exports: ClassVar = {".csv": N_("Table (CSV)")}

    @staticmethod
    def read(paths: Sequence[Path]) -> Book:
        return read_book(paths)

    @staticmethod
    def parse(text: str) -> Book:
        return book_of(text)

    def opened(self, data: Book) -> Changes:
        """The prompt comes from the middle, since a book starts with its title."""
        line = data.text[data.text.rfind("\n", 0, len(data.text) // 2) + 1 :][: 3 * _PROMPT]
        prompt = line[:_PROMPT] + "".join(line[_PROMPT:].partition(" ")[:2])
        return {"mode": "train", "text": "own", "prompt": prompt, "written": ()}

    @staticmethod
    def shareable(state: State) -> Book | None:
        used = (state.settings.value_of("mode"), state.settings.value_of("text")) == ("train", "own")
        return state.data if used else None


class SmallScene(_Opening[TrainingFrame], TrainingGptScene):
    settings_type = TransformerSettings


class LargeScene(_Opening[PretrainedFrame], PretrainedScene):
    settings_type = TransformerSettings


SCENE_TYPE = register_scenes(SmallScene, LargeScene)
