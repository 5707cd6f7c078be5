"""The bundled texts, generated from the model-written templates in resources/texts/."""

import random
import re
import tomllib
from collections.abc import Iterator
from functools import cache

from nnviz import RESOURCES
from nnviz.formats.words.text import corpus_of
from nnviz.i18n import N_
from nnviz.model.words.corpus import Corpus

LABEL = N_("Sample text, generated from model-written templates")
_SENTENCES = 10_000
_SLOT = re.compile(r"\{(.+?)\}")


@cache
def bundled_corpus(language: str) -> Corpus:
    """The same corpus on every call and on every computer. `language` is `en` or `pt_BR`."""
    return corpus_of(bundled_text(language))


@cache
def bundled_text(language: str) -> str:
    """One sentence a line."""
    return "\n".join(_sentences(language)) + "\n"


def _sentences(language: str) -> Iterator[str]:
    source = tomllib.loads((RESOURCES / "texts" / f"{language}.toml").read_text(encoding="utf-8"))
    groups = {name: words.split() for name, words in source["groups"].items()}
    forms = {
        name: {word: form for key, form in table.items() for word in groups.get(key, [key])}
        for name, table in source["forms"].items()
    }
    generator = random.Random(0)
    drawn: dict[str, str] = {}

    def draw(options: list[str]) -> str:
        return options[int(generator.random() * len(options))]  # only `random` is the same in every Python

    def fill(slot: re.Match[str]) -> str:
        if "|" in slot[1]:
            return draw(slot[1].split("|"))
        name, *wanted_forms = slot[1].split(".")
        while name not in drawn:
            if (word := draw(groups[name.removesuffix("2")])) not in drawn.values():
                drawn[name] = word
        word = drawn[name]
        for form in wanted_forms:
            word = forms[form][word]
        return word

    for _ in range(_SENTENCES):
        drawn.clear()
        sentence = _SLOT.sub(fill, draw(source["templates"]))
        yield sentence[0].upper() + sentence[1:]
