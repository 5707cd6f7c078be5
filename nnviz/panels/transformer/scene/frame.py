"""What both kinds of model show: a text, the way through the model, and the next token."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from nnviz.core.attention_head import head_changes, stored_head_changes
from nnviz.core.formula import Explanation, Id
from nnviz.core.frame import Frame
from nnviz.core.settings import Changes
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.transformer.block import Config
from nnviz.model.transformer.network import Head
from nnviz.model.transformer.sampling import draw
from nnviz.panels.transformer.scene.calculation import Calculation, visible
from nnviz.panels.transformer.scene.reading import Live, Reading
from nnviz.panels.transformer.scene.settings import MOST_WRITTEN, Part, TransformerSettings


class Text(NamedTuple):
    prompt: str
    written: str  # what follows it
    ids: Sequence[int]  # of what follows it


def drawn_token(settings: TransformerSettings, probabilities: Array, place: int) -> int:
    """The same one for the same seed and place in the text."""
    chance = random_stream(settings.writing_seed, "next token", place).random()
    return draw(probabilities, chance)


class NextWordFrame(Frame[TransformerSettings]):
    """A subclass sets `source`, the model's name, and calls `show`."""

    source: str

    def show(self, text: Text, reading: Reading, live: Live | None, silenced: Collection[Head]) -> None:
        settings = self.settings
        self.text, self.reading, self.silenced = text, reading, silenced
        self.tokens = [visible(token) for token in reading.tokens]
        self.calculation = Calculation(reading, live, settings.temperature, settings.top_k)
        self.block = min(settings.block, self.config.layers - 1)
        self.head = min(settings.head, self.config.heads - 1)
        self.focus = max(len(self.tokens) - 1 - settings.focus, 0)

    @property
    def config(self) -> Config:
        return self.reading.config

    @property
    def part(self) -> Part:
        return self.settings.part

    def explain(self, id: Id) -> Explanation | None:
        return self.calculation.explain(id)

    def choosing(self, rank: int) -> Changes:
        """Writes one of the likeliest tokens."""
        return {"written": (*self.text.ids, int(self.calculation.best[rank]))[:MOST_WRITTEN], "focus": 0}

    def clearing(self) -> Changes:
        """Goes back to the prompt, with other luck."""
        return {"written": (), "writing_seed": (self.settings.writing_seed + 1) % 2**32}

    def toggling(self, head: int) -> Changes:
        """Silences a head of the open block, or lets it speak again."""
        return {"silenced": sorted(set(self.settings.silenced) ^ {(self.block, head)})}

    def sending(self) -> Changes:
        """The chosen head, for `attention`."""
        source = _("{model}, block {block}, head {head}")
        source = source.format(model=self.source, block=self.block + 1, head=self.head + 1)
        if not (live := self.calculation.live):
            attention = self.calculation.attention(self.block)
            return stored_head_changes(self.tokens, attention, self.head, word=self.focus, origin=source)
        x, head = live.trace.blocks[self.block].attention_input, live.model.blocks[self.block].head(self.head)
        return head_changes(self.tokens, x, head, causal=True, word=self.focus, origin=source)

    def results(self) -> Iterable[Sequence[str | float]]:
        calculation = self.calculation
        yield "token", "score", "probability"
        columns = calculation.scores.values.tolist(), calculation.probabilities.values.tolist()
        yield from zip(self.reading.candidates, *columns, strict=True)

    def numbers(self) -> dict[str, object]:
        probabilities = self.calculation.probabilities.values.tolist()
        return {
            "tokens": self.reading.tokens,
            "text": self.text.prompt + self.text.written,
            "next": list(zip(self.reading.candidates, probabilities, strict=True)),
            **dict.fromkeys(("train_loss", "validation_loss", "bigram_loss")),
        }
