"""Training one example at a time, in reading order, so that any example can be stopped at and traced."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.word2vec.example import Example, block_of_one
from nnviz.model.word2vec.objectives import Blocks, ObjectiveName, Tables
from nnviz.model.word2vec.sampling import Noise
from nnviz.model.words.huffman import Tree, huffman


@dataclass(frozen=True, eq=False)
class ExampleRecipe:
    """What to learn. A turn is one example's visit."""

    example: Callable[[int], Example]  # of each turn
    counts: Array  # (V,)
    objective: ObjectiveName
    negatives: int
    drawn: Sequence[int]  # negatives picked by hand, in place of random ones
    seed: int
    rate: float
    earlier_rates: Sequence[tuple[int, float]] = ()  # the turn before which each held, in order
    edits: Sequence[tuple[int, int, int, int, float]] = ()  # turn, table, row, column, value
    picks: Sequence[tuple[int, Sequence[int]]] = ()  # a turn, and the negatives picked for it alone

    @cached_property
    def tree(self) -> Tree:
        return huffman(self.counts)

    @cached_property
    def _noise(self) -> Noise:
        return Noise(self.counts)

    @cached_property
    def _edits(self) -> dict[int, list[tuple[int, int, int, float]]]:
        found: dict[int, list[tuple[int, int, int, float]]] = {}
        for turn, table, row, column, value in self.edits:
            found.setdefault(turn, []).append((table, row, column, value))
        return found

    def rate_at(self, turn: int) -> float:
        return next((rate for until, rate in self.earlier_rates if turn < until), self.rate)

    def picked(self, turn: int) -> Sequence[int]:
        return self.drawn or next((words for at, words in self.picks if at == turn), ())

    def block(self, tables: Tables, turn: int) -> Blocks:
        example = self.example(turn)
        picked = self.picked(turn)
        negatives: Sequence[int] | Array = [word for word in picked if word != example.target]
        if self.objective == "negative" and not picked:
            random = random_stream(self.seed, "negatives", turn)
            negatives = self._noise.draw(random, self.negatives, without=example.target)
        tree = self.tree if self.objective == "hierarchical" else None
        return block_of_one(tables, example, self.objective, negatives, tree)

    def edit(self, tables: Tables, turn: int) -> None:
        """Writes in the numbers that the user changed at this turn."""
        for table, row, column, value in self._edits.get(turn, ()):
            tables[table][row, column] = value
