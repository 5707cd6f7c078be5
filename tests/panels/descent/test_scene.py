import csv
import io
import json

import numpy as np
import pytest

from nnviz.cli import main
from nnviz.core.formula import Id, numbers_in
from nnviz.core.names import OPTIMIZERS
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.formats.expression import read_expression
from nnviz.model.descent.race import batch_shares
from nnviz.model.descent.surfaces import numerical
from nnviz.panels.descent.scene import comparison
from nnviz.panels.descent.scene.landscapes import LANDSCAPES
from tests.examples import DATA, EXAMPLES
from tests.support import check_arithmetic, scene_of

REFERENCE = json.loads((DATA / "optimizer_reference.json").read_text(encoding="utf-8"))
ALL = list(OPTIMIZERS)


def frame_of(preset="", position=0, **changes):
    return scene_of(f"descent/{preset}", position, **changes).frame()


def numbers(preset="", **changes):
    return frame_of(preset, **changes).numbers()


@pytest.mark.parametrize(("surface", "tolerance"), [("rosenbrock", 1e-12), (REFERENCE["surface"], 1e-7)])
def test_the_command_line_gives_the_reference_paths(surface, tolerance, capfd):
    options = [f"surface={surface}", "start=[-1.2,1]", f"optimizers={json.dumps(ALL)}"]
    options += ["learning_rate=0.0005", "steps=100"]
    assert (
        main(["export", "descent", *(word for option in options for word in ("--set", option)), "-o", "-"])
        == 0
    )
    found = json.loads(capfd.readouterr().out)
    assert not found["diverged"]
    for name, reference in REFERENCE["optimizers"].items():
        path = found["paths"][name]
        assert (len(path), path[0]) == (101, REFERENCE["start"])
        for step, point in reference["position_after_step"].items():
            assert path[int(step)] == pytest.approx(point, abs=tolerance)


@pytest.mark.parametrize("name", ["gradient-descent-negative", "gradient-descent-positive"])
def test_worked_examples(name):
    example, found = EXAMPLES[name], frame_of(name, None).numbers()
    assert (found["theta"], found["gradient"]) == (example["inputs"]["theta"], example["inputs"]["gradient"])
    assert found["new_theta"] == pytest.approx(example["expected"]["new_theta"], abs=1e-12)


@pytest.mark.parametrize("name", LANDSCAPES)
def test_a_lone_surface_descends_and_is_the_formula_it_shows(name):
    frame = frame_of(surface=name, optimizers=ALL)
    assert not frame.notice()
    assert all(runner.path.losses[-1] < runner.path.losses[0] for runner in frame.runners)
    objective, path = frame.objective, frame.runners[1].path
    slopes = numerical(objective.surface.loss, len(frame.parameters)).gradient(*path.points.T)
    assert np.allclose(slopes.T, path.gradients, atol=1e-6)
    if not objective.fit:
        assert np.allclose(read_expression(objective.landscape.formula)(*path.points.T), path.losses)


def test_a_lone_rate_reaches_every_optimiser_without_one_of_its_own():
    assert {runner.walker.rate for runner in frame_of(learning_rate=0.007).runners} == {0.007}
    frame = frame_of(learning_rate=0.007, own={"adam": {"learning_rate": 0.2}})
    assert [runner.walker.rate for runner in frame.runners] == [0.007, 0.007, 0.2]


