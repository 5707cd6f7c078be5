import io
import runpy
import zipfile

import numpy as np
import pytest

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.core.formula import Id
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.formats.table import parse_table
from nnviz.model.backprop import trace
from tests.support import check_arithmetic, scene_of, seek


def students(rows=60):
    random = np.random.default_rng(0)
    lines = ["name;hours;sleep;coffee;mark;result"]
    for k, (hours, sleep, coffee) in enumerate(random.uniform((0, 4, 0), (200, 9, 5), (rows, 3))):
        mark = hours / 25 + sleep / 4
        cells = f"{hours:.1f};{'' if k == 7 else f'{sleep:.2f}'};{coffee:.1f};{mark:.2f}".replace(".", ",")
        lines.append(f"pupil{k}x;{cells};{'passed' if mark > 5.5 else 'failed'}")
    return parse_table("\n".join(lines), "class.csv")


def change(scene, **changes):
    scene.edit(edited(scene.settings, changes), scene.data)
    return seek(scene, scene.position)


def reopened(scene):
    content = lesson_file.encode(Lesson((Slide(scene.state()),)))
    return type(scene)(lesson_file.decode(content, "saved").slides[0].state), content


def weights(scene):
    return scene.runs[0].network.parameters.tolist()


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    "name", ["xor", "xor-points", "xor-product", "circle", "moons", "spirals", "blobs", "iris"]
)
@pytest.mark.claim
def test_presets_learn_their_data(name, seed):
    accuracy = scene_of(f"boundary/{name}", "end", seed=seed).frame().numbers()["train_accuracy"]
    assert accuracy >= (1 if name == "xor-points" else 0.94)


@pytest.mark.claim
def test_presets_that_fail_or_fit_do_so():
    assert scene_of("boundary/xor-line", "end").frame().numbers()["train_accuracy"] <= 0.76
    losses = scene_of("boundary/bumps", "end").runs[0].history["test_loss"]
    assert losses[-1] < losses[0] / 10


def test_divergence_stops_on_finite_weights_and_its_cure_works():
    scene = scene_of("boundary/diverging", "end")
    assert scene.halted and scene.frame().numbers()["diverged"] and np.isfinite(weights(scene)).all()
    list(scene.polish())
    change(scene, **scene.frame().notice().cure).restart()
    assert seek(scene, "end").frame().numbers()["test_loss"] < 0.01


def test_some_edits_continue_the_run_and_others_restart_it():
    scene = scene_of("boundary", 5)
    trained = weights(scene)
    for changes in (
        {"learning_rate": 0.1},
        {"l2": 0.01},
        {"strokes": [("add", 1, 0, 0)]},
        {"thresholded": True},
    ):
        assert change(scene, **changes).position == 5 and weights(scene) == trained
    for changes in ({"hidden": [2]}, {"seed": 9}, {"init": "he"}):
        assert change(seek(scene, 2), **changes).position == 0


def test_scrubbing_replays_the_edits_also_from_a_file():
    scene = scene_of("boundary", 3)
    change(scene, learning_rate=0.2, strokes=[("add", 1, 0.5, 0.5)])
    change(seek(scene, 6), strokes=[*scene.settings.strokes, ("erase", 4, 0, 0)], nudges=[(0, 1, 0, 2.0)])
    middle, last = weights(seek(scene, 7)), weights(seek(scene, 9))
    for one in (scene, reopened(seek(scene, 1))[0]):
        assert seek(one, 1).settings.learning_rate == 0.1 and len(one.frame().samples.y) == 300
        assert seek(one, 4).settings.learning_rate == 0.2 and len(one.frame().samples.y) == 301
        assert (weights(seek(one, 7)), weights(seek(one, 9))) == (middle, last)
    assert change(seek(scene, 4), l1=0.001).runs[0].reached == 4


def test_a_table_is_counted_and_scaled_on_its_training_rows():
    frame = scene_of("boundary", 30, students(), missing="skip").frame()
    numbers = frame.numbers()
    assert (numbers["rows"], numbers["rows_skipped"], numbers["classes"]) == (59, 1, ("failed", "passed"))
    assert numbers["train_accuracy"] > 0.9 and "1 left out" in frame.facts()
    np.testing.assert_allclose(frame.run.recipe.train.x.mean(axis=0), 0, atol=1e-12)
    assert np.abs(frame.run.recipe.test.x.mean(axis=0)).min() > 1e-6


def test_the_map_of_a_slice_is_the_network_at_the_other_medians():
    frame = scene_of("boundary", 5, students(), axes=["mark", "hours"]).frame()
    row = np.nanmedian(frame.samples.x, axis=0)
    row[[3, 0]] = frame.field.across[1], frame.field.up[0]
    expected = trace(frame.network, frame.problem.inputs(row[None])).a[-1].item()
    assert frame.field.image(frame.field.outputs)[0, 0, -1] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("changes", [{"learning_rate": 0.5}, {"l2": 0.1}, {"nudges": [(0, 0, 0, 9.0)]}])
def test_only_an_edit_that_changes_the_scores_measures_again(changes):
    scene = scene_of("boundary", 3)
    before = scene.frame().run.metrics
    after = change(scene, **changes).frame().run
    assert (after.metrics is before) == ("learning_rate" in changes)
    assert after.history[-1].tolist() == tuple(after.metrics.values)


