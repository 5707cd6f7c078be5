"""A score stands beside its baseline, and the trained network can be looked into and used."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import recall_score, root_mean_squared_error

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.core.scene import State, edit_scene, open_scene
from nnviz.core.settings import edited
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.plots.field_map import CROSS
from nnviz.drawing.theme import LIGHT
from nnviz.formats.errors import InputError
from nnviz.formats.table import parse_table, read_table
from nnviz.model.backprop import trace
from nnviz.model.baselines import less_wrong, more_accurate
from nnviz.model.metrics import predicted_classes
from nnviz.panels.boundary.scene.settings import PAGES
from nnviz.panels.network.scene.settings import NetworkSettings
from tests.support import (
    check_arithmetic,
    click,
    laid_out,
    layout_faults,
    paint,
    scene_of,
    type_over,
    written,
)

TABLES = Path(__file__).parents[2] / "data" / "tables"


def shop(target="kind", rows=240, classes=3):
    """`kind` follows from the colour and the size, and `price` from the size. `noise` tells nothing."""
    random, lines = np.random.default_rng(3), [f"colour,size,noise,{target}"]
    for k in range(rows):
        colour, size = k % 3, round(random.uniform(10, 50), 2)
        kind = (colour + (size > 44)) % 3 if classes == 3 else k % classes
        answer = f"kind of goods {kind}" if target == "kind" else f"{3 * size + random.normal():.2f}"
        lines.append(f"{('red', 'green', 'blue')[colour]},{size},{random.normal():.3f},{answer}")
    return parse_table("\n".join(lines), "shop.csv")


def shown(scene, **changes):
    return edit_scene(scene, edited(scene.settings, changes), scene.data).frame()


def answers(frame, x):
    outputs = trace(frame.network, frame.problem.inputs(x)).a[-1]
    return (
        predicted_classes(outputs)
        if frame.samples.classes
        else frame.problem.target_scaler.invert(outputs[0])
    )


def green_numbers(frame, monkeypatch):
    found, number = [], Canvas.number

    def noted(canvas, figure, at, size=16, color=None, **options):
        found.extend([figure.id.name] * (color == LIGHT.good))
        return number(canvas, figure, at, size, color, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Canvas, "number", noted)
        return found, [label.text for label in laid_out(frame).labels]


def test_the_baseline_and_the_recalls_are_scikit_learns():
    frame = scene_of("boundary", 3, shop()).frame()
    numbers, x, y, test = frame.numbers(), frame.samples.x, frame.samples.y, frame.problem.test
    dummy = DummyClassifier().fit(x[~test], y[~test])
    assert numbers["baseline"] == pytest.approx(dummy.score(x[test], y[test]))
    assert numbers["train_baseline"] == pytest.approx(dummy.score(x[~test], y[~test]))
    assert numbers["test_recall"] == pytest.approx(
        recall_score(y[test], answers(frame, x[test]), average=None)
    )


def test_a_regressions_baseline_is_the_training_rows_mean():
    frame = scene_of("boundary", 10, shop("price")).frame()
    numbers, x, y, test = frame.numbers(), frame.samples.x, frame.samples.y, frame.problem.test
    guesses = DummyRegressor().fit(x[~test], y[~test]).predict(x[test])
    assert numbers["baseline"] == pytest.approx(root_mean_squared_error(y[test], guesses))
    assert numbers["test_error"] < numbers["baseline"] / 2 and numbers["beats_baseline"]


def test_only_a_success_is_green(qapp, monkeypatch):
    assert green_numbers(scene_of("boundary", 10, shop()).frame(), monkeypatch)[0] == ["accuracy"]
    frame = scene_of("boundary", 3, read_table(TABLES / "rare-class.csv")).frame()
    green, texts = green_numbers(frame, monkeypatch)
    assert not green and "It does not beat the baseline." in texts and texts.count("99%") == 4
    assert frame.numbers()["baseline"] == 0.99 and frame.numbers()["test_recall"] == [1, 0]


def test_a_lead_must_pass_luck_and_repeated_rows():
    assert more_accurate(0.63, 0.5, 100) and not more_accurate(0.62, 0.5, 100)
    assert not more_accurate(0.7, 0.5, 100, repeated=40)
    assert (
        less_wrong(0.9, 1, 100) and not less_wrong(0.99, 1, 100) and not less_wrong(0.7, 1, 100, repeated=40)
    )


def test_test_rows_that_are_training_rows_are_counted(qapp, monkeypatch):
    frame = scene_of(
        "boundary", 20, read_table(TABLES / "repeated-rows.csv"), l2=0, learning_rate=0.05
    ).frame()
    green, texts = green_numbers(frame, monkeypatch)
    assert not green and "90 of the 90 test rows are also training rows" in " ".join(texts)
    assert frame.numbers()["test_accuracy"] > frame.numbers()["baseline"] + 0.1


def test_a_repeated_row_has_the_same_inputs_gaps_and_target():
    random = np.random.default_rng(0)
    rows = [
        ",".join(random.choice(list(cells)) for cells in (["0", "-0", "1.5", ""], "xyz", "1234", "pq"))
        for _ in range(90)
    ]
    frame = scene_of("boundary", 0, parse_table("\n".join(["a,b,c,class", *rows]), "t.csv")).frame()
    rows, test = np.array([row.replace("-", "") for row in rows]), frame.problem.test
    assert 0 < frame.numbers()["test_rows_in_training"] == np.isin(rows[test], rows[~test]).sum() < test.sum()


def test_the_target_is_named(qapp):
    canvas = laid_out(scene_of("boundary", 1, read_table(TABLES / "voyage.csv")).frame())
    assert "Predicting Survived" in [label.text for label in canvas.labels]


@pytest.mark.parametrize("page", ["map", "hidden"])
def test_the_real_mistakes_are_crossed(qapp, monkeypatch, page):
    frame, crosses, markers = scene_of("boundary", 3, shop(), show=page).frame(), [], Canvas.markers

    def noted(canvas, points, shape, *rest, **options):
        crosses.extend([len(points)] * (shape == CROSS))
        markers(canvas, points, shape, *rest, **options)

    monkeypatch.setattr(Canvas, "markers", noted)
    paint(frame)
    assert 1 < max(crosses) == (answers(frame, frame.samples.x) != frame.samples.y).sum()


def test_the_hidden_view_has_the_last_layers_values():
    frame = scene_of("boundary", 2, shop(), hidden=[5, 2]).frame()
    values = trace(frame.network, frame.problem.inputs(frame.samples.x)).a[2].T
    assert frame.inspection.hidden.finished().points == pytest.approx(values)


def test_the_worst_mistakes_come_first_with_their_rows_in_the_file():
    frame = scene_of("boundary", 3, shop(), show="mistakes").frame()
    x, y, test = frame.samples.x, frame.samples.y, frame.problem.test
    right = trace(frame.network, frame.problem.inputs(x)).a[-1][y, np.arange(len(y))]
    wrong = sorted(np.flatnonzero(test & (answers(frame, x) != y)), key=right.item)
    assert len(wrong) > 2
    assert [mistake["row"] for mistake in frame.numbers()["worst_mistakes"]] == [k + 2 for k in wrong[:20]]


@pytest.mark.parametrize(("target", "needed"), [("kind", "colour"), ("price", "size")])
def test_importance_is_the_harm_of_shuffling_a_whole_column(target, needed):
    frame = scene_of("boundary", 10, shop(target, 600), show="importance").frame()
    x, y = frame.samples.x[frame.problem.test], frame.samples.y[frame.problem.test]

    def badness(x):
        return (
            np.mean(answers(frame, x) != y)
            if target == "kind"
            else root_mean_squared_error(y, answers(frame, x))
        )

    random, k, harms = np.random.default_rng(1), frame.samples.inputs.index(needed), []
    for _ in range(30):
        shuffled = x.copy()
        shuffled[:, k] = random.permutation(x[:, k])
        harms.append(badness(shuffled) - badness(x))
    found = frame.numbers()["importance"]
    assert list(found) == ["colour", "size", "noise"]
    assert (
        found[needed] == pytest.approx(np.mean(harms), rel=0.08)
        and abs(found["noise"]) < 0.05 * found[needed]
    )


def test_a_new_row_is_given_and_answered_in_the_users_terms():
    scene = scene_of("boundary", 30, shop("price"))
    prediction = shown(scene, new_row={"Size": 40, "colour": "blue"}).numbers()["prediction"]
    assert prediction["answer"] == pytest.approx(120, abs=6) and scene.position == 30
    assert prediction["row"] == {
        "colour": "blue",
        "size": 40,
        "noise": np.median(scene.frame().samples.x[:, 2]),
    }
    for row, cause in (({"colour": "pink"}, "pink"), ({"weight": 1}, "weight"), ({"size": "big"}, "big")):
        with pytest.raises(InputError, match=cause):
            shown(scene_of("boundary", 0, shop()), new_row=row)


def test_a_mistake_opens_in_the_form_and_goes_on_to_network(open_window):
    window = open_window("boundary")
    window.store.edit(window.store.scene.opened(table := shop()), table)
    click(window, "Mistakes")
    worst = window.store.scene.frame().numbers()["worst_mistakes"][0]
    click(window, "Try other values in this row")
    assert window.store.scene.frame().numbers()["prediction"]["answer"] == worst["predicted"]
    box = next(handle.rect for handle in window.page.stage.handles if handle.edit and handle.name == "size")
    type_over(window, QPointF(box.center()), "75.5")
    dict(next(handle.menu for handle in window.page.stage.handles if handle.id == Id("field", (0,))))["red"]()
    assert {"75.5", "red", "outside the training rows’ range"} <= set(written(window))
    expected = window.store.scene.frame().prediction.probabilities
    click(window, "Explain this row")
    assert window.store.scene.frame().numbers()["output"] == pytest.approx(expected)
    assert {"x₄  size", "75.5"} <= set(written(window))


@pytest.mark.parametrize("target", ["kind", "price"])
def test_an_explained_point_keeps_its_names_and_shows_its_scaling(qapp, target):
    frame = scene_of("boundary", 1, shop(target)).frame()
    followed = open_scene(State(edited(NetworkSettings(), frame.for_network_panel(5)))).frame()
    explanation, sizes = followed.explain(Id("x", (3,))), frame.samples.x[:, 1]
    given = [
        item.value
        for part in explanation.equations[0].formula.items[0].parts
        for item in part.items
        if hasattr(item, "value")
    ]
    trained = sizes[~frame.problem.test]
    assert explanation.title == "size." and given == pytest.approx([sizes[5], trained.mean(), trained.std()])
    if target == "price":
        assert followed.explain(Id("own output", (0,))).results()[0].value == pytest.approx(
            answers(frame, frame.samples.x[5:6])[0]
        )
    for size in (740, 480), (1173, 660):
        canvas = laid_out(followed, size)
        assert not layout_faults(canvas, size)
        assert sum(check_arithmetic(followed.explain(number.id)) for number in canvas.numbers)


def wide():
    x = np.random.default_rng(0).normal(size=(40, 70)).round(2)
    lines = [",".join([*map(str, row), "ab"[k % 2]]) for k, row in enumerate(x)]
    return parse_table(
        "\n".join([",".join([*(f"a long measurement {k}" for k in range(70)), "class"]), *lines]), "w.csv"
    )


@pytest.mark.parametrize("table", [shop, lambda: shop("price"), lambda: shop(classes=50), wide])
def test_every_page_fits_and_explains_its_numbers(qapp, table):
    scene = scene_of("boundary", 1, table())
    for page in PAGES:
        frame = shown(scene, show=page)
        list(frame._inspect())
        for language, size in ("pt_BR", (740, 480)), ("en", (1173, 660)):
            i18n.set_language(language)
            canvas = laid_out(frame, size)
            assert not layout_faults(canvas, size), (page, size)
        for number in canvas.numbers:
            assert number.given or frame.explain(number.id), (page, number)
        ids = [handle.id for handle in canvas.handles if handle.id]
        assert (
            sum(check_arithmetic(frame.explain(id)) for id in ids[:: len(ids) // 30 + 1]) or page != "predict"
        )


def test_fifty_classes_each_have_a_name_and_a_recall(qapp):
    canvas = laid_out(scene_of("boundary", 1, shop(classes=50, rows=400), show="scores").frame())
    assert {f"kind of goods {k}" for k in range(50)} <= {label.text for label in canvas.labels}
    assert {Id("recall", (k,)) for k in range(50)} <= {handle.id for handle in canvas.handles}


def test_a_large_table_is_inspected_in_slices(qapp):
    frame = scene_of("boundary", 0, wide(), show="importance", hidden=[64] * 8).frame()
    assert any(label.text.startswith("It is being computed") for label in laid_out(frame).labels)
    assert len(list(frame._inspect())) > 3 and frame.inspection.importance.result


@pytest.mark.parametrize(("language", "name"), [("en", "Confusion matrix"), ("pt_BR", "Matriz de confusão")])
@pytest.mark.parametrize("share", [0, 0.3])
def test_the_confusion_matrix_has_its_whole_name(qapp, language, name, share, request):
    request.addfinalizer(lambda: i18n.set_language("en"))
    i18n.set_language(language)
    labels = laid_out(scene_of("boundary/xor", test_share=share).frame(), (1170, 660)).labels
    assert any(label.text.startswith(name) and label.text.endswith(")") for label in labels)


def test_a_lucky_epoch_on_noise_is_no_success():
    numbers = scene_of("boundary", 30, read_table(TABLES / "enrolment-numbers.csv")).frame().numbers()
    assert numbers["test_accuracy"] > numbers["baseline"] and not numbers["beats_baseline"]
