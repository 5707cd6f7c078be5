"""A network looked into row by row: its answers, its worst mistakes, and the columns that it relies on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.runs.gradual import Gradual
from nnviz.core.runs.network_slices import forward_effort
from nnviz.core.runs.slices import CALL, ELEMENT, SLICE, Job
from nnviz.formats.table import brief
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.backprop import Workspace, trace
from nnviz.model.initializers import random_stream
from nnviz.model.metrics import predicted_classes
from nnviz.model.network import Network
from nnviz.model.projection import PrincipalPlane, pca
from nnviz.panels.boundary.scene.settings import PaintedProblem

MOST_MISTAKES = 20
_MOST_SHUFFLED, _SHUFFLES, _WIDE = 2000, 5, 100  # rows; and times, unless there are more columns than this


@dataclass(frozen=True)
class Answers:
    """For some `rows` of the samples."""

    rows: Array
    predicted: Array  # classes' numbers, or values in the target's units
    sureness: Array  # the probability of the predicted class
    badness: Array  # −ln of the right class's probability, or the size of the error
    wrong: Array  # a mask; in a regression, all that are not exact

    def worst(self) -> list[int]:
        """Places in these arrays, with the worst mistake first."""
        wrong = np.flatnonzero(self.wrong)
        if len(wrong) > MOST_MISTAKES:
            badness = self.badness[wrong]
            wrong = wrong[badness >= np.partition(badness, -MOST_MISTAKES)[-MOST_MISTAKES]]
        return list(wrong[np.argsort(-self.badness[wrong], kind="stable")[:MOST_MISTAKES]].tolist())


@dataclass(frozen=True)
class Importance:
    """Scores are accuracies, or typical errors."""

    rows: int
    shuffles: int
    intact: float
    shuffled: Array  # (columns,) each a mean over the shuffles
    harm: Array  # (columns,) how much worse that is


class Inspection:
    """Each part is worked out when it is first asked for."""

    def __init__(self, problem: PaintedProblem, network: Network) -> None:
        self._problem, self._network, self._classes = problem, network, problem.samples.classes
        self._row_effort = forward_effort(network.architecture, 1) - forward_effort(network.architecture, 0)

    @cached_property
    def _judged_rows(self) -> Array:
        test = self._problem.test
        return np.flatnonzero(test if test.any() else ~test)

    @cached_property
    def drawn(self) -> Gradual[Answers]:
        """Of the points on the map."""
        return Gradual(self._answers(self._problem.drawn))

    @cached_property
    def judged(self) -> Gradual[Answers]:
        """Of the test rows or, with none, of the training rows."""
        return Gradual(self._answers(self._judged_rows))

    @cached_property
    def hidden(self) -> Gradual[PrincipalPlane]:
        """Its `points` are those on the map, as the last hidden layer sees them."""
        return Gradual(self._hidden())

    @cached_property
    def importance(self) -> Gradual[Importance]:
        return Gradual(self._importance())

    def _pieces(self, rows: Array) -> Iterator[tuple[Array, float]]:
        """The network's inputs for a few of the rows at a time, and the effort of making and using them."""
        each, columns = (
            2 * self._row_effort + 12 * ELEMENT * self._problem.width,
            len(self._problem.samples.inputs),
        )
        for piece in np.array_split(rows, len(rows) * each // SLICE + 1):
            yield self._problem.inputs_of(piece), len(piece) * each + CALL * (20 + 2 * columns)

    def _predicted(self, work: Workspace) -> Array:
        outputs = work.a[-1]
        return predicted_classes(outputs) if self._classes else self._problem.target_scaler.invert(outputs[0])

    def _answers(self, rows: Array) -> Job[Answers]:
        y, parts, done = self._problem.samples.y[rows], [], 0
        for x, effort in self._pieces(rows):
            work, actual = trace(self._network, x), y[done : done + len(x)]
            predicted, done = self._predicted(work), done + len(x)
            if self._classes:  # from the logits, since the probabilities of sure mistakes all round to 0
                z = work.z[-1] if len(self._classes) > 2 else np.vstack((np.zeros(len(x)), work.z[-1]))
                z = z - z.max(axis=0)
                total = np.exp(z).sum(axis=0)
                parts.append((predicted, 1 / total, np.log(total) - z[actual, np.arange(len(x))]))
            else:
                parts.append((predicted, np.ones(len(x)), np.abs(predicted - actual)))
            yield effort
        predicted, sureness, badness = map(np.concatenate, zip(*parts, strict=True))
        return Answers(rows, predicted, sureness, badness, predicted != y)

    def _hidden(self) -> Job[PrincipalPlane]:
        parts = []
        for x, effort in self._pieces(self._problem.drawn):
            parts.append(trace(self._network, x).a[-2].T)
            yield effort
        values = np.clip(np.nan_to_num(np.vstack(parts)), -1e100, 1e100)
        plane = pca(values)
        return PrincipalPlane(plane.centre, plane.axes, plane.variance_shown, plane(values))

    def _importance(self) -> Job[Importance]:
        problem, random, parts = self._problem, random_stream(0, "importance"), []
        rows = random.permutation(self._judged_rows)[:_MOST_SHUFFLED]
        for x, effort in self._pieces(rows):
            parts.append(x.T)
            yield effort
        y, groups = problem.samples.y[rows], problem.encoding.groups
        work = trace(self._network, (inputs := np.hstack(parts)).T)
        shuffles = _SHUFFLES if len(groups) <= _WIDE else 1

        def score() -> float:
            for layer in work.layers:
                layer.forward()
            predicted = self._predicted(work)
            return float((predicted == y).mean() if self._classes else np.square(predicted - y).mean() ** 0.5)

        intact, scores = score(), np.empty((len(groups), shuffles))
        for k, group in enumerate(groups):
            own = slice(None) if problem.features else slice(group.start, group.stop)
            for turn in range(shuffles):
                order = random.permutation(len(rows))
                if problem.features:  # an input such as x₁x₂ belongs to both columns
                    points = problem.samples.take(rows)
                    points[:, k] = points[order, k]
                    work.x[own] = problem.inputs(points).T
                else:
                    work.x[own] = inputs[own, order]
                scores[k, turn] = score()
                yield 20 * CALL + 2 * len(rows) * self._row_effort
            work.x[own] = inputs[own]
        harm = (intact - scores if self._classes else scores - intact).mean(axis=1).round(14) + 0.0
        return Importance(len(rows), shuffles, intact, scores.mean(axis=1), harm)

    def harm(self, column: int) -> Num:
        return Num(self.importance.finished().harm.item(column), id=Id("importance", (column,)))

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("importance", (k,)) if k < len(self._problem.samples.inputs):
                return self._explain_importance(k) if self.importance.result else None
            case Id("importance score"):
                text = _("It is worked out as the test score is, on the rows that are shuffled.")
                return Explanation(_("A score."), text)
        return None

    def _explain_importance(self, k: int) -> Explanation:
        found = self.importance.finished()
        intact = Num(found.intact, "s", Id("importance score"))
        shuffled = Num(found.shuffled.item(k), "s′", Id("importance score", (k,)))
        text = _(
            "The score is s with the rows as they are, and s′ with the values of “{column}” shuffled among "
            "the {rows} rows."
        ).format(column=brief(self._problem.column_names()[k]), rows=i18n.integer(found.rows))
        note = _("s′ is the mean of {count} shuffles.").format(count=found.shuffles) * (found.shuffles > 1)
        formula = math("# − #", *((intact, shuffled) if self._classes else (shuffled, intact)))
        return Explanation(_("Permutation importance."), text, [Equation(self.harm(k), formula)], note)