def test_a_crowd_is_thinned_evenly_and_keeps_what_was_painted():
    changes = {"dataset": "blobs", "classes": 5, "size": 20_000, "strokes": [("add", 4, 0.1, 0.2)]}
    frame = scene_of("boundary", **changes).frame()
    drawn = frame.problem.drawn
    assert drawn[-1] == 20_000 and "4001 of them drawn" in frame.facts()
    assert np.bincount(frame.samples.y[drawn]) == pytest.approx([800] * 5, abs=10)


def test_the_smallest_network_has_a_map():
    frame = scene_of("boundary", 1, students(), columns=["hours"], hidden=[]).frame()
    assert frame.network.architecture.sizes == (1, 1) and np.isfinite(frame.field.outputs).all()


def test_noise_throws_no_point_off_the_map():
    frame = scene_of("boundary", noise=1).frame()
    assert 3.2 < np.abs(frame.samples.x).max() <= frame.field.across[1] == -frame.field.up[0]


@pytest.mark.claim
def test_in_the_circle_every_neuron_draws_a_line():
    responses = scene_of("boundary/circle", "end").frame().responses(1)
    assert responses.max(axis=(1, 2)).min() > 0.7 and responses.min(axis=(1, 2)).max() < -0.7


def test_a_cell_of_the_confusion_matrix_finds_its_points():
    frame = scene_of("boundary/iris", 2).frame()
    found = [[len(frame.confused(j, i)) for i in range(3)] for j in range(3)]
    assert found == frame.numbers()["test_confusion"].tolist()


@pytest.mark.parametrize("scaled", [True, False])
def test_the_typical_error_is_in_the_targets_units(scaled):
    options = {"target": "mark", "columns": ["hours", "sleep"], "scaled": scaled, "learning_rate": 0.001}
    frame = scene_of("boundary", 5, students(), **options).frame()
    problem, rows = frame.problem, np.flatnonzero(frame.problem.test)
    answers = problem.target_scaler.invert(trace(frame.network, problem.inputs_of(rows)).a[-1][0])
    check_arithmetic(explanation := frame.explain(Id("error", (1,))))
    assert explanation.results()[0].value == pytest.approx(
        np.mean((answers - frame.samples.y[rows]) ** 2) ** 0.5
    )


def test_a_lesson_keeps_only_the_chosen_columns():
    scene = scene_of("boundary", 4, students(), columns=["hours", "sleep"])
    again, content = reopened(scene)
    assert weights(again) == weights(scene)
    archive = zipfile.ZipFile(io.BytesIO(content))
    everything = b"".join(map(archive.read, archive.namelist()))
    assert b"passed" in everything and b"pupil" not in everything and b"coffee" not in everything


def test_explain_this_point_gives_network_the_same_numbers():
    changes = {"activation": "prelu", "keep": 0.75, "dropout": "classic", "silenced": [(0, 1)]}
    frame = scene_of("boundary/iris", 5, **changes).frame()
    explanation = frame.explain(Id("point", (70,)))
    check_arithmetic(explanation)
    numbers = scene_of("network", **frame.for_network_panel(70)).frame().numbers()
    assert numbers["loss"] == pytest.approx(explanation.results()[0].value, rel=1e-12)


@pytest.mark.parametrize(
    "changes",
    [{}, {"target": "mark", "columns": ["hours", "sleep"], "features": ["x1^2", "sin(x2)", "x1*x2"]}],
)
def test_the_exported_script_reproduces_the_predictions(changes, tmp_path):
    scene = scene_of("boundary", 5, students(), missing="skip", **changes)
    (script := tmp_path / "model.py").write_bytes(b"".join(scene.export(".py")))
    predict, frame = runpy.run_path(str(script))["predict"], scene.frame()
    outputs = trace(frame.network, frame.problem.inputs(frame.samples.x)).a[-1].T
    np.testing.assert_allclose(
        [predict(row) for row in frame.samples.x], frame.problem.target_scaler.invert(outputs), rtol=1e-9
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"dataset": "table"},
        {"target": "y"},
        {"silenced": [(0, 9)]},
        {"nudges": [(7, 0, 0, 1)]},
        {"strokes": [("move", 999, 0, 0)]},
        {"strokes": [("add", 5, 0, 0)]},
    ],
)
def test_a_refused_edit_changes_nothing(changes):
    scene = scene_of("boundary", 2)
    before = scene.settings, weights(scene)
    with pytest.raises(InputError):
        change(scene, **changes)
    assert (scene.settings, weights(scene)) == before


def test_painted_points_stay_when_a_blank_plane_gains_a_class():
    strokes = (("add", 0, 1.0, 1.0), ("add", 1, -1.0, 0.0), ("move", 1, -2.0, 0.0))
    three = edited(scene_of("boundary", dataset="blank", strokes=strokes).settings, {"classes": 3})
    assert three.strokes == edited(three, {"classes": 2}).strokes == strokes
    third = edited(three, {"strokes": (*strokes, ("add", 2, 0.0, 0.0))})
    assert edited(third, {"classes": 2}).strokes == ()
