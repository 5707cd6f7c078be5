"""A pretrained BERT or GPT-2, from a folder with config.json, tokenizer.json and model.safetensors.

Nothing else in the folder is read. A pickle, such as pytorch_model.bin, could run any code.
"""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nnviz.formats.errors import InputError
from nnviz.formats.files import read_bytes
from nnviz.formats.unigram import Unigram, reading_unigram
from nnviz.formats.weights import CONFIG, WEIGHTS, Kind, damaged, read_config, read_weights
from nnviz.i18n import _, integer
from nnviz.model.transformer.network import Transformer

if TYPE_CHECKING:
    from tokenizers import Tokenizer

TOKENIZER = "tokenizer.json"
FILES = (CONFIG, TOKENIZER, WEIGHTS)
MOST_TOKENS = 128  # every head's weights are kept, and they grow with the square of this
_TOKENIZER_MEGABYTES = 50
_LONGEST_TOKEN = 100  # characters, so that a pasted book is refused before it is cut up


class Pieces(NamedTuple):
    """A text as a model reads it."""

    ids: list[int]
    tokens: list[str]  # as the vocabulary spells them
    spans: list[tuple[int, int]]  # of each in the text; empty for one that the tokenizer adds, like [CLS]


@dataclass(frozen=True, eq=False)
class Pretrained:
    folder: Path
    model: Transformer
    tokenizer: "Tokenizer | Unigram"

    @property
    def most_tokens(self) -> int:
        return min(self.model.config.context, MOST_TOKENS)

    def encode(self, text: str) -> Pieces:
        """Raises InputError if the text is too long. It is never cut short."""
        if len(text) <= _LONGEST_TOKEN * self.most_tokens:
            try:
                found = self.tokenizer.encode(text)
            except Exception as error:  # tokenizers raises nothing more exact
                raise InputError(_("This model’s tokenizer cannot read the text.")) from error
            if len(found.ids) <= self.most_tokens:
                return Pieces(found.ids, found.tokens, found.offsets)
        message = _("The text is longer than the limit of {limit} tokens. Shorten it.")
        raise InputError(message.format(limit=integer(self.most_tokens)))

    def decode(self, ids: list[int]) -> str:
        assert not isinstance(self.tokenizer, Unigram)  # which only an encoder has
        return str(self.tokenizer.decode(ids, skip_special_tokens=False))


def reading_model(folder: Path, kind: Kind | None) -> Generator[None, None, Pretrained]:
    """Yields every few megabytes.

    Raises InputError unless the folder holds a sound model, of that kind if one is given.
    """
    require_files(folder)
    config = read_config(folder, kind)
    yield
    tokenizer = yield from _reading_tokenizer(folder / TOKENIZER, config.decoder)
    if tokenizer.get_vocab_size() > config.vocabulary:
        raise InputError(_("{name} belongs to another model.").format(name=TOKENIZER))
    model = yield from read_weights(folder / WEIGHTS, config)
    return Pretrained(folder, model, tokenizer)


def require_files(folder: Path) -> None:
    missing = [name for name in FILES if not (folder / name).is_file()]
    if WEIGHTS in missing and (folder / "pytorch_model.bin").exists():
        message = _("{name} has its weights in a pickle, which is unsafe to open. Get its model.safetensors.")
        raise InputError(message.format(name=folder.name))
    if missing:
        message = _("{name} is not a model’s folder: it lacks {files}.")
        raise InputError(message.format(name=folder.name, files=", ".join(missing)))


def _reading_tokenizer(path: Path, decodes: bool) -> Generator[None, None, "Tokenizer | Unigram"]:
    from tokenizers import Tokenizer  # not needed to start

    data = read_bytes(path, _TOKENIZER_MEGABYTES)
    yield
    try:
        if not decodes and (unigram := (yield from reading_unigram(data))):
            return unigram
        tokenizer: Tokenizer = Tokenizer.from_buffer(data)
    except Exception as error:  # tokenizers raises nothing more exact
        raise damaged(path) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
