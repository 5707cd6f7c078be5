"""The attention heads of one sentence, and the formula behind each weight."""

from functools import cached_property

import numpy as np

from nnviz.core import models
from nnviz.core.attention_head import head_changes, stored_head_changes
from nnviz.core.formula import Explanation, Id, Row, math, total
from nnviz.core.quantity import Quantity
from nnviz.core.settings import Changes
from nnviz.i18n import N_, _
from nnviz.panels.context.scene.frame import ContextFrame
from nnviz.panels.context.scene.reading import Reading

_FROM_THE_MODEL = N_("The model computed it from the token’s vector. Open the head to see how.")
_WORDS = {
    "weight": (
        N_("Attention weight."),
        N_(
            "It is the softmax of the row’s scores. It shows what the head attends to, and does not explain "
            "the prediction."
        ),
    ),
    "score": (
        N_("Scaled score."),
        N_("It is the dot product of one token’s query with another’s key, divided by √d."),
    ),
    "query": (N_("Query."), _FROM_THE_MODEL),
    "key": (N_("Key."), _FROM_THE_MODEL),
}


class Head:
    """One head of one layer, both counted from 1."""

    def __init__(self, reading: Reading, layer: int, number: int) -> None:
        self.reading, self.layer, self.number = reading, layer, number
        self.attention = attention = reading.attention(layer)
        at, names = number - 1, reading.labels
        q = Quantity("query", "q", attention.q[at], role="signed", axes=(names,))
        k = Quantity("key", "k", attention.k[at], role="signed", axes=(names,))
        size = q.shape[1]

        def score(i: int, j: int) -> Row:
            terms = total((math("# × #", q[i, d], k[j, d]) for d in range(size)), most=4)
            return math(r"\frac{#}{\sqrt{#}}", terms, str(size))

        def weight(i: int, j: int) -> Row:
            powers = total((math("e^{#}", scores[i, other]) for other in range(len(names))), most=4)
            return math(r"\frac{e^{#}}{#}", scores[i, j], powers)

        scores = Quantity("score", "s", attention.scores[at], score, role="signed", axes=(names, names))
        self.weights = Quantity("weight", "a", attention.weights[at], weight, axes=(names, names))
        self._quantities = q, k, scores, self.weights

    def explain(self, id: Id) -> Explanation | None:
        for quantity in self._quantities:
            if index := quantity.index_of(id):
                title, text = _WORDS[quantity.name]
                return Explanation(_(title), _(text), [quantity.equation(*index)])
        return None

    def changes(self, model: str, reader: int) -> Changes:
        """What opens it in `attention`: with its own matrices, if the model is at hand."""
        reading, origin = self.reading, _("{model}, layer {layer}, head {head}")
        origin = origin.format(model=models.title_of(model), layer=self.layer, head=self.number)
        if not (at_hand := models.loaded(model)):
            return stored_head_changes(
                reading.labels, self.attention, self.number - 1, word=reader, origin=origin
            )
        x = np.asarray(reading.hidden[self.layer - 1])
        head = at_hand.model.blocks[self.layer - 1].head(self.number - 1)
        return head_changes(reading.labels, x, head, causal=False, word=reader, origin=origin)


class HeadsFrame(ContextFrame):
    @property
    def sentence(self) -> int:
        return min(self.settings.sentence, len(self.readings)) - 1

    @cached_property
    def head(self) -> Head | None:
        """Layer 0 has none, so it shows the first layer's."""
        reading, settings = self.readings[self.sentence], self.settings
        return Head(reading, max(settings.layer, 1), settings.head) if reading else None

    @property
    def reader(self) -> int:
        """The piece whose lines are drawn: by default the word's first."""
        if self.settings.reader and self.head:
            return min(self.settings.reader, len(self.head.reading.tokens)) - 1
        return next((use.pieces[0] for use in self.uses if use.sentence == self.sentence), 0)

    def explain(self, id: Id) -> Explanation | None:
        return self.head.explain(id) if self.head else None
