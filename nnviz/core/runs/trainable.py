"""What a `Run` asks of a model. Positions count epochs: 2.5 is halfway through the third."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

from nnviz.core.runs.slices import Job
from nnviz.model.arrays import Array
from nnviz.model.evaluation import Metrics
from nnviz.model.optimizers import OptimizerName


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """Training at a position: the flat parameters, and the optimiser's memory and count of updates."""

    position: float
    parameters: Array
    memory: Array
    updates: int

    def __post_init__(self) -> None:
        self.parameters.flags.writeable = self.memory.flags.writeable = False


class AnyRecipe(Protocol):
    """All that can change while a model trains. A run reads the rows of an epoch and of a batch."""

    @property
    def rows(self) -> int: ...
    @property
    def batch(self) -> int: ...
    @property
    def optimizer(self) -> OptimizerName: ...


R = TypeVar("R", bound=AnyRecipe)
R_contra = TypeVar("R_contra", bound=AnyRecipe, contravariant=True)


class Trainable(Protocol[R_contra]):
    """Its results must depend on the arguments alone, and not on how an epoch was cut into calls."""

    size: int  # the number of parameters
    classes: int = 0  # of its confusion matrices, if it has any

    def train(self, state: Checkpoint, recipe: R_contra, stop: int) -> Job[tuple[Checkpoint, bool]]:
        """Goes on to row `stop` of the state's epoch. Gives the new state, and whether it is still finite."""

    def measure(self, state: Checkpoint, recipe: R_contra) -> Job[Metrics]: ...

    def scoring(self, recipe: R_contra) -> object:
        """All of a recipe that `measure` depends on. The rest is how the model goes on learning."""
        return recipe

    def rows_at_once(self, recipe: R_contra) -> int:
        """The whole batches that one call of `train` should cover."""
        return recipe.batch

    def check(self, recipe: R_contra) -> None:
        """Raises ValueError unless the recipe suits this model."""
        return

    def set_by_hand(self, parameters: Array, previous: R_contra | None, recipe: R_contra) -> Array:
        """The parameters once `recipe` follows `previous`: a copy, if it overwrites any."""
        return parameters


def row_at(position: float, recipe: AnyRecipe) -> int:
    """The rows of the present epoch that are done. The margin makes up for rounding."""
    return min(int(position % 1 * recipe.rows + 1e-3), recipe.rows - 1)
