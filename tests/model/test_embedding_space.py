import numpy as np
import pytest

from nnviz.model.words.embedding_space import Space, angle, cosine, similarity_matrix


def test_neighbours_and_analogies_are_gensims():
    gensim = pytest.importorskip("gensim")

    generator = np.random.default_rng(0)
    vectors = (generator.normal(size=(200, 8)) * generator.uniform(0.1, 9, (200, 1))).astype(np.float32)
    space, peer = Space(tuple(f"w{row}" for row in range(200)), vectors), gensim.models.KeyedVectors(8)
    peer.add_vectors(list(space.words), vectors)
    for ours, theirs in [
        (space.neighbours(3), peer.most_similar("w3")),
        (space.analogy(1, 2, 3), peer.most_similar(["w1", "w3"], ["w2"])),
    ]:
        assert [space.words[row] for row, _ in ours] == [word for word, _ in theirs]
        assert [value for _, value in ours] == pytest.approx([value for _, value in theirs], abs=1e-6)


def test_cosines_ignore_length_and_a_zero_vector_gives_zero():
    vectors = np.array([[2, 0], [5, 5], [-1, 0], [0, 0]])
    assert cosine(vectors[0], vectors[1]) == pytest.approx(0.5**0.5)
    assert [angle(vectors[0], other) for other in vectors[:3]] == pytest.approx([0, 45, 180])
    assert similarity_matrix(vectors)[0] == pytest.approx([1, 0.5**0.5, -1, 0])
    assert [row for row, _ in Space(tuple("abcd"), vectors).neighbours(0)] == [1, 3, 2]


def test_ties_go_by_row_and_the_query_words_never_answer():
    space = Space(tuple("abcde"), np.ones((5, 2)))
    assert [row for row, _ in space.neighbours(1, 3)] == [0, 2, 3]
    assert [row for row, _ in space.analogy(0, 1, 1)] == [2, 3, 4]
    assert Space(("a",), np.ones((1, 2))).neighbours(0) == []


def test_a_word_is_found_in_another_case_or_by_a_close_spelling():
    space = Space(("Paris", "PARIS", "Apple", "apple", "pássaro", "rainha"), np.eye(6))
    assert [space.row(word) for word in ("paris", "PARIS", "apple", "Rainha", "rei")] == [0, 1, 3, 5, None]
    assert space.lexicon.close_spellings("passaro") == ["pássaro"]
    assert space.lexicon.close_spellings("rianha") == ["rainha"]
    assert space.lexicon.close_spellings("xyz") == space.lexicon.close_spellings("") == []
