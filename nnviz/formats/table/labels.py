"""A column's values as labels: the classes of a target, or the levels of a category."""

import re
import unicodedata

import numpy as np

from nnviz.formats.table.table import Column, fold
from nnviz.i18n import parse_number
from nnviz.model.arrays import Array

_GENOTYPE = re.compile(r"(([^\W\d])\2[ /]?)+")


def label_rows(column: Column, rows: Array, most: int) -> tuple[Array, tuple[str, ...]] | None:
    """Each row's label, and the labels in natural order, each in its most frequent spelling.

    Only the `rows` (a mask) count. The others, and missing cells, get the index after the last label.
    None means that there are more than `most` labels.
    """
    codes = np.where(rows, column.codes, 0).astype(int)
    is_number = rows & ~np.isnan(column.values)
    numbers, ranks = np.unique(column.values[is_number].astype(float), return_inverse=True)
    codes[is_number] = len(column.ends) + ranks
    counts = np.bincount(codes)
    distinct = np.flatnonzero(counts[1:]) + 1
    spellings: dict[str, str] = {}
    keys = [""] * len(distinct)
    for index in np.argsort(-counts[distinct], kind="stable"):
        rank = distinct[index] - len(column.ends)
        label = column.word(distinct[index]) if rank < 0 else f"{numbers[rank]:z.15g}"
        keys[index] = _key(label, column.cased)
        spellings.setdefault(keys[index], label)
        if len(spellings) > most:
            return None
    places = {key: place for place, key in enumerate(sorted(spellings, key=_natural))}
    label_of = np.full(len(counts), len(places))
    label_of[distinct] = [places[key] for key in keys]
    return label_of[codes], tuple(spellings[key] for key in places)


def case_matters(words: list[str]) -> bool:
    """`Yes` and `yes` are one label, but in genotypes such as `AA`, `Aa` and `aa` the case tells."""
    return bool(words) and all(_GENOTYPE.fullmatch(word.lower()) for word in words)


def _key(label: str, cased: bool) -> str:
    label = unicodedata.normalize("NFKC", label)
    return (label if cased else fold(label)).rstrip(".")


def _natural(label: str) -> tuple[float, list[str], str]:
    """Numbers by value, then words by alphabet, with "class 2" before "class 10"."""
    value = parse_number(label)
    parts = [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", unaccented(label))]
    return np.inf if value is None else value, parts, label


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
