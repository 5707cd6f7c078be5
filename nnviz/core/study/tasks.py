"""What a teacher sets on a slide: a question or a challenge. Both are data, and part of the lesson file."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from nnviz.core.frame import MOST_STEPS
from nnviz.core.markup import plain
from nnviz.core.study.typed import read_value
from nnviz.i18n import parse_number

MOST_CHOICES, MOST_GOALS, LONGEST = 6, 6, 2000
Text = Annotated[str, Meta(max_length=LONGEST)]
Summary = Literal["each", "sum", "mean", "count"]  # of the entries of a list
_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2}([., ])\d{3}(?:\1\d{3}){0,4}(?:(?!\1)[.,]\d{1,20})?")


class _Data(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Policy(_Data, frozen=True):
    """How much help a student gets. The defaults are for study, and an assignment gives less."""

    tries: Annotated[int, Meta(ge=1)] | None = None  # at each question; None for any number
    hints: bool = True
    verdicts: bool = True  # whether an answer is said to be right or wrong
    keys: bool = True  # whether the right answer, its reason and a challenge's solution can be seen


class Choice(_Data, frozen=True):
    text: Text
    reason: Text = ""  # why it is right, or why not
    right: bool = False


class Question(_Data, frozen=True):
    """It has `choices`, or else it asks for a number. Without a key, nothing is right and it is a poll."""

    text: Text
    choices: Annotated[tuple[Choice, ...], Meta(max_length=MOST_CHOICES)] = ()
    answer: float | None = None
    tolerance: Annotated[float, Meta(ge=0)] = 0
    reason: Text = ""  # for the number

    @property
    def has_key(self) -> bool:
        return any(choice.right for choice in self.choices) if self.choices else self.answer is not None

    def place_of(self, typed: str) -> int | None:
        """Of the choice that an answer names."""
        return next((place for place in range(len(self.choices)) if str(place) == typed), None)

    def accepts(self, typed: str) -> bool:
        """Raises `InputError` if a number is wanted and cannot be read."""
        if self.choices:
            return (place := self.place_of(typed)) is not None and self.choices[place].right
        values = _readings(typed)
        if self.answer is None:
            return False
        if typed.rstrip().endswith("%") and abs(self.answer) > 1:  # the key is in per cent
            values = [100 * value for value in values]
        miss = min(abs(value - self.answer) for value in values)
        return miss <= self.tolerance + 1e-9 * (abs(self.answer) or 1e-3)

    def in_words(self, typed: str) -> str:
        """An answer as a person reads it: a choice by its text."""
        place = self.place_of(typed)
        return typed if place is None else plain(self.choices[place].text)


def _readings(typed: str) -> list[float]:
    """In “50,890” or “50.890”, the mark may part decimals or thousands. Raises `InputError`."""
    if not (grouped := _THOUSANDS.fullmatch(typed := typed.strip())):
        return [read_value(typed).value]
    readings = parse_number(typed), parse_number(typed.replace(grouped[1], ""))
    return [value for value in readings if value is not None]


class Goal(_Data, frozen=True):
    """A condition on one value: `position`, `settings.NAME`, or a path in the panel's JSON export."""

    text: Text
    value: Text  # keys and indices between dots, as in `losses.-1`
    of: Summary = "each"
    least: float | None = None
    most: float | None = None
    equals: Text | None = None  # for a value that is a word


class Solution(_Data, frozen=True):
    settings: dict[str, Any] = {}
    position: Annotated[float, Meta(ge=0, le=MOST_STEPS)] | None = None  # by default the slide's own


class Challenge(_Data, frozen=True):
    """It is solved when all its goals are met, with nothing changed but the settings in `changes`."""

    text: Text
    goals: Annotated[tuple[Goal, ...], Meta(min_length=1, max_length=MOST_GOALS)]
    changes: Annotated[tuple[Text, ...], Meta(max_length=100)] = ()
    hint: Text = ""
    solution: Solution | None = None