def test_editing_a_formula_keeps_the_start_and_the_rate():
    before = frame_of("typed", learning_rate=0.01, start=[1, 1]).settings
    after = edited(before, {"surface": "x^2 + 3y^2"})
    assert (after.start, after.learning_rate) == ((1, 1), 0.01)
    assert len(edited(before, {"surface": "theta^2"}).start) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"surface": "rosenbrok"}, "one of the surfaces: bowl"),
        ({"surface": "x^2 +"}, "character 6"),
        ({"start": [1]}, "x, y"),
        ({"window": [1, 1, 0, 2]}, "cannot be empty"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        frame_of(**changes)


@pytest.mark.parametrize("surface", ["rosenbrock", "neuron", "wells", "x^2 + sin(x y)"])
def test_every_number_of_every_rule_works_out(surface):
    changes = {"clip": 1.0, "schedule": "linear", "l2": 0.5, "batches": ["mini"], "coordinate": 1, "steps": 9}
    for name in ALL:
        frame = frame_of(
            "", 3, surface=surface, optimizers=ALL, follow=name, own={name: {"beta": 0.7}}, **changes
        )
        waiting, seen = [frame.explanation()], set()
        while waiting:
            check_arithmetic(explanation := waiting.pop())
            for number in (n for equation in explanation.equations for n in numbers_in(equation.formula)):
                if number.id is not None and not number.given and number.id not in seen:
                    seen.add(number.id)
                    waiting.append(frame.explain(number.id))
        assert {"rate", "gradient", "theta"} <= {id.name for id in seen}


def test_stale_ids_have_no_explanation():
    frame = frame_of("rate-right")
    sgd, adam = frame.followed.look, frame_of(optimizers=["adam"]).followed.look
    assert frame.explain(Id("theta", (sgd, 1, 0)))
    stale = [
        Id("loss", (adam, 1)),
        Id("theta", (sgd, 99, 0)),
        Id("theta", (sgd, 1, 1)),
        Id("mean", (sgd, 1, 0)),
        Id("w"),
    ]
    assert [frame.explain(id) for id in stale] == [None] * 5


@pytest.mark.parametrize("name", ["momentum", "nesterov"])
def test_momentum_and_gradient_add_up_to_the_step(name):
    step, carried, pull = frame_of("", 4, optimizers=[name]).update.arrows()
    assert np.allclose(carried.vector + pull.vector, step.vector)


def test_decay_and_clipping_by_hand():
    bowl = {"surface": "bowl", "start": [3, 4], "learning_rate": 0.1, "steps": 2}
    assert np.allclose(numbers(**bowl, schedule="linear")["paths"]["sgd"], [[3, 4], [2.4, 3.2], [2.16, 2.88]])
    assert np.allclose(numbers(**bowl, clip=1)["paths"]["sgd"][1], [2.94, 3.92])


def test_a_diverging_path_says_so_and_leaves_the_others_alone():
    changes = {"surface": "rosenbrock", "learning_rate": 0.01}
    frame = frame_of(optimizers=["sgd", "adam"], **changes)
    found, notice = frame.numbers(), frame.notice()
    assert found["diverged"] and found["outcomes"] == {"sgd": "diverged", "adam": "finished"}
    assert np.isfinite(found["paths"]["sgd"]).all()
    alone = numbers(optimizers=["adam"], **changes)["paths"]["adam"]
    cured = numbers(optimizers=["sgd", "adam"], **changes, **notice.cure)
    assert "Gradient descent diverged" in notice.text and not cured["diverged"]
    assert np.array_equal(found["paths"]["adam"], alone) and np.array_equal(cured["paths"]["adam"], alone)


@pytest.mark.parametrize(
    ("surface", "outcome"),
    [("sqrt(x) + y^2", "undefined"), ("9^9^9^9", "undefined"), ("-x^4", "bottomless"), ("5", "finished")],
)
def test_how_a_path_ends(surface, outcome):
    frame = frame_of("", "end", surface=surface, start=[1, 1], optimizers=["sgd"])
    assert frame.numbers()["outcomes"] == {"sgd": outcome}
    assert frame.explanation() and not (frame.notice() and frame.notice().cure)


def test_the_banner_keeps_the_cause_of_divergence_for_the_end():
    early, late = (frame_of("rate-too-large", step).notice().text for step in (0, "end"))
    assert "diverging" in early and "overshoots" not in early and "overshoots" in late
    assert frame_of("rate-too-large", 1).notice() is None, "the path has yet to show that it diverges"


def test_only_a_descent_on_part_of_the_points_is_called_sgd():
    labels = [runner.label for runner in frame_of("batch-sizes").runners]
    assert labels == ["Gradient descent", "SGD, mini-batch", "SGD, one example"]


def test_every_epoch_uses_each_point_once_in_a_new_order():
    shares = batch_shares(10, 4, range(6), 1)
    assert np.allclose(shares.sum(axis=1), 1)
    assert (shares > 0).sum(axis=1).tolist() == [4, 4, 2] * 2
    assert ((shares[:3] > 0).sum(axis=0) == 1).all() and not np.array_equal(shares[:3], shares[3:])


@pytest.mark.claim
def test_l2_pulls_the_minimum_in():
    free, held = (numbers("l2", l2=l2, steps=400) for l2 in (0, 1))
    assert np.allclose(free["minimum"], np.polyfit(*np.transpose(frame_of("l2").settings.points), 1))
    assert np.allclose(held["paths"]["sgd"][-1], held["minimum"])
    assert 0 < held["minimum"][0] < 0.6 * free["minimum"][0]


@pytest.mark.claim
def test_the_presets_show_what_they_claim():
    def final(preset, **changes):
        return {name: losses[-1] for name, losses in numbers(preset, **changes)["losses"].items()}

    def jitter(path):
        return np.abs(np.diff(path[-15:], axis=0)).mean()

    assert 0.8 < numbers("rate-too-small")["paths"]["sgd"][-1, 0] < (0.8 + 0.925) / 2
    assert numbers("rate-right")["losses"]["sgd"][5] < 1e-3
    assert (np.diff(numbers("rate-too-large")["losses"]["sgd"]) > 0).all() and numbers("rate-too-large")[
        "diverged"
    ]
    assert final("momentum-valley")["momentum"] < final("momentum-valley")["sgd"] / 100
    assert final("saddle")["sgd"] > 1.9 and max(final("saddle")["momentum"], final("saddle")["adam"]) < 0.1
    assert final("local-minimum")["momentum"] < final("local-minimum")["sgd"] - 0.9
    assert (
        final("plateau")["sgd"] > 0.99 and max(final("plateau")["rmsprop"], final("plateau")["adam"]) < 0.01
    )
    full, mini, stochastic = map(jitter, numbers("batch-sizes")["batch_paths"].values())
    assert full < mini < stochastic
    assert not numbers("clipping")["diverged"] and numbers("clipping", clip=0)["diverged"]
    assert (
        jitter(numbers("decay")["paths"]["sgd"])
        < jitter(numbers("decay", schedule="constant")["paths"]["sgd"]) / 5
    )


def test_exercises_differ_and_the_csv_holds_the_paths():
    for source in ("descent", "descent/gradient-descent-negative"):
        scene = scene_of(source)
        assert len({str(edited(scene.settings, scene.exercise(seed))) for seed in range(5)}) > 2
    rows = list(csv.reader(io.StringIO(scene.export(".csv").decode("utf-8-sig"))))
    assert rows[0] == ["optimizer", "step", "θ", "loss"]
    assert float(rows[2][2]) == pytest.approx(0.825)


def test_a_long_race_is_run_in_slices_and_begins_as_a_short_one_does():
    changes = {"optimizers": ["sgd", "adam"], "batches": ["mini", "stochastic"], "batch_size": 3}
    scene = scene_of("descent/batch-sizes", "end", steps=200, **changes)
    short = scene.frame().numbers()["batch_paths"]
    scene.edit(edited(scene.settings, {"steps": 2000}), None)
    assert scene.position == 2000 and 200 < scene.frame().step < 2000 and scene.frame().update
    assert len(list(scene.seek(2000))) > 2
    frame = scene.frame()
    for batch, points in frame.numbers()["batch_paths"].items():
        assert len(points) == 2001 and np.array_equal(points[:201], short[batch])
    check_arithmetic(frame.explain(Id("gradient", (frame.runners[0].look, 1999, 0))))


@pytest.mark.parametrize("optimizer", ALL)
def test_a_worksheet_needs_nothing_but_the_start_and_the_settings(optimizer):
    scene = scene_of("descent", optimizers=[optimizer], clip=1)
    questions, start = scene.questions(), scene.frame().start
    known = {None, *(number.id for number in (*start.theta, *start.velocity, *start.squares))}
    assert not start.velocity.values.any() and not start.squares.values.any()
    assert len(questions) == 4
    for question in questions:
        check_arithmetic(question)
        for equation in question.equations:
            assert {number.id for number in numbers_in(equation.formula)} <= known
            known.add(equation.result.id)


@pytest.mark.parametrize("schedule", ["constant", "linear"])
def test_a_race_is_the_same_whatever_was_raced_before(schedule):
    def paths(steps, **changes):
        return scene_of("descent/batch-sizes", steps=steps, schedule=schedule, **changes).frame().numbers()

    def forget():
        comparison._comparison.cache_clear()
        comparison._race.cache_clear()

    cases = [{"steps": 20}, {"steps": 45}, {"steps": 10}, {"steps": 10, "seed": 1}, {"steps": 10, "l2": 0.5}]
    in_turn = [paths(**case) for case in cases]
    for case, found in zip(cases, in_turn, strict=True):
        forget()
        np.testing.assert_equal(found["batch_paths"], paths(**case)["batch_paths"])
        assert len(found["paths"]["sgd"]) == case["steps"] + 1
