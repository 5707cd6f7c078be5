"""The words, the model and the numbers that the user gave. Vectors are filed by word, so texts may change."""

from typing import Annotated, Any, Literal

from msgspec import Meta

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
from nnviz.i18n import N_, _
from nnviz.model.word2vec.objectives import ModelName, ObjectiveName

MOST_WORDS, MOST_DIMENSIONS, MOST_NEGATIVES, MOST_EPOCHS = 2000, 12, 12, 1000
MOST_CHARACTERS = 20_000
VECTORS = ("input_vectors", "output_vectors")
LOGS = ("edits", "picks", "earlier_rates")
START = Group(N_("Words and start vectors"), folded=True)

_SOURCES = {"text": N_("sentences"), "pairs": N_("word pairs")}
_SHOWN = {
    "network": N_("network"),
    "matrices": N_("matrices"),
    "tables": N_("whole tables"),
    "map": N_("map"),
}
_ORDERS = {"Wx": N_("z = W h"), "xW": N_("z = h W")}

_Shown = Literal["network", "matrices", "tables", "map"]
_Text = Annotated[str, Meta(max_length=MOST_CHARACTERS)]
_Vector = Annotated[tuple[Number, ...], Meta(min_length=1, max_length=MOST_DIMENSIONS)]
_Vectors = Annotated[dict[Name, _Vector], Meta(max_length=MOST_WORDS)]
_Index = Annotated[int, Meta(ge=0, le=MOST_STEPS)]
_Edit = tuple[_Index, Annotated[int, Meta(ge=0, le=1)], _Index, _Index, Number]
_Pick = tuple[_Index, Annotated[tuple[_Index, ...], Meta(max_length=MOST_NEGATIVES)]]
_Rate = tuple[_Index, Annotated[float, Meta(ge=0, le=1000)]]
_Count = Annotated[int, Meta(ge=1, le=10**9)]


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
        int, Meta(ge=1, le=MOST_NEGATIVES), Control(N_("Negatives k"), NETWORK, when=_samples)
    ] = 3
    drawn: Annotated[Name, Control(N_("Drawn words"), NETWORK, empty=N_("at random"), when=_samples)] = ""
    dimensions: Annotated[int, Meta(ge=1, le=MOST_DIMENSIONS), Control(N_("Dimensions"), NETWORK)] = 2
    learning_rate: LearningRate = 0.1
    epochs: Annotated[int, Meta(ge=1, le=MOST_EPOCHS), Control(N_("Epochs"), LEARNING)] = 30
    show: Annotated[_Shown, Control(N_("Show as"), VIEW, _SHOWN)] = "network"
    order: Annotated[
        Literal["Wx", "xW"], Control(N_("Written as"), VIEW, _ORDERS, when=lambda s: s.show == "matrices")
    ] = "xW"
    decimals: Decimals = 3
    vocabulary: Annotated[_Text, Control(N_("Vocabulary"), START, empty=N_("the most frequent first"))] = ""
    seed: Annotated[Seed, Control(N_("Seed"), START)] = 0
    input_vectors: _Vectors = {}  # noqa: RUF012 - msgspec copies it. Words without one start at random
    output_vectors: _Vectors = {}  # noqa: RUF012 - by word, or by node: "n0"
    counts: Annotated[dict[Name, _Count], Meta(max_length=MOST_WORDS)] = {}  # noqa: RUF012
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
            following["counts"] = {}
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
