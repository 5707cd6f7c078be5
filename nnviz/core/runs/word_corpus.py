"""word2vec on a whole text, a few milliseconds at a time. Its tables are too large for checkpoints, so it
trains them in place and only goes forwards.

An epoch is cut into pieces, and a piece into steps. Each epoch and each piece draws from a random stream of
its own, so the vectors depend on the seed alone, and never on where training paused.
"""

import math
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.optimizers import scheduled_rate
from nnviz.model.word2vec.objectives import Tables
from nnviz.model.word2vec.options import Options, vocabulary_size
from nnviz.model.word2vec.paths import Pool
from nnviz.model.word2vec.plan import Plan, make_plan
from nnviz.model.word2vec.sampling import MARGIN, Shuffle, subsampled
from nnviz.model.word2vec.steps import TrainingStep, learn_step, path_steps, sorted_pairs, steps
from nnviz.model.words.corpus import Corpus

HISTORY = 200  # points of the loss curve, at most
_FEWEST_POINTS = 40
_LOSS_EVERY = 8  # steps at most. Logarithms are slow, and the curve needs only a sample
_LOSS_STEPS = 16  # about so many for each point of the curve


@dataclass(frozen=True, eq=False)
class CorpusSnapshot:
    """With the same corpus and options, all that a trainer needs to go on as if it had never stopped."""

    inputs: Array  # (V, d) float32
    outputs: Array  # (V, d) float32, or (V − 1, d)
    loss_sums: Array  # (3, HISTORY) float64
    position: float
    diverged: bool


@dataclass
class _Progress:
    tables: Tables
    loss_sums: Array  # for each point of the curve: its examples, and the sums of their positions and losses
    position: float = 0.0
    diverged: bool = False
    filled: bool = False
    within_piece: bool = False
    lent: bool = False  # a snapshot holds these tables, so training must go on in a copy


class CorpusTrainer:
    """Raises UntrainableError, or ValueError for a snapshot that does not fit. `run` does all the work."""

    def __init__(self, corpus: Corpus, options: Options, snapshot: CorpusSnapshot | None = None) -> None:
        size = vocabulary_size(corpus, options)
        self.corpus = corpus
        self.options = options
        self.words = corpus.words[:size]
        self.epoch_words = int(corpus.counts[:size].sum())
        rows = size, size - (options.objective == "hierarchical")
        tables = Tables(*(np.empty((count, options.dimensions), np.float32) for count in rows))
        self._state = _Progress(tables, np.zeros((3, HISTORY)))
        if snapshot is not None:
            _restore(self._state, snapshot)
        # The work refers to the state and not to the trainer, so a dropped trainer is freed at once.
        self._work = _work(self._state, corpus, options)

    @property
    def ready(self) -> bool:
        """Whether the tables are filled in, which is the first thing that `run` does."""
        return self._state.filled

    @property
    def tables(self) -> Tables:
        """Asked for before they are `ready`, they are filled in at once."""
        while not self.ready:
            next(self._work)
        return self._state.tables

    @property
    def vectors(self) -> Array:
        """(V, d) float32: a row for each of `words`. Training changes or replaces them."""
        return self.tables.inputs

    @property
    def position(self) -> float:
        """In epochs."""
        return self._state.position

    @property
    def words_done(self) -> int:
        """Counted before subsampling, as word2vec and gensim do."""
        return round(self.position * self.epoch_words)

    @property
    def diverged(self) -> bool:
        return self._state.diverged

    @property
    def finished(self) -> bool:
        return self.diverged or self.position >= self.options.epochs

    @property
    def history(self) -> tuple[Array, Array]:
        """Positions and the mean loss per example there, from a sample of the steps. At most HISTORY."""
        examples, positions, sums = self._state.loss_sums[:, self._state.loss_sums[0] > 0]
        return positions / examples, sums / examples

    def run(self, until: float = math.inf) -> Iterator[None]:
        """Trains until `position` reaches `until`, or it is `finished`. `run(0)` only makes it `ready`.

        Drop the generator at any yield: the next one goes on from there.
        """
        while not self.ready or (self.position < until and not self.finished):
            next(self._work, None)
            yield
        if self.finished:
            self._work.close()

    def snapshot(self) -> CorpusSnapshot:
        """Ends the piece in hand first, which may move `position` on a little."""
        state = self._state
        while state.within_piece:
            next(self._work)
        inputs, outputs = self.tables
        state.lent = True
        return CorpusSnapshot(inputs, outputs, state.loss_sums.copy(), state.position, state.diverged)


