"""From a table and a choice of its columns to the samples that a network learns from."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.table.kinds import FEW_VALUES, USABLE, has_labels_among_numbers, plain_name
from nnviz.formats.table.labels import label_rows
from nnviz.formats.table.limits import MAX_CLASSES, MAX_INPUTS, MAX_VALUE
from nnviz.formats.table.numbers import is_doubtful, is_number, match, shape
from nnviz.formats.table.samples import Samples
from nnviz.formats.table.table import Column, Table, brief, fold
from nnviz.i18n import N_, _, integer, parse_number
from nnviz.model.arrays import Array
from nnviz.model.data.encoding import MISSING

Task = Literal["auto", "classification", "regression"]
Missing = Literal["fill", "skip"]
_FEWEST_NAMES = 5  # rows, each with its own word, that are taken for names and not for classes
_FEWEST_COPIED = 30  # in fewer rows, an honest input may match the target by chance or by design
_CLASS_NAMES = r"(.* )?label|rotulo|class|classe|class (id|variable|attribute)|species|especie"
_TARGET_NAMES = (  # the surest first: a passenger has a class, but the question is who survived
    r"(.* )?(target|alvo)|target (class|variable|value)",
    r"survived|sobreviveu|diagnosis|diagnostico|outcome|desfecho|churn",
    _CLASS_NAMES,
)


@lru_cache(maxsize=1)
def default_choice(table: Table, target: str | None = None) -> tuple[tuple[str, ...], str]:
    """The inputs and the target. Without another number or category, the inputs are the next best column."""
    [goal] = table.find([target]) if target else [_default_target(table)]
    others = [column for column in table.columns if column is not goal]
    usable, copies = [column for column in others if column.kind in USABLE], copies_of(table, goal)
    inputs = [one for one in usable if one.name not in copies] or usable or sorted(others, key=_unfitness)[:1]
    return tuple(column.name for column in inputs), goal.name


@lru_cache(maxsize=1)
def copies_of(table: Table, goal: Column) -> set[str]:
    """The columns that are the target's classes under other labels, as `alive` is for `survived`."""
    rows = np.flatnonzero(present := goal.present)
    if len(rows) < _FEWEST_COPIED:
        return set()
    try:
        y, classes = _targets(goal, present, "auto")
    except InputError:
        return set()
    some = np.linspace(0, len(rows) - 1, 64).astype(int)
    sample, labels = rows[some], y[some].tolist()

    def is_copy(column: Column) -> bool:
        cells = (column.values if column.numeric else column.codes)[sample].tolist()
        pairs = {pair for pair in zip(cells, labels, strict=True) if pair[0] == pair[0]}  # NaN is not
        if len(pairs) > len(classes) if column.numeric else _is_ambiguous(pairs):
            return False  # most columns show it in a few rows
        both = present & column.present
        if both.sum() < _FEWEST_COPIED or not (found := label_rows(column, both, len(classes))):
            return False
        met = np.unique(found[0][both] * len(classes) + y[both[rows]])
        return 1 < len(met) == len(found[1]) == len(set((met % len(classes)).tolist()))

    suspects = (column for column in table.columns if column is not goal and column.kind in USABLE)
    return {column.name for column in suspects if classes and is_copy(column)}


def _is_ambiguous(pairs: set[tuple[int, int]]) -> bool:
    """Whether some word goes with two classes. Code 0 is no word."""
    codes = [code for code, _label in pairs if code]
    return len(set(codes)) < len(codes)


def _default_target(table: Table) -> Column:
    usable = [column for column in table.columns if column.kind in USABLE]
    # A target may be known for few rows, or be named like a code.
    possible = [
        (plain_name(column.name), column)
        for column in reversed(table.columns)
        if column.kind in USABLE or (column.kind in ("empty", "identifier") and _may_be_target(column))
    ]
    named = (column for names in _TARGET_NAMES for name, column in possible if re.fullmatch(names, name))
    return next(named, (usable or table.columns)[-1])


def _may_be_target(column: Column) -> bool:
    return column.numeric or 1 < len(column.ends) - 1 <= min(MAX_CLASSES, np.count_nonzero(column.codes) / 2)


def _unfitness(column: Column) -> tuple[bool, bool, bool]:
    return column.kind in ("constant", "empty"), not column.numeric, column.kind != "date"


def choose(
    table: Table,
    columns: Sequence[str] = (),
    target: str = "",
    task: Task = "auto",
    missing: Missing = "fill",
    categories: Sequence[str] = (),
) -> Samples:
    """No columns, or no target, mean the default. `categories` are columns of numbers to take as labels."""
    if not (columns and target):
        defaults, target = default_choice(table, target)
        columns = columns or defaults
    inputs, [goal] = table.find(columns), table.find([target])
    if not inputs:
        raise _error(N_("There is no column from which to predict “{column}”."), goal)
    if goal in inputs:
        raise _error(N_("Column “{column}” cannot be both an input and the target."), goal)
    labelled = set(map(fold, categories))
    numbers = {
        column: None if fold(column.name) in labelled else _numbers(table, column) for column in inputs
    }
    if task == "regression" or (goal.numeric and not has_labels_among_numbers(goal)):
        _require_numbers(table, goal)

    used, gaps = _used_rows(table, inputs, goal, missing)
    y, classes = _targets(goal, used, task)
    arrays, levels = zip(
        *(_levels(column, used) if values is None else (values, ()) for column, values in numbers.items()),
        strict=True,
    )
    names, rows = tuple(column.name for column in inputs), None if used.all() else np.flatnonzero(used)
    samples = Samples(arrays, y, classes, names, goal.name, rows, levels if any(levels) else (), gaps)
    if samples.encoding.width > MAX_INPUTS:
        raise _too_wide(inputs[max(range(len(inputs)), key=lambda k: len(levels[k]))])
    return samples


