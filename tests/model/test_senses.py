import numpy as np

from nnviz.formats.words.text import corpus_of
from nnviz.model.words.embedding_space import Space
from nnviz.model.words.senses import occurrences, telling_words, two_groups

CORPUS = corpus_of("bank a b c. c. a rare bank b. bank. rare bank")
SPACE = Space(("c", "b", "a", "bank"), np.array([[9.0, 9], [0, 2], [4, 0], [7, 7]]))


def test_a_context_is_the_known_words_in_the_window_and_the_sentence():
    found = occurrences(CORPUS, SPACE, "bank", window=2)
    assert found.positions.tolist() == [0, 7]
    assert found.means.tolist() == [[2, 1], [2, 1]]
    assert occurrences(CORPUS, SPACE, "bank", window=1).means.tolist() == [[4, 0], [0, 2]]
    assert occurrences(CORPUS, SPACE, "absent").means.shape == (0, 2)


def test_many_occurrences_are_thinned_over_the_whole_text():
    found = occurrences(corpus_of("a bank. " * 100), SPACE, "bank", limit=4)
    assert found.positions.tolist() == [1, 51, 101, 151]


def test_two_groups_finds_a_small_cluster_beside_a_large_one():
    truth = np.arange(200) % 10 == 0
    points = np.random.default_rng(0).normal(size=(200, 6)) + 4 * truth[:, None]
    assert two_groups(points).tolist() == truth.tolist()
    assert [two_groups(np.ones((size, 3))).tolist() for size in (0, 1, 3)] == [[], [0], [0, 0, 0]]


def test_telling_words_are_those_of_one_group_and_not_those_of_both():
    contexts = np.array([[0, 1, -1], [0, 1, 2], [0, 3, -1], [0, 3, 4]])
    first = np.array([True, True, False, False])
    assert (telling_words(contexts, first), telling_words(contexts, ~first)) == ([1, 2], [3, 4])
