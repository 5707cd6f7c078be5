from dataclasses import replace

import numpy as np
import pytest

from nnviz.core.runs.word_examples import DIVERGED, ExampleRun
from nnviz.model.word2vec.example import Example, ExampleRecipe, trace
from nnviz.model.word2vec.objectives import Tables

EXAMPLES = [Example((0,), 1), Example((1, 3), 2), Example((2,), 4), Example((4, 4, 0), 3)]


def recipe(objective="negative", **changes):
    return replace(
        ExampleRecipe(
            lambda turn: EXAMPLES[turn % len(EXAMPLES)], np.array([5, 4, 3, 2, 1]), objective, 2, (), 0, 0.1
        ),
        **changes,
    )


def start(objective="negative"):
    random = np.random.default_rng(0)
    return Tables(random.normal(size=(5, 3)), random.normal(size=(5 - (objective == "hierarchical"), 3)))


def at(run, turn):
    list(run.go(turn))
    return np.vstack(run.tables)


@pytest.mark.parametrize("objective", ["softmax", "negative", "hierarchical"])
def test_it_trains_with_the_update_that_is_traced(objective):
    run = ExampleRun(recipe(objective), start(objective))
    for turn in range(8):
        at(run, turn)
        found = trace(run.tables, run.recipe.examples.block(run.tables, turn), 0.1)
        new = [found.inputs.applied_to(run.tables.inputs), found.outputs.applied_to(run.tables.outputs)]
        assert np.allclose(at(run, turn + 1), np.vstack(new), atol=1e-14)
        assert run.past()[1][turn] == pytest.approx(found.loss)


def test_a_turn_is_the_same_however_it_was_reached():
    changed = recipe(edits=[(50, 0, 1, 2, 3.0)], earlier_rates=[(50, 0.1)], rate=0.3, picks=[(51, (0,))])
    run = ExampleRun(recipe(), start())
    plain = at(run, 120)
    run.change(changed, 50)
    for turn in (120, 50, 49, 77, 0):
        assert np.array_equal(at(run, turn), at(ExampleRun(changed, start()), turn))
    assert at(run, 50)[1, 2] == 3
    assert not np.allclose(at(run, 120), plain)


def test_it_stops_at_the_example_that_diverges():
    run = ExampleRun(recipe("softmax", rate=1000), start())
    assert np.abs(at(run, 200)).max() <= DIVERGED
    assert run.diverged and run.turn < 20
