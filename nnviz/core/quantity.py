"""A named array of a calculation, which makes each entry's `Num` and `Equation` when it is asked for."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from itertools import product
from operator import lt

from nnviz.core.formula import Equation, Id, Matrix, Num, Role, Row, Word, math
from nnviz.model.arrays import Array

EntryFormula = Callable[..., Row | None]  # takes an entry's indices


@dataclass(eq=False)
class Quantity:
    """`w[j, i]` is a `Num` with the id `Id(name, (*at, j, i))`. A vector can be looped over."""

    name: str
    symbol: str  # markup for the whole array
    values: Array
    formula: EntryFormula | None = None  # real arithmetic that gives an entry
    rule: EntryFormula | None = None  # the same in symbols, where a Σ says it better
    _: KW_ONLY
    role: Role = "plain"
    given: bool = False
    decimals: int | None = None
    entry: str | None = None  # markup for an entry, with a # for each axis; by default `symbol`, subscripted
    symbols: Sequence[str] = ()  # or else the markup of each entry of a vector
    axes: tuple[Sequence[str], ...] = ()  # the names along each axis; one that has none counts from 1
    at: tuple[int, ...] = ()  # which of several quantities of one name this is: the layer, say
    _numbers: dict[tuple[int, ...], Num] = field(default_factory=dict, init=False, repr=False)
    id: Id = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.id = Id(self.name, self.at)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.values.shape)

    def names(self, axis: int) -> Sequence[str]:
        return self.axes[axis] if axis < len(self.axes) else ()

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Num]:
        return (self[index] for index in self.indices())

    def __getitem__(self, index: int | tuple[int, ...]) -> Num:
        index = index if isinstance(index, tuple) else (index,)
        if (number := self._numbers.get(index)) is None:
            if not self.has(index):
                raise IndexError(f"{self.name} has no entry {index}")
            value, id = self.values.item(index), Id(self.name, self.at + index)
            number = Num(value, self._symbol(index), id, self.role, self.given, self.decimals)
            self._numbers[index] = number
        return number

    def has(self, index: tuple[int, ...]) -> bool:
        sizes = self.values.shape
        return len(index) == len(sizes) and all(map(lt, index, sizes)) and min((0, *index)) == 0

    def indices(self, start: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
        """Of every entry whose indices begin with `start`, row by row."""
        return ((*start, *rest) for rest in product(*map(range, self.shape[len(start) :])))

    def index_of(self, id: object) -> tuple[int, ...] | None:
        """Where the number with this id is in the array, if it is one of these."""
        if not isinstance(id, Id) or id.name != self.name or id.place[: len(self.at)] != self.at:
            return None
        index = id.place[len(self.at) :]
        return index if self.has(index) else None

    def places(self, ids: Collection[object]) -> list[tuple[int, ...]]:
        """The indices of the entries with these ids. Its own id gives the empty index, which picks all."""
        if self.id in ids:
            return [()]
        return [index for id in ids if (index := self.index_of(id)) is not None]

    def equation(self, *index: int) -> Equation:
        formula = self.formula(*index) if self.formula else None
        return Equation(self[index], formula, self.rule(*index) if self.rule else None)

    def matrix(self) -> Matrix:
        """For a formula. A vector is a column."""
        entries, across = tuple(self), self.shape[1] if len(self.shape) > 1 else 1
        return Matrix(tuple(entries[k : k + across] for k in range(0, len(entries), across)), self.symbol)

    def _symbol(self, index: tuple[int, ...]) -> str | Row:
        if self.symbols:
            return self.symbols[index[0]]
        labels: list[str | int] = [k + 1 for k in index]
        for axis, names in enumerate(self.axes[: len(index)]):
            if names:
                labels[axis] = names[index[axis]]
        return _entry_symbol(self.symbol, self.entry, tuple(labels))


@lru_cache(maxsize=16384)
def _entry_symbol(symbol: str, entry: str | None, labels: tuple[str | int, ...]) -> str | Row:
    """Users' words go in as `Word`s, never as markup."""
    if entry is None:
        comma = "" if all(isinstance(label, int) and label < 10 for label in labels) else ","
        entry = f"{symbol}_{{{comma.join('#' * len(labels))}}}" if symbol and labels else symbol
    if all(isinstance(label, int) for label in labels):
        for label in labels:
            entry = entry.replace("#", str(label), 1)
        return entry
    return math(entry, *(Word(label) if isinstance(label, str) else str(label) for label in labels))
