"""The texts that a small model trains on, cut into characters or words, and its prompts cut alike."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.words.bundled import bundled_text
from nnviz.formats.words.gutenberg import without_licence
from nnviz.formats.words.text import corpus_of, read_prose, sentences
from nnviz.i18n import _, integer
from nnviz.model.transformer.dataset import Dataset, task_dataset, text_dataset

TextName = Literal["en", "pt_BR", "reverse", "sort", "own"]
Unit = Literal["characters", "words"]
MOST_CHARACTERS = 5_000_000
_MOST_TOKENS = {"characters": 300, "words": 2000}  # in a vocabulary; rarer ones are unknown
_STOP = "."  # by words, the token that ends each sentence
_LONGEST_LINE = 2000  # characters, on average, of a text whose samples start at a line's start


@dataclass(frozen=True, eq=False)
class Book:
    """The user's own text. Its name is the file's, without the folder."""

    text: str
    name: str = ""
    trimmed: bool = False  # Project Gutenberg's header and licence were left out

    def __post_init__(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            message = _("This panel trains on up to {limit} characters. Open a part of the text.")
            raise InputError(message.format(limit=integer(MOST_CHARACTERS)))


def read_book(paths: Sequence[Path]) -> Book:
    book = Book("", ", ".join(path.name for path in paths))
    for path in paths:
        text, trimmed = read_prose(path)
        book = Book(f"{book.text}\n{book_of(text).text}".strip(), book.name, book.trimmed or trimmed)
    return book


def book_of(text: str) -> Book:
    """One space between words and one break between lines, since runs of either would flatter the model."""
    inner = without_licence(Book(text).text)
    lines = unicodedata.normalize("NFC", inner).splitlines()
    return Book("\n".join(filter(None, (" ".join(line.split()) for line in lines))), trimmed=inner != text)


@lru_cache(maxsize=4)
def dataset_of(name: TextName, unit: Unit, book: Book | None) -> Dataset:
    if name == "reverse" or name == "sort":
        return task_dataset(name)
    if name != "own":
        text = bundled_text(name)
    elif book is None:
        raise InputError(_("No text is open. Choose “Open a text…” first."))
    elif not (text := book.text):
        raise InputError(_("The text is empty."))
    return (_by_characters if unit == "characters" else _by_words)(text)


def _by_characters(text: str) -> Dataset:
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    counts = np.bincount(codes)
    present = np.flatnonzero(counts)
    ranked = present[np.argsort(-counts[present], kind="stable")]
    ranks = np.zeros(len(counts), np.int32)
    ranks[ranked] = np.arange(len(ranked))
    names, most = list(map(chr, ranked.tolist())), _MOST_TOKENS["characters"]
    has_lines = "\n" in names[:most] and len(text) <= _LONGEST_LINE * text.count("\n")
    return text_dataset(names, ranks[codes], names.index("\n") if has_lines else 0, most)


def _by_words(text: str) -> Dataset:
    corpus = corpus_of(text)
    ids = np.insert(corpus.tokens + 1, [*corpus.sentence_starts[1:].tolist(), len(corpus.tokens)], 0)
    return text_dataset([_STOP, *corpus.words], ids, 0, _MOST_TOKENS["words"])


class Spelling:
    """Between text and the tokens of a dataset."""

    def __init__(self, dataset: Dataset, unit: Unit) -> None:
        self._dataset, self.by_words = dataset, unit == "words"

    def tokens(self, text: str) -> list[str]:
        if not self.by_words:
            return list(unicodedata.normalize("NFC", text))
        words = [token for sentence in sentences(text) for token in (*sentence, _STOP)]
        return words if re.search(r"[.!?…]\W*$", text) else words[:-1]

    def unknown(self, text: str) -> list[str]:
        known = set(self._dataset.vocabulary)
        return [token for token in dict.fromkeys(self.tokens(text)) if token not in known]

    def encode(self, text: str) -> list[int]:
        """With nothing to go on, the model starts a new line or sentence."""
        ids = {token: id for id, token in enumerate(self._dataset.vocabulary)}
        return [ids.get(token, len(ids) - 1) for token in self.tokens(text)] or [self._dataset.end]

    def decode(self, ids: Sequence[int]) -> str:
        """By words, each has a space before it."""
        tokens = (self._dataset.vocabulary[id] for id in ids)
        return "".join(" " * (self.by_words and token != _STOP) + token for token in tokens)
