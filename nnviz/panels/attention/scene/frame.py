"""The steps of attention, for one word or for whole matrices."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Changes
from nnviz.core.steps import SteppedFrame
from nnviz.i18n import _
from nnviz.model.arrays import Array, lengths
from nnviz.model.initializers import random_stream
from nnviz.panels.attention.scene.calculation import Calculation, Head
from nnviz.panels.attention.scene.cards import matrix_equations, matrix_rule, rule, word_equations
from nnviz.panels.attention.scene.settings import MATRICES, AttentionSettings
from nnviz.panels.attention.scene.words import WORDS

OF_A_HEAD = ("products", "scores", "masked", "powers", "totals", "weights", "output")
_WIDEST_EXERCISE = 4
_calculation = lru_cache(maxsize=1)(Calculation)  # every step has the same, and a real head's is slow


class AttentionFrame(SteppedFrame[AttentionSettings]):
    """A step of a head is about `Id(topic, (head, ...))`."""

    words = WORDS

    def calculate(self, settings: AttentionSettings) -> None:
        self.whole = whole = _calculation(settings)
        self.reader, self.by_token = settings.word - 1, settings.step_by == "token"
        for quantity in whole.quantities():
            self.steps.define(quantity)
        if settings.positions:
            self.steps.add(whole.x)
        if self.by_token:
            self._add_token_steps(whole, self.reader)
        else:
            self._add_matrix_steps(whole)

    def _add_token_steps(self, whole: Calculation, i: int) -> None:
        steps, each = self.steps, [(j,) for j in range(len(whole.words))] if whole.by_hand else [()]
        steps.add(Id("q", (i,)))
        for name in "kv":
            for place in each:
                steps.add(Id(name, place))
        for head in whole.heads:
            for place in each:
                steps.add(Id("products", (head.index, i, *place)))
            for quantity in head.quantities()[1:]:
                steps.add(Id(quantity.name, (head.index, i)))
            columns = range(whole.v.shape[1])[head.value_columns]
            steps.add(*(Id("output", (i, c)) for c in columns), about=Id("output", (head.index,)))
        rest = (quantity for head in whole.heads for quantity in head.quantities())
        steps.add(whole.q, *rest, whole.output, about=Id("everyone"))

    def _add_matrix_steps(self, whole: Calculation) -> None:
        for quantity in (whole.q, whole.k, whole.v):
            self.steps.add(quantity)
        for head in whole.heads:
            for quantity in dict.fromkeys((head.products, head.scores, head.masked)):
                self.steps.add(quantity)
            self.steps.add(head.powers, head.totals, head.weights)
            columns = range(whole.v.shape[1])[head.value_columns]
            entries = (Id("output", (i, c)) for i in range(len(whole.words)) for c in columns)
            outputs = [whole.output.id] if len(whole.heads) == 1 else entries
            self.steps.add(*outputs, about=Id("output", (head.index,)))

    @property
    def head(self) -> Head:
        """The present step's, or else the one that the user chose."""
        return self.whole.heads[
            self.now.about.place[0] if self.topic in OF_A_HEAD else self.settings.head - 1
        ]

    def blank(self, quantity: Quantity) -> Array | bool:
        """Its entries that the steps have yet to compute."""
        if not self.stage or quantity.given or quantity.name == "positions":
            return False
        blank, at = np.ones(quantity.shape, bool), quantity.at
        for place in self._computed[quantity.name]:
            if place[: len(at)] == at:
                blank[place[len(at) :]] = False
        return blank

    @cached_property
    def _computed(self) -> dict[str, list[tuple[int, ...]]]:
        """The places that the steps so far have filled, by name."""
        places = defaultdict(list)
        for step in self.steps.order[1 : self.stage + 1]:
            for name, place in step.computes:
                places[name].append(place)
        return places

    def start_of(self, topic: str) -> int | None:
        """The first step about it, of the head on show."""
        ours = (
            position
            for position, step in enumerate(self.steps.order)
            if step.about.name == topic and (topic not in OF_A_HEAD or step.about.place[0] == self.head.index)
        )
        return next(ours, None)

    def overview(self) -> Explanation:
        text = _(
            "Each word’s query is scored against every key, and the scores decide how it mixes the values."
        )
        rules = [*(matrix_rule(self.whole, letter, self.head) for letter in "qkv"), rule(self.whole)]
        equations = [Equation(symbols=one) for one in rules]
        return Explanation(_("Attention."), text, equations, self._strongest())

    def explanation(self) -> Explanation:
        return self.card(self.now.about, self._equations) if self.stage else self.overview()

    @cached_property
    def _equations(self) -> list[Equation]:
        whole, about = self.whole, self.now.about
        if self.topic == "everyone":
            return [Equation(symbols=rule(whole))]
        if not (self.by_token and about.place):
            return matrix_equations(whole, self.topic, self.head, self.reader)
        if self.topic == "products" and whole.by_hand:
            return self.steps.equations(about)
        word = about.place[0] if self.topic in whole.projections else self.reader
        return word_equations(whole, self.topic, self.head, word)

    def note(self, id: Id) -> str:
        if id.name == "everyone":
            return _(
                "The weights show what a head attends to. They do not show why a model predicts what it does."
            )
        if id.name == "powers" and self.whole.heads[id.place[0]].shifted[id.place[1]]:
            return _(
                "The largest score is subtracted first. That keeps the numbers small, and changes no weight."
            )
        if id == Id("masked", (self.head.index, len(self.whole.words) - 1)):
            return _("This is the last word, so there is nothing to mask. Click an earlier one.")
        if id == self.now.about and id.name == "weights":
            return self._strongest()
        if id == self.now.about and id.name == "output" and self.settings.heads > 1:
            return _("Each head fills its own columns of the output.")
        return ""

    def _strongest(self) -> str:
        weights, words = self.head.weights.values[self.reader], self.whole.words
        message = _("The largest weight of “{reader}” is {share}, on “{word}”.")
        if self.settings.heads > 1:
            message = _("In head {head}, the largest weight of “{reader}” is {share}, on “{word}”.")
        share, word = i18n.percent(float(weights.max())), words[int(weights.argmax())]
        return message.format(head=self.head.index + 1, reader=words[self.reader], share=share, word=word)

    def exercise(self, seed: int) -> Changes:
        """Easy numbers, for three words: the followed one, and the two of longest vectors."""
        random, settings, whole = random_stream(seed, "exercise"), self.settings, self.whole
        others = [j for j in np.argsort(-lengths(whole.vectors.values), kind="stable") if j != self.reader]
        kept = sorted([self.reader, *others[:2]])
        width, heads, columns = whole.x.shape[1], settings.heads, [whole.q.shape[1]] * 2 + [whole.v.shape[1]]
        if max(width, *columns) > _WIDEST_EXERCISE:
            width, heads, columns = 2, 1, [2, 2, 2]
        changes: dict[str, object] = {
            "tokens": [settings.tokens[j] for j in kept],
            "word": kept.index(self.reader) + 1,
            "vectors": random.choice([-1, 1, 2], (len(kept), width)),
            "features": (),
            "heads": heads,
        }
        for name, across in zip(MATRICES, columns, strict=True):
            changes |= {name: random.choice([-1, -0.5, 0.5, 1], (width, across)), f"{name}_bias": ()}
        return changes

    def numbers(self) -> dict[str, object]:
        whole, model = self.whole, self.whole.model
        return {
            "tokens": self.settings.tokens,
            **{quantity.name: quantity.values for quantity in (whole.q, whole.k, whole.v, whole.output)},
            "products": model.products,
            "scores": model.scores,
            "weights": model.weights,
            "x": whole.x.values,
        }

    def results(self) -> Iterator[Sequence[str | float]]:
        yield "head", "token", "attends_to", "score", "weight"
        tokens = self.settings.tokens
        for head in self.whole.heads:
            for i, j in head.weights.indices():
                score, weight = head.scores.values.item(i, j), head.weights.values.item(i, j)
                yield head.index + 1, tokens[i], tokens[j], score, weight
