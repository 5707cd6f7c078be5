import dataclasses
import pickle

import numpy as np
import pytest

from nnviz.model.words.corpus import Corpus


@pytest.fixture
def corpus():
    """x a b | y | b a b | z"""
    tokens = np.array([0, 1, 2, 3, 2, 1, 2, 4], np.int32)
    return Corpus.ranked(["x", "a", "b", "y", "z"], tokens, np.array([0, 3, 4, 7]))


def spelled(corpus):
    return [" ".join(corpus.sentence(index)) for index in range(len(corpus.sentence_starts))]


def test_words_go_by_falling_count_then_first_appearance(corpus):
    assert corpus.words == ("b", "a", "x", "y", "z")
    assert corpus.counts.tolist() == [3, 2, 1, 1, 1]
    assert spelled(pickle.loads(pickle.dumps(corpus))) == ["x a b", "y", "b a b", "z"]
    assert corpus.sentence_of(np.arange(8)).tolist() == [0, 0, 0, 1, 2, 2, 2, 3]
    assert corpus.sentence_starts.tolist() == [0, 3, 4, 7]


@pytest.mark.parametrize(
    "change",
    [
        {"words": ("b", "a", "x", "y")},
        {"words": ("b", "a", "x", "y", "y")},
        {"counts": np.array([4, 2, 1, 1, 1])},
        {"counts": np.array([3.0, 2, 1, 1, 1])},
        {"tokens": np.array([2, 1, 0, 3, 0, 1, 0, 5], np.int32)},
        {"tokens": np.array([2, 1, 0, 3, 0, 1, 0, -1], np.int32)},
        {"tokens": np.array([2, 1, 0, 3, 0, 1, 0, 4], np.int64)},
        {"tokens": np.array([2, 1, 0, 3, 0, 1, 1, 4], np.int32), "counts": np.array([2, 3, 1, 1, 1])},
        {"sentence_starts": np.array([1, 3])},
        {"sentence_starts": np.array([0, 3, 3])},
        {"sentence_starts": np.array([0, 8])},
        {"sentence_starts": np.array([], int)},
    ],
)
def test_parts_that_do_not_fit_are_refused(corpus, change):
    with pytest.raises(ValueError, match="must"):
        dataclasses.replace(corpus, **change)
