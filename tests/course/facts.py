"""How the words of the course are held to the model."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnviz import i18n

# A year is no result of the model, but it must stand on a slide with the name that it belongs to.
YEARS = {
    "1936": "Fisher",
    "1943": "McCulloch",
    "1952": "Huffman",
    "1954": "Harris",
    "1957": "Firth",
    "1958": "Rosenblatt",
    "1969": "Minsky",
    "1970": "Linnainmaa",
    "1974": "Werbos",
    "1986": "Rumelhart",
    "1997": "LSTM",
    "2000": "Gers",
    "2013": "Mikolov",
    "2014": "GRU",
    "2015": "residua",
    "2017": "Transformers",
    "2018": "BERT",
    "2025": "Alcantara",
}
FIGURE = re.compile(r"−?(?<![A-Za-z\d])\d+(?:[.,\u202f]\d+)*")  # not the 2 of L2 or word2vec
MATH = re.compile(r"\$[^$]+\$")
INDEX = re.compile(r"_\d|_\{[^}]*\}|\^2|\^\{\(\d\)\}")  # w_1, x^2 and W^{(2)} hold no figure


class Facts(NamedTuple):
    """What a slide says. Each lesson's file has `FACTS`: by English title, a function of the slide at its
    last step (see `Shown`) that gives this, or the list of `words` alone.

    A field's list has a number for each figure in its text, in order, and a truth value, anywhere, for each
    thing that it claims. A figure that the field has already quoted may go without.
    """

    words: Sequence = ()  # the title, the caption or text, and the notes
    why: Sequence = ()
    question: Sequence = ()  # its text, each choice followed by its reason, and a number's reason
    answer: Sequence | float | None = None  # whether each choice is true, or else the number asked for
    challenge: Sequence = ()  # its text, its goals and its hint


def figures_in(text):
    """In mathematics, a minus is a sign if it touches the digits, and Portuguese has `0{,}5`."""

    def plain(math):
        bare = INDEX.sub(" ", math[0]).replace("{,}", ",").replace("\\,", "\u202f").replace("-", "−")
        return re.sub(r"\\[a-zA-Z]+", " ", bare)

    return FIGURE.findall(MATH.sub(plain, text))


def quotes(figure, value):
    """Whether `figure` is `value`, rounded, as the application writes it in the present language."""
    if places := len(figure.partition(i18n.decimal_mark())[2]):
        return figure == i18n.number(value, places)
    return figure == i18n.integer(round(value)) and (abs(value) >= 10 or abs(value - round(value)) < 1e-9)


def faults_of(text, facts):
    """Where `text` and a field of `Facts` disagree."""
    claims = [fact for fact in facts if isinstance(fact, bool | np.bool_)]
    values = [fact for fact in facts if not isinstance(fact, bool | np.bool_)]
    faults = [f"claim {number} is false" for number, true in enumerate(claims, 1) if not true]
    figures, held = figures_in(text), set(YEARS)
    for figure in figures:
        if values and quotes(figure, values[0]):
            del values[0]
        elif figure not in held:
            return [*faults, f"{figure} of {figures} is not the first of {values}"]
        held.add(figure)
    return faults + [f"{value} is not quoted" for value in values]
