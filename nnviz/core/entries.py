"""What a heat map draws: an array whose entries can be had as `Num`s."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from operator import lt
from typing import Protocol

from nnviz.core.formula import Id, Num, Role, Row
from nnviz.model.arrays import Array


class Entries(Protocol):
    """A `Quantity`, a `Matrix` or a `Numbered`."""

    @property
    def values(self) -> Array: ...
    @property
    def symbol(self) -> str | Row: ...
    @property
    def role(self) -> Role: ...
    def __getitem__(self, index: tuple[int, ...]) -> Num: ...
    def places(self, ids: Collection[Id]) -> list[tuple[int, ...]]:
        """The indices of the entries that have these ids."""


@dataclass(frozen=True)
class Numbered:
    """An array whose `number(*index)` has the id `(*prefix, *index)`."""

    values: Array
    number: Callable[..., Num]
    prefix: tuple[str | int, ...]
    symbol: str = ""
    role: Role = "plain"

    def __getitem__(self, index: tuple[int, ...]) -> Num:
        return self.number(*index)

    def places(self, ids: Collection[Id]) -> list[tuple[int, ...]]:
        start, shape = len(self.prefix), self.values.shape
        own = (id[start:] for id in ids if isinstance(id, tuple) and id[:start] == self.prefix)
        return [index for index in own if len(index) == len(shape) and all(map(lt, index, shape))]
