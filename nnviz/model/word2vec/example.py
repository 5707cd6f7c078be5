"""One example at a time: a block of one, with every number on its way."""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from nnviz.model.activations import activate
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.word2vec.objectives import (
    Blocks,
    ModelName,
    ObjectiveName,
    Tables,
    add,
    backward,
    forward,
    losses,
)
from nnviz.model.word2vec.sampling import Noise
from nnviz.model.words.huffman import Tree, huffman

_PIECE = 8192  # nodes at a time, so that their numbers stay in the processor's cache


class Example(NamedTuple):
    """Skip-gram's one input is the centre word. CBOW's inputs are the context, and its target the centre."""

    inputs: tuple[int, ...]
    target: int


class Occurrence(NamedTuple):
    """An example and where it stands, as positions in the tokens."""

    example: Example
    center: int
    context: tuple[int, ...]  # those in this example: one for skip-gram
    window: range  # all that the window covers, with the centre


class Windows(Sequence[Occurrence]):
    """A text's examples in reading order, with the full window on each side, but within the sentence.

    A text has many times as many examples as words, so each is made only when it is asked for.
    """

    def __init__(
        self, tokens: Sequence[int] | Array, model: ModelName, window: int, starts: Sequence[int] | Array
    ) -> None:
        self._tokens, self._model = [*map(int, tokens)], model
        self._covered = [
            range(max(start, center - window), min(stop, center + window + 1))
            for start, stop in pairwise([*map(int, starts), len(tokens)])
            for center in range(start, stop)
        ]
        counts = (len(covered) - 1 if model == "skipgram" else len(covered) > 1 for covered in self._covered)
        self._firsts = list(accumulate(counts, initial=0))  # each centre's first example

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, index: int) -> Occurrence:  # type: ignore[override]
        index = range(len(self))[index]
        center = bisect(self._firsts, index) - 1
        tokens, covered = self._tokens, self._covered[center]
        context = tuple(place for place in covered if place != center)
        if self._model == "cbow":
            inputs = tuple(tokens[place] for place in context)
            return Occurrence(Example(inputs, tokens[center]), center, context, covered)
        place = context[index - self._firsts[center]]
        return Occurrence(Example((tokens[center],), tokens[place]), center, (place,), covered)


def block_of_one(
    tables: Tables,
    example: Example,
    objective: ObjectiveName,
    negatives: Sequence[int] | Array = (),
    tree: Tree | None = None,
) -> Blocks:
    """Only `negative` reads `negatives` (see `Noise.draw`), and only `hierarchical` reads `tree`."""
    dtype, size = tables.inputs.dtype, len(example.inputs)
    if objective == "softmax":
        outputs, labels = None, np.zeros(len(tables.outputs), dtype)
        labels[example.target] = 1
    elif objective == "negative":
        outputs = np.array([[example.target, *negatives]], np.intp)
        labels = np.array([1] + [0] * len(negatives), dtype)
    elif tree is None:
        raise ValueError("hierarchical softmax needs a tree")
    else:
        outputs = np.array([tree.path(example.target)], np.intp)
        labels = 1 - np.array(tree.code(example.target), dtype)
    means = None if size == 1 else np.full((1, 1, size), 1 / size, dtype)
    return Blocks(np.array([example.inputs]), means, outputs, np.ones((1, 1, 1), dtype), labels[None, None])


def learn(tables: Tables, block: Blocks, rate: float) -> float:
    """One update, in place, at a cost that depends only on the rows involved. Returns the loss before it."""
    with np.errstate(all="ignore"):
        result = forward(tables, block)
        loss = float(losses(block, result.scores).sum())
        # Gradients are linear in ∂L/∂s, so this gives −η times each.
        add(tables, block, result, backward(block, result._replace(errors=-rate * result.errors)))
    return loss


