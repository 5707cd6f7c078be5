"""What the user chooses in `transformer`."""

from typing import Annotated, Literal

from msgspec import Meta

from nnviz.core.frame import MOST_STEPS
from nnviz.core.models import ModelName
from nnviz.core.runs.language_model import ROUND
from nnviz.core.settings import COSMETIC, LEARNING, Changes, Control, Decimals, Group, Settings
from nnviz.formats.errors import InputError
from nnviz.formats.hub import DISTILGPT2
from nnviz.i18n import C_, N_, _
from nnviz.panels.transformer.scene.texts import TextName, Unit

Part = Literal[
    "training", "embeddings", "norm_1", "heads", "residual_1", "norm_2", "mlp", "residual_2", "scores"
]
MOST_WRITTEN = 1000  # tokens
MODEL = Group(N_("Model"))
WRITING = Group(N_("Text generation"), cosmetic=True)  # it changes no weight
SIZE = Group(N_("Size of the model"), folded=True)
PRETRAINED_PROMPT = "She put her money in the"
_PROMPTS = {"en": "The queen ", "pt_BR": "A rainha ", "reverse": "385102=", "sort": "385102=", "own": ""}
_MODES = {"train": N_("Train a small GPT"), "pretrained": N_("Pretrained GPT-2")}
_TEXTS = {
    "en": N_("Sample text in English"),
    "pt_BR": N_("Sample text in Portuguese"),
    "reverse": N_("Task: reverse the digits"),
    "sort": N_("Task: sort the digits"),
    "own": N_("Your own text"),
}
_UNITS = {"characters": N_("characters"), "words": C_("unit", "words")}
_Index = Annotated[int, Meta(ge=0, le=999)]
_Seed = Annotated[int, Meta(ge=0, le=2**32 - 1)]
TokenId = Annotated[int, Meta(ge=0, le=10_000_000)]


def trains(settings: "TransformerSettings") -> bool:
    return settings.mode == "train"


def _trains_on_text(settings: "TransformerSettings") -> bool:
    return trains(settings) and settings.text not in ("reverse", "sort")


class TransformerSettings(Settings, frozen=True):
    mode: Annotated[Literal["train", "pretrained"], Control(N_("Model"), MODEL, _MODES)] = "train"
    model: Annotated[ModelName, Control(N_("Pretrained model"), MODEL, when=lambda s: not trains(s))] = (
        DISTILGPT2
    )
    text: Annotated[TextName, Control(N_("Text"), MODEL, _TEXTS, when=trains)] = "en"
    unit: Annotated[Unit, Control(N_("Tokenisation"), MODEL, _UNITS, when=_trains_on_text)] = "characters"

    prompt: Annotated[str, Meta(max_length=2000), Control(N_("Prompt"), WRITING, lines=2)] = _PROMPTS["en"]
    temperature: Annotated[
        float, Meta(ge=0.01, le=100), Control(N_("Temperature T"), WRITING, slider=(0.1, 3))
    ] = 1.0
    top_k: Annotated[
        int, Meta(ge=0, le=100_000), Control(N_("Top-k"), WRITING, slider=(0, 10), empty=N_("all"))
    ] = 0
    written: Annotated[tuple[TokenId, ...], Meta(max_length=MOST_WRITTEN), COSMETIC] = ()  # after the prompt
    writing_seed: Annotated[_Seed, COSMETIC] = 0
    silenced: Annotated[tuple[tuple[_Index, _Index], ...], Meta(max_length=2000), COSMETIC] = ()

    learning_rate: Annotated[
        float,
        Meta(ge=0, le=0.1),
        Control(N_("Learning rate η"), LEARNING, slider=(1e-4, 0.1), log=True, when=trains),
    ] = 0.003
    batch_size: Annotated[int, Meta(ge=1, le=64), Control(N_("Batch size"), LEARNING, when=trains)] = 16
    steps: Annotated[
        int, Meta(ge=ROUND, le=ROUND * MOST_STEPS), Control(N_("Stop at step"), LEARNING, when=trains)
    ] = 5000

    layers: Annotated[int, Meta(ge=1, le=6), Control(N_("Blocks"), SIZE, when=trains)] = 2
    heads: Annotated[int, Meta(ge=1, le=8), Control(N_("Heads"), SIZE, when=trains)] = 4
    width: Annotated[int, Meta(ge=4, le=192), Control(N_("Embedding size"), SIZE, when=trains)] = 32
    context: Annotated[int, Meta(ge=2, le=128), Control(N_("Context length"), SIZE, when=_trains_on_text)] = (
        16
    )
    seed: Annotated[_Seed, Control(N_("Seed"), SIZE, when=trains)] = 0

    part: Annotated[Part, COSMETIC] = "training"  # the one that is open
    block: Annotated[_Index, COSMETIC] = 0
    head: Annotated[_Index, COSMETIC] = 0
    focus: Annotated[_Index, COSMETIC] = 0  # the token whose attention is drawn, counted back from the last
    decimals: Decimals = 3

    def implied(self, changes: Changes) -> Changes:
        following: dict[str, object] = {"mode": "pretrained"} if "model" in changes else {}
        changes = {**following, **changes}
        changed = {name for name, value in changes.items() if value != self.value_of(name)}
        mode, text = changes.get("mode", self.mode), changes.get("text", self.text)
        if changed & {"mode", "text"}:
            following["prompt"] = _PROMPTS[text] if mode == "train" else PRETRAINED_PROMPT
        if changed & {"mode", "text", "unit", "model", "prompt"}:
            following |= {"written": (), "focus": 0}
        if changed & {"mode", "model", "layers", "heads"}:
            following["silenced"] = ()
        if "heads" in changed:  # they share the columns equally
            heads = changes["heads"]
            following["width"] = heads * max(self.width // heads, -(-4 // heads))
        return following

    def __post_init__(self) -> None:
        if self.width % self.heads:
            message = _("The heads share a vector equally, so its size must be a multiple of {heads}.")
            raise InputError(message.format(heads=self.heads))
