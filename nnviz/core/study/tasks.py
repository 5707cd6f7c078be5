"""What a teacher sets on a slide: a question or a challenge. Both are data, and part of the lesson file."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from nnviz.core.frame import MOST_STEPS

MOST_CHOICES, MOST_GOALS, LONGEST = 6, 6, 2000
Text = Annotated[str, Meta(max_length=LONGEST)]


class _Data(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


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


class Goal(_Data, frozen=True):
    """A condition on one value: `position`, `settings.NAME`, or a path in the panel's JSON export."""

    text: Text
    value: Text  # keys and indices between dots, as in `losses.-1`
    of: Literal["each", "sum", "mean", "count"] = "each"  # of the entries of a list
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
