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

from nnviz.app.document import format_one_words
from nnviz.core.supervised.problem import iris
from nnviz.formats.table import Column, Table, choose
from nnviz.formats.table.kinds import kind_of
from nnviz.formats.words.text import sentences
from nnviz.model.arrays import Array

_WITH_TABLES = ("boundary", "validation")
# By panel: the settings that choose the pictures which it showed, where it now opens on another.
_VIEWS: dict[str, dict[str, Any]] = {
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


class _OldTable(Struct, frozen=True, eq=False):
    name: str
    columns: tuple[_OldColumn, ...]
    lines: Array
    short: tuple[int, ...] = ()


def data_type(panel: str) -> type | None:
    """What a panel's data was saved as, where that is not today's."""
    return _OldTable if panel in _WITH_TABLES else None


def migrated(
    panel: str, settings: dict[str, Any], details: dict[str, Any], data: Any
) -> tuple[dict[str, Any], dict[str, Any], object]:
    """A slide's settings, its other fields and its data, with which it shows what it showed."""
    settings = _VIEWS.get(panel, {}) | settings
    details = details | {"caption": format_one_words.caption(details["caption"])}
    if panel in _WITH_TABLES:
        settings, data = _with_same_columns(settings, data)
        if "dataset" in (details["controls"] or ()):  # the button that chooses the columns came with it
            details["controls"] = (*details["controls"], "columns")
    if isinstance(text := settings.get("text"), str):
        if panel == "text":
            settings["text"] = format_one_words.slide_text(text)
        elif panel == "word2vec" and "\n" in text:
            settings["text"] = _with_same_sentences(text)
    return settings, details, data


def _with_same_columns(
    settings: Mapping[str, Any], old: _OldTable | None
) -> tuple[dict[str, Any], Table | None]:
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
def _with_kinds(old: _OldTable) -> Table:
    """Slides that shared a table share it still."""
    columns = (Column(c.name, c.numeric, "number", c.values, c.codes, c.text, c.ends) for c in old.columns)
    return Table(old.name, tuple(replace(c, kind=kind_of(c, c.name)) for c in columns), old.lines, old.short)


def _with_same_sentences(text: str) -> str:
    """A line of punctuation alone ended no sentence. Where that matters, each gets a line of its own."""
    before = sentences(text, divider=re.compile(r"\n[^\S\n]*+\n"))
    return text if before == sentences(text) else "\n".join(map(" ".join, before))
