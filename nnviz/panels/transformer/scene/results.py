"""What a pretrained model made of one text. A lesson holds this, and so do the presets."""

from functools import cache
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from nnviz import RESOURCES
from nnviz.model.transformer.network import Head
from nnviz.panels.transformer.scene.reading import Reading
from nnviz.panels.transformer.scene.settings import MOST_WRITTEN, TokenId, TransformerSettings

STORED = RESOURCES / "results" / "transformer.safetensors"


class Request(NamedTuple):
    """All that a model's scores depend on."""

    model: str
    prompt: str
    written: Annotated[tuple[TokenId, ...], Meta(max_length=2 * MOST_WRITTEN)]
    silenced: tuple[Head, ...]


def request_of(settings: TransformerSettings, drawn: tuple[int, ...] = ()) -> Request:
    return Request(settings.model, settings.prompt, settings.written + drawn, settings.silenced)


class Results(Struct, frozen=True, forbid_unknown_fields=True, tag="results"):
    """`State.run`. The last `drawn` of the written tokens came from playing, and are not in the settings."""

    request: Request
    written: str
    reading: Reading
    drawn: Annotated[int, Meta(ge=0, le=MOST_WRITTEN)] = 0


@cache
def stored() -> Results:
    """Those of the presets."""
    from safetensors import safe_open  # not needed to start

    with safe_open(STORED, "numpy") as file:
        text = file.metadata()["results"]
        return msgspec.json.decode(text, type=Results, dec_hook=lambda kind, name: file.get_tensor(name))
