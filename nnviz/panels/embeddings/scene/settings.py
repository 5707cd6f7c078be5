"""What `embeddings` trains on, how, and which words it looks at."""

from typing import Annotated, Literal

from msgspec import Meta

from nnviz.core.settings import COSMETIC, DATA, LEARNING, VIEW, Changes, Control, Decimals, Group, Settings
from nnviz.core.supervised.learning import Seed
from nnviz.core.tsne_map import PERPLEXITY, Perplexity
from nnviz.core.words.names import MODELS, OBJECTIVES
from nnviz.formats.words.vectors import DEFAULT_WORDS
from nnviz.i18n import C_, N_
from nnviz.model.word2vec.objectives import ModelName, ObjectiveName
from nnviz.model.word2vec.options import LIMITS

ModeName = Literal["map", "neighbors", "matrix", "analogy", "axes", "senses"]
MOST_COMPARED = 24
FARTHEST = 50  # of the map's edges. The words lie within 2 of its centre

EXPLORE = Group(N_("Explore"))
DETAILS = Group(N_("Training options"), folded=True)
AUTOMATIC = C_("setting", "automatic")

# The words to look at in each sample text.
EXAMPLES = {
    "en": {
        "query": "king",
        "other": "queen",
        "compared": "king queen prince dog cat wolf bread rice",
        "analogy": "king − man + woman",
        "across": "man woman",
        "up": "man king, woman queen",
        "ambiguous": "bank",
        "groups": "people: king queen prince princess man woman father mother\n"
        "animals: dog cat rabbit horse cow sheep lion wolf\n"
        "countries: france spain germany japan china peru",
    },
    "pt_BR": {
        "query": "rei",
        "other": "rainha",
        "compared": "rei rainha príncipe gato lobo leão pão arroz",
        "analogy": "rei − homem + mulher",
        "across": "homem mulher",
        "up": "homem rei, mulher rainha",
        "ambiguous": "banco",
        "groups": "pessoas: rei rainha príncipe princesa homem mulher pai mãe\n"
        "animais: cachorro gato coelho cavalo vaca ovelha leão lobo\n"
        "países: frança espanha alemanha japão china brasil",
    },
}
NO_WORDS = dict.fromkeys(EXAMPLES["en"], "")
# The settings that name the words of each mode.
WORDS_OF: dict[ModeName, tuple[str, ...]] = {
    "map": ("query",),
    "neighbors": ("query", "other"),
    "matrix": ("compared",),
    "analogy": ("analogy",),
    "axes": ("query", "across", "up"),
    "senses": ("ambiguous",),
}
_MODES = {
    "map": N_("map of words"),
    "neighbors": N_("neighbours and angle"),
    "matrix": N_("similarity matrix"),
    "analogy": N_("analogy"),
    "axes": N_("axes from word pairs"),
    "senses": N_("two senses"),
}
_TEXTS = {
    "en": N_("English sample"),
    "pt_BR": N_("Portuguese sample"),
    "own": N_("my own text"),
    "vectors": N_("my file of vectors"),
}
_PROJECTIONS = {"pca": N_("PCA"), "tsne": N_("t-SNE")}


def _has_map(settings: "EmbeddingsSettings") -> bool:
    return settings.mode in ("map", "axes")


def _has_tsne(settings: "EmbeddingsSettings") -> bool:
    return settings.mode == "map" and settings.projection == "tsne"


def _trains(settings: "EmbeddingsSettings") -> bool:
    return settings.text != "vectors"


def _words(label: str, *modes: ModeName) -> Control:
    return Control(label, EXPLORE, empty=AUTOMATIC, when=lambda settings: settings.mode in modes)


def _limits(name: str) -> Meta:
    return Meta(ge=LIMITS[name][0], le=LIMITS[name][1])


def _suited(label: str, group: Group) -> Control:
    """Of an option that by default suits the size of the text."""
    return Control(label, group, empty=AUTOMATIC, when=_trains)


_Words = Annotated[str, Meta(max_length=1000)]
_Edge = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]


