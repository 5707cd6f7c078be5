"""One example's numbers, each with its symbol and its id: a kind, and then a row, a column or both."""

from collections import Counter
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from nnviz.core.formula import Num, Role, Row, Word, math
from nnviz.core.words.tree_softmax import TreeSoftmax
from nnviz.model.arrays import Array
from nnviz.model.projection import analogy_plane, pca
from nnviz.model.word2vec.example import trace
from nnviz.model.word2vec.objectives import Tables
from nnviz.model.word2vec.recipe import ExampleRecipe
from nnviz.model.word2vec.sampling import POWER, noise_distribution
from nnviz.panels.word2vec.scene.steps import StepName

INPUT, OUTPUT = 0, 1  # the two tables


class Kind(NamedTuple):
    symbol: str  # @ is the row's name, and $ the column's number
    step: StepName  # the one that computes it
    table: int | None = None  # whose rows it goes with
    role: Role = "plain"
    given: bool = False


KINDS = {
    "v": Kind("v_{@,$}", "start", INPUT, "signed", True),
    "u": Kind("v′_{@,$}", "start", OUTPUT, "signed", True),
    "x": Kind("x_{@}", "one-hot", INPUT, given=True),
    "h": Kind("h_$", "lookup", None, "signed"),
    "count": Kind("n_{@}", "start", INPUT, given=True),
    "power sum": Kind("Z", "draw"),
    "noise": Kind("P(@)", "draw", INPUT),
    "z": Kind("s_{@}", "scores", OUTPUT),
    "exp": Kind("e^{z_{@}}", "predictions", OUTPUT),
    "exp sum": Kind("S", "predictions"),
    "p": Kind("ŷ_{@}", "predictions", OUTPUT),
    "y": Kind("y_{@}", "start", OUTPUT, given=True),
    "loss": Kind("L", "loss"),
    "delta": Kind("δ_{@}", "errors", OUTPUT, "gradient"),
    "gu": Kind("∂L/∂v′_{@,$}", "output gradients", OUTPUT, "gradient"),
    "gh": Kind("∂L/∂h_$", "hidden gradient", None, "gradient"),
    "gv": Kind("∂L/∂v_{@,$}", "input gradients", INPUT, "gradient"),
    "nu": Kind("v′^+_{@,$}", "output update", OUTPUT, "signed"),
    "nv": Kind("v^+_{@,$}", "input update", INPUT, "signed"),
    "p after": Kind("ŷ^+_{@}", "result", OUTPUT),
    "loss after": Kind("L^+", "result"),
}
OLD, GRADIENT, NEW = ("v", "u"), ("gv", "gu"), ("nv", "nu")  # each table's kinds


@lru_cache(maxsize=8192)
def _symbol(template: str, name: str, column: int) -> Row:
    return math(template.replace("$", f"{{{column + 1}}}").replace("@", "#"), Word(name))


