"""The protocol is enough: a model that is no network gets replay, edits, saving and divergence from `Run`."""

from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.testing import assert_allclose

from nnviz.app.document.attachments import Packer, Unpacker
from nnviz.core.runs.run import Run
from nnviz.core.runs.slices import SLICE
from nnviz.core.runs.snapshot import Snapshot
from nnviz.core.runs.timeline import Log
from nnviz.core.runs.trainable import Checkpoint, Trainable, row_at
from nnviz.model.evaluation import Metrics
from nnviz.model.optimizers import Optimizer
from tests.model.runs import edit, go

X = np.vander(np.linspace(-1, 1, 12), 3)
Y = np.exp(X[:, 1])


@dataclass(frozen=True)
class Recipe:
    rate: float = 0.1
    optimizer: str = "momentum"
    batch: int = 4
    rows: int = len(X)


class Parabola(Trainable):
    size = 3

    def train(self, state, recipe, stop):
        optimizer = Optimizer(recipe.optimizer, state.parameters.copy(), memory=state.memory.copy())
        optimizer.count, rows = state.updates, slice(row_at(state.position, recipe), stop)
        optimizer.update((X[rows] @ optimizer.parameters - Y[rows]) @ X[rows] / len(X[rows]), recipe.rate)
        yield SLICE
        position = int(state.position) + stop / recipe.rows
        return Checkpoint(position, optimizer.parameters, optimizer.memory, optimizer.count), True

    def measure(self, state, recipe):
        yield 0
        loss = np.mean((X @ state.parameters - Y) ** 2) / 2
        return Metrics(state.position, np.array([loss, *[np.nan] * 4]), Metrics.unmeasured().counts)


def start(recipe):
    return Run(Parabola(), Log([0.0], lambda _entry: recipe), np.zeros(3))


def test_it_trains_in_slices_to_the_least_squares_fit():
    run = start(Recipe(batch=12))
    assert len(list(run.seek(400))) == 400
    assert_allclose(run.parameters, np.linalg.lstsq(X, Y)[0], atol=1e-6)
    assert run.history["train_loss"][400] == run.metrics.train_loss < run.history["train_loss"][0] / 100


def test_it_is_edited_saved_and_replayed_exactly():
    run, seen = start(Recipe()), {}
    for batch in range(60):
        if batch == 20:
            edit(run, optimizer="adam", batch=5)
        seen[run.position] = run.parameters.tolist()
        go(run, run.next_batch())
    packer = Packer()
    list(packer.add(snapshot := run.snapshot()))
    files = {name: memoryview(header + bytes(data)) for name, (header, data) in packer.files.items()}
    saved = Unpacker(list(map(msgspec.Raw, packer.parts)), files).value(packer.place(snapshot), Snapshot)
    opened = Run(Parabola(), run.log, saved)
    assert {position: go(opened, position).parameters.tolist() for position in reversed(seen)} == seen
    assert (opened.reached, opened.recipe, run.recipe.optimizer) == (run.reached, Recipe(), "adam")


def test_it_stops_before_it_diverges():
    run = go(start(Recipe(rate=50)), 100)
    assert run.diverged and 0 < run.position < 100 and run.metrics.bounded


class Counted(Parabola):
    """Its measurements take three slices, and depend on the batch size alone."""

    begun = 0

    def scoring(self, recipe):
        return recipe.batch

    def measure(self, state, recipe):
        self.begun += 1
        yield from [SLICE] * 3
        return (yield from super().measure(state, recipe))


def test_a_dragged_rate_neither_repeats_a_measurement_nor_keeps_it_from_ending():
    run = Run(model := Counted(), Log([0.0], lambda _entry: Recipe()), np.zeros(3))
    for rate in (0.2, 0.3, 0.4, 0.5, 0.6):
        edit(run, rate=rate)
    assert model.begun == 1
    assert run.metrics.train_loss == np.mean(Y**2) / 2
    edit(run, batch=5)
    assert model.begun == 2
