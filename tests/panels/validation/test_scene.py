import csv
import io
import itertools
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from nnviz import RESOURCES, cli
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.core.formula import Id
from nnviz.core.scene import State
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.formats.table import parse_table
from nnviz.panels.boundary.scene import BoundaryScene
from nnviz.panels.validation.scene import ValidationScene, division, study
from nnviz.panels.validation.scene.frame import score_id
from tests.support import check_arithmetic, scene_of, seek

QUICK = {"epochs": 3, "size": 60}


def numbers(source="validation", position="end", **changes):
    return scene_of(source, position, **changes).frame().numbers()


def table(*columns, names="a,b,y"):
    return parse_table(
        "\n".join([names, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]), "t"
    )


def sent_on(scene):
    settings = edited(BoundaryScene.settings_type(), scene.frame().for_boundary())
    return seek(BoundaryScene(State(settings, data=scene.data)), "end").frame().numbers()


@pytest.mark.parametrize(
    "data", [["--data", str(RESOURCES / "data" / "iris.csv")], ["--set", "dataset=iris"]]
)
def test_the_command_line_divides_iris(data, capsys):
    options = ["--set", "scheme=kfold", "--set", "folds=5", "--step", "end", "-o", "-"]
    assert cli.main(["export", "validation", *data, *options]) == 0
    found = json.loads(capsys.readouterr().out)
    assert sorted(itertools.chain(*found["folds"])) == list(range(150))
    assert len(found["folds"]) == len(found["scores"]) == 5
    assert found["mean_score"] == pytest.approx(np.mean(found["scores"])) and found["mean_score"] > 0.9


@pytest.mark.claim
def test_one_split_is_a_matter_of_luck():
    ranges = [np.ptp(numbers("validation/luck", data_seed=seed)["scores"]) for seed in (6, 1, 2, 3)]
    assert min(ranges) >= 0.25


def test_only_stratifying_evens_out_the_rare_class():
    def rare(name, **changes):
        return [count for _common, count in numbers(f"validation/{name}", 0, **changes)["class_counts"]]

    assert 0 in rare("imbalanced")
    cure = scene_of("validation/imbalanced", 0).frame().notice().cure
    assert scene_of("validation/imbalanced", 0, **cure).frame().notice() is None
    for seed in range(1, 9):
        assert np.ptp(rare("imbalanced", data_seed=seed)) >= 2
        assert rare("stratified", data_seed=seed) == [2] * 5


@pytest.mark.claim
def test_leave_one_out_scores_each_flower_all_or_nothing():
    found = numbers("validation/leave-one-out")
    assert [fold.tolist() for fold in found["folds"]] == [[row] for row in range(150)]
    assert set(found["scores"]) == {0, 1} and found["mean_score"] > 0.9


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.claim
def test_the_best_lambda_lies_between_overfitting_and_underfitting(seed):
    scene = scene_of("validation/lambda", "end", seed=seed, data_seed=seed)
    found = scene.frame().numbers()
    held, trained = found["mean_scores"], found["mean_train_scores"]
    assert 0 < found["best_value"] < 0.1 and found["mean_score"] == pytest.approx(max(held))
    assert trained[0] > held[0] + 0.1 and trained[-1] < 0.8
    assert sorted([*found["test_rows"], *itertools.chain(*found["folds"])]) == list(range(160))
    assert sent_on(scene)["test_accuracy"] == found["test_score"]


@pytest.mark.parametrize("sweep", ["learning_rate", "batch_size", "epochs", "width", "depth", "l2", "keep"])
def test_each_sweep_changes_the_training_and_can_be_sent_on(sweep):
    values = {"keep": [0.5, 1]}.get(sweep, [1, 2])
    scene = scene_of("validation", "end", sweep=sweep, values=values, dataset="bumps", folds=2, **QUICK)
    frame = scene.frame()
    found = frame.numbers()
    assert found["mean_score"] == min(found["mean_scores"]) < max(found["mean_scores"])
    assert 2 * sent_on(scene)["test_loss"] == pytest.approx(found["test_score"])
    for id in (score_id(4), score_id(1, 1), Id("mean", (1, 0)), Id("mean", (1, 1)), Id("spread", (0,))):
        assert check_arithmetic(frame.explain(id))
    assert frame.explain(score_id(5)) is frame.explain(Id("mean", (2, 0))) is None


