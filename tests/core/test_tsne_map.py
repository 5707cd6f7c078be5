from itertools import islice

import numpy as np

from nnviz.core.tsne_map import TsneMap
from tests.support import check_arithmetic

VECTORS = np.random.default_rng(0).normal(size=(60, 8))


def finished(tsne):
    list(tsne.unfold())
    assert tsne.finished and not tsne.progress()
    return tsne


def test_a_map_that_was_interrupted_ends_the_same():
    tsne = TsneMap(VECTORS, 10)
    assert any(islice(tsne.unfold(), 3)) and 0 < tsne.step < 100 and "of 320" in tsne.progress()
    assert np.array_equal(finished(tsne).points, finished(TsneMap(VECTORS, 10)).points)
    assert tsne.serves(VECTORS.copy(), 10, 0)
    assert not (tsne.serves(VECTORS, 11, 0) or tsne.serves(VECTORS, 10, 1) or tsne.serves(-VECTORS, 10, 0))


def test_true_neighbours_are_those_of_the_full_space():
    tsne = finished(TsneMap(VECTORS, 10))
    true, seen = (np.argsort(np.linalg.norm(x - x[7], axis=1))[1:11].tolist() for x in (VECTORS, tsne.points))
    assert tsne.neighbours(7) == true
    assert tsne.kept(7).value == len(set(true) & set(seen)) / 10 < 1
    assert check_arithmetic(tsne.explain(tsne.kept(7).id)) == 1


def test_it_says_its_limits():
    large = TsneMap(np.zeros((2500, 2)))
    assert len(large.points) == 2000 and "up to 2000 points, so 500 are left out" in large.caution()
    assert "lowered to 3." in TsneMap(VECTORS[:10]).caution()


def test_the_start_holds_steady_and_the_end_does_not_depend_on_that():
    before, mirrored = TsneMap(VECTORS, 10), TsneMap(-VECTORS, 10)
    assert np.abs(mirrored.points - before.points).max() > 0.5
    mirrored.hold_steady(before)
    assert np.abs(mirrored.points - before.points).max() < 0.1
    assert np.array_equal(finished(mirrored).points, finished(TsneMap(-VECTORS, 10)).points)
