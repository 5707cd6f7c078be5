"""Hierarchical softmax as numbers and equations, for every panel that shows it.

Nodes are numbered as in `model.huffman`, and `k` is that of an inner node nₖ. Every id is a tuple that
starts with "tree", so that it meets none of the panel's own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import prod

from nnviz.core.formula import Equation, Explanation, Id, Num, Row, Word, math, total
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.word2vec.example import Trace, forks, word_probabilities
from nnviz.model.words.huffman import Tree

MOST_TERMS = 60  # of a sum over all the leaves that is written out


@lru_cache(maxsize=4096)
def of_node(template: str, node: str | int) -> Row:
    """A symbol about a leaf, given its word, or about the inner node nₖ, given k."""
    return math(template, Word(node) if isinstance(node, str) else f"n_{{{node}}}")


@lru_cache(maxsize=1024)
def _slope(symbol: str | Row) -> Row:
    return math(r"\frac{∂L}{∂#}", symbol)


@dataclass(frozen=True, eq=False)
class TreeSoftmax:
    """One example. The panel supplies the numbers that it starts from, with its own ids and symbols."""

    tree: Tree
    words: Sequence[str]
    target: int
    trace: Trace  # of the hierarchical objective
    node_vectors: Array  # (V − 1, d), before the update
    hidden: Callable[[int], Num]  # component j of h
    vector: Callable[[int, int], Num]  # component j of the vector of nₖ
    _forks: dict[int, tuple[float, list[float]]] = field(default_factory=dict)

    @cached_property
    def probabilities(self) -> Array:
        """(V,): every word's. Unlike the other numbers, they cost as much as the tree is large."""
        return word_probabilities(self.tree, self.trace.hidden, self.node_vectors)

    @cached_property
    def path(self) -> list[int]:
        """k of each inner node above the target: the only ones with a gradient."""
        return self.tree.path(self.target)

    def way(self, node: int) -> list[int]:
        """The nodes on the way to `node`, without the root: one for each branch."""
        return self.tree.ancestry(node)[1:]

    def score(self, k: int) -> Num:
        return Num(self._fork(k)[0], f"s_{{{k}}}", ("tree", "score", k), "signed")

    def branch(self, node: int) -> Num:
        """The probability of the branch above `node`."""
        k, bit = self._above(node)
        return Num(self._fork(k)[1][bit], f"σ({'−' * bit}s_{{{k}}})", ("tree", "branch", node))

    def probability(self, node: int) -> Num:
        """That of reaching `node`. For a leaf, that of its word."""
        k = node - self.tree.leaf_count
        symbol = of_node("P(#)", self.words[node] if k < 0 else k)
        turns = zip(self.tree.path(node), self.tree.code(node), strict=True)
        return Num(
            prod(self._fork(above)[1][bit] for above, bit in turns), symbol, ("tree", "probability", node)
        )

    @property
    def total(self) -> Num:
        return Num(float(self.probabilities.sum()), "Σ P", ("tree", "total", 0))

    @property
    def loss(self) -> Num:
        return Num(self.trace.loss, "L", ("tree", "loss", 0))

    def error(self, k: int) -> Num:
        """∂L/∂sₖ."""
        value = float(self.trace.score_gradients[self.path.index(k)]) if k in self.path else 0
        return Num(value, f"δ_{{{k}}}", ("tree", "error", k), "gradient")

    def vector_gradient(self, k: int, j: int) -> Num:
        value = float(self.trace.output_gradients[self.path.index(k), j]) if k in self.path else 0
        return Num(value, _slope(self.vector(k, j).symbol), ("tree", "vector gradient", k, j), "gradient")

    def hidden_gradient(self, j: int) -> Num:
        symbol = _slope(self.hidden(j).symbol)
        return Num(float(self.trace.hidden_gradient[j]), symbol, ("tree", "hidden gradient", j), "gradient")

    def score_equation(self, k: int) -> Equation:
        terms = (math("# × #", self.vector(k, j), self.hidden(j)) for j in range(len(self.trace.hidden)))
        rule = math(rf"\bold{{v}}′_{{{k}}} · \bold{{h}}")
        return Equation(self.score(k), total(terms, most=4), rule)

    def branch_equation(self, node: int) -> Equation:
        k, bit = self._above(node)
        template = r"\frac{1}{1 + e^{#}}" if bit else r"\frac{1}{1 + e^{−#}}"
        return Equation(self.branch(node), math(template, self.score(k)))

    def probability_equation(self, node: int) -> Equation:
        branches = [self.branch(below) for below in self.way(node)]
        return Equation(self.probability(node), total(branches, "×") if branches else math("1"))

    def total_equation(self) -> Equation:
        rule = math("Σ_w P(w)")
        if self.tree.leaf_count > MOST_TERMS:
            return Equation(self.total)
        terms = total(map(self.probability, range(self.tree.leaf_count)), most=6)
        return Equation(Num(self.total.value, "", self.total.id), terms, rule)

    def loss_equation(self) -> Equation:
        return Equation(self.loss, math("−ln(#)", self.probability(self.target)))

    def error_equation(self, k: int) -> Equation:
        if k not in self.path:
            return Equation(self.error(k), math("0"))
        left = self.branch(int(self.tree.children[k, 0]))
        label = Num(float(self.trace.labels[self.path.index(k)]), f"y_{{{k}}}", given=True)
        difference = math("# − #", left, label)
        return Equation(self.error(k), difference, math(r"\frac{∂L}{∂#} = #", self.score(k), difference))

    def vector_gradient_equation(self, k: int, j: int) -> Equation:
        return Equation(self.vector_gradient(k, j), math("# × #", self.error(k), self.hidden(j)))

    def hidden_gradient_equation(self, j: int) -> Equation:
        terms = [math("# × #", self.error(k), self.vector(k, j)) for k in self.path]
        return Equation(self.hidden_gradient(j), total(terms, most=4) if terms else math("0"))

    def explain(self, id: Id) -> Explanation | None:
        """Of the numbers made here; None for any other id."""
        inner, dimensions = range(len(self.tree.children)), range(len(self.trace.hidden))
        nodes = range(len(self.tree.weights))
        match id:
            case ("tree", "score", int(k)) if k in inner:
                text = _("An inner node has a vector of its own. Its score is the dot product with h.")
                return Explanation(_("A node's score."), text, [self.score_equation(k)])
            case ("tree", "branch", int(node)) if node in nodes and node != self.tree.root:
                text = _("Left (bit 0) has the probability σ(s), and right (bit 1) has the rest, σ(−s).")
                return Explanation(_("Left or right?"), text, [self.branch_equation(node)])
            case ("tree", "probability", int(node)) if node in nodes:
                text = _("The probabilities of the branches on the way from the root multiply.")
                return Explanation(_("Along the path."), text, [self.probability_equation(node)])
            case ("tree", "total", 0):
                text = _("Each node splits what reaches it in two, so nothing needs to be normalised.")
                return Explanation(_("All the words together."), text, [self.total_equation()])
            case ("tree", "loss", 0):
                text = _("It is small when the true word is likely.")
                return Explanation(_("The loss."), text, [self.loss_equation()])
            case ("tree", "error", int(k)) if k in inner:
                text = _("It is σ(s) minus the label y, which is 1 if the path goes left and 0 if right.")
                return self._gradient(k, _("A node's error."), text, self.error_equation(k))
            case ("tree", "vector gradient", int(k), int(j)) if k in inner and j in dimensions:
                text = _("It is the node's error times h.")
                equation = self.vector_gradient_equation(k, j)
                return self._gradient(k, _("The gradient of a node's vector."), text, equation)
            case ("tree", "hidden gradient", int(j)) if j in dimensions:
                text = _("Each node on the path adds its vector, times its error.")
                return Explanation(_("The gradient of h."), text, [self.hidden_gradient_equation(j)])
        return None

    def _gradient(self, k: int, title: str, text: str, equation: Equation) -> Explanation:
        if k not in self.path:
            text = _("This node is not on the true word's path, so the loss does not depend on it.")
        return Explanation(title, text, [equation])

    def _fork(self, k: int) -> tuple[float, list[float]]:
        if k not in self._forks:
            score, branches = forks(self.trace.hidden, self.node_vectors[k])
            self._forks[k] = float(score), branches.tolist()
        return self._forks[k]

    def _above(self, node: int) -> tuple[int, int]:
        """k of the node above, and the bit that leads here."""
        return divmod(int(self.tree.places[node]), 2)
