"""The steps of hierarchical softmax: down the true word's path, to the loss, and back to an update."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Matrix, Num, Row, math, matrix, total
from nnviz.core.frame import Notice
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Changes, replaced
from nnviz.core.steps import SteppedFrame
from nnviz.core.words.tree_softmax import LEFT_BRANCHES, PROBABILITIES, RIGHT_BRANCHES, TOTAL, TreeSoftmax
from nnviz.i18n import N_, _, integer, number
from nnviz.model.arrays import Array
from nnviz.model.word2vec.example import Example, block_of_one, forks, trace
from nnviz.model.word2vec.objectives import Tables
from nnviz.panels.huffman.scene.frame import HuffmanFrame, not_found
from nnviz.panels.huffman.scene.settings import MOST_VECTORS, HuffmanSettings

_MOST_DRAWN = 100_000  # vectors, which then repeat: drawing a million would stall the window
INPUT = -1  # the row of h, among those of the nodes' vectors


@lru_cache(maxsize=2)
def _seeded(count: int, dimensions: int) -> Array:
    drawn = np.random.default_rng(0).integers(-9, 10, (min(count, _MOST_DRAWN), dimensions)) / 10
    return np.resize(drawn, (count, dimensions))


class Vector(NamedTuple):
    """h, or the vector of an inner node."""

    old: Quantity
    gradient: Quantity
    new: Quantity


class SoftmaxFrame(SteppedFrame[HuffmanSettings], HuffmanFrame):
    """There may be a million nodes, so the quantities of each are defined when they are first asked for."""

    words = {  # noqa: RUF012
        "loss": (N_("The loss."), N_("It is small when the true word is likely.")),
        "error": (
            N_("A node’s error."),
            N_("It is σ(s) minus the label y, which is 1 if the path goes left and 0 if right."),
        ),
        "gradient": (N_("The gradient of a node’s vector."), N_("It is the node’s error times h.")),
        "hidden gradient": (
            N_("The gradient of h."),
            N_("Each node on the path adds its vector, times its error."),
        ),
        "updated": (N_("The update."), N_("Each number takes a small step against its gradient.")),
    }

    def calculate(self, settings: HuffmanSettings) -> None:
        tree, steps = self.tree, self.steps
        self.found = self.tally.find(settings.target_word)
        self.target = int(self.tally.ranking[0]) if self.found is None else self.found
        self.path = tree.path(self.target)
        self.vectors = _seeded(len(tree.children), settings.dimensions)
        if given := settings.node_vectors[: len(self.vectors)]:
            self.vectors = np.concatenate((given, self.vectors[len(given) :]))
        tables = Tables(np.array([settings.input_vector], float), self.vectors)
        block = block_of_one(tables, Example((0,), self.target), "hierarchical", tree=tree)
        self.trace = trace(tables, block, settings.learning_rate)
        self.rate = Num(settings.learning_rate, "η", given=True, decimals=8)
        self.vector, self.error = cache(self._node_vector), cache(self._error)
        self.h = self._input_vector()
        self.example = example = TreeSoftmax(
            tree, self.tally.names, self.h.old, self.vectors, lambda k, j: self.vector(k).old[j]
        )

        for k in self.path:
            steps.add(Id(LEFT_BRANCHES.name, (k,)), Id(RIGHT_BRANCHES.name, (k,)), about=Id("fork", (k,)))
        steps.add(probability := example.probability(self.target))
        steps.add(LEFT_BRANCHES, RIGHT_BRANCHES, PROBABILITIES, TOTAL)
        self.loss = steps.number("loss", "L", self.trace.loss, math("−ln(#)", probability))
        steps.add(self.loss)
        for k in self.path:
            steps.add(Id("error", (k,)), Id("gradient", (k,)))
        steps.add(self.h.gradient)
        steps.add(Id("updated"))

    def _input_vector(self) -> Vector:
        def slope(j: int) -> Row:
            terms = [math("# × #", self.error(k), self.vector(k).old[j]) for k in self.path]
            return total(terms, most=4) if terms else math("0")

        values, slopes = self.trace.hidden, self.trace.hidden_gradient
        old = Quantity("vector", r"\bold{h}", values, role="signed", given=True, entry="h_#", at=(INPUT,))
        symbol, entry = _slope(old.symbol), _slope("h_#")
        gradient = Quantity("hidden gradient", symbol, slopes, slope, role="gradient", entry=entry)
        return self._with_update(old, gradient, self.trace.inputs.new[0])

    def _node_vector(self, k: int) -> Vector:
        values, slopes, entry = self.vectors[k], np.zeros(self.settings.dimensions), f"v′_{{{k},#}}"
        old = Quantity(
            "vector", rf"\bold{{v}}′_{{{k}}}", values, role="signed", given=True, entry=entry, at=(k,)
        )
        if k in self.path:
            place = self.path.index(k)
            slopes, values = self.trace.output_gradients[place], self.trace.outputs.new[place]

        def slope(j: int) -> Row:
            return math("# × #", self.error(k), self.h.old[j])

        symbol, entry = _slope(old.symbol), _slope(entry)
        gradient = Quantity("gradient", symbol, slopes, slope, role="gradient", entry=entry, at=(k,))
        return self._with_update(old, gradient, values)

    def _with_update(self, old: Quantity, gradient: Quantity, values: Array) -> Vector:
        def descent(j: int) -> Row:
            return math("# − # × #", old[j], self.rate, gradient[j])

        symbol, entry = f"{old.symbol}^{{+}}", f"{old.entry}^{{+}}"
        new = Quantity("updated", symbol, values, descent, role="signed", entry=entry, at=old.at)
        return Vector(old, self.steps.define(gradient), self.steps.define(new))

    def _error(self, k: int) -> Num:
        """∂L/∂sₖ."""
        value, formula, rule = 0, math("0"), None
        if k in self.path:
            place = self.path.index(k)
            label = Num(float(self.trace.labels[place]), f"y_{{{k}}}", given=True)
            value = self.trace.score_gradients[place]
            formula = math("# − #", self.example.branch(int(self.tree.children[k, 0])), label)
            rule = math(r"\frac{∂L}{∂#} = #", self.example.score(k), formula)
        error = Quantity(
            "error", f"δ_{{{k}}}", np.asarray(value), lambda: formula, lambda: rule, role="gradient", at=(k,)
        )
        return self.steps.define(error)[()]

    def changed(self, k: int, j: int, value: float) -> Changes:
        if k == INPUT:
            return {"input_vector": replaced(self.settings.input_vector, j, value)}
        given = self.settings.node_vectors
        return {"node_vectors": replaced((*given, *self.vectors[len(given) : k + 1].tolist()), (k, j), value)}

    def applied(self) -> Changes | None:
        """The vectors after the update, to take another step from. None if some cannot be kept."""
        if any(k >= MOST_VECTORS for k in self.path):
            return None
        kept = max(len(self.settings.node_vectors), max(self.path, default=-1) + 1)
        vectors = self.trace.outputs.applied_to(self.vectors[:kept])
        return {"input_vector": self.trace.inputs.new[0], "node_vectors": vectors}

    @property
    def present_node(self) -> int | None:
        """k of the node whose branches or whose gradient this step computes."""
        return self.now.about.place[0] if self.topic in ("fork", "gradient") else None

    @property
    def lit(self) -> int:
        return self.example.way(self.target)[self.step - 1] if self.topic == "fork" else self.target

    def explanation(self) -> Explanation | None:
        return self._step_card(self.now.about) if self.step else None

    def _step_card(self, about: Id) -> Explanation | None:
        example, h = self.example, self.h
        match about:
            case Id("fork", (k,)):
                text = (
                    _("The true word is to the left, which has the probability σ(s).")
                    if self.trace.labels[self.path.index(k)]
                    else _("The true word is to the right, which has the probability σ(−s).")
                )
                equations = [example.score_equation(k), example.branch_equation(self.lit)]
                return Explanation(_("Left or right?"), text, equations)
            case Id("gradient", (k,)):
                text = _("Its error δ is σ(s) minus the label y, which is 1 for left and 0 for right.")
                product = Equation(_row(self.vector(k).gradient), math("# × #", self.error(k), _row(h.old)))
                equations = [*self.steps.equations(Id("error", (k,))), product]
                return Explanation(_("The gradient of a node’s vector."), text, equations)
            case Id("hidden gradient"):
                terms = [math("# × #", self.error(k), matrix([self.vector(k).old])) for k in self.path]
                formula = total(terms, most=3) if terms else None
                return self.card(about, [Equation(_row(h.gradient), formula, math(r"Σ_k δ_k \bold{v}′_k"))])
            case Id("updated"):
                text = _("Besides h, only {count} of the {all} node vectors move.")
                before, after = (number(n, self.decimals) for n in (self.trace.loss, self.trace.loss_after))
                return Explanation(
                    _("The update."),
                    text.format(count=len(self.path), all=integer(len(self.vectors))),
                    [Equation(_row(h.new), math("# − # × #", _row(h.old), self.rate, _row(h.gradient)))],
                    _("The loss goes from {before} to {after}.").format(before=before, after=after),
                )
        return example.explain(about) or self.card(about, self.steps.equations(about))

    def questions(self) -> list[Explanation]:
        """Both branches of each node, since δ needs σ(s), and none of the other words."""
        example, asked = self.example, []
        for k in self.path:
            branches = map(example.branch_equation, self.tree.children[k].tolist())
            asked.append(Explanation(_("Left or right?"), equations=[example.score_equation(k), *branches]))
        later = (step.about for step in self.steps.order[1 + len(self.path) :] if step.about != TOTAL)
        return [*asked, *filter(None, map(self._step_card, later))]

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        """A node's two branches sum to 1."""
        return asked.union(self.now.computes) if asked and self.topic == "fork" else asked

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("node", (node,)):
                k = node - self.tree.leaf_count
                id = Id("probability", (node,)) if k < 0 else Id("z", (k,))
            case Id("error" | "gradient" | "updated", (k, *_)) if 0 <= k < len(self.vectors):
                self.vector(k), self.error(k)  # which defines their quantities
        return self.example.explain(id) or super().explain(id)

    def card(self, about: Id, equations: Sequence[Equation]) -> Explanation:
        card = super().card(about, equations)
        if about.name in ("error", "gradient") and about.place[0] not in self.path:
            text = _("This node is not on the true word’s path, so the loss does not depend on it.")
            return replace(card, text=text)
        return card

    def notice(self) -> Notice | None:
        if self.found is None and self.settings.target_word:
            name = self.tally.names[self.target][:40]
            instead = _("The true word is “{symbol}” instead.").format(symbol=name)
            return Notice(f"{not_found(self.settings.target_word)} {instead}", alarm=False)
        return super().notice()

    def exercise(self, seed: int) -> Changes:
        random, shape = np.random.default_rng(seed), (min(self.tree.leaf_count, 50), self.settings.dimensions)
        first, *others = (random.choice(np.r_[-5:0, 1:6], shape) / 10).tolist()
        target = self.tally.symbols[random.choice(self.frequent)]
        return {"input_vector": first, "node_vectors": others, "target_word": target}

    def numbers(self) -> dict[str, object]:
        result = self.trace
        errors, gradients = np.zeros(len(self.vectors)), np.zeros_like(self.vectors)
        errors[self.path], gradients[self.path] = result.score_gradients, result.output_gradients
        return super().numbers() | {
            "target_word": self.tally.symbols[self.target],
            "node_scores": forks(result.hidden, self.vectors)[0],
            "path_scores": result.scores,
            "path_probabilities": result.label_probabilities,
            "probability": self.example.probability(self.target).value,
            "word_probabilities": self.example.probabilities,
            "probability_sum": self.example.total.value,
            "loss": result.loss,
            "grad_node_scores": errors,
            "grad_input_vector": result.hidden_gradient,
            "grad_node_vectors": gradients,
            "updated_input_vector": result.inputs.new[0],
            "updated_node_vectors": result.outputs.applied_to(self.vectors),
            "loss_after": result.loss_after,
        }


def _slope(symbol: str) -> str:
    return rf"\frac{{∂L}}{{∂{symbol}}}"


def _row(vector: Quantity) -> Matrix:
    return matrix([vector], vector.symbol)
