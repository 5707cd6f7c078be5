"""What a network's inputs and outputs stand for: the user's columns, their scaling, and the target."""

from dataclasses import dataclass, replace

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.data.encoding import MISSING, Encoding
from nnviz.model.data.features import FeatureName, Scaler, expand
from nnviz.model.network import Network


@dataclass(frozen=True)
class Variable:
    """A number, which the network sees as (x − mean) / deviation, or a category, which has `levels`."""

    name: str
    levels: tuple[str, ...] = ()
    mean: float = 0.0
    deviation: float = 1.0
    fill: float | None = None  # what stands for a missing number
    missing: tuple[str, ...] = ()  # values that the user marked as missing, such as "-9999"

    def __post_init__(self) -> None:
        if not (np.isfinite([self.mean, self.deviation, self.fill or 0]).all() and self.deviation > 0):
            raise ValueError("a scaling needs finite numbers, and a deviation above zero")

    @property
    def scaled(self) -> bool:
        return (self.mean, self.deviation) != (0, 1)

    def of(self, scaled: float) -> float:
        """The value in the user's units."""
        return self.mean + self.deviation * scaled


@dataclass(frozen=True)
class Units:
    """It holds only plain values, so that it can be a setting, or a part of a file."""

    columns: tuple[Variable, ...]
    target: Variable = Variable("y")  # its levels are the classes
    features: tuple[FeatureName, ...] = ()  # of two scaled columns, in place of them

    def __post_init__(self) -> None:
        if not self.columns or (self.features and (len(self.columns) != 2 or not self.encoding.plain)):
            raise ValueError("there must be columns, and features need two of numbers")

    @property
    def encoding(self) -> Encoding:
        return Encoding(*zip(*((column.name, column.levels) for column in self.columns), strict=True))

    @property
    def scaler(self) -> Scaler:
        """With an entry for each encoded input."""
        owners = [self.columns[k] for k in self.encoding.owners]
        return Scaler(*np.transpose([(column.mean, column.deviation) for column in owners]))

    def input_names(self) -> list[str]:
        return list(self.features) or self.encoding.input_names()

    def input_variables(self, missing: str) -> list[Variable]:
        """One for each of the network's inputs. A feature such as x₁x₂ has only its name."""
        if self.features:
            plain = dict(zip(("x1", "x2"), self.columns, strict=True))
            return [plain.get(name, Variable(name)) for name in self.features]
        named = zip(self.encoding.owners, self.encoding.input_names(missing), strict=True)
        return [replace(self.columns[k], name=name, levels=()) for k, name in named]

    def output_variables(self, outputs: int) -> list[Variable]:
        """One for each output. Of two classes, a single output stands for the second."""
        named = [Variable(f"{self.target.name} = {level}") for level in self.target.levels[-outputs:]]
        return named or [self.target] * outputs

    def fits(self, sizes: tuple[int, ...]) -> bool:
        """Whether a network of these sizes has its inputs, and an output for each class. Two need one."""
        classes = len(self.target.levels)
        outputs = sizes[-1] == classes or (sizes[-1] == 1 and classes <= 2) or not classes
        return sizes[0] == len(self.input_names()) and outputs

    def usual_row(self) -> Array:
        """(columns,): each number's fill, and each category's first level. It is no one person's row."""
        numbers = [column.mean if column.fill is None else column.fill for column in self.columns]
        return np.where([bool(column.levels) for column in self.columns], 0.0, numbers)

    def fills(self) -> list[float | None]:
        """What stands for each column's missing values. A category's NaN is none of its levels."""
        return [
            (column.levels.index(MISSING) if MISSING in column.levels else np.nan)
            if column.levels
            else column.fill
            for column in self.columns
        ]

    def inputs(self, rows: Array) -> Array:
        """What the network is given for (rows, columns) with nothing missing."""
        scaled = self.scaler.apply(self.encoding.apply(rows))
        return expand(scaled, self.features) if self.features else scaled

    def line(self, network: Network) -> tuple[Array, Array] | None:
        """With no hidden layer, the coefficients c and the intercepts d of z = c x + d, in the user's units.

        z = w (x − mean) / deviation + b. For a regression, z is then scaled back to the target's units.
        """
        if network.architecture.depth > 1 or self.features:
            return None
        scaler, target = self.scaler, self.target
        slopes = network.weights[0] / scaler.deviation
        intercepts = network.biases[0] - slopes @ scaler.mean
        if network.architecture.activations[0] != "linear":
            return slopes, intercepts
        return slopes * target.deviation, intercepts * target.deviation + target.mean
