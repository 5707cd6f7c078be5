"""Hierarchical softmax as numbers and equations, for every panel that shows it.

Nodes are numbered as in `model.huffman`, and `k` is that of an inner node nₖ. A tree may have a million of
them, so each number is made only when it is asked for.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import prod

from nnviz.core.formula import Equation, Explanation, Id, Num, Row, Word, math, total
from nnviz.core.quantity import Quantity
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.word2vec.example import forks, word_probabilities
from nnviz.model.words.huffman import Tree

MOST_TERMS = 60  # of a sum over all the leaves that is written out
LEFT_BRANCHES, RIGHT_BRANCHES, PROBABILITIES, TOTAL = Id("p"), Id("1 − p"), Id("probability"), Id("total")


@lru_cache(maxsize=4096)
def of_node(template: str, node: str | int) -> Row:
    """A symbol about a leaf, given its word, or about the inner node nₖ, given k."""
    return math(template, Word(node) if isinstance(node, str) else f"n_{{{node}}}")


@dataclass(frozen=True, eq=False)
class TreeSoftmax:
    """One example. The panel supplies the numbers that it starts from, with its own ids and symbols."""

    tree: Tree
    words: Sequence[str]
    hidden: Quantity
    node_vectors: Array  # (V − 1, d)
    vector: Callable[[int, int], Num]  # component j of the vector of nₖ
    _forks: dict[int, tuple[float, list[float]]] = field(default_factory=dict)

    @cached_property
    def probabilities(self) -> Array:
        """(V,): every word's. Unlike the other numbers, they cost as much as the tree is large."""
        return word_probabilities(self.tree, self.hidden.values, self.node_vectors)

    def way(self, node: int) -> list[int]:
        """The nodes on the way to `node`, without the root: one for each branch."""
        return self.tree.ancestry(node)[1:]

    def score(self, k: int) -> Num:
        return Num(self._fork(k)[0], f"s_{{{k}}}", Id("z", (k,)), "signed")

    def branch(self, node: int) -> Num:
        """The probability of the branch above `node`."""
        k, bit = self._above(node)
        sign, side = ("−", RIGHT_BRANCHES) if bit else ("", LEFT_BRANCHES)
        return Num(self._fork(k)[1][bit], f"σ({sign}s_{{{k}}})", Id(side.name, (k,)))

    def probability(self, node: int) -> Num:
        """That of reaching `node`. For a leaf, that of its word."""
        k = node - self.tree.leaf_count
        symbol = of_node("P(#)", self.words[node] if k < 0 else k)
        turns = zip(self.tree.path(node), self.tree.code(node), strict=True)
        return Num(
            prod(self._fork(above)[1][bit] for above, bit in turns), symbol, Id("probability", (node,))
        )

    @property
    def total(self) -> Num:
        return Num(float(self.probabilities.sum()), "Σ P", TOTAL)

    def score_equation(self, k: int) -> Equation:
        terms = (math("# × #", self.vector(k, j), self.hidden[j]) for j in range(len(self.hidden)))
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

    def explain(self, id: Id) -> Explanation | None:
        """Of the numbers made here; None for any other id."""
        inner, nodes = range(len(self.tree.children)), range(len(self.tree.weights))
        match id:
            case Id("z", (k,)) if k in inner:
                text = _("An inner node has a vector of its own. Its score is the dot product with h.")
                return Explanation(_("A node’s score."), text, [self.score_equation(k)])
            case Id("p" | "1 − p" as side, (k,)) if k in inner:
                node = self.tree.children[k].tolist()[side == RIGHT_BRANCHES.name]
                text = _("Left (bit 0) has the probability σ(s), and right (bit 1) has the rest, σ(−s).")
                return Explanation(_("Left or right?"), text, [self.branch_equation(node)])
            case Id("probability", (node,)) if node in nodes:
                text = _("The probabilities of the branches on the way from the root multiply.")
                return Explanation(_("Along the path."), text, [self.probability_equation(node)])
            case Id("total"):
                text = _("Each node splits what reaches it in two, so nothing needs to be normalised.")
                return Explanation(_("All the words together."), text, [self.total_equation()])
        return None

    def _fork(self, k: int) -> tuple[float, list[float]]:
        if k not in self._forks:
            score, branches = forks(self.hidden.values, self.node_vectors[k])
            self._forks[k] = float(score), branches.tolist()
        return self._forks[k]

    def _above(self, node: int) -> tuple[int, int]:
        """k of the node above, and the bit that leads here."""
        return divmod(int(self.tree.places[node]), 2)
