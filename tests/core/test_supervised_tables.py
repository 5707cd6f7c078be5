"""From a table's columns to the network's inputs, fitted on the training rows alone."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression

from nnviz import i18n
from nnviz.controls.column_list import KIND, MISSING, NAME, ROLE, VALUES
from nnviz.controls.table_chooser import TableChooser
from nnviz.core.settings import edited
from nnviz.core.supervised.problem import Problem, iris
from nnviz.core.supervised.settings import SupervisedSettings
from nnviz.formats import contents
from nnviz.formats.errors import InputError
from nnviz.formats.table import choose, parse_table, read_table
from tests.formats.test_table_kinds import TABLES
from tests.support import laid_out, layout_faults, scene_of

PEOPLE = "age,town,y\n10,a,p\n20,b,q\n60,a,p\n,b,q\n1000,c,p\n,a,q"
SETTINGS = SupervisedSettings(dataset="table")


@pytest.fixture
def problem():
    return Problem(SETTINGS, choose(parse_table(PEOPLE, "t")), np.arange(6) >= 4)


def test_filling_and_scaling_see_only_the_training_rows(problem):
    train, test = problem.parts
    ages = np.array([10, 20, 60, 20])
    assert train.x[:, 0] == pytest.approx((ages - ages.mean()) / ages.std())
    assert test.x[1].tolist() == [train.x[1, 0], 1, 0, 0]
    assert problem.input_names() == ["age", "town = a", "town = b", "town = c"]
    assert problem.network(SETTINGS).weights[0].any(axis=0).tolist() == [True, True, True, False]


def test_a_row_in_the_users_names_and_units(problem):
    rows = np.array([problem.row({"Town": "B", "age": "20"}), problem.row({"town": "b"}), problem.row({})])
    known, without_age, blank = problem.inputs(rows).tolist()
    assert known == without_age == problem.parts[0].x[1].tolist() and blank[1:] == [0, 0, 0]
    for values in {"town": "z"}, {"age": "old"}, {"height": 1}:
        with pytest.raises(InputError, match="is not"):
            problem.row(values)


def test_each_fold_fills_from_its_own_training_rows():
    scene = scene_of("validation", "end", parse_table(PEOPLE, "t"), folds=3, shuffle=False, epochs=1)
    plan, fills = scene.frame().plan, []
    for fit in range(3):
        job = plan.problem(fit)
        with pytest.raises(StopIteration) as end:
            while True:
                next(job)
        fills.append(end.value.value.fill(0))
    assert fills == [530, 20, 20]


def test_a_handful_of_rows_all_train_and_the_picture_says_why():
    scene = scene_of("boundary", "end", read_table(TABLES / "xor-table.csv"))
    numbers = scene.frame().numbers()
    assert (numbers["test_rows"], numbers["train_accuracy"]) == (0, 1)
    assert "there is no test" in scene.frame().facts()
    assert scene.opened(read_table(TABLES / "voyage.csv"))["test_share"] == 0.3
    assert edited(scene.settings, {"dataset": "moons"}).test_share == 0.3


def test_a_handful_of_rows_open_with_as_many_folds():
    assert scene_of("validation", 0, read_table(TABLES / "xor-table.csv")).settings.folds == 4


def test_a_table_opens_on_a_network_that_matches_logistic_regression():
    wine = load_wine()
    text = "\n".join(
        ",".join(map(str, [*row, label])) for row, label in zip(wine.data, wine.target, strict=True)
    )
    frame = scene_of("boundary", "end", parse_table(text, "wine")).frame()
    (train, test), y = frame.problem.parts, frame.samples.y
    peer = LogisticRegression().fit(train.x, y[~frame.problem.test]).score(test.x, y[frame.problem.test])
    assert frame.numbers()["test_accuracy"] >= peer - 0.03


@pytest.mark.parametrize("panel", ["boundary", "validation"])
@pytest.mark.parametrize("name", ["voyage.csv", "all-words.csv", "many-classes.csv", "numbered-words.csv"])
def test_groups_and_many_classes_are_drawn_legibly(qapp, panel, name):
    frame = scene_of(panel, 1, read_table(TABLES / name), epochs=2).frame()
    canvas = laid_out(frame, (740, 480))
    assert not layout_faults(canvas, (740, 480))
    if name == "voyage.csv":
        assert "Embarked ×3" in " ".join(label.text for label in laid_out(frame).labels)


def preview(qtbot, name):
    qtbot.addWidget(chooser := TableChooser(None, read_table(TABLES / name), {}))
    return chooser, lambda row: [chooser.columns.index(row, k).data() for k in (KIND, VALUES, MISSING, ROLE)]


def test_the_preview_tells_each_columns_kind_and_changes_its_role(qtbot):
    chooser, line = preview(qtbot, "voyage.csv")
    assert line(0) == ["identifier", "1 to 18", "0", "passed over: it names or counts the rows"]
    assert line(2) == ["category", "2: female, male", "0", "input"] and line(1)[3] == "target"
    chooser.columns.setData(
        chooser.columns.index(0, 0), Qt.CheckState.Checked, Qt.ItemDataRole.CheckStateRole
    )
    chooser.list.setCurrentIndex(chooser.columns.index(3, 0))
    chooser.as_category.click()
    assert (line(0)[3], line(3)[0], chooser.choice()["categories"]) == ("input", "category", ("Age",))


def test_the_preview_translates_the_headings_of_iris_alone(qtbot):
    i18n.set_language("pt_BR")
    for table, shown in ((iris(), "espécie"), (parse_table("x,species\n1,a\n2,b\n3,a", "t"), "species")):
        qtbot.addWidget(chooser := TableChooser(None, table, {}))
        assert chooser.columns.index(len(table.columns) - 1, NAME).data() == shown
        assert (chooser.target.currentText(), chooser.choice()["target"]) == (shown, "species")


def test_the_preview_shows_and_changes_what_is_missing(qtbot):
    chooser, line = preview(qtbot, "region-na.csv")
    assert line(2)[1:3] == ["2: EU, SA", "6 (NA)"]
    chooser.marks["NA"].click()
    assert line(2)[1:3] == ["3: EU, NA, SA", "0"] and "Rows used: 18" in chooser.verdict.text()
    chooser, line = preview(qtbot, "minus-9999.csv")
    assert line(4)[1:3] == ["−9999 to 83", "0"]
    qtbot.keyClicks(chooser.missing_values, "-9999")
    assert line(4)[1:3] == ["60 to 83", "2"] and chooser.choice()["missing_values"] == ("-9999",)


def voyage(rows, slip=-1):
    """`alive` and `lost` say what `survived` does, but in the row `slip`. `deck` has a value more."""
    lines = (
        f"{k % 2},{k % 7},{('no', 'yes')[k % 2 or k == slip]},{'' if k == 4 else 1 - k % 2},{'abcb'[k % 4]}"
        for k in range(rows)
    )
    return parse_table("\n".join(["survived,age,alive,lost,deck", *lines]), "t")


def test_a_copy_of_the_target_is_no_default_input():
    assert choose(voyage(300)).inputs == ("age", "deck")
    assert choose(voyage(300, slip=2)).inputs == ("age", "alive", "deck")
    assert choose(voyage(20)).inputs == ("age", "alive", "lost", "deck")
    assert choose(voyage(300).only(["survived", "alive"])).inputs == ("alive",)


def test_the_preview_names_the_copies_of_the_present_target(qtbot):
    qtbot.addWidget(chooser := TableChooser(None, voyage(300), {}))
    assert chooser.columns.index(2, ROLE).data() == "passed over: a copy of the target"
    chooser.target.chosen.emit("age")
    assert chooser.choice()["columns"] == ("survived", "alive", "lost", "deck")
    chooser.target.chosen.emit("alive")
    assert chooser.choice()["columns"] == ("age", "deck")


def test_a_scene_is_prepared_a_column_at_a_time_and_then_fits_nothing(monkeypatch):
    scene, table, fitted = scene_of("boundary"), voyage(20), []
    monkeypatch.setattr("nnviz.core.supervised.problem.moments", lambda x: fitted.append(x) or (0, 1))
    settings = edited(scene.settings, scene.opened(table))
    counts = [len(fitted) for _piece in scene.prepare(settings, table)]
    scene.edit(settings, table)
    assert sorted(set(counts)) == [0, 1, 2] and len(fitted) == 2


def test_a_file_of_numbers_is_known_for_a_table_without_being_parsed(tmp_path, monkeypatch):
    monkeypatch.delattr(contents, "parse_table")
    np.savetxt(path := tmp_path / "pixels.txt", np.eye(80), "%d", ",", header="pixel," * 80)
    assert contents.contents_of(path) == "table"
