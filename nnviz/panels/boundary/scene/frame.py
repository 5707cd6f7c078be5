"""The network as it stands: its answer over the plane, each neuron's response, and its scores."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from nnviz import i18n
from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num
from nnviz.core.runs.divergence import Suspect, set_by_hand
from nnviz.core.runs.network import NetworkRun
from nnviz.core.runs.scene import Progress
from nnviz.core.settings import Changes
from nnviz.core.supervised import learning
from nnviz.core.supervised.field import Field
from nnviz.core.supervised.honesty import twins
from nnviz.core.supervised.learning import PARTS
from nnviz.core.supervised.problem import as_shade, iris, row_facts
from nnviz.core.supervised.settings import MOST_NEURONS, suspects_among
from nnviz.core.supervised.units import units_of
from nnviz.formats.errors import InputError
from nnviz.formats.networks.writing import scaling_numbers
from nnviz.formats.table import Table
from nnviz.i18n import _
from nnviz.model.activations import PRELU_START
from nnviz.model.arrays import Array
from nnviz.model.backprop import Workspace, trace
from nnviz.model.evaluation import COLUMNS
from nnviz.model.metrics import predicted_classes
from nnviz.model.network import Network
from nnviz.panels.boundary.scene.inspection import Inspection
from nnviz.panels.boundary.scene.prediction import Prediction
from nnviz.panels.boundary.scene.scores import Scores
from nnviz.panels.boundary.scene.settings import (
    CURVE_POINTS,
    MOST_PINNED,
    NO_BRUSH,
    BoundarySettings,
    Page,
    PinnedRun,
    problem_of,
)

_WORK = 5e7  # parameters × grid points in a live frame: a few milliseconds
_LIVE_SIDES, _FINE_SIDE = (21, 97), 193


class BoundaryFrame(learning.LearningFrame[BoundarySettings]):
    def __init__(
        self, settings: BoundarySettings, position: float, data: Table | None, progress: Progress[NetworkRun]
    ) -> None:
        super().__init__(settings, position, data, progress)
        self.run = self.runs[0]
        self.problem = problem = problem_of(settings, data)
        self.samples = samples = problem.samples
        self.axes = self._axes()
        self.ranges = problem.ranges(self.axes)
        paintable = samples.planar and settings.brush < (len(samples.classes) or 2)
        self.brush = settings.brush if paintable else NO_BRUSH
        self._fine: Field | None = None
        self.scores = Scores(problem, self.run)
        if settings.new_row:
            problem.row(settings.new_row)  # which refuses what is not a row of this table

    def _axes(self) -> tuple[int, ...]:
        """The two columns to plot: those asked for, and in place of any that is missing the most telling."""
        columns = [name.casefold() for name in self.samples.inputs]
        if len(columns) <= 2:
            return 0, 1
        asked = [columns.index(name) for name in map(str.casefold, self.settings.axes) if name in columns]
        spare = self.problem.telling_columns if len(set(asked)) < 2 else []
        return tuple(dict.fromkeys(asked + spare))[:2]

    @cached_property
    def network(self) -> Network:
        """As used for prediction: a silenced neuron's outgoing weights are zero."""
        network = self.run.inference_network().copy(np.float64)
        for layer, j in self.settings.silenced:
            network.weights[layer + 1][:, j] = 0
        return network

    @cached_property
    def _cost(self) -> int:
        """Of one point of the grid. An input costs far more than a neuron, since it must be made first."""
        sizes = self.run.architecture.sizes
        return self.run.architecture.parameter_count + 25 * sum(sizes) + 250 * max(sizes[0] - 2, 0)

    @cached_property
    def _live(self) -> Workspace:
        side = int(np.clip((_WORK / self._cost) ** 0.5, *_LIVE_SIDES)) // 4 * 4 + 1
        return trace(self.network.copy(np.float32), self.problem.grid(self.axes, side))

    @cached_property
    def _coarse(self) -> Field:
        return Field(*self.ranges, self._live.z[-1], self._live.a[-1])

    @property
    def field(self) -> Field:
        return self._fine or self._coarse

    def polish(self) -> Iterator[None]:
        """Looks for the cause of any divergence, and then computes a finer field, a few rows at a time."""
        yield from super().polish()
        yield from self._inspect()
        if self._fine is None and self.page == "map" and len(self.samples.inputs) <= MOST_NEURONS:
            grid, scores, outputs = self.problem.grid(self.axes, _FINE_SIDE), [], []
            network = self.network.copy(np.float32)
            for piece in np.array_split(grid, int(2 * len(grid) * self._cost / _WORK) + 1):
                yield
                work = trace(network, piece)
                scores.append(work.z[-1])
                outputs.append(work.a[-1])
            self._fine = Field(*self.ranges, np.hstack(scores), np.hstack(outputs))

    def responses(self, column: int, stride: int = 1) -> Array:
        """(neurons, side, side): each one's output over the plane, scaled to ±1 if it has no such bounds."""
        values = self._coarse.image(self._live.a[column])[:, ::stride, ::stride]
        least = 1 if column == 0 or self.settings.activation in ("tanh", "sigmoid") else 1e-20
        with np.errstate(invalid="ignore"):
            scaled: Array = values / np.maximum(np.abs(values).max(axis=(1, 2), keepdims=True), least)
        return scaled

    @property
    def response_side(self) -> int:
        return self._coarse.side

    def output_shades(self, outputs: Array) -> Array:
        """A regression's, with the targets' range scaled to ±1."""
        return as_shade(self.problem.target_scaler.invert(outputs), self.problem.base)

    def has_weight(self, layer: int, j: int, i: int) -> bool:
        sizes = self.run.architecture.sizes
        return layer < len(sizes) - 1 and j < sizes[layer + 1] and i < sizes[layer]

    def weight(self, layer: int, j: int, i: int) -> Num:
        value = float(self.run.network.matrices[layer][j, i])
        symbol = f"b^{{({layer + 1})}}_{{{j + 1}}}" if i < 0 else f"w^{{({layer + 1})}}_{{{j + 1},{i + 1}}}"
        return Num(value, symbol, Id("w", (layer, j, i)), "signed")

    @cached_property
    def inspection(self) -> Inspection:
        return Inspection(self.problem, self.network)

    @cached_property
    def prediction(self) -> Prediction:
        return Prediction(self.problem, self.network, self.settings.new_row)

    @property
    def page(self) -> Page:
        """With no rows, there is only the map to paint them on."""
        return self.settings.show if len(self.samples.y) else "map"

    @property
    def marks_mistakes(self) -> bool:
        """Whether a point's place on the picture fails to tell if it is classified rightly."""
        sliced = self.page == "map" and len(self.samples.inputs) > 2
        return bool(self.samples.classes) and (sliced or self.page == "hidden")

    def _inspect(self) -> Iterator[None]:
        """What the page on show needs, and a large table has not had time for."""
        if self.problem.from_table:
            yield from twins(self.samples).work()
        if self.marks_mistakes or (self.page == "scores" and not self.samples.classes):
            yield from self.inspection.drawn.work()
        if self.page == "hidden" and self.settings.hidden:
            yield from self.inspection.hidden.work()
        elif self.page == "mistakes":
            yield from self.inspection.judged.work()
        elif self.page == "importance":
            yield from self.inspection.importance.work()

    def line_of(self, index: int) -> int | None:
        """A sample's row in the user's file, or its number among generated points. None if it was painted."""
        row, base = int(self.problem.rows[index]), self.problem.base
        if row >= len(base.y):
            return None
        if not self.problem.from_table:
            return row + 1
        table = iris() if self.settings.dataset == "iris" else self.data
        return int(table.lines[row if base.used is None else base.used[row]])

    def confused(self, actual: int, predicted: int) -> Array:
        """The indices of the points on the map that one cell of the confusion matrix counts."""
        drawn, problem = self.problem.drawn, self.problem
        rows = drawn[
            (self.samples.y[drawn] == actual) & (problem.test[drawn] == (self.scores.judged == "test"))
        ]
        outputs = trace(self.network, problem.inputs_of(rows)).a[-1]
        found: Array = rows[predicted_classes(outputs) == predicted]
        return found

    def facts(self) -> str:
        """What must be known about the rows and their scaling."""
        problem, drawn = self.problem, len(self.problem.drawn)
        thinned = drawn < len(self.samples.y)
        counts = row_facts(len(problem.rows), problem.base.skipped, problem.base.gaps)
        facts = [*counts, *problem.why_no_test()] if thinned or problem.from_table else []
        if thinned:
            facts.append(_("{rows} of them drawn").format(rows=i18n.integer(drawn)))
        if problem.scaled:
            both = _("inputs and target standardised on the training rows")
            facts.append(_("inputs standardised on the training rows") if self.samples.classes else both)
        elif problem.from_table:
            facts.append(_("not standardised"))
        return problem.caption([*facts, *self.scores.repeated_facts()])

    def suspects(self) -> list[Suspect]:
        by_hand = set_by_hand([value for *_place, value in self.settings.nudges], {})
        return (by_hand or learning.changed_midway(self.edits)) + suspects_among(self.settings)

    def afresh(self) -> Changes:
        return {"nudges": ()}

    def index_of(self, row: int) -> int | None:
        """Where the point that strokes call `row` is among the samples."""
        index = int(np.searchsorted(self.problem.rows, row))
        return index if index < len(self.problem.rows) and self.problem.rows[index] == row else None

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("point", (row,)) if (index := self.index_of(row)) is not None:
                return self._explain_point(index)
            case Id("w", (layer, j, i)) if self.has_weight(layer, j, i):
                text = _(
                    "It began at its initial value, and every batch moves it against its gradient. Type over "
                    "it, or drag it."
                )
                title = _("A bias.") if i < 0 else _("A weight.")
                return Explanation(title, text, [Equation(self.weight(layer, j, i))])
            case Id("new" | "new sum" | "answer"):
                return self.prediction.explain(id)
            case Id("importance" | "importance score") if self.page == "importance":
                return self.inspection.explain(id)
            case Id("hidden layer"):
                text = _(
                    "Each row is placed by its values in the last hidden layer, which are all that the "
                    "output sees. More than two are flattened onto their first two principal components."
                )
                return Explanation(_("The hidden representation."), text)
            case Id("slice") if len(self.samples.inputs) > 2:
                columns, medians = enumerate(self.problem.column_names()), self.problem.medians.tolist()
                held = [
                    f"{name} = {self.problem.cell(k, medians[k])}"
                    for k, name in columns
                    if k not in self.axes
                ]
                text = _(
                    "The colours are the network’s prediction with the other inputs at their medians. A "
                    "point has its own values, so it may lie across the line and still be right. A cross "
                    "marks a real mistake. Points with a category, or one of a few whole numbers, are spread "
                    "out."
                )
                return Explanation(_("A slice."), text, note="; ".join(held[:12]) + "; …" * (len(held) > 12))
        return learning.explain_score(self.run, id) or self.scores.explain(id)

    def _explain_point(self, index: int) -> Explanation:
        test = self.problem.test
        part, row = PARTS[int(test[index])], int((test[:index] == test[index]).sum())
        y = self.samples.y[index]
        place = i18n.vector(self.problem.plane(self.axes, np.array([index]))[0], 2)
        if self.samples.gaps or not self.problem.encoding.plain:
            row_values = self.samples.take(np.array([index]))[0]
            cells = (self.problem.cell(k, row_values[k]) for k in self.axes[: len(row_values)])
            place = f"({i18n.separator().join(cells)})"
        text = _("It lies at {place}, and its target is {target}.").format(
            place=place,
            target=f"“{self.problem.class_names()[y]}”" if self.samples.classes else i18n.number(y, 3),
        )
        title = _("A test point.") if test[index] else _("A training point.")
        note = ""
        if self.problem.from_table and (line := self.line_of(index)):
            note = _("It is row {line} of the table.").format(line=line)
        return Explanation(title, text, [learning.row_loss(self.run, part, row)], note)

    def for_network_panel(self, index: int | None) -> Changes:
        """The present weights and one of the samples, or with None the new row, as `network` takes them."""
        network, example = self.network, None if index is None else self.problem.examples(np.array([index]))
        architecture = network.architecture
        if architecture.sizes[0] > MOST_NEURONS:
            message = _("Only networks of up to {most} inputs can be followed step by step.")
            raise InputError(message.format(most=MOST_NEURONS))
        return {
            "input": example.x[0] if example else self.prediction.values[0],
            "target": example.y[0] if example else None,
            "units": units_of(self.problem, self.settings, translated=True)
            if self.problem.from_table
            else None,
            "weights": network.weights,
            "biases": network.biases,
            "activations": architecture.activations,
            "slopes": [float(network.slopes.get(layer, PRELU_START)) for layer in range(architecture.depth)],
            "loss": architecture.loss,
            "learning_rate": self.settings.learning_rate,
        }

    def pinned(self) -> Changes:
        """Keeps the curves so far, in place of the oldest if there are too many."""
        s, history = self.settings, self.run.history[: self.step + 1]
        where = np.linspace(0, len(history) - 1, min(len(history), CURVE_POINTS))
        train, test = (
            tuple(np.interp(where, np.arange(len(history)), np.minimum(curve, 1e100)).tolist())
            if np.isfinite(curve).all()
            else ()
            for curve in (history["train_loss"], history["test_loss"])
        )
        if not train:
            raise InputError(_("There is no loss curve to pin yet."))
        shape = "-".join(map(str, self.run.architecture.sizes))
        activation, optimizer = _(names.ACTIVATIONS[s.activation]), _(names.OPTIMIZERS[s.optimizer])
        label = f"{shape} {activation} {optimizer} η {i18n.number(s.learning_rate)}"
        return {"pinned": (*s.pinned, PinnedRun(label, len(history) - 1, train, test))[-MOST_PINNED:]}

    def _page_numbers(self) -> dict[str, object]:
        """Those that take time are worked out only for the page on show."""
        found: dict[str, object] = {}
        if self.page == "predict" or self.settings.new_row:
            found["prediction"] = self.prediction.numbers()
        if self.page == "importance":
            harm = self.inspection.importance.finished().harm.tolist()
            found["importance"] = dict(zip(self.samples.inputs, harm, strict=True))
        if self.page == "mistakes":
            answers, classes = self.inspection.judged.finished(), self.samples.classes
            found["worst_mistakes"] = [
                {
                    "row": self.line_of(index := answers.rows.item(k)),
                    "true": classes[self.samples.y[index]] if classes else self.samples.y.item(index),
                    "predicted": classes[answers.predicted[k]] if classes else answers.predicted.item(k),
                    "probability": answers.sureness.item(k) if classes else None,
                }
                for k in answers.worst()
            ]
        return found

    def numbers(self) -> dict[str, object]:
        metrics, network = self.run.metrics, self.network
        scores = (*COLUMNS, "train_confusion", "test_confusion")
        return {
            "rows": len(self.samples.y),
            "rows_skipped": self.problem.base.skipped,
            "test_rows": int(self.problem.test.sum()),
            "columns": self.samples.inputs,
            "inputs": self.problem.encoding.input_names(),
            "values_missing": self.samples.gaps,
            "target": self.samples.target,
            "classes": self.samples.classes,
            "epoch": self.epoch,
            **{name: getattr(metrics, name) for name in scores},
            **self.scores.numbers(),
            **self._page_numbers(),
            "diverged": self.run.diverged,
            "weights": network.weights,
            "biases": network.biases,
            "activations": network.architecture.activations,
            **scaling_numbers(network, units_of(self.problem, self.settings)),
        }
