"""The glossary of each language, and where its terms stand in a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from nnviz import RESOURCES
from nnviz.core.markup import Block, Span


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    term: str
    definition: str  # in Markdown
    preset: str  # as `panel/name`
    forms: tuple[str, ...] = ()  # other ways in which it is written


class _Finder(NamedTuple):
    pattern: re.Pattern[str]  # of whole words, with the longest forms first
    keys: Mapping[str, str]  # by folded form


@cache
def glossary(language: str) -> Mapping[str, Entry]:
    """By key, which is the same in every language."""
    path = RESOURCES / "glossary" / f"{language}.toml"
    return msgspec.toml.decode(path.read_bytes(), type=dict[str, Entry]) if path.exists() else {}


def marked(blocks: Sequence[Block], language: str) -> tuple[Block, ...]:
    """With the first use of each term as a span of its own. A formula counts if it is just the term."""
    finder, seen = _finder(language), set[str]()

    def first_use(words: str) -> str:
        key = finder.keys.get(_folded(words), "")
        if key in seen:
            return ""
        seen.add(key)
        return key

    def split(span: Span) -> Iterator[Span]:
        if span.kind != "text":
            yield span._replace(term=first_use(span.plain)) if span.kind == "math" else span
            return
        done = 0
        for found in finder.pattern.finditer(span.text):
            start, end = found.span()
            if key := first_use(span.text[start:end]):
                yield span._replace(text=span.text[done:start])
                yield span._replace(text=span.text[start:end], term=key)
                done = end
        yield span._replace(text=span.text[done:])

    return tuple(
        block._replace(spans=tuple(part for span in block.spans for part in split(span) if part.text))
        for block in blocks
    )


def _folded(form: str) -> str:
    """A single letter keeps its case, since H and h, or Σ and σ, are different symbols."""
    return " ".join(form.lower().split()) if len(form) > 1 else form


@cache
def _finder(language: str) -> _Finder:
    entries = glossary(language).items()
    keys = {_folded(form): key for key, entry in entries for form in (*entry.forms, entry.term)}
    forms = "|".join(r"\s+".join(map(re.escape, form.split())) for form in sorted(keys, key=len)[::-1])
    return _Finder(re.compile(rf"(?<!\w)(?:{forms or '(?!)'})(?!\w)", re.IGNORECASE), keys)
