"""A Unigram tokenizer that is given only the pieces that a text could use.

With all 250,000 pieces of a multilingual model, the tokenizers library takes a second to start, in one
call, and 300 MB. A piece that is no part of a text cannot be in its best division, so the result is the same.
"""

from collections.abc import Generator
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec import Raw, Struct

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_AT_ONCE = 10_000  # pieces read between two yields


class _Piece(Struct, array_like=True, gc=False):
    text: str
    score: float


_PIECE = msgspec.json.Decoder(_Piece)


class _Model(Struct):
    type: str = ""
    vocab: Raw = Raw(b"[]")
    unk_id: int | None = None
    byte_fallback: bool = False


class Encoding(NamedTuple):
    ids: list[int]
    tokens: list[str]
    offsets: list[tuple[int, int]]


class Unigram:
    """It offers what nnviz asks of an encoder's `Tokenizer`."""

    def __init__(self, tokenizer: "Tokenizer", pieces: list[_Piece], rows: dict[str, int], kept: list[int]):
        """`tokenizer` knows only the `kept` rows, of which the first is the unknown piece."""
        self._tokenizer, self._pieces, self._rows, self._kept = tokenizer, pieces, rows, kept
        self._longest = max(map(len, rows))

    def get_vocab_size(self) -> int:
        return len(self._pieces)

    def token_to_id(self, token: str) -> int | None:
        return self._rows.get(token)

    def encode(self, text: str) -> Encoding:
        # An unknown stretch keeps its characters, so these tokens spell the text as the model will meet it.
        normal = "".join(self._encode(text, self._kept).tokens)
        parts = {normal[at : at + size] for at in range(len(normal)) for size in range(1, self._longest + 1)}
        rows = {self._rows[part] for part in parts if part in self._rows}
        return self._encode(text, [*self._kept, *sorted(rows - set(self._kept))])

    def _encode(self, text: str, rows: list[int]) -> Encoding:
        from tokenizers import models

        self._tokenizer.model = models.Unigram(
            [(self._pieces[r].text, self._pieces[r].score) for r in rows], 0
        )
        found = self._tokenizer.encode(text)
        # The marks around a text, such as <s>, come with their true ids.
        marks = zip(found.ids, found.special_tokens_mask, strict=True)
        return Encoding([id if is_mark else rows[id] for id, is_mark in marks], found.tokens, found.offsets)


def reading_unigram(content: bytes) -> Generator[None, None, Unigram | None]:
    """From a tokenizer.json. None if it is of another kind, or has options that need the whole vocabulary."""
    from tokenizers import Tokenizer

    parts = msgspec.json.decode(content, type=dict[str, Raw])
    model = msgspec.json.decode(parts["model"], type=_Model)
    if model.type != "Unigram" or model.unk_id is None or model.byte_fallback:
        return None
    yield
    entries, pieces, rows = msgspec.json.decode(model.vocab, type=list[Raw]), list[_Piece](), dict[str, int]()
    for start in range(0, len(entries), _AT_ONCE):
        yield
        pieces += map(_PIECE.decode, entries[start : start + _AT_ONCE])
        rows.update((piece.text, row) for row, piece in enumerate(pieces[start:], start))
    added = msgspec.json.decode(parts.get("added_tokens", b"[]"))
    if any(rows.get(token["content"]) != token["id"] for token in added):
        return None
    yield
    rarest = min(pieces, key=lambda piece: piece.score)  # its score sets that of an unknown character
    kept = list(dict.fromkeys([model.unk_id, rows[rarest.text], *(token["id"] for token in added)]))
    yield
    few = {"type": "Unigram", "unk_id": 0, "vocab": [pieces[row] for row in kept]}
    renumbered = [token | {"id": kept.index(token["id"])} for token in added]
    changes = {"model": few, "added_tokens": renumbered, "padding": None, "truncation": None}
    return Unigram(Tokenizer.from_buffer(msgspec.json.encode(parts | changes)), pieces, rows, kept)
