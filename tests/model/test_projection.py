import numpy as np
import pytest

from nnviz.model.projection import analogy_plane, pair_axes, pca


def cloud(rows, dimensions):
    return np.random.default_rng(0).normal(3, 1, (rows, dimensions))


@pytest.mark.parametrize("shape", [(50, 6), (6, 50)])
def test_pca_is_scikit_learns(shape):
    from sklearn.decomposition import PCA

    vectors, peer = cloud(*shape), PCA(2)
    plane = pca(vectors)
    np.testing.assert_allclose(plane(vectors), peer.fit_transform(vectors), atol=1e-9)
    assert plane.variance_shown == pytest.approx(peer.explained_variance_ratio_.sum())


def test_the_picture_holds_while_the_components_swap_and_the_space_turns():
    base = cloud(300, 5) * [1, 1, 0.1, 0.1, 0.1]
    held, jumps, free_jumps = None, [], []
    for time in np.linspace(0, 1, 40):
        vectors = base * [0.8 + 0.4 * time, 1.2 - 0.4 * time, 1, 1, 1]
        cos, sin = np.cos(6 * time), np.sin(6 * time)
        vectors[:, 1:3] = vectors[:, 1:3] @ [[cos, sin], [-sin, cos]]
        before, held = held, pca(vectors, held)
        if before:
            jumps.append(np.abs(held(vectors) - before.points).max())
            free_jumps.append(np.abs(pca(vectors)(vectors) - before.points).max())
    assert max(jumps) < 0.1 and max(free_jumps) > 2


def test_the_picture_holds_when_words_are_added():
    vectors = cloud(300, 5) * [2, 2, 0.1, 0.1, 0.1]
    before = pca(vectors[:50])
    np.testing.assert_allclose(pca(vectors, before).axes, before.axes, atol=0.05)


@pytest.mark.parametrize(
    "vectors", [np.ones((1, 5)), np.zeros((9, 5)), cloud(2, 5), cloud(4, 1), cloud(4, 2)]
)
def test_flat_clouds_keep_their_distances(vectors):
    points = pca(vectors, pca(vectors))(vectors)
    assert points.shape == (len(vectors), 2)
    assert np.linalg.norm(points[0] - points[-1]) == pytest.approx(np.linalg.norm(vectors[0] - vectors[-1]))


def test_pair_axes_put_each_pair_on_both_sides_of_zero():
    vectors = cloud(4, 7)
    points = pair_axes(vectors[:2], vectors[2:])(vectors)
    for axis, (start, end) in enumerate([(0, 1), (2, 3)]):
        half = np.linalg.norm(vectors[end] - vectors[start]) / 2
        assert points[[start, end], axis] == pytest.approx([-half, half])


def test_an_analogys_plane_keeps_the_parallelogram_true():
    a, minus, plus = cloud(3, 7)
    corners = np.stack([minus, plus, a, a - minus + plus])
    points = analogy_plane(a, minus, plus)(corners)
    np.testing.assert_allclose(points @ points.T, (corners - minus) @ (corners - minus).T, atol=1e-9)
    assert points[1, 0] > 0 and points[2, 1] > 0
    assert not analogy_plane(plus, minus, plus).axes[1].any()


def test_the_same_vectors_keep_their_map_to_the_last_bit():
    vectors = cloud(50, 6)
    plane = first = pca(vectors)
    for _ in range(5):
        plane = pca(vectors, plane)
        assert np.array_equal(plane(vectors), first(vectors))
    assert not np.allclose(pca(vectors + 1, first).centre, first.centre)
