"""Which words the map has, and its t-SNE."""

import json
from pathlib import Path

import numpy as np
import pytest

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson
from nnviz.core.scene import edit_scene, open_scene
from nnviz.core.settings import edited
from nnviz.core.tsne_map import TsneMap
from nnviz.formats.words.vectors import VectorFile
from nnviz.panels.embeddings.scene.source import Source
from tests.panels.embeddings.test_scene import trained
from tests.support import (
    check_arithmetic,
    click,
    exported,
    laid_out,
    layout_faults,
    scene_of,
    seek,
    written,
)


def published(count):
    vectors = np.random.default_rng(0).normal(size=(count, 6)).astype(np.float32)
    words = tuple(f"w{row}" for row in range(count))
    return Source(published=VectorFile(words, vectors, False, count, 0), vectors_name="words.vec")


def changed(scene, **changes):
    return edit_scene(scene, edited(scene.settings, changes), scene.data)


def test_the_map_hides_the_commonest_words_unless_they_are_asked_for():
    scene = scene_of("embeddings", 0)
    assert "the" not in scene.frame().numbers()["map"]
    assert scene.frame().left_out() == ["The map hides the 20 most common words."]
    assert "the" in changed(scene, query="the").frame().numbers()["map"]
    assert len(changed(scene, hide_commonest=0).frame().numbers()["map"]) == 412
    assert [scene_of("embeddings", 0, published(count)).frame().hidden for count in (400, 3000)] == [0, 100]


def test_a_lesson_of_format_1_hides_no_words():
    lesson = lesson_file.read_lesson(Path(__file__).parents[2] / "data" / "format-1.nnviz")
    state = next(slide.state for slide in lesson.slides if slide.panel.id == "embeddings")
    frame = seek(open_scene(state), state.position).frame()
    assert frame.chart.words == list(frame.space.words) and not frame.left_out() and frame.tsne is None
    written = b'{"format": 1, "slides": [{"panel": "embeddings"}]}'
    assert open_scene(lesson_file.decode(written, "a.json").slides[0].state).frame().hidden == 0


@pytest.mark.claim
@pytest.mark.parametrize("suffix", ["", "-pt"])
def test_kinds_of_words_form_islands_whatever_the_rounding(qapp, suffix):
    frame = trained("tsne", suffix).frame()
    vectors = frame.directions(frame.chart.rows)
    noise = np.random.default_rng(0).normal(size=vectors.shape).astype(np.float32)
    members = [frame.chart.rows.index(row) for group in frame.groups for row in group.rows]
    kinds = np.array([group.name for group in frame.groups for _row in group.rows])
    for tsne in (frame.tsne, TsneMap(vectors + 1e-4 * noise)):
        list(tsne.unfold())
        distances = np.linalg.norm(tsne.points[members, None] - tsne.points[members], axis=2)
        same = kinds[:, None] == kinds
        assert all(row[alike].max() < row[~alike].min() for row, alike in zip(distances, same, strict=True))
    for size in ((740, 480), (1173, 660)):
        canvas = laid_out(frame, size)
        assert not layout_faults(canvas, size)
    [kept] = [number for number in canvas.numbers if number.id.name == "neighbours kept"]
    assert check_arithmetic(frame.explain(kept.id)) == 1


def test_an_export_holds_the_finished_map():
    scene = scene_of("embeddings", 0, published(40), projection="tsne", perplexity=5, seed=3)
    found = json.loads(exported(scene, Lesson(), ".json", "light"))["map"]
    tsne = TsneMap(scene.frame().directions(list(range(40))), 5, 3)
    list(tsne.unfold())
    assert list(found) == [f"w{row}" for row in range(40)]
    np.testing.assert_array_equal(list(found.values()), tsne.points)


def test_exploring_keeps_the_map_and_a_new_perplexity_does_not():
    scene = scene_of("embeddings", 0, published(40), projection="tsne")
    tsne = scene.frame().tsne
    frame = changed(scene, query="w7", groups="w9 w3").frame()
    assert frame.tsne is tsne
    assert frame.ranked == [word for word, _cosine in frame.numbers()["neighbors"]]
    assert changed(scene, perplexity=4).frame().tsne is not tsne


def test_past_its_limit_the_map_keeps_the_word_that_is_sought():
    frame = scene_of(
        "embeddings", 0, published(2600), projection="tsne", map_words=2500, query="w2599"
    ).frame()
    assert len(frame.chart.words) == 2000 and "w2599" in frame.chart.words
    assert "500 are left out" in frame.tsne.caution()


def test_the_window_paints_the_map_as_it_unfolds(open_window, qtbot, monkeypatch):
    monkeypatch.setattr("nnviz.core.tsne_map._STEPS_PER_PICTURE", 80)
    window, seen, data = open_window("embeddings"), set(), published(12)
    window.player.animated = True
    window.player.moved.connect(lambda: seen.update(written(window)))
    window.store.edit({**window.store.scene.opened(data), "projection": "tsne"}, data)
    qtbot.waitUntil(lambda: any("neighbours kept" in text for text in seen), timeout=60_000)
    assert {"step 80 of 320", "step 240 of 320"} <= seen
    click(window, "w5")
    assert "nearest neighbours of w5" in written(window) and window.store.scene.frame().tsne.finished
