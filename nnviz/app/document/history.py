"""Undo and redo, as two stacks of immutable snapshots within a budget of bytes."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum, auto

import msgspec
import numpy as np

from nnviz.app.document.lesson import Answer, Slide

_BUDGET = 100_000_000  # bytes of arrays that the entries may hold, besides those of the latest one
_MOST_ENTRIES = 200


class Showing(Enum):
    PANEL = auto()  # a panel's working state
    SLIDE = auto()  # a slide as it was saved, at any step
    EXPERIMENT = auto()  # a slide that has been edited or trained since


@dataclass(frozen=True, eq=False)
class Moment:
    """What an edit replaced."""

    slides: tuple[Slide, ...]
    answers: tuple[Answer, ...]
    student: str
    shown: Slide | None = None  # None if only the above changed
    showing: Showing = Showing.PANEL


class History:
    def __init__(self) -> None:
        self.past: list[Moment] = []
        self.future: list[Moment] = []
        self._sizes: dict[Moment, dict[int, int]] = {}

    def record(self, before: Moment) -> None:
        self.past = [*self.past[1 - _MOST_ENTRIES :], before]
        self.future.clear()
        known = self._sizes
        self._sizes = {m: known[m] if m in known else _array_sizes(m.shown, {}) for m in self.past}
        counted, spent = set(self._sizes[before]), 0
        for age, moment in enumerate(reversed(self.past)):
            spent += sum(size for array, size in self._sizes[moment].items() if array not in counted)
            counted.update(self._sizes[moment])
            if spent > _BUDGET:
                del self.past[:-age]
                break


def _array_sizes(value: object, sizes: dict[int, int]) -> dict[int, int]:
    """The bytes of each array within `value`, by its identity, since snapshots share most of theirs."""
    parts: Iterable[object] = ()
    if isinstance(value, np.ndarray):
        sizes[id(value)] = value.nbytes
    elif isinstance(value, msgspec.Struct):
        parts = msgspec.structs.astuple(value)
    elif is_dataclass(value):
        parts = (getattr(value, field.name) for field in fields(value) if field.name != "settings")
    elif isinstance(value, tuple) and value and not isinstance(value[0], str | float | int):
        parts = value
    for part in parts:
        _array_sizes(part, sizes)
    return sizes
