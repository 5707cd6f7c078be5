import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness

from nnviz.model import tsne
from nnviz.model.tsne import Tsne, affinities, gradient, joint_strip, nearest, squared_distances

RANDOM = np.random.default_rng(0).normal(size=(150, 6))  # more than one strip


def mapped(vectors, *options):
    layout = Tsne(vectors, *options)
    list(layout.run())
    return layout.points


@pytest.mark.claim
def test_it_is_as_trustworthy_as_scikit_learns():
    images = load_digits().data[:300]
    theirs = TSNE(random_state=0, max_iter=500).fit_transform(images)
    ours, start = (trustworthiness(images, points) for points in (mapped(images), Tsne(images).points))
    assert ours > trustworthiness(images, theirs) - 0.01
    assert ours > start + 0.1


@pytest.mark.parametrize("perplexity", [2, 10, 45])
def test_each_point_has_the_perplexity_asked_for(perplexity):
    p = affinities(squared_distances(RANDOM, slice(70, 150)), perplexity)
    np.testing.assert_allclose(p.sum(axis=1), 1)
    np.testing.assert_allclose(np.exp(-(p * np.log(p + 1e-300)).sum(axis=1)), perplexity, rtol=1e-3)
    assert not p[:, 70:].diagonal().any()


def test_the_gradient_is_that_of_the_divergence():
    conditional, points = affinities(squared_distances(RANDOM, slice(None)), 10), RANDOM[:, :2].copy()
    p = (conditional + conditional.T) / 300

    def divergence(y):
        w = 1 / (1 + np.square(y[:, None] - y).sum(axis=2))
        np.fill_diagonal(w, 0)
        return (p[p > 0] * np.log(p[p > 0] / (w / w.sum())[p > 0])).sum()

    found = gradient([joint_strip(conditional, start) for start in range(0, 150, tsne._ROWS)], points)
    for place in [(0, 0), (95, 1), (96, 0), (149, 1)]:
        nudge = np.zeros_like(points)
        nudge[place] = 1e-5
        assert found[place] == pytest.approx(
            (divergence(points + nudge) - divergence(points - nudge)) / 2e-5, 1e-4
        )


def test_the_seed_fixes_the_map():
    assert np.array_equal(mapped(RANDOM[:40], 5, 1), mapped(RANDOM[:40], 5, 1))
    assert not np.array_equal(mapped(RANDOM[:40], 5, 1), mapped(RANDOM[:40], 5, 2))


@pytest.mark.parametrize(
    "vectors",
    [
        RANDOM[:1],
        RANDOM[:2],
        RANDOM[:3, :1],
        np.zeros((9, 4)),
        RANDOM[:3].repeat(9, axis=0),
        1e30 * RANDOM[:9],
    ],
    ids=["one", "two", "a line", "all equal", "repeats", "huge"],
)
def test_any_vectors_give_a_finite_map(vectors):
    points = mapped(vectors)
    assert points.shape == (len(vectors), 2) and np.isfinite(points).all()


def test_more_points_than_the_limit_are_refused():
    with pytest.raises(ValueError, match="2000"):
        Tsne(np.zeros((2001, 2)))


def test_the_nearest_leave_out_the_point_itself():
    assert nearest(np.array([[0.0], [5], [1], [3]]), 2, 10) == [0, 3, 1]
