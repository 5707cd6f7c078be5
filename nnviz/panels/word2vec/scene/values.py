"""One example by hand: its quantities with their formulas, and the steps that work them out."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nnviz.core.formula import Id, Node, Num, Role, Row, Word, math, total
from nnviz.core.quantity import EntryFormula, Quantity
from nnviz.core.steps import Part, Steps
from nnviz.core.words.tree_softmax import PROBABILITIES, RIGHT_BRANCHES, TreeSoftmax
from nnviz.model.arrays import Array
from nnviz.model.word2vec.example import ExampleRecipe, trace
from nnviz.model.word2vec.objectives import Tables
from nnviz.model.word2vec.sampling import POWER, noise_distribution

Names = tuple[tuple[str, ...], ...]  # of each table's rows
INPUT, OUTPUT = 0, 1  # the two tables
SCORED_ROWS = Id("scored rows")  # which output vectors take part: known from the draw, the path or the scores
_MOST_TERMS, _LONGEST_SUM = 4, 300
_CROSS_ENTROPY = "−Σ_{y=1} ln ŷ − Σ_{y=0} ln(1 − ŷ)"


@dataclass(eq=False)
class _Table(Quantity):
    """Nothing is worked out for a row that the example does not use, so it has no trailing zeros."""

    used: Collection[int] = ()

    def __getitem__(self, index: int | tuple[int, ...]) -> Num:
        number = super().__getitem__(index)
        idle = isinstance(index, tuple) and index[0] not in self.used
        return replace(number, given=True) if idle and not self.given else number


def _times(count: int, term: Node) -> Node:
    return term if count == 1 else math(f"{count} × #", term)


def _sum(places: Collection[int], term: Callable[[int], Node]) -> Row | None:
    """Over a large vocabulary the Σ stands alone, since making its terms would stall the window."""
    return total(map(term, places), most=_MOST_TERMS) if len(places) <= _LONGEST_SUM else None


class ExampleValues:
    """Arrays have a row for every word or node. One that was drawn twice counts twice in its δ.

    A step is about `Id(its name, the entry that its card works out in full)`.
    """

    def __init__(self, recipe: ExampleRecipe, tables: Tables, turn: int, names: Names, means: bool) -> None:
        self.recipe, self.names, self.objective = recipe, names, recipe.objective
        self.example = recipe.example(turn)
        self.picked = bool(recipe.picked(turn))
        self.rate = Num(recipe.rate_at(turn), "η", Id("rate"), given=True)
        self.trace = found = trace(tables, recipe.block(tables, turn), self.rate.value)
        self.old = Tables(tables.inputs.copy(), tables.outputs.copy())
        self.new = Tables(found.inputs.applied_to(tables.inputs), found.outputs.applied_to(tables.outputs))
        self.times = Counter(found.input_rows.tolist()), Counter(found.output_rows.tolist())  # rows in use
        self.dimensions: int = tables.inputs.shape[1]
        # The row that the card works out in full: the true word's, or the root.
        self.focus = 0 if self.objective == "hierarchical" else self.example.target

        self.steps = Steps()
        self.vectors = (
            self._table(INPUT, "v", "W^{(1)}", "v_{#,#}", self.old.inputs),
            self._table(OUTPUT, "u", "W^{(2)}", "v′_{#,#}", self.old.outputs),
        )
        self.counts = self.steps.define(Quantity("count", "n", recipe.counts, given=True, axes=names[:1]))
        self.y = self._per_score(Quantity("y", "y", found.labels, given=True))
        self._look_up(means)
        {"softmax": self._softmax, "negative": self._sample, "hierarchical": self._descend}[self.objective]()
        self._backward()
        self._update()

    def _look_up(self, averages: bool) -> None:
        steps, inputs, v = self.steps, self.example.inputs, self.vectors[INPUT]
        ones = np.bincount(inputs, minlength=len(v))
        self.x = steps.define(Quantity("x", "x", ones, given=True, axes=(self.names[INPUT],)))

        def mean(i: int) -> Row:
            terms = total((v[row, i] for row in inputs), most=_MOST_TERMS)
            return terms if len(inputs) == 1 else math(rf"\frac{{#}}{{{len(inputs)}}}", terms)

        def rule(i: int) -> Row | None:
            return None if len(inputs) == 1 else math(rf"\frac{{Σ_w v_{{w,{i + 1}}}}}{{C}}")

        self.h = steps.define(Quantity("h", "h", self.trace.hidden, mean, rule, role="signed"))
        steps.add(about=Id("example"))
        steps.add(self.x, about=Id("one-hot"))
        steps.add(*([self.h] if len(inputs) == 1 else []), about=Id("lookup"), gives_away=[self.h])
        if averages:
            steps.add(self.h, about=Id("mean", (0,)), gives_away=[self.h])

    def _score(self, symbol: str, labels: tuple[str, ...]) -> None:
        h, u = self.h, self.vectors[OUTPUT]

        def dot(row: int) -> Row | None:
            return _sum(range(len(h)), lambda i: math("# × #", h[i], u[row, i]))

        def rule(row: int) -> Row:
            return math("h · v′_{#}", Word(self.names[OUTPUT][row]))

        self.z = self._per_score(Quantity("z", symbol, self.trace.scores, dot, rule, axes=(labels,)))
        self.steps.add(SCORED_ROWS, self.z, about=Id("scores", (self.focus,)), gives_away=[self.z])

    def _predict(self, predictions: Quantity, *on_the_way: Part) -> None:
        self.p = self._per_score(predictions)
        self.steps.add(*on_the_way, self.p, about=Id("predictions", (self.focus,)), gives_away=[self.p])

    def _sigmoid(self, row: int) -> Row:
        return math(r"\frac{1}{1 + e^{−#}}", self.z[row])

    def _softmax(self) -> None:
        self._score("z", words := self.names[OUTPUT])
        z, powers = self.z, self.trace.exponentials

        def sum_of_powers() -> Row | None:
            return _sum(range(len(z)), lambda row: math("e^{#}", z[row]))

        def share(row: int) -> Row | None:
            return None if self.overflows else math(r"\frac{e^{#}}{#}", z[row], self.exp_sum[()])

        def rule(row: int) -> Row | None:
            return math("softmax(z)_{#}", Word(words[row])) if self.overflows else None

        exp = Quantity("exp", "e^z", powers, lambda row: math("exp(#)", z[row]), entry="e^{z_{#}}")
        self.exp = self._per_score(exp)
        with np.errstate(over="ignore"):
            self.exp_sum = self._single("exp sum", "S", powers.sum(), sum_of_powers, "Σ_w e^{z_w}")
        self._predict(Quantity("p", "ŷ", self.trace.predictions, share, rule), self.exp, self.exp_sum)
        self._lose(lambda: math("−ln(#)", self.p[self.focus]))

    def _sample(self) -> None:
        steps, target, counts = self.steps, self.example.target, self.counts

        def power(row: int) -> Row:
            return math(f"#^{{{POWER}}}", counts[row])

        def sum_of_powers() -> Row | None:
            return _sum([row for row in range(len(counts)) if row != target], power)

        def share(row: int) -> Row | None:
            return None if row == target else math(r"\frac{#}{#}", power(row), self.power_sum[()])

        def rule(row: int) -> Row | None:
            return None if row == target else math(rf"\frac{{#}}{{Σ_w n_w^{{{POWER}}}}}", power(row))

        whole = np.sum(np.delete(counts.values, target) ** POWER)
        self.power_sum = self._single("power sum", "Z", whole, sum_of_powers, f"Σ_w n_w^{{{POWER}}}")
        chances = noise_distribution(counts.values, target)
        self.noise = Quantity("noise", "P", chances, share, rule, entry="P(#)", axes=counts.axes)
        steps.define(self.noise)
        draw = Id("draw", (int(self.trace.output_rows[-1]),))
        steps.add(SCORED_ROWS, self.power_sum, self.noise, about=draw, gives_away=[self.noise])
        self._score("s", self.names[OUTPUT])
        self._predict(
            Quantity("p", "ŷ", self.trace.predictions, self._sigmoid, lambda k: math("σ(#)", self.z[k]))
        )
        self._lose(lambda: self._cross_entropy(self.p), _CROSS_ENTROPY)

    def _descend(self) -> None:
        """Its scores and predictions have the ids and the symbols of those in the tree."""
        steps, nodes = self.steps, tuple(name.removeprefix("n") for name in self.names[OUTPUT])

        steps.add(SCORED_ROWS, about=Id("path"))
        self._score("s", nodes)
        lefts = Quantity("p", "ŷ", self.trace.predictions, self._sigmoid, entry="σ(s_{#})", axes=(nodes,))
        self._predict(lefts, RIGHT_BRANCHES)
        steps.add(PROBABILITIES, about=Id("product"))
        self._lose(lambda: math("−ln(#)", self.tree.probability(self.example.target)))

    def _lose(self, formula: EntryFormula, rule: str = "") -> None:
        self.loss = self._single("loss", "L", self.trace.loss, formula, rule)
        self.steps.add(self.loss)

    def _cross_entropy(self, predictions: Quantity) -> Row | None:
        if max(self.trace.loss, self.trace.loss_after) > 20:  # 1 − ŷ would be lost in rounding
            return None
        terms = (
            _times(count, math("ln(#)" if self.y[row].value else "ln(1 − #)", predictions[row]))
            for row, count in self.times[OUTPUT].items()
        )
        return math("−(#)", total(terms, most=_MOST_TERMS))

    def _backward(self) -> None:
        steps, found, u = self.steps, self.trace, self.vectors[OUTPUT]
        (inputs, outputs), size = self.times, len(self.example.inputs)

        def error(row: int) -> Row:
            difference = math("# − #", self.p[row], self.y[row])
            return difference if outputs[row] == 1 else math(f"{outputs[row]} × (#)", difference)

        def output_gradient(row: int, i: int) -> Row | None:
            return math("# × #", delta[row], self.h[i]) if row in outputs else None

        def input_gradient(row: int, i: int) -> Row | None:
            share = "#" if size == 1 else rf"\frac{{#}}{{{size}}}"
            return math(share, _times(inputs[row], self.gh[i])) if row in inputs else None

        errors = found.score_gradients * [outputs[row] for row in found.output_rows.tolist()]
        self.delta = delta = self._per_score(Quantity("delta", "δ", errors, error, role="gradient"))
        self.gh = steps.define(
            Quantity(
                "gh",
                r"\frac{∂L}{∂h}",
                found.hidden_gradient,
                lambda i: _sum(outputs, lambda row: math("# × #", delta[row], u[row, i])),
                lambda i: math(f"Σ_j δ_j v′_{{j,{i + 1}}}"),
                entry=r"\frac{∂L}{∂h_{#}}",
                role="gradient",
            )
        )
        slopes = Tables(np.zeros(self.old.inputs.shape), np.zeros(self.old.outputs.shape))
        slopes.inputs[found.inputs.rows] = found.inputs.gradients
        slopes.outputs[found.outputs.rows] = found.outputs.gradients
        self.gradients = gv, gu = (
            self._table(
                INPUT, "gv", r"\frac{∂L}{∂W^{(1)}}", r"\frac{∂L}{∂v_{#,#}}", slopes.inputs, input_gradient
            ),
            self._table(
                OUTPUT, "gu", r"\frac{∂L}{∂W^{(2)}}", r"\frac{∂L}{∂v′_{#,#}}", slopes.outputs, output_gradient
            ),
        )
        steps.add(delta, about=Id("errors", (self.focus,)), gives_away=[delta])
        steps.add(gu, about=Id("output gradients", (self.focus, 0)))
        steps.add(self.gh, about=Id("hidden gradient", (0,)), gives_away=[self.gh])
        alike = [Id("gv", (row,)) for row in inputs]
        steps.add(gv, about=Id("input gradients", (self.example.inputs[0], 0)), gives_away=alike)

    def _update(self) -> None:
        steps, found, is_softmax = self.steps, self.trace, self.objective == "softmax"

        def descent(table: int) -> EntryFormula:
            old, gradient = self.vectors[table], self.gradients[table]
            return lambda *place: math("# − # × #", old[place], self.rate, gradient[place])

        self.updated = (
            self._table(INPUT, "nv", "{W^{(1)}}^+", "v^+_{#,#}", self.new.inputs, descent(INPUT)),
            self._table(OUTPUT, "nu", "{W^{(2)}}^+", "v′^+_{#,#}", self.new.outputs, descent(OUTPUT)),
        )

        def rule(row: int) -> Row:
            template = "softmax(z^+)_{#}" if is_softmax else "σ(h^+ · v′^+_{#})"
            return math(template, Word(self.names[OUTPUT][row]))

        self.p_after = after = self._per_score(Quantity("p after", "ŷ^+", found.predictions_after, rule=rule))

        def loss() -> Row | None:
            return math("−ln(#)", after[self.focus]) if is_softmax else self._cross_entropy(after)

        rule_of_loss = "" if is_softmax else _CROSS_ENTROPY
        self.loss_after = self._single("loss after", "L^+", found.loss_after, loss, rule_of_loss)
        steps.add(self.updated[OUTPUT], about=Id("output update", (self.focus, 0)))
        steps.add(self.updated[INPUT], about=Id("input update", (self.example.inputs[0], 0)))
        steps.add(after, self.loss_after, about=Id("result"))

    def _single(self, name: str, symbol: str, value: float, formula: EntryFormula, rule: str) -> Quantity:
        """Unlike `Steps.number`, it makes its formula only on demand: a sum may be long."""
        in_symbols = math(rule) if rule else None
        return self.steps.define(Quantity(name, symbol, np.asarray(value), formula, lambda: in_symbols))

    def _table(
        self, table: int, name: str, symbol: str, entry: str, values: Array, how: EntryFormula | None = None
    ) -> Quantity:
        role: Role = "gradient" if "∂" in symbol else "signed"
        axes, used = (self.names[table],), self.times[table]
        whole = _Table(name, symbol, values, how, role=role, given=not how, entry=entry, axes=axes, used=used)
        return self.steps.define(whole)

    def _per_score(self, scored: Quantity) -> Quantity:
        """Defines a vector with a place for each output row, and these values in those that are scored."""
        whole = np.zeros(len(self.old.outputs))
        whole[self.trace.output_rows] = scored.values
        return self.steps.define(replace(scored, values=whole, axes=scored.axes or (self.names[OUTPUT],)))

    @cached_property
    def by_score(self) -> dict[str, Quantity]:
        """Those that mean something only in the rows that are scored."""
        return {vector.name: vector for vector in (self.z, self.p, self.y, self.delta, self.p_after)}

    @cached_property
    def changed(self) -> list[set[int]]:
        """The rows of each table that the update changes."""
        pairs = zip(self.old, self.new, strict=True)
        return [set(np.flatnonzero((old != new).any(axis=1)).tolist()) for old, new in pairs]

    @cached_property
    def tree(self) -> TreeSoftmax:
        u = self.vectors[OUTPUT]
        return TreeSoftmax(self.recipe.tree, self.names[INPUT], self.h, u.values, lambda k, j: u[k, j])

    @cached_property
    def frequencies(self) -> Array:
        """Each word's chance to be drawn if the counts were not raised to a power."""
        counts = np.where(self.noise.values > 0, self.recipe.counts, 0)
        return np.asarray(counts / counts.sum())

    @property
    def overflows(self) -> bool:
        """Whether a calculator would fail on the softmax as it is written."""
        return not np.abs(self.trace.scores).max() < 500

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