class ExampleValues:
    """Arrays have a row for every word or node. One that was drawn twice counts twice in its δ."""

    def __init__(
        self, recipe: ExampleRecipe, tables: Tables, turn: int, names: tuple[tuple[str, ...], ...]
    ) -> None:
        self.recipe, self.names, self.objective = recipe, names, recipe.objective
        self.example = recipe.example(turn)
        self.picked = bool(recipe.picked(turn))
        self.rate = Num(recipe.rate_at(turn), "η", ("rate",), given=True)
        self.trace = found = trace(tables, recipe.block(tables, turn), self.rate.value)
        self.old = Tables(tables.inputs.copy(), tables.outputs.copy())
        self.new = Tables(found.inputs.applied_to(tables.inputs), found.outputs.applied_to(tables.outputs))
        self.times = Counter(found.input_rows.tolist()), Counter(found.output_rows.tolist())  # rows in use
        self.dimensions: int = tables.inputs.shape[1]
        self.score = "z" if self.objective == "softmax" else "s"
        # The row that the card works out in full: the true word's, or the root.
        self.focus = 0 if self.objective == "hierarchical" else self.example.target
        self._made: dict[tuple[object, ...], Num] = {}

    @cached_property
    def changed(self) -> list[set[int]]:
        """The rows of each table that the update changes."""
        pairs = zip(self.old, self.new, strict=True)
        return [set(np.flatnonzero((old != new).any(axis=1)).tolist()) for old, new in pairs]

    @cached_property
    def arrays(self) -> dict[str, Array]:
        found, counts = self.trace, self.recipe.counts

        def spread(table: int, rows: Array, values: Array, summed: bool = False) -> Array:
            whole = np.zeros((len(self.old[table]), *values.shape[1:]))
            if summed:
                np.add.at(whole, rows, values)
            else:
                whole[rows] = values
            return whole

        by_score = {
            "z": found.scores,
            "exp": found.exponentials,
            "p": found.predictions,
            "y": found.labels,
            "p after": found.predictions_after,
        }
        with np.errstate(over="ignore"):
            exp_sum = found.exponentials.sum()
        return {
            **{kind: spread(OUTPUT, found.output_rows, values) for kind, values in by_score.items()},
            **dict(zip((*OLD, *NEW), (*self.old, *self.new), strict=True)),
            "x": np.bincount(found.input_rows, minlength=len(counts)),
            "h": found.hidden,
            "count": counts,
            "power sum": np.sum(np.delete(counts, self.example.target) ** POWER),
            "noise": noise_distribution(counts, self.example.target),
            "exp sum": exp_sum,
            "loss": np.array(found.loss),
            "delta": spread(OUTPUT, found.output_rows, found.score_gradients, summed=True),
            "gh": found.hidden_gradient,
            "gv": spread(INPUT, found.inputs.rows, found.inputs.gradients),
            "gu": spread(OUTPUT, found.outputs.rows, found.outputs.gradients),
            "loss after": np.array(found.loss_after),
        }

    @cached_property
    def tree(self) -> TreeSoftmax:
        hidden, vector = partial(self, "h"), partial(self, "u")
        tree, words = self.recipe.tree, self.names[INPUT]
        return TreeSoftmax(tree, words, self.example.target, self.trace, self.old.outputs, hidden, vector)

    @cached_property
    def frequencies(self) -> Array:
        """Each word's chance to be drawn if the counts were not raised to a power."""
        counts = np.where(self.arrays["noise"] > 0, self.recipe.counts, 0)
        return np.asarray(counts / counts.sum())

    @property
    def overflows(self) -> bool:
        """Whether a calculator would fail on the softmax as it is written."""
        return not np.abs(self.trace.scores).max() < 500

    def forces(self, rows: list[int]) -> tuple[Array, Array, Array]:
        """In a plane that holds h: h itself, these output vectors, and where a step with η = 1 takes them."""
        hidden, vectors = self.trace.hidden, self.old.outputs[rows]
        plane = pca(vectors) if self.dimensions <= 2 else analogy_plane(vectors[0], 0 * hidden, hidden)
        return plane(hidden), plane(vectors), plane(vectors - self.arrays["gu"][rows])

    def left_of(self, node: int) -> int:
        return int(self.recipe.tree.children[node, 0])

    def __call__(self, kind: str, *place: int) -> Num:
        if self.objective == "hierarchical" and kind in ("z", "p"):  # the very numbers that the tree shows
            return self.tree.score(*place) if kind == "z" else self.tree.branch(self.left_of(*place))
        if (id := (kind, *place)) not in self._made:
            about = KINDS[kind]
            name = "" if about.table is None else self.names[about.table][place[0]]
            template = self.score + about.symbol[1:] if kind == "z" else about.symbol
            symbol = _symbol(template, name, place[-1] if "$" in template else 0)
            idle = about.table is not None and len(place) == 2 and place[0] not in self.times[about.table]
            self._made[id] = Num(float(self.arrays[kind][place]), symbol, id, about.role, about.given or idle)
        return self._made[id]

    def has(self, id: object) -> bool:
        """Whether `id` names one of this example's numbers."""
        if not (isinstance(id, tuple) and id and id[0] in KINDS):
            return False
        kind, *place = id
        shape = np.shape(self.arrays[kind])
        if len(place) != len(shape) or not all(
            k in range(size) for k, size in zip(place, shape, strict=True)
        ):
            return False
        only = {"noise": "negative", "power sum": "negative", "exp": "softmax", "exp sum": "softmax"}
        scored = KINDS[kind].table != OUTPUT or len(place) > 1 or place[0] in self.times[OUTPUT]
        return scored and only.get(kind, self.objective) == self.objective

    def rows(self, table: int, most: int) -> list[int]:
        """At most `most` rows to show, in order: first those in use, or the softmax's likeliest words."""
        size = len(self.old[table])
        if size <= most:
            return list(range(size))
        first = list(self.times[table])
        if table == OUTPUT and self.objective == "softmax":
            first = [self.focus, *np.argsort(-self.trace.scores, kind="stable")[:most].tolist()]
        return sorted(list(dict.fromkeys([*first, *range(most)]))[:most])

    def rows_in_use(self, table: int, most: int) -> list[int]:
        if table == OUTPUT and self.objective == "softmax":
            return self.rows(table, most)
        return list(self.times[table])[:most]
