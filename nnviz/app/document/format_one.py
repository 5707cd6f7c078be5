"""The migration of lessons of format 1, whose columns had no kinds and whose sentences ran on.

Its defaults were others, so they are written out. The inputs were the numbers, the target was the last
column, a row with a gap was skipped, and up to 12 whole numbers were classes even if none repeated.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from nnviz.core.supervised.problem import iris
from nnviz.formats.table import Column, Table, choose
from nnviz.formats.table.kinds import kind_of
from nnviz.formats.words.text import sentences
from nnviz.model.arrays import Array

# By panel: the settings that choose the pictures which it showed, where it now opens on another.
VIEWS: dict[str, dict[str, Any]] = {
    "depth": {"view": "plots"},
    "word2vec": {"show": "network"},
    "cost": {"show": "table"},
    "regularization": {"view": "all"},
    "validation": {"view": "maps"},
}


class _OldColumn(Struct, frozen=True, eq=False):
    name: str
    numeric: bool
    spare: bool
    values: Array
    codes: Array
    text: Array
    ends: Array


class OldTable(Struct, frozen=True, eq=False):
    name: str
    columns: tuple[_OldColumn, ...]
    lines: Array
    short: tuple[int, ...] = ()


def migrated(settings: Mapping[str, Any], old: OldTable | None) -> tuple[dict[str, Any], Table | None]:
    """The settings as saved, and the table, with which a slide shows what it showed."""
    settings, table = dict(settings), _with_kinds(old) if old else None
    if settings.get("dataset") == "iris" and settings.get("target") and not settings.get("columns"):
        [goal] = iris().find([settings["target"]])
        settings["columns"] = [other.name for other in iris().columns if other.numeric and other is not goal]
    if settings.get("dataset") != "table" or old is None or table is None:
        return settings, table
    useful = [new for new, column in zip(table.columns, old.columns, strict=True) if not column.spare]
    [goal] = table.find([settings["target"]]) if settings.get("target") else (useful or table.columns)[-1:]
    inputs = settings.get("columns") or [
        other.name for other in useful if other.numeric and other is not goal
    ]
    settings |= {"columns": inputs, "target": goal.name, "missing": "skip"}
    if settings.get("task", "auto") == "auto":
        samples = choose(table, inputs, goal.name, missing="skip")
        used = slice(None) if samples.used is None else samples.used
        distinct = np.unique(goal.values[used])
        classes = len(distinct) <= 2 or (len(distinct) <= 12 and not (distinct % 1).any())
        if not goal.codes[used].any() and classes != bool(samples.classes):
            settings["task"] = "classification" if classes else "regression"
    return settings, table


@lru_cache(maxsize=8)
def _with_kinds(old: OldTable) -> Table:
    """Slides that shared a table share it still."""
    columns = (Column(c.name, c.numeric, "number", c.values, c.codes, c.text, c.ends) for c in old.columns)
    return Table(old.name, tuple(replace(c, kind=kind_of(c, c.name)) for c in columns), old.lines, old.short)


def with_same_controls(controls: tuple[str, ...]) -> tuple[str, ...]:
    """The button that chooses the columns came with the list of data sets."""
    return (*controls, "columns") if "dataset" in controls else controls


def with_same_sentences(text: str) -> str:
    """A line of punctuation alone ended no sentence. Where that matters, each gets a line of its own."""
    before = sentences(text, divider=re.compile(r"\n[^\S\n]*+\n"))
    return text if before == sentences(text) else "\n".join(map(" ".join, before))
