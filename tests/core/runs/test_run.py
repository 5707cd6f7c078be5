"""A run's promises: exact replay, edits, slices, snapshots and divergence."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nnviz.core.runs.network import NetworkRun
from nnviz.core.runs.network_slices import LARGEST_WEIGHT
from nnviz.core.runs.timeline import CHECKPOINT_BYTES, MOST_CHECKPOINTS
from nnviz.model.backprop import Layer
from nnviz.model.evaluation import LARGEST_LOSS
from nnviz.model.network import Architecture
from tests.model.runs import SMALL, edit, examples, go, start

WIDE = Architecture((2, 256, 256, 1), ("relu", "relu", "sigmoid"), "cross-entropy")


def picture(run):
    """All that a user can see of the present position, exact to the bit."""
    arrays = run.network.parameters, run.metrics.values, run.metrics.counts
    return run.position, run.metrics.position, [array.tobytes() for array in arrays]


def test_positions_are_ends_of_batches():
    run = start()
    ends = [go(run, run.next_batch()).position for _ in range(6)]
    assert ends == [5 / 23, 10 / 23, 15 / 23, 20 / 23, 1, 1 + 5 / 23]
    assert [go(run, run.previous_batch()).position for _ in range(7)] == [*ends[-2::-1], 0, 0]
    assert go(run, 0.3).position == 10 / 23
    assert go(run, 10 / 23 + 1e-9).position == 15 / 23
    assert (run.reached, len(run.history)) == (ends[-1], 2)


@pytest.mark.parametrize("seed", range(8))
def test_any_position_replays_exactly_through_random_edits(seed):
    random = np.random.default_rng(seed)
    run = start(optimizer="adam", keep=0.75, schedule="linear")
    seen = {}
    for _ in range(150):
        if random.random() < 0.2:
            changes = [
                {"optimizer": str(random.choice(["sgd", "nesterov", "adam", "rmsprop"]))},
                {"batch_size": int(random.integers(9))},
                {"train": examples(int(random.integers(30)))},
                {"overrides": (*run.recipe.overrides, (1, 2, int(random.integers(-1, 4)), random.normal()))},
                {"silenced": ((0, int(random.integers(4))),), "l2": random.random() / 100},
            ]
            edit(run, **changes[random.integers(len(changes))])
        seen[run.position] = picture(run)
        following = run.next_batch()
        assert go(run, following).position == following
        assert run.previous_batch() == max(seen)
    history = run.history.tobytes()
    for replayed in (run, NetworkRun(SMALL, run.log, run.snapshot())):
        for position in random.permutation(list(seen)):
            assert picture(go(replayed, position)) == seen[position]
            if position % 1 == 0:
                assert replayed.history[int(position)].tobytes() == replayed.metrics.values.tobytes()
        assert replayed.history.tobytes() == history


def test_a_change_in_the_past_drops_the_future_but_not_from_a_snapshot():
    run = go(edit(go(start(), 4), learning_rate=0.1), 9)
    log, snapshot, before, history = run.log, run.snapshot(), picture(run), run.history.tobytes()
    edit(edit(go(run, 2), l2=0.5), l2=0.1)
    assert (run.reached, len(run.history)) == (2, 3)
    assert [(position, run.log.recipe_at(position).l2) for position in run.log.positions] == [
        (0, 0),
        (2, 0.1),
    ]
    assert picture(go(run, 9)) != before
    undone = NetworkRun(SMALL, log, snapshot)
    assert (picture(undone), undone.history.tobytes()) == (before, history)


def test_overrides_are_written_once_and_can_be_taken_back():
    run = go(start(optimizer="momentum"), 2)
    before = picture(run)
    assert edit(run, overrides=((0, 1, -1, 3.0),), optimizer="sgd").network.biases[0][1] == 3
    assert picture(edit(run, overrides=(), optimizer="momentum")) == before
    assert picture(go(run, 3)) == picture(go(start(optimizer="momentum"), 3))
    trained = go(edit(run, overrides=((0, 1, -1, 3.0),)), 4).network.biases[0][1]
    edit(run, overrides=((0, 1, -1, 3.0), (2, 0, 1, -2.0)))
    assert run.network.biases[0][1] == trained != 3
    assert run.network.weights[2][0, 1] == -2


def test_only_a_new_optimizer_starts_at_rest():
    steady = go(start(optimizer="adam"), 4)
    assert picture(go(edit(go(start(optimizer="adam"), 2), epochs=5), 4)) == picture(steady)
    switched = edit(go(start(optimizer="rmsprop", train=examples(1)), 2), optimizer="adagrad")
    fresh = NetworkRun.start(switched.network, switched.recipe)
    assert_array_equal(go(switched, 5).network.parameters, go(fresh, 3).network.parameters)


@pytest.mark.parametrize(
    "changes", [{"train": examples(9, 3)}, {"silenced": ((2, 0),)}, {"overrides": ((0, 4, 0, 1),)}]
)
def test_a_recipe_that_does_not_fit_loses_nothing(changes):
    run = go(go(start(), 3), 1)
    with pytest.raises(ValueError):
        edit(run, **changes)
    assert (run.reached, len(run.log.positions)) == (3, 1)


@pytest.mark.parametrize("batch_size", [0, 500])
def test_large_work_comes_in_slices_and_survives_being_dropped(batch_size, monkeypatch):
    options = {"rows": 3000, "batch_size": batch_size, "optimizer": "adam"}
    expected, run, errors = go(start(WIDE, **options), 2), start(WIDE, **options), np.geterr()
    products, forward = [], Layer.forward
    monkeypatch.setattr(
        Layer, "forward", lambda it: (products.append(it.matrix.size * it.z.shape[1]), forward(it))
    )
    for _ in range(1000):
        products.clear()
        seeking = run.seek(2)
        if not list(islice(seeking, 1)):
            break
        assert sum(products) < 100_000_000
        assert np.geterr() == errors
        assert len(run.history) == int(run.reached) + 1
    assert (picture(run), run.history.tobytes()) == (picture(expected), expected.history.tobytes())


def test_a_change_discards_half_done_work():
    run, expected = (go(start(WIDE, rows=2000, batch_size=0), 0) for _ in range(2))
    next(run.seek(1))
    assert picture(go(edit(run, l2=0.1), 1)) == picture(go(edit(expected, l2=0.1), 1))


@pytest.mark.parametrize(("architecture", "epochs"), [(SMALL, 1500), (WIDE, 40)])
def test_checkpoints_are_bounded_and_spread(architecture, epochs):
    kept = go(start(architecture, rows=4, optimizer="adam"), epochs).snapshot().checkpoints
    assert 4 < len(kept) <= MOST_CHECKPOINTS
    assert sum(state.parameters.nbytes + state.memory.nbytes for state in kept) <= CHECKPOINT_BYTES
    assert (kept[0].position, kept[-1].position) == (0, epochs)
    assert np.diff([state.position for state in kept]).max() <= 2.5 * epochs / len(kept)


def test_a_restored_run_goes_on_alike_without_measuring_again(monkeypatch):
    run = go(start(optimizer="adam", keep=0.75), 2.5)
    with monkeypatch.context() as patch:
        patch.delattr(Layer, "forward")
        restored = go(NetworkRun(SMALL, run.log, run.snapshot()), run.position)
    assert picture(restored) == picture(run)
    assert picture(go(restored, 5)) == picture(go(run, 5))


def _state(snapshot, **changes):
    return {"state": replace(snapshot.state, **changes)}


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: {"checkpoints": ()},
        lambda saved: {"checkpoints": saved.checkpoints[::-1]},
        lambda saved: {"history": saved.history[1:]},
        lambda saved: {"history": saved.history.astype(str)},
        lambda saved: {"metrics": replace(saved.metrics, counts=np.zeros(3))},
        lambda saved: _state(saved, position=9.0),
        lambda saved: _state(saved, position=1.01),
        lambda saved: _state(saved, position=np.nan),
        lambda saved: _state(saved, updates=-1),
        lambda saved: _state(saved, parameters=saved.state.parameters[1:]),
        lambda saved: _state(saved, parameters=saved.state.parameters * np.nan),
        lambda saved: _state(saved, parameters=saved.state.parameters.astype(int)),
        lambda saved: _state(saved, memory=saved.state.memory[1:]),
    ],
)
def test_a_damaged_snapshot_is_refused(damage):
    run = go(start(optimizer="adam"), 3)
    with pytest.raises(ValueError, match="does not fit"):
        NetworkRun(SMALL, run.log, replace(run.snapshot(), **damage(run.snapshot())))


@pytest.mark.parametrize(("depth", "rate", "dtype"), [(0, 2.0, float), (3, 5.0, float), (9, 5.0, np.float32)])
def test_divergence_stops_on_the_last_finite_state(depth, rate, dtype):
    architecture = Architecture((2, *[4] * depth, 1), ("linear",) * (depth + 1), "squared")
    run, stepped = (start(architecture, learning_rate=rate, dtype=dtype) for _ in range(2))
    go(run, 100)
    while not stepped.diverged:
        go(stepped, stepped.next_batch())
    assert run.diverged and 0 < run.position == run.reached < 100
    assert picture(run) == picture(stepped) == picture(go(run, 200))
    assert run.metrics.train_loss <= LARGEST_LOSS and np.abs(run.network.parameters).max() <= LARGEST_WEIGHT
    assert np.isfinite(run.history["train_loss"]).all() and len(run.history) == int(run.reached) + 1
    assert NetworkRun(architecture, run.log, run.snapshot()).diverged
    assert not go(run, 0).diverged
    assert not edit(stepped, learning_rate=0.0).diverged
    assert not go(edit(run, learning_rate=0.01), 20).diverged and run.position == 20


def test_an_absurd_weight_set_by_hand_diverges_where_it_was_set():
    run = go(edit(go(start(dtype=np.float32), 1.5), overrides=((2, 0, 0, 1e300),)), 9)
    assert run.diverged and run.position == run.log.positions[-1]
