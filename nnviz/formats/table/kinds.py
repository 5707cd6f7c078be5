"""What a column holds, judged by its name and its values. Numbers and categories are used by default."""

import re

import numpy as np

from nnviz.formats.table.labels import unaccented
from nnviz.formats.table.limits import MAX_CLASSES
from nnviz.formats.table.table import Column, Kind
from nnviz.model.arrays import Array

USABLE: tuple[Kind, ...] = ("number", "category")
FEW_VALUES = 12  # so few whole numbers may be labels
_SAMPLE = 50  # words that are looked at
_CODE = re.compile(
    r"(.* )?(id|uuid)( .*)?|(cod|codigo|cd)( .*)?|(.* )?(code|zip|zipcode|postcode)"
    r"|matricula|cpf|cnpj|cep|row ?(id|names?|number)|unnamed 0( \d+)?"
)
_SERIAL = re.compile(r"|1|index|indice|row|linha|n|no|nr|num|numero|number|obs|instant|.* (no|number)")
_NOTES = re.compile(r"notes|remarks?|comments?|comentarios?|obs|observac(ao|oes)")
_MONTH = r"(jan|fe[bv]|mar|a[pb]r|ma[yi]|ju[nl]|aug|ago|se[pt]|oct|out|nov|de[cz])[^\W\d]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m|z|utc|[-+]\d\d:?\d\d)?|\d{4} utc"
_DATE = re.compile(
    rf"""(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}} | (1[6-9]|20)\d\d[-/](0?[1-9]|1[0-2]) | \d\d?/(19|20)\d\d
    | (\d\d?[-/\ ](de\ )?)?{_MONTH}[-/\ ](de\ |\d\d?,\ )?\d{{2,4}})([\ t]({_TIME.replace(" ", "[ ]")}))?
    | {_TIME.replace(" ", "[ ]")}""",
    re.VERBOSE | re.IGNORECASE,
)


def plain_name(name: str) -> str:
    """In lower case, without accents or punctuation: `PassengerId` is "passenger id", and `Cód.` is "cod"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unaccented(name.replace("º", "o")))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def kind_of(column: Column, title: str | None, first: bool = False) -> Kind:
    """`title` is None if the table has no header. The `first` column is where row numbers usually stand."""
    missing = column.missing
    filled = len(column.codes) - missing
    name = None if title is None or not (title or first) else plain_name(title)
    if 2 * filled < len(column.codes):
        return "empty"
    if not column.numeric:
        return _kind_of_words(column, name, filled)
    numbers = column.values[~np.isnan(column.values)] if len(column.ends) > 1 or missing else column.values
    if len(column.ends) > 1 and column.codes.any():
        if has_labels_among_numbers(column):
            return "category"
    elif numbers.min() == numbers.max() and len(column.codes) > 1:
        return "constant"
    return "identifier" if len(numbers) and _identifies(numbers, name, first) else "number"


def has_labels_among_numbers(column: Column) -> bool:
    """Words that recur among a few numbers, like the 3+ of 1, 2, 3+, are labels. A rare one is a slip."""
    repeats = np.bincount(column.codes.astype(int))[1:]
    repeats = repeats[repeats > 0]
    return len(repeats) > 0 and repeats.min() >= 3 and len(np.unique(column.values)) <= FEW_VALUES


def _kind_of_words(column: Column, name: str | None, filled: int) -> Kind:
    codes = np.flatnonzero(np.bincount(column.codes.astype(int))[1:]) + 1
    words = [column.word(code) for code in codes[:_SAMPLE]]
    if name and _NOTES.fullmatch(name):
        return "text"
    if len(codes) == 1 < filled:
        return "constant"
    if sum(_DATE.fullmatch(word) is not None for word in words) > 0.8 * len(words):
        return "date"
    named = name is not None and (_CODE.fullmatch(name) or _SERIAL.fullmatch(name))
    if len(codes) <= min(MAX_CLASSES, max(2 * filled / 3, 0 if named else min(4, max(3, filled - 1)))):
        return "category"
    is_prose = sum(word.count(" ") for word in words) >= 4 * len(words)
    return "identifier" if named or (len(codes) == filled and not is_prose) else "text"


def _identifies(numbers: Array, name: str | None, first: bool) -> bool:
    """Whether they are codes by their name, or count the rows."""
    named = name is not None and _CODE.fullmatch(name) is not None
    serial = name is not None and _SERIAL.fullmatch(name) is not None
    start = numbers[:_SAMPLE]
    if (start % 1).any() or not (named or 2 * len(set(start.tolist())) > len(start)) or (numbers % 1).any():
        return False
    if named:
        return True
    distinct = np.unique(numbers)
    if (
        first
        and name is None
        and len(distinct) > max(20, 0.9 * len(numbers))
        and np.mean(numbers > 1e5) > 0.5
    ):
        return True  # long numbers that hardly repeat, under no header: the case numbers of UCI's files
    if len(distinct) < len(numbers):
        return False
    counts = len(numbers) >= (10 if first else 20) and np.mean(np.diff(distinct) == 1) >= 0.9
    return serial or bool(counts and (distinct[0] in (0, 1) or distinct[0] > 2100))  # but not years, or ages
