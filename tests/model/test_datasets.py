"""Generated data, splits, features, scaling and class counts."""

from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import StandardScaler

from nnviz.model.data.datasets import MULTICLASS, REGRESSION, generate, split
from nnviz.model.data.features import FeatureName, Scaler, expand
from nnviz.model.metrics import accuracy, class_targets, confusion, predicted_classes


@pytest.mark.parametrize("name", MULTICLASS)
@pytest.mark.parametrize("classes", range(2, 9))
def test_classes_are_balanced_apart_and_in_view(name, classes):
    x, labels = generate(name, 60 * classes, 0, classes)
    assert np.bincount(labels).tolist() == [60] * classes
    assert np.abs(x).max() < 3.2
    distances = np.linalg.norm(x[:, None] - x, axis=2) + np.diag(np.full(len(x), np.inf))
    assert np.mean(labels[distances.argmin(axis=1)] == labels) > 0.75


@pytest.mark.parametrize("name", ["xor", *MULTICLASS, *REGRESSION])
def test_noise_only_moves_the_points(name):
    (clean, y), (some, same), (double, _) = (generate(name, 50, noise, seed=4) for noise in (0, 0.1, 0.2))
    assert_array_equal(y, same)
    assert_allclose(double - clean, 2 * (some - clean), atol=1e-12)
    assert (some != clean).all()
    assert (generate(name, 50, 0, seed=5)[0] != clean).all()


def test_xor_is_one_where_the_inputs_differ():
    x, labels = generate("xor-points")
    assert_array_equal(labels, x[:, 0] != x[:, 1])
    x, labels = generate("xor", 100, 0, classes=5)
    assert_array_equal(labels, x.prod(axis=1) < 0)
    assert len(np.unique(np.sign(x), axis=0)) == 4


@pytest.mark.parametrize("name", REGRESSION)
def test_regression_values_span_about_one(name):
    _, y = generate(name, 1000)
    assert -1.01 < y.min() < -0.8 and 0.8 < y.max() < 1.01


def test_split_gives_each_class_its_share():
    labels = np.repeat([7, 3, 5], [100, 20, 1])
    test = split(121, 0.3, 0, labels)
    assert [test[labels == label].sum() for label in (7, 3, 5)] == [30, 6, 0]
    assert_array_equal(test, split(121, 0.3, 0, labels))
    assert (test != split(121, 0.3, 1, labels)).any()


@pytest.mark.parametrize(
    ("rows", "share", "held"), [(0, 0.5, 0), (1, 0.9, 0), (5, 1, 4), (9, 0, 0), (10, 0.3, 3)]
)
def test_split_leaves_a_training_row(rows, share, held):
    test = split(rows, share, 0)
    assert (len(test), test.sum()) == (rows, held)


def test_features():
    assert_allclose(expand(np.array([[2.0, 3.0]]), get_args(FeatureName)), [[2, 3, 4, 9, 6, *np.sin([2, 3])]])


@pytest.mark.parametrize("unit", [1, 1e200, 1e-200])
def test_scaler_standardises_in_any_unit(unit):
    rows = np.random.default_rng(0).normal(5, 3, (30, 3))
    rows[:, 1] = 0.1
    scaler = Scaler.fit(rows.T * unit)
    assert_allclose(scaler.apply(rows * unit), StandardScaler().fit_transform(rows), atol=1e-12)
    assert_allclose(scaler.invert(scaler.apply(rows * unit)), rows * unit)


@pytest.mark.parametrize(("classes", "outputs"), [(2, 1), (2, 2), (4, 4)])
def test_classes_and_confusion(classes, outputs):
    actual, guessed = np.random.default_rng(0).integers(classes, size=(2, 50))
    assert_array_equal(predicted_classes(class_targets(guessed, outputs).T), guessed)
    counts = confusion(actual, guessed, classes)
    assert_array_equal(counts, confusion_matrix(actual, guessed))
    assert accuracy(counts) == np.mean(actual == guessed)
