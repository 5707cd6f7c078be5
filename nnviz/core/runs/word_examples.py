"""word2vec, one example at a time. A text may have one example or thousands, so the run counts its own
epochs, each a fixed number of turns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nnviz.core.runs.run import Run
from nnviz.core.runs.slices import CALL, ELEMENT, Job
from nnviz.core.runs.timeline import Log
from nnviz.core.runs.trainable import Checkpoint, Trainable
from nnviz.model.arrays import Array
from nnviz.model.evaluation import Metrics
from nnviz.model.optimizers import OptimizerName
from nnviz.model.projection import PrincipalPlane, pca
from nnviz.model.word2vec.example import ExampleRecipe, learn
from nnviz.model.word2vec.objectives import Tables

DIVERGED = 1e9  # no useful vector has so large an entry, and one more update cannot overflow from here


class _Turns(NamedTuple):
    examples: ExampleRecipe
    rows: int
    batch: int = 1
    optimizer: OptimizerName = "sgd"


class _Vectors(Trainable[_Turns]):
    """Both tables as one flat array. A checkpoint comes before its turn's edits."""

    def __init__(self, start: Tables) -> None:
        self.size = start.inputs.size + start.outputs.size
        self._words, self._dimensions = start.inputs.shape
        self.losses: list[float] = []  # of each turn so far, before its update
        self.planes = [pca(start.inputs)]  # of the map after each epoch, turned to agree with the one before

    def tables(self, parameters: Array) -> Tables:
        rows = parameters.reshape(-1, self._dimensions)
        return Tables(rows[: self._words], rows[self._words :])

    def rows_at_once(self, recipe: _Turns) -> int:
        return recipe.rows

    def train(self, state: Checkpoint, recipe: _Turns, stop: int) -> Job[tuple[Checkpoint, bool]]:
        parameters, epoch, examples = state.parameters.copy(), int(state.position), recipe.examples
        tables, finite = self.tables(parameters), True
        for turn in range(round(state.position * recipe.rows), epoch * recipe.rows + stop):
            examples.edit(tables, turn)
            loss = learn(tables, examples.block(tables, turn), examples.rate_at(turn))
            if turn == len(self.losses):
                self.losses.append(loss)
            if not (finite := bool(np.abs(parameters).max() <= DIVERGED)):
                break
            yield 200 * CALL + 10 * ELEMENT * self.size
        if finite and stop == recipe.rows and len(self.planes) == epoch + 1:
            self.planes.append(pca(tables.inputs, self.planes[-1]))
        return Checkpoint(epoch + stop / recipe.rows, parameters, state.memory, 0), finite

    def measure(self, state: Checkpoint, recipe: _Turns) -> Job[Metrics]:
        yield 0
        return Metrics.unmeasured(position=state.position)


class ExampleRun(Run[_Turns]):
    most_checkpoints = 1000  # the tables are small, and a step back must be quick

    def __init__(self, examples: ExampleRecipe, start: Tables) -> None:
        self._vectors, self._spacing = _Vectors(start), 25 if start.inputs.size <= 2000 else 100
        turns = _Turns(examples, self._spacing)
        super().__init__(self._vectors, Log([0.0], lambda _entry: turns), np.vstack(start).ravel())

    @property
    def turn(self) -> int:
        return round(self.position * self._spacing)

    @property
    def tables(self) -> Tables:
        """A copy, with this turn's edits."""
        tables = self._vectors.tables(self.parameters.copy())
        self.recipe.examples.edit(tables, self.turn)
        return tables

    def past(self) -> tuple[list[PrincipalPlane], list[float]]:
        """The map's planes and the turns' losses, up to this turn."""
        return self._vectors.planes[: int(self.position) + 1], self._vectors.losses[: self.turn]

    def go(self, turn: int) -> Iterator[None]:
        """To the start of `turn`, or of the one whose update diverges."""
        return self.seek(self._position_of(turn))

    def change(self, examples: ExampleRecipe, turn: int) -> None:
        """Takes a recipe that is the same as the old one before `turn`."""
        del self._vectors.losses[turn:], self._vectors.planes[turn // self._spacing + 1 :]
        turns = _Turns(examples, self._spacing)
        self.follow(Log(sorted({0.0, self._position_of(turn)}), lambda _entry: turns))

    def _position_of(self, turn: int) -> float:
        return turn // self._spacing + turn % self._spacing / self._spacing
