"""One new row, in the user's names and units, on its way through the network."""

from functools import lru_cache

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, math, total
from nnviz.core.names import activation_formula
from nnviz.core.supervised.field import Range
from nnviz.core.supervised.problem import Problem
from nnviz.core.supervised.settings import PLAIN_FEATURES
from nnviz.formats.table import brief
from nnviz.formats.table.table import fold
from nnviz.i18n import _
from nnviz.model.activations import LEAK
from nnviz.model.arrays import Array
from nnviz.model.backprop import trace
from nnviz.model.data.features import Scaler
from nnviz.model.metrics import predicted_classes
from nnviz.model.network import Network
from nnviz.panels.boundary.scene.settings import NewRow


@lru_cache(maxsize=64)
def trained_range(problem: Problem, column: int) -> Range:
    """Of a column's values in the training rows."""
    values = problem.samples.column(column)[~problem.test]
    known = values[~np.isnan(values)]
    return (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)


@lru_cache(maxsize=64)
def usual_step(problem: Problem, column: int) -> float:
    """For a slider: a round share of the range, and whole if the column's numbers are."""
    low, high = trained_range(problem, column)
    step = float(10.0 ** np.floor(np.log10((high - low) / 50 or 1)))
    return step if (problem.samples.column(column, slice(1000)) % 1 > 0).any() else max(step, 1)


def as_new_row(problem: Problem, index: int) -> NewRow:
    """One of the samples, as the setting has it."""
    values = problem.samples.take(np.array([index]))[0].tolist()
    return {
        name: "" if np.isnan(value) else levels[round(value)] if levels else value
        for name, levels, value in zip(problem.samples.inputs, problem.encoding.levels, values, strict=True)
    }


