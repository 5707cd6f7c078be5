"""Every quantity of one pass of attention, each with the formula of its entries."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnviz.core.formula import Command, Node, Num, Row, Word, math, total
from nnviz.core.quantity import Quantity
from nnviz.model.arrays import Array
from nnviz.model.transformer.attention import Attention, attend
from nnviz.model.transformer.layers import Linear
from nnviz.model.transformer.positions import WAVELENGTH, sinusoids
from nnviz.panels.attention.scene.settings import PENCIL, AttentionSettings

_LARGE_SCORE = 9  # beyond this, a row's largest score is subtracted before exponentiating
_BY_HAND = 2 * PENCIL  # the most terms of a sum that a student may be asked for


class Projection(NamedTuple):
    """result = X weight + bias"""

    weight: Quantity
    bias: Quantity | None
    result: Quantity


def mask_entry(i: int, j: int) -> Num:
    return Num(-np.inf if j > i else 0, given=True)


def _long_sum(terms: Array, term: Callable[[int], Node], weights: Array | None = None) -> Row:
    """Of many terms, it writes the first three, or those of most weight. Dots stand for the others' sum."""
    if len(terms) <= _BY_HAND:
        return total(map(term, range(len(terms))))
    written = [0, 1, 2] if weights is None else sorted(np.argsort(-weights, kind="stable")[:3].tolist())
    others = Num(float(np.delete(terms, written).sum()), given=True)
    return total([*map(term, written), Command("elided", (math("#", others),))])


def _dot(a: Array, b: Array, factors: Callable[[int], tuple[Num, Num]]) -> Row:
    return _long_sum(a * b, lambda k: math("# × #", *factors(k)))