def saved_again(state):
    saved = lesson_file.encode(Lesson(panels={"validation": Slide(state)}))
    return ValidationScene(lesson_file.decode(saved, "saved").panels["validation"].state)


@pytest.mark.parametrize("column", [study.SCORE, study.TRAIN_SCORE])
@pytest.mark.parametrize("target", ["", "petal width (cm)"])
def test_a_scores_formula_disagrees_with_a_wrong_score(target, column):
    state = scene_of("validation", 1, dataset="iris", target=target, epochs=10).state()
    assert check_arithmetic(saved_again(state).frame().explain(score_id(0, column)))
    state.run.scores[0, column] /= 2
    with pytest.raises(AssertionError, match="is shown as"):
        check_arithmetic(saved_again(state).frame().explain(score_id(0, column)))


@pytest.mark.parametrize("figure", ["mean", "spread"])
def test_the_formula_over_many_folds_disagrees_with_a_wrong_figure(monkeypatch, figure):
    frame = scene_of("validation", "end", scheme="leave-one-out", **QUICK).frame()
    right = getattr(frame, figure)(0)
    assert check_arithmetic(frame.explain(right.id))
    monkeypatch.setattr(frame, figure, lambda *place: replace(right, value=right.value + 0.1))
    with pytest.raises(AssertionError, match="is shown as"):
        check_arithmetic(frame.explain(right.id))


def test_a_score_saved_without_its_sum_shows_the_rule_alone():
    lesson = lesson_file.read_lesson(Path(__file__).parents[2] / "data" / "format-1.nnviz")
    state = next(slide.state for slide in lesson.slides if slide.panel.id == "validation")
    frame = saved_again(seek(ValidationScene(state), 3).state()).frame()
    [old] = frame.explain(score_id(1)).equations
    assert old.formula is None and old.symbols and old.result.value == state.run.scores[1, study.SCORE]
    assert check_arithmetic(frame.explain(score_id(2)))


def test_a_rare_class_is_as_rare_in_boundary():
    assert sent_on(scene_of("validation/imbalanced", 0, epochs=1))["rows"] == 100


def test_no_fold_learns_or_scales_from_rows_that_it_must_not_see():
    x = np.random.default_rng(0).normal(size=(2, 40))
    labels = ["ab"[int(value > 0)] for value in x[0]]
    options = {"sweep": "l2", "values": [0], "epochs": 3}
    honest = scene_of("validation", 1, table(*x, labels), **options)
    plan = honest.frame().plan
    x[:, [*plan.division.apart, *plan.folds[0]]] *= 1000
    spoiled = scene_of("validation", 1, table(*x, labels), **options)
    assert honest.state().run.networks.any()
    assert np.array_equal(spoiled.state().run.networks, honest.state().run.networks)


def test_a_regression_is_scored_in_the_targets_units():
    a, b = np.random.default_rng(0).normal(size=(2, 40))
    small, large = (numbers(data=table(a, b, unit * (a + b)), epochs=3)["scores"] for unit in (1, 1000))
    assert large == pytest.approx(1e6 * small)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"dataset": "iris", "folds": 151}, "more folds .151. than rows"),
        ({"dataset": "iris", "folds": 51, "scheme": "stratified"}, "than “setosa” has rows .50."),
        ({"dataset": "plane", "scheme": "stratified"}, "Only classes"),
        ({"scheme": "leave-one-out", "size": 50_000}, "up to 5000 rows"),
        ({"scheme": "holdout", "test_share": 0}, "holds out no row"),
        ({"sweep": "l2", "test_share": 0}, "kept apart"),
        ({"sweep": "width", "values": [2.5]}, "whole numbers"),
        ({"sweep": "keep", "values": [0]}, "from 0.01 to 1"),
        ({"dataset": "blank"}, "two rows"),
    ],
)
def test_what_cannot_be_divided_is_refused_and_nothing_is_lost(changes, cause):
    scene = scene_of("validation", 2, **QUICK)
    with pytest.raises(InputError, match=cause):
        scene.edit(edited(scene.settings, changes), None)
    assert scene.position == 2


