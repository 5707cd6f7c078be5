"""What the user gave, and from that a vocabulary, its examples and the tables to start from.

Vectors are filed by word, so texts may change.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from nnviz import i18n
from nnviz.core.frame import MOST_STEPS
from nnviz.core.settings import (
    DATA,
    LEARNING,
    NETWORK,
    VIEW,
    Changes,
    Control,
    Decimals,
    Group,
    LearningRate,
    Name,
    Number,
    Settings,
    padded,
)
from nnviz.core.supervised.learning import Seed
from nnviz.core.words.names import MODELS, OBJECTIVES
from nnviz.formats.errors import InputError
from nnviz.formats.words.text import fold, sentences
from nnviz.i18n import N_, _
from nnviz.model.initializers import random_stream
from nnviz.model.word2vec.example import Example, ExampleRecipe, Occurrence, Windows
from nnviz.model.word2vec.objectives import ModelName, ObjectiveName, Tables
from nnviz.model.words.corpus import Corpus

MOST_WORDS, MOST_DIMENSIONS, MOST_NEGATIVES, MOST_EPOCHS = 2000, 12, 12, 1000
MOST_CHARACTERS = 20_000
VECTORS = ("input_vectors", "output_vectors")
LOGS = ("edits", "picks", "earlier_rates")
START = Group(N_("Words and initialisation"), folded=True)

_SOURCES = {"text": N_("sentences"), "pairs": N_("word pairs")}
SHOWN = {
    "vectors": N_("vectors"),
    "map": N_("map"),
    "network": N_("network"),
    "matrices": N_("matrices"),
    "tables": N_("whole tables"),
}
_ORDERS = {"Wx": N_("z = W h"), "xW": N_("z = h W")}

_Shown = Literal["vectors", "map", "network", "matrices", "tables"]
_Text = Annotated[str, Meta(max_length=MOST_CHARACTERS)]
_Vector = Annotated[tuple[Number, ...], Meta(min_length=1, max_length=MOST_DIMENSIONS)]
_Vectors = Annotated[dict[Name, _Vector], Meta(max_length=MOST_WORDS)]
_Index = Annotated[int, Meta(ge=0, le=MOST_STEPS)]
_Edit = tuple[_Index, Annotated[int, Meta(ge=0, le=1)], _Index, _Index, Number]
_Pick = tuple[_Index, Annotated[tuple[_Index, ...], Meta(max_length=MOST_NEGATIVES)]]
_Rate = tuple[_Index, Annotated[float, Meta(ge=0, le=1000)]]
_Count = Annotated[int, Meta(ge=1, le=10**9)]
_MOST_INPUTS = 10


def _samples(settings: Any) -> bool:
    return bool(settings.objective == "negative")


def _reads(settings: Any) -> bool:
    return bool(settings.learn_from == "text")


class Word2vecSettings(Settings, frozen=True):
    learn_from: Annotated[Literal["text", "pairs"], Control(N_("Learn from"), DATA, _SOURCES)] = "text"
    text: Annotated[_Text, Control(N_("Sentences"), DATA, lines=5, when=_reads)] = "the cat drinks milk"
    pairs: Annotated[
        _Text, Control(N_("On each line: input, then target"), DATA, lines=4, when=lambda s: not _reads(s))
    ] = "sol dia\nlua noite"
    window: Annotated[int, Meta(ge=1, le=5), Control(N_("Words on each side"), DATA, when=_reads)] = 2
    model: Annotated[ModelName, Control(N_("Model"), NETWORK, MODELS, when=_reads)] = "skipgram"
    objective: Annotated[ObjectiveName, Control(N_("Objective"), NETWORK, OBJECTIVES)] = "softmax"
    negatives: Annotated[
        int, Meta(ge=1, le=MOST_NEGATIVES), Control(N_("Negative samples k"), NETWORK, when=_samples)
    ] = 3
    drawn: Annotated[Name, Control(N_("Negative samples"), NETWORK, empty=N_("at random"), when=_samples)] = (
        ""
    )
    dimensions: Annotated[int, Meta(ge=1, le=MOST_DIMENSIONS), Control(N_("Dimensions"), NETWORK)] = 2
    learning_rate: LearningRate = 0.1
    epochs: Annotated[int, Meta(ge=1, le=MOST_EPOCHS), Control(N_("Epochs"), LEARNING)] = 30
    show: Annotated[_Shown, Control(N_("Show as"), VIEW, SHOWN)] = "vectors"
    order: Annotated[
        Literal["Wx", "xW"], Control(N_("Notation"), VIEW, _ORDERS, when=lambda s: s.show == "matrices")
    ] = "xW"
    decimals: Decimals = 3
    vocabulary: Annotated[_Text, Control(N_("Vocabulary"), START, empty=N_("the most frequent first"))] = ""
    seed: Annotated[Seed, Control(N_("Seed"), START)] = 0
    input_vectors: _Vectors = {}  # noqa: RUF012 - msgspec copies it. Words without one start at random
    output_vectors: _Vectors = {}  # noqa: RUF012 - by word, or by node: "n0"
    counts: Annotated[dict[Name, _Count], Meta(max_length=MOST_WORDS)] = {}  # noqa: RUF012
    trimmed: bool = False  # the text was opened without Project Gutenberg's header and licence
    # What the user changed while training: see `Course`.
    edits: Annotated[tuple[_Edit, ...], Meta(max_length=10_000)] = ()
    picks: Annotated[tuple[_Pick, ...], Meta(max_length=1000)] = ()
    earlier_rates: Annotated[tuple[_Rate, ...], Meta(max_length=MOST_STEPS)] = ()

    def __post_init__(self) -> None:
        for word, vector in (*self.input_vectors.items(), *self.output_vectors.items()):
            if len(vector) != self.dimensions:
                message = _(
                    "The vector of “{word}” must have as many numbers as there are dimensions: {count}."
                )
                raise InputError(message.format(word=word[:40], count=self.dimensions))

    def implied(self, changes: Changes) -> Changes:
        following: dict[str, Any] = {}
        changed = {name for name, value in changes.items() if value != getattr(self, name)}
        if len(sources := changed & {"text", "pairs"}) == 1:
            following["learn_from"] = sources.pop()
        if changed & {"learn_from", "text", "pairs"}:
            following |= {"counts": {}, "trimmed": False}
        if changed & {"learn_from", "text", "pairs", "vocabulary", "negatives"}:
            following["drawn"] = ""
        if changes.get("drawn"):
            following["objective"] = "negative"
        if "order" in changed:
            following["show"] = "matrices"
        given = (len(vector) for name in VECTORS for vector in changes.get(name, {}).values())
        size = following["dimensions"] = changes.get("dimensions") or next(given, self.dimensions)
        for name in VECTORS if size != self.dimensions else ():
            following[name] = {word: padded(old, size, 0) for word, old in getattr(self, name).items()}
        return following


@dataclass(frozen=True, eq=False)
class TokenizedText:
    """A line of `pairs` counts as a sentence whose last word is the target."""

    words: tuple[str, ...]
    counts: tuple[int, ...]
    tokens: tuple[int, ...]
    starts: tuple[int, ...]  # each sentence's first token
    occurrences: Sequence[Occurrence]
    has_targets: bool  # lone words are only looked up
    averages: bool  # some example has several inputs

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def occurrence(self, turn: int) -> Occurrence:
        return self.occurrences[turn % len(self.occurrences)]


def words_in(text: str) -> list[str]:
    return list(chain.from_iterable(sentences(text))) if text else []


class OpenedText(NamedTuple):
    text: str
    trimmed: bool


def text_of(corpus: Corpus) -> OpenedText:
    """A sentence to a line, as the `text` setting holds an opened text."""
    if len(corpus.tokens) <= MOST_CHARACTERS:
        text = "\n".join(" ".join(corpus.sentence(index)) for index in range(len(corpus.sentence_starts)))
        if len(text) <= MOST_CHARACTERS:
            return OpenedText(text, corpus.trimmed)
    raise too_long()


def too_long() -> InputError:
    message = _(
        "This panel takes a text of up to {limit} characters. The Embeddings panel takes whole books."
    )
    return InputError(message.format(limit=i18n.integer(MOST_CHARACTERS)))


def tokenize(settings: Word2vecSettings) -> TokenizedText:
    if settings.learn_from == "pairs":
        return _tokenize(settings.pairs, settings.vocabulary, None, 0)
    return _tokenize(settings.text, settings.vocabulary, settings.model, settings.window)


@lru_cache(maxsize=4)
def _tokenize(text: str, vocabulary: str, model: ModelName | None, window: int) -> TokenizedText:
    lines = sentences(text) if model else list(filter(None, map(words_in, text.splitlines())))
    if not lines:
        raise InputError(_("The text has no words."))
    counts = Counter(chain.from_iterable(lines))
    words = tuple(dict.fromkeys([*words_in(vocabulary), *(word for word, _count in counts.most_common())]))
    if len(words) < 2:
        raise InputError(_("The text needs at least two different words."))
    if len(words) > MOST_WORDS:
        message = _("This panel takes up to {limit} different words. The Embeddings panel takes more.")
        raise InputError(message.format(limit=i18n.integer(MOST_WORDS)))
    index = {word: row for row, word in enumerate(words)}
    tokens = tuple(index[word] for line in lines for word in line)
    bounds = tuple(accumulate(map(len, lines), initial=0))
    has_targets = len(tokens) > len(lines)
    occurrences: Sequence[Occurrence]
    if model:
        occurrences = Windows(tokens, model, window, bounds[:-1])
        if not occurrences:
            raise InputError(_("No sentence has two words, so no word has a context."))
    else:
        for line in lines:
            if has_targets and not 2 <= len(line) <= _MOST_INPUTS + 1:
                message = _("The line “{line}” needs from 1 to {most} input words, and then a target.")
                raise InputError(message.format(line=" ".join(line)[:40], most=_MOST_INPUTS))
        occurrences = tuple(_pair(tokens, range(start, stop)) for start, stop in pairwise(bounds))
    averages = model == "cbow" if model else any(len(line) > 2 for line in lines)
    seen = tuple(max(counts[word], 1) for word in words)
    return TokenizedText(words, seen, tokens, bounds[:-1], occurrences, has_targets, averages)


def _pair(tokens: tuple[int, ...], line: range) -> Occurrence:
    """As in CBOW, the target is the centre. A lone word stands in for its own target, which is not shown."""
    inputs = tuple(line[:-1] or line)
    example = Example(tuple(tokens[place] for place in inputs), tokens[line[-1]])
    return Occurrence(example, line[-1], inputs, line)


def output_names(settings: Word2vecSettings, tokenized: TokenizedText) -> tuple[str, ...]:
    if settings.objective == "hierarchical":
        return tuple(f"n{node}" for node in range(len(tokenized.words) - 1))
    return tokenized.words


def start_tables(settings: Word2vecSettings, tokenized: TokenizedText) -> Tables:
    """Random hundredths, which suit hand calculation, except where the user gave a vector."""
    tables = []
    for setting, names in zip(VECTORS, (tokenized.words, output_names(settings, tokenized)), strict=True):
        random = random_stream(settings.seed, setting)
        table = random.integers(-80, 81, (len(names), settings.dimensions)) / 100
        given = {fold(name): vector for name, vector in settings.value_of(setting).items()}
        for row, name in enumerate(names):
            if name in given:
                table[row] = given[name]
        tables.append(table)
    return Tables(*tables)


def recipe_of(settings: Word2vecSettings, tokenized: TokenizedText) -> ExampleRecipe:
    drawn = words_in(settings.drawn)
    if unknown := next((word for word in drawn if word not in tokenized.index), None):
        raise InputError(_("“{word}” is not in the vocabulary.").format(word=unknown[:40]))
    if len(drawn) > MOST_NEGATIVES:
        raise InputError(_("Pick at most {most} negatives.").format(most=MOST_NEGATIVES))
    heights = len(tokenized.words), len(output_names(settings, tokenized))
    outside = [
        row >= heights[table] or i >= settings.dimensions for _turn, table, row, i, _v in settings.edits
    ]
    if any(outside) or any(row >= heights[0] for _turn, rows in settings.picks for row in rows):
        raise InputError(_("An edit lies outside the tables of vectors."))
    given = {fold(word): count for word, count in settings.counts.items()}
    return ExampleRecipe(
        lambda turn: tokenized.occurrence(turn).example,
        np.array([given.get(*seen) for seen in zip(tokenized.words, tokenized.counts, strict=True)]),
        settings.objective,
        settings.negatives,
        [tokenized.index[word] for word in drawn],
        settings.seed,
        settings.learning_rate if tokenized.has_targets else 0,
        settings.earlier_rates if tokenized.has_targets else (),
        settings.edits,
        settings.picks,
    )
