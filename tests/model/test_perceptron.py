import numpy as np
import pytest

from nnviz.model.perceptron.learning import rosenblatt
from nnviz.model.perceptron.separation import cut, hull, separable, through


def a_line_exists(x, y):
    """Tries every whole w up to 6, which is enough on a lattice of 4 by 4."""
    z = (np.mgrid[-6:7, -6:7].reshape(2, -1).T @ (10 * x).round().T).T
    return (z[y == 1].min(axis=0, initial=99) > z[y == 0].max(axis=0, initial=-99)).any()


def test_separability_agrees_with_a_search_on_a_lattice():
    random, answers = np.random.default_rng(0), []
    for _ in range(150):
        x, y = random.integers(0, 4, (5, 2)) / 10, random.integers(0, 2, 5)
        answers.append(separable(x, y))
        assert answers[-1] == a_line_exists(x, y)
    assert 30 < sum(answers) < 120


def test_the_hull_leaves_out_inner_points_and_those_on_an_edge():
    points = np.array([[1, 1], [0, 0], [2, 2], [1, 0], [0, 2], [2, 0], [2, 0]])
    assert hull(points).tolist() == [[0, 0], [2, 0], [2, 2], [0, 2]]


def test_a_point_on_the_line_answers_one_despite_binary_fractions():
    assert rosenblatt((-0.1, -0.2, 0.3), np.ones((1, 2)), np.ones(1), 1).neurons == [(-0.1, -0.2, 0.3)] * 2


@pytest.mark.parametrize("neuron", [(1, 1, -0.5), (-2, 0.5, 1), (0, -1, 0.3)])
def test_the_ends_of_a_line_give_its_neuron_back(neuron):
    part, ends = cut(neuron, (-1, -1), (2, 2))
    assert through(*ends, neuron) == pytest.approx(neuron)
    assert part.mean(axis=0) @ neuron[:2] + neuron[2] > 0
