"""What a model made of a sentence. A lesson keeps this, and not the model; so do the presets."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from nnviz import RESOURCES
from nnviz.formats.errors import InputError
from nnviz.formats.hub import MULTILINGUAL
from nnviz.formats.pretrained import MOST_TOKENS, Pretrained
from nnviz.formats.weights import WEIGHTS, damaged
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.transformer.attention import Attention, attend
from nnviz.model.words.uses import Span

STORED = RESOURCES / "results" / "context.npz"  # by scripts/store_context.py
ARRAYS = ("static", "hidden", "qkv")


@dataclass(frozen=True, eq=False)
class Reading:
    """For T pieces, L layers and vectors of D numbers. Its fields are part of the file format."""

    text: str
    tokens: tuple[str, ...]  # as the vocabulary spells them
    spans: tuple[Span, ...]  # of each in the text; empty for one that the tokenizer adds
    heads: int
    static: Array  # (T, D): the rows of the token table
    hidden: Array  # (L + 1, T, D)
    qkv: Array  # (L, 3, T, D)

    def __post_init__(self) -> None:
        count, width = len(self.tokens), self.static.shape[-1]
        shapes = (count, width), (len(self.qkv) + 1, count, width), (len(self.qkv), 3, count, width)
        fits = all(
            array.shape == shape and array.size and array.dtype.kind == "f" and np.isfinite(array).all()
            for array, shape in zip((self.static, self.hidden, self.qkv), shapes, strict=True)
        )
        if not (fits and len(self.spans) == count <= MOST_TOKENS and self.heads > 0 == width % self.heads):
            raise ValueError("the results do not fit their sentence")

    @property
    def layers(self) -> int:
        return len(self.qkv)

    def attention(self, layer: int) -> Attention:
        """Layers count from 1, since layer 0 has no attention."""
        q, k, v = self.qkv[layer - 1].astype(np.float64)
        return attend(q, k, v, self.heads)

    def pieces_in(self, span: Span) -> list[int]:
        return [k for k, (start, end) in enumerate(self.spans) if start < span[1] and span[0] < end]

    def continues(self, piece: int) -> bool:
        """Whether a piece is part of the same word as the one before it."""
        (before, _end), (start, end) = self.spans[piece - 1], self.spans[piece]
        return piece > 0 and before < _end and start < end and self.text[before:end].isalnum()

    @cached_property
    def labels(self) -> list[str]:
        """The tokens without their tokenizer's own marks. A hyphen tells that one continues a word."""
        bare = (token.removeprefix("▁").removeprefix("##") or token for token in self.tokens)
        return ["-" * self.continues(piece) + label for piece, label in enumerate(bare)]


@dataclass(frozen=True, eq=False)
class Results:
    model: str
    readings: tuple[Reading, ...]

    def __post_init__(self) -> None:
        if len({(one.layers, one.heads, one.static.shape[-1]) for one in self.readings}) > 1:
            raise ValueError("the results are of several models")


def reading_of(model: Pretrained, text: str) -> Generator[None, None, Reading]:
    """Yields after each block. Raises `InputError`."""
    ids, tokens, spans = model.encode(text)
    if not ids:
        raise InputError(_("This model’s tokenizer cannot read the text."))
    blocks = model.model.forward_by_block(ids)
    while (trace := next(blocks)) is None:
        yield
    qkv = np.array([(block.attention.q, block.attention.k, block.attention.v) for block in trace.blocks])
    qkv = qkv.swapaxes(2, 3).reshape(len(qkv), 3, len(ids), -1)  # the heads side by side
    hidden, heads = np.array(trace.hidden_states), model.model.config.heads
    try:
        return Reading(text, tuple(tokens), tuple(spans), heads, trace.static, hidden, qkv)
    except ValueError as error:
        raise damaged(model.folder / WEIGHTS) from error


def known_reading(model: str, text: str, results: Results | None) -> Reading | None:
    """From `results` or else from the presets', with no need of the model."""
    kept = results.readings if results and results.model == model else ()
    if found := next((reading for reading in kept if reading.text == text), None):
        return found
    return _stored(text) if model == MULTILINGUAL and text in stored_texts() else None


@cache
def stored_texts() -> list[str]:
    with np.load(STORED) as file:
        return list(file["texts"].tolist())


@cache
def _stored(text: str) -> Reading:
    place = stored_texts().index(text)
    with np.load(STORED) as file:
        tokens, spans = file[f"{place}.tokens"].tolist(), file[f"{place}.spans"].tolist()
        arrays = (file[f"{place}.{name}"] for name in ARRAYS)
        return Reading(text, tuple(tokens), tuple(map(tuple, spans)), int(file["heads"]), *arrays)
