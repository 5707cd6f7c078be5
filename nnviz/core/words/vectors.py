"""The vectors that have numbers on the stage, and the formula behind each number."""

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Matrix, Num, Row, Word, math, matrix, total
from nnviz.core.quantity import EntryFormula, Quantity
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array, lengths
from nnviz.model.words.embedding_space import Space, angle, cosine, similarity_matrix

_LONGEST = 40  # characters of a word in a formula
_WEIGHT = N_(
    "It is a weight of the network: it starts at random, and training moves it. Alone it means nothing."
)


def _bold(word: str) -> Row:
    return math(r"\bold{v}_{#}", Word(word[:_LONGEST]))


class Vectors:
    """Copies, since training goes on. An id has a word's row, and sums and means come after the last row."""

    def __init__(self, space: Space, meaning: str = _WEIGHT) -> None:
        """`meaning` is that of a number in `space`."""
        self.space, self._meaning = space, meaning
        self.components: dict[str, Quantity] = {}  # each (1, dimensions)
        self._meanings: dict[str, str] = {}  # of the sums and means

    def __getitem__(self, word: str) -> Array:
        return self.components[word].values.ravel()

    def keep(self, rows: list[int]) -> list[str]:
        """Returns their words."""
        for row in rows:
            self._define(self.space.words[row], row, self.space.vectors[row])
        return [self.space.words[row] for row in rows]

    def derive(self, name: str, values: Array, meaning: str, formula: EntryFormula | None = None) -> None:
        self._define(name, len(self.space.words) + len(self._meanings), values, formula)
        self._meanings[name] = meaning

    def _define(self, name: str, row: int, values: Array, formula: EntryFormula | None = None) -> None:
        table, names = np.array([values], float), ([name[:_LONGEST]],)
        self.components[name] = Quantity(
            "component", "v", table, formula, role="signed", axes=names, at=(row,)
        )

    def id(self, name: str, *words: str) -> Id:
        """The order of the words makes no difference."""
        return Id(name, tuple(sorted(self.components[word].at[0] for word in words)))

    def dot(self, a: str, b: str) -> Num:
        symbol = math("# · #", _bold(a), _bold(b))
        return Num(float(self[a] @ self[b]), symbol, self.id("dot", a, b), "signed")

    def length(self, word: str) -> Num:
        return Num(float(lengths(self[word])), math("|#|", _bold(word)), self.id("length", word))

    def cosine(self, a: str, b: str) -> Num:
        return self._cosine(a, b, cosine(self[a], self[b]))

    def _cosine(self, a: str, b: str, value: float) -> Num:
        return Num(value, "cos θ", self.id("cosine", a, b), "signed")

    def angle(self, a: str, b: str) -> Num:
        return Num(angle(self[a], self[b]), "θ", self.id("angle", a, b), decimals=1)

    def similarities(self, words: list[str]) -> Matrix:
        table = similarity_matrix(np.array([self[word] for word in words])).tolist()
        return matrix(
            (self._cosine(a, b, value) for b, value in zip(words, row, strict=True))
            for a, row in zip(words, table, strict=True)
        )

    def explain(self, id: Id) -> Explanation | None:
        for word, components in self.components.items():
            if index := components.index_of(id):
                title = _("Dimension {number}.").format(number=index[1] + 1)
                return Explanation(
                    title, _(self._meanings.get(word, self._meaning)), [components.equation(*index)]
                )
        words = {components.at[0]: word for word, components in self.components.items()}
        match id.name, [words.get(row) for row in id.place]:
            case "cosine", [str(a), str(b)]:
                return self._explain_cosine(a, b)
            case "dot", [str(a), str(b)]:
                return self._explain_dot(a, b)
            case "angle", [str(a), str(b)]:
                degrees = math(r"arccos(#) × \frac{180}{π}", self.cosine(a, b))
                text = _("It is in degrees, measured in the full space. Two vectors always lie in one plane.")
                return Explanation(_("Angle."), text, [Equation(self.angle(a, b), degrees)])
            case "length", [str(word)]:
                squares = total(math("(#)^2", component) for component in self.components[word])
                root = Equation(self.length(word), math(r"\sqrt{#}", squares), math(r"\sqrt{Σ_i v_i^2}"))
                return Explanation(
                    _("Length."),
                    _("The norm is the square root of the sum of the squares, over all the dimensions."),
                    [root],
                )
        return None

    def _explain_dot(self, a: str, b: str) -> Explanation:
        terms = (math("# × #", *pair) for pair in zip(self.components[a], self.components[b], strict=True))
        rule = math("Σ_i v_{#,i} v_{#,i}", Word(a[:_LONGEST]), Word(b[:_LONGEST]))
        text = _("Multiply the two vectors, dimension by dimension, and add up. It grows with their lengths.")
        return Explanation(_("Dot product."), text, [Equation(self.dot(a, b), total(terms, most=4), rule)])

    def _explain_cosine(self, a: str, b: str) -> Explanation:
        title, sizes = _("Cosine similarity."), (self.length(a), self.length(b))
        if not sizes[0].value * sizes[1].value:
            return Explanation(title, _("A vector of zeros has no direction, so its cosines count as 0."))
        rule = Equation(self.cosine(a, b), math(r"\frac{#}{# × #}", self.dot(a, b), *sizes))
        text = _(
            "1 means the same direction and 0 a right angle. It uses every dimension, which a map cannot."
        )
        return Explanation(title, text, [rule], uses=[self.id("word", a), self.id("word", b)])