def _numbers(table: Table, column: Column) -> Array | None:
    """None for a category. A date that begins with its year counts in years."""
    if column.kind == "date":
        words = [column.word(code).replace("/", "-")[:10] for code in range(1, len(column.ends))]
        if all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", word) for word in words):
            with suppress(ValueError):
                years = 1970 + np.array(words, "datetime64[D]").astype(float) / 365.2425
                return np.asarray(np.append(np.nan, years)[column.codes])
    if not column.numeric or column.kind == "category":
        return None
    _require_numbers(table, column)
    return column.values


def _used_rows(table: Table, inputs: list[Column], goal: Column, missing: Missing) -> tuple[Array, int]:
    """A mask, and how many of those rows' inputs are missing."""
    used, lacking = goal.present, np.zeros(table.rows, np.uint16)
    if not used.any():
        raise _error(N_("Column “{column}” is empty. Choose another target."), goal)
    for column in inputs:
        present = column.present
        if present.all():
            continue
        lacking += ~present
        if missing == "skip" and not (used := used & present).any():
            raise _error(N_("No row has a value in every chosen column. Try without “{column}”."), column)
    if table.short:  # their values may have moved left
        short = np.isin(table.lines, table.short)
        if len(doubtful := table.lines[short & used & (lacking == 0)]):
            message = _("Row {row} of {name} has too few cells. Add a separator where its value is missing.")
            raise InputError(message.format(row=doubtful[0], name=table.name))
        used &= ~short
    used &= lacking < len(inputs)
    if not used.any():
        raise _error(N_("No row has both an input and a value of “{column}”."), goal)
    return used, int(lacking[used].sum())


def _levels(column: Column, used: Array) -> tuple[Array, tuple[str, ...]]:
    if (labelled := label_rows(column, used, MAX_INPUTS)) is None:
        raise _too_wide(column)
    indices, levels = labelled
    return indices.astype(np.uint16), levels + (MISSING,) * bool((indices[used] == len(levels)).any())


def _too_wide(column: Column) -> InputError:
    message = N_("Column “{column}” has too many different values: a network takes at most {limit} inputs.")
    return _error(message, column, limit=integer(MAX_INPUTS))


def _targets(goal: Column, used: Array, task: Task) -> tuple[Array, tuple[str, ...]]:
    """The used rows' values, or else their classes and the names of those."""
    values = goal.values[used].astype(float)
    if task == "regression" or (
        task == "auto" and not goal.codes[used].any() and not _are_labels(goal, values)
    ):
        return values, ()
    if (labelled := label_rows(goal, used, MAX_CLASSES)) is None:
        message = N_("Column “{column}” has more than {limit} different values, too many to be classes.")
        raise _error(message, goal, limit=integer(MAX_CLASSES))
    indices, classes = labelled
    if len(classes) < 2:
        message = N_("Column “{column}” is “{value}” in every row used, so there is nothing to learn.")
        raise _error(message, goal, value=brief(classes[0]))
    if task == "auto" and len(classes) == len(values) >= _FEWEST_NAMES and not goal.numeric:
        raise _error(N_("Column “{column}” is different in every row. Choose another target."), goal)
    return indices[used], classes


def _are_labels(goal: Column, values: Array) -> bool:
    """Two values are. Whole numbers are if they repeat, and are few, or are plainly no count or score."""
    if len(set(values[: 2 * MAX_CLASSES].tolist())) > MAX_CLASSES:
        return False  # without sorting a long column
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= 2:
        return True
    if (distinct % 1).any() or len(distinct) > min(MAX_CLASSES, len(values) / 2):
        return False
    numbered = (
        distinct[0] in (0, 1) and np.ptp(distinct) == len(distinct) - 1 and counts.max() <= 2 * counts.min()
    )
    return bool(len(distinct) <= FEW_VALUES or numbered or re.fullmatch(_CLASS_NAMES, plain_name(goal.name)))


def _require_numbers(table: Table, column: Column) -> None:
    faults = np.flatnonzero(column.codes).tolist() if len(column.ends) > 1 else []
    if not faults:
        return
    # In a text column numbers are words too, and the first real word is the one to name.
    row = next((row for row in faults if column.numeric or not is_number(column.cell(row))), faults[0])
    cell = column.cell(row)
    parts = match(shape(cell))
    if parts is None:
        message = N_("Row {row}, column “{column}”: “{value}” is not a number.")
    elif parts["power"] or abs(parse_number(cell) or 0) > MAX_VALUE:
        message = N_("Row {row}, column “{column}”: “{value}” is too large.")
    elif is_doubtful(parts):
        message = N_(
            "Row {row}, column “{column}”: the mark in “{value}” may set off decimals or thousands."
            " Remove thousands separators, or add a decimal place."
        )
    else:
        message = N_("Row {row}, column “{column}”: “{value}” is not in the same unit as the other rows.")
    raise _error(message, column, row=str(table.lines[row]), value=brief(cell))


def _error(message: str, column: Column, **fields: str) -> InputError:
    return InputError(_(message).format(column=brief(column.name), **fields))
