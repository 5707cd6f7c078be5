"""The steps of hierarchical softmax: down the true word's path, to the loss, and back to an update."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Matrix, Num, math, matrix, total
from nnviz.core.frame import Notice
from nnviz.core.settings import Changes, replaced
from nnviz.core.words.tally import Tally
from nnviz.core.words.tree_softmax import TreeSoftmax
from nnviz.i18n import _, integer, number
from nnviz.model.arrays import Array
from nnviz.model.word2vec.example import Example, block_of_one, forks, trace
from nnviz.model.word2vec.objectives import Tables
from nnviz.panels.huffman.scene.mode_steps import ModeSteps, not_found
from nnviz.panels.huffman.scene.settings import MOST_VECTORS, HuffmanSettings

_MOST_DRAWN = 100_000  # vectors, which then repeat: drawing a million would stall the window
INPUT = -1  # the row of h, among those of the nodes' vectors


@lru_cache(maxsize=2)
def _seeded(count: int, dimensions: int) -> Array:
    drawn = np.random.default_rng(0).integers(-9, 10, (min(count, _MOST_DRAWN), dimensions)) / 10
    return np.resize(drawn, (count, dimensions))


class Softmax(ModeSteps):
    def __init__(self, settings: HuffmanSettings, tally: Tally) -> None:
        super().__init__(settings, tally)
        self.found = tally.find(settings.target_word)
        self.target = int(tally.ranking[0]) if self.found is None else self.found
        self.vectors = _seeded(len(self.tree.children), settings.dimensions)
        if given := settings.node_vectors[: len(self.vectors)]:
            self.vectors = np.concatenate((given, self.vectors[len(given) :]))
        tables = Tables(np.array([settings.input_vector], float), self.vectors)
        block = block_of_one(tables, Example((0,), self.target), "hierarchical", tree=self.tree)
        self.trace = trace(tables, block, settings.learning_rate)
        self.example = TreeSoftmax(
            self.tree, tally.names, self.target, self.trace, self.vectors, self.hidden, self.vector
        )
        self.path, self.way = self.example.path, self.example.way(self.target)
        depth = len(self.path)
        self.product_step, self.total_step, self.loss_step = depth + 1, depth + 2, depth + 3
        self.input_step = self.loss_step + depth + 1  # after one step for each node's gradient
        self.update_step = self.end = self.input_step + 1

    def hidden(self, j: int) -> Num:
        return self.vector(INPUT, j)

    def vector(self, k: int, j: int) -> Num:
        value = self.settings.input_vector[j] if k == INPUT else float(self.vectors[k, j])
        symbol = f"h_{j + 1}" if k == INPUT else f"v′_{{{k},{j + 1}}}"
        return Num(value, symbol, ("vector", k, j), "signed", given=True)

    def gradient(self, k: int, j: int) -> Num:
        return self.example.hidden_gradient(j) if k == INPUT else self.example.vector_gradient(k, j)

    def updated(self, k: int, j: int) -> Num:
        old = self.vector(k, j)
        value = self.trace.inputs.new[0, j] if k == INPUT else old.value
        if k in self.path:
            value = self.trace.outputs.new[self.path.index(k), j]
        return Num(float(value), math("#^{+}", old.symbol), ("updated", k, j), "signed")

    def can_change(self, k: int) -> bool:
        return k < MOST_VECTORS

    def changed(self, k: int, j: int, value: float) -> Changes:
        if k == INPUT:
            return {"input_vector": replaced(self.settings.input_vector, j, value)}
        given = self.settings.node_vectors
        return {"node_vectors": replaced((*given, *self.vectors[len(given) : k + 1].tolist()), (k, j), value)}

    def applied(self) -> Changes | None:
        """The vectors after the update, to take another step from. None if some cannot be kept."""
        if not all(map(self.can_change, self.path)):
            return None
        kept = max(len(self.settings.node_vectors), max(self.path, default=-1) + 1)
        vectors = self.trace.outputs.applied_to(self.vectors[:kept])
        return {"input_vector": self.trace.inputs.new[0], "node_vectors": vectors}

    def has_branches(self, k: int, step: int) -> bool:
        return not 0 < step < self.total_step or k in self.path[:step]

    def has_probability(self, leaf: int, step: int) -> bool:
        return not 0 < step < (self.product_step if leaf == self.target else self.total_step)

    def has_gradient(self, k: int, step: int) -> bool:
        if k == INPUT:
            return not 0 < step < self.input_step
        return k in (self.path[: max(0, step - self.loss_step)] if step else self.path)

    def present_node(self, step: int) -> int | None:
        """k of the node whose branches or whose gradient this step computes."""
        index = step - 1 if step < self.product_step else step - self.loss_step - 1
        return self.path[index] if 0 <= index < len(self.path) else None

    def lit(self, step: int) -> int | None:
        return self.way[step - 1] if 0 < step < self.product_step else self.target

    def explanation(self, step: int) -> Explanation:
        example, k = self.example, self.present_node(step)
        if k is not None and step < self.product_step:
            below, goes_left = self.way[step - 1], self.trace.labels[step - 1]
            text = (
                _("The true word is to the left, which has the probability σ(s).")
                if goes_left
                else _("The true word is to the right, which has the probability σ(−s).")
            )
            equations = [example.score_equation(k), example.branch_equation(below)]
            return Explanation(_("Left or right?"), text, equations)
        if k is not None:
            text = _("Its error δ is σ(s) minus the label y, which is 1 for left and 0 for right.")
            gradient = self._row(self.gradient, k, rf"\frac{{∂L}}{{∂\bold{{v}}′_{{{k}}}}}")
            product = math("# × #", example.error(k), self._row(self.vector, INPUT, r"\bold{h}"))
            equations = [example.error_equation(k), Equation(gradient, product)]
            return Explanation(_("The gradient of a node's vector."), text, equations)
        if step == self.input_step:
            text = _("Each node on the path adds its vector, times its error.")
            terms = [math("# × #", example.error(k), self._row(self.vector, k, "")) for k in self.path]
            gradient = self._row(self.gradient, INPUT, r"\frac{∂L}{∂\bold{h}}")
            formula = total(terms, most=3) if terms else None
            equation = Equation(gradient, formula, math(r"Σ_k δ_k \bold{v}′_k"))
            return Explanation(_("The gradient of h."), text, [equation])
        if step == self.update_step:
            text = _("Besides h, only {count} of the {all} node vectors move.")
            note = _("The loss goes from {before} to {after}.")
            before, after = (
                number(n, self.settings.decimals) for n in (self.trace.loss, self.trace.loss_after)
            )
            return Explanation(
                _("The update."),
                text.format(count=len(self.path), all=integer(len(self.vectors))),
                [self._update()],
                note.format(before=before, after=after),
            )
        if step == self.total_step:
            return example.explain(example.total.id) or Explanation("")
        result = example.probability(self.target) if step == self.product_step else example.loss
        return example.explain(result.id) or Explanation("")

    def questions(self) -> list[Explanation]:
        """Both branches of each node, since δ needs σ(s), and none of the other words."""
        example, asked = self.example, []
        for k in self.path:
            branches = map(example.branch_equation, self.tree.children[k].tolist())
            asked.append(Explanation(_("Left or right?"), equations=[example.score_equation(k), *branches]))
        steps = range(self.product_step, self.end + 1)
        return asked + [self.explanation(step) for step in steps if step != self.total_step]

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        """A node's two branches sum to 1."""
        pairs = ({self.example.branch(node).id for node in self.tree.children[k].tolist()} for k in self.path)
        return asked.union(*(pair for pair in pairs if pair & asked)) if asked else asked

    def _row(self, entry: Callable[[int, int], Num], k: int, symbol: str) -> Matrix:
        return matrix([[entry(k, j) for j in range(self.settings.dimensions)]], symbol)

    @property
    def _rate(self) -> Num:
        return Num(self.settings.learning_rate, "η", given=True, decimals=8)

    def _update(self) -> Equation:
        old = self._row(self.vector, INPUT, r"\bold{h}")
        slope = self._row(self.gradient, INPUT, r"\frac{∂L}{∂\bold{h}}")
        new = self._row(self.updated, INPUT, r"\bold{h}^{+}")
        return Equation(new, math("# − # × #", old, self._rate, slope))

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case ("updated", int(k), int(j)) if k < len(self.vectors) and j < self.settings.dimensions:
                step = math("# − # × #", self.vector(k, j), self._rate, self.gradient(k, j))
                text = _("Each number takes a small step against its gradient.")
                return Explanation(_("The update."), text, [Equation(self.updated(k, j), step)])
            case ("node", int(node), _) if node < len(self.tree.weights):
                k = node - self.tree.leaf_count
                id = (self.example.probability(node) if k < 0 else self.example.score(k)).id
        return self.example.explain(id)

    def notice(self) -> Notice | None:
        if self.found is None and self.settings.target_word:
            name = self.tally.names[self.target][:40]
            instead = _("The true word is “{symbol}” instead.").format(symbol=name)
            return Notice(f"{not_found(self.settings.target_word)} {instead}", alarm=False)
        return None

    def numbers(self, step: int) -> dict[str, object]:
        result = self.trace
        errors, gradients = np.zeros(len(self.vectors)), np.zeros_like(self.vectors)
        errors[self.path], gradients[self.path] = result.score_gradients, result.output_gradients
        return {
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
