"""Cross-validation against scikit-learn's cross_val_score, and the window while it runs."""

import warnings

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nnviz.core.supervised.problem import Problem
from nnviz.formats.table import parse_table
from tests.benchmarks.harness import Row, alternate
from tests.benchmarks.screen import limit, milliseconds, played, window_on
from tests.model.peer import peer_mlp
from tests.support import scene_of

IRIS = {"dataset": "iris", "hidden": [8], "optimizer": "sgd", "learning_rate": 0.03, "batch_size": 10}


def compare(name, splitter, rounds, **changes):
    plan = scene_of("validation", 0, **IRIS, **changes).frame().plan
    problem = Problem(plan.settings, plan.samples, np.isin(plan.division.pool, plan.held(0)))
    mlp = peer_mlp(problem.network(plan.settings).architecture, problem.recipe(plan.settings))

    def ours():
        assert scene_of("validation", "end", **IRIS, **changes).frame().numbers()["mean_score"] > 0.8

    def peer():
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            pipeline = make_pipeline(StandardScaler(), mlp)
            assert cross_val_score(pipeline, plan.samples.x, plan.samples.y, cv=splitter).mean() > 0.8

    our_seconds, peer_seconds = alternate(ours, peer, rounds=rounds)
    title = f"Cross-validation, {name} on Iris, 4-8-3, {changes['epochs']} epochs"
    return Row(title, "folds/s", plan.fits / our_seconds, plan.fits / peer_seconds, 6)


def table(count, columns):
    x = np.random.default_rng(0).normal(size=(count, columns)).round(3)
    lines = (",".join(map(str, row)) + "," + "ab"[row[0] > 0] for row in x.tolist())
    return parse_table("\n".join([",".join(f"c{k}" for k in range(columns)) + ",kind", *lines]), "table")


def large_table_rows(data):
    for panel, changes in ("boundary", {"test_share": 0.4}), ("validation", {"folds": 10}):
        with window_on(panel) as window:
            name, store = f"{panel}, 200,000 rows x 50", window.store
            opening = store.scene.opened(data)
            yield limit(f"{name}: opening", milliseconds(edit, window, opening, data), 100)
            yield limit(f"{name}: dividing the rows anew", milliseconds(edit, window, changes), 100)
            if panel == "validation":
                yield limit(f"{name}: 20 hold-out splits", milliseconds(edit, window, {"splits": 20}), 100)
            else:
                yield limit(f"{name}: the slowest arrow key", slowest_arrow(window.page.stage), 100)


def slowest_arrow(stage):
    """From the first thing to change, across the points and out of the map."""
    stage.next_grip()
    return max(milliseconds(QTest.keyClick, stage, Qt.Key.Key_Right) for _ in range(60))


def edit(window, changes, data=None):
    window.store.edit(changes, data)
    window.player.halt()  # what is left of the measuring goes on in slices


def rows():
    yield from large_table_rows(large := table(200_000, 50))
    yield compare("10-fold", KFold(10, shuffle=True, random_state=0), 5, folds=10, epochs=100)
    yield compare("leave-one-out", LeaveOneOut(), 3, scheme="leave-one-out", epochs=20)
    for name, source, data, changes in (
        ("a sweep", "lambda", None, {}),
        ("leave-one-out on 5,000 rows", "leave-one-out", table(5000, 10), {"epochs": 2}),
        ("10 folds of 200,000 rows x 50", "k-fold", large, {"folds": 10, "epochs": 1, "batch_size": 100}),
        ("8 layers of 64", "k-fold", None, {"hidden": [64] * 8, "size": 2000, "epochs": 3}),
    ):
        with window_on(f"validation/{source}", data, **changes) as window:
            window.store.restart()  # or it would only show again the scores that it has
            paints, _fits, stall = played(window, 2)
            assert paints, "nothing was trained"
            yield limit(f"Longest stall, validation, {name}", stall, 100)