@dataclass(frozen=True, eq=False)
class ExampleRecipe:
    """Training in reading order, so that any example can be stopped at. A turn is one example's visit."""

    example: Callable[[int], Example]  # of each turn
    counts: Array  # (V,)
    objective: ObjectiveName
    negatives: int
    drawn: Sequence[int]  # negatives picked by hand, in place of random ones
    seed: int
    rate: float
    earlier_rates: Sequence[tuple[int, float]] = ()  # the turn before which each held, in order
    edits: Sequence[tuple[int, int, int, int, float]] = ()  # turn, table, row, column, value
    picks: Sequence[tuple[int, Sequence[int]]] = ()  # a turn, and the negatives picked for it alone

    @cached_property
    def tree(self) -> Tree:
        return huffman(self.counts)

    @cached_property
    def _noise(self) -> Noise:
        return Noise(self.counts)

    @cached_property
    def _edits(self) -> dict[int, list[tuple[int, int, int, float]]]:
        found: dict[int, list[tuple[int, int, int, float]]] = {}
        for turn, table, row, column, value in self.edits:
            found.setdefault(turn, []).append((table, row, column, value))
        return found

    def rate_at(self, turn: int) -> float:
        return next((rate for until, rate in self.earlier_rates if turn < until), self.rate)

    def picked(self, turn: int) -> Sequence[int]:
        return self.drawn or next((words for at, words in self.picks if at == turn), ())

    def block(self, tables: Tables, turn: int) -> Blocks:
        example = self.example(turn)
        picked = self.picked(turn)
        negatives: Sequence[int] | Array = [word for word in picked if word != example.target]
        if self.objective == "negative" and not picked:
            random = random_stream(self.seed, "negatives", turn)
            negatives = self._noise.draw(random, self.negatives, without=example.target)
        tree = self.tree if self.objective == "hierarchical" else None
        return block_of_one(tables, example, self.objective, negatives, tree)

    def edit(self, tables: Tables, turn: int) -> None:
        """Writes in the numbers that the user changed at this turn."""
        for table, row, column, value in self._edits.get(turn, ()):
            tables[table][row, column] = value


@dataclass(frozen=True, eq=False)
class RowUpdate:
    """The r distinct rows of one table that an example changes, in order of first use."""

    rows: Array  # (r,)
    old: Array  # (r, d)
    gradients: Array  # (r, d): summed, for a row that is used twice
    new: Array  # (r, d): old − η · gradient

    def applied_to(self, table: Array) -> Array:
        """A copy of the whole table, after the update."""
        updated = np.array(table, np.float64)
        updated[self.rows] = self.new
        return updated


@dataclass(frozen=True, eq=False)
class Trace:
    """An example of c inputs and n scores, from the lookup to the update. Gradients are the true ones."""

    input_rows: Array  # (c,)
    input_vectors: Array  # (c, d)
    hidden: Array  # (d,): h, their mean
    output_rows: Array  # (n,): all words; or the true word, then the negatives; or the path, from the root
    output_vectors: Array  # (n, d)
    labels: Array  # (n,): 1 for the true word, or where the path goes left
    scores: Array  # (n,)
    predictions: Array  # (n,): softmax(s), or σ(s)
    label_probabilities: Array  # (n,): σ(s) for label 1, σ(−s) for label 0. For the softmax, `predictions`
    loss_terms: Array  # (n,)
    score_gradients: Array  # (n,): prediction − label
    hidden_gradient: Array  # (d,)
    input_gradients: Array  # (c, d): each is ∂L/∂h ÷ c
    output_gradients: Array  # (n, d): (∂L/∂s) h
    inputs: RowUpdate
    outputs: RowUpdate
    predictions_after: Array  # (n,): the same example, after the update
    loss_after: float

    @property
    def loss(self) -> float:
        return float(self.loss_terms.sum())

    @property
    def probability(self) -> float:
        """e⁻ᴸ: the true word's probability. For negative sampling, that of all the labels together."""
        return float(np.exp(-self.loss))

    @property
    def exponentials(self) -> Array:
        """(n,): eˢ, as a student would write the softmax. Unlike `predictions`, they may overflow."""
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(self.scores))

    @property
    def hidden_gradient_terms(self) -> Array:
        """(n, d): (∂L/∂s) v′ for each output. They sum to `hidden_gradient`."""
        return np.asarray(self.score_gradients[:, None] * self.output_vectors)