class EmbeddingsSettings(Settings, frozen=True):
    mode: Annotated[ModeName, Control(C_("words", "Show"), EXPLORE, _MODES)] = "map"
    projection: Annotated[
        Literal["pca", "tsne"],
        Control(N_("Projection"), EXPLORE, _PROJECTIONS, when=lambda s: s.mode == "map"),
    ] = "pca"
    perplexity: Annotated[Perplexity, Control(PERPLEXITY, EXPLORE, slider=(2, 100), when=_has_tsne)] = 30
    query: Annotated[_Words, COSMETIC, _words(N_("Find a word"), "map", "neighbors", "axes")] = "king"
    other: Annotated[_Words, _words(N_("Compare it with"), "neighbors")] = "queen"
    compared: Annotated[_Words, _words(N_("Words to compare"), "matrix")] = EXAMPLES["en"]["compared"]
    analogy: Annotated[_Words, _words(N_("Analogy, as a − b + c"), "analogy")] = EXAMPLES["en"]["analogy"]
    across: Annotated[_Words, _words(N_("Pairs for the horizontal axis"), "axes")] = EXAMPLES["en"]["across"]
    up: Annotated[_Words, _words(N_("Pairs for the vertical axis"), "axes")] = EXAMPLES["en"]["up"]
    ambiguous: Annotated[_Words, _words(N_("Word with two senses"), "senses")] = "bank"
    groups: Annotated[
        str,
        Meta(max_length=5000),
        Control(
            N_("Words to colour, by line"),
            EXPLORE,
            empty=N_("animals: dog cat horse"),
            lines=4,
            when=_has_map,
        ),
    ] = EXAMPLES["en"]["groups"]

    text: Annotated[
        Literal["en", "pt_BR", "own", "vectors"], Control(N_("Source of the words"), DATA, _TEXTS)
    ] = "en"

    model: Annotated[ModelName, Control(N_("Model"), LEARNING, MODELS, when=_trains)] = "skipgram"
    objective: Annotated[ObjectiveName, Control(N_("Objective"), LEARNING, OBJECTIVES, when=_trains)] = (
        "negative"
    )
    dimensions: Annotated[
        Annotated[int, _limits("dimensions")] | None, _suited(N_("Dimensions"), LEARNING)
    ] = None
    window: Annotated[int, _limits("window"), Control(C_("words", "Window"), LEARNING, when=_trains)] = 5
    epochs: Annotated[Annotated[int, _limits("epochs")] | None, _suited(N_("Epochs"), LEARNING)] = None
    negatives: Annotated[
        int,
        _limits("negatives"),
        Control(N_("Negative samples k"), DETAILS, when=lambda s: _trains(s) and s.objective == "negative"),
    ] = 5
    min_count: Annotated[
        Annotated[int, _limits("min_count")] | None, _suited(N_("Minimum count"), DETAILS)
    ] = None
    subsample: Annotated[
        Annotated[float, _limits("subsample")] | None, _suited(N_("Subsampling"), DETAILS)
    ] = None
    learning_rate: Annotated[
        Annotated[float, _limits("learning_rate")] | None, _suited(N_("Learning rate η"), DETAILS)
    ] = None
    seed: Annotated[Seed, Control(N_("Seed"), DETAILS, when=lambda s: _trains(s) or _has_tsne(s))] = 0

    max_words: Annotated[
        int, Meta(ge=2, le=2_000_000), Control(N_("Words to read"), DATA, when=lambda s: not _trains(s))
    ] = DEFAULT_WORDS
    map_words: Annotated[int, Meta(ge=2, le=5000), Control(N_("Words on the map"), VIEW, when=_has_map)] = 500
    # The presets and any opened text set None. A lesson that does not name it hides no words.
    hide_commonest: Annotated[
        Annotated[int, Meta(ge=0, le=5000)] | None,
        Control(N_("Most common words to hide"), VIEW, empty=AUTOMATIC, when=_has_map),
    ] = 0
    decimals: Decimals = 2
    zoom: Annotated[tuple[_Edge, _Edge, _Edge, _Edge] | None, COSMETIC] = None  # left, right, bottom, top

    def implied(self, changes: Changes) -> Changes:
        changed = {name for name, value in changes.items() if value != self.value_of(name)}
        following: dict[str, object] = {"zoom": None} if changed - {"zoom", "decimals", "map_words"} else {}
        if "text" in changed:
            following |= EXAMPLES.get(changes["text"], NO_WORDS)
        if "projection" in changed:
            following["mode"] = "map"
        typed = {name for name, value in changes.items() if value} - {"query"}  # which several modes share
        if modes := [mode for mode, names in WORDS_OF.items() if typed.intersection(names)]:
            following["mode"] = modes[0]
        return following
