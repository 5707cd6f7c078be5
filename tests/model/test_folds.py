import numpy as np
import pytest
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold

from nnviz.model.data import folds

SHAPES = [(2, 2), (10, 3), (150, 5), (151, 10), (37, 37)]


def held_by(splitter, labels):
    return [held.tolist() for _trained, held in splitter.split(labels, labels)]


@pytest.mark.parametrize(("rows", "count"), SHAPES)
def test_unshuffled_folds_are_scikit_learns(rows, count):
    labels = np.zeros(rows)
    assert [fold.tolist() for fold in folds.k_fold(rows, count, None)] == held_by(KFold(count), labels)
    assert [fold.tolist() for fold in folds.leave_one_out(rows)] == held_by(LeaveOneOut(), labels)


@pytest.mark.parametrize(("rows", "count"), SHAPES)
def test_shuffled_folds_divide_the_rows_in_scikit_learns_sizes(rows, count):
    parts = folds.k_fold(rows, count, 7)
    assert sorted(np.concatenate(parts)) == list(range(rows))
    assert list(map(len, parts)) == list(map(len, held_by(KFold(count), np.zeros(rows))))


def test_the_seed_picks_the_shuffle():
    first, again, other = (folds.k_fold(50, 5, seed)[0].tolist() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("seed", range(20))
def test_stratified_folds_have_scikit_learns_class_counts(seed):
    random = np.random.default_rng(seed)
    count, classes = int(random.integers(2, 8)), int(random.integers(2, 6))
    members = np.repeat(np.arange(classes), random.integers(count, 60, classes))
    labels = random.permutation(members)
    parts = folds.stratified(labels, count, seed)
    assert sorted(np.concatenate(parts)) == list(range(len(labels)))
    expected = [np.bincount(members[held]).tolist() for held in held_by(StratifiedKFold(count), members)]
    assert [np.bincount(labels[part]).tolist() for part in parts] == expected
