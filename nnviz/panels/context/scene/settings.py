"""What the user chooses in `context`."""

from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta

from nnviz.core import models
from nnviz.core.models import ModelName
from nnviz.core.settings import COSMETIC, EXAMPLE, VIEW, Changes, Control, Decimals, Group, Settings
from nnviz.formats.errors import InputError
from nnviz.formats.hub import MULTILINGUAL
from nnviz.formats.weights import read_config
from nnviz.i18n import N_, _
from nnviz.model.words.uses import shared_words, spans_of

MOST_SENTENCES, MOST_USES, LONGEST_SENTENCE = 12, 24, 1000
MODEL = Group(N_("Pretrained model"))
_MODES = {"uses": N_("The word’s uses"), "heads": N_("Attention heads")}
_BANK = (
    "The bank lends money",
    "I opened a bank account",
    "We sat on the river bank",
    "The bank of the river",
)
_Sentence = Annotated[str, Meta(max_length=LONGEST_SENTENCE)]
_Place = Annotated[int, Meta(ge=1, le=1000), COSMETIC]


class ContextSettings(Settings, frozen=True):
    sentences: Annotated[
        tuple[_Sentence, ...],
        Meta(min_length=1, max_length=MOST_SENTENCES),
        Control(N_("Sentences, one on each line"), EXAMPLE, lines=6),
    ] = _BANK
    word: Annotated[
        str, Meta(max_length=LONGEST_SENTENCE), Control(N_("Word"), EXAMPLE, empty=N_("whole sentences"))
    ] = "bank"
    mode: Annotated[Literal["uses", "heads"], Control(N_("Show"), VIEW, _MODES)] = "uses"
    layer: Annotated[int, Meta(ge=0, le=100), Control(N_("Layer"), VIEW)] = 9
    use: _Place = 1  # the one that the others are compared with
    sentence: _Place = 1  # whose heads are shown
    head: Annotated[
        int, Meta(ge=1, le=100), Control(N_("Head shown"), VIEW, when=lambda s: s.mode == "heads")
    ] = 1
    reader: Annotated[int, Meta(ge=0, le=1000), COSMETIC] = (
        0  # the piece whose lines are drawn; 0 for the word
    )
    decimals: Decimals = 2
    model: Annotated[ModelName, Control(N_("Pretrained model"), MODEL)] = MULTILINGUAL

    def implied(self, changes: Changes) -> Changes:
        following: dict[str, object] = {}
        if changes.keys() & {"sentences", "word", "sentence", "model"}:
            following["reader"] = 0
        if "sentences" in changes and self.word.strip():
            following["word"] = _word_for(changes["sentences"], self.word)
        if "model" in changes and (folder := models.folder_of(changes["model"])):
            with suppress(InputError):  # reading the model tells of it
                config = read_config(folder)
                following |= {"layer": min(self.layer, config.layers), "head": min(self.head, config.heads)}
        return following

    def __post_init__(self) -> None:
        if not all(map(str.strip, self.sentences)):
            raise InputError(_("A sentence cannot be empty."))
        uses = _count(self.word, self.sentences)
        if not uses:
            raise InputError(_("“{word}” is in none of the sentences.").format(word=self.word[:40]))
        if uses > MOST_USES:
            message = _("“{word}” is used {count} times, and at most {most} uses can be compared.")
            raise InputError(message.format(word=self.word[:40], count=uses, most=MOST_USES))


def _count(word: str, sentences: tuple[str, ...]) -> int:
    return sum(len(spans_of(word, sentence)) for sentence in sentences)


def _word_for(sentences: tuple[str, ...], present: str) -> str:
    """The present word while it has uses to compare, or else one that the sentences share."""
    counts = {word: _count(word, sentences) for word in (present, *shared_words(sentences)[:20])}
    usable = [word for word, count in counts.items() if 1 <= count <= MOST_USES]
    return max(usable, key=lambda word: counts[word] > 1, default="")
