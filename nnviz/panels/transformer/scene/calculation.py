"""Every number on the way from the tokens to the next one, with its formula."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from nnviz.core.formula import Command, Equation, Explanation, Id, Node, Num, Row, math, total
from nnviz.core.quantity import Quantity
from nnviz.i18n import N_, _, integer
from nnviz.model.arrays import Array
from nnviz.model.transformer.attention import Attention, attend
from nnviz.model.transformer.layers import Linear
from nnviz.model.transformer.sampling import likeliest, next_token
from nnviz.panels.transformer.scene.reading import CANDIDATES, Live, Reading

_ACTIVATIONS = {
    "relu": "ReLU(#)",
    "gelu_new": r"0.5 × # × (1 + tanh(\sqrt{\frac{2}{π}} × (# + 0.044715 × #^3)))",
}
_WORDS = {
    "embedding": (N_("An embedding."), N_("It is learned: the token’s own row of the token table.")),
    "position": (N_("A position’s vector."), N_("It is learned, and tells the model where a token stands.")),
    "stream": (N_("The residual stream."), N_("Each part of the model adds to a token’s vector.")),
    "mean": (N_("The mean."), N_("It is taken over all the numbers of one token’s vector.")),
    "deviation": (
        N_("The standard deviation."),
        N_("It is taken over all the numbers of one token’s vector."),
    ),
    "normalised": (
        N_("Layer normalisation."),
        N_(
            "Each vector gets a mean of 0 and a standard deviation of 1, and then a learned gain γ and bias "
            "β."
        ),
    ),
    "update": (
        N_("An update."),
        N_("A linear layer turns what this part found into a change to the stream."),
    ),
    "weight": (
        N_("An attention weight."),
        N_("One token’s query is compared with its own key or an earlier token’s. Each row adds up to 1."),
    ),
    "z": (N_("A neuron’s weighted sum."), N_("The MLP works on each token alone.")),
    "neuron": (N_("A neuron’s activation."), N_("The MLP works on each token alone.")),
    "score": (
        N_("A token’s score."),
        N_("It is the dot product of the last vector, normalised, with that token’s embedding."),
    ),
    "power": (
        N_("The exponential."),
        N_("The highest score is subtracted first, which changes no probability. Outside the top k it is 0."),
    ),
    "total": (N_("The sum of the exponentials."), N_("It runs over the whole vocabulary.")),
    "p": (
        N_("A probability."),
        N_("A low temperature favours the likeliest token. A high one evens them out."),
    ),
}


def long_total(terms: Sequence[Node]) -> Row:
    """A sum of any length. Its middle is nested, since Python cannot parse thousands of terms in a row."""
    if len(terms) <= 40:
        return total(terms, most=4)
    chunks = [terms[start : min(start + 40, len(terms) - 1)] for start in range(2, len(terms) - 1, 40)]
    middle = [Command("elided", (total(chunk, most=40),)) for chunk in chunks]
    return total([*terms[:2], Command("elided", (total(middle, most=len(middle)),)), terms[-1]])


def _dot(left: Array, right: Array) -> Row:
    return long_total(
        [math("# × #", Num(a), Num(b)) for a, b in zip(left.tolist(), right.tolist(), strict=True)]
    )


class Calculation:
    """A `stage` counts the states of the stream, as in `Reading`. Quantities are made on demand."""

    def __init__(self, reading: Reading, live: Live | None, temperature: float, top_k: int) -> None:
        self.reading, self.live = reading, live
        self._temperature = Num(temperature, "T", given=True)
        self.softmax = next_token(reading.scores, temperature, top_k)
        self.best = likeliest(reading.scores, CANDIDATES)
        self._attentions: dict[int, Attention] = {}

    def explain(self, id: Id) -> Explanation | None:
        if id.name not in _WORDS:
            return None
        title, text = map(_, _WORDS[id.name])
        if id.name == "total":
            return Explanation(title, text, [self._total_equation()])
        quantity = self._quantity(id)
        if quantity is None or (index := quantity.index_of(id)) is None:
            return None
        equations = [quantity.equation(*index)]
        if id.name == "weight" and index[1] <= index[0]:
            equations.insert(0, self._match(*quantity.at).equation(*index))
        needs_weights = id.name in ("mean", "deviation", "update", "z") and not self.live
        note = (
            _("These are stored results, without the model, so the terms of the sum are left out.")
            * needs_weights
        )
        return Explanation(title, text, equations, note)

    def _quantity(self, id: Id) -> Quantity | None:
        config, states = self.reading.config, len(self.reading.stream)
        makers: dict[str, tuple[Callable[..., Quantity], tuple[int, ...]]] = {
            "embedding": (lambda: self.embeddings, ()),
            "position": (lambda: self.positions, ()),
            "stream": (self.stream, (states,)),
            "mean": (self.means, (states,)),
            "deviation": (self.deviations, (states,)),
            "normalised": (self.normalised, (states,)),
            "update": (self.update, (states - 1,)),
            "weight": (self.weights, (config.layers, config.heads)),
            "z": (self.z, (config.layers,)),
            "neuron": (self.neurons, (config.layers,)),
            "score": (lambda: self.scores, ()),
            "power": (lambda: self.powers, ()),
            "p": (lambda: self.probabilities, ()),
        }
        make, counts = makers[id.name]
        at = id.place[: len(counts)]
        exists = len(at) == len(counts) and all(k < count for k, count in zip(at, counts, strict=True))
        return make(*at) if exists else None

    @cached_property
    def embeddings(self) -> Quantity:
        return Quantity("embedding", "E", self.reading.embeddings)

    @cached_property
    def positions(self) -> Quantity:
        return Quantity("position", "P", self.reading.positions)

    def stream(self, stage: int) -> Quantity:
        def entry(*index: int) -> Row:
            if not stage:
                return math("# + #", self.embeddings[index], self.positions[index])
            return math("# + #", self.stream(stage - 1)[index], self.update(stage - 1)[index])

        return Quantity("stream", f"X^{{({stage})}}", self.reading.stream[stage], entry, at=(stage,))

    def _whole(self, stage: int, token: int) -> list[Num]:
        """All of a token's vector, if the model is at hand."""
        if not self.live:
            return []
        blocks = self.live.trace.blocks
        states = [*(x for block in blocks for x in (block.input, block.middle)), blocks[-1].output]
        return list(map(Num, states[stage][token].tolist()))

    def means(self, stage: int) -> Quantity:
        def entry(token: int) -> Row | None:
            x = self._whole(stage, token)
            return math(r"\frac{#}{#}", long_total(x), str(len(x))) if x else None

        def rule(token: int) -> Row:
            return math(r"\frac{Σ_i X_{#,i}}{n}", str(token + 1))

        return Quantity("mean", "μ", self.reading.means[stage], entry, rule, at=(stage,))

    def deviations(self, stage: int) -> Quantity:
        epsilon = Num(self.reading.config.epsilon, given=True, decimals=12)

        def entry(token: int) -> Row | None:
            mean = self.means(stage)[token]
            squares = [math("(# − #)^2", x, mean) for x in self._whole(stage, token)]
            template = r"\sqrt{\frac{#}{#} + #}"
            return math(template, long_total(squares), str(len(squares)), epsilon) if squares else None

        def rule(token: int) -> Row:
            return math(r"\sqrt{\frac{Σ_i (X_{#,i} − μ)^2}{n} + ε}", str(token + 1))

        return Quantity("deviation", "σ", self.reading.deviations[stage], entry, rule, at=(stage,))

    def normalised(self, stage: int) -> Quantity:
        def entry(token: int, i: int) -> Row:
            gain, bias = (
                Num(self.reading.gains.item(stage, i), "γ"),
                Num(self.reading.biases.item(stage, i), "β"),
            )
            x, mean, deviation = self.stream(stage)[token, i], self.means(stage), self.deviations(stage)
            return math(r"# × \frac{# − #}{#} + #", gain, x, mean[token], deviation[token], bias)

        return Quantity("normalised", "N", self.reading.normalised[stage], entry, at=(stage,))

    def _linear(
        self, name: str, symbol: str, values: Array, at: int, source: str, parts: tuple[Array, Linear] | None
    ) -> Quantity:
        """`source` is the symbol of the layer's input. `parts` are that input and the layer."""

        def entry(token: int, j: int) -> Row | None:
            if parts is None:
                return None
            x, (weight, bias) = parts
            products = _dot(x[token], weight[:, j])
            return products if bias is None else math("# + #", products, Num(bias.item(j)))

        def rule(token: int, j: int) -> Row:
            bias = f" + b_{{{j + 1}}}" * self.reading.config.biases
            return math(f"Σ_i {source}_{{{token + 1},i}} W_{{i,{j + 1}}}{bias}")

        return Quantity(name, symbol, values, entry, rule, at=(at,))

    def update(self, stage: int) -> Quantity:
        layer, of_mlp = divmod(stage, 2)
        parts = None
        if self.live:
            block, trace = self.live.model.blocks[layer], self.live.trace.blocks[layer]
            parts = (trace.neurons, block.contract) if of_mlp else (trace.attention.output, block.project)
        return self._linear(
            "update", "U", self.reading.updates[stage], stage, "H" if of_mlp else "(A V)", parts
        )

    def z(self, layer: int) -> Quantity:
        parts = self.live and (self.live.trace.blocks[layer].mlp_input, self.live.model.blocks[layer].expand)
        return self._linear("z", "Z", self.reading.z[layer], layer, "N", parts)

    def neurons(self, layer: int) -> Quantity:
        def entry(*index: int) -> Row | None:
            template = _ACTIVATIONS.get(self.reading.config.activation)
            return math(template, *[self.z(layer)[index]] * template.count("#")) if template else None

        def rule(*index: int) -> Row:
            return math("#(#)", self.activation, self.z(layer)[index].symbol)

        return Quantity("neuron", "H", self.reading.neurons[layer], entry, rule, at=(layer,))

    @property
    def activation(self) -> str:
        return "ReLU" if self.reading.config.activation == "relu" else "GELU"

    def attention(self, layer: int) -> Attention:
        if layer not in self._attentions:
            q, k, v = self.reading.qkv[layer].astype(float)
            self._attentions[layer] = attend(q, k, v, self.reading.config.heads, causal=True)
        return self._attentions[layer]

    def _match(self, layer: int, head: int) -> Quantity:
        attention = self.attention(layer)
        q, k = attention.q[head], attention.k[head]

        def entry(reader: int, read: int) -> Row:
            return math(r"\frac{#}{\sqrt{#}}", _dot(q[reader], k[read]), str(q.shape[1]))

        def rule(reader: int, read: int) -> Row:
            return math(r"\frac{q_{#} · k_{#}}{\sqrt{d}}", str(reader + 1), str(read + 1))

        return Quantity("match", "s", attention.scores[head], entry, rule, at=(layer, head))

    def weights(self, layer: int, head: int) -> Quantity:
        def entry(reader: int, read: int) -> Row | None:
            if read > reader:
                return None
            scores = self._match(layer, head).values[reader, : reader + 1]
            powers = [math("e^{#}", Num(score)) for score in (scores - _shift(scores)).tolist()]
            return math(r"\frac{#}{#}", powers[read], long_total(powers))

        def rule(reader: int, read: int) -> Row:
            if read > reader:
                return math("e^{−∞}")
            return math(
                r"\frac{e^{s_{#,#}}}{Σ_j e^{s_{#,j}}}", str(reader + 1), str(read + 1), str(reader + 1)
            )

        return Quantity("weight", "A", self.attention(layer).weights[head], entry, rule, at=(layer, head))

    def _of_candidates(
        self, name: str, symbol: str, values: Array, entry: Callable[[int], Row | None], rule: str = ""
    ) -> Quantity:
        names = [visible(token) for token in self.reading.candidates]
        symbols = (lambda rank: math(rule)) if rule else None
        return Quantity(name, symbol, values[self.best], entry, symbols, axes=(names,))

    @cached_property
    def scores(self) -> Quantity:
        def entry(rank: int) -> Row:
            return _dot(self.reading.last, self.reading.rows[rank])

        return self._of_candidates("score", "z", self.reading.scores, entry, "Σ_i N_i E_i")

    @cached_property
    def powers(self) -> Quantity:
        def entry(rank: int) -> Row | None:
            kept = self.softmax.exponents[self.best[rank]] > -np.inf
            return (
                math("e^{(# − #) / #}", self.scores[rank], self.scores[0], self._temperature)
                if kept
                else None
            )

        return self._of_candidates("power", "u", self.softmax.powers, entry)

    @property
    def total(self) -> Num:
        return Num(self.softmax.total, "Σ u", Id("total"))

    def _total_equation(self) -> Equation:
        others = np.delete(self.softmax.powers, self.best)
        rest = Num(others.sum(), rf"\text{{{_('{count} others').format(count=integer(len(others)))}}}")
        return Equation(self.total, total([*self.powers, *[rest] * bool(len(others))]))

    @cached_property
    def probabilities(self) -> Quantity:
        def entry(rank: int) -> Row:
            return math(r"\frac{#}{#}", self.powers[rank], self.total)

        return self._of_candidates("p", "p", self.softmax.probabilities, entry)


def _shift(scores: Array) -> float:
    """The highest score is subtracted only where e to its power would be out of range."""
    return float(scores.max()) if np.abs(scores.max()) > 500 else 0.0


def visible(token: str) -> str:
    """With signs for the characters that leave no mark."""
    signs = {" ": "␣", "\n": "↵"}
    return "".join(signs.get(c, c if c.isprintable() else "�") for c in token) or "∅"
