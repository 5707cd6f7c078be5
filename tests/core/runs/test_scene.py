"""What every scene that trains promises about its log of edits."""

import gc
from dataclasses import replace

import msgspec
import pytest

from nnviz.core.runs.edit_log import Edit
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.model.optimizers import Optimizer
from nnviz.model.training import Recipe
from nnviz.panels.boundary.scene import BoundaryScene
from tests.support import scene_of, seek


def change(scene, **changes):
    scene.edit(edited(scene.settings, changes), scene.data)


def weights(scene):
    return [run.network.parameters.tolist() for run in scene.frame().runs]


def restored(scene):
    return seek(type(scene)(scene.state()), scene.position)


def recipes_alive():
    gc.collect()
    return sum(type(thing) is Recipe for thing in gc.get_objects())


def painted(strokes):
    """A stroke after every batch, and the weights as each was made."""
    scene, seen = scene_of("boundary", 0), {}
    for k in range(strokes):
        seek(scene, scene.beside(scene.pacing.fine_stride))
        change(scene, strokes=(*scene.settings.strokes, ("add", k % 2, k / 100, 1)))
        seen[scene.position] = k + 1, weights(scene)
    return scene, seen


def test_a_long_log_holds_few_recipes_opens_on_few_and_replays_exactly(monkeypatch):
    before = recipes_alive()
    scene, seen = painted(200)
    assert recipes_alive() - before < 10
    made, recipes = [], BoundaryScene.recipes
    monkeypatch.setattr(BoundaryScene, "recipes", lambda *a, **k: made.append(1) or recipes(*a, **k))
    again = restored(scene)
    assert len(made) < 10
    for position in list(seen)[::-23]:
        assert (len(seek(again, position).settings.strokes), weights(again)) == seen[position]


@pytest.mark.parametrize(
    "damage",
    [
        lambda edit: Edit(edit.position + 1e-4, edit.values, edit.kept),
        lambda edit: Edit(edit.position, {**edit.values, "strokes": [["erase", 999_999, 0, 0]]}),
        lambda edit: Edit(edit.position, {"strokes": "text"}, edit.kept),
    ],
)
def test_damage_early_in_a_long_log_stops_the_replay_with_a_message(damage):
    scene = painted(12)[0]
    state = scene.state()
    edits = list(state.run.edits)
    edits[2], edits[3] = damage(edits[2]), Edit(edits[3].position, {"strokes": [("add", 0, 0, 0)] * 3})
    run = msgspec.structs.replace(state.run, edits=tuple(edits))
    run = msgspec.structs.replace(
        run,
        runs=(
            replace(run.runs[0], checkpoints=run.runs[0].checkpoints[::99] + run.runs[0].checkpoints[-1:]),
        ),
    )
    again = type(scene)(replace(state, run=run))
    with pytest.raises(InputError):
        seek(again, edits[5].position)
    assert again.frame().numbers()["epoch"] < edits[2].position


@pytest.mark.parametrize("slices", [1, 2, 3, 7, 12])
def test_an_edit_while_networks_take_turns_reaches_them_all_at_one_position(slices):
    scene = scene_of("regularization", 0, size=600, batch_size=5)
    playing = scene.seek(50)
    for _ in range(slices):
        next(playing)
    position = scene.position
    change(scene, learning_rate=0.02)
    assert (scene.position, scene.settings.learning_rate) == (position, 0.02)
    again, calm = restored(scene), scene_of("regularization", position, size=600, batch_size=5)
    change(calm, learning_rate=0.02)
    goal = position + 1
    assert weights(seek(scene, goal)) == weights(seek(again, goal)) == weights(seek(calm, goal))


def test_an_edit_leaves_a_network_that_diverged_behind():
    scene = scene_of("depth/exploding-updates", 3, other_clip=1)
    change(scene, batch_size=20)
    assert scene.position == 3
    again = seek(restored(scene), 4)
    assert [run.diverged for run in again.frame().runs] == [True, False]
    assert weights(again) == weights(seek(scene, 4))


def saved_elsewhere(monkeypatch, source, position, **changes):
    """The state of a lesson trained on a processor that rounds otherwise, and the weights that it showed."""
    update = Optimizer.update
    with monkeypatch.context() as patch:
        patch.setattr(Optimizer, "update", lambda it, g, rate: update(it, g, rate * (1 + 1e-4)))
        scene = trained_with_an_edit(source, position, **changes)
    return scene.state(), shown(scene)


def trained_with_an_edit(source, position, **changes):
    scene = scene_of(source, position // 2, batch_size=10)
    change(scene, learning_rate=0.02, **changes)
    return seek(scene, position)


def shown(scene):
    """Each network's weights, its losses, and its curves up to the position."""
    curves = [run.history[: int(scene.position) + 1].tobytes() for run in scene.frame().runs]
    return weights(scene), [run.metrics.values.tobytes() for run in scene.frame().runs], curves


@pytest.mark.parametrize("between", [1.5, 39.5])  # no checkpoint lies there
@pytest.mark.parametrize(
    ("source", "changes"),
    [("boundary", {"nudges": ((0, 0, 0, 2.0),)}), ("depth/xavier-tanh", {}), ("regularization", {})],
)
def test_a_run_from_another_processor_opens_as_saved_and_is_never_mixed(
    monkeypatch, source, changes, between
):
    state, saved = saved_elsewhere(monkeypatch, source, 40, **changes)
    here = trained_with_an_edit(source, 40, **changes)
    opened = seek(type(here)(state), 40)
    assert shown(opened) == saved != shown(here)
    for position in (between, 40):
        assert shown(seek(opened, position)) == shown(seek(here, position))


def test_a_run_from_another_processor_trains_on_from_where_it_was_saved(monkeypatch):
    state, (_weights, _losses, [curve]) = saved_elsewhere(monkeypatch, "boundary", 40)
    continued = seek(BoundaryScene(state), 80)
    assert continued.runs[0].history[:41].tobytes() == curve
    assert shown(seek(restored(continued), 30.5)) == shown(seek(trained_with_an_edit("boundary", 40), 30.5))


def test_a_run_from_this_processor_keeps_its_future_when_it_is_scrubbed():
    scene = trained_with_an_edit("boundary", 80, nudges=((0, 0, 0, 2.0),))
    opened = restored(scene)
    for position in (79.5, 39.5, 40, 41, 3):
        assert shown(seek(opened, position)) == shown(seek(scene, position))
        assert opened.runs[0].reached == 80