def test_stopping_saving_and_going_back_change_no_score():
    expected = numbers(epochs=20)["scores"]
    scene = scene_of("validation", 0, epochs=20)
    while scene.position < 3:
        list(itertools.islice(scene.seek(5), 2))
    reopened = saved_again(seek(scene, 1).state())
    assert len(reopened.frame().numbers()["scores"]) == 1
    assert not list(reopened.seek(3))
    assert np.array_equal(seek(reopened, 5).frame().numbers()["scores"], expected)


def test_a_lesson_keeps_a_tables_results_without_its_other_columns():
    people = table([f"name{row}" for row in range(20)], range(20), "ab" * 10, names="who,mark,group")
    scene = scene_of("validation", "end", people, epochs=3)
    reopened = saved_again(scene.state())
    assert [column.name for column in reopened.data.columns] == ["mark", "group"]
    assert reopened.export(".csv") == scene.export(".csv")


def test_only_so_many_networks_are_kept(monkeypatch):
    monkeypatch.setattr(study, "KEPT_NUMBERS", 200)
    scene = scene_of("validation", "end", scheme="leave-one-out", **QUICK)
    frame = scene.frame()
    assert 0 < scene.state().run.networks.size <= 200
    assert frame.study.field(0) and not frame.study.field(59) and frame.score(59)


def test_a_diverged_fold_has_no_score_and_never_wins():
    wild = {"dataset": "plane", "optimizer": "sgd", "activation": "linear", **QUICK}
    frame = scene_of("validation", "end", learning_rate=100, **wild).frame()
    assert frame.numbers()["diverged"] and frame.numbers()["mean_score"] is None
    list(frame.polish())
    assert not numbers(**wild, **frame.notice().cure)["diverged"]
    assert numbers(sweep="learning_rate", values=[0.01, 100], **wild)["best_value"] == 0.01
    assert numbers(sweep="learning_rate", values=[100], **wild)["test_score"] is None


def test_the_csv_has_each_fold_and_no_formula():
    scene = scene_of("validation", "end", table(range(20), [3, 1] * 10, ["=cmd()", "b"] * 10), epochs=3)
    heading, *lines = csv.reader(io.StringIO(scene.export(".csv").decode("utf-8-sig")))
    assert "'=cmd()" in heading
    assert [float(line[heading.index("accuracy")]) for line in lines] == list(
        scene.frame().numbers()["scores"]
    )


@pytest.mark.parametrize("target", ["", "petal width (cm)"])
def test_a_large_table_scaled_as_needed_scores_as_a_small_one_does(monkeypatch, target):
    options = {"dataset": "iris", "target": target, "epochs": 3, "batch_size": 7}
    expected = scene_of("validation", "end", **options).state().run
    monkeypatch.setattr("nnviz.core.supervised.problem._LARGE", 50)
    found = scene_of("validation", "end", **options).state().run
    assert found.networks == pytest.approx(expected.networks) and found.scores == pytest.approx(
        expected.scores
    )


@pytest.mark.parametrize(
    ("part", "value"),
    [("networks", 0), ("networks", np.nan), ("scores", 2), ("scores", -np.inf), ("sums", -1)],
)
def test_impossible_saved_results_are_refused(part, value):
    scene = scene_of("validation", 2, epochs=1)
    state = scene.state()
    assert type(scene)(state).position == 2
    getattr(state.run, part)[...] = value
    with pytest.raises(ValueError, match="impossible"):
        type(scene)(state)


def test_splits_that_are_drawn_in_slices_give_the_same_chart(monkeypatch):
    whole = scene_of("validation", 0, splits=6).frame().division
    monkeypatch.setattr(division, "_AT_ONCE", 0)
    division._divided.cache_clear()
    scene = ValidationScene(State(scene_of("validation", 0).settings))
    scene.edit(edited(scene.settings, {"splits": 6}), None)
    sliced = scene.frame().division
    assert (sliced.chart(True)[1][1:] == division.TRAINING).all()
    seek(scene, 0)
    assert np.array_equal(sliced.chart(True)[1], whole.chart(True)[1])