def _restore(state: _Progress, snapshot: CorpusSnapshot) -> None:
    given = snapshot.inputs, snapshot.outputs, snapshot.loss_sums
    for array, own in zip(given, (*state.tables, state.loss_sums), strict=True):
        if (array.shape, array.dtype) != (own.shape, own.dtype) or not np.isfinite(array).all():
            raise ValueError("the snapshot's arrays do not fit this text and these options")
    if not 0 <= snapshot.position < math.inf:
        raise ValueError("the snapshot has no such position")
    state.position, state.diverged = snapshot.position, snapshot.diverged
    state.tables, state.filled, state.lent = Tables(snapshot.inputs, snapshot.outputs), True, True
    state.loss_sums[:] = snapshot.loss_sums


def _work(state: _Progress, corpus: Corpus, options: Options) -> Generator[None, None, None]:
    if not state.filled:
        yield from _fill(state.tables, options.seed)
        state.filled = True
        yield
    plan = yield from make_plan(corpus.counts[: len(state.tables.inputs)], options)
    for epoch in range(int(state.position), options.epochs):
        yield from _train_epoch(state, corpus, plan, epoch)


def _fill(tables: Tables, seed: int) -> Iterator[None]:
    """As in word2vec, input vectors start small and random, and output vectors at zero."""
    size, dimensions = tables.inputs.shape
    random = random_stream(seed, "word vectors")
    length = 500_000 // dimensions
    for start in range(0, size, length):
        rows = slice(start, start + length)
        tables.inputs[rows] = (2 * random.random(tables.inputs[rows].shape, np.float32) - 1) / dimensions
        tables.outputs[rows] = 0
        yield


def _own_tables(state: _Progress) -> Iterator[None]:
    """Copies lent tables a slice at a time, so that taking a snapshot costs nothing at once."""
    if state.lent:
        copies = Tables(*map(np.empty_like, state.tables))
        for copy, table in zip(copies, state.tables, strict=True):
            length = 500_000 // table.shape[1]
            for start in range(0, len(table), length):
                copy[start : start + length] = table[start : start + length]
                yield
        state.tables, state.lent = copies, False


def _train_epoch(state: _Progress, corpus: Corpus, plan: Plan, epoch: int) -> Iterator[None]:
    options = plan.options
    random = random_stream(options.seed, "epoch", epoch)
    text = yield from subsampled(corpus, plan.keep, random)
    order = Shuffle(math.ceil((len(text) - 2 * MARGIN) / plan.run_size), random)
    pieces = math.ceil(order.size / plan.piece_runs)

    def starts(first_piece: int, count: int) -> Array:
        start, stop = (piece * order.size // pieces for piece in (first_piece, first_piece + count))
        return np.asarray(MARGIN + plan.run_size * order.part(start, stop))

    all_steps = options.epochs * pieces * plan.piece_runs // plan.step_runs
    points = HISTORY
    if plan.long_text:  # fewer points, each as exact, spare most of the logarithms
        points = min(HISTORY, max(_FEWEST_POINTS, all_steps // (_LOSS_STEPS * _LOSS_EVERY)))
    every = min(_LOSS_EVERY, 1 + all_steps // (_LOSS_STEPS * points))
    pool: Pool | None = None
    work: Iterator[TrainingStep | None]
    for piece in range(round((state.position - epoch) * pieces), pieces):
        middle = epoch + (piece + 0.5) / pieces
        decay = scheduled_rate("linear", 1.0, middle, options.epochs)
        scales = Tables(*(rates * np.float32(-decay) for rates in plan.rates))
        if plan.layout is not None and options.model == "skipgram":
            share = piece % plan.sorted_pieces  # several pieces share out one pool of pairs
            first, count = piece - share, min(plan.sorted_pieces, pieces - piece + share)
            if not share or pool is None:
                random = random_stream(options.seed, f"pairs {first}", epoch)
                pool = yield from sorted_pairs(plan, plan.layout, text, starts(first, count), random)
                yield
            yield from _own_tables(state)
            work = path_steps(plan, state.tables, scales, pool.part(share, count))
        else:
            random = random_stream(options.seed, f"piece {piece}", epoch)
            yield from _own_tables(state)
            work = steps(plan, state.tables, scales, text, starts(piece, 1), random)
        point = state.loss_sums[:, int(points * middle / options.epochs) * HISTORY // points]
        yield from _train_piece(state, work, point, middle, islice(cycle(range(every)), piece % every, None))
        if piece + 1 < pieces and not state.diverged:
            state.position = epoch + (piece + 1) / pieces
        if piece + 1 < pieces or state.diverged:
            yield
    state.position = epoch + 1.0
    yield


def _train_piece(
    state: _Progress, work: Iterable[TrainingStep | None], point: Array, position: float, turns: Iterator[int]
) -> Iterator[None]:
    """Adds the loss to `point`, a column of `loss_sums`, for the steps whose turn is 0."""
    state.within_piece = True
    for step in work:
        if step is not None:
            measured = next(turns) == 0
            if (loss := learn_step(step, measured)) is None:
                state.diverged = True
                break
            if measured:
                point += step.examples, step.examples * position, loss
        yield
    state.within_piece = False
