import csv
import io
import itertools
import tracemalloc

import numpy as np
import pytest

from nnviz.core.formula import Id
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.model.word2vec import cost
from nnviz.model.words.huffman import huffman, zipf_counts
from nnviz.panels.cost.scene import CostScene
from tests.examples import EXAMPLES
from tests.support import check_arithmetic, scene_of, seek

TEXT = " ".join(f"w{rank} " * (60 // rank) for rank in range(30, 0, -1))


def measured():
    return scene_of("cost", "end", data=CostScene.parse(TEXT), dimensions=4)


def test_the_worked_example():
    found = scene_of("cost/cost-comparison").frame().numbers()
    for name, value in EXAMPLES["cost-comparison"]["expected"].items():
        assert found[name] == pytest.approx(value), name
    tree = huffman(zipf_counts(100_000))
    assert found["huffman"] == pytest.approx(tree.depths[:100_000] @ tree.counts / tree.counts.sum())


def test_what_the_presets_claim():
    small, usual, large = (
        scene_of(f"cost/{name}").frame().numbers()
        for name in ("small-vocabulary", "cost-comparison", "million-words")
    )
    assert small["negative_sampling"] > small["softmax"]
    assert large["softmax"] == 10 * usual["softmax"]
    assert large["hierarchical_softmax"] == usual["hierarchical_softmax"] + 3


@pytest.mark.parametrize(("size", "depth"), [(16, 4), (17, 5), (1024, 10), (1025, 11)])
def test_a_balanced_tree_deepens_just_after_a_power_of_two(size, depth):
    frame = scene_of("cost", vocabulary_size=size).frame()
    assert frame.numbers()["hierarchical_softmax"] == depth
    for what, method in itertools.product(
        ("products", "multiplications", "saving"), range(len(cost.METHODS))
    ):
        check_arithmetic(frame.explain(Id(what, (method,))))


def test_a_text_gives_its_most_frequent_words():
    data = CostScene.parse(TEXT)
    found = scene_of("cost", data=data, vocabulary_size=12).frame().numbers()
    assert found["huffman"] == pytest.approx(huffman([60 // rank for rank in range(1, 13)]).mean_length)
    frame = scene_of("cost", data=data, vocabulary_size=500).frame()
    assert frame.numbers()["softmax"] == 30
    assert "only 30" in frame.notice().text
    with pytest.raises(InputError, match="at least 10"):
        scene_of("cost", data=CostScene.parse("too few words"))


def test_times_outlast_a_new_size_but_not_new_dimensions():
    scene = measured()
    assert scene.frame().numbers()["measured_sizes"].tolist() == [10, 30]
    rows = list(csv.DictReader(io.StringIO(scene.export(".csv").decode("utf-8-sig"))))
    assert [float(row["seconds"]) for row in rows] == scene.state().run.seconds.ravel().tolist()
    scene.edit(edited(scene.settings, {"vocabulary_size": 20}), scene.data)
    assert not scene.frame().microseconds
    assert seek(scene, "end").state().run.sizes.tolist() == [10, 20, 30]
    scene.edit(edited(scene.settings, {"dimensions": 5}), scene.data)
    assert (scene.position, scene.state().run.sizes.size) == (0, 0)


def test_a_measurement_that_an_edit_overtakes_is_dropped(monkeypatch):
    scene, widths = scene_of("cost", dimensions=3), []
    monkeypatch.setattr(cost, "learn", lambda tables, block, rate: widths.append(tables.inputs.shape[1]))
    job = scene.seek(1)
    next(job)
    scene.edit(edited(scene.settings, {"dimensions": 7}), None)
    list(job)
    assert (widths[-1], scene.position) == (7, 1)


def test_each_method_is_timed_on_the_rows_that_it_counts(monkeypatch):
    widths = []
    monkeypatch.setattr(cost, "learn", lambda tables, block, rate: widths.append(block.ones.shape[-1]))
    list(cost.time_updates(np.ones(64), 3, 9))
    assert [width for width, _same in itertools.groupby(widths)] == [64, 6, 10]


@pytest.mark.parametrize("dimensions", [1, 300])
def test_the_largest_measurement_keeps_within_its_memory(dimensions, monkeypatch):
    monkeypatch.setattr(cost, "MEGABYTES", 20)
    tracemalloc.start()
    list(cost.time_updates(zipf_counts(cost.largest_vocabulary(dimensions)), dimensions, 5))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 10e6 < peak < 22e6