class Prediction:
    """A column that is not `given` takes its usual value. A neuron's id is `Id("new", (column, j))`."""

    def __init__(self, problem: Problem, network: Network, given: NewRow) -> None:
        self._problem, self.network, self._classes = problem, network, problem.samples.classes
        usual = problem.medians if len(problem.samples.y) else np.zeros(2)
        names = set(map(fold, given))
        self.row = np.where(
            [fold(name) in names for name in problem.samples.inputs], problem.row(given), usual
        )
        self.filled = problem.complete(self.row[None])[0]
        with np.errstate(all="ignore"):
            self._work = trace(network, problem.inputs(self.row[None]))
        self.values = [a[:, 0] for a in self._work.a]  # of each column of neurons, from the inputs on

    def neuron(self, column: int, j: int) -> Num:
        last = column == len(self.values) - 1
        symbol = f"{'ŷ' if last else 'h' if column else 'x'}_{{{j + 1}}}"
        lone = last and len(self.values[-1]) == 1
        return Num(self.values[column].item(j), "ŷ" if lone else symbol, Id("new", (column, j)))

    @property
    def probabilities(self) -> Array:
        outputs = self.values[-1]
        return outputs if len(outputs) > 1 else np.append(1 - outputs, outputs)

    @property
    def predicted(self) -> int:
        """The most probable class."""
        return int(predicted_classes(self.values[-1][:, None])[0])

    def answer(self, k: int = 0) -> Num:
        """A class's probability, or a regression's value in the target's units."""
        value = self.probabilities if self._classes else self._problem.target_scaler.invert(self.values[-1])
        return Num(value.item(k), id=Id("answer", (k,)))

    def is_outside(self, column: int) -> bool:
        """Whether a number lies beyond those of all the training rows."""
        if self._problem.encoding.levels[column]:
            return False
        low, high = trained_range(self._problem, column)
        return not low <= self.filled[column] <= high

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("new", (0, i)) if i < len(self.values[0]):
                return self._explain_input(i)
            case Id("new", (column, j)) if column < len(self.values) and j < len(self.values[column]):
                text = _("Each neuron weighs its inputs, adds its bias, and applies its activation.")
                return Explanation(_("A neuron, for this row."), text, self._equations(column, j))
            case Id("new sum", (column, j)) if column < len(self.values) and j < len(self.values[column]):
                return self.explain(Id("new", id.place))
            case Id("answer", (k,)) if k < (len(self._classes) or 1):
                return self._explain_answer(k)
        return None

    def _explain_input(self, i: int) -> Explanation:
        problem, x = self._problem, self.neuron(0, i)
        title = f"{brief(problem.input_names()[i])}."
        if problem.features not in (None, PLAIN_FEATURES):
            return Explanation(
                title, _("It is an input feature, computed from the two columns."), [Equation(x)]
            )
        column = problem.encoding.owners[i]
        if problem.encoding.levels[column]:
            return Explanation(title, _("It is 1 if the row has this value, and 0 if not."), [Equation(x)])
        if not problem.scaled:
            return Explanation(title, _("The network is given this value as it is."), [Equation(x)])
        text = _(
            "The value v is standardised with the mean μ and the standard deviation σ of the training rows."
        )
        value = Num(self.filled.item(column), "v", given=True)
        return Explanation(
            title, text, [Equation(x, math(r"\frac{# − #}{#}", value, *_constants(problem.scaler, i)))]
        )

    def _sum(self, column: int, j: int) -> Num:
        return Num(self._work.z[column - 1].item(j), f"z_{{{j + 1}}}", Id("new sum", (column, j)))

    def _equations(self, column: int, j: int) -> list[Equation]:
        network, layer, z = self.network, column - 1, self._sum(column, j)
        terms = (
            math("# × #", Num(w, f"w_{{{i + 1}}}", role="signed"), self.neuron(layer, i))
            for i, w in enumerate(network.weights[layer][j].tolist())
        )
        summed = math("# + #", total(terms, most=4), Num(network.biases[layer].item(j), "b", role="signed"))
        if (name := network.architecture.activations[layer]) == "softmax":
            powers = (math("e^{#}", self._sum(column, k)) for k in range(len(self.values[column])))
            activated = math(r"\frac{e^{#}}{#}", z, total(powers))
        else:
            activated = activation_formula(
                name, z, Num(float(network.slopes.get(layer, LEAK)), "α", given=True)
            )
        return [Equation(z, summed), Equation(self.neuron(column, j), activated)]

    def _explain_answer(self, k: int) -> Explanation:
        last, result = len(self.values) - 1, self.answer(k)
        j = k if len(self.values[last]) > 1 else 0
        output, equations = self.neuron(last, j), self._equations(last, j)
        if not self._classes:
            text = _(
                "The output goes back to the target’s units, with the mean μ and the standard deviation σ."
            )
            formula = math("# + # × #", *_constants(self._problem.target_scaler, 0), output)
            return Explanation(_("The prediction."), text, [equations[0], Equation(result, formula)])
        if len(self._classes) == 2 and k == 0:
            equations = [equations[1], Equation(result, math("1 − #", output))]
        text = _(
            "It is the probability that the network gives to “{name}”. A network can be confident and wrong."
        )
        return Explanation(
            _("A probability."), text.format(name=brief(self._problem.class_names()[k])), equations
        )

    def numbers(self) -> dict[str, object]:
        columns = zip(
            self._problem.samples.inputs, self._problem.encoding.levels, self.filled.tolist(), strict=True
        )
        return {
            "row": {
                name: ("" if np.isnan(x) else levels[round(x)]) if levels else x
                for name, levels, x in columns
            },
            "answer": self._classes[self.predicted] if self._classes else self.answer().value,
            "probabilities": self.probabilities if self._classes else None,
            "input": self.values[0],
            "activations": self.values[1:],
        }


def _constants(scaler: Scaler, i: int) -> tuple[Num, Num]:
    return Num(scaler.mean.item(i), "μ", given=True), Num(scaler.deviation.item(i), "σ", given=True)
