"""A study's numbers, and the formula behind each."""

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Matrix, Num, Row, Word, math, matrix, total
from nnviz.i18n import _
from nnviz.model.words.embedding_space import angle, cosine, lengths, similarity_matrix, unit
from nnviz.panels.embeddings.scene.study import Study


def _vector(word: str) -> Row:
    return math(r"\bold{v}_{#}", Word(word[:40]))


class VectorValues:
    """Words are named by their spelling, so that an id means the same while training goes on."""

    def __init__(self, study: Study) -> None:
        self.study, self.vectors = study, study.vectors

    def component(self, word: str, index: int) -> Num:
        symbol = math("v_{#,#}", Word(word[:40]), str(index + 1))
        return Num(float(self.vectors[word][index]), symbol, ("component", word, index), "signed")

    def dot(self, a: str, b: str) -> Num:
        value = float(self.vectors[a] @ self.vectors[b])
        return Num(value, math("# · #", _vector(a), _vector(b)), ("dot", *sorted((a, b))), "signed")

    def length(self, word: str) -> Num:
        return Num(float(lengths(self.vectors[word])), math("|#|", _vector(word)), ("length", word))

    def cosine(self, a: str, b: str) -> Num:
        return self._cosine(a, b, cosine(self.vectors[a], self.vectors[b]))

    def _cosine(self, a: str, b: str, value: float) -> Num:
        return Num(value, "cos θ", ("cosine", *sorted((a, b))), "signed")

    def angle(self, a: str, b: str) -> Num:
        return Num(angle(self.vectors[a], self.vectors[b]), "θ", ("angle", *sorted((a, b))), decimals=1)

    def similarities(self, words: list[str]) -> Matrix:
        table = similarity_matrix(np.array([self.vectors[word] for word in words])).tolist()
        return matrix(
            (self._cosine(a, b, value) for b, value in zip(words, row, strict=True))
            for a, row in zip(words, table, strict=True)
        )

    def variance_shown(self) -> Num | None:
        plane, varies = self.study.plane, self.study.variance > 1e-12  # equal vectors differ by rounding
        return Num(plane.variance_shown, "", "variance") if plane and varies else None

    def explain(self, id: Id) -> Explanation | None:
        known = self.vectors
        match id:
            case ("cosine", a, b) if a in known and b in known:
                return self._explain_cosine(a, b)
            case ("dot", a, b) if a in known and b in known:
                text = _(
                    "Multiply the two vectors, dimension by dimension, and add up. It grows with their "
                    "lengths."
                )
                return Explanation(_("Dot product."), text, [self._dot(a, b)])
            case ("angle", a, b) if a in known and b in known:
                degrees = math(r"arccos(#) × \frac{180}{π}", self.cosine(a, b))
                text = _("In degrees, measured in the full space. Two vectors always lie in one plane.")
                return Explanation(_("Angle."), text, [Equation(self.angle(a, b), degrees)])
            case ("length", word) if word in known:
                squares = total(math("(#)^2", self.component(word, i)) for i in range(len(known[word])))
                rule = Equation(self.length(word), math(r"\sqrt{#}", squares), math(r"\sqrt{Σ_i v_i^2}"))
                return Explanation(_("Length."), _("Pythagoras, over all the dimensions."), [rule])
            case ("component", word, int(index)) if word in known and 0 <= index < len(known[word]):
                return self._explain_component(word, index)
            case "variance":
                return self._explain_variance()
        return None

    def _dot(self, a: str, b: str) -> Equation:
        terms = (
            math("# × #", self.component(a, i), self.component(b, i)) for i in range(len(self.vectors[a]))
        )
        symbols = math("Σ_i v_{#,i} v_{#,i}", Word(a[:40]), Word(b[:40]))
        return Equation(self.dot(a, b), total(terms, most=4), symbols)

    def _explain_cosine(self, a: str, b: str) -> Explanation:
        title, sizes = _("Cosine similarity."), (self.length(a), self.length(b))
        if not sizes[0].value * sizes[1].value:
            return Explanation(title, _("A vector of zeros has no direction, so its cosines count as 0."))
        rule = Equation(self.cosine(a, b), math(r"\frac{#}{# × #}", self.dot(a, b), *sizes))
        text = _(
            "1 means the same direction and 0 a right angle. It uses every dimension, which a map cannot."
        )
        return Explanation(title, text, [rule], uses=[("word", a), ("word", b)])

    def _explain_component(self, word: str, index: int) -> Explanation:
        study, result = self.study, self.component(word, index)
        title = _("Dimension {number}.").format(number=index + 1)
        if study.settings.mode == "analogy" and word == study.asked:
            terms = [
                math(r"\frac{#}{#}", self.component(term, index), self.length(term))
                if unit(self.vectors[term]).any()
                else math("0")
                for term in study.chosen
            ]
            text = _("Each word is first scaled to length 1, so that none outweighs the others.")
            return Explanation(title, text, [Equation(result, math("# − # + #", *terms))])
        if study.senses and word != study.asked:
            text = _("The mean of this group’s context vectors, each scaled to length 1.")
        else:
            text = _(
                "A weight of the network: it starts at random, and training moves it. Alone it means nothing."
            )
        return Explanation(title, text, [Equation(result)])

    def _explain_variance(self) -> Explanation | None:
        plane, share = self.study.plane, self.variance_shown()
        if plane is None or share is None:
            return None
        across, up = (Num(float(part), decimals=4) for part in plane.points.var(axis=0))
        formula = math(r"\frac{# + #}{#}", across, up, Num(self.study.variance, decimals=4))
        text = _(
            "PCA looks at the vectors from the side where they spread most. The rest of their spread is out "
            "of sight, so points that look close may be far apart."
        )
        rule = Equation(share, formula, math(r"\frac{var(x) + var(y)}{Σ_i var(v_i)}"))
        note = _("Only the coloured words count: the plane is fitted to them.") * self.study.fits_groups
        return Explanation(_("Variance shown."), text, [rule], note)
