"""The folds' baselines, recalls and repeated rows."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import cross_val_score

from nnviz.formats.table import read_table
from tests.panels.boundary.test_results import TABLES, green_numbers, shop
from tests.support import check_arithmetic, scene_of


@pytest.mark.parametrize(
    ("target", "dummy", "scoring"),
    [("kind", DummyClassifier(), "accuracy"), ("price", DummyRegressor(), "neg_mean_squared_error")],
)
def test_each_folds_baseline_is_scikit_learns(target, dummy, scoring):
    frame = scene_of("validation", "end", shop(target), epochs=5, learning_rate=0.05, scheme="kfold").frame()
    numbers, samples = frame.numbers(), frame.plan.samples
    folds = [(np.setdiff1d(np.arange(len(samples.y)), held), held) for held in numbers["folds"]]
    expected = np.abs(cross_val_score(dummy, samples.x, samples.y, cv=folds, scoring=scoring))
    assert numbers["baselines"] == pytest.approx(expected) and numbers["baseline"] == pytest.approx(
        expected.mean()
    )
    assert numbers["beats_baseline"] and check_arithmetic(frame.explain(frame.verdict.baseline.id))


def test_always_one_answer_is_no_success(qapp, monkeypatch):
    frame = scene_of("validation", "end", read_table(TABLES / "rare-class.csv"), epochs=2, folds=2).frame()
    green, texts = green_numbers(frame, monkeypatch)
    assert not green and texts[texts.index("Baseline") + 1] == "99.0%" and frame.numbers()["recall"] == [1, 0]
    assert green_numbers(
        scene_of("validation", "end", shop(), epochs=5, learning_rate=0.05).frame(), monkeypatch
    )[0] == ["mean"]


def test_leaving_one_out_does_not_make_guessing_a_success():
    numbers = (
        scene_of("validation", "end", scheme="leave-one-out", size=20, epochs=1, learning_rate=0)
        .frame()
        .numbers()
    )
    assert numbers["baseline"] == 0 < numbers["mean_score"] and not numbers["beats_baseline"]


@pytest.mark.parametrize("changes", [{"folds": 2}, {"scheme": "holdout", "splits": 2, "test_share": 0.9}])
def test_held_out_rows_that_are_training_rows_are_counted(changes):
    frame = scene_of(
        "validation", "end", read_table(TABLES / "repeated-rows.csv"), epochs=1, **changes
    ).frame()
    samples = frame.plan.samples
    rows = np.array([str(row) for row in np.column_stack((samples.x, samples.y)).tolist()])
    expected = sum(np.isin(rows[held], np.delete(rows, held)).sum() for held in frame.numbers()["folds"])
    assert frame.numbers()["test_rows_in_training"] == expected > 0 and f"{expected} of the" in frame.facts()