class Calculation:
    def __init__(self, settings: AttentionSettings) -> None:
        self.settings = settings
        self.words = words = [token.strip() or "␣" for token in settings.tokens]
        vectors = np.array(settings.vectors)
        symbol = "E" if settings.positions else "X"
        self.vectors = self.x = Quantity(
            "vectors", symbol, vectors, given=True, entry=symbol.lower() + "_{#,#}", axes=(words,)
        )
        self.positions: Quantity | None = None
        if settings.positions:
            self.positions = p = self._by_word("positions", "P", sinusoids(*vectors.shape), self._wave)
            self.x = self._by_word(
                "x", "X", vectors + p.values, lambda i, c: math("# + #", self.vectors[i, c], p[i, c])
            )
        self.projections = {
            letter: self._project(name, letter)
            for name, letter in (("query", "q"), ("key", "k"), ("value", "v"))
        }
        self.q, self.k, self.v = (projection.result for projection in self.projections.values())
        self.model = attend(
            self.q.values, self.k.values, self.v.values, settings.heads, settings.scaled, settings.causal
        )
        self.heads = [Head(self, self.model, index) for index in range(settings.heads)]
        self.output = self._by_word("output", "Z", self.model.output, self._weighted_sum, self._sum_rule)

    @property
    def by_hand(self) -> bool:
        """Whether a step may write out, and ask for, every number of a matrix."""
        return max(self.x.shape) <= PENCIL and max(self.q.shape[1], self.v.shape[1]) <= _BY_HAND

    def quantities(self) -> list[Quantity]:
        parts = [self.vectors, self.positions, self.x, self.output]
        parts += [part for projection in self.projections.values() for part in projection]
        parts += [part for head in self.heads for part in head.quantities()]
        return [part for part in parts if part is not None]

    def _by_word(
        self,
        name: str,
        symbol: str,
        values: Array,
        formula: Callable[[int, int], Row],
        rule: Callable[[int, int], Row | None] | None = None,
    ) -> Quantity:
        return Quantity(
            name, symbol, values, formula, rule, entry=symbol.lower() + "_{#,#}", axes=(self.words,)
        )

    def _wave(self, i: int, c: int) -> Row:
        angle: Node = Num(i, given=True)
        if c >= 2:
            power = f"{c - c % 2}/{self.vectors.shape[1]}"
            angle = math(rf"\frac{{#}}{{{WAVELENGTH}^{{{power}}}}}", angle)
        return math("cos(#)" if c % 2 else "sin(#)", angle)

    def _project(self, name: str, letter: str) -> Projection:
        x, upper, biases = self.x, letter.upper(), self.settings.value_of(f"{name}_bias")
        layer = Linear(np.array(self.settings.value_of(name)), np.array([biases]) if biases else None)
        weight = Quantity(name, f"W_{upper}", layer.weight, given=True, entry=f"w^{upper}_{{#,#}}")
        bias = None
        if layer.bias is not None:
            bias = Quantity(f"{name}_bias", f"b_{upper}", layer.bias[0], given=True, entry=f"b^{upper}_{{#}}")

        def formula(i: int, c: int) -> Row:
            products = _dot(x.values[i], weight.values[:, c], lambda m: (x[i, m], weight[m, c]))
            return products if bias is None else math("# + #", products, bias[c])

        def rule(i: int, c: int) -> Row | None:
            if len(weight) <= 2:
                return None
            plus = "" if bias is None else f" + b^{upper}_{{{c + 1}}}"
            return math(f"Σ_m x_{{#,m}} w^{upper}_{{m,{c + 1}}}{plus}", Word(self.words[i]))

        return Projection(weight, bias, self._by_word(letter, upper, layer.forward(x.values), formula, rule))

    def _weighted_sum(self, i: int, c: int) -> Row:
        a, v = self._head_of(c).weights, self.v
        return _long_sum(a.values[i] * v.values[:, c], lambda j: math("# × #", a[i, j], v[j, c]), a.values[i])

    def _sum_rule(self, i: int, c: int) -> Row:
        return math(f"Σ_j a{self._head_of(c).mark}_{{#,j}} v_{{j,{c + 1}}}", Word(self.words[i]))

    def _head_of(self, column: int) -> "Head":
        """That fills this column of the output."""
        return self.heads[column * len(self.heads) // self.v.shape[1]]


class Head:
    """From its columns of Q and K to its weights. Each quantity has a row for the word that reads."""

    def __init__(self, whole: Calculation, model: Attention, index: int) -> None:
        self.index, self._words, self._q, self._k = index, whole.words, whole.q, whole.k
        self.size, value_size = model.q.shape[-1], model.v.shape[-1]
        self.columns = slice(index * self.size, (index + 1) * self.size)  # of Q and K
        self.value_columns = slice(index * value_size, (index + 1) * value_size)
        self.mark = f"^{{({index + 1})}}" if whole.settings.heads > 1 else ""
        self.root = math(r"\sqrt{#}", Num(self.size, "d", given=True))

        self.products = self._pairs("products", "R", model.products[index], self._product, self._product_rule)
        self.scores = self.products
        if model.scaled:
            self.scores = self._pairs(
                "scores",
                "S",
                model.scores[index],
                lambda i, j: math(r"\frac{#}{#}", self.products[i, j], self.root),
            )
        self.masked = self.scores
        if model.causal:
            self.masked = self._pairs("masked", "M", model.masked[index], self._mask)
        largest = self.masked.values.max(axis=1, keepdims=True)
        self.shifted = np.abs(largest[:, 0]) > _LARGE_SCORE
        powers = np.exp(self.masked.values - largest * self.shifted[:, None])
        self.powers = u = self._pairs("powers", "U", powers, self._power)
        self.totals = Quantity(
            "totals",
            f"t{self.mark}",
            powers.sum(axis=1),
            lambda i: _long_sum(powers[i], lambda j: u[i, j], powers[i]),
            lambda i: math(f"Σ_j u{self.mark}_{{#,j}}", Word(self._words[i])),
            axes=(self._words,),
            at=(index,),
        )
        self.weights = self._pairs(
            "weights", "A", model.weights[index], lambda i, j: math(r"\frac{#}{#}", u[i, j], self.totals[i])
        )

    def quantities(self) -> list[Quantity]:
        """In order, without the stages that are switched off."""
        stages = self.products, self.scores, self.masked, self.powers, self.totals, self.weights
        return list(dict.fromkeys(stages))

    def largest(self, i: int) -> Num:
        return self.masked[i, int(self.masked.values[i].argmax())]

    def _pairs(
        self,
        name: str,
        symbol: str,
        values: Array,
        formula: Callable[[int, int], Row],
        rule: Callable[[int, int], Row] | None = None,
    ) -> Quantity:
        entry, axes = f"{symbol.lower()}{self.mark}_{{#,#}}", (self._words, self._words)
        return Quantity(
            name, symbol + self.mark, values, formula, rule, entry=entry, axes=axes, at=(self.index,)
        )

    def _product(self, i: int, j: int) -> Row:
        q, k, first = self._q, self._k, self.columns.start
        rows = q.values[i, self.columns], k.values[j, self.columns]
        return _dot(*rows, lambda c: (q[i, first + c], k[j, first + c]))

    def _product_rule(self, i: int, j: int) -> Row:
        return math(f"q{self.mark}_# · k{self.mark}_#", Word(self._words[i]), Word(self._words[j]))

    def _mask(self, i: int, j: int) -> Row:
        return math("# + #", self.scores[i, j], mask_entry(i, j))

    def _power(self, i: int, j: int) -> Row:
        if self.shifted[i]:
            return math("exp(# − #)", self.masked[i, j], self.largest(i))
        return math("exp(#)", self.masked[i, j])
