"""From what the user typed in a setting to rows of the vocabulary."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import cycle, islice
from typing import NamedTuple

from nnviz.formats.errors import InputError
from nnviz.formats.table.table import brief
from nnviz.formats.words.text import fold
from nnviz.i18n import _, integer
from nnviz.model.words.corpus import Corpus
from nnviz.model.words.lexicon import Lexicon
from nnviz.panels.embeddings.scene.settings import EXAMPLES, MOST_COMPARED, EmbeddingsSettings

_COMMA = re.compile(r"[;\n]|,(?!\d)|(?<!\d),")
_BETWEEN = re.compile(r"\s+|->|[–—−→/]")
_SIGN = re.compile(r"([+−–]|(?<!\S)-|-(?!\S))")
# How many frequent words stand in for each setting, and after how many others.
_STAND_INS = {
    "query": (1, 0),
    "other": (1, 1),
    "compared": (8, 0),
    "analogy": (3, 0),
    "across": (2, 0),
    "up": (2, 2),
    "ambiguous": (1, 0),
}
CHECKED = tuple(_STAND_INS)


class WordGroup(NamedTuple):
    name: str
    rows: list[int]


class Words:
    """`corpus` tells a word that is too rare from one that is not in the text."""

    def __init__(self, lexicon: Lexicon, corpus: Corpus | None) -> None:
        self.lexicon, self.corpus = lexicon, corpus

    def typed(self, name: str, text: str) -> list[int]:
        """The rows that the setting `name` asks for. Raises `InputError`."""
        if name == "analogy":
            return self._analogy(text)
        rows = [self._require(word) for word in self._split(text)]
        if name == "compared":
            rows = list(dict.fromkeys(rows))
            if not 2 <= len(rows) <= MOST_COMPARED:
                raise InputError(
                    _("The matrix compares 2 to {most} different words.").format(most=MOST_COMPARED)
                )
        elif name in ("across", "up"):
            if not rows or len(rows) % 2 or sorted(rows[::2]) == sorted(rows[1::2]):
                raise InputError(_("An axis needs pairs of different words, such as “man woman, he she”."))
        elif len(rows) != 1:
            raise InputError(_("Type one word, not “{text}”.").format(text=brief(text)))
        return rows

    def check(self, names: Iterable[str], settings: EmbeddingsSettings) -> None:
        """Raises `InputError` for the first of these settings that is filled in, and cannot be read."""
        for name in names:
            if settings.value_of(name).strip():
                self.typed(name, settings.value_of(name))

    def chosen(self, name: str, settings: EmbeddingsSettings) -> list[int]:
        """As typed, if it can be. Or else a sample's words, or else frequent ones."""
        texts = settings.value_of(name), *(words[name] for words in EXAMPLES.values())
        for text in filter(str.strip, texts):
            with suppress(InputError):
                return self.typed(name, text)
        words, (count, skipped) = self.lexicon.words, _STAND_INS[name]
        # Short words and the very commonest are mostly grammar.
        start = min(len(words) // 20, 100)
        rows = sorted(range(min(len(words), 400)), key=lambda row: len(words[row]) < 5 or row < start)
        return rows[:count] if name == "compared" else list(islice(cycle(rows), skipped, skipped + count))

    def groups(self, text: str) -> tuple[list[WordGroup], list[str]]:
        """A group for each line, named by what stands before a colon, and the words that are unknown."""
        groups, unknown, seen = [], [], set()
        for line in text.splitlines():
            name, _colon, listed = line.rpartition(":")
            found = {word: self._row(word) for word in self._split(listed)}
            unknown += [word for word, row in found.items() if row is None]
            rows = [row for row in dict.fromkeys(found.values()) if row is not None and row not in seen]
            seen.update(rows)
            if rows:
                groups.append(WordGroup(name.strip() or f"{self.lexicon.words[rows[0]]}…", rows))
        return groups, unknown

    def complaint(self, word: str) -> str:
        """Why `word` has no vector, and what may have been meant."""
        if self.corpus and fold(word) in self.corpus.words:
            count = int(self.corpus.counts[self.corpus.words.index(fold(word))])
            message = _("“{word}” is too rare to have a vector. Lower the minimum count to {count}.")
            return message.format(word=brief(word), count=integer(count))
        message = _("“{word}” is not in the vocabulary.").format(word=brief(word))
        if close := self.lexicon.close_spellings(word):
            message += " " + _("Close spellings: {words}.").format(words=", ".join(map(brief, close)))
        return message

    def _row(self, word: str) -> int | None:
        spellings = (word, fold(word), fold(word).strip("\"'“”«».?!=≈() "))
        return next((row for row in map(self.lexicon.row, spellings) if row is not None), None)

    def _require(self, word: str) -> int:
        if (row := self._row(word)) is None:
            raise _UnknownWordError(self, word)
        return row

    def _split(self, text: str) -> Iterator[str]:
        """Commas, spaces and dashes part words, unless the vocabulary has a word with them inside."""
        for phrase in [text.strip()] if self._knows(text.strip()) else map(str.strip, _COMMA.split(text)):
            for word in [phrase] if self._knows(phrase) else _BETWEEN.split(phrase):
                if self._knows(word) and (word == phrase or word != "-"):
                    yield word
                elif word.strip("-=≈?"):
                    yield from word.split("-") if all(map(self._knows, word.split("-"))) else [word]

    def _knows(self, word: str) -> bool:
        return bool(word) and self._row(word) is not None

    def _analogy(self, text: str) -> list[int]:
        """a, b and c of a − b + c, whatever the order of the terms. Words without signs take turns."""
        added: list[int] = []
        taken: list[int] = []
        parts = _SIGN.split(text.partition("=")[0])
        for sign, term in zip(["+", *parts[1::2]], parts[::2], strict=True):
            for turn, word in enumerate(self._split(term), sign != "+"):
                (taken if turn % 2 else added).append(self._require(word))
        if (len(added), len(taken)) != (2, 1):
            raise InputError(_("An analogy needs three words, as in “king − man + woman”."))
        return [added[0], taken[0], added[1]]


class _UnknownWordError(InputError):
    """Looks for close spellings only if it is read, since that takes a while."""

    def __init__(self, words: Words, word: str) -> None:
        super().__init__(word)
        self._words, self._word = words, word

    def __str__(self) -> str:
        return self._words.complaint(self._word)
