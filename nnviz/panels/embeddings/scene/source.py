"""What the user opened: texts to train on, published vectors, or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.words.text import read_corpus
from nnviz.formats.words.vectors import (
    DEFAULT_WORDS,
    VectorFile,
    lacks_words,
    looks_like_vectors,
    projector_pair,
    read_vectors,
)
from nnviz.i18n import _
from nnviz.model.words.corpus import Corpus
from nnviz.model.words.embedding_space import Space

VECTORS = (".vec", ".bin", ".gz", ".w2v", ".bytes")
SHEETS = (".csv", ".tsv")  # which hold vectors or, more often, a table for another panel


@dataclass(frozen=True, eq=False)
class Source:
    """The names are the files' own, without their folders. A pasted text has none."""

    corpus: Corpus | None = None
    text_name: str = ""
    published: VectorFile | None = None
    vectors_name: str = ""
    read_up_to: int = DEFAULT_WORDS  # the most vectors that were asked for

    def __post_init__(self) -> None:
        if file := self.published:
            table = file.vectors
            if table.dtype != np.float32 or table.ndim != 2 or len(table) != len(file.words):
                raise ValueError("there must be one vector for each word")
            if not -1e15 <= table.min() <= table.max() <= 1e15:
                raise ValueError("the vectors must be finite")

    @cached_property
    def _spaces(self) -> dict[int, Space]:
        return {}

    def space(self, most: int) -> Space:
        """The first `most` published vectors. It is kept, so that undo need not index them again."""
        if self.published is None:
            raise InputError(_("No file of vectors is open. Choose “Open texts or vectors…” first."))
        size = min(most, len(self.published.words))
        if size < 2:
            raise InputError(
                _("{name} has only one word: there is nothing to compare.").format(name=self.vectors_name)
            )
        if size not in self._spaces:
            self._spaces.clear()
            self._spaces[size] = Space(self.published.words[:size], self.published.vectors[:size])
        return self._spaces[size]


def read_source(paths: Sequence[Path], most: int = DEFAULT_WORDS) -> Source:
    """Any number of texts, and of one file of vectors the first `most` words."""
    _numbers, words_file = projector_pair(paths) or (None, None)
    tables = [path for path in paths if path != words_file and _holds_vectors(path)]
    texts = [path for path in paths if path not in (*tables, words_file)]
    if len(tables) > 1:
        raise InputError(_("Open one file of vectors at a time: those of two files cannot be compared."))
    return Source(
        read_corpus(texts) if texts else None,
        ", ".join(path.name for path in texts[:2]) + (f" + {len(texts) - 2}" if texts[2:] else ""),
        read_vectors(tables[0], most, words_file) if tables else None,
        tables[0].name if tables else "",
        most,
    )


def _holds_vectors(path: Path) -> bool:
    return path.suffix.lower() in VECTORS or looks_like_vectors(path) or lacks_words(path)