def trace(tables: Tables, block: Blocks, rate: float) -> Trace:
    """Runs a `block_of_one` in float64, on copies of its rows: `tables` stay as they are."""
    input_rows = block.inputs[0]
    output_rows = np.arange(len(tables.outputs)) if block.outputs is None else block.outputs[0]
    (used_inputs, inputs), (used_outputs, outputs) = _distinct(input_rows), _distinct(output_rows)
    old = Tables(tables.inputs[used_inputs].astype(float), tables.outputs[used_outputs].astype(float))
    means = None if block.means is None else np.full(block.means.shape, 1 / len(inputs))
    block = block._replace(
        inputs=inputs[None], means=means, outputs=None if block.outputs is None else outputs[None]
    )
    labels = block.ones[0, 0].astype(float)

    with np.errstate(all="ignore"):
        result = forward(old, block)
        gradients = backward(block, result)
        summed = Tables(np.zeros_like(old.inputs), np.zeros_like(old.outputs))
        add(summed, block, forward(summed, block), gradients)
        new = Tables(old.inputs - rate * summed.inputs, old.outputs - rate * summed.outputs)
        after = forward(new, block)
        scores, predictions = result.scores[0, 0], result.predictions[0, 0]
        towards_label = (2 * labels - 1) * scores
        return Trace(
            input_rows=input_rows,
            input_vectors=result.input_vectors[0],
            hidden=result.hidden[0, 0],
            output_rows=output_rows,
            output_vectors=old.outputs[outputs],
            labels=labels,
            scores=scores,
            predictions=predictions,
            label_probabilities=predictions if block.outputs is None else activate("sigmoid", towards_label),
            loss_terms=losses(block, result.scores)[0, 0],
            score_gradients=result.errors[0, 0],
            hidden_gradient=gradients.hidden[0, 0],
            input_gradients=gradients.inputs[0],
            output_gradients=gradients.outputs.reshape(len(outputs), old.inputs.shape[1]),
            inputs=RowUpdate(used_inputs, old.inputs, summed.inputs, new.inputs),
            outputs=RowUpdate(used_outputs, old.outputs, summed.outputs, new.outputs),
            predictions_after=after.predictions[0, 0],
            loss_after=float(losses(block, after.scores).sum()),
        )


def _distinct(rows: Array) -> tuple[Array, Array]:
    """The distinct rows in order of first use, and where each of `rows` is among them."""
    distinct, first, places = np.unique(rows, return_index=True, return_inverse=True)
    order = first.argsort()
    return distinct[order], order.argsort()[places]


def forks(hidden: Array, node_vectors: Array) -> tuple[Array, Array]:
    """For node vectors, (…, d): each score s, (…), and the ways on, (…, 2): σ(s) to the left, σ(−s) right."""
    scores = node_vectors @ hidden
    return scores, activate("sigmoid", np.stack((scores, -scores), axis=-1))


def word_probabilities(tree: Tree, hidden: Array, node_vectors: Array) -> Array:
    """(V,): every word's under hierarchical softmax, from h, (d,), and node vectors, (V − 1, d)."""
    reached = np.ones(len(tree.weights))
    for level in tree.levels:
        for start in range(level.start, level.stop, _PIECE):
            rows = slice(start, min(start + _PIECE, level.stop))
            branches = forks(hidden, node_vectors[rows])[1]
            reached[tree.children[rows]] = reached[tree.leaf_count :][rows, None] * branches
    return reached[: tree.leaf_count]
